//! Finding blocks that a commit moved from one file to another.
//!
//! Sizes come first: they are cheap, and rule out nearly every pair of files.

use bstr::BString;
use rayon::prelude::*;

use crate::git::{Edge, Reader, Repository, Result, Whitespace, diff};
use crate::lang::{Role, moved_between};
use crate::types::{File, FileChange, MovedIn, ObjectId, extension, is_binary};

/// How many bytes one file must gain, and another lose.
const MIN_BYTES: usize = 120;
/// With more files of a kind in a commit, comparing each with each costs more than it tells.
const MAX_FILES: usize = 24;
/// The same for files of all kinds.
const MAX_CHANGES: usize = 96;

/// Fills in the imports of each list's changes. Unless the lists `are_whole`, they hold only some files.
///
/// Gives the files that may have taken blocks from a version that the clone lacks.
pub(super) fn find(
    repo: &Repository,
    mut lists: Vec<(Edge, &mut Vec<FileChange>)>,
    are_whole: bool,
) -> Result<Vec<BString>> {
    repo.prefetch(lists.iter().flat_map(|(_, list)| list.iter().flat_map(FileChange::blobs)));
    let may_have_grown = |reader: &mut Reader, (_, list): &(Edge, &mut Vec<FileChange>)| {
        list.iter().any(|change| exceeds(reader, change.new, change.old) != Some(false))
    };
    let mut grown = lists.par_iter().map_init(|| repo.reader(), may_have_grown).collect::<Vec<_>>().into_iter();
    lists.retain(|_| grown.next() == Some(true));
    let whole: Vec<Vec<_>> = if are_whole {
        lists.iter().map(|(_, list)| list.to_vec()).collect()
    } else {
        let mut whole = repo.compare_edges(&lists.iter().map(|(edge, _)| *edge).collect::<Vec<_>>(), None)?;
        // Renames at most halve a list. They are followed, or a renamed file would seem to give up all its lines.
        whole.iter_mut().filter(|list| list.len() > 2 * MAX_CHANGES).for_each(Vec::clear);
        let takers = lists.iter().zip(&whole).flat_map(|((_, list), whole)| list.iter().map(move |it| (it, whole)));
        let donors = takers.filter_map(|(change, whole)| donors(change, whole)).flatten();
        repo.prefetch_with_next(donors.flat_map(FileChange::blobs));
        repo.find_renames(whole, |_| true)?.into_iter().map(|comparison| comparison.changes).collect()
    };
    let changes =
        lists.iter_mut().zip(&whole).flat_map(|((_, list), whole)| list.iter_mut().map(move |it| (it, whole)));
    let mut takers: Vec<_> = changes.filter_map(|(change, whole)| Some((donors(change, whole)?, change))).collect();
    let files = takers.iter().flat_map(|(donors, change)| donors.iter().copied().chain([&**change]));
    repo.prefetch(files.flat_map(|change| [change.old, change.new]).flatten());
    let import_or_doubt = |reader: &mut Reader, (donors, change): &mut (Vec<&FileChange>, &mut FileChange)| {
        let is_in_doubt = exceeds(reader, change.new, change.old) == Some(true)
            && donors.iter().any(|donor| exceeds(reader, donor.old, donor.new).is_none());
        import(reader, change, donors).map(|()| is_in_doubt.then(|| change.path.clone()))
    };
    takers.par_iter_mut().map_init(|| repo.reader(), import_or_doubt).filter_map(Result::transpose).collect()
}

/// The other files of the same kind that a commit changed, unless there are none or too many.
fn donors<'a>(change: &FileChange, whole: &'a [FileChange]) -> Option<Vec<&'a FileChange>> {
    if whole.len() > MAX_CHANGES || change.new.is_none() {
        return None;
    }
    let role = Role::of(&change.path);
    let is_donor = |other: &&FileChange| {
        other.old.is_some()
            && other.old_path() != change.old_path()
            && extension(&other.path) == extension(&change.path)
            && Role::of(&other.path) == role
    };
    Some(whole.iter().filter(is_donor).collect::<Vec<_>>()).filter(|donors| (1..=MAX_FILES).contains(&donors.len()))
}

/// Whether one version is clearly larger than another; `None` if either has not been fetched.
fn exceeds(reader: &mut Reader, larger: Option<ObjectId>, smaller: Option<ObjectId>) -> Option<bool> {
    let [larger, smaller] = [larger, smaller].map(|blob| blob.map_or(Some(0), |blob| reader.size(blob)));
    Some(larger? >= smaller? + MIN_BYTES)
}

fn import(reader: &mut Reader, change: &mut FileChange, donors: &[&FileChange]) -> Result<()> {
    if exceeds(reader, change.new, change.old) != Some(true) {
        return Ok(());
    }
    let donors: Vec<_> = donors.iter().filter(|donor| exceeds(reader, donor.old, donor.new) == Some(true)).collect();
    if donors.is_empty() {
        return Ok(());
    }
    let Some([old, new]) = texts(reader, change)? else { return Ok(()) };
    let gained = diff(&old, &new, Whitespace::Counts);
    for donor in donors {
        let (Some(blob), Some([before, after])) = (donor.old, texts(reader, donor)?) else { continue };
        let blocks = moved_between(&diff(&before, &after, Whitespace::Counts), &gained);
        if !blocks.is_empty() {
            change.moved_in.push(MovedIn { from: File { path: donor.old_path().clone(), blob }, blocks });
        }
    }
    Ok(())
}

fn texts(reader: &mut Reader, change: &FileChange) -> Result<Option<[Vec<u8>; 2]>> {
    let mut text = |blob: Option<ObjectId>| -> Result<_> {
        Ok(blob.map_or(Ok(Ok(Vec::new())), |blob| reader.blob(blob))?.ok().filter(|content| !is_binary(content)))
    };
    Ok(text(change.old)?.zip(text(change.new)?).map(Into::into))
}
