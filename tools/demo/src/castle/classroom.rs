//! The classroom: an aisle between desks, which leads to the tutor's dais.

use glam::{Vec3, vec2, vec3};
use wandwork_builder::Brush;
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use super::layout::{AISLE, DAIS, DESK, DOOR, SIDE_DOOR, STANDING, UPPER_FLOOR};
use super::masonry::Arch;
use super::site::{
    EAST, NORTH, SOUTH, Site, WEST, block, drum, extruded, fitted, open_air, rectangle, strut,
};
use super::sky::MOONLIGHT;
use crate::art::paint;
use crate::random::hash_random;

const WEST_WALL: f32 = DOOR.x + 16.0;
const EAST_WALL: f32 = 2304.0;
const HALF_WIDTH: f32 = 272.0;
const HEIGHT: f32 = 272.0;
const BAYS: [f32; 4] = [1632.0, 1824.0, 2016.0, 2208.0];
const DOORWAY: Arch = Arch { half_width: 52.0, spring: 96.0 };
const HALF_DAIS: f32 = 176.0;

pub(super) fn build(site: &mut Site) {
    shell(&mut site.at(Vec3::Z * UPPER_FLOOR, EAST));
    door(&mut site.at(DOOR, EAST));
    dais(&mut site.at(DAIS, EAST));
    tutor_desk(&mut site.at(DESK, EAST));
    for (row, x) in (0..).zip([1760.0, 1870.0, 1980.0]) {
        for side in [-1, 1] {
            pupil_desk(&mut site.at([x, side as f32 * 144.0, UPPER_FLOOR], EAST), hash_random(row, side));
        }
    }
    site.zone("Classroom", AISLE[1] + STANDING, [162, 100, 56]);
}

fn shell(site: &mut Site) {
    let boards = paint("Planks").lumels(8.0);
    site.subtract(
        block([WEST_WALL, -HALF_WIDTH, 0.0], [EAST_WALL, HALF_WIDTH, HEIGHT], "Plaster")
            .painted_toward(Vec3::Z, &paint("Planks")),
    );
    let wainscot = block([WEST_WALL, -HALF_WIDTH, 0.0], [EAST_WALL, HALF_WIDTH, 48.0], "Ashlar");
    site.subtract(wainscot.painted_toward(Vec3::NEG_Z, &boards));
    site.carpet([WEST_WALL + 16.0, DAIS.x - 48.0], 42.66);
    for x in BAYS {
        site.at([x, -HALF_WIDTH, 60.0], SOUTH).clear_window(Arch { half_width: 46.0, spring: 100.0 });
        if x != SIDE_DOOR.x {
            site.at([x, HALF_WIDTH, 0.0], NORTH).bookcase(64.0);
        }
    }
    for x in BAYS[1..].iter().map(|x| x - 96.0) {
        site.add_semisolid(block(
            [x - 9.0, -HALF_WIDTH, HEIGHT - 22.0],
            [x + 9.0, HALF_WIDTH, HEIGHT],
            "Oak",
        ));
        for side in [-1.0, 1.0] {
            site.add_semisolid(block(
                [x - 8.0, side * HALF_WIDTH, 0.0],
                [x + 8.0, side * (HALF_WIDTH - 8.0), HEIGHT - 22.0],
                "Oak",
            ));
            site.add_semisolid(strut(
                [x, side * HALF_WIDTH, HEIGHT - 84.0],
                [x, side * (HALF_WIDTH - 72.0), HEIGHT - 12.0],
                10.0,
                "Oak",
            ));
        }
    }
    for side in [-1.0, 1.0] {
        site.add_semisolid(block(
            [WEST_WALL, side * 90.0 - 5.0, HEIGHT - 12.0],
            [EAST_WALL, side * 90.0 + 5.0, HEIGHT],
            "Oak",
        ));
        site.at([EAST_WALL, side * 146.0, 140.0], WEST).torch();
        site.at([EAST_WALL, side * 212.0, 230.0], WEST).banner("PlumBanner", 28.0);
        site.at([WEST_WALL, side * 160.0, 220.0], EAST).banner("TealBanner", 30.0);
    }
    site.at([1824.0, 0.0, 186.0], EAST).chandelier(HEIGHT - 186.0, 560.0);

    let (mut wall, heights) = (site.at([EAST_WALL, 0.0, 0.0], WEST), [76.0, 176.0]);
    wall.add(extruded(&rectangle(106.0, [heights[0] - 6.0, heights[1] + 6.0]), [0.0, 5.0], "Oak"));
    let slate = fitted("Slate", [512.0, 256.0], 100.0, heights);
    wall.subtract(
        extruded(&rectangle(100.0, heights), [2.0, 5.0], "Oak").painted_toward(Vec3::NEG_X, &slate),
    );
    wall.light([130.0, 0.0, 150.0], [27, 140, 70], 350.0);

    site.subtract(open_air([1100.0, -2000.0, -400.0], [2600.0, -HALF_WIDTH - 32.0, 1100.0]));
    site.light([1200.0, -1900.0, 900.0], MOONLIGHT, 6300.0).set("LightRadiusInner", 150);
}

