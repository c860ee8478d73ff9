//! Console commands that stage a scene. Most faults of a cutscene show only when it is entered from some place or
//! at some speed.

use glam::Vec3;
use wandwork_script::{Obj, call_with_text, set_property_text};

use super::watch;
use crate::actions;
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{events, work};

/// `set Actor.Field VALUE` writes the variable and nothing else: no event is sent.
pub(crate) fn stage_set(engine: &mut Engine, path: &str, value: &str) -> Result<(), String> {
    let (actors, field) = watch::members_named(engine, path).map_err(|error| error.to_string())?;
    actors
        .into_iter()
        .try_for_each(|actor| set_property_text(engine, actor, field, value))
        .map_err(|error| error.to_string())
}

/// `teleport Actor X Y Z` is script's `SetLocation`.
pub(crate) fn stage_teleport(engine: &mut Engine, name: &str, place: &str) -> Result<(), String> {
    let numbers = place.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    let numbers: Option<[f32; 3]> =
        numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
    let spot = Vec3::from_array(numbers.ok_or("expected an actor and three numbers")?);
    for actor in watch::actors_named(engine, name).map_err(|error| error.to_string())? {
        if !actions::far_move_actor(engine, actor, spot) {
            return Err(format!(
                "{} cannot be moved, or has no room there",
                engine.level.vm.object_name(actor)
            ));
        }
    }
    Ok(())
}

/// `trigger NAME` raises `Trigger`, with the player as its instigator, in the actors with that `Tag`. If there are
/// none, it goes by the actors' names and classes.
pub(crate) fn stage_trigger(engine: &mut Engine, name: &str) -> Result<(), String> {
    let tag = engine.level.vm.known_name(name).filter(|tag| !tag.is_none());
    let mut listeners: Vec<Obj> = engine
        .level
        .search_actors(work::GLANCE)
        .filter(|&actor| Some(engine.level.read(actor, actor::TAG)) == tag)
        .collect();
    if listeners.is_empty() {
        listeners = watch::actors_named(engine, name)
            .map_err(|_| format!("no actor has the tag, name or class {name}"))?;
    }
    for listener in listeners {
        engine.call_event(listener, events::TRIGGER, (engine.player.pawn, engine.player.pawn));
    }
    Ok(())
}

/// `call Actor.Function ARGS` calls any function, script or native, and gives its results.
pub(crate) fn stage_call(engine: &mut Engine, path: &str, arguments: &str) -> Result<String, String> {
    let (actors, name) = watch::members_named(engine, path).map_err(|error| error.to_string())?;
    let mut results = Vec::new();
    for actor in actors {
        let unknown = |engine: &Engine| {
            format!("{} has no function {name} in its present state", engine.level.vm.object_name(actor))
        };
        let function = engine.level.vm.function(actor, name).ok_or_else(|| unknown(engine))?;
        results.extend(
            call_with_text(engine, actor, function, arguments)
                .map(|reply| engine.level.vm.result_text(reply)),
        );
    }
    Ok(results.join(" ").trim().to_owned())
}
