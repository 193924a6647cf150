//! BULNER's network regularisation: Equation 1 of the paper.

use crate::locate::vectors::{Matrix, add_scaled};

/// Propagation ends when a sweep moves no coordinate by more than this. Word vectors have length 1.
const TOLERANCE: f32 = 1e-5;
/// The paper's other stopping rule; real networks need far fewer.
const MOST_SWEEPS: usize = 1000;

/// The reports, files and metric bins of the network. Terms, whose vectors never move, appear only as anchors.
pub struct Network {
    edges: Vec<Vec<(usize, f32)>>,
    /// The sum of the weights of each node's edges, those to terms included.
    degrees: Vec<f32>,
    /// The weighted sum of the vectors of each node's terms.
    pulls: Matrix,
}

impl Network {
    /// Nodes without edges.
    pub fn new(nodes: usize, dimensions: usize) -> Self {
        Self { edges: vec![Vec::new(); nodes], degrees: vec![0.0; nodes], pulls: Matrix::zeros(nodes, dimensions) }
    }

    /// Joins two nodes.
    pub fn link(&mut self, a: usize, b: usize, weight: f32) {
        for (from, to) in [(a, b), (b, a)] {
            self.edges[from].push((to, weight));
            self.degrees[from] += weight;
        }
    }

    /// Joins a node to a term with this vector.
    pub fn anchor(&mut self, node: usize, vector: &[f32], weight: f32) {
        add_scaled(self.pulls.row_mut(node), vector, weight);
        self.degrees[node] += weight;
    }

    /// The vectors that minimise the weighted sum of squared distances over all edges.
    ///
    /// That sum is least, for one node, at the weighted mean of its neighbours. Moving each node there in turn
    /// (Gauss-Seidel) converges on the minimum. A node with no path to a term stays at zero.
    pub fn propagate(&self) -> Matrix {
        let mut vectors = Matrix::zeros(self.edges.len(), self.pulls.columns());
        let mut sum = vec![0.0; self.pulls.columns()];
        for _ in 0..MOST_SWEEPS {
            let mut moved = false;
            for (node, edges) in self.edges.iter().enumerate().filter(|&(node, _)| self.degrees[node] > 0.0) {
                sum.copy_from_slice(self.pulls.row(node));
                edges.iter().for_each(|&(other, weight)| add_scaled(&mut sum, vectors.row(other), weight));
                let share = self.degrees[node].recip();
                for (old, sum) in vectors.row_mut(node).iter_mut().zip(&sum) {
                    moved |= (sum * share - *old).abs() > TOLERANCE;
                    *old = sum * share;
                }
            }
            if !moved {
                break;
            }
        }
        vectors
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Reports 0 to 2, files 3 to 5, metric bins 6 and 7. File 5 has no report.
    const NODES: usize = 8;
    const TERMS: [[f32; 2]; 3] = [[1.0, 0.0], [0.0, 1.0], [-0.6, 0.8]];
    const ANCHORS: [(usize, usize, f32); 5] = [(0, 0, 1.0), (0, 1, 0.5), (1, 1, 2.0), (2, 2, 1.0), (2, 0, 0.25)];
    const LINKS: [(usize, usize, f32); 8] =
        [(0, 3, 1.0), (1, 3, 1.0), (1, 4, 0.5), (2, 4, 1.0), (3, 6, 0.3), (4, 7, 0.3), (5, 6, 0.3), (5, 7, 0.3)];

    fn propagated() -> Matrix {
        let mut network = Network::new(NODES, 2);
        ANCHORS.iter().for_each(|&(node, term, weight)| network.anchor(node, &TERMS[term], weight));
        LINKS.iter().for_each(|&(a, b, weight)| network.link(a, b, weight));
        network.propagate()
    }

    fn equation_1(vectors: &Matrix) -> f32 {
        let distance = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        let anchors = ANCHORS.iter().map(|&(node, term, weight)| weight * distance(vectors.row(node), &TERMS[term]));
        anchors.chain(LINKS.iter().map(|&(a, b, weight)| weight * distance(vectors.row(a), vectors.row(b)))).sum()
    }

    /// Sets the gradient of Equation 1 to zero and solves by Gauss-Jordan elimination.
    fn solved() -> [[f32; 2]; NODES] {
        let mut rows = [[0.0f32; NODES + 2]; NODES];
        for (node, term, weight) in ANCHORS {
            rows[node][node] += weight;
            add_scaled(&mut rows[node][NODES..], &TERMS[term], weight);
        }
        for (a, b, weight) in LINKS.into_iter().flat_map(|(a, b, weight)| [(a, b, weight), (b, a, weight)]) {
            rows[a][a] += weight;
            rows[a][b] -= weight;
        }
        for pivot in 0..NODES {
            let unit = rows[pivot].map(|value| value / rows[pivot][pivot]);
            for row in &mut rows {
                let factor = row[pivot];
                add_scaled(row, &unit, -factor);
            }
            rows[pivot] = unit;
        }
        rows.map(|row| [row[NODES], row[NODES + 1]])
    }

    #[test]
    fn propagation_agrees_with_a_direct_solve() {
        let vectors = propagated();
        for (node, exact) in solved().iter().enumerate() {
            assert!(vectors.row(node).iter().zip(exact).all(|(a, b)| (a - b).abs() < 1e-4), "node {node}");
        }
    }

    #[test]
    fn moving_any_node_raises_equation_1() {
        let vectors = propagated();
        for (node, step) in (0..NODES).flat_map(|node| [[0.02, 0.0], [0.0, -0.02]].map(|step| (node, step))) {
            let mut moved = vectors.clone();
            add_scaled(moved.row_mut(node), &step, 1.0);
            assert!(equation_1(&moved) > equation_1(&vectors), "node {node}");
        }
    }
}
