//! What one edit does to the lines of one fix, by the names and operators that the fix brought to them.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::changed_code::{
    ChangedCode, edit_removing, edits_around, gist, has_name, is_statement, logic_edits, named_lines,
};
use crate::git::FilePair;
use crate::history::{LineFix, Sought, WrittenLine};
use crate::lang::{STRING_SPACE, SourceFile, condition_at, is_word_byte, names, tokens, words};
use crate::types::{Edit, Lines, file_name};

/// How many lines an edit may replace and still be about one expression.
pub(super) const SHORT_EDIT: usize = 3;

/// How often each token occurs.
type Counts<'a> = HashMap<&'a [u8], usize>;

/// The lines of one fix that one edit replaces.
pub(super) struct Overlap<'a> {
    pub fix: &'a LineFix,
    pair: &'a FilePair,
    pub edit: &'a Edit,
    pub lines: Vec<&'a WrittenLine>,
    /// The tokens that the fix brought to the lines, that were still there, and that the edit takes away.
    overwritten: Counts<'a>,
    /// Those of them that turn up nowhere in the change.
    lost: Counts<'a>,
}

/// Where a change edits what a fix does, and does not merely move it.
pub(super) fn overlaps<'a>(code: &ChangedCode<'a>, fix: &'a LineFix) -> Vec<Overlap<'a>> {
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
            None => {
                let (overwritten, lost) = Default::default();
                overlaps.push(Overlap { fix, pair, edit, lines: vec![line], overwritten, lost });
            }
        }
    }
    overlaps.retain_mut(|overlap| overlap.is_about_behaviour(code) && overlap.count_losses(code));
    overlaps
}

impl<'a> Overlap<'a> {
    pub fn old_lines(&self) -> Lines {
        self.lines[0].now..self.lines[self.lines.len() - 1].now + 1
    }

    /// Whether the edit takes away anything that the fix brought.
    pub fn overwrites(&self) -> bool {
        !self.overwritten.is_empty()
    }

    /// Whether a name that the fix brought is gone for good.
    pub fn loses_name(&self) -> bool {
        self.lost.keys().any(|token| is_word_byte(token[0]))
    }

    /// How much of the fix's work in the file is gone for good, from 0 to 1.
    pub fn lost_share(&self) -> f64 {
        let work: usize = logic_edits(&self.fix.file).map(|edit| total(&gained(&self.fix.file, edit))).sum();
        (total(&self.lost) as f64 / work.max(1) as f64).min(1.0)
    }

    /// The first of the lines that is part of a condition.
    pub fn condition(&self) -> Option<&WrittenLine> {
        self.lines.iter().copied().find(|line| condition_at(&self.pair.old, line.now).is_some())
    }

