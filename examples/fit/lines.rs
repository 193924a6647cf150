//! Fitting the tuned model: which lines of an origin did the next commits' fixes blame?

use crate::Args;
use crate::corpus;
use crate::logistic::Logistic;
use crate::logistic::Row;
use anyhow::{Result, ensure};
use linespots::evaluate::{HORIZON, MODELS, Measures, Metric, Random, Ranking, ScannedLine, Summary, Trial};
use linespots::git::Scope;
use linespots::history::Options;
use linespots::lang::Role;
use linespots::scan::{Scan, Unit};
use linespots::score::tuned::{Signal, Signals, TERMS};
use linespots::types::Model;

const N: usize = Signal::ALL.len();
/// Only a history of a few fixes tells this signal's weight, and the samples have none. So it is kept as it is.
const KEPT: Signal = Signal::FixShare;
/// A sample with fewer faults in source is left out, as it would give each of them too much weight.
const LEAST_FAULTS: usize = 8;
/// How many lines of a sample, and of a fault, stand for all.
const SAMPLE_LINES: usize = 6000;
const FAULT_LINES: usize = 150;
/// How much all other files count beside source, which is what users mostly scan.
const OTHER_FILES: f64 = 0.1;
/// How much a sample's lines weigh beside its faults. Much more, since faults are rare.
const LINES_PER_FAULT: f64 = 100.0;
/// How often each fault's weight is dealt out anew among its lines.
const ROUNDS: usize = 8;
/// How many files a maintainer looks at.
const TOP_FILES: usize = 10;

/// What is kept of a sample.
struct Sample {
    project: String,
    /// Lines drawn at random, and each fault's lines, with the weight of each such set.
    lines: [(f64, Vec<Signals>); 2],
    faults: Vec<(f64, Vec<Signals>)>,
    /// To test on: every line of source by file, their faults, and how the papers' models did.
    source: Vec<Vec<Signals>>,
    source_faults: Vec<Vec<ScannedLine>>,
    baselines: [Measures; 2],
    /// The faults in the top files of Bugspots, and of the tuned model with the weights that it has now.
    in_top_files: [usize; 2],
}

pub fn run(args: &Args) -> Result<()> {
    let mut random = Random::new(args.seed);
    let samples: Vec<_> = corpus::read(args, |sample| read(sample, &mut random))?.into_iter().flatten().collect();
    let projects: Vec<_> = samples.chunk_by(|a, b| a.project == b.project).collect();
    ensure!(projects.len() > 1, "fewer than two projects have a sample with {LEAST_FAULTS} faults");
    let model = fit(Logistic::new(samples.len()), &samples, None);

    println!("| Left out | Samples | Faults | AUCEC1 | AUCEC5 | Recall at 5% |\n|---|--:|--:|--:|--:|--:|");
    let mut trials = Vec::new();
    for project in projects {
        let others = fit(model.clone(), &samples, Some(&project[0].project));
        trials.extend(project.iter().map(|sample| sample.trial(&others)));
        let own: Vec<_> = trials[trials.len() - project.len()..].iter().collect();
        let Summary { faults, means, .. } = Summary::new(&own, &mut random);
        let pair = |metric: Metric| format!("{:.3} / {:.3}", means[metric as usize][2], means[metric as usize][1]);
        let pairs = [Metric::Aucec1, Metric::Aucec5, Metric::Recall5].map(pair).join(" | ");
        println!("| {} | {} | {faults} | {pairs} |", project[0].project, project.len());
    }
    print_means(&trials, &mut random);
    let [bugspots, tuned] = [0, 1].map(|model| samples.iter().map(|it| it.in_top_files[model]).sum::<usize>());
    println!("\nFaults in the top {TOP_FILES} files: {tuned} with the present weights, and {bugspots} under Bugspots");

    println!("\npub const TERMS: [Term; Signal::ALL.len()] = [");
    for (signal, fitted) in Signal::ALL.into_iter().zip(model.weights) {
        let mean = |lines: &[Signals]| lines.iter().map(|it| f64::from(it[signal])).sum::<f64>() / lines.len() as f64;
        let typical = samples.iter().map(|sample| mean(&sample.lines[0].1)).sum::<f64>() / samples.len() as f64;
        let weight = if signal == KEPT { TERMS[KEPT as usize].weight } else { fitted };
        println!("    Term {{ weight: {weight:.3}, typical: {typical:.3} }}, // {}", signal.key());
    }
    println!("];");
    Ok(())
}

fn print_means(trials: &[Trial], random: &mut Random) {
    let summary = Summary::new(&trials.iter().collect::<Vec<_>>(), random);
    println!("\n{} samples, {} faults\n", trials.len(), summary.faults);
    println!("| Mean | {} | Gain of tuned (95%) |\n|---|--:|--:|--:|--:|", MODELS.map(Model::name).join(" | "));
    for ((metric, means), gain) in Metric::ALL.iter().zip(&summary.means).zip(&summary.comparisons[0].differences) {
        let gain = gain.interval.map(|[low, high]| format!("{low:+.3} to {high:+.3}")).unwrap_or_default();
        println!("| {} | {} | {gain} |", metric.names().0, means.map(|mean| format!("{mean:.3}")).join(" | "));
    }
}

