//! What the physics modes do at a wall: tell script, and slide along it. Retail's `AActor::processHitWall`.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{Interrupted, check_mode, move_in_mode};
use crate::actions::{slide, two_wall_adjust};
use crate::components::{Acceleration, Kind, MoveTimer, Physics, Steering};
use crate::engine::Engine;
use crate::level::{Hit, events};
use crate::math::{horizontal, safe_normal};

/// An actor in the middle of a physics mode. The rules for walls and steps are written against this, so that they
/// serve both an [`InLevel`], which raises events, and a stride, which gives up where it would have to.
pub(super) trait Moving {
    /// Moves the actor, and returns what blocked it.
    fn move_by(&mut self, delta: Vec3) -> Result<Option<Hit>, Interrupted>;

    /// Does as [`process_hit_wall`] does.
    fn hit_wall(&mut self, wall: &Hit) -> Result<(), Interrupted>;
}

/// An actor that is moved in the level, with all the events. Each step fails if those end `mode`.
pub(super) struct InLevel<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) actor: Obj,
    pub(super) mode: Physics,
}

impl Moving for InLevel<'_> {
    fn move_by(&mut self, delta: Vec3) -> Result<Option<Hit>, Interrupted> {
        move_in_mode(self.engine, self.actor, delta, self.mode)
    }

    fn hit_wall(&mut self, wall: &Hit) -> Result<(), Interrupted> {
        process_hit_wall(self.engine, self.actor, wall);
        check_mode(&self.engine.level, self.actor, self.mode)
    }
}

/// Raises `HitWall`, unless the obstacle is a pawn.
///
/// A pawn gets the event only if it [steers into](steers_into) the wall. If its state has turned the event off and it
/// is not falling, its latent move is given up instead.
pub(super) fn process_hit_wall(engine: &mut Engine, actor: Obj, wall: &Hit) {
    let level = &mut engine.level;
    if level.is(wall.actor, Kind::PAWN) {
        return;
    }
    if level.is(actor, Kind::PAWN) {
        let (mode, mut steering) = (level.get::<Physics>(actor), level.get(actor));
        if !steers_into(wall, level.location(actor), level.get(actor), &steering, mode) {
            return;
        }
        if mode != Physics::FALLING && !level.vm.is_probing(actor, level.event(events::HIT_WALL)) {
            level.change(actor, |timer| give_up_at_wall(&mut steering, timer));
            level.set(actor, steering);
            return;
        }
    }
    engine.call_event(actor, events::HIT_WALL, (wall.normal, wall.actor));
}

/// Whether a pawn accelerates, and its `Destination` lies behind the wall more directly than `MinHitWall` says.
#[inline]
pub(super) fn steers_into(
    wall: &Hit,
    location: Vec3,
    Acceleration(acceleration): Acceleration,
    steering: &Steering,
    mode: Physics,
) -> bool {
    let direction = |vector| safe_normal(if mode == Physics::WALKING { horizontal(vector) } else { vector });
    let cosine = direction(steering.destination - location).dot(direction(wall.normal)).at_most(1.0);
    let is_glancing = cosine > steering.min_hit_wall;
    acceleration != Vec3::ZERO && !is_glancing
}

/// Ends the pawn's latent move, and sets `bFromWall`.
#[inline]
pub(super) fn give_up_at_wall(steering: &mut Steering, timer: &mut MoveTimer) {
    timer.abandon();
    steering.from_wall = true;
}

/// Spends the rest of `delta` along the wall that blocked it, and then along a second wall if one is met.
///
/// Raises `HitWall` before each slide, and the events of a move.
#[inline]
pub(super) fn slide_along_wall(actor: &mut impl Moving, delta: Vec3, wall: Hit) -> Result<(), Interrupted> {
    actor.hit_wall(&wall)?;
    let along_wall = slide(delta, &wall);
    if let Some(second) = actor.move_by(along_wall)? {
        actor.hit_wall(&second)?;
        actor.move_by(two_wall_adjust(safe_normal(delta), along_wall, wall.normal, &second))?;
    }
    Ok(())
}
