//! The objects that exports become, and finding one by its path.

use std::sync::Arc;

use wandwork_package::{Asset, Error, ObjectRef, Package};
use wandwork_script_format::DefinitionKind;

use super::{Linked, Target};
use crate::heap::{Object, Origin};
use crate::model::{ExportKey, PackageId};
use crate::{ClassId, Name, Obj, Vm};

impl Vm {
    /// The object that a reference of this package resolves to. It is None if the object or its class is
    /// absent, or if only the editor loads the object.
    pub fn object_at(&mut self, package: &Arc<Package>, reference: ObjectRef) -> Obj {
        let package = self.package_id(package);
        self.link_object(package, reference)
    }

    pub(crate) fn link_object(&mut self, package: PackageId, reference: ObjectRef) -> Obj {
        match self.target(package, reference) {
            Target::Nothing => Obj::NONE,
            Target::Intrinsic(object) => object,
            Target::Export(key) => self.stored_object(key),
        }
    }

    fn stored_object(&mut self, key: ExportKey) -> Obj {
        let linked = self.link_once(key, |vm| {
            let export = *vm.export(key);
            if export.is_vacant() || export.flags.is_editor_only() && !export.is_class() {
                return None;
            }
            let class =
                if export.is_class() { ClassId::CLASS } else { vm.link_class(key.package, export.class)? };
            let (name, dispatch) = (vm.link_name(key.package, export.name), vm.classes[class].dispatch);
            vm.reserve_number(class, name);
            let origin = Origin::Stored { key, loaded: false };
            Some(Linked::Object(vm.objects.add(Object {
                class,
                dispatch,
                name,
                origin,
                ..Object::default()
            })))
        });
        match linked {
            Linked::Object(object) if !self.objects.get(object).pending_kill => object,
            _ => Obj::NONE,
        }
    }

    /// Redirects later references to this export to `object`.
    pub fn redirect_export(&mut self, package: &Arc<Package>, export: ObjectRef, object: Obj) {
        let package = self.package_id(package);
        if let Some(key) = self.link_key(package, export).filter(|key| key.package == package) {
            *self.linked(key) = Linked::Object(object);
        }
    }

    /// The exports of a package whose objects have been destroyed.
    pub(crate) fn destroyed_exports(&self, package: PackageId) -> impl Iterator<Item = usize> {
        let exports = self.linker.packages[package].exports.iter().enumerate();
        exports
            .filter(
                |(_, linked)| matches!(linked, Linked::Object(object) if self.objects.get(*object).pending_kill),
            )
            .map(|(index, _)| index)
    }

    /// Advances the class's counter past the number in `name`, so that no new object gets the same name.
    fn reserve_number(&mut self, class: ClassId, name: Name) {
        let (class, name) = (&mut self.classes[class], self.names.text(name));
        let number = name.get(self.names.text(class.name).len()..).and_then(|rest| rest.parse::<u32>().ok());
        class.next_number = class.next_number.max(number.map_or(0, |number| number.saturating_add(1)));
    }

    /// The object named `Package.[Group.]Name` that is of this class.
    pub fn find_object(&mut self, path: &str, class: ClassId) -> Result<Obj, Error> {
        if let Some(found) = self.intrinsic_class(path).filter(|_| self.derives(ClassId::CLASS, class)) {
            return Ok(self.classes[found].object);
        }
        let install = self.install.clone();
        let mut rejected = Vec::new();
        loop {
            let is_object = |asset: &Asset| {
                matches!(
                    DefinitionKind::of(asset.class_name()),
                    None | Some(DefinitionKind::Class | DefinitionKind::Enum)
                )
            };
            let asset = install.find(path, |asset| is_object(asset) && !rejected.contains(&asset.index()))?;
            let object = self.object_at(asset.package(), asset.reference());
            if self.is_a(object, class) {
                return Ok(object);
            }
            rejected.push(asset.index());
        }
    }
}
