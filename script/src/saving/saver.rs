//! Choosing which objects are written, and how each is referred to.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wandwork_package::{
    NameIndex, ObjectFlags, ObjectHeader, ObjectRef, Package, PackageSize, PackageWriter, StoredFrame, Tag,
};
use wandwork_script_format::PropertyFlags;

use super::{Manifest, Outer, ResumePoint, SavedClass, SavedObject, all_words};
use crate::heap::{CodePosition, Origin};
use crate::model::{ExportKey, PackageId, Property, PropertyId, StateId};
use crate::{ClassId, Host, Name, Obj, Vm};

/// A chain of outers is followed no further than this, which also ends a cycle.
const MAX_OUTER_DEPTH: usize = 64;

/// Which objects and variables a [`Saver`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    /// The level's objects without their `transient` variables, as in retail's saves.
    Level,
    /// Every object that is reached, and the changes to classes and to other packages' objects.
    Everything,
    /// Like `Everything`, but of the level's own objects only the `carried` ones that are reached.
    Outside,
    /// The `travel` variables of the objects that are included.
    Travel,
}

/// Writes objects, and all that they refer to, to a package. It changes none of them.
pub struct Saver {
    pub(super) writer: PackageWriter,
    scope: Scope,
    level: PackageId,
    /// How many of the level's exports the written package starts with.
    kept: usize,
    references: FxHashMap<Obj, ObjectRef>,
    unwritten: VecDeque<(Obj, ObjectRef)>,
    /// The objects of the level that may be carried into the next one.
    carried: FxHashSet<Obj>,
    manifest: Manifest,
    pub(super) names: FxHashMap<Name, NameIndex>,
    states: FxHashMap<StateId, ObjectRef>,
    /// The variables written so far whose layout the manifest may have to describe.
    pub(super) written: FxHashSet<PropertyId>,
}

impl Saver {
    fn new(vm: &mut Vm, level: &Arc<Package>, writer: PackageWriter, scope: Scope) -> Self {
        let level = vm.package_id(level);
        Self {
            writer,
            scope,
            level,
            kept: 0,
            references: FxHashMap::default(),
            unwritten: VecDeque::new(),
            carried: FxHashSet::default(),
            manifest: Manifest::default(),
            names: FxHashMap::default(),
            states: FxHashMap::default(),
            written: FxHashSet::default(),
        }
    }

    /// A saver for a whole level, which appends to the part of the level's package that `base` measures.
    /// Unless `is_exact`, it writes only what retail's saves hold.
    pub fn of_level(vm: &mut Vm, level: &Arc<Package>, base: PackageSize, is_exact: bool) -> Self {
        let scope = if is_exact { Scope::Everything } else { Scope::Level };
        let mut saver = Self::new(vm, level, PackageWriter::adding_to(level, base), scope);
        saver.kept = base.exports;
        for export in vm.destroyed_exports(saver.level).filter(|&export| export < base.exports) {
            saver.writer.vacate(ObjectRef::from_export(export));
        }
        saver
    }

    /// A saver for what outlives a level. The level's `carried` objects are written if they are reachable from
    /// the objects that the host refers to. Other references to them, and those to the level's stored
    /// objects, become None.
    pub fn outside(vm: &mut Vm, level: &Arc<Package>, carried: impl IntoIterator<Item = Obj>) -> Self {
        let saver = Self::new(vm, level, PackageWriter::new(), Scope::Outside);
        Self { carried: carried.into_iter().collect(), ..saver }
    }

    /// A saver for `travel` variables. References to objects that are neither included nor stored in another
    /// package become None.
    pub fn for_travel(vm: &mut Vm, level: &Arc<Package>) -> Self {
        Self::new(vm, level, PackageWriter::new(), Scope::Travel)
    }

    fn holds_level(&self) -> bool {
        matches!(self.scope, Scope::Level | Scope::Everything)
    }

