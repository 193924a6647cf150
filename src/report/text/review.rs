//! A review, in the manner of a compiler.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{BOLD, GUTTER, citation, history, location, one_line, skipped};
use crate::analysis::Review;
use crate::findings::{Finding, Kind, Touch};
use crate::report::{Links, escape, wording};

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
/// How many lines of each side, and how many fixes, a finding shows.
const MAX_ROWS: usize = 8;

/// Writes the findings and a closing line.
pub fn review(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    findings(review, links, out)?;
    let files = wording::count(review.files, "changed file", "changed files");
    match review.findings.len() {
        _ if review.files == 0 && review.basis.skipped.is_empty() => {
            writeln!(out, "Nothing to review: no source file has changed since {}.", review.basis.rev.short())?;
        }
        0 => writeln!(out, "No findings in {files}, going by {}.", history(&review.basis))?,
        count => {
            let found = wording::count(count, "finding", "findings");
            writeln!(out, "{found} in {files}, going by {}.", history(&review.basis))?;
        }
    }
    wording::notes(review).iter().try_for_each(|note| writeln!(out, "{note}"))?;
    skipped(&review.basis, out)
}

/// Writes just the findings that are to be given in full.
pub fn findings(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    review.shown().iter().try_for_each(|finding| write_finding(finding, links, out))
}

fn write_finding(finding: &Finding, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let colour = if finding.kind == Kind::UndoneFix { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    let headline = wording::headline(finding);
    let (kind, rest) = headline.split_once(':').unwrap_or_default();
    writeln!(out, "{colour}{kind}{colour:#}{BOLD}:{rest}{BOLD:#}")?;
    let width = finding.lines.end.to_string().len();
    let gutter = |number: &str, sign: &str| format!("{GUTTER}{number:>width$} {sign}{GUTTER:#}");
    writeln!(out, "{GUTTER}{:width$}-->{GUTTER:#} {}", "", location(&finding.path, &finding.lines))?;
    writeln!(out, "{}", gutter("", "|"))?;

    let (old, new) = (&finding.snippet.old, &finding.snippet.new);
    let is_kept = |line| finding.touch == Touch::Writes && new.contains(line);
    let removed = old.iter().filter(|line| !is_kept(line)).map(|line| (String::new(), "-", REMOVED, line));
    let present = (finding.lines.start + 1..).zip(new).map(|(number, line)| {
        let is_added = finding.touch == Touch::Writes && !old.contains(line);
        if is_added { (number.to_string(), "+", ADDED, line) } else { (number.to_string(), " ", Style::new(), line) }
    });
    for rows in [removed.collect::<Vec<_>>(), present.collect()] {
        for (number, sign, style, line) in rows.iter().take(MAX_ROWS) {
            writeln!(
                out,
                "{} {style}{}{style:#}",
                gutter(number, "|"),
                format!("{sign} {}", one_line(line)).trim_end()
            )?;
        }
        if rows.len() > MAX_ROWS {
            writeln!(out, "{}   …", gutter("", "|"))?;
        }
    }
    writeln!(out, "{}", gutter("", "|"))?;
    for fix in finding.fixes.iter().take(MAX_ROWS) {
        writeln!(out, "{} {}", gutter("", "="), citation(fix))?;
    }
    if finding.fixes.len() > MAX_ROWS {
        writeln!(out, "{} and {} more", gutter("", "="), finding.fixes.len() - MAX_ROWS)?;
    }
    if let (Some(links), Some(last)) = (links, finding.fixes.first()) {
        writeln!(out, "{} {BOLD}see{BOLD:#}: {}", gutter("", "="), links.commit(last.id))?;
    }
    writeln!(out, "{} {BOLD}help{BOLD:#}: {}\n", gutter("", "="), wording::next_step(finding, escape::plain))
}
