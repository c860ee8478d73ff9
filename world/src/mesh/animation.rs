//! Animation sequences, and the keyframes of skeletal animations.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};
use wandwork_package::portable::{self, Float};
use wandwork_package::{Asset, Error, Package};

use super::error::BadMesh;
use super::load::{unmirrored, unmirrored_rotation};
use super::{Bone, Joint};
use crate::stored::{self, Keys, Move, PackedKeys, PackedTrack};

/// A named stretch of animation.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    /// The name by which scripts play the sequence.
    pub name: String,
    /// The group's name, which is the text `None` if the sequence is in no group.
    pub group: String,
    /// The number of frames, at least 1.
    pub frames: u32,
    /// Frames a second.
    pub rate: f32,
    /// The sequence's notifies, in the file's order.
    pub notifies: Vec<Notify>,
    pub(super) first_frame: u32,
}

/// A script function to call as a sequence plays.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Notify {
    /// When the function is called, from 0 to 1 within the sequence.
    pub time: f32,
    /// The function's name.
    pub function: String,
}

impl Sequence {
    pub(super) fn list(package: &Package, sequences: &[stored::Sequence]) -> Vec<Self> {
        let text = |name| package.text(name).to_owned();
        let notify = |notify: &stored::Notify| Notify { time: notify.time, function: text(notify.function) };
        let sequence = |sequence: &stored::Sequence| Self {
            name: text(sequence.name),
            group: text(sequence.group),
            frames: sequence.frames.max(1) as u32,
            rate: sequence.rate,
            notifies: sequence.notifies.iter().map(notify).collect(),
            first_frame: sequence.first_frame.max(0) as u32,
        };
        sequences.iter().map(sequence).collect()
    }
}

/// Sequences for any skeleton whose bones have the same names.
#[derive(Debug)]
pub struct Animation {
    /// Each bone's name and the index of its parent, which comes earlier in the list.
    pub(super) bones: Vec<(String, Option<usize>)>,
    sequences: Vec<Sequence>,
    clips: Vec<Clip>,
}

/// The keyframes of one skeletal sequence.
#[derive(Debug)]
pub(super) struct Clip {
    length: f32,
    pub tracks: Vec<Track>,
}

/// The keyframes of one bone in one clip.
#[derive(Debug)]
pub(super) struct Track {
    pub bone: usize,
    /// The rotation keys. Like `positions`, the list has no key, one key, or a key for each of `times`.
    rotations: Vec<Quat>,
    positions: Vec<Vec3>,
    /// The keys' times. Neighbouring tracks with equal times share one list, so a sampler searches it once.
    times: Arc<[f32]>,
}

/// Samples the tracks of a clip at one time.
pub(super) struct Sampler<'a> {
    clip: &'a Clip,
    time: f32,
    /// Whether rotations may be interpolated by [`ApproximateSlerp`].
    pub is_approximate: bool,
    /// The last search: the list of times, the two keys around the time, and the share of the way between them.
    found: Option<(&'a [f32], [usize; 2], f32)>,
    /// The approximation's factors for the share in `found`.
    approximate: ApproximateSlerp,
}

/// This limit is far above any real skeleton, and bounds the work of matching bones by name.
pub(super) const MOST_BONES: usize = 1024;

impl Animation {
    pub(crate) fn load(asset: &Asset) -> Result<Self, Error> {
        let package = asset.package();
        let stored = stored::load(package, asset.reference(), "Animation")?;
        Self::new(package, &stored).map_err(|cause| cause.in_asset(asset))
    }

    fn new(package: &Package, stored: &stored::Animation) -> Result<Self, BadMesh> {
        let count = stored.bones.len();
        if count > MOST_BONES {
            return Err(BadMesh::AnimationBoneCount(count));
        }
        let bones = stored.bones.iter().enumerate().map(|(index, bone)| {
            let parent = usize::try_from(bone.parent).ok().filter(|&parent| parent < index);
            (package.text(bone.name).to_owned(), parent)
        });
        let clips: Result<Vec<Clip>, BadMesh> = match &stored.keys {
            Keys::Float(moves) => {
                let keys = |track: &stored::FloatTrack| {
                    Ok((track.rotations.clone(), track.positions.clone(), track.times.clone()))
                };
                moves.iter().map(|stored| Clip::new(package, &stored.bones, count, keys)).collect()
            }
            Keys::Packed(moves, pools) => {
                let mut pools = KeyPools::new(pools);
                moves
                    .iter()
                    .map(|stored| Clip::new(package, stored, count, |track| pools.take(track)))
                    .collect()
            }
        };
        Ok(Self {
            bones: bones.collect(),
            sequences: Sequence::list(package, &stored.sequences),
            clips: clips?,
        })
    }

    /// The sequences that the animation holds.
    pub fn sequences(&self) -> &[Sequence] {
        &self.sequences
    }

    pub(super) fn clip(&self, sequence: usize) -> Option<&Clip> {
        self.clips.get(sequence)
    }

