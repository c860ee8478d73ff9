//! The person at this machine: their viewport, their console, and the way from keys to the pawn.

mod bindings;
mod commands;
mod settings;
mod stored;

use wandwork_script::{Field, Obj, Variable};

pub(crate) use self::bindings::misspelt_keys;
use self::bindings::{Action, Bindings};
pub(crate) use self::stored::StoredPlayer;
use crate::engine::Engine;
use crate::history::Jump;
use crate::{InputEvent, Key, events};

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
/// A held key gives its axis this many times its `Speed`.
const AXIS_GAIN: f32 = 20.0;

/// Something that the game asks of the program that runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// The command `launcher`.
    Launcher,
    /// The command `shot`.
    Screenshot,
    /// The command `togglefullscreen`.
    ToggleFullScreen,
}

#[derive(Default)]
pub(crate) struct Player {
    pub(crate) pawn: Obj,
    pub(crate) viewport: Obj,
    pub(crate) console: Obj,
    pub(crate) canvas: Obj,
    pub(crate) wants_exit: bool,
    /// The slot that has been written since the game last looked.
    pub(crate) saved_slot: Option<u32>,
    /// What a command has asked for, and only the game can carry out.
    pub(crate) jump: Option<Jump>,
    /// Each at most once.
    pub(crate) requests: Vec<Request>,
    pub(crate) clipboard: String,
    /// A key whose binding is not run.
    pub(crate) unbound: Option<Key>,
    bindings: Bindings,
    /// Every float `input` variable of the pawn's class.
    axes: Vec<Field<f32>>,
    /// In order of key code.
    pub(crate) held: Vec<Key>,
}

impl Player {
    /// Returns whether the key has only now gone down, and is one whose binding runs.
    fn hold(&mut self, key: Key) -> bool {
        let place = self.held.binary_search(&key).err().filter(|_| Some(key) != self.unbound);
        place.inspect(|&place| self.held.insert(place, key)).is_some()
    }

    /// Returns whether the key was down.
    fn let_go(&mut self, key: Key) -> bool {
        self.held.binary_search(&key).map(|place| self.held.remove(place)).is_ok()
    }
}

impl Engine {
    pub(crate) fn take_control(&mut self, pawn: Obj) {
        self.player.pawn = pawn;
        self.read_bindings();
    }

    fn read_bindings(&mut self) {
        let inputs = self.vm.input_variables(self.vm.class_of(self.player.pawn));
        let named: Vec<_> =
            inputs.iter().map(|&(name, variable)| (self.vm.name_text(name).to_owned(), variable)).collect();
        self.player.axes = inputs
            .iter()
            .filter_map(|input| if let Variable::Axis(axis) = input.1 { Some(axis) } else { None })
            .collect();
        self.player.bindings = Bindings::read(self.vm.settings("User"), named);
    }

    /// The console sees every event first, and may keep it from the bindings.
    pub(crate) fn deliver_input(&mut self, event: InputEvent) {
        match event {
            // During a load no script hears of keys or the mouse. The buttons that are down are pressed after it.
            InputEvent::Press(key) if self.is_between_levels() => _ = self.player.hold(key),
            InputEvent::Release(key) if self.is_between_levels() => _ = self.player.let_go(key),
            InputEvent::Mouse { .. } | InputEvent::Typed(_) if self.is_between_levels() => {}
            InputEvent::Press(key) => {
                if let Some(&(_, counts)) = NOTCHES.iter().find(|notch| notch.0 == key) {
                    self.move_axis(WHEEL, counts);
                }
                if !self.console_takes(key, PRESS, 0.0) && self.player.hold(key) {
                    self.act_on_edge(&self.player.bindings.of(key), true);
                }
            }
            InputEvent::Release(key) => {
                // Retail lets a button stick that is let go in a menu.
                self.console_takes(key, RELEASE, 0.0);
                if self.player.let_go(key) {
                    self.act_on_edge(&self.player.bindings.of(key), false);
                }
            }
            InputEvent::Mouse { dx, dy } => {
                self.move_axis(MOUSE_X, dx);
                self.move_axis(MOUSE_Y, -dy);
            }
            InputEvent::Typed(character) => {
                // The parameter is a byte, and fonts are indexed by it.
                if let Ok(code) = u8::try_from(character) {
                    self.send(self.player.console, events::KEY_TYPE, (code,));
                }
            }
            InputEvent::Pointer { x, y } => self.move_pointer(glam::vec2(x, y)),
            InputEvent::NoPointer => self.remove_pointer(),
            InputEvent::Screen { width, height } => self.resize_screen(width, height),
            InputEvent::Command(line) => self.command_with_echo(&line),
        }
    }

