//! Filling an object's variables from its stored property tags.

use std::ops::Range;

use wandwork_package::{Malformed, ObjectHeader, Reader, Tag, TagValue};

use crate::heap::{Arrays, Origin};
use crate::model::{ExportKey, PackageId, Property, PropertyId, Storage, Type};
use crate::{ClassId, Name, Obj, Value, Vm};

impl Vm {
    /// Reads a stored object's variables from its package, if that has not been done. Returns whether this
    /// call did it.
    pub fn load(&mut self, handle: Obj) -> bool {
        self.load_as(handle, true)
    }

    /// Like [`load`](Self::load). `is_translated` is false for a saved object, which keeps the texts that it
    /// was saved with.
    pub(crate) fn load_as(&mut self, handle: Obj, is_translated: bool) -> bool {
        let Some(object) = self.objects.get_mut(handle) else { return false };
        let class = object.class;
        let source = match &mut object.origin {
            Origin::Stored { key, loaded: loaded @ false } => {
                *loaded = true;
                Some(*key)
            }
            Origin::Permanent if object.words.is_empty() && self.classes[class].shape.words > 0 => None,
            _ => return false,
        };
        let words = match source.filter(|_| class != ClassId::CLASS) {
            Some(key) => self.stored_words(handle, key, is_translated),
            None => self.default_words(class, usize::MAX),
        };
        if let Some(object) = self.objects.get_mut(handle) {
            object.words = words;
        }
        true
    }

    /// Reads an object's variables from its package, on top of its class's defaults.
    pub(crate) fn stored_words(&mut self, object: Obj, key: ExportKey, is_translated: bool) -> Box<[u32]> {
        let class = self.class_of(object);
        let mut words = self.default_words(class, usize::MAX);
        if let Some(header) = self.object_header(key) {
            self.apply_tags(class, &mut words, key, &header.tags);
        }
        if is_translated {
            let texts = self.translate(object, key, &mut words);
            if !texts.is_empty() {
                self.config.localized_texts.insert(key, texts);
            }
        }
        words
    }

    pub(crate) fn object_header(&mut self, key: ExportKey) -> Option<ObjectHeader> {
        let flags = self.export(key).flags;
        self.decode(key, |reader| reader.object_header(flags))
    }

    /// Finds a variable that a subclass shadows by declaring the name again. A save calls it `Class.Name`.
    fn shadowed_property(&self, class: ClassId, name: Name) -> Option<PropertyId> {
        let (owner, name) = self.name_text(name).split_once('.')?;
        let (owner, name) = (self.names.find(owner)?, self.names.find(name)?);
        let owner =
            self.classes[class].lineage.iter().find(|&&ancestor| self.classes[ancestor].name == owner)?;
        self.find_property(*owner, name)
    }

    /// The words of one element of a variable, in an object that the host has not taken over.
    pub(crate) fn element_range(
        &self,
        class: ClassId,
        property: &Property,
        index: u32,
    ) -> Option<Range<usize>> {
        let start = match property.storage {
            Storage::Inline(offset) => offset as usize,
            Storage::Host(field) => self.linker.staged_range(&self.classes[class], field.into()).start,
            Storage::Header(_) => return None,
        };
        let words = property.words as usize;
        (index < property.length)
            .then(|| start + index as usize * words..start + (index as usize + 1) * words)
    }

    /// Applies property tags to `words`. A tag is skipped if it names no variable or has another type, which
    /// happens when the class has changed since the tag was written.
    pub(crate) fn apply_tags(&mut self, class: ClassId, words: &mut [u32], key: ExportKey, tags: &[Tag]) {
        for tag in tags {
            let name = self.link_name(key.package, tag.name);
            let Some(id) = self.find_property(class, name).or_else(|| self.shadowed_property(class, name))
            else {
                continue;
            };
            let property = self.properties[id];
            if let Some(element) =
                self.element_range(class, &property, tag.index).and_then(|at| words.get_mut(at))
                && !self.apply_changed_tag(key, id, element, &tag.value)
            {
                self.apply_tag(property.ty, element, key.package, &tag.value);
            }
        }
    }

    pub(crate) fn apply_tag(&mut self, ty: Type, words: &mut [u32], package: PackageId, value: &TagValue) {
        fn put<T: Value>(words: &mut [u32], value: T) {
            if words.len() == T::WORDS {
                value.store(|index, word| words[index] = word);
            }
        }
        let bytes = match (ty, value) {
            (Type::Byte(_), TagValue::Byte(value)) => return put(words, *value),
            (Type::Int, TagValue::Int(value)) => return put(words, *value),
            (Type::Bool, TagValue::Bool(value)) => return put(words, *value),
            (Type::Float, TagValue::Float(value)) => return put(words, *value),
            (Type::Name, TagValue::Name(name)) => return put(words, self.link_name(package, *name)),
            (Type::String, TagValue::String(text)) => return put(words, self.string(text)),
            (Type::Object(_) | Type::Class(_), TagValue::Object(reference)) => {
                return put(words, self.link_object(package, *reference));
            }
            (Type::Struct(_), TagValue::Vector(value)) => return put(words, *value),
            (Type::Struct(_), TagValue::Rotator(value)) => return put(words, *value),
            (Type::Struct(id), TagValue::Struct(name, bytes)) => {
                if self.link_name(package, *name) != self.structs[id].name {
                    return;
                }
                bytes
            }
            (Type::Array(_), TagValue::Array(bytes)) => bytes,
            _ => return,
        };
        let source = self.package(package).clone();
        // Running out of bytes is no error: members that the struct has gained since keep their defaults.
        _ = self.read_untagged(ty, words, package, &mut source.reader_over(bytes));
    }

    fn read_untagged(
        &mut self,
        ty: Type,
        words: &mut [u32],
        package: PackageId,
        reader: &mut Reader,
    ) -> Result<(), Malformed> {
        words[0] = match ty {
            Type::Byte(_) => reader.read::<u8>()?.into(),
            Type::Bool => (reader.read::<u8>()? != 0).into(),
            Type::Int | Type::Float | Type::Opaque => reader.read()?,
            Type::Name => self.link_name(package, reader.read()?).0,
            Type::String => self.string(&reader.read::<String>()?).0,
            Type::Object(_) | Type::Class(_) => self.link_object(package, reader.read()?).0,
            Type::Array(id) => {
                let (element, stride) =
                    (self.array_types[id].element, self.array_types[id].shape.words as usize);
                let mut elements = Vec::new();
                for index in 0..reader.count()?.min(Arrays::MAX_WORDS / stride) {
                    elements.resize((index + 1) * stride, 0);
                    self.read_untagged(element, &mut elements[index * stride..], package, reader)?;
                }
                self.add_array(id, elements).0
            }
            Type::Struct(id) => {
                for index in 0..self.structs[id].members.len() {
                    let member = self.properties[self.structs[id].members[index]];
                    let all = &mut words[member.range()];
                    for element in all.chunks_exact_mut(member.words as usize) {
                        self.read_untagged(member.ty, element, package, reader)?;
                    }
                }
                return Ok(());
            }
        };
        Ok(())
    }
}
