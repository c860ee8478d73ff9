//! Reads a class's defaults back into values, which is needed when only some members of a struct are set.

use std::sync::Arc;

use wandwork_package::{Install, Malformed, ObjectRef, Package, Reader, TagValue};

use super::{Class, Field, Type, Value};

impl Class {
    /// The default of one element of a struct property. It is zero if no class sets it, or if it is damaged.
    pub(crate) fn default_struct(&self, field: &Field, index: u32, install: &Install) -> Value {
        let decoded = self.default_tag(&field.name, index).and_then(|(class, value)| match value {
            TagValue::Struct(_, bytes) => {
                let decoder = Decoder { package: class.package(), install };
                decoder.untagged(&field.kind, &mut class.package().reader_over(bytes)).ok()
            }
            &TagValue::Vector(vector) => Some(vector.into()),
            &TagValue::Rotator(rotator) => Some(rotator.into()),
            _ => None,
        });
        decoded.unwrap_or_else(|| field.kind.zero())
    }
}

struct Decoder<'a> {
    package: &'a Arc<Package>,
    install: &'a Install,
}

impl Decoder<'_> {
    fn untagged(&self, kind: &Type, reader: &mut Reader) -> Result<Value, Malformed> {
        Ok(match kind {
            Type::Byte(_) => reader.read::<u8>()?.into(),
            Type::Int => reader.read::<i32>()?.into(),
            Type::Bool => (reader.read::<u8>()? != 0).into(),
            Type::Float => reader.read::<f32>()?.into(),
            Type::Object => {
                let object: ObjectRef = reader.read()?;
                self.install.resolve(self.package, object).map_or_else(|_| kind.zero(), Value::Asset)
            }
            Type::Name => self.package.text(reader.read()?).into(),
            Type::String => reader.read::<String>()?.into(),
            Type::Struct(_, fields) => {
                let member = |field: &Field| Ok((field.name.clone(), self.member(field, reader)?));
                Value::Members(fields.iter().map(member).collect::<Result<_, _>>()?)
            }
            Type::Array(kind) => self.elements(kind, reader.count()?, reader)?,
        })
    }

    fn member(&self, field: &Field, reader: &mut Reader) -> Result<Value, Malformed> {
        match field.length {
            1 => self.untagged(&field.kind, reader),
            length => self.elements(&field.kind, length, reader),
        }
    }

    fn elements(&self, kind: &Type, count: usize, reader: &mut Reader) -> Result<Value, Malformed> {
        (0..count).map(|_| self.untagged(kind, reader)).collect::<Result<_, _>>().map(Value::Elements)
    }
}
