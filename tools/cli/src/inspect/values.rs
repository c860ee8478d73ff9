//! Tagged properties as JSON, decoded by their declarations where those can be found.

use serde_json::{Map, Value, json};
use wandwork_package::{Asset, Install, ObjectRef, Package, Reader, Tag, TagValue};
use wandwork_script_format::{Definition, Property, PropertyType};

use super::contents::definition;
use super::declarations::{lineage, properties, property};
use crate::output::float;

/// Decoding stops at this depth, in case a struct contains itself.
const MAX_DEPTH: usize = 16;
/// The limit on the values in one tag. Empty structs take no bytes, so the payload's length does not bound them.
const MAX_VALUES: usize = 100_000;

pub(super) struct Values<'a> {
    install: &'a Install,
    /// The properties of the class, followed by those of its ancestors.
    fields: Vec<(Asset, Property)>,
}

impl<'a> Values<'a> {
    /// Makes a decoder for the tags of an instance of `class`, which is `None` if the class cannot be found.
    pub(super) fn of(install: &'a Install, class: Option<&Asset>) -> Self {
        let classes = class.map(|class| lineage(install, class)).unwrap_or_default();
        Self { install, fields: classes.iter().flat_map(properties).collect() }
    }

    /// The property's name, with its index if it is a static array, and its value.
    pub(super) fn entry(&self, package: &Package, tag: &Tag) -> (String, Value) {
        let name = package.text(tag.name);
        let field = self.fields.iter().find(|(asset, _)| asset.name().eq_ignore_ascii_case(name));
        let is_element = tag.index > 0 || field.is_some_and(|(_, property)| property.length > 1);
        let label = if is_element { format!("{name}[{}]", tag.index) } else { name.to_owned() };
        (label, self.value(package, &tag.value, field))
    }

    fn value(&self, package: &Package, value: &TagValue, field: Option<&(Asset, Property)>) -> Value {
        let decode = |bytes: &[u8], read: &dyn Fn(&mut Payload) -> Option<Value>| {
            let install = self.install;
            let reader = package.reader_over(bytes);
            let mut payload = Payload { install, package, reader, budget: MAX_VALUES };
            read(&mut payload).filter(|_| payload.reader.rest().is_empty())
        };
        let as_declared = |bytes| decode(bytes, &|payload| payload.value(&field?.0, field?.1.kind, 0));
        match value {
            TagValue::Byte(value) => as_declared(&[*value]).filter(Value::is_string).unwrap_or(json!(value)),
            TagValue::Int(value) => json!(value),
            TagValue::Bool(value) => json!(value),
            TagValue::Float(value) => float(*value),
            TagValue::Object(object) => reference(package, *object),
            TagValue::Name(name) => json!(package.text(*name)),
            TagValue::String(text) => json!(text),
            TagValue::Vector(v) => json!({ "X": float(v.x), "Y": float(v.y), "Z": float(v.z) }),
            TagValue::Rotator(r) => json!({ "Pitch": r.pitch, "Yaw": r.yaw, "Roll": r.roll }),
            TagValue::Struct(name, bytes) => as_declared(bytes)
                .filter(Value::is_object)
                .or_else(|| decode(bytes, &|payload| payload.common_struct(package.text(*name))))
                .unwrap_or_else(|| undecoded(bytes)),
            TagValue::Array(bytes) => {
                as_declared(bytes).filter(Value::is_array).unwrap_or_else(|| undecoded(bytes))
            }
            TagValue::Other(_, bytes) => undecoded(bytes),
        }
    }
}

/// An object's path, or null.
pub(super) fn reference(package: &Package, object: ObjectRef) -> Value {
    if object.is_none() { Value::Null } else { json!(package.path(object)) }
}

fn undecoded(bytes: &[u8]) -> Value {
    json!({ "bytes": bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>() })
}

/// The untagged values inside a struct's or an array's tag.
struct Payload<'a> {
    install: &'a Install,
    package: &'a Package,
    reader: Reader<'a>,
    budget: usize,
}

impl Payload<'_> {
    /// `field` is the declaration, in whose package the operands of `kind` are references.
    fn value(&mut self, field: &Asset, kind: PropertyType, depth: usize) -> Option<Value> {
        self.budget = self.budget.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let resolve = |object| self.install.resolve(field.package(), object).ok();
        Some(match kind {
            PropertyType::Byte(values) => {
                let number: u8 = self.reader.read().ok()?;
                resolve(values).and_then(|values| enum_name(&values, number)).unwrap_or(json!(number))
            }
            PropertyType::Int => json!(self.reader.read::<i32>().ok()?),
            PropertyType::Bool => json!(self.reader.read::<u8>().ok()? != 0),
            PropertyType::Float => float(self.reader.read().ok()?),
            PropertyType::Object(_) | PropertyType::Class(..) => {
                reference(self.package, self.reader.read().ok()?)
            }
            PropertyType::Name => json!(self.package.text(self.reader.read().ok()?)),
            PropertyType::String => json!(self.reader.read::<String>().ok()?),
            PropertyType::Struct(declared) => self.members(&resolve(declared)?, depth)?,
            PropertyType::Array(element) => {
                let count = self.reader.count().ok()?;
                let (_, element) = property(field, element)?;
                (0..count).map(|_| self.value(field, element.kind, depth + 1)).collect::<Option<_>>()?
            }
            _ => return None,
        })
    }

    fn members(&mut self, declared: &Asset, depth: usize) -> Option<Value> {
        let mut members = Map::new();
        for (member, property) in lineage(self.install, declared).iter().rev().flat_map(properties) {
            let mut elements = (0..property.length).map(|_| self.value(&member, property.kind, depth + 1));
            let value =
                if property.length == 1 { elements.next()?? } else { elements.collect::<Option<_>>()? };
            members.insert(member.name().to_owned(), value);
        }
        Some(members.into())
    }

    /// Finds a struct by its name alone, for an object whose class is absent.
    fn common_struct(&mut self, name: &str) -> Option<Value> {
        let is_struct = |asset: &Asset| asset.class_name() == "Struct";
        let find = |package| self.install.find(&format!("{package}.{name}"), is_struct).ok();
        if let Some(declared) = ["Core", "Engine"].into_iter().find_map(find) {
            return self.members(&declared, 0);
        }
        // A map that lies in no install should still show where its actors are.
        let reader = &mut self.reader;
        match name.to_ascii_lowercase().as_str() {
            "vector" => named(["X", "Y", "Z"], || reader.read().ok().map(float)),
            "rotator" => named(["Pitch", "Yaw", "Roll"], || reader.read::<i32>().ok().map(Value::from)),
            "color" => named(["R", "G", "B", "A"], || reader.read::<u8>().ok().map(Value::from)),
            _ => None,
        }
    }
}

fn named<const N: usize>(names: [&str; N], mut read: impl FnMut() -> Option<Value>) -> Option<Value> {
    names.into_iter().map(|name| Some((name, read()?))).collect()
}

fn enum_name(values: &Asset, number: u8) -> Option<Value> {
    let Definition::Enum(declared) = definition(values)? else { return None };
    Some(json!(values.package().text(*declared.names.get(usize::from(number))?)))
}
