//! The crate's integration tests, in one executable.

mod collision;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod meshes;
mod shortcuts;
mod stored;

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
