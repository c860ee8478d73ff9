//! Destroying an actor, with the events that undo its links. Retail's `ULevel::DestroyActor`.

use wandwork_script::Obj;

use super::{attach, channels, touch};
use crate::components::{Base, Owner, TickFlags};
use crate::engine::Engine;
use crate::level::{LevelState, LifeState, events};
use crate::state::{Happening, Sound};

/// Script's `Destroy`. Returns false for an actor with `bStatic` or `bNoDelete`, and true at once if the actor's
/// destruction is already under way. A script function that is running on the actor goes on to its end.
///
/// Raises `EndState`, the events of losing its base, `Destroyed`, `UnTouch` on what it touches, and `LostChild` on its
/// owner. The actors that it owns or carries then get the events of losing their owner or base.
pub(crate) fn destroy(engine: &mut Engine, actor: Obj) -> bool {
    let tick_flags = engine.level.get::<TickFlags>(actor);
    if tick_flags.is_static || tick_flags.no_delete {
        return false;
    }
    if engine.level.actors.record(actor).life_state != LifeState::Alive {
        return true;
    }
    engine.trace(actor, |_| "is destroyed".to_owned());
    if let Some(outcomes) = &mut engine.session.outcomes {
        outcomes.note(&engine.level, actor, Happening::Destroy);
    }
    // `bDeleteMe` is still false during `EndState`, as it is in retail.
    engine.level.set_life_state(actor, LifeState::Ending);
    if engine.level.vm.state_name(actor).is_some() {
        engine.call_event(actor, events::END_STATE, ());
    }
    engine.level.set_life_state(actor, LifeState::Deleted);
    attach::set_base(engine, actor, Obj::NONE);
    engine.level.update_grid(actor);
    engine.call_event(actor, events::DESTROYED, ());
    touch::end_all_touches(engine, actor);
    channels::stop_channels(engine, actor, 0);
    engine.call_event(engine.level.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
    for child in engine.level.dependants::<Owner>(actor) {
        attach::set_owner(engine, child, Obj::NONE);
    }
    for rider in engine.level.dependants::<Base>(actor) {
        attach::set_base(engine, rider, Obj::NONE);
    }

    leave_sounds_behind(&mut engine.sound, &engine.level, actor);
    engine.level.vm.stop_state_code(actor);
    engine.level.remove_from_level(actor);
    true
}

/// Stops a destroyed actor's ambient sound. Its other sounds play on from where it was.
fn leave_sounds_behind(sound: &mut Sound, level: &LevelState, actor: Obj) {
    for index in (0..sound.voices.len()).rev() {
        if sound.voices[index].actor == actor {
            let location = level.location(actor);
            let voice = &mut sound.voices[index];
            voice.actor = Obj::NONE;
            voice.channel.place(location);
            if voice.channel.is_ambient {
                sound.end(index);
            }
        }
    }
}
