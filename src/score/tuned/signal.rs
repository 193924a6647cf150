//! What the model knows about a line.

use std::ops::{Index, IndexMut};

macro_rules! signals {
    ($($signal:ident $key:literal $meaning:literal $as_cause:literal,)*) => {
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

            /// What it says of a line whose score it raises.
            pub fn as_cause(self) -> &'static str {
                match self {
                    $(Self::$signal => $as_cause,)*
                }
            }
        }
    };
}

signals! {
    FixShare "fix-share" "the line's share of all the history's fixes"
        "It had many of all fixes",
    NearbyFixes "nearby-fixes" "fixes in and around the line, small ones above all"
        "Fixes were made in or near it",
    LineChanges "line-changes" "changes to the line, small ones above all"
        "It has been changed before",
    FreshChanges "fresh-changes" "very recent changes to the line"
        "It was changed very recently",
    NearbyChanges "nearby-changes" "changes in and next to the line"
        "Changes were made in or next to it",
    FileFixes "file-fixes" "fixes in the file"
        "Its file had fixes",
    FileChanges "file-changes" "recent changes to the file"
        "Its file changed recently",
    FolderFixes "folder-fixes" "how often fixes touch a file of this folder"
        "Its folder is often fixed",
    ExtensionFixes "extension-fixes" "how often fixes touch a file with this extension"
        "Files of its kind are often fixed",
    FileLength "file-length" "how much code the file has"
        "Its file is short",
    Test "test" "whether the file is a test"
        "It is not a test",
    NotCode "not-code" "whether the file is prose, settings, vendored or generated"
        "It is code",
    Length "length" "how much code the line has"
        "It is long",
    Calls "calls" "calls and other parentheses in the line"
        "It makes calls",
    Logic "logic" "whether the line joins conditions"
        "It joins conditions",
    Branching "branching" "branches and loops around the line"
        "It is among branches",
    Declaration "declaration" "whether the line starts a declaration"
        "It is no declaration",
    ListItem "list-item" "whether the line ends in a comma"
        "It is no item of a list",
    Copies "copies" "how often the file has the same line"
        "It is unlike the file's other lines",
    Seam "seam" "whether code tends to be inserted here: before a comment, after imports or at the end"
        "Code tends to be inserted here",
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
