//! Hashing an object by what its variables mean, for comparing two runs.

use std::hash::{Hash, Hasher};

use crate::model::{Home, Property, Type};
use crate::reflect::read;
use crate::{Array, Host, Name, Obj, Str, Vm};

/// Every variable of an object, an array by its elements, from `Object`'s own down. Each has its name, its
/// text, and a hash of its value as in [`digest`].
pub fn variables<H: Host>(host: &mut H, object: Obj) -> Vec<(String, String, u64)> {
    let properties: Vec<Property> = host.vm().all_properties(host.vm().class_of(object)).copied().collect();
    let mut all = Vec::new();
    for property in properties {
        let (words, vm) = (read(host, object, &property), host.vm_mut());
        for (index, element) in words.chunks_exact(property.words.max(1) as usize).enumerate() {
            let (name, mut hasher) = (vm.name_text(property.name), rustc_hash::FxHasher::default());
            let name = if property.length > 1 { format!("{name}[{index}]") } else { name.to_owned() };
            vm.digest_each(property.ty, element, &mut hasher);
            all.push((name, vm.value_text(property.ty, element, false), hasher.finish()));
        }
    }
    all
}

/// Feeds a hasher an object's name, state frame and variables. Handles differ between runs that are
/// otherwise the same, so what they stand for is hashed instead.
pub fn digest<H: Host>(host: &mut H, object: Obj, hasher: &mut impl Hasher) {
    let vm = host.vm();
    let frame = vm.frame(object);
    hash_text(&vm.object_name(object), hasher);
    hash_text(vm.name_text(vm.state_name(object).unwrap_or_default()), hasher);
    (
        frame.position.map_or(u32::MAX, |position| position.offset),
        frame.latent,
        vm.objects.get(object).probes,
    )
        .hash(hasher);
    let properties: Vec<Property> = vm.all_properties(vm.class_of(object)).copied().collect();
    for property in properties {
        match property.home {
            Home::Inline(offset) => {
                let words = &host.vm().objects.get(object).words;
                let words = words.get(offset as usize..(offset + property.total_words()) as usize);
                host.vm().digest_each(property.ty, words.unwrap_or_default(), hasher);
            }
            Home::Host(_) => {
                let words = read(host, object, &property);
                host.vm().digest_each(property.ty, &words, hasher);
            }
            Home::Header(_) => {}
        }
    }
}

fn hash_text(text: &str, hasher: &mut impl Hasher) {
    text.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.write_u8(0);
}

impl Vm {
    fn digest_each(&self, ty: Type, words: &[u32], hasher: &mut impl Hasher) {
        for value in words.chunks_exact(self.words_of(ty) as usize) {
            match (ty, value[0]) {
                (Type::Struct(id), _) => {
                    for member in self.members(id) {
                        self.digest_each(member.ty, &value[member.range()], hasher);
                    }
                }
                (_, 0) => hasher.write_u32(0),
                // One that has been emptied is the same as one that was never filled.
                (Type::Array(_), word) if self.arrays.words(Array(word)).is_empty() => hasher.write_u32(0),
                (Type::String, word) if self.strings.get(Str(word)).is_empty() => hasher.write_u32(0),
                (Type::Name, word) => hash_text(self.name_text(Name(word)), hasher),
                (Type::String, word) => {
                    self.strings.get(Str(word)).iter().for_each(|&unit| hasher.write_u16(unit))
                }
                (Type::Object(_) | Type::Class(_), word) => hash_text(&self.object_name(Obj(word)), hasher),
                (Type::Array(id), word) => {
                    self.digest_each(self.array_types[id].element, self.arrays.words(Array(word)), hasher)
                }
                // Processors disagree on the bits of a NaN.
                (Type::Float, word) if f32::from_bits(word).is_nan() => hasher.write_u32(u32::MAX),
                (_, word) => hasher.write_u32(word),
            }
        }
    }
}
