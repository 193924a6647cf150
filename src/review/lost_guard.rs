//! Noticing that a change loses a condition that a fix added, while the code that it guarded stays.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::candidate::Candidate;
use super::changed_code::{ChangedCode, NEARBY, edit_removing, gained_names, gist, logic_edits, named_lines};
use super::{Action, hotspot};
use crate::git::FilePair;
use crate::history::{LineFix, Sought, WrittenLine};
use crate::lang::{
    DefinitionKind, SourceFile, calls, condition_at, end_of_branch, is_condition, joints, names, tokens, words,
};
use crate::types::{Edit, Lines};

/// A branch with more lines than this is a feature of its own, and no guard.
const BODY_LINES: usize = 25;
/// How many other lines may go with a guard. With more, a whole piece of code is being dropped.
const COMPANIONS: usize = 2;
/// As a hotspot, a reworked guard stands by itself, but not in a change that tidies or removes.
const REWORKED_POINTS: i32 = hotspot::ENOUGH + 1;
/// An added condition with this share of a guard's names is the same one in another form.
const SAME_CONDITION: f64 = 0.6;
/// Past this many added conditions, a change is too large to compare each with each guard.
const MOST_CONDITIONS: usize = 5000;

type Names<'a> = HashSet<&'a [u8]>;

/// A condition that a change removes, or shortens, and does not put elsewhere.
pub(super) struct LostGuard<'a> {
    pub file: usize,
    /// The lines of the condition.
    pub condition: Lines,
    /// Those and the branch's.
    pub lines: Lines,
    /// What the lost part of the condition speaks of.
    subjects: Names<'a>,
    /// Whether the rest of the condition stays.
    is_clause: bool,
}

/// The guards that a change loses. Their history is not known yet.
pub(super) fn lost<'a>(code: &ChangedCode<'a>) -> Vec<LostGuard<'a>> {
    let added = std::cell::LazyCell::new(|| added_conditions(code));
    let mut guards = Vec::new();
    for (file, pair) in code.sources() {
        for edit in logic_edits(pair).filter(|edit| !is_extraction(code, pair, edit)) {
            let removed = named_lines(&pair.old, &edit.old).filter(|&(_, gist)| !code.adds(gist));
            let mut conditions: Vec<_> = removed.filter_map(|(line, _)| condition_at(&pair.old, line)).collect();
            conditions.dedup();
            let lost = conditions.into_iter().filter_map(|condition| LostGuard::new(file, pair, edit, condition));
            guards.extend(lost.filter(|guard| {
                code.keeps_function_of(pair, guard.condition.start)
                    && !guard.is_rewritten(pair, edit)
                    && !guard.is_replaced(pair)
                    && !guard.is_among(&added)
                    && !guard.moves_with_its_function(code)
            }));
        }
    }
    guards
}

/// Whether an edit replaces code by calls to new functions, which have no fewer conditions.
fn is_extraction(code: &ChangedCode, pair: &FilePair, edit: &Edit) -> bool {
    let removed = count_conditions(&pair.old, &edit.old);
    let in_helpers = || {
        let used: Names = names(pair.new.logic(&edit.new)).collect();
        let helpers = code.added_functions().filter(|(name, ..)| used.contains(name));
        helpers.map(|(_, file, lines)| count_conditions(file, lines)).sum::<usize>()
    };
    removed > 0 && !edit.new.is_empty() && in_helpers() >= removed
}

/// Whether an edit removes a guard that other code takes over from.
pub(super) fn is_replaced_in(pair: &FilePair, edit: &Edit) -> bool {
    let conditions = edit.old.clone().filter_map(|line| condition_at(&pair.old, line));
    conditions.filter_map(|condition| LostGuard::new(0, pair, edit, condition)).any(|guard| guard.is_replaced(pair))
}

