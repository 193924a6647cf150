//! Why a backtest gave no result.

/// Why a backtest gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The repository could not be read.
    #[error(transparent)]
    Git(#[from] crate::git::Error),
    /// An origin could not be scanned.
    #[error(transparent)]
    Scan(#[from] crate::scan::Error),
    /// An origin that the user named has no descendants to backtest on.
    #[error("no commits follow the origin {}; name an ancestor of --rev, which is HEAD by default", .0.short())]
    NoFuture(crate::types::ObjectId),
    /// The future that the user asked for does not fit into the history.
    #[error("a history of {commits} commits has no room for a future of {future}; ask for a shorter --future")]
    ShortHistory {
        /// The length of the history.
        commits: usize,
        /// The length of the future.
        future: usize,
    },
}

/// The result of a backtest.
pub type Result<T> = std::result::Result<T, Error>;
