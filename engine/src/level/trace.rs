//! Sweeps through the world and its actors, and the rules for which actor blocks which.
//!
//! The world is the level's BSP, for which docs/collision.md gives the rules. Nothing here moves an actor.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::{HitSurface, NodeMask};

use super::LevelState;
use super::grid::AabbA;
use super::query_timer::QueryKind;
use super::shape::{Aabb, Shape};
use crate::components::{Collision, Kind};

/// Retail tests actors as far as this many units past the hit on the world.
const PAST_WORLD: f32 = 5.0;
/// A hit on a mover that is flush with a wall, and within this many units of the wall's hit, is moved to this far
/// before it. So in retail a door wins over its wall.
const FLUSH_MOVER: f32 = 2.0;
/// A mover counts as flush with a wall if the cosine between their normals is above this. The tolerance is our
/// choice.
const FLUSH_COSINE: f32 = 0.999;
/// Retail tests no actors but movers if the world is hit within both this many units and `NEAR_HIT_TIME`.
const NEAR_HIT_DISTANCE: f32 = 30.0;
/// The fraction of the sweep that goes with `NEAR_HIT_DISTANCE`.
const NEAR_HIT_TIME: f32 = 0.01;
/// In retail, a surface is a floor if its normal's Z is above this, which is a slope of about 45 degrees.
const WALKABLE_NORMAL_Z: f32 = 0.7;
/// Retail takes a surface for a wall, and so perhaps the riser of a step, if its normal's Z is nearer to zero than
/// this.
const UPRIGHT_NORMAL_Z: f32 = 0.2;

/// Where a sweep was stopped. It is the counterpart of retail's `FCheckResult`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The fraction of the sweep that is free, from 0 to 1.
    pub(crate) time: f32,
    pub(crate) normal: Vec3,
    /// The actor that was hit. A hit on the world names the `LevelInfo`.
    pub(crate) actor: Obj,
    /// The details of a hit on a BSP, which the world and brushes have.
    pub(crate) on_model: Option<wandwork_world::Hit>,
}

impl Hit {
    pub(crate) fn on_model(hit: wandwork_world::Hit, actor: Obj) -> Self {
        Self { time: hit.time, normal: hit.normal, actor, on_model: Some(hit) }
    }

    /// Whether something could stand on what was hit.
    #[inline]
    pub(crate) fn is_walkable(&self) -> bool {
        self.normal.z > WALKABLE_NORMAL_Z
    }

    /// Whether what was hit is as steep as the riser of a step.
    #[inline]
    pub(crate) fn is_upright(&self) -> bool {
        self.normal.z.abs() < UPRIGHT_NORMAL_Z
    }
}

/// A box on its way from one point to another, or a line if it has no extent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
    pub(crate) extent: Vec3,
}

impl Sweep {
    pub(crate) fn line(start: Vec3, end: Vec3) -> Self {
        Self { start, end, extent: Vec3::ZERO }
    }

    #[inline]
    pub(crate) fn of(shape: Aabb, delta: Vec3) -> Self {
        Self { start: shape.centre, end: shape.centre + delta, extent: shape.extent }
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        let finite = |vector: Vec3| Vec3A::from(vector).is_finite_mask();
        (finite(self.start) & finite(self.end) & finite(self.extent)).all()
    }

    #[inline(always)]
    pub(crate) fn bounds(self) -> AabbA {
        let (start, end) = (Vec3A::from(self.start), Vec3A::from(self.end));
        AabbA { centre: (start + end) / 2.0, extent: (end - start).abs() / 2.0 + Vec3A::from(self.extent) }
    }

    #[inline]
    pub(crate) fn at(&self, time: f32) -> Vec3 {
        self.start + (self.end - self.start) * time
    }
}

bitflags::bitflags! {
    /// What a trace may stop at. The bits are those of retail's trace flags.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Layers: u8 {
        /// Actors that would block the source.
        const BLOCKERS = 1;
        const MOVERS = 2;
        const LEVEL = 4;
        const OTHER_ACTORS = 16;
        const SCENERY = Self::MOVERS.bits() | Self::LEVEL.bits();
        const SOLIDS = Self::SCENERY.bits() | Self::BLOCKERS.bits();
    }
}

pub(crate) type Hits = SmallVec<[Hit; 4]>;

