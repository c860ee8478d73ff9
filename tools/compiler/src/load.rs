//! Turns the install's script packages into symbols.

use std::sync::Arc;

use wandwork_package::{Error, Install, ObjectFlags, ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind, Links, PropertyType};

use crate::intrinsic::add_intrinsic_classes;
use crate::symbols::{Class, Function, Kind, State, SymbolId, Symbols, Variable};
use crate::types::Type;

/// The install's script packages, `Core` and `Engine` first, without the one being compiled and those that
/// import it. Packages that cannot be read are noted in `unreadable`.
pub(crate) fn script_packages(
    install: &Install,
    own: &str,
    unreadable: &mut Vec<Error>,
) -> Vec<Arc<Package>> {
    let mut names = vec!["core".to_owned(), "engine".to_owned()];
    for name in install.names_with_extension("u").iter().map(|name| name.to_lowercase()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let builds_on_own = |package: &Package| {
        let mut files = package.imports().iter().filter(|import| import.outer.is_none());
        files.any(|import| package.text(import.name).eq_ignore_ascii_case(own))
    };
    let mut packages = Vec::new();
    for name in names.iter().filter(|name| !name.eq_ignore_ascii_case(own)) {
        match install.package(name) {
            Ok(package) if builds_on_own(&package) => {}
            Ok(package) => packages.push(package),
            Err(Error::AbsentPackage(_)) => {}
            Err(error) => unreadable.push(error),
        }
    }
    packages
}

pub(crate) fn load(symbols: &mut Symbols, packages: &[Arc<Package>], unreadable: &mut Vec<Error>) {
    let mut loaded: Vec<Loader> = packages.iter().map(Loader::new).collect();
    for loader in &mut loaded {
        let root = symbols.package(loader.package.name());
        for index in (0..loader.ids.len()).filter(|&index| loader.package.exports()[index].is_class()) {
            if let Err(error) = loader.add(symbols, root, index) {
                unreadable.push(error);
            }
        }
    }
    add_intrinsic_classes(symbols);
    for loader in &loaded {
        loader.link(symbols);
    }
}

struct Loader<'p> {
    package: &'p Arc<Package>,
    /// The symbol of each export, by its index.
    ids: Vec<Option<SymbolId>>,
    /// This list and the next two hold the references that `link` resolves once every package has been added.
    parents: Vec<(SymbolId, ObjectRef)>,
    outer_classes: Vec<(SymbolId, ObjectRef)>,
    variables: Vec<(SymbolId, PropertyType)>,
}

impl<'p> Loader<'p> {
    fn new(package: &'p Arc<Package>) -> Self {
        let ids = vec![None; package.exports().len()];
        Self { package, ids, parents: Vec::new(), outer_classes: Vec::new(), variables: Vec::new() }
    }

    fn read(&self, index: usize) -> Result<Definition, Error> {
        let kind = DefinitionKind::of(self.package.class_name(ObjectRef::from_export(index)));
        self.package.decode(index, |reader| {
            let kind = kind.ok_or_else(|| reader.malformed("it is no part of a class"))?;
            Definition::read_export(kind, self.package.exports()[index].flags, reader)
        })
    }

    /// Adds the symbols of an export and of all that is inside it. Returns the export's next sibling.
    fn add(&mut self, symbols: &mut Symbols, outer: SymbolId, index: usize) -> Result<ObjectRef, Error> {
        let (package, this) = (self.package, ObjectRef::from_export(index));
        let definition = self.read(index)?;
        let (kind, links) = self.kind(&definition, package.exports()[index].flags);
        let key = match &definition {
            Definition::Function(function) => package.text(function.body.friendly_name),
            _ => package.object_name(this),
        };
        let id = symbols.add(outer, key, false, kind);
        symbols[id].name = package.object_name(this).to_owned();
        self.ids[index] = Some(id);
        match &definition {
            Definition::Property(property) => self.variables.push((id, property.kind)),
            Definition::Class(class) => self.outer_classes.push((id, class.within)),
            _ => {}
        }
        if !matches!(definition, Definition::Function(_)) {
            self.parents.push((id, links.parent));
        }
        let mut next = definition.body().map_or(ObjectRef::NONE, |body| body.children);
        // A damaged chain of children could loop or leave its scope. The two tests end it in either case.
        while let Some(child) =
            next.export().filter(|&i| self.ids[i].is_none() && package.outer(next) == this)
        {
            next = self.add(symbols, id, child)?;
        }
        Ok(links.next)
    }

