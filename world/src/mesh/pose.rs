//! The shape of a mesh at one moment.
//!
//! A skeleton's pose is kept as its joints, or as the frame of a sequence from which they can be sampled. Bone
//! matrices take twice the room, so they are computed only when they are read.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3A, Vec4, Vec4Swizzles};
use prefetch_index::prefetch_index;
use smallvec::{SmallVec, smallvec};
use wandwork_package::portable::Float;

use super::bound_clip::BoundClip;
use super::{Joint, Mesh};
use crate::geometry::Bounds;

/// A vertex mesh blends at most this many frames, which is enough to tween or interpolate between two pairs.
const MOST_FRAMES: usize = 4;
/// A sequence that advances by more than this share of its length in one tick had its frame set, so the frames
/// between are not played.
const LONGEST_ADVANCE: f32 = 0.25;

type Joints = SmallVec<[Joint; 20]>;

/// The shape of a mesh at one moment, in mesh space. Cloning it copies no bones.
#[derive(Debug, Clone, Default)]
pub struct Pose {
    skeleton: Skeleton,
    /// The bone matrices of a blended or deferred skeleton, once they are read. A sampled skeleton caches its own.
    bones: OnceLock<Arc<[Affine3A]>>,
    pub(super) frames: SmallVec<[(u32, f32); MOST_FRAMES]>,
}

/// How a skeletal pose is kept. A vertex mesh's pose has `None`.
#[derive(Debug, Clone, Default)]
enum Skeleton {
    #[default]
    None,
    Sampled(Arc<Sampled>),
    /// Two sampled skeletons, and the share of the way from the first to the second.
    Blended([Arc<Sampled>; 2], f32),
    /// A clip and the frame at which it is still to be sampled.
    Deferred(Arc<BoundClip>, f32),
}

#[derive(Debug, Clone)]
struct Sampled {
    mesh: Arc<Mesh>,
    bones: OnceLock<Vec<Affine3A>>,
    joints: Joints,
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.frames == other.frames && self.bones() == other.bones()
    }
}

impl Pose {
    pub(super) fn of_joints(mesh: &Arc<Mesh>, joints: Joints) -> Self {
        let sampled = Sampled { mesh: mesh.clone(), bones: OnceLock::new(), joints };
        Self { skeleton: Skeleton::Sampled(Arc::new(sampled)), ..Self::default() }
    }

    #[inline]
    pub(super) fn of_bound_clip(bound_clip: Arc<BoundClip>, frame: f32) -> Self {
        let frame = if frame > 0.0 { frame.at_most(1.0) } else { 0.0 };
        Self { skeleton: Skeleton::Deferred(bound_clip, frame), ..Self::default() }
    }

    #[inline]
    pub(super) fn bound_clip(&self) -> Option<&Arc<BoundClip>> {
        if let Skeleton::Deferred(bound_clip, _) = &self.skeleton { Some(bound_clip) } else { None }
    }

    /// Resets this pose to the mesh's reference pose, and returns the joints to be changed. The pose must be empty
    /// or of the same mesh. Its memory is reused unless a clone shares it.
    #[inline]
    pub(super) fn reset(&mut self, mesh: &Arc<Mesh>) -> &mut [Joint] {
        if !matches!(self.skeleton, Skeleton::Sampled(_)) {
            *self = Self::of_joints(mesh, smallvec![Joint::default(); mesh.bones.len()]);
        }
        let Skeleton::Sampled(sampled) = &mut self.skeleton else { return &mut [] };
        let sampled = Arc::make_mut(sampled);
        sampled.bones.take();
        for (joint, bone) in sampled.joints.iter_mut().zip(&mesh.bones) {
            *joint = bone.rest;
        }
        &mut sampled.joints
    }

