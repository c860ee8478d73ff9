//! The events in which scripts draw, and the canvas that they draw on.
//!
//! These are game logic too: the HUD is spawned in them, and menus save and change levels there. So they are
//! raised once a tick, whether or not there is a window.

use super::{camera, decals, particles, poses, scripted_textures, warps};
use crate::canvas::{canvas_size, place_pointer};
use crate::engine::Engine;
use crate::level::variables::{actor, canvas, console, pawn};
use crate::level::{ActorSet, events};
use crate::state::CanvasLayer;

/// Does all the game logic that retail does while it draws a frame, in retail's order. `seconds` is real time, not
/// level time. Runs script.
pub(crate) fn raise_render_events(engine: &mut Engine, seconds: f32) {
    let (console, canvas) = (engine.player.console, engine.player.canvas);
    camera::aim_camera(engine);
    engine.call_event(console, events::TICK, (seconds,));
    prepare_drawing(engine, seconds);
    clear_canvas(engine);
    engine.call_event(console, events::PRE_RENDER, (canvas,));
    engine.call_event(engine.player.pawn, events::PRE_RENDER, (canvas,));
    engine.canvas.overlay.hides_world = engine.level.read(console, console::NO_DRAW_WORLD);
    if !engine.canvas.overlay.hides_world {
        decals::update_decals(engine);
        engine.canvas.overlay.layer = CanvasLayer::UnderFlash;
        engine.call_event(engine.level.viewer(), events::RENDER_OVERLAYS, (canvas,));
    }
    engine.canvas.overlay.layer = CanvasLayer::OverFlash;
    engine.call_event(engine.player.pawn, events::POST_RENDER, (canvas,));
    engine.call_event(console, events::POST_RENDER, (canvas,));
    engine.level.write(console, console::DREW_WORLD, !engine.canvas.overlay.hides_world);
    poses::update_poses(&mut engine.level);
    particles::update_emitters(engine);
}

/// Counts the whole level as in sight of a third-person camera, so that every shadow is laid and every emitter catches
/// up. This changes how the game would go on, so it is only for a copy. Runs script.
pub(crate) fn bring_all_into_sight(engine: &mut Engine) {
    let level = &mut engine.level;
    (level.view.seen, level.view.seen_anyhow) = (!0, !0);
    if level.is_alive(engine.player.pawn) {
        level.write(engine.player.pawn, pawn::BEHIND_VIEW, true);
    }
    for set in [ActorSet::Shadowed, ActorSet::Emitters] {
        for actor in level.actors.members(set) {
            level.write(actor, actor::VISIBILITY_RADIUS, 0.0);
            level.write(actor, actor::VISIBILITY_HEIGHT, 0.0);
        }
    }
    engine.canvas.overlay.hides_world = false;
    decals::update_decals(engine);
    particles::update_emitters(engine);
}

/// Raises `DrawLevelInfo`, in which script draws the picture that stays up while a level loads. Returns whether
/// script drew anything.
pub(crate) fn draw_loading_screen(engine: &mut Engine, title: &str) -> bool {
    clear_canvas(engine);
    engine.canvas.overlay.hides_world = true;
    engine.canvas.overlay.layer = CanvasLayer::OverFlash;
    let title = engine.level.vm.string(title);
    engine.call_event(engine.player.console, events::DRAW_LEVEL_INFO, (engine.player.canvas, title));
    !engine.canvas.overlay.canvas.over_flash.is_empty()
}

/// Empties the canvas, tells script its size and raises its `Reset` event.
fn clear_canvas(engine: &mut Engine) {
    let (size, canvas, console) = (canvas_size(engine), engine.player.canvas, engine.player.console);
    engine.canvas.overlay.canvas.size = size;
    engine.canvas.overlay.canvas.under_world.clear();
    engine.canvas.overlay.canvas.under_flash.clear();
    engine.canvas.overlay.canvas.over_flash.clear();
    engine.canvas.overlay.layer = CanvasLayer::UnderWorld;
    engine.level.write(console, console::FRAME_X, size.x);
    engine.level.write(console, console::FRAME_Y, size.y);
    engine.level.write(canvas, canvas::SIZE_X, size.x as i32);
    engine.level.write(canvas, canvas::SIZE_Y, size.y as i32);
    engine.level.write(canvas, canvas::CLIP_X, size.x);
    engine.level.write(canvas, canvas::CLIP_Y, size.y);
    place_pointer(engine, size);
    engine.call_event(canvas, events::RESET, ());
}

/// Advances real time, links the warp zones and paints the scripted textures. Runs script.
pub(crate) fn prepare_drawing(engine: &mut Engine, real_seconds: f32) {
    engine.level.drawing.real_time += f64::from(real_seconds);
    warps::link_warps(engine);
    scripted_textures::paint_textures(engine);
}
