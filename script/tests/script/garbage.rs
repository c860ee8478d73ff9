//! Garbage collection of objects and strings.

use crate::{check, run, start};

#[test]
fn a_collection_clears_doomed_references_and_frees_cycles() {
    let (mut vm, object) = start(
        "var Test Kept, Doomed; var array<Test> List; var string Text;
        function Main() {
            local Test A;
            A = new class'Test'; A.Kept = new class'Test'; A.Kept.Kept = A;
            Kept = new class'Test'; Kept.Text = \"still\" @ \"here\";
            Doomed = new class'Test'; List[1] = Doomed;
        }
        function Show() { Log(Kept.Text @ Doomed @ List[1]); }",
    );
    run(&mut vm, object, "Main");
    let before = vm.object_count();
    vm.mark_pending_kill(vm.get(object, vm.field(vm.class_of(object), "Doomed")));
    vm.collect([object]);
    assert_eq!(before - vm.object_count(), 3);
    assert_eq!(run(&mut vm, object, "Show"), ["still here None None"]);
}

#[test]
fn strings_survive_collections_in_mid_call() {
    let source = "var string Field; var array<string> List;
    function Churn() { local int i; local string s; for (i = 0; i < 200000; i++) s = \"junk\" $ i; }
    function Main() {
        local string s;
        s = \"lo\" $ \"cal\"; Field = Mid(s, 1, 3); List[0] = Caps(s);
        Churn();
        Log(s @ Field @ List[0]);
    }";
    check(source, &["local oca LOCAL"]);
}

#[test]
fn a_stored_object_never_gets_the_handle_of_a_collected_one() {
    let (mut vm, object) = start("");
    let class = vm.class_of(object);
    let collected: Vec<_> = (0..50).map(|_| vm.new_object(class)).collect();
    vm.collect([object]);
    let stored = vm.find_class("Engine.Mover").map(|class| vm.class_object(class)).unwrap();
    assert!(!collected.contains(&stored));
    assert!(collected.contains(&vm.new_object(class)), "an object that is made still reuses one");
}
