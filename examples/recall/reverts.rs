//! Real reverts of fixes.

use std::collections::HashMap;

use anyhow::Result;
use linespots::git::Repository;
use linespots::lang::Role;
use linespots::types::{Commit, Window};

use crate::blocks::is_titled_as_fix;
use crate::scratch::Scratch;
use crate::{Case, Group};

/// The newest reverts that edit a source file which their one fix had edited.
pub fn cases(scratch: &Scratch, repo: &Repository, history: &Window, each: usize) -> Result<Vec<Case>> {
    let plain = || history.commits.iter().filter(|commit| commit.parents.len() == 1);
    let fixes: HashMap<_, _> = plain().filter(|it| is_titled_as_fix(it)).map(|it| (it.id.to_string(), it)).collect();
    let edited = |commit: &Commit| -> Result<Vec<_>> {
        let changes = repo.reader().changes(Some(commit.parents[0].tree), commit.tree, None)?.into_iter();
        let edits = changes.filter(|it| it.old.is_some() && it.new.is_some() && Role::of(&it.path) == Role::Source);
        Ok(edits.map(|it| it.path).collect())
    };
    let mut cases = Vec::new();
    for revert in plain() {
        let named: Vec<_> = revert.message.split("This reverts commit ").skip(1).collect();
        let [named] = named[..] else { continue };
        let id = named.split(|letter: char| !letter.is_ascii_hexdigit()).next().unwrap_or_default();
        let Some(fix) = fixes.get(id).filter(|_| cases.len() < each) else { continue };
        let fixed = edited(fix)?;
        if edited(revert)?.iter().any(|path| fixed.contains(path)) {
            let base = revert.parents[0].id;
            let head = scratch.commit(base, &revert.tree.to_string())?;
            cases.push(Case { group: Group::Revert, origin: fix.id, base, head });
        }
    }
    Ok(cases)
}
