//! Objects: their headers, making them, and their classes and names.

use wandwork_package::{Asset, ObjectRef};
use wandwork_script_format::ClassFlags;

use super::collect::LEAST_ALLOWANCE;
use crate::model::{DispatchId, HeaderField, Key, StateId};
use crate::{Array, ClassId, Name, Obj, Vm};

/// A statement of state code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// The state whose code it is: an ancestor of the current one, after an inherited label.
    pub(crate) code: StateId,
    /// In the original bytecode.
    pub(crate) offset: u32,
}

/// An object's state, and where its state code stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StateFrame {
    pub(crate) state: Option<StateId>,
    pub(crate) position: Option<Position>,
    /// The host's code for what state code waits on, or 0.
    pub(crate) latent: u32,
    /// Counts changes of state and position from outside, by which running code knows to stop.
    pub(crate) redirects: u32,
    pub(crate) is_ending_state: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// None, or a slot to be reused.
    #[default]
    Vacant,
    /// An export. Its variables are read when they are first used.
    Stored { key: Key, loaded: bool },
    /// A package, a class that no package declares, or a class's defaults.
    Permanent,
    /// Made at run time. Few are ever asked their name, so the number is not joined to it until then.
    Made { number: Option<u32> },
}

#[derive(Default)]
pub(crate) struct Object {
    /// Its inline variables, then its host fields until the host takes it over.
    pub(crate) words: Box<[u32]>,
    pub(crate) class: ClassId,
    pub(crate) dispatch: DispatchId,
    pub(crate) probes: u64,
    pub(crate) frame: StateFrame,
    pub(crate) name: Name,
    pub(crate) outer: Obj,
    pub(crate) origin: Origin,
    /// For a class, once it has been linked.
    pub(crate) defines: ClassId,
    pub(crate) in_singular: bool,
    /// The next collection clears every reference to it.
    pub(crate) doomed: bool,
}

pub(crate) struct Objects {
    /// Entry 0 is None. It has no words, so that one bounds check also finds an access through None.
    pub(super) all: Vec<Object>,
    pub(super) free: Vec<Obj>,
    pub(super) made_since_collection: usize,
    /// What the last sweep of strings and arrays allows before the next.
    pub(crate) allowance: usize,
    /// Of those made since the last collection.
    pub(super) new_bytes: usize,
    /// Of names and settings, which are never freed.
    pub(super) lasting_bytes: usize,
    /// How often in a row room has been refused.
    pub(super) refusals: u32,
}

impl Object {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.words)
    }
}

impl Objects {
    pub(crate) fn new() -> Self {
        Self {
            all: vec![Object::default()],
            free: Vec::new(),
            made_since_collection: 0,
            allowance: LEAST_ALLOWANCE,
            new_bytes: 0,
            lasting_bytes: 0,
            refusals: 0,
        }
    }

    /// A handle that bad code made up reads as None.
    #[inline(always)]
    pub(crate) fn get(&self, object: Obj) -> &Object {
        self.all.get(object.index()).unwrap_or(&self.all[0])
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, object: Obj) -> Option<&mut Object> {
        self.all.get_mut(object.index()).filter(|_| !object.is_none())
    }

    #[inline(always)]
    pub(crate) fn words<const N: usize>(&self, object: Obj, offset: u32) -> Option<&[u32; N]> {
        self.all.get(object.index())?.words.get(offset as usize..offset as usize + N)?.try_into().ok()
    }

    #[inline(always)]
    pub(crate) fn words_mut<const N: usize>(&mut self, object: Obj, offset: u32) -> Option<&mut [u32; N]> {
        self.all.get_mut(object.index())?.words.get_mut(offset as usize..offset as usize + N)?.try_into().ok()
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = Obj> + use<> {
        (1..self.all.len() as u32).map(Obj)
    }

    pub(crate) fn add(&mut self, object: Object) -> Obj {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.all.push(Object::default());
            Obj(self.all.len() as u32 - 1)
        });
        self.all[handle.index()] = Object { probes: !0, ..object };
        handle
    }
}

impl Vm {
    /// An object of this class, with its defaults and a name of its own.
    pub fn new_object(&mut self, class: ClassId) -> Obj {
        let words = self.default_words(class, usize::MAX);
        self.add_made(class, words)
    }

    /// As [`new_object`](Self::new_object), for one whose host fields the host holds from the start.
    pub fn new_hosted_object(&mut self, class: ClassId) -> Obj {
        let words = self.default_words(class, self.classes[class].shape.words as usize);
        self.add_made(class, words)
    }

    fn add_made(&mut self, class: ClassId, words: Box<[u32]>) -> Obj {
        let definition = &mut self.classes[class];
        let origin = Origin::Made { number: Some(definition.next_number) };
        definition.next_number = definition.next_number.wrapping_add(1);
        let (name, dispatch) = (definition.name, definition.dispatch);
        self.objects.made_since_collection += 1;
        let object = Object { words, class, dispatch, name, origin, ..Object::default() };
        self.objects.new_bytes += object.bytes();
        self.strings.debt += object.bytes();
        self.objects.add(object)
    }

