//! Writing the primitive encodings of a package.

use crate::{NameIndex, Stored};

/// A buffer for one object's body, like a saving `FArchive` in Unreal.
/// [`PackageWriter::body`](crate::PackageWriter::body) makes one.
#[derive(Clone, Debug)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
    /// The positions of the offsets that must become absolute once the body has its place in the file.
    relocations: Vec<usize>,
    version: u16,
    none: NameIndex,
}

impl Writer {
    pub(crate) fn new(version: u16, none: NameIndex) -> Self {
        Self { bytes: Vec::new(), relocations: Vec::new(), version, none }
    }

    /// The version of the package being written.
    pub fn version(&self) -> u16 {
        self.version
    }

    /// The package's entry for the name `None`.
    pub fn none(&self) -> NameIndex {
        self.none
    }

    /// An empty writer for the same package, such as for a tag's payload.
    pub fn sibling(&self) -> Self {
        Self::new(self.version, self.none)
    }

    /// The bytes that were written. The offsets of lazy arrays in them count from the start of these bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Writes any stored value.
    pub fn write<T: Stored>(&mut self, value: &T) {
        value.write(self);
    }

    /// Writes bytes as they are.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes a compact index in its shortest form.
    pub fn compact(&mut self, value: i32) {
        let mut rest = value.unsigned_abs() >> 6;
        let sign = if value < 0 { 0x80 } else { 0 };
        self.bytes.push(sign | if rest > 0 { 0x40 } else { 0 } | (value.unsigned_abs() & 0x3f) as u8);
        while rest > 0 {
            self.bytes.push((rest & 0x7f) as u8 | if rest > 0x7f { 0x80 } else { 0 });
            rest >>= 7;
        }
    }

    /// Writes text as Latin-1 with a closing NUL. Other characters become `?`.
    pub fn latin1_through_nul(&mut self, text: &str) {
        self.bytes.extend(text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')));
        self.bytes.push(0);
    }

    /// Writes the file offset of the end of `items`, then `items`.
    pub(crate) fn skippable(&mut self, items: impl FnOnce(&mut Self)) {
        let at = self.bytes.len();
        self.write(&0u32);
        items(self);
        let end = self.bytes.len() as u32;
        self.bytes[at..at + 4].copy_from_slice(&end.to_le_bytes());
        self.relocations.push(at);
    }

    /// Appends `body`, and relocates its offsets for the file offset `offset`.
    pub(crate) fn place(&mut self, body: &Self, offset: usize) {
        let start = self.bytes.len();
        self.bytes(&body.bytes);
        for at in &body.relocations {
            if let Some(word) = self.bytes[start + at..].first_chunk_mut() {
                *word = (u32::from_le_bytes(*word) + offset as u32).to_le_bytes();
            }
        }
    }
}
