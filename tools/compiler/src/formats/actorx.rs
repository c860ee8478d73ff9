//! What ActorX's `.psk` and `.psa` files share: chunks of fixed-size records, and bones.

use glam::{Quat, Vec3};
use wandwork_package::{Malformed, Reader, Stored, Writer, record};

use super::{FormatError, bad, reader};

/// The number that the first ActorX wrote in every chunk's header. Importers take any.
const TYPE_FLAG: i32 = 1_999_801;
/// The engine loads no skeleton with more bones than this.
const MAX_BONES: usize = 1024;

/// Latin-1 text in a field of `N` bytes, padded with NULs or spaces.
#[derive(Clone, Debug, Default)]
pub(super) struct Padded<const N: usize>(pub String);

impl<const N: usize> Stored for Padded<N> {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let letters = reader.bytes(N)?.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte));
        Ok(Self(letters.collect::<String>().trim().to_owned()))
    }

    fn write(&self, writer: &mut Writer) {
        let mut field = [0; N];
        for (byte, letter) in field[..N - 1].iter_mut().zip(self.0.chars()) {
            *byte = u8::try_from(letter).unwrap_or(b'?');
        }
        writer.bytes(&field);
    }
}

record! {
    struct Header {
        id: Padded<20>,
        type_flag: i32,
        record_bytes: u32,
        count: u32,
    }

    #[derive(Clone, Debug, Default)]
    pub(super) struct Bone {
        pub name: Padded<64>,
        pub flags: u32,
        pub children: i32,
        pub parent: i32,
        /// The root's own rotation, and the conjugate of any other bone's.
        pub rotation: Quat,
        pub position: Vec3,
        pub length: f32,
        pub size: Vec3,
    }
}

pub(super) struct Chunks<'a>(Vec<(Header, Reader<'a>)>);

impl<'a> Chunks<'a> {
    /// Splits a file into chunks. `first` is the id that it must start with, and `kind` is its extension.
    pub(super) fn read(bytes: &'a [u8], first: &str, kind: &str) -> Result<Self, FormatError> {
        if !bytes.starts_with(first.as_bytes()) {
            return bad(format!("not an ActorX {kind} file"));
        }
        let (mut file, mut chunks) = (reader(bytes), Vec::new());
        while !file.rest().is_empty() {
            let header: Header = file.read()?;
            let records =
                file.section((header.record_bytes as usize).saturating_mul(header.count as usize))?;
            chunks.push((header, records));
        }
        Ok(Self(chunks))
    }

    /// The records of the first chunk whose id starts with `id`. There are none if there is no such chunk.
    pub(super) fn records<T: Stored>(&self, id: &str) -> Result<Vec<T>, FormatError> {
        let Some((header, records)) = self.0.iter().find(|(header, _)| header.id.0.starts_with(id)) else {
            return Ok(Vec::new());
        };
        let mut records = records.clone();
        Ok((0..header.count)
            .map(|_| records.section(header.record_bytes as usize)?.read())
            .collect::<Result<_, _>>()?)
    }

    /// The bones of a chunk, each of which has a name. Their parents are not checked, since a real `.psa` file's
    /// can be wrong, and its bones are matched by name.
    pub(super) fn bones(&self, id: &str) -> Result<Vec<Bone>, FormatError> {
        let mut bones: Vec<Bone> = self.records(id)?;
        if !(1..=MAX_BONES).contains(&bones.len()) {
            return bad(format!("it has {} bones, and needs from 1 to {MAX_BONES}", bones.len()));
        }
        // Some exporters give the root the parent -1.
        bones[0].parent = 0;
        match bones.iter().position(|bone| bone.name.0.is_empty()) {
            Some(index) => bad(format!("bone {index} has no name")),
            None => Ok(bones),
        }
    }
}

pub(super) fn write_chunk<T: Stored>(file: &mut Writer, id: &str, record_bytes: u32, records: &[T]) {
    let count = records.len() as u32;
    file.write(&Header { id: Padded(id.to_owned()), type_flag: TYPE_FLAG, record_bytes, count });
    for record in records {
        file.write(record);
    }
}

/// Sets each bone's count of children, as the files have it.
pub(super) fn count_children(bones: &mut [Bone]) {
    for index in 1..bones.len() {
        let parent = bones[index].parent as usize;
        if let Some(parent) = bones[..index].get_mut(parent) {
            parent.children += 1;
        }
    }
}

/// The inverse rotation, with W negated. That is how the root of a mesh in HP1's packages differs from the root
/// in its `.psk` file, and it converts either way.
pub(super) fn inverted(turn: Quat) -> Quat {
    Quat::from_xyzw(turn.x, turn.y, turn.z, -turn.w)
}
