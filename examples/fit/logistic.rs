//! Weighted logistic regression by Newton's method, with an intercept for each group of rows.

use crate::cholesky::solve;

/// The ridge penalty, as a share of the positive rows' weight. It keeps the weights of rare signals finite.
const RIDGE: f64 = 1e-4;
const MAX_STEPS: usize = 50;
/// A step that gains less than this share of the positive rows' weight is the last.
const TOLERANCE: f64 = 1e-5;
/// Far from the optimum, Newton's steps overshoot. None may change a coefficient by more than this.
const MAX_STEP: f64 = 1.0;

/// An observation with `N` signals.
#[derive(Clone, Copy, Debug)]
pub struct Row<const N: usize> {
    pub signals: [f32; N],
    /// What is added to its log-odds without being fitted.
    pub offset: f64,
    pub is_positive: bool,
    pub weight: f64,
    /// Which intercept it has, counted from 0.
    pub group: usize,
}

/// The coefficients of a model.
#[derive(Clone, Debug)]
pub struct Logistic<const N: usize> {
    pub weights: [f64; N],
    pub intercepts: Vec<f64>,
}

impl<const N: usize> Logistic<N> {
    /// A model that knows nothing yet.
    pub fn new(groups: usize) -> Self {
        Self { weights: [0.0; N], intercepts: vec![0.0; groups] }
    }

    /// What the signals add to the log-odds.
    pub fn effect(&self, signals: &[f32; N]) -> f64 {
        self.weights.iter().zip(signals).map(|(weight, &value)| weight * f64::from(value)).sum()
    }

    /// Moves to the coefficients that make the rows most likely. Refitting similar rows takes few steps.
    pub fn fit(&mut self, rows: &[Row<N>]) {
        let positives: f64 = rows.iter().filter(|row| row.is_positive).map(|row| row.weight).sum();
        for _ in 0..MAX_STEPS {
            let (gradient, curvature) = self.derivatives(rows, RIDGE * positives);
            let step = solve(curvature, gradient.clone());
            let scale = MAX_STEP / step.iter().fold(MAX_STEP, |most, it| most.max(it.abs()));
            self.weights.iter_mut().chain(&mut self.intercepts).zip(&step).for_each(|(it, step)| *it += scale * step);
            if step.iter().zip(gradient).map(|(step, slope)| step * slope).sum::<f64>() < TOLERANCE * positives {
                return;
            }
        }
        eprintln!("warning: the fit has not settled after {MAX_STEPS} steps");
    }

    /// The gradient of the penalised log-likelihood, and the lower triangle of its negated Hessian.
    fn derivatives(&self, rows: &[Row<N>], ridge: f64) -> (Vec<f64>, Vec<Vec<f64>>) {
        let size = N + self.intercepts.len();
        let (mut gradient, mut curvature) = (vec![0.0; size], vec![vec![0.0; size]; size]);
        for row in rows {
            let chance = 1.0 / (1.0 + (-self.intercepts[row.group] - row.offset - self.effect(&row.signals)).exp());
            let error = row.weight * (f64::from(row.is_positive) - chance);
            let (variance, values) = (row.weight * chance * (1.0 - chance), row.signals.map(f64::from));
            let intercept = N + row.group;
            for (at, value) in values.into_iter().enumerate().chain([(intercept, 1.0)]).filter(|it| it.1 != 0.0) {
                gradient[at] += error * value;
                curvature[at].iter_mut().zip(&values).for_each(|(sum, other)| *sum += variance * value * other);
            }
            curvature[intercept][intercept] += variance;
        }
        for at in 0..size {
            // Intercepts are only damped, for the sake of a group without rows.
            gradient[at] -= self.weights.get(at).map_or(0.0, |weight| ridge * weight);
            curvature[at][at] += ridge;
        }
        (gradient, curvature)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_coefficients_are_recovered() {
        let mut rows = Vec::new();
        for (group, intercept) in [(0, -2.0), (1, 0.5)] {
            for (signals, offset) in [([0.0, 0.0], 0.0), ([1.0, 0.0], 0.3), ([1.0, 2.0], 0.0), ([3.0, 1.0], -1.0)] {
                let odds = f64::exp(intercept + offset + 0.8 * f64::from(signals[0]) - 0.5 * f64::from(signals[1]));
                let row = |is_positive, weight| Row { signals, offset, is_positive, weight, group };
                rows.extend([row(true, odds / (1.0 + odds)), row(false, 1.0 / (1.0 + odds))]);
            }
        }
        let mut model = Logistic::new(2);
        model.fit(&rows);
        let found = [&model.weights[..], &model.intercepts].concat();
        assert!(found.iter().zip([0.8, -0.5, -2.0, 0.5]).all(|(it, known)| (it - known).abs() < 0.01), "{found:?}");
    }
}
