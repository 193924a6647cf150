//! Noticing that a change takes back a fix: where the fix was, it does the opposite of most of it, and little else.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::candidate::Candidate;
use super::changed_code::{ChangedCode, edits_around, gained_names, has_name, is_statement, logic_edits, named_lines};
use super::tally::Tally;
use super::{Action, lost_guard};
use crate::git::FilePair;
use crate::history::{LineFix, Sought, WrittenLine};
use crate::lang::{DefinitionKind, SourceFile, calls, names};
use crate::types::{Edit, Lines, hunks};

/// How much of a fix must be reversed, and how much of the reversing edits must be that and nothing else.
#[derive(Clone, Copy)]
struct Bar {
    coverage: f64,
    purity: f64,
}

/// For all that a fix did to a file. It leaves room for what was edited since.
const WHOLE: Bar = Bar { coverage: 0.75, purity: 0.6 };
/// One hunk of a fix is less telling, so it must be reversed almost exactly.
const PARTIAL: Bar = Bar { coverage: 0.95, purity: 0.9 };
/// For the order of statements. One neighbour of the three that a move changes may have been edited since.
const ORDER: Bar = Bar { coverage: 0.6, purity: 0.6 };
/// A hunk that is less of the fix's work in the file is likely incidental to it.
const PARTIAL_SHARE: f64 = 0.25;
/// An edit takes part if this much of it reverses the fix.
const INVOLVEMENT: f64 = 0.3;
/// If this much of the removed code turns up elsewhere in the change, it was moved.
const SURVIVAL: f64 = 0.7;

/// An edit of the change where a fix was.
struct NearEdit<'a> {
    edit: &'a Edit,
    tally: Tally,
}

/// The fixes that a change takes back.
pub(super) fn find<'a>(code: &ChangedCode, fixes: &'a [LineFix]) -> Vec<Candidate<'a>> {
    let whole_change =
        LazyCell::new(|| Tally::sum(&code.sources().map(|(_, it)| Tally::of(it, logic_edits(it))).collect::<Vec<_>>()));
    let mut candidates = Vec::new();
    for fix in fixes {
        for lines in fix.lines.chunk_by(|a, b| a.query == b.query).filter(|lines| lines[0].query < code.sources) {
            let (file, pair) = (lines[0].query, code.files[lines[0].query]);
            let near: Vec<_> = logic_edits(pair).filter(|edit| is_at(edit, lines)).collect();
            let found = reversal(&fix.file, pair, &near, &whole_change).or_else(|| {
                // The other end of a move is not where the fix took something out.
                reordering(&fix.file, pair, &logic_edits(pair).filter(|_| !near.is_empty()).collect::<Vec<_>>())
            });
            let Some((score, edits)) = found else { continue };
            if is_a_loss(code, &fix.file, pair, &edits, score) {
                candidates.extend(edits.into_iter().map(|edit| {
                    // The logic comes first: a declaration that goes with it says less.
                    let score = if runs(pair, edit) { score } else { score / 2.0 };
                    Candidate { action: Action::TakesBack, fix, file, old_lines: edit.old.clone(), score, points: 0 }
                }));
            }
        }
    }
    candidates
}

/// Whether edits that reverse this share of a fix take away something that the program still needs.
fn is_a_loss(code: &ChangedCode, fix: &FilePair, pair: &FilePair, edits: &[&Edit], score: f64) -> bool {
    // A function that goes whole was no longer called, unless the change takes back the rest of the fix too.
    let is_dead_code = |edit: &Edit| {
        named_lines(&pair.old, &edit.old).next().is_some_and(|(line, _)| !code.keeps_function_of(pair, line))
    };
    let counts = |edit: &&Edit| {
        !is_leftover(code, fix, pair, edit) && (score >= WHOLE.coverage || runs(pair, edit) && !is_dead_code(edit))
    };
    let is_exact = edits.len() > 1 && score >= PARTIAL.coverage;
    !edits.iter().any(|edit| lives_on(code, fix, pair, edit)) && (is_exact || edits.iter().any(counts))
}

fn runs(pair: &FilePair, edit: &Edit) -> bool {
    let has_statement = |file, lines| named_lines(file, lines).any(|(line, _)| is_statement(file, line));
    has_statement(&pair.old, &edit.old) || has_statement(&pair.new, &edit.new)
}

/// Whether an edit only deletes a declaration, a use of something that the change drops, or a function whose callers go.
fn is_leftover(code: &ChangedCode, fix: &FilePair, pair: &FilePair, edit: &Edit) -> bool {
    let is_dropped = |name| code.drops_old_name(pair, fix, name);
    let had_callers = |(line, _)| {
        let defined = pair.old.outline().at(line).filter(|it| it.header == line);
        defined.is_some_and(|it| code.edits_taking(it.name.as_bytes()) > 1)
    };
    edit.new.is_empty()
        && (!runs(pair, edit)
            || names(pair.old.logic(&edit.old)).any(is_dropped)
            || named_lines(&pair.old, &edit.old).any(had_callers))
}

fn is_at(edit: &Edit, lines: &[WrittenLine]) -> bool {
    let from = &lines[lines.partition_point(|line| line.now < edit.old.start)..];
    from.iter()
        .take_while(|line| line.now <= edit.old.end)
        .any(|line| line.now < edit.old.end || line.sought == Sought::Place)
}

