//! Turning what the replay knows about lines into scores.

/// A way to score lines.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// Several signals, weighed by backtests on other projects.
    #[default]
    Tuned,
    /// Recent fixes in and around each line, as in the Linespots paper.
    Linespots,
    /// Recent fixes in each file.
    Bugspots,
}
