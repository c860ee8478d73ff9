//! Finds actors by name, and reads their variables as text.

use wandwork_script::{Obj, Vm, property_text};

use crate::engine::Engine;
use crate::error::Error;
use crate::level::latent;

/// The actors that `Player`, an actor's name or a class's name stands for. An actor's own name wins over a class's,
/// so that every actor can be picked out alone.
pub(super) fn actors_named(engine: &Engine, name: &str) -> Result<Vec<Obj>, Error> {
    const WORK_PER_NAME: usize = 200;
    let mut actors: Vec<Obj> =
        engine.level.search_actors(WORK_PER_NAME).filter(|&actor| engine.answers_to(actor, name)).collect();
    if let Some(&exact) =
        actors.iter().find(|&&actor| engine.level.vm.object_name(actor).eq_ignore_ascii_case(name))
    {
        actors = vec![exact];
    }
    if actors.is_empty() { Err(Error::UnknownActor(name.to_owned())) } else { Ok(actors) }
}

/// Splits `Actor.Member` into the actors that the first part names, and the member's name.
pub(super) fn members_named<'a>(engine: &Engine, path: &'a str) -> Result<(Vec<Obj>, &'a str), Error> {
    let (name, member) = path.trim().split_once('.').ok_or_else(|| Error::BadMemberPath(path.to_owned()))?;
    Ok((actors_named(engine, name)?, member))
}

/// Reads `Actor.Field` for each actor that the first part names, and returns each full path with its value.
pub(crate) fn watch(engine: &mut Engine, path: &str) -> Result<Vec<(String, String)>, Error> {
    let (actors, field) = members_named(engine, path)?;
    let read = |actor| {
        let text = property_text(engine, actor, field).or_else(|| state_text(&engine.level.vm, actor, field));
        let name = engine.level.vm.object_name(actor);
        Ok((
            format!("{name}.{field}"),
            text.ok_or_else(|| Error::UnknownVariable { actor: name.clone(), variable: field.to_owned() })?,
        ))
    };
    actors.into_iter().map(read).collect()
}

/// Reads `State` or `Latent`, which can be watched although they are not variables.
fn state_text(vm: &Vm, actor: Obj, field: &str) -> Option<String> {
    match field.to_ascii_lowercase().as_str() {
        "state" => Some(vm.name_text(vm.state_name(actor).unwrap_or_default()).to_owned()),
        "latent" => Some(latent::name(vm.latent(actor)).to_owned()),
        _ => None,
    }
}
