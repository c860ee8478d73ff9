//! What follows from a change of a component: the stage mask, the broad phase and the reverse look-ups.

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::components::*;
use super::{Kind, Roster, Stages};
use crate::engine::Engine;
use crate::events;

pub(crate) trait Hook: Sized {
    /// Called with the new value, once that is stored.
    #[inline(always)]
    fn changed(self, _old: Self, _: &mut Engine, _: Obj) {}
}

macro_rules! hooks {
    ($($type:ty => |$new:pat_param, $old:pat_param, $engine:ident, $actor:ident| $body:expr;)+) => {
        $(impl Hook for $type {
            #[inline]
            fn changed(self, $old: Self, $engine: &mut Engine, $actor: Obj) {
                let $new = self;
                $body
            }
        })+
    };
}

hooks! {
    Location => |Location(new), Location(old), engine, actor| engine.shift_in_grid(actor, old, new);
    Rotation => |_, _, engine, actor| engine.turn_in_grid(actor);
    Collision => |_, _, engine, actor| engine.update_grid(actor);
    Look => |new, _, engine, actor| {
        let is_figure = !new.is_hidden && matches!(new.draw_type, Look::SPRITE | Look::MESH | Look::SPRITE_ONCE);
        engine.actors.enlist(actor, Roster::Figures, is_figure);
        engine.actors.enlist(actor, Roster::Shadowed, is_figure && !new.shadow.is_none());
        if is_figure && new.draw_type == Look::MESH {
            // Not when it is first drawn, since loading settles how its names are spelled.
            engine.mesh(new.mesh);
        }
        engine.update_grid(actor);
    };
    Ambience => |Ambience(new), _, engine, actor| engine.actors.enlist(actor, Roster::Ambient, !new.is_none());
    Light => |_, _, engine, actor| engine.actors.enlist(actor, Roster::Lights, true);
    Physics => |new, _, engine, actor| engine.actors.need(actor, Stages::PHYSICS, new != Physics::NONE);
    Timer => |new, _, engine, actor| engine.actors.need(actor, Stages::TIMER, new.period > 0.0);
    LifeSpan => |new, _, engine, actor| engine.actors.need(actor, Stages::LIFE_SPAN, new.0 != 0.0);
    Animation => |new, _, engine, actor| {
        engine.actors.need(actor, Stages::ANIMATE, new.rate != 0.0 || new.tween_rate != 0.0);
        engine.actors.need(actor, Stages::ROOT_MOTION, new.moves_root);
    };
    Status => |new, _, engine, actor| {
        engine.actors.change_record(actor, |record| record.is_static = new.is_static);
        if !new.is_static {
            engine.actors.set_extra(actor, Dynamic(actor));
        }
        engine.actors.need(actor, Stages::STASIS, new.may_rest);
        engine.actors.review_sleep(actor);
    };
    Owner => |Owner(new), Owner(old), engine, actor| {
        engine.actors.need(actor, Stages::OWNED, !new.is_none());
        engine.relink::<Owner>(actor, old, new);
    };
    Base => |Base(new), Base(old), engine, actor| engine.relink::<Base>(actor, old, new);
}

impl Hook for Region {}
impl Hook for Velocity {}
impl Hook for Acceleration {}
impl Hook for DesiredRotation {}
impl Hook for Spin {}
impl Hook for Stride {}
impl Hook for Touching {}

/// The actors whose `R` is this one, in no particular order.
struct Dependants<R>(SmallVec<[Obj; 4]>, std::marker::PhantomData<R>);

impl Engine {
    /// Runs the hooks for an actor that has just got its components.
    pub(super) fn introduce(&mut self, actor: Obj) {
        fn run<C: Component>(engine: &mut Engine, actor: Obj) {
            engine.get::<C>(actor).changed(C::default(), engine, actor);
        }
        let hooks = [run::<Status>, run::<Physics>, run::<Timer>, run::<LifeSpan>, run::<Animation>];
        for hook in hooks.into_iter().chain([run::<Owner> as fn(&mut _, _), run::<Base>, run::<Look>]) {
            hook(self, actor);
        }
        run::<Ambience>(self, actor);
        self.actors.enlist(actor, Roster::Lights, self.get::<Light>(actor).kind != 0);
        self.actors.need(actor, Stages::PAWN, self.is(actor, Kind::PAWN));
        self.actors.need(actor, Stages::PATH, self.is(actor, Kind::PATH_MANAGER));
        self.actors.need(actor, Stages::EFFECT, self.is(actor, Kind::EMITTER | Kind::WIND));
        self.actors.need(actor, Stages::CHANNELS, !self.channels(actor).is_empty());
        for (roster, kind) in
            [(Roster::Pawns, Kind::PAWN), (Roster::Emitters, Kind::EMITTER), (Roster::Winds, Kind::WIND)]
        {
            self.actors.enlist(actor, roster, self.is(actor, kind));
        }
        self.review_script_stages(actor);
    }

    pub(crate) fn review_script_stages(&mut self, object: Obj) {
        if self.is_actor(object) {
            let ticks = self.vm.handles(object, self.event(events::TICK));
            self.actors.need(object, Stages::TICK, ticks);
            self.actors.need(object, Stages::STATE_CODE, self.vm.has_state_code(object));
        }
    }

    /// Nothing asks who stands on the world, and most actors do.
    fn relink<R: Component>(&mut self, actor: Obj, old: Obj, new: Obj) {
        self.actors.change_record(new, |record| record.has_dependants = true);
        let [old, new] = [old, new].map(|other| {
            let is_world =
                other == self.map.info && std::any::TypeId::of::<R>() == std::any::TypeId::of::<Base>();
            (self.is_actor(other) && !is_world).then(|| self.actors.record(other).entity)
        });
        let world = &mut self.actors.world;
        if let Some(Ok(dependants)) = old.map(|old| world.query_one_mut::<&mut Dependants<R>>(old)) {
            dependants.0.retain(|other| *other != actor);
        }
        let Some(new) = new else { return };
        match world.query_one_mut::<&mut Dependants<R>>(new) {
            Ok(dependants) => dependants.0.push(actor),
            Err(_) => {
                _ = world.insert_one(new, Dependants::<R>([actor][..].into(), std::marker::PhantomData))
            }
        }
    }

    /// The living actors whose `Owner` or `Base` this one is, in slot order.
    #[inline]
    pub(crate) fn dependants<R: Component>(&self, actor: Obj) -> SmallVec<[Obj; 4]> {
        let record = self.actors.record(actor);
        let found = record.has_dependants.then(|| self.actors.world.get::<&Dependants<R>>(record.entity));
        let Some(Ok(dependants)) = found else { return SmallVec::new() };
        let mut living: SmallVec<[Obj; 4]> =
            dependants.0.iter().copied().filter(|&other| self.is_alive(other)).collect();
        living.sort_unstable_by_key(|&other| self.actors.record(other).slot);
        living
    }
}
