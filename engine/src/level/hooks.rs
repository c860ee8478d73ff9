//! What follows from a change of a component.
//!
//! Hooks keep the derived state in step: each actor's `Stages`, the actor sets, the broad phase, and the reverse
//! look-ups of `Owner` and `Base`. So a script's write to `Physics` wakes its actor, with no system polling for it.

use wandwork_script::Obj;

use super::actor_sets::ActorSet;
use super::{LevelState, events};
use crate::components::{
    Acceleration, AmbientSound, Animation, Base, BodyRegions, Collision, Component, DesiredRotation, Display,
    Gait, Kind, LifeSpan, Light, Location, MaxSpeed, MoveTimer, NotifyGap, OldLocation, Owner, PawnTimers,
    PendingTouch, Physics, Region, Rotation, RotationRate, SkelAnim, Stages, Steering, TickFlags, Timer,
    Touching, Velocity, Weapon,
};

/// A component, with what must happen when its value changes.
pub(crate) trait Hook: Component {
    /// Is called on the new value after it has been stored, and only if it differs from the old one. Runs no
    /// script.
    #[inline(always)]
    fn changed(self, _old: Self, _: &mut LevelState, _: Obj) {}
}

macro_rules! hooks {
    ($($type:ty => |$new:pat_param, $old:pat_param, $level:ident, $actor:ident| $body:expr;)+) => {
        $(impl Hook for $type {
            #[inline]
            fn changed(self, $old: Self, $level: &mut LevelState, $actor: Obj) {
                let $new = self;
                $body
            }
        })+
    };
}

hooks! {
    Location => |Location(new), _, level, actor| level.shift_in_grid(actor, new);
    Rotation => |_, _, level, actor| level.turn_in_grid(actor);
    Collision => |_, _, level, actor| {
        level.update_grid(actor);
        level.review_ties(actor);
    };
    Touching => |_, _, level, actor| level.review_ties(actor);
    PendingTouch => |_, _, level, actor| level.review_ties(actor);
    Display => |new, _, level, actor| {
        let is_drawable = !new.hidden && matches!(new.draw_type, Display::SPRITE | Display::MESH | Display::SPRITE_ONCE);
        level.actors.enlist(actor, ActorSet::Drawables, is_drawable);
        level.actors.enlist(actor, ActorSet::Shadowed, is_drawable && !new.shadow.is_none());
        if is_drawable && new.draw_type == Display::MESH {
            // A visible mesh is loaded at once, so that a fault in it is recorded as a missing asset with or without
            // frames. Loading also interns its names, which settles their spelling.
            level.mesh(new.mesh);
        }
        level.update_grid(actor);
    };
    AmbientSound => |AmbientSound(new), _, level, actor| level.actors.enlist(actor, ActorSet::Ambient, !new.is_none());
    Light => |_, _, level, actor| level.actors.enlist(actor, ActorSet::Lights, true);
    Physics => |new, _, level, actor| {
        level.actors.need(actor, Stages::PHYSICS, new != Physics::NONE);
        level.actors.need(actor, Stages::STASIS, level.may_fall_into_stasis(actor));
    };
    Timer => |new, _, level, actor| level.actors.need(actor, Stages::TIMER, new.rate > 0.0);
    LifeSpan => |new, _, level, actor| level.actors.need(actor, Stages::LIFE_SPAN, new.0 != 0.0);
    Animation => |new, _, level, actor| {
        level.actors.need(actor, Stages::ANIMATE, new.rate != 0.0 || new.tween_rate != 0.0);
        level.actors.need(actor, Stages::ROOT_MOTION, new.anim_move);
    };
    TickFlags => |new, _, level, actor| {
        level.actors.change_record(actor, |record| record.is_static = new.is_static);
        level.actors.need(actor, Stages::STASIS, level.may_fall_into_stasis(actor));
        level.actors.review_sleep(actor);
    };
    Owner => |Owner(new), Owner(old), level, actor| {
        level.actors.need(actor, Stages::OWNED, !new.is_none());
        level.relink::<Owner>(actor, old, new);
    };
    Base => |Base(new), Base(old), level, actor| {
        level.relink::<Base>(actor, old, new);
        level.review_ties(old);
        level.review_ties(new);
    };
}

