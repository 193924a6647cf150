//! The single replay behind every command: from a revision to the pasts of files.

use bstr::{BString, ByteSlice};
use foldhash::HashSet;

use super::diffs::Differ;
use super::head_start::HeadStart;
use super::trace::Tracer;
use super::{Basis, Options, Result};
use crate::fixes::{Detection, judge};
use crate::git::Repository;
use crate::model::{ObjectId, Skipped, Window};
use crate::score::{Model, Timeline};
use crate::track::{Cause, FilePast, Lineage, Rules, StepId};

/// A revision's history, ready to be replayed.
#[derive(Clone, Debug)]
pub(super) struct History {
    /// The window of the Linespots and Bugspots scores.
    pub paper: Timeline,
    /// The window of the tuned model and of findings, if either is needed.
    pub full: Option<Timeline>,
}

/// A file's past under each set of rules.
#[derive(Clone, Debug, Default)]
pub(super) struct Pasts {
    /// Over [`History::paper`].
    pub literal: FilePast,
    /// Over [`History::full`].
    pub lenient: FilePast,
}

/// The pasts of some files, in their order. A file that could not be read has none.
pub(super) struct Replayed {
    pub pasts: Vec<Option<Pasts>>,
    pub skipped: Vec<Skipped>,
}

/// How to find the commits that changed some files.
pub(super) enum Reach {
    /// Look only where those files are, or were. Some of that may have been done.
    Narrow(HeadStart),
    /// Look at everything, which is quicker for a large part of a tree.
    Wide,
}

impl History {
    /// Reads and judges the commits that the chosen model needs.
    pub fn read(repo: &Repository, rev: ObjectId, options: &Options) -> Result<Self> {
        let window = repo.window(rev, options.model_depth())?;
        match options.model {
            Model::Tuned => Self::of_full_window(repo, window, options),
            _ => Ok(Self { paper: timeline(window, &options.detection, &HashSet::default()), full: None }),
        }
    }

    /// Judges the commits of a window of [`Options::full_depth`].
    pub fn of_full_window(repo: &Repository, window: Window, options: &Options) -> Result<Self> {
        let reformatting = reformatting_commits(repo, window.commits[0].tree)?;
        let prefix = window.prefix(options.paper_depth());
        let (paper, mut full) = rayon::join(
            || timeline(prefix, &options.detection, &HashSet::default()),
            || timeline(window, &options.detection, &reformatting),
        );
        // Only the tuned model goes by other changes than fixes.
        full.causes.iter_mut().for_each(|cause| cause.is_quiet = options.model != Model::Tuned);
        Ok(Self { paper, full: Some(full) })
    }

    /// The deepest window that was read.
    pub fn deepest(&self) -> &Timeline {
        self.full.as_ref().unwrap_or(&self.paper)
    }

    /// Describes a result. It fails if a file is missing and that is not allowed.
    pub fn basis(&self, options: &Options, skipped: Vec<Skipped>) -> Result<Basis> {
        let timeline = self.deepest();
        Ok(Basis {
            rev: timeline.commit(0).id,
            model: options.model,
            commits: timeline.causes.len(),
            fixes: timeline.fixes().count(),
            skipped: options.tolerate(skipped)?,
        })
    }

    /// Replays the pasts of some of the newest commit's files.
    pub fn replay(&self, repo: &Repository, differ: &mut Differ, paths: &[BString], reach: Reach) -> Result<Replayed> {
        let mut literal = Lineage::new(&self.paper.window, &self.paper.causes, Rules::Literal);
        let mut lenient = self.full.as_ref().map(|full| Lineage::new(&full.window, &full.causes, Rules::Lenient));
        let window = &self.deepest().window;
        let mut tracer = Tracer { repo, window, follows_moves: lenient.is_some(), missing: Vec::new() };
        if !paths.is_empty() {
            let narrow = if let Reach::Narrow(head_start) = reach { Some((paths, head_start)) } else { None };
            tracer.run(narrow, |position, changes| {
                if position < self.paper.causes.len() {
                    literal.add(position, changes);
                }
                lenient.iter_mut().for_each(|lenient| lenient.add(position, changes));
            })?;
        }

        let mut pasts = vec![Some(Pasts::default()); paths.len()];
        let missing = tracer.missing.into_iter().map(Skipped::missing);
        let mut skipped: Vec<_> = missing.collect();
        let lineages: Vec<_> = [&literal].into_iter().chain(&lenient).collect();
        let tips_in = |lineage: &&Lineage| -> (Vec<usize>, Vec<StepId>) {
            paths.iter().enumerate().filter_map(|(index, path)| Some((index, lineage.tip(path.as_bstr())?))).unzip()
        };
        let tips: Vec<_> = lineages.iter().map(tips_in).collect();
        let jobs: Vec<_> = lineages.iter().zip(&tips).map(|(&lineage, (_, tips))| (lineage, &tips[..])).collect();
        for ((replay, (indices, tips)), rules) in
            differ.replay(&jobs)?.iter().zip(&tips).zip([Rules::Literal, Rules::Lenient])
        {
            for (&index, &tip) in indices.iter().zip(tips) {
                match (replay.past(tip, &differ.deltas), &mut pasts[index]) {
                    (Ok(past), Some(pasts)) if rules == Rules::Literal => pasts.literal = past,
                    (Ok(past), Some(pasts)) => pasts.lenient = past,
                    (Ok(_), None) => {}
                    (Err(reason), pasts) => {
                        *pasts = None;
                        skipped.push(Skipped { path: paths[index].clone(), reason });
                    }
                }
            }
        }
        Ok(Replayed { pasts, skipped })
    }
}

/// Judges a window's commits.
pub(super) fn timeline(window: Window, detection: &Detection, reformatting: &HashSet<ObjectId>) -> Timeline {
    let verdicts = judge(&window, detection).into_iter().zip(&window.commits);
    let causes = verdicts.map(|(verdict, commit)| Cause {
        fix: verdict.counts_as.map(|position| position as u32),
        is_final: verdict.is_final,
        is_tentative: verdict.is_tentative,
        is_reformatting: reformatting.contains(&commit.id),
        is_quiet: false,
    });
    Timeline { causes: causes.collect(), window }
}

/// The commits in `.git-blame-ignore-revs`.
pub(super) fn reformatting_commits(repo: &Repository, tree: ObjectId) -> Result<HashSet<ObjectId>> {
    let list = repo.read_file(tree, b".git-blame-ignore-revs")?.unwrap_or_default();
    let entries = list.lines().filter_map(|line| line.split_str("#").next());
    let words = entries.flat_map(|entry| entry.split(|byte| !byte.is_ascii_alphanumeric()));
    Ok(words.filter_map(ObjectId::from_hex).collect())
}
