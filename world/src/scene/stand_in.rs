//! Pictures for textures that are absent, and stills for those that are computed as they are shown.

use glam::Vec3;

use super::Hsv;
use crate::stored::{Image, Mip, Spark};

pub(super) const PLACEHOLDER_SIDE: u32 = 64;
pub(super) const PLACEHOLDER_LEVELS: u32 = PLACEHOLDER_SIDE.ilog2() + 1;
/// For a fire texture that does not store its `RenderHeat`.
pub(super) const USUAL_HEAT: u8 = 220;
/// As many as a procedural texture runs before it is first drawn.
const FIRE_STEPS: usize = 48;

/// Faint tiles in a muted colour that depends on `name`, so that shapes and light can be read.
/// Masked, it is a grille.
pub(super) fn placeholder(name: &str, masked: bool) -> Vec<Image> {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
    let [.., tone, _, hue] = name.bytes().fold(0x811c_9dc5, step).wrapping_mul(0x9e37_79b1).to_le_bytes();
    let colour = Hsv { hue, saturation: 190, brightness: 130 + tone / 4 }.to_rgb() * 255.0;
    let texel = |x: u32, y: u32| {
        let is_joint = x.is_multiple_of(16) || y.is_multiple_of(16);
        let shade = if is_joint { 0.88 } else { 1.0 } - 0.05 * ((x / 16 + y / 16) % 2) as f32;
        let is_hole = masked && x % 16 >= 4 && y % 16 >= 4;
        if is_hole { Vec3::ZERO.extend(0.0) } else { (colour * shade).extend(255.0) }
    };
    let mut texels: Vec<_> =
        (0..PLACEHOLDER_SIDE.pow(2)).map(|i| texel(i % PLACEHOLDER_SIDE, i / PLACEHOLDER_SIDE)).collect();
    let level = |level| {
        let side = PLACEHOLDER_SIDE as usize >> level;
        let pixels = texels.iter().map(|texel| texel.to_array().map(|channel| channel as u8)).collect();
        let quad = |i: usize| {
            [0, 1, side, side + 1].map(|to| texels[i / (side / 2) * 2 * side + i % (side / 2) * 2 + to])
        };
        texels = (0..(side / 2).pow(2)).map(|i| quad(i).iter().sum::<glam::Vec4>() / 4.0).collect();
        Image { width: side as u32, height: side as u32, pixels }
    };
    (0..PLACEHOLDER_LEVELS).map(level).collect()
}

/// A fire in which every spark burns steadily where it starts.
pub(super) fn fire(blank: &Mip, sparks: &[Spark], heat: u8) -> Mip {
    let (width, height) = (blank.width as usize, blank.height as usize);
    let mut field = vec![0_u8; width * height];
    for _ in 0..FIRE_STEPS {
        for &Spark { heat, position: [x, y], .. } in sparks {
            field[usize::from(y) % height * width + usize::from(x) % width] = heat;
        }
        let old = field.clone();
        for (y, row) in field.chunks_exact_mut(width).enumerate() {
            let [under, next] = [1, 2].map(|down| &old[(y + down) % height * width..][..width]);
            for (x, texel) in row.iter_mut().enumerate() {
                let [left, right] =
                    [x.checked_sub(1).unwrap_or(width - 1), if x + 1 < width { x + 1 } else { 0 }];
                let sum: i32 = [under[left], under[x], under[right], next[x]].map(i32::from).iter().sum();
                *texel = ((4 * sum + 16 - i32::from(255 - heat)) / 16).clamp(0, 255) as u8;
            }
        }
    }
    Mip { data: field, ..*blank }
}

/// The middle of the palette, which is what water shows where it is level.
pub(super) fn calm_water() -> Mip {
    Mip { data: vec![128], width: 1, height: 1, bits: [0; 2] }
}
