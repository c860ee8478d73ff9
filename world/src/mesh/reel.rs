//! One sequence laid on one skeleton, for poses that are sampled only when they are drawn.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Animation, Joint, Mesh};

/// All who play a sequence on a mesh share one.
#[derive(Debug)]
pub(super) struct Reel {
    pub mesh: Arc<Mesh>,
    animation: Arc<Animation>,
    sequence: usize,
    pins_root: bool,
    /// The reference pose, with the tracks that never move laid over it.
    pub still: Vec<Joint>,
    /// The other tracks: for each, its bone and its place in the clip.
    moving: Vec<(usize, usize)>,
}

/// The reels of one mesh that are in use.
#[derive(Default)]
pub(super) struct Reels(Mutex<Vec<Weak<Reel>>>);

impl Reel {
    /// `None` if the animation has no keys for that sequence.
    pub(super) fn find(
        mesh: &Arc<Mesh>,
        animation: &Arc<Animation>,
        sequence: usize,
        pins_root: bool,
    ) -> Option<Arc<Self>> {
        let mut reels = mesh.reels.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            reels.iter().filter_map(Weak::upgrade).find(|reel| reel.plays(animation, sequence, pins_root));
        known.or_else(|| {
            let reel = Arc::new(Self::new(mesh, animation, sequence, pins_root)?);
            reels.retain(|reel| reel.strong_count() > 0);
            reels.push(Arc::downgrade(&reel));
            Some(reel)
        })
    }

    fn new(mesh: &Arc<Mesh>, animation: &Arc<Animation>, sequence: usize, pins_root: bool) -> Option<Self> {
        let (clip, mut chosen) = (animation.clip(sequence)?, vec![None; mesh.bones.len()]);
        let bones: Vec<_> = animation.bones.iter().map(|(name, _)| mesh.find_bone(name)).collect();
        for (place, track) in clip.tracks.iter().enumerate() {
            bones[track.bone].inspect(|&bone| chosen[bone] = Some(place));
        }
        let (mut still, mut moving) =
            (mesh.bones.iter().map(|bone| bone.rest).collect::<Vec<_>>(), Vec::new());
        for (bone, place) in chosen.into_iter().enumerate().filter_map(|(bone, place)| Some((bone, place?))) {
            // The root may take motion from ancestors that only the animation has.
            if bone == 0 || clip.tracks[place].moves() {
                moving.push((bone, place));
            } else {
                still[bone] = clip.at(0.0).sample(&clip.tracks[place], still[bone]);
            }
        }
        Some(Self { mesh: mesh.clone(), animation: animation.clone(), sequence, pins_root, still, moving })
    }

    pub(super) fn plays(&self, animation: &Arc<Animation>, sequence: usize, pins_root: bool) -> bool {
        Arc::ptr_eq(&self.animation, animation) && (self.sequence, self.pins_root) == (sequence, pins_root)
    }

    /// Roughly, each bone that differs from [`still`](Self::still) at a frame.
    #[inline(always)]
    pub(super) fn sample(&self, frame: f32, mut set: impl FnMut(usize, Joint)) {
        let Some(clip) = self.animation.clip(self.sequence) else { return };
        let mut sampler = clip.at(frame);
        sampler.is_rough = true;
        let mut moving = &self.moving[..];
        if let [(0, place), others @ ..] = moving {
            set(
                0,
                self.animation.root_joint(&mut sampler, &clip.tracks[*place], self.still[0], self.pins_root),
            );
            moving = others;
        }
        for &(bone, place) in moving {
            set(bone, sampler.sample(&clip.tracks[place], self.still[bone]));
        }
    }
}
