//! What a heat map shows: every file's size and heat, and the source of the hottest with the fixes behind it.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::{Result, Scan, ScoredFile, Spot};
use crate::git::Repository;
use crate::history::Options;
use crate::types::{CitedFix, Coverage, Skipped, is_binary, line_count};

/// Where each band ends, as a share of all lines, the hottest first. Only ranks compare across models and projects.
const BAND_SHARES: [f64; 5] = [0.001, 0.005, 0.02, 0.1, 0.25];
/// A larger file would crowd out many others.
const MAX_SOURCE_BYTES: usize = 512 << 10;
/// A longer file would stall a browser.
const MAX_SOURCE_LINES: u32 = 20_000;

/// A scan, with all that it takes to draw it.
#[derive(Clone, Debug)]
pub struct HeatMap<'a> {
    /// The scan's basis, with any further files that could not be read.
    pub coverage: Coverage,
    /// The bands that hold lines, the hottest first.
    pub bands: Vec<Band>,
    /// The text files in scope, by their hottest line.
    pub files: Vec<MappedFile<'a>>,
    /// The hottest ranges, best first. Each reaches a band.
    pub hotspots: Vec<Hotspot<'a>>,
    /// How many of the tree's files are out of scope.
    pub out_of_scope: usize,
    /// How many files in scope are empty or binary.
    pub without_lines: usize,
}

/// Lines of similar rank. Lines with equal scores are always in the same band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// From 1 to 5, the hottest. Lines below every band have level 0.
    pub level: u8,
    /// The lowest score in the band.
    pub floor: f64,
    /// The share of all lines that are in this band or a hotter one.
    pub share: f64,
}

/// A range, or a whole file, with its fixes.
#[derive(Clone, Debug)]
pub struct Hotspot<'a> {
    /// The lines and their best score.
    pub spot: Spot<'a>,
    /// The fixes behind them, the newest first.
    pub fixes: Vec<CitedFix>,
}

/// A file on the map.
#[derive(Clone, Debug)]
pub struct MappedFile<'a> {
    /// All its lines.
    pub whole: Hotspot<'a>,
    /// Its source, if there was room.
    pub source: Option<Source>,
}

/// A file's text, with the fixes behind each line.
#[derive(Clone, Debug)]
pub struct Source {
    /// The content. Untrusted.
    pub text: Vec<u8>,
    /// Each line at which the fixes change, with those that hold from there on.
    pub stretches: Vec<(u32, Vec<CitedFix>)>,
}

impl HeatMap<'_> {
    /// The level of the band that a score falls into.
    pub fn level(&self, score: f64) -> u8 {
        self.bands.iter().find(|band| score >= band.floor).map_or(0, |band| band.level)
    }
}

/// Maps a scan and some of its ranges, reading at most `source_bytes` of the hottest files' source.
pub fn heat_map<'a>(
    repo: &Repository,
    scan: &'a Scan,
    hotspots: Vec<Spot<'a>>,
    source_bytes: usize,
    options: &Options,
) -> Result<HeatMap<'a>> {
    let measure = |text: Vec<u8>| (if is_binary(&text) { 0 } else { line_count(&text) }, text.len());
    let sizes = repo.map_blobs(&scan.files, |it| it.file.blob, |_, blob| blob.map(measure))?;
    let (mut sized, mut skipped, mut without_lines) = (Vec::new(), scan.coverage.skipped.clone(), 0);
    for (file, size) in scan.files.iter().zip(sizes) {
        match size {
            Ok((0, _)) => without_lines += 1,
            Ok((lines, bytes)) => sized.push((file.spot(0..lines), bytes)),
            Err(reason) => skipped.push(Skipped { path: file.file.path.clone(), reason }),
        }
    }
    let coverage = Coverage { skipped: options.tolerate(skipped)?, ..scan.coverage.clone() };
    // The sort is stable, so ties stay in the order of their paths.
    sized.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));

    let lines = sized.iter().map(|(spot, _)| spot.lines.len()).sum();
    let bands = bands(sized.iter().flat_map(|(spot, _)| spot.file.scores.iter().copied()), lines);
    let with_fixes = |spot| Hotspot { fixes: fixes(scan, &spot), spot };
    let (mut files, mut room, mut reader) = (Vec::new(), source_bytes, repo.reader());
    for (spot, bytes) in sized {
        let mut source = None;
        if bytes <= room.min(MAX_SOURCE_BYTES) && spot.lines.end <= MAX_SOURCE_LINES {
            room -= bytes;
            let text = reader.blob(spot.file.file.blob)?.ok();
            source = text.map(|text| Source { text, stretches: stretches(scan, spot.file, spot.lines.end) });
        }
        files.push(MappedFile { whole: with_fixes(spot), source });
    }

    let in_scope = scan.files.iter().map(|it| &it.file.path).chain(coverage.skipped.iter().map(|it| &it.path));
    let in_scope: HashSet<_> = in_scope.collect();
    let tree = repo.files(repo.tree_of(coverage.rev)?, None)?;
    let out_of_scope = tree.iter().filter(|file| !in_scope.contains(&file.path)).count();
    let is_hot = |spot: &Spot| bands.iter().any(|band| spot.score >= band.floor);
    let hotspots = hotspots.into_iter().filter(is_hot).map(with_fixes).collect();
    Ok(HeatMap { coverage, bands, files, hotspots, out_of_scope, without_lines })
}

