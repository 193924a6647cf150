//! `linespots explain`.

use std::ffi::OsString;

use anyhow::Result;
use bstr::ByteSlice;

use super::args::Format;
use super::context::Context;
use super::failure::usage;
use super::{Exit, output};
use crate::scan::format::{explanation, json};
use crate::types::Lines;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Formats: text, json

Examples:
  linespots explain src/router.js          The whole file
  linespots explain src/router.js:40-55    Some of its lines")]
pub struct Args {
    /// The file, and optionally its lines
    #[arg(value_name = "PATH[:LINE[-LINE]]")]
    target: OsString,
    /// The commit whose file it is
    #[arg(long, default_value = "HEAD")]
    rev: String,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let format = context.global.format(&[Format::Text, Format::Json])?;
    let (rev, options) = context.at(&args.rev)?;
    let (path, lines) = split_target(args.target.as_encoded_bytes())?;
    let path = context.repository_path(&path.to_path_lossy())?;
    let explanation = crate::scan::explain(&context.repo, rev, &path, lines, &options)?;
    output::print(format, |out| match format {
        Format::Json => json::explanation(&explanation, out),
        _ => explanation::write(&explanation, out),
    })?;
    output::caveats(format, &explanation.coverage);
    Ok(Exit::Analysed)
}

/// A colon that no numbers follow is part of the path.
fn split_target(target: &[u8]) -> Result<(&[u8], Option<Lines>)> {
    let split = || {
        let (path, lines) = target.rsplit_once_str(":")?;
        let lines = lines.to_str().ok()?;
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        Some((path, first.parse::<u32>().ok()?, last.parse().ok()?))
    };
    match split() {
        None => Ok((target, None)),
        Some((path, first, last)) if (1..=last).contains(&first) => Ok((path, Some(first - 1..last))),
        Some(_) => Err(usage("lines count from 1, and the first comes before the last, as in PATH:40-55")),
    }
}
