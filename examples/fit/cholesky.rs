//! The linear algebra of Newton's method.

/// Solves a positive definite system, given its lower triangle, by Cholesky's method.
pub fn solve(mut lower: Vec<Vec<f64>>, mut vector: Vec<f64>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for row in 0..vector.len() {
        for column in 0..=row {
            let rest = lower[row][column] - dot(&lower[row][..column], &lower[column]);
            lower[row][column] = if column == row { rest.sqrt() } else { rest / lower[column][column] };
        }
        vector[row] = (vector[row] - dot(&lower[row][..row], &vector)) / lower[row][row];
    }
    for row in (0..vector.len()).rev() {
        let known: f64 = (row + 1..vector.len()).map(|later| lower[later][row] * vector[later]).sum();
        vector[row] = (vector[row] - known) / lower[row][row];
    }
    vector
}
