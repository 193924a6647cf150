//! Noticing that a change takes back a fix.
//!
//! Both are reduced to the tokens, and pairs of adjacent tokens, that they add and remove. Moving,
//! re-indenting or extending code removes none. A fix is undone when the change, in the lines that
//! the fix marked, does the opposite of most of it and little else.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use bstr::BString;
use foldhash::HashMap;

use super::{Anchor, Candidate, ChangedFile, FindingKind};
use crate::history::Timeline;
use crate::lang::{CodeDiff, EditKind};
use crate::types::{CONTEXT, Edit, hunks};

/// How much of a fix's work in a file must be reversed.
const COVERAGE: f64 = 0.75;
/// How much of the reversing edits must be that, and nothing else.
const PURITY: f64 = 0.6;
/// The same two, when only one hunk of a fix is reversed.
const PARTIAL_COVERAGE: f64 = 0.95;
const PARTIAL_PURITY: f64 = 0.9;
/// How much of the fix's work in the file that hunk must be.
const PARTIAL_SHARE: f64 = 0.25;
/// An edit takes part if this much of it reverses the fix.
const INVOLVEMENT: f64 = 0.3;
/// If this much of the removed code turns up elsewhere in the change, it was moved.
const SURVIVAL: f64 = 0.7;

/// How often each token and pair of tokens was added (above 0) or removed (below 0).
#[derive(Clone, Default)]
struct Tally(HashMap<u64, i32>);

/// The lowest bit of a key tells pairs from single tokens.
const PAIR: u64 = 1;

impl Tally {
    fn of<'a>(edits: impl IntoIterator<Item = &'a [BString; 2]>) -> Self {
        let hasher = foldhash::quality::FixedState::default();
        let mut counts = HashMap::default();
        for code in edits {
            let [old, new] = code.each_ref().map(|code| tokens(code).map(|it| hasher.hash_one(it)).collect::<Vec<_>>());
            // Common ends cancel out, but for the token on each side that pairs with a changed one.
            let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
            let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
            for (tokens, sign) in [(old, -1), (new, 1)] {
                let changed = &tokens[head.saturating_sub(1)..tokens.len() - tail.saturating_sub(1)];
                let pairs = changed.windows(2).map(|pair| hasher.hash_one(pair) | PAIR);
                for key in changed.iter().map(|token| token & !PAIR).chain(pairs) {
                    *counts.entry(key).or_default() += sign;
                }
            }
        }
        counts.retain(|_, count| *count != 0);
        Self(counts)
    }

    fn size(&self) -> f64 {
        self.0.values().map(|count| f64::from(count.abs())).sum::<f64>().max(1.0)
    }

    /// What this does that is the opposite of what `other` does.
    fn opposed(&self, other: &Self) -> impl Iterator<Item = (u64, i32)> {
        self.0.iter().filter_map(|(key, &ours)| {
            let theirs = *other.0.get(key)?;
            (ours.signum() != theirs.signum()).then(|| (*key, ours.signum() * ours.abs().min(theirs.abs())))
        })
    }

    fn opposition(&self, other: &Self) -> f64 {
        self.opposed(other).map(|(_, count)| f64::from(count.abs())).sum()
    }
}

/// Words, and single characters of punctuation.
fn tokens(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    code.chunk_by(move |a, b| is_word(a) && is_word(b)).filter(|token| !token[0].is_ascii_whitespace())
}

fn code_edits(reading: &CodeDiff) -> impl Iterator<Item = (&Edit, &[BString; 2])> {
    let edits = reading.edits.iter().zip(&reading.code).zip(&reading.kinds);
    edits.filter(|(_, kind)| **kind == EditKind::Code).map(|(edit, _)| edit)
}

/// An edit of the change.
struct NearEdit<'a> {
    edit: &'a Edit,
    code: &'a [BString; 2],
    tally: Tally,
}

