//! What pages and comments in Markdown share.

use super::Links;
use super::escape::code;
use crate::types::CitedFix;

/// The first blocks that fit into `bytes`, with a blank line after each.
pub fn fitting(blocks: impl IntoIterator<Item = String>, bytes: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |block: &String| {
        used += block.len() + 2;
        used <= bytes
    };
    blocks.into_iter().take_while(fits).collect()
}

/// A fix on one line, linked if there are links.
pub fn citation(fix: &CitedFix, links: Option<&Links>) -> String {
    let id = match links {
        Some(links) => format!("[`{}`]({})", fix.id.short(), links.commit(fix.id)),
        None => format!("`{}`", fix.id.short()),
    };
    format!("{id} {} {}", fix.date(), code(fix.subject.as_bytes()))
}
