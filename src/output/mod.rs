//! What the formats of all commands share: escaping, links and wording.

pub mod csv;
pub mod escape;
pub mod json;
mod links;
pub mod markdown;
pub mod text;
pub mod wording;

pub use links::Links;
