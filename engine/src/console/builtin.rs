//! The engine's own console commands. One table runs them, describes them and says what completes their arguments.

use wandwork_script::leading_int;

use super::commands::{self, Answer};
use super::{help, settings, summon};
use crate::canvas::{self, RESOLUTIONS};
use crate::engine::Engine;
use crate::input::Key;
use crate::state::{Jump, Request, SECTION, split_word};
use crate::{debug, persistence};

pub(super) struct Builtin {
    /// The command's name, and then its arguments.
    pub usage: &'static str,
    pub summary: &'static str,
    pub takes: Takes,
    /// Carries the command out, given the rest of its line.
    pub run: fn(&mut Engine, &str) -> Answer,
}

/// What a command's first argument names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    /// Nothing that can be completed.
    Other,
    Command,
    Map,
    Key,
    Actor,
    TagOrActor,
    /// A class of actor in any of the game's packages.
    ActorClass,
    /// `ACTOR.FUNCTION`
    Function,
    /// `CLASS.EVENT`
    Event,
    /// A class, which is followed by one of its variables.
    Setting,
    /// `ACTOR.FIELD`, or a class and its variable, or `Input` and a key.
    FieldOrSetting,
}

const fn builtin(
    usage: &'static str,
    takes: Takes,
    run: fn(&mut Engine, &str) -> Answer,
    summary: &'static str,
) -> Builtin {
    Builtin { usage, summary, takes, run }
}

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    builtin("call ACTOR.FUNCTION ARGS", Takes::Function, call, "Calls a function and prints its result"),
    builtin("DropEvent CLASS[.STATE].EVENT [CONDITION]", Takes::Event, drop_event, "Stops the engine from sending an event"),
    builtin("Exit", Takes::Other, exit, "Ends the game"),
    builtin("Flush", Takes::Other, |_, _| silence(), "Does nothing"),
    builtin("get SECTION KEY", Takes::Setting, get, "Prints a setting, or a class's default"),
    builtin("GetColorDepths", Takes::Other, |_, _| Ok("32 16".into()), "Lists the colour depths"),
    builtin("GetCurrentColorDepth", Takes::Other, |engine, _| Ok(canvas::colour_depth(&mut engine.level)), "Prints the colour depth"),
    builtin("GetCurrentRes", Takes::Other, |engine, _| Ok(canvas::resolution(engine)), "Prints the canvas's resolution"),
    builtin("GetLoss", Takes::Other, |_, _| Ok("0".into()), "Prints 0"),
    builtin("GetPing", Takes::Other, |_, _| Ok("0".into()), "Prints 0"),
    builtin("GetRes", Takes::Other, |_, _| Ok(RESOLUTIONS.into()), "Lists the canvas's resolutions"),
    builtin("help [NAME]", Takes::Command, help::help, "Lists the commands, or tells of one"),
    builtin("KeyBinding KEY", Takes::Key, key_binding, "Prints what a key is bound to"),
    builtin("KeyName N", Takes::Other, key_name, "Prints the name of the key with this code"),
    builtin("Launcher", Takes::Other, |engine, _| request(engine, Request::Launcher), "Opens the launcher"),
    builtin("open URL", Takes::Map, |engine, url| travel(engine, url, true), "Travels to a map, with the present options"),
    builtin("Quit", Takes::Other, exit, "Ends the game"),
    builtin("rewind SECONDS", Takes::Other, rewind, "Goes back in time"),
    builtin("SaveGame N", Takes::Other, save_game, "Saves in slot N"),
    builtin("set ACTOR.FIELD VALUE", Takes::FieldOrSetting, set, "Writes a variable; also SECTION KEY VALUE, or Input KEY COMMANDS"),
    builtin("SetRes WxH[xBITS]", Takes::Other, set_res, "Sets the canvas's resolution"),
    builtin("Shot", Takes::Other, |engine, _| request(engine, Request::Screenshot), "Saves a screenshot"),
    builtin("Snap", Takes::Other, |_, _| silence(), "Does nothing"),
    builtin("start URL", Takes::Map, start, "Travels to a map, without the present options"),
    builtin("summon CLASS", Takes::ActorClass, summon::summon, "Spawns an actor in front of the player"),
    builtin("teleport ACTOR X Y Z", Takes::Actor, teleport, "Moves an actor, as SetLocation does"),
    builtin("ToggleFullScreen", Takes::Other, |engine, _| request(engine, Request::ToggleFullScreen), "Enters or leaves full screen"),
    builtin("trigger NAME", Takes::TagOrActor, trigger, "Triggers the actors with that tag, name or class"),
    builtin("undo", Takes::Other, undo, "Takes back the last rewind"),
];

