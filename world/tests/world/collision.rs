//! Collision scenarios, whose figures follow from retail's margins.

use glam::{Vec3, vec3};
use wandwork_package::Rotator;
use wandwork_world::stored::{Model, NodeFlags, PolyFlags};
use wandwork_world::{Bsp, Hit, HullPlane, NodeMask, Placement, Plane, Region, Solid, TraceStep};

use crate::assert_near;

const HERO: Vec3 = vec3(15.0, 15.0, 42.0);

fn bsp(solids: &[Solid]) -> Bsp {
    Bsp::new(Model::from_solids(solids)).unwrap()
}

fn sweep(bsp: &Bsp, start: Vec3, end: Vec3) -> Option<Hit> {
    bsp.trace(start, end, HERO, NodeMask::MOVEMENT)
}

fn steps(bsp: &Bsp, start: Vec3, end: Vec3) -> Vec<TraceStep> {
    let mut steps = Vec::new();
    bsp.explain(start, end, HERO, NodeMask::MOVEMENT, |step| steps.push(step));
    steps
}

/// One node in the plane z = 0, with a hull.
fn floor() -> Model {
    Model::from_solids(&[Solid::half_space(Vec3::Z, 0.0)])
}

fn block() -> Bsp {
    bsp(&[Solid::cuboid(vec3(100.0, 100.0, -500.0), vec3(200.0, 200.0, 500.0))])
}

#[test]
fn a_ramp_is_entered_just_after_the_start() {
    let plane = Plane::new(vec3(0.0, -0.447_213_56, 0.894_427_2), 3652.8405);
    let flags = PolyFlags::INVISIBLE | PolyFlags::SEMISOLID;
    let ramp =
        bsp(&[Solid { node_flags: NodeFlags::SEE_THROUGH, surface_flags: flags, ..Solid::behind([plane]) }]);
    let start = vec3(1506.0388, -6563.1367, 853.031_74);
    let steps = steps(&ramp, start, start - Vec3::Z * 100.0);
    let [TraceStep::Node { distances, support, .. }, TraceStep::Hull { entry: Some(entry), .. }] = steps[..]
    else {
        panic!("{steps:?}")
    };
    assert_near(distances[0], 45.258_057, 0.001);
    assert_near(distances[1], -44.184_814, 0.001);
    assert_near(support, 48.701_557, 0.001);
    assert_near(entry.plane.support(HERO), 44.274_143, 0.001);
    assert_near(entry.time, 0.011, 0.0001);
    let hit = sweep(&ramp, start, start - Vec3::Z * 100.0).unwrap();
    assert_near(hit.time, 0.006, 0.0001);
    assert_eq!(ramp.surface_at(&hit, start, 42.0).unwrap().flags, flags);
}

#[test]
fn a_box_catches_a_corner_that_a_round_shape_would_miss() {
    let start = vec3(25.0, 150.0, 0.0);
    let hit = sweep(&block(), start, start + vec3(128.0, -128.0, 0.0)).unwrap();
    assert_near(hit.time, 60.0 / 128.0 - 0.5 / 181.019, 0.0001);
    assert_eq!(hit.normal, Vec3::NEG_X);
}

#[test]
fn faces_toward_positive_x_sit_a_tenth_further_in() {
    let block = block();
    for (from, to, stop, has_node) in [(0.0, 100.0, 84.5, true), (300.0, 200.0, 215.4, false)] {
        let hit = sweep(&block, vec3(from, 150.0, 0.0), vec3(to, 150.0, 0.0)).unwrap();
        assert_near(from + (to - from) * hit.time, stop, 0.01);
        assert_eq!(hit.node.is_some(), has_node);
        assert!(block.surface_at(&hit, vec3(stop, 150.0, 0.0), 0.0).is_some());
        assert_eq!(block.surface_at(&hit, vec3(stop, 210.0, 0.0), 9.0), None);
    }
}

