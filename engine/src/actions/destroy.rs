//! Destroying an actor, with the events that undo its links.

use wandwork_script::Obj;

use super::{attach, channels, touch};
use crate::components::{Base, Owner, TickFlags};
use crate::engine::Engine;
use crate::level::{LifeState, events};

/// Returns false for an actor that may not be destroyed. The script that is running goes on.
pub(crate) fn destroy(engine: &mut Engine, actor: Obj) -> bool {
    let tick_flags = engine.level.get::<TickFlags>(actor);
    if tick_flags.is_static || tick_flags.no_delete {
        return false;
    }
    if engine.level.actors.record(actor).life_state != LifeState::Alive {
        return true;
    }
    engine.trace(actor, |_| "is destroyed".to_owned());
    engine.level.set_life_state(actor, LifeState::Ending);
    if engine.level.vm.state_name(actor).is_some() {
        engine.call_event(actor, events::END_STATE, ());
    }
    engine.level.set_life_state(actor, LifeState::Deleted);
    attach::set_base(engine, actor, Obj::NONE);
    engine.level.update_grid(actor);
    engine.call_event(actor, events::DESTROYED, ());
    touch::end_all_touches(engine, actor);
    channels::close_channels(engine, actor);
    engine.call_event(engine.level.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
    engine
        .level
        .dependants::<Owner>(actor)
        .into_iter()
        .for_each(|child| attach::set_owner(engine, child, Obj::NONE));
    engine
        .level
        .dependants::<Base>(actor)
        .into_iter()
        .for_each(|rider| attach::set_base(engine, rider, Obj::NONE));

    leave_sounds_behind(engine, actor);
    engine.level.vm.stop_state_code(actor);
    engine.level.remove_from_level(actor);
    true
}

/// For an actor that is being destroyed. Its ambient sound stops, and the others stay where it was.
fn leave_sounds_behind(engine: &mut Engine, actor: Obj) {
    for index in (0..engine.sound.voices.len()).rev() {
        if engine.sound.voices[index].actor == actor {
            let location = engine.level.location(actor);
            let voice = &mut engine.sound.voices[index];
            voice.actor = Obj::NONE;
            voice.channel.place(location);
            if voice.channel.is_ambient {
                engine.sound.end(index);
            }
        }
    }
}
