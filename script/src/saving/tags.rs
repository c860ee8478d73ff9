//! From an object's words to tags.

use wandwork_package::{Tag, TagValue, Writer};

use super::Saver;
use crate::model::{Property, Type};
use crate::{Array, ClassId, Name, Obj, Str, Vm};

impl Vm {
    /// Strings and arrays are compared by what they hold. Unlike script's `==`, floats go by their bits, so that
    /// a save keeps the sign of a zero.
    fn are_same(&self, ty: Type, a: &[u32], b: &[u32]) -> bool {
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
    /// The elements of the wanted variables that differ from `usual`, or with none, all of them.
    pub(super) fn tags(
        &mut self,
        vm: &Vm,
        class: ClassId,
        words: &[u32],
        usual: Option<&[u32]>,
        wanted: impl Fn(&Property) -> bool,
    ) -> Vec<Tag> {
        let mut tags = Vec::new();
        for property in vm.all_properties(class).filter(|property| wanted(property)) {
            for index in 0..property.length {
                let Some(range) = vm.element_range(class, property, index) else { break };
                let Some(value) = words.get(range.clone()) else { break };
                if usual
                    .and_then(|usual| usual.get(range))
                    .is_some_and(|usual| vm.are_same(property.ty, value, usual))
                {
                    continue;
                }
                let Some(value) = self.tag_value(vm, property.ty, value) else { break };
                let is_hidden = vm
                    .find_property(class, property.name)
                    .is_some_and(|seen| vm.properties[seen].owner != property.owner);
                let name = match is_hidden {
                    true => self.writer.name(&format!(
                        "{}.{}",
                        vm.name_text(vm.class_name(property.owner)),
                        vm.name_text(property.name)
                    )),
                    false => self.writer.name(vm.name_text(property.name)),
                };
                tags.push(Tag { name, index, value });
            }
        }
        tags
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
                TagValue::Struct(self.writer.name(vm.name_text(vm.structs[id].name)), members)
            }
            (Type::Byte(_), word) => TagValue::Byte(word as u8),
            (Type::Int, word) => TagValue::Int(word as i32),
            (Type::Bool, word) => TagValue::Bool(word != 0),
            (Type::Float, word) => TagValue::Float(f32::from_bits(word)),
            (Type::Name, word) => TagValue::Name(self.writer.name(vm.name_text(Name(word)))),
            (Type::String, word) => TagValue::String(vm.text(Str(word))),
            (Type::Object(_) | Type::Class(_), word) => TagValue::Object(self.refer(vm, Obj(word))),
        })
    }

    /// `words` may hold several values.
    fn write_untagged(&mut self, vm: &Vm, ty: Type, words: &[u32], out: &mut Writer) {
        for value in words.chunks_exact(vm.words_of(ty) as usize) {
            match (ty, value[0]) {
                (Type::Byte(_), word) => out.write(&(word as u8)),
                (Type::Bool, word) => out.write(&u8::from(word != 0)),
                (Type::Int | Type::Float | Type::Opaque, word) => out.write(&word),
                (Type::Name, word) => out.write(&self.writer.name(vm.name_text(Name(word)))),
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
