//! Which files to analyse.

use bstr::BString;

use super::globs::Pointer;
use super::{Blob, Globs, Repository, Result};
use crate::lang::{Role, has_generator_header};
use crate::types::{File, ObjectId};

/// Which files to analyse.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// If there are patterns, only files that match.
    pub include: Globs,
    /// No files that match.
    pub exclude: Globs,
    /// Every text file, and not only production source.
    pub all_files: bool,
}

/// Why a file is not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// It matches no `include` pattern.
    NotIncluded,
    /// It matches an `exclude` pattern.
    Excluded,
    /// It is not production source.
    Role(Role),
}

impl Scope {
    /// For each file, why it is left out, if it is. The tree gives the attributes, and need not hold the files.
    ///
    /// It reads the files that are source by their paths, to look for a generator's header, and no others.
    pub fn sort(&self, repo: &Repository, tree: ObjectId, files: &[File]) -> Result<Vec<Option<LeftOut>>> {
        let mut sorted = self.sort_paths(repo, tree, &files.iter().map(|file| &file.path).collect::<Vec<_>>())?;
        if self.all_files {
            return Ok(sorted);
        }
        let open: Vec<_> = (0..files.len()).filter(|&nth| sorted[nth].is_none()).collect();
        let has_header =
            |&nth: &usize, blob: Blob| blob.is_ok_and(|it| has_generator_header(&files[nth].path, &it)).then_some(nth);
        let headed: Vec<_> = repo.map_blobs(&open, |&nth| files[nth].blob, has_header)?.into_iter().flatten().collect();
        if !headed.is_empty() {
            let paths: Vec<_> = headed.iter().map(|&nth| &files[nth].path).collect();
            let roles = repo.overrule(tree, &paths, vec![Role::Generated; paths.len()])?;
            headed.into_iter().zip(self.by_role(&paths, roles)).for_each(|(nth, left_out)| sorted[nth] = left_out);
        }
        Ok(sorted)
    }

    /// Keeps the items whose path is in scope, going by a tree's layout and attributes. It reads none of them.
    pub fn retain<T>(
        &self,
        repo: &Repository,
        tree: ObjectId,
        items: &mut Vec<T>,
        path: impl Fn(&T) -> &BString,
    ) -> Result<()> {
        let mut sorted = self.sort_paths(repo, tree, &items.iter().map(path).collect::<Vec<_>>())?.into_iter();
        items.retain(|_| sorted.next() == Some(None));
        Ok(())
    }

    /// The `include` patterns that match no file of a tree, as the user wrote them.
    pub fn idle_patterns(&self, repo: &Repository, tree: ObjectId) -> Result<Vec<String>> {
        let mut idle: Vec<_> = self.include.each().collect();
        if !idle.is_empty() {
            let files = repo.files(tree, None)?;
            idle.retain(|(_, alone)| !files.iter().any(|file| alone.matches(&file.path) == Some(true)));
        }
        Ok(idle.into_iter().map(|(pattern, _)| pattern.to_owned()).collect())
    }

    fn sort_paths(&self, repo: &Repository, tree: ObjectId, paths: &[&BString]) -> Result<Vec<Option<LeftOut>>> {
        let by_pattern = |path: &&BString| {
            (self.exclude.matches(path) == Some(true))
                .then_some(LeftOut::Excluded)
                .or_else(|| (self.include.matches(path) == Some(false)).then_some(LeftOut::NotIncluded))
        };
        let mut sorted: Vec<_> = paths.iter().map(by_pattern).collect();
        if !self.all_files {
            let (open, paths): (Vec<_>, Vec<_>) = sorted.iter_mut().zip(paths).filter(|(it, _)| it.is_none()).unzip();
            let by_role = self.by_role(&paths, repo.roles(tree, &paths)?);
            open.into_iter().zip(by_role).for_each(|(slot, left_out)| *slot = left_out);
        }
        Ok(sorted)
    }

    /// Leaves out what is not source, unless an `include` pattern points at it.
    fn by_role(&self, paths: &[&BString], roles: Vec<Role>) -> Vec<Option<LeftOut>> {
        let pointers: Vec<_> = self.include.each().map(Pointer::new).collect();
        let is_wanted = |path, role| role == Role::Source || pointers.iter().any(|it| it.asks_for(path, role));
        paths.iter().zip(roles).map(|(path, role)| (!is_wanted(path, role)).then_some(LeftOut::Role(role))).collect()
    }
}
