//! Turns values into tags, by the declared types of their properties.

use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Install, ObjectRef, PackageWriter, Tag, TagValue, Writer};

use super::Value;
use super::class::{Class, Classes, Field, Type};
use crate::error::Outcome;

/// A package being written, and what its objects may refer to.
pub(crate) struct Encoder<'a> {
    pub writer: PackageWriter,
    pub classes: Classes<'a>,
    install: &'a Install,
    /// This package's objects by lower-case name, and those imported so far by lower-case path.
    objects: FxHashMap<String, ObjectRef>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(install: &'a Install) -> Self {
        let objects = [("none".to_owned(), ObjectRef::NONE)].into_iter().collect();
        Self { writer: PackageWriter::new(), classes: Classes::new(install), install, objects }
    }

    /// Adds an export, to which values can then refer by its name.
    pub(crate) fn export(
        &mut self,
        class: ObjectRef,
        name: &str,
        flags: wandwork_package::ObjectFlags,
    ) -> Outcome<ObjectRef> {
        crate::error::check_name(name)?;
        let object = self.writer.export(class, ObjectRef::NONE, name, flags);
        match self.objects.insert(name.to_ascii_lowercase(), object) {
            None => Ok(object),
            Some(_) => Err("another object has that name".into()),
        }
    }

    pub(super) fn import(&mut self, asset: &Asset) -> ObjectRef {
        self.writer.import_from(asset.package(), asset.reference())
    }

    pub(crate) fn object(&mut self, path: &str) -> Outcome<ObjectRef> {
        let key = path.to_ascii_lowercase();
        if let Some(&object) = self.objects.get(&key) {
            return Ok(object);
        }
        // A palette often has the name of its texture, and a property that of its class, so those are tried
        // last.
        let is_wanted =
            |asset: &Asset| asset.class_name() != "Palette" && !asset.class_name().ends_with("Property");
        let asset = self.install.find(path, is_wanted).or_else(|_| self.install.find(path, |_| true))?;
        let object = self.import(&asset);
        Ok(*self.objects.entry(key).or_insert(object))
    }

    /// Makes the tag that sets `Name` or `Name[index]`.
    pub(crate) fn tag(&mut self, class: &Class, place: &str, value: &Value) -> Outcome<Tag> {
        let (name, index) = match place.strip_suffix(']').and_then(|place| place.split_once('[')) {
            Some((name, index)) => (name, index.parse::<u32>()?),
            None => (place, 0),
        };
        let property =
            class.property(name).ok_or_else(|| format!("{} has no such property", class.asset.path()))?;
        let field = self.classes.field(property)?;
        if index as usize >= field.length {
            return Err(format!("it has only {} element(s)", field.length).into());
        }
        Ok(Tag { name: self.writer.name(&field.name), index, value: self.value(&field.kind, value)? })
    }

    fn value(&mut self, kind: &Type, value: &Value) -> Outcome<TagValue> {
        Ok(match (kind, value) {
            (Type::Byte(_), &Value::Number(number)) if f64::from(number as u8) == number => {
                TagValue::Byte(number as u8)
            }
            (Type::Byte(names), Value::Text(name)) if !names.is_empty() => {
                let index = names.iter().position(|known| known.eq_ignore_ascii_case(name));
                TagValue::Byte(
                    index.ok_or_else(|| format!("{name} is not one of {}", names.join(", ")))? as u8
                )
            }
            (Type::Int, &Value::Number(number)) if f64::from(number as i32) == number => {
                TagValue::Int(number as i32)
            }
            (Type::Float, &Value::Number(number)) => TagValue::Float(number as f32),
            (Type::Bool, &Value::Bool(flag)) => TagValue::Bool(flag),
            (Type::Object, Value::Text(path)) => TagValue::Object(self.object(path)?),
            (Type::Object, Value::Asset(asset)) => TagValue::Object(self.import(asset)),
            (_, Value::Asset(asset)) => {
                return Err(format!("{} does not fit {}", asset.path(), kind.describe()).into());
            }
            (Type::Name, Value::Text(name)) => {
                TagValue::Name(self.writer.name(if name.is_empty() { "None" } else { name }))
            }
            (Type::String, Value::Text(text)) => TagValue::String(text.clone()),
            (Type::Struct(name, fields), Value::Members(members)) => {
                TagValue::Struct(self.writer.name(name), self.members(fields, members)?)
            }
            (Type::Array(kind), Value::Elements(elements)) => {
                let mut out = self.writer.body();
                out.compact(elements.len() as i32);
                elements.iter().try_for_each(|element| self.untagged(kind, element, &mut out))?;
                TagValue::Array(out.into_bytes())
            }
            _ => return Err(format!("{value:?} does not fit {}", kind.describe()).into()),
        })
    }

    fn members(&mut self, fields: &[Field], members: &[(String, Value)]) -> Outcome<Vec<u8>> {
        let is_field = |name: &str| fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
        if let Some((name, _)) = members.iter().find(|(name, _)| !is_field(name)) {
            return Err(format!("it has no member {name}").into());
        }
        let mut out = self.writer.body();
        for field in fields {
            let given = match members.iter().find(|(name, _)| field.name.eq_ignore_ascii_case(name)) {
                Some((_, Value::Elements(elements)))
                    if field.length > 1 && elements.len() <= field.length =>
                {
                    elements
                }
                Some((_, value)) => std::slice::from_ref(value),
                None => &[],
            };
            let zero = field.kind.zero();
            (0..field.length).try_for_each(|index| {
                self.untagged(&field.kind, given.get(index).unwrap_or(&zero), &mut out)
            })?;
        }
        Ok(out.into_bytes())
    }

    fn untagged(&mut self, kind: &Type, value: &Value, out: &mut Writer) -> Outcome<()> {
        match self.value(kind, value)? {
            TagValue::Byte(byte) => out.write(&byte),
            TagValue::Int(int) => out.write(&int),
            TagValue::Bool(flag) => out.write(&u8::from(flag)),
            TagValue::Float(float) => out.write(&float),
            TagValue::Object(object) => out.write(&object),
            TagValue::Name(name) => out.write(&name),
            TagValue::String(text) => out.write(&text),
            TagValue::Vector(vector) => out.write(&vector),
            TagValue::Rotator(rotator) => out.write(&rotator),
            TagValue::Array(bytes) | TagValue::Struct(_, bytes) | TagValue::Other(_, bytes) => {
                out.bytes(&bytes)
            }
        }
        Ok(())
    }
}

impl Type {
    pub(crate) fn zero(&self) -> Value {
        match self {
            Self::Byte(_) | Self::Int | Self::Float => 0.into(),
            Self::Bool => false.into(),
            Self::Object => "None".into(),
            Self::Name | Self::String => "".into(),
            Self::Struct(..) => Value::Members(Vec::new()),
            Self::Array(_) => Value::Elements(Vec::new()),
        }
    }

    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Self::Byte(_) => "a byte",
            Self::Int => "an int",
            Self::Bool => "a bool",
            Self::Float => "a float",
            Self::Object => "an object",
            Self::Name => "a name",
            Self::String => "a string",
            Self::Struct(..) => "a struct",
            Self::Array(_) => "an array",
        }
    }
}
