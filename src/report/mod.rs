//! Writing results, a file per format.

pub mod csv;
pub mod curves;
pub mod escape;
pub mod evaluation;
pub mod fingerprint;
pub mod github;
pub mod gitlab;
pub mod html;
pub mod json;
mod links;
pub mod locate;
pub mod markdown;
pub mod sarif;
pub mod text;
pub mod wording;

pub use links::Links;
