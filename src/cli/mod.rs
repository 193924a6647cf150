//! The command line. Only this module reads the environment or writes to the terminal.

mod args;
mod ci;
mod context;
mod evaluate;
mod evaluate_reports;
mod explain;
mod failure;
mod fixes;
mod generate;
mod hook;
mod locate;
mod output;
mod post;
mod progress;
mod review;
mod scan;
mod targets;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use context::Context;

/// More threads than this gain little, and each has its own caches.
const MAX_THREADS: usize = 12;

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    /// Analysed, with or without findings.
    Analysed = 0,
    /// A finding met `--fail-on`.
    FailedOn = 1,
    /// Wrong usage or configuration.
    Usage = 2,
    /// Could not analyse, or could not deliver.
    Failed = 3,
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        output::note(format_args!("error: linespots has a bug, and gave no result: {panic}"));
        std::process::exit(Exit::Failed as i32);
    }));
    let cli = Cli::parse();
    ExitCode::from(run(cli).unwrap_or_else(|error| failure::report(&error)) as u8)
}

fn run(Cli { global, command }: Cli) -> anyhow::Result<Exit> {
    let threads = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let threads =
        threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS)));
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    global.enter_folder()?;
    match command {
        Command::Review(args) => review::run(&Context::open(global)?, &args),
        Command::Scan(args) => scan::run(&Context::open(global)?, &args),
        Command::Explain(args) => explain::run(&Context::open(global)?, &args),
        Command::Locate(args) => locate::run(&Context::open(global)?, &args),
        Command::Fixes(args) => fixes::run(&Context::open(global)?, &args),
        Command::Hook(args) => hook::run(global, &args),
        Command::Generate(args) => generate::run(&args),
        Command::Evaluate(args) => evaluate::run(global, &args),
    }
}