impl LevelState {
    /// Every hit on the world, and on the actors that `wanted` accepts, nearest first. Ports retail's
    /// `ULevel::MultiLineCheck`. Without `with_actors`, the only actors tested are movers. `source` is never hit.
    #[inline(always)]
    pub(crate) fn all_hits(
        &self,
        source: Obj,
        sweep: Sweep,
        collide_world: bool,
        collide_actors: bool,
        wanted: impl Fn(Obj) -> bool,
    ) -> Hits {
        let world = self.world_hit(sweep, collide_world);
        let mut hits = Hits::new();
        self.add_hits(source, sweep, world, collide_actors, &wanted, &mut hits);
        hits
    }

    /// Sweeps the world alone, which is the first half of [`all_hits`](Self::all_hits).
    #[inline(always)]
    pub(crate) fn world_hit(
        &self,
        Sweep { start, end, extent }: Sweep,
        collide_world: bool,
    ) -> Option<wandwork_world::Hit> {
        let queries = &self.queries;
        if extent == Vec3::ZERO { &queries.lines } else { &queries.sweeps }.count();
        let is_asked = collide_world && Sweep { start, end, extent }.is_finite();
        if !is_asked {
            return None;
        }
        let kind = if extent == Vec3::ZERO { QueryKind::Line } else { QueryKind::Sweep };
        let _timing = queries.time(kind, Sweep { start, end, extent });
        self.patches.current().trace(&self.map.bsp, start, end, extent)
    }

    /// Whether the grid knows, without a search, that a sweep can meet no actor. That is true of most of a walking
    /// pawn's sweeps.
    #[inline(always)]
    pub(crate) fn is_alone(&self, source: Obj, sweep: Sweep) -> bool {
        self.grid.is_known_empty(source, sweep.bounds())
    }

    /// Adds the world's hit and those on actors to `hits`, and sorts them. This is the second half of
    /// [`all_hits`](Self::all_hits).
    pub(crate) fn add_hits(
        &self,
        source: Obj,
        sweep @ Sweep { start, end, extent }: Sweep,
        world: Option<wandwork_world::Hit>,
        mut collide_actors: bool,
        wanted: &dyn Fn(Obj) -> bool,
        hits: &mut Hits,
    ) {
        if !sweep.is_finite() {
            return;
        }
        let (mut fraction, mut length) = (1.0, 0.0);
        if let Some(world) = world {
            length = start.distance(end);
            fraction = (world.time + PAST_WORLD / length).at_most(1.0);
            collide_actors &= world.time * length >= NEAR_HIT_DISTANCE || world.time >= NEAR_HIT_TIME;
            hits.push(Hit::on_model(world, self.map.info));
        }
        let end = if fraction < 1.0 { sweep.at(fraction) } else { end };
        let _timing = self.queries.time_actors();
        self.grid.each_near(source, Sweep { end, ..sweep }.bounds(), !collide_actors, |actor, upright| {
            self.queries.actor_shapes.count();
            let hit = match *upright {
                Some(upright) => upright.shape().sweep(start, end, extent).filter(|_| wanted(actor)),
                None => wanted(actor).then(|| self.shape(actor).sweep(start, end, extent)).flatten(),
            };
            let Some(mut hit) = hit else { return };
            hit.time *= fraction;
            hit.actor = actor;
            if let Some(world) =
                world.filter(|world| hit.on_model.is_some() && world.normal.dot(hit.normal) > FLUSH_COSINE)
                && (hit.time - world.time).abs() * length < FLUSH_MOVER
            {
                hit.time = (world.time - FLUSH_MOVER / length).at_least(0.0);
            }
            hits.push(hit);
        });
        if hits.len() > 1 {
            // The level info is slot 0, but a mover must win a tie with the wall that it is flush with.
            let rank = |hit: &Hit| {
                if hit.actor == self.map.info { u32::MAX } else { self.actors.record(hit.actor).slot }
            };
            hits.sort_unstable_by(|a, b| a.time.order(&b.time).then_with(|| rank(a).cmp(&rank(b))));
        }
    }

    /// The first hit in these layers that is not on `source` or one of its owners. Ports retail's
    /// `ULevel::SingleLineCheck`.
    pub(crate) fn first_hit(&self, source: Obj, sweep: Sweep, layers: Layers) -> Option<Hit> {
        self.first_hit_inline(source, sweep, layers)
    }

