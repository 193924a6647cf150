//! Plain data about histories, files and lines. Nothing here does I/O.

mod change;
mod commit;
mod hunk;
mod id;
mod progress;
mod role;
mod skipped;
mod syntax;
mod text;

pub use change::{Block, File, FileChange, Import, Patch};
pub use commit::{Commit, Parent, Window};
pub use hunk::{CONTEXT, Edit, Hunk, Lines, hunks};
pub use id::ObjectId;
pub use progress::Progress;
pub use role::{Role, extension, file_name, folder};
pub use skipped::{MAX_FILE_SIZE, SkipReason, Skipped};
pub use syntax::{Syntax, is_import};
pub use text::{ink, ink_hash, is_binary, line_count};
