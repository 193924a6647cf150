//! Noticing that a change rewrites what a fix wrote.

use std::cell::LazyCell;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::Action;
use super::candidate::Candidate;
use super::changed_code::{ChangedCode, edit_removing, gist, has_name, is_statement, logic_edits};
use crate::fixes::is_tidying;
use crate::git::FilePair;
use crate::history::{Grounds, LineFix, Sought, WrittenLine};
use crate::lang::{STRING_SPACE, SourceFile, condition_at, is_word_byte, names, tokens};
use crate::types::{Edit, Lines, file_name};

/// The least share of a fix's names and operators whose loss is a rewrite.
const REWRITTEN_SHARE: f64 = 0.05;
/// For three months, a fix is fresh. Then one lost name is enough.
const FRESH_SECONDS: i64 = 90 * 86_400;
/// How many lines an edit may replace and still be about one expression.
const SHORT_EDIT: usize = 3;
/// Any edit counts in a line that took this many of the window's fixes.
const FRAGILE_FIXES: usize = 3;
/// A score under this is a slight matter.
pub(super) const SLIGHT: f64 = 0.1;
/// From this score on, the fix is largely gone.
pub(super) const GRAVE: f64 = 0.3;

/// How often each token occurs.
type Counts<'a> = HashMap<&'a [u8], usize>;

/// The lines of one fix that one edit replaces.
struct Overlap<'a> {
    fix: &'a LineFix,
    pair: &'a FilePair,
    edit: &'a Edit,
    lines: Vec<&'a WrittenLine>,
    /// The tokens that the fix brought to the lines, and that are still there.
    standing: Counts<'a>,
}

/// The places where a change rewrites fixes. `now` is the time of its base.
pub(super) fn find<'a>(code: &ChangedCode<'a>, fixes: &'a [LineFix], now: i64) -> Vec<Candidate<'a>> {
    let elsewhere = LazyCell::new(|| names_brought(code));
    let mut overlaps: Vec<_> = fixes.iter().flat_map(|fix| overlaps(code, fix)).collect();
    overlaps.retain(|it| it.is_about_behaviour(code));
    overlaps.iter_mut().for_each(Overlap::count_standing);
    overlaps.retain(|it| !it.standing.is_empty());

    let is_fresh = |overlap: &Overlap| now - overlap.fix.commit.time < FRESH_SECONDS;
    let (mut fixes_of_line, mut fresh_fixes_of_edit) = (HashMap::<_, usize>::default(), HashMap::<_, usize>::default());
    for overlap in overlaps.iter().filter(|it| it.is_recent()) {
        overlap.lines.iter().for_each(|it| *fixes_of_line.entry((it.query, it.now)).or_default() += 1);
        *fresh_fixes_of_edit.entry(overlap.place()).or_default() += usize::from(is_fresh(overlap));
    }

    let candidate = |overlap: &Overlap<'a>| {
        let Overlap { fix, lines, .. } = overlap;
        let taken = overlap.overwritten();
        let (overwritten, lost) = (total(&taken), overlap.lost(taken, code, &elsewhere));
        let work: usize = logic_edits(&fix.file).map(|edit| total(&gained(&fix.file, edit))).sum();
        let score = (total(&lost) as f64 / work.max(1) as f64).min(1.0);
        // If most of the lines stay or only move, a reader sees that the fix is kept.
        let is_replaced = 2 * total(&lost) >= overwritten && 3 * total(&lost) >= total(&overlap.standing);
        let is_much = score >= GRAVE || total(&lost) > 1 && (score >= REWRITTEN_SHARE || overlap.is_recent());
        let is_rewritten = is_replaced && (is_much || is_fresh(overlap) && !lost.is_empty());

        let fixed_often = |it: &&WrittenLine| fixes_of_line.get(&(it.query, it.now)) >= Some(&FRAGILE_FIXES);
        let is_fragile = overlap.edit.old.len() < SHORT_EDIT && lines.iter().any(fixed_often);
        let is_contested = overwritten > 0 && is_fresh(overlap) && fresh_fixes_of_edit.get(&overlap.place()) > Some(&1);
        let is_hot =
            is_rewritten || overlap.is_recent() && (is_fragile || is_contested || overlap.alters_condition(&lost));
        let score = if is_fragile { score.max(SLIGHT) } else { score };
        let (file, old_lines) = (lines[0].query, overlap.old_lines());
        let is_sure = (fix.grounds != Grounds::Hints || score >= GRAVE) && !is_tidying(&fix.commit.message);
        (is_hot && is_sure).then_some(Candidate { action: Action::Rewrites, fix, file, old_lines, score })
    };
    overlaps.iter().filter_map(candidate).collect()
}

/// The names that a change adds somewhere, and all that its new functions use.
fn names_brought<'a>(code: &'a ChangedCode) -> HashSet<&'a [u8]> {
    let added = code.sources().flat_map(|(_, pair)| logic_edits(pair).flat_map(|edit| gained(pair, edit).into_keys()));
    let in_functions = code.added_functions().flat_map(|(_, file, lines)| names(file.logic(lines)));
    added.filter(|token| is_word_byte(token[0])).chain(in_functions).collect()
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
            None => overlaps.push(Overlap { fix, pair, edit, lines: vec![line], standing: Counts::default() }),
        }
    }
    overlaps
}

impl<'a> Overlap<'a> {
    fn old_lines(&self) -> Lines {
        self.lines[0].now..self.lines[self.lines.len() - 1].now + 1
    }

    /// The same for all fixes that one edit meets.
    fn place(&self) -> (usize, u32) {
        (self.lines[0].query, self.edit.old.start)
    }

