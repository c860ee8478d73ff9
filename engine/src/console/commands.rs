//! Console commands: script's `exec` functions first, then the engine's own.

use wandwork_script::{MessageKind, Name, Obj, call_with_text};

use super::{builtin, help, keys, summon};
use crate::engine::Engine;
use crate::input::Key;
use crate::level::variables::{level_info, player_pawn};
use crate::level::{LevelState, events, work};
use crate::state::{Action, SECTION, split_word};
use crate::systems::input;

/// What a command printed, or why it did nothing.
pub(super) type Answer = Result<String, String>;

/// Runs a line that a person or a script has given. It may hold several commands between bars, and aliases.
pub(crate) fn command(engine: &mut Engine, line: &str) -> Answer {
    if takes_whole_line(line) {
        return run_command(engine, line);
    }
    let mut printed = Vec::new();
    for action in engine.player.bindings.actions(line) {
        match action {
            Action::Command(line) => printed.push(run_command(engine, &line)?),
            other => keys::act_on_edge(engine, &[other], true),
        }
    }
    Ok(printed.concat())
}

/// Runs a line, and logs what it printed or why it failed.
pub(super) fn command_with_echo(engine: &mut Engine, line: &str) {
    match command(engine, line) {
        Ok(text) if text.is_empty() => {}
        Ok(text) => engine.level.vm.diagnostics.say(MessageKind::Notice, text),
        Err(why) => engine.level.vm.diagnostics.failed_command(format!("{line}: {why}")),
    }
}

/// Shows text in the game's own console, by raising its `Message` for each line.
pub(crate) fn show_in_console(engine: &mut Engine, console: Obj, text: &str) {
    for line in text.lines() {
        let line = engine.level.vm.string(line);
        engine.call_event(console, events::MESSAGE, (Obj::NONE, line, Name::NONE));
    }
}

/// The value of a `set` or the arguments of a `call` may hold bars, so those lines are not split.
pub(super) fn takes_whole_line(line: &str) -> bool {
    ["set", "call"].iter().any(|verb| verb.eq_ignore_ascii_case(split_word(line).0))
}

/// The objects whose `exec` functions are commands, in the order in which they are asked: the `GameInfo`, the HUD, the
/// player's pawn, its inventory and the console.
pub(super) fn listeners(engine: &Engine) -> Vec<Obj> {
    let pawn = engine.player.pawn;
    let nearest = [
        engine.level.read(engine.level.map.info, level_info::GAME),
        engine.level.read(pawn, player_pawn::MY_HUD),
        pawn,
    ];
    nearest.into_iter().chain(engine.level.inventory(pawn)).chain([engine.player.console]).collect()
}

/// Runs one command, and suggests another if there is none of that name.
fn run_command(engine: &mut Engine, line: &str) -> Answer {
    run_if_known(engine, line).unwrap_or_else(|| Err(help::unknown(engine, split_word(line).0)))
}

/// Runs one command, without expanding aliases, or returns `None` if there is none of that name. The first `exec`
/// function among the [`listeners`] wins. Failing those, the command is the engine's own.
pub(super) fn run_if_known(engine: &mut Engine, line: &str) -> Option<Answer> {
    let (verb, rest) = split_word(line);
    for listener in listeners(engine).into_iter().filter(|_| !summon::hides(verb)) {
        if let Some(function) = engine.level.vm.exec_function(listener, verb) {
            call_with_text(engine, listener, function, rest);
            return Some(Ok(String::new()));
        }
    }
    builtin::find(verb).map(|command| (command.run)(engine, rest))
}

/// Runs `set input KEY COMMANDS`.
pub(super) fn bind(engine: &mut Engine, line: &str) -> Result<(), String> {
    let (name, commands) = split_word(line);
    let key = Key::from_name(name).ok_or_else(|| format!("there is no key {name}"))?;
    engine.level.vm.change_setting("User", SECTION, key.name(), [commands.to_owned()]);
    engine.level.vm.charge(work::KEY_BINDINGS);
    input::read_bindings(engine);
    Ok(())
}

pub(crate) fn bound_keys(level: &mut LevelState) -> Vec<(Key, String)> {
    let ini = level.vm.settings("User");
    let bound = Key::all().filter_map(|key| Some((key, ini.get(SECTION, key.name())?.trim().to_owned())));
    bound.filter(|(_, commands)| !commands.is_empty()).collect()
}

/// Script's `ResetKeyboard`, which restores the bindings that the game shipped in `DefUser.ini`.
pub(crate) fn reset_bindings(engine: &mut Engine) {
    let shipped = engine.level.vm.install().ini("DefUser.ini").unwrap_or_default();
    for name in Key::all().map(Key::name) {
        engine.level.vm.change_setting("User", SECTION, name, shipped.get(SECTION, name).map(str::to_owned));
    }
    input::read_bindings(engine);
}
