//! The `linespots` command.

fn main() {}
