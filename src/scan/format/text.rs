//! A scan, as a table.

use std::io::{self, Write};

use crate::output::escape;
use crate::output::text::{BOLD, DIM, history, location, one_line, score, skipped};
use crate::scan::{Scan, Spot, Unit};

/// A longer cell juts out of its column, so that one long path does not push every row's fix off the screen.
const WIDEST_COLUMN: usize = 72;

#[derive(Clone, Copy)]
enum Column {
    Score,
    Linespots,
    Fixes,
    Untested,
    Lines,
    Function,
    File,
}

impl Column {
    fn of(unit: Unit) -> &'static [Self] {
        match unit {
            Unit::Range => &[Self::Score, Self::Linespots, Self::Fixes, Self::Lines, Self::Function],
            Unit::Function => &[Self::Score, Self::Fixes, Self::Untested, Self::Function, Self::Lines],
            Unit::File => &[Self::Score, Self::Linespots, Self::Fixes, Self::File],
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Linespots => "linespots",
            Self::Fixes => "fixes",
            Self::Untested => "untested",
            Self::Lines => "lines",
            Self::Function => "function",
            Self::File => "file",
        }
    }

    fn cell(self, spot: &Spot) -> String {
        match self {
            Self::Score => score(spot.score),
            Self::Linespots => score(spot.linespots()),
            Self::Fixes => spot.fixes.len().to_string(),
            Self::Untested => spot.untested.unwrap_or_default().to_string(),
            Self::Lines => location(&spot.file.file.path, &spot.lines),
            Self::Function => one_line(spot.function.as_deref().unwrap_or_default().as_bytes()),
            Self::File => escape::plain(&spot.file.file.path),
        }
    }

    /// The title and then each spot's cell, padded to one width.
    fn padded(self, spots: &[Spot]) -> Vec<String> {
        let cells: Vec<_> = [self.title().to_owned()].into_iter().chain(spots.iter().map(|it| self.cell(it))).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).fold(0, usize::max).min(WIDEST_COLUMN);
        let is_text = matches!(self, Self::Lines | Self::Function | Self::File);
        cells
            .iter()
            .map(|cell| if is_text { format!("{cell:width$}  ") } else { format!("{cell:>width$}  ") })
            .collect()
    }
}

/// Writes a row for each range, function or file.
pub fn table(scan: &Scan, unit: Unit, spots: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    let (model, history) = (scan.coverage.model.name(), history(&scan.coverage));
    if spots.is_empty() {
        writeln!(out, "No {} in scope have a fix, going by {history}.", unit.plural())?;
        return skipped(&scan.coverage, out);
    }
    let columns: Vec<_> = Column::of(unit).iter().map(|column| column.padded(spots)).collect();
    let row = |nth: usize| columns.iter().map(|cells| cells[nth].as_str()).collect::<String>();
    writeln!(out, "{BOLD}{}last fix{BOLD:#}", row(0))?;
    for (nth, spot) in (1..).zip(spots) {
        let last = spot.fixes.first().map(|last| (last.fix.date(), one_line(last.fix.subject.as_bytes())));
        let (date, subject) = last.unwrap_or_default();
        writeln!(out, "{}{DIM}{date}{DIM:#} {subject}", row(nth))?;
    }
    writeln!(out, "\nScored by the {model} model, going by {history}.")?;
    skipped(&scan.coverage, out)
}
