//! `review`: scoring a change, and finding what to say about it.

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::diffs::Differ;
use super::footprints::{self, Footprints};
use super::history::{History, Pasts, Reach, Replayed};
use super::{Options, Result, Review, ScoredHunk};
use crate::findings::{self, Candidate, ChangedFile, CitedFix, Finding, MAX_LINES, RelatedTest, Snippet};
use crate::git::{Comparison, Repository, Uncommitted};
use crate::model::{FileChange, Lines, ObjectId, SkipReason, Skipped, Syntax, hunks};
use crate::score::{self, Model, Timeline};
use crate::track::DiffKey;

const SECONDS_PER_DAY: i64 = 86_400;
/// From this many touched files on, looking at every file of every commit is quicker than picking them out.
const MANY_FILES: usize = 1000;

/// What to review.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The commit that the change is to be merged into.
    pub base: ObjectId,
    /// The change's newest state.
    pub head: Head,
    /// Whether attributes come from the base, so that a change cannot take itself out of scope.
    pub trusts_only_base: bool,
}

/// The newest state of a change.
#[derive(Clone, Copy, Debug)]
pub enum Head {
    /// A commit.
    Commit(ObjectId),
    /// What has been done since `HEAD`.
    Uncommitted(Uncommitted),
}

/// Reviews a change from the history of its merge base. `limit` findings are to be given in full.
pub fn review(repo: &Repository, change: &Change, options: &Options, limit: usize) -> Result<Review> {
    let (head, tip) = match change.head {
        Head::Commit(commit) => (Some(commit), commit),
        Head::Uncommitted(_) => (None, repo.resolve("HEAD")?),
    };
    let merge_base = repo.merge_base(change.base, tip)?;
    let mut differ = Differ::new(repo, true);
    let compare = || -> Result<_> {
        let old = repo.tree_of(merge_base)?;
        let all = match change.head {
            Head::Commit(commit) => repo.compare(Some(old), repo.tree_of(commit)?)?,
            Head::Uncommitted(place) => repo.compare_uncommitted(old, place)?,
        };
        let attributes = repo.tree_of(if change.trusts_only_base { change.base } else { tip })?;
        let touched = in_scope(repo, attributes, &all.changes, options)?;
        differ.compute(touched.iter().map(|change| vec![(diff_key(change), true)]).collect())?;
        Ok((all, touched))
    };
    let (history, compared) = rayon::join(|| History::read(repo, merge_base, options, true), compare);
    let (history, (Comparison { changes: all, missing }, touched)) = (history?, compared?);

    let mut skipped: Vec<_> = missing.into_iter().map(|path| Skipped { path, reason: SkipReason::Missing }).collect();
    let mut texts = Vec::new();
    for change in &touched {
        match &differ.deltas[&diff_key(change)] {
            Ok(delta) => texts.extend(delta.clone().map(|delta| (change, delta))),
            Err(reason) => skipped.push(Skipped { path: change.path.clone(), reason: *reason }),
        }
    }
    let old_paths: Vec<_> =
        texts.iter().filter(|(it, _)| it.old.is_some()).map(|(it, _)| it.old_path().clone()).collect();
    let reach = if old_paths.len() < MANY_FILES { Reach::Narrow } else { Reach::Wide };
    let Replayed { pasts, skipped: unreadable } = history.replay(repo, &mut differ, &old_paths, reach)?;
    skipped.extend(unreadable);
    let basis = history.basis(options, skipped)?;

    let (new_file, mut pasts) = (Pasts::default(), pasts.iter());
    let (mut files, mut literal) = (Vec::new(), Vec::new());
    for (change, delta) in &texts {
        let past = if change.old.is_some() { pasts.next().and_then(Option::as_ref) } else { Some(&new_file) };
        if let (Some(past), Some(reading)) = (past, &delta.reading) {
            files.push(ChangedFile { change, delta, reading, past: &past.lenient });
            literal.push(&past.literal);
        }
    }
    let timeline = history.deepest();
    let footprints = footprints::read(repo, &timeline.window, findings::nearby_fixes(timeline, &files))?;
    let breadths = footprints.iter().map(|(&fix, changes)| (fix, changes.len())).collect();
    let assessment = findings::assess(&files, timeline, &breadths, options.model);

    let mut scored = Vec::new();
    let mut linespots = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let first = scored.len();
        for hunk in hunks(&file.delta.edits, file.delta.old_len) {
            let linespots = score::linespots(&history.paper, &literal[index].blame, hunk.old.clone());
            let score = match options.model {
                Model::Linespots => linespots,
                Model::Bugspots => score::bugspots(&history.paper, literal[index]),
                Model::Tuned => assessment.risk(index, &hunk),
            };
            scored.push(ScoredHunk { path: file.change.path.clone(), lines: hunk.new, score, linespots });
        }
        linespots.push(first);
    }
    let evidence = Evidence::gather(repo, timeline, &footprints, &assessment.candidates, &all)?;
    let finding = |candidate: Candidate| {
        let linespots = scored[linespots[candidate.file] + candidate.anchor.hunk].linespots;
        evidence.finding(repo, files[candidate.file].change, candidate, linespots)
    };
    let findings = assessment.candidates.into_iter().map(finding).collect::<Result<_>>()?;
    Ok(Review { basis, head, files: files.len(), findings, limit, hunks: scored })
}

