//! Objects: their headers, making them, and their classes and names.

use wandwork_package::{Asset, ObjectRef};
use wandwork_script_format::ClassFlags;

use super::collect::MIN_GC_THRESHOLD;
use crate::model::{DispatchId, ExportKey, HeaderField, StateId};
use crate::{Array, ClassId, Name, Obj, Vm};

/// The work of spelling out an object's name.
const WORK_PER_NAME: usize = 100;

/// The position of a statement in state code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CodePosition {
    /// The state that owns the code. After a jump to an inherited label, this is an ancestor of the current
    /// state.
    pub(crate) code: StateId,
    /// The statement's offset in the original bytecode.
    pub(crate) offset: u32,
}

/// An object's state and the position of its state code: Unreal's `FStateFrame`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StateFrame {
    pub(crate) state: Option<StateId>,
    pub(crate) position: Option<CodePosition>,
    /// Unreal's `LatentAction`: the host's code for what the state code waits on, or 0.
    pub(crate) latent: u32,
    /// Counts the changes of state and position. Running state code compares the count to learn that it must
    /// stop.
    pub(crate) redirects: u32,
    /// Whether `EndState` is running, so that a `GotoState` inside it does not call it again.
    pub(crate) is_ending_state: bool,
}

/// Where an object came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The None object, or a free slot.
    #[default]
    Vacant,
    /// An export. Its variables are read when they are first used.
    Stored { key: ExportKey, loaded: bool },
    /// A package, an intrinsic class, or a class default object.
    Permanent,
    /// Created at run time. Few objects are ever asked for their name, so `number` is appended to it only
    /// then.
    Created { number: Option<u32> },
}

/// An object's header and variables: Unreal's `UObject`.
#[derive(Default)]
pub(crate) struct Object {
    /// The inline variables, followed by the staged host fields until the host takes the object over.
    pub(crate) words: Box<[u32]>,
    pub(crate) class: ClassId,
    pub(crate) dispatch: DispatchId,
    /// Unreal's `ProbeMask`: a bit for each probe function that is enabled.
    pub(crate) probe_mask: u64,
    pub(crate) frame: StateFrame,
    pub(crate) name: Name,
    pub(crate) outer: Obj,
    pub(crate) origin: Origin,
    /// For the object of a class, that class, once it has been linked.
    pub(crate) defines: ClassId,
    /// Whether a `singular` function is running on the object.
    pub(crate) in_singular: bool,
    /// Whether the next collection clears every reference to the object.
    pub(crate) pending_kill: bool,
}

pub(crate) struct Objects {
    /// Entry 0 is None. It has no words, so that one bounds check also finds an access through None.
    pub(super) all: Vec<Object>,
    pub(super) free: Vec<Obj>,
    pub(super) created_since_collection: usize,
    /// How many bytes may be allocated before strings and arrays are collected again.
    pub(crate) gc_threshold: usize,
    /// The bytes of the objects created since the last collection.
    pub(super) new_bytes: usize,
    /// The bytes of names and settings, which are never freed.
    pub(super) permanent_bytes: usize,
    /// How many allocations in a row have been refused for lack of memory.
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
            created_since_collection: 0,
            gc_threshold: MIN_GC_THRESHOLD,
            new_bytes: 0,
            permanent_bytes: 0,
            refusals: 0,
        }
    }

    /// The object behind a handle. An invalid handle, which ill-typed code can make up, gives the None
    /// object.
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
        // A host caches what it decodes of a stored object by its handle, so that handle must never have been another's.
        let is_stored = matches!(object.origin, Origin::Stored { .. });
        let reused = if is_stored { None } else { self.free.pop() };
        let handle = reused.unwrap_or_else(|| {
            self.all.push(Object::default());
            Obj(self.all.len() as u32 - 1)
        });
        self.all[handle.index()] = Object { probe_mask: !0, ..object };
        handle
    }
}

impl Vm {
    /// Creates an object of this class, with the class's defaults and a unique name.
    pub fn new_object(&mut self, class: ClassId) -> Obj {
        let words = self.default_words(class, usize::MAX);
        self.add_created(class, words)
    }

