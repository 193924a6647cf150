//! Scans and explanations in each format.

pub mod csv;
pub mod explanation;
pub mod html;
pub mod json;
pub mod text;
