//! Runs and completes the lines of the window's console.

use wandwork_engine::InputEvent;

use super::{Playing, WindowAction};
use crate::HostCommand;

/// The lines that the window handles itself, with their help. Any other line goes to the game.
const WINDOW_COMMANDS: [(&str, HostCommand, &str); 4] = [
    ("bugreport", HostCommand::Report, "Writes a bug report"),
    ("quickload", HostCommand::QuickLoad, "Goes back to the last quick save"),
    ("quicksave", HostCommand::QuickSave, "Saves the present moment"),
    ("reload", HostCommand::Reload, "Compiles the mods again, and goes on"),
];

impl Playing<'_> {
    pub(super) fn run_console_line(&mut self, line: String) {
        let find = |word: &str| {
            WINDOW_COMMANDS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(word.trim()))
        };
        if let Some((_, command, _)) = find(&line) {
            return self.run_command(command);
        }
        let (verb, topic) = line.split_once(' ').unwrap_or((&line, ""));
        if verb.eq_ignore_ascii_case("help") {
            if let Some((name, _, summary)) = find(topic) {
                return self.hud.print([format!("{name}: {summary}")]);
            } else if topic.is_empty() {
                self.hud.print(["The window's commands:".to_owned()]);
                self.hud.print(WINDOW_COMMANDS.map(|(name, _, summary)| format!("  {name:26} {summary}")));
            }
        }
        // The line goes in as input, so that a replay records it. One tick carries it out, since the game is paused.
        self.game.input(InputEvent::Command(line));
        if self.game.tick(self.clock.default_step()).is_break() {
            self.window_actions.push(WindowAction::Close);
        }
        self.cut_to_present();
    }

    /// Completion only reads the game, so a replay needs no record of it.
    pub(super) fn complete_console_line(&mut self, line: &str) {
        let Some(game) = self.game.game() else { return };
        let completion = game.complete(line, &WINDOW_COMMANDS.map(|(name, ..)| name));
        self.hud.print(completion.listing());
        self.hud.replace_typed(completion.line);
    }
}
