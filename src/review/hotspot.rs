//! Measuring the history of fixes at a site, and choosing the fixes to cite.

use bstr::ByteSlice;

use super::changed_file::CodeHunk;
use super::{Breadths, ChangedFile};
use crate::history::{Mark, Run, Timeline};
use crate::lang::is_import;
use crate::score::{Heat, HeatSignal};
use crate::types::{CONTEXT, Edit};

/// One line with its context.
const HUNK_LINES: f64 = (2 * CONTEXT + 1) as f64;
/// How many of a site's lines a fix must have marked, to be cited.
const CITED_LINES: f64 = 2.5;
/// A single fix is evidence enough if fewer commits than this have followed it.
const RECENT_COMMITS: u32 = 250;
/// How many recent fixes of the very lines make a hotspot whatever else is known.
const REFIXES: f64 = 1.3;
/// A fix of more files than this is weaker evidence for each.
const NARROW_FIX_FILES: f64 = 4.0;
/// A fix of this many lines of a file says half as much about each as a tiny one.
const LARGE_FIX_LINES: f64 = 50.0;
const SMALL_FIX_LINES: f64 = 15.0;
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

/// Measures the sites of one change.
pub(super) struct Gauge<'a> {
    timeline: &'a Timeline,
    breadths: &'a Breadths,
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
    pub fn new(timeline: &'a Timeline, breadths: &'a Breadths) -> Self {
        let all: f64 = (0..timeline.roles.len() as u32).map(|position| decay(position, FIX_HALF_LIFE)).sum();
        let rate = |counts: &dyn Fn(&u32) -> bool| {
            timeline.fixes().filter(counts).map(|fix| decay(fix, FIX_HALF_LIFE)).sum::<f64>() / all + LEAST_FIX_RATE
        };
        let firm_fix_rate = rate(&|&fix| !timeline.roles[fix as usize].is_tentative);
        Self { timeline, breadths, fix_rate: rate(&|_| true), firm_fix_rate }
    }

    /// A site's heat, and the positions of the fixes to cite for it.
    pub fn measure(&self, file: &ChangedFile, code_hunk: &CodeHunk) -> (Heat, Vec<u32>) {
        let (blame, commits) = (&file.past.blame, &file.past.commits);
        let marks = blame.mean(code_hunk.old.clone());
        let replaced = replaced_marks(file, &code_hunk.edits);
        let sum = |marks: &[Mark], of_fixes: bool, half_life: f64, value: &dyn Fn(&Mark) -> f64| -> f64 {
            let chosen = marks.iter().filter(|mark| self.timeline.is_fix(mark.commit) == of_fixes);
            chosen.map(|mark| value(mark) * decay(mark.commit, half_life)).sum()
        };
        let visited = |half_life: f64, only_fixes: bool| -> f64 {
            let chosen = commits.iter().filter(|visit| !only_fixes || self.timeline.is_fix(visit.commit));
            chosen.map(|visit| decay(visit.commit, half_life)).sum()
        };
        let focus = |mark: &Mark| mark.share / (1.0 + lines_changed(file, mark.commit) / LARGE_FIX_LINES);
        let rarity = USUAL_FIX_RATE / self.fix_rate;
        let code_lines = code_hunk.edits.iter().map(|edit| code_lines(file, edit)).sum::<usize>();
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

        // A site in a file of a few lines counts as much as a hunk with its context, and so does a long one.
        let lines = |mark: &Mark| (mark.share * HUNK_LINES.max(code_hunk.old.len() as f64)).min(HUNK_LINES);
        let is_cited = |mark: &&Mark| {
            self.timeline.is_fix(mark.commit) && lines(mark) * self.strength(file, mark.commit) >= CITED_LINES
        };
        let fixes: Vec<_> = marks.iter().filter(is_cited).map(|mark| mark.commit).collect();
        let refixes =
            sum(&replaced, true, FIX_HALF_LIFE, &|mark| f64::from(mark.direct) * self.strength(file, mark.commit));
        let heat = Heat {
            signals: HeatSignal::ALL.map(|signal| value(signal) as f32),
            has_evidence: code_lines > 0 && matches!(fixes[..], [_, _, ..] | [..RECENT_COMMITS]),
            is_refixed: refixes >= REFIXES && fixes.len() > 1,
        };
        (heat, fixes)
    }

    /// How much a fix says about each line that it touched, from 0 to 1.
    fn strength(&self, file: &ChangedFile, fix: u32) -> f64 {
        let (files, lines) = (self.breadths.get(&fix).map_or(1.0, |&files| files as f64), lines_changed(file, fix));
        // Faint hints in a message are believed only of a small diff.
        if self.timeline.roles[fix as usize].is_tentative && (files > NARROW_FIX_FILES || lines > SMALL_FIX_LINES) {
            return 0.0;
        }
        (NARROW_FIX_FILES / files).min(LARGE_FIX_LINES / lines).min(1.0).sqrt()
    }

    /// The old line of a site on which fixes weigh most.
    pub fn focus(&self, file: &ChangedFile, code_hunk: &CodeHunk) -> u32 {
        let weight = |run: &Run| -> f64 {
            let fixes = run.marks().iter().filter(|mark| self.timeline.is_fix(mark.commit));
            fixes.map(|mark| mark.share + f64::from(mark.direct)).sum()
        };
        let hottest = file.past.blame.runs_in(&code_hunk.old).iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
        hottest.map_or(0, |run| run.lines.start).max(code_hunk.old.start)
    }
}

/// How many lines of a file a commit removed and added. That is not known for code that moved here later.
fn lines_changed(file: &ChangedFile, commit: u32) -> f64 {
    let commits = &file.past.commits;
    commits
        .binary_search_by_key(&commit, |visit| visit.commit)
        .map_or(LARGE_FIX_LINES, |index| commits[index].lines.into())
}

/// Each commit's strongest direct mark on the lines that an edit replaces, or is inserted between.
fn replaced_marks(file: &ChangedFile, edits: &[Edit]) -> Vec<Mark> {
    let of_edit = |edit: &Edit| file.past.blame.mean(file.widened(&edit.old, edit.old.is_empty().into()));
    let mut marks: Vec<_> = edits.iter().flat_map(of_edit).collect();
    marks.sort_by(|a, b| a.commit.cmp(&b.commit).then(b.direct.total_cmp(&a.direct)));
    marks.dedup_by_key(|mark| mark.commit);
    marks
}

/// How many lines an edit adds, other than blanks, comments, punctuation and imports.
fn code_lines(file: &ChangedFile, edit: &Edit) -> usize {
    let index = file
        .reading
        .edits
        .partition_point(|other| (other.old.start, other.new.start) < (edit.old.start, edit.new.start));
    let is_code = |line: &&[u8]| line.iter().any(u8::is_ascii_alphanumeric) && !is_import(line);
    file.reading.code[index][1].lines().filter(is_code).count()
}
