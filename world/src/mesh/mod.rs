//! Meshes and animations, checked and ready to pose. Results are the same on all processors of one kind.
//!
//! A [`Library`](crate::Library) loads them. An actor keeps a [`Poser`], which turns its animation fields into a
//! [`Pose`] when something asks for one, and [`Mesh::to_world`] places that pose in the world.
//!
//! Files store skeletons mirrored in Y. Loading undoes that, so every space here has the world's handedness.

mod animation;
mod bound_clip;
mod error;
mod load;
mod placement;
mod pose;
mod poser;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4};
use wandwork_package::ObjectRef;
use wandwork_package::portable;

pub use self::animation::{Animation, Notify, Sequence};
pub use self::placement::MeshPlacement;
pub use self::pose::Pose;
pub use self::poser::{Playback, Poser};
use crate::geometry::Bounds;
use crate::scene::Texture;
use crate::stored::PolyFlags;

/// A vertex, LOD or skeletal mesh, at full detail.
pub struct Mesh {
    path: String,
    corners: Vec<Corner>,
    indices: Vec<u32>,
    sections: Vec<Section>,
    textures: Vec<Option<Arc<Texture>>>,
    point_count: usize,
    frames: Vec<Vec3>,
    sequences: Vec<Sequence>,
    bones: Vec<Bone>,
    influences: Vec<Influence>,
    default_animation: Option<Arc<Animation>>,
    default_animation_reference: ObjectRef,
    weapon_attachment: Option<WeaponAttachment>,
    bound_clips: bound_clip::BoundClipCache,
    /// The box around all of a vertex mesh's frames, or the stored box of a skeletal mesh.
    bounds: Bounds,
    scale: Vec3,
    origin: Vec3,
    /// The axes of the mesh's own stored rotation.
    axes: Mat3,
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Mesh({})", self.path)
    }
}

/// A mesh vertex as a GPU reads it: a point with texture coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// The index of one of the mesh's points.
    pub point: u32,
    /// The texture coordinates, in `0..1`.
    pub uv: Vec2,
}

/// The triangles of one material.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The material's own flags.
    pub flags: PolyFlags,
    /// The index of the texture, among the mesh's textures or the actor's `MultiSkins`.
    pub slot: usize,
    /// The section's range of [`Mesh::indices`].
    pub indices: Range<u32>,
}

/// A skinning weight: how much one bone moves one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// The point's index.
    pub point: u32,
    /// The bone's index.
    pub bone: u32,
    /// The point in that bone's space.
    pub local: Vec3,
    /// The bone's share in the point. A point's weights sum to 1.
    pub weight: f32,
}

/// A part of a skeleton.
#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    /// The name by which animations find the bone, in any letter case.
    pub name: String,
    /// The index of the parent, which comes earlier in the list. Only the first bone has none.
    pub parent: Option<usize>,
    rest: Joint,
    /// The distance from the bone to the farthest point that it moves.
    reach: f32,
}

/// The transform from a bone's space to its parent's.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
struct Joint {
    rotation: Quat,
    position: Vec3A,
}

impl Joint {
    #[inline(never)]
    fn mix(self, other: Self, share: f32) -> Self {
        if share >= 1.0 {
            return other;
        }
        Self {
            rotation: portable::normalize(portable::slerp(self.rotation, other.rotation, share)),
            position: self.position.lerp(other.position, share),
        }
    }

    /// Interpolates linearly and normalises, which is close enough to a slerp for the small steps between two
    /// ticks. A joint that has not moved comes out the same at any share.
    #[inline(always)]
    fn nlerp(self, other: Self, share: f32) -> Self {
        let (from, to) = (Vec4::from(self.rotation), Vec4::from(other.rotation));
        let to = to * Vec4::ONE.copysign(portable::dot(from, to));
        Self {
            rotation: portable::normalize(Quat::from_vec4(from + (to - from) * share)),
            position: self.position + (other.position - self.position) * share,
        }
    }

    /// The rotation and the position, as a GPU reads them.
    #[inline(always)]
    fn to_rows(self) -> [Vec4; 2] {
        [self.rotation.into(), self.position.extend(0.0)]
    }

