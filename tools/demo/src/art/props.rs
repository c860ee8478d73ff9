//! The things that the player finds, casts at and rides, and the sea and rock round the beacon.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use wandwork_builder::{Assets, Error, Face, Sequence, Shape};
use wandwork_world::stored::{Image, PolyFlags};

use super::canvas::{noise, picture, ramp, rgb};

pub(crate) const PACKAGE: &str = "Props";
const DRIFT_FRAMES: u16 = 8;
const SWATCHES: [u32; 16] = [
    0xd8a838, 0x8a5c28, 0x565c68, 0x9a2c3c, 0xf0e4c4, 0x2c8c94, 0x2c2040, 0xf08030, 0x7450b8, 0xffc040,
    0x70d8ff, 0xfff4c0, 0xff8830, 0xc890ff, 0x080410, 0xe8ff90,
];

/// A colour swatch, as an index into `SWATCHES`. Those from `Amber` on are unlit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Material {
    Brass,
    Wood,
    Iron,
    Leather,
    Paper,
    Teal,
    Murk,
    Orange,
    Shroud,
    Amber,
    Azure,
    Candle,
    Fire,
    Violet,
    Void,
    Glare,
}

use Material::*;

#[derive(Default)]
struct Prop(Shape);

impl Prop {
    fn face(&mut self, material: Material, points: [usize; 3]) {
        let cell = (vec2(f32::from(material as u8 % 4), f32::from(material as u8 / 4)) + 0.5) / 4.0;
        let flags = if material >= Amber { PolyFlags::UNLIT } else { PolyFlags::empty() };
        self.0.faces.push(Face { points, uvs: [cell; 3], slot: 0, flags });
    }

    /// Revolves an outline of radii and heights, listed from the bottom up, about the Z axis of `place`.
    fn revolve(
        &mut self,
        material: Material,
        place: Affine3A,
        sides: usize,
        outline: &[[f32; 2]],
    ) -> &mut Self {
        let first = self.0.points.len();
        for &[radius, height] in outline {
            let round = |side| Vec2::from_angle(TAU * (side as f32 + 0.5) / sides as f32) * radius;
            self.0.points.extend((0..sides).map(|side| place.transform_point3(round(side).extend(height))));
        }
        for (row, side) in (1..outline.len()).flat_map(|row| (0..sides).map(move |side| (row, side))) {
            let [a, b, c, d] = [(row - 1, side), (row - 1, side + 1), (row, side + 1), (row, side)]
                .map(|(row, side)| first + row * sides + side % sides);
            if outline[row - 1][0] > 0.0 {
                self.face(material, [a, b, c]);
            }
            if outline[row][0] > 0.0 {
                self.face(material, [a, c, d]);
            }
        }
        self
    }

    fn ball(&mut self, material: Material, centre: [f32; 3], radii: [f32; 3]) -> &mut Self {
        let level = |step: u8| Vec2::from_angle(PI * f32::from(step) / 6.0);
        let outline = [0, 1, 2, 3, 4, 5, 6].map(|step| [level(step % 6).y, -level(step).x]);
        self.revolve(material, at(centre) * Affine3A::from_scale(radii.into()), 10, &outline)
    }

    /// Adds a box. Its faces share no points, so its edges are sharp.
    fn slab(&mut self, material: Material, centre: [f32; 3], half: [f32; 3]) -> &mut Self {
        for (normal, u) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for normal in [normal, -normal] {
                let v = normal.cross(u);
                let corners = [-u - v, u - v, u + v, v - u];
                self.flat(
                    material,
                    &corners.map(|way| Vec3::from(centre) + (normal + way) * Vec3::from(half)),
                );
            }
        }
        self
    }

    fn flat(&mut self, material: Material, corners: &[Vec3]) {
        let first = self.0.points.len();
        self.0.points.extend(corners);
        for last in 2..corners.len() {
            self.face(material, [first, first + last - 1, first + last]);
        }
    }

    /// Adds a horn or a limb, which narrows along `path` from `radius` to a point.
    fn taper(&mut self, material: Material, radius: f32, path: &[Vec3]) {
        let girth = |joint: usize| radius * (1.0 - joint as f32 / (path.len() - 1) as f32);
        for (joint, ends) in path.windows(2).enumerate() {
            let (way, length) = (ends[1] - ends[0]).normalize_and_length();
            let place = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Z, way), ends[0]);
            self.revolve(
                material,
                place,
                6,
                &[[0.0, -0.6 * radius], [girth(joint), 0.0], [girth(joint + 1), length]],
            );
        }
    }

    fn ring(&mut self, material: Material, place: Affine3A, radius: f32, thickness: f32) -> &mut Self {
        let section = |step: u8| Vec2::from_angle(TAU * f32::from(step) / 5.0) * thickness + Vec2::X * radius;
        self.revolve(material, place, 20, &[0, 1, 2, 3, 4, 5].map(|step| section(step).to_array()))
    }
}

fn at(place: [f32; 3]) -> Affine3A {
    Affine3A::from_translation(place.into())
}

