//! The places where a change really changes code.

use crate::history::{FilePast, Pasts, Timeline};
use crate::lang::{CodeDiff, EditKind, FileDiff};
use crate::types::{Edit, FileChange, Lines, hunks};
use foldhash::HashMap;
use std::sync::Arc;

/// How many files each fix changed, by position.
pub type Breadths = HashMap<u32, usize>;

/// A text file under review.
pub struct ChangedFile<'a> {
    /// Its paths and blobs.
    pub change: &'a FileChange,
    /// Its diff.
    pub delta: &'a FileDiff,
    /// What that amounts to, with the code.
    pub reading: &'a CodeDiff,
    /// Its past up to the merge base, under the lenient rules.
    pub past: FilePast,
    /// The same under the papers' rules.
    pub literal_past: FilePast,
}

/// A hunk of the edits that change code. Spacing, comments and moves neither make nor widen one.
pub(super) struct CodeHunk {
    /// Its old side, context included.
    pub old: Lines,
    pub edits: Vec<Edit>,
}

impl<'a> ChangedFile<'a> {
    /// Gives each file that is not new the next of the `pasts`, and leaves out those whose past could not be read.
    pub fn all(texts: &'a [(FileChange, Arc<FileDiff>)], pasts: Vec<Option<Pasts>>) -> Vec<Self> {
        let mut pasts = pasts.into_iter();
        let file = |(change, delta): &'a (FileChange, Arc<FileDiff>)| {
            let Pasts { literal, lenient } = if change.old.is_some() { pasts.next()?? } else { Pasts::default() };
            Some(Self { change, delta, reading: delta.reading.as_ref()?, past: lenient, literal_past: literal })
        };
        texts.iter().filter_map(file).collect()
    }

    /// Old lines with some more on each side.
    pub(super) fn widened(&self, lines: &Lines, by: u32) -> Lines {
        lines.start.saturating_sub(by)..self.delta.old_len.min(lines.end + by)
    }

    pub(super) fn code_hunks(&self) -> Vec<CodeHunk> {
        let edits = self.reading.edits_of(EditKind::Code);
        hunks(&edits, self.delta.old_len).map(|hunk| CodeHunk { old: hunk.old, edits: hunk.edits.to_vec() }).collect()
    }
}

/// The positions of the fixes that have marked the lines around a change's edits.
pub fn nearby_fixes(timeline: &Timeline, files: &[ChangedFile]) -> Vec<u32> {
    let marks =
        files.iter().flat_map(|file| file.code_hunks().into_iter().flat_map(|site| file.past.blame.mean(site.old)));
    marks.map(|mark| mark.commit).filter(|&commit| timeline.is_fix(commit)).collect()
}
