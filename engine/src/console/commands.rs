//! Console commands: script's `exec` functions first, then the engine's own.

use wandwork_script::{MessageKind, Obj, call_with_text, leading_int};

use super::{keys, settings};
use crate::canvas::{self, RESOLUTIONS};
use crate::engine::Engine;
use crate::input::Key;
use crate::level::variables::{level_info, player_pawn};
use crate::level::{LevelState, work};
use crate::state::{Action, Jump, Request, SECTION, split_word};
use crate::systems::input;
use crate::{debug, persistence};

/// What a command printed, or why it did nothing.
pub(super) type Answer = Result<String, String>;

/// Runs a line that a person or a script has given. It may hold several commands between bars, and aliases.
pub(crate) fn command(engine: &mut Engine, line: &str) -> Answer {
    // The value of a `set` or the arguments of a `call` may hold bars, so those lines are not split.
    if ["set", "call"].iter().any(|verb| verb.eq_ignore_ascii_case(split_word(line).0)) {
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
    let text = command(engine, line).unwrap_or_else(|why| format!("{line}: {why}"));
    if !text.is_empty() {
        engine.level.vm.diagnostics.say(MessageKind::Notice, text);
    }
}

/// Runs one command, without expanding aliases. The first `exec` function of that name wins, among the `GameInfo`,
/// the HUD, the player's pawn, its inventory and the console, in that order. Failing those, the command is the
/// engine's own.
pub(super) fn run_command(engine: &mut Engine, line: &str) -> Answer {
    let (verb, rest) = split_word(line);
    let pawn = engine.player.pawn;
    let nearest = [
        engine.level.read(engine.level.map.info, level_info::GAME),
        engine.level.read(pawn, player_pawn::MY_HUD),
        pawn,
    ];
    let listeners: Vec<Obj> =
        nearest.into_iter().chain(engine.level.inventory(pawn)).chain([engine.player.console]).collect();
    for listener in listeners {
        if let Some(function) = engine.level.vm.exec_function(listener, verb) {
            call_with_text(engine, listener, function, rest);
            return Ok(String::new());
        }
    }
    let (first, after_first) = split_word(rest);
    match verb.to_ascii_lowercase().as_str() {
        "exit" | "quit" => engine.session.wants_exit = true,
        "flush" | "snap" => {}
        "launcher" => request(engine, Request::Launcher),
        "shot" => request(engine, Request::Screenshot),
        "togglefullscreen" => request(engine, Request::ToggleFullScreen),
        "savegame" => persistence::save_game(engine, first)?,
        "rewind" => {
            let seconds = rest.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
            engine.player.jump = Some(Jump::Rewind(seconds.ok_or("expected a number of seconds above 0")?));
        }
        "undo" => engine.player.jump = Some(Jump::Undo),
        "start" if rest.contains("://") => {}
        "open" | "start" => persistence::queue_travel(engine, rest, verb.eq_ignore_ascii_case("open"), false),
        "getres" => return Ok(RESOLUTIONS.to_owned()),
        "getcurrentres" => return Ok(canvas::resolution(engine)),
        "getcolordepths" => return Ok("32 16".to_owned()),
        "getcurrentcolordepth" => return Ok(canvas::colour_depth(&mut engine.level)),
        "setres" => canvas::set_resolution(engine, first)?,
        "get" => return settings::get_setting(engine, first, after_first),
        "getping" | "getloss" => return Ok("0".to_owned()),
        "keyname" => return Ok(Key::from_code(leading_int(rest) as u8).name().to_owned()),
        "keybinding" => {
            return Ok(engine.level.vm.settings("User").get(SECTION, rest).unwrap_or_default().to_owned());
        }
        "set" if first.eq_ignore_ascii_case("input") => bind(engine, after_first)?,
        "set" => settings::set_setting(engine, first, after_first)
            .unwrap_or_else(|| debug::stage_set(engine, first, after_first))?,
        "teleport" => debug::stage_teleport(engine, first, after_first)?,
        "trigger" => debug::stage_trigger(engine, first)?,
        "dropevent" => engine.session.event_filters.add(rest)?,
        "call" => return debug::stage_call(engine, first, after_first),
        _ => return Err(format!("there is no command {verb}")),
    }
    Ok(String::new())
}

/// Asks the platform for something that the engine cannot do itself.
fn request(engine: &mut Engine, request: Request) {
    if !engine.session.requests.contains(&request) {
        engine.session.requests.push(request);
    }
}

/// Runs `set input KEY COMMANDS`.
fn bind(engine: &mut Engine, line: &str) -> Result<(), String> {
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
