//! What the pictures are painted with: noise that tiles, and a few shapes.

use glam::{IVec2, Vec2, Vec3};
use wandwork_world::stored::Image;

use crate::random::hash_random;

/// Makes a picture from a function that gives the colour at each texel's centre, in `0..=255`. `None` is
/// transparent.
pub(super) fn picture<C: Into<Option<Vec3>>>(width: u32, height: u32, colour: impl Fn(Vec2) -> C) -> Image {
    let pixel = |index: u32| {
        let colour: Option<Vec3> =
            colour(Vec2::new((index % width) as f32, (index / width) as f32) + 0.5).into();
        colour.map_or([0; 4], |colour| colour.extend(255.0).to_array().map(|channel| channel as u8))
    };
    Image { width, height, pixels: (0..width * height).map(pixel).collect() }
}

pub(super) const fn rgb(hex: u32) -> Vec3 {
    Vec3::new((hex >> 16) as f32, (hex >> 8 & 0xff) as f32, (hex & 0xff) as f32)
}

/// Picks one of `choices` by a number in `0..1`.
pub(super) fn pick(choices: &[u32], fraction: f32) -> Vec3 {
    rgb(choices[(fraction * choices.len() as f32) as usize])
}

/// Value noise in about `-1..1`, which repeats when `at` grows by 1. The coarsest of the `layers` has `cells`
/// cells along each axis, and those counts must be powers of two.
pub(super) fn noise(at: Vec2, cells: [i32; 2], layers: i32) -> f32 {
    let layer = |layer: i32| {
        let cells = IVec2::from_array(cells) << layer;
        let at = (at + 64.0) * cells.as_vec2();
        let (cell, within) = (at.as_ivec2(), at - at.as_ivec2().as_vec2());
        let ease = within * within * (3.0 - 2.0 * within);
        let corner =
            |x, y| hash_random((cell.x + x) & (cells.x - 1), ((cell.y + y) & (cells.y - 1)) + 4096 * layer);
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
        (row(0) + (row(1) - row(0)) * ease.y - 0.5) * 2.0 / (1.0 + layer as f32)
    };
    (0..layers).map(layer).sum()
}

/// Rises from 0 at `from` to 1 at `to`.
pub(super) fn ramp(from: f32, to: f32, at: f32) -> f32 {
    ((at - from) / (to - from)).clamp(0.0, 1.0)
}

/// How much of a texel a stroke covers, at `distance` from its middle.
pub(super) fn stroke(distance: f32, width: f32) -> f32 {
    (width / 2.0 + 0.5 - distance.abs()).clamp(0.0, 1.0)
}

pub(super) fn distance_to_line(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    at.distance(from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}

/// Roughly how far `at` lies outside a star of eight points about the origin.
pub(super) fn distance_to_star(at: Vec2, radius: f32) -> f32 {
    let rays = |at: Vec2, radius: f32| (at.abs().max_element() + 4.0 * at.abs().min_element() - radius) / 4.1;
    rays(at, radius).min(rays(at.rotate(Vec2::ONE.normalize()), radius * 0.7))
}

/// One of the blocks in staggered rows that tile a picture.
pub(super) struct Block {
    /// A random number in `0..1` that is the same all over the block.
    pub random: f32,
    /// The distance to the block's top or left edge, and the distance to its bottom or right edge.
    pub edges: [f32; 2],
}

impl Block {
    pub(super) fn at(at: Vec2, side: f32, size: Vec2) -> Self {
        let row = (at.y.rem_euclid(side) / size.y) as i32;
        let along = (at.x + size.x * (0.5 * row as f32 + 0.3 * hash_random(row, 77))).rem_euclid(side);
        let within = Vec2::new(along, at.y).rem_euclid(size);
        Self {
            random: hash_random((along / size.x) as i32, row),
            edges: [within.min_element(), (size - within).min_element()],
        }
    }

    /// The distance to the nearest joint.
    pub(super) fn margin(&self) -> f32 {
        self.edges[0].min(self.edges[1])
    }

    /// A brightness factor that rounds the block's edges, as if it were lit from above.
    pub(super) fn relief(&self, width: f32) -> f32 {
        1.0 + 0.12 * ramp(width, 0.0, self.edges[0]) - 0.28 * ramp(width, 0.0, self.edges[1])
    }
}
