//! Whole-game scenarios and benchmarks.
