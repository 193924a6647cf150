//! Reading repositories. This is the only module that uses gix or runs git.

mod attributes;
mod diff;
mod error;
mod fetch;
mod globs;
mod packs;
mod process;
mod push;
mod reader;
mod renames;
mod repository;
mod trees;
mod uncommitted;
mod walk;

pub use diff::{Whitespace, diff};
pub use error::Error;
pub use fetch::Fetching;
pub use globs::Globs;
pub use reader::{Blob, Reader};
pub use renames::Comparison;
pub use repository::Repository;
pub use trees::PathSet;
pub use uncommitted::Uncommitted;

/// The result of reading a repository.
pub type Result<T> = std::result::Result<T, Error>;
