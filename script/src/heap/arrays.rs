//! Dynamic arrays. They have value semantics: each belongs to one variable, and is copied along with it.

use crate::model::{ArrayTypeId, Type};
use crate::{Array, Field, Obj, Value, Vm};

#[derive(Clone)]
pub(super) struct Elements {
    pub(super) ty: ArrayTypeId,
    pub(super) words: Vec<u32>,
}

pub(crate) struct Arrays {
    /// Entry 0, the empty array, is never filled.
    pub(super) entries: Vec<Option<Elements>>,
    pub(super) free: Vec<u32>,
}

impl Arrays {
    /// The most words in one array.
    pub(crate) const MAX_WORDS: usize = 1 << 22;

    pub(crate) fn new() -> Self {
        Self { entries: vec![None], free: Vec::new() }
    }

    #[inline]
    pub(crate) fn words(&self, array: Array) -> &[u32] {
        self.entries.get(array.index()).and_then(Option::as_ref).map_or(&[], |elements| &elements.words)
    }

    #[inline]
    pub(crate) fn words_mut(&mut self, array: Array) -> &mut [u32] {
        self.elements_mut(array).map_or(&mut [], |elements| &mut elements.words)
    }

    #[inline]
    fn elements_mut(&mut self, array: Array) -> Option<&mut Elements> {
        self.entries.get_mut(array.index())?.as_mut()
    }
}

impl Vm {
    pub(crate) fn add_array(&mut self, ty: ArrayTypeId, words: Vec<u32>) -> Array {
        self.strings.debt += 32 + 4 * words.len();
        let index = self.arrays.free.pop().unwrap_or_else(|| {
            self.arrays.entries.push(None);
            self.arrays.entries.len() as u32 - 1
        });
        self.arrays.entries[index as usize] = Some(Elements { ty, words });
        Array(index)
    }

    /// Grows an array to at least this many words. The empty array has no entry, so growing it returns a new
    /// handle.
    pub(crate) fn grow_array(&mut self, array: Array, ty: ArrayTypeId, words: usize) -> Array {
        let Some(elements) = self.arrays.elements_mut(array) else {
            return self.add_array(ty, vec![0; words]);
        };
        let more = words.saturating_sub(elements.words.len());
        if more > 0 {
            elements.words.resize(words, 0);
            self.strings.debt += 4 * more;
        }
        array
    }

    pub(crate) fn copy_array(&mut self, array: Array) -> Array {
        self.copy_array_below(array, ArrayTypeId(u32::MAX))
    }

    /// Copies an array and the arrays inside it. An inner array's type is linked before that of the array
    /// which holds it, so requiring a type below `holder` ends any cycle that ill-typed code made.
    fn copy_array_below(&mut self, array: Array, holder: ArrayTypeId) -> Array {
        let elements = self.arrays.elements_mut(array).filter(|elements| elements.ty < holder);
        let Some(Elements { ty, mut words }) = elements.cloned() else { return Array::NONE };
        let shape = &self.array_types[ty].shape;
        let (stride, inner) = (shape.words as usize, shape.arrays.clone());
        for element in words.chunks_exact_mut(stride) {
            for &offset in &inner {
                let word = &mut element[offset as usize];
                *word = self.copy_array_below(Array(*word), ty).0;
            }
        }
        self.add_array(ty, words)
    }

    /// A dynamic array's elements.
    pub fn elements<T: Value>(&self, array: Array) -> impl ExactSizeIterator<Item = T> + use<'_, T> {
        self.arrays.words(array).chunks_exact(T::WORDS).map(|words| T::load(|index| words[index]))
    }

    /// One of a dynamic array's elements.
    pub fn element_at<T: Value>(&self, array: Array, index: usize) -> Option<T> {
        self.arrays.words(array).chunks_exact(T::WORDS).nth(index).map(|words| T::load(|index| words[index]))
    }

    /// Replaces the elements of a variable that is a dynamic array of `T`.
    pub fn set_elements<T: Value>(
        &mut self,
        object: Obj,
        field: Field<Array>,
        elements: impl IntoIterator<Item = T>,
    ) {
        let mut array = self.get(object, field);
        if self.arrays.elements_mut(array).is_none() {
            let declared =
                self.all_properties(self.class_of(object)).find(|property| field.is_at(property.storage));
            let Some(Type::Array(ty)) = declared.map(|property| property.ty) else { return };
            array = self.add_array(ty, Vec::new());
            self.set(object, field, array);
        }
        let Some(stored) = self.arrays.elements_mut(array) else { return };
        stored.words.clear();
        if self.array_types[stored.ty].shape.words as usize == T::WORDS {
            for element in elements {
                element.store(|_, word| stored.words.push(word));
            }
        }
    }

    /// Makes an array that belongs to no variable, such as a native iterator's list of results. It does not
    /// keep the objects in it alive.
    pub fn scratch_array<T: Value>(&mut self, elements: impl IntoIterator<Item = T>) -> Array {
        let mut words = Vec::new();
        for element in elements {
            element.store(|_, word| words.push(word));
        }
        self.add_array(ArrayTypeId::WORDS, words)
    }
}
