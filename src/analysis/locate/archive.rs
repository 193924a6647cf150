//! The past of a revision's files: its commits, and the tracker's reports that they fixed.

use bstr::BString;
use foldhash::{HashMap, HashSet};

use crate::analysis::history::timeline;
use crate::analysis::{Options, Result, footprints};
use crate::findings::CitedFix;
use crate::git::Repository;
use crate::locate::{FixedReport, Past};
use crate::model::{FileChange, ObjectId, SkipReason, Skipped, Window, file_name};
use crate::score::Timeline;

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
    pub timeline: Timeline,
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
        let timeline = timeline(window.prefix(depth), &self.options.detection, &HashSet::default());
        let counts_as = |position: usize| timeline.causes.get(position).and_then(|cause| cause.fix);
        let is_fix = |position: usize| counts_as(position) == Some(position as u32);
        let is_own_change = |position: usize| {
            position < depth && !window.commits[position].is_merge() && counts_as(position).is_none()
                || is_fix(position)
        };
        let positions = (0..window.commits.len()).filter(|&it| is_own_change(it) || reports.contains_key(&it));
        let positions: Vec<usize> = positions.collect();
        let skipped = self.read_changes(&window, &positions)?;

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
                    commits.push(CitedFix::new(commit));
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
        Ok(Record { timeline, past, commits, reports: used, skipped })
    }

    /// Reads the changes of the commits that are new to it. Renames are followed within the scope.
    fn read_changes(&mut self, window: &Window, positions: &[usize]) -> Result<Vec<Skipped>> {
        let unread = positions.iter().filter(|&&position| !self.changes.contains_key(&window.commits[position].id));
        let footprints = footprints::read(self.repo, window, unread.map(|&position| position as u32))?;
        let (positions, mut lists): (Vec<u32>, Vec<Vec<FileChange>>) = footprints.into_iter().unzip();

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

/// Which of the present files an earlier path stands for.
struct Whereabouts<'a> {
    by_path: HashMap<&'a [u8], usize>,
    /// `None` for a name that several files share.
    by_name: HashMap<&'a [u8], Option<usize>>,
}

impl<'a> Whereabouts<'a> {
    fn new(paths: &'a [BString]) -> Self {
        let mut by_name = HashMap::default();
        for (file, path) in paths.iter().enumerate() {
            by_name.entry(file_name(path)).and_modify(|sole| *sole = None).or_insert(Some(file));
        }
        Self { by_path: paths.iter().map(|path| &path[..]).zip(0..).collect(), by_name }
    }

    /// Steps back over a commit's renames.
    fn go_before(&mut self, changes: &'a [FileChange]) {
        let source = |it: &'a FileChange| Some((&it.renamed_from.as_ref()?[..], *self.by_path.get(&it.path[..])?));
        let sources: Vec<_> = changes.iter().filter_map(source).collect();
        self.by_path.extend(sources);
    }

    /// Beyond the commits whose renames were read, a path that is gone stands for the only file of its name.
    fn files<'b>(&self, paths: impl Iterator<Item = &'b BString>, is_beyond: bool) -> Vec<usize> {
        let by_name = |path| *self.by_name.get(file_name(path)).filter(|_| is_beyond)?;
        let find = |path: &'b BString| self.by_path.get(&path[..]).copied().or_else(|| by_name(path));
        let mut files: Vec<usize> = paths.filter_map(find).collect();
        files.sort_unstable();
        files.dedup();
        files
    }
}