    /// Whether the fix is in the window.
    fn is_recent(&self) -> bool {
        self.fix.position.is_some()
    }

    /// Declarations, code that goes with what it used or moves as a whole, renamings and version numbers say nothing about a bug.
    fn is_about_behaviour(&self, code: &ChangedCode) -> bool {
        let runs =
            |line: &&WrittenLine| is_statement(&self.pair.old, line.now) && code.keeps_function_of(self.pair, line.now);
        let is_dropped = |name| code.drops_old_name(self.pair, &self.fix.file, name);
        let is_leftover = || self.edit.new.is_empty() && names(self.pair.old.logic(&self.old_lines())).any(is_dropped);
        self.lines.iter().any(runs)
            && !is_mechanical(self.pair, self.edit)
            && !is_leftover()
            && !self.is_extracted(code)
    }

    /// Whether the lines' function moves to another file, or the edit calls a new one that has room for them.
    fn is_extracted(&self, code: &ChangedCode) -> bool {
        let used: HashSet<_> = names(self.pair.new.logic(&self.edit.new)).collect();
        let function = self.pair.old.outline().at(self.lines[0].now).map(|it| it.name.as_bytes());
        let takes_over = |(name, _, lines): (&[u8], _, &Lines)| {
            function == Some(name)
                || used.contains(name) && 2 * lines.len() >= self.edit.old.len() && self.edit.old.len() > SHORT_EDIT
        };
        code.added_functions().any(takes_over)
    }

    fn count_standing(&mut self) {
        let fixed = &*self.fix.file;
        let mut present = Counts::default();
        for line in &self.lines {
            let now: HashSet<_> = telling(&self.pair.old, &(line.now..line.now + 1)).collect();
            let still_there = telling(&fixed.new, &(line.then..line.then + 1)).filter(|it| now.contains(it));
            still_there.for_each(|it| *present.entry(it).or_default() += 1);
        }
        let own_edits = logic_edits(fixed).filter(|it| self.lines.iter().any(|line| it.new.contains(&line.then)));
        self.standing = common(present, &sum(own_edits.map(|edit| gained(fixed, edit))));
    }

    /// The standing tokens that the edit takes away.
    fn overwritten(&self) -> Counts<'a> {
        let taken = difference(telling(&self.pair.old, &self.edit.old), telling(&self.pair.new, &self.edit.new));
        common(taken, &self.standing)
    }

    /// Those of them that do not turn up again, here or `elsewhere`.
    fn lost(&self, overwritten: Counts<'a>, code: &ChangedCode, elsewhere: &HashSet<&[u8]>) -> Counts<'a> {
        let here: HashSet<_> = names(self.pair.new.logic(&self.edit.new)).collect();
        let fresh = gained(self.pair, self.edit);
        let is_here = |token| here.contains(token) || fresh.keys().any(|name| is_variant(name, token));
        // Dropping everywhere what the fix itself brought is no mere sweep.
        let is_swept = |token| code.is_swept(token) && has_name(&self.fix.file.old, token);
        let mut lost = overwritten;
        lost.retain(|token, _| !is_here(token) && !elsewhere.contains(token) && !is_swept(token));
        // In a long edit, operators come and go by chance.
        if self.edit.old.len() > SHORT_EDIT && !lost.keys().any(|token| is_word_byte(token[0])) {
            lost.clear();
        }
        lost
    }

    /// Whether a condition that the fix wrote loses some of that, compares in another way, or now holds less often.
    fn alters_condition(&self, lost: &Counts) -> bool {
        let (old, new) = (&self.pair.old, &self.pair.new);
        let Some(line) = self.lines.iter().find(|line| condition_at(old, line.now).is_some()) else { return false };
        let ands =
            |file: &SourceFile, lines| tokens(file.structure(lines)).filter(|it| matches!(*it, b"&" | b"and")).count();
        let is_narrowed = line.before.is_none()
            && self.edit.old.len() <= SHORT_EDIT
            && ands(new, &self.edit.new) > ands(old, &self.edit.old);
        // One lost token is mostly another name for the same thing.
        let is_changed = total(lost) > 1 || lost.keys().any(|token| !is_word_byte(token[0]));
        let comparisons =
            |file: &'a SourceFile, lines| tokens(file.structure(lines)).filter(|it| b"<>=".contains(&it[0]));
        let is_compared_anew = (self.edit.old.len(), self.edit.new.len()) == (1, 1)
            && comparisons(new, &self.edit.new).next().is_some()
            && !difference(comparisons(old, &self.edit.old), comparisons(new, &self.edit.new)).is_empty();
        is_narrowed
            || is_compared_anew
            || is_changed && telling(old, &(line.now..line.now + 1)).any(|token| lost.contains_key(token))
    }
}

/// Whether a name reads as another form of an old one, as `get_session` and `hasSession` do of `session` and `isSession`.
fn is_variant(new: &[u8], old: &[u8]) -> bool {
    let (new, old) = (new.to_ascii_lowercase(), old.to_ascii_lowercase());
    old.len() > 3 && (new.contains_str(&old) || new.ends_with(&old[old.len() / 4..]))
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
    let is_number = |token: &[u8]| token[0].is_ascii_digit();
    let names_version = file_name(&pair.change.path).to_ascii_lowercase().starts_with_str("version");
    let is_bump = |(from, to): (&[u8], &[u8])| names_version && is_number(from) && is_number(to);
    tokens(old).count() == tokens(new).count()
        && tokens(old).zip(tokens(new)).filter(|(from, to)| from != to).all(|it| is_bump(it) || is_renaming(it))
}
