//! `rapt eval`

use std::fs;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use rapt_eval::{Evaluation, regressions, table};
use rapt_vision::Models;

#[derive(Args)]
pub struct Eval {
    /// The data folder, laid out as docs/accuracy.md describes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Measures only these [default: all]
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// How many hour-long lessons to play
    #[arg(long, value_name = "N", default_value = "10")]
    hours: NonZero<usize>,
    /// Fails if a figure is worse than in this file's tables
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Writes the attention classifier, fitted on everyone, to this file, and measures nothing
    #[arg(long, value_name = "FILE")]
    fit: Option<PathBuf>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// A folder of models to use in place of the embedded ones
    #[arg(long, env = "RAPT_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Part {
    Real,
    Groups,
    Homes,
    Emotion,
    Stills,
    Attention,
    Units,
    Stories,
    Brows,
    Hours,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let read = |path: &PathBuf| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
        let published = self.against.as_ref().map(read).transpose()?;
        let threads = rapt_server::threads(self.threads);
        eprintln!("Fitting the attention classifier");
        let mut evaluation = Evaluation::prepare(&self.folder, &Models::load(self.models.as_deref())?, threads)?;
        if let Some(path) = self.fit {
            let json = serde_json::to_string_pretty(evaluation.classifier())? + "\n";
            return fs::write(&path, json).with_context(|| format!("cannot write {}", path.display()));
        }
        let mut worse = Vec::new();
        for part in if self.only.is_empty() { Part::value_variants() } else { &self.only } {
            let figures = match part {
                Part::Real => evaluation.real(),
                Part::Groups => evaluation.groups(),
                Part::Homes => evaluation.homes(),
                Part::Emotion => evaluation.emotion(),
                Part::Stills => evaluation.stills(),
                Part::Attention => evaluation.attention(),
                Part::Units => evaluation.action_units(),
                Part::Stories => evaluation.stories(),
                Part::Brows => evaluation.calm_brows(),
                Part::Hours => evaluation.hours(self.hours.get()),
            }?;
            println!("### {part:?}\n\n{}", table(&figures));
            worse.extend(published.iter().flat_map(|published| regressions(&figures, published)));
        }
        ensure!(worse.is_empty(), "worse than published:\n{}", worse.join("\n"));
        Ok(())
    }
}
