//! Whether a change shows that its author knows about a fix.

use super::{Change, FindingKind};
use crate::fixes::{self, cite};
use crate::git::{Repository, Result};
use crate::history::{Grounds, LineFix, Options};
use crate::types::{Commit, ObjectId, Window};

/// For how long people remember their own fixes: thirty days.
const MEMORY_SECONDS: i64 = 30 * 86_400;

/// The commits of a change.
pub(super) struct OwnCommits {
    /// The newest first.
    commits: Vec<Commit>,
    /// Whether one of them is a fix.
    pub is_fix: bool,
    /// The commits that its merges join, an unfinished one included.
    merged: Vec<ObjectId>,
}

impl OwnCommits {
    pub fn read(repo: &Repository, change: &Change, options: &Options) -> Result<Self> {
        let window = Window { commits: repo.commits_between(change.base, change.tip(repo)?)? };
        let is_fix = fixes::judge(&window, &options.detection).iter().any(|verdict| verdict.counts_as.is_some());
        let parents = window.commits.iter().filter(|commit| commit.is_merge()).flat_map(|merge| &merge.parents);
        let unfinished = Some(change.tips(repo)?).filter(|tips| tips.len() > 1).into_iter().flatten();
        let merged = parents.map(|parent| parent.id).chain(unfinished).collect();
        Ok(Self { commits: window.commits, is_fix, merged })
    }

    /// When the work on the change began. Unlike its end, that stays the same from push to push.
    pub fn start(&self) -> Option<i64> {
        self.commits.iter().map(|commit| commit.author_time).min()
    }

    /// Whether the change has commits, and the message of each passes a test.
    pub fn all_say(&self, test: fn(&str) -> bool) -> bool {
        let mut own = self.commits.iter().filter(|commit| !commit.is_merge()).peekable();
        own.peek().is_some() && own.all(|commit| test(&commit.message))
    }

    /// Whether a finding of this kind tells the author nothing: each fix is named, retired, or their own recent work.
    pub fn acknowledge(&self, repo: &Repository, kind: FindingKind, fixes: &[&LineFix]) -> Result<bool> {
        let retires = self.all_say(fixes::is_retirement);
        for fix in fixes {
            if fix.grounds == Grounds::Security
                || !(retires || self.name(fix) || self.follow_up(repo, kind, &fix.commit)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn name(&self, fix: &LineFix) -> bool {
        let cited = cite(&fix.commit);
        self.commits.iter().any(|commit| fixes::names(&commit.message, &cited))
    }

    fn follow_up(&self, repo: &Repository, kind: FindingKind, fix: &Commit) -> Result<bool> {
        // A pull request's merge is made by somebody else than its last commit.
        let fixer = match fix.parents.get(1) {
            Some(branch) => repo.reader().commit(branch.id)?.map_or(fix.author, |commit| commit.author),
            None => fix.author,
        };
        let mut own = self.commits.iter().filter(|commit| !commit.is_merge()).peekable();
        let is_recent = own.peek().is_some_and(|last| last.author_time - fix.author_time < MEMORY_SECONDS);
        if !is_recent || !own.all(|commit| commit.author == fixer) {
            return Ok(false);
        }
        Ok((kind == FindingKind::Hotspot || self.is_fix) && !self.may_lose_in_a_merge(repo, fix.id)?)
    }

    /// A merge can only lose a fix that one of its sides lacks.
    fn may_lose_in_a_merge(&self, repo: &Repository, fix: ObjectId) -> Result<bool> {
        for &side in &self.merged {
            if !repo.holds(side, fix)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
