//! Converting values to and from the text that ini files and the console use.

use crate::model::{LazyRef, StaticClass, Type};
use crate::{Array, ClassId, Name, Obj, Str, Vm};

/// The work of writing or reading one number or other simple value.
const WORK_PER_VALUE: usize = 300;

/// The number that a text starts with, or 0.
pub fn leading_int(text: &str) -> i32 {
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).bytes().take_while(u8::is_ascii_digit);
    let magnitude = digits.fold(0_i32, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }
}

/// The decimal number that a text starts with, or 0.
pub fn leading_float(text: &str) -> f32 {
    let text = text.trim_start();
    let could_be_part = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let longest = text.bytes().take_while(could_be_part).take(64).count();
    (1..=longest).rev().find_map(|length| text[..length].parse().ok()).unwrap_or(0.0)
}

/// How much of a text was read as a value, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    /// Some of the text stands for no value.
    Refused,
    /// A number was read as retail reads it, as far as it goes, but that is not all that the text says.
    Partial,
    Whole,
}

impl Reading {
    /// Judges the number that was taken from a text. Scripts write whole numbers as `3.000000`, and people end a float
    /// with `f`.
    fn of_number(text: &str, is_kept: impl FnOnce(f64) -> bool) -> Self {
        if !text.trim_start_matches(['+', '-', '.']).starts_with(|first: char| first.is_ascii_digit()) {
            return Self::Refused;
        }
        let number = text.strip_suffix(['f', 'F']).unwrap_or(text).parse();
        if number.is_ok_and(is_kept) { Self::Whole } else { Self::Partial }
    }

    fn whole_if(is_understood: bool) -> Self {
        if is_understood { Self::Whole } else { Self::Refused }
    }
}

pub(crate) fn float_text(value: f32) -> String {
    format!("{value:.6}")
}

/// Splits `(a, b)` into its items. A comma inside nested brackets or quotes does not separate.
fn items(text: &str) -> Vec<&str> {
    let text = text.trim();
    let inner = text.strip_prefix('(').map_or(text, |inner| inner.strip_suffix(')').unwrap_or(inner));
    let (mut depth, mut quoted) = (0, false);
    let is_separator = |character| {
        match character {
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !quoted
    };
    inner.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text)
}

/// Splits `Name[2]` or `Name(2)` into the name and the index, which is 0 if absent.
pub(crate) fn name_and_index(text: &str) -> (&str, u32) {
    let (name, index) = text.split_once(['[', '(']).unwrap_or((text, ""));
    (name.trim(), leading_int(index) as u32)
}

impl Vm {
    /// Formats a value. `nested` is true for a member or an element, where a string is quoted.
    pub(crate) fn value_text(&mut self, ty: Type, words: &[u32], nested: bool) -> String {
        self.charge(WORK_PER_VALUE);
        let word = words[0];
        match ty {
            Type::Byte(names) => match self.enum_of(names).get(word as usize) {
                Some(&name) => self.name_text(name).to_owned(),
                None => word.to_string(),
            },
            Type::Int | Type::Opaque => (word as i32).to_string(),
            Type::Bool => if word == 0 { "False" } else { "True" }.to_owned(),
            Type::Float => float_text(f32::from_bits(word)),
            Type::Name => self.name_text(Name(word)).to_owned(),
            Type::String if nested => format!("\"{}\"", self.text(Str(word))),
            Type::String => self.text(Str(word)),
            Type::Object(_) | Type::Class(_) => match self.class_of(Obj(word)) {
                ClassId::NONE => "None".to_owned(),
                class => format!("{}'{}'", self.name_text(self.class_name(class)), self.path(Obj(word))),
            },
            Type::Array(id) => {
                let (element, stride) =
                    (self.array_types[id].element, self.array_types[id].shape.words as usize);
                let words = self.arrays.words(Array(word)).to_vec();
                let texts: Vec<_> =
                    words.chunks_exact(stride).map(|one| self.value_text(element, one, true)).collect();
                format!("({})", texts.join(","))
            }
            Type::Struct(id) => {
                let mut texts = Vec::new();
                for member in self.structs[id].members.clone() {
                    let member = self.properties[member];
                    let elements = words[member.offset()..].chunks_exact(member.words as usize);
                    for (index, element) in elements.take(member.length as usize).enumerate() {
                        let value = self.value_text(member.ty, element, true);
                        let index = if member.length > 1 { format!("[{index}]") } else { String::new() };
                        texts.push(format!("{}{index}={value}", self.name_text(member.name)));
                    }
                }
                format!("({})", texts.join(","))
            }
        }
    }

    fn enum_of(&mut self, LazyRef(package, reference): LazyRef) -> Vec<Name> {
        self.link_key(package, reference).map_or_else(Vec::new, |key| self.enum_names(key))
    }

    /// Tells that `text`, which `place` gives, was not read whole, and what it came to.
    pub(crate) fn note_misread(&mut self, place: &str, text: &str, ty: Type, words: &[u32]) {
        let value = self.value_text(ty, words, false);
        self.diagnostics
            .bad_input(format!("{place}: `{}` cannot be read whole, and counts as {value}", text.trim()));
    }

