//! What the hotkeys do.

use wandwork_engine::Request;
use wandwork_render::Look;
use winit::window::Window;

use super::rewind::Rewind;
use super::{Playing, WindowAction};
use crate::controls::Hotkey;
use crate::error::with_causes;
use crate::{Home, HostCommand};

impl Playing<'_> {
    pub(super) fn press_hotkey(&mut self, hotkey: Hotkey, window: &Window, home: &Home) {
        if self.photo.is_some() {
            return self.press_hotkey_in_photo_mode(hotkey, window, home);
        }
        // A rewind is finished first, since the player means the key for the moment that is on screen.
        if !matches!(hotkey, Hotkey::FastForward | Hotkey::SwitchLook) {
            self.finish_rewind();
        }
        match hotkey {
            Hotkey::QuickSave => self.run_command(HostCommand::QuickSave),
            Hotkey::QuickLoad => self.run_command(HostCommand::QuickLoad),
            Hotkey::Rewind => self.rewind = self.has_game.then(Rewind::default),
            Hotkey::Undo => self.run_command(HostCommand::Undo),
            Hotkey::BugReport => self.run_command(HostCommand::Report),
            Hotkey::Reload => self.run_command(HostCommand::Reload),
            Hotkey::Screenshot => self.take_screenshot(window, home),
            Hotkey::Console => self.toggle_console(window),
            Hotkey::FullScreen => self.window_actions.push(WindowAction::ToggleFullScreen),
            Hotkey::Launcher => self.window_actions.push(WindowAction::ShowLauncher),
            Hotkey::Overlay => self.overlay.toggle(self.game.game()),
            Hotkey::SwitchLook => self.switch_look(),
            Hotkey::PhotoMode => self.enter_photo_mode(window),
            Hotkey::FastForward => {}
        }
    }

    pub(super) fn switch_look(&mut self) {
        let (look, notice) = match self.settings.display.look {
            Look::Original => (Look::Enhanced, "Enhanced look"),
            Look::Enhanced => (Look::Original, "Original look"),
        };
        self.settings.display.look = look;
        self.window_actions.push(WindowAction::SetLook(look));
        self.game.log(notice);
        self.hud.announce(notice.to_owned());
    }

    /// Treats script's requests as presses of the matching hotkeys.
    pub(super) fn handle_requests(&mut self, window: &Window, home: &Home) {
        let Some(game) = self.game.game() else { return };
        for request in game.take_requests() {
            match request {
                Request::Launcher => self.window_actions.push(WindowAction::ShowGames),
                Request::Screenshot => self.press_hotkey(Hotkey::Screenshot, window, home),
                Request::ToggleFullScreen => self.press_hotkey(Hotkey::FullScreen, window, home),
                _ => {}
            }
        }
    }

    /// Lets the game take up its changed files, unless an earlier or a still picture is being shown.
    pub(super) fn follow_files(&mut self) {
        if self.rewind.is_none() && self.photo.is_none() && self.game.follow_files() {
            self.cut_to_present();
            self.last_frame = None;
        }
    }

    /// How often the game has gone to another time, by a load, a rewind or an undo.
    fn jumps(&mut self) -> Option<u32> {
        self.game.game().map(|game| game.jumps())
    }

    /// Carries out a command, and shows the player its message or its error.
    pub(crate) fn run_command(&mut self, command: HostCommand) {
        let (jumps_before, report_before) = (self.jumps(), self.game.last_report());
        let message = self.game.execute(command).unwrap_or_else(|error| Some(with_causes(&*error)));
        if let Some(mut text) = message {
            if let Some(key) = self.settings.controls.keys_for("Undo").first()
                && command != HostCommand::Undo
                && self.jumps() != jumps_before
            {
                text += &format!(". {key} undoes that");
            }
            if let Some(key) = self.settings.controls.keys_for("Launcher").first()
                && self.game.last_report() != report_before
            {
                text += &format!(". {key} lets you add a note, and says where to send it");
            }
            self.notify(text);
        }
        // A quick save takes no time and changes nothing, so the picture need not skip.
        if command != HostCommand::QuickSave {
            self.cut_to_present();
            self.last_frame = None;
        }
    }

    pub(super) fn toggle_console(&mut self, window: &Window) {
        self.hud.is_console_open = !self.hud.is_console_open && self.has_game;
        self.release_input(window);
    }
}
