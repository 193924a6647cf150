//! Plain data about histories, files and lines. Nothing here does I/O.

mod commit;
mod hunk;
mod id;
mod role;

pub use commit::{Commit, Parent, Window};
pub use hunk::{CONTEXT, Edit, Hunk, Lines, hunks};
pub use id::ObjectId;
pub use role::{Role, extension, file_name, folder};