    /// The reference to an export of the level's package, if the package being written has that export too. A
    /// damaged save can have stored objects that lie beyond its base.
    fn kept_export(&self, key: ExportKey) -> Option<ObjectRef> {
        (key.package == self.level && (key.export as usize) < self.kept).then(|| key.reference())
    }

    fn own_export(&self, vm: &Vm, object: Obj) -> Option<ObjectRef> {
        let Origin::Stored { key, .. } = vm.objects.get(object).origin else { return None };
        self.kept_export(key)
    }

    /// Leaves an object out of the save, so that references to it become None.
    pub fn leave_out(&mut self, vm: &Vm, object: Obj) {
        self.references.insert(object, ObjectRef::NONE);
        if let Some(export) = self.own_export(vm, object) {
            self.writer.vacate(export);
        }
    }

    /// Queues an object to be written, replacing its export if the map has one. Include all the actors before
    /// referring to any of them.
    pub fn include(&mut self, vm: &Vm, object: Obj) -> ObjectRef {
        if let Some(&known) = self.references.get(&object) {
            return known;
        }
        let export = self.own_export(vm, object).unwrap_or_else(|| {
            let class = match self.refer_to_class(vm, vm.class_of(object)) {
                // A player's pawn may be of a class that only its map declares. Only its variables travel, so
                // any class will do.
                ObjectRef::NONE if self.scope == Scope::Travel => self.writer.import_class("Core", "Object"),
                ObjectRef::NONE => return ObjectRef::NONE,
                class => class,
            };
            self.writer.export(class, ObjectRef::NONE, &vm.object_name(object), ObjectFlags::LOADED)
        });
        self.references.insert(object, export);
        if !export.is_none() {
            self.unwritten.push_back((object, export));
        }
        export
    }

    /// The written package's reference to an object. The object is queued to be written if it is in scope and
    /// cannot be imported.
    pub fn refer(&mut self, vm: &Vm, object: Obj) -> ObjectRef {
        if let Some(&known) = self.references.get(&object) {
            return known;
        }
        let found = vm.objects.get(object);
        let reference = match found.origin {
            _ if found.pending_kill => ObjectRef::NONE,
            _ if self.carried.contains(&object) => self.include(vm, object),
            Origin::Stored { key, .. } => self.refer_to_key(vm, key),
            Origin::Permanent if found.defines != ClassId::NONE => {
                let class = &vm.classes[found.defines];
                self.writer.import_class(vm.name_text(class.package), vm.name_text(class.name))
            }
            Origin::Permanent
                if found.class == ClassId::PACKAGE && object != vm.linker.packages[self.level].object =>
            {
                self.writer.import_package(vm.name_text(found.name))
            }
            Origin::Created { .. } if self.keeps(vm, object) => self.include(vm, object),
            _ => ObjectRef::NONE,
        };
        self.references.insert(object, reference);
        reference
    }

    /// Whether an object that was created at run time is in scope.
    fn keeps(&self, vm: &Vm, made: Obj) -> bool {
        let is_of_level = |&outer: &Obj| {
            outer == vm.linker.packages[self.level].object || self.own_export(vm, outer).is_some()
        };
        let mut outers = std::iter::successors(Some(made), |&inner| Some(vm.objects.get(inner).outer))
            .take(MAX_OUTER_DEPTH);
        match self.scope {
            Scope::Level => outers.any(|outer| is_of_level(&outer)),
            Scope::Everything | Scope::Outside => true,
            Scope::Travel => false,
        }
    }

    fn refer_to_class(&mut self, vm: &Vm, class: ClassId) -> ObjectRef {
        self.refer(vm, vm.class_object(class))
    }

    fn refer_to_key(&mut self, vm: &Vm, key: ExportKey) -> ObjectRef {
        if key.package == self.level {
            return self.kept_export(key).unwrap_or(ObjectRef::NONE);
        }
        self.writer.import_from(vm.package(key.package), key.reference())
    }

    fn refer_to_state(&mut self, vm: &Vm, state: StateId) -> ObjectRef {
        if let Some(&known) = self.states.get(&state) {
            return known;
        }
        let reference = self.refer_to_key(vm, vm.states[state].source);
        self.states.insert(state, reference);
        reference
    }

