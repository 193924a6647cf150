//! Reviewing a change that builds on several commits, as a merge does.
//!
//! Against one base, the work of the others looks like part of the change. So it is reviewed against each, and what
//! another base already has is left out, unless that base never had the fix: then it is the merge that loses it.

use bstr::BString;
use foldhash::{HashMap, HashSet};

use super::{Change, Finding, Review, review};
use crate::git::{Repository, Result, Whitespace, diff};
use crate::history::Options;
use crate::types::{FileChange, Lines, ObjectId};

/// Reviews what a change has that none of its merge `bases` has.
pub fn review_beyond(
    repo: &Repository,
    change: &Change,
    bases: &[ObjectId],
    options: &Options,
    limit: Option<usize>,
) -> Result<Review> {
    let [first, rest @ ..] = bases else { return review(repo, change, options, limit) };
    // The caller's base is kept where it can be, for its attributes.
    let against = |base| {
        let is_its_own = repo.merge_bases(&[change.base], &change.tips(repo)?)?.first() == Some(&base);
        review(repo, &Change { base: if is_its_own { change.base } else { base }, ..*change }, options, limit)
    };
    let mut joined = against(*first)?;
    if rest.is_empty() {
        return Ok(joined);
    }
    let sides = bases.iter().map(|&base| MergeSide::new(repo, change, base)).collect::<Result<Vec<_>>>()?;
    keep_own(repo, &mut joined, &sides)?;
    for &base in rest {
        let mut other = against(base)?;
        keep_own(repo, &mut other, &sides)?;
        join(&mut joined, other);
    }
    Ok(joined)
}

/// One of the bases, and how the head differs from it.
struct MergeSide {
    base: ObjectId,
    changes: HashMap<BString, FileChange>,
}

impl MergeSide {
    fn new(repo: &Repository, change: &Change, base: ObjectId) -> Result<Self> {
        let changes = change.files(repo, base)?.changes;
        Ok(Self { base, changes: changes.into_iter().map(|change| (change.path.clone(), change)).collect() })
    }

    /// The head's lines of a file that this base does not have, and the places of its deletions.
    fn edits(&self, repo: &Repository, path: &BString) -> Result<Vec<Lines>> {
        let Some(change) = self.changes.get(path) else { return Ok(Vec::new()) };
        repo.prefetch(change.blobs());
        let read = |blob: Option<ObjectId>| blob.map_or(Ok(Ok(Vec::new())), |blob| repo.reader().blob(blob));
        Ok(match (read(change.old)?, read(change.new)?) {
            (Ok(old), Ok(new)) => diff(&old, &new, Whitespace::Counts).edits.into_iter().map(|it| it.new).collect(),
            // The review against this base lists the file as unread. Until then, all of it is in doubt.
            _ => Vec::from_iter(Some(0..u32::MAX)),
        })
    }

    fn lacks_a_fix_of(&self, repo: &Repository, finding: &Finding) -> Result<bool> {
        finding.fixes.iter().try_fold(false, |lacks, fix| Ok(lacks || !repo.holds(self.base, fix.fix.id)?))
    }
}

/// Leaves out the findings and hunks that came with one of the bases.
fn keep_own(repo: &Repository, review: &mut Review, sides: &[MergeSide]) -> Result<()> {
    let paths = review
        .hunks
        .iter()
        .map(|hunk| &hunk.path)
        .chain(review.findings.iter().chain(&review.acknowledged).map(|it| &it.path));
    let paths: HashSet<BString> = paths.cloned().collect();
    let mut edits = HashMap::default();
    for (side, path) in sides.iter().flat_map(|side| paths.iter().map(move |path| (side, path))) {
        edits.insert((side.base, path), side.edits(repo, path)?);
    }
    let is_new_to =
        |side: &MergeSide, path: &BString, lines: &Lines| edits[&(side.base, path)].iter().any(|it| meet(it, lines));
    let is_own = |finding: &Finding| {
        sides.iter().try_fold(true, |is_own, side| -> Result<bool> {
            Ok(is_own && (is_new_to(side, &finding.path, &finding.lines) || side.lacks_a_fix_of(repo, finding)?))
        })
    };
    for findings in [&mut review.findings, &mut review.acknowledged] {
        for finding in std::mem::take(findings) {
            findings.extend(is_own(&finding)?.then_some(finding));
        }
    }
    review.hunks.retain(|hunk| {
        sides.iter().all(|side| is_new_to(side, &hunk.path, &hunk.lines))
            || review.findings.iter().any(|it| it.path == hunk.path && meet(&it.lines, &hunk.lines))
    });
    Ok(())
}

/// Adds what only the review against another base has.
fn join(review: &mut Review, mut other: Review) {
    let covers = |known: &Finding, finding: &Finding| {
        let cites_the_same = finding.fixes.iter().all(|fix| known.fixes.iter().any(|it| it.fix.id == fix.fix.id));
        known.kind <= finding.kind && known.path == finding.path && meet(&known.lines, &finding.lines) && cites_the_same
    };
    other.findings.retain(|finding| !review.findings.iter().any(|known| covers(known, finding)));
    review.findings.retain(|finding| !other.findings.iter().any(|known| covers(known, finding)));
    review.findings.append(&mut other.findings);
    review.findings.sort_by_key(|finding| (!finding.is_security(), finding.kind));

    other.hunks.retain(|hunk| !review.hunks.iter().any(|it| it.path == hunk.path && meet(&it.lines, &hunk.lines)));
    review.hunks.append(&mut other.hunks);
    review.hunks.sort_by(|a, b| (&a.path, a.lines.start).cmp(&(&b.path, b.lines.start)));
    review.files = review.hunks.chunk_by(|a, b| a.path == b.path).count();

    review.is_history_cut |= other.is_history_cut;
    review.coverage.skipped.append(&mut other.coverage.skipped);
    review.coverage.skipped.sort();
    review.coverage.skipped.dedup();
}

/// Whether two ranges share a line, or one is a gap within or beside the other.
fn meet(a: &Lines, b: &Lines) -> bool {
    if a.is_empty() || b.is_empty() { a.start <= b.end && b.start <= a.end } else { a.start < b.end && b.start < a.end }
}
