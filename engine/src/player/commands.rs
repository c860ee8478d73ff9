//! Console commands: script's `exec` functions first, then the engine's own.

use wandwork_script::{MessageKind, Name, Obj, call_with_text, leading_int};

use super::bindings::{SECTION, split_word};
use crate::canvas::RESOLUTIONS;
use crate::engine::Engine;
use crate::history::Jump;
use crate::variables::{level, player_pawn};
use crate::{Key, Request, events};

/// What a command printed, or why it did nothing.
pub(super) type Answer = Result<String, String>;

impl Engine {
    /// A line that a person typed. It may be several commands between bars, or an alias.
    pub(crate) fn command(&mut self, line: &str) -> Answer {
        // The values of these may hold bars.
        if ["set", "call"].iter().any(|verb| verb.eq_ignore_ascii_case(split_word(line).0)) {
            return self.run_command(line);
        }
        let mut printed = Vec::new();
        for action in self.player.bindings.actions(line) {
            match action {
                super::Action::Command(line) => printed.push(self.run_command(&line)?),
                other => self.act_on_edge(&[other], true),
            }
        }
        Ok(printed.concat())
    }

    pub(super) fn command_with_echo(&mut self, line: &str) {
        let text = self.command(line).unwrap_or_else(|why| format!("{line}: {why}"));
        if !text.is_empty() {
            self.vm.diagnostics.say(MessageKind::Notice, text);
        }
    }

    /// Tells both the log and the game's console of something that the player asked for in vain.
    pub(crate) fn tell_player(&mut self, text: String) {
        let shown = self.vm.string(&text);
        self.vm.diagnostics.say(MessageKind::Notice, text);
        self.send(self.player.console, events::MESSAGE, (Obj::NONE, shown, Name::NONE));
    }

    /// One command, with no aliases.
    pub(super) fn run_command(&mut self, line: &str) -> Answer {
        let ((verb, rest), pawn) = (split_word(line), self.player.pawn);
        let nearest = [self.read(self.map.info, level::GAME), self.read(pawn, player_pawn::HUD), pawn];
        let listeners: Vec<Obj> =
            nearest.into_iter().chain(self.inventory(pawn)).chain([self.player.console]).collect();
        for listener in listeners {
            if let Some(function) = self.vm.exec_function(listener, verb) {
                call_with_text(self, listener, function, rest);
                return Ok(String::new());
            }
        }
        let (first, after_first) = split_word(rest);
        match verb.to_ascii_lowercase().as_str() {
            "exit" | "quit" => self.player.wants_exit = true,
            "flush" | "snap" => {}
            "launcher" => self.request(Request::Launcher),
            "shot" => self.request(Request::Screenshot),
            "togglefullscreen" => self.request(Request::ToggleFullScreen),
            "savegame" => self.save_game(first)?,
            "rewind" => {
                let seconds = rest.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
                self.player.jump = Some(Jump::Rewind(seconds.ok_or("expected a number of seconds above 0")?));
            }
            "undo" => self.player.jump = Some(Jump::Undo),
            "start" if rest.contains("://") => {}
            "open" | "start" => self.queue_travel(rest, verb.eq_ignore_ascii_case("open"), false),
            "getres" => return Ok(RESOLUTIONS.to_owned()),
            "getcurrentres" => return Ok(self.resolution()),
            "getcolordepths" => return Ok("32 16".to_owned()),
            "getcurrentcolordepth" => return Ok(self.colour_depth()),
            "setres" => self.set_resolution(first)?,
            "get" => return self.get_setting(first, after_first),
            "getping" | "getloss" => return Ok("0".to_owned()),
            "keyname" => return Ok(Key::from_code(leading_int(rest) as u8).name().to_owned()),
            "keybinding" => {
                return Ok(self.vm.settings("User").get(SECTION, rest).unwrap_or_default().to_owned());
            }
            "set" if first.eq_ignore_ascii_case("input") => self.bind(after_first)?,
            "set" => {
                self.set_setting(first, after_first).unwrap_or_else(|| self.stage_set(first, after_first))?
            }
            "teleport" => self.stage_teleport(first, after_first)?,
            "trigger" => self.stage_trigger(first)?,
            "dropevent" => self.event_filters.add(rest)?,
            "call" => return self.stage_call(first, after_first),
            _ => return Err(format!("there is no command {verb}")),
        }
        Ok(String::new())
    }

    fn request(&mut self, request: Request) {
        if !self.player.requests.contains(&request) {
            self.player.requests.push(request);
        }
    }

    fn bind(&mut self, line: &str) -> Result<(), String> {
        let (name, commands) = split_word(line);
        let key = Key::from_name(name).ok_or_else(|| format!("there is no key {name}"))?;
        self.vm.change_setting("User", SECTION, key.name(), [commands.to_owned()]);
        self.read_bindings();
        Ok(())
    }

    pub(crate) fn bound_keys(&mut self) -> Vec<(Key, String)> {
        let ini = self.vm.settings("User");
        let bound = Key::all().filter_map(|key| Some((key, ini.get(SECTION, key.name())?.trim().to_owned())));
        bound.filter(|(_, commands)| !commands.is_empty()).collect()
    }

    pub(crate) fn reset_bindings(&mut self) {
        let shipped = self.vm.install().ini("DefUser.ini").unwrap_or_default();
        for name in Key::all().map(Key::name) {
            self.vm.change_setting("User", SECTION, name, shipped.get(SECTION, name).map(str::to_owned));
        }
        self.read_bindings();
    }
}
