//! Putting actors into the level and taking them out, with no event raised.

use std::rc::Rc;

use wandwork_script::{ClassId, Obj};

use super::LevelState;
use super::actors::LifeState;
use super::bindings::BINDINGS;
use super::variables::particle_fx;
use crate::components::{Components, Kind, Prefab};

impl LevelState {
    /// Builds components from the values that the VM holds for an object which has no entity yet.
    fn staged_components(&self, object: Obj) -> Components {
        let mut components = Components::default();
        for (field, binding) in BINDINGS.iter().enumerate() {
            (binding.stage)(&mut components, self.vm.staged_field(object, field).unwrap_or_default());
        }
        components
    }

    /// The class's default components, which all of its actors share. They are built on first use.
    pub(crate) fn prefab(&mut self, class: ClassId) -> Rc<Prefab> {
        if let Some(known) = self.actors.prefabs.get(&class) {
            return known.clone();
        }
        let known = &self.variables;
        let kinds = [
            (Kind::PAWN, known.pawn.class),
            (Kind::PLAYER_PAWN, known.player_pawn.class),
            (Kind::BRUSH, known.brush.class),
            (Kind::MOVER, known.mover.class),
            (Kind::PROJECTILE, known.projectile.class),
            (Kind::DECORATION, known.decoration.class),
            (Kind::INVENTORY, known.inventory.class),
            (Kind::ZONE, known.zone.class),
            (Kind::NAVIGATION_POINT, known.navigation_point.class),
            (Kind::PATH_MANAGER, known.interpolation_manager.class),
            (Kind::PATH_POINT, known.interpolation_point.class),
            (Kind::EMITTER, known.particle_fx.class),
            (Kind::WIND, known.wind.class),
        ];
        let kind = kinds
            .iter()
            .filter(|(_, ancestor)| self.vm.derives(class, *ancestor))
            .map(|&(kind, _)| kind)
            .collect();
        let defaults = self.vm.defaults(class);
        let prefab = Rc::new(Prefab { kind, components: self.staged_components(defaults) });
        self.actors.prefabs.insert(class, prefab.clone());
        prefab
    }

    /// Makes entities of a map's actors, in the order given. They stay where they were stored, and get no events.
    pub(crate) fn insert_loaded(&mut self, objects: &[Obj]) {
        for &object in objects {
            self.vm.load(object);
            let (mut values, prefab) =
                (self.staged_components(object), self.prefab(self.vm.class_of(object)));
            // The editor leaves `OldLocation` set on everything that it moved. Keeping it would give each static
            // actor a bundle of its own.
            if values.tick_flags.is_static && !self.has_begun_play {
                values.old_location = prefab.components.old_location;
            }
            self.vm.hand_over(object);
            self.actors.add(object, prefab, &values);
        }
        // The hooks link actors to each other, so they run once every entity exists.
        for &actor in objects {
            self.on_add(actor);
        }
    }

    /// Empties an actor's slot, with no event. Its variables stay readable until references to it are cleared.
    pub(crate) fn remove_from_level(&mut self, actor: Obj) {
        let slot = self.actors.record(actor).slot as usize;
        self.set_life_state(actor, LifeState::Gone);
        self.actors.slots[slot] = Obj::NONE;
        self.actors.awake.set(slot, false);
        self.actors.review_sleep(actor);
        self.actors.mark_actor_sets(actor, false);
        self.actors.destroyed.push(actor);
        self.update_grid(actor);
    }

    pub(crate) fn set_life_state(&mut self, actor: Obj, life_state: LifeState) {
        self.actors.change_record(actor, |record| record.life_state = life_state);
    }

    /// Sets the defaults of `ParticleFX`'s `bUpdate` and `LOD`. Retail sets them in native code, so no package
    /// stores them.
    pub(crate) fn set_native_particle_defaults(&mut self) {
        if particle_fx::UPDATE(&self.variables).exists() {
            let defaults = self.vm.defaults(self.variables.particle_fx.class);
            self.write(defaults, particle_fx::UPDATE, true);
            self.write(defaults, particle_fx::LOD, 1.0);
        }
    }
}
