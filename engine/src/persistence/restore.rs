//! Putting a save's state back into a new engine.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Package, PackageSize};
use wandwork_script::Obj;

use super::format::{Extras, SavedLevel};
use super::{carried, sound, view};
use crate::components::{Decal, Kind, ParticleSystem, RootMotion};
use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{ActorSet, LevelState};
use crate::scenery;
use crate::state::TravelInventory;
use crate::systems::{input, poses};

/// Puts a save's actors and the engine's own state in place. It must follow [`SavedLevel::restore_objects`], and runs
/// no script.
pub(super) fn restore_level(engine: &mut Engine, saved: SavedLevel, actors: &[Obj]) {
    let package = engine.level.map.package.clone();
    if let Some([bytes, names, imports, exports]) = saved.base {
        engine.level.map.base = PackageSize { bytes, names, imports, exports };
    }
    engine.level.map.absent_actors += saved.absent_actors;
    engine.playthrough = saved.playthrough();
    engine.entered_with = TravelInventory::from_bytes(saved.entered_with, saved.entered_with_manifest);
    for class in saved.lost {
        engine.level.map.note_lost(class);
    }
    engine.level.has_begun_play = true;
    // A snapshot's destroyed actors are inserted and removed again, so that references to them stay readable.
    let mut all = actors.to_vec();
    let mut seen: rustc_hash::FxHashSet<Obj> = actors.iter().copied().collect();
    for &stored in saved.exact.iter().flat_map(|exact| &exact.destroyed) {
        let object = engine.level.vm.object_at(&package, ObjectRef(stored));
        if engine.level.vm.is_a(object, engine.level.variables.actor.class) && seen.insert(object) {
            all.push(object);
        }
    }
    engine.level.insert_loaded(&all);
    for &actor in &all[actors.len()..] {
        engine.level.remove_from_level(actor);
    }
    engine.level.clock.seconds = saved
        .seconds
        .unwrap_or_else(|| engine.level.read(engine.level.map.info, level_info::TIME_SECONDS).into());
    for extras in saved.extras {
        restore_extras(&mut engine.level, &package, extras);
    }
    if let Some(state) = saved.arena {
        engine.arena.insert(Default::default()).state = state.into();
    }
    scenery::build_scene(&mut engine.level);

    let Some(exact) = saved.exact else { return };
    engine.level.clock = exact.clock.into();
    engine.level.tick_progress.parity = exact.parity;
    engine.travel = exact.passage.into();
    let viewer = engine.level.vm.object_at(&package, ObjectRef(exact.view.viewer));
    view::restore_view(&mut engine.level, exact.view, viewer);
    carried::restore_session(engine, &package, exact.session);
    let pawn = engine.player.pawn;
    input::take_control(engine, if engine.level.is(pawn, Kind::PLAYER_PAWN) { pawn } else { Obj::NONE });
    sound::restore_sound(engine, exact.sound);
}

fn restore_extras(level: &mut LevelState, package: &Arc<Package>, extras: Extras) {
    let Extras { actor, mark: decal, root_motion, swarm: particles, pose, postponed } = extras;
    let actor = level.vm.object_at(package, ObjectRef(actor));
    level.actors.enlist(actor, ActorSet::Decals, decal.is_some());
    if let Some(decal) = decal {
        level.actors.set_extra(actor, Decal::from(decal));
    }
    if let Some(root_motion) = root_motion {
        level.actors.set_extra(actor, RootMotion::from(root_motion));
    }
    if let Some(particles) = particles {
        level.actors.set_extra(actor, ParticleSystem::from(particles));
    }
    level.actors.change_record(actor, |record| record.postponed = postponed);
    if let Some(pose) = pose {
        poses::restore_pose(level, actor, &pose.into());
    }
}
