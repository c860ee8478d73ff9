//! States, labels, probes and state code.

use wandwork_script::run_state_code;

use crate::{check, messages, run, start};

#[test]
fn goto_state_sends_its_events_only_on_a_real_change() {
    let source = "function string Who() { return \"none\"; }
    state A {
        function BeginState() { Log(\"begin A\"); }
        function EndState() { Log(\"end \" $ GetStateName()); }
        function string Who() { return \"A over \" $ Global.Who(); }
    }
    auto state B extends A { function BeginState() { Log(\"begin B\"); } }
    function Main() {
        GotoState('A'); GotoState('A'); GotoState();
        GotoState('Auto'); Log(Who() @ IsInState('A'));
        GotoState('Unknown'); Log(Who() @ GetStateName());
    }";
    check(source, &["begin A", "end A", "begin B", "A over none True", "end B", "none Test"]);
}

#[test]
fn a_change_of_state_inside_end_state_wins() {
    let source = "state A { function EndState() { GotoState('C'); } }
    state B { function BeginState() { Log(\"B\"); } }
    state C { function BeginState() { Log(\"C\"); } }
    function Main() { GotoState('A'); GotoState('B'); Log(GetStateName()); }";
    check(source, &["C", "C"]);
}

#[test]
fn disable_lasts_until_any_goto_state() {
    let source = "function Bump() { Log(\"bump\"); }
    state A {}
    state Deaf { ignores Bump; }
    function Main() {
        GotoState('A'); Disable('Bump'); Bump();
        GotoState('A'); Bump();
        Disable('Bump'); Enable('Bump'); Bump();
        GotoState('Deaf'); Enable('Bump'); Bump();
    }";
    check(source, &["bump", "bump"]);
}

#[test]
fn state_code_stops_at_its_end_and_at_a_missing_label() {
    let (mut vm, object) = start(
        "function bool Leave() { GotoState('Child', 'Inherited'); return true; }
        state Empty {}
        state Parent { Inherited: Log(\"inherited\"); goto('Nowhere'); Log(\"wrong\"); }
        state Child extends Parent { Begin: Log(\"child\"); if (Leave()) Log(\"wrong\"); Log(\"wrong\"); }
        function Main() { GotoState('Child'); Log(\"carries on\"); }
        function Rest() { GotoState('Empty'); }",
    );
    assert_eq!(run(&mut vm, object, "Main"), ["carries on"]);
    run_state_code(&mut vm, object);
    assert_eq!(messages(&mut vm), ["child", "inherited"]);
    assert!(!vm.has_state_code(object));
    run(&mut vm, object, "Rest");
    assert!(!vm.has_state_code(object));
}

#[test]
fn state_code_that_never_waits_is_stopped() {
    for body in ["goto('Begin');", "GotoState('Spin');"] {
        let (mut vm, object) =
            start(&format!("state Spin {{ Begin: {body} }} function Main() {{ GotoState('Spin'); }}"));
        run(&mut vm, object, "Main");
        run_state_code(&mut vm, object);
        assert!(messages(&mut vm)[0].starts_with("script error: runaway loop"));
        assert!(!vm.has_state_code(object));
    }
}
