//! A game in the window. [`Playing::advance`] is one frame of it, and each of that frame's steps has a file here.

mod console;
mod frames;
mod hotkeys;
mod hud;
mod input;
mod pacing;
mod photo;
mod rewind;
mod screenshots;
mod sound;

use std::time::{Duration, Instant};

use wandwork_render::Look;
use wandwork_world::scene::LightCache;
use wandwork_world::{CapturedFrame, EmitterSource, Frame};
use winit::window::Window;

use self::frames::Frames;
use self::hud::{ConsoleAction, Hud};
use self::photo::PhotoMode;
use self::rewind::Rewind;
use self::screenshots::Screenshots;
use crate::capture::{MouseCapture, RestingPointer, ShownCursor};
use crate::clock::Clock;
use crate::controls::{Hotkey, hotkey_reminders};
use crate::gamepad::PadFamily;
use crate::overlay::{Overlay, Work};
use crate::sound::Speakers;
use crate::{Controls, Error, Home, Playable, Settings, Skipping, TimeStep};

/// A relighting is mentioned only after this long, so that one from the cache does not flash a message.
const UNMENTIONED_RELIGHTING: Duration = Duration::from_millis(700);

/// What a game asks the window to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowAction {
    Close,
    ShowLauncher,
    ShowGames,
    ToggleFullScreen,
    SetLook(Look),
}

pub(crate) struct Playing<'a> {
    pub(crate) game: Box<dyn Playable + 'a>,
    /// Whether [`Playable::game`] returns a game. A bare viewer has no console, menus or rewinding.
    has_game: bool,
    clock: Clock,
    /// When wall time was last turned into ticks. `None` makes the next frame count no time.
    last_frame: Option<Instant>,
    frames: Frames,
    /// The rewind that is under way while its key is held.
    rewind: Option<Rewind>,
    photo: Option<PhotoMode>,
    /// The address of the level that was last drawn, if that frame had one. It is `None` before the first frame.
    shown_scene: Option<Option<usize>>,
    controls: Controls,
    capture: MouseCapture,
    cursor: ShownCursor,
    pointer: RestingPointer,
    pub(crate) pad_family: Option<PadFamily>,
    /// Whether Escape has freed the mouse, in a game that opens no menu for that key.
    is_mouse_freed: bool,
    is_in_menu: bool,
    /// `None` until the window first gets the focus, which may never happen without a window manager.
    has_focus: Option<bool>,
    settings: Settings,
    speakers: Speakers,
    hud: Hud,
    overlay: Overlay,
    screenshots: Screenshots,
    pub(crate) light_cache: Option<LightCache>,
    /// Since when the screen has been relighting the level for the enhanced look, if it is doing so.
    relighting_since: Option<Instant>,
    size: [u32; 2],
    window_actions: Vec<WindowAction>,
}

impl<'a> Playing<'a> {
    pub(crate) fn new(mut game: Box<dyn Playable + 'a>, step: TimeStep, settings: &Settings) -> Self {
        let frames = Frames::new(&mut *game);
        let has_game = game.game().is_some();
        Self {
            game,
            has_game,
            clock: Clock::new(step),
            last_frame: None,
            frames,
            rewind: None,
            photo: None,
            shown_scene: None,
            controls: Controls::new(settings),
            capture: MouseCapture::default(),
            cursor: ShownCursor::default(),
            pointer: RestingPointer::default(),
            pad_family: None,
            is_mouse_freed: false,
            is_in_menu: false,
            has_focus: None,
            settings: settings.clone(),
            speakers: Speakers::open(),
            hud: Hud::default(),
            overlay: Overlay::default(),
            screenshots: Screenshots::default(),
            light_cache: None,
            relighting_since: None,
            size: [0; 2],
            window_actions: Vec::new(),
        }
    }

    /// Starts the game, or goes on with it after the launcher.
    pub(crate) fn resume(&mut self, window: &Window, settings: &Settings) {
        self.settings = settings.clone();
        self.last_frame = None;
        self.is_mouse_freed = false;
        self.has_focus = window.has_focus().then_some(true);
        self.controls.set_settings(settings);
        self.resize(window.inner_size().into());
        self.speakers.set_volume(settings.sound.volume as f32);
        self.speakers.set_paused(false);
    }

    /// Stops the game before the launcher is shown.
    pub(crate) fn suspend(&mut self, window: &Window) {
        self.finish_rewind();
        self.photo = None;
        self.start_screenshots();
        self.game.pause();
        self.release_input(window);
        self.speakers.set_paused(true);
    }

    pub(crate) fn leave(mut self) -> Result<(), Error> {
        self.wait_for_screenshots();
        self.game.leave().map_err(Error::Game)
    }

    /// Logs a message and shows it to the player.
    pub(crate) fn notify(&mut self, text: String) {
        self.game.log(&text);
        self.show_notice(text);
    }

    /// Shows the player a message without logging it.
    pub(crate) fn show_notice(&mut self, text: String) {
        self.hud.notify(text);
    }

