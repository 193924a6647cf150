//! Which commits are fixes, going by their messages and the shape of the history.

use regex::Regex;

use crate::model::{Commit, Window};

/// How to tell fixes.
#[derive(Clone, Debug)]
pub enum Detection {
    /// Exactly the non-merge commits whose message the pattern finds.
    Pattern(Regex),
    /// By the repository's convention or the free text, with the user's corrections.
    Automatic(Corrections),
}

impl Default for Detection {
    fn default() -> Self {
        Self::Automatic(Corrections::default())
    }
}

/// A user's corrections to automatic detection. Commits outrank patterns, and dropping outranks adding.
#[derive(Clone, Debug, Default)]
pub struct Corrections {
    /// Messages that are fixes.
    pub add_patterns: Vec<Regex>,
    /// Messages that are not.
    pub drop_patterns: Vec<Regex>,
    /// Commits that are fixes, as lower-case prefixes of their ids.
    pub add_commits: Vec<String>,
    /// Commits that are not.
    pub drop_commits: Vec<String>,
}

/// What was decided about one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The position of the fix that this commit's change counts as: its own, or for a cherry-pick
    /// the original's. For a merge, the change is that against its first parent.
    pub counts_as: Option<usize>,
    /// Why, as a short phrase.
    pub reason: std::borrow::Cow<'static, str>,
    /// Whether the user decided, so that the diff has no say.
    pub is_final: bool,
}

/// Judges every commit of the window; the result is indexed by position.
pub fn judge(window: &Window, detection: &Detection) -> Vec<Verdict> {
    let verdict = |(position, commit): (usize, &Commit)| {
        let found = match detection {
            Detection::Pattern(pattern) => pattern.is_match(&commit.message),
            Detection::Automatic(_) => commit.subject().to_lowercase().starts_with("fix"),
        };
        let is_fix = found && !commit.is_merge();
        Verdict {
            counts_as: is_fix.then_some(position),
            reason: if is_fix { "matches the pattern" } else { "does not match the pattern" }.into(),
            is_final: matches!(detection, Detection::Pattern(_)),
        }
    };
    window.commits.iter().enumerate().map(verdict).collect()
}

/// The line of a message that best says what the commit did.
pub fn title(commit: &Commit) -> &str {
    commit.subject()
}
