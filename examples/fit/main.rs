//! Fits the weights of the tuned model on a folder of clones, and tests them on each project left out in turn.
//!
//! ```text
//! cargo run --release --example fit -- CLONES
//! ```

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a command")]

mod cholesky;
mod corpus;
mod lines;
mod logistic;

use std::path::PathBuf;

use clap::Parser;

/// Fits the weights of the tuned model, and prints them with leave-one-project-out figures.
#[derive(Parser)]
struct Args {
    /// A folder that holds a full clone of each project
    clones: PathBuf,
    /// How many origins to draw in each project, if its history has room
    #[arg(long, default_value_t = 10)]
    samples: usize,
    /// Draw other origins
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    lines::run(&Args::parse())
}
