//! The start of every object's body: an optional state frame, and property tags.

use glam::Vec3;

use crate::{Malformed, NameIndex, ObjectFlags, ObjectRef, Reader, Rotator, Stored, Writer};

/// A property tag, Unreal's `FPropertyTag` with its value: one element of one property, stored because it
/// differs from its default.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// The property's name.
    pub name: NameIndex,
    /// The element of a static array; 0 for anything else.
    pub index: u32,
    /// The element's value.
    pub value: TagValue,
}

/// A tag's payload. Structs and arrays stay as bytes, because only their declaration can decode them:
/// see [`Package::reader_over`](crate::Package::reader_over).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants are UnrealScript's types")]
pub enum TagValue {
    Byte(u8),
    Int(i32),
    Bool(bool),
    Float(f32),
    Object(ObjectRef),
    Name(NameIndex),
    String(String),
    /// A compact count, then untagged values.
    Array(Vec<u8>),
    /// The struct's name, and its untagged members.
    Struct(NameIndex, Vec<u8>),
    /// A vector in the old form that names no struct.
    Vector(Vec3),
    /// A rotator in the old form that names no struct.
    Rotator(Rotator),
    /// A value of a type that no game uses, with that type's number.
    Other(u8, Vec<u8>),
}

// The numbers of the types, as the low four bits of a tag's info byte give them.
const BYTE: u8 = 1;
const INT: u8 = 2;
const BOOL: u8 = 3;
const FLOAT: u8 = 4;
const OBJECT: u8 = 5;
const NAME: u8 = 6;
const FIXED_STRING: u8 = 7;
const CLASS: u8 = 8;
const ARRAY: u8 = 9;
const STRUCT: u8 = 10;
const VECTOR: u8 = 11;
const ROTATOR: u8 = 12;
const STRING: u8 = 13;

/// The payload sizes that the size codes 0 to 4 stand for. Codes 5 to 7 mean that a size of 1, 2 or 4 bytes
/// follows.
const FIXED_SIZES: [usize; 5] = [1, 2, 4, 12, 16];

impl Tag {
    /// A tag for a property that is not a static array.
    pub fn new(name: NameIndex, value: TagValue) -> Self {
        Self { name, index: 0, value }
    }

    fn read(name: NameIndex, reader: &mut Reader) -> Result<Self, Malformed> {
        // The info byte holds the type in bits 0 to 3 and the size code in bits 4 to 6. Bit 7 is a bool's
        // value, and for any other type says that an element index follows.
        let info: u8 = reader.read()?;
        let (kind, high_bit) = (info & 0xf, info & 0x80 != 0);
        let struct_name = if kind == STRUCT { reader.read()? } else { NameIndex(0) };
        let size = match info >> 4 & 7 {
            5 => reader.read::<u8>()?.into(),
            6 => reader.read::<u16>()?.into(),
            7 => reader.read::<u32>()? as usize,
            code => FIXED_SIZES[usize::from(code)],
        };
        if kind == BOOL {
            return Ok(Self::new(name, TagValue::Bool(high_bit)));
        }
        let index = if high_bit { read_element_index(reader)? } else { 0 };
        let mut payload = reader.section(size)?;
        let value = match kind {
            0 => return Err(reader.malformed(format!("tag {} has no type", reader.name_text(name)))),
            BYTE => TagValue::Byte(payload.read()?),
            INT => TagValue::Int(payload.read()?),
            FLOAT => TagValue::Float(payload.read()?),
            OBJECT | CLASS => TagValue::Object(payload.read()?),
            NAME => TagValue::Name(payload.read()?),
            FIXED_STRING => TagValue::String(payload.latin1_through_nul()?),
            ARRAY => TagValue::Array(payload.rest().to_vec()),
            STRUCT => TagValue::Struct(struct_name, payload.rest().to_vec()),
            VECTOR => TagValue::Vector(payload.read()?),
            ROTATOR => TagValue::Rotator(payload.read()?),
            STRING => TagValue::String(payload.read()?),
            _ => TagValue::Other(kind, payload.rest().to_vec()),
        };
        Ok(Self { name, index, value })
    }

    fn write(&self, writer: &mut Writer) {
        let mut payload = writer.sibling();
        self.value.write_payload(&mut payload);
        let kind = self.value.type_number();
        let size = payload.bytes.len();
        let by_width = if size <= 0xff { 5 } else { 6 + usize::from(size > 0xffff) };
        let size_code = FIXED_SIZES.iter().position(|&fixed| fixed == size).unwrap_or(by_width) as u8;
        let has_index = kind != BOOL && self.index != 0;
        let high_bit = has_index || self.value == TagValue::Bool(true);
        writer.write(&self.name);
        writer.write(&(kind | size_code << 4 | u8::from(high_bit) << 7));
        if let TagValue::Struct(name, _) = &self.value {
            writer.write(name);
        }
        match size_code {
            5 => writer.write(&(size as u8)),
            6 => writer.write(&(size as u16)),
            7 => writer.write(&(size as u32)),
            _ => {}
        }
        match self.index {
            _ if !has_index => {}
            index @ ..0x80 => writer.write(&(index as u8)),
            index @ ..0x4000 => writer.bytes(&(index as u16 | 0x8000).to_be_bytes()),
            index => writer.bytes(&(index | 0xc000_0000).to_be_bytes()),
        }
        writer.bytes(&payload.bytes);
    }
}

