//! `review`: finding what to say about a change, and scoring its hunks.

mod acknowledged;
mod anchor;
mod bases;
mod candidate;
mod change;
mod changed_code;
mod choice;
mod compared;
mod evidence;
mod finding;
mod findings;
pub mod format;
mod hotspot;
mod hunk_scores;
mod lost_guard;
mod outcome;
mod overlap;
mod queries;
mod real_fixes;
mod related_tests;
mod removed_test;
mod tally;
mod undone_fix;

pub use bases::review_beyond;
pub use change::{Change, Head};
pub use compared::Compared;
pub use finding::{Action, Finding, FindingKind, OtherPlace, RelatedTest, Snippet, TestState, Touch};
pub use findings::{Findings, Reviewer};
pub use outcome::{FINDINGS_FOR_PEOPLE, LeftOutFile, Omission, Review, ScoredHunk};
pub use related_tests::{RelatedTests, related_tests};

use crate::git::{Repository, Result};
use crate::history::{History, Options};

/// Reviews a change from the history of its merge base. `max_findings` is the user's limit, if they gave one.
pub fn review(repo: &Repository, change: &Change, options: &Options, max_findings: Option<usize>) -> Result<Review> {
    let (history, compared) = read(repo, change, options)?;
    let (found, scored) = rayon::join(
        || Reviewer::new(repo, options).findings(change, &history, &compared),
        || hunk_scores::score(repo, &history, &compared, options.model),
    );
    let (mut found, (hunks, unscored)) = (found?, scored?);
    hunk_scores::copy_to(found.open.iter_mut().chain(&mut found.acknowledged), &hunks);
    Ok(Review {
        coverage: history.coverage(options, [compared.skipped, found.skipped, unscored].concat())?,
        base_name: None,
        head: change.head_commit(),
        files: compared.sources.len(),
        left_out: compared.left_out,
        idle_patterns: options.scope.idle_patterns(repo, repo.tree_of(change.tip(repo)?)?)?,
        is_history_cut: found.is_cut,
        findings: found.open,
        acknowledged: found.acknowledged,
        max_findings,
        hunks,
    })
}

fn read(repo: &Repository, change: &Change, options: &Options) -> Result<(History, Compared)> {
    let merge_base = change.merge_base(repo)?;
    let (history, compared) =
        rayon::join(|| History::read(repo, merge_base, options), || Compared::new(repo, change, merge_base, options));
    Ok((history?, compared?))
}
