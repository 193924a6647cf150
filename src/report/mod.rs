//! Writing results, a file per format.

pub mod escape;
pub mod fingerprint;
pub mod github;
pub mod gitlab;
mod links;
pub mod markdown;
pub mod sarif;
pub mod wording;

pub use links::Links;