    fn frame(&mut self, vm: &Vm, object: Obj) -> StoredFrame {
        let (frame, class) = (vm.frame(object), self.refer_to_class(vm, vm.class_of(object)));
        let mut refer = |state: Option<StateId>| state.map_or(class, |state| self.refer_to_state(vm, state));
        StoredFrame {
            code: refer(frame.position.map(|position| position.code).or(frame.state)),
            state: refer(frame.state),
            probe_mask: vm.objects.get(object).probe_mask,
            latent: frame.latent,
            offset: frame.position.map_or(-1, |position| position.offset as i32),
        }
    }

    fn set_body(&mut self, export: ObjectRef, frame: Option<StoredFrame>, tags: Vec<Tag>) {
        let mut body = self.writer.body();
        body.object_header(&ObjectHeader { frame, tags });
        self.writer.set_has_frame(export, frame.is_some());
        self.writer.set_body(export, body);
    }

    pub(super) fn is_kept(&self, property: &Property) -> bool {
        match self.scope {
            Scope::Level => !property.flags.contains(PropertyFlags::TRANSIENT),
            Scope::Everything | Scope::Outside => true,
            Scope::Travel => property.flags.contains(PropertyFlags::TRAVEL),
        }
    }

    fn write_object<H: Host>(&mut self, host: &mut H, object: Obj, export: ObjectRef) {
        let (words, vm) = (all_words(host, object), host.vm_mut());
        let (class, position) = (vm.class_of(object), vm.frame(object).position);
        let (defaults, landmark) = (vm.defaults(class), position.map(|position| vm.resume_point(position)));
        let usual = (self.scope != Scope::Travel).then(|| &vm.objects.get(defaults).words[..]);
        let (tags, frame) = (self.tags(vm, class, &words, usual), self.frame(vm, object));
        self.set_body(export, Some(frame), tags);
        let outer = self.own_export(vm, object).is_none().then(|| match vm.objects.get(object).outer {
            outer if outer == vm.linker.packages[self.level].object && self.holds_level() => Outer::Level,
            outer => Outer::Object(self.refer(vm, outer).0),
        });
        self.manifest.objects.push(SavedObject { export: export.0, outer, landmark });
        let disabled = Some((export.0, vm.disabled_probes(object))).filter(|&(_, probes)| probes != 0);
        self.manifest.disabled_probes.get_or_insert_default().extend(disabled);
        if let Origin::Stored { key, .. } = vm.objects.get(object).origin
            && let Some(texts) = vm.config.localized_texts.get(&key).filter(|_| outer.is_none())
        {
            self.manifest.texts.push((export.0, texts.clone()));
        }
    }

    /// Writes an export that holds the changes to another object. Only the manifest refers to it.
    fn write_changes(
        &mut self,
        vm: &Vm,
        class: ClassId,
        frame: Option<StoredFrame>,
        tags: Vec<Tag>,
    ) -> ObjectRef {
        let class = self.refer_to_class(vm, class);
        let export = self.writer.export(class, ObjectRef::NONE, "Changes", ObjectFlags::empty());
        self.set_body(export, frame, tags);
        export
    }

    /// The tags by which an object differs from what `read` makes of its package. `source` is the default
    /// object that `read` starts from.
    fn changes(
        &mut self,
        vm: &mut Vm,
        object: Obj,
        source: Obj,
        read: impl FnOnce(&mut Vm) -> Box<[u32]>,
    ) -> Vec<Tag> {
        let fingerprint = vm.fingerprint(object, source);
        if fingerprint.is_some() && vm.unchanged.get(&object) == fingerprint.as_ref() {
            return Vec::new();
        }
        let usual = read(vm);
        let tags = self.tags(vm, vm.class_of(object), &vm.objects.get(object).words, Some(&usual));
        // A saved game skips `transient` variables, so finding no change there does not prove that there is
        // none.
        if let Some(fingerprint) = fingerprint.filter(|_| tags.is_empty() && self.scope != Scope::Level) {
            vm.unchanged.insert(object, fingerprint);
        }
        tags
    }

