//! Reading back what a [`Saver`](super::Saver) wrote, or retail's engine.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Package, StoredFrame};

use super::{Manifest, Outer, image};
use crate::heap::{Origin, Position};
use crate::model::{Key, PackageId};
use crate::{Host, Obj, Vm};

impl Vm {
    /// Brings to life what was saved in a package, before the host takes any of it over. `object_at` finds each.
    /// [`expect_layouts`](Self::expect_layouts) comes first, unless the scripts cannot have changed.
    pub fn restore(&mut self, package: &Arc<Package>, manifest: &Manifest) {
        let id = self.package_id(package);
        for saved in &manifest.classes {
            let Some(class) = self.link_class(id, ObjectRef(saved.class)) else { continue };
            let defaults = self.defaults(class);
            overwrite(self, defaults, package, ObjectRef(saved.changes));
            self.classes[class].next_number = self.classes[class].next_number.max(saved.next_number);
        }
        for &[target, changes] in &manifest.patches {
            let object = self.link_object(id, ObjectRef(target));
            self.load(object);
            overwrite(self, object, package, ObjectRef(changes));
            self.link_key(id, ObjectRef(changes)).into_iter().for_each(|key| self.read_frame(object, key));
        }
        for (export, texts) in &manifest.texts {
            let key = self.link_key(id, ObjectRef(*export));
            self.config.stock_texts.extend(key.map(|key| (key, texts.clone())));
        }
        let is_foreign = manifest.language.as_ref().is_some_and(|language| *language != self.config.language);
        for saved in &manifest.objects {
            let object = self.link_object(id, ObjectRef(saved.export));
            if !matches!(self.objects.get(object).origin, Origin::Stored { key, .. } if key.package == id)
                || self.as_class(object).is_some()
            {
                continue;
            }
            self.resume(object);
            if is_foreign && saved.outer.is_none() {
                self.translate_again(object);
            }
            if let Some(landmark) = &saved.landmark
                && self
                    .frame(object)
                    .position
                    .is_none_or(|position| self.states[position.code].layout != landmark.layout)
            {
                let label = self.name(&landmark.label);
                self.goto_label(object, label);
            }
            if let Some(outer) = saved.outer {
                let outer = match outer {
                    Outer::Level => self.linker.packages[id].object,
                    Outer::Object(outer) => self.link_object(id, ObjectRef(outer)),
                };
                self.rename(object, self.objects.get(object).name);
                self.set_outer(object, outer);
            }
        }
    }

    /// Loads an object of a saved level, and puts it in its stored state with no event.
    pub fn resume(&mut self, object: Obj) {
        if let Origin::Stored { key, loaded: false } = self.objects.get(object).origin {
            self.load_as(object, false);
            self.read_frame(object, key);
        }
    }

    fn read_frame(&mut self, object: Obj, key: Key) {
        if let Some(frame) = self.prelude(key).and_then(|prelude| prelude.frame) {
            self.apply_frame(object, key.package, frame);
        }
    }

    /// With no state, a frame names the class instead.
    fn apply_frame(&mut self, object: Obj, package: PackageId, frame: StoredFrame) {
        let [state, code] = [frame.state, frame.code].map(|reference| {
            let key = self.link_key(package, reference)?;
            let is_state =
                self.package(key.package).class_name(key.reference()).eq_ignore_ascii_case("State");
            let (class, state) = is_state.then(|| self.owners(key))?;
            state.filter(|_| self.is_a(object, class))
        });
        self.set_state(object, state);
        let position = code.zip(u32::try_from(frame.offset).ok()).filter(|_| state.is_some());
        self.set_position(object, position.map(|(code, offset)| Position { code, offset }));
        self.set_latent(object, frame.latent);
        self.objects.get_mut(object).into_iter().for_each(|object| object.probes = frame.probes);
    }
}

/// Sets those of a living object's variables that an export has tags for, by name. Runs no script.
pub fn overwrite<H: Host>(host: &mut H, object: Obj, package: &Arc<Package>, export: ObjectRef) {
    let (before, vm) = (image(host, object), host.vm_mut());
    let (package, class, mut words) = (vm.package_id(package), vm.class_of(object), before.clone());
    let Some(key) = vm.link_key(package, export) else { return };
    let Some(prelude) = vm.prelude(key) else { return };
    vm.apply_tags(class, &mut words, key, &prelude.tags);
    let Some(own) = vm.objects.get_mut(object).map(|object| &mut object.words) else { return };
    let held = own.len();
    own.copy_from_slice(&words[..held]);
    for field in 0..if held < words.len() { vm.linker.host_field_count() } else { 0 } {
        let range = host.vm().linker.staged_range(&host.vm().classes[class], field);
        if words[range.clone()] != before[range.clone()] {
            let value = std::array::from_fn(|index| words[range.clone()].get(index).copied().unwrap_or(0));
            host.write_field(object, field, value);
        }
    }
}
