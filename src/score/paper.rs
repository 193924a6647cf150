//! The two algorithms of the Linespots paper.

use crate::history::{Blame, FilePast, Mark, Timeline};
use crate::types::Lines;

/// What one fix adds to a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    /// The fix's position.
    pub fix: u32,
    /// What it adds.
    pub score: f64,
}

/// What each fix among some marks adds to the Linespots score, the newest first.
pub fn contributions(timeline: &Timeline, marks: &[Mark]) -> impl Iterator<Item = Contribution> {
    let fixes = marks.iter().filter(|mark| timeline.is_fix(mark.commit));
    fixes.map(|mark| Contribution { fix: mark.commit, score: mark.share * timeline.weight(mark.commit) })
}

fn total(timeline: &Timeline, marks: &[Mark]) -> f64 {
    contributions(timeline, marks).fold(0.0, |sum, contribution| sum + contribution.score)
}

/// The mean Linespots score of a range (Algorithm 2).
pub fn linespots(timeline: &Timeline, blame: &Blame, lines: Lines) -> f64 {
    total(timeline, &blame.mean(lines))
}

/// The Linespots score of each line, up to the last that has one.
pub fn line_scores(timeline: &Timeline, blame: &Blame) -> Vec<f64> {
    let mut scores = Vec::new();
    for run in blame.runs().iter().filter(|run| !run.marks().is_empty()) {
        scores.resize(run.lines.start as usize, 0.0);
        scores.resize(run.lines.end as usize, total(timeline, run.marks()));
    }
    scores
}

/// The Bugspots score of a file (Algorithm 1).
pub fn bugspots(timeline: &Timeline, past: &FilePast) -> f64 {
    let fixes = past.commits.iter().filter(|visit| timeline.is_fix(visit.commit));
    fixes.fold(0.0, |sum, visit| sum + timeline.weight(visit.commit))
}