#[test]
fn only_node_flags_decide_what_is_solid() {
    let time = |mask: NodeMask, change: &dyn Fn(&mut Model)| {
        let mut model = floor();
        change(&mut model);
        Bsp::new(model).unwrap().trace(Vec3::Z * 100.0, Vec3::ZERO, HERO, mask).map(|hit| hit.time)
    };
    let flags = |bits| move |model: &mut Model| model.nodes[0].flags = NodeFlags::from_bits_retain(bits);
    let movement = NodeMask::MOVEMENT;
    assert_eq!(time(movement, &flags(0)), Some(0.575));
    assert_eq!(time(movement, &flags(0x04)), Some(0.575));
    assert_eq!(
        time(movement, &|model| model.surfaces[0].flags = PolyFlags::from_bits_retain(0x21)),
        Some(0.575)
    );
    assert_eq!(time(movement, &flags(0x01)), None);
    assert_eq!(time(movement, &flags(0x20)), None);
    assert_eq!(time(NodeMask::SIGHT, &flags(0x20)), Some(0.575));
    assert_eq!(time(movement, &|model| model.nodes[0].vertex_count = 0), None);
    assert_eq!(time(movement, &|model| model.nodes[0].hull = -1), None);
    assert_eq!(time(movement.with_extra(NodeFlags::SEE_THROUGH), &flags(0x04)), None);
    let inside =
        |model: &mut Model| (model.root_outside, model.nodes[0].flags) = (false, NodeFlags::NOT_SOLID);
    assert_eq!(time(movement, &inside), Some(0.575));
}

#[test]
fn hulls_are_found_only_by_descent() {
    let bare = Bsp::new(floor()).unwrap();
    let hulls = |bsp: &Bsp, end: f32| -> Vec<u32> {
        assert_eq!(sweep(bsp, Vec3::Z * 100.0, Vec3::Z * end), None);
        let owner = |step| if let TraceStep::Hull { owner, .. } = step { Some(owner) } else { None };
        steps(bsp, Vec3::Z * 100.0, Vec3::Z * end).into_iter().filter_map(owner).collect()
    };
    assert_eq!((hulls(&bare, 46.0), hulls(&bare, 47.0)), (vec![0], vec![]));

    let ghost = Solid { node_flags: NodeFlags::NOT_SOLID, ..Solid::half_space(Vec3::Z, 30.0) };
    let haunted = bsp(&[Solid::half_space(Vec3::Z, 0.0), ghost]);
    assert_eq!(haunted.model().nodes[0].children, [-1, 1]);
    assert_ne!(haunted.model().nodes[1].hull, -1);
    assert_eq!(hulls(&haunted, 46.0), [0]);
}

#[test]
fn a_box_that_overlaps_a_surface_can_leave_it_but_not_go_further_in() {
    let (floor, start) = (Bsp::new(floor()).unwrap(), Vec3::Z * 40.0);
    assert!(floor.overlaps(start, HERO) && !floor.overlaps(Vec3::Z * 42.0, HERO));
    assert_eq!(sweep(&floor, start, start + Vec3::Z), None);
    assert_eq!(sweep(&floor, start, start + Vec3::X * 9.0), None);
    assert_eq!(sweep(&floor, start, start - Vec3::Z).map(|hit| hit.time), Some(0.0));
}

#[test]
fn a_bevel_stops_a_box_at_a_sharp_edge() {
    // A wedge whose edge lies along Z at the origin and points toward -X.
    let wedge = bsp(&[Solid::behind([0.8, -0.8].map(|y| Plane::new(vec3(-0.6, y, 0.0), 0.0)))]);
    let steps = steps(&wedge, Vec3::X * -100.0, Vec3::ZERO);
    let Some(TraceStep::Hull { entry: Some(entry), .. }) = steps.last() else { panic!("{steps:?}") };
    assert_eq!((entry.kind, entry.plane.normal), (HullPlane::Bevel, Vec3::NEG_X));
    assert_near(entry.time, 0.85, 0.0001);
    assert!(!wedge.overlaps(Vec3::X * -16.0, HERO) && wedge.overlaps(Vec3::X * -14.0, HERO));
}

#[test]
fn a_line_stops_half_a_unit_short_and_at_once_in_solid() {
    let block = block();
    let line = |from: f32, to: f32| {
        let (from, to) = (vec3(from, 150.0, 0.0), vec3(to, 150.0, 0.0));
        let hit = block.trace(from, to, Vec3::ZERO, NodeMask::MOVEMENT);
        assert_eq!(block.is_line_clear(from, to, NodeMask::MOVEMENT), hit.is_none());
        hit.map(|hit| (hit.time, hit.normal))
    };
    assert_eq!(line(0.0, 400.0), Some((99.5 / 400.0, Vec3::NEG_X)));
    assert_eq!(line(400.0, 0.0), Some((199.5 / 400.0, Vec3::X)));
    assert_eq!(line(150.0, 400.0), Some((0.0, Vec3::NEG_X)));
    assert_eq!(line(0.0, 100.0), None);
}

