//! Script source in, log lines out.

mod language;
mod limits;
mod natives;
mod saving;
mod states;

use std::sync::{Arc, LazyLock};

use wandwork_compiler::{Compiler, Source};
use wandwork_package::Install;
use wandwork_script::{Obj, Vm, call};

static BASE: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(wandwork_demo::base);

/// An object of the class `Test`, which has these members. Further classes follow, after a line `---` each.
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

/// Runs `Main`. An expected line that ends in `...` is only the start of one.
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

/// Each expression, as a string, with what it should give.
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
