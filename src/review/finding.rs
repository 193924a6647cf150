//! A finding and its evidence.

use crate::types::{CitedFix, Lines};
use bstr::BString;

/// Why a range deserves a second look. The more pressing kind sorts first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The change takes out what a fix put in, or puts back what it took out.
    UndoneFix,
    /// The change touches lines with an unusually heavy history of fixes.
    Hotspot,
}

impl FindingKind {
    /// The name in output and configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::UndoneFix => "undone-fix",
            Self::Hotspot => "hotspot",
        }
    }
}

/// A range of a change that deserves a second look.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Why.
    pub kind: FindingKind,
    /// The file's path in the head; for a deleted file, the path that it had.
    pub path: BString,
    /// The file's path in the base, if it was renamed.
    pub old_path: Option<BString>,
    /// What the change does here.
    pub touch: Touch,
    /// The lines in the head, within one hunk. For a deletion, the line after the gap, or the last
    /// line. Empty if the file was deleted or emptied.
    pub lines: Lines,
    /// The lines in the base that the change removes or replaces here; empty for an insertion.
    pub old_lines: Lines,
    /// Orders findings of one kind; higher is more pressing.
    pub score: f64,
    /// The Linespots score of the hunk.
    pub linespots: f64,
    /// At least one fix, the newest first.
    pub fixes: Vec<CitedFix>,
    /// Whole days from the newest cited fix to the merge base.
    pub days_since_fix: u32,
    /// The tests that came with the fixes and still exist.
    pub tests: Vec<RelatedTest>,
    /// The changed source.
    pub snippet: Snippet,
}

impl Finding {
    /// The first and last line as output shows them: counted from 1, or 0 for a deleted file.
    pub fn span(&self) -> (u32, u32) {
        if self.lines.is_empty() { (0, 0) } else { (self.lines.start + 1, self.lines.end) }
    }
}

/// What a change does at a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// It adds or replaces lines; the first and last of [`Finding::lines`] are added lines.
    Writes,
    /// It only removes [`Finding::old_lines`].
    Deletes,
    /// It deletes the file.
    DeletesFile,
}

/// A test file that a cited fix added or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelatedTest {
    /// Its present path.
    pub path: BString,
    /// Whether the change under review touches it.
    pub touched: bool,
}

/// The source at a finding, without line ends. Untrusted text.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// The text of [`Finding::old_lines`], up to [`MAX_LINES`] of them.
    pub old: Vec<BString>,
    /// The text of [`Finding::lines`].
    pub new: Vec<BString>,
}
