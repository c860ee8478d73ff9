//! The counts and times of measured frames.

use std::time::{Duration, Instant};

use glam::{Vec3, vec2};
use wandwork_render::{FrameCost, FramePart, GpuPass, Settings};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Canvas, CanvasItem, Frame, Rect, Solid, Tile};

use crate::actors::{paint, square};
use crate::stage::*;

/// Measures one frame, and checks that measuring has changed no pixel and that no time is counted twice.
fn cost_with(frame: &Frame, settings: Settings) -> FrameCost {
    let mut renderer = crate::renderer();
    renderer.set_settings(settings);
    let plain = renderer.image(frame, NO_PARTICLES, WIDTH, HEIGHT).unwrap();
    let unmeasured = renderer.take_costs();
    renderer.set_measuring(true);
    let start = Instant::now();
    let measured = renderer.image(frame, NO_PARTICLES, WIDTH, HEIGHT).unwrap();
    let (elapsed, costs, has_timestamps) =
        (start.elapsed(), renderer.take_costs(), renderer.has_timestamps());
    renderer.set_measuring(false);
    renderer.set_settings(Settings::default());
    assert!(plain == measured && unmeasured.is_empty());
    let [cost] = costs[..] else { panic!("{costs:?}") };
    assert!(FramePart::ALL.map(|part| cost.cpu(part)).iter().sum::<Duration>() <= elapsed);
    assert_eq!(cost.gpu.is_some(), has_timestamps);
    assert!(cost.gpu.is_none_or(|times| times.total() <= elapsed), "{cost:?} in {elapsed:?}");
    cost
}

fn cost(frame: &Frame) -> FrameCost {
    cost_with(frame, Settings::default())
}

/// Asserts which passes took time, if the adapter can tell.
#[track_caller]
fn check_passes(cost: &FrameCost, expected: &[GpuPass]) {
    if let Some(times) = cost.gpu {
        let timed: Vec<_> = GpuPass::ALL.into_iter().filter(|&pass| !times.of(pass).is_zero()).collect();
        assert_eq!(timed, expected);
    }
}

fn wall() -> Frame {
    let mut stage = Stage::default();
    stage.plain_wall(60.0, GREY, NONE);
    stage.frame()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn draws_and_triangles_are_counted_after_culling_and_merging() {
    let counts = |cost: FrameCost| {
        let counts = cost.counts;
        [counts.views, counts.draws, counts.level_triangles, counts.actor_triangles, counts.canvas_triangles]
    };
    // The wall is a box of six squares with one texture.
    let bare = cost(&wall());
    assert_eq!(counts(bare), [1, 1, 12, 0, 0]);
    check_passes(&bare, &[GpuPass::MainView, GpuPass::Gamma]);

    // Three like squares are one draw, and so are five like tiles. A fourth square is behind the eye.
    let mut meshes = vec![square("Morph", 0.0); 4];
    meshes[3].to_world.translation.x -= 500.0;
    let tile = CanvasItem::Tile(Tile::new(paint(), Rect::new(0.0, 0.0, 8.0, 8.0)));
    let canvas = Canvas { size: vec2(80.0, 60.0), over_flash: vec![tile; 5], ..Canvas::default() };
    let busy = cost(&Frame { meshes, canvas, ..wall() });
    assert_eq!((counts(busy), busy.counts.triangles()), ([1, 3, 12, 6, 10], 28));
    check_passes(&busy, &[GpuPass::Posing, GpuPass::MainView, GpuPass::Gamma]);

    let mut away = wall();
    away.camera.rotation.yaw = 32_768;
    assert_eq!(counts(cost(&away)), [1, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mirror_and_a_render_scale_each_add_their_pass() {
    let mut stage = Stage::default();
    let texture = stage.plain(GREY);
    stage.solids.push(Solid {
        texture,
        surface_flags: PolyFlags::MIRROR,
        ..Solid::half_space(Vec3::NEG_X, -40.0)
    });
    let mut settings = Settings::default();
    settings.render_scale = 0.5;
    let cost = cost_with(&stage.frame(), settings);
    assert_eq!(cost.counts.views, 2);
    check_passes(&cost, &[GpuPass::ChildViews, GpuPass::MainView, GpuPass::Scaling, GpuPass::Gamma]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn frames_that_nobody_waits_for_all_arrive_in_their_order() {
    let (mut renderer, mut frame, mesh) = (crate::renderer(), wall(), square("Morph", 0.0));
    renderer.set_measuring(true);
    let mut costs = Vec::new();
    for _ in 0..30 {
        frame.meshes.push(mesh.clone());
        renderer.stage(&frame, NO_PARTICLES, WIDTH, HEIGHT).unwrap();
        costs.extend(renderer.take_costs());
    }
    renderer.submit();
    renderer.wait().unwrap();
    costs.extend(renderer.take_costs());
    renderer.set_measuring(false);
    let triangles: Vec<_> = costs.iter().map(|cost| cost.counts.actor_triangles).collect();
    assert_eq!(triangles, (1..=30).map(|squares| 2 * squares).collect::<Vec<_>>());
}
