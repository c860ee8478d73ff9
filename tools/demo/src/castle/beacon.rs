//! The maps out at sea: the second level, with its flight from tower to tower, and the view behind the title.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use wandwork_builder::{Brush, Map, Paint};
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use super::layout::STANDING;
use super::masonry::TRIM;
use super::site::{EAST, Site, Tint, WEST, block, dimmed, drum, open_air, pane};
use super::sky::{self, AFTERGLOW, MOONLIGHT};
use crate::art::{DUSK, NIGHT, paint};
use crate::random::hash_random;

/// Half the side of the sea, and how high the air over it is.
const REACH: f32 = 9000.0;
const CEILING: f32 = 2400.0;
/// Below this, the spray drowns a flier.
const SPRAY: f32 = 40.0;
/// The middle of each tower's top.
const START: Vec3 = vec3(0.0, 0.0, 600.0);
const BEACON: Vec3 = vec3(0.0, 2300.0, 900.0);
const BEACON_RADIUS: f32 = 420.0;
const HOOPS: [Vec3; 7] = [
    vec3(1000.0, 0.0, 700.0),
    vec3(1900.0, -300.0, 760.0),
    vec3(2850.0, -150.0, 560.0),
    vec3(3500.0, 600.0, 440.0),
    vec3(3400.0, 1550.0, 680.0),
    vec3(2600.0, 2200.0, 940.0),
    vec3(1600.0, 2300.0, 1100.0),
];
/// The rocks that the course winds between. X and Y say where each stands, and Z is its height.
const STACKS: [Vec3; 9] = [
    vec3(1500.0, 380.0, 900.0),
    vec3(2400.0, -820.0, 1100.0),
    vec3(2650.0, 700.0, 1300.0),
    vec3(4100.0, 100.0, 800.0),
    vec3(4150.0, 1700.0, 1150.0),
    vec3(2900.0, 2900.0, 750.0),
    vec3(-1500.0, 3300.0, 620.0),
    vec3(-1900.0, 1200.0, 480.0),
    vec3(900.0, -1300.0, 420.0),
];
/// The boats that wait for the beacon. X and Y say where each lies, and Z is its yaw.
const BOATS: [Vec3; 5] = [
    vec3(3300.0, -1500.0, 9000.0),
    vec3(5200.0, 900.0, 20000.0),
    vec3(1500.0, 3500.0, 58000.0),
    vec3(2300.0, 4700.0, 30000.0),
    vec3(-2600.0, 2300.0, 14000.0),
];
/// On the title, the sky is turned so that the afterglow lies behind the tower.
const TITLE_SKY_YAW: i32 = -16384;
const TITLE_MOON: Vec3 = vec3(0.8, 0.5, 0.33);

pub(super) fn level() -> Map {
    let mut map = Map::new("Beacon");
    map.info().set("Title", "The Beacon").set("Song", "Tunes.Halls");
    map.place("PlayerStart", START + STANDING - Vec3::X * 100.0);
    map.place("School.Pupil", START + STANDING - Vec3::X * 100.0).named("Pupil");
    let site = &mut Site::new(&mut map);
    seascape(site, Vec3::ZERO, [162, 130, 75]);
    sky::build(site, &NIGHT, EAST, NIGHT.glow_at);
    skylight(site, NIGHT.glow_at, dimmed(MOONLIGHT, 190));
    // The far side of the sky gives a little light too, so that no rock is a mere black shape to a flier.
    skylight(site, vec3(-0.8, 0.35, 0.45), [165, 110, 70]);
    tower(&mut site.at(START, EAST), START.z, 260.0);
    site.place("School.HintTrigger", START + STANDING).set("Key", "Kite").set("CollisionRadius", 90);
    site.place("School.Ember", START + vec3(-60.0, 150.0, 40.0));
    course(site);
    let top = &mut site.at(BEACON, EAST);
    beacon(top);
    climax(top);
    map
}

