//! `rapt roster`

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rapt_formats::roster::{self, Limits};

/// More than a file of the default size can hold with a real name in each row.
const MOST_ROWS: usize = 2_000_000;

#[derive(Args)]
pub struct Roster {
    /// A CSV, XLSX or text file
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// The size of a roster
    #[arg(long, env = "RAPT_MAX_ROSTER_BYTES", value_name = "N")]
    #[arg(default_value_t = rapt_server::Config::default().limits.max_roster_bytes)]
    max_roster_bytes: usize,
    /// The length of a name, in characters
    #[arg(long, env = "RAPT_MAX_NAME_CHARS", value_name = "N")]
    #[arg(default_value_t = rapt_server::Config::default().limits.max_name_chars)]
    max_name_chars: usize,
}

impl Roster {
    pub fn run(self) -> Result<()> {
        let roster = self.read().with_context(|| format!("cannot read {}", self.file.display()))?;
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&roster)?)?;
        } else {
            for student in roster.students {
                let (email, id) = (student.email.unwrap_or_default(), student.external_id.unwrap_or_default());
                writeln!(out, "{}", format!("{:<32} {email:<32} {id}", student.name).trim_end())?;
            }
            roster.skipped.iter().for_each(|skipped| eprintln!("left out row {}: {}", skipped.row, skipped.reason));
        }
        Ok(out.flush()?)
    }

    fn read(&self) -> Result<roster::Roster> {
        let (limit, mut bytes) = (self.max_roster_bytes, Vec::new());
        File::open(&self.file)?.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limit, roster::too_large(limit));
        Ok(roster::read(&bytes, Limits { name_chars: self.max_name_chars, students: MOST_ROWS })?)
    }
}
