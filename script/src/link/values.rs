//! Filling an object's variables from its stored tags.

use std::ops::Range;

use wandwork_package::{Malformed, Prelude, Reader, Tag, TagValue};

use crate::heap::{Arrays, Origin};
use crate::model::{Home, Key, PackageId, Property, PropertyId, Type};
use crate::{ClassId, Name, Obj, Value, Vm};

impl Vm {
    /// Reads a stored object's variables, unless that has been done. Returns whether it did so now.
    pub fn load(&mut self, handle: Obj) -> bool {
        self.load_as(handle, true)
    }

    /// A saved object holds its texts as they were, and is not translated here.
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

    /// An object's variables as its package has them.
    pub(crate) fn stored_words(&mut self, object: Obj, key: Key, is_translated: bool) -> Box<[u32]> {
        let class = self.class_of(object);
        let mut words = self.default_words(class, usize::MAX);
        if let Some(prelude) = self.prelude(key) {
            self.apply_tags(class, &mut words, key, &prelude.tags);
        }
        if is_translated {
            let texts = self.translate(object, key, &mut words);
            self.config.stock_texts.extend((!texts.is_empty()).then_some((key, texts)));
        }
        words
    }

    pub(crate) fn prelude(&mut self, key: Key) -> Option<Prelude> {
        let flags = self.export(key).flags;
        self.decode(key, |reader| reader.prelude(flags))
    }

    /// A save names a variable that a subclass has declared again as `Class.Name`.
    fn hidden_property(&self, class: ClassId, name: Name) -> Option<PropertyId> {
        let (owner, name) = self.name_text(name).split_once('.')?;
        let (owner, name) = (self.names.find(owner)?, self.names.find(name)?);
        let owner =
            self.classes[class].lineage.iter().find(|&&ancestor| self.classes[ancestor].name == owner)?;
        self.find_property(*owner, name)
    }

    /// Where one element of a variable lies among the words of an object that the host does not hold.
    pub(crate) fn element_range(
        &self,
        class: ClassId,
        property: &Property,
        index: u32,
    ) -> Option<Range<usize>> {
        let start = match property.home {
            Home::Inline(offset) => offset as usize,
            Home::Host(field) => self.linker.staged_range(&self.classes[class], field.into()).start,
            Home::Header(_) => return None,
        };
        let words = property.words as usize;
        (index < property.length)
            .then(|| start + index as usize * words..start + (index as usize + 1) * words)
    }

    /// A tag that names no variable, or does not fit it, is passed over: the class has changed since.
    pub(crate) fn apply_tags(&mut self, class: ClassId, words: &mut [u32], key: Key, tags: &[Tag]) {
        for tag in tags {
            let name = self.link_name(key.package, tag.name);
            let Some(id) = self.find_property(class, name).or_else(|| self.hidden_property(class, name))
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
        // A struct that has gained members since keeps their defaults.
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
                for index in 0..reader.count()?.min(Arrays::LARGEST / stride) {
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
