//! The command line. Results go to standard output, and progress and logs to standard error.

mod analyze;
mod backup;
mod bench;
mod config_file;
mod database;
mod demo;
mod doctor;
mod eval;
mod images;
mod outcomes;
mod reset_password;
mod roster;
mod serve;
mod service;
mod study;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Shows a teacher who needs attention in an online lesson.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Runs the server, as `rapt` alone does
    Serve(serve::Serve),
    /// Runs a throw-away school with a lesson of simulated students
    Demo(demo::Demo),
    /// Reads images or a video as it would a student's frames, and prints a JSON line for each
    Analyze(analyze::Analyze),
    /// Counts how the problems in a tutor program's log ended
    Outcomes(outcomes::Outcomes),
    /// Fits the outcome models on the school's problems, even while the server runs
    Fit(outcomes::Fit),
    /// Prints how a roster would be read
    Roster(roster::Roster),
    /// Measures how right and how fair the readings are, on public data
    Eval(eval::Eval),
    /// Checks the score, fits the weights and measures raters' agreement, from CSV or XLSX files
    Study(study::Study),
    /// Measures a real server over real sockets
    Bench(bench::Bench),
    /// Checks the server's settings and this machine, and estimates how many students it carries
    Doctor(serve::Serve),
    /// Prints a link with which an account chooses a new password
    ResetPassword(reset_password::ResetPassword),
    /// Saves the school to a file, even while the server runs
    Backup(backup::Backup),
    /// Fills a new data folder or an empty database from a backup
    Restore(backup::Restore),
    /// Prints a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn run() -> anyhow::Result<()> {
    let cli: Cli = config_file::parse()?;
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(serve) => service::run_logging(serve.log_format, serve.run()),
        Command::Demo(demo) => service::run(demo.run()),
        Command::Analyze(analyze) => analyze.run(),
        Command::Outcomes(outcomes) => outcomes.run(),
        Command::Fit(fit) => service::run(fit.run()),
        Command::Study(study) => study.run(),
        Command::Roster(roster) => roster.run(),
        Command::Eval(eval) => eval.run(),
        Command::Bench(bench) => service::run(bench.run()),
        Command::Doctor(serve) => service::run(doctor::run(serve)),
        Command::ResetPassword(reset) => service::run(reset.run()),
        Command::Backup(backup) => service::run(backup.run()),
        Command::Restore(restore) => service::run(restore.run()),
        Command::Completions { shell } => {
            Ok(clap_complete::Generator::try_generate(&shell, &built_command(), &mut std::io::stdout())?)
        }
    }
}

fn built_command() -> clap::Command {
    let mut command = Cli::command().bin_name("rapt");
    command.build();
    command
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("rapt: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
