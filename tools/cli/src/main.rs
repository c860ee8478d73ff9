//! The `wandwork` executable: a file a subcommand.

fn main() {}
