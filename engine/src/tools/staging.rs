//! Console commands that put a scene together. Starting from rest hides most faults of a cutscene.

use glam::Vec3;
use wandwork_script::{Obj, call_with_text, set_property_text};

use crate::engine::Engine;
use crate::events;
use crate::variables::actor;

impl Engine {
    /// `set Actor.Field VALUE` writes the variable and nothing else: no event is sent.
    pub(crate) fn stage_set(&mut self, path: &str, value: &str) -> Result<(), String> {
        let (actors, field) = self.members_named(path)?;
        actors.into_iter().try_for_each(|actor| set_property_text(self, actor, field, value))
    }

    /// `teleport Actor X Y Z` is script's `SetLocation`.
    pub(crate) fn stage_teleport(&mut self, name: &str, place: &str) -> Result<(), String> {
        let numbers =
            place.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok());
        let numbers: Option<[f32; 3]> =
            numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
        let spot = Vec3::from_array(numbers.ok_or("expected an actor and three numbers")?);
        self.actors_named(name)?.into_iter().try_for_each(|actor| match self.teleport(actor, spot) {
            true => Ok(()),
            false => Err(format!("{} cannot be moved, or has no room there", self.vm.object_name(actor))),
        })
    }

    /// `trigger NAME` triggers the actors with that tag, or failing those the one so named, as the player.
    pub(crate) fn stage_trigger(&mut self, name: &str) -> Result<(), String> {
        let tag = self.vm.known_name(name).filter(|tag| !tag.is_none());
        let mut listeners: Vec<Obj> =
            self.actors.all().filter(|&actor| Some(self.read(actor, actor::TAG)) == tag).collect();
        if listeners.is_empty() {
            listeners =
                self.actors_named(name).map_err(|_| format!("no actor has the tag, name or class {name}"))?;
        }
        for listener in listeners {
            self.send(listener, events::TRIGGER, (self.player.pawn, self.player.pawn));
        }
        Ok(())
    }

    /// `call Actor.Function ARGS` calls any function, script or native, and gives its results.
    pub(crate) fn stage_call(&mut self, path: &str, arguments: &str) -> Result<String, String> {
        let (actors, name) = self.members_named(path)?;
        let mut results = Vec::new();
        for actor in actors {
            let unknown = |engine: &Self| {
                format!("{} has no function {name} in its present state", engine.vm.object_name(actor))
            };
            let function = self.vm.function(actor, name).ok_or_else(|| unknown(self))?;
            results.extend(
                call_with_text(self, actor, function, arguments).map(|reply| self.vm.result_text(reply)),
            );
        }
        Ok(results.join(" ").trim().to_owned())
    }
}
