//! Reads from the install what a class declares.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Install, ObjectRef, Stored, TagValue};
use wandwork_script_format::{self as format, DefinitionKind, Links, Property, PropertyType};

use crate::error::Outcome;

/// The limits that stop at definitions which refer to themselves. They are far above any real package.
const MAX_DEPTH: usize = 64;
const MAX_FIELDS: usize = 65536;

#[derive(Clone)]
pub(crate) enum Type {
    /// A byte, with the names of its enum's values if it has one.
    Byte(Vec<String>),
    Int,
    Bool,
    Float,
    Object,
    Name,
    String,
    Struct(String, Vec<Field>),
    Array(Box<Type>),
}

#[derive(Clone)]
pub(crate) struct Field {
    pub name: String,
    pub length: usize,
    pub kind: Type,
}

/// A class, with all that it inherits.
pub(crate) struct Class {
    pub asset: Asset,
    parent: Option<Rc<Class>>,
    /// The properties that this class itself declares, by lower-case name.
    properties: FxHashMap<String, Asset>,
    /// The defaults that this class itself sets, by lower-case name and element.
    defaults: FxHashMap<(String, u32), TagValue>,
}

impl Class {
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    pub(crate) fn is(&self, ancestor: &str) -> bool {
        self.lineage().any(|class| class.asset.name().eq_ignore_ascii_case(ancestor))
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Asset> {
        let name = name.to_ascii_lowercase();
        self.lineage().find_map(|class| class.properties.get(&name))
    }

    /// The default of a numeric or bool property, or zero if no class sets it.
    pub(crate) fn default_number(&self, name: &str) -> f64 {
        self.default_tag(name, 0).map_or(0.0, |(_, value)| number(value))
    }

    /// The default of one element of a property, and the class that sets it.
    pub(super) fn default_tag(&self, name: &str, index: u32) -> Option<(&Asset, &TagValue)> {
        let key = (name.to_ascii_lowercase(), index);
        self.lineage().find_map(|class| Some((&class.asset, class.defaults.get(&key)?)))
    }
}

pub(crate) fn number(value: &TagValue) -> f64 {
    match *value {
        TagValue::Byte(byte) => byte.into(),
        TagValue::Int(int) => int.into(),
        TagValue::Bool(flag) => u8::from(flag).into(),
        TagValue::Float(float) => float.into(),
        _ => 0.0,
    }
}

pub(crate) struct Classes<'a> {
    install: &'a Install,
    classes: FxHashMap<Asset, Rc<Class>>,
    fields: FxHashMap<Asset, Rc<Field>>,
    fields_left: usize,
}

impl<'a> Classes<'a> {
    pub(crate) fn new(install: &'a Install) -> Self {
        Self { install, classes: FxHashMap::default(), fields: FxHashMap::default(), fields_left: MAX_FIELDS }
    }

    /// The class `Package.Name`. A class with no package is taken from `Engine`.
    pub(crate) fn named(&mut self, path: &str) -> Outcome<Rc<Class>> {
        let path = if path.contains('.') { path.to_owned() } else { format!("Engine.{path}") };
        self.class(self.install.find(&path, |asset| asset.export().is_class())?, 0)
    }

    fn class(&mut self, asset: Asset, depth: usize) -> Outcome<Rc<Class>> {
        if let Some(class) = self.classes.get(&asset) {
            return Ok(class.clone());
        }
        let stored: format::Class = asset.decode(|reader| reader.read())?;
        let parent = match stored.state.body.links.parent {
            ObjectRef::NONE => None,
            parent => Some(self.class(self.follow(&asset, parent, depth)?, depth + 1)?),
        };
        let own = self.properties(&asset, stored.state.body.children)?;
        let class = Rc::new(Class {
            properties: own
                .into_iter()
                .map(|property| (property.name().to_ascii_lowercase(), property))
                .collect(),
            defaults: stored
                .defaults
                .into_iter()
                .map(|tag| ((asset.package().text(tag.name).to_ascii_lowercase(), tag.index), tag.value))
                .collect(),
            asset: asset.clone(),
            parent,
        });
        self.classes.insert(asset, class.clone());
        Ok(class)
    }

