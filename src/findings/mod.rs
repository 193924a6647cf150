//! What a review has to say, and the evidence for it.

mod finding;

pub use finding::{CitedFix, Finding, Kind, MAX_LINES, RelatedTest, Snippet, Touch};
