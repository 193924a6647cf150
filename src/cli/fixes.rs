//! `linespots fixes`.

use anyhow::Result;

use super::args::Format;
use super::context::Context;
use super::{Exit, output};
use crate::analysis;
use crate::report::{json, text, wording};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Formats: text, json

Examples:
  linespots fixes --depth 100               How the last 100 commits are judged
  linespots fixes --fix-pattern '^BUG-'     Try a pattern of your own")]
pub struct Args {
    /// The newest commit to judge
    #[arg(long, default_value = "HEAD")]
    rev: String,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let format = context.global.format(&[Format::Text, Format::Json])?;
    let (rev, options) = context.at(&args.rev)?;
    let (basis, commits) = analysis::fixes(&context.repo, rev, &options)?;
    if format == Format::Json {
        output::print(format, |out| json::fixes(&basis, &commits, out))?;
        wording::skipped(&basis).iter().for_each(output::note);
    } else {
        output::print(format, |out| text::fixes(&basis, &commits, out))?;
    }
    Ok(Exit::Analysed)
}