    fn write_classes(&mut self, vm: &mut Vm) {
        let mut classes: Vec<ClassId> = vm.classes.ids().collect();
        classes.retain(|&class| !vm.classes[class].defaults.is_none());
        classes.sort_by_key(|&class| vm.classes[class].lineage.len());
        for class in classes {
            let (defaults, next_number) = (vm.classes[class].defaults, vm.classes[class].next_number);
            let inherited =
                vm.classes[class].parent().map_or(Obj::NONE, |parent| vm.classes[parent].defaults);
            let tags = self.changes(vm, defaults, inherited, |vm| vm.derived_words(class).into());
            // Importing a class that has not changed would needlessly load its package in the next level.
            let is_needed = self.scope == Scope::Everything || !tags.is_empty();
            let reference = if is_needed { self.refer_to_class(vm, class) } else { ObjectRef::NONE };
            if !reference.is_none() {
                let changes = if tags.is_empty() { 0 } else { self.write_changes(vm, class, None, tags).0 };
                self.manifest.classes.push(SavedClass { class: reference.0, changes, next_number });
            }
        }
    }

    /// Writes the changes that script has made to stored objects which the host has not taken over.
    fn write_patches<H: Host>(&mut self, host: &mut H) {
        for object in host.vm().objects.handles() {
            let (vm, found) = (host.vm(), host.vm().objects.get(object));
            let (Origin::Stored { key, loaded: true }, class) = (found.origin, found.class) else { continue };
            let is_in_scope =
                if key.package == self.level { self.holds_level() } else { self.scope != Scope::Level };
            if class == ClassId::CLASS || !is_in_scope || host.read_field(object, 0).is_some() {
                continue;
            }
            let (defaults, vm) = (vm.classes[class].defaults, host.vm_mut());
            let tags = self.changes(vm, object, defaults, |vm| vm.stored_words(object, key, true));
            let frame = vm.frame(object).state.map(|_| self.frame(vm, object));
            if !tags.is_empty() || frame.is_some() {
                let patch = [self.refer(vm, object).0, self.write_changes(vm, class, frame, tags).0];
                self.manifest.patches.push(patch);
            }
        }
    }

    /// Writes every queued object. The host may add exports of its own before it finishes the package.
    pub fn finish<H: Host>(mut self, host: &mut H) -> (PackageWriter, Manifest) {
        if self.scope == Scope::Outside {
            self.write_unwritten(host);
            // A reference from a class's defaults or from a texture must not carry an actor into the next
            // level.
            for object in std::mem::take(&mut self.carried) {
                self.references.entry(object).or_insert(ObjectRef::NONE);
            }
        }
        if matches!(self.scope, Scope::Everything | Scope::Outside) {
            self.write_classes(host.vm_mut());
        }
        if self.scope != Scope::Travel {
            self.write_patches(host);
        }
        self.write_unwritten(host);
        if self.scope != Scope::Outside {
            let mut variables: Vec<PropertyId> = self.written.into_iter().collect();
            variables.sort();
            self.manifest.layouts = host.vm_mut().describe_variables(variables.into_iter());
            self.manifest.language = Some(host.vm().config.language.clone());
        }
        (self.writer, self.manifest)
    }

    fn write_unwritten<H: Host>(&mut self, host: &mut H) {
        while let Some((object, export)) = self.unwritten.pop_front() {
            self.write_object(host, object, export);
        }
    }
}

impl Vm {
    fn resume_point(&self, position: CodePosition) -> ResumePoint {
        let layout = self.states[position.code].layout;
        let passed = self.states[position.code].labels.iter().filter(|label| label.1 <= position.offset);
        let label = passed.max_by_key(|label| label.1).map(|label| self.name_text(label.0).to_owned());
        ResumePoint { label: label.unwrap_or_default(), layout }
    }
}
