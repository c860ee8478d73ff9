//! Turns `defaultproperties` into tags. A tag holds a whole struct or dynamic array, so what a line
//! leaves out is filled in from the parent class.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wandwork_package::{Malformed, NameIndex, ObjectRef, Package, Reader, Tag, TagValue, Writer};

use crate::declare::{Unit, require_class};
use crate::diagnostic::{Checked, Span, fail};
use crate::link::Linker;
use crate::symbols::{SymbolId, Variable};
use crate::syntax::defaults::{Setting, Value, ValueKind, parse_defaults, parse_properties};
use crate::syntax::tree::Word;
use crate::types::Type;

/// The limit on a dynamic array's bytes, in the original engine's layout. Without it, one large index could
/// ask for any amount.
const MAX_ARRAY_BYTES: usize = 1 << 20;
/// The limit on a stored value's nesting, which is needed because a struct may hold a dynamic array of
/// itself.
const MAX_VALUE_DEPTH: usize = 64;

/// A default value, before it is written as a tag.
#[derive(Clone)]
enum Data {
    Byte(u8),
    Int(i32),
    Bool(bool),
    Float(f32),
    Object(ObjectRef),
    Name(NameIndex),
    String(String),
    /// Every element of every member, in stored order.
    Struct(Vec<Data>),
    Array(Vec<Data>),
}

/// One class's own defaults, by variable and static index.
type Changes = BTreeMap<(SymbolId, usize), Data>;

/// The defaults of the classes compiled so far.
#[derive(Default)]
pub(crate) struct Defaults(FxHashMap<SymbolId, Changes>);

impl Defaults {
    /// Compiles a class's `defaultproperties`. Its parent class must have been compiled first.
    pub(crate) fn compile(&mut self, linker: &mut Linker, unit: &mut Unit) -> Vec<Tag> {
        let Some(block) = unit.tree.defaults else { return Vec::new() };
        let (mut values, mut changes) =
            (Values { linker, class: unit.class, is_instance: false }, Changes::new());
        for setting in parse_defaults(unit.text, block, &mut unit.problems) {
            unit.note(self.apply(&mut values, &mut changes, &setting));
        }
        let tags = changes.iter().map(|(&(id, index), data)| values.tag(id, index, data)).collect();
        self.0.insert(unit.class, changes);
        tags
    }

    /// Compiles the properties that an `#exec` line gives to an object of a class. They start at `span`'s `(`.
    pub(crate) fn compile_object(
        &self,
        linker: &mut Linker,
        class: SymbolId,
        text: &str,
        span: Span,
    ) -> Checked<Vec<Tag>> {
        let (mut values, mut changes) = (Values { linker, class, is_instance: true }, Changes::new());
        for setting in parse_properties(text, span)? {
            self.apply(&mut values, &mut changes, &setting)?;
        }
        Ok(changes.iter().map(|(&(id, index), data)| values.tag(id, index, data)).collect())
    }

    fn apply(&self, values: &mut Values, changes: &mut Changes, setting: &Setting) -> Checked<()> {
        let (id, variable) = values.field(values.class, setting.name)?;
        let index = static_index(variable, setting)?;
        if values.linker.symbols.layout(&variable.ty).is_none() || variable.ty == Type::Pointer {
            return fail(setting.name.span, format!("`{}` cannot have a default", setting.name.text));
        }
        let data = changes.entry((id, index)).or_insert_with(|| self.inherited(values, id, variable, index));
        values.assign_element(data, variable, setting)
    }

    /// The value that a line starts from: the nearest ancestor's for a struct or dynamic array, and otherwise
    /// zero.
    fn inherited(&self, values: &mut Values, id: SymbolId, variable: &Variable, index: usize) -> Data {
        let symbols = values.linker.symbols;
        let is_compound = matches!(variable.ty, Type::Struct(_) | Type::Array(_));
        let declares = |class| symbols[id].outer.is_some_and(|owner| symbols.extends(class, owner));
        let mut ancestors = symbols
            .lineage(values.class)
            .skip((!values.is_instance).into())
            .take_while(|&class| is_compound && declares(class));
        let found = ancestors.find_map(|class| match &symbols.class(class)?.stored_defaults {
            None => self.0.get(&class)?.get(&(id, index)).cloned(),
            Some((package, tags)) => {
                let is_named = |tag: &&Tag| package.text(tag.name).eq_ignore_ascii_case(&symbols[id].name);
                let tag = tags.iter().filter(is_named).rfind(|tag| tag.index as usize == index)?;
                let (TagValue::Struct(_, bytes) | TagValue::Array(bytes)) = &tag.value else { return None };
                values.read(package, &mut package.reader_over(bytes), &variable.ty, 0).ok()
            }
        });
        found.unwrap_or_else(|| values.zero(&variable.ty))
    }
}