    /// Tells if a number that the engine itself takes from a setting cannot be read whole.
    pub fn check_number(&mut self, place: &str, text: &str) {
        let value = leading_float(text);
        if Reading::of_number(text.trim(), |_| value.is_finite()) != Reading::Whole {
            self.note_misread(place, text, Type::Float, &[value.to_bits()]);
        }
    }

    /// Parses a value into `words`. A part that is refused keeps its old value, or becomes zero if it is a number.
    pub(crate) fn parse_value(&mut self, ty: Type, text: &str, words: &mut [u32]) -> Reading {
        self.charge(WORK_PER_VALUE + text.len());
        let word = text.trim();
        let as_whole_number =
            |value: i32| (value as u32, Reading::of_number(word, |number| number == f64::from(value)));
        let is_number = Reading::of_number(word, |_| true) != Reading::Refused;
        let (value, reading) = match ty {
            Type::Byte(names) if !is_number => {
                let (names, name) = (self.enum_of(names), self.names.find(word));
                names
                    .iter()
                    .position(|&known| Some(known) == name)
                    .map_or((words[0], Reading::Refused), |at| (at as u32, Reading::Whole))
            }
            Type::Byte(_) => as_whole_number(leading_int(word) & 0xff),
            Type::Int => as_whole_number(leading_int(word)),
            Type::Float => {
                let value = leading_float(word);
                (value.to_bits(), Reading::of_number(word, |_| value.is_finite()))
            }
            Type::Bool => {
                let value = self.parse_bool(word);
                (value.into(), Reading::whole_if(value || is_number || word.eq_ignore_ascii_case("False")))
            }
            Type::Name => (self.name(unquoted(word).trim_matches('\'')).0, Reading::Whole),
            Type::String => (self.string(text).0, Reading::Whole),
            Type::Object(_) | Type::Class(_) => {
                let object = self.parse_object(ty, unquoted(word));
                (object.map_or(words[0], |object| object.0), Reading::whole_if(object.is_some()))
            }
            Type::Opaque => (words[0], Reading::Refused),
            Type::Array(_) => return self.parse_elements(ty, items(word).into_iter().map(unquoted), words),
            Type::Struct(id) => {
                let members = self.structs[id].members.clone();
                let mut reading = Reading::Whole;
                for (position, item) in items(word).into_iter().enumerate() {
                    // Members without names go by position, since people type a vector as three bare numbers.
                    let named = item.split_once('=').filter(|_| !item.starts_with(['(', '"']));
                    let ((name, index), value) =
                        named.map_or((("", 0), item), |(name, value)| (name_and_index(name), value));
                    let name = self.names.find(name);
                    let mut members = members.iter().map(|&member| self.properties[member]);
                    let member = if named.is_some() {
                        members.find(|member| Some(member.name) == name)
                    } else {
                        members.nth(position)
                    };
                    let own =
                        member.filter(|member| index < member.length).map_or(Reading::Refused, |member| {
                            let element = &mut words[member.offset() + (index * member.words) as usize..];
                            self.parse_value(member.ty, unquoted(value.trim()), element)
                        });
                    reading = reading.min(own);
                }
                return reading;
            }
        };
        words[0] = value;
        reading
    }

    /// Replaces a dynamic array with one element for each text.
    pub(crate) fn parse_elements<'a>(
        &mut self,
        ty: Type,
        texts: impl Iterator<Item = &'a str>,
        words: &mut [u32],
    ) -> Reading {
        let Type::Array(id) = ty else { return Reading::Refused };
        let (element, stride) = (self.array_types[id].element, self.array_types[id].shape.words as usize);
        let (mut elements, mut reading) = (Vec::new(), Reading::Whole);
        for (index, text) in texts.take(crate::heap::Arrays::MAX_WORDS / stride).enumerate() {
            elements.resize((index + 1) * stride, 0);
            reading = reading.min(self.parse_value(element, text, &mut elements[index * stride..]));
        }
        words[0] = self.add_array(id, elements).0;
        reading
    }

    /// Parses `None`, `Package.Name`, `Class'Package.Name'`, or the name of an object that exists.
    fn parse_object(&mut self, ty: Type, text: &str) -> Option<Obj> {
        let path = text.split('\'').nth(1).unwrap_or(text);
        if path.is_empty() || path.eq_ignore_ascii_case("None") {
            return Some(Obj::NONE);
        }
        let class = match ty {
            Type::Object(class @ (StaticClass::Stored(_) | StaticClass::Linked(_))) => {
                self.static_class(class)?
            }
            _ => ClassId::CLASS,
        };
        let stored = self.find_object(path, class);
        let found = stored.clone().ok().or_else(|| self.existing_object(path, class));
        if found.is_none()
            && path.contains('.')
            && let Err(error) = &stored
        {
            self.report(error);
        }
        found
    }
}

#[test]
fn numbers_are_read_as_far_as_they_go() {
    assert_eq!([" 12abc", "-7.9", "+3", "x1", ""].map(leading_int), [12, -7, 3, 0, 0]);
    assert_eq!(["1.5e2x", "-.25,3", "2-3", "1e", "nan"].map(leading_float), [150.0, -0.25, 2.0, 1.0, 0.0]);
}
