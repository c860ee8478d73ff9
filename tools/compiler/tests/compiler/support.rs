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
