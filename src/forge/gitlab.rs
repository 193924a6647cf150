//! GitLab: a positioned discussion for each finding, and a plain note for the summary.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Http;
use super::patch::{Diff, ShownFile};
use super::{Comment, CommentWrite, Conversation, Error, Forge, NewThread, Side, Target, ThreadAnchor};
use crate::types::ObjectId;

/// Before version 18, GitLab answers 500 when asked for more.
const DIFFS_PER_PAGE: u32 = 30;

/// A merge request on GitLab.
pub(super) struct GitLab<'a> {
    http: &'a Http<'a>,
    /// The merge request's path in the API.
    path: String,
    /// The newest version of its diff, as last read.
    version: Version,
}

#[derive(Default, Deserialize)]
struct Version {
    base_commit_sha: Option<String>,
    start_commit_sha: Option<String>,
    head_commit_sha: Option<String>,
}

#[derive(Deserialize)]
struct User {
    id: u64,
}

#[derive(Deserialize)]
struct Discussion {
    id: String,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
    id: u64,
    body: Option<String>,
    author: Option<User>,
    /// Whether GitLab wrote it, as it does when a push changes a thread's line.
    system: bool,
    resolved: Option<bool>,
}

#[derive(Deserialize)]
struct MergeFile {
    old_path: String,
    new_path: String,
    diff: Option<String>,
}

impl<'a> GitLab<'a> {
    pub fn new(http: &'a Http<'a>, target: &Target) -> Self {
        let path = format!("{}/projects/{}/merge_requests/{}", http.root(), target.project, target.number);
        Self { http, path, version: Version::default() }
    }

    fn own(&self, discussion: Discussion, user: &User) -> Option<Comment> {
        let mut notes = discussion.notes.into_iter().filter(|note| !note.system);
        let first = notes.next().filter(|note| note.author.as_ref().is_some_and(|author| author.id == user.id))?;
        let id = percent_encoding::utf8_percent_encode(&discussion.id, percent_encoding::NON_ALPHANUMERIC);
        Some(Comment {
            address: format!("{}/discussions/{id}/notes/{}", self.path, first.id),
            body: first.body?,
            is_resolved: first.resolved == Some(true),
            is_answered: notes.next().is_some(),
        })
    }

    /// One line, since a range needs line codes. An unchanged line takes both its numbers, any other only one.
    fn position(&self, anchor: &ThreadAnchor) -> Value {
        let mut position = json!({
            "position_type": "text",
            "base_sha": self.version.base_commit_sha,
            "start_sha": self.version.start_commit_sha,
            "head_sha": self.version.head_commit_sha,
            "old_path": anchor.old_path,
            "new_path": anchor.path,
        });
        position[if anchor.side == Side::Old { "old_line" } else { "new_line" }] = anchor.last.into();
        if let Some(line) = anchor.unchanged_from {
            position["old_line"] = line.into();
        }
        position
    }
}

impl Forge for GitLab<'_> {
    fn read(&mut self) -> Result<Conversation, Error> {
        let user: User = self.http.read(Method::GET, &format!("{}/user", self.http.root()), None)?;
        let versions: Vec<Version> = self.http.read(Method::GET, &format!("{}/versions", self.path), None)?;
        self.version = versions.into_iter().next().unwrap_or_default();
        let mut comments = Vec::new();
        self.http.pages(&format!("{}/discussions?per_page=100", self.path), |page| {
            comments.extend(page.into_iter().filter_map(|discussion| self.own(discussion, &user)));
            true
        })?;
        let head = self.version.head_commit_sha.as_ref().and_then(|id| ObjectId::from_hex(id.as_bytes()));
        Ok(Conversation { head, comments })
    }

    fn diff(&mut self, paths: &[&[u8]]) -> Result<Diff, Error> {
        let convert = |file: MergeFile| ShownFile {
            path: file.new_path,
            old_path: file.old_path,
            patch: file.diff.unwrap_or_default(),
        };
        let mut diff = Diff::default();
        let path = format!("{}/diffs?per_page={DIFFS_PER_PAGE}", self.path);
        self.http.pages(&path, |page| diff.gather(page.into_iter().map(convert), paths))?;
        Ok(diff)
    }

    fn open(&mut self, threads: &[NewThread]) -> Result<(), Error> {
        // Drafts would save notifications, but publishing them also publishes the token owner's other drafts.
        let mut outcome = Ok(());
        for thread in threads {
            let discussion = json!({ "body": thread.body, "position": self.position(&thread.anchor) });
            match self.http.write(Method::POST, &format!("{}/discussions", self.path), Some(&discussion)) {
                refusal @ Err(Error::Invalid(_)) => outcome = refusal,
                other => other?,
            }
        }
        outcome
    }

    fn apply(&mut self, change: &CommentWrite) -> Result<(), Error> {
        match change {
            CommentWrite::Create { body } => {
                self.http.write(Method::POST, &format!("{}/notes", self.path), Some(&json!({ "body": body })))
            }
            CommentWrite::Edit { address, body } => {
                self.http.write(Method::PUT, address, Some(&json!({ "body": body })))
            }
            CommentWrite::Delete { address } => self.http.write(Method::DELETE, address, None),
        }
    }
}
