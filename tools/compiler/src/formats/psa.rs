//! ActorX's `.psa` file: skeletal animation, with a key for every bone in every frame.

use glam::{Quat, Vec3};
use wandwork_package::{Package, PackageWriter, record};
use wandwork_world::stored::{
    self, Animation, AnimationBone, FloatTrack, Keys, Move, Notify, PackedKeys, SkeletalMesh,
};

use super::actorx::{Bone, Chunks, Padded, count_children, inverted, write_chunk};
use super::psk::file_bones;
use super::{FIRST_HP1_VERSION, FormatError, bad, keys, writer};

/// The limit on the keys of all of an animation's sequences. They would make a file of 256 MiB.
const MAX_KEYS: usize = 8 << 20;
/// The rate by which keys are timed if a sequence has none.
const USUAL_RATE: f32 = 30.0;

record! {
    struct Info {
        name: Padded<64>,
        group: Padded<64>,
        bones: i32,
        root_include: i32,
        compression: i32,
        key_quota: i32,
        key_reduction: f32,
        track_time: f32,
        rate: f32,
        start_bone: i32,
        first_frame: u32,
        frames: u32,
    }

    #[derive(Clone, Copy, Debug)]
    struct Key {
        position: Vec3,
        rotation: Quat,
        time: f32,
    }
}

/// A `.psa` file, with what `#exec` lines add to its sequences.
#[derive(Clone, Debug)]
pub struct Psa {
    bones: Vec<Bone>,
    /// The keys, frame by frame and then bone by bone.
    keys: Vec<Key>,
    /// The sequences, each a run of the frames.
    pub sequences: Vec<PsaSequence>,
}

/// A named run of a [`Psa`]'s frames.
#[derive(Clone, Debug, Default)]
pub struct PsaSequence {
    /// The name that scripts play the sequence by.
    pub name: String,
    /// The sequence's group, or `None`.
    pub group: String,
    /// The first of its frames in the file.
    pub first_frame: usize,
    /// The number of frames.
    pub frames: usize,
    /// Frames a second.
    pub rate: f32,
    /// Functions to call, each at a time from 0 to 1. The file has no place for them.
    pub notifies: Vec<(f32, String)>,
    /// The keys that the file has and the package is to lack.
    pub omitted: Omitted,
}

/// The bones, by number, for which a sequence has no keys of some kind. The mesh's rest pose stands in for those.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Omitted {
    /// The bones with no track, which a channel that plays the sequence leaves alone.
    pub tracks: Vec<usize>,
    /// The bones whose track has no rotation.
    pub rotations: Vec<usize>,
    /// The bones whose track has no position.
    pub positions: Vec<usize>,
}

