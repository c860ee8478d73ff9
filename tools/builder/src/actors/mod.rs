//! Actors as a map describes them, and as they are written.

mod class;
mod defaults;
mod encode;
mod value;

use std::rc::Rc;

use glam::{DAffine3, DVec3, Vec3};
use wandwork_package::{ObjectFlags, ObjectHeader, ObjectRef, Rotator, StoredFrame, Tag};

pub(crate) use self::class::{Class, Classes, Field, Type};
pub(crate) use self::encode::Encoder;
pub use self::value::Value;
use crate::Brush;
use crate::error::Outcome;
use crate::geometry::Role;

/// An actor in a [`Map`](crate::Map). Its properties are checked against its class when the map is built.
#[derive(Debug, Clone)]
pub struct Actor {
    pub(crate) class: String,
    pub(crate) name: String,
    pub(crate) location: Vec3,
    pub(crate) rotation: Option<Rotator>,
    pub(crate) brushes: Vec<(Brush, Role)>,
    /// The transform from the actor's brushes to where they are lit, if that is not given by its location,
    /// rotation and `PrePivot`.
    pub(crate) lit_at: Option<DAffine3>,
    pub(crate) properties: Vec<(String, Value)>,
}

impl Actor {
    /// Sets a property, or with `Name[3]` an element of a static array.
    pub fn set(&mut self, property: &str, value: impl Into<Value>) -> &mut Self {
        self.properties.push((property.to_owned(), value.into()));
        self
    }

    /// Names the actor. By default it has its class's name and a number from 0, such as `Light3`.
    pub fn named(&mut self, name: &str) -> &mut Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Sets the actor's `Rotation`.
    pub fn turned(&mut self, rotation: Rotator) -> &mut Self {
        self.rotation = Some(rotation);
        self
    }

    /// Adds a solid to the actor's `Brush`, as a mover needs. The brush's origin is the actor's location.
    pub fn add(&mut self, brush: Brush) -> &mut Self {
        let role = Role::of_solid(&brush, Role::Structure { solid: true });
        self.brushes.push((brush, role));
        self
    }

    /// Carves a hollow in the actor's `Brush`.
    pub fn subtract(&mut self, brush: Brush) -> &mut Self {
        self.brushes.push((brush, Role::Structure { solid: false }));
        self
    }

    /// The vector that a property was last set to, or else zero.
    pub(crate) fn vector(&self, property: &str) -> DVec3 {
        fn last<'a>(values: &'a [(String, Value)], name: &str) -> Option<&'a Value> {
            values.iter().rfind(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        }
        let Some(Value::Members(members)) = last(&self.properties, property) else {
            return DVec3::ZERO;
        };
        DVec3::from(["X", "Y", "Z"].map(|axis| match last(members, axis) {
            Some(&Value::Number(number)) => number,
            _ => 0.0,
        }))
    }
}

/// An actor that has been given its export in the package.
pub(crate) struct Placed<'a> {
    pub actor: &'a Actor,
    pub class: Rc<Class>,
    pub object: ObjectRef,
    class_import: ObjectRef,
    tags: Vec<Tag>,
}

impl<'a> Placed<'a> {
    pub(crate) fn new(actor: &'a Actor, encoder: &mut Encoder) -> Outcome<Self> {
        let class = encoder.classes.named(&actor.class)?;
        if !class.is("Actor") {
            return Err(format!("{} is not a class of actor", class.asset.path()).into());
        }
        if !actor.location.is_finite() {
            return Err("its location is not a number".into());
        }
        let class_import = encoder.import(&class.asset);
        let flags = ObjectFlags::LOADED | ObjectFlags::TRANSACTIONAL | ObjectFlags::HAS_FRAME;
        let object = encoder.export(class_import, &actor.name, flags)?;
        Ok(Self { actor, class, object, class_import, tags: Vec::new() })
    }

    /// Sets what the editor sets on placing an actor, and then what the map asks for.
    pub(crate) fn describe(&mut self, level: &str, encoder: &mut Encoder) -> Outcome<()> {
        self.set_if_unset("Level", level, encoder)?;
        self.set_if_unset("Tag", self.class.asset.name().to_owned(), encoder)?;
        self.set("Location", &self.actor.location.into(), encoder)?;
        if let Some(rotation) = self.actor.rotation {
            self.set("Rotation", &rotation.into(), encoder)?;
        }
        self.actor.properties.iter().try_for_each(|(place, value)| self.set(place, value, encoder))
    }

    pub(crate) fn set(&mut self, place: &str, value: &Value, encoder: &mut Encoder) -> Outcome<()> {
        let tag = encoder.tag(&self.class, place, value).map_err(|cause| format!("{place}: {cause}"))?;
        self.tags.retain(|known| (known.name, known.index) != (tag.name, tag.index));
        self.tags.push(tag);
        Ok(())
    }

    /// Sets a property, unless the class lacks it or the map has set it.
    pub(crate) fn set_if_unset(
        &mut self,
        name: &str,
        value: impl Into<Value>,
        encoder: &mut Encoder,
    ) -> Outcome<()> {
        let is_given = self.actor.properties.iter().any(|(given, _)| given.eq_ignore_ascii_case(name));
        if is_given || self.class.property(name).is_none() {
            Ok(())
        } else {
            self.set(name, &value.into(), encoder)
        }
    }

    /// The value of a numeric or bool property: the actor's own, or else its class's default.
    pub(crate) fn number(&self, name: &str, encoder: &mut Encoder) -> f64 {
        let index = encoder.writer.name(name);
        let own = self.tags.iter().find(|tag| tag.name == index);
        own.map_or_else(|| self.class.default_number(name), |tag| class::number(&tag.value))
    }

    pub(crate) fn write(self, encoder: &mut Encoder) {
        let mut body = encoder.writer.body();
        body.object_header(&ObjectHeader {
            frame: Some(StoredFrame::at_rest(self.class_import)),
            tags: self.tags,
        });
        encoder.writer.set_body(self.object, body);
    }
}
