//! Finds, without playing, what a game needs that the engine or the game's own folder lacks. See docs/doctor.md.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_script::{Vm, stubs};
use wandwork_script_format::{Definition, DefinitionKind, Expr, FunctionFlags};
use wandwork_world::stored::NativeData;

use crate::engine::Engine;
use crate::error::Error;
use crate::level::BINDINGS;
use crate::level::variables::Variables;

/// What [`examine`] found. Objects go by their dotted paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// How many packages were read.
    pub packages: usize,
    /// How many objects they hold.
    pub objects: usize,
    /// Natives that are declared and that the engine lacks, and as `#index` those called but never declared.
    pub missing_natives: BTreeSet<String>,
    /// Natives that are only stubs, each with what it does instead.
    pub stubbed_natives: BTreeMap<String, String>,
    /// Packages that are imported and absent, each with those that import it.
    pub missing_packages: BTreeMap<String, BTreeSet<String>>,
    /// Classes that are imported from a package which is there, and that neither it nor the engine has.
    pub missing_classes: BTreeSet<String>,
    /// Other objects that are imported from a package which is there, and that it lacks.
    pub missing_objects: BTreeSet<String>,
    /// Classes and variables that the engine would use and the game does not declare. They read as zero. Every
    /// game has some, since the engine knows those of several.
    pub absent_fields: BTreeSet<String>,
    /// Packages and objects that cannot be read, with why. An unknown bytecode token shows here.
    pub undecoded: BTreeMap<String, String>,
}

/// Decodes every object of every package, and follows every import. `progress` is told how many packages are
/// done, of how many. It fails only if the install has no usable `Core`.
pub fn examine(install: &Arc<Install>, mut progress: impl FnMut(usize, usize)) -> Result<Findings, Error> {
    let vm = Vm::new::<Engine>(install.clone())?;
    let mut doctor = Doctor {
        install,
        vm,
        findings: Findings::default(),
        declared: BTreeSet::new(),
        called: BTreeSet::new(),
    };
    let names = install.package_names();
    for (done, name) in names.iter().enumerate() {
        progress(done, names.len());
        match install.package(name) {
            Ok(package) => doctor.read(&package),
            Err(error) => _ = doctor.findings.undecoded.insert(name.clone(), error.to_string()),
        }
    }
    doctor.find_absent_fields();
    let undeclared = doctor.called.difference(&doctor.declared).map(|index| format!("#{index}"));
    doctor.findings.missing_natives.extend(undeclared);
    Ok(doctor.findings)
}

struct Doctor<'a> {
    install: &'a Install,
    vm: Vm,
    findings: Findings,
    /// The native indices that functions declare.
    declared: BTreeSet<u16>,
    /// The native indices that bytecode calls.
    called: BTreeSet<u16>,
}

impl Doctor<'_> {
    fn read(&mut self, package: &Arc<Package>) {
        self.findings.packages += 1;
        for index in 0..package.imports().len() {
            self.check_import(package, ObjectRef::from_import(index));
        }
        let exports = (0..).map_while(|index| Asset::new(package, index));
        for asset in exports.filter(|asset| !asset.export().is_vacant()) {
            self.findings.objects += 1;
            match self.decode(&asset) {
                Ok(Some(definition)) => self.check_code(&asset, &definition),
                Ok(None) => {}
                Err(error) => _ = self.findings.undecoded.insert(asset.path(), error.to_string()),
            }
        }
    }

    fn check_import(&mut self, package: &Arc<Package>, import: ObjectRef) {
        let home = package.object_name(package.enclosing(import).last().unwrap_or(import));
        let path = package.path(import);
        match self.install.package(home) {
            Err(wandwork_package::Error::AbsentPackage(_)) => {
                let missing = &mut self.findings.missing_packages;
                let known = missing.keys().find(|known| known.eq_ignore_ascii_case(home)).cloned();
                missing
                    .entry(known.unwrap_or_else(|| home.to_owned()))
                    .or_default()
                    .insert(package.name().to_owned());
            }
            // A package that cannot be read is reported once, when its own turn comes.
            Err(_) => {}
            // An import may name groups that its target lacks.
            Ok(_) if package.class_name(import).eq_ignore_ascii_case("Package") => {}
            Ok(_) if self.install.resolve(package, import).is_ok() => {}
            Ok(_) if package.class_name(import).eq_ignore_ascii_case("Class") => {
                if DefinitionKind::of(package.object_name(import)).is_none()
                    && self.vm.find_class(&path).is_err()
                {
                    self.findings.missing_classes.insert(path);
                }
            }
            Ok(_) => _ = self.findings.missing_objects.insert(path),
        }
    }

    fn decode(&self, asset: &Asset) -> Result<Option<Definition>, wandwork_package::Error> {
        let kind = DefinitionKind::of(asset.class_name());
        asset.decode(|reader| {
            let has_tags = kind != Some(DefinitionKind::Class);
            let header =
                has_tags.then(|| reader.object_header(asset.export().flags)).transpose()?.unwrap_or_default();
            let definition = kind.map(|kind| Definition::read(kind, reader)).transpose()?;
            if kind.is_none() {
                NativeData::read(&self.install.ancestry(asset), &header.tags, reader)?;
            }
            reader.expect_end().map(|()| definition)
        })
    }

    fn check_code(&mut self, asset: &Asset, definition: &Definition) {
        for statement in definition.body().iter().flat_map(|body| body.script.statements()) {
            statement.expr.any(&mut |expr| {
                if let Expr::NativeCall(index, _) = expr {
                    self.called.insert(*index);
                }
                false
            });
        }
        let Definition::Function(function) = definition else { return };
        if !function.flags.contains(FunctionFlags::NATIVE) {
            return;
        }
        self.declared.insert(function.native_index);
        let class = asset.package().object_name(asset.package().outer(asset.reference()));
        let is_this = |names: [&str; 2]| {
            names[0].eq_ignore_ascii_case(class) && names[1].eq_ignore_ascii_case(asset.name())
        };
        if let Some((_, does)) = stubs::<Engine>().find(|(names, _)| is_this(*names)) {
            self.findings.stubbed_natives.insert(asset.path(), does.to_owned());
        } else if !self.vm.has_native(asset) {
            self.findings.missing_natives.insert(asset.path());
        }
    }

    fn find_absent_fields(&mut self) {
        let found = Variables::find(&mut self.vm).listed();
        for &(class, name, _) in &found {
            if self.vm.find_class(class).is_err() {
                self.findings.absent_fields.insert(class.to_owned());
            } else if !found.contains(&(class, name, true)) {
                // A variable may be looked for as several types, and is absent only if none of them was found.
                self.findings.absent_fields.insert(format!("{class}.{name}"));
            }
        }
        let bound = BINDINGS.iter().map(|binding| format!("{}.{}", binding.class, binding.name));
        self.findings.absent_fields.extend(bound.filter(|path| self.install.find(path, |_| true).is_err()));
    }
}
