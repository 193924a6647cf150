//! What the edits of a diff amount to: spacing, comments, order or code.

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::Syntax;
use super::moves::{Moved, filled_lines, letters, moved_within, rewrapped};
use crate::types::{Block, Edit, Patch, non_space};

/// A longer line does more than set a version.
const MAX_VERSION_LINE: usize = 200;

/// A diff of two text files, without the files.
#[derive(Clone, Debug, Default)]
pub struct FileDiff {
    /// How many lines the old text has.
    pub old_len: u32,
    /// How many lines the new text has.
    pub new_len: u32,
    /// Git's edits.
    pub edits: Vec<Edit>,
    /// What they amount to, if that was asked for.
    pub reading: Option<CodeDiff>,
}

impl FileDiff {
    /// Whether any edit changes code or its order. Only then does a fix count in the file.
    pub fn changes_code(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.kinds.iter().any(|&kind| kind >= EditKind::Order))
    }
}

/// A diff as a reviewer reads it, seeing through spacing and moves.
#[derive(Clone, Debug, Default)]
pub struct CodeDiff {
    /// The edits. A line that was only re-indented need not be in any.
    pub edits: Vec<Edit>,
    /// What each edit changes.
    pub kinds: Vec<EditKind>,
    /// Added lines that are really old ones, from top to bottom.
    pub kept: Vec<Block>,
    /// For each edit, the code that it removes and adds, without comments. Empty unless asked for.
    pub code: Vec<[BString; 2]>,
}

/// What an edit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// Only whitespace and line breaks.
    Spacing,
    /// Only comments, or the number of a version.
    Comments,
    /// Only the order of code.
    Order,
    /// Code.
    Code,
}

impl CodeDiff {
    /// Reads the `patch` between two `texts`. `ignoring_whitespace` diffs them again, which is seldom needed.
    pub fn new<'a>(
        syntax: Syntax,
        is_reformatting: bool,
        texts: [&'a [u8]; 2],
        patch: &Patch<'a>,
        ignoring_whitespace: impl FnOnce() -> Patch<'a>,
        keep_code: bool,
    ) -> Self {
        let mut reading = Self::default();
        let ink_gained =
            |(old, new): &(&[u8], &[u8])| non_space(new).count() as isize - non_space(old).count() as isize;
        let has_both_sides = texts.iter().all(|text| !text.is_empty());
        if has_both_sides
            && patch.texts.iter().map(ink_gained).sum::<isize>() == 0
            && non_space(texts[0]).eq(non_space(texts[1]))
        {
            // Taken whole, since a diff can match up the wrong braces and blank lines.
            let whole = Edit { old: 0..patch.old_len, new: 0..patch.new_len };
            rewrapped(&whole, (texts[0], texts[1]), &mut reading.kept);
            reading.push(whole, EditKind::Spacing, keep_code.then(Default::default));
            return reading;
        }
        let looser = (removes_and_adds(patch) && has_reindented_lines(patch)).then(ignoring_whitespace);
        let patch = looser.as_ref().unwrap_or(patch);
        for (edit, &(old, new)) in patch.edits.iter().zip(&patch.texts) {
            let code = [(texts[0], old), (texts[1], new)].map(|(whole, text)| -> Vec<_> {
                syntax.code(&whole[..text.as_ptr().addr() - whole.as_ptr().addr()], text).collect()
            });
            let [old_ink, new_ink] = code.each_ref().map(|lines| lines.iter().copied().flat_map(non_space));
            let only_bumps = || code[0].iter().zip(&code[1]).all(|(old, new)| old == new || is_version_bump(old, new));
            let kind = if is_reformatting || non_space(old).eq(non_space(new)) {
                rewrapped(edit, (old, new), &mut reading.kept);
                EditKind::Spacing
            } else if old_ink.eq(new_ink) || edit.old.len() == edit.new.len() && only_bumps() {
                EditKind::Comments
            } else {
                EditKind::Code
            };
            let code = keep_code.then(|| code.map(|lines| bstr::join("\n", lines).into()));
            reading.push(edit.clone(), kind, code);
        }
        if removes_and_adds(patch) {
            let [removed, added] = filled_lines(patch, |edit| reading.kinds[edit] != EditKind::Spacing);
            let moved = moved_within(&removed, &added);
            let sides =
                [Moved::new(&removed, &moved, |block| block.old), Moved::new(&added, &moved, |block| block.new)];
            for (edit, kind) in reading.edits.iter().zip(&mut reading.kinds).filter(|_| !moved.is_empty()) {
                let mut lines = sides[0].within(&edit.old).chain(sides[1].within(&edit.new)).peekable();
                if lines.peek().is_some() && lines.all(|has_moved| has_moved) {
                    *kind = EditKind::Order.min(*kind);
                }
            }
            reading.kept.extend(moved);
            reading.kept.sort_by_key(|block| block.new);
        }
        reading
    }

    fn push(&mut self, edit: Edit, kind: EditKind, code: Option<[BString; 2]>) {
        self.edits.push(edit);
        self.kinds.push(kind);
        self.code.extend(code);
    }

    /// The edits that change at least this much.
    pub fn edits_of(&self, least: EditKind) -> Vec<Edit> {
        let edits = self.edits.iter().zip(&self.kinds).filter(|&(_, &kind)| kind >= least);
        edits.map(|(edit, _)| edit.clone()).collect()
    }
}

/// Whether a line only sets a version to another number. Releases do that, and often the fixes that they ship.
fn is_version_bump(old: &[u8], new: &[u8]) -> bool {
    let is_plain = new.len() < MAX_VERSION_LINE && new.find_byteset("(<>[").is_none();
    is_plain
        && ["version", "_major", "_minor", "_patch"].iter().any(|word| new.to_ascii_lowercase().contains_str(word))
        && old.iter().filter(|byte| !byte.is_ascii_hexdigit()).eq(new.iter().filter(|byte| !byte.is_ascii_hexdigit()))
}

fn removes_and_adds(patch: &Patch) -> bool {
    patch.edits.iter().any(|edit| !edit.old.is_empty()) && patch.edits.iter().any(|edit| !edit.new.is_empty())
}

fn has_reindented_lines(patch: &Patch) -> bool {
    let [removed, added] = filled_lines(patch, |_| true);
    let removed: HashMap<u64, &[u8]> = removed.iter().map(|line| (line.hash, line.text)).collect();
    added.iter().any(|line| removed.get(&line.hash).is_some_and(|&old| old != line.text) && letters(line.text) > 0)
}
