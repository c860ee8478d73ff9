//! The bodies of the exports that make up a class.

use wandwork_package::{
    Malformed, NameIndex, ObjectFlags, ObjectRef, Reader, Stored, Tag, Terminated, Writer, record,
};

use crate::{ClassFlags, FunctionFlags, PropertyFlags, Script, StateFlags};

record! {
    /// Unreal's `UTextBuffer`, which holds a class's source text. Only the bytecode counts: the text may be
    /// stale or stripped.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct TextBuffer {
        /// The editor's cursor and first visible line.
        pub view: [i32; 2],
        /// The text.
        pub text: String,
    }

    /// The references that every definition but a text buffer starts with: Unreal's `UField`.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Links {
        /// The definition that this one extends or overrides: Unreal's `SuperField`.
        pub parent: ObjectRef,
        /// The next definition in the same scope.
        pub next: ObjectRef,
    }

    /// A named literal: Unreal's `UConst`.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Const {
        /// The link to the next definition in the scope.
        pub links: Links,
        /// The literal's source text.
        pub text: String as Terminated,
    }

    /// An enumeration: Unreal's `UEnum`.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Enum {
        /// The link to the next definition in the scope.
        pub links: Links,
        /// The names of the values, numbered from 0.
        pub names: Vec<NameIndex>,
    }

    /// Unreal's `UStruct`: a struct, and the first part of a function, state or class.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Struct {
        /// The links to the parent and to the next definition in the scope.
        pub links: Links,
        /// A class's [`TextBuffer`].
        pub source: ObjectRef,
        /// The first definition inside this one. The rest are chained by [`Links::next`].
        pub children: ObjectRef,
        /// The name, or an operator's symbol.
        pub friendly_name: NameIndex,
        /// The source line of the first statement, counted from 1. It is -1 for a class.
        pub line: i32,
        /// The position of the first statement in the source text.
        pub text_position: i32,
        /// The bytecode.
        pub script: Script,
    }

    /// Unreal's `UState`: a state, and the first part of a class.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct State {
        /// The state's functions and code.
        pub body: Struct,
        /// Unreal's `ProbeMask`: a bit for each probe function that the state or its parent defines.
        pub probe_mask: u64,
        /// Unreal's `IgnoreMask`: all ones, except for the probe functions that the state ignores.
        pub ignore_mask: u64,
        /// The offset of the first entry of the label table, or 0xFFFF.
        pub label_table: u16,
        /// The state's flags.
        pub flags: StateFlags,
    }

    /// A class whose change calls for recompiling this one: Unreal's `FDependency`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Dependency {
        /// The class that is depended on.
        pub class: ObjectRef,
        /// Nonzero if that class's own dependencies count too.
        pub deep: u32,
        /// The checksum of that class's source.
        pub source_crc: u32,
    }
}

/// A function, operator or event: Unreal's `UFunction`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    /// The function's parameters, locals and code.
    pub body: Struct,
    /// The native index by which bytecode calls the function, or 0.
    pub native_index: u16,
    /// An operator's precedence; lower binds tighter.
    pub precedence: u8,
    /// The function's flags.
    pub flags: FunctionFlags,
    /// If the function is replicated, the offset of its condition in the class's code.
    pub replication_offset: u16,
    /// Up to version 63: the parameters' size and count, and the return value's offset.
    pub old_layout: (u16, u8, u16),
}

impl Stored for Function {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let old = reader.version() <= 63;
        let body = reader.read()?;
        let (size, native_index) = (read_if(old, reader)?, reader.read()?);
        let (count, precedence) = (read_if(old, reader)?, reader.read()?);
        let old_layout = (size, count, read_if(old, reader)?);
        let flags: FunctionFlags = reader.read()?;
        let replication_offset = read_if(flags.contains(FunctionFlags::REPLICATED), reader)?;
        Ok(Self { body, native_index, precedence, flags, replication_offset, old_layout })
    }

    fn write(&self, writer: &mut Writer) {
        let old = writer.version() <= 63;
        writer.write(&self.body);
        write_if(old, &self.old_layout.0, writer);
        writer.write(&self.native_index);
        write_if(old, &self.old_layout.1, writer);
        writer.write(&self.precedence);
        write_if(old, &self.old_layout.2, writer);
        writer.write(&self.flags);
        write_if(self.flags.contains(FunctionFlags::REPLICATED), &self.replication_offset, writer);
    }
}

/// A class: Unreal's `UClass`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    /// The class's definitions and probe mask. The code here is the replication conditions.
    pub state: State,
    /// In version 61, an instance's size.
    pub old_record_size: u32,
    /// The class's flags.
    pub flags: ClassFlags,
    /// The class's GUID, which is usually zero.
    pub guid: [u8; 16],
    /// The class itself, and the classes that it uses.
    pub dependencies: Vec<Dependency>,
    /// The packages whose classes this class may name.
    pub packages: Vec<NameIndex>,
    /// From version 62: the class that an instance's outer must have.
    pub within: ObjectRef,
    /// From version 62: the ini that holds the class's `config` properties.
    pub config_name: Option<NameIndex>,
    /// The `defaultproperties`, as tags for what differs from the parent's defaults.
    pub defaults: Vec<Tag>,
}

