//! `rapt backup` and `rapt restore`, by way of Postgres's own programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rapt_store::{Cluster, Inspection, Store};
use url::Url;

use crate::database::{Database, connect_options, unusable};

/// A clip must not outlive its withdrawal, nor a session its end.
const LEFT_OUT: [&str; 3] = ["study_media", "study_keys", "sessions"];

#[derive(Args)]
pub struct Backup {
    /// The file to write. It appears whole or not at all, and only its owner can read it
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

#[derive(Args)]
pub struct Restore {
    /// A file that `rapt backup` wrote
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.file.display());
        let folder = std::path::absolute(&self.file)?.parent().with_context(cannot_write)?.to_owned();
        let draft = tempfile::NamedTempFile::new_in(folder).with_context(cannot_write)?;
        let (database, options) = (&self.database, self.database.cluster_options());
        let no_school = || format!("there is no school in {}", database.data_dir.display());
        ensure!(database.external_url().is_some() || options.has_data(), no_school());
        with_postgres(database, options.running_url().await, async |postgres| {
            ensure!(postgres.inspect().await?.has_school, "that database holds no school");
            let mut dump = postgres.command("pg_dump")?;
            dump.arg("--format=custom").args(LEFT_OUT.map(|table| format!("--exclude-table-data={table}")));
            run(dump.stdout(draft.reopen()?))
        })
        .await?;
        draft.as_file().sync_all().with_context(cannot_write)?;
        let bytes = draft.persist(&self.file).with_context(cannot_write)?.metadata()?.len();
        println!("Wrote {} ({:.1} MB)", self.file.display(), bytes as f64 / 1e6);
        Ok(())
    }
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        let file = File::open(&self.file).with_context(|| format!("cannot read {}", self.file.display()))?;
        with_postgres(&self.database, None, async |postgres| {
            let found = postgres.inspect().await?;
            ensure!(
                !found.has_school,
                "a school is here already, and was not touched; restore into a new data folder or database"
            );
            if found.has_tables {
                ensure!(self.database.external_url().is_none(), "the database has tables; restore into an empty one");
                // A server made them, and was never set up.
                run(postgres.command("psql")?.args([
                    "--no-psqlrc",
                    "-qc",
                    "DROP SCHEMA public CASCADE; CREATE SCHEMA public",
                ]))?;
            }
            run(postgres.command("pg_restore")?.args(["--single-transaction", "--no-owner", "--no-acl"]).stdin(file))?;
            ensure!(postgres.inspect().await?.has_school, "{} holds no school", self.file.display());
            Store::open(connect_options(&postgres.url)?)
                .await
                .context("it is restored, but this rapt cannot open it")?;
            Ok(())
        })
        .await?;
        println!("Restored {}. Staff must sign in again.", self.file.display());
        Ok(())
    }
}

struct Postgres {
    url: String,
    /// Empty for the PATH.
    programs: PathBuf,
}

/// Starts the private Postgres for as long as `work` takes, unless it is `running`.
async fn with_postgres(
    database: &Database,
    running: Option<String>,
    work: impl AsyncFnOnce(Postgres) -> Result<()>,
) -> Result<()> {
    if let Some(url) = database.external_url() {
        return work(Postgres { url: url.to_owned(), programs: database.postgres_bin.clone().unwrap_or_default() })
            .await;
    }
    let cluster = if running.is_none() { Some(database.start_private().await?) } else { None };
    let url = running.or(cluster.as_ref().map(Cluster::url)).expect("it runs or was started");
    let programs = database.cluster_options().installed_programs()?.context("Postgres's programs were not found")?;
    let outcome = work(Postgres { url, programs: programs.folder }).await;
    if let Some(cluster) = cluster {
        cluster.stop().await;
    }
    outcome
}

impl Postgres {
    async fn inspect(&self) -> Result<Inspection> {
        Inspection::of(&connect_options(&self.url)?).await.map_err(unusable)
    }

    /// The password goes in the environment, because anyone on the machine can read a command line.
    fn command(&self, program: &str) -> Result<Command> {
        let (mut command, mut url) = (Command::new(self.programs.join(program)), Url::parse(&self.url)?);
        if let Some(password) = url.password() {
            command.env("PGPASSWORD", &*percent_encoding::percent_decode_str(password).decode_utf8_lossy());
            let _ = url.set_password(None);
        }
        command.args(["--no-password", "--dbname", url.as_str()]).stdin(Stdio::null());
        Ok(command)
    }
}

fn run(command: &mut Command) -> Result<()> {
    let program = Path::new(command.get_program()).display().to_string();
    let missing = || format!("cannot run {program}; install Postgres's client programs, or give --postgres-bin");
    let output = command.output().with_context(missing)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or(&program));
    Ok(())
}
