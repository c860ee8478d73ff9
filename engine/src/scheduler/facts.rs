//! What a scheduler may ask about an actor. All of it only reads, and is the same after a snapshot is resumed.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::Bounds;

use super::level::{Actor, Level};
use crate::components::{
    Acceleration, Animation, Base, Collision, Component, DesiredRotation, Display, LifeSpan, Location, Owner,
    Physics, Region, Rotation, RotationRate, Timer, Velocity,
};
use crate::level::LevelState;

/// One of the [`components`](crate::components) that a scheduler can [`get`](Level::get).
pub trait Readable: Copy {
    #[doc(hidden)]
    fn read(level: &Level, actor: Actor) -> Self;
}

macro_rules! readable {
    ($($type:ty),+) => {
        $(impl Readable for $type {
            #[inline]
            fn read(level: &Level, actor: Actor) -> Self {
                level.state().get(actor.0)
            }
        })+
    };
}

readable!(Location, Rotation, Velocity, Acceleration, DesiredRotation, RotationRate);
readable!(Physics, Collision, Animation, Timer, LifeSpan);

impl Level<'_> {
    /// A copy of one of an actor's components.
    #[inline]
    pub fn get<C: Readable>(&self, actor: Actor) -> C {
        C::read(self, actor)
    }

    /// An actor's `Location`.
    #[inline]
    pub fn location(&self, actor: Actor) -> Vec3 {
        self.state().location(actor.0)
    }

    /// An actor's name, such as `Pupil0`.
    pub fn name(&self, actor: Actor) -> String {
        self.state().vm.object_name(actor.0)
    }

    /// The name of an actor's class, without its package.
    pub fn class(&self, actor: Actor) -> &str {
        let vm = &self.state().vm;
        vm.name_text(vm.class_name(vm.class_of(actor.0)))
    }

    /// Script's `IsA`: whether an actor's class, or an ancestor of it, has this name.
    pub fn is_a(&self, actor: Actor, class: &str) -> bool {
        let vm = &self.state().vm;
        vm.known_name(class).is_some_and(|class| vm.is_named_class(actor.0, class))
    }

    /// An actor's `Owner`.
    pub fn owner(&self, actor: Actor) -> Option<Actor> {
        self.linked::<Owner>(actor, |owner| owner.0)
    }

    /// The actor that this one stands on or is attached to. Standing on the level itself gives `None`.
    pub fn base(&self, actor: Actor) -> Option<Actor> {
        self.linked::<Base>(actor, |base| base.0).filter(|base| base.0 != self.state().map.info)
    }

    /// The box around an actor's collision shape.
    pub fn bounds(&self, actor: Actor) -> Bounds {
        let bounds = self.state().shape(actor.0).bounds();
        Bounds { min: bounds.min(), max: bounds.max() }
    }

    /// The number of the zone that an actor is in, below 64. Zone 0 is outside the world.
    pub fn zone(&self, actor: Actor) -> u8 {
        self.state().get::<Region>(actor.0).zone_number
    }

    /// The other colliding actors whose bounds come within about `distance` of this one's, in slot order.
    pub fn neighbours(&self, actor: Actor, distance: f32) -> Vec<Actor> {
        let state = self.state();
        let near = state.actors_near(state.shape(actor.0).bounds().grown(Vec3::splat(distance)));
        near.into_iter().filter(|&other| other != actor.0).map(Actor).collect()
    }

    /// Whether an actor's place says anything about its work, because it can be seen there or it moves.
    ///
    /// The game's rules, a cutscene, a trigger and a carried item have no place in this sense. They act on the whole
    /// level from wherever they happen to be.
    pub fn has_place(&self, actor: Actor) -> bool {
        let Display { hidden, draw_type, .. } = self.state().get(actor.0);
        !hidden && draw_type != Display::NONE || self.get::<Physics>(actor) != Physics::NONE
    }

    fn linked<C: Component>(&self, actor: Actor, link: fn(C) -> Obj) -> Option<Actor> {
        Some(link(self.state().get(actor.0))).filter(|&other| self.state().is_alive(other)).map(Actor)
    }

    #[inline(always)]
    fn state(&self) -> &LevelState {
        &self.engine.level
    }
}
