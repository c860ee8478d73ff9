//! How the host reaches an object's variables, and takes over those that it stores itself.

use std::marker::PhantomData;

use prefetch_index::prefetch_index;

use crate::model::Storage;
use crate::{ClassId, HostWords, Obj, Value, Vm};

/// The offset of a variable that the VM stores, looked up once by name. If the game lacks the variable, it
/// reads as zero and ignores writes. Use it only on objects of the class that it was found in, or of a
/// subclass.
#[derive(Debug)]
pub struct Field<T> {
    offset: usize,
    value: PhantomData<T>,
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

impl<T> Field<T> {
    const ABSENT: Self = Self::at(u32::MAX);

    pub(crate) const fn at(offset: u32) -> Self {
        Self { offset: offset as usize, value: PhantomData }
    }

    pub(super) fn is_at(self, storage: Storage) -> bool {
        matches!(storage, Storage::Inline(offset) if offset as usize == self.offset)
    }

    /// Whether the game declares the variable.
    pub fn exists(self) -> bool {
        self.offset != Self::ABSENT.offset
    }
}

impl Vm {
    /// Finds a variable in this class, or in the nearest ancestor that declares the name.
    pub fn field<T: Value>(&self, class: ClassId, name: &str) -> Field<T> {
        let property = self.names.find(name).and_then(|name| self.find_property(class, name));
        match property.map(|property| &self.properties[property]) {
            Some(found) if found.total_words() as usize == T::WORDS => match found.storage {
                Storage::Inline(offset) => Field::at(offset),
                Storage::Host(_) | Storage::Header(_) => Field::ABSENT,
            },
            _ => Field::ABSENT,
        }
    }

    /// Reads a variable. A stored object must have been [loaded](Self::load).
    #[inline(always)]
    pub fn get<T: Value>(&self, object: Obj, field: Field<T>) -> T {
        match self.objects.get(object).words.get(field.offset..field.offset + T::WORDS) {
            Some(words) => T::load(|index| words[index]),
            None => T::zero(),
        }
    }

    /// Writes a variable. A stored object must have been [loaded](Self::load).
    #[inline(always)]
    pub fn set<T: Value>(&mut self, object: Obj, field: Field<T>, value: T) {
        let range = field.offset..field.offset + T::WORDS;
        if let Some(words) = self.objects.get_mut(object).and_then(|object| object.words.get_mut(range)) {
            value.store(|index, word| words[index] = word);
        }
    }

    /// Prefetches an object's variables into the processor's cache, for a host that is about to read many of
    /// them.
    #[inline]
    pub fn prefetch(&self, object: Obj) {
        const WORDS_PER_CACHE_LINE: usize = 16;
        const MAX_CACHE_LINES: usize = 24;
        let words = &self.objects.get(object).words;
        (0..words.len())
            .step_by(WORDS_PER_CACHE_LINE)
            .take(MAX_CACHE_LINES)
            .for_each(|word| prefetch_index(words, word));
    }

    /// Reads a host field from the VM's staged copy. Returns `None` once the host has taken the object over.
    pub fn staged_field(&self, object: Obj, field: usize) -> Option<HostWords> {
        let object = self.objects.get(object);
        let words = object.words.get(self.linker.staged_range(&self.classes[object.class], field))?;
        Some(std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)))
    }

    /// Writes a host field to the VM's staged copy. Returns `None` if the object has no such copy.
    pub(crate) fn stage_field(&mut self, object: Obj, field: usize, value: HostWords) -> Option<()> {
        let object = self.objects.get_mut(object)?;
        let words = object.words.get_mut(self.linker.staged_range(&self.classes[object.class], field))?;
        words.copy_from_slice(&value[..words.len()]);
        Some(())
    }

    /// Drops the VM's copy of an object's host fields, once the host has read them.
    pub fn hand_over(&mut self, object: Obj) {
        if let Some(object) = self.objects.get_mut(object) {
            let inline = (self.classes[object.class].shape.words as usize).min(object.words.len());
            object.words = object.words[..inline].into();
        }
    }
}
