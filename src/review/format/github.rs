//! GitHub Actions annotations: workflow commands, which need no token.

use std::io::{self, Write};

use super::wording;
use crate::output::Links;
use crate::output::escape::{brief, plain};
use crate::output::wording::skipped;
use crate::review::{Finding, Review};

/// The runner drops a step's warnings after the tenth.
const MAX_ANNOTATIONS: usize = 10;

/// Writes the annotations, and a line for the log.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    annotate(review, links, out)?;
    writeln!(out, "{}.", wording::tally(review, &plain))?;
    wording::asides(review, &plain).iter().try_for_each(|aside| writeln!(out, "{aside}"))
}

/// Writes a warning for each of the best findings, and a notice for all else that a reader must know.
pub fn annotate(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let shown = &review.shown()[..review.shown().len().min(MAX_ANNOTATIONS)];
    for finding in shown {
        let lines = match finding.span() {
            (0, _) => String::new(),
            (first, last) => format!(",line={first},endLine={last}"),
        };
        let (file, title) = (property(&plain(&finding.path)), property(wording::title(finding)));
        writeln!(out, "::warning file={file}{lines},title={title}::{}", data(&message(finding, links)))?;
    }
    for note in wording::notes(review, shown.len(), &plain).iter().chain(&skipped(&review.coverage)) {
        writeln!(out, "::notice title=linespots::{}", data(note))?;
    }
    Ok(())
}

/// The log shows only the message, so it repeats the title and the place.
fn message(finding: &Finding, links: Option<&Links>) -> String {
    format!(
        "{} ({}).\n- {}\n{}",
        wording::headline(finding, &brief),
        wording::place(&finding.path, &finding.lines, &brief),
        wording::evidence(finding, |fix| wording::citation(fix, links, &brief), &plain).join("\n- "),
        wording::advice(finding, &brief).join(" ")
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
