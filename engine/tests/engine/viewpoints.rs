//! The places from which a map is toured.

use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_engine::Viewer;
use wandwork_package::{Install, Package};

use crate::support::corpus;

fn open(map: &Map) -> Viewer {
    let install = Install::from_files(wandwork_demo::base());
    install.add(Package::parse("Rooms.unr", map.build(&install).unwrap()).unwrap());
    Viewer::open(install, Some("Rooms")).unwrap()
}

/// A map of closed rooms, 512 a side, that begin at these distances along X.
fn rooms(starts: &[f32]) -> Map {
    let mut map = Map::new("Rooms");
    for &x in starts {
        map.subtract(Brush::cuboid([x, -256.0, 0.0], [x + 512.0, 256.0, 256.0]));
    }
    map
}

#[test]
fn every_room_is_visited_before_any_twice_and_no_place_is_in_solid_or_in_the_sky() {
    let mut map = rooms(&[0.0, 2000.0, 4000.0, 9000.0]);
    // A pillar stands in the middle of the last room before the sky, with a path node inside it.
    map.add(Brush::cuboid([4192.0, -64.0, 0.0], [4320.0, 64.0, 256.0]));
    map.place("PathNode", [4256.0, 0.0, 50.0]);
    map.place("PathNode", [2100.0, 10.0, 50.0]).named("Middle");
    map.place("PlayerStart", [100.4, 0.0, 50.0]).named("Door");
    map.place("SkyZoneInfo", [9256.0, 0.0, 100.0]);
    let mut viewer = open(&map);

    let first = viewer.viewpoints(3);
    assert_eq!(
        first.iter().map(|place| place.actor.as_deref()).collect::<Vec<_>>(),
        [Some("Door"), Some("Middle"), None]
    );
    assert_eq!(first[0].location, vec3(100.0, 0.0, 50.0));
    assert!(first[2].location.x > 4000.0 && first[2].location.z == 64.0);

    let all = viewer.viewpoints(1000);
    assert_eq!(all[..3], first);
    assert!((9..50).contains(&all.len()), "{}", all.len());
    for (index, place) in all.iter().enumerate() {
        let Vec3 { x, y, .. } = place.location;
        assert!(
            x < 4512.0 && x % 2000.0 < 512.0 && ((x - 4256.0).abs() > 64.0 || y.abs() > 64.0),
            "{place:?}"
        );
        assert!(all[..index].iter().all(|earlier| earlier.location.distance(place.location) >= 128.0));
    }
}

#[test]
fn a_map_with_no_start_is_first_seen_down_the_length_of_a_lit_room() {
    // The dark hall is the largest room, and of the two lit ones the corridor along Y has the longer view.
    let mut map = Map::new("Rooms");
    map.subtract(Brush::cuboid([-9000.0, -2000.0, 0.0], [-5000.0, 2000.0, 256.0]));
    map.subtract(Brush::cuboid([0.0, 0.0, 0.0], [200.0, 200.0, 256.0]));
    map.subtract(Brush::cuboid([3000.0, 0.0, 0.0], [3400.0, 1600.0, 256.0]));
    map.place("Light", [100.0, 100.0, 200.0]);
    map.place("Light", [3200.0, 800.0, 200.0]);
    let camera = open(&map).opening_camera().unwrap();
    let to_middle = vec3(3200.0, 800.0, 64.0) - camera.location;
    assert!(camera.location.x > 3000.0 && camera.rotation.forward().y * to_middle.y > 300.0, "{camera:?}");

    assert_eq!(open(&Map::new("Rooms")).opening_camera(), None);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_have_viewpoints_in_open_space() {
    let install = std::sync::Arc::new(corpus());
    for map in ["AS-LavaFort][", "Kadams_Cave", "Early_Potions"] {
        let mut viewer = Viewer::open(install.clone(), Some(map)).unwrap();
        let places = viewer.viewpoints(16);
        assert!(places.len() == 16 && places[0].actor.is_some(), "{map}: {places:?}");
        // Zone 0 is the editor's word for solid space, and owes nothing to the test by which places are chosen.
        assert!(places.iter().all(|place| place.zone != 0), "{map}: {places:?}");
    }
}
