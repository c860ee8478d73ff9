//! The person at this machine: their pawn, their console and their keys.

use wandwork_script::{Field, Obj};

use super::bindings::Bindings;
use crate::arena::{Command, State};
use crate::input::Key;

/// What a console command has asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Jump {
    /// By so many real seconds.
    Rewind(f64),
    Undo,
}

/// The arena model's part of a game.
#[derive(Default)]
pub(crate) struct Arena {
    /// All that a snapshot must keep.
    pub(crate) state: State,
    /// This tick's keys, until physics has used them.
    pub(crate) command: Option<Command>,
}

#[derive(Default)]
pub(crate) struct Player {
    pub(crate) pawn: Obj,
    pub(crate) viewport: Obj,
    pub(crate) console: Obj,
    pub(crate) canvas: Obj,
    /// The slot that has been written since the game last looked.
    pub(crate) saved_slot: Option<u32>,
    /// What a command has asked for, and only the game can carry out.
    pub(crate) jump: Option<Jump>,
    pub(crate) clipboard: String,
    /// A key whose binding is not run.
    pub(crate) unbound: Option<Key>,
    pub(crate) bindings: Bindings,
    /// Every float `input` variable of the pawn's class.
    pub(crate) axes: Vec<Field<f32>>,
    /// In order of key code.
    pub(crate) held: Vec<Key>,
}

impl Player {
    /// Returns whether the key has only now gone down, and is one whose binding runs.
    pub(crate) fn hold(&mut self, key: Key) -> bool {
        let place = self.held.binary_search(&key).err().filter(|_| Some(key) != self.unbound);
        place.inspect(|&place| self.held.insert(place, key)).is_some()
    }

    /// Returns whether the key was down.
    pub(crate) fn let_go(&mut self, key: Key) -> bool {
        self.held.binary_search(&key).map(|place| self.held.remove(place)).is_ok()
    }
}
