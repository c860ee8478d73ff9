//! Glass, cloth, chalk and flame. The castle's emblem is a star of eight points.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use wandwork_world::stored::Image;

use super::canvas::{distance_to_line, distance_to_star, noise, pick, picture, ramp, rgb, stroke};
use crate::random::hash_random;

const LEAD: Vec3 = rgb(0x17151a);
const GOLD: Vec3 = rgb(0xe2b44c);
/// Stained glass is unlit, so it is painted as dim and as cool as the moon shows it.
const MOONLIT: Vec3 = Vec3::new(0.62, 0.68, 0.84);
const BLUES: [u32; 5] = [0x2450b8, 0x3a78d8, 0x1f3c98, 0x4c9ad8, 0x3058c8];
const WARMS: [u32; 4] = [0xd03430, 0xe88c28, 0xb02448, 0xf0bc40];
const GREENS: [u32; 3] = [0x2c9858, 0x58b860, 0x208070];

/// A piece of glass: its colour, and how far the nearest lead is.
type Pane = (Vec3, f32);

fn glazed((colour, margin): Pane, at: Vec2) -> Vec3 {
    (colour * MOONLIT * (1.0 + 0.16 * noise(at / 256.0, [32, 16], 2))).lerp(LEAD, stroke(margin, 1.7))
}

fn diamonds(at: Vec2, size: Vec2, colours: &[u32]) -> Pane {
    let slanted = vec2(at.x / size.x + at.y / size.y, at.x / size.x - at.y / size.y);
    let margin = (slanted - slanted.round()).abs().min_element() / size.recip().length();
    (pick(colours, hash_random(slanted.x.floor() as i32, slanted.y.floor() as i32)), margin)
}

/// A band of `count` panes round the origin, between two radii.
fn ring(at: Vec2, [inner, outer]: [f32; 2], count: f32, colours: &[u32]) -> Pane {
    let (radius, turn) = (at.length(), (at.to_angle() / TAU + 1.0) * count);
    let margin = ((turn - turn.round()).abs() * TAU * radius / count).min(radius - inner).min(outer - radius);
    (rgb(colours[turn as usize % colours.len()]), margin)
}

/// A star in a roundel, laid over `ground`.
fn roundel(at: Vec2, radius: f32, field: &[u32], ground: Pane) -> Pane {
    let (inner, star) = (radius * 0.82, distance_to_star(at, radius * 0.86));
    match at.length() {
        distance if distance > radius => (ground.0, ground.1.min(distance - radius)),
        distance if distance > inner => ring(at, [inner, radius], 16.0, &[0xf4e8c0, 0xf0bc40]),
        _ if star < 0.0 => (rgb(0xffe48c), -star),
        _ => {
            let (colour, margin) = ring(at, [0.0, inner], 8.0, field);
            (colour, margin.min(star))
        }
    }
}

pub(super) fn lancet() -> Image {
    picture(128, 256, |at| {
        let edge = 64.0 - (at.x - 64.0).abs();
        let (colour, margin) = diamonds(at, vec2(21.3, 32.0), &BLUES);
        let pane = if edge < 12.0 {
            (
                pick(&WARMS, hash_random((at.y / 16.0) as i32, 1)),
                (12.0 - edge).min(8.0 - (at.y % 16.0 - 8.0).abs()),
            )
        } else {
            let upper = roundel(
                at - vec2(64.0, 96.0),
                44.0,
                &[0xd03430, 0xa82040],
                (colour, margin.min(edge - 12.0)),
            );
            roundel(at - vec2(64.0, 196.0), 36.0, &GREENS[..2], upper)
        };
        glazed(pane, at)
    })
}

pub(super) fn rose() -> Image {
    picture(256, 256, |at| {
        let at = at - 128.0;
        let ground = if at.length() > 112.0 {
            ring(at, [112.0, 140.0], 36.0, &WARMS)
        } else {
            ring(at, [0.0, 112.0], 24.0, &BLUES[..4])
        };
        let petal = (at.to_angle() / TAU * 8.0).round();
        let field = if petal as i32 % 2 == 0 { &GREENS[..2] } else { &[0x8040b0, 0x602c98] };
        let ground =
            roundel(at.rotate(Vec2::from_angle(-petal * TAU / 8.0)) - vec2(80.0, 0.0), 28.0, field, ground);
        glazed(roundel(at, 48.0, &[0xd03430, 0xa82040], ground), at)
    })
}

/// Leaded glass with a lamp behind it.
pub(super) fn lamp_glass() -> Image {
    picture(64, 128, |at| {
        let glow = rgb(0xfff0b0).lerp(rgb(0xe07820), ramp(8.0, 70.0, at.distance(vec2(32.0, 84.0))));
        glow.lerp(LEAD, 0.8 * stroke(diamonds(at, vec2(21.3, 32.0), &[0]).1, 1.6))
    })
}

/// Leads with clear glass between them.
pub(super) fn lattice() -> Image {
    picture(64, 128, |at| (diamonds(at, vec2(64.0, 128.0), &[0]).1 < 3.5).then_some(LEAD))
}

fn woven(colour: Vec3, at: Vec2) -> Vec3 {
    colour * (0.94 + 0.12 * hash_random(at.x as i32, at.y as i32))
}

