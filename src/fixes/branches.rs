//! Which merge brought each commit in.

use crate::types::Window;

/// The merged branches of a window.
pub struct Branches {
    /// For each commit, the innermost merge that brought it in; none for the main line.
    pub merged_by: Vec<Option<usize>>,
    /// All positions, each after its parents, so also a merge after its branch.
    pub parents_first: Vec<usize>,
}

impl Branches {
    /// Walks the window once.
    pub fn of(window: &Window) -> Self {
        let commits = &window.commits;
        let mut merged_by = vec![None; commits.len()];
        let mut parents_first = Vec::with_capacity(commits.len());
        let mut is_seen = vec![false; commits.len()];
        // A first parent's whole past is seen before the second parent, which leaves just the branch.
        let mut path = Vec::new();
        for tip in 0..commits.len() {
            if !std::mem::replace(&mut is_seen[tip], true) {
                path.push((tip, 0));
            }
            while let Some((position, nth)) = path.pop() {
                let Some(parent) = commits[position].parents.get(nth) else {
                    parents_first.push(position);
                    continue;
                };
                path.push((position, nth + 1));
                if let Some(parent) = parent.position.filter(|&parent| !is_seen[parent]) {
                    is_seen[parent] = true;
                    merged_by[parent] = if nth == 0 { merged_by[position] } else { Some(position) };
                    path.push((parent, 0));
                }
            }
        }
        Self { merged_by, parents_first }
    }
}