/// The lost guards that fixes added.
pub(super) fn find<'a>(code: &ChangedCode, guards: &[LostGuard], fixes: &'a [LineFix]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for fix in fixes {
        for guard in guards {
            let lines = fix.lines.iter().filter(|line| line.query == guard.file && line.sought != Sought::Place);
            let lines: Vec<_> = lines.collect();
            if guard.was_added_by(fix, &lines) && !guard.goes_with_its_feature(code, fix, &lines) {
                let (file, old_lines) = (guard.file, guard.lines.clone());
                let action =
                    if guard.has_successor(code.files[file]) { Action::Rewrites } else { Action::RemovesGuard };
                candidates.push(Candidate { action, fix, file, old_lines, score: 1.0, points: REWORKED_POINTS });
            }
        }
    }
    candidates
}

impl<'a> LostGuard<'a> {
    fn new(file: usize, pair: &'a FilePair, edit: &Edit, condition: Lines) -> Option<Self> {
        let all = subjects(question(pair.old.logic(&condition)));
        let mut new_lines = edit.new.start.saturating_sub(edit.old.start.saturating_sub(condition.start))
            ..edit.new.end.max(edit.new.start + u32::from(condition.end > edit.old.end));
        let is_shorter = |rest: &Names| !rest.is_empty() && rest.is_subset(&all) && rest.len() < all.len();
        // An `else` stands for a part too.
        let parts = |file: &SourceFile, lines: &Lines| {
            joints(file, lines)
                + 2 * tokens(file.structure(lines)).filter(|it| matches!(*it, b"else" | b"elif" | b"elsif")).count()
        };
        let has_fewer_parts = |rest: &Lines| parts(&pair.new, rest) < parts(&pair.old, &condition);
        let rest = new_lines.find_map(|line| {
            Some(subjects(pair.new.logic(&condition_at(&pair.new, line).filter(has_fewer_parts)?))).filter(is_shorter)
        });
        let is_partly_kept = condition.clone().any(|line| edit_removing(pair, line).is_none());
        let guard = match rest {
            Some(rest) => Self { file, lines: condition.clone(), condition, subjects: &all - &rest, is_clause: true },
            None if is_partly_kept => return None,
            None => Self {
                file,
                lines: condition.start..end_of_branch(&pair.old, &condition),
                condition,
                subjects: all,
                is_clause: false,
            },
        };
        let removed = named_lines(&pair.old, &guard.lines).filter(|&(line, _)| edit_removing(pair, line).is_some());
        (!guard.subjects.is_empty() && removed.count() <= BODY_LINES).then_some(guard)
    }

    /// Whether the edit puts something else in the guard's place: another condition over the same branch, or a
    /// new call that is about the same subject.
    fn is_rewritten(&self, pair: &FilePair, edit: &Edit) -> bool {
        let new_lines = || edit.new.clone().map(|line| (line, pair.new.logic(&(line..line + 1))));
        let keeps_branch = || {
            let mut branch = named_lines(&pair.old, &(self.condition.end..self.lines.end)).peekable();
            branch.peek().is_some() && branch.all(|(line, _)| edit_removing(pair, line).is_none())
        };
        // `if (false)` asks nothing.
        let successor = edit.new.clone().next_back().and_then(|line| condition_at(&pair.new, line));
        let heads_it = successor.is_some_and(|it| !subjects(pair.new.logic(&it)).is_empty());
        let calls_helper = |(_, code): (u32, &[u8])| {
            let is_new = |name: &[u8]| names(pair.old.logic(&edit.old)).all(|it| it != name);
            names(code).any(|name| self.subjects.contains(name)) && calls(code).any(is_new)
        };
        !self.is_clause
            && (heads_it && edit.old.end == self.condition.end && keeps_branch() || new_lines().any(calls_helper))
    }

