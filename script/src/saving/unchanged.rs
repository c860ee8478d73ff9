//! Telling that a class's defaults or a stored object still match their package, without reading the package
//! again.
//!
//! Reading is most of what a snapshot would otherwise cost, and one is taken every second or two.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::{Array, Obj, Str, Vm};

impl Vm {
    /// A hash of everything that the comparison of `object` with its package depends on. `source` is the
    /// default object that it starts from. Returns `None` if either has a non-empty dynamic array, which
    /// would take too long to hash.
    pub(super) fn fingerprint(&self, object: Obj, source: Obj) -> Option<u64> {
        let mut hasher = FxHasher::default();
        self.setting_changes().1.hash(&mut hasher);
        for object in [object, source].map(|object| self.objects.get(object)) {
            object.words.hash(&mut hasher);
            let (shape, word) =
                (&self.classes[object.class].shape, |at: &u32| object.words.get(*at as usize));
            // Hashing the handles is not enough: a string's handle is reused after a collection, and an array
            // changes in place.
            for &string in shape.strings.iter().filter_map(word) {
                self.strings.get(Str(string)).hash(&mut hasher);
            }
            if shape.arrays.iter().filter_map(word).any(|&array| !self.arrays.words(Array(array)).is_empty())
            {
                return None;
            }
        }
        Some(hasher.finish())
    }
}
