//! Tests of the binary and the library on real repositories, which git builds.

#![allow(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod evaluate;
mod forge;
mod generate;
mod hook;
mod html;
mod locate;
mod release;
mod review;
mod support;
