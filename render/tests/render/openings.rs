//! Mirrors and warp portals.

use glam::{Affine3A, Vec3, vec3};
use wandwork_world::scene::{MoverSource, ZoneLook};
use wandwork_world::stored::{Model, PolyFlags};
use wandwork_world::{Camera, Frame, Placement, Solid, Warp};

use crate::actors::{PAINT, square};
use crate::stage::*;

impl Stage {
    /// Adds a slab, 20 a side, centred on a point.
    fn plate(&mut self, centre: Vec3, colour: Rgb) {
        let (texture, extent) = (self.plain(colour), vec3(0.5, 10.0, 10.0));
        self.solids.push(Solid { texture, ..Solid::cuboid(centre - extent, centre + extent) });
    }
}

/// What lies 40 behind the eye is seen 120 away, at a third of its size: from 10 to 17 pixels right of the centre.
const BEHIND: Vec3 = vec3(-40.0, 40.0, 0.0);
const REFLECTED: (i32, i32) = (13, 0);

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mirror_shows_what_is_before_it_and_nothing_that_is_behind_it() {
    // A translucent texture of 100 lies on top: s + d(1 - s).
    for (flags, red, elsewhere) in [
        (NONE, RED, BLACK),
        (PolyFlags::INVISIBLE, RED, BLACK),
        (PolyFlags::TWO_SIDED, RED, BLACK),
        (PolyFlags::TRANSLUCENT, [222, 100, 100], GREY),
    ] {
        let mut stage = Stage::default();
        let texture = stage.plain(GREY);
        stage.solids.push(Solid {
            texture,
            surface_flags: PolyFlags::MIRROR | flags,
            ..Solid::half_space(Vec3::NEG_X, -40.0)
        });
        stage.plate(BEHIND, RED);
        let mut hidden = square("Morph", 0.0);
        hidden.to_world = Affine3A::from_rotation_translation(
            glam::Quat::from_rotation_z(std::f32::consts::PI),
            Vec3::X * 90.0,
        ) * hidden.to_world;
        let image = draw(&Frame { meshes: vec![hidden], ..stage.frame() });
        [(REFLECTED, red), ((-13, 0), elsewhere), ((18, 0), elsewhere), (CENTRE, elsewhere)]
            .into_iter()
            .for_each(|(at, colour)| check(&image, at, colour));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mirror_on_a_mover_follows_it_and_shows_the_viewer() {
    let mut stage = Stage::default();
    stage.plate(BEHIND, RED);
    let model = stage.brush_with(GREY, PolyFlags::MIRROR, Model::default());
    let mut frame = stage
        .frame_with(|_| {}, |source| source.movers = vec![MoverSource { model, ..MoverSource::default() }]);
    let placed = |x| vec![Some(Placement { location: Vec3::X * x, ..Placement::default() })];
    frame.movers = placed(40.0);
    check(&draw(&frame), REFLECTED, RED);
    // With the mirror at 80, the reflection is seen 200 away: from 6 to 10 pixels.
    check(&draw(&Frame { movers: placed(80.0), ..frame.clone() }), (8, 0), RED);

    let mut viewer = square("Morph", 0.0);
    viewer.to_world = Affine3A::from_translation(Vec3::X * -30.0) * viewer.to_world;
    (viewer.look.hides_from_main_view, viewer.look.flags) = (true, PolyFlags::UNLIT | PolyFlags::TWO_SIDED);
    let image = draw(&Frame { meshes: vec![viewer], ..frame });
    [((3, 0), PAINT), (REFLECTED, RED), ((-3, 0), BLACK)]
        .into_iter()
        .for_each(|(at, colour)| check(&image, at, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn facing_mirrors_nest_three_deep() {
    let mut stage = Stage::default();
    for (normal, colour) in [(Vec3::NEG_X, BLUE), (Vec3::X, GREEN)] {
        let texture = stage.plain(colour);
        stage.solids.push(Solid {
            texture,
            surface_flags: PolyFlags::MIRROR,
            ..Solid::half_space(normal, -40.0)
        });
    }
    // The third view looks back again, and the mirror that it meets shows its own texture.
    check(&draw(&stage.frame()), CENTRE, GREEN);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_warp_shows_its_far_side_from_the_portal_on() {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE, GREY, PolyFlags::PORTAL | PolyFlags::INVISIBLE);
    stage.plate(vec3(80.0, 0.0, 0.0), BLUE);
    // The far side is turned about and 5,000 higher. One plate lies before the far portal's plane, and one beyond it.
    stage.plate(vec3(-20.0, 0.0, 5000.0), RED);
    stage.plate(vec3(-80.0, -20.0, 5000.0), GREEN);
    let within = |model: &mut Model| {
        let of_portal = model
            .nodes
            .iter_mut()
            .filter(|node| model.surfaces[node.surface as usize].flags.contains(PolyFlags::PORTAL));
        of_portal.for_each(|node| node.zones[0] = 2);
    };
    let zone = ZoneLook::default();
    let frame = stage
        .frame_with(within, |source| source.zones = vec![zone, zone, ZoneLook { is_warp: true, ..zone }]);
    check(&draw(&frame), CENTRE, BLUE);

    let carry = Affine3A::from_rotation_translation(
        glam::Quat::from_rotation_z(std::f32::consts::PI),
        Vec3::Z * 5000.0,
    );
    let linked = Frame { warps: vec![Warp { zone: 2, to_far_side: carry }], ..frame };
    let image = draw(&linked);
    [(CENTRE, BLACK), ((10, 0), GREEN), ((-10, 0), BLACK)]
        .into_iter()
        .for_each(|(at, colour)| check(&image, at, colour));
    let inside = Camera { location: vec3(40.5, 20.0, 0.0), ..linked.camera };
    check(&draw(&Frame { camera: inside, ..linked }), CENTRE, GREEN);
}
