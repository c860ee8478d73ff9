//! The arena model's movement on the ground, in the air and in water. The research ends before these routines, so all
//! of this is our choice.

use glam::Vec3;
use wandwork_package::portable::Float;

use super::slide::project_on_plane;
use super::{FULL_PUSH, Legs, Step, flag};
use crate::math::{horizontal, safe_normal};

/// Friction takes this many times the speed away in a second: on the ground, and for each level of water.
const GROUND_FRICTION: f32 = 6.0;
const WATER_FRICTION: f32 = 1.0;
/// Ground friction takes the speed for at least this share of the running speed, so that the player comes to a stop.
const MIN_FRICTION_SPEED: f32 = 0.3;
/// The keys add this many times the wished speed in a second.
const GROUND_ACCELERATION: f32 = 10.0;
const AIR_ACCELERATION: f32 = 1.0;
const WATER_ACCELERATION: f32 = 4.0;
/// The share of the swimming speed at which an idle swimmer sinks.
const SINKING_SPEED: f32 = 0.25;
/// A swimmer leaps onto a bank within this many units, and clears it by this many.
const BANK_REACH: f32 = 12.0;
const BANK_CLEARANCE: f32 = 12.0;
const MAX_LEAP_MILLISECONDS: u32 = 1500;

/// Where the player wants to go, and how fast.
#[derive(Clone, Copy)]
struct Wish {
    direction: Vec3,
    speed: f32,
}

