//! An actor's mesh, with its sequences, bones and animation channels.

use std::rc::Rc;

use smallvec::SmallVec;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::MeshPlacement;

use super::LevelState;
use super::assets::{MeshFacts, Sequence};
use super::variables::actor;
use crate::components::{Collision, Display, Physics, Stages};

pub(crate) type Channels = SmallVec<[Obj; 4]>;

impl LevelState {
    /// In order: later ones win.
    #[inline]
    pub(crate) fn channels(&self, actor: Obj) -> Channels {
        self.vm
            .elements(self.read(actor, actor::CHANNELS))
            .filter(|&channel| self.is_alive(channel))
            .collect()
    }

    pub(crate) fn set_channels(&mut self, actor: Obj, channels: Channels) {
        self.actors.need(actor, Stages::CHANNELS, !channels.is_empty());
        self.vm.set_elements(actor, actor::CHANNELS(&self.variables), channels);
    }

    pub(crate) fn bone_number(&mut self, actor: Obj, bone: Name) -> Option<usize> {
        self.mesh_of(actor).bones.iter().position(|&known| known == bone && !bone.is_none())
    }

    pub(crate) fn channel_bone(&self, channel: Obj) -> usize {
        self.read(channel, actor::ANIM_BONE).into()
    }

    #[inline]
    pub(crate) fn has_channels(&self, actor: Obj) -> bool {
        self.actors.record(actor).stages.contains(Stages::CHANNELS)
    }

    /// A skeletal mesh takes its sequences from `SkelAnim`, if that is set.
    pub(crate) fn sequence_source(&mut self, actor: Obj, mesh: Rc<MeshFacts>) -> Rc<MeshFacts> {
        let linked = self.read(actor, actor::SKEL_ANIM);
        if linked.is_none() || linked == mesh.default_animation || mesh.bones.is_empty() {
            return mesh;
        }
        Some(self.mesh(linked)).filter(|linked| linked.animation.is_some()).unwrap_or(mesh)
    }

    pub(crate) fn mesh_of(&mut self, actor: Obj) -> Rc<MeshFacts> {
        self.mesh(self.get::<Display>(actor).mesh)
    }

    /// An empty `SkelAnim` takes the mesh's default animation here, and keeps it through a change of mesh.
    pub(crate) fn sequence(&mut self, actor: Obj, name: Name) -> Option<Sequence> {
        let mesh = self.mesh_of(actor);
        if self.read(actor, actor::SKEL_ANIM).is_none() {
            self.write(actor, actor::SKEL_ANIM, mesh.default_animation);
        }
        self.sequence_source(actor, mesh).sequences.iter().find(|sequence| sequence.name == name).cloned()
    }

    pub(crate) fn stance(&self, actor: Obj) -> MeshPlacement {
        let display = self.get::<Display>(actor);
        let height = self.read(actor, actor::STANDS_ON_FLOOR).then(|| self.get::<Collision>(actor)).filter(
            |collision| {
                collision.collide_world
                    && collision.collide_type != Collision::MESH_BOX
                    && self.get::<Physics>(actor) != Physics::NONE
            },
        );
        MeshPlacement {
            location: self.location(actor),
            rotation: self.rotation(actor),
            pre_pivot: display.pre_pivot,
            draw_scale: display.draw_scale,
            wideness: self.read_or(actor, actor::WIDENESS, MeshPlacement::default().wideness),
            stands_at: height.map(|collision| collision.height),
        }
    }
}