/// A transform to `place` whose Z axis points forward.
fn lying(place: [f32; 3]) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(FRAC_PI_2), place.into())
}

fn wand(prop: &mut Prop) {
    prop.revolve(Wood, lying([0.0; 3]), 6, &[[0.0, -4.0], [0.9, -3.5], [0.8, 3.0], [0.4, 16.5]]);
    prop.ball(Candle, [16.5, 0.0, 0.0], [0.9; 3]);
}

fn gong(prop: &mut Prop) {
    prop.revolve(
        Brass,
        lying([0.0; 3]),
        16,
        &[[0.0, -4.0], [20.0, -2.0], [24.0, 0.0], [20.0, 2.0], [0.0, 4.0]],
    );
    prop.ball(Fire, [0.0; 3], [6.0, 7.0, 7.0]).slab(Wood, [0.0, 0.0, 34.0], [3.0, 38.0, 3.0]);
    for side in [-1.0, 1.0] {
        prop.slab(Wood, [0.0, side * 31.0, -9.0], [2.5, 2.5, 41.0]);
        prop.slab(Wood, [0.0, side * 31.0, -47.0], [13.0, 3.5, 3.0]);
        prop.slab(Iron, [0.0, side * 10.0, 26.0], [0.5, 0.5, 6.0]);
    }
}

fn padlock(prop: &mut Prop) {
    prop.slab(Brass, [0.0, 0.0, -5.0], [5.0, 13.0, 10.0]).ring(Iron, lying([0.0, 0.0, 8.0]), 9.0, 2.2);
    prop.ball(Azure, [0.0, 0.0, -2.5], [5.8, 3.4, 3.4]).slab(Azure, [0.0, 0.0, -8.0], [5.3, 1.2, 4.0]);
}

fn book(prop: &mut Prop) {
    prop.slab(Paper, [0.0; 3], [2.4, 9.0, 12.0]).slab(Leather, [0.0, -9.5, 0.0], [3.4, 0.8, 13.0]);
    for side in [-3.0, 3.0] {
        prop.slab(Leather, [side, 0.0, 0.0], [0.6, 10.0, 13.0]).ring(
            Azure,
            lying([side, 0.0, 0.0]),
            5.0,
            1.1,
        );
    }
}

fn hourglass(prop: &mut Prop) {
    let glass = [[7.0, -15.0], [8.5, -9.0], [1.5, 0.0], [8.5, 9.0], [7.0, 15.0]];
    prop.revolve(Azure, at([0.0; 3]), 10, &glass);
    for end in [-17.0, 15.0] {
        prop.revolve(Brass, at([0.0, 0.0, end]), 10, &[[0.0, 0.0], [12.0, 0.0], [12.0, 2.0], [0.0, 2.0]]);
    }
    for post in [0.0, 1.0, 2.0].map(|third| Vec2::from_angle(TAU * third / 3.0) * 10.0) {
        prop.slab(Wood, [post.x, post.y, 0.0], [0.8, 0.8, 15.0]);
    }
}

fn ember(prop: &mut Prop) {
    prop.revolve(Fire, at([0.0; 3]), 5, &[[0.0, -9.0], [6.5, -1.0]]);
    prop.revolve(Amber, at([0.0; 3]), 5, &[[6.5, -1.0], [4.0, 4.0]]);
    prop.revolve(Candle, at([0.0; 3]), 5, &[[4.0, 4.0], [0.0, 11.0]]);
}

fn hoop(prop: &mut Prop) {
    prop.ring(Amber, lying([0.0; 3]), 110.0, 5.0);
}

fn kite(prop: &mut Prop) {
    let (nose, keel, tail) = (vec3(62.0, 0.0, 2.0), Vec3::ZERO, vec3(-42.0, 0.0, 0.0));
    for tip in [vec3(-14.0, -58.0, 9.0), vec3(-14.0, 58.0, 9.0)] {
        for (material, end) in [(Teal, nose), (Orange, tail)] {
            prop.flat(material, &[keel, end, tip]);
            prop.flat(material, &[keel, tip, end]);
        }
        prop.ball(Candle, tip.into(), [2.0; 3]);
    }
    prop.slab(Wood, [10.0, 0.0, 0.0], [54.0, 1.5, 1.5]);
    // The kite's actor stands where its rider is, above the mesh.
    prop.0.origin = Vec3::Z * 46.0;
}

