//! What a review has to say, and the evidence for it.

mod anchor;
mod assess;
mod finding;
mod hotspot;
mod site;
mod undone;

pub use anchor::Anchor;
pub use assess::{Assessment, Candidate, assess};
pub use finding::{CitedFix, Finding, Kind, MAX_LINES, RelatedTest, Snippet, Touch};
pub use site::{Breadths, ChangedFile, nearby_fixes};
