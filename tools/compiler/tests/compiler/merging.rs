//! `OBJ LOAD` with the package's own name, which copies another package in.

use wandwork_compiler::{Compiler, Source};
use wandwork_package::{ObjectRef, Package, TagValue};
use wandwork_world::stored::{Image, Sound};

use crate::support::{BASE, compile_with, definition, installed, named, spelled, stored};

#[test]
fn assets_are_copied_into_a_group_with_their_references() {
    let mut assets = wandwork_builder::Assets::new("Bits");
    assets
        .water("Pond", &Image { width: 4, height: 4, pixels: vec![[9; 4]; 16] }, 7, &[[1; 8], [2; 8]])
        .unwrap();
    assets.sound("Ding", 8000, &[5; 8], true).unwrap();
    let line = "#exec OBJ LOAD FILE=Art\\Bits.utx PACKAGE=hall.Fx";
    let source =
        format!("class A extends Actor;\n{line}\n{line}\nfunction F() {{ Texture = Texture'Pond'; }}");
    let package = compile_with(source, &[("Art/Bits.utx", &assets.finish())]).unwrap();
    assert!(spelled(&package, &named(&package, "F")).contains("Object(hall.fx.pond)"));
    assert!(!package.names().contains(&"Bits".to_owned()));

    let pond = installed(&package).find("Hall.Fx.Pond", |_| true).unwrap();
    let tags = pond.object_header().unwrap().tags;
    let text = spelled(&package, &tags);
    assert!(text.contains("sourcetexture, index: 0, value: Object(hall.fx.pondsource)"), "{text}");
    assert!(matches!(&tags[4].value, TagValue::Struct(_, bytes) if bytes == &[2; 8]), "{text}");
    let ding: Sound = stored(&package, "Sound", "Ding");
    assert_eq!((package.text(ding.format), ding.loops(76), ding.duration()), ("wav", true, 0.001));
}

#[test]
fn classes_are_copied_as_bytecode_and_can_be_extended() {
    let helper = "class Helper extends Actor;
        enum EMood { Calm, Cross }; struct Note { var name Word; var class<Actor> Kind; };
        var Note Notes[2]; var EMood Mood;
        function int Count(Actor Other) { foreach AllActors(class'Actor', Other, 'Lamp') if (Pawn(Other).Health > 0) Count(Other); return Notes[1].Kind.default.Mass; }
        state Busy { Begin: Sleep(1); Goto('Begin'); }
        defaultproperties { Notes(1)=(Word=Hello,Kind=class'Light') \n Mood=Cross }";
    let tools = Compiler::new("Tools", &BASE)
        .compile(&[Source::new("Helper.uc", helper.as_bytes())])
        .unwrap()
        .finish();
    let source =
        "class A extends Helper;\n#exec OBJ LOAD FILE=Tools.u PACKAGE=Hall\nfunction F() { Count(Self); }";
    let package = compile_with(source, &[("Tools.u", &tools)]).unwrap();

    let tools = Package::parse("Hall.u", tools).unwrap();
    for index in 0..tools.exports().len() {
        let path = tools.path(ObjectRef::from_export(index));
        let copy = package.find(&path.split('.').skip(1).collect::<Vec<_>>(), |_| true).expect(&path);
        // A struct's bytes hold indices, so the defaults are compared below.
        let text = |package, index| {
            spelled(package, &definition(package, index)).split("defaults:").next().map(str::to_owned)
        };
        assert_eq!(text(&package, copy), text(&tools, index), "{path}");
    }
    let wandwork_script_format::Definition::Class(class) = named(&package, "Helper") else { panic!() };
    let TagValue::Struct(_, bytes) = &class.defaults[0].value else { panic!() };
    let mut note = package.reader_over(bytes);
    assert_eq!(
        (package.text(note.read().unwrap()), package.path(note.read().unwrap())),
        ("Hello", "Engine.Light".into())
    );
    let install = installed(&package);
    let child = install.find("Hall.A", |_| true).unwrap();
    assert_eq!(install.resolve(child.package(), child.export().parent).unwrap().path(), "Hall.Helper");
}

#[test]
fn a_merge_into_another_name_says_what_to_call_the_output() {
    let error = compile_with("#exec OBJ LOAD FILE=Bits.utx PACKAGE=Siege.Art", &[]).unwrap_err().to_string();
    assert!(error.contains("name the output Siege.u"), "{error}");
    let error = compile_with("#exec OBJ LOAD FILE=Bits.utx PACKAGE=Hall", &[]).unwrap_err().to_string();
    assert!(error.contains("package Bits is absent"), "{error}");
}
