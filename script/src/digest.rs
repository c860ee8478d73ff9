//! Hashing an object by what its variables mean, for comparing two runs.

use std::hash::{Hash, Hasher};

use crate::model::{Property, Storage, Type};
use crate::reflect::read;
use crate::{Array, Host, Name, Obj, Str, Vm};

/// Lists every variable of an object, starting with those of `Object`, as its name, its value as text, and
/// the hash that [`digest`] gives that value. A static array has an entry for each element.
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

/// Hashes an object's name, state frame and variables. Handles differ between runs that are otherwise the
/// same, so the names and texts behind them are hashed instead.
pub fn digest<H: Host>(host: &mut H, object: Obj, hasher: &mut impl Hasher) {
    let vm = host.vm();
    let frame = vm.frame(object);
    hash_text(&vm.object_name(object), hasher);
    hash_text(vm.name_text(vm.state_name(object).unwrap_or_default()), hasher);
    let code_offset = frame.position.map_or(u32::MAX, |position| position.offset);
    (code_offset, frame.latent, vm.objects.get(object).probe_mask).hash(hasher);
    let properties: Vec<Property> = vm.all_properties(vm.class_of(object)).copied().collect();
    for property in properties {
        match property.storage {
            Storage::Inline(offset) => {
                let words = &host.vm().objects.get(object).words;
                let words = words.get(offset as usize..(offset + property.total_words()) as usize);
                host.vm().digest_each(property.ty, words.unwrap_or_default(), hasher);
            }
            Storage::Host(_) => {
                let words = read(host, object, &property);
                host.vm().digest_each(property.ty, &words, hasher);
            }
            Storage::Header(_) => {}
        }
    }
}

fn hash_text(text: &str, hasher: &mut impl Hasher) {
    for byte in text.bytes() {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.write_u8(0);
}

impl Vm {
    /// Hashes each value of type `ty` in `words`.
    pub(crate) fn digest_each(&self, ty: Type, words: &[u32], hasher: &mut impl Hasher) {
        for value in words.chunks_exact(self.words_of(ty) as usize) {
            match (ty, value[0]) {
                (Type::Struct(id), _) => {
                    for member in self.members(id) {
                        self.digest_each(member.ty, &value[member.range()], hasher);
                    }
                }
                (_, 0) => hasher.write_u32(0),
                // An array or string that has been emptied must hash the same as one that was never filled.
                (Type::Array(_), word) if self.arrays.words(Array(word)).is_empty() => hasher.write_u32(0),
                (Type::String, word) if self.strings.get(Str(word)).is_empty() => hasher.write_u32(0),
                (Type::Name, word) => hash_text(self.name_text(Name(word)), hasher),
                (Type::String, word) => {
                    for &unit in self.strings.get(Str(word)) {
                        hasher.write_u16(unit);
                    }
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
