//! Turns held keys into the pawn's `input` variables, and raises `PlayerInput` and `PlayerTick`.

use wandwork_script::{Obj, Variable};

use super::physics;
use crate::engine::Engine;
use crate::input::{InputEvent, Key};
use crate::level::events;
use crate::state::{Action, Bindings, Player};

/// Retail multiplies each axis by this and divides it by the frame's seconds. So a held key gives its axis this
/// many times its `Speed`.
const AXIS_GAIN: f32 = 20.0;

/// Makes `pawn` the one that the keys drive. Runs no script.
pub(crate) fn take_control(engine: &mut Engine, pawn: Obj) {
    engine.player.pawn = pawn;
    read_bindings(engine);
}

/// Reads the key bindings from the user's ini, and resolves them against the `input` variables of the pawn's class.
pub(crate) fn read_bindings(engine: &mut Engine) {
    let inputs = engine.level.vm.input_variables(engine.level.vm.class_of(engine.player.pawn));
    let named: Vec<_> = inputs
        .iter()
        .map(|&(name, variable)| (engine.level.vm.name_text(name).to_owned(), variable))
        .collect();
    engine.player.axes = inputs
        .iter()
        .filter_map(|input| if let Variable::Axis(axis) = input.1 { Some(axis) } else { None })
        .collect();
    engine.player.bindings = Bindings::read(engine.level.vm.settings("User"), named);
    crate::level::numbers::check_numbers(&mut engine.level.vm);
}

/// Holds the same keys as the player of another engine, which this engine is about to replace.
pub(crate) fn hold_keys_as(engine: &mut Engine, other: &Player) {
    engine.player.held.clone_from(&other.held);
    press_held_keys_again(engine);
}

/// The input events that bring a rewound engine up to date with the keys and the screen of the engine `now`.
pub(crate) fn input_to_catch_up(engine: &Engine, now: &Engine) -> Vec<InputEvent> {
    let (then, held) = (&engine.player.held, &now.player.held);
    // A key that runs a command is not pressed again, because that command may be the one that rewound the game.
    let only_holds = |key: &&Key| {
        engine
            .player
            .bindings
            .of(**key)
            .iter()
            .all(|action| matches!(action, Action::Button(_) | Action::Axis { .. }))
    };
    let releases = then.iter().filter(|key| !held.contains(key)).map(|&key| InputEvent::Release(key));
    let presses =
        held.iter().filter(|key| !then.contains(key)).filter(only_holds).map(|&key| InputEvent::Press(key));
    engine
        .canvas
        .screen
        .input_to_catch_up(&now.canvas.screen)
        .into_iter()
        .chain(releases)
        .chain(presses)
        .collect()
}

/// Zeroes the pawn's axes and buttons, and then sets the buttons whose keys are still held. A new level's pawn
/// needs this, because it has seen none of the presses.
pub(crate) fn press_held_keys_again(engine: &mut Engine) {
    for (_, variable) in engine.level.vm.input_variables(engine.level.vm.class_of(engine.player.pawn)) {
        match variable {
            Variable::Axis(axis) => engine.level.vm.set(engine.player.pawn, axis, 0.0),
            Variable::Button(button) => engine.level.vm.set(engine.player.pawn, button, 0),
        }
    }
    // Commands are not run again, because one of them may have loaded this level.
    for key in engine.player.held.clone() {
        for action in engine.player.bindings.of(key).iter() {
            if let Action::Button(button) = *action {
                engine.level.vm.set(engine.player.pawn, button, 1);
            }
        }
    }
}

/// Adds `Speed` times `amount` to each axis that the key is bound to. `amount` is given the binding's `SpeedBase`.
pub(crate) fn push_axes(engine: &mut Engine, key: Key, amount: impl Fn(Option<f32>) -> f32) {
    for action in engine.player.bindings.of(key).iter() {
        if let Action::Axis { axis, speed, base } = *action {
            let sum = engine.level.vm.get(engine.player.pawn, axis) + amount(base) * speed;
            engine.level.vm.set(engine.player.pawn, axis, sum);
        }
    }
}

/// Runs in place of `Tick` for the player's pawn: fills the axes, raises `PlayerInput` and `PlayerTick`, and zeroes
/// the axes again.
pub(super) fn tick_player(engine: &mut Engine, delta_time: f32) {
    raise_player_input(engine, delta_time);
    physics::take_arena_keys(engine, delta_time);
    engine.call_event(engine.player.pawn, events::PLAYER_TICK, (delta_time,));
    change_axes(engine, |_| 0.0);
}

/// Raises `PlayerInput` without `PlayerTick`, which is all that the player's pawn gets during a pause.
pub(crate) fn read_player_input(engine: &mut Engine, delta_time: f32) {
    raise_player_input(engine, delta_time);
    change_axes(engine, |_| 0.0);
}

/// Adds the held keys to the axes and scales them, as retail's `UInput::ReadInput` does, and then raises
/// `PlayerInput`. The axes go by real seconds, so `TimeDilation` does not change them.
fn raise_player_input(engine: &mut Engine, delta_time: f32) {
    let seconds = engine.level.clock.real_step;
    for index in 0..engine.player.held.len() {
        push_axes(engine, engine.player.held[index], |_| seconds);
    }
    change_axes(engine, |sum| sum * (AXIS_GAIN / seconds));
    engine.call_event(engine.player.pawn, events::PLAYER_INPUT, (delta_time,));
}

fn change_axes(engine: &mut Engine, change: impl Fn(f32) -> f32) {
    for &axis in &engine.player.axes {
        engine.level.vm.set(engine.player.pawn, axis, change(engine.level.vm.get(engine.player.pawn, axis)));
    }
}
