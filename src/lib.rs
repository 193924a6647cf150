//! Finds the lines of a change that have needed fixing before.
//!
//! # Glossary
//!
//! - **Window**: the newest commits of a history, in the order of `git rev-list`.
//! - **Position**: a commit's index in its window; 0 is the newest.
//! - **Fix**: a commit that repairs a bug, going by its message and its diff.
//! - **Edit**: some adjacent lines replaced by others. A **hunk** is edits with their context.
//! - **Step**: one version of one file, with the versions that it came from.
//! - **Replay**: following every line through the steps, parents first.
//! - **Mark**: the share of a past commit that a line carries.
//! - **Change**: what is under review, from the merge base to the head.
//! - **Finding**: a range of a change that deserves a second look, with the fixes that say so.
//!
//! Lines count from 0 in this library and from 1 in everything that it writes.

pub mod analysis;
pub mod cli;
pub mod config;
pub mod evaluate;
pub mod findings;
pub mod fixes;
pub mod forge;
pub mod git;
pub mod locate;
pub mod model;
pub mod report;
pub mod score;
pub mod track;
