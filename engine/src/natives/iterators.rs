//! The iterators of `foreach` over actors.
//!
//! Each is called once for every pass of the loop, and keeps its place in a [`Cursor`]. It looks for its next actor
//! in the live level, so the loop's body may spawn and destroy. After the last actor, the loop's variable is None.

#![allow(clippy::too_many_arguments, reason = "they are the script functions'")]

use glam::Vec3;
use wandwork_script::{Array, ClassId, Cursor, Name, Native, Obj, Out, native};

use crate::components::{Base, Collision, Display, Touching};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{Aabb, LevelState, Sweep};

pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "AllActors", all_actors),
    native!("Actor", "ChildActors", child_actors),
    native!("Actor", "BasedActors", based_actors),
    native!("Actor", "TouchingActors", touching_actors),
    native!("Actor", "RadiusActors", radius_actors),
    native!("Actor", "VisibleActors", visible_actors),
    native!("Actor", "VisibleCollidingActors", visible_colliding_actors),
    native!("Actor", "TraceActors", trace_actors),
    native!("ZoneInfo", "ZoneActors", zone_actors),
];

/// Retail's `VisibleCollidingActors` uses this radius if it is given zero or none.
const DEFAULT_COLLIDING_RADIUS: f32 = 1000.0;

/// The class to iterate over. None stands for `Actor`.
fn wanted_class(level: &mut LevelState, class: Obj) -> ClassId {
    level.vm.as_class(class).unwrap_or(level.variables.actor.class)
}

/// Yields the next actor in slot order that is of the class and passes the test.
#[inline]
fn next(
    engine: &mut Engine,
    cursor: Cursor,
    class: Obj,
    item: Out<Obj>,
    test: impl Fn(&Engine, Obj) -> bool,
) -> bool {
    let class = wanted_class(&mut engine.level, class);
    let mut rest = engine.level.actors.slots().iter().zip(0..).skip(cursor.get::<u32>() as usize);
    let found = rest.find(|&(&actor, _)| {
        engine.level.vm.is_a(actor, class) && engine.level.is_alive(actor) && test(engine, actor)
    });
    cursor.set(found.map_or(u32::MAX, |(_, slot): (_, u32)| slot + 1));
    !item.set(found.map_or(Obj::NONE, |(&actor, _)| actor)).is_none()
}

fn all_actors(engine: &mut Engine, _: Obj, cursor: Cursor, class: Obj, item: Out<Obj>, tag: Name) -> bool {
    next(engine, cursor, class, item, |engine, actor| {
        tag.is_none() || engine.level.read(actor, actor::TAG) == tag
    })
}

fn child_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    next(engine, cursor, class, item, |engine, actor| engine.level.is_owned_by(actor, this))
}

fn based_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    next(engine, cursor, class, item, |engine, actor| engine.level.get::<Base>(actor).0 == this)
}

fn zone_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    next(engine, cursor, class, item, |engine, actor| engine.level.zone(actor) == this)
}

/// Each actor's own `CollisionRadius` is added to the range. The sources disagree on that (docs/movement.md).
fn radius_actors(
    engine: &mut Engine,
    this: Obj,
    cursor: Cursor,
    class: Obj,
    item: Out<Obj>,
    radius: f32,
    centre: Option<Vec3>,
) -> bool {
    let centre = centre.unwrap_or_else(|| engine.level.location(this));
    next(engine, cursor, class, item, |engine, actor| {
        engine.level.location(actor).distance(centre) <= radius + engine.level.get::<Collision>(actor).radius
    })
}

/// A radius of zero means no limit.
fn visible_actors(
    engine: &mut Engine,
    this: Obj,
    cursor: Cursor,
    class: Obj,
    item: Out<Obj>,
    radius: f32,
    centre: Option<Vec3>,
) -> bool {
    let centre = centre.unwrap_or_else(|| engine.level.location(this));
    next(engine, cursor, class, item, |engine, actor| {
        let location = engine.level.location(actor);
        (radius == 0.0 || location.distance(centre) <= radius)
            && !engine.level.get::<Display>(actor).hidden
            && engine.level.is_in_sight(centre, location, [this, actor])
    })
}