    /// A copy of the first words of a class's defaults, with arrays of its own.
    pub(crate) fn default_words(&mut self, class: ClassId, most: usize) -> Box<[u32]> {
        let defaults = self.defaults(class);
        let original = &self.objects.get(defaults).words;
        let mut words: Box<[u32]> = original[..most.min(original.len())].into();
        for index in 0..self.classes[class].shape.arrays.len() {
            if let Some(word) = words.get_mut(self.classes[class].shape.arrays[index] as usize) {
                *word = self.copy_array(Array(*word)).0;
            }
        }
        words
    }

    /// An object's class.
    #[inline]
    pub fn class_of(&self, object: Obj) -> ClassId {
        self.objects.get(object).class
    }

    /// Whether a class is `ancestor` or derives from it.
    #[inline]
    pub fn derives(&self, class: ClassId, ancestor: ClassId) -> bool {
        let depth = self.classes[ancestor].lineage.len().wrapping_sub(1);
        self.classes[class].lineage.get(depth) == Some(&ancestor)
    }

    /// Whether an object is of this class or of one that derives from it.
    #[inline]
    pub fn is_a(&self, object: Obj, class: ClassId) -> bool {
        self.derives(self.class_of(object), class)
    }

    /// Whether an object's class, or an ancestor of that, has this name.
    pub fn is_named_class(&self, object: Obj, name: Name) -> bool {
        self.classes[self.class_of(object)].lineage.iter().any(|&class| self.classes[class].name == name)
    }

    /// The class that a class derives from.
    pub fn parent_class(&self, class: ClassId) -> Option<ClassId> {
        self.classes[class].parent()
    }

    /// A class's name, without its package.
    pub fn class_name(&self, class: ClassId) -> Name {
        self.classes[class].name
    }

    /// What stands for a class in script.
    pub fn class_object(&self, class: ClassId) -> Obj {
        self.classes[class].object
    }

    /// Whether a class is only for others to derive from.
    pub fn is_abstract(&self, class: ClassId) -> bool {
        self.classes[class].flags.contains(ClassFlags::ABSTRACT)
    }

    /// The export that an object was read from.
    pub fn asset(&self, object: Obj) -> Option<Asset> {
        let Origin::Stored { key, .. } = self.objects.get(object).origin else { return None };
        Asset::new(&self.linker.packages[key.package].package, key.export as usize)
    }

    /// An object's name.
    pub fn object_name(&self, object: Obj) -> String {
        let object = self.objects.get(object);
        match object.origin {
            Origin::Made { number: Some(number) } => format!("{}{number}", self.names.text(object.name)),
            _ => self.names.text(object.name).to_owned(),
        }
    }

    /// An object's dotted path, or `None`.
    pub fn path(&self, object: Obj) -> String {
        let chain = std::iter::successors(Some(object), |&inner| Some(self.objects.get(inner).outer));
        let mut parts = vec![];
        for part in chain.take_while(|part| !part.is_none()).take(64) {
            parts.push(self.asset(part).map_or_else(|| self.object_name(part), |asset| asset.path()));
        }
        parts.reverse();
        if parts.is_empty() { "None".to_owned() } else { parts.join(".") }
    }

    /// The objects of a class that have come from packages so far. It looks through every object.
    pub fn stored_objects_of(&self, class: ClassId) -> impl Iterator<Item = Obj> + use<'_> {
        let is_stored = |object| matches!(self.objects.get(object).origin, Origin::Stored { .. });
        self.objects.handles().filter(move |&object| self.is_a(object, class) && is_stored(object))
    }

    /// The first object of a class that has this name or path.
    pub(crate) fn existing_object(&self, text: &str, class: ClassId) -> Option<Obj> {
        let name = text.rsplit('.').next()?;
        self.objects.handles().find(|&object| {
            self.is_a(object, class)
                && !self.objects.get(object).doomed
                && self.classes[self.class_of(object)].defaults != object
                && self.object_name(object).eq_ignore_ascii_case(name)
                && (name == text || self.path(object).eq_ignore_ascii_case(text))
        })
    }

    /// Makes `outer` enclose an object that was made at run time.
    pub fn set_outer(&mut self, object: Obj, outer: Obj) {
        if let Some(object) = self.objects.get_mut(object) {
            object.outer = outer;
        }
    }

    pub(crate) fn rename(&mut self, object: Obj, name: Name) {
        if let Some(object) = self.objects.get_mut(object) {
            (object.name, object.origin) = (name, Origin::Made { number: None });
        }
    }

    pub(crate) fn header_field(&mut self, handle: Obj, field: HeaderField) -> u32 {
        let object = self.objects.get(handle);
        match (field, object.origin) {
            (HeaderField::Class, _) => self.classes[object.class].object.0,
            (HeaderField::Name, Origin::Made { number: Some(_) }) => {
                let name = self.name(&self.object_name(handle));
                self.rename(handle, name);
                name.0
            }
            (HeaderField::Name, _) => object.name.0,
            (HeaderField::Outer, Origin::Stored { key, .. }) => match self.export(key).outer {
                ObjectRef::NONE => self.linker.packages[key.package].object.0,
                outer => self.link_object(key.package, outer).0,
            },
            (HeaderField::Outer, _) => object.outer.0,
        }
    }
}
