//! Finds actors by name, and reads their variables as text.

use wandwork_script::{Obj, Vm, property_text};

use crate::engine::Engine;
use crate::error::Error;
use crate::level::latent;

/// The actors that `Player`, an actor's name or a class's name stands for. An actor's own name wins over a class's,
/// so that every actor can be picked out alone. The console is no actor, but answers to its class's name too.
pub(super) fn actors_named(engine: &Engine, name: &str) -> Result<Vec<Obj>, Error> {
    const WORK_PER_NAME: usize = 200;
    let mut actors: Vec<Obj> =
        engine.level.search_actors(WORK_PER_NAME).filter(|&actor| engine.answers_to(actor, name)).collect();
    if let Some(&exact) =
        actors.iter().find(|&&actor| engine.level.vm.object_name(actor).eq_ignore_ascii_case(name))
    {
        actors = vec![exact];
    }
    let (vm, console) = (&engine.level.vm, engine.player.console);
    if actors.is_empty() && vm.known_name(name).is_some_and(|class| vm.is_named_class(console, class)) {
        actors.push(console);
    }
    if actors.is_empty() { Err(Error::UnknownActor(name.to_owned())) } else { Ok(actors) }
}

/// Whether a name stands for an actor now, or is one that the install's classes could give an actor later, such as
/// `Spell` or `Spell3`.
pub(crate) fn may_come_to_exist(engine: &Engine, name: &str) -> bool {
    let install = engine.level.vm.install();
    let declares = |package: &str| {
        install.package(package).is_ok_and(|package| {
            let mut classes = package.exports().iter().filter(|export| export.is_class());
            classes.any(|class| {
                let class = package.text(class.name);
                let number = name.get(..class.len()).filter(|start| start.eq_ignore_ascii_case(class));
                number.is_some_and(|_| name[class.len()..].bytes().all(|digit| digit.is_ascii_digit()))
            })
        })
    };
    actors_named(engine, name).is_ok()
        || install
            .names_in_use()
            .iter()
            .chain(&install.names_with_extension("u"))
            .any(|package| declares(package))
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
pub(super) fn state_text(vm: &Vm, actor: Obj, field: &str) -> Option<String> {
    match field.to_ascii_lowercase().as_str() {
        "state" => Some(vm.name_text(vm.state_name(actor).unwrap_or_default()).to_owned()),
        "latent" => Some(latent::name(vm.latent(actor)).to_owned()),
        _ => None,
    }
}
