//! The intrinsic classes, which no package holds because the engine itself defines them.

use wandwork_script_format::DefinitionKind;

use crate::symbols::{Kind, Symbols};

/// Each row is a package, a parent class, and that class's children.
const INTRINSIC_CLASSES: &[(&str, &str, &[&str])] = &[
    ("Core", "Object", &["Package", "TextBuffer", "Language", "Field"]),
    ("Core", "Field", &["Const", "Enum", "Struct", "Property"]),
    ("Core", "Struct", &["Function", "State"]),
    ("Core", "State", &["Class"]),
    ("Engine", "Object", &["Primitive", "Polys", "Level", "Animation", "Font", "Sound", "Music", "Client"]),
    ("Engine", "Primitive", &["Model", "Mesh"]),
    ("Engine", "Mesh", &["LodMesh"]),
    ("Engine", "LodMesh", &["SkeletalMesh"]),
    ("Engine", "Player", &["Viewport", "NetConnection"]),
    ("Engine", "Subsystem", &["AudioSubsystem", "RenderDevice", "RenderBase", "NetDriver"]),
    ("Editor", "Object", &["TransBuffer"]),
];

/// Whether a class is intrinsic, as `Engine.Sound` is: the engine defines it, and no package holds it.
pub fn is_intrinsic_class(package: &str, name: &str) -> bool {
    let mut of_package = INTRINSIC_CLASSES.iter().filter(|row| row.0.eq_ignore_ascii_case(package));
    of_package.any(|row| row.2.iter().any(|class| class.eq_ignore_ascii_case(name)))
        || package.eq_ignore_ascii_case("Core") && DefinitionKind::of(name).is_some()
}

/// Adds the intrinsic classes that have no symbol yet, for each package that has one.
pub(crate) fn add_intrinsic_classes(symbols: &mut Symbols) {
    for (package, parent, classes) in INTRINSIC_CLASSES {
        let Some(package) = symbols.find_package(package) else { continue };
        let parent = symbols.find_class(package, parent).or_else(|| symbols.core_class("Object"));
        for name in *classes {
            if symbols.declared(package, name).is_empty() {
                let class = symbols.add(package, name, false, Kind::Class(Box::default()));
                symbols[class].parent = parent;
            }
        }
    }
}