fn read(sample: &corpus::Sample, random: &mut Random) -> Result<Option<Sample>> {
    let corpus::Sample { repo, origin, .. } = *sample;
    let options = Options { scope: Scope { all_files: true, ..Scope::default() }, ..sample.options.clone() };
    let scan = linespots::scan::scan(repo, origin, &[], &options)?;
    let faults = scan.faults(&linespots::evaluate::future(repo, sample.pool, origin, HORIZON, &options)?, HORIZON);
    let mut signals = repo.map_blobs(
        &scan.files,
        |it| it.file.blob,
        |file, text| text.ok().filter(|_| !file.scores.is_empty()).map_or(Vec::new(), |it| scan.signals(file, &it)),
    )?;
    let roles = repo.roles(repo.tree_of(origin)?, &scan.files.iter().map(|it| &it.file.path).collect::<Vec<_>>())?;
    let is_source = |file: usize| roles[file] == Role::Source;
    let [source_faults, other_faults] = [true, false].map(|source| {
        let part = |fault: &Vec<ScannedLine>| fault.iter().copied().filter(|it| is_source(it.0) == source).collect();
        faults.iter().map(part).filter(|part: &Vec<_>| !part.is_empty()).collect::<Vec<_>>()
    });
    if source_faults.len() < LEAST_FAULTS {
        return Ok(None);
    }

    let mut draw = |mut lines: Vec<ScannedLine>, count: usize| -> Vec<Signals> {
        random.keep(&mut lines, count);
        lines.into_iter().map(|(file, line)| signals[file][line as usize]).collect()
    };
    let all = (0..signals.len()).flat_map(|file| (0..signals[file].len() as u32).map(move |line| (file, line)));
    let (source, other): (Vec<_>, Vec<_>) = all.partition(|line| is_source(line.0));
    let (source_len, other_weight) = (source.len(), OTHER_FILES * other.len() as f64 / source.len() as f64);
    let lines = [(1.0, draw(source, SAMPLE_LINES)), (other_weight, draw(other, SAMPLE_LINES / 4))];
    let weighted = source_faults.iter().map(|it| (1.0, it)).chain(other_faults.iter().map(|it| (OTHER_FILES, it)));
    let faults = weighted.map(|(weight, it)| (weight / source_faults.len() as f64, draw(it.clone(), FAULT_LINES)));
    let faults = faults.collect();

    let bugspots =
        linespots::scan::scan(repo, origin, &[], &Options { model: Model::Bugspots, ..sample.options.clone() })?;
    let bugspots_of = |file: usize| bugspots.file(&scan.files[file].file.path).map_or(&[][..], |it| &it.scores);
    let baselines = [&bugspots_of as &dyn Fn(_) -> _, &|file: usize| &scan.files[file].linespots[..]].map(|scores| {
        let ranking = Ranking::new((0..roles.len()).filter(|&it| is_source(it)).flat_map(scores).copied(), source_len);
        Measures::new(&ranking, &source_faults, |(file, line)| scores(file).get(line as usize).map_or(0.0, |it| *it))
    });
    let faults_in_top_files = |ranking: &Scan| -> Result<usize> {
        let ranked = ranking.ranked(repo, Unit::File, usize::MAX)?;
        let files = ranked.iter().filter_map(|spot| scan.index_of(&spot.file.file.path));
        let top: Vec<_> = files.filter(|&file| is_source(file)).take(TOP_FILES).collect();
        Ok(source_faults.iter().filter(|fault| fault.iter().any(|(file, _)| top.contains(file))).count())
    };
    let in_top_files = [faults_in_top_files(&bugspots)?, faults_in_top_files(&scan)?];
    (0..roles.len()).filter(|&file| !is_source(file)).for_each(|file| signals[file] = Vec::new());
    Ok(Some(Sample {
        project: sample.project.to_owned(),
        lines,
        faults,
        source: signals,
        source_faults,
        baselines,
        in_top_files,
    }))
}

/// The signals to fit, and what the kept one adds.
fn split(mut signals: Signals) -> ([f32; N], f64) {
    let offset = TERMS[KEPT as usize].weight * f64::from(std::mem::take(&mut signals[KEPT]));
    (signals.0, offset)
}

fn risk(model: &Logistic<N>, signals: &Signals) -> f64 {
    let (signals, offset) = split(*signals);
    (model.effect(&signals) + offset).exp()
}

/// Samples count equally, and so do the faults within each. A fault is found by any one of its lines,
/// so its weight goes to them in proportion to their risk, and the fit is repeated (expectation-maximisation).
fn fit(mut model: Logistic<N>, samples: &[Sample], left_out: Option<&str>) -> Logistic<N> {
    for _ in 0..ROUNDS {
        let mut rows = Vec::new();
        for (group, sample) in samples.iter().enumerate().filter(|(_, it)| Some(&*it.project) != left_out) {
            let mut push = |line: &Signals, is_positive, weight| {
                let (signals, offset) = split(*line);
                rows.push(Row { signals, offset, is_positive, weight, group });
            };
            for (weight, lines) in &sample.lines {
                lines.iter().for_each(|line| push(line, false, LINES_PER_FAULT * weight / lines.len() as f64));
            }
            for (weight, lines) in &sample.faults {
                let total: f64 = lines.iter().map(|line| risk(&model, line)).sum();
                lines.iter().for_each(|line| push(line, true, weight * risk(&model, line) / total));
            }
        }
        model.fit(&rows);
    }
    model
}

impl Sample {
    fn trial(&self, model: &Logistic<N>) -> Trial {
        let risks = || self.source.iter().flatten().map(|line| risk(model, line));
        let ranking = Ranking::new(risks(), self.source.iter().map(Vec::len).sum());
        let score = |(file, line): ScannedLine| risk(model, &self.source[file][line as usize]);
        let [bugspots, linespots] = self.baselines.clone();
        [bugspots, linespots, Measures::new(&ranking, &self.source_faults, score)]
    }
}
