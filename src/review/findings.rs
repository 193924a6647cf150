//! The steps from a compared change to its findings.

use super::acknowledged::OwnCommits;
use super::changed_code::ChangedCode;
use super::choice::{Choice, choose};
use super::evidence::Filler;
use super::{Change, Compared, Finding, hotspot, lost_guard, queries, real_fixes, removed_test, undone_fix};
use crate::git::{Repository, Result};
use crate::history::{History, LineLog, Options, SharedHistory};
use crate::types::Skipped;

/// What there is to say about a change.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The most pressing first.
    pub open: Vec<Finding>,
    /// Those that the author knows.
    pub acknowledged: Vec<Finding>,
    /// How many files in scope the change touches.
    pub files: usize,
    /// Whether a shallow clone ended the search for old fixes.
    pub is_cut: bool,
    /// The files whose past could not be read.
    pub skipped: Vec<Skipped>,
}

/// Reviews changes of one repository. They share the commits that searches for old fixes read.
pub struct Reviewer<'a> {
    repo: &'a Repository,
    options: &'a Options,
    log: LineLog<'a>,
}

impl<'a> Reviewer<'a> {
    /// A reviewer that has read nothing yet.
    pub fn new(repo: &'a Repository, options: &'a Options) -> Self {
        Self { repo, options, log: LineLog::new(repo) }
    }

    /// The findings of one of many changes, as [`review`](super::review) gives them but for their Linespots scores.
    pub fn findings_in(&self, change: &Change, shared: &SharedHistory) -> Result<Findings> {
        let merge_base = change.merge_base(self.repo)?;
        let compared = Compared::new(self.repo, change, merge_base, self.options)?;
        let has_past = compared.sources.iter().chain(&compared.tests).any(|pair| pair.change.old.is_some());
        let mut found = match has_past {
            true => self.findings(change, &shared.at(merge_base)?, &compared)?,
            false => Findings { files: compared.sources.len(), ..Findings::default() },
        };
        found.skipped.extend(compared.skipped);
        Ok(found)
    }

    /// The findings of a change, given the history of its merge base.
    pub fn findings(&self, change: &Change, history: &History, compared: &Compared) -> Result<Findings> {
        let code = ChangedCode::new(compared);
        let (guards, tests) = (lost_guard::lost(&code), removed_test::lost(&code));
        let past = self.log.fixes(history, &queries::for_findings(&code, &guards, &tests), self.options)?;

        let mut candidates = lost_guard::find(&code, &guards, &past.fixes);
        candidates.extend(undone_fix::find(&code, &past.fixes));
        candidates.extend(removed_test::find(&code, &tests, &past.fixes));
        candidates.extend(hotspot::find(&code, &past.fixes, history.deepest().commit(0).time));

        let mut found =
            Findings { files: code.sources, is_cut: past.is_cut, skipped: past.skipped.clone(), ..Findings::default() };
        if candidates.is_empty() {
            return Ok(found);
        }
        let own = OwnCommits::read(self.repo, change, self.options)?;
        hotspot::keep(&mut candidates, &own);
        real_fixes::keep(self.repo, &code, &mut candidates, self.options)?;
        (found.open, found.acknowledged) =
            self.fill_in(&own, history, (compared, &code), &choose(&code, candidates))?;
        Ok(found)
    }

    /// Looks up the evidence, and parts the open findings from the acknowledged ones.
    fn fill_in(
        &self,
        own: &OwnCommits,
        history: &History,
        (compared, code): (&Compared, &ChangedCode),
        choices: &[Choice],
    ) -> Result<(Vec<Finding>, Vec<Finding>)> {
        let now = history.deepest().commit(0).time.max(own.start().unwrap_or(0));
        let filler = Filler { files: &code.files, changes: &compared.all, now };
        let cited: Vec<_> = choices.iter().flat_map(Choice::fixes_at_stake).collect();
        let mut evidence = history.evidence(self.repo, &cited.iter().collect::<Vec<_>>())?.into_iter();
        let (mut open, mut acknowledged) = (Vec::new(), Vec::new());
        for choice in choices {
            let finding = filler.finding(choice, evidence.by_ref().take(choice.fixes.len()).collect());
            if own.acknowledge(self.repo, finding.kind, &choice.fixes)? { &mut acknowledged } else { &mut open }
                .push(finding);
        }
        Ok((open, acknowledged))
    }
}
