//! Replacing some classes of a compiled package, or adding to it, while all the rest stays as it is stored.
//!
//! The package is loaded like any other, and the symbols of the replaced classes are retired and declared again. Each
//! new definition takes the export slot of its namesake, so the bytecode of the other classes stays valid.

mod dependents;

use std::sync::Arc;

use wandwork_package::{Install, ObjectRef, Package, PackageWriter};
use wandwork_script_format::{DefinitionKind, class_of};

use crate::Compiler;
use crate::declare::Unit;
use crate::diagnostic::Problem;
use crate::link::Linker;
use crate::symbols::{SymbolId, Symbols};
use crate::syntax::tree;

impl<'a> Compiler<'a> {
    /// Starts a new version of `base`, in that package's format. Each class or imported asset replaces the one of its
    /// name, or is added. Nothing else of `base` is compiled or decoded again, so it needs no source text.
    pub fn revising(base: &Arc<Package>, install: &'a Install) -> Self {
        Self {
            writer: PackageWriter::revising(base),
            base: Some(base.clone()),
            ..Self::new(base.name(), install)
        }
    }
}

/// Hides the stored classes that the sources declare again.
pub(crate) fn retire_classes<'s>(
    symbols: &mut Symbols,
    package: SymbolId,
    trees: impl Iterator<Item = &'s tree::Class<'s>>,
) {
    for tree in trees {
        for class in symbols.declared(package, tree.name.text).to_vec() {
            symbols.retire(class);
        }
    }
}

/// Gives each stored symbol within `scope` its export, where the linker would otherwise import it.
pub(crate) fn refer_to_kept(linker: &mut Linker, base: &Package, scope: SymbolId, outer: ObjectRef) {
    let symbols = linker.symbols;
    for &id in symbols[scope].children.iter().filter(|&&id| !symbols[id].is_own) {
        let mut named =
            base.exports_named(&symbols[id].name).iter().map(|&index| ObjectRef::from_export(index));
        let is_definition = |export| DefinitionKind::of(base.class_name(export)).is_some();
        if let Some(export) = named.find(|&export| base.outer(export) == outer && is_definition(export)) {
            linker.references.insert(id, export);
            refer_to_kept(linker, base, id, export);
        }
    }
}

/// Removes the definitions that the replaced classes no longer have, and reports each change that a kept class could
/// not survive.
pub(crate) fn finish(linker: &mut Linker, base: &Package, units: &mut [Unit]) {
    let classes: Vec<ObjectRef> = units.iter().map(|unit| linker.reference(unit.class)).collect();
    for index in 0..base.exports().len() {
        let export = ObjectRef::from_export(index);
        if class_of(base, export).is_some_and(|class| classes.contains(&class))
            && DefinitionKind::of(base.class_name(export)).is_some()
            && !linker.writer.is_revised(index)
        {
            linker.writer.vacate(export);
        }
    }
    // The caller has read this writer's package before, so it is known to be readable.
    let Ok(revised) = Package::parse(base.file(), linker.writer.clone().finish()) else { return };
    for (class, message) in dependents::broken(base, &revised, &classes) {
        if let Some(unit) = classes.iter().position(|&own| own == class).map(|place| &mut units[place]) {
            unit.problems.push(Problem::new(unit.tree.name.span, message));
        }
    }
}
