//! `linespots scan`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::Format;
use super::context::Context;
use super::{Exit, output};
use crate::scan::format::{csv, html, json, text};
use crate::types::Model;

const DEFAULT_TOP: usize = 20;
const DEFAULT_TOP_OF_PAGE: usize = 200;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Formats: text, json, csv (a row for each line), html (a heat map, with the source in it)

Examples:
  linespots scan                               The 20 hottest ranges
  linespots scan src/api --by file             The hottest files of a folder
  linespots scan --format csv > scores.csv     Every line's score
  linespots scan --format html > heat.html     A heat map to open in a browser")]
pub struct Args {
    /// Only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The commit to scan
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// How many to list; 0 for all [default: 20; 200 for html; all for csv]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// What to rank
    #[arg(long, default_value = "range")]
    by: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Unit {
    Range,
    File,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let format = context.global.format(&[Format::Text, Format::Json, Format::Csv, Format::Html])?;
    let (rev, options) = context.at(&args.rev)?;
    let paths = args.paths.iter().map(|path| context.repository_path(path)).collect::<Result<Vec<_>>>()?;
    let scan = crate::scan::scan(&context.repo, rev, &paths, &options)?;
    let top = match (args.top, format) {
        (Some(0), _) | (None, Format::Csv) => usize::MAX,
        (Some(top), _) => top,
        (None, Format::Html) => DEFAULT_TOP_OF_PAGE,
        (None, _) => DEFAULT_TOP,
    };
    if format == Format::Html {
        // The page always ranks files. Bugspots scores all lines of a file alike, so its ranges would say no more.
        let has_ranges = args.by == Unit::Range && options.model != Model::Bugspots;
        let ranges = if has_ranges { scan.ranked_ranges(top) } else { Vec::new() };
        let map = crate::scan::heat_map(&context.repo, &scan, ranges, html::PAGE_BYTES, &options)?;
        output::print(format, |out| html::page(&map, context.links().as_ref(), out))?;
        output::caveats(format, &map.coverage);
        return Ok(Exit::Analysed);
    }
    let files = || scan.ranked_files().into_iter().take(top).collect::<Vec<_>>();
    output::print(format, |out| match (format, args.by) {
        (Format::Csv, Unit::Range) => csv::lines(&scan, top, out),
        (Format::Csv, Unit::File) => csv::files(&scan, &files(), out),
        (Format::Json, Unit::Range) => json::scan(&scan, "ranges", &scan.ranked_ranges(top), out),
        (Format::Json, Unit::File) => json::scan(&scan, "files", &files(), out),
        (_, Unit::Range) => text::ranges(&scan, &scan.ranked_ranges(top), out),
        (_, Unit::File) => text::files(&scan, &files(), out),
    })?;
    output::caveats(format, &scan.coverage);
    Ok(Exit::Analysed)
}
