//! Messages from the engine to the player.

use wandwork_script::{MessageKind, Name, Obj};

use crate::engine::Engine;
use crate::level::events;

/// Reports the failure of something that the player asked for, such as a save. It goes to the log, and raises `Message`
/// on the game's console.
pub(crate) fn tell_player(engine: &mut Engine, text: String) {
    let shown = engine.level.vm.string(&text);
    engine.level.vm.diagnostics.say(MessageKind::Notice, text);
    engine.call_event(engine.player.console, events::MESSAGE, (Obj::NONE, shown, Name::NONE));
}
