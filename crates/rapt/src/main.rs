//! The command line. Results go to standard output, and progress and logs to standard error.

mod analyze;
mod bench;
mod demo;
mod eval;
mod images;
mod serve;
mod service;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Measures how right and how fair the readings are, on public data
    Eval(eval::Eval),
    /// Measures a real server over real sockets
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(serve) => service::run(serve.run()),
        Command::Demo(demo) => service::run(demo.run()),
        Command::Analyze(analyze) => analyze.run(),
        Command::Eval(eval) => eval.run(),
        Command::Bench(bench) => service::run(bench.run()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("rapt: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
