//! Fitting the tuned model of hunks: which hunks of past changes did later fixes blame?

use anyhow::{Result, ensure};
use linespots::evaluate::{HORIZON, PastChange, PastHunk};
use linespots::history::Options;
use linespots::review::{Change, Head, Review};
use linespots::score::{Heat, HeatModel, HeatSignal};
use rayon::prelude::*;

use crate::logistic::{Logistic, Row};
use crate::{Args, corpus};

const N: usize = HeatSignal::ALL.len();
/// The share of hunks that are to score 1 or more.
const HOT_SHARE: f64 = 0.1;
/// Size predicts fixes but tells a reviewer nothing, so it keeps only this much of its fitted weight.
const SIZE_DISCOUNT: f64 = 0.7;
/// Each sample has its own intercept, which hides this weight. It is set to even out busy and calm projects.
const RARITY_WEIGHT: f64 = 0.4;

struct Sample {
    changes: Vec<PastChange>,
    reviews: Vec<Review>,
}

pub fn run(args: &Args) -> Result<()> {
    let samples = corpus::read(args, read)?;
    ensure!(!samples.is_empty(), "no project has a sample");
    println!("pub const HEAT_MODEL: HeatModel = {:.3?};", fit(&samples));
    Ok(())
}

fn read(sample: &corpus::Sample) -> Result<Sample> {
    let future = linespots::evaluate::future(sample.repo, sample.pool, sample.origin, 2 * HORIZON, &sample.options)?;
    let changes = linespots::evaluate::past_changes(sample.repo, &future, HORIZON, HORIZON, &sample.options)?;
    // The bar is for default settings, whatever tells the later fixes.
    let options = Options { skip_missing: true, ..Options::default() };
    let review = |past: &PastChange| {
        let change = Change { base: past.base, head: Head::Commit(past.head), trusts_only_base: false };
        linespots::review::review(sample.repo, &change, &options, None)
    };
    let reviews = changes.par_iter().map(review).collect::<Result<_, _>>()?;
    Ok(Sample { changes, reviews })
}

fn fit(samples: &[Sample]) -> HeatModel {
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

    let mut scores: Vec<_> = samples
        .iter()
        .flat_map(|it| &it.reviews)
        .flat_map(|it| &it.hunks)
        .filter_map(|it| it.heat)
        .map(|heat| model.score(&heat))
        .collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    HeatModel { bar: scores[(HOT_SHARE * scores.len() as f64) as usize].ln(), ..model }
}
