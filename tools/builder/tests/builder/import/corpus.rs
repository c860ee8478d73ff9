//! Real levels, judged by what the original editor made of them.

use std::path::PathBuf;

use glam::Vec3;
use wandwork_world::{Bsp, NodeMask};

use super::import;
use crate::random::Random;
use crate::{Built, PAWN, read_back};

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

/// Reads the text by other means than the importer's.
fn placed_actors(text: &str) -> Vec<Placed<'_>> {
    fn between<'a>(text: &'a str, start: &str, ends: &[char]) -> Option<&'a str> {
        text.split_once(start)?.1.split(ends).next()
    }
    let actors = text.split("Begin Actor ").skip(1).filter(|actor| !actor.starts_with("Class=Brush "));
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
        ];
        check("being in solid", &|actor| built.bsp.is_solid(actor.location) != actor.is_open);
        assert_eq!(verdicts, [true; 2]);
    }
}

/// The share of random sweeps from open space near the original's walls that stop within a unit in both.
fn agreement(original: &Bsp, rebuilt: &Bsp, extent: Vec3) -> f32 {
    let (mut random, model) = (Random(1), original.model());
    let sweeps = std::iter::repeat_with(|| {
        let node = &model.nodes[random.below(model.nodes.len() as u32) as usize];
        let start =
            model.points[model.vertices[node.first_vertex as usize].point as usize] + random.within(128.0);
        (start, start + random.within(1024.0))
    });
    let sweeps = sweeps.filter(|&(start, _)| !original.is_solid(start) && !original.overlaps(start, extent));
    let agrees = |&(start, end): &(Vec3, Vec3)| {
        let [a, b] = [original, rebuilt].map(|bsp| bsp.trace(start, end, extent, NodeMask::MOVEMENT));
        (a.map_or(1.0, |hit| hit.time) - b.map_or(1.0, |hit| hit.time)).abs() * start.distance(end) <= 1.0
    };
    sweeps.take(SWEEPS).filter(agrees).count() as f32 / SWEEPS as f32
}

fn rebuild(name: &str) -> [Built; 2] {
    let original = read_back(real_file(&format!("Maps/{name}.unr")));
    let rebuilt = read_back(import(original.brushes_as_text()).unwrap().bytes);
    [original, rebuilt]
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_rebuilt_from_their_brushes_stop_lines_and_boxes_where_the_editor_s_build_does() {
    let usual = "Early_Potions AS-Evolution Kadams_Cave LightPuzzle MH-Trials SCR-CityStreet";
    let mut failures = Vec::new();
    for name in std::env::var("REBUILD_MAPS").as_deref().unwrap_or(usual).split_whitespace() {
        let t = std::time::Instant::now(); //TMP
        let [original, rebuilt] = rebuild(name);
        print!(
            "{:?} nodes {} {} zones {} {} ",
            t.elapsed(),
            original.bsp.model().nodes.len(),
            rebuilt.bsp.model().nodes.len(),
            original.bsp.model().zones.len(),
            rebuilt.bsp.model().zones.len()
        ); //TMP
        let [lines, boxes] = [Vec3::ZERO, PAWN].map(|extent| agreement(&original.bsp, &rebuilt.bsp, extent));
        println!("{name}: {:.2}% of lines, {:.2}% of boxes", lines * 100.0, boxes * 100.0);
        failures.extend((lines < 0.98 || boxes < 0.95).then(|| name.to_owned()));
    }
    assert_eq!(failures, [""; 0]);
}
