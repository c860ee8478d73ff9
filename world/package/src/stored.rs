//! The [`Stored`] trait, by which one description of a value serves both reading and writing.

use glam::{Quat, Vec3, Vec4};

use crate::{Malformed, NameIndex, ObjectRef, Reader, Rotator, Writer};

/// A value with one usual encoding in packages.
pub trait Stored: Sized {
    /// Reads one value.
    fn read(reader: &mut Reader) -> Result<Self, Malformed>;

    /// Writes the value so that [`read`](Self::read) gives it back.
    fn write(&self, writer: &mut Writer);

    /// Reads a run of values. Bytes override it with a plain copy.
    fn read_many(reader: &mut Reader, count: usize) -> Result<Vec<Self>, Malformed> {
        reader.repeat(count, Self::read)
    }
}

/// Another way to store a `T`, chosen for a field of a [`record!`](crate::record) with `as`.
pub trait Encoding<T> {
    /// Reads one value.
    fn read(reader: &mut Reader) -> Result<T, Malformed>;

    /// Writes the value so that [`read`](Self::read) gives it back.
    fn write(value: &T, writer: &mut Writer);
}

/// Declares a struct whose fields are stored one after the other, and implements [`Stored`] for it.
///
/// ```
/// use wandwork_package::{Compact, Lazy};
///
/// wandwork_package::record! {
///     #[derive(Debug)]
///     struct Mip {
///         data: Vec<u8> as Lazy,
///         width: i32,
///         side: i32 as Compact,
///     }
/// }
/// ```
#[macro_export]
macro_rules! record {
    (@encoding) => { $crate::Plain };
    (@encoding $encoding:ty) => { $encoding };
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty $(as $encoding:ty)?),* $(,)?
        }
    )+) => {$(
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type),*
        }

        impl $crate::Stored for $name {
            #[inline]
            fn read(reader: &mut $crate::Reader) -> Result<Self, $crate::Malformed> {
                Ok(Self {
                    $($field: <$crate::record!(@encoding $($encoding)?) as $crate::Encoding<$type>>::read(reader)?),*
                })
            }

            fn write(&self, writer: &mut $crate::Writer) {
                $(<$crate::record!(@encoding $($encoding)?) as $crate::Encoding<$type>>::write(&self.$field, writer);)*
            }
        }
    )+};
}

/// Implements [`Stored`] from an expression that reads and one that writes.
macro_rules! stored {
    ($($type:ty: |$reader:ident| $read:expr, |$value:ident, $writer:ident| $write:expr;)+) => {$(
        impl Stored for $type {
            #[inline]
            fn read($reader: &mut Reader) -> Result<Self, Malformed> {
                $read
            }

            fn write(&self, $writer: &mut Writer) {
                let $value = self;
                $write
            }
        }
    )+};
}

macro_rules! little_endian {
    ($($type:ty),+) => {
        stored! {$(
            $type: |reader| reader.array().map(<$type>::from_le_bytes),
                |value, writer| writer.bytes(&value.to_le_bytes());
        )+}
    };
}

little_endian!(u16, i16, u32, i32, u64, f32);

stored! {
    Vec3: |reader| reader.read().map(Vec3::from_array), |value, writer| writer.write(&value.to_array());
    Vec4: |reader| reader.read().map(Vec4::from_array), |value, writer| writer.write(&value.to_array());
    Quat: |reader| reader.read().map(Quat::from_array), |value, writer| writer.write(&value.to_array());
    Rotator: |reader| reader.read().map(Rotator::from_array), |value, writer| writer.write(&value.to_array());
    NameIndex: |reader| reader.compact().and_then(|index| reader.checked_name(index)),
        |name, writer| writer.compact(name.0 as i32);
    ObjectRef: |reader| reader.compact().and_then(|value| reader.checked_reference(value)),
        |reference, writer| writer.compact(reference.0);
    String: |reader| read_string(reader), |text, writer| write_string(text, writer);
}

impl Stored for u8 {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        reader.array().map(|[byte]| byte)
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&[*self]);
    }

    fn read_many(reader: &mut Reader, count: usize) -> Result<Vec<Self>, Malformed> {
        reader.bytes(count).map(<[u8]>::to_vec)
    }
}

impl<T: Stored + Copy + Default, const N: usize> Stored for [T; N] {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = reader.read()?;
        }
        Ok(items)
    }

    fn write(&self, writer: &mut Writer) {
        for item in self {
            writer.write(item);
        }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let count = reader.count()?;
        T::read_many(reader, count)
    }

    fn write(&self, writer: &mut Writer) {
        writer.compact(self.len() as i32);
        for item in self {
            writer.write(item);
        }
    }
}

