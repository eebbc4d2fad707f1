//! `rapt study`

mod tables;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use rapt_engagement::Settings;
use rapt_learn::study::{self, ReportError};
use rapt_protocol::studies::{AgreementOptions, LabelLevel};
use serde::Serialize;

#[derive(Args)]
pub struct Study {
    #[command(subcommand)]
    tool: Tool,
    /// Prints one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// The size of the file
    #[arg(long, global = true, env = "RAPT_MAX_STUDY_FILE_BYTES", value_name = "N", default_value_t = 256 << 20)]
    max_study_file_bytes: usize,
}

#[derive(Subcommand)]
enum Tool {
    /// Scores each row, and compares that with an observer's verdict
    Evaluate {
        /// Columns: Emotion label, Emotion Probability, Focus Probability, Ground Truth, and perhaps Corresponding Weights
        file: PathBuf,
        /// A score at or above it is engaged
        #[arg(long, value_name = "T", default_value_t = Settings::default().threshold)]
        threshold: f64,
    },
    /// Fits the emotions' weights to observers' ratings
    Weights {
        /// A row for each student and a column for each emotion. A dash or an empty cell is missing
        file: PathBuf,
    },
    /// Measures how well raters agree, by Krippendorff's alpha
    Agreement {
        /// Columns: item, rater, label
        file: PathBuf,
        #[arg(long, value_enum, default_value_t = Level::Nominal)]
        level: Level,
        /// The scheme's labels in order, such as calm,tense,angry. Any other label is refused
        #[arg(long, value_name = "LIST")]
        labels: Option<String>,
        /// Which one, if the file has a question column with several
        #[arg(long, value_name = "KEY")]
        question: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Nominal,
    Ordinal,
    Interval,
}

impl Study {
    pub fn run(self) -> Result<()> {
        match &self.tool {
            Tool::Evaluate { file, threshold } => {
                self.report(file, |bytes| study::evaluate_file(bytes, *threshold), tables::evaluation)
            }
            Tool::Weights { file } => self.report(file, study::weights_of_file, tables::weights),
            Tool::Agreement { file, level, labels, question } => {
                let level = [LabelLevel::Nominal, LabelLevel::Ordinal, LabelLevel::Interval][*level as usize];
                let options = AgreementOptions { level, labels: labels.clone(), question: question.clone() };
                self.report(file, |bytes| study::agreement_in_file(bytes, &options), tables::agreement)
            }
        }
    }

    fn report<T: Serialize>(
        &self,
        path: &Path,
        compute: impl FnOnce(&[u8]) -> Result<T, ReportError>,
        table: fn(&T) -> Vec<String>,
    ) -> Result<()> {
        let (mut bytes, limit) = (Vec::new(), self.max_study_file_bytes);
        let reading =
            File::open(path).and_then(|file| file.take(limit.saturating_add(1) as u64).read_to_end(&mut bytes));
        let length = reading.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(length <= limit, "{} is over the limit of {limit} bytes (--max-study-file-bytes)", path.display());
        let report = compute(&bytes).map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?;
        let text = if self.json { serde_json::to_string(&report)? } else { table(&report).join("\n") };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
