//! Moving the session from one level's engine to the next.

use crate::debug;
use crate::engine::Engine;
use crate::systems::physics;

/// Moves the session from the engine that is `left` to the engine that replaces it, with the log and the choice of
/// movement.
pub(crate) fn hand_over_session(engine: &mut Engine, left: &mut Engine) {
    left.level.notice_all(left.render_cache.get_mut().take_problems());
    engine.level.vm.diagnostics.continue_from(std::mem::take(&mut left.level.vm.diagnostics));
    debug::continue_profile(engine, left);
    physics::use_arena_movement(engine, left.arena.is_some());
    let start_up = std::mem::replace(&mut engine.session, std::mem::take(&mut left.session));
    engine.session.absorb(start_up);
}
