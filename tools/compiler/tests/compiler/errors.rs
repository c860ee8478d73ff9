//! The compiler's diagnostics, and where they point.

use crate::support::compile;

const HEADER: &str = "class A extends Actor;\n";

/// `source` follows the header, and has a `¦` where the one mistake starts.
#[track_caller]
fn check(source: &str, message: &str) {
    let errors = compile(format!("{HEADER}{}", source.replace('¦', ""))).expect_err(source);
    let [found] = errors.diagnostics() else { panic!("{source}: {errors}") };
    assert_eq!((found.line, found.column), (2, source.find('¦').unwrap() + 1), "{errors}");
    assert!(found.message.contains(message), "{errors}");
}

#[test]
fn mistakes_in_declarations() {
    check("var ¦Wand W;", "there is no type `Wand`");
    check("var int I; var float ¦I;", "declared twice");
    check("var int I[¦0];", "an array's size");
    check("var int I[¦65537];", "from 2 to 65536");
    check("struct ¦S { var S Inner; };", "contains itself");
    check("function ¦Touch(int Other);", "other parameters");
    check("function bool ¦Destroy();", "is final in Actor");
    check("state S extends ¦T {}", "there is no state `T`");
    check("state S { ignores ¦Rain; }", "no function `Rain`");
    check("¦/* open", "never ends");
    let parameters: Vec<_> = (0..17).map(|number| format!("int P{number}")).collect();
    check(&format!("function ¦F({});", parameters.join(", ")), "at most 16 parameters");
}

#[test]
fn mistakes_in_code() {
    for (body, message) in [
        ("¦Glow();", "A has no function `Glow`"),
        ("Owner.¦Wand = 1;", "Actor has no variable `Wand`"),
        ("LifeSpan = ¦\"long\";", "expected float, found string"),
        ("¦Location = Velocity;", "is const"),
        ("LifeSpan = Owner ¦* 2;", "there is no operator `*`"),
        ("¦break;", "belongs in a loop"),
        ("goto ¦Away;", "there is no label `Away`"),
        ("Spawn(¦class'Nobody');", "there is no Class `Nobody`"),
        ("LifeSpan = 1 ¦LifeSpan = 2;", "expected `;`"),
        ("¦Sleep(1);", "state code"),
        ("Spawn(class'A', [¦Where] Location);", "`Spawn` has no parameter `Where`"),
        ("Spawn(class'A', self, [¦SpawnOwner] Owner);", "`SpawnOwner` is given twice"),
        ("Spawn(class'A', [SpawnOwner] self, ¦'Tag');", "only named arguments follow"),
        ("¦Spawn([SpawnOwner] self);", "needs its argument `SpawnClass`"),
        ("Owner = new([¦Outer] self) class'A';", "`new` takes no named arguments"),
    ] {
        check(&format!("function F() {{ {body} }}"), message);
    }
}

#[test]
fn mistakes_in_defaults() {
    check("defaultproperties { ¦Wand=1 }", "no variable `Wand`");
    check("defaultproperties { Physics=¦PHYS_Broom }", "EPhysics");
}

#[test]
fn one_run_shows_several_mistakes_with_their_spans() {
    let errors =
        compile(format!("{HEADER}function F()\n{{\n\tGlow();\n}}\nfunction G() {{ Dim(); }}")).unwrap_err();
    let expected = "\
A.uc:4:2: A has no function `Glow`
    4 |     Glow();
      |     ^^^^
A.uc:6:16: A has no function `Dim`
    6 | function G() { Dim(); }
      |                ^^^";
    assert_eq!(errors.to_string(), expected);
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    let many = |text: &str| text.repeat(50_000);
    for body in
        [many("("), many("{"), many("if (true) "), many("!"), many("Owner.") + "Tag", many("1 + ") + "1"]
    {
        for prefix in ["", "bHidden = "] {
            let errors = compile(format!("{HEADER}function F() {{ {prefix}{body}; }}")).unwrap_err();
            assert!(errors.to_string().len() < 100_000);
        }
    }
}

#[test]
fn a_source_with_any_piece_missing_compiles_or_says_why() {
    let source = "class A extends Actor config; const N = 2; enum E { E_A }; struct S { var E V[N]; }; \
        var() S W; var array<int> L; replication { reliable if (Role > 0) W; } \
        static final operator(20) int ## (int X, S Y) { return X; } \
        function F(out string T) { local A O; foreach AllActors(class'A', O) switch (O.W.V[0]) { \
        case E_A: T = \"é\" $ vect(1, 2, 3).X; default: L[0] = 1; } } \
        auto state Z { ignores F; Begin: Sleep(0.5); goto('Begin'); } \
        defaultproperties {\nW=(V[1]=E_A)\nTag=\"x\"\n}"
        .replace("##", "Mix");
    let source: Vec<u8> = source.chars().map(|c| c as u8).collect();
    compile(&source).unwrap();
    for at in 0..source.len() {
        for rest in [&[][..], &source[at + 1..]] {
            if let Err(errors) = compile([&source[..at], rest].concat()) {
                assert!(!errors.diagnostics().is_empty(), "at {at}");
            }
        }
    }
}