pub(super) fn banner(field: u32) -> Image {
    picture(128, 256, |at| {
        let across = (at.x - 64.0).abs();
        let margin = (64.0 - across).min((248.0 - 0.7 * across - at.y) * 0.82);
        let emblem = at - vec2(64.0, 92.0);
        let wave = |level: f32| {
            stroke(at.y - level - 4.0 * Vec2::from_angle(across / 5.0).x, 4.0) * ramp(12.0, 13.0, margin)
        };
        let lines = [
            stroke(margin - 8.0, 4.0),
            stroke(emblem.length() - 40.0, 3.0),
            ramp(0.5, -0.5, distance_to_star(emblem, 50.0)),
            wave(166.0),
            wave(182.0),
        ];
        let folds = 1.0 + 0.16 * noise(at / 128.0, [8, 1], 1);
        (margin > 0.0)
            .then(|| woven(rgb(field).lerp(GOLD, lines.into_iter().fold(0.0, f32::max)) * folds, at))
    })
}

/// A runner, which tiles along its length.
pub(super) fn carpet() -> Image {
    picture(256, 256, |at| {
        let (edge, middle) = (128.0 - (at.x - 128.0).abs(), at - 128.0);
        let colour = if edge < 36.0 {
            let lozenge = (edge - 21.0).abs() + (at.y % 32.0 - 16.0).abs() * 0.6;
            rgb(0x22304e).lerp(
                GOLD * 0.8,
                stroke(edge - 7.0, 3.0).max(stroke(edge - 34.0, 3.0)).max(ramp(7.0, 6.0, lozenge)),
            )
        } else {
            let lozenge = middle.x.abs() * 1.6 + middle.y.abs() - 128.0;
            let field = rgb(0x862428).lerp(rgb(0x681c26), ramp(1.0, -1.0, lozenge));
            field.lerp(GOLD * 0.75, stroke(lozenge, 4.0).max(ramp(0.5, -0.5, distance_to_star(middle, 44.0))))
        };
        woven(colour, at)
    })
}

/// A lesson in chalk: orbits on the left, and a constellation on the right.
pub(super) fn slate() -> Image {
    const STARS: [[f32; 2]; 7] =
        [[290., 170.], [325., 110.], [372., 128.], [400., 62.], [462., 84.], [448., 160.], [372., 128.]];
    picture(512, 256, |at| {
        let (centre, stars) = (at - vec2(134.0, 128.0), STARS.map(Vec2::from_array));
        let orbit = |(radius, angle): (f32, f32)| {
            stroke(centre.length() - radius, 1.2)
                .max(stroke(centre.distance(Vec2::from_angle(angle) * radius), 11.0))
        };
        let orbits = [(44.0, 0.6), (70.0, 3.9), (98.0, 5.5)].map(orbit);
        let links = stars.windows(2).map(|pair| {
            stroke(distance_to_line(at, pair[0], pair[1]), 1.0).max(stroke(at.distance(pair[0]), 9.0))
        });
        let sun = stroke(distance_to_star(centre, 28.0), 1.5);
        let chalk =
            links.chain(orbits).fold(sun, f32::max) * (0.6 + 0.4 * hash_random(at.x as i32, at.y as i32));
        (rgb(0x2c3a38) * (1.0 + 0.1 * noise(at / 512.0, [4, 8], 2))).lerp(rgb(0xf0eee0), chalk)
    })
}

/// A candle's flame. It is drawn translucent, so black is clear.
pub(super) fn flame() -> Image {
    picture(64, 128, |at| {
        let up = (116.0 - at.y) / 108.0;
        let width = 44.0 * up.max(0.0).sqrt() * (1.0 - up).max(0.0);
        let across = at.x - 32.0 + 9.0 * up * noise(at / 128.0, [4, 8], 2);
        let heat = if width > 0.0 { ramp(width, 0.0, across.abs()) * (1.25 - up) } else { 0.0 };
        let halo = ramp(1.0, 0.0, ((at - vec2(32.0, 76.0)) / vec2(31.0, 51.0)).length());
        Vec3::new(900.0, 400.0, 190.0 * heat) * heat + rgb(0x903c08) * halo * halo
    })
}

/// A creeper that is thick at its foot and thins out upward.
pub(super) fn ivy() -> Image {
    const CELL: f32 = 6.0;
    picture(128, 256, |at| {
        let cell = (at / CELL).as_ivec2();
        let leaf = |index: i32| {
            let cell = cell + glam::ivec2(index % 3 - 1, index / 3 - 1);
            let random = |seed: i32| hash_random(cell.x + 64 * seed, cell.y);
            let middle = (cell.as_vec2() + vec2(random(0), random(1))) * CELL;
            let spread = 50.0 * (middle.y / 256.0).max(0.0).sqrt() + 16.0 * noise(middle / 256.0, [8, 8], 2);
            let grows =
                random(2) < ramp(spread, spread - 22.0, (middle.x - 64.0).abs()) * ramp(4.0, 24.0, middle.y);
            let within = (at - middle).rotate(Vec2::from_angle(2.0 * random(3) - 1.0));
            let is_in = within.x.abs() + 0.7 * within.y.abs() + 0.25 * within.y < 4.6;
            (grows && is_in).then(|| {
                pick(&[0x2f4f28, 0x3b5d30, 0x244222, 0x50693a], random(4))
                    * (1.0 - 0.05 * within.y + 0.1 * within.x.signum())
            })
        };
        (0..9).find_map(leaf)
    })
}

pub(super) fn gilt() -> Image {
    picture(32, 32, |at| GOLD * (1.0 + 0.1 * noise(at / 32.0, [4, 4], 2)))
}
