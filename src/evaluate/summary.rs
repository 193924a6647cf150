//! The models side by side, over all samples.

use super::bootstrap::{DRAWS, weights};
use super::{Estimate, Measures, Metric, Random};
use crate::types::Model;

/// The models of a backtest. Each is compared with the one before it.
pub const MODELS: [Model; 3] = [Model::Bugspots, Model::Linespots, Model::Tuned];

/// With fewer faults than this, a bootstrap is surer than it should be.
const ENOUGH_FAULTS: usize = 20;
/// The same for the samples of a metric that has only one observation in each.
const ENOUGH_SAMPLES: usize = 8;

/// How each of the [`MODELS`] did at one origin.
pub type Trial = [Measures; 3];

/// What a comparison shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    /// The whole interval is on the better side.
    Better,
    /// The whole interval is on the worse side.
    Worse,
    /// The interval holds both.
    Unclear,
    /// There is no interval.
    TooFewFixes,
}

impl Conclusion {
    /// Judges a figure that is better above `par`.
    pub(super) fn of(estimate: Option<Estimate>, par: f64) -> Self {
        match estimate.and_then(|estimate| estimate.interval) {
            Some([low, _]) if low > par => Self::Better,
            Some([_, high]) if high < par => Self::Worse,
            Some(_) => Self::Unclear,
            None => Self::TooFewFixes,
        }
    }
}

/// One model against another, on the same faults.
#[derive(Clone, Debug)]
pub struct ModelComparison {
    /// The model.
    pub model: Model,
    /// The one it is compared with.
    pub baseline: Model,
    /// For each of [`Metric::ALL`], the model's mean less the baseline's. Empty without faults.
    pub differences: Vec<Estimate>,
    /// What AUCEC5 shows.
    pub verdict: Conclusion,
}

/// The models side by side. Each sample with a fault counts the same.
#[derive(Clone, Debug)]
pub struct Summary {
    /// How many faults there were in all.
    pub faults: usize,
    /// For each of [`Metric::ALL`], the mean of each of the [`MODELS`]. Empty without faults.
    pub means: Vec<[f64; 3]>,
    /// The last model against the one before, and so on.
    pub comparisons: [ModelComparison; 2],
}

impl Summary {
    /// Draws weights for the samples and for the faults within each, the same for every model.
    pub fn new(trials: &[&Trial], random: &mut Random) -> Self {
        let faults = trials.iter().map(|trial| trial[0].faults()).sum();
        let means_by = |weights: &mut dyn FnMut(usize) -> Vec<f64>| -> Vec<[f64; 3]> {
            let of_faults: Vec<_> = trials.iter().map(|trial| weights(trial[0].faults())).collect();
            let of_samples = weights(trials.len());
            let mean = |metric: Metric, model: usize| {
                let values = trials.iter().zip(&of_faults).map(|(trial, it)| trial[model].weighted(metric, it));
                metric.mean(of_samples.iter().copied().zip(values))
            };
            Metric::ALL.iter().map(|&metric| [0, 1, 2].map(|model| mean(metric, model))).collect()
        };
        let means = if trials.is_empty() { Vec::new() } else { means_by(&mut |count| vec![1.0; count]) };
        let draws = 0..if faults < ENOUGH_FAULTS { 0 } else { DRAWS };
        let draws: Vec<_> = draws.map(|_| means_by(&mut |count| weights(count, random))).collect();

        let compare = |model: usize| {
            let difference = |means: &[f64; 3]| means[model] - means[model - 1];
            let estimate = |(metric, means): (Metric, &[f64; 3])| {
                let draws = draws.iter().filter(|_| metric != Metric::First || trials.len() >= ENOUGH_SAMPLES);
                Estimate::new(difference(means), draws.map(|draw| difference(&draw[metric as usize])).collect())
            };
            let differences: Vec<_> = Metric::ALL.into_iter().zip(&means).map(estimate).collect();
            let verdict = Conclusion::of(differences.get(Metric::Aucec5 as usize).copied(), 0.0);
            ModelComparison { model: MODELS[model], baseline: MODELS[model - 1], differences, verdict }
        };
        Self { faults, comparisons: [compare(2), compare(1)], means }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluate::Ranking;

    /// Every model ranks 1,000 lines in order, and has its faults at other places.
    fn verdicts(faults: usize, place: [fn(usize) -> usize; 3]) -> [Conclusion; 2] {
        let score = |line: usize| (1000 - line) as f64;
        let ranking = Ranking::new((0..1000).map(score), 1000);
        let lines = |place: fn(usize) -> usize| (0..faults).map(|nth| vec![place(nth)]).collect::<Vec<_>>();
        let trial = place.map(|place| Measures::new(&ranking, &lines(place), score));
        Summary::new(&[&trial], &mut Random::new(1)).comparisons.map(|comparison| comparison.verdict)
    }

    #[test]
    fn verdicts_follow_the_intervals() {
        assert_eq!(verdicts(20, [|it| it, |it| 500 + it, |it| it]), [Conclusion::Better, Conclusion::Worse]);
        assert_eq!(verdicts(20, [|it| it, |it| it, |it| 19 - it]), [Conclusion::Unclear; 2]);
        assert_eq!(verdicts(19, [|it| it, |it| 500 + it, |it| it]), [Conclusion::TooFewFixes; 2]);
    }
}
