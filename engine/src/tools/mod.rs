//! For finding out why a game goes wrong: staging a scene, watching fields, following events, hashing,
//! comparing and profiling.

mod api;
mod difference;
mod hasher;
mod inspector;
mod profile;
mod staging;
mod tracer;

pub use difference::Difference;
pub(crate) use hasher::StableHasher;
pub use inspector::{Inspection, Outline};
pub use profile::{Archetype, Call, CallKind, Place, Profile, QueryCounts, Share, Span};
pub(crate) use profile::{LoadTimer, Profiler};
pub(crate) use tracer::Tracer;
use wandwork_script::{Obj, property_text};

use crate::engine::Engine;
use crate::timing::latent;

impl Engine {
    /// Whether a person means this actor by `Player`, by a name, or by a class.
    fn answers_to(&self, actor: Obj, name: &str) -> bool {
        if name.eq_ignore_ascii_case("Player") {
            return actor == self.player.pawn;
        }
        self.vm.known_name(name).is_some_and(|class| self.vm.is_named_class(actor, class))
            || self.vm.object_name(actor).eq_ignore_ascii_case(name)
    }

    /// An actor's own name wins over a class's, so that the name picks out one.
    fn actors_named(&self, name: &str) -> Result<Vec<Obj>, String> {
        let mut actors: Vec<Obj> = self.actors.all().filter(|&actor| self.answers_to(actor, name)).collect();
        if let Some(&exact) =
            actors.iter().find(|&&actor| self.vm.object_name(actor).eq_ignore_ascii_case(name))
        {
            actors = vec![exact];
        }
        if actors.is_empty() { Err(format!("no actor has the name or class {name}")) } else { Ok(actors) }
    }

    /// Splits `Actor.Member`.
    fn members_named<'a>(&self, path: &'a str) -> Result<(Vec<Obj>, &'a str), String> {
        let (name, member) =
            path.trim().split_once('.').ok_or_else(|| format!("expected Actor.Name, not `{path}`"))?;
        Ok((self.actors_named(name)?, member))
    }

    pub(crate) fn watch(&mut self, path: &str) -> Result<Vec<(String, String)>, String> {
        let (actors, field) = self.members_named(path)?;
        let read = |actor| {
            let text =
                property_text(self, actor, field).or_else(|| match field.to_ascii_lowercase().as_str() {
                    "state" => {
                        Some(self.vm.name_text(self.vm.state_name(actor).unwrap_or_default()).to_owned())
                    }
                    "latent" => Some(latent::name(self.vm.latent(actor)).to_owned()),
                    _ => None,
                });
            let name = self.vm.object_name(actor);
            Ok((format!("{name}.{field}"), text.ok_or_else(|| format!("{name} has no variable {field}"))?))
        };
        actors.into_iter().map(read).collect()
    }
}
