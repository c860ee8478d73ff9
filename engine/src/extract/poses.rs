//! The poses that a frame shows.
//!
//! A pose that the game has asked for is simulation state, which `systems/poses.rs` keeps and this file only reads.
//! Any other pose is computed here, by a quicker method, and kept in the render cache.

use std::sync::Arc;

use glam::Affine3A;
use smallvec::SmallVec;
use wandwork_script::Obj;
use wandwork_world::mesh::{Mesh, MeshPlacement, Poser};

use crate::components::{Display, PoseCache, PoseLayer};
use crate::level::variables::inventory;
use crate::level::{ActorSet, LevelState};
use crate::state::{DrawnAssets, DrawnPose, PoseKind, RenderCache, ResolvedSequence};
use crate::systems::poses::{self, Posed};

/// An actor's own mesh, posed and placed.
pub(super) fn own_pose(level: &LevelState, cache: &mut RenderCache, actor: Obj) -> Option<Posed> {
    let place = |poser: &Poser| Posed {
        mesh: poser.mesh().clone(),
        pose: poser.pose().clone(),
        to_world: poser.mesh().to_world(&level.mesh_placement(actor)),
    };
    if level.actors.is_listed(actor, ActorSet::Posed) {
        level.actors.extra::<PoseCache>(actor)?.poser.as_ref().map(place)
    } else {
        update_pose(level, cache, actor, PoseKind::Own, level.get::<Display>(actor).mesh).map(place)
    }
}

/// A weapon's `ThirdPersonMesh`, posed and placed at its holder's `grip`.
pub(super) fn held_pose(
    level: &LevelState,
    cache: &mut RenderCache,
    weapon: Obj,
    grip: Affine3A,
) -> Option<Posed> {
    let mesh = level.read(weapon, inventory::THIRD_PERSON_MESH);
    let draw_scale = level.read(weapon, inventory::THIRD_PERSON_SCALE);
    let poser = update_pose(level, cache, weapon, PoseKind::Held, mesh)?;
    let to_grip = poser.mesh().to_world(&MeshPlacement { draw_scale, ..MeshPlacement::default() });
    Some(Posed { mesh: poser.mesh().clone(), pose: poser.pose().clone(), to_world: grip * to_grip })
}

/// Brings a cached pose up to date, unless nothing that it depends on has changed.
fn update_pose<'a>(
    level: &LevelState,
    cache: &'a mut RenderCache,
    actor: Obj,
    kind: PoseKind,
    mesh: Obj,
) -> Option<&'a Poser> {
    if mesh.is_none() {
        return None;
    }
    let entry = cache.poses.entry(level, actor, kind);
    if entry.as_ref().is_none_or(|pose| pose.mesh != mesh) {
        let is_exact = level.actors.is_listed(actor, ActorSet::Posed);
        let new_poser = if is_exact { Poser::new } else { Poser::approximate };
        let poser = new_poser(cache.assets.mesh(level, mesh)?);
        *entry = Some(DrawnPose { mesh, poser, parts: SmallVec::new(), sequences: SmallVec::new() });
    }
    let pose = entry.as_mut()?;
    let (_, parts) = poses::parts_of(level, actor);
    if parts != pose.parts {
        let sequence_of = |part: &PoseLayer| (part.linked, part.sequence);
        if !parts.iter().map(sequence_of).eq(pose.parts.iter().map(sequence_of)) {
            let resolve = |part| resolve_sequence(level, &mut cache.assets, pose.poser.mesh(), part);
            pose.sequences = parts.iter().map(resolve).collect();
        }
        let mut playing = parts.iter().zip(&pose.sequences).map(|(part, sequence)| {
            (part.bone, part.playback_at(sequence.animation.as_ref(), sequence.index))
        });
        pose.poser.update(&playing.next()?.1, playing);
        pose.parts = parts;
    }
    Some(&pose.poser)
}

/// Finds a sequence by its text, because the names of a mesh that only frames have loaded are not interned.
fn resolve_sequence(
    level: &LevelState,
    assets: &mut DrawnAssets,
    mesh: &Arc<Mesh>,
    part: &PoseLayer,
) -> ResolvedSequence {
    let animation = if mesh.bones().is_empty() { None } else { assets.animation(level, part.linked) };
    let index = mesh.find_sequence(animation.as_ref(), level.vm.name_text(part.sequence));
    ResolvedSequence { animation, index }
}
