//! Edits, reduced to what they add and remove. Moving, re-indenting or extending code removes nothing.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::git::FilePair;
use crate::lang::{SourceFile, indentation, tokens};
use crate::types::{Edit, Lines, spaceless_hash};

/// How far a line's neighbour, or the line that opens its block, is looked for.
const REACH: u32 = 200;
/// The lowest bit of a key tells pairs from single tokens.
const PAIR: u64 = 1;

/// How often each token and pair of tokens was added (above 0) or removed (below 0).
#[derive(Clone, Default)]
pub(super) struct Tally(HashMap<u64, i32>);

impl Tally {
    /// Counts the tokens of some edits of a file.
    pub fn of<'a>(pair: &FilePair, edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut tally = Self::default();
        for edit in edits {
            let hashes = |code| tokens(code).map(|token| FixedState::default().hash_one(token)).collect::<Vec<_>>();
            let (mut old, mut new) = (hashes(pair.old.logic(&edit.old)), hashes(pair.new.logic(&edit.new)));
            // Then the line only changed its block, for which the line that opens it stands.
            if old == new && edit.old.len() == 1 {
                old.push(opener(&pair.old, edit.old.start));
                new.push(opener(&pair.new, edit.new.start));
            }
            // Common ends cancel out, but for the token on each side that pairs with a changed one.
            let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
            let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
            for (tokens, sign) in [(old, -1), (new, 1)] {
                let changed = &tokens[head.saturating_sub(1)..tokens.len() - tail.saturating_sub(1)];
                tally.count(changed.iter().map(|token| token & !PAIR), sign);
                tally.count_pairs(changed, sign);
            }
        }
        tally.without_zeros()
    }

    /// Counts which line follows which, in and around some edits. It is the same however a diff shows a move.
    pub fn of_order<'a>(pair: &FilePair, edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut tally = Self::default();
        for edit in edits {
            tally.count_pairs(&lines_with_neighbours(&pair.old, &edit.old), -1);
            tally.count_pairs(&lines_with_neighbours(&pair.new, &edit.new), 1);
        }
        tally.without_zeros()
    }

    pub fn sum<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for (&key, &count) in tallies.into_iter().flat_map(|tally| &tally.0) {
            sum.count([key], count);
        }
        sum.without_zeros()
    }

    pub fn size(&self) -> f64 {
        self.0.values().map(|count| f64::from(count.abs())).sum::<f64>().max(1.0)
    }

    /// How much of this is the opposite of what `other` does.
    pub fn opposition(&self, other: &Self) -> f64 {
        self.opposed(other).map(|(_, count)| f64::from(count.abs())).sum()
    }

    /// Of the pairs that this takes out of a fix, the share that the rest of the whole change adds again.
    pub fn survival(&self, fix: &Self, whole_change: &Self) -> f64 {
        let (mut taken, mut restored) = (0, 0);
        for (key, _) in self.opposed(fix).filter(|&(key, count)| key & PAIR != 0 && count < 0) {
            // Counts do not matter, since one new function can stand for several copies.
            taken += 1;
            restored += i32::from(*whole_change.0.get(&key).unwrap_or(&0) > self.0[&key]);
        }
        f64::from(restored) / f64::from(taken.max(1))
    }

    fn opposed(&self, other: &Self) -> impl Iterator<Item = (u64, i32)> {
        self.0.iter().filter_map(|(key, &ours)| {
            let theirs = *other.0.get(key)?;
            (ours.signum() != theirs.signum()).then(|| (*key, ours.signum() * ours.abs().min(theirs.abs())))
        })
    }

    fn count(&mut self, keys: impl IntoIterator<Item = u64>, by: i32) {
        keys.into_iter().for_each(|key| *self.0.entry(key).or_default() += by);
    }

    fn count_pairs(&mut self, items: &[u64], by: i32) {
        self.count(items.windows(2).map(|pair| FixedState::default().hash_one(pair) | PAIR), by);
    }

    fn without_zeros(mut self) -> Self {
        self.0.retain(|_, count| *count != 0);
        self
    }
}

fn line_hash(file: &SourceFile, line: u32) -> Option<u64> {
    Some(spaceless_hash(file.logic(&(line..line + 1)))).filter(|&hash| hash != 0)
}

fn lines_with_neighbours(file: &SourceFile, lines: &Lines) -> Vec<u64> {
    let above = (lines.start.saturating_sub(REACH)..lines.start).rev().find_map(|line| line_hash(file, line));
    let below = (lines.end..lines.end + REACH).find_map(|line| line_hash(file, line));
    above.into_iter().chain(lines.clone().filter_map(|line| line_hash(file, line))).chain(below).collect()
}

fn opener(file: &SourceFile, line: u32) -> u64 {
    let depth = |line: u32| indentation(file.text(&(line..line + 1)));
    let outer = (line.saturating_sub(REACH)..line).rev().filter(|&above| depth(above) < depth(line));
    outer.into_iter().find_map(|above| line_hash(file, above)).unwrap_or(0)
}