impl Stored for Class {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let recent = reader.version() >= 62;
        Ok(Self {
            state: reader.read()?,
            old_record_size: read_if(!recent, reader)?,
            flags: reader.read()?,
            guid: reader.read()?,
            dependencies: reader.read()?,
            packages: reader.read()?,
            within: read_if(recent, reader)?,
            config_name: recent.then(|| reader.read()).transpose()?,
            defaults: reader.tags()?,
        })
    }

    fn write(&self, writer: &mut Writer) {
        let recent = writer.version() >= 62;
        writer.write(&self.state);
        write_if(!recent, &self.old_record_size, writer);
        writer.write(&self.flags);
        writer.write(&self.guid);
        writer.write(&self.dependencies);
        writer.write(&self.packages);
        write_if(recent, &self.within, writer);
        write_if(recent, &self.config_name.unwrap_or(writer.none()), writer);
        writer.tags(&self.defaults);
    }
}

/// A variable, parameter or struct member: Unreal's `UProperty`.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// The link to the next definition in the scope.
    pub links: Links,
    /// Unreal's `ArrayDim`: the length of a static array, or 1.
    pub length: i32,
    /// The property's flags.
    pub flags: PropertyFlags,
    /// The heading under which the editor shows the property.
    pub category: NameIndex,
    /// If the property is replicated, the offset of its condition in the class's code.
    pub replication_offset: u16,
    /// The property's type.
    pub kind: PropertyType,
}

/// A property's type. The export's class says which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyType {
    /// A byte, with a reference to its enum, which may be None.
    Byte(ObjectRef),
    /// `int`
    Int,
    /// `bool`
    Bool,
    /// `float`
    Float,
    /// A reference to an object of this class.
    Object(ObjectRef),
    /// `class<T>`, with references to `Core.Class` and to `T`.
    Class(ObjectRef, ObjectRef),
    /// `name`
    Name,
    /// `string`
    String,
    /// An old string, with its capacity.
    FixedString(i32),
    /// A value of this struct.
    Struct(ObjectRef),
    /// A dynamic array, with the property that describes an element.
    Array(ObjectRef),
    /// An element's property, and the count. No game uses it.
    FixedArray(ObjectRef, i32),
    /// The key's and the value's properties. No game uses it.
    Map(ObjectRef, ObjectRef),
    /// A native address, which script cannot use.
    Pointer,
}

impl PropertyType {
    /// The class of `Core` that an export of this type has.
    pub fn class_name(self) -> &'static str {
        match self {
            Self::Byte(_) => "ByteProperty",
            Self::Int => "IntProperty",
            Self::Bool => "BoolProperty",
            Self::Float => "FloatProperty",
            Self::Object(_) => "ObjectProperty",
            Self::Class(..) => "ClassProperty",
            Self::Name => "NameProperty",
            Self::String => "StrProperty",
            Self::FixedString(_) => "StringProperty",
            Self::Struct(_) => "StructProperty",
            Self::Array(_) => "ArrayProperty",
            Self::FixedArray(..) => "FixedArrayProperty",
            Self::Map(..) => "MapProperty",
            Self::Pointer => "PointerProperty",
        }
    }

    /// The type that a property class stands for, with its operands left blank.
    fn blank(class: &str) -> Option<Self> {
        use PropertyType::*;
        let none = ObjectRef::NONE;
        let common =
            [Float, Bool, Object(none), Int, Struct(none), String, Byte(none), Name, Class(none, none)];
        let rare = [Array(none), Pointer, FixedString(0), FixedArray(none, 0), Map(none, none)];
        common.into_iter().chain(rare).find(|kind| kind.class_name().eq_ignore_ascii_case(class))
    }
}

impl Property {
    /// Reads the body, after its tags, of a property of the type that [`DefinitionKind::of`] gave.
    pub fn read(mut kind: PropertyType, reader: &mut Reader) -> Result<Self, Malformed> {
        use PropertyType::*;
        let (links, length) = (reader.read()?, reader.read()?);
        let (flags, category): (PropertyFlags, _) = (reader.read()?, reader.read()?);
        let replication_offset = read_if(flags.contains(PropertyFlags::REPLICATED), reader)?;
        match &mut kind {
            Byte(only) | Object(only) | Struct(only) | Array(only) => *only = reader.read()?,
            Class(first, second) | Map(first, second) => [*first, *second] = reader.read()?,
            FixedString(capacity) => *capacity = reader.read()?,
            FixedArray(inner, count) => {
                *inner = reader.read()?;
                *count = reader.read()?;
            }
            Int | Bool | Float | Name | String | Pointer => {}
        }
        Ok(Self { links, length, flags, category, replication_offset, kind })
    }

