//! The shape of a mesh at one moment.
//!
//! A skeleton is kept as its joints. Their matrices take twice the room, so they are made only when they are read.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3A, Vec4};
use prefetch_index::prefetch_index;
use smallvec::{SmallVec, smallvec};

use super::{Joint, Mesh};
use crate::geometry::Bounds;

/// Enough for a tween or an interpolation between two pairs of frames.
const MOST_FRAMES: usize = 4;

type Joints = SmallVec<[Joint; 20]>;

/// The shape of a mesh at one moment, in mesh space. Cloning it copies no bones.
#[derive(Debug, Clone, Default)]
pub struct Pose {
    skeleton: Option<Arc<Skeleton>>,
    blend: Option<Blend>,
    pub(super) frames: SmallVec<[(u32, f32); MOST_FRAMES]>,
}

#[derive(Debug, Clone)]
struct Skeleton {
    mesh: Arc<Mesh>,
    bones: OnceLock<Vec<Affine3A>>,
    joints: Joints,
}

/// What takes a skeleton back toward an earlier one.
#[derive(Debug, Clone)]
struct Blend {
    earlier: Arc<Skeleton>,
    /// Of the later one.
    share: f32,
    bones: OnceLock<Arc<[Affine3A]>>,
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.frames == other.frames && self.bones() == other.bones()
    }
}

impl Pose {
    #[inline]
    pub(super) fn of_joints(mesh: &Arc<Mesh>, joints: Joints) -> Self {
        let skeleton = Some(Arc::new(Skeleton { mesh: mesh.clone(), bones: OnceLock::new(), joints }));
        Self { skeleton, ..Self::default() }
    }

    /// Makes it the mesh's reference pose, and gives the joints to change. It must be of that mesh or of none, and
    /// unblended. Its memory is used again unless a clone shares it.
    #[inline]
    pub(super) fn reset(&mut self, mesh: &Arc<Mesh>) -> &mut [Joint] {
        let skeleton = Arc::make_mut(self.skeleton.get_or_insert_with(|| {
            let joints = smallvec![Joint::default(); mesh.bones.len()];
            Arc::new(Skeleton { mesh: mesh.clone(), bones: OnceLock::new(), joints })
        }));
        skeleton.bones.take();
        skeleton.joints.iter_mut().zip(&mesh.bones).for_each(|(joint, bone)| *joint = bone.rest);
        &mut skeleton.joints
    }

    /// For a skeletal mesh, what takes each bone's space to the mesh's.
    pub fn bones(&self) -> &[Affine3A] {
        match (&self.skeleton, &self.blend) {
            (None, _) => &[],
            (Some(skeleton), None) => skeleton.bones.get_or_init(|| self.chained()),
            (Some(_), Some(blend)) => blend.bones.get_or_init(|| self.chained().into()),
        }
    }

    /// For a vertex mesh, up to four frames with weights that sum to 1.
    pub fn frames(&self) -> &[(u32, f32)] {
        &self.frames
    }

    /// Before any blend.
    #[inline]
    pub(super) fn joints(&self) -> &[Joint] {
        self.skeleton.as_ref().map_or(&[], |skeleton| &skeleton.joints)
    }

    fn blended_joints(&self) -> impl Iterator<Item = Joint> {
        let (earlier, share) =
            self.blend.as_ref().map_or((&[][..], 1.0), |blend| (&blend.earlier.joints, blend.share));
        self.joints().iter().enumerate().map(move |(index, &joint)| match earlier.get(index) {
            // A straight line is as good as a turn for the small steps between two ticks.
            Some(&earlier) if earlier != joint => Joint {
                rotation: earlier.rotation.lerp(joint.rotation, share),
                position: earlier.position.lerp(joint.position, share),
            },
            _ => joint,
        })
    }

    fn chained(&self) -> Vec<Affine3A> {
        let Some(skeleton) = &self.skeleton else { return Vec::new() };
        let mut bones: Vec<Affine3A> = Vec::with_capacity(skeleton.joints.len());
        for (bone, joint) in skeleton.mesh.bones.iter().zip(self.blended_joints()) {
            let own = joint.to_affine();
            bones.push(bone.parent.map_or(own, |parent| bones[parent] * own));
        }
        bones
    }

    /// With any blend worked in.
    fn flattened(&self) -> Option<Arc<Skeleton>> {
        match (&self.skeleton, &self.blend) {
            (Some(skeleton), Some(_)) => {
                Self::of_joints(&skeleton.mesh, self.blended_joints().collect()).skeleton
            }
            (skeleton, _) => skeleton.clone(),
        }
    }

    /// Goes back toward an `earlier` pose of the same mesh, keeping `share` of this one.
    pub(crate) fn blend_from(&mut self, earlier: &Self, share: f32) {
        if self.skeleton.is_some() {
            // They are read when it is drawn, which comes next.
            let joints = earlier.joints();
            (0..joints.len()).step_by(2).for_each(|joint| prefetch_index(joints, joint));
            if self.blend.is_some() {
                self.skeleton = self.flattened();
            }
            self.blend = earlier.flattened().map(|earlier| Blend { earlier, share, bones: OnceLock::new() });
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
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            all.truncate(MOST_FRAMES);
            self.frames =
                scaled(&all, all.iter().map(|frame| frame.1).sum::<f32>().recip()).into_iter().collect();
        }
    }
}

impl Mesh {
    /// A box in mesh space that holds every point of a pose, with some room to spare.
    pub fn posed_bounds(&self, pose: &Pose) -> Bounds {
        self.bounds_around(pose.bones().iter().map(|bone| bone.translation))
    }

    /// Appends [`Pose::bones`] as a GPU reads them, each a quaternion and a position, and gives the
    /// [`posed_bounds`](Self::posed_bounds). It is `None`, and appends nothing, if the pose is not of this skeleton.
    pub fn unfold(&self, pose: &Pose, bones: &mut Vec<[Vec4; 2]>) -> Option<Bounds> {
        if pose.joints().len() != self.bones.len() {
            return None;
        }
        // Two short loops overlap their turns in the processor, as one long one does not.
        let first = bones.len();
        bones.extend(pose.blended_joints().map(|joint| [joint.rotation.into(), joint.position.extend(0.0)]));
        let own = &mut bones[first..];
        for (index, bone) in self.bones.iter().enumerate() {
            let Some(parent) = bone.parent else { continue };
            let ([outer, origin], [rotation, position]) = (own[parent], own[index]);
            let outer = Quat::from_vec4(outer);
            let position = outer * Vec3A::from_vec4(position) + Vec3A::from_vec4(origin);
            own[index] = [(outer * Quat::from_vec4(rotation)).into(), position.extend(0.0)];
        }
        Some(self.bounds_around(own.iter().map(|&[_, position]| Vec3A::from_vec4(position))))
    }

    fn bounds_around(&self, places: impl Iterator<Item = Vec3A>) -> Bounds {
        let corners = self.bones.iter().zip(places).map(|(bone, at)| [at - bone.reach, at + bone.reach]);
        let corners = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        corners.map_or(self.bounds, |[min, max]| Bounds { min: min.into(), max: max.into() })
    }
}
