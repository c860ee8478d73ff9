//! Real levels, judged by what the original editor made of them.

use std::path::PathBuf;

use glam::{Vec3, ivec3};
use wandwork_world::{Bsp, NodeMask};

use super::import;
use crate::random::Random;
use crate::{PAWN, read_back};

const SWEEPS: usize = 4000;

fn real_file(path: &str) -> Vec<u8> {
    let usual = || std::env::home_dir().unwrap().join(".cache/wandwork-corpus");
    let path = std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, PathBuf::from).join(path);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}; see `wandwork corpus`", path.display()))
}

/// An actor's place, and its `Region` as the editor stored it.
struct Placed<'a> {
    name: &'a str,
    location: Vec3,
    zone_info: &'a str,
    is_open: bool,
}

/// Reads the actors from the text without using the importer, so that the two can be compared.
fn placed_actors(text: &str) -> Vec<Placed<'_>> {
    fn between<'a>(text: &'a str, start: &str, ends: &[char]) -> Option<&'a str> {
        text.split_once(start)?.1.split(ends).next()
    }
    let actors = text.split("Begin Actor ").skip(1);
    // The editor puts the `LevelInfo` in no zone, wherever it stands.
    let actors =
        actors.filter(|actor| !actor.starts_with("Class=Brush ") && !actor.starts_with("Class=LevelInfo "));
    let placed = actors.map(|actor| {
        let [location, region] =
            [" Location=(", " Region=("].map(|start| between(actor, start, &[')']).unwrap_or(""));
        let part = |axis| between(location, axis, &[',']).map_or(0.0, |part| part.parse().unwrap());
        Placed {
            name: between(actor, "Name=", &['\r', '\n']).unwrap(),
            location: ["X=", "Y=", "Z="].map(part).into(),
            zone_info: between(region, "MyLevel.", &['\'']).unwrap(),
            is_open: region.contains("ZoneNumber="),
        }
    });
    placed.collect()
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_t3d_actors_stand_in_the_zones_that_the_editor_found() {
    for (name, brushes) in [("Lev2_Fire2", 671), ("startup", 5)] {
        let text = String::from_utf8(real_file(&format!("T3D/{name}.t3d"))).unwrap();
        let imported = import(&text).unwrap();
        assert_eq!(imported.brushes, brushes);
        let (built, actors) = (read_back(imported.bytes), placed_actors(&text));
        let zone = |actor: &Placed| usize::from(built.bsp.region(actor.location).zone);
        let zone_info = |actor: &Placed| {
            let governor = built.bsp.model().zones[zone(actor)].actor;
            built.package.object_name(if governor.is_none() { built.level.actors[0] } else { governor })
        };
        let check = |what: &str, agrees: &dyn Fn(&Placed) -> bool| {
            let others: Vec<_> =
                actors.iter().filter(|actor| !agrees(actor)).map(|actor| actor.name).collect();
            println!("{name}: {} of {} differ in {what}: {others:?}", others.len(), actors.len());
            others.len() * 100 <= actors.len()
        };
        let verdicts = [
            check("being in a zone", &|actor| (zone(actor) != 0) == actor.is_open),
            check("their ZoneInfo", &|actor| zone_info(actor) == actor.zone_info),
            check("being in solid", &|actor| built.bsp.is_solid(actor.location) != actor.is_open),
        ];
        assert_eq!(verdicts, [true; 3]);
    }
}

/// Random sweeps of a box that start in the open, near the model's polygons.
fn sweeps(bsp: &Bsp, extent: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    let (mut random, model) = (Random(1), bsp.model());
    let polygons = model.nodes.iter().filter(|node| node.vertex_count > 0);
    let corners: Vec<_> = polygons
        .map(|node| model.points[model.vertices[node.first_vertex as usize].point as usize])
        .collect();
    let sweeps = std::iter::repeat_with(move || {
        let start = corners[random.below(corners.len() as u32) as usize] + random.within(128.0);
        [start, start + random.within(1024.0)]
    });
    sweeps.filter(move |&[start, _]| !bsp.is_solid(start) && !bsp.overlaps(start, extent)).take(SWEEPS)
}

