//! Markdown, for step summaries and comments.
//!
//! Untrusted text appears only in code spans, and never at the start of a line, where GitLab looks for quick actions.

use super::wording;
use crate::output::Links;
use crate::output::escape::code;
use crate::output::markdown::{citation, fitting};
use crate::output::wording::{count, skipped_with};
use crate::review::{Finding, Review};
use std::io::{self, Write};

/// The most bytes of findings, and of skipped files, in a page. GitHub drops a step summary over 1 MiB.
const PAGE_PART_BYTES: usize = 500_000;

/// Writes a review as a page.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## linespots\n\n{}", wording::tally(review))?;
    let sections = fitting(review.shown().iter().map(|finding| section(finding, links)), PAGE_PART_BYTES);
    let notes = wording::notes_after(review, sections.len());
    let mut skipped = fitting(skipped_with(&review.coverage, code), PAGE_PART_BYTES);
    if let unlisted @ 1.. = review.coverage.skipped.len() - skipped.len() {
        skipped.push(format!("Skipped {}.", count(unlisted, "more file", "more files")));
    }
    sections.iter().chain(&notes).chain(&skipped).try_for_each(|block| writeln!(out, "\n{block}"))
}

/// A finding under a heading that says where it is.
pub fn section(finding: &Finding, links: Option<&Links>) -> String {
    format!("### {}\n\n{}", wording::place(finding, code), comment(finding, links))
}

/// A finding as a comment on its lines: what was found, the evidence and the next step.
pub fn comment(finding: &Finding, links: Option<&Links>) -> String {
    format!(
        "**{}**, {}.\n\n- {}\n\n{}",
        wording::title(finding),
        wording::recency(finding),
        wording::evidence(finding, |fix| citation(fix, links)).join("\n- "),
        wording::next_step(finding, code)
    )
}
