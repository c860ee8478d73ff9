//! Delivers an input event to the console, and then to the key's binding.

use super::{commands, completion};
use crate::engine::Engine;
use crate::input::{InputEvent, Key};
use crate::level::events;
use crate::state::Action;
use crate::systems::input;
use crate::{canvas, persistence};

// The values of script's `EInputAction`.
const IST_PRESS: u8 = 1;
const IST_RELEASE: u8 = 3;
const IST_AXIS: u8 = 4;

const TAB: Key = Key::from_code(9);

// The analogue inputs, by their codes in script's `EInputKey`.
const MOUSE_X: Key = Key::from_code(228);
const MOUSE_Y: Key = Key::from_code(229);
const WHEEL: Key = Key::from_code(231);
/// `MouseWheelUp` and `MouseWheelDown`, each with the counts that one notch first gives to the wheel's axis.
const WHEEL_NOTCHES: [(Key, f32); 2] = [(Key::from_code(236), 120.0), (Key::from_code(237), -120.0)];
/// In retail, one count of an analogue input moves an axis as far as a key that is held for this many seconds.
const SECONDS_PER_COUNT: f32 = 0.01;

/// Delivers one input event, and may run script. The console's `KeyEvent` sees each key first, and may keep it from
/// its binding.
pub(crate) fn deliver_input(engine: &mut Engine, event: InputEvent) {
    match event {
        // During a load no script hears of keys or the mouse. The buttons that are down are pressed after it.
        InputEvent::Press(key) if persistence::is_between_levels(engine) => _ = engine.player.hold(key),
        InputEvent::Release(key) if persistence::is_between_levels(engine) => _ = engine.player.let_go(key),
        InputEvent::Mouse { .. } | InputEvent::Typed(_) if persistence::is_between_levels(engine) => {}
        InputEvent::Press(key) => {
            if let Some(&(_, counts)) = WHEEL_NOTCHES.iter().find(|notch| notch.0 == key) {
                move_axis(engine, WHEEL, counts);
            }
            let typed = if key == TAB { completion::typed_line(engine) } else { None };
            let is_taken = console_takes(engine, key, IST_PRESS, 0.0);
            // A console that does something with Tab itself has changed or closed its line by now.
            if let Some(line) = typed.filter(|line| completion::typed_line(engine).as_ref() == Some(line)) {
                completion::complete_typed_line(engine, &line);
            } else if !is_taken && engine.player.hold(key) {
                act_on_edge(engine, &engine.player.bindings.of(key), true);
            }
        }
        InputEvent::Release(key) => {
            // A release reaches the binding even if the console takes it. In retail it does not, so a button that
            // is released in a menu sticks.
            console_takes(engine, key, IST_RELEASE, 0.0);
            if engine.player.let_go(key) {
                act_on_edge(engine, &engine.player.bindings.of(key), false);
            }
        }
        InputEvent::Mouse { dx, dy } => {
            move_axis(engine, MOUSE_X, dx);
            move_axis(engine, MOUSE_Y, -dy);
        }
        InputEvent::Typed(character) => {
            // `KeyType` takes a byte, which fonts are indexed by, so other characters are dropped.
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
    if counts != 0.0 && counts.is_finite() && !console_takes(engine, key, IST_AXIS, counts) {
        input::push_axes(engine, key, |base| SECONDS_PER_COUNT * base.unwrap_or(counts));
    }
}

/// Raises the console's `KeyEvent`, and returns whether the console has used the event up.
fn console_takes(engine: &mut Engine, key: Key, action: u8, counts: f32) -> bool {
    engine.call_for_result(engine.player.console, events::KEY_EVENT, (key.code(), action, counts))
}

/// Carries out a binding when its key is pressed or released. A button is written only then, and not in every tick,
/// because scripts assign buttons too.
pub(super) fn act_on_edge(engine: &mut Engine, actions: &[Action], is_press: bool) {
    let pawn = engine.player.pawn;
    for action in actions {
        match *action {
            Action::Button(button) => engine.level.vm.set(pawn, button, is_press.into()),
            Action::Toggle(button) if is_press => {
                engine.level.vm.set(pawn, button, (engine.level.vm.get(pawn, button) == 0).into())
            }
            // Keys are bound to commands of every state and mode, so most are unknown at any one time.
            Action::Command(ref line) if is_press => _ = commands::run_if_known(engine, line),
            _ => {}
        }
    }
}
