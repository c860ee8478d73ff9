//! The old practice rooms, south of the classroom: a gong, a block under a ledge, a pit, a lock, and the way out.

use glam::{Vec3, vec3};
use wandwork_builder::Brush;
use wandwork_world::stored::PolyFlags;

use super::layout::{SIDE_DOOR, STANDING, UPPER_FLOOR};
use super::masonry::{Arch, TRIM};
use super::site::{EAST, NORTH, SOUTH, Site, WEST, block, extruded, open_air, strut};
use super::sky::MOONLIGHT;
use crate::art::paint;

const HALF_WIDTH: f32 = 192.0;
const WALL: f32 = 32.0;
const GATEWAY: Arch = Arch { half_width: 52.0, spring: 96.0 };
const WINDOW: Arch = Arch { half_width: 40.0, spring: 84.0 };
/// How far a pier stands out from its wall.
const PIER: f32 = 16.0;
/// Along Y, where each room starts and ends.
const GONG_ROOM: [f32; 2] = [SIDE_DOOR.y + WALL, 752.0];
const BLOCK_ROOM: [f32; 2] = [784.0, 1808.0];
const LOCK_ROOM: [f32; 2] = [1840.0, 2656.0];
const PASSAGE: [f32; 2] = [2688.0, 2944.0];
/// The ledge is two climbs high, which is more than a jump and a climb.
const LEDGE: f32 = 1424.0;
const BLOCK: f32 = 96.0;
const RISE: f32 = 2.0 * BLOCK;
/// The pit's extent along Y. It is too wide to run across, but an easy jump.
const PIT: [f32; 2] = [2016.0, 2176.0];

pub(super) fn build(site: &mut Site) {
    let lower = &mut site.at([SIDE_DOOR.x, 0.0, UPPER_FLOOR], EAST);
    gate(lower, SIDE_DOOR.y, "SideDoor");
    gong_room(lower);
    block_room(lower);
    let upper = &mut lower.at(Vec3::Z * RISE, EAST);
    lock_room(upper);
    upper.subtract(block([-64.0, PASSAGE[0], 0.0], [64.0, PASSAGE[1], 200.0], "Ashlar"));
    upper.at([0.0, PASSAGE[1], 56.0], NORTH).stained_window(Arch { half_width: 36.0, spring: 72.0 });
    upper.at([64.0, PASSAGE[0] + 96.0, 132.0], WEST).torch();
    upper.zone("Passage", [0.0, PASSAGE[0] + 64.0, 64.0], [162, 100, 60]);
    upper.place("School.LevelExit", STANDING.with_y(PASSAGE[1] - 64.0)).named("Exit").set("Map", "Beacon");
}

fn room(site: &mut Site, name: &str, [from, to]: [f32; 2], height: f32) {
    let space = block([-HALF_WIDTH, from, 0.0], [HALF_WIDTH, to, height], "Ashlar");
    let floor = paint("Flagstones").scaled(0.75).lumels(16.0);
    site.subtract(space.painted_toward(Vec3::NEG_Z, &floor).painted_toward(Vec3::Z, &paint("Planks")));
    let bays = ((to - from) / 256.0).round();
    for y in (0..bays as u8).map(|bay| from + (to - from) * (f32::from(bay) + 0.5) / bays) {
        site.add_semisolid(block(
            [-HALF_WIDTH, y - 9.0, height - 22.0],
            [HALF_WIDTH, y + 9.0, height],
            "Oak",
        ));
        pier(&mut site.at([-HALF_WIDTH, y, 0.0], EAST), height - 22.0);
        pier(&mut site.at([HALF_WIDTH, y, 0.0], WEST), height - 22.0);
    }
    site.zone(name, [0.0, from + 64.0, 64.0], [162, 100, 60]);
}

/// A pier with a torch on it, and a brace to the beam that lies at `height`.
fn pier(site: &mut Site, height: f32) {
    let cap = height - 56.0;
    site.add_semisolid(block([0.0, -18.0, 0.0], [PIER, 18.0, cap], TRIM));
    site.add_semisolid(block([0.0, -23.0, cap], [PIER + 6.0, 23.0, cap + 10.0], TRIM));
    site.add_semisolid(strut([6.0, 0.0, cap + 6.0], [64.0, 0.0, height + 4.0], 11.0, "Oak"));
    site.at([PIER, 0.0, height - 118.0], EAST).torch();
}

/// Adds windows along a room's western wall, and open air beyond them in which the moon's light stands at `moon`.
/// Each room has air of its own, which keeps it a zone of its own.
fn moonlit_windows(site: &mut Site, [from, to]: [f32; 2], sill: f32, places: &[f32], moon: Vec3) {
    site.subtract(open_air([moon.x - 32.0, from, sill - 64.0], [-HALF_WIDTH - WALL, to, moon.z + 32.0]));
    for &y in places {
        site.at([-HALF_WIDTH, y, sill], EAST).clear_window(WINDOW);
    }
    site.light(moon, MOONLIGHT, 6300.0).set("LightRadiusInner", 150);
}

/// A door in the wall that starts at `y`, which rises for good when its name is triggered.
fn gate(site: &mut Site, y: f32, name: &str) {
    let mut wall = site.at([0.0, y, 0.0], NORTH);
    wall.doorway(GATEWAY, WALL);
    let gate = wall.place("Mover", Vec3::ZERO).named(name).set("Tag", name);
    gate.add(extruded(&GATEWAY.outline(1.0), [-12.0, -4.0], "Door"));
    gate.set("InitialState", "TriggerToggle").set("bTriggerOnceOnly", true).set("KeyPos[1]", Vec3::Z * 150.0);
    gate.set("MoverEncroachType", "ME_IgnoreWhenEncroach");
    gate.set("OpeningSound", "Noises.Grind").set("OpenedSound", "Noises.Clunk");
}

