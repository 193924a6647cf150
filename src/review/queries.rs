//! Which old lines of a change are worth following, and how far.

use std::collections::BTreeMap;

use super::changed_code::{ChangedCode, logic_edits, named_lines};
use super::lost_guard::LostGuard;
use super::removed_test::{LostTest, telling_lines};
use crate::git::FilePair;
use crate::history::{LineQuery, Sought};
use crate::lang::{is_word_byte, names, tokens};
use crate::types::Edit;

/// An edit that removes more lines than this drops a whole piece of code, and not one old fix.
const REVERSIBLE_LINES: usize = 100;

/// A query for each changed file. Only lines whose logic is lost are followed past the window, which takes time.
pub(super) fn for_findings(code: &ChangedCode, guards: &[LostGuard], tests: &[LostTest]) -> Vec<LineQuery> {
    let mut lines = vec![BTreeMap::new(); code.files.len()];
    let mut places = vec![Vec::new(); code.files.len()];
    for (file, pair) in code.sources() {
        for edit in logic_edits(pair) {
            let sought = if may_reverse_an_old_fix(code, pair, edit) { Sought::Line } else { Sought::RecentLine };
            lines[file].extend(filled_lines(pair, edit).map(|line| (line, sought)));
            places[file].extend(
                (!edit.new.is_empty() || sought == Sought::RecentLine).then_some((edit.old.start, Sought::Place)),
            );
        }
    }
    for guard in guards {
        lines[guard.file]
            .extend(named_lines(&code.files[guard.file].old, &guard.lines).map(|(line, _)| (line, Sought::Line)));
    }
    for test in tests {
        lines[test.file].extend(telling_lines(code.files[test.file], test.case).map(|line| (line, Sought::Line)));
    }
    let all = lines.into_iter().zip(places).map(|(lines, places)| lines.into_iter().chain(places).collect());
    code.files.iter().zip(all).map(|(pair, lines)| query(pair, lines)).collect()
}

/// A query for each source file, with every line that is edited or has code inserted next to it.
pub(super) fn for_touched_lines(code: &ChangedCode) -> Vec<LineQuery> {
    let touched = |pair: &FilePair| {
        let around = |edit: &Edit| {
            if edit.old.is_empty() { edit.old.start.saturating_sub(1)..edit.old.end + 1 } else { edit.old.clone() }
        };
        logic_edits(pair)
            .flat_map(|edit| named_lines(&pair.old, &around(edit)))
            .map(|(line, _)| (line, Sought::Line))
            .collect()
    };
    code.sources().map(|(_, pair)| query(pair, touched(pair))).collect()
}

fn query(pair: &FilePair, mut lines: Vec<(u32, Sought)>) -> LineQuery {
    lines.retain(|_| pair.change.old.is_some());
    LineQuery { path: pair.change.old_path().clone(), lines }
}

/// The removed lines with a word in them, or all with code if none has.
fn filled_lines<'a>(pair: &'a FilePair, edit: &Edit) -> impl Iterator<Item = u32> + use<'a> {
    let has_words = pair.old.logic(&edit.old).iter().any(|&byte| is_word_byte(byte));
    let counts = move |byte: &u8| if has_words { is_word_byte(*byte) } else { !byte.is_ascii_whitespace() };
    edit.old.clone().filter(move |&line| pair.old.logic(&(line..line + 1)).iter().any(counts))
}

/// Whether an edit takes something away that the change does not put elsewhere, or only alters operators.
fn may_reverse_an_old_fix(code: &ChangedCode, pair: &FilePair, edit: &Edit) -> bool {
    let (old, new) = (pair.old.logic(&edit.old), pair.new.logic(&edit.new));
    if edit.old.is_empty() || edit.old.len() > REVERSIBLE_LINES {
        return false;
    } else if names(old).eq(names(new)) {
        return true;
    }
    let count = |code, token: &[u8]| tokens(code).filter(|it| *it == token).count();
    let mut lost = named_lines(&pair.old, &edit.old).filter(|&(_, gist)| !code.adds(gist));
    let is_taken = |name: &[u8]| count(old, name) > count(new, name) && (new.is_empty() || !code.is_swept(name));
    lost.any(|(line, _)| names(pair.old.logic(&(line..line + 1))).any(is_taken) && code.keeps_function_of(pair, line))
}
