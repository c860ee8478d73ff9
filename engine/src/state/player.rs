//! The person at this machine: their pawn, their console and their keys.

use wandwork_script::{Field, Obj};

use super::bindings::Bindings;
use crate::arena::{Command, State};
use crate::input::Key;

/// A move in time that a console command has asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Jump {
    /// Go back by this many real seconds.
    Rewind(f64),
    Undo,
}

/// The arena model's part of a game.
#[derive(Default)]
pub(crate) struct Arena {
    /// The model's state, which snapshots store.
    pub(crate) state: State,
    /// This tick's keys, until physics has used them.
    pub(crate) command: Option<Command>,
}

/// The local player. Its objects are script's `PlayerPawn`, `Viewport`, `Console` and `Canvas`.
#[derive(Default)]
pub(crate) struct Player {
    pub(crate) pawn: Obj,
    pub(crate) viewport: Obj,
    pub(crate) console: Obj,
    pub(crate) canvas: Obj,
    /// The slot that has been saved since `Game` last took this value.
    pub(crate) saved_slot: Option<u32>,
    /// A rewind or an undo that is waiting for `Game`, which alone can replace the engine.
    pub(crate) jump: Option<Jump>,
    pub(crate) clipboard: String,
    /// A key whose binding is not run.
    pub(crate) unbound: Option<Key>,
    pub(crate) bindings: Bindings,
    /// Every float `input` variable of the pawn's class.
    pub(crate) axes: Vec<Field<f32>>,
    /// The keys that are down, in order of key code.
    pub(crate) held: Vec<Key>,
}

impl Player {
    /// Notes that a key is down. Returns whether its binding should run, which it does not for a repeat or for the
    /// unbound key.
    pub(crate) fn hold(&mut self, key: Key) -> bool {
        match self.held.binary_search(&key) {
            Err(place) if Some(key) != self.unbound => {
                self.held.insert(place, key);
                true
            }
            _ => false,
        }
    }

    /// Notes that a key is up, and returns whether it was down.
    pub(crate) fn let_go(&mut self, key: Key) -> bool {
        let Ok(place) = self.held.binary_search(&key) else { return false };
        self.held.remove(place);
        true
    }
}
