//! Telling the player something.

use wandwork_script::{MessageKind, Name, Obj};

use crate::engine::Engine;
use crate::level::events;

/// Tells both the log and the game's console of something that the player asked for in vain.
pub(crate) fn tell_player(engine: &mut Engine, text: String) {
    let shown = engine.level.vm.string(&text);
    engine.level.vm.diagnostics.say(MessageKind::Notice, text);
    engine.call_event(engine.player.console, events::MESSAGE, (Obj::NONE, shown, Name::NONE));
}
