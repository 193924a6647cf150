//! Writing results, a file per format.

pub mod escape;
mod links;
pub mod wording;

pub use links::Links;