    /// Whether the guard's function gains code that may do its work: about its subjects, or what its branch did.
    fn is_replaced(&self, pair: &FilePair) -> bool {
        let function = pair.old.outline().at(self.condition.start).filter(|it| it.kind != DefinitionKind::Group);
        let area =
            function.map_or(self.lines.start.saturating_sub(NEARBY)..self.lines.end + NEARBY, |it| it.lines.clone());
        let edits = || logic_edits(pair).filter(|edit| edit.old.start <= area.end && area.start <= edit.old.end);
        // What is only carried over from other lines is not new.
        let mut fresh: HashMap<&[u8], i32> = HashMap::default();
        for edit in edits() {
            tokens(pair.new.logic(&edit.new)).for_each(|token| *fresh.entry(token).or_default() += 1);
            let others = edit.old.clone().filter(|line| !self.condition.contains(line));
            others
                .flat_map(|line| tokens(pair.old.logic(&(line..line + 1))))
                .for_each(|token| *fresh.entry(token).or_default() -= 1);
        }
        let is_fresh = |token: &[u8]| fresh.get(token).is_some_and(|&count| count > 0);
        let branches = !self.is_clause && fresh.keys().any(|token| is_fresh(token) && is_choice(token));
        let spoken_of = subjects(pair.old.logic(&self.lines));
        let is_related = || edits().any(|edit| names(pair.new.logic(&edit.new)).any(|name| spoken_of.contains(name)));
        self.subjects.iter().any(|name| is_fresh(name)) || branches && is_related()
    }

    /// The first edit that takes out some of the condition.
    fn edit<'p>(&self, pair: &'p FilePair) -> Option<&'p Edit> {
        self.condition.clone().find_map(|line| edit_removing(pair, line))
    }

    /// Whether its edit puts new code in its place, or leaves no fewer conditions than it found. Then the guard may
    /// well be reworked, and not lost.
    fn has_successor(&self, pair: &FilePair) -> bool {
        let Some(edit) = self.edit(pair) else { return false };
        let others = named_lines(&pair.old, &edit.old).filter(|(line, _)| !self.lines.contains(line));
        let takes_its_place = named_lines(&pair.new, &edit.new).count() > others.count();
        let conditions_needed = count_conditions(&pair.old, &edit.old).max(1) + usize::from(self.is_clause);
        takes_its_place && gained_names(pair, [edit]).any(|name| !subjects(name).is_empty())
            || count_conditions(&pair.new, &edit.new) >= conditions_needed
    }

    /// Whether its function leaves the file, and arrives elsewhere with no fewer conditions.
    fn moves_with_its_function(&self, code: &ChangedCode) -> bool {
        let old = &code.files[self.file].old;
        let Some(function) = old.outline().at(self.condition.start) else { return false };
        code.added_functions().any(|(name, file, lines)| {
            name == function.name.as_bytes() && count_conditions(file, lines) >= count_conditions(old, &function.lines)
        })
    }

    fn is_among(&self, conditions: &[Names]) -> bool {
        let is_same = |other: &Names| {
            self.subjects.intersection(other).count() as f64 >= SAME_CONDITION * self.subjects.len() as f64
        };
        conditions.iter().any(is_same)
    }

    /// Whether a fix brought what is lost into the condition, whatever was done to it since.
    fn was_added_by(&self, fix: &LineFix, lines: &[&WrittenLine]) -> bool {
        let FilePair { old, new, .. } = &*fix.file;
        let adds_it = |line: &&WrittenLine| {
            let Some(condition) = condition_at(new, line.then) else { return false };
            // A guard that the fix brought from elsewhere counts as its own.
            let is_edited =
                |&before: &u32| gist(old.logic(&(before..before + 1))) != gist(new.logic(&(line.then..line.then + 1)));
            let is_in_place = |before: &u32| {
                is_edited(before) || edit_removing(&fix.file, *before).is_some_and(|it| it.new.contains(&line.then))
            };
            let before = line.before.filter(is_in_place).and_then(|before| condition_at(old, before));
            // With no more parts than before, the fix only reworded an older guard.
            if before.as_ref().is_some_and(|before| joints(new, &condition) <= joints(old, before)) {
                return false;
            }
            let added = &subjects(new.logic(&condition))
                - &before.as_ref().map_or(Names::default(), |it| subjects(old.logic(it)));
            // Its names may all have changed since, as long as it is the same branch.
            !added.is_disjoint(&self.subjects)
                || before.is_none()
                    && !self.is_clause
                    && lines.iter().any(|it| self.lines.contains(&it.now) && !self.condition.contains(&it.now))
        };
        lines.iter().filter(|line| self.condition.contains(&line.now)).any(adds_it)
    }

    /// Whether the code that the guard protected goes too, or the thing that it asked about.
    fn goes_with_its_feature(&self, code: &ChangedCode, fix: &LineFix, lines: &[&WrittenLine]) -> bool {
        let pair = code.files[self.file];
        let is_gone = |name: &&[u8]| code.drops_old_name(pair, &fix.file, name);
        let Some(edit) = self.edit(pair) else { return true };
        let is_companion = |&(line, gist): &(u32, u64)| {
            !self.lines.contains(&line) && !code.adds(gist) && lines.iter().all(|it| it.now != line)
        };
        let companions = named_lines(&pair.old, &edit.old).filter(is_companion).count();
        // A fix may have put its condition around older code, or into an older condition.
        let mut branch = named_lines(&pair.old, &(self.condition.end..self.lines.end)).peekable();
        let was_protected = |(line, gist)| {
            edit_removing(pair, line).is_some() && !code.adds(gist) && lines.iter().all(|it| it.now != line)
        };
        let loses_older_code = companions > 0 && branch.peek().is_some() && branch.all(was_protected);
        companions > COMPANIONS + named_lines(&pair.new, &edit.new).count()
            || loses_older_code
            || self.subjects.iter().any(is_gone)
    }
}

