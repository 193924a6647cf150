//! Delivery from CI jobs to fake forges on loopback, which enforce the real ones' rules on diffs from real git.

mod anchors;
mod diff;
mod events;
mod fake_github;
mod fake_gitlab;
mod faults;
mod formats;
mod issues;
mod lookup;
mod network;
mod released;
mod server;
mod state;
mod threads;
mod world;