    /// Like [`new_object`](Self::new_object), but with no staged fields: the host stores them from the start.
    pub fn new_hosted_object(&mut self, class: ClassId) -> Obj {
        let words = self.default_words(class, self.classes[class].shape.words as usize);
        self.add_created(class, words)
    }

    fn add_created(&mut self, class: ClassId, words: Box<[u32]>) -> Obj {
        let definition = &mut self.classes[class];
        let origin = Origin::Created { number: Some(definition.next_number) };
        definition.next_number = definition.next_number.wrapping_add(1);
        let (name, dispatch) = (definition.name, definition.dispatch);
        self.objects.created_since_collection += 1;
        let object = Object { words, class, dispatch, name, origin, ..Object::default() };
        self.objects.new_bytes += object.bytes();
        self.strings.debt += object.bytes();
        self.objects.add(object)
    }

    /// Copies up to `limit` words of a class's defaults. The dynamic arrays among them are copied too.
    pub(crate) fn default_words(&mut self, class: ClassId, limit: usize) -> Box<[u32]> {
        let defaults = self.defaults(class);
        let original = &self.objects.get(defaults).words;
        let mut words: Box<[u32]> = original[..limit.min(original.len())].into();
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

    /// Script's `IsA`: whether an object's class, or an ancestor of it, has this name.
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

    /// The object that represents a class in script.
    pub fn class_object(&self, class: ClassId) -> Obj {
        self.classes[class].object
    }

    /// Whether a class is declared `abstract`.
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
            Origin::Created { number: Some(number) } => format!("{}{number}", self.names.text(object.name)),
            _ => self.names.text(object.name).to_owned(),
        }
    }

    /// An object's dotted path, or the text `None`.
    pub fn path(&self, object: Obj) -> String {
        let chain = std::iter::successors(Some(object), |&inner| Some(self.objects.get(inner).outer));
        let mut parts = vec![];
        for part in chain.take_while(|part| !part.is_none()).take(64) {
            parts.push(self.asset(part).map_or_else(|| self.object_name(part), |asset| asset.path()));
        }
        self.charge(WORK_PER_NAME * parts.len());
        parts.reverse();
        if parts.is_empty() { "None".to_owned() } else { parts.join(".") }
    }

    /// The objects of a class that have been linked from packages so far. This scans every object.
    pub fn stored_objects_of(&self, class: ClassId) -> impl Iterator<Item = Obj> + use<'_> {
        let is_stored = |object| matches!(self.objects.get(object).origin, Origin::Stored { .. });
        self.objects.handles().filter(move |&object| self.is_a(object, class) && is_stored(object))
    }

    /// The first object of a class that has this name or path.
    pub(crate) fn existing_object(&self, text: &str, class: ClassId) -> Option<Obj> {
        let name = text.rsplit('.').next()?;
        self.objects.handles().find(|&object| {
            self.charge(WORK_PER_NAME);
            self.is_a(object, class)
                && !self.objects.get(object).pending_kill
                && self.classes[self.class_of(object)].defaults != object
                && self.object_name(object).eq_ignore_ascii_case(name)
                && (name == text || self.path(object).eq_ignore_ascii_case(text))
        })
    }

    /// Sets the `Outer` of an object that was created at run time.
    pub fn set_outer(&mut self, object: Obj, outer: Obj) {
        if let Some(object) = self.objects.get_mut(object) {
            object.outer = outer;
        }
    }

    pub(crate) fn rename(&mut self, object: Obj, name: Name) {
        if let Some(object) = self.objects.get_mut(object) {
            object.name = name;
            object.origin = Origin::Created { number: None };
        }
    }

    pub(crate) fn header_field(&mut self, handle: Obj, field: HeaderField) -> u32 {
        let object = self.objects.get(handle);
        match (field, object.origin) {
            (HeaderField::Class, _) => self.classes[object.class].object.0,
            (HeaderField::Name, Origin::Created { number: Some(_) }) => {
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
