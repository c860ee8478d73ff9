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

/// An arena whose items are never removed and are indexed by a typed id.
pub(crate) struct Table<T>(pub(crate) Vec<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

ids! {
    /// The id of a linked class.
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
    /// The type of arrays of plain words with no handles among them. It is the first array type to be linked.
    pub(crate) const WORDS: Self = Self(0);
}

/// Identifies one export of one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExportKey {
    pub(crate) package: PackageId,
    pub(crate) export: u32,
}

impl ExportKey {
    /// The reference by which the export's own package refers to it.
    pub(crate) fn reference(self) -> ObjectRef {
        ObjectRef::from_export(self.export as usize)
    }
}

/// An unresolved reference of a package. It is resolved only when needed, since that may open another
/// package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LazyRef(pub(crate) PackageId, pub(crate) ObjectRef);

/// The compile-time class of an object expression or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StaticClass {
    Unknown,
    Stored(LazyRef),
    Linked(ClassId),
}

/// The type of a variable. Each variant stands for one of Unreal's property classes, such as `UByteProperty`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    /// A byte, with a reference to its enum, which may be None.
    Byte(LazyRef),
    Int,
    Bool,
    Float,
    Name,
    String,
    Object(StaticClass),
    /// `class<T>`: a class that is or derives from the given one.
    Class(StaticClass),
    Struct(StructId),
    Array(ArrayTypeId),
    /// One word that script cannot use: a native pointer, or a type that failed to link.
    Opaque,
}

/// Where a variable's words are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// At this word offset in the object, struct or call frame.
    Inline(u32),
    /// In the [`HostField`](crate::HostField) with this number.
    Host(u16),
    /// In the object's header, outside its words.
    Header(HeaderField),
}

/// The variables of `Object` that the VM keeps in every object's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeaderField {
    Name,
    Class,
    Outer,
}

/// A linked variable, parameter or struct member: Unreal's `UProperty`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    /// The size of one element in words: Unreal's `ElementSize`.
    pub(crate) words: u32,
    /// The number of elements, which is 1 except in a static array: Unreal's `ArrayDim`.
    pub(crate) length: u32,
    pub(crate) flags: PropertyFlags,
    pub(crate) storage: Storage,
    /// The class that declares the variable, or `ClassId::NONE` for a local or a struct's member.
    pub(crate) owner: ClassId,
}

impl Property {
    pub(crate) fn total_words(&self) -> u32 {
        self.words * self.length
    }

    /// The word offset of a local or a struct's member. Those are always stored inline.
    pub(crate) fn offset(&self) -> usize {
        match self.storage {
            Storage::Inline(offset) => offset as usize,
            Storage::Host(_) | Storage::Header(_) => 0,
        }
    }

    /// The range that a member takes among its struct's words.
    pub(crate) fn range(&self) -> Range<usize> {
        self.offset()..self.offset() + self.total_words() as usize
    }
}

/// The size of a value and the offsets of the handles in it, which the garbage collector needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub(crate) words: u32,
    pub(crate) objects: Vec<u32>,
    pub(crate) strings: Vec<u32>,
    pub(crate) arrays: Vec<u32>,
}

/// A linked struct: Unreal's `UStruct`.
#[derive(Clone, Debug, Default)]
pub(crate) struct StructType {
    pub(crate) name: Name,
    /// The members, inherited ones first.
    pub(crate) members: Vec<PropertyId>,
    pub(crate) shape: Shape,
}

pub(crate) struct ArrayType {
    pub(crate) element: Type,
    /// The shape of one element.
    pub(crate) shape: Shape,
}

