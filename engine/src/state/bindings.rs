//! The ini's key bindings and aliases, resolved against the pawn's `input` variables.

use std::rc::Rc;

use wandwork_package::Ini;
use wandwork_script::{Changes, Field, Variable, did_you_mean, leading_float};

use crate::ini::{after, member};
use crate::input::Key;

/// The section of `User.ini` that holds the bindings and the aliases.
pub(crate) const SECTION: &str = "Engine.Input";

/// One command of a binding. The first three kinds write an `input` variable of the pawn.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Button(Field<u8>),
    Toggle(Field<u8>),
    Axis { axis: Field<f32>, speed: f32, base: Option<f32> },
    Command(String),
}

/// The bindings for one class of pawn.
#[derive(Default)]
pub(crate) struct Bindings {
    /// Each key's actions, by key code.
    keys: Vec<Rc<[Action]>>,
    /// Each alias's name, with its commands.
    aliases: Vec<(String, String)>,
    /// The pawn's `input` variables, with their names.
    inputs: Vec<(String, Variable)>,
}

/// Splits a command into its first word and the rest.
pub(crate) fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Gives a note for each binding in the user's settings that names an unknown key.
pub(crate) fn misspelt_keys(changes: &Changes) -> impl Iterator<Item = String> {
    let is_known =
        |key: &str| Key::from_name(key).is_some() || key.to_ascii_lowercase().starts_with("aliases");
    let unknown = changes
        .entries()
        .filter(move |([_, section, key], _)| section.eq_ignore_ascii_case(SECTION) && !is_known(key));
    unknown.map(|([file, section, key], _)| {
        let hint = did_you_mean(key, Key::all().map(Key::name)).unwrap_or_default();
        format!("{file}|{section}|{key}: there is no such key{hint}")
    })
}

impl Bindings {
    pub(crate) fn read(ini: &Ini, inputs: Vec<(String, Variable)>) -> Self {
        let lines = ini.section(SECTION).filter(|(key, _)| key.to_ascii_lowercase().starts_with("aliases"));
        let part = |text: &str, key: &str| member(text, key).map(|value| value.trim().to_owned());
        let aliases =
            lines.filter_map(|(_, text)| part(text, "alias=").zip(part(text, "command="))).collect();
        let mut bindings = Self { keys: Vec::new(), aliases, inputs };
        let of_key = |key: Key| bindings.actions(ini.get(SECTION, key.name()).unwrap_or_default()).into();
        bindings.keys = Key::all().map(of_key).collect();
        bindings
    }

    /// Each alias's name, with its commands. The ini's unused entries are left out.
    pub(crate) fn aliases(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        let aliases = self.aliases.iter().map(|(name, commands)| (name.as_str(), commands.as_str()));
        aliases.filter(|(name, commands)| !name.is_empty() && !commands.is_empty())
    }

    pub(crate) fn of(&self, key: Key) -> Rc<[Action]> {
        self.keys.get(usize::from(key.code())).cloned().unwrap_or_default()
    }

    /// Parses commands that are separated by `|`, and expands their aliases. An alias is not looked up again within its
    /// own expansion, where its name means the exec function.
    pub(crate) fn actions(&self, binding: &str) -> Vec<Action> {
        let expanded = binding.split('|').flat_map(|command| {
            let alias =
                self.aliases.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(split_word(command).0));
            alias.map_or(command, |(_, commands)| commands).split('|')
        });
        expanded.filter_map(|command| self.action(command)).collect()
    }

    /// Returns `None` for an empty command, and for a command that names a variable which this pawn lacks.
    fn action(&self, command: &str) -> Option<Action> {
        let (verb, rest) = split_word(command);
        let input = || {
            self.inputs
                .iter()
                .rfind(|(name, _)| name.eq_ignore_ascii_case(split_word(rest).0))
                .map(|input| input.1)
        };
        match (verb.to_ascii_lowercase().as_str(), input()) {
            ("button", Some(Variable::Button(button))) => Some(Action::Button(button)),
            ("toggle", Some(Variable::Button(button))) => Some(Action::Toggle(button)),
            ("axis", Some(Variable::Axis(axis))) => {
                let speed = after(rest, "speed=").map_or(1.0, leading_float);
                Some(Action::Axis { axis, speed, base: after(rest, "speedbase=").map(leading_float) })
            }
            ("" | "button" | "toggle" | "axis", _) => None,
            _ => Some(Action::Command(command.trim().to_owned())),
        }
    }
}