pub(super) fn title() -> Map {
    let mut map = Map::new("Startup");
    map.info().set("Song", "Tunes.Title");
    let eye = vec3(-760.0, -760.0, BEACON.z + 200.0);
    map.place("PlayerStart", eye);
    map.place("School.Onlooker", eye).named("Onlooker").turned(Rotator::new(-1500, 0, 0));
    let site = &mut Site::new(&mut map);
    seascape(site, -BEACON.with_z(0.0), [178, 130, 80]);
    sky::build(site, &DUSK, TITLE_SKY_YAW, TITLE_MOON);
    skylight(site, Rotator::new(0, TITLE_SKY_YAW, 0).axes() * DUSK.glow_at.with_z(0.25), AFTERGLOW);
    skylight(site, vec3(-0.5, -0.75, 0.45), [168, 120, 85]);
    let top = &mut site.at(Vec3::Z * BEACON.z, EAST);
    beacon(top);
    let gloom = top.place("School.Gloom", [-220.0, 0.0, 210.0]).set("DrawScale", 4.5);
    gloom.set("SoundVolume", 0).set("Physics", "PHYS_None").turned(Rotator::new(0, WEST + 11000, 0));
    map
}

/// The empty map that a game holds open throughout.
pub(super) fn entry() -> Map {
    let mut map = Map::new("Entry");
    map.subtract(block([-64.0; 3], [64.0; 3], "Ashlar"));
    map.place("PlayerStart", Vec3::ZERO);
    map
}

fn rock() -> Paint {
    Paint::new("Props.Rock").scaled(3.0).lumels(64.0)
}

/// Lights the whole sea from the direction `source`.
fn skylight(site: &mut Site, source: Vec3, tint: Tint) {
    site.skylight((source * 6000.0).with_z(CEILING - 64.0), source, tint);
}

fn seascape(site: &mut Site, offset: Vec3, air: Tint) {
    let reflecting = PolyFlags::MIRROR | PolyFlags::MODULATED;
    let sea = paint("Swell").scaled(6.0).flagged(reflecting | PolyFlags::UNLIT | PolyFlags::AUTO_PAN_V);
    site.subtract(open_air([-REACH, -REACH, 0.0], [REACH, REACH, CEILING]).painted_toward(Vec3::NEG_Z, &sea));
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    site.portal(Brush::sheet(corners.map(|[x, y]| vec3(x * REACH, y * REACH, SPRAY))));
    site.zone("Air", Vec3::Z * (CEILING - 64.0), air);
    let spray = site.place("ZoneInfo", [REACH - 64.0, 0.0, SPRAY / 2.0]).named("SprayZone");
    spray.set("bPainZone", true).set("DamagePerSec", 1000).set("TexVPanSpeed", 0.1);
    spray.set("AmbientHue", air[0]).set("AmbientSaturation", air[1]).set("AmbientBrightness", air[2]);
    for (index, top) in (0..).zip(STACKS) {
        stack(site, top + offset, 150.0 + 90.0 * hash_random(index, 1), index);
    }
    for place in BOATS {
        boat(&mut site.at(place.with_z(0.0) + offset, place.z as i32));
    }
}

/// A fishing boat under sail, with a lantern at its stern.
fn boat(site: &mut Site) {
    let deck = [[150.0, 0.0], [50.0, 44.0], [-110.0, 36.0], [-110.0, -36.0], [50.0, -44.0]];
    let hull = deck.into_iter().flat_map(|[x, y]| [vec3(x, y, 48.0), vec3(0.8 * x, 0.6 * y, -4.0)]);
    site.add_non_solid(Brush::around(hull).painted(&paint("Planks")));
    site.add_non_solid(drum([30.0, 0.0, 48.0], [3.5, 2.0], 250.0, "Oak"));
    let sail = [vec2(-26.0, 84.0), vec2(84.0, 76.0), vec2(-26.0, 290.0)];
    site.at(Vec3::ZERO, 19000).add_non_solid(pane(&sail, 0.0, &paint("Parchment")));
    site.at([-90.0, 14.0, 54.0], EAST).lantern(22.0, 320.0);
}

