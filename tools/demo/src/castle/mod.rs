//! The maps. The first level has a hall, a stair, a classroom and the practice rooms.

mod beacon;
mod cast;
mod classroom;
mod furniture;
mod hall;
mod layout;
mod masonry;
mod outside;
mod pool;
mod practice;
mod site;
mod sky;
mod stair;
#[cfg(test)]
mod tests;

use glam::{Vec3, vec3};
use wandwork_builder::Map;
use wandwork_package::{Install, Package};

use self::layout::{AISLE, BEFORE_DESK, BEHIND_DESK, DOOR, PATROL, STAIR_FOOT, STAIR_HEAD, STANDING, START};
use self::site::{EAST, Site};
use crate::{Files, art};

const MAX_PATH_LENGTH: f32 = 700.0;

/// The maps and their textures, each with its path in an install. `install` must hold the script packages, and
/// gains the textures.
pub(crate) fn files(install: &Install) -> Files {
    const FIXED: &str = "the built-in level is fixed and tested";
    let (art_path, art) = (format!("Textures/{}.utx", art::PACKAGE), art::package().expect(FIXED));
    install.add(Package::parse(&art_path, art.clone()).expect(FIXED));
    let maps = [
        ("Castle", map()),
        ("Beacon", beacon::level()),
        ("Startup", beacon::title()),
        ("Entry", beacon::entry()),
    ];
    let built = maps.map(|(name, map)| (format!("Maps/{name}.unr"), map.build(install).expect(FIXED)));
    [(art_path, art)].into_iter().chain(built).collect()
}

fn map() -> Map {
    let mut map = Map::new("Castle");
    map.info().set("Title", "The Castle");
    map.place("PlayerStart", START + STANDING);
    paths(&mut map);
    let site = &mut Site::new(&mut map);
    hall::build(site);
    outside::terrace(site);
    pool::build(site);
    stair::build(site);
    classroom::build(site);
    practice::build(site);
    sky::build(site, &art::DUSK, EAST, outside::MOON);
    cast::place(&mut map);
    map
}

fn paths(map: &mut Map) {
    for (index, stop) in PATROL.into_iter().enumerate() {
        let next = format!("PatrolPoint{}", (index + 1) % PATROL.len());
        map.place("PatrolPoint", stop + STANDING).set("NextPatrol_ObjectName", next);
    }
    let places = [
        ("Terrace", vec3(-1050.0, 0.0, 0.0)),
        ("HallWest", vec3(-560.0, 0.0, 0.0)),
        ("HallMiddle", Vec3::ZERO),
        ("HallEast", vec3(640.0, 0.0, 0.0)),
        ("NorthAisle", PATROL[0].with_x(0.0)),
        ("SouthAisle", PATROL[2].with_x(0.0)),
        ("StairFoot", STAIR_FOOT - Vec3::X * 72.0),
        ("StairHead", STAIR_HEAD + Vec3::X * 64.0),
        ("Doorway", DOOR),
        ("AisleBack", AISLE[0]),
        ("AisleMiddle", AISLE[1]),
        ("AisleFront", AISLE[2]),
        ("BeforeDesk", BEFORE_DESK),
        ("DeskFrontCorner", BEFORE_DESK.with_y(110.0)),
        ("DeskBackCorner", BEHIND_DESK.with_y(110.0)),
        ("BehindDesk", BEHIND_DESK),
    ];
    for (name, place) in places {
        map.place("PathNode", place + STANDING).named(name);
    }
    map.link_walkable(MAX_PATH_LENGTH);
}
