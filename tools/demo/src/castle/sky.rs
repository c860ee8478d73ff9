//! The room that holds the sky, and the light that falls from it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wandwork_builder::Brush;
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use super::site::{Site, Tint, block};
use crate::art::{Hour, MOON_TEXELS, SKY_SIDES, SKY_TEXELS, paint};
use crate::random::hash_random;

pub(super) const MOONLIGHT: Tint = [156, 125, 230];
pub(super) const AFTERGLOW: Tint = [12, 90, 190];
/// Half the side of the room.
const SKY: f32 = 1024.0;
/// The room lies this far above the level.
const HEIGHT: f32 = 8192.0;
const GLOWING: PolyFlags = PolyFlags::TRANSLUCENT.union(PolyFlags::UNLIT).union(PolyFlags::TWO_SIDED);

/// A painted room with stars, a moon and three rings of hills in it. `yaw` turns all but the moon, which lies in the
/// direction `moon`.
pub(super) fn build(site: &mut Site, hour: &Hour, yaw: i32, moon: Vec3) {
    let room = &mut site.at(Vec3::Z * HEIGHT, yaw);
    walls(room, hour);
    for (ring, (texture, radius, top)) in
        (0..).zip([("FarHills", 960.0, 150.0), ("MiddleHills", 800.0, 75.0), ("NearHills", 640.0, 15.0)])
    {
        hills(room, &hour.texture(texture), radius, |step| {
            top - 70.0 * hash_random(step / 4, ring).midpoint(hash_random(((step + 2) / 4) % 24, ring))
                - 22.0 * hash_random(step, ring + 9)
                - 30.0 * hash_random(step / 2, ring + 5)
        });
    }
    let corners =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x * SKY, y * SKY, 200.0]);
    let drifting = PolyFlags::TRANSLUCENT | PolyFlags::TWO_SIDED | PolyFlags::AUTO_PAN_U;
    room.add_non_solid(
        Brush::sheet(corners).painted(&paint("Clouds").scaled(3.0).lumels(64.0)).flagged(drifting),
    );
    // The light's radius ends before the cloud sheet's edges do, which hides them.
    room.light(Vec3::ZERO, [0, 255, 130], SKY - 50.0).set("LightEffect", "LE_NonIncidence");
    let unturned = &mut site.at(Vec3::Z * HEIGHT, 0);
    unturned.add_non_solid(moon_sheet(moon.normalize()));
    unturned.place("SkyZoneInfo", Vec3::ZERO).set("TexUPanSpeed", 0.05);
}

fn walls(site: &mut Site, hour: &Hour) {
    let texel = 2.0 * SKY / (SKY_TEXELS - 1) as f32;
    let mut room = block([-SKY; 3], [SKY; 3], &hour.texture("NearHills"));
    for (texture, [ahead, right, down]) in SKY_SIDES {
        let corner = ahead * SKY - (right + down) * (SKY + texel / 2.0);
        room = room.painted_toward(
            ahead,
            &paint(&hour.texture(texture)).pinned(corner, right * texel, down * texel),
        );
        // The stars are finer than the painted sky, so they have a sheet of their own. None shows in the haze.
        let (near, lowest) = (SKY - 8.0, if ahead == Vec3::Z { 1.0 } else { -0.17 });
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, lowest], [-1.0, lowest]];
        let slant = |across: f32, along: f32| right * across + down * along;
        let stars = paint(&hour.texture("Stars")).pinned(ahead * near, slant(2.0, 0.9), slant(-0.9, 2.0));
        let sheet = Brush::sheet(corners.map(|[x, y]| (ahead + slant(x, y)) * near));
        site.add_non_solid(sheet.painted(&stars).flagged(GLOWING));
    }
    site.subtract(room.flagged(PolyFlags::UNLIT));
}

fn moon_sheet(direction: Vec3) -> Brush {
    let (middle, half) = (direction * 880.0, 160.0);
    let right = Vec3::Z.cross(direction).normalize() * half;
    let down = right.cross(direction);
    let texel = 2.0 / MOON_TEXELS as f32;
    Brush::sheet([-right - down, right - down, right + down, down - right].map(|corner| middle + corner))
        .painted(&paint("Moon").pinned(middle - right - down, right * texel, down * texel))
        .flagged(GLOWING)
}

fn hills(site: &mut Site, texture: &str, radius: f32, height: impl Fn(i32) -> f32) {
    const STEPS: i32 = 96;
    let crest = |step: i32| {
        (Vec2::from_angle(TAU * (step % STEPS) as f32 / STEPS as f32) * radius).extend(height(step % STEPS))
    };
    let top = (0..STEPS).map(&height).fold(f32::MIN, f32::max) + 8.0;
    for (step, from, to) in (0..STEPS).map(|step| (step, crest(step), crest(step + 1))) {
        let across = (to - from).with_z(0.0) / 16.0;
        let slope =
            paint(texture).pinned(from.with_z(top) - across * 16.0 * step as f32, across, Vec3::NEG_Z * 2.2);
        let foot = top - 270.0;
        site.add_non_solid(
            Brush::sheet([from, to, to.with_z(foot), from.with_z(foot)])
                .painted(&slope)
                .flagged(PolyFlags::UNLIT | PolyFlags::TWO_SIDED),
        );
    }
}

impl Site<'_> {
    /// Adds a light whose rays are parallel, and come from the direction `source` in the world. Its shadows are
    /// cast from `at`.
    pub(super) fn skylight(&mut self, at: impl Into<Vec3>, source: Vec3, tint: Tint) {
        let light = self.light(at, tint, 6300.0).set("LightSource", "LD_Plane").set("DrawScale", 5);
        light.turned(Rotator::facing(-source));
    }
}
