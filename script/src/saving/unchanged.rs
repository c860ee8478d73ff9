//! Knowing that a class's defaults or a stored object are still as their package has them, without reading it again.
//!
//! Reading is most of what a snapshot would otherwise cost, and one is taken every second or two.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::{Array, Obj, Str, Vm};

impl Vm {
    /// A hash of all that the comparison of `object` with its package depends on. `source` holds the defaults that it
    /// starts from. It is `None` where that would take too long.
    pub(super) fn fingerprint(&self, object: Obj, source: Obj) -> Option<u64> {
        let mut hasher = FxHasher::default();
        self.setting_changes().1.hash(&mut hasher);
        for object in [object, source].map(|object| self.objects.get(object)) {
            object.words.hash(&mut hasher);
            let (shape, word) =
                (&self.classes[object.class].shape, |at: &u32| object.words.get(*at as usize));
            // A string's handle is used again once it has been collected, and an array changes in place.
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
