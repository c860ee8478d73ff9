//! Reading back what a [`Saver`](super::Saver) or the retail engine wrote.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Package, StoredFrame};

use super::{Manifest, Outer, all_words};
use crate::heap::{CodePosition, Origin};
use crate::model::{ExportKey, PackageId};
use crate::{Host, Obj, Vm};

impl Vm {
    /// Restores the objects and class defaults saved in a package. Call it before the host takes any of them
    /// over, and then find them with [`object_at`](Self::object_at). Call
    /// [`expect_layouts`](Self::expect_layouts) first, unless the scripts cannot have changed.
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
            if let Some(key) = self.link_key(id, ObjectRef(changes)) {
                self.read_frame(object, key);
            }
        }
        for (export, texts) in &manifest.texts {
            if let Some(key) = self.link_key(id, ObjectRef(*export)) {
                self.config.localized_texts.insert(key, texts.clone());
            }
        }
        let is_other_language =
            manifest.language.as_ref().is_some_and(|language| *language != self.config.language);
        for saved in &manifest.objects {
            let object = self.link_object(id, ObjectRef(saved.export));
            if !matches!(self.objects.get(object).origin, Origin::Stored { key, .. } if key.package == id)
                || self.as_class(object).is_some()
            {
                continue;
            }
            self.resume(object);
            if let Some(disabled) = &manifest.disabled_probes {
                self.enable_probes_except(object, disabled.get(&saved.export).copied().unwrap_or(0));
            }
            if is_other_language && saved.outer.is_none() {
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

    /// Loads an object of a saved level, and puts it in its saved state without calling `BeginState`.
    pub fn resume(&mut self, object: Obj) {
        if let Origin::Stored { key, loaded: false } = self.objects.get(object).origin {
            self.load_as(object, false);
            self.read_frame(object, key);
        }
    }

    fn read_frame(&mut self, object: Obj, key: ExportKey) {
        if let Some(frame) = self.object_header(key).and_then(|header| header.frame) {
            self.apply_frame(object, key.package, frame);
        }
    }

    /// Applies a stored state frame. The frame of an object with no state refers to its class instead.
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
        self.set_position(object, position.map(|(code, offset)| CodePosition { code, offset }));
        self.set_latent(object, frame.latent);
        if let Some(object) = self.objects.get_mut(object) {
            object.probe_mask = frame.probe_mask;
        }
    }
}

/// Applies the property tags of an export to an existing object, matching variables by name. Runs no script.
pub fn overwrite<H: Host>(host: &mut H, object: Obj, package: &Arc<Package>, export: ObjectRef) {
    let (before, vm) = (all_words(host, object), host.vm_mut());
    let (package, class, mut words) = (vm.package_id(package), vm.class_of(object), before.clone());
    let Some(key) = vm.link_key(package, export) else { return };
    let Some(header) = vm.object_header(key) else { return };
    vm.apply_tags(class, &mut words, key, &header.tags);
    vm.watches.note_all();
    let Some(own) = vm.objects.get_mut(object).map(|object| &mut object.words) else { return };
    let held = own.len();
    own.copy_from_slice(&words[..held]);
    // Only an object that the host has taken over has further words, which are its host fields.
    if held >= words.len() {
        return;
    }
    for field in 0..vm.linker.host_field_count() {
        let range = host.vm().linker.staged_range(&host.vm().classes[class], field);
        if words[range.clone()] != before[range.clone()] {
            let value = std::array::from_fn(|index| words[range.clone()].get(index).copied().unwrap_or(0));
            host.write_field(object, field, value);
        }
    }
}
