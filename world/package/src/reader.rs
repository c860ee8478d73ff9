//! Reading the primitive encodings of a package, with bounds checks.

use crate::{Malformed, NameIndex, ObjectRef, Stored};

/// The sizes of a package's tables, against which indices are checked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableSizes {
    pub(crate) names: usize,
    pub(crate) imports: usize,
    pub(crate) exports: usize,
}

/// A cursor over part of a package, like a loading `FArchive` in Unreal. Every count and index is checked as
/// it is read.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    end: usize,
    version: u16,
    bounds: TableSizes,
    pub(crate) names: &'a [String],
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], start: usize, version: u16, bounds: TableSizes) -> Self {
        Self { rest: bytes, end: start + bytes.len(), version, bounds, names: &[] }
    }

    /// The package's version.
    #[inline]
    pub fn version(&self) -> u16 {
        self.version
    }

    /// The offset in the file of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The text of a name that this reader returned.
    pub fn name_text(&self, name: NameIndex) -> &'a str {
        self.names.get(name.0 as usize).map_or("None", String::as_str)
    }

    /// Whether a name is `None`, which need not be entry 0.
    #[inline]
    pub fn is_none(&self, name: NameIndex) -> bool {
        self.name_text(name).eq_ignore_ascii_case("None")
    }

    /// An error at the current offset.
    #[cold]
    pub fn malformed(&self, cause: impl Into<String>) -> Malformed {
        Malformed { offset: self.offset(), cause: cause.into() }
    }

    /// Fails if any byte is left.
    pub fn expect_end(&self) -> Result<(), Malformed> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(self.malformed(format!("{left} bytes are left over"))),
        }
    }

    /// Reads any stored value.
    #[inline]
    pub fn read<T: Stored>(&mut self) -> Result<T, Malformed> {
        T::read(self)
    }

    /// Takes the next `length` bytes.
    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        self.rest.split_off(..length).ok_or_else(|| self.too_short(length))
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (head, rest) = self.rest.split_first_chunk().ok_or_else(|| self.too_short(N))?;
        self.rest = rest;
        Ok(*head)
    }

    #[cold]
    fn too_short(&self, wanted: usize) -> Malformed {
        self.malformed(format!("{wanted} more bytes are needed, but {} are left", self.rest.len()))
    }

    /// Splits off a reader over the next `length` bytes.
    pub fn section(&mut self, length: usize) -> Result<Self, Malformed> {
        let rest = self.bytes(length)?;
        Ok(Self { rest, end: self.offset(), ..*self })
    }

    /// Reads a compact index (Unreal's `FCompactIndex`): a sign and a magnitude in one to five bytes.
    #[inline]
    pub fn compact(&mut self) -> Result<i32, Malformed> {
        let [first] = self.array()?;
        let mut magnitude = u32::from(first & 0x3f);
        let mut more = first & 0x40 != 0;
        let mut shift = 6;
        while more {
            let [byte] = self.array()?;
            magnitude |= u32::from(byte & 0x7f) << shift;
            more = byte & 0x80 != 0 && shift < 27;
            shift += 7;
        }
        Ok(if first & 0x80 == 0 { magnitude as i32 } else { (magnitude as i32).wrapping_neg() })
    }

    /// Accepts a count of items only if the bytes left could hold that many.
    #[inline]
    pub fn checked_count(&self, count: i32) -> Result<usize, Malformed> {
        usize::try_from(count).ok().filter(|&count| count <= self.rest.len()).ok_or_else(|| {
            self.malformed(format!("a count of {count} does not fit the {} bytes left", self.rest.len()))
        })
    }

    /// Reads a compact count of items.
    #[inline]
    pub fn count(&mut self) -> Result<usize, Malformed> {
        let count = self.compact()?;
        self.checked_count(count)
    }

    /// Reads `count` items, reserving no more memory than the bytes left can justify.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let mut items = Vec::with_capacity(count.min(self.rest.len() * 4 / size_of::<T>().max(1)));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads Latin-1 text up to and including a NUL.
    pub fn latin1_through_nul(&mut self) -> Result<String, Malformed> {
        let length = self.rest.iter().position(|&byte| byte == 0);
        let length = length.ok_or_else(|| self.malformed("a string has no end"))?;
        Ok(crate::text::latin1(&self.bytes(length + 1)?[..length]))
    }

    #[inline]
    pub(crate) fn checked_name(&self, index: i32) -> Result<NameIndex, Malformed> {
        if (index as u32 as usize) < self.bounds.names {
            return Ok(NameIndex(index as u32));
        }
        Err(self.malformed(format!("name {index} is used, but there are {}", self.bounds.names)))
    }

    #[inline]
    pub(crate) fn checked_reference(&self, value: i32) -> Result<ObjectRef, Malformed> {
        let (table, length) =
            if value < 0 { ("import", self.bounds.imports) } else { ("export", self.bounds.exports) };
        if value.unsigned_abs() as usize <= length {
            return Ok(ObjectRef(value));
        }
        Err(self.malformed(format!("{table} {} is used, but there are {length}", value.unsigned_abs() - 1)))
    }
}