fn fixes(scan: &Scan, spot: &Spot) -> Vec<CitedFix> {
    scan.evidence(spot).into_iter().map(|evidence| evidence.fix).collect()
}

/// Splits a file where its lines' fixes change, which they can only where their past does.
fn stretches(scan: &Scan, file: &ScoredFile, lines: u32) -> Vec<(u32, Vec<CitedFix>)> {
    let runs = [&file.pasts.literal, &file.pasts.lenient].into_iter().flat_map(|past| past.blame.runs());
    let starts: std::collections::BTreeSet<_> = runs.map(|run| run.lines.end).chain([0]).collect();
    let mut stretches: Vec<_> =
        starts.range(..lines).map(|&line| (line, fixes(scan, &file.spot(line..line + 1)))).collect();
    stretches.dedup_by(|(_, a), (_, b)| a.iter().map(|fix| fix.id).eq(b.iter().map(|fix| fix.id)));
    stretches
}

/// Bands the scores of `lines` lines. A line that scores 0 is in no band.
fn bands(scores: impl Iterator<Item = f64>, lines: usize) -> Vec<Band> {
    let mut scores: Vec<_> = scores.filter(|&score| score > 0.0).collect();
    // Positive numbers sort as their bits do.
    scores.sort_unstable_by_key(|score| Reverse(score.to_bits()));
    let band = |(level, share): (u8, f64)| {
        let floor = *scores.iter().take((share * lines as f64).ceil() as usize).next_back()?;
        Some(Band { level, floor, share: scores.partition_point(|&score| score >= floor) as f64 / lines as f64 })
    };
    let mut bands: Vec<_> = (1..=BAND_SHARES.len() as u8).rev().zip(BAND_SHARES).filter_map(band).collect();
    bands.dedup_by_key(|band| band.floor);
    bands
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(scores: impl Iterator<Item = f64>, lines: usize) -> Vec<(u8, f64)> {
        bands(scores, lines).iter().map(|band| (band.level, band.share)).collect()
    }

    #[test]
    fn bands_go_by_rank_whatever_the_scale() {
        let expected = [(5, 0.001), (4, 0.005), (3, 0.02), (2, 0.1), (1, 0.25)];
        assert_eq!(shares((1..=1000).map(f64::from), 1000), expected);
        assert_eq!(shares((1..=1000).map(|line| 0.97_f64.powi(line) / 1e6), 1000), expected);
    }

    #[test]
    fn ties_share_a_band_whose_true_size_is_given() {
        assert_eq!(shares([2.0; 7].into_iter().chain([1.0; 2]).chain([0.0; 50]), 100), [(5, 0.07), (2, 0.09)]);
        assert_eq!(shares([0.0; 9].into_iter(), 9), []);
    }
}
