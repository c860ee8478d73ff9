//! The poses that the game itself uses, for the positions of bones and of a pawn's weapon.
//!
//! A tween blends from the last pose that was computed, so it matters when poses are computed. Once the game has
//! asked about an actor's pose, that pose is "observed" and is computed every tick. Any other pose is computed only
//! to be drawn, in `extract/poses.rs`. Nothing here runs script.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use smallvec::{SmallVec, smallvec};
use wandwork_package::Rotator;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::{self, Mesh, Playback, Pose, Poser};

use crate::components::{Animation, Owner, PoseCache, PoseLayer, SkelAnim, Weapon};
use crate::level::variables::{actor, pawn};
use crate::level::{ActorSet, Channels, LevelState, MeshInfo};

/// What a snapshot keeps of a pose that the game has asked for.
#[derive(Default)]
pub(crate) struct ObservedPose {
    pub(crate) joints: Vec<(glam::Quat, Vec3)>,
    /// Whether the joints were computed from the present values of the actor's animation variables.
    pub(crate) is_current: bool,
}

/// A mesh with its pose and its transform to the world.
pub(crate) struct Posed {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) pose: Pose,
    pub(crate) to_world: Affine3A,
}

impl PoseLayer {
    fn playback<'a>(&self, source: &'a MeshInfo) -> Playback<'a> {
        let sequence = source.sequences.iter().position(|known| known.name == self.sequence);
        self.playback_at(source.animation.as_ref(), sequence)
    }

    /// Describes this part to a poser, given where its sequence was found.
    pub(crate) fn playback_at<'a>(
        &self,
        animation: Option<&'a Arc<mesh::Animation>>,
        sequence: Option<usize>,
    ) -> Playback<'a> {
        let Self { frame, tween, pins_root, .. } = *self;
        Playback { animation, sequence, frame, tween, pins_root }
    }
}

fn part_of(level: &LevelState, actor: Obj, bone: usize) -> PoseLayer {
    let Animation { sequence, frame, tween_rate, tween_alpha, anim_move, .. } = level.get(actor);
    let tween = (tween_rate != 0.0 && level.vm.dialect().tweens_by_weight).then_some(tween_alpha);
    PoseLayer { bone, linked: level.get::<SkelAnim>(actor).0, sequence, frame, tween, pins_root: anim_move }
}

/// The parts that make up an actor's pose, main sequence first, and the actor or channel that each comes from. An
/// actor with `bAnimByOwner` takes its owner's parts.
pub(crate) fn parts_of(level: &LevelState, actor: Obj) -> (Channels, SmallVec<[PoseLayer; 2]>) {
    let Owner(owner) = level.get(actor);
    let lead = if level.read(actor, actor::ANIM_BY_OWNER) && level.is_alive(owner) { owner } else { actor };
    let mut actors = level.channels(lead);
    let mut parts: SmallVec<[PoseLayer; 2]> = smallvec![part_of(level, lead, 0)];
    let bone = |other| if other == lead { 0 } else { level.channel_bone(other) };
    for &other in &actors {
        parts.push(part_of(level, other, bone(other)));
    }
    actors.insert(0, lead);
    (actors, parts)
}

/// An actor's pose for a snapshot, or `None` if the pose is not observed.
pub(crate) fn store_pose(level: &LevelState, actor: Obj) -> Option<ObservedPose> {
    if !level.actors.is_listed(actor, ActorSet::Posed) {
        return None;
    }
    Some(match level.actors.extra::<PoseCache>(actor).as_deref() {
        Some(PoseCache { poser: Some(poser), parts }) => {
            ObservedPose { joints: poser.joints(), is_current: *parts == parts_of(level, actor).1 }
        }
        _ => ObservedPose::default(),
    })
}

pub(crate) fn restore_pose(level: &mut LevelState, actor: Obj, stored: &ObservedPose) {
    level.actors.enlist(actor, ActorSet::Posed, true);
    if let Some(mesh) = level.mesh_of(actor).mesh.clone() {
        let mut poser = Poser::new(mesh);
        let is_current = poser.restore_joints(&stored.joints) && stored.is_current;
        let parts = if is_current { parts_of(level, actor).1 } else { SmallVec::new() };
        level.actors.set_extra(actor, PoseCache { poser: Some(poser), parts });
    }
}

