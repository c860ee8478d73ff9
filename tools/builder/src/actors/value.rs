//! The values that properties are given.

use glam::Vec3;
use wandwork_package::{Asset, Rotator};

/// A property's value. What it means depends on how the property is declared.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A value for a float. A whole number that is in range also suits a byte, an enum or an int.
    Number(f64),
    /// A value for a bool.
    Bool(bool),
    /// A string, a name, the name of an enum's value, or an object given as `None`, an actor's name or
    /// `Package.Name`.
    Text(String),
    /// A struct's members by name. Those left out are zero.
    Members(Vec<(String, Value)>),
    /// The elements of a dynamic array, or of a static array within a struct.
    Elements(Vec<Value>),
    /// An exact object, for when its path might name several.
    Asset(Asset),
}

impl Value {
    /// A struct's value, from its members' names and values.
    pub fn members<'a>(members: impl IntoIterator<Item = (&'a str, impl Into<Self>)>) -> Self {
        Self::Members(members.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect())
    }
}

macro_rules! conversions {
    ($($type:ty => $convert:expr),+ $(,)?) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                ($convert)(value)
            }
        }
    )+};
}

conversions! {
    u8 => |number: u8| Value::Number(number.into()),
    i32 => |number: i32| Value::Number(number.into()),
    f32 => |number: f32| Value::Number(number.into()),
    f64 => Value::Number,
    bool => Value::Bool,
    &str => |text: &str| Value::Text(text.to_owned()),
    String => Value::Text,
    Vec<Value> => Value::Elements,
    [f32; 3] => |parts: [f32; 3]| Value::members(["X", "Y", "Z"].into_iter().zip(parts)),
    Vec3 => |vector: Vec3| Value::from(vector.to_array()),
    Rotator => |rotator: Rotator| Value::members(["Pitch", "Yaw", "Roll"].into_iter().zip(rotator.to_array())),
}