/// The grid offers its actors in no order, so each call takes the lowest slot that has not been yielded.
fn visible_colliding_actors(
    engine: &mut Engine,
    this: Obj,
    cursor: Cursor,
    class: Obj,
    item: Out<Obj>,
    radius: f32,
    centre: Option<Vec3>,
    skips_hidden: bool,
    adds_their_radius: bool,
) -> bool {
    let centre = centre.unwrap_or_else(|| engine.level.location(this));
    let radius = if radius == 0.0 { DEFAULT_COLLIDING_RADIUS } else { radius };
    let (class, first_slot) = (wanted_class(&mut engine.level, class), cursor.get::<u32>());
    let is_wanted = |actor| {
        let theirs = engine.level.get::<Collision>(actor);
        theirs.collide_actors
            && engine.level.location(actor).distance(centre)
                <= radius + if adds_their_radius { theirs.radius } else { 0.0 }
            && !(skips_hidden && engine.level.get::<Display>(actor).hidden)
            && engine.level.is_in_sight(centre, engine.level.location(actor), [this, actor])
    };
    let (mut found, mut found_slot) = (Obj::NONE, u32::MAX);
    engine.level.each_around(centre, radius, |actor| {
        let slot = engine.level.actors.record(actor).slot;
        if (first_slot..found_slot).contains(&slot)
            && engine.level.vm.is_a(actor, class)
            && engine.level.is_alive(actor)
            && is_wanted(actor)
        {
            (found, found_slot) = (actor, slot);
        }
    });
    cursor.set(found_slot.saturating_add(1));
    !item.set(found).is_none()
}

fn touching_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    let class = wanted_class(&mut engine.level, class);
    let mut rest =
        engine.level.get::<Touching>(this).0.into_iter().zip(0_u32..).skip(cursor.get::<u32>() as usize);
    let found = rest.find(|&(actor, _)| engine.level.is_alive(actor) && engine.level.vm.is_a(actor, class));
    cursor.set(found.map_or(u32::MAX, |(_, index)| index + 1));
    !item.set(found.map_or(Obj::NONE, |(actor, _)| actor)).is_none()
}

/// Retail yields every hit whatever class was asked for, and leaves out an actor that contains the start.
fn trace_actors(
    engine: &mut Engine,
    this: Obj,
    cursor: Cursor,
    _class: Obj,
    item: Out<Obj>,
    location: Out<Vec3>,
    normal: Out<Vec3>,
    end: Vec3,
    start: Option<Vec3>,
    extent: Vec3,
) -> bool {
    let (mut hits, done): (Array, u32) = cursor.get();
    // The trace is made once, at the first call, and the cursor keeps its hits.
    if hits.is_none() {
        let sweep = Sweep { start: start.unwrap_or_else(|| engine.level.location(this)), end, extent };
        let at_start = Aabb { centre: sweep.start, extent };
        let found = engine
            .level
            .all_hits(Obj::NONE, sweep, true, true, |actor| !engine.level.shape(actor).overlaps(at_start));
        hits = engine
            .level
            .vm
            .scratch_array(found.iter().map(|hit| (hit.actor, [sweep.at(hit.time), hit.normal])));
    }
    let mut rest = engine.level.vm.elements::<(Obj, [Vec3; 2])>(hits).zip(0_u32..).skip(done as usize);
    let found = rest.find(|&((actor, _), _)| engine.level.is_alive(actor));
    cursor.set((hits, found.map_or(u32::MAX, |(_, index)| index + 1)));
    if let Some(((_, [at, facing]), _)) = found {
        location.set(at);
        normal.set(facing);
    }
    !item.set(found.map_or(Obj::NONE, |((actor, _), _)| actor)).is_none()
}
