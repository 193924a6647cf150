//! A past fix, as output names it.

use super::ObjectId;

/// A past fix, as evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CitedFix {
    /// The commit.
    pub id: ObjectId,
    /// The line of its message that says what it fixed. Untrusted text.
    pub subject: String,
    /// When it was committed, in seconds since the epoch.
    pub time: i64,
}

impl CitedFix {
    /// The day of the commit in UTC, as `2026-11-04`.
    pub fn date(&self) -> String {
        jiff::Timestamp::from_second(self.time).unwrap_or_default().strftime("%Y-%m-%d").to_string()
    }
}
