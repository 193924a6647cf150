//! Tests of the binary and the library on real repositories, which git builds.

#![allow(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod forge;
mod review;
mod support;
