//! The sky at dusk and at night, as the sides of a cube, and the stars, the moon and the hills before it.

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::{Assets, Error};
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
/// Texels along a side of the moon's picture, most of which is its halo.
pub(crate) const MOON_TEXELS: u32 = 256;

/// The colours of the sky at one hour. Its textures' names start with `prefix`.
pub(crate) struct Hour {
    prefix: &'static str,
    /// The direction of the brightest part of the sky.
    pub glow_at: Vec3,
    glow: u32,
    /// The clear sky at the horizon, a little above it, half-way up and overhead.
    clear: [u32; 4],
    /// A cloud's thin edge and its thick middle.
    cloud: [u32; 2],
    /// The crest and the mist of the far, the middle and the near hills.
    hills: [[u32; 2]; 3],
    /// The share of the sky's cells that hold a star.
    starriness: f32,
}

/// The sun has just set in the west.
pub(crate) const DUSK: Hour = Hour {
    prefix: "",
    glow_at: Vec3::new(-0.94, 0.34, 0.05),
    glow: 0xffa040,
    clear: [0xc0607c, 0x684888, 0x2a2e6c, 0x121840],
    cloud: [0x9c5480, 0x342c58],
    hills: [[0x48366c, 0x985474], [0x2c2650, 0x5c3c64], [0x161830, 0x302848]],
    starriness: 0.1,
};

/// The moon stands in the east, over the kite's course.
pub(crate) const NIGHT: Hour = Hour {
    prefix: "Night",
    glow_at: Vec3::new(0.89, -0.28, 0.36),
    glow: 0x5878b0,
    clear: [0x34507c, 0x1c3060, 0x0e1840, 0x070b24],
    cloud: [0x2c406c, 0x101834],
    hills: [[0x182648, 0x34507c], [0x101a36, 0x243860], [0x0a1024, 0x182644]],
    starriness: 0.5,
};

impl Hour {
    /// The name of this hour's version of a texture.
    pub(crate) fn texture(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// One side of the sky. Its outermost texels lie on the cube's edges, so that the sides meet with no seam.
    fn side(&self, [ahead, right, down]: [Vec3; 3]) -> Image {
        picture(SKY_TEXELS, SKY_TEXELS, |at| {
            let offset = (at - 0.5) / (SKY_TEXELS - 1) as f32 * 2.0 - 1.0;
            // The grain hides the steps between the palette's colours.
            self.colour((ahead + right * offset.x + down * offset.y).normalize())
                + 2.0 * hash_random(at.x as i32, at.y as i32)
        })
    }

    fn colour(&self, direction: Vec3) -> Vec3 {
        let [horizon, low, high, zenith] = self.clear.map(rgb);
        if direction.z < 0.0 {
            return horizon;
        }
        // The glow spreads further along the horizon than it does upward.
        let apart = (direction - self.glow_at) * Vec3::new(1.0, 1.0, 2.6);
        let glow = 1.0 / (1.0 + 2.2 * apart.length_squared()).powi(2);
        let clear = horizon
            .lerp(low, ramp(0.06, 0.26, direction.z))
            .lerp(high, ramp(0.2, 0.52, direction.z))
            .lerp(zenith, ramp(0.45, 0.95, direction.z))
            .lerp(rgb(self.glow), glow);
        let cloud = noise(direction.truncate() / (direction.z + 0.22) / 8.0, [8, 16], 4);
        let lit = rgb(self.cloud[0])
            .lerp(rgb(self.glow) * 1.1, glow.sqrt())
            .lerp(rgb(self.cloud[1]), ramp(0.35, 1.0, cloud));
        let cover = ramp(0.15, 0.65, cloud) * ramp(0.02, 0.16, direction.z) * ramp(0.75, 0.3, direction.z);
        clear.lerp(lit, 0.85 * cover)
    }

    /// Stars on black, which tile and are added to the painted sky.
    fn stars(&self) -> Image {
        const CELL: f32 = 16.0;
        picture(512, 512, |at| {
            let cell = (at / CELL).as_ivec2();
            let random = |seed: i32| hash_random(cell.x + 64 * seed, cell.y);
            if random(0) > self.starriness {
                return Vec3::ZERO;
            }
            let middle = cell.as_vec2() * CELL + 2.0 + vec2(random(1), random(2)) * (CELL - 4.0);
            let size = random(3).powi(4);
            let level = ramp(1.0 + 0.8 * size, 0.2, at.distance(middle)) * (0.45 + 0.55 * size);
            rgb(if random(4) < 0.25 { 0xffe4c0 } else { 0xdce8ff }) * (level * 31.0).round() / 31.0
        })
    }
}

/// The moon in its halo, on black.
fn moon() -> Image {
    const RADIUS: f32 = 36.0;
    picture(MOON_TEXELS, MOON_TEXELS, |texel| {
        let half = MOON_TEXELS as f32 / 2.0;
        let distance = (texel - half).length();
        let halo = rgb(0x6078a8) * ramp(half - 2.0, 0.7 * RADIUS, distance).powi(3);
        let seas = ramp(0.0, 0.7, noise(texel / 256.0, [16, 16], 3));
        let face =
            rgb(0xfffae8).lerp(rgb(0xa8b0c0), 0.75 * seas) * (1.0 - 0.14 * (distance / RADIUS).powi(4));
        if distance > RADIUS + 1.0 {
            halo
        } else {
            halo.lerp(face, ramp(RADIUS + 1.0, RADIUS - 0.5, distance))
        }
    })
}

/// A hillside that fades down into mist.
fn hills([crest, mist]: [u32; 2]) -> Image {
    picture(128, 128, |at: Vec2| {
        rgb(crest).lerp(rgb(mist), ramp(20.0, 120.0, at.y + 9.0 * noise(at / 128.0, [8, 8], 3)))
    })
}

/// Wisps on black, which drift across the painted sky and are added to it.
fn clouds() -> Image {
    picture(256, 256, |at| rgb(0x484058) * ramp(0.15, 1.1, noise(at / 256.0, [4, 8], 4)))
}

pub(super) fn add(assets: &mut Assets) -> Result<(), Error> {
    assets.texture("Clouds", &clouds())?.texture("Moon", &moon())?;
    for hour in [DUSK, NIGHT] {
        assets.texture(&hour.texture("Stars"), &hour.stars())?;
        for (name, colours) in ["FarHills", "MiddleHills", "NearHills"].into_iter().zip(hour.hills) {
            assets.texture(&hour.texture(name), &hills(colours))?;
        }
        for (name, axes) in SKY_SIDES {
            assets.texture(&hour.texture(name), &hour.side(axes))?;
        }
    }
    Ok(())
}
