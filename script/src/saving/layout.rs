//! Matching saved struct members and enum values by name.
//!
//! A package stores both by position, and recompiling a mod can shift the positions. So a save also describes
//! the types of its variables, and a variable whose type has changed since is read through that description.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wandwork_package::{Malformed, Package, Reader, TagValue};
use wandwork_script_format::Definition;

use super::Manifest;
use crate::heap::Arrays;
use crate::model::{ExportKey, LazyRef, PackageId, Property, PropertyId, Type};
use crate::{MessageKind, Vm};

/// A type that is nested deeper or has more parts is not described, and is read by position. No real type
/// comes near either limit.
const MAX_DEPTH: u32 = 16;
const MAX_PARTS: u32 = 4096;

/// The type that a value had when it was saved. The names of the variants are a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Layout {
    Byte,
    Enum(Vec<String>),
    Int,
    Bool,
    Float,
    Name,
    String,
    Object,
    Array(Box<Layout>),
    Struct(Vec<Member>),
}

/// A member of a saved struct. The names of the fields are a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Member {
    name: String,
    length: u32,
    layout: Layout,
}

/// A layout and the variables, each as `Class.Name`, that were saved with it. The names of the fields are a
/// stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LayoutGroup {
    layout: Layout,
    variables: Vec<String>,
}

/// The layouts of the variables in one saved package.
#[derive(Default)]
pub(crate) struct SavedLayouts {
    /// The file offset at which the save's own data begins. Bodies before it belong to the map.
    start: usize,
    /// The stored layouts, by lower-case `Class.Name`.
    stored: FxHashMap<String, Rc<Layout>>,
    /// A cache: for each variable met so far, its stored layout if that differs from the present one.
    changed: FxHashMap<PropertyId, Option<Rc<Layout>>>,
}

impl Layout {
    /// Whether every value takes at least one byte, which ensures that reading a damaged one comes to an end.
    fn is_nonempty(&self) -> bool {
        match self {
            Self::Array(element) => element.is_nonempty(),
            Self::Struct(members) => {
                !members.is_empty()
                    && members.iter().all(|member| member.length > 0 && member.layout.is_nonempty())
            }
            _ => true,
        }
    }
}

/// The type and words that a value is read into, or `None` if its member no longer exists.
type Target<'a> = Option<(Type, &'a mut [u32])>;

impl Vm {
    pub(super) fn variable_name(&self, property: &Property) -> String {
        format!("{}.{}", self.name_text(self.class_name(property.owner)), self.name_text(property.name))
    }

    /// The names of an enum's values. They are not interned, since script can see how a name was first
    /// spelled.
    fn enum_texts(&mut self, LazyRef(package, reference): LazyRef) -> Option<Vec<String>> {
        let key = self.link_key(package, reference)?;
        let Definition::Enum(stored) = self.definition(key)? else { return None };
        Some(stored.names.into_iter().map(|name| self.package(key.package).text(name).to_owned()).collect())
    }

    fn layout_of(&mut self, ty: Type) -> Option<Layout> {
        let mut parts_left = MAX_PARTS;
        self.describe_type(ty, MAX_DEPTH, &mut parts_left).filter(Layout::is_nonempty)
    }

    fn describe_type(&mut self, ty: Type, depth: u32, parts: &mut u32) -> Option<Layout> {
        *parts = parts.checked_sub(1)?;
        Some(match ty {
            Type::Byte(names) => self.enum_texts(names).map_or(Layout::Byte, Layout::Enum),
            Type::Int | Type::Opaque => Layout::Int,
            Type::Bool => Layout::Bool,
            Type::Float => Layout::Float,
            Type::Name => Layout::Name,
            Type::String => Layout::String,
            Type::Object(_) | Type::Class(_) => Layout::Object,
            Type::Array(id) => Layout::Array(
                self.describe_type(self.array_types[id].element, depth.checked_sub(1)?, parts)?.into(),
            ),
            Type::Struct(id) => {
                let mut members = Vec::new();
                for member in self.members(id).copied().collect::<Vec<_>>() {
                    let layout = self.describe_type(member.ty, depth.checked_sub(1)?, parts)?;
                    members.push(Member {
                        name: self.name_text(member.name).to_owned(),
                        length: member.length,
                        layout,
                    });
                }
                Layout::Struct(members)
            }
        })
    }

    /// Describes the variables that hold an enum, a struct or an array, grouped by layout.
    pub(super) fn describe_variables(
        &mut self,
        variables: impl Iterator<Item = PropertyId>,
    ) -> Vec<LayoutGroup> {
        let mut all: Vec<LayoutGroup> = Vec::new();
        for id in variables {
            let property = self.properties[id];
            let Some(layout @ (Layout::Enum(_) | Layout::Array(_) | Layout::Struct(_))) =
                self.layout_of(property.ty)
            else {
                continue;
            };
            let name = self.variable_name(&property);
            match all.iter_mut().find(|described| described.layout == layout) {
                Some(described) => described.variables.push(name),
                None => all.push(LayoutGroup { layout, variables: vec![name] }),
            }
        }
        all
    }

    /// Registers the layouts that a package was saved with. Call it before anything is read from the package.
    /// `start` is the size in bytes of the map that the save was added to.
    pub fn expect_layouts(&mut self, package: &Arc<Package>, manifest: &Manifest, start: usize) {
        let mut layouts = SavedLayouts { start, ..SavedLayouts::default() };
        for described in manifest.layouts.iter().filter(|described| described.layout.is_nonempty()) {
            let layout = Rc::new(described.layout.clone());
            layouts
                .stored
                .extend(described.variables.iter().map(|name| (name.to_ascii_lowercase(), layout.clone())));
        }
        let id = self.package_id(package);
        self.linker.packages[id].layouts = layouts;
    }

