//! Completes the last word of a console line.

use std::collections::{BTreeMap, BTreeSet};

use wandwork_script::{ClassId, Obj};

use super::builtin::{self, Takes};
use super::{commands, help, summon};
use crate::engine::Engine;
use crate::ini;
use crate::input::Key;
use crate::level::variables::{actor, console};

/// A list of candidates names at most this many.
const MOST_LISTED: usize = 48;
/// The state in which `Engine.Console` gathers a line in its `TypedStr`.
const TYPING: &str = "Typing";
/// `get` and `set` look for a class in this package if none is named.
const USUAL_PACKAGE: &str = "Engine";

/// A console line with its last word completed as far as that is certain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The new line. If only one name fits, it is followed by the space or the dot that comes next.
    pub line: String,
    /// The names that fit, in alphabetical order.
    pub candidates: Vec<String>,
}

impl Completion {
    /// The candidates on one line, if there are several to choose from.
    pub fn listing(&self) -> Option<String> {
        let (listed, rest) = self.candidates.split_at(self.candidates.len().min(MOST_LISTED));
        let more = if rest.is_empty() { String::new() } else { format!("  and {} more", rest.len()) };
        (listed.len() > 1).then(|| listed.join("  ") + &more)
    }
}

/// The names that begin with what was typed. Each is kept under its lower case, with what follows it in a line.
struct Candidates<'a> {
    typed: &'a str,
    found: BTreeMap<String, (String, &'static str)>,
}

impl Candidates<'_> {
    /// Adds the names that fit. Of two that differ only in case, the first is kept.
    fn add(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>, follower: &'static str) {
        for name in names {
            let name = name.as_ref();
            if !name.is_empty() && begins_with(name, self.typed) {
                self.found.entry(name.to_ascii_lowercase()).or_insert_with(|| (name.to_owned(), follower));
            }
        }
    }

    /// What takes the place of the typed word: the only name, or else the start that all the names share.
    fn completed(&self) -> String {
        let (Some((first, (name, follower))), Some((last, _))) =
            (self.found.first_key_value(), self.found.last_key_value())
        else {
            return self.typed.to_owned();
        };
        if self.found.len() == 1 {
            return format!("{name}{follower}");
        }
        name.chars().take(first.chars().zip(last.chars()).take_while(|(a, b)| a == b).count()).collect()
    }
}