/// Returns how far a sweep gets.
fn reach(bsp: &Bsp, [start, end]: [Vec3; 2], extent: Vec3) -> f32 {
    bsp.trace(start, end, extent, NodeMask::MOVEMENT).map_or(1.0, |hit| hit.time) * start.distance(end)
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_t3d_walls_stop_a_pawn_wherever_they_stop_a_line_and_nowhere_else() {
    let bsp = read_back(import(real_file("T3D/Lev2_Fire2.t3d")).unwrap().bytes).bsp;
    let mut in_thin_air = 0;
    for [start, end] in sweeps(&bsp, PAWN) {
        let gone = reach(&bsp, [start, end], PAWN);
        assert!(gone <= reach(&bsp, [start, end], Vec3::ZERO), "{start} to {end}");
        // A box may catch a little short of a slanted corner, so look some way around it.
        let stop = start.move_towards(end, gone);
        let lattice = (0..17 * 17 * 17).map(|i| ivec3(i % 17, i / 17 % 17, i / 289).as_vec3() / 8.0 - 1.0);
        let mut around = lattice.map(|share| stop + share * (PAWN + 16.0));
        in_thin_air += usize::from(stop.distance(end) > 1.0 && !around.any(|point| bsp.is_solid(point)));
    }
    println!("{in_thin_air} of {SWEEPS} boxes stop with no solid near");
    assert!(in_thin_air * 100 <= SWEEPS);
}

/// The percentage of sweeps that stop within a unit of each other.
fn agreement(original: &Bsp, rebuilt: &Bsp, extent: Vec3) -> f32 {
    let agrees =
        |&sweep: &[Vec3; 2]| (reach(original, sweep, extent) - reach(rebuilt, sweep, extent)).abs() <= 1.0;
    sweeps(original, extent).filter(agrees).count() as f32 * 100.0 / SWEEPS as f32
}

/// Returns the percentage of lines on which the two builds agree about whether both ends are in the same zone.
fn zone_agreement(original: &Bsp, rebuilt: &Bsp) -> f32 {
    let is_within_a_zone =
        |bsp: &Bsp, [start, end]: [Vec3; 2]| bsp.region(start).zone == bsp.region(end).zone;
    let agrees = |&line: &[Vec3; 2]| is_within_a_zone(original, line) == is_within_a_zone(rebuilt, line);
    sweeps(original, Vec3::ZERO).filter(agrees).count() as f32 * 100.0 / SWEEPS as f32
}

/// `Kadams_Signo` is built of sheared brushes, which tell which way a shear goes. `REBUILD_MAPS` names other maps to try.
#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_rebuilt_from_their_brushes_match_the_editor_s_builds() {
    let usual =
        "Early_Potions AS-Evolution AS-LavaFort][ Kadams_School Kadams_Signo MH-Trials SCR-CityStreet";
    let mut failures = Vec::new();
    for name in std::env::var("REBUILD_MAPS").as_deref().unwrap_or(usual).split_whitespace() {
        let original = read_back(real_file(&format!("Maps/{name}.unr")));
        let rebuilt = read_back(import(original.brushes_as_text()).unwrap().bytes);
        let [lines, boxes] = [Vec3::ZERO, PAWN].map(|extent| agreement(&original.bsp, &rebuilt.bsp, extent));
        let zones = zone_agreement(&original.bsp, &rebuilt.bsp);
        println!("{name}: {lines:.2}% of lines, {boxes:.2}% of boxes, {zones:.2}% of zones");
        failures.extend((lines.min(boxes).min(zones) < 98.0).then(|| name.to_owned()));
    }
    assert_eq!(failures, [""; 0]);
}
