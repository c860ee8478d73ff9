//! Binds a sequence's tracks to a skeleton's bones, for poses that are sampled only when they are drawn.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Animation, Joint, Mesh};

/// One sequence bound to one mesh. All the actors that play that sequence on that mesh share it.
#[derive(Debug)]
pub(super) struct BoundClip {
    pub mesh: Arc<Mesh>,
    animation: Arc<Animation>,
    sequence: usize,
    pins_root: bool,
    /// The reference pose, with the tracks that never move laid over it.
    pub base_pose: Vec<Joint>,
    /// The tracks that move, each as its bone and its index in the clip.
    moving: Vec<(usize, usize)>,
}

/// The bound clips of one mesh that are still in use.
#[derive(Default)]
pub(super) struct BoundClipCache(Mutex<Vec<Weak<BoundClip>>>);

impl BoundClip {
    /// Returns the cached bound clip, or makes it. Returns `None` if the animation has no keys for that sequence.
    pub(super) fn find(
        mesh: &Arc<Mesh>,
        animation: &Arc<Animation>,
        sequence: usize,
        pins_root: bool,
    ) -> Option<Arc<Self>> {
        let mut bound_clips = mesh.bound_clips.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = bound_clips
            .iter()
            .filter_map(Weak::upgrade)
            .find(|bound_clip| bound_clip.plays(animation, sequence, pins_root));
        known.or_else(|| {
            let bound_clip = Arc::new(Self::new(mesh, animation, sequence, pins_root)?);
            bound_clips.retain(|bound_clip| bound_clip.strong_count() > 0);
            bound_clips.push(Arc::downgrade(&bound_clip));
            Some(bound_clip)
        })
    }

    fn new(mesh: &Arc<Mesh>, animation: &Arc<Animation>, sequence: usize, pins_root: bool) -> Option<Self> {
        let (clip, mut chosen) = (animation.clip(sequence)?, vec![None; mesh.bones.len()]);
        let bones: Vec<_> = animation.bones.iter().map(|(name, _)| mesh.find_bone(name)).collect();
        for (place, track) in clip.tracks.iter().enumerate() {
            if let Some(bone) = bones[track.bone] {
                chosen[bone] = Some(place);
            }
        }
        let mut base_pose: Vec<_> = mesh.bones.iter().map(|bone| bone.rest).collect();
        let mut moving = Vec::new();
        for (bone, place) in chosen.into_iter().enumerate() {
            let Some(place) = place else { continue };
            // The root may take motion from ancestors that only the animation has.
            if bone == 0 || clip.tracks[place].moves() {
                moving.push((bone, place));
            } else {
                base_pose[bone] = clip.at(0.0).sample(&clip.tracks[place], base_pose[bone]);
            }
        }
        Some(Self {
            mesh: mesh.clone(),
            animation: animation.clone(),
            sequence,
            pins_root,
            base_pose,
            moving,
        })
    }

    pub(super) fn plays(&self, animation: &Arc<Animation>, sequence: usize, pins_root: bool) -> bool {
        Arc::ptr_eq(&self.animation, animation) && (self.sequence, self.pins_root) == (sequence, pins_root)
    }

    /// Samples each moving track at `frame`, approximately, and calls `set` with its bone and joint. The other
    /// bones keep their [`base_pose`](Self::base_pose).
    #[inline(always)]
    pub(super) fn sample(&self, frame: f32, mut set: impl FnMut(usize, Joint)) {
        let Some(clip) = self.animation.clip(self.sequence) else { return };
        let mut sampler = clip.at(frame);
        sampler.is_approximate = true;
        let mut moving = &self.moving[..];
        if let [(0, place), others @ ..] = moving {
            set(
                0,
                self.animation.root_joint(
                    &mut sampler,
                    &clip.tracks[*place],
                    self.base_pose[0],
                    self.pins_root,
                ),
            );
            moving = others;
        }
        for &(bone, place) in moving {
            set(bone, sampler.sample(&clip.tracks[place], self.base_pose[bone]));
        }
    }
}
