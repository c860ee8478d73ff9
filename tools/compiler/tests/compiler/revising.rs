//! Replacing single classes of a compiled package.

use std::sync::Arc;

use wandwork_compiler::{Compiler, Errors, Source};
use wandwork_package::{Install, ObjectRef, Package};
use wandwork_script_format::{class_of, source_text};

use crate::corpus::corpus;
use crate::support::{BASE, definition, named, spelled};

const LAMP: &str = "class Lamp extends Actor;
    enum EMode { Off, On };
    struct Wick { var int Length; };
    var EMode Mode; var Wick Cord; var int Oil, Spare; var Torch Other;
    function Fill(int Amount) { Oil += Amount; }
    final function Trim() { Other.Wave(); }";
const TORCH: &str = "class Torch extends Lamp;
    function Wave() { Oil = Cord.Length; Mode = On; Fill(1); Trim(); }
    defaultproperties { Oil=3 }";

fn sources(texts: &[&str]) -> Vec<Source> {
    texts.iter().map(|text| Source::new("A.uc", text.as_bytes())).collect()
}

fn hall() -> Arc<Package> {
    let compiled = Compiler::new("Hall", &BASE).compile(&sources(&[LAMP, TORCH])).unwrap();
    Package::parse("Hall.u", compiled.finish()).unwrap().into()
}

fn revise(base: &Arc<Package>, install: &Install, texts: &[&str]) -> Result<Package, Errors> {
    Ok(Package::parse(base.file(), Compiler::revising(base, install).compile(&sources(texts))?.finish())
        .unwrap())
}

/// Checks that all but one class is stored as it was, and that everything has kept its slot.
fn assert_rest_is_kept(base: &Package, revised: &Package, class: &str) {
    for (index, old) in base.exports().iter().enumerate() {
        let (export, new) = (ObjectRef::from_export(index), &revised.exports()[index]);
        if class_of(base, export).is_none_or(|own| base.object_name(own) != class) {
            let body = old.offset..old.offset + old.size;
            assert!(
                old == new && base.bytes()[body.clone()] == revised.bytes()[body],
                "{}",
                base.path(export)
            );
        } else if !new.is_vacant() {
            assert_eq!(base.path(export), revised.path(export));
        }
    }
}

#[test]
fn a_class_is_replaced_in_its_slots_and_the_rest_keeps_its_bytes() {
    let base = hall();
    let lamp = LAMP
        .replace("On }", "On, Dim }")
        .replace("var int Oil, Spare;", "var float Heat; var int Oil;")
        .replace("int Amount", "int Amount, optional bool bSlowly");
    let revised =
        revise(&base, &BASE, &[&lamp, "class Flare extends Torch; function Wave() { Heat = 1; }"]).unwrap();
    assert_rest_is_kept(&base, &revised, "Lamp");
    assert!(revised.exports_named("Spare").is_empty());
    assert_eq!(revised.exports_named("Oil"), base.exports_named("Oil"));
    assert!(spelled(&revised, &named(&revised, "Flare")).contains("parent: hall.torch"));
    assert!(!revised.imports().iter().any(|import| revised.text(import.name) == "Hall"));
}

#[test]
fn a_change_that_a_kept_class_relies_on_names_that_class() {
    let base = hall();
    for (changes, name) in [
        (&[("var int Oil,", "var float Oil; var int")][..], "`Oil` is gone or has another type"),
        (&[("Off, On", "On, Off")], "`Mode` has changed"),
        (&[("var int Length;", "var int Width, Length;")], "`Cord` has changed"),
        (&[("int Amount", "int Amount, int Times")], "`Fill` has changed"),
        (&[("Trim", "Snuff")], "`Trim` is gone or has another type"),
    ] {
        let lamp = changes.iter().fold(LAMP.to_owned(), |text, (old, new)| text.replace(old, new));
        let errors = revise(&base, &BASE, &[&lamp]).unwrap_err().to_string();
        assert!(errors.contains(&format!("{name}, and compiled classes rely on it (Torch)")), "{errors}");
        revise(&base, &BASE, &[&lamp, "class Torch extends Lamp; function Wave();"]).unwrap();
    }
}

#[test]
fn an_imported_texture_takes_the_slot_of_its_namesake() {
    let base = BASE.package("Engine").unwrap();
    let index = (0..base.exports().len())
        .find(|&at| base.class_name(ObjectRef::from_export(at)) == "Texture")
        .unwrap();
    let path = base.path(ObjectRef::from_export(index));
    let options = match path.split('.').collect::<Vec<_>>()[..] {
        [_, group, name] => format!("GROUP={group} NAME={name}"),
        [.., name] => format!("NAME={name}"),
        [] => unreachable!(),
    };
    let source = format!("class Banner extends Actor;\n#exec TEXTURE IMPORT FILE=a.png {options}");
    let picture = include_bytes!("../../../demo/scripts/Engine/Textures/Flag.png");
    let compiled =
        Compiler::revising(&base, &BASE).with_files(|_| Ok(picture.to_vec())).compile(&sources(&[&source]));
    let revised = Package::parse("Engine.u", compiled.unwrap().finish()).unwrap();
    assert_eq!(revised.path(ObjectRef::from_export(index)), path);
    assert!(revised.exports()[index].offset >= base.bytes().len());
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_classes_are_replaced_in_real_packages() {
    let install = corpus();
    for (package, class) in
        [("Engine", "Actor"), ("Engine", "Pawn"), ("UWindow", "UWindowWindow"), ("Core", "Object")]
    {
        let base = install.package(package).unwrap();
        let index = base.find(&[class], |index| base.exports()[index].is_class()).unwrap();
        let text = source_text(&base, ObjectRef::from_export(index)).unwrap();
        let text = format!("{text}\nfunction int Answer() {{ return 42; }}");
        let revised = revise(&base, &install, &[&text]).unwrap();
        assert_eq!(revised.version(), base.version());
        assert_rest_is_kept(&base, &revised, class);
        let vacant = |package: &Package| package.exports().iter().filter(|export| export.is_vacant()).count();
        assert_eq!(vacant(&revised), vacant(&base), "{class}");
        assert!(revised.find(&[class, "Answer"], |_| true).is_some());
        // The code of the unchanged functions refers to the same slots as it did.
        for index in 0..base.exports().len() {
            let code =
                |package| definition(package, index)?.body().map(|body| spelled(package, &body.script));
            assert_eq!(code(&revised), code(&base), "{}", base.path(ObjectRef::from_export(index)));
        }
    }
}