/// How many conditions start in some lines. `if (false)` is none.
fn count_conditions(file: &SourceFile, lines: &Lines) -> usize {
    let asks = |line: &Lines| is_condition(file.structure(line)) && !subjects(file.logic(line)).is_empty();
    lines.clone().filter(|&line| asks(&(line..line + 1))).count()
}

/// A condition without the statement that Ruby and Perl put before it.
fn question(condition: &[u8]) -> &[u8] {
    let starts_with_it = matches!(words(condition).next(), Some(b"if" | b"unless" | b"else" | b"elif" | b"elsif"));
    let after = [" if ", " unless "].iter().find_map(|keyword| condition.split_once_str(keyword));
    after.filter(|_| !starts_with_it).map_or(condition, |(_, question)| question)
}

/// The names in some code, without the values that any condition may compare with.
#[rustfmt::skip]
fn subjects(code: &[u8]) -> Names<'_> {
    let is_value = |name: &&[u8]| matches!(
        *name,
        b"null" | b"nil" | b"None" | b"NULL" | b"undefined" | b"true" | b"false" | b"True" | b"False" | b"0" | b"1"
        | b"catch" | b"rescue" | b"except"
    );
    names(code).filter(|name| !is_value(name)).collect()
}

/// Whether a token can make code depend on a condition.
#[rustfmt::skip]
fn is_choice(token: &[u8]) -> bool {
    matches!(
        token,
        b"if" | b"unless" | b"elif" | b"elsif" | b"match" | b"switch" | b"case" | b"when" | b"while" | b"try" | b"catch"
        | b"except" | b"rescue" | b"assert" | b"and" | b"or" | b"?" | b"&" | b"|" | b"filter" | b"min" | b"max"
    ) || token.starts_with(b"checked_") || token.starts_with(b"saturating_")
}

/// The names of each condition that a change adds, and of each other added line that makes a choice.
fn added_conditions<'a>(code: &ChangedCode<'a>) -> Vec<Names<'a>> {
    let removed =
        code.sources().flat_map(|(_, pair)| logic_edits(pair).flat_map(|edit| named_lines(&pair.old, &edit.old)));
    let removed: HashSet<_> = removed.map(|(_, gist)| gist).collect();
    let mut conditions = Vec::new();
    for (_, pair) in code.sources() {
        for line in logic_edits(pair).flat_map(|edit| edit.new.clone()) {
            let is_fresh = gist(pair.new.logic(&(line..line + 1))).is_some_and(|gist| !removed.contains(&gist));
            if is_fresh && tokens(pair.new.structure(&(line..line + 1))).any(is_choice) {
                conditions.push(subjects(pair.new.logic(&condition_at(&pair.new, line).unwrap_or(line..line + 1))));
            }
        }
    }
    conditions.truncate(MOST_CONDITIONS);
    conditions
}
