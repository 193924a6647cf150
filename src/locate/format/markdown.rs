//! Located files as Markdown, which also serves as the comment on an issue.

use super::{reasons, summary, tracker_note};
use crate::locate::{Located, Suspect, SuspectRange};
use crate::output::escape::code;
use crate::output::markdown::{citation, fitting};
use crate::output::{Links, wording};

/// GitHub refuses a comment of over 65,536 characters.
const FILES_BYTES: usize = 55_000;
const SKIPPED_BYTES: usize = 5_000;

/// A list of the files. It quotes no source, since an issue can have more readers than the code.
pub fn markdown(located: &Located, links: Option<&Links>) -> String {
    let items = (1..).zip(&located.files).map(|(rank, suspect)| item(rank, suspect, links));
    let mut blocks = vec!["### Where to look first".to_owned()];
    let mut add = |fitted: Vec<String>, total: usize, verb: &str| {
        let left = total - fitted.len();
        blocks.extend(fitted);
        blocks.extend((left > 0).then(|| format!("{verb} {}.", wording::count(left, "more file", "more files"))));
    };
    add(fitting(items, FILES_BYTES), located.files.len(), "No room for");
    add(
        fitting(wording::skipped_with(&located.coverage, code), SKIPPED_BYTES),
        located.coverage.skipped.len(),
        "Skipped",
    );
    blocks.push(summary(located));
    blocks.extend(tracker_note(located));
    blocks.join("\n\n")
}

fn item(rank: usize, suspect: &Suspect, links: Option<&Links>) -> String {
    let range = |range: &SuspectRange| format!("{}-{}", range.lines.start + 1, range.lines.end);
    let ranges: Vec<String> = suspect.ranges.iter().map(range).collect();
    let lines = if ranges.is_empty() { String::new() } else { format!(", lines {}", ranges.join(", ")) };
    let number = format!("{rank}. ");
    let fixes = suspect.similar_fixes.iter().map(|fix| format!("similar fix {}", citation(fix, links)));
    let why = reasons(suspect, code).into_iter().chain(fixes);
    let why: String = why.map(|reason| format!("\n{}- {reason}", " ".repeat(number.len()))).collect();
    format!("{number}{}{lines}{why}", code(&suspect.path))
}
