//! Why an analysis gave no result.

use bstr::BString;

/// Why an analysis gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The repository could not be read.
    #[error(transparent)]
    Git(#[from] crate::git::Error),
    /// A path that the user named is not in the tree.
    #[error("{0} is not in this revision")]
    NoSuchPath(BString),
    /// A file that the user named has no lines to score.
    #[error("{0} is binary, empty or over the size limit")]
    NotText(BString),
    /// A line that the user named is past the end of its file.
    #[error("{path} has only {lines} lines")]
    NoSuchLine {
        /// The file.
        path: BString,
        /// Its length.
        lines: u32,
    },
    /// An origin that the user named has no descendants to backtest on.
    #[error("no commits follow the origin {}; name an ancestor of --rev, which is HEAD by default", .0.short())]
    NoFuture(crate::model::ObjectId),
    /// The future that the user asked for does not fit into the history.
    #[error("a history of {commits} commits has no room for a future of {future}; ask for a shorter --future")]
    ShortHistory {
        /// The length of the history.
        commits: usize,
        /// The length of the future.
        future: usize,
    },
}