impl Psa {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let chunks = Chunks::read(bytes, "ANIMHEAD", ".psa")?;
        let keys: Vec<Key> = chunks.records("ANIMKEYS")?;
        if !keys.iter().all(|key| key.position.is_finite() && key.rotation.is_finite()) {
            return bad("a key is not finite");
        }
        let sequence = |info: Info| PsaSequence {
            name: info.name.0,
            group: info.group.0,
            first_frame: info.first_frame as usize,
            frames: info.frames as usize,
            rate: info.rate,
            ..PsaSequence::default()
        };
        let sequences = chunks.records("ANIMINFO")?.into_iter().map(sequence).collect();
        Ok(Self { bones: chunks.bones("BONENAMES")?, keys, sequences })
    }

    /// The file's bytes.
    pub fn write(&self) -> Vec<u8> {
        let info = |sequence: &PsaSequence| Info {
            name: Padded(sequence.name.clone()),
            group: Padded(sequence.group.clone()),
            bones: self.bones.len() as i32,
            root_include: 0,
            compression: 0,
            key_quota: (self.bones.len() * sequence.frames) as i32,
            key_reduction: 1.0,
            track_time: sequence.frames as f32,
            rate: sequence.rate,
            start_bone: 0,
            first_frame: sequence.first_frame as u32,
            frames: sequence.frames as u32,
        };
        let mut file = writer();
        write_chunk::<u8>(&mut file, "ANIMHEAD", 0, &[]);
        write_chunk(&mut file, "BONENAMES", 120, &self.bones);
        write_chunk(&mut file, "ANIMINFO", 168, &self.sequences.iter().map(info).collect::<Vec<_>>());
        write_chunk(&mut file, "ANIMKEYS", 32, &self.keys);
        file.into_bytes()
    }

    /// Fails unless the sequence is a run of the file's frames.
    pub(crate) fn check(&self, sequence: &PsaSequence) -> Result<(), FormatError> {
        let PsaSequence { name, first_frame, frames, .. } = sequence;
        let stored = self.keys.len() / self.bones.len().max(1);
        if *frames == 0 || first_frame.saturating_add(*frames) > stored {
            return bad(format!(
                "the sequence `{name}` takes {frames} frames from frame {first_frame}, but the file has {stored}"
            ));
        }
        Ok(())
    }

    /// Packs the animation in HP1's form. `names` is the package that is to hold it.
    pub(crate) fn to_stored(&self, names: &mut PackageWriter) -> Result<Animation, FormatError> {
        check_size(self.bones.len(), self.sequences.iter().map(|sequence| sequence.frames))?;
        let mut name = |text: &str| names.name(if text.is_empty() { "None" } else { text });
        let bone = |bone: &Bone| AnimationBone { name: name(&bone.name.0), flags: 0, parent: bone.parent };
        let bones = self.bones.iter().map(bone).collect();
        let (mut moves, mut pools, mut sequences) = (Vec::new(), PackedKeys::default(), Vec::new());
        for sequence in &self.sequences {
            self.check(sequence)?;
            moves.push(self.pack(sequence, &mut pools));
            let notify = |(time, function): &(f32, String)| Notify { time: *time, function: name(function) };
            sequences.push(stored::Sequence {
                notifies: sequence.notifies.iter().map(notify).collect(),
                name: name(&sequence.name),
                group: name(&sequence.group),
                first_frame: sequence.first_frame as i32,
                frames: sequence.frames as i32,
                rate: sequence.rate,
            });
        }
        Ok(Animation { bones, sequences, keys: Keys::Packed(moves, pools) })
    }

    fn pack(&self, sequence: &PsaSequence, pools: &mut PackedKeys) -> Move<stored::PackedTrack> {
        let (count, omitted) = (self.bones.len(), &sequence.omitted);
        let rate = if sequence.rate.is_normal() && sequence.rate > 0.0 { sequence.rate } else { USUAL_RATE };
        let frames = &self.keys[sequence.first_frame * count..][..sequence.frames * count];
        let mut packed = Move { track_time: sequence.frames as f32 / rate, ..Move::default() };
        for bone in (0..count).filter(|bone| !omitted.tracks.contains(bone)) {
            let keys = |omitted: &[usize]| {
                frames[bone..].iter().step_by(count).take(if omitted.contains(&bone) {
                    0
                } else {
                    usize::MAX
                })
            };
            let rotation = |key: &Key| if bone == 0 { inverted(key.rotation) } else { key.rotation };
            let rotations: Vec<_> = keys(&omitted.rotations).map(rotation).collect();
            let positions: Vec<_> = keys(&omitted.positions).map(|key| key.position).collect();
            packed.bones.push(bone as i32);
            packed.tracks.push(keys::pack(&rotations, &positions, rate, pools));
        }
        packed
    }

    /// Samples every frame of an animation of `package`. Where it has no keys, a bone takes its rest pose from
    /// `mesh`, which is of the same package.
    pub fn from_stored(
        package: &Package,
        animation: &Animation,
        mesh: Option<&SkeletalMesh>,
    ) -> Result<Self, FormatError> {
        let frames = |sequence: &stored::Sequence| sequence.frames.max(1) as usize;
        check_size(animation.bones.len(), animation.sequences.iter().map(frames))?;
        let rest = mesh.map(|mesh| file_bones(package, mesh)).unwrap_or_default();
        let bone = |bone: &AnimationBone| {
            let name = package.text(bone.name);
            let rest = rest.iter().find(|rest| rest.name.0.eq_ignore_ascii_case(name)).cloned();
            Bone {
                name: Padded(name.to_owned()),
                parent: bone.parent,
                children: 0,
                ..rest.unwrap_or_default()
            }
        };
        let mut psa = Self {
            bones: animation.bones.iter().map(bone).collect(),
            keys: Vec::new(),
            sequences: Vec::new(),
        };
        count_children(&mut psa.bones);
        let (mut moves, mut first_frame) = (unpacked_moves(&animation.keys)?.into_iter(), 0);
        for sequence in &animation.sequences {
            let text = |name| package.text(name).to_owned();
            let is_root_inverted = package.version() >= FIRST_HP1_VERSION;
            let omitted =
                psa.add_frames(&moves.next().unwrap_or_default(), frames(sequence), is_root_inverted);
            psa.sequences.push(PsaSequence {
                name: text(sequence.name),
                group: text(sequence.group),
                first_frame,
                frames: frames(sequence),
                rate: sequence.rate,
                notifies: sequence
                    .notifies
                    .iter()
                    .map(|notify| (notify.time, text(notify.function)))
                    .collect(),
                omitted,
            });
            first_frame += frames(sequence);
        }
        Ok(psa)
    }

    fn add_frames(&mut self, stored: &Move<FloatTrack>, frames: usize, is_root_inverted: bool) -> Omitted {
        let mut tracks = vec![None; self.bones.len()];
        for (index, track) in stored.tracks.iter().enumerate() {
            let counted = stored.bones.is_empty().then(|| stored.start_bone.wrapping_add(index as i32));
            let bone = counted.or(stored.bones.get(index).copied());
            if let Some(slot) = bone.and_then(|bone| tracks.get_mut(bone as usize)) {
                *slot = Some(track);
            }
        }
        for frame in 0..frames {
            let time = stored.track_time * frame as f32 / frames as f32;
            for (index, (rest, track)) in self.bones.iter().zip(&tracks).enumerate() {
                let (rotation, position) =
                    track.map_or((None, None), |track| keys::sample(track, time, stored.track_time));
                let converted = |turn| if index == 0 && is_root_inverted { inverted(turn) } else { turn };
                let rotation = rotation.map_or(rest.rotation, converted);
                self.keys.push(Key { position: position.unwrap_or(rest.position), rotation, time: 1.0 });
            }
        }
        let bones_where = |lacks: fn(Option<&FloatTrack>) -> bool| {
            (0..tracks.len()).filter(|&bone| lacks(tracks[bone])).collect()
        };
        Omitted {
            tracks: bones_where(|track| track.is_none()),
            rotations: bones_where(|track| track.is_some_and(|track| track.rotations.is_empty())),
            positions: bones_where(|track| track.is_some_and(|track| track.positions.is_empty())),
        }
    }
}