    fn kind(&self, definition: &Definition, object_flags: ObjectFlags) -> (Kind, Links) {
        let text = |&name| self.package.text(name).to_owned();
        match definition {
            Definition::TextBuffer(_) => (Kind::Const(String::new()), Links::default()),
            Definition::Const(stored) => (Kind::Const(stored.text.clone()), stored.links),
            Definition::Enum(stored) => (Kind::Enum(stored.names.iter().map(text).collect()), stored.links),
            Definition::Struct(stored) => (Kind::Struct(None), stored.links),
            Definition::Property(stored) => {
                let length = stored.length.max(1) as usize;
                (
                    Kind::Variable(Variable { length, flags: stored.flags, ..Variable::default() }),
                    stored.links,
                )
            }
            Definition::Function(stored) => {
                let (native_index, precedence) = (stored.native_index, stored.precedence);
                (
                    Kind::Function(Function { flags: stored.flags, native_index, precedence }),
                    stored.body.links,
                )
            }
            Definition::State(stored) => {
                let state = State { flags: stored.flags, probe_mask: stored.probe_mask, ignored: 0 };
                (Kind::State(state), stored.body.links)
            }
            Definition::Class(stored) => {
                let class = Class {
                    flags: stored.flags,
                    is_native: object_flags.contains(ObjectFlags::NATIVE),
                    config_name: stored.config_name.as_ref().map(text),
                    probe_mask: stored.state.probe_mask,
                    stored_defaults: Some((self.package.clone(), stored.defaults.clone())),
                    ..Class::default()
                };
                (Kind::Class(Box::new(class)), stored.state.body.links)
            }
        }
    }

    fn link(&self, symbols: &mut Symbols) {
        for &(id, parent) in &self.parents {
            symbols[id].parent = self.resolve(symbols, parent);
        }
        for &(id, within) in &self.outer_classes {
            let within = self.resolve(symbols, within);
            if let Kind::Class(class) = &mut symbols[id].kind {
                class.within = within;
            }
        }
        for &(id, stored) in &self.variables {
            let ty = self.resolve_type(symbols, stored).unwrap_or(Type::Pointer);
            if let Kind::Variable(variable) = &mut symbols[id].kind {
                variable.ty = ty;
            }
        }
    }

    /// The symbol that a reference means. A class that no package holds becomes an empty subclass of
    /// `Object`.
    fn resolve(&self, symbols: &mut Symbols, object: ObjectRef) -> Option<SymbolId> {
        if object.import().is_none() {
            return self.ids[object.export()?];
        }
        let (name, outer) = (self.package.object_name(object), self.package.outer(object));
        if outer.is_none() {
            return Some(symbols.package(name));
        }
        let (outer, class) = (self.resolve(symbols, outer)?, self.package.class_name(object));
        let same_kind = |id: &&SymbolId| symbols.class_name(**id).eq_ignore_ascii_case(class);
        let found = symbols.declared(outer, name).iter().find(same_kind).copied();
        if found.is_some() || !class.eq_ignore_ascii_case("Class") {
            return found;
        }
        let opaque = symbols.add(outer, name, false, Kind::Class(Box::default()));
        symbols[opaque].parent = symbols.core_class("Object");
        Some(opaque)
    }

    fn resolve_type(&self, symbols: &mut Symbols, stored: PropertyType) -> Option<Type> {
        Some(match stored {
            PropertyType::Byte(values) => Type::Byte(self.resolve(symbols, values)),
            PropertyType::Int => Type::Int,
            PropertyType::Bool => Type::Bool,
            PropertyType::Float => Type::Float,
            PropertyType::Name => Type::Name,
            PropertyType::String | PropertyType::FixedString(_) => Type::String,
            PropertyType::Object(class) => Type::Object(self.resolve(symbols, class)?),
            PropertyType::Class(_, ancestor) => Type::Class(self.resolve(symbols, ancestor)?),
            PropertyType::Struct(members) => Type::Struct(self.resolve(symbols, members)?),
            PropertyType::Array(element) => match self.read(element.export()?).ok()? {
                Definition::Property(element) if !matches!(element.kind, PropertyType::Array(_)) => {
                    Type::Array(Box::new(self.resolve_type(symbols, element.kind)?))
                }
                _ => return None,
            },
            PropertyType::FixedArray(..) | PropertyType::Map(..) | PropertyType::Pointer => return None,
        })
    }
}
