//! Noticing that a change deletes or disables the test that came with a fix.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::Action;
use super::candidate::Candidate;
use super::changed_code::{ChangedCode, edit_removing, gist};
use crate::git::FilePair;
use crate::history::{LineFix, Sought};
use crate::lang::{Definition, DefinitionKind, EditKind, Role, SourceFile, Syntax, is_assertion, names};
use crate::types::Lines;

/// If this share of what sets a case apart is in the added tests, it was renamed, moved or folded into a table.
const CARRIED_OVER: f64 = 0.5;
/// This share is enough if another case takes its very place.
const REWRITTEN: f64 = 0.25;
/// A name that more of a file's cases have than this is their common set-up.
const SHARED_BY: usize = 2;

/// A test case that no longer checks anything after a change.
pub(super) struct LostTest<'a> {
    pub file: usize,
    pub case: &'a Definition,
    pub action: Action,
}

/// The test cases that a change loses, unless it also drops what they test. Their history is not known yet.
pub(super) fn lost<'a>(code: &ChangedCode<'a>) -> Vec<LostTest<'a>> {
    let with_tests = || {
        let has_tests =
            |pair: &FilePair| Role::of(pair.change.old_path()) == Role::Test || pair.old.syntax() == Syntax::Rust;
        code.files
            .iter()
            .copied()
            .enumerate()
            .filter(move |(_, pair)| has_tests(pair) || Role::of(&pair.change.path) == Role::Test)
    };
    let added = std::cell::LazyCell::new(|| AddedTests::of(with_tests().map(|(_, pair)| pair)));
    let mut lost = Vec::new();
    for (file, pair) in with_tests().filter(|(_, pair)| pair.change.old.is_some()) {
        let users = std::cell::LazyCell::new(|| cases_by_name_used(pair));
        for case in pair.old.outline().tests().filter(|case| !case.is_skipped) {
            let Some(action) = fate(pair, case) else { continue };
            // In a file that goes whole, the set-up may be all that names what is tested.
            let reach = if pair.change.new.is_none() { pair.old.all() } else { case.lines.clone() };
            let uses_dropped =
                names(pair.old.code(&reach)).any(|name| name.to_str().is_ok_and(|it| code.dropped.contains(it)));
            if !uses_dropped
                && !has_twin(pair, case)
                && (action == Action::SkipsTest || !added.carries_over(pair, case, &users))
            {
                lost.push(LostTest { file, case, action });
            }
        }
    }
    lost
}

/// The lost cases that fixes added.
pub(super) fn find<'a>(code: &ChangedCode, tests: &[LostTest], fixes: &'a [LineFix]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for fix in fixes {
        let born = fix.lines.iter().filter(|line| line.before.is_none() && line.sought != Sought::Place);
        let born: HashSet<_> = born.map(|line| (line.query, line.now)).collect();
        for &LostTest { file, case, action } in tests.iter().filter(|test| born.iter().any(|line| line.0 == test.file))
        {
            let (own, others): (Vec<_>, Vec<_>) =
                telling_lines(code.files[file], case).partition(|&line| born.contains(&(file, line)));
            if born.contains(&(file, case.header)) && own.len() > 1.min(others.len()) || own.len() > 2 * others.len() {
                candidates.push(Candidate { action, fix, file, old_lines: case.lines.clone(), score: 1.0, points: 0 });
            }
        }
    }
    candidates
}

/// The lines of a case that are worth following.
pub(super) fn telling_lines<'a>(pair: &'a FilePair, case: &Definition) -> impl Iterator<Item = u32> + use<'a> {
    (case.header..case.lines.end).filter(|&line| gist(pair.old.code(&(line..line + 1))).is_some())
}

/// What a change does to a case, if that may stop it from checking anything.
fn fate(pair: &FilePair, case: &Definition) -> Option<Action> {
    let Some(header) = line_after(pair, case.header).or_else(|| namesake(pair, case)) else {
        return Some(if is_renamed_out_of_the_run(pair, case) { Action::SkipsTest } else { Action::DeletesTest });
    };
    let Some(now) = pair.new.outline().tests().find(|it| it.header == header) else {
        // Without its annotation, it is a function that nothing calls.
        return (case.lines.start..case.header)
            .any(|line| edit_removing(pair, line).is_some())
            .then_some(Action::SkipsTest);
    };
    let checks = |file: &SourceFile, case: &Definition| {
        file.structure(&(case.header + 1..case.lines.end)).lines().any(is_assertion)
    };
    let gains_code = || {
        pair.edits_of(EditKind::Code)
            .any(|edit| is_within(&edit.new, &now.lines) && names(pair.new.code(&edit.new)).any(|name| name != b"pass"))
    };
    if now.is_skipped {
        return Some(Action::SkipsTest);
    }
    (checks(&pair.old, case) && !checks(&pair.new, now) && !gains_code()).then_some(Action::EmptiesTest)
}