    fn is_paused(&self) -> bool {
        self.is_input_blocked() || self.overlay.is_paused() || self.rewind.is_some() || self.photo.is_some()
    }

    /// Handles the hotkeys and runs the ticks that are due. Returns the frame to draw, and what the window must do.
    pub(crate) fn advance(&mut self, window: &Window, home: &Home) -> (Frame, Vec<WindowAction>) {
        let was_paused = self.is_paused();
        for hotkey in self.controls.take_hotkeys() {
            self.press_hotkey(hotkey, window, home);
        }
        self.follow_files();
        self.update_rewind();
        self.update_photo_mode(window, home);
        self.update_sound_pause(was_paused);
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).filter(|_| !self.is_paused()).map(|last| now - last);
        if self.run_ticks(elapsed.unwrap_or_default()).is_break() || self.single_step().is_break() {
            self.window_actions.push(WindowAction::Close);
        }

        self.handle_requests(window, home);
        self.update_pointer(window);
        self.update_sound();
        for notice in self.game.take_notices() {
            self.hud.notify(notice);
        }
        self.hud.print(self.game.take_log());
        self.update_screenshots();

        let making = self.overlay.start_work();
        let mut frame = match held_picture(&self.photo, &self.rewind) {
            Some(picture) => picture.frame.clone(),
            None => self.frames.blend(self.clock.alpha()),
        };
        self.overlay.add_work(Work::Making, making);
        let updating = self.overlay.start_work();
        self.overlay.update(self.game.game(), &mut frame, self.settings.display.for_renderer().field_of_view);
        self.overlay.add_work(Work::Overlay, updating);
        (frame, std::mem::take(&mut self.window_actions))
    }

    /// The particles that go with the frame that [`advance`](Self::advance) returned.
    pub(crate) fn particles(&mut self) -> Box<dyn EmitterSource + '_> {
        match held_picture(&self.photo, &self.rewind) {
            Some(picture) => Box::new(picture.particles()),
            None => self.frames.particles(&mut *self.game, self.clock.alpha()),
        }
    }

    fn status(&self) -> Option<String> {
        if self.photo.is_some() {
            return None;
        }
        if let Some(rewind) = &self.rewind {
            return Some(rewind.status());
        }
        if self.is_paused() && !self.hud.is_console_open && !self.overlay.is_paused() {
            return Some("Paused".to_owned());
        }
        match self.game.skipping() {
            Skipping::Now => Some("Skipping".to_owned()),
            _ if self.controls.is_held(Hotkey::FastForward) => Some("Fast-forward".to_owned()),
            Skipping::Possible if !self.is_in_menu => Some("Jump skips this".to_owned()),
            _ => None,
        }
    }

    /// Whether the hotkeys are listed, which they are whenever the player is not busy playing.
    fn shows_reminders(&self) -> bool {
        self.has_game
            && !self.hud.is_console_open
            && !self.overlay.is_open
            && self.photo.is_none()
            && (self.is_in_menu || self.is_input_blocked())
    }

    fn shows_relighting(&self) -> bool {
        self.relighting_since.is_some_and(|since| since.elapsed() > UNMENTIONED_RELIGHTING)
    }

    fn pad_pointer(&self) -> Option<[f32; 2]> {
        self.controls.pad_pointer().filter(|_| self.is_in_menu && self.photo.is_none())
    }

    /// Whether [`show`](Self::show) has anything to show.
    pub(crate) fn has_ui(&mut self) -> bool {
        !self.hud.is_empty()
            || self.game.reload_error().is_some()
            || self.overlay.is_open
            || self.photo.is_some()
            || self.status().is_some()
            || self.shows_reminders()
            || self.shows_relighting()
            || self.pad_pointer().is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        let was_paused = self.is_paused();
        self.overlay.show(ui);
        self.update_sound_pause(was_paused);
        if self.shows_reminders() {
            hud::show_reminders(ui, &hotkey_reminders(&self.settings.controls, self.pad_family));
        }
        self.show_photo_help(ui);
        // The console has the same lines in its log.
        if let Some(error) =
            self.game.reload_error().filter(|_| !self.hud.is_console_open && self.photo.is_none())
        {
            hud::show_error(ui, error);
        }
        if self.shows_relighting() {
            hud::show_aside(ui, "Relighting the level…");
        }
        match self.hud.show(ui, self.status().as_deref(), self.pad_pointer()) {
            Some(ConsoleAction::Run(line)) => self.run_console_line(line),
            Some(ConsoleAction::Complete(line)) => self.complete_console_line(&line),
            None => {}
        }
    }
}

/// The picture that is shown in place of the game's own, in photo mode or during a rewind.
fn held_picture<'a>(photo: &'a Option<PhotoMode>, rewind: &'a Option<Rewind>) -> Option<&'a CapturedFrame> {
    photo.as_ref().map(PhotoMode::picture).or_else(|| Some(&rewind.as_ref()?.shown.as_ref()?.picture))
}
