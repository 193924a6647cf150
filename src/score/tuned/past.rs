//! The signals that come from the past of a file and its lines.

use super::content::LineShape;
use super::{RepositoryStats, Signal, Signals, smooth};
use crate::history::FilePast;

/// Over how many lines the marks of fixes, and of all changes, fade by half.
const FIX_REACH: f32 = 10.0;
const CHANGE_REACH: f32 = 3.0;
/// The size that stands in for a commit that changed the line in another file, before it moved here.
const USUAL_SIZE: u32 = 30;
/// From this share of all fixes on, a line's own record outweighs what is usual for lines like it.
const TELLING_SHARE: f32 = 0.1;

/// The least that counts as something: a tenth of a fresh commit, and a hundredth once it is spread over lines.
const COMMIT_UNIT: f32 = 0.1;
const LINE_UNIT: f32 = 0.01;

/// A count on a log scale that is 0 at 0, and nearly linear up to `unit`.
fn log(count: f32, unit: f32) -> f32 {
    if count == 0.0 { 0.0 } else { (1.0 + count / unit).ln() }
}

pub(super) fn describe_file(stats: &RepositoryStats, past: &FilePast, signals: &mut Signals) {
    let commits = || past.commits.iter().map(|visit| &stats.commits[visit.commit as usize]);
    signals[Signal::FileFixes] = log(commits().map(|weights| weights.fix).sum(), COMMIT_UNIT);
    signals[Signal::FileChanges] = log(commits().map(|weights| weights.inverse).sum(), COMMIT_UNIT);
}

pub(super) fn describe_lines(stats: &RepositoryStats, past: &FilePast, lines: &[LineShape], signals: &mut [Signals]) {
    // 1 for a commit that replaced one line. A large one says less about each of its lines.
    let focus = |commit: u32| {
        let visit = past.commits.binary_search_by_key(&commit, |visit| visit.commit);
        2.0 / (visit.map_or(USUAL_SIZE, |index| past.commits[index].lines) as f32 + 2.0).sqrt()
    };
    let (mut near_fixes, mut near_changes) = (vec![0.0; lines.len()], vec![0.0; lines.len()]);
    for run in past.blame.runs_in(&(0..lines.len() as u32)) {
        let [mut near_fix, mut near_change, mut fixes, mut changes, mut fresh] = [0.0; 5];
        for mark in run.marks() {
            let (weights, focus) = (&stats.commits[mark.commit as usize], focus(mark.commit));
            near_fix += mark.share as f32 * focus * weights.fix;
            near_change += mark.share as f32 * focus * weights.slow;
            fixes += mark.direct * focus * weights.fix;
            changes += mark.direct * focus * weights.medium;
            fresh += mark.direct * weights.fast;
        }
        let range = run.lines.start as usize..lines.len().min(run.lines.end as usize);
        near_fixes[range.clone()].fill(near_fix);
        near_changes[range.clone()].fill(near_change);
        let share = (fixes / stats.fixes.max(1.0) / TELLING_SHARE).powi(2);
        let own = [log(share, 1.0), log(changes, LINE_UNIT), log(fresh, COMMIT_UNIT)];
        for line in &mut signals[range] {
            [line[Signal::FixShare], line[Signal::LineChanges], line[Signal::FreshChanges]] = own;
        }
    }
    for (signal, marks, reach) in
        [(Signal::NearbyFixes, near_fixes, FIX_REACH), (Signal::NearbyChanges, near_changes, CHANGE_REACH)]
    {
        signals
            .iter_mut()
            .zip(smooth(&marks, lines, reach))
            .for_each(|(line, near)| line[signal] = log(near, LINE_UNIT));
    }
}
