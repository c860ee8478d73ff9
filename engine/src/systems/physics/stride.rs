//! A stride: a tick of `PHYS_Walking` that raises no event and involves no other actor.
//!
//! Most ticks of most pawns are strides, even along a wall. The floor is level, and no touch or zone changes. So the
//! outcome is a function of the pawn's own row and its surroundings, and is worked out in registers. It is the outcome
//! that [`phys_walking`](super::walking::phys_walking) would have, from the same rules and to the bit. The `exhaustive`
//! scheduler takes no strides, which is how the tests check that.

use glam::{Vec3, Vec3A, Vec3Swizzles};
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::Patch;

use super::rotation::{self, Banking};
use super::steps::{self, Walking};
use super::walking::{self, FLOOR_BAND, Pace};
use super::walls::{self, Moving};
use super::{Interrupted, advance_move_timer, ledges, velocity};
use crate::actions::{self, LOOK_AHEAD};
use crate::components::{Acceleration, Kind, OldLocation, PawnRow, Physics, Stages, Touching, Velocity};
use crate::engine::Engine;
use crate::level::{Aabb, AabbA, Hit, Patches, QueryKind, Surroundings, Sweep, events, walker_coverage};
use crate::math::{horizontal, is_nearly_zero, safe_normal};

/// No part of a stride goes further than its first move would have, give or take this many units of rounding.
const ROUNDING: f32 = 0.0625;

/// What the other actors do while a pawn strides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    /// They wait for their turns, so the grid has their true places.
    Still,
    /// They stride at the same time, so a blocker must be two steps off. Two pawns that each see the other's old place
    /// then cannot meet.
    Moving,
}

/// Runs a walking pawn's physics if this tick is a stride, and returns whether it was. Runs no script.
#[inline(always)]
pub(super) fn try_stride(engine: &mut Engine, pawn: Obj, delta_time: f32) -> bool {
    let level = &mut engine.level;
    if level.tick_progress.is_exhaustive || engine.session.tracer.is_on() {
        return false;
    }
    let (storage, patches, around) = level.split();
    if patches.is_resting_from_strides(pawn) {
        return false;
    }
    let Some((mut row, touching_of)) = storage.pawn(pawn) else { return false };
    let moved = stride(&mut row, &around, patches, &touching_of, Company::Still, delta_time);
    drop(touching_of);
    match moved {
        Some(location) => level.shift_in_grid(pawn, location),
        None => level.patches.note_failed_stride(pawn),
    }
    moved.is_some()
}

/// Walks and turns a pawn, and returns its location, of which the grid must be told. If the tick is no stride, returns
/// `None` and leaves the pawn as it was. No cache has a say in which it is.
#[inline(always)]
pub(super) fn stride(
    row: &mut PawnRow,
    around: &Surroundings,
    patches: &mut Patches,
    touching_of: &impl Fn(Obj) -> Option<Touching>,
    company: Company,
    delta_time: f32,
) -> Option<Vec3> {
    let (collision, gait, region) = (row.collision, row.gait, *row.motion.region);
    let is_plain = (row.turn.dynamic.kind & (Kind::PAWN | Kind::PLAYER_PAWN) == Kind::PAWN)
        & (row.turn.dynamic.stages & (Stages::PHYSICS | Stages::ENTANGLED) == Stages::PHYSICS)
        & collision.collide_world
        & (collision.width == 0.0)
        & (row.base.0 == around.map.info)
        & (region.zone_number != 0)
        & (delta_time > 0.0);
    if !is_plain {
        return None;
    }
    let own = Aabb::of_upright(row.motion.location.0, collision)?;
    let old_pace = Pace { velocity: *row.motion.velocity, acceleration: *row.motion.acceleration };
    let (pace, velocity) = old_pace.advance(around, region.zone, gait, false, delta_time);
    let (delta, step) = (velocity * delta_time, velocity.length() * delta_time);
    if walking::is_divided(step) {
        return None;
    }

    let (depth, lead) = (walking::floor_probe_depth(gait), ledges::look_ahead(own.extent.x, gait));
    let (patch, bsp) = (patches.choose_in_turn(row.turn.dynamic.actor, &around.map.bsp), &around.map.bsp);
    let reach = step + LOOK_AHEAD + ROUNDING;
    let (path, floor_time) = match patch.open_floor(own.centre, own.extent, reach, lead + ROUNDING, depth) {
        Some(time) if is_nearly_zero(delta) => (Path::at(row.motion.location.0), time),
        Some(time) => (Path { has_moved: true, ..Path::at(row.motion.location.0 + delta) }, time),
        None => {
            patch.cover(bsp, &walker_coverage(own, gait, row.regions.eye_height, velocity, delta_time));
            let (path, acceleration) = (Path::at(row.motion.location.0), pace.acceleration);
            Stepper { row, around, patch, own, step, acceleration, path }.walk(delta).ok()?
        }
    };
    if !FLOOR_BAND.contains(&(depth * floor_time))
        || !path.meets_no_actor(row, around, own, (delta, step), touching_of, company)
    {
        return None;
    }

    let mut regions = [region, row.regions.foot, row.regions.head];
    if path.has_moved {
        let _timing = around.queries.time_point(path.location);
        regions = around.regions_in_same_zones(regions, patch.regions(bsp, path.body_points(row)))?;
    }
    let start = row.motion.location.0;
    let measured = horizontal(velocity::mean_velocity(start, path.location, delta_time));
    let banking = || Banking {
        is_walking: true,
        velocity: measured,
        old_velocity: old_pace.velocity.0,
        accel_rate: gait.accel_rate,
    };
    let (old, desired, mut rate) = (row.turn.rotation.0, row.turn.desired.0, *row.turn.rate);
    let new = rotation::turn_pawn(old, desired, &mut rate, false, banking, delta_time);
    if new != old && rotation::ends_rotation(new, desired, &rate) {
        return None;
    }

    *row.motion.old_location = OldLocation { location: start, just_teleported: false };
    row.motion.location.0 = path.location;
    [*row.motion.region, row.regions.foot, row.regions.head] = regions;
    *row.motion.velocity = Velocity(measured);
    *row.motion.acceleration = pace.acceleration;
    row.turn.rotation.0 = new;
    *row.turn.rate = rate;
    if path.gives_up {
        walls::give_up_at_wall(row.steering, row.move_timer);
    }
    advance_move_timer(row.move_timer, delta_time);
    Some(path.location)
}

