//! Diffing blobs on all cores, each pair once.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Result;
use crate::git::{Blob, Reader, Repository, Whitespace, diff};
use crate::model::{ObjectId, SkipReason, is_binary};
use crate::track::{Delta, Deltas, DiffKey, Lineage, Reading, Replay, StepId};

/// How many steps have their diffs in memory at once.
const STEPS_AT_ONCE: usize = 60_000;
/// How many diffs of one file a thread takes, at least and at most. Each run starts by unpacking a chain of deltas.
const RUN: [usize; 2] = [4, 48];

/// Computes diffs and remembers them.
pub(super) struct Differ<'a> {
    repo: &'a Repository,
    /// Whether readings keep the code that was removed and added.
    keeps_code: bool,
    pub deltas: Deltas,
}

/// A diff to compute, and whether it needs a [`Reading`].
pub(super) type Request = (DiffKey, bool);

impl<'a> Differ<'a> {
    pub fn new(repo: &'a Repository, keeps_code: bool) -> Self {
        Self { repo, keeps_code, deltas: Deltas::default() }
    }

    /// Replays all that the targets of each lineage descend from. The lineages share their diffs.
    pub fn replay<'l>(&mut self, jobs: &[(&'l Lineage, &[StepId])]) -> Result<Vec<Replay<'l>>> {
        let mut plans: Vec<_> =
            jobs.iter().map(|(lineage, targets)| Replay::plan(lineage, targets.iter().copied())).collect();
        self.repo.progress().begin("versions of files compared");
        let most = plans.iter().map(|(_, steps)| steps.len()).max().unwrap_or(0);
        for round in 0..most.div_ceil(STEPS_AT_ONCE) {
            if self.deltas.len() >= STEPS_AT_ONCE / 2 && !self.keeps_code {
                self.deltas.clear();
            }
            let due =
                |steps: &[StepId]| steps.len().min(round * STEPS_AT_ONCE)..steps.len().min((round + 1) * STEPS_AT_ONCE);
            // Packs store old versions as deltas of newer ones, so newest first is the cheap order.
            let mut by_file: HashMap<_, Vec<Request>> = HashMap::default();
            for ((lineage, _), (replay, steps)) in jobs.iter().zip(&plans) {
                for &step in steps[due(steps)].iter().rev() {
                    by_file.entry(lineage.path(step)).or_default().extend(replay.needs(step));
                }
            }
            self.compute(by_file.into_values().collect())?;
            plans.par_iter_mut().for_each(|(replay, steps)| {
                steps[due(steps)].iter().for_each(|&step| replay.advance(step, &self.deltas))
            });
        }
        Ok(plans.into_iter().map(|(replay, _)| replay).collect())
    }

    /// Computes the diffs that are not known yet. Each list holds versions of one file.
    pub fn compute(&mut self, mut lists: Vec<Vec<Request>>) -> Result<()> {
        let mut open: HashMap<DiffKey, bool> = HashMap::default();
        for &(key, needs_reading) in lists.iter().flatten() {
            let lacks_reading =
                |known: &_| matches!(known, Ok(Some(delta)) if Arc::<Delta>::as_ref(delta).reading.is_none());
            if self.deltas.get(&key).is_none_or(|known| needs_reading && lacks_reading(known)) {
                *open.entry(key).or_default() |= needs_reading;
            }
        }
        for list in &mut lists {
            *list = list.iter().filter_map(|(key, _)| open.remove_entry(key)).collect();
        }
        self.repo.prefetch(lists.iter().flatten().flat_map(|(key, _)| [key.old, key.new]).flatten());

        self.repo.sort_for_reading(&mut lists, |list| list.first()?.0.new);
        let run =
            (lists.iter().map(Vec::len).sum::<usize>() / (6 * rayon::current_num_threads())).clamp(RUN[0], RUN[1]);
        let runs: Vec<_> = lists.iter().flat_map(|list| list.chunks(run)).collect();
        let compute_run = |reader: &mut Reader, run: &&[Request]| self.compute_run(reader, run);
        let computed: Result<Vec<_>> =
            runs.par_iter().with_max_len(1 + runs.len() / 256).map_init(|| self.repo.reader(), compute_run).collect();
        self.deltas.extend(computed?.into_iter().flatten());
        Ok(())
    }

    fn compute_run(&self, reader: &mut Reader, run: &[Request]) -> Result<Vec<(DiffKey, Outcome)>> {
        // A version is the old side of one diff and the new side of the next.
        let mut recent: Vec<(Option<ObjectId>, Blob)> = Vec::new();
        let compute = |&(key, needs_reading): &Request| {
            let mut read = |blob: Option<ObjectId>| match recent.iter().position(|(id, _)| *id == blob) {
                Some(index) => Ok(recent.swap_remove(index).1),
                None => blob.map_or(Ok(Ok(Vec::new())), |blob| reader.blob(blob)),
            };
            let (new, old) = (read(key.new)?, read(key.old)?);
            let outcome = match (&old, &new) {
                (Err(reason), _) | (_, Err(reason)) => Err(*reason),
                (Ok(old), Ok(new)) => Ok(delta(&key, [old, new], needs_reading, self.keeps_code).map(Arc::new)),
            };
            recent = vec![(key.old, old), (key.new, new)];
            Ok((key, outcome))
        };
        self.repo.progress().advance(run.len());
        run.iter().map(compute).collect()
    }
}

type Outcome = std::result::Result<Option<Arc<Delta>>, SkipReason>;

fn delta(key: &DiffKey, [old, new]: [&[u8]; 2], needs_reading: bool, keeps_code: bool) -> Option<Delta> {
    if is_binary(old) || is_binary(new) {
        return None;
    }
    let patch = diff(old, new, Whitespace::Counts);
    let reading = || Reading::new(key, [old, new], &patch, || diff(old, new, Whitespace::Ignored), keeps_code);
    let reading = needs_reading.then(reading);
    Some(Delta { old_len: patch.old_len, new_len: patch.new_len, edits: patch.edits, reading })
}
