//! Placing a finding on lines that git's diff shows as changed.

use super::Touch;
use crate::git::FilePair;
use crate::lang::EditKind;
use crate::types::{Edit, Lines, MAX_LINES, hunks};

/// An edit of up to this many lines is shown whole. Of a longer one, only the part that matters is.
const SHORT_EDIT: usize = 12;

/// Where a finding sits. See [`Finding`](super::Finding) for the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Anchor {
    /// Which of the file's hunks holds it.
    pub hunk: usize,
    pub touch: Touch,
    pub lines: Lines,
    pub old_lines: Lines,
}

impl Anchor {
    /// Sits on the edit that removes most of some old lines, or else on the nearest.
    pub fn new(pair: &FilePair, about: &Lines) -> Option<Self> {
        let edit = pair.edits_of(EditKind::Order).min_by_key(|edit| closeness(&edit.old, about))?;
        let is_short = edit.old.len().max(edit.new.len()) <= SHORT_EDIT;
        let old_lines = if is_short { edit.old.clone() } else { clip(about, &edit.old) };
        // In a long edit, the same distance into the new side is the best guess.
        let start =
            edit.new.start + (old_lines.start - edit.old.start).min(edit.new.len().saturating_sub(SHORT_EDIT) as u32);
        let wanted = start..edit.new.end.min(start + MAX_LINES);

        // That edit ignores whitespace, but a forge only takes comments on git's own.
        let all = hunks(&pair.edits, pair.old.all().end).enumerate();
        let (hunk, within) = all.min_by_key(|(_, hunk)| closeness(&hunk.old, &old_lines))?;
        let mut written = within.edits.iter().map(|edit| clip(&edit.new, &wanted)).filter(|lines| !lines.is_empty());
        if let Some(first) = written.next() {
            let lines = first.start..written.next_back().map_or(first.end, |last| last.end);
            return Some(Self { hunk, touch: Touch::Writes, lines, old_lines });
        }
        let removal: &Edit = within.edits.iter().min_by_key(|edit| closeness(&edit.old, &old_lines))?;
        let len = pair.new.all().end;
        let line = removal.new.start.min(len.saturating_sub(1));
        let (touch, lines) = match pair.change.new {
            None => (Touch::DeletesFile, 0..0),
            Some(_) if !removal.new.is_empty() => (Touch::Writes, line..line + 1),
            Some(_) => (Touch::Deletes, line..(line + 1).min(len)),
        };
        Some(Self { hunk, touch, lines, old_lines })
    }

    /// Takes in the lines that another edit of the same hunk writes, if the range stays short.
    pub fn widen(&mut self, other: &Self) {
        let span = |one: &Lines, other: &Lines| one.start.min(other.start)..one.end.max(other.end);
        let (lines, old_lines) = (span(&self.lines, &other.lines), span(&self.old_lines, &other.old_lines));
        if [self.touch, other.touch] == [Touch::Writes; 2] && lines.len().max(old_lines.len()) <= SHORT_EDIT {
            (self.lines, self.old_lines) = (lines, old_lines);
        }
    }
}

/// Least for the lines that share most with the others, and then for the nearest.
fn closeness(lines: &Lines, other: &Lines) -> impl Ord + use<> {
    let gap = lines.start.saturating_sub(other.end).max(other.start.saturating_sub(lines.end));
    (std::cmp::Reverse(clip(lines, other).len()), gap, lines.start.abs_diff(other.start))
}

fn clip(lines: &Lines, to: &Lines) -> Lines {
    lines.start.clamp(to.start, to.end)..lines.end.clamp(to.start, to.end)
}
