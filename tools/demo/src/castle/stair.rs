//! The stair hall, where a flight of steps and a lift both lead up to a landing.

use glam::{Vec3, vec3};

use super::layout::{DOOR, HALL_HALF_LENGTH, LIFT, STAIR_FOOT, STAIR_HEAD, UPPER_FLOOR};
use super::masonry::{Arch, TRIM};
use super::site::{EAST, NORTH, SOUTH, Site, WEST, block, drum, extruded};
use crate::art::paint;

const WEST_WALL: f32 = HALL_HALF_LENGTH + 64.0;
const EAST_WALL: f32 = DOOR.x - 16.0;
const HALF_WIDTH: f32 = 256.0;
const VAULT: Arch = Arch { half_width: HALF_WIDTH, spring: 400.0 };
const HALF_FLIGHT: f32 = 96.0;
const STEPS: u8 = 16;
const HALF_LIFT: f32 = 48.0;

pub(super) fn build(site: &mut Site) {
    let floor = paint("Flagstones").scaled(0.75).lumels(16.0);
    let room = extruded(&VAULT.outline(0.0), [WEST_WALL, EAST_WALL], "Ashlar");
    site.subtract(room.painted_toward(Vec3::NEG_Z, &floor).painted_toward(Vec3::Z, &paint("Plaster")));
    for x in [1040.0, 1344.0] {
        site.add(extruded(&VAULT.outline(1.0), [x - 12.0, x + 12.0], TRIM).moved(Vec3::NEG_Z));
        site.subtract(
            extruded(&VAULT.outline(-14.0), [x - 12.0, x + 12.0], TRIM).painted_toward(Vec3::NEG_Z, &floor),
        );
    }
    site.at([HALL_HALF_LENGTH, 0.0, 0.0], WEST).doorway(Arch { half_width: 88.0, spring: 128.0 }, 64.0);
    site.add(
        block([STAIR_HEAD.x, -HALF_WIDTH, 0.0], [EAST_WALL, HALF_WIDTH, UPPER_FLOOR], "Ashlar")
            .painted_toward(Vec3::Z, &floor),
    );
    flight(site);
    lift(&mut site.at(LIFT, EAST));

    for (side, yaw) in [(-1.0, SOUTH), (1.0, NORTH)] {
        for x in [936.0, 1168.0] {
            site.at([x, side * HALF_WIDTH, 220.0], yaw)
                .stained_window(Arch { half_width: 40.0, spring: 112.0 });
        }
        site.at([1040.0, side * (HALF_WIDTH - 14.0), 124.0], yaw).torch();
        site.at([WEST_WALL, side * 140.0, 124.0], EAST).torch();
        site.at([EAST_WALL, side * 110.0, UPPER_FLOOR + 116.0], WEST).torch();
        site.at([EAST_WALL, side * 186.0, UPPER_FLOOR + 220.0], WEST).banner("TealBanner", 32.0);
    }
    site.at([EAST_WALL, 0.0, 540.0], WEST).rose_window(84.0);
    site.at([1100.0, 0.0, 400.0], EAST).chandelier(334.0, 600.0);
    site.zone("Stair", STAIR_FOOT + Vec3::Z * 100.0, [162, 95, 60]);
}

fn flight(site: &mut Site) {
    let step = (STAIR_HEAD - STAIR_FOOT) / f32::from(STEPS);
    for front in (0..STEPS).map(|index| STAIR_FOOT + step * f32::from(index)) {
        let block = block(vec3(front.x, -HALF_FLIGHT, 0.0), front + step + Vec3::Y * HALF_FLIGHT, "Ashlar");
        site.add(
            block.painted_toward(Vec3::Z, &paint(TRIM)).painted_toward(Vec3::NEG_X, &paint("Flagstones")),
        );
    }
    let head = STAIR_HEAD + Vec3::X * 8.0;
    for (side, end) in [(-1.0, HALF_WIDTH - 8.0), (1.0, LIFT.y - HALF_LIFT - 8.0)] {
        let edge = Vec3::Y * side * (HALF_FLIGHT - 8.0);
        site.balustrade(STAIR_FOOT + edge + vec3(8.0, 0.0, step.z), head + edge);
        site.balustrade(head + edge, head + Vec3::Y * side * end);
    }
}

/// A platform that rises when it is stood on, and sinks again after a while.
fn lift(site: &mut Site) {
    let thickness = 8.0;
    let lift = site.place("Mover", Vec3::ZERO).named("Lift").set("Tag", "Lift");
    lift.add(block([-HALF_LIFT, -HALF_LIFT, 0.0], [HALF_LIFT, HALF_LIFT, thickness], "Iron"));
    lift.add(block(
        [4.0 - HALF_LIFT, 4.0 - HALF_LIFT, 1.0],
        [HALF_LIFT - 4.0, HALF_LIFT - 4.0, thickness],
        "Planks",
    ));
    lift.set("InitialState", "StandOpenTimed").set("KeyPos[1]", Vec3::Z * (UPPER_FLOOR - thickness));
    lift.set("DelayTime", 0.5).set("MoveTime", 2.5).set("StayOpenTime", 3);
    for y in [-32.0, 32.0] {
        site.add_non_solid(drum([HALF_LIFT + 2.0, y, 0.0], [2.0; 2], UPPER_FLOOR - 1.0, "Iron"));
    }
    site.at([-90.0, HALF_WIDTH - LIFT.y, 124.0], NORTH).torch();
}
