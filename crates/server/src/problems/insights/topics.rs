//! Whether the class is ready to move on, and how it answered each question.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use rapt_problems::{Standing, answers_match};
use rapt_protocol::problems::{AnswerCount, AskedQuestion, Question, TopicStanding};
use rapt_store::problems::AskedRow;

use super::Work;
use crate::problems::questions::is_right;

/// Rarer answers than these many are left out.
const MOST_ANSWERS: usize = 8;

/// `present` is how many joined the lesson.
pub(super) fn standings(work: &Work, asked: &[AskedRow], present: u32) -> Vec<TopicStanding> {
    let numbers: HashMap<_, _> = asked.iter().map(|row| (&row.problem, row.number as u32)).collect();
    let mut topics = BTreeMap::<_, (i64, Standing)>::new();
    for (_, problems) in work.students() {
        let mut verdicts = HashMap::new();
        for problem in problems {
            let question = numbers.get(&problem.problem).filter(|_| problem.skill.is_none());
            let (began, verdict) = verdicts.entry((&problem.skill, question)).or_insert((problem.began_ms, None));
            // A problem that may still go well leaves the verdict of the one before, unless the teacher just asked it.
            if work.outcome(problem).is_some() || problem.effort.hints + problem.effort.mistakes > 0 {
                *verdict = Some(problem.effort.is_clean());
            } else if numbers.contains_key(&problem.problem) {
                *verdict = None;
            }
            if numbers.contains_key(&problem.problem) {
                *began = problem.began_ms;
            }
        }
        for (topic, (began, verdict)) in verdicts {
            let (since, standing) = topics.entry(topic).or_default();
            *since = began.max(*since);
            match verdict {
                Some(true) => standing.got_it += 1,
                Some(false) => standing.not_yet += 1,
                None => standing.working += 1,
            }
        }
    }
    let mut topics = Vec::from_iter(topics);
    topics.sort_by_key(|(_, (since, _))| Reverse(*since));
    let present = present.max(work.problems.len() as u32);
    let standings = topics.into_iter().map(|((skill, question), (_, seen))| {
        let standing = Standing { unseen: present - seen.got_it - seen.not_yet - seen.working, ..seen };
        TopicStanding { skill: skill.clone(), question: question.copied(), readiness: standing.readiness(), standing }
    });
    standings.collect()
}

/// `answers` is sorted.
fn tally(question: &Question, answers: &[String]) -> Vec<AnswerCount> {
    let mut spellings: Vec<_> = answers.chunk_by(|a, b| a == b).collect();
    spellings.sort_by_key(|same| Reverse(same.len()));
    let mut counts = Vec::<AnswerCount>::new();
    for same in spellings {
        let (answer, students, right) = (&same[0], same.len() as u32, is_right(question, &same[0]));
        match counts.iter().position(|count| count.right == right && answers_match(&count.answer, answer)) {
            Some(place) => counts[place].students += students,
            None if counts.len() < MOST_ANSWERS || right => {
                counts.push(AnswerCount { answer: answer.clone(), right, students })
            }
            None => {}
        }
    }
    counts.sort_by_key(|count| Reverse(count.students));
    counts
}

pub(super) fn results(work: &Work, asked: Vec<AskedRow>) -> Vec<AskedQuestion> {
    let mut progress = HashMap::<_, (u32, u32)>::new();
    for problem in work.all() {
        let (seen, solved) = progress.entry(&problem.problem).or_default();
        (*seen, *solved) = (*seen + 1, *solved + u32::from(problem.effort.solved));
    }
    let result = |row: AskedRow| {
        let (seen, solved) = progress.get(&row.problem).copied().unwrap_or_default();
        let (first_answers, open) = (tally(&row.question, &row.first_answers), !row.closed && !work.has_ended);
        AskedQuestion {
            id: row.id,
            number: row.number as u32,
            question: row.question.0,
            open,
            seen,
            solved,
            first_answers,
        }
    };
    asked.into_iter().map(result).collect()
}