/// If some edits undo what a fix did to a file, or one weighty hunk of it: how fully, and which, the largest first.
fn reversal<'a>(
    fix: &FilePair,
    pair: &FilePair,
    near: &[&'a Edit],
    whole_change: &impl std::ops::Deref<Target = Tally>,
) -> Option<(f64, Vec<&'a Edit>)> {
    let near: Vec<_> = near.iter().map(|&edit| NearEdit { edit, tally: Tally::of(pair, [edit]) }).collect();
    let edits: Vec<_> = logic_edits(fix).cloned().collect();
    let all = Tally::of(fix, &edits);
    let attempt = |part: &Tally, bar: Bar| {
        let (reversing, edits) = opposing(part, &near, bar)?;
        let score = reversing.opposition(part) / all.size().max(reversing.size());
        let is_reworked =
            |edit: &&Edit| calls_anew(fix, pair, edit) || score < PARTIAL.coverage && has_news(fix, pair, edit);
        let survives = reversing.survival(part, whole_change) >= SURVIVAL || edits.iter().any(is_reworked);
        (!survives).then_some((score, edits))
    };
    attempt(&all, WHOLE).or_else(|| {
        // If the rest of the fix is edited in other ways, it is being rewritten.
        let everything = Tally::sum(near.iter().map(|it| &it.tally));
        if everything.opposition(&all) < WHOLE.purity * everything.size() {
            return None;
        }
        let parts = hunks(&edits, fix.old.all().end).map(|hunk| Tally::of(fix, hunk.edits));
        parts.filter(|part| part.size() >= PARTIAL_SHARE * all.size()).find_map(|part| attempt(&part, PARTIAL))
    })
}

/// Whether what an edit removes goes on in a new function, or was a guard that gives way to another check.
fn lives_on(code: &ChangedCode, fix: &FilePair, pair: &FilePair, edit: &Edit) -> bool {
    code.has_helper_for(pair, &edit.old, fix)
        || logic_edits(fix).all(|it| it.old.is_empty()) && lost_guard::is_replaced_in(pair, edit)
}

/// Whether an edit calls something that the file did not know, before the fix or since. That may do the fix's work.
fn calls_anew(fix: &FilePair, pair: &FilePair, edit: &Edit) -> bool {
    calls(pair.new.logic(&edit.new)).any(|name| !has_name(&pair.old, name) && !has_name(&fix.old, name))
}

/// Whether the code around an edit gains names that the fix did not take out. Then it moves on, and not back.
fn has_news(fix: &FilePair, pair: &FilePair, edit: &Edit) -> bool {
    let taken: HashSet<_> = logic_edits(fix).flat_map(|it| names(fix.old.logic(&it.old))).collect();
    gained_names(pair, edits_around(pair, &edit.old)).any(|name| !taken.contains(name))
}

/// If some edits put statements back in the order that they had before a fix moved them within their function.
fn reordering<'a>(fix: &FilePair, pair: &FilePair, near: &[&'a Edit]) -> Option<(f64, Vec<&'a Edit>)> {
    let moves = |pair: &FilePair, edit: &Edit, [removed, added]: &[HashSet<(Option<String>, u64)>; 2]| {
        let (old, new) = (statements(&pair.old, &edit.old), statements(&pair.new, &edit.new));
        let is_inside =
            old.iter().chain(&new).all(|(function, _)| function.is_some() || pair.new.outline().definitions.is_empty());
        is_inside && old != new && old.iter().all(|it| added.contains(it)) && new.iter().all(|it| removed.contains(it))
    };
    let sides = |pair: &FilePair, edits: &[&Edit]| {
        let removed = edits.iter().flat_map(|edit| statements(&pair.old, &edit.old)).collect();
        [removed, edits.iter().flat_map(|edit| statements(&pair.new, &edit.new)).collect()]
    };
    let moved = sides(pair, near);
    let near = near.iter().filter(|edit| moves(pair, edit, &moved));
    let near: Vec<_> = near.map(|&edit| NearEdit { edit, tally: Tally::of_order(pair, [edit]) }).collect();
    let edits: Vec<_> = logic_edits(fix).filter(|_| !near.is_empty()).collect();
    let moved = sides(fix, &edits);
    let order = Tally::of_order(fix, edits.into_iter().filter(|edit| moves(fix, edit, &moved)));
    opposing(&order, &near, ORDER).map(|(reversing, edits)| (reversing.opposition(&order) / order.size(), edits))
}

/// Lines by their gist, each with the function that it is a statement of.
fn statements(file: &SourceFile, lines: &Lines) -> Vec<(Option<String>, u64)> {
    let function =
        |line: u32| file.outline().at(line).filter(|it| it.kind == DefinitionKind::Function && it.header < line);
    named_lines(file, lines).map(|(line, gist)| (function(line).map(|it| it.name.clone()), gist)).collect()
}

/// The edits that together do the opposite of a part of a fix, with their sum.
fn opposing<'a>(part: &Tally, near: &[NearEdit<'a>], bar: Bar) -> Option<(Tally, Vec<&'a Edit>)> {
    let mut reversing: Vec<_> =
        near.iter().filter(|it| it.tally.opposition(part) >= INVOLVEMENT * it.tally.size()).collect();
    reversing.sort_by(|a, b| b.tally.size().total_cmp(&a.tally.size()));
    let sum = Tally::sum(reversing.iter().map(|it| &it.tally));
    let opposition = sum.opposition(part);
    let is_reversal = opposition >= bar.coverage * part.size() && opposition >= bar.purity * sum.size();
    is_reversal.then(|| (sum, reversing.iter().map(|it| it.edit).collect()))
}