    fn track_of(&self, sequence: usize, bone: &Bone) -> Option<(&Clip, &Track)> {
        let clip = self.clip(sequence)?;
        let moves_it = |track: &&Track| self.bones[track.bone].0.eq_ignore_ascii_case(&bone.name);
        Some((clip, clip.tracks.iter().find(moves_it)?))
    }

    pub(super) fn root(&self, sequence: usize, frame: f32, root: &Bone) -> Option<Joint> {
        let (clip, track) = self.track_of(sequence, root)?;
        Some(self.root_joint(&mut clip.at(frame), track, root.rest, false))
    }

    /// Samples a mesh's root bone. If the animation gives that bone ancestors that the mesh lacks, their motion is
    /// folded into it.
    pub(super) fn root_joint<'a>(
        &self,
        sampler: &mut Sampler<'a>,
        track: &'a Track,
        rest: Joint,
        is_pinned: bool,
    ) -> Joint {
        let clip = sampler.clip;
        let ancestors = std::iter::successors(self.bones[track.bone].1, |&bone| self.bones[bone].1);
        let tracks = ancestors.filter_map(|bone| clip.tracks.iter().find(|track| track.bone == bone));
        let joint = tracks.fold(sampler.sample(track, rest), |inner, track| {
            let outer = sampler.sample(track, Joint::default());
            Joint {
                rotation: outer.rotation * inner.rotation,
                position: portable::rotate(outer.rotation, inner.position) + outer.position,
            }
        });
        if is_pinned { Joint { position: rest.position, ..joint } } else { joint }
    }

    pub(super) fn travel(&self, sequence: usize, root: &Bone) -> Option<Vec3> {
        let positions = &self.track_of(sequence, root)?.1.positions;
        Some(positions.last()? - positions.first()?)
    }
}

type TrackKeys = (Vec<Quat>, Vec<Vec3>, Vec<f32>);

impl Clip {
    fn new<T>(
        package: &Package,
        stored: &Move<T>,
        bone_count: usize,
        mut keys: impl FnMut(&T) -> Result<TrackKeys, BadMesh>,
    ) -> Result<Self, BadMesh> {
        let mut tracks = Vec::<Track>::new();
        for (index, track) in stored.tracks.iter().enumerate() {
            let (mut rotations, mut positions, times) = keys(track)?;
            if [rotations.len(), positions.len()].iter().any(|&count| count > 1 && count != times.len()) {
                return Err(BadMesh::KeyCount { track: index, times: times.len() });
            }
            if !(positions.iter().all(|key| key.is_finite()) && times.iter().all(|key| key.is_finite())) {
                return Err(BadMesh::KeyNotFinite(index));
            }
            let bone = match &stored.bones[..] {
                [] => Some(i64::from(stored.start_bone) + index as i64),
                listed => listed.get(index).map(|&bone| bone.into()),
            };
            let bone = bone.and_then(|bone| usize::try_from(bone).ok()).filter(|&bone| bone < bone_count);
            let Some(bone) = bone else { continue };
            for key in &mut rotations {
                *key = unmirrored_rotation(package, bone, *key);
            }
            for key in &mut positions {
                *key = unmirrored(*key);
            }
            let shared =
                tracks.iter().rev().take(4).map(|track| &track.times).find(|known| known[..] == times);
            let times = shared.cloned().unwrap_or_else(|| times.into());
            tracks.push(Track { bone, rotations, positions, times });
        }
        let length = if stored.track_time.is_finite() { stored.track_time } else { 0.0 };
        Ok(Self { length, tracks })
    }

    pub(super) fn at(&self, frame: f32) -> Sampler<'_> {
        Sampler {
            clip: self,
            time: if frame > 0.0 { frame.at_most(1.0) * self.length } else { 0.0 },
            is_approximate: false,
            found: None,
            approximate: ApproximateSlerp::default(),
        }
    }
}

impl Track {
    pub(super) fn moves(&self) -> bool {
        self.rotations.len() > 1 || self.positions.len() > 1
    }
}

impl<'a> Sampler<'a> {
    #[inline(always)]
    fn keys(&mut self, times: &'a [f32]) -> ([usize; 2], f32) {
        match self.found {
            Some((known, keys, share)) if std::ptr::eq(known, times) => (keys, share),
            _ => self.find_keys(times),
        }
    }

