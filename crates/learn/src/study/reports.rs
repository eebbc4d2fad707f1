//! The three reports that the command line, the file routes and a study's analysis share.

use rapt_formats::TableError;
use rapt_formats::study::{Label, LabelFile, LabelLine, Survey, label_key, read_scores};
use rapt_protocol::studies::{
    AgreementOptions, FittedWeights, LabelAgreement, LabelLevel, RaterAgreement, ScoreEvaluation,
};

use super::{Rating, Scored, StudyError, Vote, alpha, fit_weights, majority, pairwise_confusion};

const MOST_LABELS_IN_A_MATRIX: usize = 12;
const LOW_TO_HIGH: [&str; 3] = ["low", "medium", "high"];

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("No result: {0}.")]
    Undefined(#[from] StudyError),
    #[error("{0}")]
    Option(String),
}

type Result<T> = std::result::Result<T, ReportError>;

pub fn evaluate_file(bytes: &[u8], threshold: f64) -> Result<ScoreEvaluation> {
    if !(threshold.is_finite() && threshold >= 0.0) {
        return Err(ReportError::Option("The threshold must be a number, and not under 0.".into()));
    }
    Ok(evaluate(read_scores(bytes)?, threshold).ok_or(StudyError::NoLabels)?)
}

pub(super) fn evaluate(rows: Vec<(f64, bool)>, threshold: f64) -> Option<ScoreEvaluation> {
    let scored = Scored::new(rows)?;
    let at = |threshold| scored.at(threshold);
    let (chosen, best) = (at(threshold), scored.best_threshold().map(at));
    let notes = [
        (best.is_none(), "There is no variation in the ground truth, so no threshold is best."),
        (chosen.precision.is_none(), "No score reaches the threshold, so precision is undefined."),
        (chosen.recall.is_none(), "Nobody was found engaged, so recall is undefined."),
    ];
    Some(ScoreEvaluation {
        chosen,
        geometric_mean: scored.geometric_mean(),
        best,
        sweep: (0..=60).map(|tenths| at(f64::from(tenths) / 10.0)).collect(),
        notes: notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()).collect(),
    })
}

pub fn weights_of_file(bytes: &[u8]) -> Result<FittedWeights> {
    let Survey { rows, off_scale } = Survey::read(bytes)?;
    let mut fitted = fit_weights(&rows)?;
    fitted.notes.extend((off_scale > 0).then(|| format!("Values outside 0 to 5, fitted as they are: {off_scale}.")));
    Ok(fitted)
}

pub fn agreement_in_file(bytes: &[u8], options: &AgreementOptions) -> Result<RaterAgreement> {
    let file = LabelFile::read(bytes)?;
    let question = match options.question.as_deref().map(label_key) {
        Some(wanted) => file.questions.iter().position(|question| *question == wanted),
        None => (file.questions.len() < 2).then_some(0),
    };
    let several = || format!("Name one of the file's questions with `question`: {:.200}.", file.questions.join(", "));
    let question = question.ok_or_else(|| ReportError::Option(several()))? as u32;
    let lines = file.lines.iter().filter(|line| line.question == question && line.label != Label::CannotTell);
    let (values, names) = values(&file, lines.clone().collect(), options)?;
    let slip = lone_word(&file, lines.clone()).filter(|_| options.labels.is_none());
    let ratings = lines.zip(values).map(|(line, value)| Rating { item: line.item, rater: line.rater, value });
    let report = agreement(options.level, &ratings.collect::<Vec<_>>(), &names)?;
    Ok(RaterAgreement { notes: slip.into_iter().collect(), ..report })
}

/// Without a scheme no label is wrong, but one that stands alone is worth a look.
fn lone_word<'a>(file: &LabelFile, lines: impl Iterator<Item = &'a LabelLine> + Clone) -> Option<String> {
    let mut words = lines.filter_map(|line| Some((line.row, line.label.word()? as usize)));
    let mut uses = vec![0; file.words.len()];
    words.clone().for_each(|(_, word)| uses[word] += 1);
    let (row, word) = words.find(|(_, word)| uses[*word] == 1)?;
    let key: String = file.words[word].key.chars().take(40).collect();
    Some(format!("Row {row}: {key:?} occurs only once. It counts as a label of its own; check that it is no slip."))
}

/// What each line counts as, and the name of each such value if there are few.
type Values = (Vec<f64>, Vec<(f64, String)>);

