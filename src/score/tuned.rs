//! Our own model of which lines will need fixing.

use super::Timeline;
use crate::model::line_count;
use crate::track::FilePast;

/// How many commits the model reads by default.
pub const DEPTH: usize = 2000;

/// The score of each line of a text.
pub fn line_scores(timeline: &Timeline, past: &FilePast, text: &[u8]) -> Vec<f64> {
    let mut scores = super::line_scores(timeline, &past.blame);
    scores.resize(line_count(text) as usize, 0.0);
    scores
}
