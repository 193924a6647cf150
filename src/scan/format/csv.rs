//! CSV, for spreadsheets and scripts.

use crate::output::csv::{cell, io_error};
use crate::scan::{Scan, ScoredFile, Spot};
use std::io::{self, Write};

/// Writes a row for each of the `top` lines that score above 0, the best first.
pub fn lines(scan: &Scan, top: usize, out: &mut dyn Write) -> io::Result<()> {
    let scored = |(file, scored): (u32, &ScoredFile)| {
        let lines = (0u32..).zip(&scored.scores).filter(|&(_, &score)| score > 0.0);
        // Positive floats sort as their bits do.
        lines.map(|(line, score)| (std::cmp::Reverse(score.to_bits()), file, line)).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = (0..).zip(&scan.files).flat_map(scored).collect();
    rayon::slice::ParallelSliceMut::par_sort_unstable(&mut rows[..]);
    let paths: Vec<_> = scan.files.iter().map(|file| cell(&file.file.path)).collect();
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["path", "line", "score", "linespots"]).map_err(io_error)?;
    for (_, file, line) in rows.into_iter().take(top) {
        let ScoredFile { scores, linespots, .. } = &scan.files[file as usize];
        let [score, linespots] = [scores, linespots].map(|of| of.get(line as usize).copied().unwrap_or_default());
        table.serialize((&paths[file as usize], line + 1, score, linespots)).map_err(io_error)?;
    }
    table.flush()
}

/// Writes a row for each file.
pub fn files(files: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["path", "score", "linespots", "fixes"]).map_err(io_error)?;
    for spot in files {
        let row = (cell(&spot.file.file.path), spot.score, spot.linespots(), spot.fixes.len());
        table.serialize(row).map_err(io_error)?;
    }
    table.flush()
}

/// Writes a row for each function.
pub fn functions(functions: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table
        .write_record(["path", "function", "start_line", "end_line", "score", "fixes", "untested"])
        .map_err(io_error)?;
    for Spot { file, lines, function, score, fixes, untested } in functions {
        let name = cell(&function.as_deref().unwrap_or_default().into());
        let row = (cell(&file.file.path), name, lines.start + 1, lines.end, score, fixes.len(), untested);
        table.serialize(row).map_err(io_error)?;
    }
    table.flush()
}
