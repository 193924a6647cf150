//! Which files to analyse.

use bstr::BString;

use super::{Globs, Repository, Result};
use crate::lang::Role;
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
    pub fn sort(&self, repo: &Repository, tree: ObjectId, files: &[File]) -> Result<Vec<Option<LeftOut>>> {
        self.sort_paths(repo, tree, &files.iter().map(|file| &file.path).collect::<Vec<_>>())
    }

    /// Keeps the items whose path is in scope, going by the attributes of a tree.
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
            for (left_out, role) in open.into_iter().zip(repo.roles(tree, &paths)?) {
                *left_out = (role != Role::Source).then_some(LeftOut::Role(role));
            }
        }
        Ok(sorted)
    }
}