    /// Applies a tag to a variable whose type has changed since it was saved. Returns false, having done
    /// nothing, if the tag needs no conversion.
    pub(crate) fn apply_changed_tag(
        &mut self,
        key: ExportKey,
        id: PropertyId,
        words: &mut [u32],
        value: &TagValue,
    ) -> bool {
        let Some(layout) = self.changed_layout(key, id) else { return false };
        let (property, package) = (self.properties[id], self.package(key.package).clone());
        let bytes = match (&*layout, value) {
            (Layout::Enum(_), TagValue::Byte(byte)) => std::slice::from_ref(byte),
            (Layout::Struct(_), TagValue::Struct(_, bytes)) | (Layout::Array(_), TagValue::Array(bytes)) => {
                bytes
            }
            _ => return false,
        };
        let mut conversion = Conversion { vm: self, package: key.package, dropped: Vec::new() };
        _ = conversion.read(&layout, Some((property.ty, words)), &mut package.reader_over(bytes));
        for name in conversion.dropped {
            let text = format!(
                "the saved {} has {name}, which its script no longer has",
                self.variable_name(&property)
            );
            self.diagnostics.say_once(MessageKind::Notice, text);
        }
        true
    }

    fn changed_layout(&mut self, key: ExportKey, id: PropertyId) -> Option<Rc<Layout>> {
        let (layouts, property) = (&self.linker.packages[key.package].layouts, self.properties[id]);
        if layouts.stored.is_empty() || self.export(key).offset < layouts.start {
            return None;
        }
        if let Some(known) = layouts.changed.get(&id) {
            return known.clone();
        }
        let stored = layouts.stored.get(&self.variable_name(&property).to_ascii_lowercase()).cloned();
        let changed = stored.filter(|stored| self.layout_of(property.ty).as_ref() != Some(stored));
        self.linker.packages[key.package].layouts.changed.insert(id, changed.clone());
        changed
    }
}

/// Reads a value by its stored layout into its present type.
struct Conversion<'a> {
    vm: &'a mut Vm,
    package: PackageId,
    /// The saved members and enum values that the present type lacks.
    dropped: Vec<String>,
}

impl Conversion<'_> {
    fn drop_part(&mut self, name: &str) {
        if !self.dropped.iter().any(|known| known == name) {
            self.dropped.push(name.to_owned());
        }
    }

    fn read(&mut self, layout: &Layout, target: Target, reader: &mut Reader) -> Result<(), Malformed> {
        let value = match layout {
            Layout::Array(element) => return self.read_array(element, target, reader),
            Layout::Struct(members) => return self.read_struct(members, target, reader),
            Layout::Enum(names) => {
                match self.renumber(reader.read()?, names, target.as_ref().map(|(ty, _)| *ty)) {
                    Some(byte) => TagValue::Byte(byte),
                    None => return Ok(()),
                }
            }
            Layout::Byte => TagValue::Byte(reader.read()?),
            Layout::Int => TagValue::Int(reader.read()?),
            Layout::Bool => TagValue::Bool(reader.read::<u8>()? != 0),
            Layout::Float => TagValue::Float(reader.read()?),
            Layout::Name => TagValue::Name(reader.read()?),
            Layout::String => TagValue::String(reader.read()?),
            Layout::Object => TagValue::Object(reader.read()?),
        };
        if let Some((ty, words)) = target {
            self.vm.apply_tag(ty, words, self.package, &value);
        }
        Ok(())
    }

    /// Maps a saved enum value to its present number, or to `None` if the enum has lost it. A number that had
    /// no name stays as it is.
    fn renumber(&mut self, byte: u8, names: &[String], ty: Option<Type>) -> Option<u8> {
        let (Some(name), Some(Type::Byte(link))) = (names.get(usize::from(byte)), ty) else {
            return Some(byte);
        };
        let Some(present) = self.vm.enum_texts(link) else { return Some(byte) };
        let place = present.iter().position(|present| present.eq_ignore_ascii_case(name));
        if place.is_none() {
            self.drop_part(name);
        }
        place.map(|place| place as u8)
    }

    fn read_array(&mut self, layout: &Layout, target: Target, reader: &mut Reader) -> Result<(), Malformed> {
        let count = reader.count()?;
        let Some((Type::Array(id), words)) = target else {
            return (0..count).try_for_each(|_| self.read(layout, None, reader));
        };
        let (element, stride) =
            (self.vm.array_types[id].element, self.vm.array_types[id].shape.words as usize);
        let mut elements = Vec::new();
        for index in 0..count.min(Arrays::MAX_WORDS / stride) {
            elements.resize((index + 1) * stride, 0);
            self.read(layout, Some((element, &mut elements[index * stride..])), reader)?;
        }
        words[0] = self.vm.add_array(id, elements).0;
        Ok(())
    }

    fn read_struct(
        &mut self,
        members: &[Member],
        mut target: Target,
        reader: &mut Reader,
    ) -> Result<(), Malformed> {
        for stored in members {
            let is_named =
                |member: &&Property| self.vm.name_text(member.name).eq_ignore_ascii_case(&stored.name);
            let present = match target {
                Some((Type::Struct(id), _)) => self.vm.members(id).find(is_named).copied(),
                _ => None,
            };
            if present.is_none() && target.is_some() {
                self.drop_part(&stored.name);
            }
            for index in 0..stored.length as usize {
                let element = present.zip(target.as_mut()).and_then(|(member, (_, words))| {
                    Some((
                        member.ty,
                        words[member.range()].chunks_exact_mut(member.words as usize).nth(index)?,
                    ))
                });
                self.read(&stored.layout, element, reader)?;
            }
        }
        Ok(())
    }
}
