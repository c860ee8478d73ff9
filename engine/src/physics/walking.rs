//! Walking: moving along the floor, stepping up, and keeping to the floor.

use glam::Vec3;
use wandwork_script::Obj;

use super::ledges::Brink;
use super::{Drive, Friction, TimeLeft};
use crate::actors::{Base, Kind, Physics, Stride, Velocity};
use crate::collision::{Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{flat, is_negligible, slide, unit};
use crate::variables::{actor, decoration, pawn, zone};

/// A floor probe that finds the floor within this band leaves the walker alone.
const FLOOR_BAND: std::ops::RangeInclusive<f32> = 1.9..=2.4;
/// The gap that a walker who is too low is lifted to.
const FLOOR_GAP: f32 = 2.1;
const LONGEST_SLICE: f32 = 0.05;
/// A pawn that is no player takes a long step whole if it goes no further than this.
const SHORT_WAY: f32 = 20.0;
/// The share of its speed and acceleration that a player has with `bIsWalking`.
const STROLL: f32 = 0.3;
const MOST_STEPS_UP: u32 = 4;

impl Engine {
    pub(super) fn walk(&mut self, walker: Obj, mut time: TimeLeft) -> Option<()> {
        if self.is_outside_world(walker) {
            self.send(walker, events::FELL_OUT_OF_WORLD, ());
            return None;
        }
        self.begin_stride(walker);
        let (zone, step, is_player) = (self.zone(walker), time.seconds, self.is_player(walker));
        let pace = if is_player && self.read(walker, pawn::IS_WALKING) { STROLL } else { 1.0 };
        let drive = Drive {
            top_speed: pace * self.read(walker, pawn::GROUND_SPEED),
            top_acceleration: pace * self.read(walker, pawn::ACCEL_RATE),
            friction: Friction::Ground(self.read(zone, zone::GROUND_FRICTION)),
        };
        let velocity =
            flat(self.drive(walker, drive, Vec3::new(1.0, 1.0, 0.0), step) + self.drift(walker, zone, step));
        self.focus_on_walker(walker, velocity, step, 0.0);
        let longest =
            if is_player || velocity.length() * step > SHORT_WAY { LONGEST_SLICE } else { f32::MAX };
        let mut brink = Brink::default();
        while let Some(slice) = time.slice(longest) {
            let mut way = velocity * slice;
            if !is_negligible(way) {
                way = self.look_ahead(walker, way, &mut brink)?;
            }
            if is_negligible(way) {
                time.seconds = 0.0;
            } else if let Some(wall) = self.move_by(walker, way) {
                self.continues(walker, Physics::WALKING)?;
                self.focus_on_walker(walker, velocity, step, self.read(walker, pawn::MAX_STEP_HEIGHT));
                self.step_up(walker, way * (1.0 - wall.time), wall, MOST_STEPS_UP)?;
            }
            self.continues(walker, Physics::WALKING)?;
            // Even an idle pawn checks, so that one whose floor is taken away falls.
            if !self.keep_to_floor(walker, slice)? {
                return self.leave_ledge(walker, way, time, brink);
            }
        }
        let measured = self.measured_velocity(walker, step)?;
        self.set(walker, Velocity(flat(measured)));
        Some(())
    }

    fn step_up(&mut self, walker: Obj, rest: Vec3, wall: Hit, tries: u32) -> Option<()> {
        if self.mount(walker, &wall) {
            return None;
        }
        let rise = Vec3::Z * self.read(walker, pawn::MAX_STEP_HEIGHT);
        self.walk_by(walker, rise)?;
        if let Some(wall) = self.walk_by(walker, rest)? {
            if self.is_shoving(walker, rest, &wall) {
                let mass = self.read(walker, actor::MASS);
                let share = mass / (mass + self.read(wall.actor, actor::MASS)).max(f32::MIN_POSITIVE);
                self.change(walker, |Velocity(velocity)| *velocity *= share);
                self.change(walker, |stride: &mut Stride| stride.has_teleported = true);
                self.report_wall(walker, &wall);
                self.continues(walker, Physics::WALKING)?;
            } else if wall.is_upright() && wall.time * rest.length_squared() > 144.0 && tries > 1 {
                self.step_up(walker, rest * (1.0 - wall.time), wall, tries - 1)?;
            } else {
                self.report_and_slide(walker, rest, wall, Physics::WALKING)?;
            }
        }
        if let Some(slope) = self.walk_by(walker, -rise)?.filter(|floor| floor.normal.z < 0.5) {
            self.walk_by(walker, slide(-rise, &slope))?;
        }
        Some(())
    }

    /// What stopped a move, if the pawn is still walking after it.
    fn walk_by(&mut self, walker: Obj, way: Vec3) -> Option<Option<Hit>> {
        let blocked = self.move_by(walker, way);
        self.continues(walker, Physics::WALKING).map(|()| blocked)
    }

    fn is_shoving(&self, walker: Obj, way: Vec3, wall: &Hit) -> bool {
        self.is(wall.actor, Kind::DECORATION)
            && self.read(wall.actor, decoration::IS_PUSHABLE)
            && self.is_player(walker)
            && wall.normal.dot(unit(way)) < -0.9
    }

    /// Returns whether there is a floor. One that a map's pawn is sunk in lifts it a little each tick.
    fn keep_to_floor(&mut self, walker: Obj, slice: f32) -> Option<bool> {
        let reach = self.read(walker, pawn::MAX_STEP_HEIGHT) + 2.0;
        let probe = Sweep::of(self.probe_box(walker), Vec3::NEG_Z * reach);
        let Some(floor) = self.first_hit_inline(walker, probe, Layers::SOLIDS).filter(Hit::is_walkable)
        else {
            return Some(false);
        };
        let gap = reach * floor.time;
        if gap > *FLOOR_BAND.end() || floor.actor != self.get::<Base>(walker).0 {
            let landed = self.walk_by(walker, Vec3::NEG_Z * reach)?;
            self.set_base(walker, landed.unwrap_or(floor).actor);
        } else if gap < *FLOOR_BAND.start() {
            self.move_by(walker, Vec3::Z * (FLOOR_GAP - gap));
        } else if floor.normal.z == 1.0 {
            return Some(true);
        }
        self.continues(walker, Physics::WALKING)?;
        self.slip(walker, floor.normal, slice);
        self.continues(walker, Physics::WALKING).map(|()| true)
    }

    /// A slope with too little friction lets an actor slide down it.
    pub(super) fn slip(&mut self, actor: Obj, floor: Vec3, slice: f32) {
        let zone = self.zone(actor);
        let friction = self.read(zone, zone::GROUND_FRICTION);
        if floor.z < 1.0 && floor.z * friction < 3.3 {
            let pull = self.read(zone, zone::GRAVITY) * (slice * slice / (2.0 * friction.max(0.5)));
            self.move_by(actor, pull - floor * pull.dot(floor));
        }
    }
}
