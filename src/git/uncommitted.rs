//! Changes that are only in the index or the work tree.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::sync::PoisonError;

use bstr::{BStr, BString};
use gix::index::entry::{Flags, Mode, Stage, Stat};

use super::error::BoxedError;
use super::{Error, Repository, Result, TreeDiff};
use crate::types::{FileChange, ObjectId};

/// Where uncommitted changes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncommitted {
    /// In the index.
    Staged,
    /// In the tracked files on disk, staged or not.
    Worktree,
}

impl Repository {
    /// The changes from a tree to the index or the work tree, renames followed.
    pub fn compare_uncommitted(&self, tree: ObjectId, place: Uncommitted) -> Result<TreeDiff> {
        let mut now = self.uncommitted_files(place)?;
        let mut changes = Vec::new();
        for file in self.files(tree, None)? {
            let new = now.remove(&file.path);
            if new != Some(file.blob) {
                changes.push(FileChange::new(file.path, Some(file.blob), new));
            }
        }
        changes.extend(now.into_iter().map(|(path, blob)| FileChange::new(path, None, Some(blob))));
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(self.find_renames(vec![changes], |_| true)?.pop().unwrap_or_default())
    }

    fn uncommitted_files(&self, place: Uncommitted) -> Result<BTreeMap<BString, ObjectId>> {
        let repo = self.local();
        let root = self.work_dir().ok_or(Error::Bare)?;
        let (mut filters, index) = repo.filter_pipeline(None).map_err(Error::reading("the index"))?;
        let stat_options = repo.stat_options().map_err(Error::reading("the git configuration"))?;

        let mut on_disk = |entry: &gix::index::Entry,
                           path: &BStr|
         -> std::result::Result<Option<ObjectId>, BoxedError> {
            let relative = gix::path::from_bstr(path)?;
            let location = root.join(&relative);
            let metadata = match gix::index::fs::Metadata::from_path_no_follow(&location) {
                Ok(metadata) if metadata.is_file() => metadata,
                Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Err(error)?,
                _ => return Ok(None),
            };
            let stat = Stat::from_fs(&metadata)?;
            if stat.matches(&entry.stat, stat_options) && !entry.stat.is_racy(index.timestamp(), stat_options) {
                return Ok(Some(ObjectId::from_bytes(entry.id.as_bytes())));
            }
            // Line ends and filters as `git add` would apply them.
            let mut content = Vec::new();
            filters.convert_to_git(std::fs::File::open(location)?, &relative, &index)?.read_to_end(&mut content)?;
            let id = gix::objs::compute_hash(repo.object_hash(), gix::objs::Kind::Blob, &content)?;
            let id = ObjectId::from_bytes(id.as_bytes());
            self.unwritten.lock().unwrap_or_else(PoisonError::into_inner).insert(id, content);
            Ok(Some(id))
        };

        let mut files = BTreeMap::new();
        for entry in index.entries() {
            let (path, staged) = (entry.path(&index), ObjectId::from_bytes(entry.id.as_bytes()));
            if entry.stage() != Stage::Unconflicted {
                return Err(Error::Conflict(path.into()));
            } else if entry.mode.is_sparse() {
                let inside = self.files(staged, None)?.into_iter();
                files.extend(inside.map(|file| ([path, &file.path[..]].concat().into(), file.blob)));
            } else if [Mode::FILE, Mode::FILE_EXECUTABLE].contains(&entry.mode) {
                let blob = if place == Uncommitted::Worktree && !entry.flags.contains(Flags::SKIP_WORKTREE) {
                    on_disk(entry, path).map_err(Error::reading(path))?
                } else {
                    (!entry.flags.contains(Flags::INTENT_TO_ADD)).then_some(staged)
                };
                files.extend(blob.map(|blob| (path.into(), blob)));
            }
        }
        Ok(files)
    }
}
