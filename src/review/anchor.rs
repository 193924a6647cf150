//! Placing a finding on lines that git's diff shows as changed.

use super::{ChangedFile, Touch};
use crate::types::{Edit, Lines, MAX_LINES, hunks};

/// Where a finding sits. See [`Finding`](super::Finding) for the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// Which of the file's hunks holds it.
    pub hunk: usize,
    /// What the change does there.
    pub touch: Touch,
    /// The lines in the head.
    pub lines: Lines,
    /// The lines in the base.
    pub old_lines: Lines,
}

impl Anchor {
    /// Covers as much of `edits` as a finding may, around the old line `focus`.
    pub(super) fn new(file: &ChangedFile, edits: &[Edit], focus: u32) -> Option<Self> {
        let distance = |edit: &Edit| edit.old.start.saturating_sub(focus).max(focus.saturating_sub(edit.old.end));
        let centre = edits.iter().min_by_key(|edit| (distance(edit), edit.new.is_empty()))?;
        // In a long edit, the same distance into the new side is the best guess.
        let offset = focus.clamp(centre.old.start, centre.old.end) - centre.old.start;
        let new_focus = centre.new.start + offset.min(centre.new.len().saturating_sub(1) as u32);
        let span = edits[0].new.start..edits[edits.len() - 1].new.end;
        let start = new_focus.saturating_sub(MAX_LINES / 4).min(span.end.saturating_sub(MAX_LINES)).max(span.start);
        let wanted = start..span.end.min(start + MAX_LINES);

        // Those edits ignore whitespace, but a forge only takes comments on git's own.
        let all = hunks(&file.delta.edits, file.delta.old_len).enumerate();
        let away = |lines: &Lines| lines.start.saturating_sub(new_focus).max((new_focus + 1).saturating_sub(lines.end));
        let (hunk, within) = all.min_by_key(|(_, hunk)| away(&hunk.new))?;
        let clip = |lines: &Lines| lines.start.max(wanted.start)..lines.end.min(wanted.end);
        let mut written = within.edits.iter().map(|edit| clip(&edit.new)).filter(|lines| !lines.is_empty());
        if let Some(first) = written.next().filter(|_| edits.iter().any(|edit| !clip(&edit.new).is_empty())) {
            let lines = first.start..written.next_back().map_or(first.end, |last| last.end);
            let covered = edits.iter().filter(|edit| edit.new.start <= lines.end && lines.start <= edit.new.end);
            let old_lines = covered.map(|edit| edit.old.clone()).reduce(|a, b| a.start..b.end).unwrap_or_default();
            return Some(Self { hunk, touch: Touch::Writes, lines, old_lines });
        }
        let removals = within.edits.iter().filter(|edit| !edit.old.is_empty());
        let removal = removals.min_by_key(|edit| distance(edit))?;
        let line = removal.new.start.min(file.delta.new_len.saturating_sub(1));
        let (touch, lines) = match file.change.new {
            None => (Touch::DeletesFile, 0..0),
            Some(_) if !removal.new.is_empty() => (Touch::Writes, line..line + 1),
            Some(_) => (Touch::Deletes, line..(line + 1).min(file.delta.new_len)),
        };
        Some(Self { hunk, touch, lines, old_lines: removal.old.clone() })
    }
}
