//! Markdown, for step summaries and comments.
//!
//! Untrusted text appears only in code spans, and never at the start of a line, where GitLab looks for quick actions.

use std::io::{self, Write};

use super::escape::code;
use super::{Links, wording};
use crate::analysis::Review;
use crate::findings::{CitedFix, Finding};

/// The most bytes of findings, and of skipped files, in a page. GitHub drops a step summary over 1 MiB.
const PAGE_PART_BYTES: usize = 500_000;

/// Writes a review as a page.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## linespots\n\n{}", wording::tally(review))?;
    let sections = fitting(review.shown().iter().map(|finding| section(finding, links)), PAGE_PART_BYTES);
    let notes = wording::notes_after(review, sections.len());
    let mut skipped = fitting(wording::skipped_with(&review.basis, code), PAGE_PART_BYTES);
    if let unlisted @ 1.. = review.basis.skipped.len() - skipped.len() {
        skipped.push(format!("Skipped {}.", wording::count(unlisted, "more file", "more files")));
    }
    sections.iter().chain(&notes).chain(&skipped).try_for_each(|block| writeln!(out, "\n{block}"))
}

/// The first blocks that fit into `bytes`, with a blank line after each.
pub fn fitting(blocks: impl IntoIterator<Item = String>, bytes: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |block: &String| {
        used += block.len() + 2;
        used <= bytes
    };
    blocks.into_iter().take_while(fits).collect()
}

/// A finding under a heading that says where it is.
pub fn section(finding: &Finding, links: Option<&Links>) -> String {
    format!("### {}\n\n{}", wording::place(finding, code), comment(finding, links))
}

/// A fix on one line, linked if there are links.
pub(super) fn citation(fix: &CitedFix, links: Option<&Links>) -> String {
    let id = match links {
        Some(links) => format!("[`{}`]({})", fix.id.short(), links.commit(fix.id)),
        None => format!("`{}`", fix.id.short()),
    };
    format!("{id} {} {}", fix.date(), code(fix.subject.as_bytes()))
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