/// Adds the classroom's door, which swings inward while any pawn is near.
fn door(site: &mut Site) {
    site.at([16.0, 0.0, 0.0], EAST).doorway(DOORWAY, 32.0);
    let hinge = vec3(12.0, -DOORWAY.half_width, 0.0);
    let door = site.place("Mover", hinge).named("Door").set("Tag", "Door");
    door.add(extruded(&DOORWAY.outline(-0.5), [-6.0, 0.0], "Door").moved(Vec3::Y * DOORWAY.half_width));
    door.add(block([-9.0, 86.0, 42.0], [3.0, 90.0, 58.0], "Iron"));
    door.set("InitialState", "TriggerControl").set("MoverEncroachType", "ME_IgnoreWhenEncroach");
    door.set("KeyRot[1]", Rotator::new(0, -16384, 0)).set("MoveTime", 0.6);
    let trigger = site.place("Trigger", STANDING).named("DoorTrigger").set("Event", "Door");
    trigger.set("TriggerType", "TT_PawnProximity").set("CollisionRadius", 170).set("CollisionHeight", 60);
}

/// Three steps, under an invisible ramp that touches their edges.
fn dais(site: &mut Site) {
    let (rise, tread) = ((DAIS.z - UPPER_FLOOR) / 3.0, 16.0);
    for step in [0.0, 1.0, 2.0] {
        let step = block(
            [-tread * step, -HALF_DAIS, -rise * (step + 1.0)],
            [EAST_WALL - DAIS.x, HALF_DAIS, -rise * step],
            "Oak",
        );
        site.add(step.painted_toward(Vec3::Z, &paint("Planks")));
    }
    site.add(
        Brush::ramp([-3.0 * tread, -HALF_DAIS, -3.0 * rise], [0.0, HALF_DAIS, 0.0], Vec3::X)
            .flagged(PolyFlags::INVISIBLE),
    );
}

fn tutor_desk(site: &mut Site) {
    site.add_semisolid(block([-24.0, -60.0, 31.0], [24.0, 60.0, 36.0], "Planks"));
    site.add_semisolid(block([-17.0, -30.0, 6.0], [-14.0, 30.0, 31.0], "Oak"));
    for side in [-1.0, 1.0] {
        site.add_semisolid(block([-20.0, side * 30.0, 0.0], [20.0, side * 55.0, 31.0], "Oak"));
    }
    site.at([4.0, 0.0, 36.0], EAST).open_book();
    site.table_candle(vec3(-6.0, -44.0, 36.0));
    site.add_non_solid(drum([0.0, 40.0, 36.0], [4.0, 2.0], 5.0, "Iron"));
    site.add_non_solid(strut([0.0, 40.0, 40.0], [3.0, 46.0, 54.0], 0.8, "Parchment"));
}

fn pupil_desk(site: &mut Site, random: f32) {
    site.trestle(vec2(16.0, 64.0), 32.0);
    site.at([-36.0, 0.0, 0.0], EAST).trestle(vec2(8.0, 58.0), 18.0);
    site.at([-2.0, 70.0 * random - 35.0, 32.0], (6000.0 * (random - 0.5)) as i32).open_book();
    site.table_candle(vec3(8.0, if random < 0.5 { -52.0 } else { 52.0 }, 32.0));
    site.add_non_solid(drum([9.0, if random < 0.5 { 30.0 } else { -30.0 }, 32.0], [2.5, 1.5], 4.0, "Iron"));
}
