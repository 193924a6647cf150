//! The samples to fit on: origins from all ages of each project in a folder.

use crate::Args;
use anyhow::{Context, Result, ensure};
use linespots::evaluate::{HORIZON, Random, SamplePool};
use linespots::fixes::Detection;
use linespots::git::{Fetching, Repository};
use linespots::history::Options;
use linespots::types::ObjectId;

/// The least history before an origin. It is short, so that young projects are among the samples.
const LEAST_PAST: usize = 100;
/// Every other sample goes by this pattern, so that the weights suit those who set one of their own.
const FIX_PATTERN: &str = r"(?i)^[^\n]*\bfix(e[sd])?\b";

/// An origin in a project.
pub struct Sample<'a> {
    pub project: &'a str,
    pub repo: &'a Repository,
    pub pool: &'a SamplePool,
    pub origin: ObjectId,
    pub options: Options,
}

/// Reads each sample of each project, in the order of their names.
pub fn read<T>(args: &Args, mut read: impl FnMut(&Sample) -> Result<T>) -> Result<Vec<T>> {
    let entries = args.clones.read_dir().with_context(|| format!("cannot list {}", args.clones.display()))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    ensure!(folders.len() > 1, "{} must hold at least two clones, to leave one out", args.clones.display());
    let detections = [Detection::default(), Detection::Pattern(FIX_PATTERN.parse()?)];
    let mut found = Vec::new();
    for folder in folders {
        let project = &folder.file_name().unwrap_or_default().to_string_lossy();
        let repo = &Repository::discover(&folder.canonicalize()?, Fetching { commits: false, files: false })?;
        let pool = &SamplePool::new(repo.window(repo.resolve("HEAD")?, usize::MAX)?);
        let origins = pool.origins(args.samples, LEAST_PAST, HORIZON, &mut Random::new(args.seed));
        eprintln!("{project}: {} origins in {} commits", origins.len(), pool.commits());
        for (origin, detection) in origins.into_iter().zip(detections.iter().cycle()) {
            let options = Options { detection: detection.clone(), skip_missing: true, ..Options::default() };
            let sample = Sample { project, repo, pool, origin, options };
            found.push(read(&sample).with_context(|| format!("in {project} at {origin}"))?);
        }
    }
    Ok(found)
}
