//! Recognising lines that a diff shows as removed and added, though they only moved or were reformatted.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::SourceFile;
use crate::types::{Block, Edit, Lines, Patch, spaceless_hash};

/// How many letters and digits make a moved block more than a coincidence. This is git's figure.
const MIN_LETTERS_WITHIN_FILE: u32 = 20;
/// Unrelated files share imports and boilerplate, so more is asked between them.
const MIN_LETTERS_BETWEEN_FILES: u32 = 100;
/// Keeps the search linear when many lines are equal.
const MAX_CANDIDATES: usize = 8;

/// A removed or added line that is not blank.
pub(super) struct FilledLine<'a> {
    pub number: u32,
    pub hash: u64,
    pub text: &'a [u8],
}

/// The lines that a patch removes and those that it adds, in the edits that `counts` accepts by index.
pub(super) fn filled_lines<'a>(patch: &Patch<'a>, counts: impl Fn(usize) -> bool) -> [Vec<FilledLine<'a>>; 2] {
    let edits = || patch.edits.iter().zip(&patch.texts).enumerate().filter(|it| counts(it.0)).map(|it| it.1);
    [
        filled(edits().map(|(edit, text)| (edit.old.start, text.0))),
        filled(edits().map(|(edit, text)| (edit.new.start, text.1))),
    ]
}

/// The lines of some texts, each of which comes with the number of its first.
fn filled<'a>(texts: impl Iterator<Item = (u32, &'a [u8])>) -> Vec<FilledLine<'a>> {
    let lines = texts.flat_map(|(first, text)| (first..).zip(text.lines_with_terminator()));
    lines
        .map(|(number, text)| FilledLine { number, hash: spaceless_hash(text), text })
        .filter(|line| line.hash != 0)
        .collect()
}

/// The blocks that one file lost and another gained.
pub fn moved_between(from: &Patch, to: &Patch) -> Vec<Block> {
    let ([removed, _], [_, added]) = (filled_lines(from, |_| true), filled_lines(to, |_| true));
    moved(&removed, &added, MIN_LETTERS_BETWEEN_FILES)
}

/// The same for two files that have been read, each with its edits: blocks of at least so many letters and digits.
pub fn blocks_moved(from: (&SourceFile, &[Edit]), to: (&SourceFile, &[Edit]), least_letters: u32) -> Vec<Block> {
    let removed = filled(from.1.iter().map(|edit| (edit.old.start, from.0.text(&edit.old))));
    moved(&removed, &filled(to.1.iter().map(|edit| (edit.new.start, to.0.text(&edit.new)))), least_letters)
}

pub(super) fn moved_within(removed: &[FilledLine], added: &[FilledLine]) -> Vec<Block> {
    moved(removed, added, MIN_LETTERS_WITHIN_FILE)
}

fn moved(removed: &[FilledLine], added: &[FilledLine], min_letters: u32) -> Vec<Block> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let mut places: HashMap<u64, Vec<usize>> = HashMap::default();
    for (index, line) in removed.iter().enumerate() {
        places.entry(line.hash).or_default().push(index);
    }
    let (mut blocks, mut at) = (Vec::new(), 0);
    while at < added.len() {
        let length =
            |from: usize| removed[from..].iter().zip(&added[at..]).take_while(|(a, b)| a.hash == b.hash).count();
        let candidates = places.get(&added[at].hash).into_iter().flatten().take(MAX_CANDIDATES);
        let Some((len, from)) = candidates.map(|&from| (length(from), from)).max_by_key(|&(len, _)| len) else {
            at += 1;
            continue;
        };
        if added[at..at + len].iter().map(|line| letters(line.text)).sum::<u32>() >= min_letters {
            for (old, new) in removed[from..].iter().zip(&added[at..at + len]) {
                extend(&mut blocks, old.number, new.number);
            }
        }
        at += len;
    }
    blocks
}

/// For the lines with letters on one side of a patch, whether each is in a moved block.
pub(super) struct Moved(Vec<(u32, bool)>);

impl Moved {
    pub fn new(lines: &[FilledLine], blocks: &[Block], start: fn(&Block) -> u32) -> Self {
        let moved: HashSet<u32> = blocks.iter().flat_map(|block| start(block)..start(block) + block.len).collect();
        let lettered = lines.iter().filter(|line| !blocks.is_empty() && letters(line.text) > 0);
        Self(lettered.map(|line| (line.number, moved.contains(&line.number))).collect())
    }

    pub fn within(&self, lines: &Lines) -> impl Iterator<Item = bool> {
        let from = &self.0[self.0.partition_point(|&(number, _)| number < lines.start)..];
        from.iter().take_while(|(number, _)| lines.contains(number)).map(|&(_, has_moved)| has_moved)
    }
}

/// Traces each new line of a reformatted edit to the old line that held its first character.
pub(super) fn rewrapped(edit: &Edit, (old, new): (&[u8], &[u8]), blocks: &mut Vec<Block>) {
    let offsets = |text: &[u8]| -> Vec<u64> {
        let ends = text.lines().scan(0, |sum, line| {
            *sum += u64::from(letters(line));
            Some(*sum)
        });
        [0].into_iter().chain(ends).collect()
    };
    let (old_offsets, new_offsets) = (offsets(old), offsets(new));
    let (old_total, new_total) = (old_offsets[edit.old.len()], new_offsets[edit.new.len()]);
    for (nth, line) in edit.new.clone().enumerate().filter(|_| !edit.old.is_empty()) {
        // If the words changed too, equal line counts are the better guide.
        let source = if old_total != new_total && edit.old.len() == edit.new.len() {
            nth
        } else {
            let offset = new_offsets[nth] * old_total / new_total.max(1);
            // A line of punctuation belongs with what it closes.
            let has_letters = new_offsets[nth + 1] > new_offsets[nth];
            old_offsets.partition_point(|&start| start < offset + u64::from(has_letters)).saturating_sub(1)
        };
        extend(blocks, edit.old.start + source.min(edit.old.len() - 1) as u32, line);
    }
}

fn extend(blocks: &mut Vec<Block>, old: u32, new: u32) {
    match blocks.last_mut() {
        Some(last) if (last.old + last.len, last.new + last.len) == (old, new) => last.len += 1,
        _ => blocks.push(Block { old, new, len: 1 }),
    }
}

pub(super) fn letters(text: &[u8]) -> u32 {
    text.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).count() as u32
}
