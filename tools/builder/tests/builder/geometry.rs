//! Rooms whose collision, zones and shadows can be worked out by hand.

use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_world::stored::{self, Model, NodeFlags, PolyFlags, Polys};
use wandwork_world::{Bsp, NodeMask};

use crate::{INSTALL, PAWN, build, room};

/// Returns the area of the polygons for whose surface flags and normal `accept` is true.
fn area(model: &Model, accept: impl Fn(PolyFlags, Vec3) -> bool) -> f32 {
    let nodes = model
        .nodes
        .iter()
        .filter(|node| accept(model.surfaces[node.surface as usize].flags, node.plane.normal));
    let area = |node: &stored::Node| {
        let corner = |index: u8| {
            model.points[model.vertices[node.first_vertex as usize + usize::from(index)].point as usize]
        };
        (2..node.vertex_count)
            .map(|last| {
                (corner(last - 1) - corner(0)).cross(corner(last) - corner(0)).dot(node.plane.normal) / 2.0
            })
            .sum::<f32>()
    };
    nodes.map(area).sum::<f32>().round()
}

#[test]
fn a_room_is_six_faces_that_look_inward() {
    let bsp = build(&room()).bsp;
    assert_eq!(bsp.model().nodes.len(), 6);
    assert_eq!(area(bsp.model(), |_, _| true), 2.0 * 1024.0 * 1024.0 + 4.0 * 1024.0 * 256.0);
    let hit = bsp.trace(Vec3::Z * 100.0, Vec3::ZERO, PAWN, NodeMask::MOVEMENT).unwrap();
    assert_eq!((hit.time, hit.normal), (0.575, Vec3::Z));
    assert!(!build(&Map::new("Test")).bsp.is_solid(Vec3::ZERO));
}

#[test]
fn an_invisible_ramp_is_walked_on_and_the_step_under_it_is_drawn() {
    let mut map = room();
    map.add(Brush::cuboid([60., -50., 0.], [80., 50., 30.]));
    map.add(Brush::ramp([0., -50., 0.], [80., 50., 60.], Vec3::X).flagged(PolyFlags::INVISIBLE));
    let bsp = build(&map).bsp;
    let hit =
        bsp.trace(vec3(70.0, 0.0, 200.0), vec3(70.0, 0.0, 0.0), Vec3::ZERO, NodeMask::MOVEMENT).unwrap();
    assert!(hit.normal.abs_diff_eq(vec3(-0.6, 0.0, 0.8), 1e-6), "{hit:?}");
    assert_eq!(bsp.model().nodes[hit.node.unwrap() as usize].flags, NodeFlags::SEE_THROUGH);
    assert_eq!(area(bsp.model(), |flags, normal| flags.is_empty() && normal == Vec3::Z), 1024.0 * 1024.0);
    assert!(bsp.model().nodes.iter().all(|node| node.zones[1] == 1));
}

#[test]
fn a_later_subtraction_cuts_a_solid_but_not_a_semisolid() {
    let (block, hole) = (Brush::cuboid([0.; 3], [100.; 3]), Brush::cuboid([20.; 3], [200.; 3]));
    assert!(!build(room().add(block.clone()).subtract(hole.clone())).bsp.is_solid(Vec3::splat(50.0)));
    assert!(build(room().add_semisolid(block.clone()).subtract(hole)).bsp.is_solid(Vec3::splat(50.0)));
    assert!(!build(room().add_non_solid(block)).bsp.is_solid(Vec3::splat(50.0)));
}

#[test]
fn a_portal_parts_zones_only_if_it_closes_the_opening() {
    let with_portal = |top: f32| {
        let mut map = room();
        map.add_portal(Brush::sheet([[0., -600., -9.], [0., 600., -9.], [0., 600., top], [0., -600., top]]));
        map.place("ZoneInfo", [100., 0., 50.]);
        map.place("ZoneInfo", [-100., 0., 50.]);
        map
    };
    let built = build(&with_portal(256.0));
    let model = built.bsp.model();
    assert_eq!([100.0, -100.0].map(|x| built.bsp.region(vec3(x, 300.0, 9.0)).zone), [1, 2]);
    let zones = model.zones.iter().map(|zone| (built.package.object_name(zone.actor), zone.connected));
    assert_eq!(zones.collect::<Vec<_>>(), [("None", 1), ("ZoneInfo0", 6), ("ZoneInfo1", 6)]);
    let floors = model.nodes.iter().filter(|node| node.plane.normal == Vec3::Z).map(|node| node.zones[1]);
    assert_eq!(floors.sum::<u8>(), 1 + 2);
    let error = with_portal(250.0).build(&INSTALL).unwrap_err();
    assert_eq!(error.to_string(), "Test: ZoneInfo1: no portal parts it from ZoneInfo0");
}

