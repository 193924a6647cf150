//! The verdict on the newest commits in plain words, and the best comments with what happened next.

use std::io::{self, Write};

use serde::Serialize;

use crate::evaluate::{FlaggedCommit, PastComment, RecentReviews, SequelKind};
use crate::output::escape;
use crate::output::json::{self, SkippedJson};
use crate::output::text::{BOLD, citation, skipped};
use crate::output::wording::{count, no_fixes};
use crate::review::FindingKind;
use crate::review::format::{text, wording};
use crate::types::{CitedFix, ObjectId};

/// Writes the verdict, and then the `top` best comments.
pub fn write(recent: &RecentReviews, top: usize, out: &mut dyn Write) -> io::Result<()> {
    let place = match recent.repository.as_str() {
        "." => String::new(),
        name => format!("In {}, ", escape::plain(name.as_bytes())),
    };
    writeln!(out, "{BOLD}{place}{}{BOLD:#}", headline(recent))?;
    let details = if recent.flagged.is_empty() { vec![why_silent(recent)] } else { tallies(&recent.flagged) };
    let notes = [acknowledged(recent), recent.is_history_cut.then(|| wording::HISTORY_CUT.to_owned())];
    details.iter().chain(notes.iter().flatten()).try_for_each(|line| writeln!(out, "{line}"))?;

    let best = recent.best(top);
    for (FlaggedCommit { commit, .. }, comment) in &best {
        writeln!(out, "\n{BOLD}On{BOLD:#} {}", citation(commit))?;
        writeln!(out, "{}", text::rendered(&comment.finding, None))?;
        writeln!(out, "{BOLD}What happened next:{BOLD:#} {}", what_happened(comment))?;
    }
    if let Some((first, _)) = best.first() {
        let id = first.commit.id.short();
        writeln!(out)?;
        if best.len() < recent.flagged.len() {
            writeln!(out, "Those are the best, and not a fair sample. --top 0 shows a comment on each commit.")?;
        }
        writeln!(out, "For a commit's whole review: linespots review --base {id}~ --head {id}")?;
    }
    skipped(&recent.coverage, out)
}

fn headline(recent: &RecentReviews) -> String {
    let Some([from, to]) = &recent.days else { return "linespots has no commit to review yet.".to_owned() };
    let commits = if recent.commits == 1 { "commit".to_owned() } else { format!("{} commits", recent.commits) };
    let days = if from == to { from.clone() } else { format!("{from} to {to}") };
    match recent.flagged.len() {
        0 => format!("linespots would not have commented on the last {commits} ({days})."),
        _ if recent.commits == 1 => format!("linespots would have commented on the last commit ({days})."),
        flagged => format!("linespots would have commented on {flagged} of the last {commits} ({days})."),
    }
}

/// Each commit counts once, under its most pressing finding.
fn tallies(flagged: &[FlaggedCommit]) -> Vec<String> {
    let width = flagged.len().to_string().len();
    let kinds = [
        (FindingKind::UndoneFix, "undid a fix"),
        (FindingKind::RemovedTest, "removed the test of a fix"),
        (FindingKind::Hotspot, "rewrote lines that a fix wrote"),
    ];
    let tally = |(kind, deed): (FindingKind, &str)| {
        let commits = flagged.iter().filter(|commit| commit.kind() == Some(kind)).count();
        (commits > 0).then(|| format!("  {commits:>width$} {deed}"))
    };
    let by = |kind| flagged.iter().filter(|commit| commit.sequel().is_some_and(|it| it.kind == kind)).count();
    let reverted = |commits| format!("{} reverted", count(commits, "was", "were"));
    let fixed = |commits| format!("{commits} needed a fix to the very lines of the comment");
    let since = match (by(SequelKind::Revert), by(SequelKind::Fix)) {
        (0, 0) => "none was reverted, or needed a fix to the lines of the comment".to_owned(),
        (reverts, 0) => reverted(reverts),
        (0, fixes) => fixed(fixes),
        (reverts, fixes) => format!("{}, and {}", reverted(reverts), fixed(fixes)),
    };
    kinds.into_iter().filter_map(tally).chain([format!("Since then, {since}.")]).collect()
}

