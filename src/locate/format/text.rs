//! Located files, for a terminal.

use std::io::{self, Write};

use super::{reasons, summary, tracker_note};
use crate::locate::Located;
use crate::output::escape;
use crate::output::text::{BOLD, DIM, GUTTER, citation, one_line, skipped};

/// Writes each file with its reasons and its likeliest lines.
pub fn text(located: &Located, out: &mut dyn Write) -> io::Result<()> {
    for (rank, suspect) in (1..).zip(&located.files) {
        writeln!(out, "{rank:>2}. {BOLD}{}{BOLD:#} {DIM}{:.2}{DIM:#}", escape::plain(&suspect.path), suspect.score)?;
        reasons(suspect, one_line).iter().try_for_each(|reason| writeln!(out, "    - {reason}"))?;
        suspect.similar_fixes.iter().try_for_each(|fix| writeln!(out, "    - similar fix {}", citation(fix)))?;
        for range in &suspect.ranges {
            let lines = format!("lines {}-{}", range.lines.start + 1, range.lines.end);
            writeln!(out, "    {GUTTER}{lines:<15} {:>4} |{GUTTER:#} {}", range.best_line + 1, one_line(&range.text))?;
        }
        writeln!(out)?;
    }
    [summary(located)].into_iter().chain(tracker_note(located)).try_for_each(|note| writeln!(out, "{note}"))?;
    skipped(&located.coverage, out)
}
