//! Stone, wood, plaster and iron. Each picture tiles.

use glam::{Vec2, Vec3};
use wandwork_world::stored::Image;

use super::canvas::{Block, noise, pick, picture, ramp, rgb};
use crate::random::hash_random;

fn masonry(size: Vec2, stones: &[u32], mortar: u32) -> Image {
    picture(256, 256, |at| {
        let (rough, grain) = (noise(at / 256.0, [16, 16], 3), hash_random(at.x as i32, at.y as i32) - 0.5);
        let block = Block::at(at + rough * 0.9, 256.0, size);
        let weather = noise(at / 256.0 + block.random, [4, 8], 2);
        let stone = pick(stones, block.random)
            * block.relief(5.0)
            * (1.0 + 0.06 * weather + 0.05 * rough + 0.07 * grain);
        (rgb(mortar) * (1.0 + 0.2 * grain)).lerp(stone, ramp(0.5, 1.7, block.margin()))
    })
}

pub(super) fn ashlar() -> Image {
    masonry(Vec2::new(64.0, 32.0), &[0xa79d8a, 0x9c9484, 0xb1a58e, 0x969085, 0xaa9a82, 0xa09a8e], 0x696256)
}

pub(super) fn flagstones() -> Image {
    masonry(Vec2::new(256.0 / 3.0, 64.0), &[0x8d8b86, 0x7f8080, 0x97918a, 0x868279, 0x797b7e], 0x45423e)
}

/// Smooth pale stone, for arches and pillars.
pub(super) fn dressed_stone() -> Image {
    picture(128, 128, |at| {
        let course = 1.0 - 0.2 * ramp(1.6, 0.4, at.y % 64.0);
        rgb(0xc4baa4)
            * course
            * (1.0
                + 0.05 * noise(at / 128.0, [4, 4], 4)
                + 0.05 * (hash_random(at.x as i32, at.y as i32) - 0.5))
    })
}

pub(super) fn plaster() -> Image {
    picture(128, 128, |at| rgb(0xcdbf9f) * (1.0 + 0.03 * noise(at / 128.0, [4, 4], 5)))
}

/// The pool's surface. It is drawn translucent, so it is dark except for the glints.
pub(super) fn water() -> Image {
    picture(128, 128, |at| {
        let glint = (1.0 - 5.0 * noise(at / 128.0, [4, 8], 2).abs()).max(0.0);
        rgb(0x12404e).lerp(rgb(0x4a8088), glint * glint)
    })
}

/// The sea's surface. It modulates what the sea reflects, and grey 128 would leave that unchanged.
pub(super) fn swell() -> Image {
    picture(256, 256, |at| {
        let swell = noise(at / 256.0, [8, 32], 3);
        rgb(0x404460).lerp(rgb(0x646880), ramp(-1.0, 1.0, swell)).lerp(rgb(0x98a0a0), ramp(0.7, 1.4, swell))
    })
}

/// A factor for wood whose grain runs across the picture.
pub(super) fn grain(at: Vec2) -> f32 {
    let rings = (at.y * 12.0 + 0.8 * noise(at, [2, 4], 2)).rem_euclid(1.0);
    1.0 + 0.09 * noise(at, [4, 64], 2) + 0.2 * ((rings - 0.5).abs() - 0.25)
}

pub(super) fn planks() -> Image {
    picture(256, 256, |at| {
        let block = Block::at(at, 256.0, Vec2::new(256.0, 32.0));
        let wood =
            pick(&[0x96683c, 0x8a5d36, 0xa27446, 0x8f6540], block.random) * grain(at / 256.0 + block.random);
        rgb(0x33210f).lerp(wood * block.relief(3.0), ramp(0.2, 1.2, block.margin()))
    })
}

pub(super) fn oak() -> Image {
    picture(128, 128, |at| rgb(0x694629) * grain(at / 128.0))
}

pub(super) fn iron() -> Image {
    picture(32, 32, |at| rgb(0x38373a) * (1.0 + 0.2 * noise(at / 32.0, [4, 4], 3)))
}

pub(super) fn parchment() -> Image {
    picture(32, 32, |at| rgb(0xeadfc0) * (1.0 + 0.03 * noise(at / 32.0, [4, 4], 2)))
}

/// Upright boards under studded iron straps.
pub(super) fn door() -> Image {
    picture(128, 128, |at| {
        let (board, strap) = (at.x % 32.0, at.y % 128.0 - 64.0);
        let wood =
            rgb(0x7d5230) * grain(Vec2::new(at.y, at.x) / 128.0 + hash_random((at.x / 32.0) as i32, 5));
        let stud = ramp(3.5, 2.0, Vec2::new(board - 16.0, strap).length());
        let iron: Vec3 = rgb(0x343438) * (1.0 - 0.03 * strap + stud);
        (wood * (0.35 + 0.65 * ramp(0.0, 2.0, board.min(32.0 - board))))
            .lerp(iron, ramp(8.0, 7.0, strap.abs()))
    })
}

/// Two shelves of spines.
pub(super) fn books() -> Image {
    picture(256, 128, |at| {
        let (shelf, up) = ((at.y / 64.0) as i32, 64.0 - at.y % 64.0);
        let along = (at.x + 7.0 * noise(Vec2::new(at.x / 256.0, shelf as f32 / 2.0), [16, 2], 1)) / 8.0;
        let (book, across) = (along.floor() as i32 & 31, along.rem_euclid(1.0));
        let height = 38.0 + 20.0 * hash_random(book, shelf + 9);
        let is_gilt = hash_random(book, shelf + 3) > 0.35
            && [12.0, height - 7.0, height - 11.0].iter().any(|band| (up - band).abs() < 0.8);
        let spine = pick(
            &[0x7c2a24, 0x2c4a68, 0x35563a, 0x86622e, 0x52304f, 0x4e3420, 0xa8946c],
            hash_random(book, shelf),
        );
        match up {
            ..6.0 => rgb(0x7a5230) * grain(at / 128.0),
            _ if up > height => rgb(0x1c120a),
            _ => (if is_gilt { rgb(0xd0ac58) } else { spine }) * (0.5 + 2.6 * across * (1.0 - across)),
        }
    })
}
