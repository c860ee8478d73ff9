//! `PHYS_Trailer`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{Display, Owner, Rotation};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::systems::poses;

/// Follows the owner with no sweep. Owners tick first, so it does not lag.
pub(super) fn phys_trailer(engine: &mut Engine, trailer: Obj) -> Option<()> {
    let owner = Some(engine.level.get::<Owner>(trailer).0).filter(|&owner| engine.level.is_actor(owner))?;
    let (display, facing) = (engine.level.get::<Display>(trailer), engine.level.rotation(owner));
    let (pivots, turns) = (
        engine.level.read(trailer, actor::TRAILS_PRE_PIVOT),
        engine.level.read(trailer, actor::TRAILS_SAME_ROTATION),
    );
    let is_sprite = display.draw_type == Display::SPRITE;
    let bone =
        usize::from(engine.level.read(trailer, actor::ANIM_BONE)).checked_sub(1).filter(|_| !is_sprite);
    if let Some(frame) = bone.and_then(|bone| poses::bone_frame(&mut engine.level, owner, bone)) {
        engine.level.set(trailer, Rotation(Rotator::from_axes(frame.matrix3.into())));
        actions::relocate(engine, trailer, frame.translation.into());
        return Some(());
    }
    let offset = match (is_sprite, pivots, turns) {
        (_, false, false) => Vec3::ZERO,
        (true, true, _) => display.pre_pivot,
        (true, false, true) => facing.forward() * -engine.level.read(trailer, actor::MASS),
        (false, ..) => facing.axes() * display.pre_pivot,
    };
    if !is_sprite {
        let rotation = match engine.level.velocity(owner) {
            _ if turns => facing,
            Vec3::ZERO => Rotator::new(16384, 0, 0),
            velocity => Rotator::facing(-velocity),
        };
        engine.level.set(trailer, Rotation(rotation));
    }
    actions::relocate(engine, trailer, engine.level.location(owner) + offset);
    Some(())
}