    #[inline(always)]
    fn to_affine(self) -> Affine3A {
        Affine3A { matrix3: Mat3A::from_quat(self.rotation), translation: self.position }
    }
}

/// Where a mesh holds a weapon.
enum WeaponAttachment {
    Triangle([usize; 3]),
    Bone(usize, Affine3A),
}

impl Mesh {
    /// The sequences that an actor can play. `animation` is its `SkelAnim`.
    pub fn sequences<'a>(&'a self, animation: Option<&'a Arc<Animation>>) -> &'a [Sequence] {
        self.animation(animation).map_or(&self.sequences, |animation| animation.sequences())
    }

    /// The index in [`Mesh::sequences`] of the sequence with this name, in any letter case.
    pub fn find_sequence(&self, animation: Option<&Arc<Animation>>, name: &str) -> Option<usize> {
        self.sequences(animation).iter().position(|sequence| sequence.name.eq_ignore_ascii_case(name))
    }

    fn animation<'a>(&'a self, given: Option<&'a Arc<Animation>>) -> Option<&'a Arc<Animation>> {
        given.or(self.default_animation.as_ref()).filter(|_| !self.bones.is_empty())
    }

    /// The skeleton's bones. The list is empty unless the mesh is skeletal.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// The number of the bone with this name, in any letter case.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name.eq_ignore_ascii_case(name))
    }

    /// Whether `bone` is `root` or descends from it.
    pub fn is_within(&self, bone: usize, root: usize) -> bool {
        std::iter::successors(Some(bone), |&bone| self.bones.get(bone)?.parent).any(|bone| bone == root)
    }

    /// The position of bone 0 in mesh space, or `None` if the sequence has no track for it. Root motion is the
    /// change in this position.
    pub fn root_position(&self, playback: &Playback) -> Option<Vec3> {
        let (animation, root) = (self.animation(playback.animation)?, &self.bones[0]);
        Some(animation.root(playback.sequence?, playback.frame, root)?.position.into())
    }

    /// The offset from the first to the last key of bone 0 in a sequence, in mesh space.
    pub fn root_travel(&self, playback: &Playback) -> Vec3 {
        let travel = || self.animation(playback.animation)?.travel(playback.sequence?, &self.bones[0]);
        travel().unwrap_or_default()
    }

    /// Replaces the contents of `points` with the mesh's posed points, in mesh space.
    pub fn points(&self, pose: &Pose, points: &mut Vec<Vec3>) {
        points.clear();
        if self.bones.is_empty() {
            points.extend((0..self.point_count).map(|point| self.morphed(pose, point)));
            return;
        }
        points.resize(self.point_count, Vec3::ZERO);
        for Influence { point, bone, local, weight } in &self.influences {
            let bone = pose.bones().get(*bone as usize).unwrap_or(&Affine3A::IDENTITY);
            points[*point as usize] += bone.transform_point3(*local) * *weight;
        }
    }

    fn morphed(&self, pose: &Pose, point: usize) -> Vec3 {
        let share = |&(frame, weight): &(u32, f32)| {
            Some(*self.frames.get(frame as usize * self.point_count + point)? * weight)
        };
        pose.frames().iter().filter_map(share).sum()
    }

    /// The box around all of a vertex mesh's frames, or the stored box of a skeletal mesh, in mesh space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A skeletal mesh's default animation, as a reference in the mesh's own package.
    pub fn default_animation_reference(&self) -> ObjectRef {
        self.default_animation_reference
    }

    /// The vertices that [`Mesh::indices`] refers to.
    pub fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// The triangles, as three indices of corners each. Seen from outside they run clockwise.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The sections, which cover all the indices in order.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The mesh's own textures, by slot.
    pub fn textures(&self) -> &[Option<Arc<Texture>>] {
        &self.textures
    }

    /// How many points a pose has.
    pub fn point_count(&self) -> usize {
        self.point_count
    }

    /// A vertex mesh's points, frame after frame.
    pub fn frames(&self) -> &[Vec3] {
        &self.frames
    }

    /// A skeletal mesh's weights, sorted by point.
    pub fn influences(&self) -> &[Influence] {
        &self.influences
    }
}