fn why_silent(recent: &RecentReviews) -> String {
    if recent.commits == 0 {
        "A commit is reviewed against its parent, and none here has exactly one.".to_owned()
    } else if recent.in_scope == 0 {
        "No source file was edited. Check `include` and `exclude`, or try --all-files.".to_owned()
    } else if recent.coverage.fixes == 0 {
        no_fixes(&recent.coverage)
    } else {
        let fixes = count(recent.coverage.fixes, "fix", "fixes");
        let unawares = if recent.acknowledged > 0 { " unawares" } else { "" };
        let more = if recent.is_whole { "" } else { " More --changes go further back." };
        format!("It found {fixes}, and no commit undid a fix, removed its test or rewrote its lines{unawares}.{more}")
    }
}

fn acknowledged(recent: &RecentReviews) -> Option<String> {
    let commits = count(recent.acknowledged, "commit", "commits");
    (recent.acknowledged > 0).then(|| format!("It would have kept quiet on {commits} whose author knew of the fix."))
}

fn what_happened(PastComment { finding, sequel }: &PastComment) -> String {
    let Some(sequel) = sequel else {
        return match finding.kind {
            FindingKind::RemovedTest => "the commit has not been reverted.".to_owned(),
            _ => "no revert, and no fix to these lines so far.".to_owned(),
        };
    };
    let deed = match sequel.kind {
        SequelKind::Revert => "the commit was reverted",
        SequelKind::Fix => "a fix changed these lines",
    };
    let when = match sequel.days_later {
        0 => "within a day".to_owned(),
        days => format!("{} later", count(days, "day", "days")),
    };
    format!("{deed} {when}.\n  {}", citation(&sequel.commit))
}

/// The same as JSON, with every comment.
#[derive(Serialize)]
pub(super) struct RecentJson<'a> {
    repository: &'a str,
    commits: usize,
    acknowledged: usize,
    flagged: Vec<FlaggedJson<'a>>,
    shallow: bool,
    skipped: Vec<SkippedJson>,
}

#[derive(Serialize)]
struct FlaggedJson<'a> {
    #[serde(flatten)]
    commit: NamedCommitJson<'a>,
    findings: Vec<CommentJson<'a>>,
}

#[derive(Serialize)]
struct CommentJson<'a> {
    kind: FindingKind,
    path: String,
    start_line: u32,
    end_line: u32,
    message: String,
    fixes: Vec<NamedCommitJson<'a>>,
    borne_out_by: Option<SequelJson<'a>>,
}

#[derive(Serialize)]
struct SequelJson<'a> {
    kind: SequelKind,
    #[serde(flatten)]
    commit: NamedCommitJson<'a>,
}

#[derive(Serialize)]
struct NamedCommitJson<'a> {
    id: ObjectId,
    subject: &'a str,
    date: String,
}

impl<'a> NamedCommitJson<'a> {
    fn of(commit: &'a CitedFix) -> Self {
        Self { id: commit.id, subject: &commit.subject, date: commit.date() }
    }
}

impl<'a> RecentJson<'a> {
    pub fn of(recent: &'a RecentReviews) -> Self {
        let comment = |PastComment { finding, sequel }: &'a PastComment| CommentJson {
            kind: finding.kind,
            path: json::text(&finding.path),
            start_line: finding.span().0,
            end_line: finding.span().1,
            message: wording::headline(finding, &|bytes| json::text(&bytes.into())),
            fixes: finding.fixes.iter().map(|evidence| NamedCommitJson::of(&evidence.fix)).collect(),
            borne_out_by: sequel
                .as_ref()
                .map(|it| SequelJson { kind: it.kind, commit: NamedCommitJson::of(&it.commit) }),
        };
        let flagged = |it: &'a FlaggedCommit| FlaggedJson {
            commit: NamedCommitJson::of(&it.commit),
            findings: it.comments.iter().map(comment).collect(),
        };
        Self {
            repository: &recent.repository,
            commits: recent.commits,
            acknowledged: recent.acknowledged,
            flagged: recent.flagged.iter().map(flagged).collect(),
            shallow: recent.is_history_cut,
            skipped: SkippedJson::of(&recent.coverage),
        }
    }
}
