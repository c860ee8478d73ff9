//! `PHYS_Trailer`: an actor that is placed at its owner in every tick. Retail's `AActor::physTrailer`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{Display, Owner, Rotation};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::systems::poses;

/// The pitch of a trailer whose owner is at rest: a quarter turn, or straight up. (Retail)
const PITCH_AT_REST: i32 = 16384;

/// Places a trailer with no sweep. An owner ticks before what it owns, so the trailer never lags.
///
/// Raises the events of [`actions::relocate`].
pub(super) fn phys_trailer(engine: &mut Engine, trailer: Obj) {
    let level = &mut engine.level;
    let Owner(owner) = level.get(trailer);
    if !level.is_actor(owner) {
        return;
    }
    let display = level.get::<Display>(trailer);
    let is_sprite = display.draw_type == Display::SPRITE;
    // HP1's `AnimBone` counts the owner's bones from 1, and is 0 for a trailer that follows no bone.
    if !is_sprite
        && let Some(bone) = usize::from(level.read(trailer, actor::ANIM_BONE)).checked_sub(1)
        && let Some(frame) = poses::bone_frame(level, owner, bone)
    {
        level.set(trailer, Rotation(Rotator::from_axes(frame.matrix3.into())));
        actions::relocate(engine, trailer, frame.translation.into());
        return;
    }

    let owner_rotation = level.rotation(owner);
    let uses_pre_pivot = level.read(trailer, actor::TRAILER_PRE_PIVOT);
    let has_same_rotation = level.read(trailer, actor::TRAILER_SAME_ROTATION);
    let offset = if !uses_pre_pivot && !has_same_rotation {
        Vec3::ZERO
    } else if !is_sprite {
        owner_rotation.axes() * display.pre_pivot
    } else if uses_pre_pivot {
        display.pre_pivot
    } else {
        // Retail reads a sprite's `Mass` as its distance behind the owner.
        owner_rotation.forward() * -level.read(trailer, actor::MASS)
    };
    if !is_sprite {
        let owner_velocity = level.velocity(owner);
        let rotation = if has_same_rotation {
            owner_rotation
        } else if owner_velocity == Vec3::ZERO {
            Rotator::new(PITCH_AT_REST, 0, 0)
        } else {
            Rotator::facing(-owner_velocity)
        };
        level.set(trailer, Rotation(rotation));
    }
    let location = level.location(owner) + offset;
    actions::relocate(engine, trailer, location);
}
