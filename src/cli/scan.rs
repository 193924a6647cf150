//! `linespots scan`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::Format;
use super::context::Context;
use super::{Exit, output};
use crate::analysis;
use crate::report::{csv, json, text};

const DEFAULT_TOP: usize = 20;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Formats: text, json, csv (a row for each line)

Examples:
  linespots scan                               The 20 hottest ranges
  linespots scan src/api --by file             The hottest files of a folder
  linespots scan --format csv > scores.csv     Every line's score")]
pub struct Args {
    /// Only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The commit to scan
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// How many to list; 0 for all [default: 20; all for csv]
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
    let format = context.global.format(&[Format::Text, Format::Json, Format::Csv])?;
    let (rev, options) = context.at(&args.rev)?;
    let paths = args.paths.iter().map(|path| context.repository_path(path)).collect::<Result<Vec<_>>>()?;
    let scan = analysis::scan(&context.repo, rev, &paths, &options)?;
    let top = match args.top.unwrap_or(if format == Format::Csv { 0 } else { DEFAULT_TOP }) {
        0 => usize::MAX,
        top => top,
    };
    let files = || scan.ranked_files().into_iter().take(top).collect::<Vec<_>>();
    output::print(format, |out| match (format, args.by) {
        (Format::Csv, Unit::Range) => csv::lines(&scan, top, out),
        (Format::Csv, Unit::File) => csv::files(&scan, &files(), out),
        (Format::Json, Unit::Range) => json::scan(&scan, "ranges", &scan.ranked_ranges(top), out),
        (Format::Json, Unit::File) => json::scan(&scan, "files", &files(), out),
        (_, Unit::Range) => text::ranges(&scan, &scan.ranked_ranges(top), out),
        (_, Unit::File) => text::files(&scan, &files(), out),
    })?;
    output::caveats(format, &scan.basis);
    Ok(Exit::Analysed)
}
