//! Starting a latent action: a native, such as `Sleep` or `MoveTo`, that state code waits on for several ticks.

use wandwork_script::Obj;

use crate::engine::Engine;
use crate::level::latent;

/// Makes an actor's state code wait until a poll finds `action` over. Raises no event.
///
/// The action belongs to the actor that the native was called on, whichever actor's code made the call.
pub(crate) fn wait_for(engine: &mut Engine, actor: Obj, action: u32) {
    engine.trace(actor, |_| format!("begins {}", latent::name(action)));
    engine.level.vm.set_latent(actor, action);
}
