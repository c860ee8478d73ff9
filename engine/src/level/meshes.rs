//! An actor's mesh, with its sequences, bones and animation channels.

use std::rc::Rc;

use smallvec::SmallVec;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::MeshPlacement;

use super::LevelState;
use super::assets::{MeshInfo, Sequence};
use super::variables::actor;
use crate::components::{Collision, Display, Physics, SkelAnim, Stages};

/// An actor's animation channels: the actors in its `AuxAnims`, each of which plays a sequence on part of the
/// skeleton.
pub(crate) type Channels = SmallVec<[Obj; 4]>;

impl LevelState {
    /// An actor's living channels, in order. Where two move the same bone, the later one wins.
    #[inline]
    pub(crate) fn channels(&self, actor: Obj) -> Channels {
        self.vm
            .elements(self.read(actor, actor::AUX_ANIMS))
            .filter(|&channel| self.is_alive(channel))
            .collect()
    }

    pub(crate) fn set_channels(&mut self, actor: Obj, channels: Channels) {
        self.actors.need(actor, Stages::CHANNELS, !channels.is_empty());
        self.vm.set_elements(actor, actor::AUX_ANIMS(&self.variables), channels);
    }

    /// The index of a bone in the actor's skeleton, or `None` for an unknown name.
    pub(crate) fn bone_number(&mut self, actor: Obj, bone: Name) -> Option<usize> {
        self.mesh_of(actor).bones.iter().position(|&known| known == bone && !bone.is_none())
    }

    /// The index of the bone that a channel moves, along with its descendants.
    pub(crate) fn channel_bone(&self, channel: Obj) -> usize {
        self.read(channel, actor::ANIM_BONE).into()
    }

    #[inline]
    pub(crate) fn has_channels(&self, actor: Obj) -> bool {
        self.actors.record(actor).stages.contains(Stages::CHANNELS)
    }

    /// The asset whose sequences an actor plays: its `SkelAnim` if that is set and the mesh is skeletal, or else the
    /// mesh.
    pub(crate) fn sequence_source(&mut self, actor: Obj, mesh: Rc<MeshInfo>) -> Rc<MeshInfo> {
        let linked = self.get::<SkelAnim>(actor).0;
        if linked.is_none() || linked == mesh.default_animation || mesh.bones.is_empty() {
            return mesh;
        }
        Some(self.mesh(linked)).filter(|linked| linked.animation.is_some()).unwrap_or(mesh)
    }

    pub(crate) fn mesh_of(&mut self, actor: Obj) -> Rc<MeshInfo> {
        self.mesh(self.get::<Display>(actor).mesh)
    }

    /// Finds one of an actor's sequences. If `SkelAnim` is None, this sets it to the mesh's default animation, which
    /// it then keeps even if the mesh changes.
    pub(crate) fn sequence(&mut self, actor: Obj, name: Name) -> Option<Sequence> {
        let mesh = self.mesh_of(actor);
        if self.get::<SkelAnim>(actor).0.is_none() {
            self.set(actor, SkelAnim(mesh.default_animation));
        }
        self.sequence_source(actor, mesh).sequences.iter().find(|sequence| sequence.name == name).cloned()
    }

    /// The actor's variables that place its mesh in the world.
    pub(crate) fn mesh_placement(&self, actor: Obj) -> MeshPlacement {
        let display = self.get::<Display>(actor);
        let mut stands_at = None;
        if self.read(actor, actor::ALIGN_BOTTOM) {
            let collision = self.get::<Collision>(actor);
            let stands = collision.collide_world
                && collision.collide_type != Collision::MESH_BOX
                && self.get::<Physics>(actor) != Physics::NONE;
            stands_at = stands.then_some(collision.height);
        }
        MeshPlacement {
            location: self.location(actor),
            rotation: self.rotation(actor),
            pre_pivot: display.pre_pivot,
            draw_scale: display.draw_scale,
            wideness: self.read_or(actor, actor::WIDENESS, MeshPlacement::default().wideness),
            stands_at,
        }
    }
}
