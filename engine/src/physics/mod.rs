//! The physics modes. Each runs once a tick with the whole step, and slices that itself if it must.
//!
//! A mode stops when an event destroys the actor or changes its physics. Its functions return `None`
//! then, which `?` passes on.

mod arena;
mod falling;
mod flying;
mod interpolation_manager;
mod ledges;
mod mounting;
mod mover;
mod path;
mod rotation;
mod things;
mod walking;

use glam::Vec3;
use wandwork_script::Obj;

pub(crate) use self::arena::Arena;
use crate::actors::{Acceleration, Kind, Physics, Region, Stride, Velocity};
use crate::collision::{Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{capped, unit};
use crate::variables::{actor, pawn, zone};

/// For walking and falling together, since each hands the time left to the other.
const MOST_SLICES: u32 = 8;
/// An actor with `bBounce` gets back the rest of its time after this many bounces in one tick.
const MOST_BOUNCES: usize = 2;
/// How far below itself an actor looks for a base.
const BASE_REACH: f32 = 8.0;
/// Below this speed, a walker that is braking stops exactly. Scripts wait for zero.
const STOPPING_SPEED: f32 = 10.0;
/// However thin a fluid is, a pawn steers in it with this much friction.
const LEAST_FLUID_STEERING: f32 = 1.0;

/// The part of a step that a mode has still to spend.
#[derive(Clone, Copy)]
struct TimeLeft {
    seconds: f32,
    slices: u32,
}

impl TimeLeft {
    fn new(seconds: f32) -> Self {
        Self { seconds, slices: MOST_SLICES }
    }

    /// Takes all that is left, unless that is over `longest`.
    fn slice(&mut self, longest: f32) -> Option<f32> {
        self.slices = self.slices.checked_sub(1).filter(|_| self.seconds > 0.0)?;
        let slice = if self.seconds > longest { longest.min(self.seconds / 2.0) } else { self.seconds };
        self.seconds -= slice;
        Some(slice)
    }

    fn plus(self, seconds: f32) -> Self {
        Self { seconds: self.seconds + seconds, ..self }
    }
}

/// The limits within which a pawn drives itself.
struct Drive {
    top_speed: f32,
    top_acceleration: f32,
    friction: Friction,
}

/// What holds a pawn back, with the zone's figure for it.
#[derive(Clone, Copy)]
enum Friction {
    /// `ZoneGroundFriction`. It steers a pawn under power, and brakes one that is not.
    Ground(f32),
    /// `ZoneFluidFriction`. It steers too, and drags on every tick.
    Fluid(f32),
}

impl Engine {
    /// Runs an actor's mode, then turns it.
    pub(crate) fn run_physics(&mut self, actor: Obj, step: f32) {
        self.actors.fetch_for_physics(actor);
        let mode = self.get::<Physics>(actor);
        if mode == Physics::NONE {
            return;
        }
        let (is_pawn, velocity_before) = (self.is(actor, Kind::PAWN), self.velocity(actor));
        _ = match mode {
            _ if self.move_in_arena(actor, step) => None,
            Physics::WALKING if is_pawn => self.walk(actor, TimeLeft::new(step)),
            Physics::FALLING => self.fall(actor, TimeLeft::new(step)),
            Physics::SWIMMING if is_pawn => self.swim(actor, step),
            Physics::FLYING if is_pawn => self.fly(actor, step),
            Physics::PROJECTILE => self.fly_straight(actor, step),
            Physics::ROLLING => self.roll(actor, TimeLeft::new(step)),
            Physics::INTERPOLATING if !self.vm.dialect().has_path_managers => self.follow_points(actor, step),
            Physics::MOVING_BRUSH if self.is(actor, Kind::MOVER) => self.move_brush(actor, step),
            Physics::TRAILER => self.trail(actor),
            Physics::SPIDER | Physics(Physics::FIRST_UNKNOWN..) => {
                self.tell_of_missing_mode(actor, mode);
                None
            }
            _ => None,
        };
        if !self.is_alive(actor) {
            return;
        }
        if !matches!(self.get(actor), Physics::NONE | Physics::SPIDER) {
            self.rotate(actor, step, velocity_before);
        }
        if is_pawn {
            self.write(actor, pawn::MOVE_TIMER, self.read(actor, pawn::MOVE_TIMER) - step);
            self.write(
                actor,
                pawn::AVG_PHYSICS_TIME,
                0.8 * self.read(actor, pawn::AVG_PHYSICS_TIME) + 0.2 * step,
            );
        }
        let pending = self.read(actor, actor::PENDING_TOUCH);
        if !pending.is_none() {
            self.write(actor, actor::PENDING_TOUCH, self.read(pending, actor::PENDING_TOUCH));
            self.write(pending, actor::PENDING_TOUCH, Obj::NONE);
            self.send(pending, events::POST_TOUCH, (actor,));
        }
    }

    #[cold]
    fn tell_of_missing_mode(&mut self, actor: Obj, mode: Physics) {
        let name = if mode == Physics::SPIDER { "PHYS_Spider".to_owned() } else { mode.0.to_string() };
        let class = self.vm.name_text(self.vm.class_name(self.vm.class_of(actor)));
        self.notice(format!("the physics mode {name} is not built, so a {class} in it does not move"));
    }

    /// Script's `SetPhysics`. `floor` spares the search for a base. It never moves the actor.
    pub(crate) fn set_physics(&mut self, actor: Obj, mode: Physics, floor: Option<Obj>) {
        if self.get::<Physics>(actor) == mode {
            return;
        }
        // Without this, a player captured at a run glides through the whole cutscene.
        if matches!(mode, Physics::NONE | Physics::ROTATING) {
            self.set(actor, Velocity::default());
            self.set(actor, Acceleration::default());
        }
        self.trace(actor, |_| format!("changes to physics {}", mode.0));
        self.set(actor, mode);
        match (mode, floor) {
            (Physics::WALKING | Physics::NONE | Physics::ROTATING | Physics::ROLLING, None) => {
                self.find_base(actor)
            }
            (_, floor) => self.set_base(actor, floor.unwrap_or_default()),
        }
    }

    pub(crate) fn find_base(&mut self, actor: Obj) {
        let below =
            self.first_hit(actor, Sweep::of(self.probe_box(actor), Vec3::NEG_Z * BASE_REACH), Layers::SOLIDS);
        self.set_base(actor, below.map_or(Obj::NONE, |hit| hit.actor));
    }

    fn is_outside_world(&self, actor: Obj) -> bool {
        self.get::<Region>(actor).number == 0
    }

    fn begin_stride(&mut self, actor: Obj) {
        self.set(actor, Stride { start: self.location(actor), has_teleported: false });
    }

    /// How fast it has really gone since the stride began, unless it was teleported.
    fn measured_velocity(&self, actor: Obj, seconds: f32) -> Option<Vec3> {
        let stride = self.get::<Stride>(actor);
        (!stride.has_teleported && seconds > 0.0).then(|| (self.location(actor) - stride.start) / seconds)
    }

    fn take_measured_velocity(&mut self, actor: Obj, seconds: f32) {
        self.measured_velocity(actor, seconds)
            .into_iter()
            .for_each(|velocity| self.set(actor, Velocity(velocity)));
    }

    /// A zone's current. A player ignores one of `ignored` or less.
    fn current(&self, actor: Obj, zone: Obj, ignored: f32) -> Vec3 {
        let current = self.read(zone, zone::VELOCITY);
        if current.length_squared() <= ignored * ignored && self.is_player(actor) {
            Vec3::ZERO
        } else {
            current
        }
    }

    /// What the current adds to a velocity for one move.
    fn drift(&self, actor: Obj, zone: Obj, step: f32) -> Vec3 {
        self.current(actor, zone, 300.0) * (25.0 * step)
    }

    /// Steers, brakes and speeds up a pawn. `axes` has a one for each direction that it may move in.
    fn drive(&mut self, pawn: Obj, drive: Drive, axes: Vec3, step: f32) -> Vec3 {
        let mut velocity = self.velocity(pawn) * axes;
        let mut acceleration = Vec3::ZERO;
        self.change(pawn, |Acceleration(stored)| {
            *stored = capped(*stored * axes, drive.top_acceleration);
            acceleration = *stored;
        });
        let steered = |friction: f32| {
            velocity - (velocity - unit(acceleration) * velocity.length()) * (friction * step)
        };
        velocity = match drive.friction {
            Friction::Ground(friction) if acceleration == Vec3::ZERO => braked(velocity, friction, step),
            Friction::Ground(friction) => steered(friction),
            Friction::Fluid(friction) => {
                steered(friction.max(LEAST_FLUID_STEERING).min(step.recip()))
                    * (1.0 - friction * step).max(0.0)
            }
        };
        let share = if self.is_player(pawn) { 1.0 } else { self.read(pawn, pawn::DESIRED_SPEED) };
        velocity = capped(velocity + acceleration * step, drive.top_speed * share);
        self.set(pawn, Velocity(velocity));
        velocity
    }

    /// The share of gravity that water leaves.
    fn sinking(&self, actor: Obj) -> f32 {
        1.0 - self.read(actor, actor::BUOYANCY) / self.read(actor, actor::MASS).max(1.0)
    }
}

/// A walker's velocity after `step` seconds with no acceleration.
#[inline]
fn braked(mut velocity: Vec3, friction: f32, step: f32) -> Vec3 {
    const LONGEST_SLICE: f32 = 0.03;
    let mut left = step.min(1.0);
    while left > 0.0 && velocity != Vec3::ZERO {
        velocity *= (1.0 - 2.0 * friction * left.min(LONGEST_SLICE)).max(0.0);
        left -= LONGEST_SLICE;
    }
    if velocity.length_squared() < STOPPING_SPEED * STOPPING_SPEED { Vec3::ZERO } else { velocity }
}