    pub(crate) fn field(&mut self, property: &Asset) -> Outcome<Rc<Field>> {
        if !self.fields.contains_key(property) {
            let field = Rc::new(self.read_field(property, 0)?);
            self.fields.insert(property.clone(), field);
        }
        Ok(self.fields[property].clone())
    }

    fn follow(&self, from: &Asset, object: ObjectRef, depth: usize) -> Outcome<Asset> {
        if depth > MAX_DEPTH {
            return Err(format!("{} is nested more than {MAX_DEPTH} deep", from.path()).into());
        }
        Ok(self.install.resolve(from.package(), object)?)
    }

    /// The properties among a scope's own definitions, in the order of their declaration.
    fn properties(&self, scope: &Asset, mut next: ObjectRef) -> Outcome<Vec<Asset>> {
        let mut properties = Vec::new();
        for _ in 0..=scope.package().exports().len() {
            if next.is_none() {
                return Ok(properties);
            }
            let child = self.follow(scope, next, 0)?;
            next = body::<Links>(&child)?.next;
            if property_type(&child).is_some() {
                properties.push(child);
            }
        }
        Err(format!("the definitions of {} form a loop", scope.path()).into())
    }

    fn read_field(&mut self, asset: &Asset, depth: usize) -> Outcome<Field> {
        self.fields_left = self.fields_left.checked_sub(1).ok_or("the structs have too many members")?;
        let blank = property_type(asset).ok_or_else(|| format!("{} is not a property", asset.path()))?;
        let property = asset.decode(|reader| {
            reader.object_header(asset.export().flags)?;
            Property::read(blank, reader)
        })?;
        let kind = match property.kind {
            PropertyType::Byte(ObjectRef::NONE) => Type::Byte(Vec::new()),
            PropertyType::Byte(names) => {
                let names = self.follow(asset, names, depth)?;
                Type::Byte(
                    body::<format::Enum>(&names)?
                        .names
                        .iter()
                        .map(|&name| names.package().text(name).to_owned())
                        .collect(),
                )
            }
            PropertyType::Int => Type::Int,
            PropertyType::Bool => Type::Bool,
            PropertyType::Float => Type::Float,
            PropertyType::Object(_) | PropertyType::Class(..) => Type::Object,
            PropertyType::Name => Type::Name,
            PropertyType::String => Type::String,
            PropertyType::Struct(declared) => {
                let declared = self.follow(asset, declared, depth)?;
                Type::Struct(declared.name().to_owned(), self.members(&declared, depth + 1)?)
            }
            PropertyType::Array(inner) => {
                Type::Array(Box::new(self.read_field(&self.follow(asset, inner, depth)?, depth + 1)?.kind))
            }
            other => return Err(format!("a {} cannot be set", other.class_name()).into()),
        };
        Ok(Field {
            name: asset.name().to_owned(),
            length: property.length.clamp(1, u16::MAX.into()) as usize,
            kind,
        })
    }

    fn members(&mut self, declared: &Asset, depth: usize) -> Outcome<Vec<Field>> {
        let stored: format::Struct = body(declared)?;
        let mut members = match stored.links.parent {
            ObjectRef::NONE => Vec::new(),
            parent => self.members(&self.follow(declared, parent, depth)?, depth + 1)?,
        };
        for property in self.properties(declared, stored.children)? {
            members.push(self.read_field(&property, depth)?);
        }
        Ok(members)
    }
}

fn property_type(asset: &Asset) -> Option<PropertyType> {
    if let DefinitionKind::Property(kind) = DefinitionKind::of(asset.class_name())? {
        Some(kind)
    } else {
        None
    }
}

/// Reads a `T` from the start of a definition, after its tags. Any further bytes are ignored.
fn body<T: Stored>(asset: &Asset) -> Outcome<T> {
    Ok(asset.decode(|reader| reader.object_header(asset.export().flags).and_then(|_| reader.read()))?)
}
