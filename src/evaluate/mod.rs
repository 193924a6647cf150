//! Backtests: splitting a history into past and future, and measuring how well the one foretold the other.

mod random;
mod split;
mod truth;

pub use random::Random;
pub use split::Chronicle;
pub use truth::{Blamed, Fault, Future, PastChange, PastHunk, faulty_lines};
