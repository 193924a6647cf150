//! Using the shape of a diff as evidence: a message may mention a fix in passing, but a large commit is no fix.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::candidate::Candidate;
use super::changed_code::{ChangedCode, logic_edits, named_lines};
use super::{Action, FindingKind, hotspot};
use crate::git::{FilePair, Repository, Result};
use crate::history::{Grounds, LineFix, Options, changes_of};
use crate::lang::{DefinitionKind, Role};
use crate::types::{Edit, FileChange, file_name};

/// How many source files a commit changes, and how many lines of logic it adds or removes, whichever is more.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Size {
    files: usize,
    lines: usize,
}

/// A larger commit does more than fix a bug, whatever its title says.
const FIX: Size = Size { files: 10, lines: 200 };
/// A fix that only the body speaks of is believed up to this size.
const SMALL_FIX: Size = Size { files: 3, lines: 40 };
/// Faint hints are believed only of a few lines.
const TINY_FIX: Size = Size { files: 1, lines: 8 };
/// A larger commit that names a vulnerability is an upgrade or a release.
const SECURITY_FIX: Size = Size { files: 15, lines: 600 };
/// Past this size, a commit is an import.
const ANY_FIX: Size = Size { files: 100, lines: 3000 };
/// A reversal of this much of a fix shows by itself that the commit was one piece.
const REVERTED: f64 = 0.75;

/// Whether this one file leaves a fix small enough for a hotspot. It spares comparing each edit of a sweep.
pub(super) fn may_be_real(fix: &LineFix) -> bool {
    logic_edits(&fix.file).nth(FIX.lines).is_none()
}

/// Keeps the candidates whose fix is small enough for its grounds. A test counts while the code that was fixed stays.
pub(super) fn keep(
    repo: &Repository,
    code: &ChangedCode,
    candidates: &mut Vec<Candidate>,
    options: &Options,
) -> Result<()> {
    let mut changes: HashMap<_, Option<Vec<FileChange>>> = HashMap::default();
    for Candidate { fix, .. } in candidates.iter() {
        if let Entry::Vacant(slot) = changes.entry(fix.commit.id) {
            let most = candidates.iter().filter(|it| it.fix.commit.id == fix.commit.id).map(|it| limit(it).files).max();
            slot.insert(source_files(repo, fix, most.unwrap_or(0), options)?);
        }
    }
    repo.prefetch(changes.values().flatten().flatten().flat_map(FileChange::blobs));
    let sources = changes.into_iter().map(|(fix, changes)| Ok((fix, changes.map(|it| read(repo, it)).transpose()?)));
    let sources: HashMap<_, _> = sources.collect::<Result<_>>()?;
    candidates.retain(|candidate| {
        let Some(files) = &sources[&candidate.fix.commit.id] else { return false };
        let (size, limit) = (size_of(files), limit(candidate));
        let has_code = candidate.action.kind() != FindingKind::RemovedTest || size.lines > 0 && !drops_all(code, files);
        size.files <= limit.files && size.lines <= limit.lines && has_code
    });
    Ok(())
}

fn limit(candidate: &Candidate) -> Size {
    let is_hotspot = candidate.action == Action::Rewrites;
    match candidate.fix.grounds {
        Grounds::Security if is_hotspot => FIX,
        Grounds::Security => SECURITY_FIX,
        Grounds::Hints => TINY_FIX,
        _ if is_hotspot && candidate.points >= hotspot::STRONG => FIX,
        // Most lines of a larger fix are incidental to it.
        _ if is_hotspot => SMALL_FIX,
        Grounds::Body => SMALL_FIX,
        _ if candidate.action == Action::TakesBack && candidate.score >= REVERTED / 2.0 => ANY_FIX,
        Grounds::Title | Grounds::User => FIX,
    }
}

/// The source files that a fix changed, unless there are too many to be worth reading.
fn source_files(repo: &Repository, fix: &LineFix, most: usize, options: &Options) -> Result<Option<Vec<FileChange>>> {
    let mut changes = changes_of(repo, &fix.commit)?;
    let is_source = |change: &FileChange| {
        Role::of(&change.path) == Role::Source || options.scope.all_files && change.path == fix.file.change.path
    };
    changes.retain(is_source);
    // A rename is two of these.
    Ok((changes.len() <= 2 * most).then_some(changes))
}

fn read(repo: &Repository, changes: Vec<FileChange>) -> Result<Vec<FilePair>> {
    let changes = repo.find_renames(vec![changes], |_| true)?.remove(0).changes;
    Ok(repo.file_pairs(&changes.iter().collect::<Vec<_>>())?.into_iter().flatten().flatten().collect())
}

fn size_of(files: &[FilePair]) -> Size {
    let lines = |pair: &FilePair| {
        let of_edit = |edit: &Edit| {
            named_lines(&pair.old, &edit.old).count().max(named_lines(&pair.new, &edit.new).count()).max(1)
        };
        logic_edits(pair).map(of_edit).sum::<usize>()
    };
    let sizes: Vec<_> = files.iter().map(lines).filter(|&lines| lines > 0).collect();
    Size { files: sizes.len(), lines: sizes.iter().sum() }
}

/// Whether the change deletes every file or function that a fix changed.
fn drops_all(code: &ChangedCode, fixed: &[FilePair]) -> bool {
    let is_dropped = |fixed: &FilePair| {
        let is_it = |pair: &FilePair| file_name(pair.change.old_path()) == file_name(&fixed.change.path);
        let function = |line| fixed.new.outline().at(line).filter(|it| it.kind == DefinitionKind::Function);
        code.sources().any(|(_, pair)| is_it(pair) && pair.change.new.is_none())
            || logic_edits(fixed)
                .all(|edit| function(edit.new.start).is_some_and(|it| code.dropped.contains(it.name.as_str())))
    };
    fixed.iter().all(is_dropped)
}