impl TagValue {
    fn type_number(&self) -> u8 {
        match self {
            Self::Byte(_) => BYTE,
            Self::Int(_) => INT,
            Self::Bool(_) => BOOL,
            Self::Float(_) => FLOAT,
            Self::Object(_) => OBJECT,
            Self::Name(_) => NAME,
            Self::Array(_) => ARRAY,
            Self::Struct(..) => STRUCT,
            Self::Vector(_) => VECTOR,
            Self::Rotator(_) => ROTATOR,
            Self::String(_) => STRING,
            Self::Other(kind, _) => *kind,
        }
    }

    fn write_payload(&self, writer: &mut Writer) {
        match self {
            Self::Byte(value) => writer.write(value),
            Self::Int(value) => writer.write(value),
            // A bool's value is in the info byte.
            Self::Bool(_) => {}
            Self::Float(value) => writer.write(value),
            Self::Object(value) => writer.write(value),
            Self::Name(value) => writer.write(value),
            Self::Vector(value) => writer.write(value),
            Self::Rotator(value) => writer.write(value),
            Self::String(value) => writer.write(value),
            Self::Array(bytes) | Self::Struct(_, bytes) | Self::Other(_, bytes) => writer.bytes(bytes),
        }
    }
}

/// Reads a tag's element index, of 1, 2 or 4 bytes. Unlike every other number in a package, it is big-endian.
fn read_element_index(reader: &mut Reader) -> Result<u32, Malformed> {
    let first: u8 = reader.read()?;
    let (high, following) = match first {
        ..0x80 => (first, 0),
        0x80..0xc0 => (first & 0x3f, 1),
        0xc0.. => (first & 0x3f, 3),
    };
    Ok(reader.bytes(following)?.iter().fold(high.into(), |index, &byte| index << 8 | u32::from(byte)))
}

/// An object's state and code position as a package stores them: Unreal's `FStateFrame`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredFrame {
    /// The state whose code was running. In a map it is the object's class.
    pub code: ObjectRef,
    /// The current state. In a map it is the object's class.
    pub state: ObjectRef,
    /// Unreal's `ProbeMask`: a bit for each probe function that is enabled.
    pub probe_mask: u64,
    /// Unreal's `LatentAction`. In a map it is often garbage.
    pub latent: u32,
    /// The offset into the code, or -1.
    pub offset: i32,
}

impl StoredFrame {
    /// The frame of an actor that the editor placed.
    pub fn at_rest(class: ObjectRef) -> Self {
        Self { code: class, state: class, probe_mask: !0, latent: 0, offset: -1 }
    }
}

impl Stored for StoredFrame {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let code: ObjectRef = reader.read()?;
        let (state, probe_mask, latent) = (reader.read()?, reader.read()?, reader.read()?);
        let offset = if code.is_none() { -1 } else { reader.compact()? };
        Ok(Self { code, state, probe_mask, latent, offset })
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&[self.code, self.state]);
        writer.write(&self.probe_mask);
        writer.write(&self.latent);
        if !self.code.is_none() {
            writer.compact(self.offset);
        }
    }
}

/// The part of a body that all objects share, before the data of their native class. A class's body has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectHeader {
    /// Present if the export has [`ObjectFlags::HAS_FRAME`].
    pub frame: Option<StoredFrame>,
    /// The properties that differ from the class's defaults.
    pub tags: Vec<Tag>,
}

impl Reader<'_> {
    /// Reads tags through the closing `None`.
    pub fn tags(&mut self) -> Result<Vec<Tag>, Malformed> {
        let mut tags = Vec::new();
        loop {
            let name = self.read()?;
            if self.is_none(name) {
                return Ok(tags);
            }
            tags.push(Tag::read(name, self)?);
        }
    }

    /// Reads the start of the body of an export with these flags.
    pub fn object_header(&mut self, flags: ObjectFlags) -> Result<ObjectHeader, Malformed> {
        let frame = flags.contains(ObjectFlags::HAS_FRAME).then(|| self.read()).transpose()?;
        Ok(ObjectHeader { frame, tags: self.tags()? })
    }
}

impl Writer {
    /// Writes tags and the closing `None`.
    pub fn tags(&mut self, tags: &[Tag]) {
        for tag in tags {
            tag.write(self);
        }
        self.write(&self.none());
    }

    /// Writes the start of a body.
    pub fn object_header(&mut self, header: &ObjectHeader) {
        if let Some(frame) = &header.frame {
            self.write(frame);
        }
        self.tags(&header.tags);
    }
}

#[test]
fn tags_have_the_original_layout() {
    let element = |index, value| Tag { name: NameIndex(1), index, value };
    let cases: [(Tag, &[u8]); 5] = [
        (element(0, TagValue::Bool(true)), &[1, 0xd3, 0, 0]),
        (element(0, TagValue::Bool(false)), &[1, 0x53, 0, 0]),
        (element(0x123, TagValue::Byte(7)), &[1, 0x81, 0x81, 0x23, 7, 0]),
        (element(0x4000, TagValue::Int(1)), &[1, 0xa2, 0xc0, 0, 0x40, 0, 1, 0, 0, 0, 0]),
        (element(2, TagValue::Struct(NameIndex(1), vec![9; 3])), &[1, 0xda, 1, 3, 2, 9, 9, 9, 0]),
    ];
    let names = ["none".to_owned(), "Field".to_owned()];
    for (tag, bytes) in cases {
        let mut writer = Writer::new(76, NameIndex(0));
        writer.tags(std::slice::from_ref(&tag));
        assert_eq!(writer.into_bytes(), bytes);
        let mut reader =
            Reader::new(bytes, 0, 76, crate::reader::TableSizes { names: 2, ..Default::default() });
        reader.names = &names;
        assert_eq!(reader.tags(), Ok(vec![tag]));
    }
}
