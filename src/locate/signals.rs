//! The signals of the combined method, and their weights.

/// One measure of how well a file fits a report. Each lies between 0 and about 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileSignal {
    /// BM25 of the file's text against the report.
    Text,
    /// The same against the title.
    TitleText,
    /// Whole identifiers that few other files have.
    Identifiers,
    /// Parts of words in the same order.
    Pairs,
    /// Words of the report that the file defines.
    Definitions,
    /// Runs of three words that few other files have, as in a quoted message.
    Phrases,
    /// The 3 lines that have most of the title.
    TitlePassage,
    /// The 25 lines that have most of the report.
    Passage,
    /// How much of the file's name the report has.
    NameParts,
    /// How well its folders match the report.
    Folder,
    /// The title names it.
    NamedInTitle,
    /// The report names it, the earlier the better.
    Named,
    /// The report names it with its folder or package.
    NamedWithFolder,
    /// The report names it with its extension, outside a stack trace.
    NamedWithExtension,
    /// 1 divided by its place in a stack trace.
    Frame,
    /// Fixes of it that resemble the report.
    SimilarFixes,
    /// Changes to it that resemble the report, the recent ones above all.
    SimilarChanges,
    /// Its recent fixes.
    RecentFixes,
    /// Fixes of the files in its folder.
    FolderFixes,
    /// How many files mention it. Those that everything uses are seldom at fault.
    Popularity,
    /// The best matches mention it.
    UsedByMatches,
    /// It has changed together with the best matches.
    ChangesWithMatches,
}

/// A file's score is the sum of its signals times these. `examples/fit_locate.rs` prints this table.
pub const WEIGHTS: [(FileSignal, f32); 22] = [
    (FileSignal::Text, 1.40),
    (FileSignal::TitleText, 0.42),
    (FileSignal::Identifiers, 0.64),
    (FileSignal::Pairs, 1.26),
    (FileSignal::Definitions, 0.91),
    (FileSignal::Phrases, 0.74),
    (FileSignal::TitlePassage, 1.18),
    (FileSignal::Passage, 0.82),
    (FileSignal::NameParts, 0.69),
    (FileSignal::Folder, 1.38),
    (FileSignal::NamedInTitle, 0.84),
    (FileSignal::Named, 1.05),
    (FileSignal::NamedWithFolder, 0.47),
    (FileSignal::NamedWithExtension, 0.90),
    (FileSignal::Frame, 1.58),
    (FileSignal::SimilarFixes, 0.40),
    (FileSignal::SimilarChanges, 2.15),
    (FileSignal::RecentFixes, 5.13),
    (FileSignal::FolderFixes, 2.10),
    (FileSignal::Popularity, -0.71),
    (FileSignal::UsedByMatches, 1.25),
    (FileSignal::ChangesWithMatches, 1.32),
];
