//! Skeletal animations, with keys packed in HP1's way.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use wandwork_package::portable::{self, Float};
use wandwork_world::stored::{self, AnimationBone, Keys, Move, NativeData, PackedKeys, PackedTrack};

use super::Assets;
use super::mesh::{Bone, mirrored};
use crate::Error;
use crate::error::{Outcome, check_name};

/// A named animation sequence.
#[derive(Debug, Clone, Default)]
pub struct Sequence {
    /// The name that scripts play the sequence by.
    pub name: String,
    /// The group that `GetAnimGroup` gives, such as `Waiting`.
    pub group: Option<String>,
    /// The number of frames, which must be at least 1.
    pub frames: u16,
    /// Frames a second.
    pub rate: f32,
    /// Functions to call, each at a time from 0 to 1.
    pub notifies: Vec<(f32, String)>,
    /// For a skeleton, the bones that it moves.
    pub tracks: Vec<Track>,
}

/// The keys of one bone, relative to its parent. Each list is empty for the rest pose, or has one key, or one
/// for each frame.
#[derive(Debug, Clone, Default)]
pub struct Track {
    /// The bone's number.
    pub bone: usize,
    /// Rotations about the bone's own position.
    pub rotations: Vec<Quat>,
    /// Offsets from the bone's rest position.
    pub offsets: Vec<Vec3>,
}

impl Assets {
    /// Adds sequences for meshes whose bones have these names.
    pub fn animation(
        &mut self,
        name: &str,
        bones: &[Bone],
        sequences: &[Sequence],
    ) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let (bones, stored_sequences) = (assets.bones(bones)?, assets.sequences(sequences)?);
            let mut pools = PackedKeys::default();
            let pack_move = |sequence: &Sequence| {
                let tracks = sequence.tracks.iter().map(|track| pack(track, sequence, &bones, &mut pools));
                Ok(Move {
                    track_time: f32::from(sequence.frames) / sequence.rate,
                    bones: sequence.tracks.iter().map(|track| track.bone as i32).collect(),
                    tracks: tracks.collect::<Outcome<_>>()?,
                    ..Move::default()
                })
            };
            let moves = sequences.iter().map(pack_move).collect::<Outcome<_>>()?;
            let animation = stored::Animation {
                bones: bones
                    .iter()
                    .map(|bone| AnimationBone { name: bone.name, flags: 0, parent: bone.parent })
                    .collect(),
                sequences: stored_sequences,
                keys: Keys::Packed(moves, pools),
            };
            assets.export("Animation", name, NativeData::Animation(Box::new(animation)))
        })
    }

    pub(super) fn sequences(&mut self, sequences: &[Sequence]) -> Outcome<Vec<stored::Sequence>> {
        let (mut stored, mut first_frame) = (Vec::new(), 0);
        for Sequence { name, group, frames, rate, notifies, .. } in sequences {
            notifies
                .iter()
                .map(|(_, function)| function)
                .chain([name])
                .chain(group)
                .try_for_each(|name| check_name(name))?;
            if *frames == 0 || !rate.is_normal() || *rate < 0.0 {
                return Err(format!("{name} needs frames and a positive rate").into());
            }
            let notify = |(time, function): &(f32, String)| stored::Notify {
                time: *time,
                function: self.writer.name(function),
            };
            stored.push(stored::Sequence {
                notifies: notifies.iter().map(notify).collect(),
                name: self.writer.name(name),
                group: self.writer.name(group.as_deref().unwrap_or("None")),
                first_frame,
                frames: (*frames).into(),
                rate: *rate,
            });
            first_frame += i32::from(*frames);
        }
        Ok(stored)
    }
}

fn pack(
    track: &Track,
    sequence: &Sequence,
    bones: &[stored::Bone],
    pools: &mut PackedKeys,
) -> Outcome<PackedTrack> {
    let (counts, frames) = ([track.rotations.len(), track.offsets.len()], usize::from(sequence.frames));
    let fits = counts.iter().all(|&count| count <= 1 || count == frames);
    let rest = bones.get(track.bone).filter(|_| fits).ok_or_else(|| {
        format!(
            "{}: the track of bone {} needs that bone, and 0, 1 or {frames} keys",
            sequence.name, track.bone
        )
    })?;
    pools.rotations.extend(track.rotations.iter().map(|turn| {
        // The stored quaternion is mirrored in Y and conjugated. Its sign is chosen to make W positive, so
        // that W need not be stored.
        let axis = mirrored(portable::normalize(*turn).xyz()) * turn.w.signum();
        axis.to_array().map(|part| (libm::asinf(part.clamp(-1.0, 1.0)) * (65534.0 / PI)).round() as i16)
    }));
    let positions = track.offsets.iter().map(|&offset| rest.position + mirrored(offset));
    let position_scale =
        positions.clone().fold(f32::MIN_POSITIVE, |scale, at| scale.at_least(at.abs().max_element()));
    pools.positions.extend(
        positions.map(|at| (at / position_scale * 32767.0).round().to_array().map(|part| part as i16)),
    );
    let times = counts[0].max(counts[1]).max(1);
    pools.times.extend((0..times).map(|key| u8::from(key > 0)));
    let [rotations, positions, times] = [counts[0], counts[1], times].map(|count| count as i32);
    Ok(PackedTrack {
        flags: 0,
        rotations,
        positions,
        times,
        position_scale,
        time_scale: sequence.rate.recip(),
    })
}