/// Where a stride has got to.
#[derive(Clone, Copy)]
struct Path {
    location: Vec3,
    has_moved: bool,
    /// How far above and below its start the pawn has swept, if the world has blocked it.
    detour: Option<f32>,
    /// Whether a wall has ended the pawn's latent move.
    gives_up: bool,
}

impl Path {
    #[inline(always)]
    fn at(location: Vec3) -> Self {
        Self { location, has_moved: false, detour: None, gives_up: false }
    }

    #[inline(always)]
    fn body_points(&self, row: &PawnRow) -> [Vec3; 3] {
        let [feet, eyes] = actions::body_points(self.location, row.collision, row.regions);
        [self.location, feet, eyes]
    }

    /// Whether no actor stops any sweep of the stride, and no touch begins or ends. The first move was by `delta`, whose
    /// length is `step`.
    #[inline(always)]
    fn meets_no_actor(
        &self,
        row: &PawnRow,
        around: &Surroundings,
        own: Aabb,
        (delta, step): (Vec3, f32),
        touching_of: &impl Fn(Obj) -> Option<Touching>,
        company: Company,
    ) -> bool {
        let (actor, collision, Touching(partners)) = (row.turn.dynamic.actor, row.collision, *row.touching);
        let steps = if company == Company::Moving { 2.0 } else { 1.0 };
        let reach = steps * (step + ROUNDING) + LOOK_AHEAD;
        let height = walking::floor_probe_depth(row.gait).abs() + self.detour.unwrap_or(0.0);
        let bounds = AabbA {
            centre: own.centre.into(),
            extent: Vec3A::from(own.extent) + Vec3A::new(reach, reach, height),
        };
        let (stays, mut kept_touches) = (is_nearly_zero(delta), 0);
        let _timing = around.queries.time_actors();
        let is_clear = around.grid.all_near(
            actor,
            bounds,
            #[inline(never)]
            |other, upright| {
                around.queries.actor_shapes.count();
                let Some(upright) = upright.filter(|it| it.lift == 0.0 && other != around.map.info) else {
                    return false;
                };
                let size = own.extent + upright.size;
                let is_off = |from: Vec3, gap: f32| {
                    (upright.centre - from).xy().length_squared() > (size.x.abs() + gap).powi(2)
                };
                let misses = || {
                    let Sweep { start, end, extent } = actions::sweep_of_move(own, delta, LOOK_AHEAD);
                    !collision.collide_actors || upright.shape().sweep(start, end, extent).is_none()
                };
                if upright.block_actors && (collision.block_actors || collision.block_players) {
                    let is_straight = company == Company::Still && self.detour.is_none();
                    is_off(own.centre, reach)
                        || is_straight && is_off(self.location, ROUNDING) && (stays || misses())
                } else if stays || self.detour.is_some() {
                    stays
                } else if partners.contains(&other) {
                    kept_touches += 1;
                    actions::cylinders_overlap(self.location - upright.centre, size.x, size.z)
                        && touching_of(other).is_some_and(|Touching(theirs)| theirs.contains(&actor))
                } else {
                    misses()
                }
            },
        );
        is_clear && (stays || kept_touches == partners.iter().filter(|other| !other.is_none()).count())
    }
}

