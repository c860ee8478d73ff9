//! The player's arrival. Script chooses or spawns the pawn; the engine only asks and links.

use wandwork_script::{Obj, Str, set_property_text};

use super::{begin_play, inventory};
use crate::components::Kind;
use crate::engine::Engine;
use crate::error::Error;
use crate::input::Key;
use crate::level::events;
use crate::level::variables::{canvas, console, level_info, player_pawn, viewport};
use crate::state::TravelInventory;
use crate::systems::input;

/// Raises `Login`, `Possess` and `PostLogin`. `inventory` is what the player brings to a map, and is `None` for a saved
/// game, whose pawn has it already.
pub(super) fn log_in(engine: &mut Engine, inventory: Option<&TravelInventory>) -> Result<(), Error> {
    if engine.player.viewport.is_none() {
        open_viewport(engine)?;
    }
    let pawn = ask_for_pawn(engine)?;
    engine.level.write(pawn, player_pawn::PLAYER, engine.player.viewport);
    engine.level.write(engine.player.viewport, viewport::ACTOR, pawn);
    input::take_control(engine, pawn);
    input::press_held_keys_again(engine);
    engine.call_event(pawn, events::POSSESS, ());
    if let Some(inventory) = inventory {
        inventory::restore_inventory(engine, inventory, pawn);
    }
    let game = engine.level.read(engine.level.map.info, level_info::GAME);
    engine.call_event(game, events::POST_LOGIN, (pawn,));
    Ok(())
}

/// Makes the viewport, the console and the canvas. This happens once in a run, since they outlive levels.
fn open_viewport(engine: &mut Engine) -> Result<(), Error> {
    let viewport_class = engine.level.vm.find_class("Engine.Viewport")?;
    let named = engine.level.setting("Engine.Engine", "Console");
    let console_class = begin_play::class_or_default(&mut engine.level, named.clone(), "Engine.Console")?;
    // Escape's binding opens a menu that only the game's own console can close, so it is not run without that console.
    if named.is_some_and(|named| engine.level.vm.find_class(&named).is_err()) {
        engine.player.unbound = Key::from_name("Escape");
    }
    let viewport = engine.level.vm.new_object(viewport_class);
    let console = engine.level.vm.new_object(console_class);
    engine.level.write(viewport, viewport::CONSOLE, console);
    engine.level.write(console, console::VIEWPORT, viewport);
    let named = engine.level.setting("Engine.Engine", "Canvas");
    let canvas_class = begin_play::class_or_default(&mut engine.level, named, "Engine.Canvas")?;
    let canvas = engine.level.vm.new_object(canvas_class);
    engine.level.write(canvas, canvas::VIEWPORT, viewport);
    engine.player.viewport = viewport;
    engine.player.console = console;
    engine.player.canvas = canvas;
    Ok(())
}

/// Raises `Login`, and fails if that gives no `PlayerPawn`.
fn ask_for_pawn(engine: &mut Engine) -> Result<Obj, Error> {
    let in_url = engine.level.map.url.option("Class").map(str::to_owned);
    let named = in_url.or_else(|| engine.level.setting("URL", "Class"));
    let class = begin_play::class_or_default(&mut engine.level, named, "Engine.PlayerPawn")?;
    if class == engine.level.variables.player_pawn.class {
        // The bare `PlayerPawn` may stand in for a human class, and some maps admit only humans. Not every game has the
        // flag.
        let defaults = engine.level.vm.defaults(class);
        _ = set_property_text(engine, defaults, "bIsHuman", "True");
    }
    let [portal, options] = [engine.level.map.url.portal.clone(), engine.level.map.url.options()]
        .map(|text| engine.level.vm.string(&text));
    let arguments = (portal, options, Str::NONE, engine.level.vm.class_object(class));
    let game = engine.level.read(engine.level.map.info, level_info::GAME);
    let reply = engine.call_event(game, events::LOGIN, arguments);
    let (pawn, cause) = reply
        .map(|reply| (engine.level.vm.result(reply), engine.level.vm.argument::<Str>(reply, 2)))
        .unwrap_or_default();
    if engine.level.is(pawn, Kind::PLAYER_PAWN) {
        return Ok(pawn);
    }
    let cause = if cause.is_none() { "Login gave no player".to_owned() } else { engine.level.vm.text(cause) };
    Err(begin_play::refusal(&engine.level, &cause))
}
