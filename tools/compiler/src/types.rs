//! The language's types: which fit which, what converts, how each is stored, and how large a value is.

use rustc_hash::FxHashSet;
use wandwork_package::ObjectRef;
use wandwork_script_format::{Conversion, Primitive, PropertyType};

use crate::symbols::{Kind, SymbolId, Symbols, Variable};

/// The limits on a struct's bytes and nesting, which bound the work that one default value can cause.
const MAX_STRUCT_BYTES: usize = 1 << 20;
const MAX_STRUCT_DEPTH: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Type {
    /// The result type of a function that returns nothing.
    #[default]
    Nothing,
    /// A byte, with its enum if it has one.
    Byte(Option<SymbolId>),
    Int,
    Bool,
    Float,
    Name,
    String,
    Object(SymbolId),
    /// `class<Ancestor>`.
    Class(SymbolId),
    /// The type of `None`.
    None,
    Struct(SymbolId),
    Array(Box<Type>),
    /// A native address, or anything else that script cannot use.
    Pointer,
}

/// A value's size in the original engine's 32-bit memory, which bytecode records.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: usize,
    /// How many levels of struct the value has.
    depth: usize,
    pub has_heap_data: bool,
}

impl Type {
    fn is_number(&self) -> bool {
        matches!(self, Self::Byte(_) | Self::Int | Self::Float)
    }

    pub(crate) fn is_reference(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Class(_) | Self::None)
    }
}

