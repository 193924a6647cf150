//! From a bug report to the files and lines that it probably concerns. Nothing here opens a file.
//!
//! - A **clue** is something of the report that a file may contain, and a **hit** is a clue on a line.
//! - The **past** is the commits of the history, each with the tracker's report that it fixed, if there is one.
//! - A **signal** is one measure of how well a file fits; the combined method is a weighted sum of them.

mod bulner;
mod embedding;
mod evidence;
mod matcher;
mod metrics;
mod network;
mod past;
mod query;
mod ranking;
mod reasons;
mod signals;
mod text;
mod trace;
mod tracker;
mod vectors;
mod word2vec;
mod words;

pub use bulner::{Precedents, Space, mix};
pub use embedding::{TermReader, learn};
pub use evidence::Evidence;
pub use matcher::{Matcher, Matches, Names};
pub use metrics::{Metrics, measure};
pub use past::{Bags, Lexicon, Past};
pub use query::Query;
pub use ranking::{Accuracy, CUTOFFS, DEFAULT_ALPHA, Method};
pub use reasons::{Explainer, RECENT_DAYS, Reasons};
pub use signals::{Signal, WEIGHTS};
pub use tracker::{FixedReport, RowError, read_reports};
pub use word2vec::{Encoding, Table, TableError};
