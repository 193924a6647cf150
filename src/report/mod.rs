//! Writing results, a file per format.
