//! The terrace before the hall's west door.

use glam::{Vec3, vec2, vec3};

use super::layout::HALL_HALF_LENGTH;
use super::masonry::{Arch, TRIM};
use super::site::{EAST, SOUTH, Site, WEST, block, dimmed, drum, extruded, open_air};
use super::sky::{AFTERGLOW, MOONLIGHT};
use crate::art::{DUSK, paint};

const FRONT: f32 = -HALL_HALF_LENGTH - 64.0;
const DEPTH: f32 = 448.0;
const HALF_WIDTH: f32 = 448.0;
/// The direction of the moon, which shines in at the northern windows.
pub(super) const MOON: Vec3 = vec3(-0.45, -0.78, 0.44);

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
    front.skylight([DEPTH - 8.0, HALF_WIDTH - 8.0, 420.0], MOON, dimmed(MOONLIGHT, 120));
    front.skylight([DEPTH - 8.0, -160.0, 180.0], DUSK.glow_at, dimmed(AFTERGLOW, 70));
    for side in [-1.0, 1.0] {
        front.at([DEPTH - 24.0, side * (HALF_WIDTH - 24.0) / 3.0, 56.0], WEST).torch();
    }
    front.zone("Terrace", [200.0, 0.0, 100.0], [175, 140, 70]);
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
