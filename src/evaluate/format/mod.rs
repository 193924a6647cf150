//! A backtest in each format.

pub mod data;
pub mod recent;
pub mod svg;
pub mod text;
