//! From candidates to findings: each fix is told once, where it matters most, and fixes of one place together.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::anchor::Anchor;
use super::candidate::Candidate;
use super::changed_code::ChangedCode;
use super::{Action, FindingKind};
use crate::history::{Grounds, LineFix, WrittenLine};

/// A candidate with its place in the diff.
#[derive(Clone, Debug)]
pub(super) struct Anchored<'a> {
    pub candidate: Candidate<'a>,
    pub anchor: Anchor,
}

/// A finding, before its evidence is looked up.
pub(super) struct Choice<'a> {
    /// Where it sits.
    pub main: Anchored<'a>,
    /// The newest first, but for security fixes.
    pub fixes: Vec<&'a LineFix>,
    /// What else the change does to those fixes.
    pub others: Vec<Anchored<'a>>,
}

impl Choice<'_> {
    /// The fixes, each with only its line that is nearest to the place, so that its quoted diff shows that.
    pub fn fixes_at_stake(&self) -> impl Iterator<Item = LineFix> {
        let Candidate { file, old_lines, .. } = &self.main.candidate;
        let distance = |line: &WrittenLine| {
            let gap = old_lines.start.saturating_sub(line.now).max((line.now + 1).saturating_sub(old_lines.end));
            (line.query != *file, gap)
        };
        self.fixes.iter().map(move |&fix| LineFix {
            lines: fix.lines.iter().copied().min_by_key(distance).into_iter().collect(),
            ..fix.clone()
        })
    }
}

impl Anchored<'_> {
    /// Lost tests are told case by case, and anything else hunk by hunk.
    pub fn place(&self) -> (usize, u32) {
        let is_test = self.candidate.action.kind() == FindingKind::RemovedTest;
        (self.candidate.file, if is_test { u32::MAX - self.candidate.old_lines.start } else { self.anchor.hunk as u32 })
    }
}

/// The findings, the most pressing first.
pub(super) fn choose<'a>(code: &ChangedCode, mut candidates: Vec<Candidate<'a>>) -> Vec<Choice<'a>> {
    candidates.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.score.total_cmp(&a.score)).then(a.file.cmp(&b.file)));
    let (mut choices, mut by_fix, mut by_place) = (Vec::<Choice>::new(), HashMap::default(), HashMap::default());
    for candidate in candidates {
        let Some(anchor) = Anchor::new(code.files[candidate.file], &candidate.old_lines) else { continue };
        let (fix, kind, placed) = (candidate.fix, candidate.action.kind(), Anchored { candidate, anchor });
        if let Some(&index) = by_fix.get(&fix.commit.id) {
            let choice: &mut Choice = &mut choices[index];
            if choice.main.place() == placed.place() && choice.main.candidate.action.kind() == kind {
                choice.main.anchor.widen(&placed.anchor);
            } else if [&choice.main].into_iter().chain(&choice.others).all(|known| known.place() != placed.place()) {
                choice.others.push(placed);
            }
            continue;
        }
        let index = *by_place.entry(placed.place()).or_insert(choices.len());
        match choices.get_mut(index) {
            None => choices.push(Choice { main: placed, fixes: vec![fix], others: Vec::new() }),
            Some(choice) if choice.main.candidate.action.kind() == kind => choice.fixes.push(fix),
            // A place with an undone fix is not also a hotspot.
            Some(_) => continue,
        }
        by_fix.insert(fix.commit.id, index);
    }
    for choice in &mut choices {
        choice.fixes.sort_by_key(|fix| (fix.grounds != Grounds::Security, Reverse(fix.commit.time)));
    }
    choices.sort_by_key(|choice| choice.fixes[0].grounds != Grounds::Security);
    choices
}

/// Within a kind, a lost guard says most.
fn rank(candidate: &Candidate) -> (FindingKind, bool, Reverse<i32>) {
    (candidate.action.kind(), candidate.action != Action::RemovesGuard, Reverse(candidate.points))
}
