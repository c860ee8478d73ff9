//! Each person's two pictures: a face that wraps round the head, and swatches for everything else.

use glam::{Vec2, Vec3, vec2};
use wandwork_world::stored::Image;

use crate::art::canvas::{distance_to_line, distance_to_star, noise, picture, ramp, rgb, stroke};

const SIDE: u32 = 128;
const SWATCHES_ACROSS: u32 = 4;

pub(super) struct Colours {
    pub coat: u32,
    pub trim: u32,
    pub legs: u32,
    pub hat: u32,
    pub hair: u32,
    pub skin: u32,
    pub eyes: u32,
}

/// What a part is made of. All but the face are swatches, in this order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Material {
    Bodice,
    Skirt,
    Sleeve,
    Trim,
    Legs,
    Leather,
    Hat,
    Hair,
    Skin,
    Wood,
    Glow,
    Face,
}

use Material::*;

const SWATCHES: [Material; 11] = [Bodice, Skirt, Sleeve, Trim, Legs, Leather, Hat, Hair, Skin, Wood, Glow];

impl Material {
    pub(super) fn slot(self) -> u8 {
        (self == Face).into()
    }

    /// Maps a position on a part to texture coordinates. A margin keeps neighbouring swatches from bleeding
    /// in.
    pub(super) fn uv(self, at: Vec2) -> Vec2 {
        let cell = vec2((self as u32 % SWATCHES_ACROSS) as f32, (self as u32 / SWATCHES_ACROSS) as f32);
        if self == Face { at } else { (cell + 0.125 + at * 0.75) / SWATCHES_ACROSS as f32 }
    }
}

pub(super) fn clothes(colours: &Colours) -> Image {
    picture(SIDE, SIDE, |texel| {
        let at = texel / (SIDE / SWATCHES_ACROSS) as f32;
        let material =
            SWATCHES.get((at.y as u32 * SWATCHES_ACROSS + at.x as u32) as usize).unwrap_or(&Leather);
        let at = (at.fract() - 0.125) / 0.75;
        let [coat, trim] = [colours.coat, colours.trim].map(rgb);
        let (folds, placket) = (noise(at, [8, 1], 2), stroke((at.x - 0.5) * 24.0, 1.6));
        let colour = match material {
            Bodice => coat.lerp(trim, placket),
            Skirt => (coat * (1.0 + 0.12 * folds)).lerp(trim, placket.max(ramp(0.86, 0.9, at.y))),
            Sleeve => coat.lerp(trim, ramp(0.84, 0.88, at.y)),
            Trim => trim,
            Legs => rgb(colours.legs),
            Leather => rgb(0x5e3c26),
            Hat => rgb(colours.hat).lerp(
                trim,
                ramp(0.5, -0.5, distance_to_star((at - vec2(0.5, 0.72)) * vec2(84.0, 24.0), 6.5)),
            ),
            Hair => rgb(colours.hair) * (1.0 + 0.18 * noise(at, [16, 1], 1)),
            Skin | Face => return rgb(colours.skin),
            Wood => rgb(0xd8c090).lerp(rgb(0x6a4020), ramp(0.6, 0.7, at.y)),
            Glow => return rgb(0xffe9a0),
        };
        // The colour is rounded to few enough shades for the palette to keep them exactly.
        (colour * (1.0 + 0.06 * folds) / 6.0).round() * 6.0
    })
}

pub(super) fn face(colours: &Colours, is_old: bool) -> Image {
    let [skin, hair] = [colours.skin, colours.hair].map(rgb);
    picture(2 * SIDE, SIDE, |texel| {
        // Coordinates count from between the eyes, and are mirrored so that both sides match.
        let at = vec2((texel.x - 128.0).abs(), texel.y - 68.0);
        let oval = |centre: Vec2, radii: Vec2| {
            ramp(0.6, -0.6, (((at - centre) / radii).length() - 1.0) * radii.min_element())
        };
        let (eye, open) = (vec2(16.0, 0.0), if is_old { 6.0 } else { 9.5 });
        let fringe = if is_old { -38.0 } else { -27.0 + 3.5 * ((texel.x / 11.0).fract() - 0.5).abs() * 2.0 };
        let hairline = fringe + 22.0 * ramp(24.0, 50.0, at.x) + 50.0 * ramp(58.0, 84.0, at.x);
        let layers: [(Vec3, f32); 9] = [
            (rgb(0xd86858), 0.3 * ramp(13.0, 2.0, at.distance(vec2(27.0, 19.0)))),
            (rgb(0x38241c), oval(eye - Vec2::Y * 1.4, vec2(7.8, open + 0.4))),
            (rgb(0xf8f4ec), oval(eye, vec2(7.0, open))),
            (rgb(colours.eyes), oval(eye - Vec2::X, vec2(4.8, open * 0.85))),
            (rgb(0x181010), oval(eye - Vec2::X, vec2(2.7, open * 0.5))),
            (rgb(0xffffff), oval(eye - vec2(2.2, 3.0), vec2(1.3, 1.8))),
            (hair * 0.7, stroke(distance_to_line(at, vec2(10.0, -open - 7.0), vec2(23.0, -open - 5.5)), 2.8)),
            (rgb(0x8c3830), stroke(at.y - 33.0 + at.x * at.x * 0.035, 2.6) * ramp(13.0, 11.0, at.x)),
            (hair * (1.0 + 0.15 * noise(texel / 256.0, [64, 2], 1)), ramp(0.8, -0.8, at.y - hairline)),
        ];
        (layers
            .into_iter()
            .fold(skin, |under, (colour, cover)| under.lerp(colour, (cover * 4.0).round() / 4.0))
            / 4.0)
            .round()
            * 4.0
    })
}
