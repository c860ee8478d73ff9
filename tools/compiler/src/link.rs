//! Gives symbols and other objects their references in the package being written.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Error, Install, ObjectFlags, ObjectRef, Package, PackageWriter};

use crate::diagnostic::{Checked, Span, fail};
use crate::symbols::{Kind, SymbolId, Symbols};
use crate::types::Type;

pub(crate) struct Linker<'a> {
    pub symbols: &'a Symbols,
    pub writer: PackageWriter,
    pub install: &'a Install,
    /// The assets that the package held before its classes were added, under the same references.
    pub own_assets: Package,
    /// The packages in which an asset is looked for when its path names none.
    pub searched: Vec<Arc<Package>>,
    pub references: FxHashMap<SymbolId, ObjectRef>,
}

impl Linker<'_> {
    /// The reference to a symbol. Its export or import is added on first use.
    pub(crate) fn reference(&mut self, id: SymbolId) -> ObjectRef {
        if let Some(&known) = self.references.get(&id) {
            return known;
        }
        let symbols = self.symbols;
        let (symbol, class) = (&symbols[id], symbols.class_name(id));
        let outer = symbol.outer.filter(|&outer| symbols[outer].is_own == symbol.is_own);
        let outer = outer.map_or(ObjectRef::NONE, |outer| self.reference(outer));
        let public = ObjectFlags::LOADED | ObjectFlags::PUBLIC;
        let reference = match &symbol.kind {
            _ if !symbol.is_own => self.writer.import("Core", class, outer, &symbol.name),
            Kind::Class(class) => {
                let native = if class.is_native { ObjectFlags::NATIVE } else { ObjectFlags::empty() };
                self.writer.export(
                    ObjectRef::NONE,
                    outer,
                    &symbol.name,
                    public | ObjectFlags::STANDALONE | native,
                )
            }
            kind => {
                let flags = if matches!(kind, Kind::Const(_)) { ObjectFlags::LOADED } else { public };
                let class = self.writer.import_class("Core", class);
                self.writer.export(class, outer, &symbol.name, flags)
            }
        };
        self.references.insert(id, reference);
        reference
    }

    pub(crate) fn optional(&mut self, id: Option<SymbolId>) -> ObjectRef {
        id.map_or(ObjectRef::NONE, |id| self.reference(id))
    }

    /// The object that `Class'Path'` names, and its type.
    pub(crate) fn object(
        &mut self,
        scope: SymbolId,
        class: SymbolId,
        path: &str,
        span: Span,
    ) -> Checked<(ObjectRef, Type)> {
        let symbols = self.symbols;
        if path.eq_ignore_ascii_case("None") {
            return Ok((ObjectRef::NONE, Type::None));
        }
        let could_be = |kind| symbols.core_class(kind).is_some_and(|kind| symbols.extends(kind, class));
        if let Some(found) = could_be("Class").then(|| symbols.find_class(scope, path)).flatten() {
            return Ok((self.reference(found), Type::Class(found)));
        }
        let is_declared = |kind: &Kind| matches!(kind, Kind::Enum(_) | Kind::Struct(_));
        if let Some(found) =
            symbols.find_type(scope, path, is_declared).filter(|&id| could_be(symbols.class_name(id)))
        {
            return Ok((self.reference(found), Type::Object(class)));
        }
        match self.asset(scope, class, path) {
            Ok(Some(found)) => Ok((found, Type::Object(class))),
            Ok(None) if symbols.core_class("Class") == Some(class) => {
                fail(span, symbols.no_such("Class", path))
            }
            Ok(None) => fail(span, format!("there is no {} `{path}`", symbols[class].name)),
            Err(cause) => fail(span, format!("there is no {} `{path}`: {cause}", symbols[class].name)),
        }
    }

    /// Finds an asset of a class by its path, `[Package.][Group.]Name`, and imports it if needed.
    fn asset(&mut self, scope: SymbolId, class: SymbolId, path: &str) -> Result<Option<ObjectRef>, Error> {
        let symbols = self.symbols;
        let find = |package: &Package, path: &[&str]| {
            let is_of_class = |index| {
                let name = package.class_name(ObjectRef::from_export(index));
                !package.exports()[index].is_class()
                    && symbols.find_class(scope, name).is_some_and(|found| symbols.extends(found, class))
            };
            package.find(path, is_of_class).map(ObjectRef::from_export)
        };
        let parts: Vec<&str> = path.split('.').collect();
        let is_in = |package: &Package| parts.len() > 1 && parts[0].eq_ignore_ascii_case(package.name());
        if is_in(&self.own_assets) {
            return Ok(find(&self.own_assets, &parts[1..]));
        }
        let named = (parts.len() > 1).then(|| self.install.package(parts[0]));
        if let Some(Ok(package)) = &named
            && let Some(found) = find(package, &parts[1..])
        {
            return Ok(Some(self.writer.import_from(package, found)));
        }
        // The first part did not lead to the asset as a package, so it is tried as a group.
        let is_grouped = |package: &Package, found| package.enclosing(found).count() >= parts.len();
        let search = |package: &Package| find(package, &parts).filter(|&found| is_grouped(package, found));
        if let Some(found) = search(&self.own_assets) {
            return Ok(Some(found));
        }
        match self.searched.iter().find_map(|package| Some((package.clone(), search(package)?))) {
            Some((package, found)) => Ok(Some(self.writer.import_from(&package, found))),
            None => named.transpose().map(|_| None),
        }
    }
}
