//! A file's source beside its scores, and the fixes behind them.

use std::io::{self, Write};

use crate::output::text::{BOLD, COMMIT, GUTTER, citation, history, location, one_line, score, skipped};
use crate::scan::{ExplainedLine, Explanation};
use crate::score::tuned::NOTABLE;
use crate::types::Model;

/// How many fixes are named beside a line.
const MAX_KEYS: usize = 4;

/// Writes the lines, each with the numbers of its fixes, and then those fixes.
pub fn write(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    let Explanation { coverage, path, lines, evidence } = explanation;
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return skipped(coverage, out) };
    let model = coverage.model.name();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}, going by {}\n",
        location(path, &(first.number..last.number + 1)),
        history(coverage)
    )?;

    let numbers: foldhash::HashMap<_, _> = evidence.iter().map(|it| it.fix.id).zip(1..).collect();
    let keys = lines.iter().map(|line| {
        let keys: Vec<_> =
            line.evidence.iter().filter_map(|it| numbers.get(&it.fix.id)).map(usize::to_string).collect();
        keys[..keys.len().min(MAX_KEYS)].join(",") + if keys.len() > MAX_KEYS { "…" } else { "" }
    });
    let keys: Vec<_> = keys.collect();
    let keys_width = keys.iter().map(|keys| keys.chars().count()).fold("fixes".len(), usize::max);
    let width = (last.number + 1).to_string().len().max("line".len());
    let both = |own: &str, linespots: &str| match coverage.model {
        Model::Linespots => format!("{linespots:>9}"),
        _ => format!("{own:>8}  {linespots:>9}"),
    };
    writeln!(out, "{BOLD}{}  {:keys_width$}  {:>width$}{BOLD:#}", both(model, "linespots"), "fixes", "line")?;
    for (line, keys) in lines.iter().zip(keys) {
        write!(out, "{}  {COMMIT}{keys:keys_width$}{COMMIT:#}  ", both(&score(line.score), &score(line.linespots)))?;
        writeln!(
            out,
            "{GUTTER}{:>width$} |{GUTTER:#}{}",
            line.number + 1,
            format!(" {}", one_line(&line.text)).trim_end()
        )?;
    }

    if let Some(highest) = lines.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score)) {
        factors(highest, lines.len() > 1, out)?;
    }
    if evidence.is_empty() {
        return writeln!(out, "\nNo fix has touched these lines.");
    }
    let of = if coverage.model == Model::Bugspots { "Bugspots score" } else { "mean Linespots score" };
    writeln!(out, "\n{BOLD}Fixes{BOLD:#}, with their share of these lines and what they add to the {of}:")?;
    for (number, it) in (1..).zip(evidence) {
        let (share, adds) = (100.0 * it.share, score(it.contribution));
        writeln!(out, "{COMMIT}{number:>4}{COMMIT:#} {share:>4.0}% {adds:>8}  {}", citation(&it.fix))?;
    }
    Ok(())
}

/// Writes what raised and lowered a line under the tuned model.
fn factors(line: &ExplainedLine, is_highest: bool, out: &mut dyn Write) -> io::Result<()> {
    if line.factors.is_empty() {
        return Ok(());
    }
    let (number, highest) = (line.number + 1, if is_highest { ", the highest," } else { "" });
    writeln!(out, "\n{BOLD}Line {number}{BOLD:#}{highest} scores {} times a typical line, from:", score(line.score))?;
    let (notable, rest): (Vec<_>, Vec<_>) =
        line.factors.iter().copied().partition(|(_, factor)| factor.max(factor.recip()) >= NOTABLE);
    for (signal, factor) in notable {
        writeln!(out, "{:>8}  {:15}  {}", format!("×{factor:.2}"), signal.key(), signal.meaning())?;
    }
    writeln!(out, "{:>8}  all else", format!("×{:.2}", rest.iter().map(|(_, factor)| factor).product::<f64>()))
}
