//! Turning an object's words into property tags.

use wandwork_package::{NameIndex, Tag, TagValue, Writer};

use super::Saver;
use crate::model::{PropertyId, Type};
use crate::{Array, ClassId, Name, Obj, Str, Vm};

/// A variable of a class, or one element of a static array.
pub(crate) struct Element {
    /// The offset of the element's first word.
    start: u32,
    property: PropertyId,
    index: u32,
    /// Whether a subclass shadows the variable by declaring its name again.
    is_shadowed: bool,
}

impl Vm {
    fn elements_of_class(&self, class: ClassId) -> &[Element] {
        self.classes[class].elements.get_or_init(|| {
            let lineage = self.classes[class].lineage.iter();
            let mut elements = Vec::new();
            for &id in lineage.flat_map(|&ancestor| &self.classes[ancestor].properties) {
                let property = &self.properties[id];
                let is_shadowed = self
                    .find_property(class, property.name)
                    .is_some_and(|seen| self.properties[seen].owner != property.owner);
                elements.extend((0..property.length).filter_map(|index| {
                    let start = self.element_range(class, property, index)?.start as u32;
                    Some(Element { start, property: id, index, is_shadowed })
                }));
            }
            elements.sort_by_key(|element| element.start);
            elements
        })
    }

    /// Whether two values are equal. Strings and arrays are compared by content. Unlike in script's `==`,
    /// floats are compared by their bits, so that a save keeps the sign of a zero.
    pub(super) fn are_same(&self, ty: Type, a: &[u32], b: &[u32]) -> bool {
        let all_same = |ty, a: &[u32], b: &[u32]| {
            let size = self.words_of(ty) as usize;
            a.len() == b.len()
                && a.chunks_exact(size).zip(b.chunks_exact(size)).all(|(a, b)| self.are_same(ty, a, b))
        };
        a == b
            || match ty {
                Type::String => self.strings.get(Str(a[0])) == self.strings.get(Str(b[0])),
                Type::Array(id) => all_same(
                    self.array_types[id].element,
                    self.arrays.words(Array(a[0])),
                    self.arrays.words(Array(b[0])),
                ),
                Type::Struct(id) => {
                    self.members(id).all(|member| all_same(member.ty, &a[member.range()], &b[member.range()]))
                }
                _ => false,
            }
    }
}

impl Saver {
    /// Makes a tag for each element of a kept variable that differs from `usual`, or for every such element
    /// if there is no `usual`.
    pub(super) fn tags(&mut self, vm: &Vm, class: ClassId, words: &[u32], usual: Option<&[u32]>) -> Vec<Tag> {
        let (mut tags, mut elements) = (Vec::with_capacity(16), vm.elements_of_class(class));
        while let Some(first) = elements.first() {
            // Few words differ, so the loop skips from one differing word to the next.
            let from = first.start as usize;
            let [own, other] =
                [words, usual.unwrap_or_default()].map(|all| all.get(from..).unwrap_or_default());
            let differing = from + own.iter().zip(other).take_while(|(own, other)| own == other).count();
            let passed = elements.partition_point(|element| element.start as usize <= differing);
            let element = &elements[passed - 1];
            elements = &elements[passed..];

            let property = &vm.properties[element.property];
            let range = element.start as usize..(element.start + property.words) as usize;
            let Some(value) = words.get(range.clone()) else { break };
            let usual = usual.and_then(|usual| usual.get(range));
            if self.is_kept(property)
                && !usual.is_some_and(|usual| vm.are_same(property.ty, value, usual))
                && let Some(value) = self.tag_value(vm, property.ty, value)
            {
                let name = match element.is_shadowed {
                    true => self.writer.name(&vm.variable_name(property)),
                    false => self.name(vm, property.name),
                };
                if matches!(property.ty, Type::Byte(_) | Type::Struct(_) | Type::Array(_)) {
                    self.written.insert(element.property);
                }
                tags.push(Tag { name, index: element.index, value });
            }
        }
        tags
    }

    fn name(&mut self, vm: &Vm, name: Name) -> NameIndex {
        *self.names.entry(name).or_insert_with(|| self.writer.name(vm.name_text(name)))
    }

    fn tag_value(&mut self, vm: &Vm, ty: Type, words: &[u32]) -> Option<TagValue> {
        let mut untagged = || {
            let mut payload = self.writer.body();
            self.write_untagged(vm, ty, words, &mut payload);
            payload.into_bytes()
        };
        Some(match (ty, *words.first()?) {
            (Type::Opaque, _) => return None,
            (Type::Array(_), _) => TagValue::Array(untagged()),
            (Type::Struct(id), _) => {
                let members = untagged();
                TagValue::Struct(self.name(vm, vm.structs[id].name), members)
            }
            (Type::Byte(_), word) => TagValue::Byte(word as u8),
            (Type::Int, word) => TagValue::Int(word as i32),
            (Type::Bool, word) => TagValue::Bool(word != 0),
            (Type::Float, word) => TagValue::Float(f32::from_bits(word)),
            (Type::Name, word) => TagValue::Name(self.name(vm, Name(word))),
            (Type::String, word) => TagValue::String(vm.text(Str(word))),
            (Type::Object(_) | Type::Class(_), word) => TagValue::Object(self.refer(vm, Obj(word))),
        })
    }

    /// Writes values without tags, as in a struct or an array. `words` may hold several values.
    fn write_untagged(&mut self, vm: &Vm, ty: Type, words: &[u32], out: &mut Writer) {
        for value in words.chunks_exact(vm.words_of(ty) as usize) {
            match (ty, value[0]) {
                (Type::Byte(_), word) => out.write(&(word as u8)),
                (Type::Bool, word) => out.write(&u8::from(word != 0)),
                (Type::Int | Type::Float | Type::Opaque, word) => out.write(&word),
                (Type::Name, word) => out.write(&self.name(vm, Name(word))),
                (Type::String, word) => out.write(&vm.text(Str(word))),
                (Type::Object(_) | Type::Class(_), word) => out.write(&self.refer(vm, Obj(word))),
                (Type::Array(id), word) => {
                    let (array, elements) = (&vm.array_types[id], vm.arrays.words(Array(word)));
                    out.compact((elements.len() / array.shape.words as usize) as i32);
                    self.write_untagged(vm, array.element, elements, out);
                }
                (Type::Struct(id), _) => {
                    for member in vm.members(id) {
                        self.write_untagged(vm, member.ty, &value[member.range()], out);
                    }
                }
            }
        }
    }
}
