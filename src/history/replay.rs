//! Carrying every line's past through the steps, parents first.

use super::blame::{Marks, Origin, Part, largest, shared};
use super::lineage::{Lineage, Rules, StepId};
use super::{Blame, CommitRole, FileCommit, FilePast, Mark};
use crate::git::{DiffCache, DiffKey, DiffRequest, KnownDiffs, Repository, Result};
use crate::lang::{CodeDiff, EditKind, FileDiff};
use crate::types::{Block, Edit, Hunk, Lines, SkipReason, hunks};
use std::sync::Arc;

use foldhash::HashMap;

/// How many steps have their diffs in memory at once.
const STEPS_AT_ONCE: usize = 60_000;
/// Under lenient rules, marks fainter than this are forgotten. They would never be cited.
const FAINTEST: f64 = 0.01;

type State = std::result::Result<Arc<Blame>, SkipReason>;

/// A replay of the steps that some targets descend from.
pub struct Replay<'a> {
    lineage: &'a Lineage<'a>,
    /// How many steps and targets still need each state; at 0 it is freed.
    uses: Vec<u32>,
    states: HashMap<StepId, State>,
    visits: Vec<Option<FileCommit>>,
}

impl<'a> Replay<'a> {
    /// Plans a replay, and lists its steps in the order in which to [`advance`](Self::advance).
    pub fn plan(lineage: &'a Lineage, targets: impl IntoIterator<Item = StepId>) -> (Self, Vec<StepId>) {
        let mut uses = vec![0; lineage.steps().len()];
        for target in targets {
            uses[target as usize] += 1;
        }
        for step in lineage.steps().rev() {
            if uses[step as usize] > 0 {
                inputs(lineage, step).for_each(|input| uses[input as usize] += 1);
            }
        }
        let steps = lineage.steps().filter(|&step| uses[step as usize] > 0).collect();
        (Self { lineage, visits: vec![None; uses.len()], uses, states: HashMap::default() }, steps)
    }

    /// The diffs that a step needs, and whether each needs a [`CodeDiff`].
    pub fn needs(&self, step: StepId) -> impl Iterator<Item = (DiffKey, bool)> {
        let role = self.role(step);
        let lenient = self.lineage.rules == Rules::Lenient;
        self.sides(step).enumerate().filter_map(move |(nth, source)| {
            let decides_on_fix = nth == 0 && role.fix.is_some() && !role.is_final;
            Some((self.lineage.diff_key(source, step)?, lenient || decides_on_fix))
        })
    }

    /// Computes a step's state from its sources'. `deltas` holds all that the step [`needs`](Self::needs).
    pub fn advance(&mut self, step: StepId, deltas: &KnownDiffs) {
        let state = self.next_state(step, deltas);
        self.states.insert(step, state);
        for input in inputs(self.lineage, step) {
            self.uses[input as usize] -= 1;
            if self.uses[input as usize] == 0 {
                self.states.remove(&input);
            }
        }
    }

    /// The past of a target's lines, or why a version of the file could not be read.
    pub fn blame(&self, target: StepId) -> State {
        self.states[&target].clone()
    }

    /// All that is known about a target.
    pub fn past(&self, target: StepId) -> std::result::Result<FilePast, SkipReason> {
        let lineage = self.lineage;
        let mut visits: Vec<_> = lineage.ancestry(target).filter_map(|step| self.visits[step as usize]).collect();
        visits.sort_by_key(|visit| visit.commit);
        visits.dedup_by_key(|visit| visit.commit);
        let blame = self.blame(target)?;
        let writers = blame.runs().iter().map(|run| Some(lineage.commit(run.origin.step)? as u32)).collect();
        Ok(FilePast { blame, commits: visits, writers })
    }

    fn role(&self, step: StepId) -> CommitRole {
        self.lineage.commit(step).map(|position| self.lineage.roles[position]).unwrap_or_default()
    }

