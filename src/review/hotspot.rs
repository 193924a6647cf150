//! Noticing that a change rewrites what a recent fix wrote.

use std::cell::LazyCell;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::Action;
use super::candidate::Candidate;
use super::changed_code::{ChangedCode, edit_removing, gist, has_name, is_statement, logic_edits};
use crate::git::FilePair;
use crate::history::{Grounds, LineFix, Sought, WrittenLine};
use crate::lang::{STRING_SPACE, SourceFile, condition_at, is_word_byte, joints, names, tokens};
use crate::types::{Edit, Lines, file_name};

/// Losing this share of a fix's names and operators is a rewrite.
const REWRITTEN_SHARE: f64 = 0.2;
/// This share is enough if it is more than one token. Of a fresh fix, any token is.
const DENTED_SHARE: f64 = 0.05;
/// For three months, a fix is fresh.
const FRESH_SECONDS: i64 = 90 * 86_400;
/// How many lines an edit may replace and still be about one expression.
const SHORT_EDIT: usize = 3;
/// Any edit counts in a line that took this many fixes.
const FRAGILE_FIXES: usize = 2;

/// How often each token occurs.
type Counts<'a> = HashMap<&'a [u8], usize>;

/// The lines of one fix that one edit replaces.
struct Overlap<'a> {
    fix: &'a LineFix,
    pair: &'a FilePair,
    edit: &'a Edit,
    lines: Vec<&'a WrittenLine>,
}

/// The places where a change rewrites the fixes of the window.
pub(super) fn find<'a>(code: &ChangedCode<'a>, fixes: &'a [LineFix], now: i64) -> Vec<Candidate<'a>> {
    let brought_back =
        LazyCell::new(|| sum(code.sources().flat_map(|(_, it)| logic_edits(it).map(|edit| gained(it, edit)))));
    let recent = fixes.iter().filter(|fix| fix.position.is_some() && fix.grounds != Grounds::Hints);
    let mut overlaps: Vec<_> = recent.flat_map(|fix| overlaps(code, fix)).collect();
    overlaps.retain(|it| it.is_about_behaviour(code) && !it.standing().is_empty());
    let mut fixes_of_line = HashMap::<_, usize>::default();
    overlaps.iter().flat_map(|it| &it.lines).for_each(|it| *fixes_of_line.entry((it.query, it.now)).or_default() += 1);

    let candidate = |overlap: &Overlap<'a>| {
        let mut lost = overlap.overwritten();
        // Dropping everywhere what the fix itself brought is no mere sweep.
        lost.retain(|token, _| !code.is_swept(token) || !has_name(&overlap.fix.file.old, token));
        lost.retain(|token, _| !is_word_byte(token[0]) || !brought_back.contains_key(token));
        // In a long edit, operators come and go by chance.
        if overlap.edit.old.len() > SHORT_EDIT && !lost.keys().any(|token| is_word_byte(token[0])) {
            lost.clear();
        }
        let Overlap { fix, lines, .. } = overlap;
        let work: usize = logic_edits(&fix.file).map(|edit| total(&gained(&fix.file, edit))).sum();
        let score = (total(&lost) as f64 / work.max(1) as f64).min(1.0);
        let is_fragile = lines.iter().any(|it| fixes_of_line[&(it.query, it.now)] >= FRAGILE_FIXES);
        let is_fresh = now - fix.commit.time < FRESH_SECONDS;
        let is_rewritten =
            score >= REWRITTEN_SHARE || score >= DENTED_SHARE && total(&lost) > 1 || is_fresh && score > 0.0;
        let score = if is_fragile { score.max(REWRITTEN_SHARE) } else { score };
        let (file, old_lines) = (lines[0].query, overlap.old_lines());
        (is_rewritten || is_fragile || overlap.alters_condition(&lost)).then_some(Candidate {
            action: Action::Rewrites,
            fix,
            file,
            old_lines,
            score,
        })
    };
    overlaps.iter().filter_map(candidate).collect()
}

/// Where the change edits the lines of a fix, and does not merely move them.
fn overlaps<'a>(code: &ChangedCode<'a>, fix: &'a LineFix) -> Vec<Overlap<'a>> {
    let mut overlaps = Vec::<Overlap>::new();
    for line in fix.lines.iter().filter(|line| line.query < code.sources && line.sought != Sought::Place) {
        let pair = code.files[line.query];
        let Some(edit) = edit_removing(pair, line.now) else { continue };
        // The names stay the same when `<` becomes `<=`.
        let only_operators_change = || gist(pair.old.logic(&edit.old)) == gist(pair.new.logic(&edit.new));
        if gist(pair.old.logic(&(line.now..line.now + 1))).is_none_or(|it| code.adds(it) && !only_operators_change()) {
            continue;
        }
        match overlaps.last_mut().filter(|last| std::ptr::eq(last.edit, edit)) {
            Some(last) => last.lines.push(line),
            None => overlaps.push(Overlap { fix, pair, edit, lines: vec![line] }),
        }
    }
    overlaps
}

