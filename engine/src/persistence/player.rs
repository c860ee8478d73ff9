//! What is kept of the player from level to level, and in a snapshot.

use serde::{Deserialize, Serialize};
use wandwork_script::Obj;

use crate::input::Key;
use crate::state::Player;

/// Its numbers are references of the package that it is stored in.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredPlayer {
    pawn: i32,
    viewport: i32,
    console: i32,
    canvas: i32,
    clipboard: String,
    unbound: Option<u8>,
    held: Vec<u8>,
}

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