    /// Whether a condition that the fix wrote loses some of that, compares in another way, or now holds less often.
    pub fn alters_condition(&self) -> bool {
        let (old, new, lost) = (&self.pair.old, &self.pair.new, &self.lost);
        let Some(line) = self.condition() else { return false };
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

    /// Whether the change writes, nearby, a line that the fix had done away with.
    pub fn restores_line(&self) -> bool {
        let fixed = &*self.fix.file;
        let gists = |file: &'a SourceFile, lines: &Lines| named_lines(file, lines).map(|(_, gist)| gist);
        let mut written: HashSet<_> =
            edits_around(self.pair, &self.edit.old).flat_map(|it| gists(&self.pair.new, &it.new)).collect();
        logic_edits(fixed).flat_map(|it| gists(&fixed.new, &it.new)).for_each(|gist| _ = written.remove(&gist));
        let only_moves =
            |gist| logic_edits(self.pair).flat_map(|it| gists(&self.pair.old, &it.old)).any(|it| it == gist);
        logic_edits(fixed).flat_map(|it| gists(&fixed.old, &it.old)).any(|it| written.contains(&it) && !only_moves(it))
    }

    /// How many words of the edit's comments the change writes nowhere again.
    pub fn lost_comment_words(&self, code: &ChangedCode) -> usize {
        let in_code: HashSet<_> = words(self.pair.old.code(&self.edit.old)).collect();
        let in_comments = words(self.pair.old.text(&self.edit.old)).filter(|it| it.len() > 2 && !in_code.contains(it));
        in_comments.filter(|word| !code.writes(word)).collect::<HashSet<_>>().len()
    }

    /// Declarations, leftovers, moves, renamings and version numbers say nothing about a bug.
    fn is_about_behaviour(&self, code: &ChangedCode) -> bool {
        let runs =
            |line: &&WrittenLine| is_statement(&self.pair.old, line.now) && code.keeps_function_of(self.pair, line.now);
        let is_dropped = |name| code.drops_old_name(self.pair, &self.fix.file, name);
        let is_leftover = || self.edit.new.is_empty() && names(self.pair.old.logic(&self.old_lines())).any(is_dropped);
        self.lines.iter().any(runs)
            && !self.sets_version()
            && !is_renaming(self.pair, self.edit)
            && !is_leftover()
            && !self.is_extracted(code)
    }

    /// Whether the lines' function moves to another file, or a new one takes them over.
    fn is_extracted(&self, code: &ChangedCode) -> bool {
        let function = self.pair.old.outline().at(self.lines[0].now).map(|it| it.name.as_bytes());
        code.added_functions().any(|(name, ..)| function == Some(name))
            || code.has_helper_for(self.pair, &self.old_lines(), &self.fix.file)
    }

    /// Whether the edit only sets a version to another number.
    fn sets_version(&self) -> bool {
        let says_so = |text: &[u8]| text.to_ascii_lowercase().contains_str("version");
        let has_three_parts = |text: &[u8]| {
            let numbers = text.split(|&byte| !byte.is_ascii_digit() && byte != b'.');
            numbers.map(|number| number.split_str(".").filter(|part| !part.is_empty()).count()).any(|parts| parts == 3)
        };
        let (old, new) = (self.pair.old.logic(&self.edit.old), self.pair.new.logic(&self.edit.new));
        let lasting = |code| words(code).filter(|word| !word.iter().any(u8::is_ascii_digit));
        (says_so(file_name(&self.pair.change.path)) || says_so(old) || has_three_parts(new))
            && self.condition().is_none()
            && lasting(old).eq(lasting(new))
    }

    /// Works out what is overwritten and lost, and tells whether anything of the fix was left to lose.
    fn count_losses(&mut self, code: &ChangedCode) -> bool {
        let standing = self.standing();
        let taken = difference(telling(&self.pair.old, &self.edit.old), telling(&self.pair.new, &self.edit.new));
        self.overwritten = common(taken, &standing);

        let here: HashSet<_> = names(self.pair.new.logic(&self.edit.new)).collect();
        let fresh = gained(self.pair, self.edit);
        self.overwritten.retain(|token, _| !fresh.keys().any(|name| is_variant(name, token)));
        // Dropping everywhere what the fix itself brought is no mere sweep.
        let is_swept = |token| code.is_swept(token) && has_name(&self.fix.file.old, token);
        self.lost = self.overwritten.clone();
        self.lost.retain(|token, _| !here.contains(token) && !code.brings(token) && !is_swept(token));
        // In a long edit, operators come and go by chance.
        if self.edit.old.len() > SHORT_EDIT && !self.loses_name() {
            self.lost.clear();
        }
        !standing.is_empty()
    }

    /// The tokens that the fix brought to the lines, and that later commits left there.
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

/// Whether an edit only gives things new names.
fn is_renaming(pair: &FilePair, edit: &Edit) -> bool {
    let (old, new) = (pair.old.logic(&edit.old), pair.new.logic(&edit.new));
    let uses = |file: &SourceFile, name: &[u8]| names(file.logic(&file.all())).filter(|it| *it == name).count();
    let is_renamed = |(from, to): (&[u8], &[u8])| {
        uses(&pair.old, from) > 1 && uses(&pair.new, from) == 0 && uses(&pair.old, to) == 0
    };
    tokens(old).count() == tokens(new).count()
        && tokens(old).zip(tokens(new)).filter(|(from, to)| from != to).all(is_renamed)
}
