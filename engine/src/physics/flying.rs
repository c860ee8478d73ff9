//! Flying, which HP1's broom is, and swimming.

use glam::Vec3;
use wandwork_script::Obj;

use super::{Drive, Friction};
use crate::actors::{Collision, Physics, Stride, Velocity};
use crate::collision::Hit;
use crate::engine::Engine;
use crate::motion::{flat, unit};
use crate::variables::{pawn, zone};

/// A flyer is nearly level, and steps up what it meets, while the Z of its direction is in this range.
const LEVEL_FLIGHT: std::ops::Range<f32> = -0.5..0.2;

impl Engine {
    pub(super) fn fly(&mut self, flyer: Obj, step: f32) -> Option<()> {
        // One without `bCollideWorld` may wait outside for its scene.
        if self.is_outside_world(flyer) && self.get::<Collision>(flyer).with_world && !self.is_player(flyer) {
            self.destroy(flyer);
            return None;
        }
        let limits = (self.read(flyer, pawn::AIR_SPEED), self.read(flyer, pawn::ACCEL_RATE));
        self.glide(flyer, Physics::FLYING, limits, Vec3::ZERO, step)
    }

    pub(super) fn swim(&mut self, swimmer: Obj, step: f32) -> Option<()> {
        let limits = (self.read(swimmer, pawn::WATER_SPEED), 0.3 * self.read(swimmer, pawn::ACCEL_RATE));
        let sink = self.read(self.zone(swimmer), zone::GRAVITY).z * self.sinking(swimmer) * step;
        let start = self.location(swimmer);
        let is_swimming = self.glide(swimmer, Physics::SWIMMING, limits, Vec3::Z * sink, step).is_some();
        if !self.is_alive(swimmer)
            || self.read(self.zone(swimmer), zone::IS_WATER)
            || self.get::<Stride>(swimmer).has_teleported
        {
            return Some(());
        }
        // Script may have chosen to fall already, on hearing of the new zone.
        if is_swimming {
            self.move_by(swimmer, self.water_line(start, self.location(swimmer)) - self.location(swimmer));
            self.continues(swimmer, Physics::SWIMMING)?;
            self.set_physics(swimmer, Physics::FALLING, None);
        }
        self.continues(swimmer, Physics::FALLING)?;
        self.change(swimmer, |Velocity(velocity)| {
            if velocity.z > 0.0 {
                // A leap that script gave is not cut short.
                let least = if is_swimming { 0.0 } else { velocity.z };
                velocity.z = least.max(40.0 + 0.4 * flat(*velocity).length());
            }
        });
        Some(())
    }

    /// The first point out of the water, to within a small part of the way.
    fn water_line(&self, mut wet: Vec3, mut dry: Vec3) -> Vec3 {
        for _ in 0..6 {
            let middle = wet.midpoint(dry);
            *if self.read(self.region_at(middle).zone, zone::IS_WATER) { &mut wet } else { &mut dry } =
                middle;
        }
        dry
    }

    fn glide(
        &mut self,
        pawn: Obj,
        mode: Physics,
        (top_speed, top_acceleration): (f32, f32),
        push: Vec3,
        step: f32,
    ) -> Option<()> {
        self.begin_stride(pawn);
        let zone = self.zone(pawn);
        let friction = Friction::Fluid(self.read(zone, zone::FLUID_FRICTION));
        let drive = Drive { top_speed, top_acceleration, friction };
        let way = (self.drive(pawn, drive, Vec3::ONE, step) + push + self.drift(pawn, zone, step)) * step;
        let blocked = self.move_by(pawn, way);
        self.continues(pawn, mode)?;
        let mut stepped = 0.0;
        match blocked {
            Some(wall) if wall.is_upright() && LEVEL_FLIGHT.contains(&unit(way).z) => {
                stepped = self.glide_over_step(pawn, mode, way, &wall)?;
            }
            Some(wall) => self.report_and_slide(pawn, way, wall, mode)?,
            None => {}
        }
        // The height of a step is no speed, or the pawn would be thrown upward by it.
        let measured = self.measured_velocity(pawn, step)?;
        self.set(pawn, Velocity(measured - Vec3::Z * (stepped / step)));
        Some(())
    }

    /// Makes the rest of a blocked move from a step higher, and comes down again. Returns the height gained.
    fn glide_over_step(&mut self, pawn: Obj, mode: Physics, way: Vec3, wall: &Hit) -> Option<f32> {
        let shift = |engine: &mut Self, height: f32| {
            let before = engine.location(pawn).z;
            engine.move_by(pawn, Vec3::Z * height);
            engine.continues(pawn, mode).map(|()| engine.location(pawn).z - before)
        };
        let (risen, rest) = (shift(self, self.read(pawn, pawn::MAX_STEP_HEIGHT))?, way * (1.0 - wall.time));
        let blocked = self.move_by(pawn, rest);
        self.continues(pawn, mode)?;
        if let Some(wall) = blocked {
            self.report_and_slide(pawn, rest, wall, mode)?;
        }
        Some(risen + shift(self, -risen)?)
    }
}
