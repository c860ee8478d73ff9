//! A walker's way over what blocks it: up by `MaxStepHeight`, on, and down again. Retail's `APawn::stepUp`.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::walls::{self, InLevel, Moving};
use super::{Interrupted, mounting};
use crate::actions::slide;
use crate::components::{Gait, Kind, OldLocation, Velocity};
use crate::level::variables::{actor, decoration};
use crate::level::{Hit, LevelState};
use crate::math::safe_normal;

/// One blocked move climbs at most this many steps. (Our choice)
const MAX_STEPS_UP: u32 = 4;
/// A raised move that meets another riser steps up again if its hit time × its length² is over this, in units².
/// (Retail)
const MIN_STEP_PROGRESS: f32 = 144.0;
/// A step that comes down on a normal whose Z is below this slides off that surface. (Inferred)
const MIN_STEP_NORMAL_Z: f32 = 0.5;
/// A player pushes a decoration if the cosine between its move and the hit's normal is below this. (Port)
const HEAD_ON_COSINE: f32 = -0.9;

/// A [`Moving`] pawn that walks.
pub(super) trait Walking: Moving {
    fn max_step_height(&self) -> f32;

    /// Fails if the pawn climbs the wall instead of stepping.
    fn mount(&mut self, wall: &Hit) -> Result<(), Interrupted>;

    /// Returns whether the pawn pushes the obstacle instead of passing it.
    fn push(&mut self, delta: Vec3, wall: &Hit) -> bool;
}

impl Walking for InLevel<'_> {
    fn max_step_height(&self) -> f32 {
        self.engine.level.get::<Gait>(self.actor).max_step_height
    }

    fn mount(&mut self, wall: &Hit) -> Result<(), Interrupted> {
        if mounting::try_mount(self.engine, self.actor, wall) { Err(Interrupted) } else { Ok(()) }
    }

    fn push(&mut self, delta: Vec3, wall: &Hit) -> bool {
        let pushes = is_pushing_decoration(&self.engine.level, self.actor, delta, wall);
        if pushes {
            share_momentum(&mut self.engine.level, self.actor, wall.actor);
        }
        pushes
    }
}

/// Finishes a move by `delta` that `wall` has blocked.
///
/// Raises `Mount`, which takes the place of the step and ends this tick's walk, or else the events of a move and
/// `HitWall`.
pub(super) fn step_up(pawn: &mut impl Walking, delta: Vec3, wall: Hit) -> Result<(), Interrupted> {
    climb(pawn, delta, wall, MAX_STEPS_UP)
}

fn climb(pawn: &mut impl Walking, delta: Vec3, wall: Hit, steps_left: u32) -> Result<(), Interrupted> {
    pawn.mount(&wall)?;
    let (delta, up) = (delta * (1.0 - wall.time), Vec3::Z * pawn.max_step_height());
    pawn.move_by(up)?;
    if let Some(wall) = pawn.move_by(delta)? {
        if pawn.push(delta, &wall) {
            pawn.hit_wall(&wall)?;
        } else if wall.is_upright()
            && wall.time * delta.length_squared() > MIN_STEP_PROGRESS
            && steps_left > 1
        {
            climb(pawn, delta, wall, steps_left - 1)?;
        } else {
            walls::slide_along_wall(pawn, delta, wall)?;
        }
    }
    if let Some(floor) = pawn.move_by(-up)?
        && floor.normal.z < MIN_STEP_NORMAL_Z
    {
        pawn.move_by(slide(-up, &floor))?;
    }
    Ok(())
}

/// Whether a player has walked head on into a decoration with `bPushable`.
fn is_pushing_decoration(level: &LevelState, pawn: Obj, delta: Vec3, wall: &Hit) -> bool {
    level.is(wall.actor, Kind::DECORATION)
        && level.read(wall.actor, decoration::PUSHABLE)
        && level.is_player(pawn)
        && wall.normal.dot(safe_normal(delta)) < HEAD_ON_COSINE
}

/// Slows a pawn by the mass of the decoration that it pushes.
fn share_momentum(level: &mut LevelState, pawn: Obj, decoration: Obj) {
    let mass = level.read(pawn, actor::MASS);
    let share = mass / (mass + level.read(decoration, actor::MASS)).at_least(f32::MIN_POSITIVE);
    level.change(pawn, |Velocity(velocity)| *velocity *= share);
    // `bJustTeleported` keeps the end of the tick from replacing this velocity with the measured one.
    level.change(pawn, |old_location: &mut OldLocation| old_location.just_teleported = true);
}
