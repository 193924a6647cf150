//! `review`: scoring a change, and finding what to say about it.

mod anchor;
mod assess;
mod bases;
mod change;
mod changed_file;
mod compared;
mod evidence;
mod finding;
pub mod format;
mod hotspot;
mod outcome;
mod undone_fix;

use anchor::Anchor;
use assess::{Assessment, Candidate};
pub use bases::review_beyond;
pub use change::{Change, Head};
use changed_file::{Breadths, ChangedFile};
use compared::Compared;
use evidence::Citations;
pub use finding::{Finding, FindingKind, RelatedTest, Snippet, Touch};
pub use outcome::{Review, ScoredHunk};

use crate::git::{DiffCache, Repository, Result};
use crate::history::{History, Options, Reach};

/// From this many touched files on, looking at every file of every commit is quicker than picking them out.
const MANY_FILES: usize = 1000;

/// Reviews a change from the history of its merge base. `limit` findings are to be given in full.
pub fn review(repo: &Repository, change: &Change, options: &Options, limit: usize) -> Result<Review> {
    let merge_base = change.merge_base(repo)?;
    let (history, compared) = rayon::join(
        || History::read_full(repo, merge_base, options),
        || Compared::new(repo, change, merge_base, options),
    );
    let (history, compared) = (history?, compared?);

    let paths = compared.old_paths();
    let reach = if paths.len() < MANY_FILES { Reach::Narrow } else { Reach::Wide };
    let replayed = history.replay(repo, &mut DiffCache::new(repo, true), &paths, reach)?;
    let coverage = history.coverage(options, [&compared.skipped[..], &replayed.skipped].concat())?;
    let files = ChangedFile::all(&compared.texts, replayed.pasts);

    let timeline = history.deepest();
    let fix_changes = repo.changes_of(&timeline.window, changed_file::nearby_fixes(timeline, &files))?;
    let Assessment { candidates, hunks } = assess::assess(&files, &history, &fix_changes, options.model);

    let citations = Citations::gather(repo, &history, &fix_changes, &candidates, &compared.all)?;
    let findings = candidates.into_iter().map(|it| citations.finding(repo, &files[it.file], it));
    let findings = findings.collect::<Result<_>>()?;
    Ok(Review { coverage, base_name: None, head: change.head_commit(), files: files.len(), findings, limit, hunks })
}
