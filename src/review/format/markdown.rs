//! Markdown, for step summaries and comments.
//!
//! Untrusted text appears only in code spans and blocks, and never at the start of a line, where GitLab looks for quick actions.

use super::wording;
use crate::output::Links;
use crate::output::escape::{code, long_code};
use crate::output::markdown::{citation, diff_block, fitting};
use crate::output::wording::{count, skipped_with};
use crate::review::{Finding, Review};
use crate::types::Evidence;
use std::io::{self, Write};

/// The most bytes of findings, of skipped files and of notes in a page. GitHub drops a step summary over 1 MiB.
const PAGE_PART_BYTES: usize = 450_000;
const NOTES_BYTES: usize = 100_000;

/// Writes a review as a page.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## linespots\n\n{}.", wording::tally(review, &code))?;
    let sections = fitting(review.shown().iter().map(|finding| section(finding, links)), PAGE_PART_BYTES);
    let notes =
        fitting([wording::notes(review, sections.len(), &code), wording::asides(review, &code)].concat(), NOTES_BYTES);
    let mut skipped = fitting(skipped_with(&review.coverage, code), PAGE_PART_BYTES);
    if let unlisted @ 1.. = review.coverage.skipped.len() - skipped.len() {
        skipped.push(format!("Skipped {}.", count(unlisted, "more file", "more files")));
    }
    sections.iter().chain(&notes).chain(&skipped).try_for_each(|block| writeln!(out, "\n{block}"))
}

/// A finding under a heading that says where it is.
pub fn section(finding: &Finding, links: Option<&Links>) -> String {
    format!("### {}\n\n{}", wording::place(&finding.path, &finding.lines, &code), comment(finding, links))
}

/// A finding as a comment on its lines: what the change does, each fix with its reason, and what to do.
pub fn comment(finding: &Finding, links: Option<&Links>) -> String {
    let (listed, rest) = wording::listed_fixes(finding);
    let mut blocks = vec![format!("**This {}.**", wording::deed(finding, &code))];
    blocks.extend(listed.iter().map(|evidence| fix(evidence, links)).chain(rest));
    blocks.push(wording::advice(finding, &code).join(" "));
    blocks.join("\n\n")
}

fn fix(Evidence { fix, patch, .. }: &Evidence, links: Option<&Links>) -> String {
    let reason = fix.reason.as_ref().map(|reason| format!("\n> {}", long_code(reason.as_bytes()))).unwrap_or_default();
    let changed = count(patch.iter().filter(|line| !line.starts_with(b" ")).count(), "line", "lines");
    let folded = format!("\n\n<details><summary>The fix ({changed})</summary>\n\n{}\n\n</details>", diff_block(patch));
    citation(fix, links) + &reason + if patch.is_empty() { "" } else { &folded }
}
