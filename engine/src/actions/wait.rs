//! Starting a latent action.

use wandwork_script::Obj;

use crate::engine::Engine;
use crate::level::latent;

/// Makes an actor's state code wait. The action is the receiver's, whoever called it.
pub(crate) fn wait_for(engine: &mut Engine, actor: Obj, action: u32) {
    engine.trace(actor, |_| format!("begins {}", latent::name(action)));
    engine.level.vm.set_latent(actor, action);
}
