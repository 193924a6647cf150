//! `linespots evaluate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::args::{Format, Global};
use super::context::Context;
use super::failure::usage;
use super::{Exit, context, evaluate_reports, output, review};
use crate::evaluate::format::{data, svg, text};
use crate::evaluate::{BacktestPlan, Evaluation, Sample};
use crate::output::wording;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Formats: text, json, csv (a row for each sample and model), svg (cost-effectiveness curves)

Examples:
  linespots evaluate                              Does it work on this repository?
  linespots evaluate --origin v2.0 --future 300   Did v2.0 foretell the next 300 commits?
  linespots evaluate ../api ../web --format svg   Curves over two repositories
  linespots evaluate --reports past.jsonl         Which method of locate does best on our bugs?")]
pub struct Args {
    /// The repositories to backtest together [default: this one]
    #[arg(value_name = "DIR")]
    repositories: Vec<PathBuf>,
    /// Predict from this commit, and draw no others; repeatable
    #[arg(long, value_name = "REV", conflicts_with = "samples")]
    origin: Vec<String>,
    /// How many origins to draw in each repository, if its history has room
    #[arg(long, value_name = "N", default_value = "3")]
    samples: NonZeroUsize,
    /// How many commits after an origin count as its future [default: 500, or a third of a short history]
    #[arg(long, value_name = "N")]
    future: Option<NonZeroUsize>,
    /// How many past changes to review in each repository, at most; 0 for none
    #[arg(long, value_name = "N", default_value_t = 400)]
    changes: usize,
    /// Draw other origins and changes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The newest commit to use
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// Also report how long each model takes, which differs from run to run
    #[arg(long)]
    runtime: bool,
    #[command(flatten)]
    tracker: evaluate_reports::Args,
}

pub fn run(global: Global, args: &Args) -> Result<Exit> {
    if args.tracker.reports.is_some() {
        return evaluate_reports::run(&Context::open(global)?, &args.rev, &args.tracker);
    }
    let format = global.format(&[Format::Text, Format::Json, Format::Csv, Format::Svg])?;
    if args.repositories.len() > 1 && !args.origin.is_empty() {
        return Err(usage("--origin names a commit of one repository; leave it out, or evaluate each on its own"));
    }
    let here = [PathBuf::from(".")];
    let (mut samples, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for folder in if args.repositories.is_empty() { &here } else { &args.repositories[..] } {
        let name = folder.display().to_string();
        let found = folder.canonicalize().map_err(|cause| usage(format!("cannot enter {name}: {cause}")))?;
        let context = Context::open_at(&found, global.clone())?;
        if !seen.insert(context.repo.location()) {
            return Err(usage(format!("{name} is in a repository that was named before; name each only once")));
        }
        let own = backtest(&context, &name, args, format);
        samples.extend(if args.repositories.len() > 1 { own.with_context(|| format!("in {name}")) } else { own }?);
    }
    let result = Evaluation::new(samples, args.seed);
    output::print(format, |out| match format {
        Format::Json => data::json(&result, out),
        Format::Csv => data::csv(&result, out),
        Format::Svg => svg::write(&result, out),
        _ => text::write(&result, out),
    })?;
    if format != Format::Text {
        result.samples.iter().flat_map(|sample| wording::skipped(&sample.coverage)).for_each(output::note);
    }
    if format == Format::Csv {
        data::verdicts(&result).iter().for_each(output::note);
    }
    Ok(Exit::Analysed)
}

fn backtest(context: &Context, name: &str, args: &Args, format: Format) -> Result<Vec<Sample>> {
    let rev = context.repo.resolve(&args.rev)?;
    let config = context.config(rev)?;
    let mut origins = Vec::new();
    for origin in &args.origin {
        let origin = context.repo.resolve(origin)?;
        // Counted twice, a sample would narrow the intervals.
        if !origins.contains(&origin) {
            origins.push(origin);
        }
    }
    let plan = BacktestPlan {
        rev,
        origins,
        samples: args.samples.get(),
        future: args.future.map(NonZeroUsize::get),
        changes: if matches!(format, Format::Text | Format::Json) { args.changes } else { 0 },
        limit: review::limit(&config),
        seed: args.seed,
    };
    let start = Instant::now();
    let clock = || start.elapsed();
    Ok(crate::evaluate::evaluate(
        &context.repo,
        name,
        &plan,
        &context::options(&config),
        args.runtime.then_some(&clock),
    )?)
}
