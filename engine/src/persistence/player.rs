//! What is kept of the player from level to level, and in a snapshot.

use wandwork_script::Obj;

use super::format::StoredPlayer;
use crate::input::Key;
use crate::state::Player;

impl Player {
    /// `refer` gives an object's reference in the package that is being written.
    pub(super) fn store(&self, refer: impl FnMut(Obj) -> i32) -> StoredPlayer {
        // The bindings and the axes are read again for each pawn. The game takes the slot and the jump every tick.
        let Self {
            pawn,
            viewport,
            console,
            canvas,
            ref clipboard,
            unbound,
            ref held,
            bindings: _,
            axes: _,
            saved_slot: _,
            jump: _,
        } = *self;
        let [pawn, viewport, console, canvas] = [pawn, viewport, console, canvas].map(refer);
        StoredPlayer {
            pawn,
            viewport,
            console,
            canvas,
            clipboard: clipboard.clone(),
            unbound: unbound.map(Key::code),
            held: held.iter().map(|key| key.code()).collect(),
        }
    }

    /// `find` gives the object that a stored reference stands for.
    pub(super) fn restore(stored: StoredPlayer, find: impl FnMut(i32) -> Obj) -> Self {
        let StoredPlayer { pawn, viewport, console, canvas, clipboard, unbound, held } = stored;
        let [pawn, viewport, console, canvas] = [pawn, viewport, console, canvas].map(find);
        let unbound = unbound.map(Key::from_code);
        let held = Key::all().filter(|key| held.contains(&key.code())).collect();
        Self { pawn, viewport, console, canvas, clipboard, unbound, held, ..Self::default() }
    }
}