    fn move_axis(&mut self, key: Key, counts: f32) {
        if counts != 0.0 && counts.is_finite() && !self.console_takes(key, AXIS, counts) {
            self.push_axes(key, |base| COUNT * base.unwrap_or(counts));
        }
    }

    pub(crate) fn hold_keys_as(&mut self, other: &Player) {
        self.player.held.clone_from(&other.held);
        self.press_held_keys_again();
    }

    /// The input that brings an engine of another time up to date with the keys and the screen as they are `now`.
    pub(crate) fn input_to_catch_up(&self, now: &Self) -> Vec<InputEvent> {
        let (then, held) = (&self.player.held, &now.player.held);
        // A key's command is not run again: it may be the very one that went back.
        let only_holds = |key: &&Key| {
            self.player
                .bindings
                .of(**key)
                .iter()
                .all(|action| matches!(action, Action::Button(_) | Action::Axis { .. }))
        };
        let releases = then.iter().filter(|key| !held.contains(key)).map(|&key| InputEvent::Release(key));
        let presses = held
            .iter()
            .filter(|key| !then.contains(key))
            .filter(only_holds)
            .map(|&key| InputEvent::Press(key));
        self.screen.input_to_catch_up(&now.screen).into_iter().chain(releases).chain(presses).collect()
    }

    /// After a change of level: the new pawn has no button down, and gets a press for each key that still is.
    pub(crate) fn press_held_keys_again(&mut self) {
        for (_, variable) in self.vm.input_variables(self.vm.class_of(self.player.pawn)) {
            match variable {
                Variable::Axis(axis) => self.vm.set(self.player.pawn, axis, 0.0),
                Variable::Button(button) => self.vm.set(self.player.pawn, button, 0),
            }
        }
        // A command is left out: it may be the very one that loaded this level.
        for key in self.player.held.clone() {
            let actions = self.player.bindings.of(key);
            let buttons: Vec<Action> =
                actions.iter().filter(|action| matches!(action, Action::Button(_))).cloned().collect();
            self.act_on_edge(&buttons, true);
        }
    }

    fn console_takes(&mut self, key: Key, action: u8, counts: f32) -> bool {
        self.ask(self.player.console, events::KEY_EVENT, (key.code(), action, counts))
    }

    /// Buttons are written on edges only, since scripts assign them too.
    fn act_on_edge(&mut self, actions: &[Action], is_press: bool) {
        let pawn = self.player.pawn;
        for action in actions {
            match *action {
                Action::Button(button) => self.vm.set(pawn, button, is_press.into()),
                Action::Toggle(button) if is_press => {
                    self.vm.set(pawn, button, (self.vm.get(pawn, button) == 0).into())
                }
                // Keys are bound to commands of every state and mode, so most are unknown at any one time.
                Action::Command(ref line) if is_press => _ = self.run_command(line),
                _ => {}
            }
        }
    }

    /// `amount` is given the binding's `SpeedBase`.
    fn push_axes(&mut self, key: Key, amount: impl Fn(Option<f32>) -> f32) {
        for action in self.player.bindings.of(key).iter() {
            if let Action::Axis { axis, speed, base } = *action {
                self.vm.set(
                    self.player.pawn,
                    axis,
                    self.vm.get(self.player.pawn, axis) + amount(base) * speed,
                );
            }
        }
    }

    pub(crate) fn tick_player(&mut self, step: f32) {
        self.send_player_input(step);
        self.take_arena_keys(step);
        self.send(self.player.pawn, events::PLAYER_TICK, (step,));
        self.change_axes(|_| 0.0);
    }

    /// All that the player's pawn does in a pause.
    pub(crate) fn read_player_input(&mut self, step: f32) {
        self.send_player_input(step);
        self.change_axes(|_| 0.0);
    }

    fn send_player_input(&mut self, step: f32) {
        let seconds = self.clock.real_step;
        for index in 0..self.player.held.len() {
            self.push_axes(self.player.held[index], |_| seconds);
        }
        self.change_axes(|sum| sum * (AXIS_GAIN / seconds));
        self.send(self.player.pawn, events::PLAYER_INPUT, (step,));
    }

    fn change_axes(&mut self, change: impl Fn(f32) -> f32) {
        for &axis in &self.player.axes {
            self.vm.set(self.player.pawn, axis, change(self.vm.get(self.player.pawn, axis)));
        }
    }
}
