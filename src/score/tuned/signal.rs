//! What the model knows about a line.

use std::ops::{Index, IndexMut};

macro_rules! signals {
    ($($signal:ident $key:literal $meaning:literal,)*) => {
        /// Something known about a line. Counts are on a log scale.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal {
            $(#[doc = $meaning] $signal,)*
        }

        impl Signal {
            /// Every signal.
            pub const ALL: [Self; [$($key),*].len()] = [$(Self::$signal),*];

            /// Its name in output.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$signal => $key,)*
                }
            }

            /// What it measures, as a short phrase.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$signal => $meaning,)*
                }
            }
        }
    };
}

signals! {
    FixShare "fix-share" "the line's share of all the history's fixes",
    NearbyFixes "nearby-fixes" "fixes in and around the line, small ones above all",
    LineChanges "line-changes" "changes to the line, small ones above all",
    FreshChanges "fresh-changes" "very recent changes to the line",
    NearbyChanges "nearby-changes" "changes in and next to the line",
    FileFixes "file-fixes" "fixes in the file",
    FileChanges "file-changes" "recent changes to the file",
    FolderFixes "folder-fixes" "how often fixes touch a file of this folder",
    ExtensionFixes "extension-fixes" "how often fixes touch a file with this extension",
    FileLength "file-length" "how much code the file has",
    Test "test" "whether the file is a test",
    NotCode "not-code" "whether the file is prose, settings, vendored or generated",
    Length "length" "how much code the line has",
    Calls "calls" "calls and other parentheses in the line",
    Logic "logic" "whether the line joins conditions",
    Branching "branching" "branches and loops around the line",
    Declaration "declaration" "whether the line starts a declaration",
    ListItem "list-item" "whether the line ends in a comma",
    Copies "copies" "how often the file has the same line",
    Seam "seam" "whether code tends to be inserted here: before a comment, after imports or at the end",
}

/// The value of each of [`Signal::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals(pub [f32; Signal::ALL.len()]);

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
