//! The tuned model of a change: how likely the lines that it writes in one place are to need a fix.

/// What the model goes by. Each is the logarithm of a count or a ratio, but for [`Self::YoungFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeatSignal {
    /// The lines of code that are added.
    CodeLines,
    /// Small, recent fixes of these lines, for this repository's rate of fixes.
    FocusedFixes,
    /// Other recent changes that wrote the lines that are replaced.
    Rewrites,
    /// How much more of the file's changes are fixes than of the repository's.
    FileFixShare,
    /// The file's changes in the last few dozen commits.
    FileActivity,
    /// 1 for a file that has just been created, falling to 0.
    YoungFile,
    /// How rare fixes are in this repository. It raises the bar in a busy one, and lowers it in a calm one.
    FixRarity,
}

impl HeatSignal {
    /// Every signal, in the order of their values and weights.
    pub const ALL: [Self; 7] = [
        Self::CodeLines,
        Self::FocusedFixes,
        Self::Rewrites,
        Self::FileFixShare,
        Self::FileActivity,
        Self::YoungFile,
        Self::FixRarity,
    ];
}

/// Weights for the signals, and the weighted sum at which a place becomes a hotspot.
#[derive(Clone, Copy, Debug)]
pub struct HeatModel {
    /// In the order of [`HeatSignal::ALL`].
    pub weights: [f64; HeatSignal::ALL.len()],
    /// The sum that scores 1.
    pub bar: f64,
}

/// The output of `cargo run --release --example fit -- hunks CLONES --samples 3`.
pub const HEAT_MODEL: HeatModel = HeatModel { weights: [0.495, 0.233, 0.181, 0.306, 0.086, 0.311, 0.400], bar: 1.519 };

/// What is known about one place in a change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heat {
    /// In the order of [`HeatSignal::ALL`].
    pub signals: [f32; HeatSignal::ALL.len()],
}

impl HeatModel {
    /// The odds that the place will need a fix, as a multiple of those at the bar.
    pub fn score(&self, heat: &Heat) -> f64 {
        let sum: f64 = self.weights.iter().zip(heat.signals).map(|(weight, value)| weight * f64::from(value)).sum();
        (sum - self.bar).exp()
    }
}
