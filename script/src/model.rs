//! Linked definitions: what classes, structs, states and functions are once names have become offsets.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_script_format::{ClassFlags, FunctionFlags, PropertyFlags, Script, StateFlags};

use crate::lower::Intrinsic;
use crate::native::NativeId;
use crate::run::Code;
use crate::saving::Element;
use crate::{Name, Obj};

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $id:ident => $item:ty,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $id(pub(crate) u32);

        impl std::ops::Index<$id> for Table<$item> {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.0[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for Table<$item> {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.0[id.0 as usize]
            }
        }

        impl Table<$item> {
            pub(crate) fn add(&mut self, item: $item) -> $id {
                self.0.push(item);
                $id(self.0.len() as u32 - 1)
            }
        }
    )+};
}

/// Items that are never removed, each known by a typed number.
pub(crate) struct Table<T>(pub(crate) Vec<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

ids! {
    /// A linked class.
    pub ClassId => Class,
    pub(crate) StateId => State,
    pub(crate) FunctionId => Function,
    pub(crate) PropertyId => Property,
    pub(crate) StructId => StructType,
    pub(crate) ArrayTypeId => ArrayType,
    pub(crate) PackageId => crate::link::LinkedPackage,
    pub(crate) DispatchId => crate::dispatch::Dispatch,
}

impl ClassId {
    /// The class of `None`, from which nothing derives.
    pub const NONE: Self = Self(0);
    pub(crate) const CLASS: Self = Self(1);
    pub(crate) const PACKAGE: Self = Self(2);
}

impl Table<Class> {
    pub(crate) fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.0.len() as u32).map(ClassId)
    }
}

impl ArrayTypeId {
    /// Plain words, with no handles among them. It is the first that is linked.
    pub(crate) const WORDS: Self = Self(0);
}

/// One export of one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) package: PackageId,
    pub(crate) export: u32,
}

impl Key {
    /// How its own package refers to it.
    pub(crate) fn reference(self) -> ObjectRef {
        ObjectRef::from_export(self.export as usize)
    }
}

/// A reference that is followed only when it must be, since that may open another package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link(pub(crate) PackageId, pub(crate) ObjectRef);

/// What is known of an object's class without running anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StaticClass {
    Unknown,
    Stored(Link),
    Linked(ClassId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    /// With its enum, which may be none.
    Byte(Link),
    Int,
    Bool,
    Float,
    Name,
    String,
    Object(StaticClass),
    /// A class that derives from this one.
    Class(StaticClass),
    Struct(StructId),
    Array(ArrayTypeId),
    /// One word that script cannot use: a native pointer, or whatever failed to link.
    Opaque,
}

/// Where a variable's words are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// At this offset in its object, struct or call frame.
    Inline(u32),
    /// In the host's field of this number.
    Host(u16),
    Header(HeaderField),
}

/// The variables of `Object` that every object has by being one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeaderField {
    Name,
    Class,
    Outer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    /// The size of one element.
    pub(crate) words: u32,
    /// 1 unless it is a static array.
    pub(crate) length: u32,
    pub(crate) flags: PropertyFlags,
    pub(crate) home: Home,
    /// `ClassId::NONE` for a local or a struct's member.
    pub(crate) owner: ClassId,
}

impl Property {
    pub(crate) fn total_words(&self) -> u32 {
        self.words * self.length
    }

    /// For a local or a member, which are always inline.
    pub(crate) fn offset(&self) -> usize {
        match self.home {
            Home::Inline(offset) => offset as usize,
            Home::Host(_) | Home::Header(_) => 0,
        }
    }

    /// Where a member lies among its struct's words.
    pub(crate) fn range(&self) -> Range<usize> {
        self.offset()..self.offset() + self.total_words() as usize
    }
}

/// The size of a value, and the offsets of the handles in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub(crate) words: u32,
    pub(crate) objects: Vec<u32>,
    pub(crate) strings: Vec<u32>,
    pub(crate) arrays: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StructType {
    pub(crate) name: Name,
    /// Inherited ones first.
    pub(crate) members: Vec<PropertyId>,
    pub(crate) shape: Shape,
}

pub(crate) struct ArrayType {
    pub(crate) element: Type,
    /// Of one element.
    pub(crate) shape: Shape,
}

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) package: Name,
    /// What stands for it in script.
    pub(crate) object: Obj,
    /// `None` if no package declares it.
    pub(crate) source: Option<Key>,
    /// From `Object` down to itself.
    pub(crate) lineage: Vec<ClassId>,
    pub(crate) flags: ClassFlags,
    pub(crate) config_name: Name,
    /// Its own, in the order declared.
    pub(crate) properties: Vec<PropertyId>,
    pub(crate) property_names: FxHashMap<Name, PropertyId>,
    pub(crate) shape: Shape,
    pub(crate) has_host_fields: bool,
    /// Where its host fields hold objects, counted from the end of its inline variables.
    pub(crate) staged_objects: Vec<u32>,
    pub(crate) functions: FxHashMap<Name, Key>,
    pub(crate) states: Vec<(Name, Key)>,
    pub(crate) probes: u64,
    /// Made on first use.
    pub(crate) defaults: Obj,
    pub(crate) dispatch: DispatchId,
    /// The number in the name of the next object made.
    pub(crate) next_number: u32,
    /// The elements of its variables in the order of their words, once an object of it has been saved.
    pub(crate) elements: OnceCell<Vec<Element>>,
}

impl Class {
    pub(crate) fn parent(&self) -> Option<ClassId> {
        self.lineage.iter().rev().nth(1).copied()
    }
}

pub(crate) struct State {
    pub(crate) name: Name,
    pub(crate) source: Key,
    pub(crate) parent: Option<StateId>,
    pub(crate) flags: StateFlags,
    pub(crate) functions: FxHashMap<Name, Key>,
    pub(crate) probes: u64,
    pub(crate) not_ignored: u64,
    pub(crate) labels: Vec<(Name, u32)>,
    /// The offsets of its statements, hashed. A save holds it, to tell whether an offset still means the same.
    pub(crate) layout: u32,
    /// Emptied once it has been lowered to `code`.
    pub(crate) script: Script,
    pub(crate) code: Option<Rc<Code>>,
}

/// The most parameters that the language allows.
pub(crate) const MOST_PARAMETERS: usize = 16;

/// A call frame is `self`, the result, the parameters, the locals and then temporaries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameLayout {
    pub(crate) parameters: [u16; MOST_PARAMETERS],
    pub(crate) count: u8,
    /// Where the result ends. It takes a word even if there is none.
    pub(crate) result_end: u16,
    pub(crate) parameters_end: u16,
    pub(crate) locals_end: u16,
}

impl FrameLayout {
    pub(crate) const THIS: u16 = 0;
    pub(crate) const RESULT: u16 = 1;
}

pub(crate) struct Function {
    pub(crate) source: Key,
    pub(crate) flags: FunctionFlags,
    pub(crate) parameters: Vec<PropertyId>,
    pub(crate) result: Option<PropertyId>,
    pub(crate) layout: FrameLayout,
    /// Its bit in a probe mask, or 0.
    pub(crate) probe: u64,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Stored(Box<Script>),
    Lowered(Rc<Code>),
    /// It does nothing and gives zero, as most events do.
    Empty,
    Native(NativeId),
    /// An operator that becomes instructions.
    Intrinsic(Intrinsic),
    /// A native that nobody supplies.
    Missing,
}
