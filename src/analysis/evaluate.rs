//! `evaluate`: scoring past revisions, and checking the scores against what was fixed next.

use std::time::Duration;

use rayon::prelude::*;

use super::{Basis, Change, Error, Head, Options, Result, Scan, future, past_changes, review, scan};
use crate::evaluate::{
    Chronicle, FlagSummary, Flags, Future, MODELS, Measures, PastChange, Random, Ranking, Summary, Trial,
};
use crate::findings::CitedFix;
use crate::git::Repository;
use crate::model::ObjectId;

/// The length of the pseudo-future, unless the user names another or the history is short.
pub const HORIZON: usize = 500;

/// What to backtest in one repository.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The newest commit to use.
    pub rev: ObjectId,
    /// The origins; if there are none, they are drawn.
    pub origins: Vec<ObjectId>,
    /// How many to draw at most.
    pub samples: usize,
    /// How many commits follow each, if the user said.
    pub future: Option<usize>,
    /// How many past changes to review at most, over all samples.
    pub changes: usize,
    /// How many findings a review gives.
    pub limit: usize,
    /// The seed of all that is drawn.
    pub seed: u64,
}

/// A backtest at one origin.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What the user calls the repository.
    pub repository: String,
    /// The origin, and the history up to it.
    pub basis: Basis,
    /// When the origin was committed, as a day in UTC.
    pub date: String,
    /// How many commits the pseudo-future has.
    pub future: usize,
    /// How many lines were ranked.
    pub lines: usize,
    /// How the models did, if any of those lines were fixed.
    pub trial: Option<Trial>,
    /// How long each of the [`MODELS`] took to score them, if that was measured.
    pub runtimes: Option<[Duration; 3]>,
    /// What was flagged in each reviewed change.
    pub flags: Vec<Flags>,
}

impl Sample {
    /// How many fixes blamed lines that were ranked.
    pub fn faults(&self) -> usize {
        self.trial.as_ref().map_or(0, |trial| trial[0].faults())
    }
}

/// The backtests of one or more repositories.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// Each on its own.
    pub samples: Vec<Sample>,
    /// The rankings.
    pub summary: Summary,
    /// The reviews.
    pub reviews: FlagSummary,
    /// The seed of all that was drawn.
    pub seed: u64,
}

impl Evaluation {
    /// Sums up samples.
    pub fn new(samples: Vec<Sample>, seed: u64) -> Self {
        let trials: Vec<_> = samples.iter().filter_map(|sample| sample.trial.as_ref()).collect();
        let flags: Vec<_> = samples.iter().flat_map(|sample| &sample.flags).copied().collect();
        let summary = Summary::new(&trials, &mut Random::new(seed));
        Self { summary, reviews: FlagSummary::new(&flags, &mut Random::new(seed)), samples, seed }
    }

    /// A model's mean cost-effectiveness curve: the share of faults reached within a share of lines.
    pub fn reached(&self, model: usize, share: f64) -> f64 {
        let trials = || self.samples.iter().filter_map(|sample| sample.trial.as_ref());
        trials().map(|trial| trial[model].reached(share)).sum::<f64>() / trials().count().max(1) as f64
    }
}

/// Backtests a repository. With a `clock`, which tells the time since any fixed moment, the models are timed.
pub fn evaluate(
    repo: &Repository,
    name: &str,
    plan: &Plan,
    options: &Options,
    clock: Option<&dyn Fn() -> Duration>,
) -> Result<Vec<Sample>> {
    let mut random = Random::new(plan.seed);
    let chronicle = chronicle(repo, plan, options)?;
    let (origins, horizon) = match plan.origins.is_empty() {
        true => draw(&chronicle, plan, options, &mut random)?,
        false => (plan.origins.clone(), plan.future.unwrap_or(HORIZON)),
    };
    let sample = |(nth, &origin): (usize, &ObjectId)| {
        let changes = plan.changes / origins.len() + usize::from(nth < plan.changes % origins.len());
        // The last change to be reviewed needs a future of its own.
        let len = if changes > 0 { horizon.saturating_mul(2) } else { horizon };
        let future = future(repo, &chronicle, origin, len, options)?;

        let (mut scans, mut runtimes) = (Vec::new(), [Duration::ZERO; 3]);
        let now = || clock.map_or(Duration::ZERO, |clock| clock());
        for (model, runtime) in MODELS.into_iter().zip(&mut runtimes) {
            let start = now();
            scans.push(scan(repo, origin, &[], &Options { model, ..options.clone() })?);
            *runtime = now() - start;
        }
        let tuned = &scans[MODELS.len() - 1];
        let mut skipped: Vec<_> = tuned.basis.skipped.iter().chain(&future.skipped).cloned().collect();
        let mut flags = Vec::new();
        if changes > 0 {
            let all = past_changes(repo, &future, horizon, horizon, options)?;
            let mut chosen: Vec<_> = all.iter().collect();
            random.keep(&mut chosen, changes);
            let review = |change: &&PastChange| {
                let change = Change { base: change.base, head: Head::Commit(change.head), trusts_only_base: false };
                review(repo, &change, options, plan.limit).map(|it| (it.shown().to_vec(), it.basis.skipped))
            };
            let reviews: Vec<_> = chosen.par_iter().with_max_len(1).map(review).collect();
            let (findings, unread): (Vec<_>, Vec<_>) = reviews.into_iter().collect::<Result<_>>()?;
            skipped.extend(unread.into_iter().flatten());
            flags = Flags::of(&all, &chosen.into_iter().zip(findings).collect::<Vec<_>>());
        }
        let lines = tuned.files.iter().map(|file| file.scores.len()).sum();
        let faults = tuned.faults(&future, horizon);
        Ok(Sample {
            repository: name.to_owned(),
            basis: Basis { skipped: options.tolerate(skipped)?, ..tuned.basis.clone() },
            date: CitedFix::new(tuned.history.deepest().commit(0)).date(),
            future: future.window.commits.len().min(horizon),
            lines,
            trial: (!faults.is_empty()).then(|| [0, 1, 2].map(|model| measure(&scans[model], tuned, lines, &faults))),
            runtimes: clock.map(|_| runtimes),
            flags,
        })
    };
    origins.iter().enumerate().map(sample).collect()
}