    fn write(&self, writer: &mut Writer) {
        use PropertyType::*;
        writer.write(&self.links);
        writer.write(&self.length);
        writer.write(&self.flags);
        writer.write(&self.category);
        write_if(self.flags.contains(PropertyFlags::REPLICATED), &self.replication_offset, writer);
        match self.kind {
            Byte(only) | Object(only) | Struct(only) | Array(only) => writer.write(&only),
            Class(first, second) | Map(first, second) => writer.write(&[first, second]),
            FixedString(capacity) => writer.write(&capacity),
            FixedArray(inner, count) => {
                writer.write(&inner);
                writer.write(&count);
            }
            Int | Bool | Float | Name | String | Pointer => {}
        }
    }
}

/// Which [`Definition`] an export holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is named for its type")]
pub enum DefinitionKind {
    TextBuffer,
    Const,
    Enum,
    /// The type's operands are blank.
    Property(PropertyType),
    Struct,
    Function,
    State,
    Class,
}

impl DefinitionKind {
    /// The kind that an export of this class holds, if any.
    pub fn of(class: &str) -> Option<Self> {
        use DefinitionKind::*;
        let kinds = [Function, Class, State, Struct, Enum, Const, TextBuffer];
        let plain = kinds.into_iter().find(|kind| kind.class_name().eq_ignore_ascii_case(class));
        plain.or_else(|| PropertyType::blank(class).map(Property))
    }

    /// The class of `Core` that an export of this kind has.
    pub fn class_name(self) -> &'static str {
        match self {
            Self::TextBuffer => "TextBuffer",
            Self::Const => "Const",
            Self::Enum => "Enum",
            Self::Property(kind) => kind.class_name(),
            Self::Struct => "Struct",
            Self::Function => "Function",
            Self::State => "State",
            Self::Class => "Class",
        }
    }
}

/// A definition of any kind. It follows the export's [`ObjectHeader`](wandwork_package::ObjectHeader), except for a
/// class, which has none.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant is named for its type")]
pub enum Definition {
    TextBuffer(TextBuffer),
    Const(Const),
    Enum(Enum),
    Property(Property),
    Struct(Struct),
    Function(Function),
    State(State),
    Class(Class),
}

impl Definition {
    /// Reads a definition of the given kind.
    pub fn read(kind: DefinitionKind, reader: &mut Reader) -> Result<Self, Malformed> {
        match kind {
            DefinitionKind::TextBuffer => reader.read().map(Self::TextBuffer),
            DefinitionKind::Const => reader.read().map(Self::Const),
            DefinitionKind::Enum => reader.read().map(Self::Enum),
            DefinitionKind::Property(kind) => Property::read(kind, reader).map(Self::Property),
            DefinitionKind::Struct => reader.read().map(Self::Struct),
            DefinitionKind::Function => reader.read().map(Self::Function),
            DefinitionKind::State => reader.read().map(Self::State),
            DefinitionKind::Class => reader.read().map(Self::Class),
        }
    }

    /// Like [`read`](Self::read), but from the start of the body of an export with these flags.
    pub fn read_export(
        kind: DefinitionKind,
        flags: ObjectFlags,
        reader: &mut Reader,
    ) -> Result<Self, Malformed> {
        if kind != DefinitionKind::Class {
            reader.object_header(flags)?;
        }
        Self::read(kind, reader)
    }

    /// Writes the definition so that [`read`](Self::read) gives it back.
    pub fn write(&self, writer: &mut Writer) {
        match self {
            Self::TextBuffer(definition) => writer.write(definition),
            Self::Const(definition) => writer.write(definition),
            Self::Enum(definition) => writer.write(definition),
            Self::Property(definition) => definition.write(writer),
            Self::Struct(definition) => writer.write(definition),
            Self::Function(definition) => writer.write(definition),
            Self::State(definition) => writer.write(definition),
            Self::Class(definition) => writer.write(definition),
        }
    }

    /// The children and code of a struct, function, state or class.
    pub fn body(&self) -> Option<&Struct> {
        match self {
            Self::Struct(body) | Self::Function(Function { body, .. }) | Self::State(State { body, .. }) => {
                Some(body)
            }
            Self::Class(class) => Some(&class.state.body),
            Self::TextBuffer(_) | Self::Const(_) | Self::Enum(_) | Self::Property(_) => None,
        }
    }
}

fn read_if<T: Stored + Default>(present: bool, reader: &mut Reader) -> Result<T, Malformed> {
    if present { reader.read() } else { Ok(T::default()) }
}

fn write_if<T: Stored>(present: bool, value: &T, writer: &mut Writer) {
    if present {
        writer.write(value);
    }
}