impl Symbols {
    /// Whether a value of type `from` can be used as a `to` with no conversion.
    pub(crate) fn fits(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Byte(from), Type::Byte(to)) => to.is_none() || from == to,
            (Type::None, Type::Object(_) | Type::Class(_)) => true,
            (Type::Object(from), Type::Object(to))
            | (Type::Class(from), Type::Class(to))
            | (Type::Struct(from), Type::Struct(to)) => self.extends(*from, *to),
            (Type::Class(_), Type::Object(to)) => {
                self.core_class("Class").is_some_and(|id| self.extends(id, *to))
            }
            _ => from == to,
        }
    }

    fn primitive(&self, ty: &Type) -> Option<Primitive> {
        Some(match ty {
            Type::Byte(_) => Primitive::Byte,
            Type::Int => Primitive::Int,
            Type::Bool => Primitive::Bool,
            Type::Float => Primitive::Float,
            Type::Name => Primitive::Name,
            Type::String => Primitive::String,
            Type::Object(_) | Type::Class(_) | Type::None => Primitive::Object,
            Type::Struct(id) if self[*id].name.eq_ignore_ascii_case("Vector") => Primitive::Vector,
            Type::Struct(id) if self[*id].name.eq_ignore_ascii_case("Rotator") => Primitive::Rotator,
            _ => return None,
        })
    }

    /// The conversion between two types. Only numbers convert implicitly. The rest need `is_explicit`, which means
    /// a cast or a `coerce` parameter.
    pub(crate) fn conversion(&self, from: &Type, to: &Type, is_explicit: bool) -> Option<Conversion> {
        let allowed = is_explicit || from.is_number() && to.is_number() && !matches!(to, Type::Byte(Some(_)));
        Conversion::between(self.primitive(from)?, self.primitive(to)?).filter(|_| allowed)
    }

    /// The type of a struct that `Object` declares: `Vector` or `Rotator`.
    pub(crate) fn core_struct(&self, name: &str) -> Option<Type> {
        let named = self.declared(self.core_class("Object")?, name);
        named.iter().find(|&&id| matches!(self[id].kind, Kind::Struct(_))).map(|&id| Type::Struct(id))
    }

    /// The stored form of a type, given how to refer to a symbol. An array's element is left blank.
    pub(crate) fn property_type(
        &self,
        ty: &Type,
        mut refer: impl FnMut(SymbolId) -> ObjectRef,
    ) -> PropertyType {
        match *ty {
            Type::Byte(values) => PropertyType::Byte(values.map_or(ObjectRef::NONE, refer)),
            Type::Int => PropertyType::Int,
            Type::Bool => PropertyType::Bool,
            Type::Float => PropertyType::Float,
            Type::Name => PropertyType::Name,
            Type::String => PropertyType::String,
            Type::Object(class) => PropertyType::Object(refer(class)),
            Type::Class(ancestor) => PropertyType::Class(
                self.core_class("Class").map_or(ObjectRef::NONE, &mut refer),
                refer(ancestor),
            ),
            Type::Struct(members) => PropertyType::Struct(refer(members)),
            Type::Array(_) => PropertyType::Array(ObjectRef::NONE),
            Type::Pointer | Type::Nothing | Type::None => PropertyType::Pointer,
        }
    }

    /// The class of `Core` that this symbol is an instance of.
    pub(crate) fn class_name(&self, id: SymbolId) -> &'static str {
        match &self[id].kind {
            Kind::Package => "Package",
            Kind::Class(_) => "Class",
            Kind::State(_) => "State",
            Kind::Struct(_) => "Struct",
            Kind::Enum(_) => "Enum",
            Kind::Const(_) => "Const",
            Kind::Function(_) => "Function",
            Kind::Variable(variable) => self.property_type(&variable.ty, |_| ObjectRef::NONE).class_name(),
        }
    }

    /// A type's name, for messages.
    pub(crate) fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Byte(Some(id)) | Type::Object(id) | Type::Struct(id) => self[*id].name.clone(),
            Type::Class(id) => format!("class<{}>", self[*id].name),
            Type::Array(element) => format!("array<{}>", self.describe(element)),
            Type::Byte(None) => "byte".into(),
            Type::None => "None".into(),
            simple => format!("{simple:?}").to_lowercase(),
        }
    }

    /// A type's layout, or `None` for a struct that contains itself or is too large.
    pub(crate) fn layout(&self, ty: &Type) -> Option<Layout> {
        let flat = |size, has_heap_data| Some(Layout { size, depth: 0, has_heap_data });
        match ty {
            Type::Nothing => flat(0, false),
            Type::Byte(_) => flat(1, false),
            Type::String | Type::Array(_) => flat(12, true),
            Type::Struct(id) => match self[*id].kind {
                Kind::Struct(layout) => layout,
                _ => None,
            },
            _ => flat(4, false),
        }
    }

    /// The size that a context or a switch records for its value.
    pub(crate) fn recorded_size(&self, ty: &Type, length: usize) -> u8 {
        let size = self.layout(ty).filter(|_| *ty != Type::String).map_or(0, |layout| layout.size);
        size.wrapping_mul(length) as u8
    }

    /// Works out every struct's layout, each after those that it contains.
    pub(crate) fn lay_out_structs(&mut self) {
        let mut waiting: FxHashSet<SymbolId> =
            self.ids().filter(|&id| matches!(self[id].kind, Kind::Struct(_))).collect();
        for _ in 0..MAX_STRUCT_DEPTH {
            waiting.retain(|&id| {
                let layout = self.struct_layout(&self.struct_members(id));
                self[id].kind = Kind::Struct(layout);
                layout.is_none()
            });
        }
    }

    fn struct_layout(&self, members: &[(SymbolId, &Variable)]) -> Option<Layout> {
        let mut whole = Layout { size: 0, depth: 1, has_heap_data: false };
        let mut bools_in_word = 0;
        for (_, member) in members {
            let part = self.layout(&member.ty)?;
            // Up to 32 bools in a row share one word, so only the first of them takes room.
            bools_in_word = if member.ty == Type::Bool { bools_in_word % 32 + 1 } else { 0 };
            if bools_in_word <= 1 {
                let alignment = if matches!(member.ty, Type::Byte(_)) { 1 } else { 4 };
                let size = part.size.max(1).checked_mul(member.length)?;
                whole.size = whole.size.next_multiple_of(alignment).checked_add(size)?;
            }
            whole.depth = whole.depth.max(part.depth + 1);
            whole.has_heap_data |= part.has_heap_data;
        }
        whole.size = whole.size.next_multiple_of(4);
        (whole.size <= MAX_STRUCT_BYTES && whole.depth <= MAX_STRUCT_DEPTH).then_some(whole)
    }
}