fn begins_with(name: &str, start: &str) -> bool {
    name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// Completes a line's last word, without running script. `more_commands` are those that the caller handles itself.
pub(crate) fn complete(engine: &mut Engine, line: &str, more_commands: &[&str]) -> Completion {
    let command =
        if commands::takes_whole_line(line) { line } else { line.rsplit('|').next().unwrap_or(line) };
    let (before, word) = command.rsplit_once(char::is_whitespace).unwrap_or(("", command));
    let (path, typed) = word.rsplit_once('.').unwrap_or(("", word));
    let mut candidates = Candidates { typed, found: BTreeMap::new() };
    match before.split_whitespace().collect::<Vec<_>>()[..] {
        [] if path.is_empty() => add_commands(engine, more_commands, &mut candidates),
        [] => {}
        [verb, ref arguments @ ..] => {
            let exec = help::exec_functions(engine, |name| name.eq_ignore_ascii_case(verb)).pop();
            match (exec, builtin::find(verb)) {
                (Some(exec), _) => match exec.parameters.get(arguments.len()).filter(|_| path.is_empty()) {
                    Some(parameter) if parameter.is_class => add_classes(engine, " ", &mut candidates),
                    Some(parameter) if parameter.is_object => add_actor_names(engine, " ", &mut candidates),
                    _ => {}
                },
                (_, Some(command)) if !arguments.is_empty() => {
                    add_second_argument(engine, command.takes, arguments, &mut candidates)
                }
                (_, Some(command)) if !path.is_empty() => {
                    add_members(engine, command.takes, path, &mut candidates)
                }
                (_, Some(command)) => {
                    add_first_argument(engine, command.takes, more_commands, &mut candidates)
                }
                (None, None) => {}
            }
        }
    }
    Completion {
        line: line[..line.len() - typed.len()].to_owned() + &candidates.completed(),
        candidates: candidates.found.into_values().map(|(name, _)| name).collect(),
    }
}

fn add_commands(engine: &mut Engine, more_commands: &[&str], candidates: &mut Candidates) {
    let typed = candidates.typed;
    candidates.add(help::command_names(engine, |name| begins_with(name, typed)), " ");
    candidates.add(more_commands, " ");
}

fn add_first_argument(
    engine: &mut Engine,
    takes: Takes,
    more_commands: &[&str],
    candidates: &mut Candidates,
) {
    let level = &engine.level;
    match takes {
        Takes::Other => {}
        Takes::Command => add_commands(engine, more_commands, candidates),
        Takes::Map => {
            let install = level.vm.install();
            candidates.add(install.names_with_extension(ini::map_extension(install)), "");
        }
        Takes::Key => candidates.add(Key::all().map(Key::name), " "),
        Takes::Actor => add_actors(engine, " ", candidates),
        Takes::TagOrActor => {
            let tags =
                level.actors.all().map(|each| level.read(each, actor::TAG)).filter(|tag| !tag.is_none());
            candidates.add(tags.map(|tag| level.vm.name_text(tag)), " ");
            add_actors(engine, " ", candidates);
        }
        Takes::ActorClass => add_actor_classes(engine, "", candidates),
        Takes::Function => add_actors(engine, ".", candidates),
        Takes::Event => add_classes(engine, ".", candidates),
        Takes::Setting => {
            add_classes_of_package(engine, USUAL_PACKAGE, candidates);
            candidates.add(classes(engine).into_iter().map(|class| package_of(engine, class)), ".");
        }
        Takes::FieldOrSetting => {
            candidates.add(["Input"], " ");
            add_actors(engine, ".", candidates);
        }
    }
}

/// Adds what may follow `path` and a dot. The path is a package, or an actor or a class and perhaps a struct variable.
fn add_members(engine: &Engine, takes: Takes, path: &str, candidates: &mut Candidates) {
    if matches!(takes, Takes::Setting | Takes::FieldOrSetting) {
        add_classes_of_package(engine, path, candidates);
    }
    if takes == Takes::ActorClass {
        return add_actor_classes(engine, path, candidates);
    }
    let (name, variable) = path.split_once('.').unwrap_or((path, ""));
    let (vm, Some(actor)) = (&engine.level.vm, first_actor(engine, name)) else { return };
    match takes {
        Takes::Function | Takes::Event if variable.is_empty() => {
            candidates.add(vm.function_names(actor), " ")
        }
        Takes::FieldOrSetting => {
            let class = class_named(engine, actor, name);
            for name in vm.variable_names(class, variable) {
                let inner = if variable.is_empty() { name.to_owned() } else { format!("{variable}.{name}") };
                // A struct may be set whole or by member, so neither a space nor a dot is certain to follow.
                candidates.add([name], if vm.variable_names(class, &inner).is_empty() { " " } else { "" });
            }
        }
        _ => {}
    }
}

fn add_second_argument(engine: &Engine, takes: Takes, earlier: &[&str], candidates: &mut Candidates) {
    match (takes, earlier) {
        (Takes::FieldOrSetting, [first]) if first.eq_ignore_ascii_case("Input") => {
            candidates.add(Key::all().map(Key::name), " ")
        }
        (Takes::Setting | Takes::FieldOrSetting, [section]) => {
            let (package, name) = section.split_once('.').unwrap_or((USUAL_PACKAGE, section));
            let classes = classes_of_package(engine, package);
            for class in classes.filter(|&class| class_name(engine, class).eq_ignore_ascii_case(name)) {
                candidates.add(engine.level.vm.variable_names(class, ""), " ");
            }
        }
        _ => {}
    }
}

/// Adds all that stands for actors in a staging command.
fn add_actors(engine: &Engine, follower: &'static str, candidates: &mut Candidates) {
    candidates.add(["Player"], follower);
    add_classes(engine, follower, candidates);
    add_actor_names(engine, follower, candidates);
}

/// Adds the classes of actor in a package, or in all packages if its name is empty.
fn add_actor_classes(engine: &Engine, package: &str, candidates: &mut Candidates) {
    let typed = candidates.typed;
    let classes = summon::actor_classes(engine.level.vm.install(), package, |name| begins_with(name, typed));
    candidates.add(classes.iter().map(|class| class.name()), " ");
}

fn add_actor_names(engine: &Engine, follower: &'static str, candidates: &mut Candidates) {
    candidates.add(engine.level.actors.all().map(|actor| engine.level.vm.object_name(actor)), follower);
}

fn add_classes(engine: &Engine, follower: &'static str, candidates: &mut Candidates) {
    candidates.add(classes(engine).into_iter().map(|class| class_name(engine, class)), follower);
}

fn add_classes_of_package(engine: &Engine, package: &str, candidates: &mut Candidates) {
    candidates.add(classes_of_package(engine, package).map(|class| class_name(engine, class)), " ");
}

/// The classes of the level's actors and of the console, with their ancestors.
fn classes(engine: &Engine) -> BTreeSet<ClassId> {
    let objects = engine.level.actors.all().chain([engine.player.console]).filter(|object| !object.is_none());
    objects.flat_map(|object| lineage(engine, object)).collect()
}

fn classes_of_package(engine: &Engine, package: &str) -> impl Iterator<Item = ClassId> {
    classes(engine).into_iter().filter(move |&class| package_of(engine, class).eq_ignore_ascii_case(package))
}

fn package_of(engine: &Engine, class: ClassId) -> String {
    let path = engine.level.vm.path(engine.level.vm.class_object(class));
    path.split('.').next().unwrap_or_default().to_owned()
}

fn lineage(engine: &Engine, actor: Obj) -> impl Iterator<Item = ClassId> {
    let vm = &engine.level.vm;
    std::iter::successors(Some(vm.class_of(actor)), |&class| vm.parent_class(class))
}

fn class_name(engine: &Engine, class: ClassId) -> &str {
    engine.level.vm.name_text(engine.level.vm.class_name(class))
}

/// The actor of that name, or else the first that answers to it. The console comes last.
fn first_actor(engine: &Engine, name: &str) -> Option<Obj> {
    let answering = engine
        .level
        .actors
        .all()
        .chain([engine.player.console])
        .filter(|&actor| engine.answers_to(actor, name));
    answering.min_by_key(|&actor| !engine.level.vm.object_name(actor).eq_ignore_ascii_case(name))
}

/// The class whose variables all the actors of that name have: the named class if it is one, or else the actor's own.
fn class_named(engine: &Engine, actor: Obj, name: &str) -> ClassId {
    let named = lineage(engine, actor).find(|&class| class_name(engine, class).eq_ignore_ascii_case(name));
    named.unwrap_or(engine.level.vm.class_of(actor))
}

/// The line that is being typed into the game's own console, unless it is empty.
pub(super) fn typed_line(engine: &Engine) -> Option<String> {
    let (level, console) = (&engine.level, engine.player.console);
    level.vm.state_name(console).filter(|&state| level.vm.name_text(state).eq_ignore_ascii_case(TYPING))?;
    Some(level.vm.text(level.read(console, console::TYPED_STR))).filter(|line| !line.is_empty())
}

/// Completes `line` in the game's own console, and lists the candidates there. Runs script.
pub(super) fn complete_typed_line(engine: &mut Engine, line: &str) {
    let (completion, console) = (complete(engine, line, &[]), engine.player.console);
    let line = engine.level.vm.string(&completion.line);
    engine.level.write(console, console::TYPED_STR, line);
    commands::show_in_console(engine, console, &completion.listing().unwrap_or_default());
}