/// A horned hood with a glaring face in it, over clawed arms and a cloak whose rags smoulder.
fn wisp(prop: &mut Prop) {
    let cloak = [[0.0, -10.0], [11.5, -11.0], [9.0, -3.0], [6.5, 3.0], [0.0, 5.0]];
    prop.revolve(Shroud, at([-1.0, 0.0, 0.0]), 10, &cloak).ball(Shroud, [0.0, 0.0, 8.0], [9.5, 10.0, 9.5]);
    prop.ball(Void, [5.0, 0.0, 7.5], [5.5, 7.8, 7.4]).ring(Murk, lying([6.8, 0.0, 7.5]), 7.6, 1.3);
    prop.taper(Shroud, 6.0, &[vec3(-3.0, 0.0, 12.0), vec3(-11.0, 0.0, 15.0), vec3(-17.0, 0.0, 10.0)]);
    for rag in 0..9_u8 {
        let way = Vec2::from_angle(TAU * f32::from(rag) / 9.0);
        let along = |out: f32, back: f32, z: f32| (way * out - Vec2::X * back).extend(z);
        let (middle, tip) =
            (along(10.0, 2.0, -15.0), along(7.0, 6.0, if rag % 2 == 0 { -24.0 } else { -21.0 }));
        prop.taper(Shroud, 4.4, &[along(7.5, 1.0, -9.0), middle, middle.midpoint(tip)]);
        prop.taper(Violet, 1.7, &[middle, tip]);
    }
    for side in [-1.0, 1.0] {
        let point = |x: f32, y: f32, z: f32| vec3(x, side * y, z);
        prop.taper(Paper, 2.6, &[point(1.0, 7.0, 13.0), point(1.0, 12.5, 16.5), point(3.0, 11.0, 22.0)]);
        let hand = point(11.0, 14.0, -1.0);
        prop.taper(Shroud, 4.0, &[point(0.0, 6.0, 0.0), point(4.0, 14.0, -4.0), hand, hand + Vec3::X * 2.0]);
        for spread in [-3.0, 0.0, 3.0] {
            prop.taper(
                Violet,
                1.1,
                &[hand, hand + vec3(3.5, spread, 1.5), hand + vec3(6.0, 1.3 * spread, -2.5)],
            );
        }
        let eye = [point(11.0, 1.0, 7.6), point(10.4, 4.4, 7.0), point(9.6, 6.0, 11.2)];
        let fang = |y: f32| [point(10.8, y, 4.6), point(10.4, y + 1.0, 2.2), point(10.2, y + 2.0, 5.0)];
        for [a, b, c] in [eye, fang(0.0), fang(2.0)] {
            prop.flat(Glare, &[a, b, c]);
            prop.flat(Glare, &[a, c, b]);
        }
    }
}

/// The frames of a wisp's drift. A ripple runs down it, and grows towards the hem.
fn drifting(points: &[Vec3]) -> Vec<Vec3> {
    let sway = |frame: u16, point: Vec3| {
        let phase = TAU * f32::from(frame) / f32::from(DRIFT_FRAMES) + point.z / 6.0 + point.y / 9.0;
        point + (Vec2::from_angle(phase) * 2.5 * ramp(1.0, -24.0, point.z)).extend(0.0)
    };
    (0..DRIFT_FRAMES).flat_map(|frame| points.iter().map(move |&point| sway(frame, point))).collect()
}

fn brazier(prop: &mut Prop) {
    let bowl =
        [[26.0, -30.0], [22.0, -24.0], [8.0, -20.0], [8.0, 0.0], [30.0, 12.0], [40.0, 30.0], [36.0, 30.0]];
    prop.revolve(Iron, at([0.0; 3]), 12, &bowl).revolve(Murk, at([0.0; 3]), 12, &[[36.0, 30.0], [0.0, 22.0]]);
    prop.ring(Brass, at([0.0, 0.0, 30.0]), 39.0, 2.5);
}

fn rock() -> Image {
    picture(128, 128, |at| {
        let [strata, grain] =
            [([2, 16], 2), ([16, 16], 3)].map(|(cells, layers)| noise(at / 128.0, cells, layers));
        rgb(0x6c6460).lerp(rgb(0xa09484), ramp(-1.2, 1.2, strata + 0.6 * grain))
    })
}

type Model = fn(&mut Prop);

/// The bytes of the package.
pub(crate) fn package() -> Result<Vec<u8>, Error> {
    let models: [(&str, Model); 9] = [
        ("WandMesh", wand),
        ("GongMesh", gong),
        ("PadlockMesh", padlock),
        ("BookMesh", book),
        ("HourglassMesh", hourglass),
        ("EmberMesh", ember),
        ("HoopMesh", hoop),
        ("KiteMesh", kite),
        ("BrazierMesh", brazier),
    ];
    let mut assets = Assets::new(PACKAGE);
    let swatches = picture(64, 64, |at| rgb(SWATCHES[at.y as usize / 16 * 4 + at.x as usize / 16]));
    assets.texture("Swatches", &swatches)?.texture("Rock", &rock())?;
    let shape = |model: Model| {
        let mut prop = Prop::default();
        model(&mut prop);
        Shape { textures: vec!["Swatches".to_owned()], ..prop.0 }
    };
    for (name, model) in models {
        assets.vertex_mesh(name, &shape(model), &[])?;
    }
    let wisp = shape(wisp);
    let drift = Sequence { name: "Drift".to_owned(), frames: DRIFT_FRAMES, rate: 7.0, ..Sequence::default() };
    assets.vertex_mesh("WispMesh", &Shape { points: drifting(&wisp.points), ..wisp }, &[drift])?;
    Ok(assets.finish())
}
