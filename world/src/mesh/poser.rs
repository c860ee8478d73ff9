//! Turns an actor's animation fields into the transforms of its bones, or the frames of its vertices.

use std::sync::Arc;

use glam::{Quat, Vec3};
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::bound_clip::BoundClip;
use super::{Animation, Joint, Mesh, Pose};

/// A poser keeps the bindings of this many animations, since an actor and its channels seldom use more.
const MOST_BINDINGS: usize = 8;

/// For each of an animation's bones, the index of the mesh's bone of that name, or `u16::MAX` if there is none.
type Binding = SmallVec<[u16; 24]>;

/// The animation fields of an actor or of one of its channels. The default is the reference pose.
#[derive(Debug, Clone, Copy, Default)]
pub struct Playback<'a> {
    /// `SkelAnim`. With `None`, the mesh's own sequences play.
    pub animation: Option<&'a Arc<Animation>>,
    /// `AnimSequence`, from [`Mesh::find_sequence`].
    pub sequence: Option<usize>,
    /// `AnimFrame`, from 0 to 1. A negative value is Unreal Tournament's tween into the first frame.
    pub frame: f32,
    /// HP1's `TweenAlpha`, while `TweenRate` is not zero.
    pub tween: Option<f32>,
    /// HP1's `bAnimMove`: bone 0 stays at its reference position.
    pub pins_root: bool,
}

/// Poses one actor. It remembers the last pose, from which tweens blend, so update it at most once a tick.
#[derive(Debug, Clone)]
pub struct Poser {
    mesh: Arc<Mesh>,
    pose: Pose,
    /// The pose before the last, whose memory the next update reuses.
    spare: Pose,
    bindings: SmallVec<[(Arc<Animation>, Binding); 1]>,
    /// While the frame is negative: the sequence being tweened into, and the tween's progress at the last update.
    lead_in: Option<(Option<usize>, f32)>,
    has_posed: bool,
    is_approximate: bool,
}

impl Poser {
    /// Makes a poser in the reference pose. The first update does not tween from that pose.
    pub fn new(mesh: Arc<Mesh>) -> Self {
        let mut poser = Self {
            mesh,
            pose: Pose::default(),
            spare: Pose::default(),
            bindings: SmallVec::new(),
            lead_in: None,
            has_posed: false,
            is_approximate: false,
        };
        poser.update(&Playback::default(), []);
        poser.has_posed = false;
        poser
    }

    /// Makes a quicker poser, for poses that are only drawn. Each joint is within a thousandth of a radian of the
    /// exact one.
    pub fn approximate(mesh: Arc<Mesh>) -> Self {
        Self { is_approximate: true, ..Self::new(mesh) }
    }

    /// The mesh that is posed.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// The result of the last update.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Each bone's rotation and position, from which the next tween blends. The list is empty before the first
    /// update.
    pub fn joints(&self) -> Vec<(Quat, Vec3)> {
        if !self.has_posed {
            return Vec::new();
        }
        self.pose.to_joints().iter().map(|joint| (joint.rotation, joint.position.into())).collect()
    }

    /// Restores the joints that [`joints`](Self::joints) returned. Returns false if they are not of this skeleton.
    pub fn restore_joints(&mut self, joints: &[(Quat, Vec3)]) -> bool {
        let fits = !joints.is_empty() && joints.len() == self.mesh.bones.len();
        if fits {
            let joints = joints
                .iter()
                .map(|&(rotation, position)| Joint { rotation, position: position.into() })
                .collect();
            self.pose = Pose::of_joints(&self.mesh, joints);
            self.has_posed = true;
        }
        fits
    }

    /// Plays `main` on the whole mesh, and then each channel in turn on the bone that it names and that bone's
    /// descendants. Give the channels in the order of `AuxAnims`: later ones win.
    pub fn update<'a>(
        &mut self,
        main: &Playback,
        channels: impl IntoIterator<Item = (usize, Playback<'a>)>,
    ) -> &Pose {
        let lead_in = self.lead_in(main);
        let mut channels = channels.into_iter().peekable();
        let is_plain = self.is_approximate && lead_in.or(main.tween).is_none() && channels.peek().is_none();
        if self.mesh.bones.is_empty() {
            self.choose_frames(main, lead_in);
        } else if !(is_plain && self.defer_sampling(main).is_some()) {
            self.pose.sample_now();
            let mut pose = std::mem::take(&mut self.spare);
            let joints = pose.reset(&self.mesh);
            self.play(main, 0, 1.0, joints);
            if let Some(share) = lead_in.or(main.tween).filter(|_| self.has_posed) {
                for (joint, earlier) in joints.iter_mut().zip(self.pose.sampled()) {
                    *joint = earlier.mix(*joint, share.at_least(0.0));
                }
            }
            for (root, channel) in channels {
                let share = channel.tween.filter(|_| self.has_posed).unwrap_or(1.0).at_least(0.0);
                self.play(&channel, root, share, joints);
            }
            self.spare = std::mem::replace(&mut self.pose, pose);
        }
        self.has_posed = true;
        &self.pose
    }

