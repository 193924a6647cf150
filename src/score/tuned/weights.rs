//! The fitted weights. `examples/fit` prints the table.

use super::Signal;

/// How a signal enters the score: as the factor `exp(weight * (value - typical))`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// What a step of 1 in the signal adds to the logarithm of the score.
    pub weight: f64,
    /// The signal's mean over the lines of source that were fitted on.
    pub typical: f64,
}

/// The term of each of [`Signal::ALL`].
pub const TERMS: [Term; Signal::ALL.len()] = [
    Term { weight: 1.500, typical: 0.000 },  // fix-share
    Term { weight: 0.077, typical: 0.602 },  // nearby-fixes
    Term { weight: 0.156, typical: 0.859 },  // line-changes
    Term { weight: 0.186, typical: 0.127 },  // fresh-changes
    Term { weight: 0.148, typical: 1.967 },  // nearby-changes
    Term { weight: 0.183, typical: 1.393 },  // file-fixes
    Term { weight: 0.153, typical: 1.643 },  // file-changes
    Term { weight: 0.247, typical: -0.108 }, // folder-fixes
    Term { weight: 0.139, typical: 0.132 },  // extension-fixes
    Term { weight: -0.338, typical: 5.609 }, // file-length
    Term { weight: -0.378, typical: 0.001 }, // test
    Term { weight: -1.192, typical: 0.000 }, // not-code
    Term { weight: 0.636, typical: 2.188 },  // length
    Term { weight: 0.525, typical: 0.159 },  // calls
    Term { weight: 0.430, typical: 0.017 },  // logic
    Term { weight: 2.107, typical: 0.050 },  // branching
    Term { weight: -0.776, typical: 0.044 }, // declaration
    Term { weight: -0.265, typical: 0.083 }, // list-item
    Term { weight: -0.052, typical: 0.735 }, // copies
    Term { weight: 1.114, typical: 0.056 },  // seam
];