/// The edited files in scope. A rename out of scope still counts, so that it cannot hide a change.
fn in_scope(repo: &Repository, tree: ObjectId, all: &[FileChange], options: &Options) -> Result<Vec<FileChange>> {
    let edited = all.iter().enumerate().filter(|(_, change)| change.old != change.new);
    let mut paths: Vec<_> = edited
        .flat_map(|(index, it)| it.renamed_from.iter().chain([&it.path]).map(move |path| (index, path)))
        .collect();
    options.scope.retain(repo, tree, &mut paths, |(_, path)| path)?;
    paths.dedup_by_key(|(index, _)| *index);
    Ok(paths.into_iter().map(|(index, _)| all[index].clone()).collect())
}

pub(super) fn diff_key(change: &FileChange) -> DiffKey {
    DiffKey { old: change.old, new: change.new, syntax: Syntax::of(&change.path), is_reformatting: false }
}

/// What findings cite.
struct Evidence<'a> {
    timeline: &'a Timeline,
    /// The tests of each cited fix, as of the head.
    tests: HashMap<u32, Vec<RelatedTest>>,
}

impl<'a> Evidence<'a> {
    fn gather(
        repo: &Repository,
        timeline: &'a Timeline,
        footprints: &Footprints,
        candidates: &[Candidate],
        changes: &[FileChange],
    ) -> Result<Self> {
        let cited = || candidates.iter().flat_map(|candidate| &candidate.fixes);
        let tests_of = |fix: &u32| footprints::tests(&footprints[fix]);
        let in_base = footprints::present_paths(repo, &timeline.window, cited().flat_map(tests_of))?;
        let touched: HashMap<_, _> = changes.iter().map(|change| (change.old_path(), change)).collect();
        let related = |path: &BString| {
            let path = in_base.get(path)?;
            let change = touched.get(path);
            let path = change.map_or(path, |change| &change.path).clone();
            Some(RelatedTest { path, touched: change.is_some_and(|change| change.old != change.new) })
        };
        Ok(Self { timeline, tests: cited().map(|fix| (*fix, tests_of(fix).filter_map(related).collect())).collect() })
    }

    fn finding(&self, repo: &Repository, change: &FileChange, candidate: Candidate, linespots: f64) -> Result<Finding> {
        let Candidate { kind, anchor, score, fixes, .. } = candidate;
        // The tests that most of the fixes share come first.
        let mut counts: HashMap<_, (usize, &RelatedTest)> = HashMap::default();
        for test in fixes.iter().flat_map(|fix| &self.tests[fix]) {
            counts.entry(&test.path).or_insert((0, test)).0 += 1;
        }
        let mut tests: Vec<_> = counts.into_values().collect();
        tests.sort_by_key(|&(count, test)| (std::cmp::Reverse(count), &test.path));

        let mut fixes: Vec<_> = fixes.iter().map(|&fix| CitedFix::new(self.timeline.commit(fix))).collect();
        fixes.sort_by_key(|fix| std::cmp::Reverse(fix.time));
        let days = self.timeline.commit(0).time.saturating_sub(fixes[0].time) / SECONDS_PER_DAY;
        let mut reader = repo.reader();
        let mut text = |blob: Option<ObjectId>, lines: &Lines| -> Result<Vec<BString>> {
            let content = blob.map(|blob| reader.blob(blob)).transpose()?.and_then(|it| it.ok()).unwrap_or_default();
            Ok(content
                .lines()
                .skip(lines.start as usize)
                .take(lines.len().min(MAX_LINES as usize))
                .map(Into::into)
                .collect())
        };
        Ok(Finding {
            kind,
            path: change.path.clone(),
            old_path: change.renamed_from.clone(),
            touch: anchor.touch,
            snippet: Snippet { old: text(change.old, &anchor.old_lines)?, new: text(change.new, &anchor.lines)? },
            lines: anchor.lines,
            old_lines: anchor.old_lines,
            score,
            linespots,
            days_since_fix: days.try_into().unwrap_or(0),
            fixes,
            tests: tests.into_iter().map(|(_, test)| test.clone()).collect(),
        })
    }
}