    #[inline(never)]
    fn find_keys(&mut self, times: &'a [f32]) -> ([usize; 2], f32) {
        let key = times.partition_point(|&start| start <= self.time).saturating_sub(1);
        // Past the last key, the track interpolates back to the first.
        let (next, end) = times.get(key + 1).map_or((0, self.clip.length), |&end| (key + 1, end));
        let start = times.get(key).copied().unwrap_or(end);
        let share = if end > start { ((self.time - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };
        self.found = Some((times, [key, next], share));
        self.approximate = ApproximateSlerp::new(share);
        ([key, next], share)
    }

    /// Samples a track. A rotation or position for which it has no keys is taken from `rest`.
    #[inline(always)]
    pub(super) fn sample(&mut self, track: &'a Track, rest: Joint) -> Joint {
        let ([key, next], share) =
            if track.times.len() > 1 { self.keys(&track.times) } else { ([0; 2], 0.0) };
        Joint {
            rotation: match &track.rotations[..] {
                [] => rest.rotation,
                [only] => *only,
                keys if self.is_approximate => self.approximate.between(keys[key], keys[next]),
                keys => slerp(&keys[key], &keys[next], share),
            },
            position: match &track.positions[..] {
                [] => rest.position,
                [only] => (*only).into(),
                keys => Vec3A::from(keys[key]).lerp(keys[next].into(), share),
            },
        }
    }
}

/// Keeps the exact slerp out of line, since it is long and would crowd the loops that seldom need it.
#[inline(never)]
fn slerp(from: &Quat, to: &Quat, share: f32) -> Quat {
    portable::slerp(*from, *to, share)
}

/// Approximates `slerp` at one share t to within a thousandth of a radian, with no division, root or sine. Each
/// key's weight, sin(tθ) / sin θ, is taken from the first four terms of its series in cos θ − 1. The array holds
/// those terms' factors.
#[derive(Default)]
struct ApproximateSlerp([Vec4; 4]);

impl ApproximateSlerp {
    fn new(share: f32) -> Self {
        let t = Vec4::new(1.0 - share, share, 0.0, 0.0);
        let [a, b, c] = [1.0, 2.0, 3.0].map(|n: f32| (t * t - n * n) * (1.0 / (n * (2.0 * n + 1.0))));
        Self([t, t * a, t * a * b, t * a * b * c])
    }

    #[inline(always)]
    fn between(&self, from: Quat, to: Quat) -> Quat {
        const LEAST_COSINE: f32 = 0.85;
        let (cosine, [t, a, b, c]) = (portable::dot(from.into(), to.into()), self.0);
        if cosine.abs().x < LEAST_COSINE {
            std::hint::cold_path();
            return slerp(&from, &to, t.y);
        }
        let x = cosine.abs() - 1.0;
        let weights = t + x * a + x * x * (b + x * c);
        Quat::from_vec4(Vec4::from(from) * weights.xxxx() + Vec4::from(to) * weights.yyyy().copysign(cosine))
    }
}

/// The parts of HP1's three pools of packed keys that no track has taken yet.
struct KeyPools<'a> {
    rotations: &'a [[i16; 3]],
    positions: &'a [[i16; 3]],
    times: &'a [u8],
}

impl<'a> KeyPools<'a> {
    fn new(keys: &'a PackedKeys) -> Self {
        Self { rotations: &keys.rotations, positions: &keys.positions, times: &keys.times }
    }

    fn take(&mut self, track: &PackedTrack) -> Result<TrackKeys, BadMesh> {
        fn run<'a, T>(pool: &mut &'a [T], count: i32) -> Result<std::slice::Iter<'a, T>, BadMesh> {
            let run = usize::try_from(count).ok().and_then(|count| pool.split_off(..count));
            run.map(<[T]>::iter).ok_or(BadMesh::KeyPool { count, left: pool.len() })
        }
        let rotation = |key: &[i16; 3]| {
            let axis = Vec3::from_array(key.map(|part| libm::sinf(f32::from(part) * (PI / 65534.0))));
            Quat::from_vec4(axis.extend((1.0 - axis.length_squared()).at_least(0.0).sqrt()))
        };
        let position = |key: &[i16; 3]| Vec3::from_array(key.map(f32::from)) * track.position_scale / 32767.0;
        let time = |steps: &mut u64, &step: &u8| {
            *steps += u64::from(step);
            Some(*steps as f32 * track.time_scale)
        };
        Ok((
            run(&mut self.rotations, track.rotations)?.map(rotation).collect(),
            run(&mut self.positions, track.positions)?.map(position).collect(),
            run(&mut self.times, track.times)?.scan(0, time).collect(),
        ))
    }
}

#[test]
fn approximate_slerp_is_within_a_thousandth_of_a_radian() {
    let (from, axis) = (Quat::from_rotation_y(0.4), Vec3::new(0.6, 0.0, 0.8));
    for (degrees, tenths) in (0..=175_u8).flat_map(|degrees| (0..=10_u8).map(move |tenths| (degrees, tenths)))
    {
        let (angle, share) = (f32::from(degrees).to_radians(), f32::from(tenths) / 10.0);
        let [to, exact] = [angle, angle * share].map(|angle| from * Quat::from_axis_angle(axis, angle));
        for to in [to, -to] {
            // A quaternion moves by half the angle, so the tolerance is halved too.
            assert!(
                (ApproximateSlerp::new(share).between(from, to) - exact).length() < 0.0005,
                "{degrees}° at {share}"
            );
        }
    }
}
