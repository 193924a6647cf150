//! Which fixes came with no test.

use foldhash::HashSet;

use super::{Result, Scan, Spot};
use crate::git::Repository;
use crate::lang::{Role, SourceFile};

impl Scan {
    /// Counts each spot's fixes that changed neither a file of tests nor a test in the spot's own file.
    pub(super) fn count_untested(&self, repo: &Repository, spots: &mut [Spot]) -> Result<()> {
        let cited = spots.iter().flat_map(|spot| &spot.fixes).map(|share| share.position);
        let mut changes = repo.changes_of(&self.history.deepest().window, cited)?;
        changes.retain(|_, changes| changes.iter().any(|it| it.new.is_some() && Role::of(&it.path) == Role::Test));
        let tested: HashSet<_> = changes.into_keys().collect();
        let count = |spot: &Spot, text: Vec<u8>| {
            let source = SourceFile::new(&spot.file.file.path, text);
            let tests = source.outline().tests().map(|test| test.lines.clone());
            let inline = self.fixes_of_lines(spot.file, tests);
            spot.fixes.iter().filter(|it| !tested.contains(&it.position) && !inline.contains(&it.position)).count()
        };
        let counts = repo.map_blobs(spots, |it| it.file.file.blob, |it, text| count(it, text.unwrap_or_default()))?;
        spots.iter_mut().zip(counts).for_each(|(spot, count)| spot.untested = Some(count));
        Ok(())
    }
}
