//! Compiles against the built-in `Core` and `Engine`, and reads the packages back.

use std::sync::LazyLock;

use wandwork_compiler::{Compiler, Errors, Source};
use wandwork_package::{Install, NameIndex, ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind};

pub(crate) static BASE: LazyLock<Install> = LazyLock::new(|| Install::from_files(wandwork_demo::base()));

/// Compiles one class as the package `Hall`, with these files for its `#exec` lines.
pub(crate) fn compile_with(source: impl AsRef<[u8]>, files: &[(&str, &[u8])]) -> Result<Package, Errors> {
    let read = |path: &str| {
        let found = files.iter().find(|(name, _)| *name == path);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    let compiled =
        Compiler::new("Hall", &BASE).with_files(read).compile(&[Source::new("A.uc", source.as_ref())])?;
    Ok(Package::parse("Hall.u", compiled.finish()).unwrap())
}

pub(crate) fn compile(source: impl AsRef<[u8]>) -> Result<Package, Errors> {
    compile_with(source, &[])
}

/// The definition with this name.
pub(crate) fn named(package: &Package, name: &str) -> Definition {
    definition(package, package.exports_named(name)[0]).unwrap()
}

/// Decodes an export's definition. Returns `None` if the export is not part of a class.
pub(crate) fn definition(package: &Package, index: usize) -> Option<Definition> {
    let kind = DefinitionKind::of(package.class_name(ObjectRef::from_export(index)))?;
    let read = package.decode(index, |reader| {
        let definition = Definition::read_export(kind, package.exports()[index].flags, reader)?;
        reader.expect_end().map(|()| definition)
    });
    Some(read.unwrap())
}

/// A value's debug text with its indices spelled out, so that it compares across packages.
pub(crate) fn spelled(package: &Package, value: &dyn std::fmt::Debug) -> String {
    let replace = |text: String, marker: &str, spell: &dyn Fn(i32) -> String| {
        let mut parts = text.split(marker);
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |done, part| {
            let (number, rest) = part.split_once(')').unwrap();
            done + &spell(number.parse().unwrap()) + rest
        })
    };
    let text = replace(format!("{value:?}"), "ObjectRef(", &|n| package.path(ObjectRef(n)).to_lowercase());
    replace(text, "NameIndex(", &|n| package.text(NameIndex(n as u32)).to_lowercase())
}

/// The install of the base packages and this one.
pub(crate) fn installed(package: &Package) -> Install {
    let file = (format!("System/{}.u", package.name()), package.bytes().to_vec());
    Install::from_files(wandwork_demo::base().into_iter().chain([file]))
}

/// Loads the mesh `Hall.Toy` as the engine does.
pub(crate) fn toy(package: &Package) -> std::sync::Arc<wandwork_world::mesh::Mesh> {
    let install = Install::from_files([("System/Hall.u", package.bytes().to_vec())]);
    let asset = install.find("Hall.Toy", |asset| asset.class_name().ends_with("Mesh")).unwrap();
    wandwork_world::Library::default().mesh(&install, &asset).unwrap()
}

/// The native data of the export with this class and name.
pub(crate) fn stored<T: wandwork_package::Stored>(package: &Package, class: &str, name: &str) -> T {
    let index = package.find(&[name], |index| package.class_name(ObjectRef::from_export(index)) == class);
    wandwork_world::stored::load(package, ObjectRef::from_export(index.expect(name)), class).unwrap()
}
