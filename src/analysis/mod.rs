//! Each command as a library call.

mod citations;
mod diffs;
mod error;
mod evaluate;
mod explain;
mod fixes;
mod footprints;
mod future;
mod head_start;
mod heat_map;
mod history;
mod locate;
mod moves;
mod options;
mod outcome;
mod review;
mod scan;
mod spots;
mod trace;

pub use error::Error;
pub use evaluate::{Evaluation, HORIZON, Plan, Sample, ScannedLine, evaluate};
pub use explain::{ExplainedLine, Explanation, explain};
pub use fixes::{JudgedCommit, fixes};
pub use future::{future, past_changes};
pub use heat_map::{Band, HeatMap, Hotspot, MappedFile, Source, heat_map};
pub use locate::{
    ALPHAS, Lesson, Located, MethodComparison, Search, Suspect, SuspectRange, VectorFile, compare_methods, lessons,
    locate,
};
pub use options::{Options, Scope};
pub use outcome::{Basis, Review, ScoredHunk};
pub use review::{Change, Head, review};
pub use scan::{Scan, ScoredFile, scan};
pub use spots::{Evidence, Spot};

/// The result of an analysis.
pub type Result<T> = std::result::Result<T, Error>;