/// Whether a case gains a prefix, as in `_test_login`, so that no runner finds it, and nothing calls it either.
fn is_renamed_out_of_the_run(pair: &FilePair, case: &Definition) -> bool {
    let Some(edit) = edit_removing(pair, case.header) else { return false };
    let is_uncalled =
        |name: &str| names(pair.new.code(&pair.new.all())).filter(|it| *it == name.as_bytes()).count() == 1;
    let mut written = pair.new.outline().definitions.iter().filter(|it| edit.new.contains(&it.header));
    written.any(|it| {
        let has_prefix = it.name.strip_suffix(&case.name).is_some_and(|prefix| !prefix.is_empty());
        it.kind == DefinitionKind::Function && has_prefix && is_uncalled(&it.name)
    })
}

fn is_within(lines: &Lines, outer: &Lines) -> bool {
    outer.start <= lines.start && lines.start < outer.end
}

/// Where an old line is after the change, unless its code is edited.
fn line_after(pair: &FilePair, line: u32) -> Option<u32> {
    let edits = &pair.reading.edits;
    match edits[..edits.partition_point(|edit| edit.old.start <= line)].last() {
        Some(edit) => Some(edit.new.end + line.checked_sub(edit.old.end)?),
        None => Some(line),
    }
}

/// The header of a case with the same name, if the file has no fewer of them than it had.
fn namesake(pair: &FilePair, case: &Definition) -> Option<u32> {
    let [old, new] =
        [&pair.old, &pair.new].map(|file| file.outline().tests().filter(|it| it.name == case.name).collect::<Vec<_>>());
    new.get(old.iter().position(|it| it.header == case.header)?).filter(|_| new.len() >= old.len()).map(|it| it.header)
}

/// Whether the very same case is still in the file, as when it was there twice.
fn has_twin(pair: &FilePair, case: &Definition) -> bool {
    let mut running = pair.new.outline().tests().filter(|it| it.name == case.name && !it.is_skipped);
    running.any(|it| gist(pair.new.code(&it.lines)) == gist(pair.old.code(&case.lines)))
}

/// For each name in a file's old cases, how many of them use it.
fn cases_by_name_used(pair: &FilePair) -> HashMap<&[u8], usize> {
    let mut users = HashMap::default();
    for case in pair.old.outline().tests() {
        let used: HashSet<_> = names(pair.old.code(&(case.header..case.lines.end))).collect();
        used.into_iter().for_each(|name| *users.entry(name).or_default() += 1);
    }
    users
}

/// What a change adds to its tests.
struct AddedTests<'a> {
    cases: HashSet<&'a str>,
    names: HashSet<&'a [u8]>,
}

impl<'a> AddedTests<'a> {
    fn of(pairs: impl Iterator<Item = &'a FilePair>) -> Self {
        let mut added = Self { cases: HashSet::default(), names: HashSet::default() };
        for pair in pairs {
            for edit in pair.edits_of(EditKind::Order) {
                added.names.extend(names(pair.new.code(&edit.new)));
                let cases = edit
                    .new
                    .clone()
                    .filter_map(|line| pair.new.outline().at(line).filter(|it| it.header == line && !it.is_skipped));
                added.cases.extend(cases.map(|case| case.name.as_str()));
            }
        }
        added
    }

    /// Whether a case lives on: under its name, or by the names and values that set its body apart from other cases.
    fn carries_over(&self, pair: &FilePair, case: &Definition, users: &HashMap<&[u8], usize>) -> bool {
        let body = if case.lines.end > case.header + 1 { case.header + 1..case.lines.end } else { case.lines.clone() };
        let all: HashSet<_> = names(pair.old.code(&body)).collect();
        let own: HashSet<_> =
            all.iter().copied().filter(|name| users.get(name).is_none_or(|&count| count <= SHARED_BY)).collect();
        let telling = if own.is_empty() { all } else { own };
        // Under a new name, a case keeps its lines where they are.
        let is_renamed =
            edit_removing(pair, case.header).is_some_and(|edit| !pair.new.code(&edit.new).trim_ascii().is_empty());
        let kept = body.filter(|&line| is_renamed && edit_removing(pair, line).is_none());
        let kept: HashSet<_> = kept.flat_map(|line| names(pair.old.code(&(line..line + 1)))).collect();
        let carried = telling.iter().filter(|&name| self.names.contains(name) || kept.contains(name)).count();
        let heads_a_case = |line| pair.new.outline().tests().any(|it| it.header == line && !it.is_skipped);
        let is_replaced = edit_removing(pair, case.header).is_some_and(|edit| edit.new.clone().any(heads_a_case));
        let share = if is_replaced { REWRITTEN } else { CARRIED_OVER };
        self.cases.contains(case.name.as_str()) || carried > 0 && carried as f64 >= share * telling.len() as f64
    }
}
