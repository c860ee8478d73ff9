//! Skeletal animation, with keys as floats or packed in HP1's way.

use glam::{Quat, Vec3};
use wandwork_package::{Compact, Malformed, NameIndex, Reader, Stored, Writer, record};

use super::{FIRST_HP1_VERSION, Sequence};

#[derive(Debug, Clone, PartialEq)]
pub struct Animation {
    /// The bones, which are matched to a mesh's by name.
    pub bones: Vec<AnimationBone>,
    /// The sequences, each of which uses the move of the same index.
    pub sequences: Vec<Sequence>,
    pub keys: Keys,
}

/// An animation's moves. They are written in the form that they have, so that form must suit the package's version.
#[derive(Debug, Clone, PartialEq)]
pub enum Keys {
    /// The form before version 70.
    Float(Vec<FloatMove>),
    /// HP1's form. Move by move and track by track, each track takes the next run of keys from each pool.
    Packed(Vec<Move<PackedTrack>>, PackedKeys),
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Move<Track> {
    pub root_speed: Vec3,
    pub track_time: f32,
    pub start_bone: i32,
    pub flags: u32,
    /// Each track's bone. If the list is empty, the tracks' bones count up from `start_bone`.
    pub bones: Vec<i32>,
    pub tracks: Vec<Track>,
}

record! {
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct AnimationBone {
        pub name: NameIndex,
        pub flags: u32,
        pub parent: i32,
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct FloatMove {
        pub bones: Move<FloatTrack>,
        pub root: FloatTrack,
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct FloatTrack {
        pub flags: u32,
        pub rotations: Vec<Quat>,
        pub positions: Vec<Vec3>,
        pub times: Vec<f32>,
    }

    /// How many keys a track takes from each pool, and their scales.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct PackedTrack {
        pub flags: u32,
        pub rotations: i32 as Compact,
        pub positions: i32 as Compact,
        pub times: i32 as Compact,
        pub position_scale: f32,
        pub time_scale: f32,
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct PackedKeys {
        /// A quaternion's X, Y and Z, each `sin(k * pi / 65534)`.
        pub rotations: Vec<[i16; 3]>,
        /// Each position is in 32,767ths of its track's `position_scale`.
        pub positions: Vec<[i16; 3]>,
        /// The time from one key to the next, in steps of the track's `time_scale`.
        pub times: Vec<u8>,
    }
}

impl<Track: Stored> Stored for Move<Track> {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self {
            root_speed: reader.read()?,
            track_time: reader.read()?,
            start_bone: reader.read()?,
            flags: reader.read()?,
            bones: reader.read()?,
            tracks: reader.read()?,
        })
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.root_speed);
        writer.write(&self.track_time);
        writer.write(&self.start_bone);
        writer.write(&self.flags);
        writer.write(&self.bones);
        writer.write(&self.tracks);
    }
}

impl Animation {
    fn read_float(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { bones: reader.read()?, keys: Keys::Float(reader.read()?), sequences: reader.read()? })
    }

    fn read_packed(reader: &mut Reader) -> Result<Self, Malformed> {
        let (bones, moves, sequences) = (reader.read()?, reader.read()?, reader.read()?);
        Ok(Self { bones, sequences, keys: Keys::Packed(moves, reader.read()?) })
    }
}

impl Stored for Animation {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        match reader.version() {
            ..FIRST_HP1_VERSION => Self::read_float(reader),
            // It is not known which of HP1's versions began to pack keys, so the packed form is tried first.
            FIRST_HP1_VERSION..76 => {
                let fits =
                    |mut trial: Reader| Self::read_packed(&mut trial).is_ok() && trial.rest().is_empty();
                if fits(reader.clone()) { Self::read_packed(reader) } else { Self::read_float(reader) }
            }
            76.. => Self::read_packed(reader),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.bones);
        match &self.keys {
            Keys::Float(moves) => writer.write(moves),
            Keys::Packed(moves, _) => writer.write(moves),
        }
        writer.write(&self.sequences);
        if let Keys::Packed(_, pools) = &self.keys {
            writer.write(pools);
        }
    }
}