/// Reads Unreal's `FString`. The length counts the closing NUL, and is negative for UTF-16.
fn read_string(reader: &mut Reader) -> Result<String, Malformed> {
    let length = reader.compact()?;
    let count = reader.checked_count(length.saturating_abs())?;
    let mut text = if length < 0 {
        String::from_utf16_lossy(&u16::read_many(reader, count)?)
    } else {
        crate::text::latin1(reader.bytes(count)?)
    };
    if text.ends_with('\0') {
        text.pop();
    }
    Ok(text)
}

fn write_string(text: &str, writer: &mut Writer) {
    let length = text.encode_utf16().count() as i32;
    if length == 0 {
        writer.compact(0);
    } else if text.chars().all(|letter| letter <= '\u{ff}') {
        writer.compact(length + 1);
        writer.latin1_through_nul(text);
    } else {
        writer.compact(-length - 1);
        for unit in text.encode_utf16().chain([0]) {
            writer.write(&unit);
        }
    }
}

/// The type's usual encoding.
#[derive(Debug)]
pub struct Plain;

impl<T: Stored> Encoding<T> for Plain {
    #[inline]
    fn read(reader: &mut Reader) -> Result<T, Malformed> {
        reader.read()
    }

    fn write(value: &T, writer: &mut Writer) {
        writer.write(value);
    }
}

/// An `i32` as a compact index.
#[derive(Debug)]
pub struct Compact;

impl Encoding<i32> for Compact {
    #[inline]
    fn read(reader: &mut Reader) -> Result<i32, Malformed> {
        reader.compact()
    }

    fn write(value: &i32, writer: &mut Writer) {
        writer.compact(*value);
    }
}

/// A list that is preceded by a 32-bit count and a 32-bit capacity.
#[derive(Debug)]
pub struct Counted;

impl<T: Stored> Encoding<Vec<T>> for Counted {
    fn read(reader: &mut Reader) -> Result<Vec<T>, Malformed> {
        let [count, _capacity] = reader.read::<[i32; 2]>()?;
        T::read_many(reader, reader.checked_count(count)?)
    }

    fn write(items: &Vec<T>, writer: &mut Writer) {
        writer.write(&[items.len() as i32; 2]);
        for item in items {
            writer.write(item);
        }
    }
}

/// Unreal's `TLazyArray`: a list that, from version 62, is preceded by the file offset of its end.
#[derive(Debug)]
pub struct Lazy;

impl<T: Stored> Encoding<Vec<T>> for Lazy {
    fn read(reader: &mut Reader) -> Result<Vec<T>, Malformed> {
        if reader.version() >= 62 {
            reader.read::<u32>()?;
        }
        reader.read()
    }

    fn write(items: &Vec<T>, writer: &mut Writer) {
        if writer.version() >= 62 {
            writer.skippable(|writer| writer.write(items));
        } else {
            writer.write(items);
        }
    }
}

/// Text that, before version 64, has no length and ends at a NUL.
#[derive(Debug)]
pub struct Terminated;

impl Encoding<String> for Terminated {
    fn read(reader: &mut Reader) -> Result<String, Malformed> {
        if reader.version() >= 64 { reader.read() } else { reader.latin1_through_nul() }
    }

    fn write(text: &String, writer: &mut Writer) {
        if writer.version() >= 64 { writer.write(text) } else { writer.latin1_through_nul(text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer::new(76, NameIndex(0));
        write(&mut writer);
        writer.into_bytes()
    }

    fn reader(bytes: &[u8]) -> Reader<'_> {
        Reader::new(bytes, 0, 76, Default::default())
    }

    #[test]
    fn compact_indices_take_their_shortest_form() {
        let cases: [(i32, &[u8]); 6] = [
            (63, &[0x3f]),
            (64, &[0x40, 0x01]),
            (-1, &[0x81]),
            (-64, &[0xc0, 0x01]),
            (8192, &[0x40, 0x80, 0x01]),
            (i32::MAX, &[0x7f, 0xff, 0xff, 0xff, 0x0f]),
        ];
        for (value, bytes) in cases {
            assert_eq!(written(|writer| writer.compact(value)), bytes);
            assert_eq!(reader(bytes).compact(), Ok(value));
        }
    }

    #[test]
    fn a_negative_length_means_utf16() {
        for (text, bytes) in [("é", &[2, 0xe9, 0][..]), ("Ж", &[0x82, 0x16, 0x04, 0, 0]), ("", &[0])] {
            assert_eq!(written(|writer| writer.write(&text.to_owned())), bytes);
            assert_eq!(reader(bytes).read::<String>().unwrap(), text);
        }
    }

    #[test]
    fn a_count_beyond_the_bytes_left_is_refused() {
        let error = reader(&[0x7f, 0xff, 0xff, 0xff, 0x0f, 1]).read::<Vec<Vec3>>().unwrap_err();
        assert_eq!(error.cause, "a count of 2147483647 does not fit the 1 bytes left");
    }
}
