//! Git's histogram diff of two texts.

use std::hash::Hash;
use std::ops::Range;

use bstr::ByteSlice;
use gix::diff::blob::{Algorithm, Diff, IndentHeuristic, IndentLevel, Interner, SliderHeuristic, Token};

use crate::model::{Edit, Patch, ink_hash, line_count};

/// How many common lines stay on each side of the differing middle, as room for edits to slide.
const MARGIN: usize = 32;
/// How far from an edit git's indent heuristic looks.
const LOOKOUT: u32 = 22;

/// Whether spacing makes two lines differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whitespace {
    /// It does, as in `git diff`.
    Counts,
    /// It does not, as in `git diff -w`.
    Ignored,
}

/// The edits of `git diff --histogram`.
pub fn diff<'a>(old: &'a [u8], new: &'a [u8], whitespace: Whitespace) -> Patch<'a> {
    if old.is_empty() || new.is_empty() {
        let (old_len, new_len) = (line_count(old), line_count(new));
        let edits = Vec::from_iter((old != new).then_some(Edit { old: 0..old_len, new: 0..new_len }));
        return Patch { old_len, new_len, texts: vec![(old, new); edits.len()], edits };
    }
    let within = |head, tail| match whitespace {
        Whitespace::Counts => diff_within(old, new, head, tail, |line| line),
        Whitespace::Ignored => diff_within(old, new, head, tail, ink_hash),
    };
    // Most versions differ in a few lines, and hashing the others would be most of the work.
    let prefix = old[..common_prefix(old, new)].rfind_byte(b'\n').map_or(0, |feed| feed + 1);
    let suffix = common_suffix(&old[prefix..], &new[prefix..]);
    let head = memchr::memrchr_iter(b'\n', &old[..prefix]).nth(MARGIN).map_or(0, |feed| feed + 1);
    let tail = memchr::memchr_iter(b'\n', &old[old.len() - suffix..]).nth(MARGIN).map_or(0, |feed| suffix - feed - 1);
    within(head, tail).or_else(|| within(0, 0)).unwrap_or_default()
}

/// Diffs all but `head` and `tail` common bytes; `None` if an edit could have slid into them.
fn diff_within<'a, K: Hash + Eq>(
    old: &'a [u8],
    new: &'a [u8],
    head: usize,
    tail: usize,
    key: impl Fn(&'a [u8]) -> K,
) -> Option<Patch<'a>> {
    let sides = [old, new].map(|text| &text[head..text.len() - tail]);
    let starts = sides.map(line_starts);
    let text = |side: usize, lines: &Range<u32>| {
        &sides[side][starts[side][lines.start as usize] as usize..starts[side][lines.end as usize] as usize]
    };
    let mut interner = Interner::new(starts[0].len() + 16);
    let mut examples: Vec<&[u8]> = Vec::with_capacity(starts[0].len() + 16);
    let [before, after] = [0, 1].map(|side| -> Vec<Token> {
        let intern = |number| {
            let line = text(side, &(number..number + 1));
            let token = interner.intern(key(line));
            if token.0 as usize == examples.len() {
                examples.push(line);
            }
            token
        };
        (0..starts[side].len() as u32 - 1).map(intern).collect()
    });

    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Histogram, &before, &after, interner.num_tokens());
    let mut indents =
        IndentHeuristic::new(|token: Token| IndentLevel::for_ascii_line(examples[token.0 as usize].bytes(), 8));
    let mut cramped = false;
    diff.postprocess_with(&before, &after, |tokens: &[Token], lowest: Range<u32>, highest_end: u32| {
        cramped |= head > 0 && highest_end < lowest.len() as u32 + LOOKOUT;
        cramped |= tail > 0 && lowest.end + LOOKOUT > tokens.len() as u32;
        indents.best_slider_end(tokens, lowest, highest_end)
    });
    if cramped {
        return None;
    }

    let above = line_count(&old[..head]);
    let around = above + line_count(&old[old.len() - tail..]);
    let shift = |lines: &Range<u32>| lines.start + above..lines.end + above;
    let (edits, texts) = diff
        .hunks()
        .map(|it| (Edit { old: shift(&it.before), new: shift(&it.after) }, (text(0, &it.before), text(1, &it.after))))
        .unzip();
    Some(Patch { old_len: around + before.len() as u32, new_len: around + after.len() as u32, edits, texts })
}

/// Where each line starts, and then where the text ends.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let mut starts = Vec::with_capacity(text.len() / 24 + 2);
    starts.push(0);
    starts.extend(memchr::memchr_iter(b'\n', text).map(|feed| feed as u32 + 1));
    if text.last().is_some_and(|&last| last != b'\n') {
        starts.push(text.len() as u32);
    }
    starts
}

/// Whole chunks are compared first, which the compiler turns into vector instructions.
const CHUNK: usize = 64;

pub(super) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.as_chunks::<CHUNK>().0.iter().zip(b.as_chunks::<CHUNK>().0);
    let same = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.as_rchunks::<CHUNK>().1.iter().rev().zip(b.as_rchunks::<CHUNK>().1.iter().rev());
    let same = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[..a.len() - same], &b[..b.len() - same]);
    same + a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, ..ProptestConfig::default() })]

        #[test]
        fn trimming_common_ends_changes_nothing(
            period in 1..6usize,
            unique in prop::collection::vec(0..200usize, 0..12),
            edits in prop::collection::vec((0..150usize, 0..7usize, any::<bool>()), 1..4),
        ) {
            let pattern = ["a {\n", "  b\n", "}\n", "\n", "  c\n"];
            let mut old: Vec<String> = (0..200).map(|n| pattern[n % period].to_owned()).collect();
            for line in unique {
                old[line] = format!("line {line}\n");
            }
            let mut new = old.clone();
            for (at, len, repeat) in edits {
                let block: Vec<_> = new.drain(at..at + len).collect();
                if repeat {
                    new.splice(at..at, [block.clone(), block].concat());
                }
            }
            let (old, new) = (old.concat(), new.concat());
            let whole = diff_within(old.as_bytes(), new.as_bytes(), 0, 0, |line| line).unwrap();
            let trimmed = diff(old.as_bytes(), new.as_bytes(), Whitespace::Counts);
            prop_assert_eq!((trimmed.edits, trimmed.new_len), (whole.edits, whole.new_len));
        }
    }
}