    /// The first parent's version, and those of the other parents that have the file.
    fn sides(&self, step: StepId) -> impl Iterator<Item = Option<StepId>> + use<'a> {
        self.lineage.sources(step).enumerate().filter(|(nth, source)| *nth == 0 || source.is_some()).map(|it| it.1)
    }

    fn next_state(&mut self, step: StepId, deltas: &KnownDiffs) -> State {
        let mut sides = Vec::new();
        let mut first_delta = None;
        for (nth, source) in self.sides(step).enumerate() {
            let old = source.map_or(Ok(Arc::default()), |source| self.blame(source))?;
            let Some(key) = self.lineage.diff_key(source, step) else {
                // As in `git blame`, a parent with the same content is the first to be asked for origins.
                sides.insert(sides.partition_point(|(same, _)| *same), (true, old));
                continue;
            };
            let Some(delta) = deltas[&key].clone()? else { continue };
            sides.push((false, Arc::new(self.carry(&old, &delta, step))));
            first_delta = if nth == 0 { Some(delta) } else { first_delta };
        }
        let blame = sides.into_iter().map(|(_, blame)| blame).reduce(|ours, theirs| ours.joined(&theirs, step).into());
        let blame = blame.unwrap_or_else(|| Blame::blank(step).into());
        Ok(first_delta.and_then(|delta| self.mark(&blame, &delta, step)).map_or(blame, Arc::new))
    }

    fn reading<'d>(&self, delta: &'d FileDiff) -> Option<&'d CodeDiff> {
        delta.reading.as_ref().filter(|_| self.lineage.rules == Rules::Lenient)
    }

    /// Steps 1 and 2 of the algorithm: removed lines lose their marks, and added lines take their hunk's mean.
    fn carry(&self, old: &Blame, delta: &FileDiff, step: StepId) -> Blame {
        let reading = self.reading(delta);
        let moved_in = self.lineage.moved_in(step).iter();
        let moved_in = moved_in.filter_map(|(from, blocks)| Some((&**self.states[from].as_ref().ok()?, &blocks[..])));
        let kept = reading.map(|reading| (old, &reading.kept[..])).into_iter().chain(moved_in);
        let mut kept: Vec<(&Block, &Blame)> =
            kept.flat_map(|(from, blocks)| blocks.iter().map(move |block| (block, from))).collect();
        kept.sort_by_key(|(block, _)| block.new);

        let (mut new, mut at) = (Blame::with_room_for(old, delta.edits.len()), 0);
        for hunk in hunks(reading.map_or(&delta.edits, |reading| &reading.edits), delta.old_len) {
            let mut around = None;
            for edit in hunk.edits {
                new.copy(old, at..edit.old.start);
                at = edit.old.end;
                if !edit.new.is_empty() {
                    let around = around.get_or_insert_with(|| shared(old.mean(hunk.old.clone())));
                    let marks = if reading.is_some() { inherit(around, old, edit) } else { around.clone() };
                    add_lines(&mut new, &edit.new, &kept, step, &marks);
                }
            }
        }
        new.copy(old, at..delta.old_len);
        new
    }

    /// Step 3: every line on the new side of a hunk gains the commit's mark.
    fn mark(&mut self, blame: &Blame, delta: &FileDiff, step: StepId) -> Option<Blame> {
        let (position, role) = (self.lineage.commit(step)?, self.role(step));
        let is_change = self.lineage.rules == Rules::Lenient && !self.lineage.window.commits[position].is_merge();
        let commit = role.fix.or(is_change.then_some(position as u32))?;
        let reading = self.reading(delta);
        let edits = match reading {
            Some(reading) => reading.edits_of(if role.fix.is_some() { EditKind::Order } else { EditKind::Comments }),
            None if role.is_final || delta.changes_code() => delta.edits.clone(),
            None => return None,
        };
        let lines = edits.iter().map(|edit| edit.old.len() + edit.new.len()).sum::<usize>() as u32;
        let is_creation = self.lineage.sources(step).all(|source| source.is_none());
        self.visits[step as usize] = (lines > 0).then_some(FileCommit { commit, lines, is_creation });

        let mark = Mark { commit, share: 1.0, direct: 0.0 };
        let around = hunks(&edits, delta.old_len).map(|Hunk { new, .. }| (new, mark));
        let blame = blame.marked(disjoint(around, delta.new_len));
        if reading.is_none() {
            return Some(blame);
        }
        let written = edits.iter().map(|edit| match &edit.new {
            gap if gap.is_empty() => (gap.start.saturating_sub(1)..gap.start + 1, Mark { direct: 0.5, ..mark }),
            added => (added.clone(), Mark { direct: 1.0, ..mark }),
        });
        Some(blame.marked(disjoint(written, delta.new_len)))
    }
}

