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

pub use self::animation::{Animation, Notify, Sequence};
pub use self::placement::Stance;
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
    /// Of all its frames, or as stored for a skeleton.
    bounds: Bounds,
    scale: Vec3,
    origin: Vec3,
    /// Of its own rotation.
    axes: Mat3,
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Mesh({})", self.path)
    }
}

/// A point with a place on a texture, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// Which of the mesh's points it is.
    pub point: u32,
    /// In `0..1`.
    pub uv: Vec2,
}

/// The triangles of one material.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The material's own.
    pub flags: PolyFlags,
    /// Which of the mesh's textures or the actor's skins it takes.
    pub slot: usize,
    /// Into [`Mesh::indices`].
    pub indices: Range<u32>,
}

/// One bone's share in one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// The point.
    pub point: u32,
    /// The bone.
    pub bone: u32,
    /// The point in that bone's space.
    pub local: Vec3,
    /// A point's weights sum to 1.
    pub weight: f32,
}

/// A part of a skeleton.
#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    /// Animations name the bones that they move, in any letter case.
    pub name: String,
    /// It comes earlier in the list. Only the first bone has none.
    pub parent: Option<usize>,
    rest: Joint,
    /// How far its farthest point lies from it.
    reach: f32,
}

/// From a bone's space to its parent's.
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
            rotation: self.rotation.slerp(other.rotation, share).normalize(),
            position: self.position.lerp(other.position, share),
        }
    }

    /// A straight line is as good as a turn for the small steps between two ticks. A joint that has not moved comes
    /// out the same at any share.
    #[inline(always)]
    fn nlerp(self, other: Self, share: f32) -> Self {
        let (from, to) = (Vec4::from(self.rotation), Vec4::from(other.rotation));
        let to = to * Vec4::ONE.copysign(from.dot_into_vec(to));
        Self {
            rotation: Quat::from_vec4((from + (to - from) * share).normalize()),
            position: self.position + (other.position - self.position) * share,
        }
    }

    /// As a GPU reads it.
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

    /// The place in [`Mesh::sequences`] of the one with this name, in any letter case.
    pub fn find_sequence(&self, animation: Option<&Arc<Animation>>, name: &str) -> Option<usize> {
        self.sequences(animation).iter().position(|sequence| sequence.name.eq_ignore_ascii_case(name))
    }

    fn animation<'a>(&'a self, given: Option<&'a Arc<Animation>>) -> Option<&'a Arc<Animation>> {
        given.or(self.default_animation.as_ref()).filter(|_| !self.bones.is_empty())
    }

    /// Empty unless it is skeletal.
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

    /// Where a sequence has bone 0, in mesh space, if it moves that bone. Root motion is the change in this.
    pub fn root_position(&self, playback: &Playback) -> Option<Vec3> {
        let (animation, root) = (self.animation(playback.animation)?, &self.bones[0]);
        Some(animation.root(playback.sequence?, playback.frame, root)?.position.into())
    }

    /// From the first to the last key of bone 0 in a sequence, in mesh space.
    pub fn root_travel(&self, playback: &Playback) -> Vec3 {
        let travel = || self.animation(playback.animation)?.travel(playback.sequence?, &self.bones[0]);
        travel().unwrap_or_default()
    }

    /// Replaces `points` with the mesh's, posed, in mesh space.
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

    /// The box that the file gives, or that of all a vertex mesh's frames, in mesh space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How its own package refers to a skeletal mesh's default animation.
    pub fn default_animation_reference(&self) -> ObjectRef {
        self.default_animation_reference
    }

    /// What the indices refer to.
    pub fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// Triangles of corners. Seen from outside they run clockwise.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// They cover all the indices, in order.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// Its own textures, by slot.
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
