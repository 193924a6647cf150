//! The past of a revision's files: its commits, and the tracker's reports that they fixed.

use super::{FixedReport, Past, Result};
use crate::fixes::cite;
use crate::git::{ChangesByCommit, Repository};
use crate::history::{History, Options, Whereabouts};
use crate::types::{CitedFix, FileChange, ObjectId, SkipReason, Skipped, Window};
use bstr::BString;
use foldhash::{HashMap, HashSet};

/// How many commits are read by default.
const DEPTH: usize = 3000;
const DAY: f32 = 86_400.0;

/// Reads pasts, and remembers what each commit changed, since the revisions of one backtest share most commits.
pub(super) struct Archive<'a> {
    pub repo: &'a Repository,
    pub options: &'a Options,
    reports: &'a [FixedReport],
    changes: HashMap<ObjectId, Vec<FileChange>>,
}

/// The past of some files.
pub(super) struct Record {
    pub history: History,
    /// The changes to at least one of the files, the newest first.
    pub past: Vec<Past>,
    /// The commit of each.
    pub commits: Vec<CitedFix>,
    /// How many of the tracker's reports are among them.
    pub reports: usize,
    /// Files that may have been renamed, but whose content the clone lacks.
    pub skipped: Vec<Skipped>,
}

impl<'a> Archive<'a> {
    pub fn new(repo: &'a Repository, options: &'a Options, reports: &'a [FixedReport]) -> Self {
        Self { repo, options, reports, changes: HashMap::default() }
    }

    /// The past of some of a revision's files.
    pub fn read(&mut self, rev: ObjectId, paths: &[BString]) -> Result<Record> {
        let depth = self.options.depth.unwrap_or(DEPTH);
        // A tracker's reports count however old they are, and only the whole history tells which are ancestors.
        let reach = if self.reports.is_empty() { depth } else { self.options.depth.unwrap_or(usize::MAX) };
        let window = self.repo.window(rev, reach)?;
        let mut reports: HashMap<usize, Vec<&FixedReport>> = HashMap::default();
        for (report, position) in fix_positions(self.reports, &window) {
            reports.entry(position).or_default().push(report);
        }
        // Which merges count is known only once they are judged. The other commits are compared meanwhile.
        let plain: Vec<_> = (0..window.commits.len().min(depth)).filter(|&it| !window.commits[it].is_merge()).collect();
        let (options, repo) = (self.options, self.repo);
        let unread =
            plain.iter().filter(|&&it| !self.changes.contains_key(&window.commits[it].id)).map(|&it| it as u32);
        let (history, compared) =
            rayon::join(|| History::of_window(window.prefix(depth), options), || repo.changes_of(&window, unread));
        let counts_as = |position: usize| history.paper.roles.get(position).and_then(|role| role.fix);
        let is_fix = |position: usize| counts_as(position) == Some(position as u32);
        let is_own_change = |position: usize| {
            position < depth && !window.commits[position].is_merge() && counts_as(position).is_none()
                || is_fix(position)
        };
        let positions = (0..window.commits.len()).filter(|&it| is_own_change(it) || reports.contains_key(&it));
        let positions: Vec<usize> = positions.collect();
        let skipped = self.read_changes(&window, &positions, compared?)?;

        let mut whereabouts = Whereabouts::new(paths);
        let (mut past, mut commits, mut used) = (Vec::new(), Vec::new(), 0);
        for position in positions {
            let (commit, changes) = (&window.commits[position], &self.changes[&window.commits[position].id]);
            let changed = || whereabouts.files(changes.iter().map(|change| &change.path), position >= depth);
            let age = window.commits[0].time.saturating_sub(commit.time).max(0) as f32 / DAY;
            let mut add = |text, files: Vec<usize>, is_fix| {
                let is_relevant = !files.is_empty();
                if is_relevant {
                    past.push(Past { text, files, is_fix, position, age });
                    commits.push(cite(commit));
                }
                is_relevant
            };
            let mut is_reported = false;
            for report in reports.get(&position).into_iter().flatten() {
                let named = whereabouts.files(report.files.iter(), position >= depth);
                let files = if report.files.is_empty() { changed() } else { named };
                if add(format!("{}\n{}", report.text, commit.message), files, true) {
                    (is_reported, used) = (true, used + 1);
                }
            }
            if !is_reported && is_own_change(position) {
                add(commit.message.clone(), changed(), is_fix(position));
            }
            whereabouts.go_before(changes);
        }
        Ok(Record { history, past, commits, reports: used, skipped })
    }

    /// Reads the changes of the commits that are new to it, unless they were `compared`. Renames are followed within the scope.
    fn read_changes(
        &mut self,
        window: &Window,
        positions: &[usize],
        mut compared: ChangesByCommit,
    ) -> Result<Vec<Skipped>> {
        let unread = positions.iter().filter(|&&position| !self.changes.contains_key(&window.commits[position].id));
        let positions: Vec<_> = unread.map(|&position| position as u32).collect();
        compared
            .extend(self.repo.changes_of(window, positions.iter().copied().filter(|it| !compared.contains_key(it)))?);
        let mut lists: Vec<_> =
            positions.iter().map(|position| compared.remove(position).unwrap_or_default()).collect();

        let has_both = |list: &&Vec<FileChange>| {
            list.iter().any(|change| change.old.is_none()) && list.iter().any(|change| change.new.is_none())
        };
        let movable = lists.iter().filter(has_both).flatten().filter(|it| it.old.is_none() || it.new.is_none());
        let mut outside: HashSet<BString> = movable.map(|change| change.path.clone()).collect();
        let mut inside: Vec<BString> = outside.iter().cloned().collect();
        inside.sort_unstable();
        self.options.scope.retain(self.repo, window.commits[0].tree, &mut inside, |path| path)?;
        inside.iter().for_each(|path| _ = outside.remove(path));
        lists.iter_mut().for_each(|list| list.retain(|change| !outside.contains(&change.path)));

        let mut skipped = Vec::new();
        for (position, comparison) in positions.into_iter().zip(self.repo.find_renames(lists, |_| true)?) {
            skipped.extend(comparison.missing.into_iter().map(|path| Skipped { path, reason: SkipReason::Missing }));
            self.changes.insert(window.commits[position as usize].id, comparison.changes);
        }
        Ok(skipped)
    }
}

/// The reports whose fix is one of the window's commits, each with that commit's position.
pub(super) fn fix_positions<'a>(reports: &'a [FixedReport], window: &Window) -> Vec<(&'a FixedReport, usize)> {
    if reports.is_empty() {
        return Vec::new();
    }
    let mut ids: Vec<(ObjectId, usize)> = window.commits.iter().map(|commit| commit.id).zip(0..).collect();
    ids.sort_unstable();
    let find = |report: &'a FixedReport| {
        let first = ids.partition_point(|(id, _)| id.to_string() < report.fix);
        let mut found = ids[first..].iter().take_while(|(id, _)| id.to_string().starts_with(&report.fix));
        // An ambiguous abbreviation names no commit.
        found.next().filter(|_| found.next().is_none()).map(|&(_, position)| (report, position))
    };
    reports.iter().filter_map(find).collect()
}
