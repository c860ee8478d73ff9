//! What is kept of the player from level to level, and in a snapshot.

use wandwork_script::Obj;

use super::format::StoredPlayer;
use crate::input::Key;
use crate::state::Player;

impl Player {
    pub(crate) fn store(&self, refer: impl FnMut(Obj) -> i32) -> StoredPlayer {
        let [pawn, viewport, console, canvas] =
            [self.pawn, self.viewport, self.console, self.canvas].map(refer);
        let (unbound, held) = (self.unbound.map(Key::code), self.held.iter().map(|key| key.code()).collect());
        StoredPlayer { pawn, viewport, console, canvas, clipboard: self.clipboard.clone(), unbound, held }
    }

    pub(crate) fn restore(stored: StoredPlayer, find: impl FnMut(i32) -> Obj) -> Self {
        let [pawn, viewport, console, canvas] =
            [stored.pawn, stored.viewport, stored.console, stored.canvas].map(find);
        let (clipboard, unbound) = (stored.clipboard, stored.unbound.map(Key::from_code));
        let held = Key::all().filter(|key| stored.held.contains(&key.code())).collect();
        Self { pawn, viewport, console, canvas, clipboard, unbound, held, ..Self::default() }
    }
}