fn inputs(lineage: &Lineage, step: StepId) -> impl Iterator<Item = StepId> {
    lineage.sources(step).flatten().chain(lineage.moved_in(step).iter().map(|&(from, _)| from))
}

/// Trims ranges to a file and to each other.
fn disjoint(ranges: impl Iterator<Item = (Lines, Mark)>, len: u32) -> impl Iterator<Item = (Lines, Mark)> {
    ranges.scan(0, move |end, (lines, mark)| {
        let start = lines.start.clamp(*end, len);
        *end = lines.end.clamp(start, len);
        Some((start..*end, mark))
    })
}

/// The hunk's mean, but direct marks come only from the lines that are replaced.
fn inherit(around: &Marks, old: &Blame, edit: &Edit) -> Marks {
    let around = around.iter().flat_map(|marks| marks.iter()).filter(|mark| mark.share >= FAINTEST);
    let around: Vec<_> = around.map(|mark| Mark { direct: 0.0, ..*mark }).collect();
    let replaced = old.mean(edit.old.clone()).into_iter().filter(|mark| f64::from(mark.direct) >= FAINTEST);
    largest(&around, &replaced.map(|mark| Mark { share: f64::from(mark.direct), ..mark }).collect::<Vec<_>>())
}

/// Appends the `added` lines: copies of old ones where a block was `kept`, and new ones elsewhere.
fn add_lines(new: &mut Blame, added: &Lines, kept: &[(&Block, &Blame)], step: StepId, marks: &Marks) {
    let write_up_to = |new: &mut Blame, end: u32| {
        new.push(Part { len: end.saturating_sub(new.len()), origin: Origin { step, line: new.len() }, marks });
    };
    let first = kept.partition_point(|(block, _)| block.new < added.start).saturating_sub(1);
    for (block, from) in kept[first..].iter().take_while(|(block, _)| block.new < added.end) {
        let (start, end) = (block.new.max(new.len()), added.end.min(block.new + block.len));
        if start < end {
            write_up_to(new, start);
            new.copy(from, block.old + (start - block.new)..block.old + (end - block.new));
        }
    }
    write_up_to(new, added.end);
}

/// Replays all that the targets of each lineage descend from. The lineages share their diffs.
pub fn replay<'l>(
    repo: &Repository,
    cache: &mut DiffCache,
    jobs: &[(&'l Lineage, &[StepId])],
) -> Result<Vec<Replay<'l>>> {
    let mut plans: Vec<_> =
        jobs.iter().map(|(lineage, targets)| Replay::plan(lineage, targets.iter().copied())).collect();
    repo.progress().begin("versions of files compared");
    let most = plans.iter().map(|(_, steps)| steps.len()).max().unwrap_or(0);
    for round in 0..most.div_ceil(STEPS_AT_ONCE) {
        if cache.deltas.len() >= STEPS_AT_ONCE / 2 {
            cache.deltas.clear();
        }
        let due =
            |steps: &[StepId]| steps.len().min(round * STEPS_AT_ONCE)..steps.len().min((round + 1) * STEPS_AT_ONCE);
        // Packs store old versions as deltas of newer ones, so newest first is the cheap order.
        let mut by_file: HashMap<_, Vec<DiffRequest>> = HashMap::default();
        for ((lineage, _), (replay, steps)) in jobs.iter().zip(&plans) {
            for &step in steps[due(steps)].iter().rev() {
                by_file.entry(lineage.path(step)).or_default().extend(replay.needs(step));
            }
        }
        cache.compute(by_file.into_values().collect())?;
        plans
            .iter_mut()
            .for_each(|(replay, steps)| steps[due(steps)].iter().for_each(|&step| replay.advance(step, &cache.deltas)));
    }
    Ok(plans.into_iter().map(|(replay, _)| replay).collect())
}

#[cfg(test)]
mod tests;
