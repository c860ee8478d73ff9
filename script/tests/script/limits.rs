//! Scripts that go wrong end with an error that says where, and the VM goes on.

use crate::{check, run, start};

#[test]
fn an_error_names_object_state_function_offset_and_callers() {
    let (mut vm, object) = start(
        "function Inner() { assert(false); }
        function Main() { GotoState('Busy'); Log(\"not reached\"); }
        function Later() { Log(\"fine\"); }
        state Busy { function BeginState() { Inner(); } }",
    );
    let expected = "script error: the assertion on line 2 failed
  in Tests.Test.Inner at 0x0000, on Test0 in state Busy
  in Tests.Test.Busy.BeginState at 0x0000, on Test0 in state Busy
  in Tests.Test.Main at 0x0000, on Test0 in state Busy";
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
