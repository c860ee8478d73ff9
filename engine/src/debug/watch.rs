//! Finding actors by name, and reading their variables as text.

use wandwork_script::{Obj, property_text};

use crate::engine::Engine;
use crate::level::latent;

/// An actor's own name wins over a class's, so that the name picks out one.
pub(super) fn actors_named(engine: &Engine, name: &str) -> Result<Vec<Obj>, String> {
    let mut actors: Vec<Obj> =
        engine.level.actors.all().filter(|&actor| engine.answers_to(actor, name)).collect();
    if let Some(&exact) =
        actors.iter().find(|&&actor| engine.level.vm.object_name(actor).eq_ignore_ascii_case(name))
    {
        actors = vec![exact];
    }
    if actors.is_empty() { Err(format!("no actor has the name or class {name}")) } else { Ok(actors) }
}

/// Splits `Actor.Member`.
pub(super) fn members_named<'a>(engine: &Engine, path: &'a str) -> Result<(Vec<Obj>, &'a str), String> {
    let (name, member) =
        path.trim().split_once('.').ok_or_else(|| format!("expected Actor.Name, not `{path}`"))?;
    Ok((actors_named(engine, name)?, member))
}

pub(crate) fn watch(engine: &mut Engine, path: &str) -> Result<Vec<(String, String)>, String> {
    let (actors, field) = members_named(engine, path)?;
    let read = |actor| {
        let text =
            property_text(engine, actor, field).or_else(|| match field.to_ascii_lowercase().as_str() {
                "state" => Some(
                    engine
                        .level
                        .vm
                        .name_text(engine.level.vm.state_name(actor).unwrap_or_default())
                        .to_owned(),
                ),
                "latent" => Some(latent::name(engine.level.vm.latent(actor)).to_owned()),
                _ => None,
            });
        let name = engine.level.vm.object_name(actor);
        Ok((format!("{name}.{field}"), text.ok_or_else(|| format!("{name} has no variable {field}"))?))
    };
    actors.into_iter().map(read).collect()
}
