//! A heat map as one page that needs nothing else.
//!
//! The markup is fixed. All that comes from the repository is JSON, which the script only ever inserts as text.

mod data;

use std::io::{self, Write};

use base64::Engine;
use sha2::{Digest, Sha256};

use crate::output::Links;
use crate::scan::{HeatMap, Unit};

/// Source is embedded only as far as the page stays within this size.
pub const PAGE_BYTES: usize = 4_500_000;

const BODY: &str = include_str!("body.html");
const STYLE: &str = concat!(include_str!("theme.css"), include_str!("page.css"));
/// The files share one scope, as modules cannot import each other within a page.
const SCRIPT: &str = concat!(
    include_str!("data.js"),
    include_str!("address.js"),
    include_str!("widgets.js"),
    include_str!("treemap.js"),
    include_str!("ranking.js"),
    include_str!("source.js"),
    include_str!("evidence.js"),
    include_str!("page.js"),
);

/// Writes the page, which opens with one of its lists.
pub fn page(map: &HeatMap, list: Unit, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    // A browser hashes after dropping the carriage returns that a checkout on Windows adds.
    let [body, style, script] = [BODY, STYLE, SCRIPT].map(|text| text.replace('\r', ""));
    let head = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"referrer\" content=\"no-referrer\">\n\
         <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n\
         <title>Heat map</title>\n<style>{style}</style>\n{body}",
        policy(&style, &script)
    );
    let tail = format!("<script type=\"module\">{script}</script>\n</html>\n");

    let mut fixes = data::PageFixes::default();
    let overview = data::overview(map, list, links, &mut fixes);
    let sources = map.by_prominence.iter().filter_map(|&index| {
        Some(block(&format!("source-{index}"), &data::source(map, &map.files[index], &mut fixes)?))
    });
    let mut sources = sources.collect::<io::Result<Vec<_>>>()?;
    let mut parts = vec![head, block("overview", &overview)?, block("fixes", &fixes.list(map, links))?];

    let mut room = PAGE_BYTES.saturating_sub(parts.iter().map(String::len).sum::<usize>() + tail.len());
    sources.retain(|source| room.checked_sub(source.len()).map(|left| room = left).is_some());
    parts.extend(sources);
    parts.push(tail);
    parts.iter().try_for_each(|part| out.write_all(part.as_bytes()))
}

/// Allows this style and this script, and nothing else: no request, and no way from a string to markup.
fn policy(style: &str, script: &str) -> String {
    let [style, script] = [style, script].map(|text| base64::prelude::BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    )
}

/// A value as an inert element. Without a `<`, nothing in it can end the element or start a comment.
fn block(id: &str, value: &impl serde::Serialize) -> io::Result<String> {
    let json = serde_json::to_string(value)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n"))
}