fn hint(site: &mut Site, y: f32, key: &str) {
    site.place("School.HintTrigger", STANDING.with_y(y)).named(&format!("{key}Hint")).set("Key", key);
}

fn gong_room(site: &mut Site) {
    room(site, "GongRoom", GONG_ROOM, 272.0);
    hint(site, GONG_ROOM[0] + 96.0, "Gong");
    let mut corner = site.at([-124.0, GONG_ROOM[1] - 48.0, 50.0], NORTH);
    corner.place("School.Gong", Vec3::ZERO).named("Gong").set("Event", "GongGate");
    site.at([124.0, GONG_ROOM[1], 230.0], NORTH).banner("PlumBanner", 30.0);
    site.place("School.Ember", [140.0, GONG_ROOM[1] - 56.0, 40.0]).named("GongEmber");
    gate(site, GONG_ROOM[1], "GongGate");
    for [x, y] in [[164.0, 500.0], [160.0, 546.0], [-164.0, 480.0]] {
        site.at([x, y, 0.0], EAST).barrel();
    }
}

fn block_room(site: &mut Site) {
    room(site, "BlockRoom", BLOCK_ROOM, RISE + 272.0);
    hint(site, BLOCK_ROOM[0] + 96.0, "Block");
    let ledge = block([-HALF_WIDTH, LEDGE, 0.0], [HALF_WIDTH, BLOCK_ROOM[1], RISE], TRIM);
    site.add(climbable(ledge.painted_toward(Vec3::Z, &paint("Flagstones").scaled(0.75).lumels(16.0))));

    // Kerbs keep the block in a track two pushes long, so that it can never be lost in a corner.
    let (half, start) = (BLOCK / 2.0, LEDGE - 2.0 * 128.0 - BLOCK / 2.0);
    // The block's pivot is at its foot, as in many of HP1's blocks.
    let stone = site.place("School.PushBlock", [0.0, start - 1.0, 0.0]).named("Block");
    stone.set("PrePivot", Vec3::NEG_Z * half);
    stone.add(climbable(block([-half; 3], [half; 3], "Flagstones")));
    let (inner, outer) = (half + 2.0, half + 10.0);
    site.add_semisolid(block([-outer, start - outer - 1.0, 0.0], [outer, start - inner - 1.0, 6.0], "Iron"));
    for (side, yaw) in [(-1.0, EAST), (1.0, WEST)] {
        site.add_semisolid(block(
            [side * inner, start - inner - 1.0, 0.0],
            [side * outer, LEDGE, 6.0],
            "Iron",
        ));
        for y in [960.0, 1280.0] {
            site.at([side * HALF_WIDTH, y, 124.0], yaw).torch();
        }
    }
    moonlit_windows(site, BLOCK_ROOM, RISE + 84.0, &[1040.0, 1296.0, 1552.0], vec3(-1100.0, 1000.0, 1500.0));
    for [x, y] in [[164.0, 1030.0], [162.0, 1076.0], [-164.0, 1090.0]] {
        site.at([x, y, 0.0], EAST).barrel();
    }
    site.place("School.Ember", [-150.0, LEDGE - 48.0, 40.0]);
    site.place("School.SavePoint", [0.0, LEDGE + 128.0, RISE + 48.0]).named("Hourglass").set("Number", 0);
    site.place("School.SpellBook", [0.0, LEDGE + 288.0, RISE + 48.0]).named("Book");
}

fn lock_room(site: &mut Site) {
    room(site, "LockRoom", LOCK_ROOM, 272.0);
    site.at([0.0, BLOCK_ROOM[1], 0.0], NORTH).doorway(GATEWAY, WALL);
    hint(site, LOCK_ROOM[0] + 16.0, "Pit");
    moonlit_windows(site, LOCK_ROOM, 96.0, &[2112.0, 2384.0], vec3(-1400.0, 2000.0, 1000.0));

    site.subtract(climbable(block([-HALF_WIDTH, PIT[0], -448.0], [HALF_WIDTH, PIT[1], 0.0], "Ashlar")));
    let lid = [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]];
    site.portal(Brush::sheet(lid.map(|[x, y]| vec3(x * HALF_WIDTH, PIT[0] + y * (PIT[1] - PIT[0]), -320.0))));
    let depths = site.place("ZoneInfo", [0.0, PIT[0] + 64.0, -400.0]).named("PitZone");
    depths.set("bPainZone", true).set("DamagePerSec", 1000);
    // A red glow from below marks the pit's edges.
    for x in [-96.0, 96.0] {
        site.firelight([x, PIT[0] + 40.0, -110.0], [8, 20, 255], 280.0);
    }

    site.at([120.0, LOCK_ROOM[1] - 120.0, 72.0], NORTH).place("School.Wisp", Vec3::ZERO).named("Wisp");
    site.place("School.Ember", [-140.0, LOCK_ROOM[1] - 56.0, 40.0]);
    hint(site, LOCK_ROOM[1] - 200.0, "Lock");
    gate(site, LOCK_ROOM[1], "LockedGate");
    let mut door = site.at([0.0, LOCK_ROOM[1] - 4.0, 60.0], NORTH);
    door.place("School.Padlock", Vec3::ZERO).named("Padlock").set("Event", "LockedGate");
    for x in [-124.0, 124.0] {
        site.at([x, LOCK_ROOM[0], 230.0], SOUTH).banner("TealBanner", 30.0);
    }
}

fn climbable(brush: Brush) -> Brush {
    brush.flagged(PolyFlags::HIGH_LEDGE)
}