impl<'a> Overlap<'a> {
    fn old_lines(&self) -> Lines {
        self.lines[0].now..self.lines[self.lines.len() - 1].now + 1
    }

    /// Declarations, code that goes with its function, renamings and version numbers say nothing about a bug.
    fn is_about_behaviour(&self, code: &ChangedCode) -> bool {
        let runs =
            |line: &&WrittenLine| is_statement(&self.pair.old, line.now) && code.keeps_function_of(self.pair, line.now);
        self.lines.iter().any(runs) && !is_mechanical(self.pair, self.edit)
    }

    /// The tokens that the fix brought to the lines, and that are still there.
    fn standing(&self) -> Counts<'a> {
        let fixed = &*self.fix.file;
        let mut present = Counts::default();
        for line in &self.lines {
            let now: HashSet<_> = telling(&self.pair.old, &(line.now..line.now + 1)).collect();
            let still_there = telling(&fixed.new, &(line.then..line.then + 1)).filter(|it| now.contains(it));
            still_there.for_each(|it| *present.entry(it).or_default() += 1);
        }
        let own_edits = logic_edits(fixed).filter(|it| self.lines.iter().any(|line| it.new.contains(&line.then)));
        common(present, &sum(own_edits.map(|edit| gained(fixed, edit))))
    }

    /// Those of them that the edit takes away.
    fn overwritten(&self) -> Counts<'a> {
        let taken = difference(telling(&self.pair.old, &self.edit.old), telling(&self.pair.new, &self.edit.new));
        common(taken, &self.standing())
    }

    /// Whether a condition that the fix wrote loses some of that, or is joined with another.
    fn alters_condition(&self, lost: &Counts) -> bool {
        let (old, new) = (&self.pair.old, &self.pair.new);
        let Some(line) = self.lines.iter().find(|line| condition_at(old, line.now).is_some()) else { return false };
        let is_narrowed = line.before.is_none()
            && self.edit.old.len() <= SHORT_EDIT
            && joints(new, &self.edit.new) > joints(old, &self.edit.old);
        // One lost token is mostly another name for the same thing.
        let is_changed = total(lost) > 1 || lost.keys().any(|token| !is_word_byte(token[0]));
        is_narrowed || is_changed && telling(old, &(line.now..line.now + 1)).any(|token| lost.contains_key(token))
    }
}

/// Names, numbers and operators: not the brackets and separators that any edit shuffles, nor the words of messages.
fn telling<'a>(file: &'a SourceFile, lines: &Lines) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let without_prose = |line: u32| match file.logic(&(line..line + 1)) {
        code if code.contains(&STRING_SPACE) => file.structure(&(line..line + 1)),
        code => code,
    };
    let tells = |token: &&[u8]| names(token).next().is_some() || b"<>!+-/%".contains(&token[0]);
    lines.clone().map(without_prose).flat_map(tokens).filter(tells)
}

fn difference<'a, 'b>(tokens: impl Iterator<Item = &'a [u8]>, others: impl Iterator<Item = &'b [u8]>) -> Counts<'a> {
    let mut counts = Counts::default();
    tokens.for_each(|token| *counts.entry(token).or_default() += 1);
    for token in others {
        counts.get_mut(token).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }
    counts.retain(|_, count| *count > 0);
    counts
}

fn common<'a>(counts: Counts<'a>, other: &Counts) -> Counts<'a> {
    counts.into_iter().filter_map(|(token, count)| Some((token, count.min(*other.get(token)?)))).collect()
}

fn gained<'a>(pair: &'a FilePair, edit: &Edit) -> Counts<'a> {
    difference(telling(&pair.new, &edit.new), telling(&pair.old, &edit.old))
}

fn sum<'a>(parts: impl Iterator<Item = Counts<'a>>) -> Counts<'a> {
    let mut sum = Counts::default();
    parts.flatten().for_each(|(token, count)| *sum.entry(token).or_default() += count);
    sum
}

fn total(counts: &Counts) -> usize {
    counts.values().sum()
}

/// Whether an edit only renames things, or only sets a version to another number.
fn is_mechanical(pair: &FilePair, edit: &Edit) -> bool {
    let (old, new) = (pair.old.logic(&edit.old), pair.new.logic(&edit.new));
    let uses = |file: &SourceFile, name: &[u8]| names(file.logic(&file.all())).filter(|it| *it == name).count();
    let is_renaming = |(from, to): (&[u8], &[u8])| {
        uses(&pair.old, from) > 1 && uses(&pair.new, from) == 0 && uses(&pair.old, to) == 0
    };
    let is_number = |token: &[u8]| token.iter().all(u8::is_ascii_digit);
    let names_version = file_name(&pair.change.path).to_ascii_lowercase().starts_with_str("version");
    let is_bump = |(from, to): (&[u8], &[u8])| names_version && is_number(from) && is_number(to);
    tokens(old).count() == tokens(new).count()
        && tokens(old).zip(tokens(new)).filter(|(from, to)| from != to).all(|it| is_bump(it) || is_renaming(it))
}
