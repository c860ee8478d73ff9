//! Poses, and what hangs on them: bones' places and the weapon's.
//!
//! A tween blends from the last pose that was computed, so when that happens matters. Once the game has
//! asked about an actor's pose, it is computed every tick. Any other is computed only to be drawn.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use smallvec::{SmallVec, smallvec};
use wandwork_package::Rotator;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::{Mesh, Playback, Pose, Poser, Stance};

use super::channels::Channels;
use crate::actors::{Animation, Collision, Look, Owner, Physics, Roster};
use crate::assets::MeshFacts;
use crate::engine::Engine;
use crate::variables::{actor, pawn};

/// What an actor or a channel adds to a pose.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    bone: usize,
    linked: Obj,
    sequence: Name,
    frame: f32,
    tween: Option<f32>,
    pins_root: bool,
}

/// An actor's last pose, and what it was made from.
#[derive(Default)]
pub(crate) struct Posing {
    poser: Option<Poser>,
    parts: SmallVec<[Part; 2]>,
}

/// A weapon's pose in its holder's hand, where it has another mesh.
#[derive(Default)]
struct Held(Posing);

/// What a snapshot keeps of a pose that the game has asked for.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct StoredPose {
    joints: Vec<(glam::Quat, Vec3)>,
    /// Whether it was made from the animation fields as they are.
    is_current: bool,
}

/// A mesh in a pose, in its place.
pub(crate) struct Posed {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) pose: Pose,
    pub(crate) to_world: Affine3A,
}

impl Part {
    fn playback<'a>(&self, source: &'a MeshFacts) -> Playback<'a> {
        let sequence = source.sequences.iter().position(|known| known.name == self.sequence);
        let Self { frame, tween, pins_root, .. } = *self;
        Playback { animation: source.animation.as_ref(), sequence, frame, tween, pins_root }
    }
}

impl Engine {
    fn part(&self, actor: Obj, bone: usize) -> Part {
        let Animation { sequence, frame, tween_rate, tween_weight, moves_root, .. } = self.get(actor);
        let tween = (tween_rate != 0.0 && self.vm.dialect().tweens_by_weight).then_some(tween_weight);
        Part {
            bone,
            linked: self.read(actor, actor::SKEL_ANIM),
            sequence,
            frame,
            tween,
            pins_root: moves_root,
        }
    }

    /// With the actor or channel that each comes from.
    fn parts(&self, actor: Obj) -> (Channels, SmallVec<[Part; 2]>) {
        let Owner(owner) = self.get(actor);
        let lead =
            if self.read(actor, actor::ANIMATES_BY_OWNER) && self.is_alive(owner) { owner } else { actor };
        let mut actors = self.channels(lead);
        let mut parts: SmallVec<[Part; 2]> = smallvec![self.part(lead, 0)];
        let bone = |other| if other == lead { 0 } else { self.channel_bone(other) };
        actors.iter().for_each(|&other| parts.push(self.part(other, bone(other))));
        actors.insert(0, lead);
        (actors, parts)
    }

    pub(crate) fn store_pose(&mut self, actor: Obj) -> Option<StoredPose> {
        let parts = self.actors.is_listed(actor, Roster::Posed).then(|| self.parts(actor).1)?;
        let posed = self
            .actors
            .extra::<Posing>(actor)
            .and_then(|posing| posing.poser.as_ref().zip(Some(&posing.parts)));
        Some(posed.map_or_else(StoredPose::default, |(poser, own)| StoredPose {
            joints: poser.memory(),
            is_current: *own == parts,
        }))
    }

    pub(crate) fn restore_pose(&mut self, actor: Obj, stored: &StoredPose) {
        self.actors.enlist(actor, Roster::Posed, true);
        if let Some(mesh) = self.mesh_of(actor).mesh.clone() {
            let mut poser = Poser::new(mesh);
            let is_current = poser.recall(&stored.joints) && stored.is_current;
            let parts = if is_current { self.parts(actor).1 } else { SmallVec::new() };
            self.actors.set_extra(actor, Posing { poser: Some(poser), parts });
        }
    }

    /// Brings a pose up to date, unless nothing that it depends on has changed.
    fn repose<T: hecs::Component + Default>(
        &mut self,
        actor: Obj,
        facts: &Rc<MeshFacts>,
        posing_of: fn(&mut T) -> &mut Posing,
    ) -> Option<Pose> {
        let mesh = facts.mesh.as_ref()?;
        let (actors, parts) = self.parts(actor);
        let sources: SmallVec<[_; 2]> =
            actors.iter().map(|&other| self.sequence_source(other, facts.clone())).collect();
        let start = if self.actors.is_listed(actor, Roster::Posed) { Poser::new } else { Poser::rough };
        let posing = posing_of(self.actors.extra_or_default(actor)?);
        if posing.poser.as_ref().is_none_or(|poser| !Arc::ptr_eq(poser.mesh(), mesh)) {
            *posing = Posing { poser: Some(start(mesh.clone())), parts: SmallVec::new() };
        }
        let poser = posing.poser.as_mut()?;
        if parts != posing.parts {
            let mut playing =
                parts.iter().zip(&sources).map(|(part, source)| (part.bone, part.playback(source)));
            poser.update(&playing.next()?.1, playing);
            posing.parts = parts;
        }
        Some(poser.pose().clone())
    }