/// Reads back as far as the named origins, or as the samples need, so that they are from recent times.
fn chronicle(repo: &Repository, plan: &Plan, options: &Options) -> Result<Chronicle> {
    let span = options.full_depth().saturating_add(plan.future.unwrap_or(HORIZON));
    let room = plan.samples.saturating_mul(span);
    let mut depth = if plan.origins.is_empty() { room.saturating_add(room / 4) } else { 2 * HORIZON };
    loop {
        let chronicle = Chronicle::new(repo.window(plan.rev, depth)?);
        match plan.origins.iter().find(|&&origin| origin == plan.rev || !chronicle.contains(origin)) {
            None => return Ok(chronicle),
            Some(&origin) if origin == plan.rev || chronicle.commits() < depth => return Err(Error::NoFuture(origin)),
            Some(_) => depth *= 4,
        }
    }
}

/// Draws origins, and gives the length of their futures.
fn draw(chronicle: &Chronicle, plan: &Plan, options: &Options, random: &mut Random) -> Result<(Vec<ObjectId>, usize)> {
    let commits = chronicle.commits();
    let horizon = plan.future.unwrap_or((commits / 3).clamp(1, HORIZON));
    // Samples share no past either if there is room, and otherwise none of what the papers' models read.
    let apart = chronicle.origins(plan.samples, options.full_depth(), horizon, random);
    if apart.len() == plan.samples {
        return Ok((apart, horizon));
    }
    let short = (commits.saturating_sub(horizon) * 3 / 4).max(1);
    let pasts = [options.paper_depth().min(short), 1];
    let mut tries = pasts.into_iter().zip([plan.samples, 1]);
    let mut origins = |(past, count)| Some(chronicle.origins(count, past, horizon, random)).filter(|it| !it.is_empty());
    match tries.find_map(&mut origins) {
        None if plan.future.is_some() => Err(Error::ShortHistory { commits, future: horizon }),
        origins => Ok((origins.unwrap_or_default(), horizon)),
    }
}

/// A line, by the index of its file in a scan.
pub type ScannedLine = (usize, u32);

impl Scan {
    /// The scored lines that each fix within `horizon` commits of this revision blamed, if there are any.
    pub fn faults(&self, future: &Future, horizon: usize) -> Vec<Vec<ScannedLine>> {
        let faults = future.faults_at_origin(horizon).map(|fault| {
            let files = fault.into_iter().filter_map(|blamed| Some((self.index_of(&blamed.path)?, &blamed.lines)));
            let lines = files.flat_map(|(file, lines)| lines.iter().map(move |&line| (file, line)));
            lines.filter(|&(file, line)| (line as usize) < self.files[file].scores.len()).collect::<Vec<_>>()
        });
        faults.filter(|lines| !lines.is_empty()).collect()
    }
}

/// Measures a scan over the files of the `whole` one, in which every line has a score.
fn measure(scan: &Scan, whole: &Scan, lines: usize, faults: &[Vec<ScannedLine>]) -> Measures {
    let scores_of = |path| scan.file(path).map_or(&[][..], |file| &file.scores);
    let scores: Vec<_> = whole.files.iter().map(|scored| scores_of(&scored.file.path)).collect();
    let ranking = Ranking::new(scores.iter().copied().flatten().copied(), lines);
    Measures::new(&ranking, faults, |(file, line)| scores[file].get(line as usize).copied().unwrap_or(0.0))
}
