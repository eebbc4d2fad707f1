//! The reports as lines for a terminal.

use rapt_engagement::{Emotion, Settings};
use rapt_protocol::studies::{AtThreshold, FittedWeights, RaterAgreement, ScoreEvaluation};

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.2}%", 100.0 * share))
}

fn interval(low: Option<f64>, high: Option<f64>) -> String {
    low.zip(high).map_or("-".into(), |(low, high)| format!("{low:.3} to {high:.3}"))
}

pub(super) fn evaluation(report: &ScoreEvaluation) -> Vec<String> {
    let AtThreshold { threshold, tp, r#fn: missed, fp, tn, .. } = report.chosen;
    let row = |at: &AtThreshold, note: &str| {
        let [accuracy, precision, recall] = [at.accuracy, at.precision, at.recall].map(percent);
        format!("{:>9.3}{accuracy:>11}{precision:>11}{recall:>11}{note}", at.threshold)
    };
    let mut lines = vec![
        format!("{:<22}{:>16}{:>20}", format!("At {threshold}"), "scored engaged", "scored not engaged"),
        format!("{:<22}{tp:>16}{missed:>20}", "observed engaged"),
        format!("{:<22}{fp:>16}{tn:>20}", "observed not engaged"),
        format!("\n{:>9}{:>11}{:>11}{:>11}", "threshold", "accuracy", "precision", "recall"),
        row(&report.chosen, "  chosen"),
    ];
    lines.extend(report.best.iter().map(|best| row(best, "  best on these rows")));
    lines.extend(report.sweep.iter().step_by(5).map(|at| row(at, "")));
    lines.push(format!("\nGeometric mean of the scores: {:.3}", report.geometric_mean));
    [lines, report.notes.clone()].concat()
}

pub(super) fn weights(report: &FittedWeights) -> Vec<String> {
    let mut lines = vec![format!("{:<10}{:>8}{:>18}{:>10}", "emotion", "weight", "95% interval", "default")];
    for (index, emotion) in Emotion::ALL.into_iter().enumerate() {
        let [weight, default] = [report.weights, Settings::default().weights].map(|weights| weights.values()[index]);
        let [low, high] = [report.low, report.high].map(|end| end.map(|end| end.values()[index]));
        lines.push(format!("{:<10}{weight:>8.3}{:>18}{default:>10.3}", emotion.name(), interval(low, high)));
    }
    lines.push(format!("\nRMSE {:.4} over {} ratings of {} students.", report.rmse, report.cells, report.students));
    lines.push(report.scale.clone());
    [lines, report.notes.clone()].concat()
}

pub(super) fn agreement(report: &RaterAgreement) -> Vec<String> {
    let RaterAgreement { alpha, low, high, level, raters, items, labels, ties, by_label, notes } = report;
    let level = format!("{level:?}").to_lowercase();
    let mut lines = vec![
        format!("Krippendorff's alpha ({level}): {alpha:.4}, 95% interval {}", interval(*low, *high)),
        format!("{raters} raters, {items} items with two labels or more, {labels} labels. Tied votes: {ties}."),
    ];
    lines.extend_from_slice(notes);
    if !by_label.is_empty() {
        let names: String =
            by_label.iter().map(|row| format!("{:>13.12}", row.label.replace(char::is_control, " "))).collect();
        lines.push(format!("\nMean pairwise confusion\n{:<12}{names}{:>13}", "", "consensus"));
    }
    for row in by_label {
        let cells: String = row.confusion.iter().map(|mean| format!("{mean:>13.1}")).collect();
        lines.push(format!("{:<12.12}{cells}{:>13}", row.label.replace(char::is_control, " "), row.consensus));
    }
    lines
}
