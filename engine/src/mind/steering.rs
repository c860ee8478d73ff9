//! The latent moves and turns. They only set `Acceleration` and `DesiredRotation`; physics does the rest.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actors::{Acceleration, Collision, DesiredRotation, Kind, Physics};
use crate::engine::Engine;
use crate::events;
use crate::motion::{flat, unit};
use crate::timing::latent;
use crate::variables::{pawn, zone};

/// A move ends within this of its goal, seen from above, whatever the speed.
const ARRIVAL_RADIUS: f32 = 16.0;
const LEAST_ARRIVAL_HEIGHT: f32 = 48.0;
/// `MoveTimer` for a move toward a pawn, which will not stay put.
const CHASE_SECONDS: f32 = 1.2;
/// `MoveTimer` is worked out from this speed in a physics mode that has none.
const ASSUMED_SPEED: f32 = 200.0;

impl Engine {
    pub(crate) fn move_to(&mut self, mover: Obj, goal: Vec3, speed: Option<f32>) {
        self.write(mover, pawn::MOVE_TARGET, Obj::NONE);
        self.write(mover, pawn::FOCUS, goal);
        self.set_off(mover, latent::MOVE_TO, goal, speed.unwrap_or(1.0));
    }

    pub(crate) fn move_toward(&mut self, mover: Obj, target: Obj, speed: Option<f32>) {
        if self.is_actor(target) {
            self.write(mover, pawn::MOVE_TARGET, target);
            self.set_off(mover, latent::MOVE_TOWARD, self.location(target), speed.unwrap_or(1.0));
            if self.is(target, Kind::PAWN) {
                self.write(mover, pawn::MOVE_TIMER, CHASE_SECONDS);
            }
        }
    }

    pub(crate) fn strafe_to(&mut self, mover: Obj, goal: Vec3, focus: Vec3) {
        self.write(mover, pawn::FOCUS, focus);
        self.strafe(mover, latent::STRAFE_TO, goal);
    }

    pub(crate) fn strafe_facing(&mut self, mover: Obj, goal: Vec3, target: Obj) {
        if self.is_actor(target) {
            self.write(mover, pawn::FACE_TARGET, target);
            self.strafe(mover, latent::STRAFE_FACING, goal);
        }
    }

    pub(crate) fn turn_to(&mut self, turner: Obj, focus: Vec3) {
        self.write(turner, pawn::MOVE_TARGET, Obj::NONE);
        self.write(turner, pawn::FOCUS, focus);
        self.begin_steering(turner, latent::TURN_TO);
    }

    pub(crate) fn turn_toward(&mut self, turner: Obj, target: Obj) {
        if self.is_actor(target) {
            self.write(turner, pawn::FACE_TARGET, target);
            self.begin_steering(turner, latent::TURN_TOWARD);
        }
    }

    fn strafe(&mut self, mover: Obj, action: u32, goal: Vec3) {
        let share = if self.read(mover, pawn::IS_PLAYER) { 1.0 } else { 0.8 };
        self.write(mover, pawn::MOVE_TARGET, Obj::NONE);
        self.set_off(mover, action, goal, share * self.read(mover, pawn::MAX_DESIRED_SPEED));
    }

    fn set_off(&mut self, mover: Obj, action: u32, goal: Vec3, speed: f32) {
        let share = speed.min(self.read(mover, pawn::MAX_DESIRED_SPEED)).max(0.0);
        let top_speed = match self.get(mover) {
            Physics::WALKING | Physics::FALLING | Physics::SPIDER => self.read(mover, pawn::GROUND_SPEED),
            Physics::FLYING => self.read(mover, pawn::AIR_SPEED),
            Physics::SWIMMING => self.read(mover, pawn::WATER_SPEED),
            _ => ASSUMED_SPEED,
        };
        let seconds = match share * top_speed {
            0.0 => 0.5,
            speed => 1.0 + 1.3 * goal.distance(self.location(mover)) / speed,
        };
        self.write(mover, pawn::DESTINATION, goal);
        self.write(mover, pawn::DESIRED_SPEED, share);
        self.write(mover, pawn::HAS_REDUCED_SPEED, false);
        self.write(mover, pawn::MOVE_TIMER, seconds);
        self.begin_steering(mover, action);
    }

    /// The call itself steers once, since a script that restarts its move every tick is never polled.
    fn begin_steering(&mut self, pawn: Obj, action: u32) {
        self.wait_for(pawn, action);
        self.steer(pawn, action);
    }

    /// One poll. Returns whether the action is over. Even the last one sets a heading, and the same
    /// tick's physics turns toward it.
    pub(crate) fn steer(&mut self, pawn: Obj, action: u32) -> bool {
        if self.follow_target(pawn, action).is_none() {
            return true;
        }
        if matches!(action, latent::TURN_TO | latent::TURN_TOWARD) {
            if self.is_glider(pawn) {
                self.set(
                    pawn,
                    Acceleration(self.rotation(pawn).forward() * self.read(pawn, pawn::ACCEL_RATE)),
                );
            }
            return self.face(pawn);
        }
        self.face(pawn);
        let goal = self.read(pawn, pawn::DESTINATION);
        if self.read(pawn, pawn::HAS_ADVANCED_TACTICS) && self.get::<Physics>(pawn) == Physics::WALKING {
            self.send(pawn, events::ALTER_DESTINATION, ());
        }
        let is_over = self.approach(pawn, self.read(pawn, pawn::DESTINATION));
        self.write(pawn, pawn::DESTINATION, goal);
        is_over
    }

