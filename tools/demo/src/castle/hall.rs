//! The hall: a nave under a timber roof, with an arcade and an aisle on each side.

use glam::{Vec3, vec2};

use super::layout::HALL_HALF_LENGTH as END;
use super::masonry::{Arch, TRIM};
use super::site::{EAST, NORTH, SOUTH, Site, WEST, block, extruded, open_air, strut};
use super::sky::MOONLIGHT;
use crate::art::paint;

// Across the hall, the nave and the outer wall are measured from the middle line. The arcade is a thickness.
const NAVE: f32 = 256.0;
const ARCADE: f32 = 32.0;
const OUTER_WALL: f32 = 448.0;
// These are heights above the floor.
const AISLE_CEILING: f32 = 304.0;
const EAVES: f32 = 528.0;
const RIDGE: f32 = 736.0;
// The bays and the pillars are placed along X.
const BAYS: [f32; 6] = [-640.0, -384.0, -128.0, 128.0, 384.0, 640.0];
const PILLARS: [f32; 5] = [-512.0, -256.0, 0.0, 256.0, 512.0];
const SPAN: Arch = Arch { half_width: 108.0, spring: 140.0 };

pub(super) fn build(site: &mut Site) {
    let (floor, boards) = (paint("Flagstones").scaled(0.75).lumels(8.0), paint("Planks"));
    let section =
        [vec2(-NAVE, 0.0), vec2(NAVE, 0.0), vec2(NAVE, EAVES), vec2(0.0, RIDGE), vec2(-NAVE, EAVES)];
    site.subtract(
        extruded(&section, [-END, END], "Ashlar")
            .painted_toward(Vec3::Z, &boards)
            .painted_toward(Vec3::NEG_Z, &floor),
    );
    for yaw in [EAST, WEST] {
        let mut half = site.at(Vec3::ZERO, yaw);
        let aisle = block([-END, NAVE + ARCADE, 0.0], [END, OUTER_WALL, AISLE_CEILING], "Ashlar");
        half.subtract(aisle.painted_toward(Vec3::Z, &boards).painted_toward(Vec3::NEG_Z, &floor));
        arcade(&mut half);
        outer_wall(&mut half, yaw == EAST);
        half.at([END, 0.0, 440.0], WEST).rose_window(120.0);
        for side in [-1.0, 1.0] {
            half.at([END, side * 150.0, 120.0], WEST).torch();
            half.at([side * 256.0, 150.0, 0.0], SOUTH).dining_table(176.0);
        }
    }
    for side in [-1.0, 1.0] {
        site.at([END, side * (NAVE + ARCADE + OUTER_WALL) / 2.0, 14.0], WEST).looking_glass();
    }
    for x in PILLARS {
        truss(&mut site.at([x, 0.0, EAVES], EAST));
    }
    for x in [-512.0, 0.0, 512.0] {
        site.at([x, 0.0, 270.0], EAST).chandelier(EAVES - 290.0, 600.0);
    }
    site.add_semisolid(block([-END, -8.0, RIDGE - 28.0], [END, 8.0, RIDGE], "Oak"));
    site.carpet([-END + 32.0, END - 32.0], 61.33);
    moonlight(site);
    site.zone("Hall", [0.0, 0.0, 200.0], [162, 95, 52]);
}

/// The wall between the nave and the aisle on the +Y side.
fn arcade(site: &mut Site) {
    for x in BAYS {
        site.at([x, NAVE, 0.0], NORTH).archway(SPAN, ARCADE);
        site.at([x, NAVE, 356.0], NORTH).stained_window(Arch { half_width: 34.0, spring: 88.0 });
    }
    for (x, banner) in PILLARS.into_iter().zip(["TealBanner", "PlumBanner"].into_iter().cycle()) {
        let pier = block([x - 24.0, NAVE - 4.0, 0.0], [x + 24.0, NAVE + ARCADE + 4.0, SPAN.spring], TRIM);
        site.subtract(pier.painted_toward(Vec3::NEG_Z, &paint("Flagstones")));
        site.at([x, NAVE + ARCADE / 2.0, 0.0], EAST).pillar(19.0, SPAN.spring);
        site.at([x, NAVE - 2.0, 410.0], NORTH).banner(banner, 36.0);
    }
    site.add_semisolid(block([-END, NAVE - 8.0, 316.0], [END, NAVE, 328.0], TRIM));
    site.add_semisolid(block([-END, NAVE - 12.0, EAVES - 16.0], [END, NAVE, EAVES], "Oak"));
}

fn outer_wall(site: &mut Site, has_fire: bool) {
    for x in BAYS {
        if has_fire && x == BAYS[3] {
            site.at([x, OUTER_WALL, 0.0], NORTH).fireplace(AISLE_CEILING);
        } else {
            site.at([x, OUTER_WALL, 84.0], NORTH).stained_window(Arch { half_width: 42.0, spring: 116.0 });
        }
    }
    for (index, x) in PILLARS.into_iter().enumerate() {
        site.add_semisolid(block(
            [x - 8.0, NAVE + ARCADE, AISLE_CEILING - 18.0],
            [x + 8.0, OUTER_WALL, AISLE_CEILING],
            "Oak",
        ));
        site.add_semisolid(strut(
            [x, OUTER_WALL + 4.0, AISLE_CEILING - 80.0],
            [x, OUTER_WALL - 64.0, AISLE_CEILING - 10.0],
            10.0,
            "Oak",
        ));
        if index % 2 == 0 {
            site.at([x, OUTER_WALL, 124.0], NORTH).torch();
        }
    }
}

/// Adds a roof truss. The site's origin is midway between the eaves.
fn truss(site: &mut Site) {
    let rise = RIDGE - EAVES;
    site.add_semisolid(block([-10.0, -NAVE, -22.0], [10.0, NAVE, 0.0], "Oak"));
    site.add_semisolid(block([-7.0, -7.0, 0.0], [7.0, 7.0, rise], "Oak"));
    for side in [-1.0, 1.0] {
        site.add_semisolid(strut([0.0, side * NAVE, -6.0], [0.0, 0.0, rise - 6.0], 18.0, "Oak"));
        site.add_semisolid(strut([0.0, 0.0, 10.0], [0.0, side * NAVE / 2.0, rise / 2.0 - 6.0], 10.0, "Oak"));
        site.add_semisolid(strut(
            [0.0, side * (NAVE + 4.0), -100.0],
            [0.0, side * (NAVE - 84.0), -12.0],
            12.0,
            "Oak",
        ));
    }
}

/// Open air beyond the northern windows, for the moon to shine from.
fn moonlight(site: &mut Site) {
    site.subtract(open_air([-END, -2600.0, 0.0], [END, -OUTER_WALL - 32.0, 1600.0]));
    site.subtract(open_air(
        [-END, -OUTER_WALL - 32.0, AISLE_CEILING + 16.0],
        [END, -NAVE - 32.0, EAVES + 200.0],
    ));
    site.light([-700.0, -2500.0, 1500.0], MOONLIGHT, 6300.0).set("LightRadiusInner", 150);
}