    /// An inlined [`first_hit`](Self::first_hit), for the floor probe that every walking pawn makes in every tick.
    /// Its vectors then stay in registers.
    #[inline(always)]
    pub(crate) fn first_hit_inline(&self, source: Obj, sweep: Sweep, layers: Layers) -> Option<Hit> {
        let world = self.world_hit(sweep, layers.contains(Layers::LEVEL));
        if self.is_alone(source, sweep) {
            return world.map(|hit| Hit::on_model(hit, self.map.info));
        }
        let (collide_actors, mut hits) =
            (layers.intersects(Layers::BLOCKERS | Layers::OTHER_ACTORS), Hits::new());
        let wanted =
            |actor: Obj| self.is_in_layers(source, actor, layers) && !self.is_owned_by(source, actor);
        self.add_hits(source, sweep, world, collide_actors, &wanted, &mut hits);
        hits.first().copied()
    }

    /// Whether a box would meet anything solid.
    #[inline(always)]
    pub(crate) fn is_blocked(&self, source: Obj, sweep @ Sweep { start, end, extent }: Sweep) -> bool {
        self.queries.sweeps.count();
        let timing = self.queries.time(QueryKind::Sweep, sweep);
        let meets_world =
            sweep.is_finite() && self.patches.current().is_blocked(&self.map.bsp, start, end, extent);
        drop(timing);
        meets_world || self.first_hit(source, sweep, Layers::SOLIDS - Layers::LEVEL).is_some()
    }

    fn is_in_layers(&self, source: Obj, actor: Obj, layers: Layers) -> bool {
        if self.has_brush(actor) {
            return layers.contains(Layers::MOVERS);
        }
        if layers.contains(Layers::OTHER_ACTORS) && !self.is(actor, Kind::ZONE) {
            let Collision { proj_target, block_actors, block_players, .. } = self.get(actor);
            return self.vm.dialect().traces_every_collider || proj_target || block_actors && block_players;
        }
        layers.contains(Layers::BLOCKERS) && self.is_blocked_by(source, actor)
    }

    /// Whether a line meets nothing of the world that stops sight. Movers do not count.
    #[inline]
    pub(crate) fn is_line_clear(&self, start: Vec3, end: Vec3) -> bool {
        self.queries.sight_lines.count();
        let _timing = self.queries.time(QueryKind::SightLine, Sweep::line(start, end));
        self.map.bsp.is_line_clear(start, end, NodeMask::SIGHT)
    }

    /// Whether a line meets neither the world nor a mover. `ends` are the actors that look and are looked at,
    /// since a mover does not hide itself.
    #[inline]
    pub(crate) fn is_in_sight(&self, start: Vec3, end: Vec3, ends: [Obj; 2]) -> bool {
        let hides = |mover: Obj| match self.shape(mover) {
            Shape::Brush(brush) => !brush.is_line_clear(start, end, NodeMask::SIGHT),
            _ => false,
        };
        let mut movers = self.grid.brushes_near(Sweep::line(start, end).bounds());
        self.is_line_clear(start, end) && !movers.any(|mover| !ends.contains(&mover) && hides(mover))
    }

    /// Whether `obstacle` stops `moving`, and is not merely touched by it. Ports retail's `AActor::IsBlockedBy`.
    pub(crate) fn is_blocked_by(&self, moving: Obj, obstacle: Obj) -> bool {
        let own = self.get::<Collision>(moving);
        if obstacle == self.map.info {
            return own.collide_world;
        }
        let theirs = self.get::<Collision>(obstacle);
        let stops = |collision: Collision, is_player| {
            if is_player { collision.block_players } else { collision.block_actors }
        };
        if self.has_brush(obstacle) {
            return own.collide_world && stops(theirs, self.is_player(moving));
        }
        if self.has_brush(moving) {
            return theirs.collide_world && stops(own, self.is_player(obstacle));
        }
        let counts_as_player = |actor| self.is_player(actor) || self.is(actor, Kind::PROJECTILE);
        stops(theirs, counts_as_player(moving)) && stops(own, counts_as_player(obstacle))
    }

    /// The surface of the world or of a brush under a hit that stopped a box's centre at `location`.
    pub(crate) fn surface_under(&self, hit: &Hit, location: Vec3, tolerance: f32) -> Option<HitSurface> {
        let on_model = hit.on_model.as_ref()?;
        match self.shape(hit.actor) {
            Shape::Brush(brush) => brush.surface_at(on_model, location, tolerance),
            _ => self.map.bsp.surface_at(on_model, location, tolerance),
        }
    }
}
