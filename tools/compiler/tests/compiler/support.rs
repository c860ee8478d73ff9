//! Reads compiled packages back.

use wandwork_package::{NameIndex, ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind};

/// None if the export is no part of a class.
pub(crate) fn definition(package: &Package, index: usize) -> Option<Definition> {
    let kind = DefinitionKind::of(package.class_name(ObjectRef::from_export(index)))?;
    let read = package.decode(index, |reader| {
        if kind != DefinitionKind::Class {
            reader.prelude(package.exports()[index].flags)?;
        }
        let definition = Definition::read(kind, reader)?;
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
