//! Noticing that a change rewrites what a recent fix wrote.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::Action;
use super::candidate::Candidate;
use super::changed_code::{ChangedCode, edit_removing, gist, logic_edits};
use crate::git::FilePair;
use crate::history::{LineFix, Sought, WrittenLine};
use crate::lang::{is_word_byte, names, tokens};
use crate::types::Edit;

/// How often each token occurs.
type Counts<'a> = HashMap<&'a [u8], usize>;

/// The places where a change rewrites the fixes of the window.
pub(super) fn find<'a>(code: &ChangedCode, fixes: &'a [LineFix]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for fix in fixes.iter().filter(|fix| fix.position.is_some()) {
        let written = lines_in_edits(code, fix);
        let work = logic_edits(&fix.file).map(|edit| total(&gained(&fix.file, edit))).sum::<usize>().max(1);
        for lines in written.chunk_by(|a, b| (a.0.query, a.1) == (b.0.query, b.1)) {
            let (first, edit) = lines[0];
            let (pair, last) = (code.files[first.query], lines[lines.len() - 1].0);
            let lost = overwritten(code, fix, edit, lines.iter().map(|it| it.0));
            if lost > 0 && code.keeps_function_of(pair, first.now) && !is_mechanical(pair, edit) {
                let score = (lost as f64 / work as f64).min(1.0);
                candidates.push(Candidate {
                    action: Action::Rewrites,
                    fix,
                    file: first.query,
                    old_lines: first.now..last.now + 1,
                    score,
                });
            }
        }
    }
    candidates
}

/// The lines of a fix that the change edits and does not merely move, each with its edit.
fn lines_in_edits<'a>(code: &ChangedCode<'a>, fix: &'a LineFix) -> Vec<(&'a WrittenLine, &'a Edit)> {
    let in_edit = |line: &'a WrittenLine| {
        let pair = code.files[line.query];
        let is_lost =
            !code.adds(gist(pair.old.logic(&(line.now..line.now + 1)))?) || has_other_operators(pair, line.now);
        Some((line, edit_removing(pair, line.now).filter(|_| is_lost)?))
    };
    fix.lines
        .iter()
        .filter(|line| line.query < code.sources && line.sought != Sought::Place)
        .filter_map(in_edit)
        .collect()
}

/// Whether a line is replaced by one with the same names, as when `<` becomes `<=`.
fn has_other_operators(pair: &FilePair, line: u32) -> bool {
    edit_removing(pair, line).is_some_and(|edit| gist(pair.old.logic(&edit.old)) == gist(pair.new.logic(&edit.new)))
}

/// How many tokens that a fix brought to some lines one edit takes away.
fn overwritten<'a>(
    code: &ChangedCode,
    fix: &LineFix,
    edit: &Edit,
    lines: impl Iterator<Item = &'a WrittenLine>,
) -> usize {
    let (mut brought, mut present, mut pair) = (Counts::default(), Counts::default(), None);
    let mut fix_edits = HashSet::default();
    for line in lines {
        let file = pair.insert(code.files[line.query]);
        let now: HashSet<_> = telling(file.old.logic(&(line.now..line.now + 1))).collect();
        telling(fix.file.new.logic(&(line.then..line.then + 1)))
            .filter(|it| now.contains(it))
            .for_each(|it| *present.entry(it).or_default() += 1);
        let own =
            logic_edits(&fix.file).find(|it| it.new.contains(&line.then)).filter(|it| fix_edits.insert(it.new.start));
        own.iter()
            .flat_map(|own| gained(&fix.file, own))
            .for_each(|(token, count)| *brought.entry(token).or_default() += count);
    }
    let Some(pair) = pair else { return 0 };
    let taken = difference(pair.old.logic(&edit.old), pair.new.logic(&edit.new));
    let least = |(token, count): (&[u8], usize)| {
        count.min(*brought.get(token).unwrap_or(&0)).min(*present.get(token).unwrap_or(&0))
    };
    taken.into_iter().filter(|(token, _)| !code.is_swept(token)).map(least).sum()
}

/// Names, numbers and operators: not the brackets and separators that formatters and any other edit shuffle.
fn telling(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(code).filter(|token| {
        if is_word_byte(token[0]) { names(token).next().is_some() } else { b"<>!+-/%".contains(&token[0]) }
    })
}

fn difference<'a>(code: &'a [u8], other: &[u8]) -> Counts<'a> {
    let mut counts = Counts::default();
    telling(code).for_each(|token| *counts.entry(token).or_default() += 1);
    for token in telling(other) {
        counts.get_mut(token).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }
    counts
}

fn gained<'a>(pair: &'a FilePair, edit: &Edit) -> Counts<'a> {
    difference(pair.new.logic(&edit.new), pair.old.logic(&edit.old))
}

fn total(counts: &Counts) -> usize {
    counts.values().sum()
}

/// Whether an edit only renames things, or only sets a version to another number.
fn is_mechanical(pair: &FilePair, edit: &Edit) -> bool {
    let (old, new) = (pair.old.logic(&edit.old), pair.new.logic(&edit.new));
    let uses =
        |file: &crate::lang::SourceFile, name: &[u8]| names(file.logic(&file.all())).filter(|it| *it == name).count();
    let is_renaming = |(from, to): (&[u8], &[u8])| {
        uses(&pair.old, from) > 1 && uses(&pair.new, from) == 0 && uses(&pair.old, to) == 0
    };
    let is_number = |token: &[u8]| token.iter().all(u8::is_ascii_digit);
    let names_version = crate::types::file_name(&pair.change.path).to_ascii_lowercase().starts_with_str("version");
    let is_bump = |(from, to): (&[u8], &[u8])| names_version && is_number(from) && is_number(to);
    tokens(old).count() == tokens(new).count()
        && tokens(old).zip(tokens(new)).filter(|(from, to)| from != to).all(|it| is_bump(it) || is_renaming(it))
}
