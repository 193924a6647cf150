//! A finding and its evidence.

use crate::types::{Evidence, Lines};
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
    /// The change deletes or disables the test that came with a fix.
    RemovedTest,
    /// The change rewrites lines that fixes wrote.
    Hotspot,
}

impl FindingKind {
    /// Every kind, the most pressing first.
    pub const ALL: [Self; 3] = [Self::UndoneFix, Self::RemovedTest, Self::Hotspot];

    /// The name in output and configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::UndoneFix => "undone-fix",
            Self::RemovedTest => "removed-test",
            Self::Hotspot => "hotspot",
        }
    }
}

/// What a change does to a fix, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// It removes a condition that the fix added.
    RemovesGuard,
    /// It does the opposite of what the fix did.
    TakesBack,
    /// It deletes the fix's test, or comments it out.
    DeletesTest,
    /// It marks that test as skipped.
    SkipsTest,
    /// It strips that test's assertions.
    EmptiesTest,
    /// It replaces what the fix wrote.
    Rewrites,
}

impl Action {
    /// The kind of finding that this makes.
    pub fn kind(self) -> FindingKind {
        match self {
            Self::RemovesGuard | Self::TakesBack => FindingKind::UndoneFix,
            Self::DeletesTest | Self::SkipsTest | Self::EmptiesTest => FindingKind::RemovedTest,
            Self::Rewrites => FindingKind::Hotspot,
        }
    }
}

/// A range of a change that deserves a second look.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Why.
    pub kind: FindingKind,
    /// More exactly.
    pub action: Action,
    /// The file's path in the head; for a deleted file, the path that it had.
    pub path: BString,
    /// The file's path in the base, if it was renamed.
    pub old_path: Option<BString>,
    /// The function, test case or type that held the lines. Untrusted text.
    pub function: Option<String>,
    /// Whether that is a function.
    pub is_in_function: bool,
    /// What the change does here.
    pub touch: Touch,
    /// The lines in the head, within one hunk. For a deletion, the line after the gap, or the last
    /// line. Empty if the file was deleted or emptied.
    pub lines: Lines,
    /// The lines in the base that the change removes or replaces here; empty for an insertion.
    pub old_lines: Lines,
    /// How much of the fix is at stake, from 0 to 1.
    pub score: f64,
    /// The Linespots score of the hunk.
    pub linespots: f64,
    /// At least one fix, security fixes and then the newest first.
    pub fixes: Vec<Evidence>,
    /// Where else the change does something to them.
    pub other_places: Vec<OtherPlace>,
    /// Whole days from the newest cited fix to the start of the change.
    pub days_since_fix: u32,
    /// The tests that came with the fixes and still exist, those that the change loses first.
    pub tests: Vec<RelatedTest>,
    /// The changed source.
    pub snippet: Snippet,
}

impl Finding {
    /// Whether it cites a security fix.
    pub fn is_security(&self) -> bool {
        self.fixes.iter().any(|it| it.fix.is_security)
    }

    /// Whether it is of one of the kinds that fail a review. An undone fix whose test is lost too is of both kinds.
    pub fn fails(&self, kinds: &[FindingKind]) -> bool {
        let loses_test = || self.tests.iter().any(|test| matches!(test.state, TestState::Lost(_)));
        kinds.contains(&self.kind) || kinds.contains(&FindingKind::RemovedTest) && loses_test()
    }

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

/// Further lines of a change that concern a finding's fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OtherPlace {
    /// As [`Finding::path`].
    pub path: BString,
    /// As [`Finding::lines`].
    pub lines: Lines,
}

/// A test that came with a cited fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelatedTest {
    /// Its file's path in the head.
    pub path: BString,
    /// The case, if one is known. Untrusted text.
    pub name: Option<String>,
    /// What the change does to it.
    pub state: TestState,
}

/// What a change does to a test, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestState {
    /// It stops the test from checking anything.
    Lost(Action),
    /// It edits or moves the test.
    Edited,
    /// Nothing.
    Untouched,
}

/// The source at a finding, without line ends. Untrusted text.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// The text of [`Finding::old_lines`], up to [`MAX_LINES`] of them.
    pub old: Vec<BString>,
    /// The text of [`Finding::lines`].
    pub new: Vec<BString>,
}
