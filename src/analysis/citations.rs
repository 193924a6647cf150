//! Looking up what a finding cites: its fixes, their tests, and the source.

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::Result;
use super::footprints::{self, Footprints};
use crate::findings::{Candidate, CitedFix, Finding, MAX_LINES, RelatedTest, Snippet};
use crate::git::Repository;
use crate::model::{FileChange, Lines, ObjectId, Role, file_name};
use crate::score::Timeline;

const SECONDS_PER_DAY: i64 = 86_400;

/// What findings cite.
pub(super) struct Citations<'a> {
    timeline: &'a Timeline,
    /// The tests of each cited fix, as of the head.
    tests: HashMap<u32, Vec<RelatedTest>>,
}

impl<'a> Citations<'a> {
    pub fn gather(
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

    pub fn finding(
        &self,
        repo: &Repository,
        change: &FileChange,
        candidate: Candidate,
        linespots: f64,
    ) -> Result<Finding> {
        let Candidate { kind, anchor, score, fixes, .. } = candidate;
        // The tests that most of the fixes share come first.
        let mut counts: HashMap<_, (usize, &RelatedTest)> = HashMap::default();
        for test in fixes.iter().flat_map(|fix| &self.tests[fix]) {
            counts.entry(&test.path).or_insert((0, test)).0 += 1;
        }
        let mut tests: Vec<_> = counts.into_values().collect();
        // Where some are named as tests, the others are their helpers.
        let is_named_so = |(_, test): &(usize, &RelatedTest)| Role::of(file_name(&test.path)) == Role::Test;
        if tests.iter().any(is_named_so) {
            tests.retain(is_named_so);
        }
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
