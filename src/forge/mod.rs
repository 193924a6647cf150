//! Keeping a pull or merge request's comments in step with a review. The only network code.
//!
//! Each round reads our comments, plans what to change with a pure function, and writes that. A write whose fate is
//! unknown is never sent again as it was: the next round sees whether it arrived.

mod deliver;
mod error;
mod github;
mod gitlab;
mod http;
mod lookup;
mod marker;
mod patch;
mod plan;
#[cfg(test)]
mod sample;

pub use deliver::{Delivery, Mode, Refusal, Status, deliver, keep_issue_comment};
pub use error::Error;
pub use http::Access;
pub use lookup::{PullRequest, find_pull_request};
pub use patch::{Side, ThreadAnchor};
pub use plan::{CommentWrite, NewThread, Plan, Policy};

use crate::types::ObjectId;

/// Which forge a [`Target`] is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// GitHub or GitHub Enterprise Server.
    GitHub,
    /// GitLab, hosted or self-managed.
    GitLab,
}

/// A pull request, merge request or issue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its forge.
    pub service: Service,
    /// `OWNER/NAME` on GitHub; the project's id on GitLab.
    pub project: String,
    /// Its number within the project.
    pub number: u64,
}

/// A comment that the token's owner wrote, alone or at the start of a thread.
#[derive(Clone, Debug)]
struct Comment {
    /// Its path in the API.
    address: String,
    body: String,
    is_resolved: bool,
    is_answered: bool,
}

/// A request as it stands on the forge.
#[derive(Debug, Default)]
struct Conversation {
    /// The commit that the forge's diff shows.
    head: Option<ObjectId>,
    /// The oldest first.
    comments: Vec<Comment>,
}

/// What delivery needs from a forge.
trait Forge {
    /// Reads the request's head and all comments of the token's owner.
    fn read(&mut self) -> Result<Conversation, Error>;

    /// Reads the forge's own diff, as far as needed to find these paths.
    fn diff(&mut self, paths: &[&[u8]]) -> Result<patch::Diff, Error>;

    /// Starts threads on the diff of the head last read. [`Error::Invalid`] means that some may be missing.
    fn open(&mut self, threads: &[NewThread]) -> Result<(), Error>;

    /// Makes one change to the comments.
    fn apply(&mut self, change: &CommentWrite) -> Result<(), Error>;
}
