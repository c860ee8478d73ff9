//! Why a stored mesh or animation cannot be used.

use wandwork_package::{Asset, Error};

use super::animation::MOST_BONES;

/// A fault that the checks find once a mesh or an animation has been decoded.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadMesh {
    #[error("a {0} is not a mesh")]
    Class(String),
    #[error("it uses {table} {index}, but there are {count}")]
    Index { table: &'static str, index: usize, count: usize },
    #[error("a face uses point {point}, but there are {count}")]
    FacePoint { point: usize, count: usize },
    #[error("{vertices} vertices are not {frames} frames of {points}")]
    FrameSize { vertices: usize, frames: usize, points: usize },
    #[error("it has {0} bones, not 1 to {MOST_BONES}")]
    MeshBoneCount(usize),
    #[error("it has {0} bones, of at most {MOST_BONES}")]
    AnimationBoneCount(usize),
    #[error("bone {0} lacks a position or an earlier parent")]
    Bone(String),
    #[error("its bones share their weights")]
    SharedWeights,
    #[error("track {track} has keys that do not match its {times} times")]
    KeyCount { track: usize, times: usize },
    #[error("track {0} has a key that is not a number")]
    KeyNotFinite(usize),
    #[error("a track takes {count} keys of the {left} left")]
    KeyPool { count: i32, left: usize },
}

impl BadMesh {
    /// Adds the names of the package file and the object.
    pub(super) fn in_asset(self, asset: &Asset) -> Error {
        Error::file(asset.package().file(), format!("{}: {self}", asset.name()))
    }
}
