//! Backtests: splitting a history into past and future, and measuring how well the one foretold the other.

mod bootstrap;
mod flags;
mod metrics;
mod random;
mod ranking;
mod split;
mod summary;
mod truth;

pub use bootstrap::Estimate;
pub use flags::{FlagSummary, Flags};
pub use metrics::{Measures, Metric};
pub use random::Random;
pub use ranking::Ranking;
pub use split::Chronicle;
pub use summary::{Comparison, MODELS, Summary, Trial, Verdict};
pub use truth::{Blamed, Fault, Future, PastChange, PastHunk, faulty_lines};