    /// `None` if the target is lost.
    fn follow_target(&mut self, pawn: Obj, action: u32) -> Option<()> {
        let target = match action {
            latent::MOVE_TOWARD => self.read(pawn, pawn::MOVE_TARGET),
            latent::STRAFE_FACING | latent::TURN_TOWARD => self.read(pawn, pawn::FACE_TARGET),
            _ => return Some(()),
        };
        let mut at = self.is_alive(target).then(|| self.location(target))?;
        if action == latent::MOVE_TOWARD {
            if self.is(target, Kind::PAWN) {
                let is_out_of_reach =
                    self.read(self.zone(target), zone::IS_WATER) && !self.read(pawn, pawn::CAN_SWIM);
                (!is_out_of_reach).then_some(())?;
                if self.get::<Physics>(pawn) == Physics::FLYING {
                    at.z += 0.7 * self.get::<Collision>(target).height;
                }
            }
            self.write(pawn, pawn::DESTINATION, at);
        }
        self.write(pawn, pawn::FOCUS, at);
        Some(())
    }

    /// It accelerates only the way that it faces, and so flies curves.
    fn is_glider(&self, pawn: Obj) -> bool {
        matches!(self.get(pawn), Physics::FLYING | Physics::SWIMMING) && !self.read(pawn, pawn::CAN_STRAFE)
    }

    /// Aims at `Focus`, and returns whether the pawn already faces that.
    fn face(&mut self, pawn: Obj) -> bool {
        let toward = self.read(pawn, pawn::FOCUS) - self.location(pawn);
        // Scripts stop a pawn with `MoveTo(Location)`, which must give it no heading.
        if toward == Vec3::ZERO {
            return true;
        }
        let is_level = self.get::<Physics>(pawn) == Physics::WALKING
            && !self.is(self.read(pawn, pawn::MOVE_TARGET), Kind::PAWN);
        let heading = Rotator::facing(if is_level { flat(toward) } else { toward });
        self.set(pawn, DesiredRotation(Rotator { yaw: heading.yaw & 0xffff, ..heading }));
        (heading - self.rotation(pawn)).normalized().yaw.abs() < self.vm.dialect().turn_tolerance
    }

    /// Accelerates toward a goal, and returns whether the move is over. A falling pawn waits to land.
    fn approach(&mut self, pawn: Obj, goal: Vec3) -> bool {
        if self.get::<Physics>(pawn) == Physics::FALLING {
            return false;
        }
        let (location, own, is_glider) =
            (self.location(pawn), self.get::<Collision>(pawn), self.is_glider(pawn));
        let toward = if self.get::<Physics>(pawn) == Physics::WALKING {
            flat(goal - location)
        } else {
            goal - location
        };
        let target = self.read(pawn, pawn::MOVE_TARGET);
        let has_caught = self.is(target, Kind::PAWN)
            && toward.length()
                < own.radius
                    + self.get::<Collision>(target).radius
                    + 0.8 * self.read(pawn, pawn::MELEE_RANGE);
        let has_arrived = flat(toward).length_squared() < ARRIVAL_RADIUS * ARRIVAL_RADIUS
            && toward.z.abs() < own.height.max(LEAST_ARRIVAL_HEIGHT);
        let (rate, velocity, direction) =
            (self.read(pawn, pawn::ACCEL_RATE), self.velocity(pawn), unit(toward));
        let (speed, course) = (velocity.length(), unit(velocity));
        let is_close = toward.length() < 1.4 * self.read(pawn, pawn::AVG_PHYSICS_TIME) * speed;
        // A glider cannot stop on its goal, so it is done when the next tick or so would take it there.
        let is_over =
            has_arrived || has_caught || is_glider && is_close || self.read(pawn, pawn::MOVE_TIMER) < 0.0;
        let acceleration = match () {
            () if is_glider => self.rotation(pawn).forward() * rate,
            () if is_over => Vec3::ZERO,
            // Damping the sideways motion keeps a fast pawn from circling its goal.
            () if speed > 100.0 => {
                direction * rate - (course - direction) * (0.2 * (1.0 - course.dot(direction)) * speed)
            }
            () => direction * rate,
        };
        self.set(pawn, Acceleration(acceleration));
        if !is_over && is_close && !self.read(pawn, pawn::HAS_REDUCED_SPEED) {
            self.write(pawn, pawn::HAS_REDUCED_SPEED, true);
            self.write(pawn, pawn::DESIRED_SPEED, 0.5 * self.read(pawn, pawn::DESIRED_SPEED));
        }
        is_over
    }
}
