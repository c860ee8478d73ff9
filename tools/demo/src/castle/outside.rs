//! The terrace before the hall's west door, and the sky.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::Brush;
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use super::layout::HALL_HALF_LENGTH;
use super::masonry::{Arch, TRIM};
use super::site::{EAST, SOUTH, Site, WEST, block, drum, extruded, open_air};
use crate::art::{SKY_SIDES, SKY_TEXELS, paint};
use crate::random::hash_random;

const FRONT: f32 = -HALL_HALF_LENGTH - 64.0;
const DEPTH: f32 = 448.0;
const HALF_WIDTH: f32 = 448.0;
/// Half the side of the room that holds the sky.
const SKY: f32 = 1024.0;

pub(super) fn terrace(site: &mut Site) {
    let mut front = site.at([FRONT, 0.0, 0.0], WEST);
    let air = open_air([-32.0, -HALF_WIDTH, 0.0], [DEPTH, HALF_WIDTH, 1100.0]);
    front.subtract(air.painted_toward(Vec3::NEG_Z, &paint("Flagstones").scaled(0.75)));
    let gable =
        [vec2(-288.0, 0.0), vec2(288.0, 0.0), vec2(288.0, 544.0), vec2(0.0, 780.0), vec2(-288.0, 544.0)];
    front.add(extruded(&gable, [-32.0, 0.0], "Ashlar"));
    front.add(block([-32.0, -HALF_WIDTH, 0.0], [0.0, HALF_WIDTH, 330.0], "Ashlar"));
    front.doorway(Arch { half_width: 80.0, spring: 128.0 }, 64.0);
    front.at([0.0, 0.0, 440.0], EAST).rose_window(120.0);
    for side in [-1.0, 1.0] {
        let turret = Vec3::new(16.0, side * 288.0, 0.0);
        front.add_semisolid(drum(turret, [44.0; 2], 600.0, "Ashlar"));
        front.add_semisolid(drum(turret.with_z(600.0), [44.0, 47.0], 16.0, TRIM));
        front.add_semisolid(drum(turret.with_z(616.0), [47.0, 0.0], 170.0, "Flagstones"));
        front.at([0.0, side * 130.0, 120.0], EAST).torch();
        front.at([0.0, side * 194.0, 330.0], EAST).banner("TealBanner", 34.0);
        battlement(&mut front.at([-12.0, side * 380.0, 330.0], EAST), 68.0);
        front.at([0.0, side * 384.0, 0.0], EAST).ivy(270.0 + 30.0 * side);
        front.at([0.0, side * 196.0, 0.0], EAST).ivy(150.0 - 26.0 * side);
        battlement(&mut front.at([DEPTH / 2.0, side * (HALF_WIDTH - 12.0), 0.0], SOUTH), DEPTH / 2.0);
    }
    battlement(&mut front.at([DEPTH - 12.0, 0.0, 0.0], EAST), HALF_WIDTH);
    let sun = front.light([DEPTH - 8.0, HALF_WIDTH - 8.0, 420.0], [28, 160, 200], 6300.0);
    sun.set("LightSource", "LD_Plane").turned(Rotator::facing(Vec3::new(0.7, 0.55, -0.45)));
    front.zone("Terrace", [200.0, 0.0, 100.0], [165, 170, 220]);
}

/// A parapet along Y.
fn battlement(site: &mut Site, half_length: f32) {
    site.add_semisolid(
        block([-12.0, -half_length, 0.0], [12.0, half_length, 36.0], "Ashlar")
            .painted_toward(Vec3::Z, &paint(TRIM)),
    );
    let count = (half_length / 48.0).round();
    for y in (0..=count as u8).map(|index| (f32::from(index) / count * 2.0 - 1.0) * (half_length - 24.0)) {
        site.add_semisolid(
            block([-12.0, y - 24.0, 36.0], [12.0, y + 24.0, 64.0], "Ashlar")
                .painted_toward(Vec3::Z, &paint(TRIM)),
        );
    }
}

/// A painted room, with three rings of hills in it.
pub(super) fn sky(site: &mut Site) {
    let texel = 2.0 * SKY / (SKY_TEXELS - 1) as f32;
    let room = SKY_SIDES.into_iter().fold(
        block([-SKY; 3], [SKY; 3], "NearHills"),
        |room, (texture, [ahead, right, down])| {
            room.painted_toward(
                ahead,
                &paint(texture).pinned(
                    ahead * SKY - (right + down) * (SKY + texel / 2.0),
                    right * texel,
                    down * texel,
                ),
            )
        },
    );
    site.subtract(room.flagged(PolyFlags::UNLIT));
    for (ring, (texture, radius, top)) in
        (0..).zip([("FarHills", 960.0, 190.0), ("MiddleHills", 800.0, 85.0), ("NearHills", 640.0, 15.0)])
    {
        hills(site, texture, radius, |step| {
            top - 70.0 * hash_random(step / 4, ring).midpoint(hash_random(((step + 2) / 4) % 24, ring))
                - 22.0 * hash_random(step, ring + 9)
                - 30.0 * hash_random(step / 2, ring + 5)
        });
    }
    let corners =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x * SKY, y * SKY, 200.0]);
    let drifting = PolyFlags::TRANSLUCENT | PolyFlags::TWO_SIDED | PolyFlags::AUTO_PAN_U;
    site.add_non_solid(
        Brush::sheet(corners).painted(&paint("Clouds").scaled(3.0).lumels(64.0)).flagged(drifting),
    );
    // The light's radius ends before the cloud sheet's edges do, which hides them.
    site.light(Vec3::ZERO, [0, 255, 130], SKY - 50.0).set("LightEffect", "LE_NonIncidence");
    site.place("SkyZoneInfo", Vec3::ZERO).set("TexUPanSpeed", 0.05);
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
