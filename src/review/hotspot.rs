//! Noticing that a change rewrites what a fix wrote.
//!
//! Most such edits keep the fix in another form, and no one sign tells the others. So signs give points.
//! `docs/findings.md` tells how they were chosen, and how little they can tell.

use foldhash::HashMap;

use super::Action;
use super::acknowledged::OwnCommits;
use super::candidate::Candidate;
use super::changed_code::ChangedCode;
use super::overlap::{Overlap, SHORT_EDIT, overlaps};
use super::real_fixes::may_be_real;
use crate::fixes::{is_release, is_removal, is_tidying, mends_no_behaviour, names_harm};
use crate::history::{Grounds, LineFix};

/// The points that make a hotspot.
pub(super) const ENOUGH: i32 = 5;
/// The points that leave no doubt that the lines matter to the fix, even if that did much else.
pub(super) const STRONG: i32 = 7;
/// One fix that replaces another often brings the older bug back. A change can add no other points.
const CHANGE_IS_FIX: i32 = 1;
/// For three months, a fix is fresh.
const FRESH_SECONDS: i64 = 90 * 86_400;
/// A line that took this many of the window's fixes is fragile.
const FRAGILE_FIXES: usize = 3;
/// With this share of its names and operators, a fix is largely gone.
const LARGE_SHARE: f64 = 0.3;
/// A comment that loses this many words is deleted, and not just reworded.
const COMMENT_WORDS: usize = 3;

/// The places where a change edits fixes, if their points so far may be enough. `now` is the time of its base.
pub(super) fn find<'a>(code: &ChangedCode<'a>, fixes: &'a [LineFix], now: i64) -> Vec<Candidate<'a>> {
    let overlaps: Vec<_> = fixes.iter().filter(|fix| may_be_real(fix)).flat_map(|fix| overlaps(code, fix)).collect();
    let crowding = Crowding::of(&overlaps, now);
    let candidate = |overlap: &Overlap<'a>| {
        let (fix, file, score) = (overlap.fix, overlap.lines[0].query, overlap.lost_share());
        let points = points(code, overlap, &crowding, score);
        Candidate { action: Action::Rewrites, fix, file, old_lines: overlap.old_lines(), score, points }
    };
    overlaps.iter().map(candidate).filter(|it| it.points + CHANGE_IS_FIX >= ENOUGH).collect()
}

fn points(code: &ChangedCode, overlap: &Overlap, crowding: &Crowding, share: f64) -> i32 {
    let fix = overlap.fix;
    let signs = [
        (overlap.restores_line(), 2),
        (overlap.overwrites(), 2),
        (overlap.loses_name(), 1),
        (share >= LARGE_SHARE, 1),
        // Code that is kept keeps its comment.
        (overlap.lost_comment_words(code) >= COMMENT_WORDS, 2),
        (overlap.edit.old.len() > SHORT_EDIT, 1),
        (overlap.condition().is_some(), 1),
        (crowding.is_fresh(fix) && overlap.alters_condition(), 1),
        (crowding.is_contested(overlap), 3),
        (crowding.is_fragile(overlap), 4),
        (fix.position.is_some(), 1),
        (names_harm(&fix.commit.message), 1),
        (fix.grounds < Grounds::Title && !crowding.is_fresh(fix), -1),
        (fix.grounds == Grounds::Hints, -1),
        (mends_no_behaviour(&fix.commit.message), -3),
    ];
    signs.iter().map(|&(applies, points)| i32::from(applies) * points).sum()
}

/// Adds the points for what the change says of itself, and drops the hotspots that have too few.
pub(super) fn keep(candidates: &mut Vec<Candidate>, own: &OwnCommits) {
    // Whoever tidies or removes means what they do.
    let is_meant = own.all_say(is_tidying) || own.all_say(is_removal);
    let bonus = CHANGE_IS_FIX * i32::from(own.is_fix) - 2 * i32::from(is_meant);
    let is_release = own.all_say(is_release);
    candidates.retain_mut(|candidate| {
        candidate.points += bonus;
        candidate.action != Action::Rewrites || candidate.points >= ENOUGH && !is_release
    });
}

/// How many of the window's fixes meet in the edited lines.
struct Crowding {
    now: i64,
    /// By file and line.
    fixes_of_line: HashMap<(usize, u32), usize>,
    /// By file and the edit's first line.
    fresh_fixes_of_edit: HashMap<(usize, u32), usize>,
}

impl Crowding {
    fn of(overlaps: &[Overlap], now: i64) -> Self {
        let mut crowding = Self { now, fixes_of_line: HashMap::default(), fresh_fixes_of_edit: HashMap::default() };
        for overlap in overlaps.iter().filter(|it| it.fix.position.is_some()) {
            overlap.lines.iter().for_each(|it| *crowding.fixes_of_line.entry((it.query, it.now)).or_default() += 1);
            let is_fresh = crowding.is_fresh(overlap.fix);
            *crowding.fresh_fixes_of_edit.entry(place(overlap)).or_default() += usize::from(is_fresh);
        }
        crowding
    }

    fn is_fresh(&self, fix: &LineFix) -> bool {
        fix.position.is_some() && self.now - fix.commit.time < FRESH_SECONDS
    }

    /// Whether the edit overwrites a fresh fix, and meets another.
    fn is_contested(&self, overlap: &Overlap) -> bool {
        overlap.overwrites() && self.is_fresh(overlap.fix) && self.fresh_fixes_of_edit.get(&place(overlap)) > Some(&1)
    }

    fn is_fragile(&self, overlap: &Overlap) -> bool {
        let mut counts = overlap.lines.iter().filter_map(|it| self.fixes_of_line.get(&(it.query, it.now)));
        overlap.edit.old.len() < SHORT_EDIT && counts.any(|&fixes| fixes >= FRAGILE_FIXES)
    }
}

fn place(overlap: &Overlap) -> (usize, u32) {
    (overlap.lines[0].query, overlap.edit.old.start)
}