#[test]
fn a_slab_shades_the_floor_under_it_unless_it_is_see_through() {
    for (flags, is_shaded) in [(PolyFlags::empty(), true), (PolyFlags::TRANSLUCENT, false)] {
        let mut map = room();
        // The slab is halfway to the light, so its shadow is twice its size.
        map.add(Brush::cuboid([8., -40., 99.], [104., 40., 100.]).flagged(flags));
        map.place("Light", [0., 0., 200.]);
        map.place("Light", [0., 0., -50.]);
        let built = build(&map);
        let model = built.bsp.model();
        let floor =
            model.nodes.iter().find(|node| node.plane == wandwork_world::Plane::new(Vec3::Z, 0.0)).unwrap();
        let lightmap = model.lightmaps[model.surfaces[floor.surface as usize].lightmap as usize];
        let lights = model.lights[lightmap.first_light as usize..][..2]
            .iter()
            .map(|&light| built.package.object_name(light));
        assert_eq!((lightmap.size, lights.collect::<Vec<_>>()), ([33, 33], vec!["Light0", "None"]));
        // On a floor, columns run along +Y and rows along -X.
        for (row, column) in (0..33).flat_map(|row| (0..33).map(move |column| (row, column))) {
            let is_lit =
                model.shadow_bits[lightmap.first_byte as usize + row * 5 + column / 8] >> (column % 8) & 1
                    == 1;
            let is_under = (10..=15).contains(&row) && (14..=18).contains(&column);
            assert_eq!(is_lit, !(is_shaded && is_under), "row {row}, column {column}");
        }
        assert!(model.leaves.iter().all(|leaf| leaf.permeating_lights >= 0));
    }
}

#[test]
fn a_mover_has_its_own_tree_polygons_and_light() {
    let mut map = room();
    map.place("Light", [0., 0., 64.]);
    let door = map.place("Mover", [200., 0., 0.]).add(Brush::cuboid([-8., -64., 0.], [8., 64., 128.]));
    door.subtract(Brush::cuboid([-9., -8., 100.], [9., 8., 116.]));
    let built = build(&map);
    let model = Model::load(&built.package, built.object("Mover0", "Brush")).unwrap();
    let polys: Polys = stored::load(&built.package, model.polys, "Polys").unwrap();
    for polygon in polys.polygons.iter().filter(|polygon| polygon.normal.x != 0.0) {
        assert_eq!(model.lightmaps[polygon.brush_polygon as usize].first_light >= 0, polygon.normal.x < 0.0);
    }
    assert_eq!(area(&model, |_, normal| normal == Vec3::X), 128.0 * 128.0 - 256.0);
    let bsp = Bsp::new(model).unwrap();
    let through =
        |z: f32| bsp.trace(vec3(-100.0, 0.0, z), vec3(100.0, 0.0, z), Vec3::splat(4.0), NodeMask::MOVEMENT);
    assert_eq!([50.0, 108.0].map(|z| through(z).map(|hit| hit.normal)), [Some(Vec3::NEG_X), None]);
}

/// The pivot moves the door from 200 east of the light to 200 west of it, so its eastern face is the lit one.
#[test]
fn a_mover_is_lit_where_its_pivot_puts_it() {
    let mut map = room();
    map.place("Light", [0., 0., 64.]);
    let door = map.place("Mover", [200., 0., 0.]).add(Brush::cuboid([-8., -64., 0.], [8., 64., 128.]));
    door.set("PrePivot", Vec3::X * 400.0);
    let built = build(&map);
    let model = Model::load(&built.package, built.object("Mover0", "Brush")).unwrap();
    let polys: Polys = stored::load(&built.package, model.polys, "Polys").unwrap();
    let is_lit = |normal: Vec3| {
        let face = polys.polygons.iter().find(|polygon| polygon.normal == normal).unwrap();
        model.lightmaps[face.brush_polygon as usize].first_light >= 0
    };
    assert_eq!([Vec3::X, Vec3::NEG_X].map(is_lit), [true, false]);
}

#[test]
fn a_large_map_is_the_same_on_any_number_of_threads() {
    let mut map = Map::new("Test");
    map.subtract(Brush::cuboid([0., 0., 0.], [8000., 8000., 256.]));
    for index in 0..1600 {
        let at = vec3((index % 40) as f32, (index / 40) as f32, 0.0) * 200.0;
        map.add(Brush::round(at + vec3(100.0, 100.0, 0.0), [30.0; 2], 100.0, 8));
        if index % 7 == 0 {
            map.place("Light", at + 20.0).set("LightRadius", 12);
        }
    }
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| map.build(&INSTALL).unwrap())
    });
    assert!(one == three);
    // Each pillar has nine faces, and splits the floor around it.
    let nodes = build(&map).bsp.model().nodes.len();
    assert!((1600 * 9..1600 * 30).contains(&nodes), "{nodes}");
}

#[test]
fn a_malformed_brush_is_named() {
    let dart = [[0., 0., 0.], [9., 0., 0.], [2., 2., 0.], [0., 9., 0.]];
    let flat = Brush::cuboid([0.; 3], [9., 9., 0.]);
    for brush in [
        flat,
        Brush::cuboid([0.; 3], [f32::NAN; 3]),
        Brush::prism(dart, Vec3::Z),
        Brush::around(dart),
        Brush::round([0.; 3], [9.; 2], 9., usize::MAX),
    ] {
        let error = room().add(brush).build(&INSTALL).unwrap_err().to_string();
        assert_eq!(error, "Test: brush 1: it is not a convex shape with some size, within the world");
    }
}