    /// For a skeletal mesh, the transform from each bone's space to mesh space.
    pub fn bones(&self) -> &[Affine3A] {
        match &self.skeleton {
            Skeleton::None => &[],
            Skeleton::Sampled(sampled) => sampled.bones.get_or_init(|| self.bone_matrices()),
            _ => self.bones.get_or_init(|| self.bone_matrices().into()),
        }
    }

    /// For a vertex mesh, up to four frames with weights that sum to 1.
    pub fn frames(&self) -> &[(u32, f32)] {
        &self.frames
    }

    fn mesh(&self) -> Option<&Arc<Mesh>> {
        match &self.skeleton {
            Skeleton::None => None,
            Skeleton::Sampled(sampled) | Skeleton::Blended([_, sampled], _) => Some(&sampled.mesh),
            Skeleton::Deferred(bound_clip, _) => Some(&bound_clip.mesh),
        }
    }

    /// The joints of a pose that has been [sampled](Self::sample_now). Any other pose gives an empty list.
    #[inline]
    pub(super) fn sampled(&self) -> &[Joint] {
        if let Skeleton::Sampled(sampled) = &self.skeleton { &sampled.joints } else { &[] }
    }

    /// Computes the joints of a blended or deferred pose, and keeps them.
    #[inline]
    pub(super) fn sample_now(&mut self) {
        if let Some(mesh) = self.mesh().filter(|_| !matches!(self.skeleton, Skeleton::Sampled(_))) {
            *self = Self::of_joints(mesh, self.to_joints().into());
        }
    }

    pub(super) fn to_joints(&self) -> Vec<Joint> {
        let mut joints = Vec::new();
        self.append_joints(&mut joints, |joint| joint);
        joints
    }

    #[inline(always)]
    fn append_joints<T>(&self, list: &mut Vec<T>, convert: impl Fn(Joint) -> T + Copy) {
        match &self.skeleton {
            Skeleton::None => {}
            Skeleton::Sampled(sampled) => list.extend(sampled.joints.iter().copied().map(convert)),
            &Skeleton::Blended([ref earlier, ref later], share) => {
                let pairs = earlier.joints.iter().zip(&later.joints);
                list.extend(pairs.map(|(earlier, &later)| convert(earlier.nlerp(later, share))));
            }
            Skeleton::Deferred(bound_clip, frame) => {
                let first = list.len();
                list.extend(bound_clip.base_pose.iter().copied().map(convert));
                let own = &mut list[first..];
                bound_clip.sample(*frame, |bone, joint| own[bone] = convert(joint));
            }
        }
    }

    fn bone_matrices(&self) -> Vec<Affine3A> {
        let Some(mesh) = self.mesh() else { return Vec::new() };
        let mut bones = Vec::new();
        self.append_joints(&mut bones, Joint::to_affine);
        for (index, parent) in mesh.children() {
            bones[index] = bones[parent] * bones[index];
        }
        bones
    }

    fn blend_skeleton_from(&mut self, earlier: &Self, share: f32) {
        self.bones.take();
        if let (Skeleton::Deferred(bound_clip, frame), Skeleton::Deferred(same, start)) =
            (&mut self.skeleton, &earlier.skeleton)
        {
            let wrapped = |frame: f32| if frame < 0.0 { frame + 1.0 } else { frame };
            let advance = wrapped(*frame - start);
            if Arc::ptr_eq(bound_clip, same) && advance < LONGEST_ADVANCE {
                *frame = wrapped(*frame - advance * (1.0 - share));
                return;
            }
        }
        let mut earlier = earlier.clone();
        earlier.sample_now();
        self.sample_now();
        if let (Skeleton::Sampled(earlier), Skeleton::Sampled(later)) = (earlier.skeleton, &self.skeleton)
            && earlier.joints.len() == later.joints.len()
        {
            // These joints are read when the pose is drawn, which comes next.
            for joint in (0..earlier.joints.len()).step_by(2) {
                prefetch_index(&earlier.joints, joint);
            }
            self.skeleton = Skeleton::Blended([earlier, later.clone()], share);
        }
    }

