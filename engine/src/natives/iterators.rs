//! The iterators of `foreach` over actors.
//!
//! Each is called once for every pass of the loop, and keeps its place in a [`Cursor`]. It looks for its next actor
//! in the live level, so the loop's body may spawn and destroy. After the last actor, the loop's variable is None.

#![allow(clippy::too_many_arguments, reason = "they are the script functions'")]

use std::ops::Range;

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::{Array, ClassId, Cursor, Name, Native, Obj, Out, native};

use crate::components::{Base, Collision, Display, Touching};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{Aabb, LevelState, Sweep, work};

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

/// The first actor in these slots that is of the class and passes the test.
#[inline]
fn scan(level: &LevelState, slots: Range<usize>, class: ClassId, test: impl Fn(Obj) -> bool) -> Option<Obj> {
    let all = level.actors.slots();
    let actors = &all[slots.start.min(all.len())..slots.end.min(all.len())];
    let found =
        actors.iter().position(|&actor| level.vm.is_a(actor, class) && level.is_alive(actor) && test(actor));
    level.vm.charge(work::GLANCE * found.unwrap_or(actors.len()));
    found.map(|index| actors[index])
}

/// Wraps a test that reads an actor's components, so that it counts toward the runaway limit.
fn looking(level: &LevelState, test: impl Fn(Obj) -> bool) -> impl Fn(Obj) -> bool {
    move |actor| {
        level.vm.charge(work::LOOK);
        test(actor)
    }
}

/// The slot at which the search goes on after this result.
fn slot_after(level: &LevelState, found: Option<Obj>) -> u32 {
    found.map_or(u32::MAX, |actor| level.actors.record(actor).slot + 1)
}

/// Yields the next actor in slot order that is of the class and passes the test.
#[inline]
fn next(
    level: &LevelState,
    cursor: Cursor,
    class: ClassId,
    item: Out<Obj>,
    test: impl Fn(Obj) -> bool,
) -> bool {
    let found = scan(level, cursor.get::<u32>() as usize..usize::MAX, class, test);
    cursor.set(slot_after(level, found));
    !item.set(found.unwrap_or_default()).is_none()
}

/// Like [`next`], where `offer` can list some candidates, in any order, that include all who would pass the test.
///
/// The loop's body may change who they are, so the list cannot be kept. Making it for each of many results would be
/// quadratic, so as many slots as there were candidates are tried first. A whole loop thus costs the lesser of a pass
/// over the level and the square of its candidates.
fn next_among(
    level: &LevelState,
    cursor: Cursor,
    class: ClassId,
    item: Out<Obj>,
    offer: impl FnOnce(&mut dyn FnMut(Obj)),
    test: impl Fn(Obj) -> bool,
) -> bool {
    let (start, mut offered): (u32, u32) = cursor.get();
    let end = start.saturating_add(offered);
    let mut found = scan(level, start as usize..end as usize, class, &test);
    if found.is_none() && (end as usize) < level.actors.slots().len() {
        let mut later = SmallVec::<[(u32, Obj); 16]>::new();
        offered = 0;
        offer(&mut |actor| {
            offered += 1;
            let slot = level.actors.record(actor).slot;
            if slot >= end && level.vm.is_a(actor, class) && level.is_alive(actor) {
                later.push((slot, actor));
            }
        });
        level.vm.charge(work::LOOK * offered as usize);
        later.sort_unstable_by_key(|&(slot, _)| slot);
        found = later.into_iter().map(|(_, actor)| actor).find(|&actor| test(actor));
    }
    cursor.set((slot_after(level, found), offered));
    !item.set(found.unwrap_or_default()).is_none()
}

fn all_actors(engine: &mut Engine, _: Obj, cursor: Cursor, class: Obj, item: Out<Obj>, tag: Name) -> bool {
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    next(level, cursor, class, item, |actor| tag.is_none() || level.read(actor, actor::TAG) == tag)
}

fn child_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    let is_child = looking(level, |actor| level.is_owned_by(actor, this));
    if !level.is_actor(this) {
        return next(level, cursor, class, item, is_child);
    }
    next_among(level, cursor, class, item, |visit| level.each_descendant(this, visit), is_child)
}

fn based_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    let is_rider = looking(level, |actor| level.get::<Base>(actor).0 == this);
    // The actors that stand on the level itself are not listed.
    if this == level.map.info || !level.is_actor(this) {
        return next(level, cursor, class, item, is_rider);
    }
    next_among(level, cursor, class, item, |visit| level.each_dependant::<Base>(this, visit), is_rider)
}

fn zone_actors(engine: &mut Engine, this: Obj, cursor: Cursor, class: Obj, item: Out<Obj>) -> bool {
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    next(level, cursor, class, item, looking(level, |actor| level.zone(actor) == this))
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
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    let is_near =
        |actor| level.location(actor).distance(centre) <= radius + level.get::<Collision>(actor).radius;
    next(level, cursor, class, item, looking(level, is_near))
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
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    let is_visible = |actor| {
        let location = level.location(actor);
        (radius == 0.0 || location.distance(centre) <= radius)
            && !level.get::<Display>(actor).hidden
            && level.is_in_sight(centre, location, [this, actor])
    };
    next(level, cursor, class, item, looking(level, is_visible))
}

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
    let (class, level) = (wanted_class(&mut engine.level, class), &engine.level);
    let is_visible = |actor| {
        let theirs = level.get::<Collision>(actor);
        theirs.collide_actors
            && level.location(actor).distance(centre)
                <= radius + if adds_their_radius { theirs.radius } else { 0.0 }
            && !(skips_hidden && level.get::<Display>(actor).hidden)
            && level.is_in_sight(centre, level.location(actor), [this, actor])
    };
    next_among(
        level,
        cursor,
        class,
        item,
        |visit| level.each_around(centre, radius, visit),
        looking(level, is_visible),
    )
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
    let hit_at =
        |index: u32| Some((engine.level.vm.element_at::<(Obj, [Vec3; 2])>(hits, index as usize)?, index));
    let mut rest = (done..u32::MAX).map_while(hit_at);
    let found = rest.find(|&((actor, _), _)| engine.level.is_alive(actor));
    cursor.set((hits, found.map_or(u32::MAX, |(_, index)| index + 1)));
    if let Some(((_, [at, facing]), _)) = found {
        location.set(at);
        normal.set(facing);
    }
    !item.set(found.map_or(Obj::NONE, |((actor, _), _)| actor)).is_none()
}
