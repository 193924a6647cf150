//! A window with its fixes, and the weight that age gives each commit.

use crate::model::{Commit, Window};
use crate::track::Cause;

/// A window with its fixes.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// The commits.
    pub window: Window,
    /// What each counts as, by position.
    pub causes: Vec<Cause>,
}

impl Timeline {
    /// The commit at a position.
    pub fn commit(&self, position: u32) -> &Commit {
        &self.window.commits[position as usize]
    }

    /// Whether a mark from this position is a fix's. Nothing beyond the window is.
    pub fn is_fix(&self, position: u32) -> bool {
        self.causes.get(position as usize).is_some_and(|cause| cause.fix.is_some())
    }

    /// The positions of the fixes. A cherry-pick is not a second fix.
    pub fn fixes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.causes).filter(|(position, cause)| cause.fix == Some(*position)).map(|(position, _)| position)
    }

    /// The papers' weight: one half for the newest commit, falling to almost nothing for the oldest.
    pub fn weight(&self, position: u32) -> f64 {
        let recency = 1.0 - f64::from(position) / (self.causes.len().max(2) - 1) as f64;
        1.0 / (1.0 + (12.0 - 12.0 * recency).exp())
    }
}
