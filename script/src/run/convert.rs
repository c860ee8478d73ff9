//! The conversions between script's primitive types that need more than one machine instruction.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script_format::{Conversion, Primitive};

use super::thread::Unwind;
use super::{Reg, Registers};
use crate::text::float_text;
use crate::{Str, Vm, leading_float, leading_int};

/// Converts a float to an int. The original engine converts through 64 bits and keeps the low half, where
/// Rust would saturate.
#[inline(always)]
pub(crate) fn float_to_int(value: f32) -> i32 {
    if value.abs() < i64::MAX as f32 { value as i64 as i32 } else { 0 }
}

fn vector_text(vector: Vec3) -> String {
    vector.to_array().map(float_text).join(",")
}

fn rotator_text(rotator: Rotator) -> String {
    rotator.to_array().map(|angle| (angle & 0xffff).to_string()).join(",")
}

fn three<T>(text: &str, parse: fn(&str) -> T) -> [T; 3] {
    let mut parts = text.split(',');
    std::array::from_fn(|_| parse(parts.next().unwrap_or_default()))
}

impl Vm {
    #[inline(never)]
    pub(super) fn convert(&mut self, how: Conversion, r: Registers, to: Reg, a: Reg) -> Result<(), Unwind> {
        use Primitive as P;
        match (how.from(), how.to()) {
            (from, P::String) => {
                self.collect_if_due()?;
                r.set(to, self.text_of(from, r, a));
            }
            (P::String, into) => {
                self.collect_if_due()?;
                let text = self.text(r.get(a));
                self.parse_into(into, &text, r, to);
            }
            (P::Float, P::Bool) => r.set(to, r.get::<f32>(a).abs() > 0.0),
            (P::Float, _) => r.set(to, float_to_int(r.get(a)) as u8),
            (P::Vector, P::Bool) => r.set(to, r.get::<Vec3>(a).abs().cmpgt(Vec3::ZERO).any()),
            (P::Vector, _) => r.set(to, Rotator::facing(r.get(a))),
            (P::Rotator, P::Bool) => r.set(to, r.get::<Rotator>(a).normalized() != Rotator::ZERO),
            (P::Rotator, _) => r.set(to, r.get::<Rotator>(a).forward()),
            _ => r.set(to, r.get::<bool>(a)),
        }
        Ok(())
    }

    fn text_of(&mut self, from: Primitive, r: Registers, a: Reg) -> Str {
        let text = match from {
            Primitive::Byte | Primitive::Int => return self.int_text(r.get(a)),
            Primitive::Name => return self.strings.add(self.names.text(r.get(a)).encode_utf16()),
            Primitive::String => return r.get(a),
            Primitive::Bool => self.bool_text(r.get(a)),
            Primitive::Float => float_text(r.get(a)),
            Primitive::Object => self.path(r.get(a)),
            Primitive::Vector => vector_text(r.get(a)),
            Primitive::Rotator => rotator_text(r.get(a)),
        };
        self.string(&text)
    }

    fn int_text(&mut self, value: i32) -> Str {
        self.strings.add(itoa::Buffer::new().format(value).bytes().map(u16::from))
    }

    fn bool_text(&mut self, value: bool) -> String {
        let word = if value { "True" } else { "False" };
        self.localized("Core", "General", word).unwrap_or(word).to_owned()
    }

    fn parse_into(&mut self, into: Primitive, text: &str, r: Registers, to: Reg) {
        match into {
            Primitive::Byte => r.set(to, leading_int(text) as u8),
            Primitive::Float => r.set(to, leading_float(text)),
            Primitive::Bool => r.set(to, self.parse_bool(text)),
            Primitive::Name => r.set(to, self.name(text)),
            Primitive::Vector => r.set(to, three(text, leading_float)),
            Primitive::Rotator => r.set(to, three(text, leading_int)),
            Primitive::Int | Primitive::Object | Primitive::String => r.set(to, leading_int(text)),
        }
    }

    pub(crate) fn parse_bool(&mut self, text: &str) -> bool {
        let text = text.trim();
        let mut says = |value, word: &str| {
            [word, &self.bool_text(value)].iter().any(|word| word.eq_ignore_ascii_case(text))
        };
        says(true, "True") || !says(false, "False") && leading_int(text) != 0
    }
}