/// Returns an actor's exact pose, and brings it up to date first if anything that it depends on has changed. From
/// then on the pose is computed every tick, so it is the same whether or not anything is drawn.
pub(super) fn observed_pose(level: &mut LevelState, actor: Obj) -> Option<Posed> {
    level.actors.enlist(actor, ActorSet::Posed, true);
    let info = level.mesh_of(actor);
    let mesh = info.mesh.clone()?;
    let (actors, parts) = parts_of(level, actor);
    let sources: SmallVec<[_; 2]> =
        actors.iter().map(|&other| level.sequence_source(other, info.clone())).collect();
    // A destroyed actor can join no set. Its pose starts afresh each time, since no tick keeps it current.
    let is_kept = level.actors.is_listed(actor, ActorSet::Posed);
    let posing = level.actors.extra_or_default::<PoseCache>(actor)?;
    if !is_kept || posing.poser.as_ref().is_none_or(|poser| !Arc::ptr_eq(poser.mesh(), &mesh)) {
        let new_poser = if is_kept { Poser::new } else { Poser::approximate };
        *posing = PoseCache { poser: Some(new_poser(mesh.clone())), parts: SmallVec::new() };
    }
    let poser = posing.poser.as_mut()?;
    if parts != posing.parts {
        let mut playing = parts.iter().zip(&sources).map(|(part, source)| (part.bone, part.playback(source)));
        poser.update(&playing.next()?.1, playing);
        posing.parts = parts;
    }
    let pose = poser.pose().clone();
    Some(Posed { to_world: mesh.to_world(&level.mesh_placement(actor)), mesh, pose })
}

pub(super) fn playback_of<'a>(level: &LevelState, actor: Obj, source: &'a MeshInfo) -> Playback<'a> {
    part_of(level, actor, 0).playback(source)
}

/// Script's `BonePos`. An actor without a skeleton gives its `Location`, and an unknown bone gives the mesh's origin.
pub(crate) fn bone_position(level: &mut LevelState, actor: Obj, bone: Name) -> Vec3 {
    let (info, number) = (level.mesh_of(actor), level.bone_number(actor, bone));
    let Some(mesh) = info.mesh.as_ref().filter(|_| !info.bones.is_empty()) else {
        return level.location(actor);
    };
    let frame = number.and_then(|number| bone_frame(level, actor, number));
    frame.unwrap_or_else(|| mesh.to_world(&level.mesh_placement(actor))).translation.into()
}

/// A bone's position and axes in the world. Asking makes the pose observed.
pub(super) fn bone_frame(level: &mut LevelState, actor: Obj, bone: usize) -> Option<Affine3A> {
    let posed = observed_pose(level, actor)?;
    posed.mesh.bone_frame(&posed.pose, &posed.to_world, bone)
}

/// Brings every observed pose up to date at the end of a tick, and writes `WeaponLoc` and `WeaponRot`. Retail writes
/// those only when it draws the pawn, but scripts aim by them, so they are written for every armed pawn.
pub(super) fn update_poses(level: &mut LevelState) {
    if pawn::WEAPON_LOC(&level.variables).exists() {
        let armed =
            level.actors.listed(ActorSet::Pawns).filter(|&pawn| !level.get::<Weapon>(pawn).0.is_none());
        for pawn in armed.collect::<SmallVec<[Obj; 4]>>() {
            let grip = observed_pose(level, pawn)
                .and_then(|posed| posed.mesh.weapon_frame(&posed.pose, &posed.to_world));
            let own = (level.location(pawn), level.rotation(pawn));
            let (location, rotation) =
                grip.map_or(own, |grip| (grip.translation.into(), Rotator::from_axes(grip.matrix3.into())));
            level.write(pawn, pawn::WEAPON_LOC, location);
            level.write(pawn, pawn::WEAPON_ROT, rotation);
        }
    }
    for actor in level.actors.members(ActorSet::Posed) {
        observed_pose(level, actor);
    }
}
