//! Checks the built level against what its layout promises.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, vec3};
use wandwork_package::{Install, ObjectRef, Package, Rotator};
use wandwork_world::scene::{Scene, SceneSource};
use wandwork_world::stored::{self, Level, Model, PolyFlags};
use wandwork_world::{Bsp, NodeMask, Placement};

use super::layout::*;

const PAWN: Vec3 = vec3(15.0, 15.0, 42.0);

struct Castle {
    install: Install,
    map: Arc<Package>,
    level: Level,
    bsp: Arc<Bsp>,
}

static CASTLE: LazyLock<Castle> = LazyLock::new(|| {
    let install = Install::from_files(crate::files());
    let map = install.package("Castle").unwrap();
    let level: Level = stored::load(&map, object(&map, "MyLevel"), "Level").unwrap();
    let bsp = Arc::new(Bsp::new(Model::load(&map, level.model).unwrap()).unwrap());
    Castle { install, map, level, bsp }
});

fn object(map: &Package, name: &str) -> ObjectRef {
    ObjectRef::from_export(map.exports_named(name)[0])
}

fn is_clear(from: Vec3, to: Vec3, extent: Vec3) -> bool {
    CASTLE.bsp.trace(from, to, extent, NodeMask::MOVEMENT).is_none()
}

#[test]
fn a_pawn_stands_at_every_mark_in_its_room_s_zone() {
    let marks = [
        ("HallZone", [&[START][..], &PATROL].concat()),
        ("StairZone", vec![STAIR_FOOT - Vec3::X * 32.0, STAIR_HEAD, LIFT]),
        ("ClassroomZone", [&AISLE[..], &[DAIS, BEFORE_DESK, BEHIND_DESK]].concat()),
    ];
    for (zone, mark) in
        marks.iter().flat_map(|(zone, marks)| marks.iter().map(move |mark| (zone, mark + STANDING)))
    {
        assert!(!CASTLE.bsp.overlaps(mark, PAWN) && !is_clear(mark, mark - Vec3::Z * 3.0, PAWN), "{mark}");
        let actor = CASTLE.bsp.model().zones[usize::from(CASTLE.bsp.region(mark).zone)].actor;
        assert_eq!(CASTLE.map.object_name(actor), *zone, "{mark}");
    }
}

#[test]
fn paths_lead_from_the_start_to_every_point_and_back() {
    let Castle { map, level, .. } = &*CASTLE;
    let points = level
        .actors
        .iter()
        .filter(|&&actor| ["PathNode", "PatrolPoint", "PlayerStart"].contains(&map.class_name(actor)));
    for backward in [false, true] {
        let links = level.reach_specs.iter().filter(|spec| spec.pruned == 0);
        let links = links.map(|spec| if backward { (spec.end, spec.start) } else { (spec.start, spec.end) });
        let mut reached = vec![object(map, "PlayerStart0")];
        while let Some((_, to)) =
            links.clone().find(|(from, to)| reached.contains(from) && !reached.contains(to))
        {
            reached.push(to);
        }
        let missed: Vec<_> = points
            .clone()
            .filter(|point| !reached.contains(point))
            .map(|&point| map.object_name(point))
            .collect();
        assert!(missed.is_empty(), "{missed:?}");
    }
}

#[test]
fn nothing_stands_in_the_way_of_the_patrol_the_aisle_or_the_lift() {
    let round = (0..4).map(|index| [PATROL[index], PATROL[(index + 1) % 4]]);
    let ride = [LIFT.with_z(8.0), LIFT.with_z(UPPER_FLOOR)];
    for [from, to] in round.chain([[STAIR_HEAD, AISLE[2]], ride, [ride[1], ride[1] + Vec3::X * 150.0]]) {
        assert!(is_clear(from + STANDING, to + STANDING, vec3(30.0, 30.0, 42.0)), "{from} {to}");
    }
}

#[test]
fn the_dais_s_steps_lie_under_an_invisible_ramp() {
    let above = DAIS + vec3(-24.0, 0.0, 50.0);
    let hit = CASTLE.bsp.trace(above, above - Vec3::Z * 100.0, Vec3::ZERO, NodeMask::MOVEMENT).unwrap();
    assert!(hit.normal.abs_diff_eq(vec3(-1.0, 0.0, 2.0).normalize(), 1e-6), "{hit:?}");
    let surface = CASTLE.bsp.surface_at(&hit, above - Vec3::Z * 100.0 * hit.time, 1.0).unwrap();
    assert!(surface.flags.contains(PolyFlags::INVISIBLE));
}

#[test]
fn the_door_bars_the_way_until_it_swings_open() {
    let door = Bsp::new(Model::load(&CASTLE.map, object(&CASTLE.map, "DoorModel")).unwrap()).unwrap();
    let blocks = |yaw| {
        let placement = Placement {
            location: DOOR + vec3(12.0, -52.0, 0.0),
            rotation: Rotator::new(0, yaw, 0),
            ..Placement::default()
        };
        door.placed(placement)
            .trace(STAIR_HEAD + STANDING, AISLE[0] + STANDING, PAWN, NodeMask::MOVEMENT)
            .is_some()
    };
    assert_eq!([0, -16384].map(blocks), [true, false]);
}

#[test]
fn every_texture_and_lightmap_loads() {
    let scene = Scene::build(&SceneSource::new(CASTLE.map.clone(), CASTLE.bsp.clone()), &CASTLE.install);
    assert_eq!(scene.problems(), []);
}
