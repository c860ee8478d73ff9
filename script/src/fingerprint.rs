//! A quick hash of many objects, for telling in every tick whether two runs may differ.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::model::{Storage, Type};
use crate::{ClassId, Host, Name, Obj, Vm};

/// How an object of one class is laid out in a buffer: its inline words, and then its host fields.
#[derive(Default)]
struct Plan {
    inline_words: usize,
    /// Each host field's number and size.
    fields: Vec<(usize, usize)>,
    /// The place and type of each word that is a handle.
    handles: Vec<(usize, Type)>,
}

impl Plan {
    fn of(vm: &Vm, class: ClassId) -> Self {
        let inline_words = vm.classes[class].shape.words as usize;
        let (mut plan, mut end) = (Self { inline_words, ..Self::default() }, inline_words);
        for property in vm.all_properties(class) {
            let words = property.total_words() as usize;
            match property.storage {
                Storage::Inline(offset) => plan.find_handles(vm, property.ty, offset as usize, words),
                Storage::Host(field) => {
                    plan.fields.push((field.into(), words));
                    plan.find_handles(vm, property.ty, end, words);
                    end += words;
                }
                Storage::Header(_) => {}
            }
        }
        plan
    }

    /// Notes the handles among the values of type `ty` that fill `words` from `start` on.
    fn find_handles(&mut self, vm: &Vm, ty: Type, start: usize, words: usize) {
        match ty {
            Type::Byte(_) | Type::Int | Type::Bool | Type::Float | Type::Opaque => {}
            Type::Struct(id) => {
                for at in (start..start + words).step_by(vm.words_of(ty).max(1) as usize) {
                    for member in vm.members(id) {
                        self.find_handles(vm, member.ty, at + member.offset(), member.range().len());
                    }
                }
            }
            Type::Name | Type::String | Type::Object(_) | Type::Class(_) | Type::Array(_) => {
                self.handles.extend((start..start + words).map(|at| (at, ty)));
            }
        }
    }
}

/// Hashes all that [`digest`](crate::digest) does of each object, several times as quickly. The host must have taken
/// the objects over.
///
/// The value is good only within one process. It also tells apart some values that `digest` takes for equal, such as
/// two NaNs, so a difference must be confirmed.
pub fn fingerprint<H: Host>(host: &H, objects: impl IntoIterator<Item = Obj>) -> u64 {
    let vm = host.vm();
    let meaning = |ty, handle| {
        let mut hasher = FxHasher::default();
        vm.digest_each(ty, &[handle], &mut hasher);
        hasher.finish() as u32
    };
    let mut plans = FxHashMap::default();
    // Most handles are the same few names and objects, so each of those is looked up once.
    let (mut names, mut referents) = (FxHashMap::default(), FxHashMap::default());
    let mut name_meaning = |name: u32| *names.entry(name).or_insert_with(|| meaning(Type::Name, name));
    let (mut words, mut hasher) = (Vec::new(), FxHasher::default());
    for handle in objects {
        let object = vm.objects.get(handle);
        let plan: &Plan = plans.entry(object.class).or_insert_with(|| Plan::of(vm, object.class));
        words.clear();
        words.extend_from_slice(&object.words);
        words.resize(plan.inline_words, 0);
        for &(field, size) in &plan.fields {
            let end = words.len() + size;
            words.extend(host.read_field(handle, field).unwrap_or_default());
            words.truncate(end);
        }
        for &(at, ty) in &plan.handles {
            let Some(word) = words.get_mut(at).filter(|word| **word != 0) else { continue };
            *word = match ty {
                Type::Name => name_meaning(*word),
                Type::String | Type::Array(_) => meaning(ty, *word),
                _ => *referents.entry(*word).or_insert_with(|| meaning(ty, *word)),
            };
        }
        let state = name_meaning(vm.state_name(handle).unwrap_or(Name::NONE).0);
        let code_offset = object.frame.position.map(|position| position.offset);
        (vm.object_name(handle), state, code_offset, object.frame.latent, object.probe_mask, &words)
            .hash(&mut hasher);
    }
    hasher.finish()
}