macro_rules! no_hooks {
    ($($type:ty),+) => {
        $(impl Hook for $type {})+
    };
}

no_hooks!(Region, Velocity, Acceleration, DesiredRotation, RotationRate, OldLocation, MaxSpeed);
no_hooks!(SkelAnim, NotifyGap);
no_hooks!(Gait, Steering, BodyRegions, MoveTimer, PawnTimers, Weapon);

impl LevelState {
    /// Runs the hooks for an actor that has just got its components.
    pub(crate) fn on_add(&mut self, actor: Obj) {
        fn run<C: Hook>(level: &mut LevelState, actor: Obj) {
            level.get::<C>(actor).changed(C::default(), level, actor);
        }
        run::<TickFlags>(self, actor);
        run::<Physics>(self, actor);
        run::<Timer>(self, actor);
        run::<LifeSpan>(self, actor);
        run::<Animation>(self, actor);
        run::<Owner>(self, actor);
        run::<Base>(self, actor);
        run::<Display>(self, actor);
        run::<AmbientSound>(self, actor);
        self.actors.enlist(actor, ActorSet::Lights, self.get::<Light>(actor).light_type != 0);
        self.actors.need(actor, Stages::PAWN, self.is(actor, Kind::PAWN));
        self.actors.need(actor, Stages::PLAYER, self.is(actor, Kind::PLAYER_PAWN));
        self.actors.need(actor, Stages::PATH, self.is(actor, Kind::PATH_MANAGER));
        self.actors.need(actor, Stages::EFFECT, self.is(actor, Kind::EMITTER | Kind::WIND));
        self.actors.need(actor, Stages::CHANNELS, !self.channels(actor).is_empty());
        for (actor_set, kind) in [
            (ActorSet::Pawns, Kind::PAWN),
            (ActorSet::NavigationPoints, Kind::NAVIGATION_POINT),
            (ActorSet::Emitters, Kind::EMITTER),
            (ActorSet::Winds, Kind::WIND),
        ] {
            self.actors.enlist(actor, actor_set, self.is(actor, kind));
        }
        self.review_script_stages(actor);
        self.review_ties(actor);
    }

    /// Whether the actor has `bStasis`, and is at rest or has `bForceStasis` (docs/movement.md, "A tick").
    pub(crate) fn may_fall_into_stasis(&self, actor: Obj) -> bool {
        let TickFlags { stasis, force_stasis, .. } = self.get(actor);
        stasis && (force_stasis || matches!(self.get(actor), Physics::NONE | Physics::ROTATING))
    }

    /// Updates the two bits that say what else an actor's moves concern.
    fn review_ties(&mut self, actor: Obj) {
        let collision = self.get::<Collision>(actor);
        let is_entangled = !collision.movable
            || collision.collide_actors && collision.collide_type != Collision::ALIGNED_CYLINDER
            || self.is(actor, Kind::BRUSH)
            || !self.get::<PendingTouch>(actor).0.is_none()
            || self.has_any_dependant::<Base>(actor);
        let Collision { collide_world, collide_actors, block_actors, block_players, .. } = collision;
        let collides = collide_world || collide_actors || block_actors || block_players;
        self.actors.need(actor, Stages::ENTANGLED, is_entangled);
        self.actors.need(
            actor,
            Stages::SOLID,
            collides || self.get::<Touching>(actor) != Touching::default(),
        );
    }

    /// Updates the two stages that depend on an actor's script state: whether it handles `Tick`, and whether it has
    /// state code to run.
    pub(crate) fn review_script_stages(&mut self, object: Obj) {
        if self.is_actor(object) {
            let ticks = self.vm.handles(object, self.event(events::TICK));
            self.actors.need(object, Stages::TICK, ticks);
            self.actors.need(object, Stages::STATE_CODE, self.vm.has_state_code(object));
        }
    }
}
