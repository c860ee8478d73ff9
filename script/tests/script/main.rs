//! Tests of the VM. Each compiles some script source, runs it, and checks the lines that it logs.

mod garbage;
mod language;
mod limits;
mod natives;
mod saving;
mod shortcuts;
mod states;

use std::sync::{Arc, LazyLock};

use wandwork_compiler::{Compiler, Source};
use wandwork_package::Install;
use wandwork_script::{Obj, Vm, call};

static BASE: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(wandwork_demo::base);

/// Makes an object of the class `Test`, which has these members. Further classes may follow, each after a line `---`.
fn start_with(members: &str, files: &[(&str, &str)]) -> (Vm, Obj) {
    let extra = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
    let install = Install::from_files(BASE.iter().cloned().chain(extra));
    let text = format!("class Test extends Object config(Test);\n{members}");
    let sources: Vec<_> =
        text.split("\n---\n").map(|class| Source::new("Test.uc", class.as_bytes())).collect();
    let compiled =
        Compiler::new("Tests", &install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    install.add(wandwork_package::Package::parse("Tests.u", compiled.finish()).unwrap());
    let mut vm = Vm::new::<Vm>(Arc::new(install)).unwrap();
    let class = vm.find_class("Tests.Test").unwrap();
    let object = vm.new_object(class);
    (vm, object)
}

fn start(members: &str) -> (Vm, Obj) {
    start_with(members, &[])
}

fn messages(vm: &mut Vm) -> Vec<String> {
    vm.diagnostics.take().iter().map(ToString::to_string).collect()
}

fn run(vm: &mut Vm, object: Obj, function: &str) -> Vec<String> {
    let event = vm.event(function);
    call(vm, object, event, ());
    messages(vm)
}

/// Runs `Main` and checks its log. An expected line that ends in `...` need only match the start of a logged line.
#[track_caller]
fn check(members: &str, expected: &[&str]) {
    let (mut vm, object) = start(members);
    let mut found = run(&mut vm, object, "Main");
    for (line, wanted) in found.iter_mut().zip(expected) {
        if wanted.strip_suffix("...").is_some_and(|start| line.starts_with(start)) {
            *line = wanted.to_string();
        }
    }
    assert_eq!(found, expected);
}

/// Checks that each expression, converted to a string, gives the expected text.
#[track_caller]
fn check_values(locals: &str, cases: &[(&str, &str)]) {
    let logs: String = cases.iter().map(|(expression, _)| format!("Log({expression});\n")).collect();
    let (mut vm, object) = start(&format!("function Main() {{ {locals}\n{logs} }}"));
    let found = run(&mut vm, object, "Main");
    assert_eq!(found.len(), cases.len(), "{found:?}");
    for ((expression, expected), found) in cases.iter().zip(found) {
        assert_eq!(found, *expected, "{expression}");
    }
}
