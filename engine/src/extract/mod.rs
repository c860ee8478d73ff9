//! Describes the level to the renderer and to the mixer.
//!
//! Everything here reads the simulation through shared references, and may change only the `RenderCache`. The test
//! of the layers enforces that.

mod drawables;
mod lights;
mod particles;
mod poses;
mod sound;
mod zones;

use glam::Affine3A;
use wandwork_package::portable::{self, Float};
use wandwork_script::Obj;
use wandwork_world::{Flash, Frame, Placement, Sky, Warp};

pub(crate) use self::drawables::add_mesh;
pub(crate) use self::lights::{coronas_from, describe_light, map_reference, palette_texture};
pub(crate) use self::particles::Emitters;
pub(crate) use self::sound::soundscape;
pub(crate) use self::zones::describe_zone;
use crate::canvas;
use crate::components::Display;
use crate::engine::Engine;
use crate::level::LevelState;
use crate::level::variables::{player_pawn, warp_zone};
use crate::state::RenderCache;
use crate::systems::warps;

/// Describes the picture at the end of the last tick, all but its [particles](Emitters).
pub(crate) fn frame(engine: &Engine, cache: &mut RenderCache) -> Frame {
    let Engine { level, canvas, player, .. } = engine;
    let mut frame = scenery(engine, cache);
    let settings = canvas::peek_display_settings(level, &canvas.screen);
    frame.flash = if settings.has_flashes { flash(level, player.pawn) } else { Flash::default() };
    if canvas.screen.fade_in < 1.0 {
        // Script fades a new level in as well, so the darker of the two fades is used.
        frame.flash.scale = frame.flash.scale.at_most(canvas.screen.fade_in);
    }
    frame.canvas.clone_from(&canvas.overlay.canvas);
    frame.hides_world = canvas.overlay.hides_world;
    lights::add_coronas(level, cache, player.pawn, &mut frame);
    if !frame.hides_world {
        drawables::add_drawables(engine, cache, &mut frame);
    }
    frame
}

/// Describes the whole level for an onlooker, whatever the game's camera sees. There is no canvas, flash or corona.
pub(crate) fn still(engine: &Engine, cache: &mut RenderCache) -> Frame {
    let mut frame = scenery(engine, cache);
    drawables::add_all_drawables(&engine.level, cache, &mut frame);
    frame
}

/// Describes the level with its movers, zones and lights, which are the same from every camera.
fn scenery(Engine { level, canvas, .. }: &Engine, cache: &mut RenderCache) -> Frame {
    let drawing = &level.drawing;
    let sky = |&sky: &Obj| Sky { location: level.location(sky), rotation: level.rotation(sky) };
    let mut frame = Frame::default();
    frame.scene.clone_from(&drawing.scene);
    frame.camera = level.camera();
    frame.time = level.clock.seconds as f32;
    frame.skies = drawing.skies.iter().map(sky).collect();
    frame.movers = drawing.movers.iter().map(|&mover| mover_placement(level, mover)).collect();
    frame.real_time = drawing.real_time;
    frame.scripted_textures.clone_from(&drawing.paintings.done);
    frame.zones = zones::changed_zones(level);
    frame.warps = drawing.warps.iter().filter_map(|&(zone, actor)| warp(level, zone, actor)).collect();
    frame.brightness = canvas::peek_display_settings(level, &canvas.screen).brightness;
    lights::add_lights(level, cache, &mut frame);
    frame
}

/// Where a mover's brush is, or `None` if the mover is not drawn.
fn mover_placement(level: &LevelState, mover: Obj) -> Option<Placement> {
    let display = level.get::<Display>(mover);
    let is_drawn = level.is_alive(mover) && !display.hidden && display.draw_type == Display::BRUSH;
    is_drawn.then(|| level.placement(mover, level.location(mover), level.rotation(mover)))
}

/// The player's screen flash. HP1 keeps its scale in `FlashFog.W`, and Unreal Tournament keeps it in `FlashScale`.
fn flash(level: &LevelState, pawn: Obj) -> Flash {
    if !level.is_alive(pawn) {
        return Flash::default();
    }
    if player_pawn::FLASH_FOG_PLANE(&level.variables).exists() {
        let [red, green, blue, scale] = level.read(pawn, player_pawn::FLASH_FOG_PLANE);
        return Flash { scale, fog: glam::vec3(red, green, blue) };
    }
    Flash {
        scale: level.read(pawn, player_pawn::FLASH_SCALE).x,
        fog: level.read(pawn, player_pawn::FLASH_FOG),
    }
}

/// Describes a warp zone, unless it has no far side or its `WarpCoords` cannot be inverted.
fn warp(level: &LevelState, zone: u8, actor: Obj) -> Option<Warp> {
    let to_world = |actor| {
        let [origin, x, y, z] = level.read(actor, warp_zone::WARP_COORDS).map(Into::into);
        Affine3A::from_cols(x, y, z, origin)
    };
    let to_far_side = to_world(warps::far_side(level, actor)?) * portable::inverse(to_world(actor));
    (to_far_side.is_finite() && portable::determinant(to_far_side) != 0.0)
        .then_some(Warp { zone, to_far_side })
}
