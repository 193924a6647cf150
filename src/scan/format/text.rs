//! A scan, as a table.

use std::io::{self, Write};

use crate::output::escape;
use crate::output::text::{BOLD, DIM, history, location, one_line, score, skipped};
use crate::scan::{Scan, Spot};

/// Writes a row for each range.
pub fn ranges(scan: &Scan, spots: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    table(scan, spots, "lines", |spot| location(&spot.file.file.path, &spot.lines), out)
}

/// Writes a row for each file.
pub fn files(scan: &Scan, spots: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    table(scan, spots, "file", |spot| escape::plain(&spot.file.file.path), out)
}

fn table(scan: &Scan, spots: &[Spot], title: &str, name: fn(&Spot) -> String, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> = spots.iter().map(name).collect();
    if let Some(width) = names.iter().map(|name| name.chars().count()).max() {
        let width = width.clamp(title.len(), 72);
        writeln!(out, "{BOLD}{:>7}  {:>9}  fixes  {title:width$}  last fix{BOLD:#}", "score", "linespots")?;
        for (spot, name) in spots.iter().zip(names) {
            let evidence = scan.evidence(spot);
            write!(out, "{:>7}  {:>9}  {:>5}  ", score(spot.score), score(spot.linespots), evidence.len())?;
            match evidence.first().map(|last| &last.fix) {
                Some(fix) => {
                    writeln!(out, "{name:width$}  {DIM}{}{DIM:#} {}", fix.date(), one_line(fix.subject.as_bytes()))?
                }
                None => writeln!(out, "{name}")?,
            }
        }
        writeln!(out)?;
    }
    let model = scan.coverage.model.name();
    match spots.is_empty() {
        true => writeln!(out, "No line in scope has a {model} score, going by {}.", history(&scan.coverage))?,
        false => writeln!(out, "Scored by the {model} model, going by {}.", history(&scan.coverage))?,
    }
    skipped(&scan.coverage, out)
}
