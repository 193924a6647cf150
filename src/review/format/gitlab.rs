//! GitLab's Code Quality report, which needs no token.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{fingerprint, wording};
use crate::output::Links;
use crate::output::escape::{code, plain};
use crate::output::wording::skipped_with;
use crate::review::{Finding, FindingKind, Review};

/// Writes an entry for each finding shown and each file skipped.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let mut entries = Vec::new();
    for (finding, fingerprint) in review.shown().iter().zip(fingerprint::distinct(review.shown())) {
        let mut description = describe(finding, links);
        // The format has no place for a remark on the whole report.
        if entries.len() + 1 == review.shown().len() && review.omitted() > 0 {
            description = format!("{description} {}", wording::omitted(review.omitted()));
        }
        let (first, last) = finding.span();
        entries.push(json!({
            "check_name": format!("linespots/{}", finding.kind.name()),
            "description": description,
            "fingerprint": fingerprint,
            "severity": match finding.kind {
                FindingKind::UndoneFix => "major",
                FindingKind::Hotspot => "minor",
            },
            "location": location(&finding.path, first, last),
        }));
    }
    for (file, description) in review.coverage.skipped.iter().zip(skipped_with(&review.coverage, code)) {
        entries.push(json!({
            "check_name": "linespots/skipped",
            "description": description,
            "fingerprint": fingerprint::digest(&[&file.path]),
            "severity": "info",
            "location": location(&file.path, 1, 1),
        }));
    }
    writeln!(out, "{:#}", Value::Array(entries))
}

fn describe(finding: &Finding, links: Option<&Links>) -> String {
    let evidence = wording::evidence(finding, |fix| wording::citation(fix, links, code));
    format!("{}. {} ({})", wording::headline(finding), wording::next_step(finding, code), evidence.join(" | "))
}

/// GitLab wants a line even in a deleted file.
fn location(path: &[u8], first: u32, last: u32) -> Value {
    json!({ "path": plain(path), "lines": { "begin": first.max(1), "end": last.max(1) } })
}
