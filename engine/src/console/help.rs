//! `help`, and the suggestion for a command that does not exist.

use wandwork_script::{DeclaredParameter, Obj, did_you_mean};

use super::builtin::{self, BUILTINS, Builtin};
use super::commands::{Answer, listeners};
use super::summon;
use crate::engine::Engine;
use crate::state::split_word;

/// The work of comparing a function's name with a word, and of describing the function.
const WORK_PER_FUNCTION: usize = 400;
/// The width of the column of usages, which holds all but the longest of the engine's.
const USAGE_WIDTH: usize = 26;

/// An `exec` function that a command reaches in the game's present state.
pub(super) struct Exec {
    pub name: String,
    /// The first of the listeners that has the function.
    listener: Obj,
    pub parameters: Vec<DeclaredParameter>,
}

/// The `exec` functions whose names are wanted, by listener and then by name. Only wanted functions are linked.
pub(super) fn exec_functions(engine: &mut Engine, is_wanted: impl Fn(&str) -> bool) -> Vec<Exec> {
    let mut found: Vec<Exec> = Vec::new();
    for listener in listeners(engine) {
        let vm = &mut engine.level.vm;
        vm.charge(WORK_PER_FUNCTION * vm.function_names(listener).count());
        let mut names: Vec<String> = vm
            .function_names(listener)
            .filter(|name| is_wanted(name) && !summon::hides(name))
            .map(str::to_owned)
            .collect();
        names.sort_by_cached_key(|name| name.to_ascii_lowercase());
        for name in names {
            if vm.exec_function(listener, &name).is_some()
                && !found.iter().any(|earlier| earlier.name == name)
            {
                let parameters = vm.parameters_of(listener, &name).unwrap_or_default();
                found.push(Exec { name, listener, parameters });
            }
        }
    }
    found
}

/// The names of the aliases, `exec` functions and engine's commands that are wanted. One name may come twice.
pub(super) fn command_names(engine: &mut Engine, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let execs = exec_functions(engine, &is_wanted).into_iter().map(|exec| exec.name);
    let aliases = engine.player.bindings.aliases().map(|(name, _)| name);
    let others = aliases.chain(BUILTINS.iter().map(|command| command.name())).filter(|name| is_wanted(name));
    execs.chain(others.map(str::to_owned)).collect()
}

/// Says that there is no such command, and names the nearest if one is close.
pub(super) fn unknown(engine: &mut Engine, verb: &str) -> String {
    // An alias may name an `exec` function of its own name, which this state lacks.
    let close = command_names(engine, |name| {
        !name.eq_ignore_ascii_case(verb) && did_you_mean(verb, [name]).is_some()
    });
    let hint = did_you_mean(verb, close.iter().map(String::as_str)).unwrap_or_default();
    format!("there is no command {verb}{hint}")
}

/// Runs `help` or `help NAME`.
pub(super) fn help(engine: &mut Engine, line: &str) -> Answer {
    let (name, _) = split_word(line);
    if name.is_empty() {
        return Ok(list_all(engine));
    }
    let mut lines = Vec::new();
    if let Some((alias, commands)) =
        engine.player.bindings.aliases().rfind(|(alias, _)| alias.eq_ignore_ascii_case(name))
    {
        lines.push(format!("{alias}: An alias for `{commands}`"));
    }
    match exec_functions(engine, |found| found.eq_ignore_ascii_case(name)).first() {
        Some(exec) => lines.push(format!("{}: An exec function of {}", usage(exec), class_of(engine, exec))),
        None => {
            lines.extend(builtin::find(name).map(|command| format!("{}: {}", command.usage, command.summary)))
        }
    }
    if lines.is_empty() { Err(unknown(engine, name)) } else { Ok(lines.join("\n")) }
}

fn list_all(engine: &mut Engine) -> String {
    let execs = exec_functions(engine, |_| true);
    let mut lines = Vec::new();
    for alike in execs.chunk_by(|a, b| a.listener == b.listener) {
        lines.push(format!("The exec functions of {}:", class_of(engine, &alike[0])));
        lines.extend(alike.iter().map(|exec| format!("  {}", usage(exec))));
    }
    let aliases: Vec<&str> = engine.player.bindings.aliases().map(|(name, _)| name).collect();
    if !aliases.is_empty() {
        lines.push(format!("Aliases: {}", aliases.join(", ")));
    }
    lines.push("The engine's commands:".to_owned());
    let is_reached =
        |command: &&Builtin| !execs.iter().any(|exec| exec.name.eq_ignore_ascii_case(command.name()));
    let row = |Builtin { usage, summary, .. }: &Builtin| format!("  {usage:USAGE_WIDTH$} {summary}");
    lines.extend(BUILTINS.iter().filter(is_reached).map(row));
    lines.push("`help NAME` tells of one command, and Tab completes a name.".to_owned());
    lines.join("\n")
}

/// An `exec` function as it is typed, such as `Throw <int Count> [float Speed]`.
fn usage(exec: &Exec) -> String {
    let parameters =
        exec.parameters.iter().map(|DeclaredParameter { name, type_name, is_optional, .. }| {
            if *is_optional { format!(" [{type_name} {name}]") } else { format!(" <{type_name} {name}>") }
        });
    exec.name.clone() + &parameters.collect::<String>()
}

fn class_of(engine: &Engine, exec: &Exec) -> String {
    let vm = &engine.level.vm;
    vm.path(vm.class_object(vm.class_of(exec.listener)))
}
