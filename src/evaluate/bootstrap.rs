//! The Bayesian bootstrap (Rubin 1981): recomputing a figure under random weights for its observations.

use super::Random;

/// How often a figure is recomputed.
pub(super) const DRAWS: usize = 2000;

/// A figure, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// The figure as measured.
    pub value: f64,
    /// Its 95% credible interval, if there were enough observations for one.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Takes the interval from the central 95% of draws, if there are any.
    pub(super) fn new(value: f64, mut draws: Vec<f64>) -> Self {
        draws.sort_unstable_by(f64::total_cmp);
        let tail = draws.len() / 40;
        Self { value, interval: draws.get(tail).map(|&low| [low, draws[draws.len() - 1 - tail]]) }
    }
}

/// A draw from the flat Dirichlet distribution, up to a common factor.
pub(super) fn weights(count: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| -random.unit().ln()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_share_is_the_known_one() {
        // With 30 of 100, the posterior is Beta(30, 70).
        let mut random = Random::new(1);
        let share = |weights: Vec<f64>| weights[..30].iter().sum::<f64>() / weights.iter().sum::<f64>();
        let draws = (0..DRAWS).map(|_| share(weights(100, &mut random))).collect();
        let [low, high] = Estimate::new(0.3, draws).interval.unwrap();
        assert!((low - 0.215).abs() < 0.01 && (high - 0.393).abs() < 0.01, "{low} to {high}");
    }
}
