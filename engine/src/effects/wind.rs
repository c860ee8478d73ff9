//! HP1's `Wind` actors, which blow damped particles about.

use glam::{IVec3, Vec3};
use wandwork_script::Obj;

use super::in_cube;
use crate::actors::Roster;
use crate::engine::Engine;
use crate::variables::wind;

/// The side of a cell of the turbulence.
const LATTICE: f32 = 32.0;
const FROM_A_POINT: u8 = 0;

impl Engine {
    /// The air's velocity, from all winds.
    pub(super) fn wind_at(&self, point: Vec3) -> Vec3 {
        self.actors.listed(Roster::Winds).map(|wind| self.wind_of(wind, point)).sum()
    }

    pub(crate) fn wind_of(&self, source: Obj, point: Vec3) -> Vec3 {
        let (origin, range) = (self.location(source), f32::from(self.read(source, wind::RADIUS)).powi(2));
        let distance = origin.distance(point);
        let is_in_range = distance < range;
        if !is_in_range || !self.read(source, wind::PERMEATES) && !self.is_line_clear(origin, point) {
            return Vec3::ZERO;
        }
        let direction = match self.read(source, wind::SOURCE) {
            FROM_A_POINT => (point - origin).normalize_or_zero(),
            _ => self.rotation(source).forward(),
        };
        let steady = direction + self.read(source, wind::GUST);
        let turbulence = noise(point / LATTICE) * steady.length() * self.fluctuation(source);
        let core = 1.0 - f32::from(self.read(source, wind::INNER_RADIUS)) / 256.0;
        (steady + turbulence) * self.read(source, wind::SPEED) * ((1.0 - distance / range) / core).min(1.0)
    }

    fn fluctuation(&self, source: Obj) -> f32 {
        f32::from(self.read(source, wind::FLUCTUATION)) / 255.0
    }

    pub(super) fn stir_wind(&mut self, source: Obj, step: f32) {
        let kept = libm::expf(-64.0 * step / f32::from(self.read(source, wind::PERIOD).max(1)));
        let push = in_cube(&mut self.vm.random).normalize_or_zero() * self.fluctuation(source);
        let velocity = self.read(source, wind::GUST_VELOCITY) * kept + push * (1.0 - kept);
        self.write(source, wind::GUST_VELOCITY, velocity);
        self.write(source, wind::GUST, self.read(source, wind::GUST) * kept + velocity * step);
    }
}

/// Value noise from -0.5 to 0.5 on each axis, with a value at each whole point.
fn noise(point: Vec3) -> Vec3 {
    let (cell, share) = (point.floor().as_ivec3(), point - point.floor());
    let corner = |index: i32| {
        let side = IVec3::new(index & 1, index >> 1 & 1, index >> 2);
        let mixed = cell.wrapping_add(side).to_array().iter().fold(0_u32, |hash, &part| {
            let hash = (hash ^ part as u32).wrapping_mul(0x9e37_79b1);
            hash ^ hash >> 15
        });
        let value = Vec3::from_array([0, 8, 16].map(|shift| f32::from((mixed >> shift) as u8) / 255.0 - 0.5));
        value * Vec3::select(side.cmpeq(IVec3::ONE), share, 1.0 - share).element_product()
    };
    (0..8).map(corner).sum()
}
