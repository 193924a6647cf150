//! Refits the weights of `locate`'s combined method, and prints the table for `src/locate/signals.rs`.
//!
//! ```sh
//! cargo run --release --example fit_locate -- '*.java' tomcat tomcat.jsonl aspectj aspectj.jsonl
//! ```
//!
//! The arguments are a pattern for the files to rank, then each project's clone and its reports. Only the earlier
//! half of each file is read, which keeps the later half for measuring. Every project counts the same.

#[path = "fit/cholesky.rs"]
mod cholesky;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use linespots::git::{Fetching, Globs, Repository, Scope};
use linespots::history::Options;
use linespots::locate::{Accuracy, Lesson, Method, WEIGHTS, lessons, read_reports};

const SIGNALS: usize = WEIGHTS.len();
/// The penalty on the squared weights, which keeps signals that say much the same from cancelling each other.
const RIDGE: f64 = 1e-3;
/// How much of the loss asks for all files at fault to rank high. The rest is content with one of them.
const ALL_FILES: f64 = 0.3;
const STEPS: usize = 30;

type Vector = [f64; SIGNALS];

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    ensure!(args.len() >= 3 && args.len() % 2 == 1, "usage: fit_locate GLOB (CLONE REPORTS)...");
    let scope = Scope { include: Globs::new(&args[..1]), all_files: true, ..Scope::default() };
    let options = Options { scope, skip_missing: true, ..Options::default() };
    let projects = args[1..].chunks(2).map(|project| learn_from(&project[0], &project[1], &options));
    let projects: Vec<Vec<Lesson>> = projects.collect::<Result<_>>()?;

    let weights = fit(&projects);
    let mut out = std::io::stdout().lock();
    for ((signal, _), weight) in WEIGHTS.iter().zip(weights) {
        writeln!(out, "    (Signal::{signal:?}, {weight:.2}),")?;
    }
    for (project, lessons) in args[1..].chunks(2).zip(&projects) {
        let judge = |lesson: &Lesson| {
            let scores: Vec<f32> = scores(lesson, &weights).into_iter().map(|score| score as f32).collect();
            Accuracy::of(&Method::Combined.rank(&scores), &lesson.at_fault)
        };
        let mrr = Accuracy::mean(&lessons.iter().map(judge).collect::<Vec<_>>()).reciprocal_rank;
        writeln!(out, "// {}: MRR {mrr:.3} on the {} reports fitted", project[0], lessons.len())?;
    }
    Ok(())
}

fn learn_from(clone: &str, reports: &str, options: &Options) -> Result<Vec<Lesson>> {
    let repo = Repository::discover(Path::new(clone), Fetching { commits: false, files: false })?;
    let all = read_reports(&std::fs::read(reports).context(reports.to_owned())?).context(reports.to_owned())?;
    let lessons = lessons(&repo, repo.resolve("HEAD")?, &all[..all.len() / 2], options)?;
    ensure!(!lessons.is_empty(), "no report of {reports} was fixed in {clone}");
    Ok(lessons)
}

/// Minimises the listwise softmax loss by damped Newton steps.
fn fit(projects: &[Vec<Lesson>]) -> Vector {
    let mut weights = [0.0; SIGNALS];
    for step in 0..STEPS {
        let mut gradient = weights.map(|weight| 2.0 * RIDGE * weight);
        let mut curvature = [[0.0; SIGNALS]; SIGNALS];
        (0..SIGNALS).for_each(|signal| curvature[signal][signal] = 2.0 * RIDGE);
        for lessons in projects {
            let share = 1.0 / (projects.len() * lessons.len()) as f64;
            lessons.iter().for_each(|lesson| add_derivatives(lesson, &weights, share, &mut gradient, &mut curvature));
        }
        // Far from the minimum the curvature is small, and a whole step would overshoot.
        let change = cholesky::solve(curvature.map(Vec::from).into(), gradient.into());
        let length = change.iter().map(|value| value * value).sum::<f64>().sqrt();
        add_scaled(&mut weights, &change, -(1.0 / length).min(if step < STEPS / 2 { 0.5 } else { 1.0 }));
    }
    weights
}

fn scores(lesson: &Lesson, weights: &Vector) -> Vec<f64> {
    let score = |file: usize| lesson.signals.iter().zip(weights).map(|(it, weight)| weight * f64::from(it[file])).sum();
    (0..lesson.signals[0].len()).map(score).collect()
}

/// Adds one report's gradient, and the covariance of its signals, which bounds its Hessian from above.
fn add_derivatives(lesson: &Lesson, weights: &Vector, share: f64, gradient: &mut Vector, curvature: &mut [Vector]) {
    let signals = |file: usize| -> Vector { std::array::from_fn(|signal| f64::from(lesson.signals[signal][file])) };
    let odds: Vec<f64> = scores(lesson, weights).into_iter().map(f64::exp).collect();
    let (total, at_fault): (f64, f64) = (odds.iter().sum(), lesson.at_fault.iter().map(|&file| odds[file]).sum());
    let mut mean = [0.0; SIGNALS];
    odds.iter().enumerate().for_each(|(file, odds)| add_scaled(&mut mean, &signals(file), odds / total));
    add_scaled(gradient, &mean, share);
    for &file in &lesson.at_fault {
        let target = ALL_FILES / lesson.at_fault.len() as f64 + (1.0 - ALL_FILES) * odds[file] / at_fault;
        add_scaled(gradient, &signals(file), -share * target);
    }
    for (file, odds) in odds.iter().enumerate() {
        let mut deviation = signals(file);
        add_scaled(&mut deviation, &mean, -1.0);
        for (row, value) in curvature.iter_mut().zip(deviation) {
            add_scaled(row, &deviation, share * value * odds / total);
        }
    }
}

fn add_scaled(sum: &mut Vector, vector: &[f64], factor: f64) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}
