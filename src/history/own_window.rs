//! A window that other teams' commits do not use up.

use crate::git::{Edge, PathSet, Repository, Result};
use crate::types::{ObjectId, Window};

/// However few of them touch the files, no more commits are read.
const MOST_COMMITS: usize = 20_000;
const GROWTH: usize = 3;

/// The shortest window in which `depth` commits touch some files. The end of a shallow clone ends it early.
pub(super) fn read(repo: &Repository, rev: ObjectId, depth: usize, files: &PathSet) -> Result<Window> {
    let (mut window, mut asked) = (repo.window(rev, depth)?, depth);
    let (mut counted, mut touching) = (0, 0);
    loop {
        let edges = Edge::first(&window, (counted..window.commits.len()).collect());
        for (edge, changes) in edges.iter().zip(repo.compare_edges(&edges, Some(files))?) {
            touching += usize::from(!changes.is_empty());
            if touching == depth {
                return Ok(window.prefix(edge.position + 1));
            }
        }
        if window.commits.len() < asked || asked >= MOST_COMMITS {
            return Ok(window);
        }
        (counted, asked) = (asked, MOST_COMMITS.min(GROWTH * asked));
        let Some(longer) = repo.window_if_whole(rev, asked)? else { return Ok(window) };
        window = longer;
    }
}
