//! Procedural fire and water, and the halo round a flame.

use glam::Vec3;
use wandwork_builder::{Assets, Error};
use wandwork_world::stored::Spark;

use super::canvas::{picture, ramp, rgb};
use super::materials;
use crate::random::hash_random;

// These are types of `FireTexture` spark.
const PULSE: u8 = 2;
const SPARKLE: u8 = 1;
const EMBERS: u8 = 5;
/// The type of `WetTexture` drop that rises and falls in place.
const BOBBING: u8 = 1;

pub(crate) const TORCH_TEXELS: [u32; 2] = [32, 64];
pub(crate) const HEARTH_TEXELS: [u32; 2] = [64, 64];

/// The fire's palette: black, red, orange, yellow and white. Fire is drawn translucent, so black is clear.
fn heat_colours() -> [[u8; 3]; 256] {
    std::array::from_fn(|heat| {
        let glow = |from, to| ramp(from, to, heat as f32);
        let colour = Vec3::new(
            glow(2.0, 50.0),
            0.25 * glow(2.0, 50.0) + 0.72 * glow(35.0, 135.0),
            0.8 * glow(95.0, 200.0),
        );
        colour.to_array().map(|channel| (255.0 * channel) as u8)
    })
}

/// Sparks along a bed of this width, which are thickest in its middle and throb out of step.
fn bed(middle: u8, width: u8, count: u8) -> impl Iterator<Item = Spark> {
    let sparkle = move |index: u8| {
        let span = if index.is_multiple_of(3) { width / 2 } else { width };
        Spark { kind: SPARKLE, heat: 255, position: [middle - span / 2, 50], parameters: [span, 9, 0, 0] }
    };
    let pulse = move |index: u8| {
        let random = |seed| hash_random(index.into(), seed);
        let position =
            [middle - width / 2 + (random(1) * f32::from(width)) as u8, 46 + (random(2) * 6.0) as u8];
        Spark {
            kind: PULSE,
            heat: (random(3) * 255.0) as u8,
            position,
            parameters: [0, 0, 0, 7 + (random(4) * 16.0) as u8],
        }
    };
    let embers = Spark { kind: EMBERS, heat: 90, position: [middle, 48], parameters: [0; 4] };
    (0..count).map(sparkle).chain((0..count / 3).map(pulse)).chain([embers])
}

pub(super) fn add(assets: &mut Assets) -> Result<(), Error> {
    let drop = |index: i32| {
        let [depth, x, y, rate] = [(1, 256.0), (2, 64.0), (3, 64.0), (4, 6.0)]
            .map(|(seed, most)| (hash_random(index, seed) * most) as u8);
        [BOBBING, depth, x, y, 0, 0, 0, 7 + rate]
    };
    let halo = picture(64, 64, |at| {
        let near = ramp(1.0, 0.0, (at / 32.0 - 1.0).length());
        rgb(0xffd8a8) * (0.5 * near * near + 0.3 * near.powi(6))
    });
    assets
        .fire("TorchFire", TORCH_TEXELS, &heat_colours(), 202, &bed(16, 12, 9).collect::<Vec<_>>())?
        .fire("HearthFire", HEARTH_TEXELS, &heat_colours(), 192, &bed(32, 46, 33).collect::<Vec<_>>())?
        .water("Water", &materials::water(), 128, &(0..9).map(drop).collect::<Vec<_>>())?
        .texture("Halo", &halo)?;
    Ok(())
}
