//! Our own model of which lines will need fixing: a product of one factor for each signal.
//!
//! Ages are counted in fixes and distances in lines that are not blank, and no signal looks at spacing.
//! So a commit that only re-indents code changes no score.

mod content;
mod past;
mod signal;
mod stats;
mod weights;

pub use signal::{Signal, Signals};
pub use stats::RepositoryStats;
pub use weights::{TERMS, Term};

use crate::history::FilePast;

/// A signal that changes a score by a smaller factor, up or down, is not worth naming.
pub const NOTABLE: f64 = 1.15;

/// The signals of each line of a file.
pub fn signals(stats: &RepositoryStats, path: &[u8], past: &FilePast, text: &[u8]) -> Vec<Signals> {
    let mut of_file = Signals::default();
    stats.describe(path, &mut of_file);
    past::describe_file(stats, past, &mut of_file);
    let lines = content::lines(path, text);
    let mut signals = vec![of_file; lines.len()];
    content::describe(&lines, &mut signals);
    past::describe_lines(stats, past, &lines, &mut signals);
    signals
}

/// How much more likely a line is to need fixing than a typical line of source.
pub fn score(signals: &Signals) -> f64 {
    log_factors(signals).sum::<f64>().exp()
}

/// What each signal multiplies a line's score by, the largest first. Their product is the score.
pub fn factors(signals: &Signals) -> Vec<(Signal, f64)> {
    let mut factors: Vec<_> = Signal::ALL.into_iter().zip(log_factors(signals).map(f64::exp)).collect();
    factors.sort_by(|a, b| b.1.total_cmp(&a.1));
    factors
}

fn log_factors(signals: &Signals) -> impl Iterator<Item = f64> {
    TERMS.iter().zip(signals.0).map(|(term, value)| term.weight * (f64::from(value) - term.typical))
}

/// Spreads values over their neighbours, by half for every `half_life` lines that are not blank.
fn smooth(values: &[f32], lines: &[content::LineShape], half_life: f32) -> Vec<f32> {
    // Less is of no account, and arithmetic on what it would decay to is slow.
    const NEGLIGIBLE: f32 = 1e-6;
    let kept = 0.5f32.powf(1.0 / half_life);
    let mut smoothed = vec![0.0; values.len()];
    let mut sweep = |order: &mut dyn Iterator<Item = usize>| {
        let mut mean = 0.0;
        for at in order {
            if !lines[at].is_blank {
                mean = if mean < NEGLIGIBLE { 0.0 } else { mean * kept } + values[at] * (1.0 - kept);
            }
            smoothed[at] += mean / 2.0;
        }
    };
    sweep(&mut (0..values.len()));
    sweep(&mut (0..values.len()).rev());
    smoothed
}
