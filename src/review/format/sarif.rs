//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{fingerprint, markdown, wording};
use crate::output::wording::skipped_with;
use crate::output::{Links, escape};
use crate::review::{Finding, FindingKind, Review};
use crate::types::CitedFix;

/// What a path must have encoded to be a relative URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Writes a log of one run.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let results = review.reported().iter().zip(fingerprint::distinct(review.reported()));
    let results: Vec<_> = results.map(|(finding, fingerprint)| result(finding, &fingerprint, links)).collect();
    let notification = |level, text| json!({ "level": level, "message": { "text": text } });
    let notes = [wording::notes(review, results.len(), &literal), wording::asides(review, &literal)]
        .concat()
        .into_iter()
        .map(|text| notification("note", text));
    let skipped = skipped_with(&review.coverage, literal).into_iter().map(|text| notification("warning", text));
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "linespots",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": FindingKind::ALL.map(rule),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notes.chain(skipped).collect::<Vec<_>>(),
            }],
            "results": results,
        }],
    });
    writeln!(out, "{log:#}")
}

fn rule(kind: FindingKind) -> Value {
    let (short, full, help) = match kind {
        FindingKind::UndoneFix => (
            "Undone fix",
            "The change takes out what a fix put in, or puts back what it took out.",
            "Read the cited fix, and check that the bug it fixed does not return.",
        ),
        FindingKind::RemovedTest => (
            "Removed test",
            "The change deletes or disables the test that came with a fix.",
            "Read the cited fix, and check that another test covers its bug.",
        ),
        FindingKind::Hotspot => (
            "Hotspot",
            "The change rewrites lines that fixes wrote.",
            "Read the cited fixes, and check that the cases they fixed still work.",
        ),
    };
    json!({
        "id": kind.name(),
        "shortDescription": { "text": short },
        "fullDescription": { "text": full },
        "help": { "text": help },
        "defaultConfiguration": { "level": level(kind) },
    })
}

fn level(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::UndoneFix | FindingKind::RemovedTest => "warning",
        FindingKind::Hotspot => "note",
    }
}

fn result(finding: &Finding, fingerprint: &str, links: Option<&Links>) -> Value {
    let cite = |fix: &CitedFix| {
        let id =
            links.map_or_else(|| fix.id.short(), |links| format!("[{}]({})", fix.id.short(), links.commit(fix.id)));
        format!("{id} {} {}", fix.date(), literal(fix.subject.as_bytes()))
    };
    let text = format!(
        "{}.\n- {}\n{}",
        wording::headline(finding, &literal),
        wording::evidence(finding, cite, &literal).join("\n- "),
        wording::advice(finding, &literal).join(" ")
    );
    // Code scanning wants a line even in a deleted file.
    let (first, last) = finding.span();
    json!({
        "ruleId": finding.kind.name(),
        "level": if finding.is_security() { "error" } else { level(finding.kind) },
        "message": { "text": text, "markdown": without_placeholders(&markdown::comment(finding, links)) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": percent_encode(&finding.path, RESERVED).to_string(), "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": first.max(1), "endLine": last.max(1) },
        } }],
        "partialFingerprints": { "linespots/v1": fingerprint },
    })
}

/// Untrusted text in a message, where brackets would make a link (section 3.11.6 of the standard).
/// It is a code span too, since some viewers render every message as Markdown.
fn literal(text: &[u8]) -> String {
    without_placeholders(&escape::code(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]"))
}

/// Section 3.11.5: a single brace starts a placeholder.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
