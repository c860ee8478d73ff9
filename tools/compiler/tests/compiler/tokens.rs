//! What the original emits for each construct, worked out by hand. The corpus test covers far more, but
//! needs files that not everyone has.

use wandwork_script_format::Definition;

use crate::support::{compile, named, spelled};

/// Checks the statements of a function with this body. Each is given after its offset, and the closing return is left
/// out.
#[track_caller]
fn check(body: &str, expected: &[&str]) {
    let source =
        "class A extends Actor; var bool c; var float f; var byte b; var int i; var A o; var int n[2];";
    let package =
        compile(format!("{source} function G(optional int x, optional int y); function T() {{ {body} }}"));
    let package = package.unwrap();
    let function = named(&package, "T");
    let statements = function.body().unwrap().script.statements().iter();
    let lines =
        statements.map(|statement| format!("{} {}", statement.offset, spelled(&package, &statement.expr)));
    let mut lines: Vec<_> = lines
        .map(|line| line.replace("BoolVariable(Instance(hall.a.c))", "c").replace("hall.a.", ""))
        .collect();
    assert!(lines.pop().unwrap().ends_with(" Return(Nothing)"));
    assert_eq!(lines, expected, "{body}");
}

// A conditional jump on `c` takes 9 bytes, a call of `G` 6, and a plain jump 3.
#[test]
fn branches_and_loops() {
    let call = |offset: u32| format!("{offset} VirtualCall(g, [])");
    check("if (c) G(); else G();", &["0 JumpIfNot(18, c)", &call(9), "15 Jump(24)", &call(18)]);
    check(
        "while (c) { continue; break; }",
        &["0 JumpIfNot(18, c)", "9 Jump(15)", "12 Jump(18)", "15 Jump(0)"],
    );
    check("do G(); until (c);", &[&call(0), "6 JumpIfNot(0, c)"]);
    check(
        "for (G(); c; G()) continue;",
        &[&call(0), "6 JumpIfNot(27, c)", "15 Jump(18)", &call(18), "24 Jump(6)"],
    );
    check(
        "switch (i) { case 1: break; }",
        &["0 Switch(4, Instance(i))", "7 Case(14, IntOne)", "11 Jump(17)", "14 DefaultCase"],
    );
    check(
        "foreach AllActors(class'A', o) return;",
        &[
            "0 Iterator(NativeCall(304, [Object(hall.a), Instance(o)]), 20)",
            "16 IteratorPop",
            "17 Return(Nothing)",
            "19 IteratorNext",
            "20 IteratorPop",
        ],
    );
}

#[test]
fn only_a_literal_that_starts_an_expression_takes_the_wanted_type() {
    use wandwork_script_format::{Conversion, Primitive};
    let to = |from, to| format!("{:?}", Conversion::between(from, to).unwrap());
    let (to_float, to_byte) = (to(Primitive::Int, Primitive::Float), to(Primitive::Int, Primitive::Byte));
    check("f = 2 * f;", &["0 Let(Instance(f), NativeCall(171, [Float(2.0), Instance(f)]))"]);
    check(
        "f = f * 2;",
        &[&format!("0 Let(Instance(f), NativeCall(171, [Instance(f), Convert({to_float}, IntByte(2))]))")],
    );
    check("b = 1;", &["0 Let(Instance(b), Byte(1))"]);
    check("b = 255;", &[&format!("0 Let(Instance(b), Convert({to_byte}, IntByte(255)))")]);
    check("i = -1;", &["0 Let(Instance(i), Int(-1))"]);
}

#[test]
fn members_and_calls() {
    check("G(, 0);", &["0 VirtualCall(g, [Nothing, IntZero])"]);
    check("c = c && c;", &["0 LetBool(c, NativeCall(130, [c, Skip(7, c)]))"]);
    let member = "Context(Context { object: Instance(o), skip: 5, size: 8, member: Instance(n) })";
    check("o.n[1] = ArrayCount(n);", &[&format!("0 Let(ArrayElement(IntOne, {member}), IntByte(2))")]);
}

#[test]
fn a_named_argument_takes_its_parameter_s_place() {
    check("G([y] 1);", &["0 VirtualCall(g, [Nothing, IntOne])"]);
    check("G([X] 1);", &["0 VirtualCall(g, [IntOne])"]);
    for call in ["G(0, [y] n[1]);", "G([y] n[1], [x] 0);", "G(, [y] n[1], [x] 0);"] {
        check(call, &["0 VirtualCall(g, [IntZero, ArrayElement(IntOne, Instance(n))])"]);
    }
    // The result is still known to be of the class that was asked for.
    let spawn = "0 Let(Instance(o), NativeCall(278, [Object(hall.a), Instance(o)]))";
    check("o = Spawn([SpawnOwner] o, [SpawnClass] class'A');", &[spawn]);
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_package() {
    let text = "class A extends Actor;\n// Café\nvar string S;\ndefaultproperties\n{\nS=\"né\"\n}\n";
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let encodings: [Vec<u8>; 5] = [
        text.chars().map(|c| c as u8).collect(),
        text.replace('\n', "\r").chars().map(|c| c as u8).collect(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encodings {
        let package = compile(bytes).unwrap();
        let (Definition::Class(class), Definition::TextBuffer(source)) =
            (named(&package, "A"), named(&package, "ScriptText"))
        else {
            panic!()
        };
        assert!(
            class.defaults.iter().any(|tag| tag.value == wandwork_package::TagValue::String("né".into()))
        );
        assert!(
            source.text.starts_with("class A extends Actor;\r\n// Café\r\nvar string S;"),
            "{}",
            source.text
        );
    }
}
