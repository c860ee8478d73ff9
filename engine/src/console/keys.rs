//! Delivers an input event to the console, and then to the key's binding.

use super::commands;
use crate::engine::Engine;
use crate::input::{InputEvent, Key};
use crate::level::events;
use crate::state::Action;
use crate::systems::input;
use crate::{canvas, persistence};

/// Script's `EInputAction`.
const PRESS: u8 = 1;
const RELEASE: u8 = 3;
const AXIS: u8 = 4;
const MOUSE_X: Key = Key::from_code(228);
const MOUSE_Y: Key = Key::from_code(229);
const WHEEL: Key = Key::from_code(231);
/// The keys that a notch of the wheel presses, with what it gives the wheel's axis first.
const NOTCHES: [(Key, f32); 2] = [(Key::from_code(236), 120.0), (Key::from_code(237), -120.0)];
/// What one count of an analogue input is worth, in seconds of a held key.
const COUNT: f32 = 0.01;

/// The console sees every event first, and may keep it from the bindings.
pub(crate) fn deliver_input(engine: &mut Engine, event: InputEvent) {
    match event {
        // During a load no script hears of keys or the mouse. The buttons that are down are pressed after it.
        InputEvent::Press(key) if persistence::is_between_levels(engine) => _ = engine.player.hold(key),
        InputEvent::Release(key) if persistence::is_between_levels(engine) => _ = engine.player.let_go(key),
        InputEvent::Mouse { .. } | InputEvent::Typed(_) if persistence::is_between_levels(engine) => {}
        InputEvent::Press(key) => {
            if let Some(&(_, counts)) = NOTCHES.iter().find(|notch| notch.0 == key) {
                move_axis(engine, WHEEL, counts);
            }
            if !console_takes(engine, key, PRESS, 0.0) && engine.player.hold(key) {
                act_on_edge(engine, &engine.player.bindings.of(key), true);
            }
        }
        InputEvent::Release(key) => {
            // Retail lets a button stick that is let go in a menu.
            console_takes(engine, key, RELEASE, 0.0);
            if engine.player.let_go(key) {
                act_on_edge(engine, &engine.player.bindings.of(key), false);
            }
        }
        InputEvent::Mouse { dx, dy } => {
            move_axis(engine, MOUSE_X, dx);
            move_axis(engine, MOUSE_Y, -dy);
        }
        InputEvent::Typed(character) => {
            // The parameter is a byte, and fonts are indexed by it.
            if let Ok(code) = u8::try_from(character) {
                engine.call_event(engine.player.console, events::KEY_TYPE, (code,));
            }
        }
        InputEvent::Pointer { x, y } => canvas::move_pointer(engine, glam::vec2(x, y)),
        InputEvent::NoPointer => canvas::remove_pointer(engine),
        InputEvent::Screen { width, height } => canvas::resize_screen(engine, width, height),
        InputEvent::Command(line) => commands::command_with_echo(engine, &line),
    }
}

fn move_axis(engine: &mut Engine, key: Key, counts: f32) {
    if counts != 0.0 && counts.is_finite() && !console_takes(engine, key, AXIS, counts) {
        input::push_axes(engine, key, |base| COUNT * base.unwrap_or(counts));
    }
}

fn console_takes(engine: &mut Engine, key: Key, action: u8, counts: f32) -> bool {
    engine.call_for_result(engine.player.console, events::KEY_EVENT, (key.code(), action, counts))
}

/// Buttons are written on edges only, since scripts assign them too.
pub(super) fn act_on_edge(engine: &mut Engine, actions: &[Action], is_press: bool) {
    let pawn = engine.player.pawn;
    for action in actions {
        match *action {
            Action::Button(button) => engine.level.vm.set(pawn, button, is_press.into()),
            Action::Toggle(button) if is_press => {
                engine.level.vm.set(pawn, button, (engine.level.vm.get(pawn, button) == 0).into())
            }
            // Keys are bound to commands of every state and mode, so most are unknown at any one time.
            Action::Command(ref line) if is_press => _ = commands::run_command(engine, line),
            _ => {}
        }
    }
}
