//! Falling and landing. Free flight is an exact parabola.

use glam::Vec3;
use wandwork_script::Obj;

use super::{MOST_BOUNCES, TimeLeft};
use crate::actors::{Acceleration, Kind, Physics, Velocity};
use crate::collision::{Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{capped, flat, is_negligible, slide, two_wall_adjust, unit};
use crate::variables::{actor, decoration, pawn, zone};

const LONGEST_SLICE: f32 = 0.1;
/// Just before a collision, no pawn has more air control than the second of these if it has over the first.
const STRONG_AIR_CONTROL: (f32, f32) = (0.15, 0.05);
/// Air control can always bring a pawn up to this horizontal speed at once, which gets it off a dead stop.
const LEAST_AIR_SPEED: f32 = 10.0;
/// A decoration rolls off an edge at most this often.
const MOST_ROLLS: i32 = 5;

impl Engine {
    pub(super) fn fall(&mut self, faller: Obj, time: TimeLeft) -> Option<()> {
        if self.is_outside_world(faller) {
            self.send(faller, events::FELL_OUT_OF_WORLD, ());
            return None;
        }
        self.fall_on(faller, time)
    }

    pub(super) fn fall_on(&mut self, faller: Obj, mut time: TimeLeft) -> Option<()> {
        let acceleration = self.air_acceleration(faller, time.seconds);
        let (mut may_cut, mut bounces_left) = (true, MOST_BOUNCES);
        while let Some(mut slice) = time.slice(LONGEST_SLICE) {
            self.begin_stride(faller);
            let (zone, before) = (self.zone(faller), self.velocity(faller));
            let pull = acceleration + self.gravity_on(faller, zone);
            let to_top = -before.z / pull.z;
            if may_cut && before.z > 0.0 && (0.001..slice - 0.001).contains(&to_top) {
                (time, slice, may_cut) = (time.plus(slice - to_top), to_top, false);
            }
            let mean = self.mean_velocity(faller, zone, before, pull, slice);
            self.set(faller, Velocity(mean));
            let way = (mean + self.current(faller, zone, 200.0)) * slice;
            let blocked = self.move_by(faller, way);
            self.continues(faller, Physics::FALLING)?;
            let bounces = self.read(faller, actor::BOUNCES);
            match blocked {
                Some(hit) if bounces => {
                    // Script decides the new velocity, and the next slice moves by it.
                    self.send(faller, events::HIT_WALL, (hit.normal, hit.actor));
                    self.continues(faller, Physics::FALLING)?;
                    if bounces_left > 0 {
                        bounces_left -= 1;
                        time = time.plus(slice * (1.0 - hit.time));
                    }
                }
                Some(hit) => {
                    if let Some(floor) = self.strike(faller, way, hit)? {
                        let unspent = if hit.is_walkable() { slice * (1.0 - hit.time) } else { 0.0 };
                        return self.land(faller, &floor, time.plus(unspent));
                    }
                }
                None => {}
            }
            if !bounces && let Some(measured) = self.measured_velocity(faller, slice) {
                // Unhindered, the mean is known exactly, and measuring it would only add rounding.
                let measured =
                    if blocked.is_none() { mean } else { measured - self.current(faller, zone, 200.0) };
                let was_slowed = before.z < 0.0 && measured.z >= before.z;
                let after = if was_slowed { measured } else { 2.0 * measured - before };
                let after = if blocked.is_some() { flat(measured).with_z(after.z) } else { after };
                self.set(faller, Velocity(capped(after, self.read(zone, zone::TERMINAL_VELOCITY))));
            }
        }
        Some(())
    }

    fn air_acceleration(&self, faller: Obj, step: f32) -> Vec3 {
        let Acceleration(wanted) = self.get(faller);
        if !self.is(faller, Kind::PAWN) || wanted == Vec3::ZERO {
            return wanted;
        }
        let wanted = flat(wanted);
        let (rate, mut control) = (self.read(faller, pawn::ACCEL_RATE), self.read(faller, pawn::AIR_CONTROL));
        if control > STRONG_AIR_CONTROL.0 {
            let next = flat(self.velocity(faller) + unit(wanted) * (control * rate)) * step;
            if self.first_hit(faller, Sweep::of(self.probe_box(faller), next), Layers::SCENERY).is_some() {
                control = STRONG_AIR_CONTROL.1;
            }
        }
        let shortfall = (LEAST_AIR_SPEED - flat(self.velocity(faller)).length()).max(0.0);
        let boost = if step > 0.0 { shortfall / step } else { 0.0 };
        capped(wanted, control * rate + boost)
    }

    fn gravity_on(&self, faller: Obj, zone: Obj) -> Vec3 {
        let share = match self.read(zone, zone::IS_WATER) {
            true => self.sinking(faller),
            false if self.is(faller, Kind::DECORATION) && self.read(faller, decoration::IS_BOBBING) => 0.5,
            false => 1.0,
        };
        self.read(zone, zone::GRAVITY) * share
    }

    fn mean_velocity(&self, faller: Obj, zone: Obj, before: Vec3, pull: Vec3, slice: f32) -> Vec3 {
        let wades = before.z < 0.0 && self.is_player(faller);
        let water = if wades && !self.read(zone, zone::IS_WATER) {
            self.read(faller, pawn::FOOT_REGION).zone
        } else {
            zone
        };
        let drag = if self.read(water, zone::IS_WATER) {
            self.read(water, zone::FLUID_FRICTION) * slice
        } else {
            0.0
        };
        let mean = before * (1.0 - drag) + pull * (slice / 2.0);
        let speed = flat(before).length();
        // At full speed, air control may turn a pawn but not make it faster.
        if self.is(faller, Kind::PAWN) && speed >= self.read(faller, pawn::GROUND_SPEED) {
            return capped(flat(mean), speed).with_z(mean.z);
        }
        mean
    }

    /// Slides down what a fall has met, and returns the floor if that ends on one.
    fn strike(&mut self, faller: Obj, way: Vec3, wall: Hit) -> Option<Option<Hit>> {
        if wall.is_walkable() {
            return Some(Some(wall));
        }
        // HP1's hero answers `Mount` by falling on, until he hangs low enough to climb.
        self.mount(faller, &wall);
        self.continues(faller, Physics::FALLING)?;
        let fall_by = |engine: &mut Self, wall: &Hit, way| {
            engine.report_wall(faller, wall);
            engine.continues(faller, Physics::FALLING)?;
            let blocked = engine.move_by(faller, way);
            engine.continues(faller, Physics::FALLING).map(|()| blocked)
        };
        let sliding = slide(way, &wall);
        let second = match fall_by(self, &wall, sliding)? {
            Some(second) if !second.is_walkable() => second,
            floor_or_nothing => return Some(floor_or_nothing),
        };
        let crease = two_wall_adjust(unit(way), sliding, wall.normal, &second);
        let third = fall_by(self, &second, crease)?;
        let is_stuck =
            crease.z > -0.0001 || is_negligible(crease) || third.is_some_and(|third| third.time == 0.0);
        let is_wedged = way.z < 0.0
            && is_stuck
            && wall.normal.z + second.normal.z > 0.0
            && wall.normal.dot(second.normal) < 0.0;
        Some(third.filter(Hit::is_walkable).or(is_wedged.then_some(second)))
    }

    fn land(&mut self, faller: Obj, floor: &Hit, time: TimeLeft) -> Option<()> {
        let (is_pawn, zone) = (self.is(faller, Kind::PAWN), self.zone(faller));
        let current = self.read(zone, zone::VELOCITY);
        if !is_pawn && self.read(zone, zone::BOUNCES) && current != Vec3::ZERO {
            self.set(faller, Velocity(current + Vec3::Z * 80.0));
            return None;
        }
        if self.is(faller, Kind::DECORATION) && self.roll_off_edge(faller) {
            return None;
        }
        self.send(faller, events::LANDED, (floor.normal,));
        if self.continues(faller, Physics::FALLING).is_some() {
            self.set_physics(
                faller,
                if is_pawn { Physics::WALKING } else { Physics::NONE },
                Some(floor.actor),
            );
        }
        self.continues(faller, Physics::WALKING).filter(|()| is_pawn && time.seconds > 0.0001)?;
        self.walk(faller, time)
    }

    /// A decoration with nothing under its centre tips toward its unsupported corners.
    fn roll_off_edge(&mut self, decoration: Obj) -> bool {
        let (own, landings) = (self.probe_box(decoration), self.read(decoration, decoration::LANDINGS));
        let is_unsupported = |offset: Vec3| {
            let line = Sweep::line(
                own.centre + offset,
                own.centre + offset - Vec3::Z * (own.extent.z + own.extent.x + 8.0),
            );
            self.first_hit(decoration, line, Layers::SOLIDS).is_none()
        };
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[x, y]| Vec3::new(x, y, 0.0) * own.extent);
        let tips = landings < MOST_ROLLS && is_unsupported(Vec3::ZERO);
        let toward: Vec3 = corners.into_iter().filter(|&corner| tips && is_unsupported(corner)).sum();
        let rolls = toward != Vec3::ZERO;
        self.write(decoration, decoration::LANDINGS, if rolls { landings + 1 } else { 0 });
        if rolls {
            let speed = 2.0 * (-self.velocity(decoration).z).clamp(30.0, own.extent.x.max(0.0) + 30.0);
            self.set(decoration, Velocity(unit(toward) * speed));
        }
        rolls
    }
}
