//! Which files to analyse.

use bstr::BString;

use super::{Globs, Repository, Result};
use crate::lang::Role;
use crate::types::ObjectId;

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

impl Scope {
    /// Keeps the items whose path is in scope, going by the attributes of a tree.
    pub fn retain<T>(
        &self,
        repo: &Repository,
        tree: ObjectId,
        items: &mut Vec<T>,
        path: impl Fn(&T) -> &BString,
    ) -> Result<()> {
        items.retain(|item| {
            self.include.matches(path(item)) != Some(false) && self.exclude.matches(path(item)) != Some(true)
        });
        if !self.all_files {
            let mut roles = repo.roles(tree, &items.iter().map(&path).collect::<Vec<_>>())?.into_iter();
            items.retain(|_| roles.next() == Some(Role::Source));
        }
        Ok(())
    }
}
