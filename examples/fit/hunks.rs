//! Fitting the model of hotspots: which hunks of past changes did later fixes blame?

use crate::Args;
use crate::corpus;
use crate::logistic::Logistic;
use crate::logistic::Row;
use anyhow::{Result, ensure};
use linespots::evaluate::{FlagSummary, Flags, HORIZON, PastChange, PastHunk, Random};
use linespots::history::Options;
use linespots::review::{Change, Finding, FindingKind, Head, Review, Snippet, Touch};
use linespots::score::{Heat, HeatModel, HeatSignal};
use rayon::prelude::*;

const N: usize = HeatSignal::ALL.len();
/// The share of changes that are to have a finding of either kind.
const FLAGGED: f64 = 0.11;
const FINDINGS_SHOWN: usize = 3;
/// Size predicts fixes but tells a reviewer nothing, so it keeps only this much of its fitted weight.
const SIZE_DISCOUNT: f64 = 0.7;

/// Each sample has its own intercept, which hides this weight. It is set to even out how often projects are flagged.
const RARITY_WEIGHT: f64 = 0.4;

struct Sample {
    project: String,
    changes: Vec<PastChange>,
    reviews: Vec<Review>,
}

pub fn run(args: &Args) -> Result<()> {
    let samples = corpus::read(args, read)?;
    let projects: Vec<_> = samples.chunk_by(|a, b| a.project == b.project).collect();
    ensure!(projects.len() > 1, "fewer than two projects have a sample");
    let mut random = Random::new(args.seed);
    let mut print_row = |name: &str, flags: &[Flags]| {
        let summary = FlagSummary::new(flags, &mut random);
        let [flagged, undone] = [summary.flagged, summary.undone].map(|it| 100.0 * it as f64 / flags.len() as f64);
        let [lift, sized] = [summary.lift, summary.size_matched_lift].map(|it| it.map_or(f64::NAN, |it| it.value));
        println!("| {name} | {} | {flagged:.1}% | {undone:.1}% | {lift:.2} | {sized:.2} |", flags.len());
    };
    println!("| Left out | Changes | Flagged | Undone fix | Lift | Size-matched |\n|---|--:|--:|--:|--:|--:|");
    let mut all = Vec::new();
    for project in projects {
        let model = fit(&samples.iter().filter(|sample| sample.project != project[0].project).collect::<Vec<_>>());
        let flags: Vec<_> = project.iter().flat_map(|sample| sample.flags(&model)).collect();
        print_row(&project[0].project, &flags);
        all.extend(flags);
    }
    print_row("All", &all);
    println!("\npub const HEAT_MODEL: HeatModel = {:.3?};", fit(&samples.iter().collect::<Vec<_>>()));
    Ok(())
}

fn read(sample: &corpus::Sample) -> Result<Sample> {
    let future = linespots::evaluate::future(sample.repo, sample.pool, sample.origin, 2 * HORIZON, &sample.options)?;
    let changes = linespots::evaluate::past_changes(sample.repo, &future, HORIZON, HORIZON, &sample.options)?;
    // The bar is for default settings, whatever tells the later fixes.
    let options = Options { skip_missing: true, ..Options::default() };
    let review = |past: &PastChange| {
        let change = Change { base: past.base, head: Head::Commit(past.head), trusts_only_base: false };
        linespots::review::review(sample.repo, &change, &options, FINDINGS_SHOWN)
    };
    let reviews = changes.par_iter().map(review).collect::<Result<_, _>>()?;
    Ok(Sample { project: sample.project.to_owned(), changes, reviews })
}

fn fit(samples: &[&Sample]) -> HeatModel {
    let mut rows = Vec::new();
    for (group, sample) in samples.iter().enumerate() {
        for (change, review) in sample.changes.iter().zip(&sample.reviews) {
            for hunk in &review.hunks {
                let past = change.hunks.iter().find(|past| (&past.path, &past.lines) == (&hunk.path, &hunk.lines));
                // A file without a past, such as a new one, is never a hotspot.
                let heat = hunk.heat.filter(|heat| heat.signals[HeatSignal::FileActivity as usize] > 0.0);
                let row = |(past, heat): (&PastHunk, Heat)| Row {
                    signals: HeatSignal::ALL
                        .map(|it| if it == HeatSignal::FixRarity { 0.0 } else { heat.signals[it as usize] }),
                    offset: 0.0,
                    is_positive: past.is_blamed,
                    weight: 1.0,
                    group,
                };
                rows.extend(past.zip(heat).map(row));
            }
        }
    }
    let mut logistic = Logistic::<N>::new(samples.len());
    logistic.fit(&rows);
    let mut model = HeatModel { weights: logistic.weights, bar: 0.0 };
    model.weights[HeatSignal::CodeLines as usize] *= SIZE_DISCOUNT;
    model.weights[HeatSignal::FixRarity as usize] = RARITY_WEIGHT;

    let reviews = || samples.iter().flat_map(|sample| &sample.reviews);
    let (mut low, mut high) = (-10.0, 10.0);
    while high - low > 1e-3 {
        model.bar = f64::midpoint(low, high);
        let flagged = reviews().filter(|review| !findings(review, &model).is_empty()).count();
        *(if flagged as f64 > FLAGGED * reviews().count() as f64 { &mut low } else { &mut high }) = model.bar;
    }
    model
}

impl Sample {
    fn flags(&self, model: &HeatModel) -> Vec<Flags> {
        let reviews = self.changes.iter().zip(&self.reviews).map(|(change, review)| (change, findings(review, model)));
        Flags::of(&self.changes, &reviews.collect::<Vec<_>>())
    }
}

/// What a review would show under another model. Only the findings' kinds and places are filled in.
fn findings(review: &Review, model: &HeatModel) -> Vec<Finding> {
    let heated = review.hunks.iter().filter_map(|hunk| Some((hunk, hunk.heat.filter(|heat| model.is_hot(heat))?)));
    let hotspot = |(hunk, heat): (&linespots::review::ScoredHunk, _)| Finding {
        kind: FindingKind::Hotspot,
        path: hunk.path.clone(),
        old_path: None,
        touch: Touch::Writes,
        lines: hunk.lines.clone(),
        old_lines: 0..0,
        score: model.score(&heat),
        linespots: hunk.linespots,
        fixes: Vec::new(),
        days_since_fix: 0,
        tests: Vec::new(),
        snippet: Snippet::default(),
    };
    let mut hotspots: Vec<_> = heated.map(hotspot).collect();
    hotspots.sort_by(|a, b| b.score.total_cmp(&a.score));
    let undone = review.findings.iter().filter(|finding| finding.kind == FindingKind::UndoneFix).cloned();
    undone.chain(hotspots).take(FINDINGS_SHOWN).collect()
}