    /// Records only the clip and the frame. The pose is sampled when it is drawn, which may be at another frame
    /// between two ticks. Returns `None` if there is no clip to play.
    fn defer_sampling(&mut self, playback: &Playback) -> Option<()> {
        let (animation, sequence) = self.mesh.animation(playback.animation).zip(playback.sequence)?;
        let known = self
            .pose
            .bound_clip()
            .filter(|bound_clip| bound_clip.plays(animation, sequence, playback.pins_root))
            .cloned();
        let bound_clip =
            known.or_else(|| BoundClip::find(&self.mesh, animation, sequence, playback.pins_root))?;
        self.pose = Pose::of_bound_clip(bound_clip, playback.frame);
        Some(())
    }

    /// While the frame is negative, returns the share of the remaining tween that this update covers.
    fn lead_in(&mut self, playback: &Playback) -> Option<f32> {
        let earlier = self.lead_in.take();
        let sequence = self.mesh.sequences(playback.animation).get(playback.sequence?)?;
        let progress = (1.0 + playback.frame * sequence.frames as f32).at_least(0.0);
        if progress >= 1.0 || playback.frame.is_nan() {
            return None;
        }
        self.lead_in = Some((playback.sequence, progress));
        let goes_on = |&(sequence, done): &(_, f32)| sequence == playback.sequence && done <= progress;
        let done = earlier.filter(goes_on).map_or(0.0, |(_, done)| done);
        Some((progress - done) / (1.0 - done))
    }

    fn choose_frames(&mut self, playback: &Playback, lead_in: Option<f32>) {
        let earlier = std::mem::take(&mut self.pose);
        let last = (self.mesh.frames.len() / self.mesh.point_count - 1) as u32;
        let sequence = playback.sequence.and_then(|sequence| self.mesh.sequences.get(sequence));
        let (first, count) = sequence.map_or((0, 1), |sequence| (sequence.first_frame, sequence.frames));
        let at = if playback.frame.is_finite() { playback.frame.at_least(0.0) * count as f32 } else { 0.0 };
        let frame = |step: u32| (first + (at as u32).wrapping_add(step) % count).min(last);
        let share = if at.is_finite() { at.fract() } else { 0.0 };
        self.pose.frames.extend([(frame(0), 1.0 - share), (frame(1), share)]);
        if let Some(share) = lead_in.filter(|_| self.has_posed) {
            self.pose.blend_from(&earlier, share);
        }
    }

    /// Sets the joints under `root` that the sequence has tracks for, `share` of the way from their last pose.
    fn play(&mut self, playback: &Playback, root: usize, share: f32, joints: &mut [Joint]) {
        let mesh = &*self.mesh;
        let Some((animation, sequence)) = mesh.animation(playback.animation).zip(playback.sequence) else {
            return;
        };
        let Some(clip) = animation.clip(sequence) else { return };
        let known = self.bindings.iter().position(|(known, _)| Arc::ptr_eq(known, animation));
        let binding = known.unwrap_or_else(|| {
            self.bindings.truncate(MOST_BINDINGS - 1);
            let bones = animation.bones.iter().map(|(name, _)| {
                mesh.find_bone(name).and_then(|bone| bone.try_into().ok()).unwrap_or(u16::MAX)
            });
            self.bindings.push((animation.clone(), bones.collect()));
            self.bindings.len() - 1
        });
        let (binding, mut sampler) = (&self.bindings[binding].1[..], clip.at(playback.frame));
        sampler.is_approximate = self.is_approximate;
        let earlier = if share < 1.0 { self.pose.sampled() } else { &[] };
        for track in &clip.tracks {
            let bone = usize::from(binding[track.bone]);
            if bone >= joints.len() || (root != 0 && !mesh.is_within(bone, root)) {
                continue;
            }
            let rest = mesh.bones[bone].rest;
            let joint = match bone {
                0 => animation.root_joint(&mut sampler, track, rest, playback.pins_root),
                _ => sampler.sample(track, rest),
            };
            joints[bone] = joint;
            if let Some(earlier) = earlier.get(bone) {
                joints[bone] = earlier.mix(joint, share);
            }
        }
    }
}
