//! Describing the level to the renderer and to the mixer.

mod drawables;
mod lights;
mod particles;
mod scene;
mod sound;

use glam::Affine3A;
use wandwork_script::Obj;
use wandwork_world::{Flash, Frame, Sky, Warp};

pub(crate) use self::drawables::add_mesh;
pub(crate) use self::particles::Emitters;
pub(crate) use self::scene::build_scene;
pub(crate) use self::sound::soundscape;
use crate::canvas;
use crate::components::Display;
use crate::engine::Engine;
use crate::level::LevelState;
use crate::level::variables::{player_pawn, warp_zone};
use crate::systems::warps;

pub(crate) fn frame(engine: &mut Engine) -> Frame {
    let drawing = &engine.level.drawing;
    let mover = |&mover: &Obj| {
        let display = engine.level.get::<Display>(mover);
        let is_drawn = engine.level.is_alive(mover) && !display.hidden && display.draw_type == Display::BRUSH;
        is_drawn.then(|| {
            engine.level.placement(mover, engine.level.location(mover), engine.level.rotation(mover))
        })
    };
    let mut frame = Frame::default();
    frame.scene.clone_from(&drawing.scene);
    frame.camera = engine.level.camera();
    frame.time = engine.level.clock.seconds as f32;
    frame.skies = drawing
        .skies
        .iter()
        .map(|&sky| Sky { location: engine.level.location(sky), rotation: engine.level.rotation(sky) })
        .collect();
    frame.movers = drawing.movers.iter().map(mover).collect();
    frame.real_time = drawing.real_time;
    frame.scripted_textures.clone_from(&drawing.paintings.done);
    frame.warps = warps(&engine.level);
    let settings = canvas::display_settings(engine);
    frame.flash = if settings.has_flashes { flash(engine) } else { Flash::default() };
    if engine.canvas.screen.fade_in < 1.0 {
        // The darker of the two, since script fades a new level in as well.
        frame.flash.scale = frame.flash.scale.min(engine.canvas.screen.fade_in);
    }
    frame.brightness = settings.brightness;
    frame.canvas.clone_from(&engine.canvas.overlay.canvas);
    frame.hides_world = engine.canvas.overlay.hides_world;
    lights::add_lights(engine, &mut frame);
    if !frame.hides_world {
        drawables::add_drawables(engine, &mut frame);
    }
    frame
}

/// HP1 keeps the factor in `FlashFog`'s fourth part, and UT in a variable of its own.
fn flash(engine: &Engine) -> Flash {
    let pawn = engine.player.pawn;
    if !engine.level.is_alive(pawn) {
        return Flash::default();
    }
    if player_pawn::FLASH_PLANE(&engine.level.variables).exists() {
        let [red, green, blue, scale] = engine.level.read(pawn, player_pawn::FLASH_PLANE);
        return Flash { scale, fog: glam::vec3(red, green, blue) };
    }
    Flash {
        scale: engine.level.read(pawn, player_pawn::FLASH_SCALE).x,
        fog: engine.level.read(pawn, player_pawn::FLASH_FOG),
    }
}

fn warps(level: &LevelState) -> Vec<Warp> {
    let space = |zone| {
        let [origin, x, y, z] = level.read(zone, warp_zone::COORDS).map(Into::into);
        Affine3A::from_cols(x, y, z, origin)
    };
    let warp = |&(zone, actor): &(u8, Obj)| {
        let carry = space(warps::far_side(level, actor)?) * space(actor).inverse();
        (carry.is_finite() && carry.matrix3.determinant() != 0.0).then_some(Warp { zone, to_far_side: carry })
    };
    level.drawing.warps.iter().filter_map(warp).collect()
}
