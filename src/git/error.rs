//! Why a repository could not be read.

use std::path::PathBuf;

use bstr::BString;

use crate::types::ObjectId;

pub(super) type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// Why a repository could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no repository there, or it cannot be opened.
    #[error("cannot open a git repository at {}", path.display())]
    Open {
        /// Where the search began.
        path: PathBuf,
        /// What went wrong.
        source: BoxedError,
    },
    /// `HEAD` points to nothing yet.
    #[error("the current branch has no commits yet")]
    NoCommits,
    /// A name does not lead to a commit.
    #[error("`{0}` is not a commit in this repository")]
    UnknownRevision(String),
    /// Two commits share no history.
    #[error("{} and {} have no history in common", .0.short(), .1.short())]
    Unrelated(ObjectId, ObjectId),
    /// The clone is shallow, and ends too early.
    #[error("this shallow clone ends at {}, and a score from part of the history would be wrong", .0.short())]
    Shallow(ObjectId),
    /// A commit or tree is absent.
    #[error("the repository lacks object {0}")]
    MissingObject(ObjectId),
    /// A partial clone left a tree on the server.
    #[error("this partial clone lacks the folders of older commits")]
    Treeless,
    /// A symbolic link in a commit leads to no file of that commit.
    #[error("{0} is a link that leads to no file in the repository")]
    BrokenLink(BString),
    /// Temporary files cannot be written.
    #[error("cannot write to the temporary folder")]
    Scratch(#[source] std::io::Error),
    /// A version of a file is absent.
    #[error("the repository lacks a version of {0}")]
    MissingFile(BString),
    /// An object cannot be decoded.
    #[error("object {id} is damaged")]
    Corrupt {
        /// The object.
        id: ObjectId,
        /// What is wrong with it.
        source: BoxedError,
    },
    /// `git fetch` did not succeed.
    #[error("`git fetch` could not get the missing history: {0}")]
    Fetch(String),
    /// Git could not be run, or did not succeed.
    #[error("git failed: {0}")]
    Git(String),
    /// There is no index or work tree to review.
    #[error("a bare repository has no uncommitted changes")]
    Bare,
    /// The index holds a conflict.
    #[error("{0} has an unresolved conflict")]
    Conflict(BString),
    /// Some other part of the repository cannot be read.
    #[error("cannot read {what}")]
    Read {
        /// Which.
        what: String,
        /// What went wrong.
        source: BoxedError,
    },
}

impl Error {
    pub(super) fn corrupt(id: ObjectId, cause: impl Into<BoxedError>) -> Self {
        Self::Corrupt { id, source: cause.into() }
    }

    pub(super) fn reading<E: Into<BoxedError>>(what: impl ToString) -> impl FnOnce(E) -> Self {
        move |cause| Self::Read { what: what.to_string(), source: cause.into() }
    }
}
