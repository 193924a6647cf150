//! The places where a change really changes code.

use foldhash::HashMap;

use crate::model::{Edit, FileChange, Lines, hunks};
use crate::score::Timeline;
use crate::track::{Delta, FilePast, Nature, Reading};

/// How many files each fix changed, by position.
pub type Breadths = HashMap<u32, usize>;

/// A text file under review.
#[derive(Clone, Copy)]
pub struct ChangedFile<'a> {
    /// Its paths and blobs.
    pub change: &'a FileChange,
    /// Its diff.
    pub delta: &'a Delta,
    /// What that amounts to, with the code.
    pub reading: &'a Reading,
    /// Its past up to the merge base, under the lenient rules.
    pub past: &'a FilePast,
}

/// A hunk of the edits that change code. Spacing, comments and moves neither make nor widen one.
pub(super) struct Site {
    /// Its old side, context included.
    pub old: Lines,
    pub edits: Vec<Edit>,
}

impl ChangedFile<'_> {
    /// Old lines with some more on each side.
    pub(super) fn widened(&self, lines: &Lines, by: u32) -> Lines {
        lines.start.saturating_sub(by)..self.delta.old_len.min(lines.end + by)
    }

    pub(super) fn sites(&self) -> Vec<Site> {
        let edits = self.reading.edits_of(Nature::Code);
        hunks(&edits, self.delta.old_len).map(|hunk| Site { old: hunk.old, edits: hunk.edits.to_vec() }).collect()
    }
}

/// The positions of the fixes that have marked the lines around a change's edits.
pub fn nearby_fixes(timeline: &Timeline, files: &[ChangedFile]) -> Vec<u32> {
    let marks = files.iter().flat_map(|file| file.sites().into_iter().flat_map(|site| file.past.blame.mean(site.old)));
    marks.map(|mark| mark.commit).filter(|&commit| timeline.is_fix(commit)).collect()
}