impl Step<'_> {
    /// The routine `ordinary_walk`: friction, the keys, and then a move along the ground.
    pub(super) fn walk(&mut self) {
        let (ground, wish) = (safe_normal(self.state.ground_normal), self.horizontal_wish());
        // A slope changes the height of a run, and neither its heading nor its speed.
        let onto_ground =
            |vector: Vec3| safe_normal(vector.with_z(-horizontal(vector).dot(ground) / ground.z));
        self.state.velocity = project_on_plane(self.state.velocity, ground);
        self.apply_friction(GROUND_FRICTION * self.body.grip);
        let wading = f32::from(self.state.water_level.min(3)) / 3.0;
        let top_speed =
            self.body.run_speed + (self.body.swim_speed - self.body.run_speed).at_most(0.0) * wading;
        let acceleration = AIR_ACCELERATION.at_least(GROUND_ACCELERATION * self.body.grip.at_most(1.0));
        self.accelerate(
            Wish { direction: onto_ground(wish.direction), speed: wish.speed.at_most(top_speed) },
            acceleration,
        );
        let velocity = self.state.velocity;
        if velocity != Vec3::ZERO {
            self.state.velocity = onto_ground(velocity) * velocity.length();
            self.slide_or_step();
            self.keep_to_ground();
        }
    }

    /// The routine `air`: the drag of any shallow water, the keys, and then gravity.
    pub(super) fn air_move(&mut self) {
        self.apply_friction(0.0);
        self.accelerate(self.horizontal_wish(), AIR_ACCELERATION);
        self.fall();
    }

    /// The routine `swim`, which starts a leap instead if the swimmer is heading for a bank.
    pub(super) fn swim(&mut self) {
        if let Some(rise) = self.bank_ahead() {
            self.state.velocity.z = (2.0 * self.body.gravity.at_least(0.0) * (rise + BANK_CLEARANCE)).sqrt();
            self.state.flags |= flag::LEAVING_WATER;
            self.state.mode_timer = MAX_LEAP_MILLISECONDS;
            return self.leave_water();
        }
        self.state.legs = Legs::Swim;
        self.apply_friction(0.0);
        let keys = self.keys();
        let wish = if keys == Vec3::ZERO {
            Wish { direction: Vec3::NEG_Z, speed: SINKING_SPEED * self.body.swim_speed }
        } else {
            let delta =
                safe_normal(self.command.forward) * keys.x + self.rightward() * keys.y + Vec3::Z * keys.z;
            Wish { direction: safe_normal(delta), speed: keys.abs().max_element() * self.body.swim_speed }
        };
        self.accelerate(wish, WATER_ACCELERATION);
        self.slide_or_step();
    }

    /// The routine `leave_water`. The player presses against the bank while rising, and so goes over its top.
    pub(super) fn leave_water(&mut self) {
        self.leave_ground();
        self.state.legs = Legs::Jump;
        self.state.velocity = (self.heading() * self.body.swim_speed).with_z(self.state.velocity.z);
        self.fall();
        if self.state.velocity.z <= 0.0 {
            self.state.flags &= !flag::LEAVING_WATER;
        }
    }

    /// The height of the bank that a swimmer at the surface is heading for, if there is one with room on top.
    fn bank_ahead(&self) -> Option<f32> {
        let (position, ahead) = (self.state.position, self.heading() * BANK_REACH);
        let is_trying = self.state.water_level == 2 && self.command.ahead > 0;
        let is_at_wall =
            is_trying && self.world.sweep(position, ahead).is_some_and(|wall| !wall.is_walkable());
        if !is_at_wall {
            return None;
        }
        let reach = Vec3::Z * (2.0 * self.body.half_height + self.body.step_height);
        let reach = reach * self.world.sweep(position, reach).map_or(1.0, |ceiling| ceiling.time);
        if self.world.sweep(position + reach, ahead).is_some() {
            return None;
        }
        let top = self.world.sweep(position + reach + ahead, -reach).filter(|top| top.is_walkable())?;
        Some(reach.z * (1.0 - top.time))
    }

    /// Moves under gravity. Half of it acts before the move and half after, so a jump is the same at every tick rate.
    fn fall(&mut self) {
        let half_gravity = self.body.gravity * self.seconds() / 2.0;
        self.state.velocity.z -= half_gravity;
        let before = self.state.velocity;
        // A step on the way up would add its height to the jump's.
        if before.z > 0.0 {
            self.slide();
        } else {
            self.slide_or_step();
        }
        if before.z < 0.0 && self.underfoot().is_some_and(|floor| floor.is_walkable()) {
            self.land(before);
        } else {
            self.state.velocity.z -= half_gravity;
        }
    }

    /// Slows the player by `ground_friction`, and by the water that it is in.
    fn apply_friction(&mut self, ground_friction: f32) {
        let speed = self.state.velocity.length();
        let by_ground = ground_friction * speed.at_least(MIN_FRICTION_SPEED * self.body.run_speed);
        let by_water = WATER_FRICTION * f32::from(self.state.water_level) * speed;
        let left = speed - (by_ground + by_water) * self.seconds();
        self.state.velocity *= if left > 0.0 { left / speed } else { 0.0 };
    }

    /// Only the speed along the wish is limited. So turning the wish aside in the air gains speed, which
    /// is what strafe-jumping does.
    fn accelerate(&mut self, Wish { direction, speed }: Wish, acceleration: f32) {
        let lacking = (speed - self.state.velocity.dot(direction)).at_least(0.0);
        self.state.velocity += direction * lacking.at_most(acceleration * speed * self.seconds());
    }

    /// The horizontal wish that the keys make. Two keys at once are no faster than one.
    fn horizontal_wish(&self) -> Wish {
        let keys = horizontal(self.keys());
        let direction = safe_normal(self.heading() * keys.x + self.rightward() * keys.y);
        Wish { direction, speed: keys.abs().max_element() * self.body.run_speed }
    }

    /// The keys as (ahead, right, up), each from -1 to 1.
    fn keys(&self) -> Vec3 {
        let keys = [self.command.ahead, self.command.right, self.command.up];
        Vec3::from_array(keys.map(|key| (f32::from(key) / FULL_PUSH).at_least(-1.0)))
    }

    fn heading(&self) -> Vec3 {
        safe_normal(horizontal(self.command.forward))
    }

    fn rightward(&self) -> Vec3 {
        Vec3::Z.cross(self.heading())
    }
}
