//! Finding a place for a comment in the forge's own diff, which may be cut short or aligned unlike ours.

use crate::review::{Finding, Touch};
use crate::types::Lines;

/// The files of a request, as the forge shows them.
#[derive(Debug, Default)]
pub struct Diff {
    pub files: Vec<ShownFile>,
}

#[derive(Debug)]
pub struct ShownFile {
    pub path: String,
    pub old_path: String,
    /// Unified hunks; empty if the forge does not show the file.
    pub patch: String,
}

/// Lines of one hunk that a forge takes a comment on, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadAnchor {
    /// The file's path in the head.
    pub path: String,
    /// Its path in the base.
    pub old_path: String,
    /// Which version the lines are numbered in.
    pub side: Side,
    /// The first line.
    pub first: u32,
    /// The last line, under which the comment appears.
    pub last: u32,
    /// The last line's number in the base, if the forge shows it as unchanged.
    pub unchanged_from: Option<u32>,
}

/// A side of a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Removed lines.
    Old,
    /// Added and unchanged lines.
    New,
}

/// A line of a patch, with its number on each side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PatchRow {
    old: Option<u32>,
    new: Option<u32>,
}

impl PatchRow {
    fn number(self, side: Side) -> Option<u32> {
        match side {
            Side::Old => self.old.filter(|_| self.new.is_none()),
            Side::New => self.new,
        }
    }

    fn is_changed(self) -> bool {
        self.old.is_none() || self.new.is_none()
    }
}

impl Diff {
    /// Adds those files of a page that are among `paths`, and says whether any path is still missing.
    pub fn gather(&mut self, page: impl Iterator<Item = ShownFile>, paths: &[&[u8]]) -> bool {
        self.files.extend(page.filter(|file| paths.contains(&file.path.as_bytes())));
        paths.iter().any(|path| self.file(path).is_none())
    }

    fn file(&self, path: &[u8]) -> Option<&ShownFile> {
        self.files.iter().find(|file| file.path.as_bytes() == path)
    }

    /// Where a finding's comment can go, if the forge shows any of its lines.
    pub fn anchor(&self, finding: &Finding) -> Option<ThreadAnchor> {
        let file = self.file(&finding.path)?;
        let hunks = parse(&file.patch);
        let (old, new) = ((Side::Old, &finding.old_lines), (Side::New, &finding.lines));
        let choices = if finding.touch == Touch::Writes { [new, old] } else { [old, new] };
        choices.into_iter().find_map(|(side, lines)| {
            let rows = rows_within(&hunks, side, lines)?;
            let (first, last) = (rows.first()?, rows.last()?);
            Some(ThreadAnchor {
                path: file.path.clone(),
                old_path: file.old_path.clone(),
                side,
                first: first.number(side)?,
                last: last.number(side)?,
                unchanged_from: last.old.filter(|_| !last.is_changed()),
            })
        })
    }
}

/// The rows among `lines` in the one hunk that changes most of them, as no comment may span two hunks.
fn rows_within(hunks: &[Vec<PatchRow>], side: Side, lines: &Lines) -> Option<Vec<PatchRow>> {
    let is_within = |row: &PatchRow| row.number(side).is_some_and(|number| lines.start < number && number <= lines.end);
    let candidates = hunks.iter().rev().map(|hunk| hunk.iter().copied().filter(is_within).collect::<Vec<_>>());
    candidates.filter(|rows| !rows.is_empty()).max_by_key(|rows| rows.iter().filter(|row| row.is_changed()).count())
}

/// The rows of each hunk. A line that its hunk's header does not account for is no row.
fn parse(patch: &str) -> Vec<Vec<PatchRow>> {
    let mut hunks: Vec<Vec<PatchRow>> = Vec::new();
    let (mut old, mut new) = (0..0, 0..0);
    for line in patch.split('\n') {
        let row = match line.as_bytes().first() {
            Some(b'@') => {
                (old, new) = header(line).unwrap_or_default();
                hunks.push(Vec::new());
                None
            }
            Some(b'-') => old.next().map(|old| PatchRow { old: Some(old), new: None }),
            Some(b'+') => new.next().map(|new| PatchRow { old: None, new: Some(new) }),
            Some(b' ') => old.next().zip(new.next()).map(|(old, new)| PatchRow { old: Some(old), new: Some(new) }),
            _ => None,
        };
        if let Some(hunk) = hunks.last_mut() {
            hunk.extend(row);
        }
    }
    hunks
}

/// The old and new line numbers of `@@ -1,2 +3 @@`.
fn header(line: &str) -> Option<(std::ops::Range<u32>, std::ops::Range<u32>)> {
    let numbers = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        Some(start..start.checked_add(count.parse().ok()?)?)
    };
    let (old, new) = line.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    Some((numbers(old)?, numbers(new)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::forge::sample;

    const PATCH: &str = "@@ -1,3 +1,3 @@ fn a() { @@\n a\n--- b\n+++ b\r\n c\n\
                         @@ -10,4 +10,4 @@\n j\n-k\n-l\n+K\n+L\n m\n\\ No newline at end of file";

    fn anchor(patch: &str, touch: Touch, old_lines: Lines, lines: Lines) -> Option<(Side, u32, u32, Option<u32>)> {
        let diff = Diff { files: vec![ShownFile { path: "a".into(), old_path: "a".into(), patch: patch.into() }] };
        let anchor = diff.anchor(&Finding { touch, old_lines, lines, ..sample::finding("a", 1, &[1]) })?;
        Some((anchor.side, anchor.first, anchor.last, anchor.unchanged_from))
    }

    #[test]
    fn a_range_over_two_hunks_keeps_the_part_that_changes_most() {
        assert_eq!(anchor(PATCH, Touch::Writes, 1..12, 1..12), Some((Side::New, 10, 12, None)));
        assert_eq!(anchor(PATCH, Touch::Writes, 1..11, 1..11), Some((Side::New, 2, 3, Some(3))));
    }

    #[test]
    fn a_deletion_sits_on_the_removed_lines_or_else_after_the_gap() {
        assert_eq!(anchor(PATCH, Touch::Deletes, 10..12, 12..13), Some((Side::Old, 11, 12, None)));
        assert_eq!(anchor(PATCH, Touch::Deletes, 12..13, 12..13), Some((Side::New, 13, 13, Some(13))));
        assert_eq!(anchor("@@ -1 +0,0 @@\n-a", Touch::DeletesFile, 0..1, 0..0), Some((Side::Old, 1, 1, None)));
    }

    #[test]
    fn lines_that_the_forge_does_not_show_have_no_anchor() {
        assert_eq!(anchor(PATCH, Touch::Writes, 5..6, 5..6), None);
        for patch in ["", "+a", "@@ -1,5 +1,5 @@", "@@ -0,0 +1,0 @@\n+a", "@@ -1 +1,4294967295 @@\n+a"] {
            assert_eq!(anchor(patch, Touch::Writes, 0..1, 0..1), None, "{patch}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_patch_gives_an_anchor_within_the_finding_or_none(
            patch in "((@@ -([0-9]|4294967295)(,[0-9])? \\+[0-9](,([0-9]|4294967295))? @@|[-+ ]|[-+ @\\\\]?.?)\n){0,16}",
            start in 0..12u32,
            count in 0..6u32,
        ) {
            let lines = start..start + count;
            if let Some((_, first, last, _)) = anchor(&patch, Touch::Writes, lines.clone(), lines.clone()) {
                prop_assert!(lines.start < first && first <= last && last <= lines.end);
            }
        }
    }
}
