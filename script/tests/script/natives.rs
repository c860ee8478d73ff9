//! Conversions and `Core`'s natives, against values worked out from their definitions.

use crate::{check, check_values, run, start_with};

#[test]
fn conversions_wrap_and_truncate() {
    check_values(
        "local float Big, Zero; local int i; Big = 4294967808.0; i = 300;",
        &[
            ("int(Big)", "512"),
            ("int(Zero / Zero) @ bool(Zero / Zero) @ int(1 / Zero)", "0 False 0"),
            ("byte(i) @ byte(-1.9) @ int(-1.9) @ float(i)", "44 255 -1 300.000000"),
            (
                "int(\"12abc\") @ float(\" 1.5x\") @ bool(\"tRUE\") @ bool(\"2\") @ bool(\"no\")",
                "12 1.500000 True True False",
            ),
            ("vector(\"1,2\")", "1.000000,2.000000,0.000000"),
            ("rotator(\"-1,65537,2\") @ bool(rot(65536,0,0)) @ bool(vect(0,0,1))", "65535,1,2 False True"),
            ("rotator(vect(0,-5,0)) @ vector(rot(16384,0,0))", "0,49152,0 0.000000,0.000000,1.000000"),
            ("name(\"\") @ (name(\"BEGIN\") == 'Begin') @ bool(self)", "None True True"),
        ],
    );
}

#[test]
fn number_operators_never_trap() {
    check_values(
        "local int i, Zero; local byte b; i = MaxInt; b = 250;",
        &[
            ("(i + 1) @ (7 / Zero) @ ((i + 1) / -1) @ (-7 / 2)", "-2147483648 0 -2147483648 -3"),
            ("(1 << 33) @ (-8 >> 1) @ (-8 >>> 28) @ ~5 @ (6 ^ 3) @ (6 | 3)", "2 -4 15 -6 5 7"),
            ("(i *= 2.0) @ (i /= 0.0)", "-2147483648 0"),
            ("(b += 10) @ b++ @ --b @ (b /= 0) @ (b *= 128)", "4 4 4 4 0"),
            ("(-7 % 3) @ (2 ** 10) @ (1.0 ~= 1.00005)", "-1.000000 1024.000000 True"),
            (
                "Clamp(5, 0, -1) @ FClamp(-2, -1, 1) @ Lerp(2, 1, 3) @ Smerp(0.25, 0, 64)",
                "-1 -1.000000 5.000000 10.000000",
            ),
            (
                "Rand(0) @ (Zero <= 0) @ (0 < Zero) @ (MaxInt < Zero) @ (Zero >= 1)",
                "0 True False False False",
            ),
        ],
    );
}

#[test]
fn strings_count_units_and_clamp_positions() {
    check_values(
        "",
        &[
            ("Len(Chr(1046) $ Chr(233) $ Chr(0)) @ Asc(Chr(1046)) @ Asc(\"\")", "2 1046 0"),
            ("InStr(\"banana\", \"nan\") @ InStr(\"banana\", \"N\")", "2 -1"),
            (
                "Mid(\"wand\", 1) @ Mid(\"wand\", 1, 2) @ Mid(\"wand\", 9) @ Mid(\"wand\", 2, 0) $ \"|\"",
                "and an  |",
            ),
            // A count of -1 is what `InStr` returns when it finds nothing, and scripts pass that to `Mid`.
            ("Mid(\"wand\", 0, InStr(\"wand\", \".\")) @ Mid(\"wand\", 2, -1) $ \"|\"", "wand |"),
            ("Left(\"wand\", -1) $ Left(\"wand\", 9) @ Right(\"wand\", 3) @ Caps(\"a1z\")", "wand and A1Z"),
            (
                "(\"a\" < \"B\") @ (\"a\" ~= \"A\") @ (\"a\" == \"A\") @ (\"ab\" >= \"a\")",
                "False True False True",
            ),
        ],
    );
}

#[test]
fn vectors_turn_with_the_world_s_handedness() {
    check_values(
        "local vector X, Y, Z; GetAxes(rot(0,16384,0), X, Y, Z);",
        &[
            ("int(X.Y) @ int(Y.X) @ int(Z.Z) @ OrthoRotation(X, Y, Z)", "1 -1 1 0,16384,0"),
            ("(vect(2,0,0) >> rot(0,16384,0)) == vect(0,2,0)", "True"),
            ("(vect(0,2,0) << rot(0,16384,0)) == vect(2,0,0)", "True"),
            ("(vect(1,0,0) Cross vect(0,1,0)).Z @ (vect(1,2,3) Dot vect(4,5,6))", "1.000000 32.000000"),
            ("VSize(vect(3,4,12)) @ (Normal(vect(0,0,0)) == vect(0,0,0))", "13.000000 True"),
            ("MirrorVectorByNormal(vect(1,1,-1), vect(0,0,5)) == vect(1,1,1)", "True"),
            (
                "(rot(3,-3,70000) * 0.5).Yaw @ Normalize(rot(0,40000,0)).Yaw @ (rot(0,65536,0) == rot(0,0,0))",
                "-1 -25536 False",
            ),
        ],
    );
}

#[test]
fn variables_are_read_and_written_as_text() {
    let source = "enum EMood { Calm, Cross }; struct Card { var int Id; var string Title; };
    var EMood Mood; var Card Cards[2]; var class<Object> Kind;
    function Main() {
        SetPropertyText(\"mood\", \"cross\");
        SetPropertyText(\"Cards[1]\", \"(Title=\\\"a, b\\\",Id=4)\");
        SetPropertyText(\"Kind\", \"Class'Tests.Test'\");
        SetPropertyText(\"Unknown\", \"1\");
        Log(Mood @ GetPropertyText(\"Mood\") @ GetPropertyText(\"Cards[1]\") @ GetPropertyText(\"Kind\"));
        Log(GetEnum(enum'EMood', 0) @ GetEnum(enum'EMood', 2));
    }";
    check(source, &["1 Cross (Id=4,Title=\"a, b\") Class'Tests.Test'", "Calm None"]);
}

#[test]
fn settings_translations_and_objects_are_found_by_name() {
    let source = "var config int Level, Marks[2]; var config array<string> Lines; var localized string Title;
    function Main() {
        Log(Level @ Marks[1] @ Lines[1] @ Title @ GetLanguage());
        Log(Localize(\"Words\", \"Yes\", \"Tests\") @ Localize(\"Words\", \"No\", \"Tests\"));
        Log(DynamicLoadObject(\"core.OBJECT\", class'Class') @ DynamicLoadObject(\"Absent.T\", class'Class', true));
        Level = 9; SaveConfig(); Log(default.Level @ class'Child'.default.Level);
        ResetConfig(); Log(default.Level);
    }
    defaultproperties { Level=1 }\n---\nclass Child extends Test;";
    let files = [
        ("System/Test.ini", "[tests.test]\nLevel=5\nMarks[1]=7\nLines=a\nLines=b"),
        ("System/Tests.int", "[Test]\nTitle=Hall\n[Words]\nYes=Aye"),
    ];
    let (mut vm, object) = start_with(source, &files);
    assert_eq!(
        run(&mut vm, object, "Main"),
        ["5 7 b Hall int", "Aye <?int?Tests.Words.No?>", "Core.Object None", "9 9", "5"]
    );
}