/// The undone fixes of a change.
pub(super) fn find(files: &[ChangedFile], timeline: &Timeline) -> Vec<Candidate> {
    let whole_change = std::cell::LazyCell::new(|| {
        Tally::of(files.iter().flat_map(|file| code_edits(file.reading)).map(|(_, code)| code))
    });
    let mut candidates: Vec<Candidate> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let mut suspects = Vec::new();
        let mut by_fix: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (edit, code) in code_edits(file.reading) {
            let mut marks = file.past.blame.mean(file.widened(&edit.old, CONTEXT));
            marks.retain(|mark| timeline.is_fix(mark.commit));
            marks.iter().for_each(|mark| by_fix.entry(mark.commit).or_default().push(suspects.len()));
            suspects.extend((!marks.is_empty()).then(|| NearEdit { edit, code, tally: Tally::of([code]) }));
        }
        let first_of_file = candidates.len();
        for (fix, delta) in &file.past.fix_diffs {
            let (Some(near), Some(reading)) = (by_fix.get(fix), &delta.reading) else { continue };
            let near: Vec<_> = near.iter().map(|&index| &suspects[index]).collect();
            let Some((score, reversing)) = reversal(reading, delta.old_len, &near, &whole_change) else { continue };
            let Some(anchor) = place(file, &reversing) else { continue };
            match candidates[first_of_file..].iter_mut().find(|known| known.anchor.hunk == anchor.hunk) {
                Some(known) if known.fixes.contains(fix) => {}
                Some(known) => known.fixes.push(*fix),
                None => candidates.push(Candidate {
                    kind: FindingKind::UndoneFix,
                    file: index,
                    anchor,
                    score,
                    fixes: vec![*fix],
                }),
            }
        }
    }
    candidates
}

/// If some of the suspects undo a fix: how fully, and which.
fn reversal<'a>(
    fix: &CodeDiff,
    old_len: u32,
    suspects: &[&'a NearEdit<'a>],
    whole_change: &impl std::ops::Deref<Target = Tally>,
) -> Option<(f64, Vec<&'a NearEdit<'a>>)> {
    let (edits, code): (Vec<Edit>, Vec<_>) = code_edits(fix).map(|(edit, code)| (edit.clone(), code)).unzip();
    let all = Tally::of(code.iter().copied());
    let attempt = |part: &Tally, coverage: f64, purity: f64| {
        let takes_part = |suspect: &&&NearEdit| suspect.tally.opposition(part) >= INVOLVEMENT * suspect.tally.size();
        let reversing: Vec<_> = suspects.iter().filter(takes_part).copied().collect();
        let theirs = Tally::of(reversing.iter().map(|suspect| suspect.code));
        let opposition = theirs.opposition(part);
        let is_reversal = opposition >= coverage * part.size() && opposition >= purity * theirs.size();
        (is_reversal && !was_moved(&theirs, part, whole_change))
            .then(|| (opposition / all.size().max(theirs.size()), reversing))
    };
    attempt(&all, COVERAGE, PURITY).or_else(|| {
        let mut rest = &code[..];
        let parts = hunks(&edits, old_len).filter_map(|hunk| rest.split_off(..hunk.edits.len()));
        let parts = parts.map(|code| Tally::of(code.iter().copied()));
        let mut weighty = parts.filter(|part| part.size() >= PARTIAL_SHARE * all.size());
        weighty.find_map(|part| attempt(&part, PARTIAL_COVERAGE, PARTIAL_PURITY))
    })
}

/// Whether what the reversing edits take out of a fix is added again elsewhere in the change.
fn was_moved(reversing: &Tally, fix: &Tally, whole_change: &Tally) -> bool {
    let (mut taken, mut restored) = (0, 0);
    for (key, _) in reversing.opposed(fix).filter(|&(key, count)| key & PAIR != 0 && count < 0) {
        let elsewhere = whole_change.0.get(&key).unwrap_or(&0) - reversing.0[&key];
        // Counts do not matter, since one new function can stand for several copies.
        taken += 1;
        restored += i32::from(elsewhere > 0);
    }
    taken > 0 && f64::from(restored) >= SURVIVAL * f64::from(taken)
}

/// Anchors a finding at the largest of the reversing edits, and those in its hunk.
fn place(file: &ChangedFile, reversing: &[&NearEdit]) -> Option<Anchor> {
    let focus = reversing.iter().max_by_key(|suspect| suspect.tally.size() as u64)?.edit;
    let edits: Vec<_> = reversing.iter().map(|suspect| suspect.edit.clone()).collect();
    let hunk = hunks(&edits, file.delta.old_len).find(|hunk| hunk.edits.contains(focus))?;
    Anchor::new(file, hunk.edits, focus.old.start)
}
