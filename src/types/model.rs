//! The choice of how to score lines.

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

impl Model {
    /// The name in output and configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuned => "tuned",
            Self::Linespots => "linespots",
            Self::Bugspots => "bugspots",
        }
    }
}