fn values(file: &LabelFile, lines: Vec<&LabelLine>, options: &AgreementOptions) -> Result<Values> {
    let mut words: Vec<_> = lines.iter().filter_map(|line| line.label.word()).collect();
    words.sort_unstable();
    words.dedup();
    let key = |word: &u32| &*file.words[*word as usize].key;
    let is_low_to_high = !words.is_empty() && words.iter().all(|word| LOW_TO_HIGH.contains(&key(word)));
    let given = options.labels.as_deref().map(|labels| labels.split(',').map(str::trim).collect::<Vec<_>>());
    if let Some(scheme) = given.or((is_low_to_high && options.level == LabelLevel::Ordinal).then(|| LOW_TO_HIGH.into()))
    {
        let numbers: Option<Vec<f64>> =
            scheme.iter().map(|it| it.parse().ok().filter(|n: &f64| n.is_finite())).collect();
        let numbers = numbers.filter(|_| options.level == LabelLevel::Interval);
        let worth = numbers.unwrap_or_else(|| (0..scheme.len()).map(|place| place as f64).collect());
        let place = file.places_in(&scheme.iter().map(|&name| [name; 2]).collect::<Vec<_>>());
        let values = lines.into_iter().map(|line| Ok(place(line)?.map_or(0.0, |place| worth[place])));
        let names = worth.iter().copied().zip(scheme.iter().map(|&name| name.to_owned()));
        return Ok((values.collect::<Result<_>>()?, names.collect()));
    }
    if let Some(&word) = words.first().filter(|_| options.level != LabelLevel::Nominal) {
        let cause = &file.words[word as usize].as_number;
        return Err(ReportError::Option(format!(
            "{cause} At this level, labels are numbers, or are put in order with `labels`."
        )));
    }
    let mut numbers: Vec<_> = lines.iter().filter_map(|line| line.label.number()).collect();
    if words.is_empty() {
        let mut few: Vec<f64> = Vec::new();
        for &number in &numbers {
            few.extend((few.len() <= MOST_LABELS_IN_A_MATRIX && !few.contains(&number)).then_some(number));
        }
        few.sort_by(f64::total_cmp);
        return Ok((numbers, few.into_iter().map(|number| (number, number.to_string())).collect()));
    }
    // Labels that only name things are numbered: the numbers first, then the words by spelling.
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    words.sort_unstable_by_key(key);
    let mut word_places = vec![0; file.words.len()];
    words.iter().zip(numbers.len()..).for_each(|(&word, place)| word_places[word as usize] = place);
    let place = |line: &LabelLine| match line.label.word() {
        Some(word) => word_places[word as usize],
        None => numbers.partition_point(|&number| Some(number) < line.label.number()),
    };
    let names = numbers.iter().map(f64::to_string).chain(words.iter().map(|word| key(word).to_owned()));
    let names = (0..=MOST_LABELS_IN_A_MATRIX).map(|place| place as f64).zip(names).collect();
    Ok((lines.into_iter().map(|line| place(line) as f64).collect(), names))
}

/// `ratings` come item by item. `names` are the values that they take, unless there are too many for a matrix.
pub(super) fn agreement(level: LabelLevel, ratings: &[Rating], names: &[(f64, String)]) -> Result<RaterAgreement> {
    let alpha = alpha(level, ratings)?;
    let mut raters: Vec<_> = ratings.iter().map(|rating| rating.rater).collect();
    raters.sort_unstable();
    raters.dedup();
    let items = ratings.chunk_by(|a, b| a.item == b.item);
    let bits = |value: f64| (value + 0.0).to_bits() as usize;
    let votes = items.clone().filter_map(|item| majority(item.iter().map(|rating| bits(rating.value))));
    let (votes, mut by_label) = (votes.collect::<Vec<_>>(), Vec::new());
    if names.len() <= MOST_LABELS_IN_A_MATRIX {
        let place = |rating: &Rating| names.iter().position(|name| name.0 == rating.value);
        let places = items.map(|item| item.iter().filter_map(place).collect());
        for ((value, name), confusion) in names.iter().zip(pairwise_confusion(names.len(), raters.len(), places)) {
            let consensus = votes.iter().filter(|&&vote| vote == Vote::Won(bits(*value))).count() as u32;
            by_label.push(LabelAgreement { label: name.clone(), consensus, confusion });
        }
    }
    Ok(RaterAgreement {
        alpha: alpha.value,
        low: alpha.interval.map(|[low, _]| low),
        high: alpha.interval.map(|[_, high]| high),
        level,
        raters: raters.len() as u32,
        items: alpha.items as u32,
        labels: alpha.labels as u32,
        ties: votes.iter().filter(|&&vote| vote == Vote::Tied).count() as u32,
        by_label,
        notes: Vec::new(),
    })
}
