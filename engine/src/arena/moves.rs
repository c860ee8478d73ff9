//! Walking, the air and water. The research ends before these, so all of it is our choice.

use glam::Vec3;

use super::slide::along;
use super::{FULL_PUSH, Legs, Step, flag};
use crate::math::{flat, unit};

/// The share of its speed that is lost in a second: on the ground, and for each level of water.
const GROUND_FRICTION: f32 = 6.0;
const WATER_FRICTION: f32 = 1.0;
/// The ground brakes anything slower as if it had this share of the running speed, so that it does stop.
const CRAWL: f32 = 0.3;
/// How many times the wished speed is gained in a second.
const GROUND_PUSH: f32 = 10.0;
const AIR_PUSH: f32 = 1.0;
const WATER_PUSH: f32 = 4.0;
/// The share of the swimming speed at which an idle swimmer sinks.
const SINKING: f32 = 0.25;
/// How near a bank must be to leap onto, and by how much the leap clears it.
const BANK_REACH: f32 = 12.0;
const BANK_CLEARANCE: f32 = 12.0;
const LONGEST_LEAP_MILLISECONDS: u32 = 1500;

/// Where the player wants to go, and how fast.
#[derive(Clone, Copy)]
struct Wish {
    direction: Vec3,
    speed: f32,
}

impl Step<'_> {
    pub(super) fn walk(&mut self) {
        let (ground, wish) = (unit(self.state.ground_normal), self.level_wish());
        // A slope changes the height of a run, and neither its heading nor its speed.
        let onto_ground = |vector: Vec3| unit(vector.with_z(-flat(vector).dot(ground) / ground.z));
        self.state.velocity = along(self.state.velocity, ground);
        self.brake(GROUND_FRICTION * self.body.grip);
        let wading = f32::from(self.state.water_level.min(3)) / 3.0;
        let top_speed = self.body.run_speed + (self.body.swim_speed - self.body.run_speed).min(0.0) * wading;
        let push = AIR_PUSH.max(GROUND_PUSH * self.body.grip.min(1.0));
        self.accelerate(
            Wish { direction: onto_ground(wish.direction), speed: wish.speed.min(top_speed) },
            push,
        );
        let velocity = self.state.velocity;
        if velocity != Vec3::ZERO {
            self.state.velocity = onto_ground(velocity) * velocity.length();
            self.slide_or_step();
            self.keep_to_ground();
        }
    }

    pub(super) fn fly(&mut self) {
        self.brake(0.0);
        self.accelerate(self.level_wish(), AIR_PUSH);
        self.fall();
    }

    pub(super) fn swim(&mut self) {
        if let Some(rise) = self.bank_ahead() {
            self.state.velocity.z = (2.0 * self.body.gravity.max(0.0) * (rise + BANK_CLEARANCE)).sqrt();
            self.state.flags |= flag::LEAVING_WATER;
            self.state.mode_timer = LONGEST_LEAP_MILLISECONDS;
            return self.leave_water();
        }
        self.state.legs = Legs::Swim;
        self.brake(0.0);
        let keys = self.keys();
        let wish = if keys == Vec3::ZERO {
            Wish { direction: Vec3::NEG_Z, speed: SINKING * self.body.swim_speed }
        } else {
            let delta = unit(self.command.forward) * keys.x + self.rightward() * keys.y + Vec3::Z * keys.z;
            Wish { direction: unit(delta), speed: keys.abs().max_element() * self.body.swim_speed }
        };
        self.accelerate(wish, WATER_PUSH);
        self.slide_or_step();
    }

    /// It presses against the bank on the way up, and so goes over the top.
    pub(super) fn leave_water(&mut self) {
        self.leave_ground();
        self.state.legs = Legs::Jump;
        self.state.velocity = (self.heading() * self.body.swim_speed).with_z(self.state.velocity.z);
        self.fall();
        if self.state.velocity.z <= 0.0 {
            self.state.flags &= !flag::LEAVING_WATER;
        }
    }

    /// How far up a floor is that a swimmer at the surface is heading for.
    fn bank_ahead(&self) -> Option<f32> {
        let (position, ahead) = (self.state.position, self.heading() * BANK_REACH);
        let is_trying = self.state.water_level == 2 && self.command.ahead > 0;
        is_trying.then(|| self.world.sweep(position, ahead))?.filter(|wall| !wall.is_walkable())?;
        let reach = Vec3::Z * (2.0 * self.body.half_height + self.body.step_height);
        let reach = reach * self.world.sweep(position, reach).map_or(1.0, |ceiling| ceiling.time);
        self.world.sweep(position + reach, ahead).is_none().then_some(())?;
        let top = self.world.sweep(position + reach + ahead, -reach).filter(|top| top.is_walkable())?;
        Some(reach.z * (1.0 - top.time))
    }

    /// Half the pull comes before the move and half after, which makes a jump the same at every rate.
    fn fall(&mut self) {
        let half_pull = self.body.gravity * self.seconds() / 2.0;
        self.state.velocity.z -= half_pull;
        let before = self.state.velocity;
        // A step on the way up would add its height to the jump's.
        if before.z > 0.0 {
            _ = self.slide()
        } else {
            self.slide_or_step()
        }
        if before.z < 0.0 && self.underfoot().is_some_and(|floor| floor.is_walkable()) {
            self.land(before);
        } else {
            self.state.velocity.z -= half_pull;
        }
    }

    fn brake(&mut self, ground_friction: f32) {
        let speed = self.state.velocity.length();
        let by_ground = ground_friction * speed.max(CRAWL * self.body.run_speed);
        let by_water = WATER_FRICTION * f32::from(self.state.water_level) * speed;
        let left = speed - (by_ground + by_water) * self.seconds();
        self.state.velocity *= if left > 0.0 { left / speed } else { 0.0 };
    }

    /// Only the speed along the wish is limited. So turning the wish aside in the air gains speed, which
    /// is what strafe-jumping does.
    fn accelerate(&mut self, Wish { direction, speed }: Wish, push: f32) {
        let lacking = (speed - self.state.velocity.dot(direction)).max(0.0);
        self.state.velocity += direction * lacking.min(push * speed * self.seconds());
    }

    /// Two keys at once are no faster than one.
    fn level_wish(&self) -> Wish {
        let keys = flat(self.keys());
        let direction = unit(self.heading() * keys.x + self.rightward() * keys.y);
        Wish { direction, speed: keys.abs().max_element() * self.body.run_speed }
    }

    fn keys(&self) -> Vec3 {
        let keys = [self.command.ahead, self.command.right, self.command.up];
        Vec3::from_array(keys.map(|key| (f32::from(key) / FULL_PUSH).max(-1.0)))
    }

    fn heading(&self) -> Vec3 {
        unit(flat(self.command.forward))
    }

    fn rightward(&self) -> Vec3 {
        Vec3::Z.cross(self.heading())
    }
}
