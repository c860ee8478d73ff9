//! What real mods' sources show that the original compiler takes, and what they need of an error.

use wandwork_compiler::{Compiler, Source};
use wandwork_package::{Install, Package, TagValue};
use wandwork_script_format::{Definition, PropertyType};

use crate::support::{compile, named, spelled};

#[test]
fn an_array_may_have_4096_elements() {
    let package = compile("class Shelf extends Object; var string Titles[4096];").unwrap();
    assert!(matches!(named(&package, "Titles"), Definition::Property(titles) if titles.length == 4096));
}

#[test]
fn a_backslash_may_be_an_operator() {
    let source = r"class Sums extends Object;
        static final preoperator int \ (int N) { return N / 2; }
        function int F() { return \8; }";
    let package = compile(source).unwrap();
    assert!(spelled(&package, &named(&package, "F")).contains("FinalCall(hall.sums.backslash_preint"));
}

#[test]
fn empty_parentheses_may_follow_the_class_of_new() {
    let code = |class: &str| {
        let source = format!(
            "class Maker extends Object; function class<Object> Get() {{ return Class; }}
             function Object Make(class<Object> Kind) {{ return new {class}; }}"
        );
        let package = compile(source).unwrap();
        spelled(&package, &named(&package, "Make"))
    };
    assert_eq!(code("Kind()"), code("Kind"));
    assert_eq!(code("(Self) class'Maker'()"), code("(Self) class'Maker'"));
    assert!(code("Get()").contains("VirtualCall(get"));
}

#[test]
fn a_function_s_constant_is_the_class_s() {
    let source = "class A extends Object; function int F() { local int I; const Four = 4; return Four; }";
    let package = compile(source).unwrap();
    assert!(package.find(&["A", "Four"], |_| true).is_some());
    assert!(spelled(&package, &named(&package, "F")).contains("IntByte(4)"));
}

#[test]
fn empty_brackets_make_a_dynamic_array() {
    let package = compile("class A extends Object; function F(out int Digits[]) { Digits[2] = 1; }").unwrap();
    assert!(
        matches!(named(&package, "Digits"), Definition::Property(p) if matches!(p.kind, PropertyType::Array(_)))
    );
}

#[test]
fn defaults_need_no_opening_brace() {
    let package = compile("class A extends Object;\nvar int N;\ndefaultproperties\n\tN=7\n}\n").unwrap();
    let Definition::Class(class) = named(&package, "A") else { panic!() };
    assert_eq!(class.defaults[0].value, TagValue::Int(7));
}

#[test]
fn an_absent_package_is_named_as_the_cause() {
    let build = |install: &Install, name: &str, source: &str| {
        let compiled = Compiler::new(name, install).compile(&[Source::new("A.uc", source.as_bytes())]);
        compiled.map(|compiled| compiled.finish()).map_err(|errors| errors.diagnostics().to_vec())
    };
    let mut files = wandwork_demo::base();
    let whole = Install::from_files(files.clone());
    whole.add(Package::parse("Toys.u", build(&whole, "Toys", "class Top extends Actor;").unwrap()).unwrap());
    let toys = ("System/Toys.u".to_owned(), whole.package("Toys").unwrap().bytes().to_vec());
    let whole = Install::from_files([files.clone(), vec![toys]].concat());
    files.push(("System/Games.u".into(), build(&whole, "Games", "class Gyro extends Top;").unwrap()));
    let lacking = Install::from_files(files);

    let age = "function float Age() { return Level.TimeSeconds; }";
    for (source, cause) in [
        (format!("class A extends Top; {age}"), "Top is of the package Toys, which is absent"),
        (
            format!("class A extends Gyro; {age}"),
            "Gyro extends Top, and Top is of the package Toys, which is absent",
        ),
        ("class A extends Toys.Ball;".into(), "it needs the package Toys, which is absent"),
        ("class A extends Ball;".into(), "it may be in a package that is absent, such as Toys"),
        (
            "class A extends Actor; function F(Gyro G) { G.Destroy(); }".into(),
            "package Toys, which is absent",
        ),
    ] {
        let errors = build(&lacking, "Hall", &source).unwrap_err();
        assert!(errors.len() == 1 && errors[0].message.ends_with(cause), "{errors:?}");
    }
}