#[test]
fn solids_that_touch_overlap_and_nest_fill_exactly_their_union() {
    let corners = [(0.0, 40.0), (40.0, 80.0), (20.0, 60.0), (10.0, 30.0), (0.0, 80.0)];
    for order in 0..corners.len() {
        let boxes: Vec<_> = (0..corners.len())
            .map(|index| (corners[(index + order) % 5], corners[(index * 2 + order) % 5], corners[index]))
            .map(|(x, y, z)| (vec3(x.0, y.0, z.0), vec3(x.1, y.1, z.1)))
            .collect();
        let bsp = bsp(&boxes.iter().map(|&(min, max)| Solid::cuboid(min, max)).collect::<Vec<_>>());
        for cell in 0..1000 {
            let point =
                Vec3::from_array([cell % 10, cell / 10 % 10, cell / 100].map(|i| i as f32 * 10.0 - 5.0));
            let solid = boxes.iter().any(|&(min, max)| point.cmpgt(min).all() && point.cmplt(max).all());
            assert_eq!((bsp.is_solid(point), bsp.overlaps(point, Vec3::ONE)), (solid, solid), "{point}");
            let open = Region { zone: 1, leaf: Some(0) };
            assert_eq!(bsp.region(point), if solid { Region::default() } else { open }, "{point}");
        }
    }
}

#[test]
fn a_brush_is_scaled_then_turned_about_its_pivot_and_the_box_is_not() {
    let door = bsp(&[Solid::cuboid(vec3(0.0, -4.0, 0.0), vec3(64.0, 4.0, 128.0))]);
    let placement = Placement {
        location: vec3(1000.0, 0.0, 0.0),
        rotation: Rotator::new(0, 16384, 0),
        main_scale: vec3(2.0, -1.0, 1.0).into(),
        pre_pivot: vec3(0.0, 0.0, 64.0),
        ..Placement::default()
    };
    let door = door.placed(placement);
    assert_eq!((door.bounds().min, door.bounds().max), (vec3(996.0, 0.0, -64.0), vec3(1004.0, 128.0, 64.0)));
    assert_eq!(placement.to_world().transform_point3(vec3(64.0, 4.0, 128.0)), door.bounds().max);
    let extent = vec3(10.0, 30.0, 5.0);
    // With no bounds planes there is no bias, even toward +X.
    let hit =
        door.trace(vec3(1100.0, 150.0, 0.0), vec3(1000.0, 150.0, 0.0), extent, NodeMask::MOVEMENT).unwrap();
    assert_near(hit.time, 0.855, 0.0001);
    assert_eq!(hit.normal, Vec3::X);
    assert!(door.surface_at(&hit, vec3(1014.5, 150.0, 0.0), 30.0).is_some());
    assert!(
        door.overlaps(vec3(1000.0, 157.0, 0.0), extent) && !door.overlaps(vec3(1000.0, 159.0, 0.0), extent)
    );
    assert!(!door.is_line_clear(vec3(900.0, 120.0, 0.0), vec3(1100.0, 120.0, 0.0), NodeMask::SIGHT));
}

#[test]
fn a_turned_brush_gets_bevels_along_the_world_s_axes() {
    let cube = bsp(&[Solid::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0))]);
    let turned = cube.placed(Placement { rotation: Rotator::new(0, 8192, 0), ..Placement::default() });
    let hit = turned.trace(Vec3::X * -200.0, Vec3::ZERO, HERO, NodeMask::MOVEMENT).unwrap();
    assert_near(hit.time * 200.0, 200.0 - 70.711 - 15.0 - 0.5, 0.01);
    assert!(hit.normal.abs_diff_eq(Vec3::NEG_X, 1e-5));
}

#[test]
fn a_model_with_no_nodes_is_all_open_or_all_solid() {
    for root_outside in [true, false] {
        let empty = Bsp::new(Model { root_outside, ..Model::default() }).unwrap();
        assert_eq!(empty.is_solid(Vec3::ZERO), !root_outside);
        assert_eq!(empty.is_line_clear(Vec3::ZERO, Vec3::X, NodeMask::SIGHT), root_outside);
        assert_eq!(empty.region(Vec3::ZERO), Region::default());
    }
}

#[test]
fn bad_indices_and_loops_are_refused_by_name() {
    let error = |change: fn(&mut Model)| {
        let mut model = floor();
        change(&mut model);
        Bsp::new(model).unwrap_err().to_string()
    };
    assert_eq!(error(|model| model.nodes[0].surface = 90), "node 0 uses surface 90, but there are 1");
    assert_eq!(
        error(|model| model.nodes[0].children[0] = 0),
        "node 0 links to node 0, which is in the tree already"
    );
    assert_eq!(error(|model| model.hull_words.truncate(5)), "the hull of node 0 has no bounds");
}
