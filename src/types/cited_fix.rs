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
    /// Whether its message names a CVE, an advisory or a vulnerability.
    pub is_security: bool,
    /// The number of its pull or merge request.
    pub request: Option<u64>,
    /// The sentence of its message that describes the bug, on one line, if it was looked for. Untrusted text.
    pub reason: Option<String>,
}

impl CitedFix {
    /// The day of the commit in UTC, as `2026-11-04`.
    pub fn date(&self) -> String {
        jiff::Timestamp::from_second(self.time).unwrap_or_default().strftime("%Y-%m-%d").to_string()
    }
}