    /// Moves this pose to `share` of the way from an `earlier` pose of the same mesh.
    pub(crate) fn blend_from(&mut self, earlier: &Self, share: f32) {
        if !matches!(self.skeleton, Skeleton::None) {
            self.blend_skeleton_from(earlier, share);
        } else if !earlier.frames.is_empty() && earlier.frames != self.frames {
            let scaled = |frames: &[(u32, f32)], by: f32| -> SmallVec<[_; 2 * MOST_FRAMES]> {
                frames.iter().map(|&(frame, weight)| (frame, weight * by)).collect()
            };
            let mut all = scaled(&self.frames, share);
            for (frame, weight) in scaled(&earlier.frames, 1.0 - share) {
                match all.iter_mut().find(|known| known.0 == frame) {
                    Some(known) => known.1 += weight,
                    None => all.push((frame, weight)),
                }
            }
            all.sort_by(|a, b| b.1.order(&a.1));
            all.truncate(MOST_FRAMES);
            self.frames =
                scaled(&all, all.iter().map(|frame| frame.1).sum::<f32>().recip()).into_iter().collect();
        }
    }
}

/// Rotates a vector by a quaternion, in half the instructions that glam takes. A W of zero stays zero.
#[inline(always)]
fn rotate(rotation: Vec4, vector: Vec4) -> Vec4 {
    let cross = |vector: Vec4| (rotation * vector.yzxw() - rotation.yzxw() * vector).yzxw();
    let twice = cross(vector + vector);
    vector + rotation.wwww() * twice + cross(twice)
}

impl Mesh {
    /// A box in mesh space that holds every point of a pose, with some room to spare.
    pub fn posed_bounds(&self, pose: &Pose) -> Bounds {
        self.bounds_around(pose.bones().iter().map(|bone| bone.translation))
    }

    /// Appends [`Pose::bones`] as a GPU reads them, each a quaternion and a position, and returns the
    /// [`posed_bounds`](Self::posed_bounds). If the pose is not of this skeleton, it appends nothing and returns
    /// `None`.
    pub fn append_gpu_bones(&self, pose: &Pose, bones: &mut Vec<[Vec4; 2]>) -> Option<Bounds> {
        if pose.mesh().map_or(0, |mesh| mesh.bones.len()) != self.bones.len() {
            return None;
        }
        // The work is split into short loops, because the processor overlaps their iterations better than one long
        // loop's.
        let first = bones.len();
        pose.append_joints(bones, Joint::to_rows);
        // The next skeleton's part of the list is prefetched now, since the loops below leave the memory bus idle.
        for bone in (0..self.bones.len()).step_by(2) {
            prefetch_index(&*bones, bones.len() + bone);
        }
        let own = &mut bones[first..];
        for (index, parent) in self.children() {
            own[index][0] = (Quat::from_vec4(own[parent][0]) * Quat::from_vec4(own[index][0])).into();
        }
        for (index, parent) in self.children() {
            let ([outer, origin], position) = (own[parent], own[index][1]);
            own[index][1] = rotate(outer, position) + origin;
        }
        Some(self.bounds_around(own.iter().map(|&[_, position]| Vec3A::from_vec4(position))))
    }

    /// The index of each bone that has a parent, with that parent's index.
    #[inline(always)]
    fn children(&self) -> impl Iterator<Item = (usize, usize)> {
        self.bones.iter().enumerate().filter_map(|(index, bone)| Some((index, bone.parent?)))
    }

    fn bounds_around(&self, places: impl Iterator<Item = Vec3A>) -> Bounds {
        let corners = self.bones.iter().zip(places).map(|(bone, at)| [at - bone.reach, at + bone.reach]);
        let corners = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        corners.map_or(self.bounds, |[min, max]| Bounds { min: min.into(), max: max.into() })
    }
}