impl Builtin {
    pub(super) fn name(&self) -> &'static str {
        split_word(self.usage).0
    }
}

pub(super) fn find(verb: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|command| command.name().eq_ignore_ascii_case(verb))
}

/// The answer of a command that has worked and prints nothing.
fn silence() -> Answer {
    Ok(String::new())
}

fn call(engine: &mut Engine, line: &str) -> Answer {
    let (path, arguments) = split_word(line);
    debug::stage_call(engine, path, arguments)
}

fn drop_event(engine: &mut Engine, line: &str) -> Answer {
    engine.session.event_filters.add(line)?;
    silence()
}

fn exit(engine: &mut Engine, _: &str) -> Answer {
    engine.session.wants_exit = true;
    silence()
}

fn get(engine: &mut Engine, line: &str) -> Answer {
    let (section, key) = split_word(line);
    settings::get_setting(engine, section, key)
}

fn key_binding(engine: &mut Engine, key: &str) -> Answer {
    Ok(engine.level.vm.settings("User").get(SECTION, key).unwrap_or_default().to_owned())
}

fn key_name(_: &mut Engine, code: &str) -> Answer {
    Ok(Key::from_code(leading_int(code) as u8).name().to_owned())
}

/// Asks the platform for something that the engine cannot do itself.
fn request(engine: &mut Engine, request: Request) -> Answer {
    if !engine.session.requests.contains(&request) {
        engine.session.requests.push(request);
    }
    silence()
}

fn rewind(engine: &mut Engine, seconds: &str) -> Answer {
    let seconds = seconds.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    engine.player.jump = Some(Jump::Rewind(seconds.ok_or("expected a number of seconds above 0")?));
    silence()
}

fn save_game(engine: &mut Engine, line: &str) -> Answer {
    persistence::save_game(engine, split_word(line).0)?;
    silence()
}

fn set(engine: &mut Engine, line: &str) -> Answer {
    let (first, rest) = split_word(line);
    if first.eq_ignore_ascii_case("input") {
        commands::bind(engine, rest)?;
    } else {
        settings::set_setting(engine, first, rest)
            .unwrap_or_else(|| debug::stage_set(engine, first, rest))?;
    }
    silence()
}

fn set_res(engine: &mut Engine, line: &str) -> Answer {
    canvas::set_resolution(engine, split_word(line).0)?;
    silence()
}

/// Retail opens a web address in a browser. Here it is ignored.
fn start(engine: &mut Engine, url: &str) -> Answer {
    if url.contains("://") { silence() } else { travel(engine, url, false) }
}

fn travel(engine: &mut Engine, url: &str, is_relative: bool) -> Answer {
    persistence::queue_travel(engine, url, is_relative, false);
    silence()
}

fn teleport(engine: &mut Engine, line: &str) -> Answer {
    let (actor, place) = split_word(line);
    debug::stage_teleport(engine, actor, place)?;
    silence()
}

fn trigger(engine: &mut Engine, line: &str) -> Answer {
    debug::stage_trigger(engine, split_word(line).0)?;
    silence()
}

fn undo(engine: &mut Engine, _: &str) -> Answer {
    engine.player.jump = Some(Jump::Undo);
    silence()
}