/// Takes a stride sweep by sweep, for a pawn that is near a wall or an edge. It fails where that is no stride.
struct Stepper<'a> {
    row: &'a PawnRow<'a>,
    around: &'a Surroundings<'a>,
    patch: &'a Patch,
    own: Aabb,
    /// The length of the first move.
    step: f32,
    acceleration: Acceleration,
    path: Path,
}

impl Stepper<'_> {
    /// Makes the tick's moves, and returns them with the time at which the probe then meets a level floor.
    #[inline(never)]
    fn walk(&mut self, delta: Vec3) -> Result<(Path, f32), Interrupted> {
        let (gait, bsp) = (self.row.gait, &self.around.map.bsp);
        if !is_nearly_zero(delta) && !gait.can_fly {
            self.around.queries.sweeps.count();
            let ahead = safe_normal(delta) * ledges::look_ahead(self.own.extent.x, gait);
            let Sweep { start, end, extent } = ledges::ledge_probe(self.own, gait, ahead);
            let _timing = self.around.queries.time(QueryKind::Sweep, Sweep { start, end, extent });
            if !self.patch.is_blocked(bsp, start, end, extent) {
                return Err(Interrupted);
            }
        }
        if let Some(wall) = self.move_by(delta)? {
            self.path.detour = Some(0.0);
            steps::step_up(self, delta, wall)?;
        }
        match self.contact(Sweep::of(self.shape(), Vec3::NEG_Z * walking::floor_probe_depth(gait))) {
            Some((time, normal)) if normal.z == 1.0 => Ok((self.path, time)),
            _ => Err(Interrupted),
        }
    }

    /// Whether the pawn's centre, feet and head are in the zones that they started in.
    #[inline(always)]
    fn keeps_zones(&self) -> bool {
        let (row, points) = (self.row, self.path.body_points(self.row));
        let before =
            [row.motion.region.zone_number, row.regions.foot.zone_number, row.regions.head.zone_number];
        if let Some(zone) = self.patch.only_zone(points) {
            return before == [zone; 3];
        }
        let [centre, foot, head] = self.patch.regions(&self.around.map.bsp, points);
        before == [centre.zone, foot.zone, head.zone]
    }

    #[inline(always)]
    fn shape(&self) -> Aabb {
        Aabb { centre: self.path.location, ..self.own }
    }

    #[inline(always)]
    fn contact(&self, Sweep { start, end, extent }: Sweep) -> Option<(f32, Vec3)> {
        self.around.queries.sweeps.count();
        let _timing = self.around.queries.time(QueryKind::Sweep, Sweep { start, end, extent });
        self.patch.contact(&self.around.map.bsp, start, end, extent)
    }
}

impl Moving for Stepper<'_> {
    #[inline(never)]
    fn move_by(&mut self, delta: Vec3) -> Result<Option<Hit>, Interrupted> {
        if is_nearly_zero(delta) {
            return Ok(None);
        }
        let offset = self.path.location - self.own.centre + delta;
        if offset.xy().length_squared() > (self.step + ROUNDING).powi(2) {
            return Err(Interrupted);
        }
        self.path.detour = self.path.detour.map(|height| height.at_least(offset.z.abs() + LOOK_AHEAD));
        let hit =
            self.contact(actions::sweep_of_move(self.shape(), delta, LOOK_AHEAD)).map(|(time, normal)| Hit {
                time: actions::time_of_move(time, delta.length(), LOOK_AHEAD),
                normal,
                actor: self.around.map.info,
                on_model: None,
            });
        let time = hit.map_or(1.0, |hit| hit.time);
        if time != 0.0 {
            self.path.location += delta * time;
            self.path.has_moved = true;
            if !self.keeps_zones() {
                return Err(Interrupted);
            }
        }
        Ok(hit)
    }

    fn hit_wall(&mut self, wall: &Hit) -> Result<(), Interrupted> {
        if walls::steers_into(
            wall,
            self.path.location,
            self.acceleration,
            self.row.steering,
            Physics::WALKING,
        ) {
            if self.around.is_probing(self.row.turn.dynamic.actor, events::HIT_WALL) {
                return Err(Interrupted);
            }
            self.path.gives_up = true;
        }
        Ok(())
    }
}

impl Walking for Stepper<'_> {
    fn max_step_height(&self) -> f32 {
        self.row.gait.max_step_height
    }

    fn mount(&mut self, _: &Hit) -> Result<(), Interrupted> {
        if self.row.gait.max_mount_height <= 0.0 { Ok(()) } else { Err(Interrupted) }
    }

    fn push(&mut self, _: Vec3, _: &Hit) -> bool {
        false
    }
}
