//! A map's list of actors, its world model and its paths.

use wandwork_package::{Counted, Encoding, Malformed, ObjectRef, Reader, Terminated, Writer, record};

record! {
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Level {
        /// The actors by slot. Most slots may be None, and an actor may be listed twice.
        pub actors: Vec<ObjectRef> as Counted,
        pub url: Url,
        pub model: ObjectRef,
        pub reach_specs: Vec<ReachSpec>,
        /// The editor's clock, in a map.
        pub time: f32,
        pub first_deleted: ObjectRef,
        /// The editor's notes.
        pub text_blocks: [ObjectRef; 16],
        /// What travels with the players, as keys and values.
        pub travel: Vec<(String, String)> as Pairs,
    }

    /// The address that the level was last opened with. It does not identify the map.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Url {
        pub protocol: String as Terminated,
        pub host: String as Terminated,
        pub map: String as Terminated,
        pub portal: String as Terminated,
        pub options: Vec<String> as Texts,
        pub port: i32,
        pub valid: i32,
    }

    /// A path from one navigation point to another.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct ReachSpec {
        pub distance: i32,
        pub start: ObjectRef,
        pub end: ObjectRef,
        pub radius: i32,
        pub height: i32,
        /// The sum of these bits: 1 walk, 2 fly, 4 swim, 8 jump, 16 door, 32 special, 64 players only.
        pub flags: i32,
        pub pruned: u8,
    }
}

struct Texts;

impl Encoding<Vec<String>> for Texts {
    fn read(reader: &mut Reader) -> Result<Vec<String>, Malformed> {
        let count = reader.count()?;
        reader.repeat(count, Terminated::read)
    }

    fn write(texts: &Vec<String>, writer: &mut Writer) {
        writer.compact(texts.len() as i32);
        for text in texts {
            Terminated::write(text, writer);
        }
    }
}

/// Encodes a list of keys and values. Before version 63, all the keys come first and then all the values.
struct Pairs;

impl Encoding<Vec<(String, String)>> for Pairs {
    fn read(reader: &mut Reader) -> Result<Vec<(String, String)>, Malformed> {
        if reader.version() < 63 {
            return Ok(Texts::read(reader)?.into_iter().zip(Texts::read(reader)?).collect());
        }
        let count = reader.count()?;
        reader.repeat(count, |reader| Ok((Terminated::read(reader)?, Terminated::read(reader)?)))
    }

    fn write(pairs: &Vec<(String, String)>, writer: &mut Writer) {
        if writer.version() < 63 {
            let (keys, values) = pairs.iter().cloned().unzip();
            Texts::write(&keys, writer);
            Texts::write(&values, writer);
            return;
        }
        writer.compact(pairs.len() as i32);
        for (key, value) in pairs {
            Terminated::write(key, writer);
            Terminated::write(value, writer);
        }
    }
}
