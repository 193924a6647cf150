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
    /// A table of word vectors cannot be used.
    #[error("cannot use the word vectors; they must be in word2vec's text format, or its binary one if named *.bin")]
    Vectors(#[from] crate::locate::TableError),
    /// None of a tracker's reports can be tried.
    #[error("no report can be judged: of {given}, {fixed} have their fix in this history, and none a file in scope")]
    NoUsableReports {
        /// How many there are.
        given: usize,
        /// How many of them were fixed by the revision.
        fixed: usize,
    },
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
