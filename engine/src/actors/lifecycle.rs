//! How actors come and go.

use std::rc::Rc;

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{ClassId, Name, Obj};

use super::components::*;
use super::{BINDINGS, Kind, Presence, Record};
use crate::engine::Engine;
use crate::events;
use crate::motion::Touches;
use crate::variables::{actor, level, spawn_notify};

/// References to destroyed actors are cleared once there are this many.
const DEATHS_BETWEEN_COLLECTIONS: usize = 128;
/// Some 50 times the largest real level. It stops a script that spawns without end.
const MOST_ACTORS: usize = 250_000;

/// What `Spawn` is asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Birth {
    pub(crate) class: ClassId,
    pub(crate) owner: Obj,
    pub(crate) instigator: Obj,
    /// None for the class's name.
    pub(crate) tag: Name,
    pub(crate) location: Vec3,
    pub(crate) rotation: Rotator,
}

impl Engine {
    fn staged_components(&self, object: Obj) -> Components {
        let mut components = Components::default();
        for (field, binding) in BINDINGS.iter().enumerate() {
            (binding.stage)(&mut components, self.vm.staged_field(object, field).unwrap_or_default());
        }
        components
    }

    fn prefab(&mut self, class: ClassId) -> Rc<Prefab> {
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
            (Kind::WAYPOINT, known.waypoint.class),
            (Kind::PATH_MANAGER, known.path_manager.class),
            (Kind::PATH_POINT, known.path_point.class),
            (Kind::EMITTER, known.particles.class),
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

    /// Makes entities of a map's actors, in the order given, where they were stored and with no events.
    pub(crate) fn adopt(&mut self, objects: &[Obj]) {
        for &object in objects {
            self.vm.load(object);
            let (mut values, prefab) =
                (self.staged_components(object), self.prefab(self.vm.class_of(object)));
            // The editor leaves this set on everything that it moved, which would cost each a bundle.
            if values.status.is_static && !self.has_begun_play {
                values.stride = prefab.components.stride;
            }
            self.vm.hand_over(object);
            self.actors.add(object, prefab, &values);
        }
        objects.iter().for_each(|&actor| self.introduce(actor));
    }

    /// Makes an actor and runs its start-up events. `None` if it cannot be, destroys itself in them, or
    /// refuses to encroach on what is there.
    pub(crate) fn spawn(&mut self, birth: Birth) -> Option<Obj> {
        let class = birth.class;
        if !self.vm.derives(class, self.variables.actor.class) || self.vm.is_abstract(class) {
            return None;
        }
        if self.actors.slots.len() >= MOST_ACTORS {
            self.vm.fail(format!("the level would have more than {MOST_ACTORS} actors"));
            return None;
        }
        let prefab = self.prefab(class);
        let mut values = prefab.components;
        if values.status.is_static || values.status.is_permanent {
            return None;
        }
        values.collision = self.fit_collision_to_mesh(values.collision, values.look);
        let mut location = birth.location;
        let extent = values.collision.cylinder_extent();
        if (values.collision.with_world || values.collision.when_placing) && !self.fits(location, extent) {
            location = self.find_spot(Obj::NONE, location, extent)?;
        }
        (values.location, values.rotation) = (Location(location), Rotation(birth.rotation));
        values.stride.start = location;
        values.region = Region { zone: self.map.info, leaf: -1, number: 0 };

        let new = self.vm.new_hosted_object(class);
        self.vm.set_outer(new, self.map.outer);
        self.actors.add(new, prefab, &values);
        self.introduce(new);
        self.link_to_level(new, values.region);
        self.write(new, actor::TAG, self.vm.class_name(class));
        self.write(new, actor::INSTIGATOR, birth.instigator);
        self.trace(new, |_| format!("is spawned at {location:.2}"));
        self.start_emitter(new);
        self.set_owner(new, birth.owner);
        let new = self.begin(new)?;
        // Last, so the start-up events see the class's name, and cannot change the tag that was asked for.
        if !birth.tag.is_none() {
            self.write(new, actor::TAG, birth.tag);
        }
        Some(new)
    }

    fn begin(&mut self, new: Obj) -> Option<Obj> {
        let send = |engine: &mut Self, signal| {
            engine.send(new, signal, ());
            engine.is_alive(new).then_some(())
        };
        [events::SPAWNED, events::PRE_BEGIN_PLAY, events::BEGIN_PLAY]
            .into_iter()
            .try_for_each(|signal| send(self, signal))?;
        self.update_zones(new);
        self.is_alive(new).then_some(())?;
        send(self, events::POST_BEGIN_PLAY)?;
        if !self.may_encroach(new, self.location(new), self.rotation(new), Touches::Skip) {
            self.destroy(new);
            return None;
        }
        send(self, events::SET_INITIAL_STATE)?;
        self.settle_at_start(new);
        let announced = self.announce(new);
        self.is_alive(announced).then_some(announced)
    }

    /// Each `SpawnNotify` may put another actor in the new one's place.
    fn announce(&mut self, mut new: Obj) -> Obj {
        let mut listener = self.read(self.map.info, level::SPAWN_NOTIFY);
        for _ in 0..self.actors.slots.len() {
            if !self.is_actor(listener) {
                break;
            }
            let wanted = self.vm.as_class(self.read(listener, spawn_notify::ACTOR_CLASS));
            if wanted.is_some_and(|class| self.vm.is_a(new, class))
                && let Some(reply) = self.send(listener, events::SPAWN_NOTIFICATION, (new,))
            {
                new = self.vm.result(reply);
            }
            listener = self.read(listener, spawn_notify::NEXT);
        }
        new
    }

    /// Returns false for an actor that may not be destroyed. The script that is running goes on.
    pub(crate) fn destroy(&mut self, actor: Obj) -> bool {
        let status = self.get::<Status>(actor);
        if status.is_static || status.is_permanent {
            return false;
        }
        if self.actors.record(actor).presence != Presence::Alive {
            return true;
        }
        self.trace(actor, |_| "is destroyed".to_owned());
        self.set_presence(actor, Presence::Ending);
        if self.vm.state_name(actor).is_some() {
            self.send(actor, events::END_STATE, ());
        }
        self.set_presence(actor, Presence::Deleted);
        self.set_base(actor, Obj::NONE);
        self.update_grid(actor);
        self.send(actor, events::DESTROYED, ());
        self.end_all_touches(actor);
        self.close_channels(actor);
        self.send(self.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
        self.dependants::<Owner>(actor).into_iter().for_each(|child| self.set_owner(child, Obj::NONE));
        self.dependants::<Base>(actor).into_iter().for_each(|rider| self.set_base(rider, Obj::NONE));

        self.leave_sounds_behind(actor);
        self.vm.stop_state_code(actor);
        self.bury(actor);
        true
    }

    /// Empties an actor's slot, with no event. It stays readable until references to it are cleared.
    pub(crate) fn bury(&mut self, actor: Obj) {
        let slot = self.actors.record(actor).slot as usize;
        self.set_presence(actor, Presence::Gone);
        self.actors.slots[slot] = Obj::NONE;
        self.actors.awake.set(slot, false);
        self.actors.mark_rosters(actor, false);
        self.actors.destroyed.push(actor);
        self.update_grid(actor);
    }

    fn set_presence(&mut self, actor: Obj, presence: Presence) {
        self.actors.change_record(actor, |record| record.presence = presence);
    }

    /// Between ticks, when it is due: clears references to destroyed actors and frees what is unreachable.
    pub(crate) fn collect_garbage(&mut self) {
        let clears = self.actors.destroyed.len() >= DEATHS_BETWEEN_COLLECTIONS;
        if clears {
            self.forget_destroyed();
        }
        if clears || self.vm.wants_collection() {
            let actors = self.actors.all().chain(self.actors.destroyed.iter().copied());
            let outside = [self.player.viewport, self.player.console, self.player.canvas];
            self.vm.collect(actors.chain(outside).chain(self.made.recipes.iter().map(|made| made.0)));
        }
    }

    fn forget_destroyed(&mut self) {
        self.name_timed_actors(true);
        let living: Vec<Obj> = self.actors.all().collect();
        let destroyed = std::mem::take(&mut self.actors.destroyed);
        for &actor in &destroyed {
            self.set(actor, Owner::default());
            self.set(actor, Base::default());
        }
        for &actor in &living {
            let kept = |engine: &Self, other: Obj| if engine.is_alive(other) { other } else { Obj::NONE };
            self.set(actor, Owner(kept(self, self.get::<Owner>(actor).0)));
            self.set(actor, Base(kept(self, self.get::<Base>(actor).0)));
            self.set(actor, Touching(self.get::<Touching>(actor).0.map(|other| kept(self, other))));
            let look = self.get::<Look>(actor);
            self.set(actor, Look { shadow: kept(self, look.shadow), ..look });
        }
        for actor in destroyed {
            let record = std::mem::replace(&mut self.actors.records[actor.index()], Record::NONE);
            _ = self.actors.world.despawn(record.entity);
            self.vm.doom(actor);
            if actor == self.player.pawn {
                self.player.pawn = Obj::NONE;
            }
        }
        self.actors.reorder(living);
    }
}
