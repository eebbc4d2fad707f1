//! `rapt outcomes` and `rapt fit`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use rapt_formats::tutor_log::TutorLog;
use rapt_problems::{Outcome, OutcomeCounts, READING_TIME};
use rapt_protocol::problems::{OutcomeEvaluation, RefusedEvent};
use serde::Serialize;

use crate::database::Database;

/// The rest are only counted, on standard error.
const REFUSALS_SHOWN: usize = 20;

#[derive(Args)]
pub struct Outcomes {
    /// A CSV or XLSX file with the columns student, problem, skill, time, event and correct, or an ASSISTments log
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// A first action within this long is too fast to have read the problem
    #[arg(long, value_name = "S", default_value_t = READING_TIME.as_secs_f64())]
    reading_seconds: f64,
    /// Also fits outcome models on the log, and judges them against the base rate
    #[arg(long)]
    evaluate: bool,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Fit {
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: Database,
}

#[derive(Serialize)]
struct Summary {
    problems: usize,
    students: usize,
    outcomes: OutcomeCounts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<RefusedEvent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<OutcomeEvaluation>,
}

impl Outcomes {
    pub fn run(self) -> Result<()> {
        let reading_time = Duration::try_from_secs_f64(self.reading_seconds).context("--reading-seconds")?;
        let cannot_read = || format!("cannot read {}", self.file.display());
        let log = TutorLog::read(&std::fs::read(&self.file).with_context(cannot_read)?).with_context(cannot_read)?;
        log.refused.iter().take(REFUSALS_SHOWN).for_each(|(_, message)| eprintln!("rapt: left out: {message}"));
        if log.refused.len() > REFUSALS_SHOWN {
            eprintln!("rapt: {} rows were left out in all", log.refused.len());
        }
        let summary = Summary {
            problems: log.problems.len(),
            students: log.students(),
            outcomes: log.outcomes(reading_time),
            evaluation: self.evaluate.then(|| rapt_learn::evaluate_log(&log, reading_time, chrono::Utc::now())),
            refused: log.refused.into_iter().map(|(position, message)| RefusedEvent { position, message }).collect(),
        };
        if self.json {
            println!("{}", serde_json::to_string(&summary)?);
        } else {
            print_counts(summary.students, &summary.outcomes);
            summary.evaluation.iter().for_each(print_scores);
        }
        Ok(())
    }
}

impl Fit {
    pub async fn run(self) -> Result<()> {
        let evaluation =
            self.database.with_school(async |store| rapt_server::fit_outcome_models(store).await).await??;
        if self.json {
            println!("{}", serde_json::to_string(&evaluation)?);
        } else {
            print_counts(evaluation.students as usize, &evaluation.outcomes);
            print_scores(&evaluation);
        }
        Ok(())
    }
}

fn print_counts(students: usize, counts: &OutcomeCounts) {
    println!("{:<10}{:>8}\n{:<10}{students:>8}", "problems", counts.total(), "students");
    for (outcome, count) in Outcome::ALL.into_iter().zip(counts.values()) {
        println!("{:<10}{count:>8}", outcome.name());
    }
}

fn print_scores(evaluation: &OutcomeEvaluation) {
    if let Some(shortfall) = &evaluation.shortfall {
        return println!("\nNo model was fitted: {shortfall}");
    }
    println!("\nSplit by student. The base rate's figures are in brackets.");
    println!("seen  features      problems  accuracy       macro F1       calibration    gain in log loss");
    for row in &evaluation.scores {
        let (score, features) = (&row.score, serde_json::json!(row.features));
        let (model, base) = (&score.model, &score.reference);
        let pairs = [
            (model.accuracy, base.accuracy),
            (model.macro_f1, base.macro_f1),
            (model.calibration_error, base.calibration_error),
        ];
        let pairs = pairs.map(|(model, base)| format!("{model:.3} ({base:.3})")).join("  ");
        let verdict = if row.used {
            "used"
        } else if score.wins {
            "wins"
        } else {
            "rejected"
        };
        println!(
            "{:>2} s  {:<14}{:>8}  {pairs}  {:.3} ({:.3} to {:.3})  {verdict}",
            row.seconds,
            features.as_str().unwrap_or_default(),
            score.examples,
            score.gain,
            score.gain_low,
            score.gain_high,
        );
    }
}