/// A linked class: Unreal's `UClass`.
#[derive(Default)]
pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) package: Name,
    /// The object that represents the class in script.
    pub(crate) object: Obj,
    /// The export that declares the class, or `None` for an intrinsic class.
    pub(crate) source: Option<ExportKey>,
    /// The ancestors from `Object` down, ending with the class itself.
    pub(crate) lineage: Vec<ClassId>,
    pub(crate) flags: ClassFlags,
    pub(crate) config_name: Name,
    /// The variables that this class itself declares, in order.
    pub(crate) properties: Vec<PropertyId>,
    pub(crate) property_names: FxHashMap<Name, PropertyId>,
    pub(crate) shape: Shape,
    pub(crate) has_host_fields: bool,
    /// The offsets of the object handles in staged host fields, counted from the end of the inline variables.
    pub(crate) staged_objects: Vec<u32>,
    pub(crate) functions: FxHashMap<Name, ExportKey>,
    pub(crate) states: Vec<(Name, ExportKey)>,
    /// Unreal's `ProbeMask`: a bit for each probe function that the class implements.
    pub(crate) probe_mask: u64,
    /// The class default object. It is None until it is first needed.
    pub(crate) defaults: Obj,
    pub(crate) dispatch: DispatchId,
    /// The number that ends the name of the next new object, as in `Light12`.
    pub(crate) next_number: u32,
    /// The elements of all variables, sorted by offset. It is filled when an object of the class is first
    /// saved.
    pub(crate) elements: OnceCell<Vec<Element>>,
}

impl Class {
    pub(crate) fn parent(&self) -> Option<ClassId> {
        self.lineage.iter().rev().nth(1).copied()
    }
}

/// A linked state: Unreal's `UState`.
pub(crate) struct State {
    pub(crate) name: Name,
    pub(crate) source: ExportKey,
    pub(crate) parent: Option<StateId>,
    pub(crate) flags: StateFlags,
    pub(crate) functions: FxHashMap<Name, ExportKey>,
    /// Unreal's `ProbeMask`: a bit for each probe function that the state implements.
    pub(crate) probe_mask: u64,
    /// Unreal's `IgnoreMask`. A bit is *clear* for each probe function that the state `ignores`.
    pub(crate) ignore_mask: u64,
    /// Each label with its bytecode offset.
    pub(crate) labels: Vec<(Name, u32)>,
    /// A hash of the offsets of the state's statements. A save stores it, to tell whether a saved offset is
    /// still valid.
    pub(crate) layout: u32,
    /// The state's bytecode. It is emptied once it has been lowered to `code`.
    pub(crate) script: Script,
    pub(crate) code: Option<Rc<Code>>,
}

/// The most parameters that the language allows.
pub(crate) const MAX_PARAMETERS: usize = 16;

/// The word offsets in a call frame, which holds `self`, the result, the parameters, the locals and then
/// temporaries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameLayout {
    pub(crate) parameters: [u16; MAX_PARAMETERS],
    pub(crate) count: u8,
    /// The end of the result. A function with no result still reserves one word for it.
    pub(crate) result_end: u16,
    pub(crate) parameters_end: u16,
    pub(crate) locals_end: u16,
}

impl FrameLayout {
    pub(crate) const THIS: u16 = 0;
    pub(crate) const RESULT: u16 = 1;
}

/// A linked function: Unreal's `UFunction`.
pub(crate) struct Function {
    pub(crate) source: ExportKey,
    pub(crate) flags: FunctionFlags,
    pub(crate) parameters: Vec<PropertyId>,
    pub(crate) result: Option<PropertyId>,
    pub(crate) locals: Vec<PropertyId>,
    pub(crate) layout: FrameLayout,
    /// The function's bit in a probe mask, or 0 if it is not a probe function.
    pub(crate) probe: u64,
    pub(crate) body: Body,
}

/// What runs when a function is called.
pub(crate) enum Body {
    /// Bytecode that is lowered on the first call.
    Stored(Box<Script>),
    Lowered(Rc<Code>),
    /// A function that does nothing and returns zero, as most events do.
    Empty,
    Native(NativeId),
    /// An operator that is lowered to instructions in place of a call.
    Intrinsic(Intrinsic),
    /// A native that has no implementation.
    Missing,
}
