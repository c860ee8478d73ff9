//! An evening sky, as the sides of a cube, and the hills before it.

use glam::{Vec2, Vec3};
use wandwork_world::stored::Image;

use super::canvas::{noise, picture, ramp, rgb};
use crate::random::hash_random;

/// Texels along a side of the cube.
pub(crate) const SKY_TEXELS: u32 = 256;
/// The cube's sides that can be seen: each one's texture, where it lies, and which way its rows and columns run.
pub(crate) const SKY_SIDES: [(&str, [Vec3; 3]); 5] = [
    ("SkyEast", [Vec3::X, Vec3::Y, Vec3::NEG_Z]),
    ("SkyNorth", [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z]),
    ("SkyWest", [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z]),
    ("SkySouth", [Vec3::Y, Vec3::NEG_X, Vec3::NEG_Z]),
    ("SkyTop", [Vec3::Z, Vec3::Y, Vec3::X]),
];
const SUN: Vec3 = Vec3::new(-0.72, -0.62, 0.31);
const HAZE: Vec3 = rgb(0xf2c39a);

/// One side of the sky. Its outermost texels lie on the cube's edges, so that the sides meet with no seam.
pub(super) fn side([ahead, right, down]: [Vec3; 3]) -> Image {
    picture(SKY_TEXELS, SKY_TEXELS, |at| {
        let offset = (at - 0.5) / (SKY_TEXELS - 1) as f32 * 2.0 - 1.0;
        // The grain hides the steps between the palette's colours.
        colour((ahead + right * offset.x + down * offset.y).normalize())
            + 3.0 * hash_random(at.x as i32, at.y as i32)
    })
}

fn colour(direction: Vec3) -> Vec3 {
    if direction.z < 0.0 {
        return HAZE;
    }
    let from_sun = direction.distance(SUN);
    let glow = 1.0 / (1.0 + 14.0 * from_sun * from_sun);
    let clear = HAZE
        .lerp(rgb(0x86a8d4), ramp(0.05, 0.42, direction.z))
        .lerp(rgb(0x3c64ac), ramp(0.3, 1.0, direction.z));
    let clear = clear.lerp(rgb(0xfff0c4), glow).lerp(rgb(0xfffdf0), ramp(0.06, 0.04, from_sun));
    let cloud = noise(direction.truncate() / (direction.z + 0.22) / 8.0, [8, 16], 4);
    let lit = rgb(0xf6dccb).lerp(rgb(0xfff4d8), glow).lerp(rgb(0xa596ac), ramp(0.4, 1.2, cloud));
    clear.lerp(lit, 0.9 * ramp(0.1, 0.6, cloud) * ramp(0.02, 0.16, direction.z) * ramp(0.05, 0.3, from_sun))
}

/// A hillside that fades down into mist.
pub(super) fn hills(crest: u32, mist: u32) -> Image {
    picture(128, 128, |at: Vec2| {
        rgb(crest).lerp(rgb(mist), ramp(20.0, 120.0, at.y + 9.0 * noise(at / 128.0, [8, 8], 3)))
    })
}

/// Wisps on black, which drift across the painted sky and are added to it.
pub(super) fn clouds() -> Image {
    picture(256, 256, |at| rgb(0xb89078) * ramp(0.15, 1.1, noise(at / 256.0, [4, 8], 4)))
}
