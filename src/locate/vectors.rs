//! Dense vectors, and the little arithmetic that they need.

/// Vectors of one length, a row each.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    values: Vec<f32>,
    columns: usize,
}

impl Matrix {
    /// All zeros. There must be at least one column.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], columns }
    }

    /// The length of each vector.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One vector.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One vector, to change.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// Every vector.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns)
    }

    /// Every vector, to change.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.columns)
    }

    /// Makes the columns orthonormal, by Gram-Schmidt. One that depends on earlier ones becomes zero.
    pub fn orthonormalise_columns(&mut self) {
        let mut done: Vec<Vec<f32>> = Vec::with_capacity(self.columns);
        for index in 0..self.columns {
            let mut column: Vec<f32> = self.rows().map(|row| row[index]).collect();
            normalise(&mut column);
            for earlier in &done {
                let overlap = dot(&column, earlier);
                add_scaled(&mut column, earlier, -overlap);
            }
            // What is left of a dependent column is rounding error.
            if dot(&column, &column) < 1e-7 {
                column.fill(0.0);
            }
            normalise(&mut column);
            self.rows_mut().zip(&column).for_each(|(row, &value)| row[index] = value);
            done.push(column);
        }
    }
}

/// Adds a multiple of a vector to another.
pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// The dot product.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// Scales a vector to length 1, unless it is zero.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

/// The cosine of two vectors (Equation 2); 0 if either is zero.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
    if lengths > 0.0 { dot(a, b) / lengths } else { 0.0 }
}
