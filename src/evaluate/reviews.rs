//! Reviewing many past commits, each as `review --base PARENT --head COMMIT` would.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::git::{Repository, Result};
use crate::history::{Options, SharedHistory};
use crate::review::{Change, Findings, Head, Reviewer};
use crate::types::{ObjectId, Window};

/// The findings of each commit against its parent. The more of their pasts the `stretch` holds, the less is read.
pub(super) fn review_each(
    repo: &Repository,
    stretch: &Window,
    parents_and_commits: &[(ObjectId, ObjectId)],
    options: &Options,
) -> Result<Vec<Findings>> {
    let (reviewer, history) = (Reviewer::new(repo, options), SharedHistory::new(repo, stretch, options));
    let done = AtomicUsize::new(0);
    let review = |&(base, head): &(ObjectId, ObjectId)| {
        repo.progress().set_overall(done.fetch_add(1, Relaxed), "past commits reviewed");
        reviewer.findings_in(&Change { base, head: Head::Commit(head), trusts_only_base: false }, &history)
    };
    // The first error is the same on every run only if all are collected.
    let reviews: Vec<_> = parents_and_commits.par_iter().with_max_len(1).map(review).collect();
    repo.progress().end_overall();
    reviews.into_iter().collect()
}
