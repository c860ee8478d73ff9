//! Pictures for particles, the reticle and shadows, and the shapes that spells are traced in.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::{Assets, Error};
use wandwork_world::stored::Image;

use crate::art::canvas::{distance_to_star, noise, picture, ramp, rgb};

const GESTURE_POINTS: u8 = 48;

/// A grey-on-black picture for the translucent style. `brightness` takes coordinates from -1 to 1.
fn glow(side: u32, brightness: impl Fn(Vec2) -> f32) -> Image {
    picture(side, side, |texel| {
        let at = texel / side as f32 * 2.0 - 1.0;
        Vec3::splat(254.0 * brightness(at).clamp(0.0, 1.0) * ramp(0.97, 0.85, at.length()))
    })
}

fn halo(at: Vec2) -> f32 {
    ramp(1.0, 0.0, at.length()).powi(2)
}

fn star(at: Vec2) -> f32 {
    ramp(0.05, -0.04, distance_to_star(at, 0.9)) + 0.7 * halo(at)
}

/// A white heart within a coloured glow.
fn spell(colour: u32) -> Image {
    picture(64, 64, |texel| {
        let at = texel / 32.0 - 1.0;
        let level = ((1.5 * halo(at) + 0.3 * star(at)).min(1.0) * 127.0).round() / 127.0;
        rgb(colour).lerp(Vec3::splat(255.0), level * level) * level
    })
}

/// Samples a gesture's path, which maps `0..=1` to a point in the unit square.
fn traced(path: impl Fn(f32) -> Vec2) -> Vec<Vec2> {
    (0..GESTURE_POINTS).map(|point| path(f32::from(point) / f32::from(GESTURE_POINTS - 1))).collect()
}

pub(super) fn add(assets: &mut Assets) -> Result<(), Error> {
    // The shadow is drawn modulated, so grey 128 leaves the floor unchanged.
    let shadow =
        picture(64, 64, |texel| Vec3::splat(128.0 - 76.0 * ramp(0.92, 0.3, (texel / 32.0 - 1.0).length())));
    let pictures = [
        ("Glow", glow(64, |at| 1.3 * halo(at))),
        ("Spark", glow(32, star)),
        (
            "Ring",
            glow(64, |at| {
                ramp(0.14, 0.0, (at.length() - 0.7).abs()).powi(2)
                    + 0.3 * ramp(0.3, 0.0, (at.length() - 0.65).abs())
            }),
        ),
        ("Smoke", glow(64, |at| ramp(1.0, 0.2, at.length()) * (0.55 + 0.3 * noise(at / 2.0, [4, 4], 3)))),
        ("Shadow", shadow),
        ("PushGlow", spell(0xff8830)),
        ("UnlockGlow", spell(0x48b8ff)),
    ];
    for (name, picture) in pictures {
        assets.texture(name, &picture)?;
    }
    let arch = traced(|along| vec2(0.5, 0.75) - Vec2::from_angle(along * TAU / 2.0) * vec2(0.4, 0.55));
    let wave = traced(|along| vec2(0.1 + 0.8 * along, 0.5 - 0.28 * Vec2::from_angle(along * TAU).y));
    assets.gesture("PushGesture", &wave)?.gesture("UnlockGesture", &arch)?;
    Ok(())
}
