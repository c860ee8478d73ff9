//! What the HUD and the menus are drawn with, and the pictures of the save slots.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::{Assets, Error};
use wandwork_world::stored::Image;

use super::canvas::{distance_to_line, distance_to_star, picture, ramp, rgb};
use crate::random::hash_random;

pub(crate) const PACKAGE: &str = "MenuArt";
const OUTLINE: Vec3 = rgb(0x201820);
const SNAP_SIDE: u32 = 128;
/// Shades of each primary colour in a slot picture's palette.
const LEVELS: u32 = 6;

/// A shape with a dark outline, lit from above. `distance` takes texels from the middle, and is negative inside.
fn icon(colour: u32, distance: impl Fn(Vec2) -> f32) -> Image {
    picture(32, 32, |texel| {
        let outside = distance(texel - 16.0);
        let fill = rgb(colour).lerp(Vec3::splat(255.0), 0.35 * ramp(20.0, 2.0, texel.y));
        (outside < 1.5).then(|| (OUTLINE.lerp(fill, ramp(0.5, -0.7, outside)) / 8.0).floor() * 8.0)
    })
}

/// How far a point lies outside a cone with a rounded base.
fn tapered(at: Vec2, from: Vec2, radius: f32, to: Vec2) -> f32 {
    let disc = |step: u8| f32::from(step) / 16.0;
    (0..=16)
        .map(disc)
        .map(|share| at.distance(from.lerp(to, share)) - radius * (1.0 - share))
        .fold(99.0, f32::min)
}

/// A badge that shows the path in which a spell is traced.
fn badge(colour: u32, path: impl Fn(f32) -> Vec2) -> Image {
    let point = |step: u8| path(f32::from(step) / 16.0);
    icon(colour, |at| {
        let line =
            (0..16).map(|step| distance_to_line(at, point(step), point(step + 1))).fold(99.0, f32::min);
        (at.length() - 14.0).max((1.8 - line).min(1.0))
    })
}

/// The bytes of the package.
pub(crate) fn package() -> Result<Vec<u8>, Error> {
    let heart = |at: Vec2| tapered(at.with_x(at.x.abs()), vec2(6.0, -4.5), 7.0, vec2(0.0, 12.0));
    let pointer = |at: Vec2| {
        let head = tapered(at, vec2(-7.0, -5.0), 5.0, Vec2::splat(-14.0));
        head.min(distance_to_line(at, vec2(-7.0, -5.0), vec2(1.0, 5.0)) - 1.6)
    };
    let pictures = [
        ("Plain", picture(8, 8, |_| Vec3::splat(255.0))),
        // When drawn modulated, this leaves a third of the light.
        ("Shade", picture(8, 8, |_| rgb(0x262438))),
        ("Heart", icon(0xe03848, heart)),
        ("Flame", icon(0xffa028, |at| tapered(at, vec2(0.0, 5.0), 8.5, vec2(2.0, -14.0)))),
        ("Star", icon(0xffd860, |at| distance_to_star(at, 12.0) - 0.5)),
        ("Pointer", icon(0xfff0c0, pointer)),
        (
            "PushBadge",
            badge(0xff8830, |along| vec2(18.0 * along - 9.0, -6.0 * Vec2::from_angle(along * TAU).y)),
        ),
        (
            "UnlockBadge",
            badge(0x48b8ff, |along| vec2(0.0, 5.0) - Vec2::from_angle(along * PI) * vec2(8.0, 12.0)),
        ),
    ];
    let mut assets = Assets::new(PACKAGE);
    for (name, picture) in pictures {
        assets.texture(name, &picture)?;
    }
    Ok(assets.finish())
}

/// A picture of towers against the evening sky. Each tower is given by its middle, its half width and its
/// top.
fn skyline(towers: &[[f32; 3]], ground: u32, light: Vec2) -> Image {
    picture(SNAP_SIDE, SNAP_SIDE, |at| {
        let is_tower = towers
            .iter()
            .any(|&[middle, half, top]| (at.x - middle).abs() < half.min((at.y - top) * 0.6) || at.y > 104.0);
        let sky = rgb(0x182058).lerp(rgb(0xc0607c), ramp(20.0, 110.0, at.y));
        let scene = if is_tower { rgb(0x100c20).lerp(rgb(ground), ramp(100.0, 106.0, at.y)) } else { sky };
        scene.lerp(rgb(0xffe080), ramp(9.0, 2.0, at.distance(light)))
    })
}

/// A BMP file of 8 bits a pixel, as HP1's slot pictures are.
fn bmp(image: &Image) -> Vec<u8> {
    let (start, step) = (14 + 40 + 4 * 256, 255 / (LEVELS - 1));
    let size = image.width * image.height;
    let planes_and_bits = 1 | 8 << 16;
    let header =
        [start + size, 0, start, 40, image.width, image.height, planes_and_bits, 0, size, 0, 0, 256, 0];
    let entry = |index: u32| [1, LEVELS, LEVELS * LEVELS].map(|place| (index / place % LEVELS * step) as u8);
    let palette = (0..256).map(entry).flat_map(|[blue, green, red]| [blue, green, red, 0]);
    let bottom_up = image.pixels.chunks(image.width as usize).rev().flatten();
    let dithered = bottom_up.zip(0..).map(|(pixel, place)| {
        let level = |channel: u8| (f32::from(channel) / step as f32 + hash_random(place, 3)) as u32;
        pixel[..3].iter().fold(0, |index, &channel| index * LEVELS + level(channel).min(LEVELS - 1)) as u8
    });
    b"BM"
        .iter()
        .copied()
        .chain(header.into_iter().flat_map(u32::to_le_bytes))
        .chain(palette)
        .chain(dithered)
        .collect()
}

/// The pictures of the save slots, each with its path in an install.
pub(crate) fn slot_pictures() -> [(String, Vec<u8>); 3] {
    let castle = [[30.0, 9.0, 30.0], [64.0, 30.0, 34.0], [98.0, 9.0, 22.0]];
    [
        ("SGS Castle", skyline(&castle, 0x2e4450, vec2(64.0, 72.0))),
        ("SGS Beacon", skyline(&[[80.0, 10.0, 26.0], [28.0, 16.0, 76.0]], 0x3c5c84, vec2(80.0, 28.0))),
        ("DefaultGameSnap", skyline(&[], 0x2e4450, vec2(64.0, 84.0))),
    ]
    .map(|(name, image)| (format!("Save/{name}.bmp"), bmp(&image)))
}