    fn own_pose(&mut self, actor: Obj) -> Option<Posed> {
        let facts = self.mesh_of(actor);
        let (mesh, pose) = (facts.mesh.clone()?, self.repose(actor, &facts, |own: &mut Posing| own)?);
        Some(Posed { to_world: mesh.to_world(&self.stance(actor)), mesh, pose })
    }

    /// The pose for the game to compute with. It is the same whether or not anything is drawn.
    pub(crate) fn observed_pose(&mut self, actor: Obj) -> Option<Posed> {
        if !self.actors.is_listed(actor, Roster::Posed) {
            self.actors.take_extra::<Posing>(actor);
            self.actors.enlist(actor, Roster::Posed, true);
        }
        self.own_pose(actor)
    }

    /// The pose for a frame.
    pub(crate) fn drawn_pose(&mut self, actor: Obj) -> Option<Posed> {
        if !self.actors.is_listed(actor, Roster::Posed) {
            return self.own_pose(actor);
        }
        let poser = self.actors.extra::<Posing>(actor)?.poser.as_ref()?;
        let (mesh, pose) = (poser.mesh().clone(), poser.pose().clone());
        Some(Posed { to_world: mesh.to_world(&self.stance(actor)), mesh, pose })
    }

    /// A weapon as its holder shows it, for a frame.
    pub(crate) fn held_pose(
        &mut self,
        weapon: Obj,
        mesh: Obj,
        grip: Affine3A,
        draw_scale: f32,
    ) -> Option<Posed> {
        let facts = self.mesh(mesh);
        let mesh = facts.mesh.clone()?;
        let pose = self.repose(weapon, &facts, |Held(posing)| posing);
        Some(Posed {
            to_world: grip * mesh.to_world(&Stance { draw_scale, ..Stance::default() }),
            mesh,
            pose: pose?,
        })
    }

    pub(super) fn playback_of<'a>(&self, actor: Obj, source: &'a MeshFacts) -> Playback<'a> {
        self.part(actor, 0).playback(source)
    }

    pub(crate) fn stance(&self, actor: Obj) -> Stance {
        let look = self.get::<Look>(actor);
        let height = self.read(actor, actor::STANDS_ON_FLOOR).then(|| self.get::<Collision>(actor)).filter(
            |collision| {
                collision.with_world
                    && collision.shape != Collision::MESH_BOX
                    && self.get::<Physics>(actor) != Physics::NONE
            },
        );
        Stance {
            location: self.location(actor),
            rotation: self.rotation(actor),
            pre_pivot: look.pre_pivot,
            draw_scale: look.scale,
            wideness: self.read_or(actor, actor::WIDENESS, Stance::default().wideness),
            stands_at: height.map(|collision| collision.height),
        }
    }

    /// `Location` without a skeleton, and the mesh's origin for an unknown bone.
    pub(crate) fn bone_position(&mut self, actor: Obj, bone: Name) -> Vec3 {
        let (facts, number) = (self.mesh_of(actor), self.bone_number(actor, bone));
        let Some(mesh) = facts.mesh.as_ref().filter(|_| !facts.bones.is_empty()) else {
            return self.location(actor);
        };
        let frame = number.and_then(|number| self.bone_frame(actor, number));
        frame.unwrap_or_else(|| mesh.to_world(&self.stance(actor))).translation.into()
    }

    pub(crate) fn bone_frame(&mut self, actor: Obj, bone: usize) -> Option<Affine3A> {
        let posed = self.observed_pose(actor)?;
        posed.mesh.bone_frame(&posed.pose, &posed.to_world, bone)
    }

    /// The end of a tick. Retail writes `WeaponLoc` only when it draws the pawn, and scripts aim by it.
    pub(crate) fn update_poses(&mut self) {
        if pawn::WEAPON_LOCATION(&self.variables).exists() {
            let armed =
                self.actors.listed(Roster::Pawns).filter(|&pawn| !self.read(pawn, pawn::WEAPON).is_none());
            for pawn in armed.collect::<SmallVec<[Obj; 4]>>() {
                let grip = self
                    .observed_pose(pawn)
                    .and_then(|posed| posed.mesh.weapon_frame(&posed.pose, &posed.to_world));
                let own = (self.location(pawn), self.rotation(pawn));
                let (location, rotation) = grip
                    .map_or(own, |grip| (grip.translation.into(), Rotator::from_axes(grip.matrix3.into())));
                self.write(pawn, pawn::WEAPON_LOCATION, location);
                self.write(pawn, pawn::WEAPON_ROTATION, rotation);
            }
        }
        self.actors.roster(Roster::Posed).into_iter().for_each(|actor| _ = self.own_pose(actor));
    }
}