fn check_size(bones: usize, frames: impl Iterator<Item = usize>) -> Result<(), FormatError> {
    match frames.fold(0, usize::saturating_add).saturating_mul(bones.max(1)) {
        ..=MAX_KEYS => Ok(()),
        keys => bad(format!("its sequences have {keys} keys, but the most is {MAX_KEYS}")),
    }
}

fn unpacked_moves(keys: &Keys) -> Result<Vec<Move<FloatTrack>>, FormatError> {
    let (moves, pools) = match keys {
        Keys::Float(moves) => return Ok(moves.iter().map(|stored| stored.bones.clone()).collect()),
        Keys::Packed(moves, pools) => (moves, pools),
    };
    let mut taken = [0; 3];
    let unpack = |packed: &Move<stored::PackedTrack>| {
        let tracks = packed.tracks.iter().map(|track| keys::unpack(track, pools, &mut taken));
        let &Move { root_speed, track_time, start_bone, flags, .. } = packed;
        let (bones, tracks) = (packed.bones.clone(), tracks.collect::<Option<_>>()?);
        Some(Move { root_speed, track_time, start_bone, flags, bones, tracks })
    };
    moves.iter().map(unpack).collect::<Option<_>>().map_or_else(|| bad("its tracks run out of keys"), Ok)
}