fn stack(site: &mut Site, top: Vec3, radius: f32, seed: i32) {
    let point = |index: i32| {
        let (height, girth) = [(-0.02, 1.35), (0.7, 1.0), (1.0, 0.5)][index as usize / 6];
        let way = Vec2::from_angle(TAU * (index as f32 + 0.6 * hash_random(index, seed)) / 6.0);
        let rise = top.z * height * (1.0 - 0.12 * hash_random(seed, index));
        (top.truncate() + way * radius * girth).extend(rise).round()
    };
    site.add_semisolid(Brush::around((0..18).map(point)).painted(&rock()));
    boulders(site, top.with_z(0.0), 1.3 * radius, seed);
    // A lantern on a bracket warns a flier of each rock, from the side that faces the first tower.
    let mut side =
        site.at(top.with_z(0.55 * top.z), Rotator::facing(-top.with_z(0.0)).yaw + 5000 * (seed % 3 - 1));
    side.add_non_solid(block([0.0, -3.0, -11.0], [1.1 * radius + 70.0, 3.0, -5.0], "Iron"));
    side.at([1.1 * radius + 60.0, 0.0, 0.0], EAST).lantern(24.0, 460.0);
}

/// Adds a ring of boulders at the water's edge.
fn boulders(site: &mut Site, middle: Vec3, radius: f32, seed: i32) {
    let count = (radius / 50.0) as i32;
    for index in 0..count {
        let random = |salt: i32| hash_random(seed * 64 + index, salt);
        let way = Vec2::from_angle(TAU * (index as f32 + 0.5 * random(20)) / count as f32);
        let (foot, size) =
            (middle + (way * radius * (1.0 + 0.2 * random(21))).extend(0.0), 45.0 + 60.0 * random(22));
        let point = |corner: i32| {
            let way = Vec2::from_angle(TAU * (corner as f32 + 0.5 * random(corner)) / 5.0) * size;
            (foot
                + if corner < 5 {
                    way.extend(-8.0)
                } else {
                    (0.5 * way).extend(size * (0.6 + 0.6 * random(corner)))
                })
            .round()
        };
        site.add_non_solid(Brush::around((0..10).map(point)).painted(&rock()));
    }
}

/// Adds a tower with a battlement round its top. The site's origin is the middle of that top.
fn tower(site: &mut Site, height: f32, radius: f32) {
    const SIDES: i32 = 16;
    let masonry = paint("Ashlar").scaled(1.0).lumels(48.0);
    let round = |z: f32, radii: [f32; 2], rise: f32| Brush::round(Vec3::Z * z, radii, rise, SIDES as usize);
    site.add_semisolid(round(-height - 16.0, [1.5 * radius, 0.85 * radius], 0.3 * height).painted(&rock()));
    site.add_semisolid(round(-height, [0.85 * radius, 0.75 * radius], height - 120.0).painted(&masonry));
    site.add_semisolid(round(-120.0, [0.75 * radius, radius], 88.0).painted(&masonry));
    let floor = paint("Flagstones").scaled(0.75).lumels(16.0);
    site.add_semisolid(round(-32.0, [radius; 2], 32.0).painted(&paint(TRIM)).painted_toward(Vec3::Z, &floor));
    boulders(site, Vec3::NEG_Z * height, 1.45 * radius, height as i32);
    for yaw in (0..8).map(|eighth| eighth * 8192) {
        let mut face = site.at(Vec3::ZERO, yaw);
        let mut wall = face.at([0.8 * radius, 0.0, -132.0], EAST);
        if yaw % 16384 == 0 {
            wall.banner("TealBanner", 0.11 * radius);
        } else {
            wall.lit_window(0.07 * radius, -0.6 * radius);
        }
    }
    for side in 0..SIDES {
        let (mut edge, half) = (site.at(Vec3::ZERO, side * 65536 / SIDES), 0.11 * radius);
        let merlon = block([0.96 * radius - 24.0, -half, 0.0], [0.96 * radius, half, 48.0], "Ashlar");
        // The kite leaves, and lands, by a gap on the east.
        if side > 1 && side < SIDES - 1 {
            edge.add_semisolid(merlon.painted_toward(Vec3::Z, &paint(TRIM)));
        }
        if side % 4 == 2 {
            edge.at([0.96 * radius - 24.0, 0.0, 56.0], WEST).torch();
        }
    }
}

