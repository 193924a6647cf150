//! Looking up what a finding cites: its fixes, their tests, and the source.

use super::{Candidate, ChangedFile, Finding, RelatedTest, Snippet};
use crate::fixes::cite;
use crate::git::{ChangesByCommit, Repository, Result};
use crate::history::History;
use crate::lang::{Role, Syntax};
use crate::score;
use crate::types::{FileChange, Lines, MAX_LINES, ObjectId, file_name, hunks};
use bstr::{BString, ByteSlice};
use foldhash::HashMap;

const SECONDS_PER_DAY: i64 = 86_400;

/// What findings cite.
pub(super) struct Citations<'a> {
    history: &'a History,
    /// The tests of each cited fix, as of the head.
    tests: HashMap<u32, Vec<RelatedTest>>,
}

impl<'a> Citations<'a> {
    pub fn gather(
        repo: &Repository,
        history: &'a History,
        fix_changes: &ChangesByCommit,
        candidates: &[Candidate],
        changes: &[FileChange],
    ) -> Result<Self> {
        let cited = || candidates.iter().flat_map(|candidate| &candidate.fixes);
        let tests_of = |fix: &u32| tests(&fix_changes[fix]);
        let in_base = history.present_paths(repo, &cited().flat_map(tests_of).collect::<Vec<_>>())?;
        let touched: HashMap<_, _> = changes.iter().map(|change| (change.old_path(), change)).collect();
        let related = |path: &BString| {
            let path = in_base.get(path)?;
            let change = touched.get(path);
            let path = change.map_or(path, |change| &change.path).clone();
            Some(RelatedTest { path, touched: change.is_some_and(|change| change.old != change.new) })
        };
        Ok(Self { history, tests: cited().map(|fix| (*fix, tests_of(fix).filter_map(related).collect())).collect() })
    }

    pub fn finding(&self, repo: &Repository, file: &ChangedFile, candidate: Candidate) -> Result<Finding> {
        let Candidate { kind, anchor, score, fixes, .. } = candidate;
        let (change, timeline) = (file.change, self.history.deepest());
        let hunk = hunks(&file.delta.edits, file.delta.old_len).nth(anchor.hunk).map_or(0..0, |hunk| hunk.old);
        let linespots = score::linespots(&self.history.paper, &file.literal_past.blame, hunk);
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

        let mut fixes: Vec<_> = fixes.iter().map(|&fix| cite(timeline.commit(fix))).collect();
        fixes.sort_by_key(|fix| std::cmp::Reverse(fix.time));
        let days = timeline.commit(0).time.saturating_sub(fixes[0].time) / SECONDS_PER_DAY;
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

/// The test files that a commit added or changed. Their data files are left out.
fn tests(changes: &[FileChange]) -> impl Iterator<Item = &BString> {
    let is_code = |path: &BString| !matches!(Syntax::of(path), Syntax::Unknown | Syntax::Markup);
    let present = changes.iter().filter(|change| change.new.is_some()).map(|change| &change.path);
    present.filter(move |path| is_code(path) && Role::of(path) == Role::Test)
}
