//! Scripts that go wrong end with an error that says where, and the VM goes on.

use crate::{check, run, start};

#[test]
fn an_error_names_object_state_function_line_and_callers() {
    let (mut vm, object) = start(
        "function Inner() { assert(false); }
        function Main() { GotoState('Busy'); Log(\"not reached\"); }
        function Later() { Log(\"fine\"); }
        state Busy { function BeginState() { Inner(); } }",
    );
    let expected = "script error: the assertion on line 2 failed
  in Tests.Test.Inner at line 2, on Test0 in state Busy
  in Tests.Test.Busy.BeginState at line 5, on Test0 in state Busy
  in Tests.Test.Main at line 3, on Test0 in state Busy";
    assert_eq!(run(&mut vm, object, "Main"), [expected]);
    assert_eq!(run(&mut vm, object, "Later"), ["fine"]);
    assert_eq!(vm.diagnostics.errors(), 1);
}

#[test]
fn endless_work_is_stopped() {
    check("function Main() { while (true); }", &["script error: runaway loop..."]);
    check("function Main() { Main(); Main(); }", &["script error: endless recursion..."]);
    let doubling = "function Main() { local string s; s = \"x\"; while (true) s = s $ s; }";
    check(doubling, &["script error: a string would be longer than 1048576 characters..."]);
    let huge = "var array<int> A; function Main() { A[MaxInt] = 1; }";
    check(huge, &["script error: index 2147483647 would make an array larger than 16 MiB..."]);
}

#[test]
fn a_missing_native_is_told_once_and_gives_zero() {
    let (mut vm, object) = start("native function int Gone(); function Main() { Log(Gone() + Gone()); }");
    assert_eq!(
        run(&mut vm, object, "Main"),
        ["note: the native Tests.Test.Gone is missing, and gives zero", "0"]
    );
    assert_eq!(vm.diagnostics.missing_natives().collect::<Vec<_>>(), ["Tests.Test.Gone"]);
}

#[test]
fn endless_allocation_is_stopped_and_dropped_memory_comes_back() {
    let (mut vm, object) = start(
        "struct Row { var int Cells[250]; };
        var Row Rows[250];
        function Main() { while (true) new(None) Class; }
        function Later() { Log(\"fine\" @ ((new(None) Class) != None)); }",
    );
    let told = run(&mut vm, object, "Main");
    assert!(told[0].contains("more than 512 MiB") && told[0].contains("Test.Main"), "{told:?}");
    // Each object takes 250,000 bytes, and the limit may be passed by an eighth.
    assert!(vm.object_count() < 2500 + 1000, "{}", vm.object_count());
    assert!(run(&mut vm, object, "Later")[0].contains("more than 512 MiB"));
    assert!(vm.wants_collection());
    vm.collect([object]);
    assert_eq!(run(&mut vm, object, "Later"), ["fine True"]);
}

#[test]
fn work_on_long_strings_counts_toward_the_limits() {
    let long =
        "function string Long() { local string s; s = \"x\"; while (Len(s) < 400000) s = s $ s; return s; }";
    let stops = |body: &str, error| {
        check(
            &format!("{long} function Main() {{ local string s; local int i; s = Long(); {body} }}"),
            &[error],
        );
    };
    // The search tries half a million places, at each of which half a million characters match.
    stops("InStr(s $ s, s $ \"y\");", "script error: runaway loop...");
    stops("while (true) InStr(s, \"y\");", "script error: runaway loop...");
    stops(
        "while (true) Localize(\"A\", \"B\", s $ i++);",
        "script error: script's objects, strings, arrays and names...",
    );
}

#[test]
fn a_long_string_can_be_built_and_taken_apart_a_character_at_a_time() {
    check(
        "function Main() {
            local string a, b; local int i;
            for (i = 0; i < 300000; i++) { a = a $ \"a\"; b = b $ (i & 7); }
            Log(Len(a) @ Right(b, 10));
            for (i = 0; a != \"\"; i++) a = Mid(a, 1);
            Log(i);
        }",
        &["300000 6701234567", "300000"],
    );
}

#[test]
fn the_error_that_ends_a_flood_of_lines_is_not_dropped_with_them() {
    let (mut vm, object) =
        start("function Main() { local int i; for (i = 0; i < 100005; i++) Log(i); assert(false); }");
    let told = run(&mut vm, object, "Main");
    assert!(told[100_000].starts_with("script error: the assertion"), "{}", told[100_000]);
    assert_eq!(told[100_001..], ["note: 5 more messages were dropped"]);
}
