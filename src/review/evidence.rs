//! Filling in a finding: its function, its source, its fixes and their tests.

use bstr::{BString, ByteSlice};

use super::choice::{Anchored, Choice};
use super::{Finding, FindingKind, OtherPlace, RelatedTest, Snippet, TestState};
use crate::git::FilePair;
use crate::history::test_name;
use crate::lang::{DefinitionKind, SourceFile};
use crate::types::{Evidence, FileChange, FixTest, Lines, MAX_LINES, days_between};

/// What the findings of one change are filled in from.
pub(super) struct Filler<'a> {
    /// The files that candidates count by.
    pub files: &'a [&'a FilePair],
    /// Every changed file.
    pub changes: &'a [FileChange],
    /// The time from which the age of fixes is counted.
    pub now: i64,
}

impl Filler<'_> {
    /// A finding, with the evidence of each of its fixes. Its Linespots score is left at 0.
    pub fn finding(&self, choice: &Choice, fixes: Vec<Evidence>) -> Finding {
        let Anchored { candidate, anchor } = &choice.main;
        let pair = self.files[candidate.file];
        let definition = pair.old.outline().at(candidate.old_lines.start);
        let newest = fixes.iter().map(|it| it.fix.time).max().unwrap_or(self.now);
        let other_place = |other: &Anchored| OtherPlace {
            path: self.files[other.candidate.file].change.path.clone(),
            lines: other.anchor.lines.clone(),
        };
        let is_code = |other: &&Anchored| other.candidate.action.kind() != FindingKind::RemovedTest;
        Finding {
            kind: candidate.action.kind(),
            action: candidate.action,
            path: pair.change.path.clone(),
            old_path: pair.change.renamed_from.clone(),
            function: definition.map(|it| it.name.clone()),
            is_in_function: definition.is_some_and(|it| it.kind == DefinitionKind::Function),
            touch: anchor.touch,
            lines: anchor.lines.clone(),
            old_lines: anchor.old_lines.clone(),
            score: candidate.score,
            linespots: 0.0,
            days_since_fix: days_between(newest, self.now),
            tests: self.tests(choice, &fixes),
            fixes,
            other_places: choice.others.iter().filter(is_code).map(other_place).collect(),
            snippet: Snippet { old: text(&pair.old, &anchor.old_lines), new: text(&pair.new, &anchor.lines) },
        }
    }

    /// The tests that the change loses, and then the others that came with the fixes.
    fn tests(&self, choice: &Choice, fixes: &[Evidence]) -> Vec<RelatedTest> {
        let lost = [&choice.main].into_iter().chain(&choice.others).filter_map(|placed| self.lost_test(placed));
        let mut tests: Vec<RelatedTest> = Vec::new();
        for test in lost.chain(fixes.iter().flat_map(|fix| &fix.tests).map(|test| self.kept_test(test))) {
            let is_known =
                |known: &RelatedTest| known.path == test.path && (known.name == test.name || test.name.is_none());
            if !tests.iter().any(is_known) {
                tests.push(test);
            }
        }
        tests.sort_by_key(|test| test.name.is_none());
        tests
    }

    fn lost_test(&self, Anchored { candidate, .. }: &Anchored) -> Option<RelatedTest> {
        let pair = self.files[candidate.file];
        let case = pair.old.outline().tests().find(|case| case.lines == candidate.old_lines)?;
        let name = Some(test_name(&pair.change.path, pair.old.outline(), case));
        Some(RelatedTest { path: pair.change.path.clone(), name, state: TestState::Lost(candidate.action) })
    }

    fn kept_test(&self, test: &FixTest) -> RelatedTest {
        let change = self.changes.iter().find(|change| *change.old_path() == test.path);
        let pair = self.files.iter().find(|pair| *pair.change.old_path() == test.path).filter(|_| test.name.is_some());
        let is_edited = match pair {
            Some(pair) => {
                pair.edits.iter().any(|edit| edit.old.start < test.lines.end && test.lines.start < edit.old.end)
            }
            None => change.is_some_and(|change| change.old != change.new),
        };
        RelatedTest {
            path: change.map_or(&test.path, |change| &change.path).clone(),
            name: test.name.clone(),
            state: if is_edited { TestState::Edited } else { TestState::Untouched },
        }
    }
}

fn text(file: &SourceFile, lines: &Lines) -> Vec<BString> {
    file.text(lines).lines().take(MAX_LINES as usize).map(Into::into).collect()
}
