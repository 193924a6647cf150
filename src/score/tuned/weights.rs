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
    Term { weight: 0.087, typical: 0.577 },  // nearby-fixes
    Term { weight: 0.153, typical: 0.835 },  // line-changes
    Term { weight: 0.168, typical: 0.123 },  // fresh-changes
    Term { weight: 0.136, typical: 1.925 },  // nearby-changes
    Term { weight: 0.182, typical: 1.365 },  // file-fixes
    Term { weight: 0.166, typical: 1.622 },  // file-changes
    Term { weight: 0.278, typical: -0.125 }, // folder-fixes
    Term { weight: 0.174, typical: 0.108 },  // extension-fixes
    Term { weight: -0.366, typical: 5.680 }, // file-length
    Term { weight: -0.465, typical: 0.000 }, // test
    Term { weight: -1.128, typical: 0.000 }, // not-code
    Term { weight: 0.663, typical: 2.299 },  // length
    Term { weight: 0.506, typical: 0.162 },  // calls
    Term { weight: 0.433, typical: 0.018 },  // logic
    Term { weight: 2.184, typical: 0.049 },  // branching
    Term { weight: -0.710, typical: 0.043 }, // declaration
    Term { weight: -0.389, typical: 0.081 }, // list-item
    Term { weight: -0.044, typical: 0.574 }, // copies
    Term { weight: 1.239, typical: 0.054 },  // seam
];