/// The static array element that a line sets. An index on a dynamic array does not count as one.
fn static_index(variable: &Variable, setting: &Setting) -> Checked<usize> {
    match setting.index {
        Some(_) if variable.length == 1 && matches!(variable.ty, Type::Array(_)) => Ok(0),
        Some(index) if index >= variable.length => {
            fail(setting.name.span, format!("`{}` has no element {index}", setting.name.text))
        }
        index => Ok(index.unwrap_or(0)),
    }
}

/// Builds the default values of one class.
struct Values<'a, 'l> {
    linker: &'a mut Linker<'l>,
    class: SymbolId,
    /// Whether the values are of an object of the class, and so start from the class's own defaults.
    is_instance: bool,
}

impl<'l> Values<'_, 'l> {
    fn field(&self, owner: SymbolId, name: Word) -> Checked<(SymbolId, &'l Variable)> {
        let symbols = self.linker.symbols;
        let missing = || fail(name.span, format!("{} has no variable `{}`", symbols[owner].name, name.text));
        symbols.find_field(owner, name.text).map_or_else(missing, Ok)
    }

    /// The type of each element of each member of a struct.
    fn slots(&self, id: SymbolId) -> impl Iterator<Item = &'l Type> + use<'l> {
        let symbols = self.linker.symbols;
        let members =
            symbols.layout(&Type::Struct(id)).map(|_| symbols.struct_members(id)).unwrap_or_default();
        members.into_iter().flat_map(|(_, member)| std::iter::repeat_n(&member.ty, member.length))
    }

    fn zero(&mut self, ty: &Type) -> Data {
        match ty {
            Type::Byte(_) => Data::Byte(0),
            Type::Bool => Data::Bool(false),
            Type::Float => Data::Float(0.0),
            Type::Name => Data::Name(self.linker.writer.name("None")),
            Type::String => Data::String(String::new()),
            Type::Object(_) | Type::Class(_) => Data::Object(ObjectRef::NONE),
            Type::Struct(id) => Data::Struct(self.slots(*id).map(|ty| self.zero(ty)).collect()),
            Type::Array(_) => Data::Array(Vec::new()),
            Type::Int | Type::Pointer | Type::None | Type::Nothing => Data::Int(0),
        }
    }

    /// Reads an untagged value of another package.
    fn read(
        &mut self,
        package: &Package,
        reader: &mut Reader,
        ty: &Type,
        depth: usize,
    ) -> Result<Data, Malformed> {
        Ok(match ty {
            _ if depth > MAX_VALUE_DEPTH => return Err(reader.malformed("a value is nested too deeply")),
            Type::Byte(_) => Data::Byte(reader.read()?),
            Type::Bool => Data::Bool(reader.read::<u8>()? != 0),
            Type::Float => Data::Float(reader.read()?),
            Type::Name => Data::Name(self.linker.writer.name(package.text(reader.read()?))),
            Type::String => Data::String(reader.read()?),
            Type::Object(_) | Type::Class(_) => {
                Data::Object(self.linker.writer.import_from(package, reader.read()?))
            }
            Type::Struct(id) => Data::Struct(
                self.slots(*id)
                    .map(|ty| self.read(package, reader, ty, depth + 1))
                    .collect::<Result<_, _>>()?,
            ),
            Type::Array(element) => {
                let items = (0..reader.count()?).map(|_| self.read(package, reader, element, depth + 1));
                Data::Array(items.collect::<Result<_, _>>()?)
            }
            Type::Int | Type::Pointer | Type::None | Type::Nothing => Data::Int(reader.read()?),
        })
    }

    /// Assigns a line's value. `data` is the element that the line's static index chose.
    fn assign_element(&mut self, data: &mut Data, variable: &Variable, setting: &Setting) -> Checked<()> {
        match (data, &variable.ty, setting.index) {
            (Data::Array(items), Type::Array(element), Some(index)) if variable.length == 1 => {
                self.grow(items, element, index.saturating_add(1), setting.name.span)?;
                self.assign(&mut items[index], element, &setting.value)
            }
            (data, ty, _) => self.assign(data, ty, &setting.value),
        }
    }

    fn grow(&mut self, items: &mut Vec<Data>, element: &Type, length: usize, span: Span) -> Checked<()> {
        let size = self.linker.symbols.layout(element).map_or(0, |layout| layout.size).max(4);
        if length.saturating_mul(size) > MAX_ARRAY_BYTES {
            return fail(span, "this array would be too large");
        }
        items.resize(length.max(items.len()), self.zero(element));
        Ok(())
    }

    fn assign(&mut self, data: &mut Data, ty: &Type, value: &Value) -> Checked<()> {
        match (data, ty, &value.kind) {
            (Data::Struct(slots), &Type::Struct(id), ValueKind::Members(settings)) => {
                let members = self.linker.symbols.struct_members(id);
                for setting in settings {
                    let (member, variable) = self.field(id, setting.name)?;
                    let before = members.iter().take_while(|(other, _)| *other != member);
                    let slot = before.map(|(_, other)| other.length).sum::<usize>()
                        + static_index(variable, setting)?;
                    let Some(data) = slots.get_mut(slot) else {
                        return fail(value.span, "this struct is damaged");
                    };
                    self.assign_element(data, variable, setting)?;
                }
            }
            (Data::Array(items), Type::Array(element), ValueKind::Items(values)) => {
                items.clear();
                self.grow(items, element, values.len(), value.span)?;
                items
                    .iter_mut()
                    .zip(values)
                    .try_for_each(|(item, value)| self.assign(item, element, value))?;
            }
            (Data::Array(items), _, ValueKind::Members(settings)) if settings.is_empty() => items.clear(),
            (data, Type::Object(_) | Type::Class(_), _) => *data = Data::Object(self.object(ty, value)?),
            (data, _, _) => *data = self.scalar(ty, value).map_or_else(|| self.mismatch(ty, value), Ok)?,
        }
        Ok(())
    }

    fn mismatch<T>(&self, ty: &Type, value: &Value) -> Checked<T> {
        fail(value.span, format!("expected a value of type {}", self.linker.symbols.describe(ty)))
    }

    fn scalar(&mut self, ty: &Type, value: &Value) -> Option<Data> {
        let ValueKind::Text(text) = &value.kind else { return None };
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        Some(match ty {
            Type::Byte(values) => {
                let named = values.and_then(|id| self.linker.symbols.enum_value(id, text));
                Data::Byte(named.or_else(|| u8::try_from(value.number()? as i64).ok())?)
            }
            Type::Int => Data::Int(value.number()? as i32),
            Type::Float => Data::Float(value.number()? as f32),
            Type::Bool if is("True") || is("1") => Data::Bool(true),
            Type::Bool if is("False") || is("0") => Data::Bool(false),
            Type::Name => Data::Name(self.linker.writer.name(if text.is_empty() { "None" } else { text })),
            Type::String => Data::String(text.clone()),
            _ => return None,
        })
    }

    /// Resolves `None`, `Path` or `Class'Path'`.
    fn object(&mut self, ty: &Type, value: &Value) -> Checked<ObjectRef> {
        let (symbols, span) = (self.linker.symbols, value.span);
        let (class, path) = match (&value.kind, ty) {
            (&ValueKind::Object { class, path }, _) => (Word { text: class, span }, path),
            (ValueKind::Text(path), Type::Object(class)) => {
                (Word { text: &symbols[*class].name, span }, &**path)
            }
            (ValueKind::Text(path), _) => (Word { text: "Class", span }, &**path),
            _ => return self.mismatch(ty, value),
        };
        let (object, found) =
            self.linker.object(self.class, require_class(symbols, self.class, class)?, path, span)?;
        if symbols.fits(&found, ty) { Ok(object) } else { self.mismatch(ty, value) }
    }

    fn tag(&mut self, id: SymbolId, index: usize, data: &Data) -> Tag {
        let (symbols, writer) = (self.linker.symbols, &mut self.linker.writer);
        let mut payload = writer.body();
        write(data, &mut payload);
        let value = match (data.clone(), symbols.variable(id).map(|variable| &variable.ty)) {
            (Data::Byte(value), _) => TagValue::Byte(value),
            (Data::Int(value), _) => TagValue::Int(value),
            (Data::Bool(value), _) => TagValue::Bool(value),
            (Data::Float(value), _) => TagValue::Float(value),
            (Data::Object(value), _) => TagValue::Object(value),
            (Data::Name(value), _) => TagValue::Name(value),
            (Data::String(value), _) => TagValue::String(value),
            (_, Some(Type::Struct(named))) => {
                TagValue::Struct(writer.name(&symbols[*named].name), payload.into_bytes())
            }
            _ => TagValue::Array(payload.into_bytes()),
        };
        Tag { name: writer.name(&symbols[id].name), index: index as u32, value }
    }
}

/// Writes a value without a tag.
fn write(data: &Data, writer: &mut Writer) {
    match data {
        Data::Byte(value) => writer.write(value),
        Data::Int(value) => writer.write(value),
        Data::Bool(value) => writer.write(&u8::from(*value)),
        Data::Float(value) => writer.write(value),
        Data::Object(value) => writer.write(value),
        Data::Name(value) => writer.write(value),
        Data::String(value) => writer.write(value),
        Data::Struct(slots) => {
            for slot in slots {
                write(slot, writer);
            }
        }
        Data::Array(items) => {
            writer.compact(items.len() as i32);
            for item in items {
                write(item, writer);
            }
        }
    }
}
