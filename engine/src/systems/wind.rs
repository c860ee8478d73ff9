//! HP1's `Wind` actors, which blow damped particles about.

use glam::{IVec3, Vec3};
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::level::variables::wind;
use crate::level::{ActorSet, LevelState};
use crate::math::in_cube;

/// The side of a cell of retail's turbulence noise, in world units.
const TURBULENCE_CELL_SIZE: f32 = 32.0;
/// The `WindSource` of a wind that blows away from its actor. Any other wind blows the way that its actor faces.
const POINT_SOURCE: u8 = 0;
/// In retail, a gust decays at this rate a second, divided by `WindFlucPeriod`.
const GUST_DECAY_RATE: f32 = 64.0;

/// The air's velocity at a point, summed over all the winds.
pub(super) fn wind_at(level: &LevelState, point: Vec3) -> Vec3 {
    level.actors.listed(ActorSet::Winds).map(|wind| wind_of(level, wind, point)).sum()
}

/// Script's `Wind.GetWind`: the velocity that one wind gives the air at a point. The wind reaches as far as the
/// square of `WindRadius`, and fades linearly with distance, which is our choice (docs/animation.md).
pub(crate) fn wind_of(level: &LevelState, source: Obj, point: Vec3) -> Vec3 {
    let origin = level.location(source);
    let range = f32::from(level.read(source, wind::WIND_RADIUS)).powi(2);
    let distance = origin.distance(point);
    let is_in_range = distance < range;
    if !is_in_range || !level.read(source, wind::PERMEATING) && !level.is_line_clear(origin, point) {
        return Vec3::ZERO;
    }
    let direction = match level.read(source, wind::WIND_SOURCE) {
        POINT_SOURCE => (point - origin).normalize_or_zero(),
        _ => level.rotation(source).forward(),
    };
    let steady = direction + level.read(source, wind::FLUC);
    let turbulence = noise(point / TURBULENCE_CELL_SIZE) * steady.length() * fluctuation(level, source);
    let core = 1.0 - f32::from(level.read(source, wind::WIND_RADIUS_INNER)) / 256.0;
    (steady + turbulence)
        * level.read(source, wind::WIND_SPEED)
        * ((1.0 - distance / range) / core).at_most(1.0)
}

fn fluctuation(level: &LevelState, source: Obj) -> f32 {
    f32::from(level.read(source, wind::WIND_FLUCTUATION)) / 255.0
}

/// Advances the random walk of `Fluc` and `FlucVel`. It draws on the game's random stream.
pub(super) fn update_gusts(level: &mut LevelState, source: Obj, delta_time: f32) {
    let kept = libm::expf(
        -GUST_DECAY_RATE * delta_time / f32::from(level.read(source, wind::WIND_FLUC_PERIOD).max(1)),
    );
    let push = in_cube(&mut level.vm.random).normalize_or_zero() * fluctuation(level, source);
    let velocity = level.read(source, wind::FLUC_VEL) * kept + push * (1.0 - kept);
    level.write(source, wind::FLUC_VEL, velocity);
    level.write(source, wind::FLUC, level.read(source, wind::FLUC) * kept + velocity * delta_time);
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