fn course(site: &mut Site) {
    let kite = site.place("School.Kite", START + vec3(140.0, 0.0, 52.0)).named("Kite");
    kite.set("NextHoop", "Hoop0").set("Landing", "Landing0").set("Song", "Tunes.Flight");
    for (index, place) in HOOPS.into_iter().enumerate() {
        let before = if index == 0 { START } else { HOOPS[index - 1] };
        let after = HOOPS.get(index + 1).copied();
        let hoop = site.place("School.Hoop", place).named(&format!("Hoop{index}"));
        hoop.turned(Rotator::facing((after.unwrap_or(BEACON) - before).with_z(0.0)));
        if after.is_some() {
            hoop.set("Next", format!("Hoop{}", index + 1));
        }
    }
    let touchdown = BEACON + STANDING + vec3(BEACON_RADIUS - 90.0, 0.0, 8.0);
    let path = [(HOOPS[6], 420), (touchdown + vec3(500.0, 0.0, 90.0), 420), (touchdown, 150)];
    for (index, (place, speed)) in (0..).zip(path) {
        let point = site.place("InterpolationPoint", place).named(&format!("Landing{index}"));
        point.set("Tag", "Landing").set("Position", index).set("DesiredSpeed", speed);
        point.set("StartControlPoint", Vec3::X * -160.0).set("EndControlPoint", Vec3::X * 160.0);
        point.set("bFaceMoveDirection", true).set("bEndOfPath", index == 2);
    }
}

/// Adds the beacon's tower and brazier, which is dark until it is kindled.
fn beacon(site: &mut Site) {
    tower(site, BEACON.z, BEACON_RADIUS);
    let plinth = Brush::round([-220.0, 0.0, 0.0], [110.0; 2], 16.0, 12).painted(&paint(TRIM));
    site.add_semisolid(plinth);
    site.place("School.Brazier", [-220.0, 0.0, 46.0]).named("Brazier").set("Event", "Kindled");
    let wind = site.place("Wind", Vec3::Z * 300.0).set("WindSource", "LD_Plane").set("WindRadius", 48);
    wind.set("WindFluctuation", 160).turned(Rotator::new(0, 9000, 0));
    let fire = site.place("School.Flames", [-220.0, 0.0, 76.0]).named("Fire").set("Tag", "Kindled");
    fire.set("bEmit", false).turned(Rotator::new(16384, 0, 0));
}

fn climax(site: &mut Site) {
    site.place("School.SavePoint", [270.0, 0.0, 48.0]).named("Hourglass").set("Number", 1);
    site.place("School.HintTrigger", STANDING.with_x(270.0)).set("Key", "Gloom");
    site.place("School.Ember", [60.0, -300.0, 40.0]);
    site.place("School.Ember", [60.0, 300.0, 40.0]);
    let gloom = site.place("School.Gloom", [-220.0, 0.0, 150.0]).named("Gloom");
    gloom.set("Event", "GloomGone").set("Territory", 480);
    let flame = site.place("School.StolenFlame", [0.0, 0.0, 40.0]).named("Flame").set("Tag", "GloomGone");
    flame.turned(Rotator::new(16384, 0, 0));
    let hint = site.place("School.HintTrigger", Vec3::ZERO).set("Key", "Flame").set("Tag", "GloomGone");
    hint.set("bCollideActors", false);
    let blaze = site.place("TriggerLight", [-220.0, 0.0, 190.0]).named("Blaze").set("Tag", "Kindled");
    blaze.set("InitialState", "TriggerTurnsOn").set("ChangeTime", 1.5).set("LightEffect", "LE_FireWaver");
    blaze.set("LightHue", 29).set("LightSaturation", 15).set("LightBrightness", 160).set("LightRadius", 110);
    site.place("School.Finale", Vec3::ZERO).named("Finale").set("Tag", "Kindled");
    let view = site.place("School.Viewpoint", [-20.0, 170.0, 90.0]).named("FinaleView");
    view.turned(Rotator::new(-700, WEST + 8200, 0));
    site.place("MusicEvent", Vec3::ZERO).set("Tag", "EndingMusic").set("Song", "Tunes.Ending");
}
