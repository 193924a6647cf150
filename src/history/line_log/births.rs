//! Lines that look new in their file, but that the same commit took from another.

use super::fate::Fates;
use super::trails::{Trail, Trails, Writing};
use crate::git::{FilePair, Reader, Result};
use crate::lang::{Role, Syntax, blocks_moved};
use crate::types::{FileChange, non_space};

/// How many letters and digits make a block that moved between files more than a coincidence. This is git's figure.
const LEAST_LETTERS: u32 = 40;
/// With more files than this, only those that shrank are read.
const FEW_FILES: usize = 12;
/// A commit that changes more files of one kind is an import or a sweep, and too costly to search.
const MOST_FILES: usize = 500;

/// Looks for the sources of the new lines in the writings from `first` on, and follows those that are found.
pub(super) fn follow_into_other_files(trails: &mut Trails, first: usize) -> Result<()> {
    let mut writings = trails.followed.writings.split_off(first);
    let mut reader = trails.search.repo.reader();
    let donors: Vec<_> = writings.iter().map(|writing| donors(&mut reader, writing)).collect::<Result<_>>()?;
    trails.search.repo.prefetch(donors.iter().flatten().flat_map(|donor| [donor.old, donor.new]).flatten());
    for (writing, donors) in writings.iter_mut().zip(donors) {
        let has_few = donors.len() <= FEW_FILES;
        for donor in donors {
            if has_new_lines(writing) && (has_few || may_have_shrunk(&mut reader, &donor)) {
                let texts = reader.texts(&donor)?;
                if let Some(texts) = trails.readable(&donor, texts).filter(|[old, _]| holds_a_new_line(old, writing)) {
                    follow_into(trails, writing, &FilePair::new(donor, texts, false))?;
                }
            }
        }
    }
    trails.followed.writings.extend(writings.into_iter().filter(|writing| !writing.lines.is_empty()));
    Ok(())
}

fn has_new_lines(writing: &Writing) -> bool {
    writing.lines.iter().any(|line| line.before.is_none())
}

/// The other files of the same kind that a commit changed or deleted.
fn donors(reader: &mut Reader, writing: &Writing) -> Result<Vec<FileChange>> {
    let ([parent], true) = (&writing.commit.parents[..], has_new_lines(writing)) else { return Ok(Vec::new()) };
    let taker = &writing.file.change;
    let kind = |path: &[u8]| (Syntax::of(path), Role::of(path) == Role::Test);
    let mut changes = reader.changes(Some(parent.tree), writing.commit.tree, None)?;
    changes.retain(|it| it.old.is_some() && it.path != *taker.old_path() && kind(&it.path) == kind(&taker.path));
    Ok(if changes.len() <= MOST_FILES { changes } else { Vec::new() })
}

fn may_have_shrunk(reader: &mut Reader, change: &FileChange) -> bool {
    let [old, new] = [change.old, change.new].map(|blob| blob.map_or(Some(0), |blob| reader.size(blob)));
    old.zip(new).is_none_or(|(old, new)| new < old)
}

/// A quick test: a block that moved holds one of the new lines, or a neighbour of one that was reworded on the way.
fn holds_a_new_line(text: &[u8], writing: &Writing) -> bool {
    /// Enough lines to meet any block that is worth following.
    const TRIED: usize = 64;
    let new = writing.lines.iter().filter(|line| line.before.is_none());
    let step = new.clone().count().div_ceil(TRIED).max(1);
    let around = new.step_by(step).flat_map(|line| line.then.saturating_sub(1)..line.then + 2);
    let mut lines = around.map(|line| writing.file.new.text(&(line..line + 1)).trim_ascii());
    lines.any(|line| line.iter().any(u8::is_ascii_alphanumeric) && memchr::memmem::find(text, line).is_some())
}

fn follow_into(trails: &mut Trails, writing: &mut Writing, donor: &FilePair) -> Result<()> {
    let taker = &writing.file;
    let blocks = blocks_moved((&donor.old, &donor.edits), (&taker.new, &taker.edits), LEAST_LETTERS);
    let (fates, mut moved) = (Fates::new(donor), Vec::new());
    writing.lines.retain_mut(|line| {
        let code = taker.new.code(&(line.then..line.then + 1));
        let block = blocks.iter().find(|block| (block.new..block.new + block.len).contains(&line.then));
        let source = match block {
            _ if line.before.is_some() || blocks.is_empty() => None,
            Some(block) => Some(block.old + (line.then - block.new)),
            None => fates.most_alike(code, None),
        };
        moved.extend(source.map(|source| line.at(source)));
        // What was reworded on the way is still this commit's work.
        source.is_none_or(|source| !non_space(donor.old.code(&(source..source + 1))).eq(non_space(code)))
    });
    let trail = Trail { path: donor.change.path.clone(), merged_by: writing.merged_by, lines: moved };
    trails.push(writing.commit.parents[0].id, trail)
}
