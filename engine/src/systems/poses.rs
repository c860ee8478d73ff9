//! Poses, and what hangs on them: bones' places and the weapon's.
//!
//! A tween blends from the last pose that was computed, so when that happens matters. Once the game has
//! asked about an actor's pose, it is computed every tick. Any other is computed only to be drawn.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use smallvec::{SmallVec, smallvec};
use wandwork_package::Rotator;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::{self, Mesh, Playback, Pose, Poser};

use crate::components::{Animation, Owner, PoseCache, PoseLayer};
use crate::level::variables::{actor, pawn};
use crate::level::{ActorSet, Channels, LevelState, MeshFacts};

/// What a snapshot keeps of a pose that the game has asked for.
#[derive(Default)]
pub(crate) struct ObservedPose {
    pub(crate) joints: Vec<(glam::Quat, Vec3)>,
    /// Whether it was made from the animation fields as they are.
    pub(crate) is_current: bool,
}

/// A mesh in a pose, in its place.
pub(crate) struct Posed {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) pose: Pose,
    pub(crate) to_world: Affine3A,
}

impl PoseLayer {
    fn playback<'a>(&self, source: &'a MeshFacts) -> Playback<'a> {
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
    PoseLayer {
        bone,
        linked: level.read(actor, actor::SKEL_ANIM),
        sequence,
        frame,
        tween,
        pins_root: anim_move,
    }
}

/// With the actor or channel that each comes from.
pub(crate) fn parts_of(level: &LevelState, actor: Obj) -> (Channels, SmallVec<[PoseLayer; 2]>) {
    let Owner(owner) = level.get(actor);
    let lead =
        if level.read(actor, actor::ANIMATES_BY_OWNER) && level.is_alive(owner) { owner } else { actor };
    let mut actors = level.channels(lead);
    let mut parts: SmallVec<[PoseLayer; 2]> = smallvec![part_of(level, lead, 0)];
    let bone = |other| if other == lead { 0 } else { level.channel_bone(other) };
    actors.iter().for_each(|&other| parts.push(part_of(level, other, bone(other))));
    actors.insert(0, lead);
    (actors, parts)
}

pub(crate) fn store_pose(level: &LevelState, actor: Obj) -> Option<ObservedPose> {
    let parts = level.actors.is_listed(actor, ActorSet::Posed).then(|| parts_of(level, actor).1)?;
    let posing = level.actors.extra::<PoseCache>(actor);
    let posed = posing.as_deref().and_then(|posing| posing.poser.as_ref().zip(Some(&posing.parts)));
    Some(posed.map_or_else(ObservedPose::default, |(poser, own)| ObservedPose {
        joints: poser.joints(),
        is_current: *own == parts,
    }))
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
    let facts = level.mesh_of(actor);
    let mesh = facts.mesh.clone()?;
    let (actors, parts) = parts_of(level, actor);
    let sources: SmallVec<[_; 2]> =
        actors.iter().map(|&other| level.sequence_source(other, facts.clone())).collect();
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
    Some(Posed { to_world: mesh.to_world(&level.stance(actor)), mesh, pose })
}

pub(super) fn playback_of<'a>(level: &LevelState, actor: Obj, source: &'a MeshFacts) -> Playback<'a> {
    part_of(level, actor, 0).playback(source)
}

/// `Location` without a skeleton, and the mesh's origin for an unknown bone.
pub(crate) fn bone_position(level: &mut LevelState, actor: Obj, bone: Name) -> Vec3 {
    let (facts, number) = (level.mesh_of(actor), level.bone_number(actor, bone));
    let Some(mesh) = facts.mesh.as_ref().filter(|_| !facts.bones.is_empty()) else {
        return level.location(actor);
    };
    let frame = number.and_then(|number| bone_frame(level, actor, number));
    frame.unwrap_or_else(|| mesh.to_world(&level.stance(actor))).translation.into()
}

pub(super) fn bone_frame(level: &mut LevelState, actor: Obj, bone: usize) -> Option<Affine3A> {
    let posed = observed_pose(level, actor)?;
    posed.mesh.bone_frame(&posed.pose, &posed.to_world, bone)
}

/// The end of a tick. Retail writes `WeaponLoc` only when it draws the pawn, and scripts aim by it.
pub(super) fn update_poses(level: &mut LevelState) {
    if pawn::WEAPON_LOCATION(&level.variables).exists() {
        let armed =
            level.actors.listed(ActorSet::Pawns).filter(|&pawn| !level.read(pawn, pawn::WEAPON).is_none());
        for pawn in armed.collect::<SmallVec<[Obj; 4]>>() {
            let grip = observed_pose(level, pawn)
                .and_then(|posed| posed.mesh.weapon_frame(&posed.pose, &posed.to_world));
            let own = (level.location(pawn), level.rotation(pawn));
            let (location, rotation) =
                grip.map_or(own, |grip| (grip.translation.into(), Rotator::from_axes(grip.matrix3.into())));
            level.write(pawn, pawn::WEAPON_LOCATION, location);
            level.write(pawn, pawn::WEAPON_ROTATION, rotation);
        }
    }
    for actor in level.actors.members(ActorSet::Posed) {
        observed_pose(level, actor);
    }
}
