//! Measuring the past of the places that a change edits, for the tuned model of hunks.

use super::changed_code::named_lines;
use crate::git::FilePair;
use crate::history::{FilePast, Mark, Timeline};
use crate::lang::EditKind;
use crate::score::{Heat, HeatSignal};
use crate::types::{Edit, Hunk, Lines, hunks};

/// A fix of this many lines of a file says half as much about each as a tiny one.
const LARGE_FIX_LINES: f64 = 50.0;
/// The share of commits that are fixes in a typical repository.
const USUAL_FIX_RATE: f64 = 0.2;
/// Keeps a history without fixes from dividing by zero.
const LEAST_FIX_RATE: f64 = 0.01;
/// Where fixes seem rarer than this, the messages hide them, and the bar falls no further.
const RAREST_FIX_RATE: f64 = USUAL_FIX_RATE / 3.0;
/// After how many commits a fix counts half: the papers' window.
const FIX_HALF_LIFE: f64 = 500.0;
/// The same for other rewrites, which say less about the future than fixes.
const REWRITE_HALF_LIFE: f64 = 250.0;
/// The same for work on a file that is still going on.
const ACTIVITY_HALF_LIFE: f64 = 30.0;
/// The same for a file's creation, while its first bugs are being found.
const YOUTH_HALF_LIFE: f64 = 200.0;
/// Stretch sums of decayed commits, so that one commit of middling age is about 1, where `ln_1p` starts to flatten.
const FIX_SCALE: f64 = 3.0;
const REWRITE_SCALE: f64 = 2.0;
/// A file is given this many more changes, with the repository's share of fixes, so that one fix is not 100%.
const USUAL_CHANGES: f64 = 2.0;

/// Measures the hunks of one change.
pub(super) struct Gauge<'a> {
    timeline: &'a Timeline,
    /// The share of recent commits that are fixes. Where fixes are common, each says less.
    fix_rate: f64,
    /// The same without those that are only perhaps fixes.
    firm_fix_rate: f64,
}

/// A commit's weight, which halves with every `half_life` commits that follow it.
fn decay(position: u32, half_life: f64) -> f64 {
    (-f64::from(position) / half_life).exp2()
}

impl<'a> Gauge<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        let all: f64 = (0..timeline.roles.len() as u32).map(|position| decay(position, FIX_HALF_LIFE)).sum();
        let rate = |counts: &dyn Fn(&u32) -> bool| {
            timeline.fixes().filter(counts).map(|fix| decay(fix, FIX_HALF_LIFE)).sum::<f64>() / all + LEAST_FIX_RATE
        };
        let firm_fix_rate = rate(&|&fix| !timeline.roles[fix as usize].is_tentative);
        Self { timeline, fix_rate: rate(&|_| true), firm_fix_rate }
    }

    /// The old side and the heat of each hunk of the edits that change code.
    pub fn measure(&self, pair: &FilePair, past: &FilePast) -> Vec<(Lines, Heat)> {
        let edits = pair.reading.edits_of(EditKind::Code);
        hunks(&edits, pair.old.all().end).map(|hunk| (hunk.old.clone(), self.heat(pair, past, &hunk))).collect()
    }

    fn heat(&self, pair: &FilePair, past: &FilePast, hunk: &Hunk) -> Heat {
        let commits = &past.commits;
        let (marks, replaced) = (past.blame.mean(hunk.old.clone()), replaced_marks(pair, past, hunk.edits));
        let sum = |marks: &[Mark], of_fixes: bool, half_life: f64, value: &dyn Fn(&Mark) -> f64| -> f64 {
            let chosen = marks.iter().filter(|mark| self.timeline.is_fix(mark.commit) == of_fixes);
            chosen.map(|mark| value(mark) * decay(mark.commit, half_life)).sum()
        };
        let visited = |half_life: f64, only_fixes: bool| -> f64 {
            let chosen = commits.iter().filter(|visit| !only_fixes || self.timeline.is_fix(visit.commit));
            chosen.map(|visit| decay(visit.commit, half_life)).sum()
        };
        let focus = |mark: &Mark| mark.share / (1.0 + lines_changed(past, mark.commit) / LARGE_FIX_LINES);
        let rarity = USUAL_FIX_RATE / self.fix_rate;
        let code_lines = hunk.edits.iter().map(|edit| named_lines(&pair.new, &edit.new).count()).sum::<usize>();
        let value = |signal| match signal {
            HeatSignal::CodeLines => (code_lines as f64).ln_1p(),
            HeatSignal::FocusedFixes => (FIX_SCALE * rarity * sum(&marks, true, FIX_HALF_LIFE, &focus)).ln_1p(),
            HeatSignal::Rewrites => {
                (REWRITE_SCALE * sum(&replaced, false, REWRITE_HALF_LIFE, &|mark| mark.direct.into())).ln_1p()
            }
            HeatSignal::FileFixShare => ((visited(FIX_HALF_LIFE, true) / self.fix_rate + USUAL_CHANGES)
                / (visited(FIX_HALF_LIFE, false) + USUAL_CHANGES))
                .ln(),
            HeatSignal::FixRarity => (USUAL_FIX_RATE / self.firm_fix_rate.max(RAREST_FIX_RATE)).ln(),
            HeatSignal::FileActivity => (FIX_SCALE * visited(ACTIVITY_HALF_LIFE, false)).ln_1p(),
            HeatSignal::YoungFile => {
                commits.iter().find(|it| it.is_creation).map_or(0.0, |it| decay(it.commit, YOUTH_HALF_LIFE))
            }
        };
        Heat { signals: HeatSignal::ALL.map(|signal| value(signal) as f32) }
    }
}

/// How many lines of a file a commit removed and added. That is not known for code that moved here later.
fn lines_changed(past: &FilePast, commit: u32) -> f64 {
    let commits = &past.commits;
    commits
        .binary_search_by_key(&commit, |visit| visit.commit)
        .map_or(LARGE_FIX_LINES, |index| commits[index].lines.into())
}

/// Each commit's strongest direct mark on the lines that an edit replaces, or is inserted between.
fn replaced_marks(pair: &FilePair, past: &FilePast, edits: &[Edit]) -> Vec<Mark> {
    let between = |at: u32| at.saturating_sub(1)..pair.old.all().end.min(at + 1);
    let of_edit =
        |edit: &Edit| past.blame.mean(if edit.old.is_empty() { between(edit.old.start) } else { edit.old.clone() });
    let mut marks: Vec<_> = edits.iter().flat_map(of_edit).collect();
    marks.sort_by(|a, b| a.commit.cmp(&b.commit).then(b.direct.total_cmp(&a.direct)));
    marks.dedup_by_key(|mark| mark.commit);
    marks
}
