//! The tests that came with the fixes of any lines that a change touches.

use std::collections::BTreeSet;

use bstr::BString;

use super::changed_code::ChangedCode;
use super::{Change, queries, read};
use crate::git::{Repository, Result};
use crate::history::{Grounds, LineLog, Options, is_named_as_test};
use crate::types::Coverage;

/// The test files that are worth running for a change.
#[derive(Clone, Debug)]
pub struct RelatedTests {
    /// What they were found from.
    pub coverage: Coverage,
    /// Their paths in the head. Helpers and data are left out, since a runner cannot be given them.
    pub paths: BTreeSet<BString>,
    /// Whether a shallow clone ended the search for old fixes.
    pub is_history_cut: bool,
}

/// Follows every touched line through the whole history.
pub fn related_tests(repo: &Repository, change: &Change, options: &Options) -> Result<RelatedTests> {
    let (history, compared) = read(repo, change, options)?;
    let past =
        LineLog::new(repo).fixes(&history, &queries::for_touched_lines(&ChangedCode::new(&compared)), options)?;
    let fixes: Vec<_> = past.fixes.iter().filter(|fix| fix.grounds > Grounds::Hints).collect();
    let tests = history.evidence(repo, &fixes)?.into_iter().flat_map(|evidence| evidence.tests);
    let runnable =
        tests.filter(|test| test.name.is_some() || is_named_as_test(&test.path) || test.path.ends_with(b".md"));
    let in_head = |path: BString| match compared.all.iter().find(|change| *change.old_path() == path) {
        Some(change) => change.new.map(|_| change.path.clone()),
        None => Some(path),
    };
    Ok(RelatedTests {
        paths: runnable.filter_map(|test| in_head(test.path)).collect(),
        coverage: history.coverage(options, [&compared.skipped[..], &past.skipped].concat())?,
        is_history_cut: past.is_cut,
    })
}
