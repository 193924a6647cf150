//! Fits the weights of a model on a folder of clones, and tests them on each project left out in turn.
//!
//! ```text
//! cargo run --release --example fit -- lines CLONES
//! cargo run --release --example fit -- hunks CLONES --samples 3
//! ```

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a command")]

mod cholesky;
mod corpus;
mod hunks;
mod lines;
mod logistic;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// Fits the weights of a model, and prints them with leave-one-project-out figures.
#[derive(Parser)]
struct Args {
    /// What to fit
    target: Target,
    /// A folder that holds a full clone of each project
    clones: PathBuf,
    /// How many origins to draw in each project, if its history has room
    #[arg(long, default_value_t = 10)]
    samples: usize,
    /// Draw other origins
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// The tuned model of `scan`, in src/score/tuned/weights.rs
    Lines,
    /// The model of hotspots, in src/score/heat.rs
    Hunks,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    match args.target {
        Target::Lines => lines::run(&args),
        Target::Hunks => hunks::run(&args),
    }
}
