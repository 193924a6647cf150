//! A review, in the manner of a compiler.

use std::io::{self, Write};

use annotate_snippets::{Annotation, Level, Renderer, Snippet};

use super::wording;
use crate::output::text::{citation, history, location, one_line, skipped};
use crate::output::{Links, escape};
use crate::review::{Finding, FindingKind, Review, Touch};
use crate::types::Evidence;

/// How many lines of each side a finding shows.
const MAX_ROWS: usize = 8;

/// Writes the findings and a closing line.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    findings(review, links, out)?;
    let basis = if review.files > 0 { format!(", going by {}", history(&review.coverage)) } else { String::new() };
    writeln!(out, "{}{basis}.", wording::tally(review, &escape::plain))?;
    let notes = [wording::notes(review, review.shown().len(), &escape::plain), wording::asides(review, &escape::plain)];
    notes.iter().flatten().try_for_each(|note| writeln!(out, "{note}"))?;
    skipped(&review.coverage, out)
}

/// Writes just the findings that are to be given in full.
pub fn findings(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    review.shown().iter().try_for_each(|finding| writeln!(out, "{}\n", rendered(finding, links)))
}

/// One finding, without a line end.
pub fn rendered(finding: &Finding, links: Option<&Links>) -> String {
    let (kind, rest) = (wording::title(finding), format!("this {}", wording::deed(finding, &one_line)));
    let level = if finding.kind == FindingKind::Hotspot { Level::WARNING } else { Level::ERROR };
    let snippet = Snippet::<Annotation>::source(diff(finding)).path(location(&finding.path, &finding.lines));
    let mut group = level.with_name(kind).primary_title(rest).element(snippet.line_numbering(false).fold(false));
    let note = |text: String| Level::NOTE.no_name().message(text);
    let (listed, rest) = wording::listed_fixes(finding);
    let fix = |Evidence { fix, .. }: &Evidence| {
        let reason = fix.reason.as_ref().map(|reason| format!("\"{}\"", escape::plain(reason.as_bytes())));
        let lines = [Some(citation(fix)), reason, links.map(|links| links.commit(fix.id))];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    };
    group = group.elements(listed.iter().map(fix).chain(rest).map(note));
    group = group.element(Level::HELP.message(wording::advice(finding, &escape::plain).join("\n")));
    Renderer::styled().term_width(usize::from(u16::MAX)).render(&[group])
}

/// The first of the lines that the change removes here, and of those that it adds.
fn diff(finding: &Finding) -> String {
    let (old, new) = (&finding.snippet.old, &finding.snippet.new);
    let writes = finding.touch == Touch::Writes;
    let removed = old.iter().filter(|line| !writes || !new.contains(line)).map(|line| ('-', line));
    let present = new.iter().map(|line| (if writes && !old.contains(line) { '+' } else { ' ' }, line));
    let mut rows = Vec::new();
    for side in [removed.collect::<Vec<_>>(), present.collect()] {
        rows.extend(
            side.iter().take(MAX_ROWS).map(|(sign, line)| format!("{sign} {}", one_line(line)).trim_end().to_owned()),
        );
        rows.extend((side.len() > MAX_ROWS).then(|| "  …".to_owned()));
    }
    rows.join("\n")
}
