//! A game in the window: its pace, its input, and the hotkeys.

mod frames;
mod hud;
mod rewind;

use std::ops::ControlFlow;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use wandwork_engine::{Glimpse, InputEvent, Request};
use wandwork_render::{Renderer, write_png};
use wandwork_world::{CapturedFrame, EmitterSource, Frame};
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use self::frames::Frames;
use self::hud::Hud;
use self::rewind::Rewind;
use crate::capture::{Capture, ShownCursor};
use crate::clock::Clock;
use crate::controls::Hotkey;
use crate::controls::keys::Button;
use crate::overlay::Overlay;
use crate::sound::Speakers;
use crate::{Controls, Errand, Error, Home, PadEvent, Playable, Settings, Step};

const PIXELS_TO_A_NOTCH: f64 = 40.0;
/// Fast-forward runs more ticks of the usual length, so it changes no outcome.
const FAST_FORWARD: u32 = 8;
/// It gives up on speed before it gives up on frames.
const LONGEST_RUSH: Duration = Duration::from_millis(50);

/// What is for the window to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wish {
    End,
    Launcher,
    FullScreen,
}

pub(crate) struct Playing<'a> {
    pub(crate) game: Box<dyn Playable + 'a>,
    clock: Clock,
    last_frame: Option<Instant>,
    frames: Frames,
    /// While its key is held.
    rewind: Option<Rewind>,
    shown_scene: Option<Option<usize>>,
    controls: Controls,
    capture: Capture,
    cursor: ShownCursor,
    /// Escape has freed the mouse, in a game that opens no menu for it.
    is_mouse_freed: bool,
    is_in_menu: bool,
    /// `None` until the window has had the focus. Without a window manager it may never.
    has_focus: Option<bool>,
    settings: Settings,
    speakers: Option<Speakers>,
    hud: Hud,
    overlay: Overlay,
    screenshots: Vec<JoinHandle<String>>,
    size: [u32; 2],
    wishes: Vec<Wish>,
}

impl<'a> Playing<'a> {
    pub(crate) fn new(mut game: Box<dyn Playable + 'a>, step: Step, settings: &Settings) -> Self {
        let no_sound = |why| _ = game.serve(Errand::Note(&format!("there is no sound: {why}")));
        let speakers = Speakers::open().map_err(no_sound).ok();
        let frames = Frames::new(&mut *game);
        Self {
            game,
            clock: Clock::new(step),
            last_frame: None,
            frames,
            rewind: None,
            shown_scene: None,
            controls: Controls::new(settings),
            capture: Capture::default(),
            cursor: ShownCursor::default(),
            is_mouse_freed: false,
            is_in_menu: false,
            has_focus: None,
            settings: settings.clone(),
            speakers,
            hud: Hud::default(),
            overlay: Overlay::default(),
            screenshots: Vec::new(),
            size: [0; 2],
            wishes: Vec::new(),
        }
    }

    /// At the start, and after the launcher.
    pub(crate) fn resume(&mut self, window: &Window, settings: &Settings) {
        (self.settings, self.last_frame, self.is_mouse_freed) = (settings.clone(), None, false);
        self.has_focus = window.has_focus().then_some(true);
        self.controls.set_settings(settings);
        self.resize(window.inner_size().into());
        if let Some(speakers) = &mut self.speakers {
            speakers.set_volume(settings.sound.volume as f32);
            speakers.set_paused(false);
        }
    }

    /// Before the launcher.
    pub(crate) fn suspend(&mut self, window: &Window) {
        self.finish_rewind();
        self.game.serve(Errand::Pause);
        self.let_go(window);
        self.speakers.iter_mut().for_each(|speakers| speakers.set_paused(true));
    }

    fn let_go(&mut self, window: &Window) {
        self.capture.release(window);
        self.controls.release_all().into_iter().for_each(|event| self.game.input(event));
    }

    pub(crate) fn leave(mut self) -> Result<(), Error> {
        for screenshot in std::mem::take(&mut self.screenshots) {
            screenshot.join().into_iter().for_each(|outcome| self.tell(outcome));
        }
        self.game.serve(Errand::Leave).map_or(Ok(()), |failure| Err(Error::Game(failure)))
    }

    pub(crate) fn tell(&mut self, text: String) {
        self.game.serve(Errand::Note(&text));
        self.show_notice(text);
    }

    /// For what is in the log already.
    pub(crate) fn show_notice(&mut self, text: String) {
        self.hud.notify(text);
    }

    fn resize(&mut self, size: [u32; 2]) {
        if size != self.size && !size.contains(&0) && self.game.game().is_some() {
            self.controls.resize(size[0], size[1]);
            self.size = size;
        }
    }

    fn is_paused(&self) -> bool {
        self.is_deaf() || self.overlay.is_paused() || self.rewind.is_some()
    }

    /// Whether input is kept from the game. All keys were let go as that began.
    fn is_deaf(&self) -> bool {
        self.hud.is_console_open
            || self.has_focus == Some(false) && self.settings.controls.pause_without_focus
    }

    /// Returns whether it is for egui too.
    pub(crate) fn window_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let was_paused = self.is_paused();
        let closes = |code| self.controls.hotkey_of(Button::Key(code)) == Some(Hotkey::Overlay);
        match *event {
            _ if !self.hud.is_console_open && self.overlay.takes(event, closes) => {}
            WindowEvent::Resized(size) => self.resize(size.into()),
            WindowEvent::Focused(true) => (self.has_focus, self.is_mouse_freed) = (Some(true), false),
            WindowEvent::Focused(false) => {
                self.has_focus = self.has_focus.map(|_| false);
                self.game.serve(Errand::Pause);
                self.let_go(window);
            }
            // Keys that were down as the focus came, such as the Tab of Alt+Tab, were not meant for the game.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                let is_for_console = self.key(window, event);
                self.follow_pause(was_paused);
                return is_for_console;
            }
            _ if self.hud.is_console_open => {}
            WindowEvent::CursorMoved { position, .. } if self.is_in_menu => {
                self.controls.point(position.into())
            }
            // The click that takes the mouse back is not the game's.
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && self.is_mouse_freed && !self.is_in_menu =>
            {
                self.is_mouse_freed = false;
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.controls.button(Button::Mouse(button), state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } => self.controls.scroll(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_TO_A_NOTCH,
            }),
            _ => {}
        }
        self.follow_pause(was_paused);
        self.follow_capture(window);
        true
    }

    /// Returns whether it is the console's.
    fn key(&mut self, window: &Window, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return self.hud.is_console_open };
        let (button, is_down) = (Button::Key(code), event.state.is_pressed());
        let hotkey = self.controls.hotkey_of(button);
        if hotkey == Some(Hotkey::Console) || code == KeyCode::Escape && self.hud.is_console_open {
            if is_down && !event.repeat {
                self.toggle_console(window);
            }
            return false;
        }
        if self.hud.is_console_open {
            return true;
        }
        if code == KeyCode::Escape && is_down {
            self.is_mouse_freed = true;
            self.follow_capture(window);
        }
        self.controls.button(button, is_down);
        if is_down && hotkey.is_none() && self.game.game().is_some() {
            self.controls.typed(event.text.as_deref().unwrap_or_default());
        }
        false
    }

    fn toggle_console(&mut self, window: &Window) {
        self.hud.is_console_open = !self.hud.is_console_open && self.game.game().is_some();
        self.let_go(window);
    }

    fn follow_pause(&mut self, was_paused: bool) {
        let is_paused = self.is_paused();
        if let Some(speakers) = self.speakers.as_mut().filter(|_| is_paused != was_paused) {
            speakers.set_paused(is_paused);
        }
    }

    fn follow_capture(&mut self, window: &Window) {
        let has_system_pointer = window.fullscreen().is_none() || self.is_mouse_freed;
        self.controls.use_system_pointer(has_system_pointer);
        if self.has_focus == Some(true)
            && !(self.is_in_menu && has_system_pointer
                || self.is_mouse_freed
                || self.hud.is_console_open
                || self.overlay.is_open)
        {
            self.capture.want();
            self.capture.grab_if_wanted(window);
        } else if !self.capture.is_free() {
            self.capture.release(window);
        }
    }

    pub(crate) fn move_mouse(&mut self, delta: (f64, f64)) {
        if self.capture.accepts(delta) && self.rewind.is_none() {
            self.controls.move_mouse(delta);
        }
    }

    pub(crate) fn pad(&mut self, event: PadEvent) {
        if !self.is_deaf() {
            self.controls.pad(event);
        } else if matches!(event, PadEvent::Button(_, true)) {
            // There may be no keyboard to close it with.
            self.hud.is_console_open = false;
            self.follow_pause(true);
        }
    }

    /// Runs the ticks that are due. Returns what to draw.
    pub(crate) fn advance(&mut self, window: &Window, home: &Home) -> (Frame, Vec<Wish>) {
        let was_paused = self.is_paused();
        self.controls.take_hotkeys().into_iter().for_each(|hotkey| self.press(hotkey, window, home));
        self.follow_rewind();
        self.follow_pause(was_paused);
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).filter(|_| !self.is_paused()).map(|last| now - last);
        if self.run_ticks(elapsed.unwrap_or_default()).is_break() || self.single_step().is_break() {
            self.wishes.push(Wish::End);
        }

        for request in self.game.game().map(|game| game.take_requests()).unwrap_or_default() {
            match request {
                Request::Launcher => self.press(Hotkey::Launcher, window, home),
                Request::Screenshot => self.press(Hotkey::Screenshot, window, home),
                Request::ToggleFullScreen => self.press(Hotkey::FullScreen, window, home),
                _ => {}
            }
        }
        let is_in_menu = self.game.game().is_some_and(|game| game.shows_pointer());
        self.is_mouse_freed &= std::mem::replace(&mut self.is_in_menu, is_in_menu) == is_in_menu;
        self.follow_capture(window);
        let cursor = self.game.game().filter(|_| is_in_menu).map(|game| game.cursor());
        self.cursor.show(window, cursor.unwrap_or_default());
        self.sound();
        self.game.take_notices().into_iter().for_each(|notice| self.hud.notify(notice));
        self.hud.print(self.game.take_log());
        let finished: Vec<_> = self.screenshots.extract_if(.., |thread| thread.is_finished()).collect();
        finished.into_iter().filter_map(|thread| thread.join().ok()).for_each(|outcome| self.tell(outcome));
        let mut frame = self
            .glimpse()
            .map_or_else(|| self.frames.blend(self.clock.blend()), |past| past.picture.frame.clone());
        self.overlay.update(self.game.game(), &mut frame, self.settings.display.for_renderer().field_of_view);
        (frame, std::mem::take(&mut self.wishes))
    }

    /// The particles that go with the frame that [`advance`](Self::advance) returned.
    pub(crate) fn particles(&mut self) -> Box<dyn EmitterSource + '_> {
        match self.rewind.as_ref().and_then(|rewind| rewind.shown.as_ref()) {
            Some(past) => Box::new(past.picture.particles()),
            None => self.frames.particles(&mut *self.game, self.clock.blend()),
        }
    }

    fn glimpse(&self) -> Option<&Glimpse> {
        self.rewind.as_ref()?.shown.as_ref()
    }

    fn follow_rewind(&mut self) {
        let Some((rewind, game)) = self.rewind.as_mut().zip(self.game.game()) else { return };
        let elapsed = self.last_frame.map_or(0.0, |last| last.elapsed().as_secs_f64());
        if !self.controls.is_held(Hotkey::Rewind) {
            self.finish_rewind();
        } else if let Err(error) = rewind.advance(game, elapsed) {
            self.rewind = None;
            self.tell(format!("Not rewound: {error}"));
        }
    }

    /// Play goes on from the frame that is shown.
    fn finish_rewind(&mut self) {
        if let Some(glimpse) = self.rewind.take().and_then(|rewind| rewind.shown) {
            self.run_errand(Errand::Rewind(glimpse.ticks_ago));
        }
    }

    /// The first frame of a level uploads it, and that time is not the game's.
    pub(crate) fn frame_was_shown(&mut self) {
        let scene = self.frames.last.scene.as_ref().map(|scene| std::sync::Arc::as_ptr(scene).addr());
        if self.shown_scene.replace(scene) != Some(scene) {
            self.last_frame = Some(Instant::now());
        }
    }

    fn run_ticks(&mut self, elapsed: Duration) -> ControlFlow<()> {
        let (started, (due, seconds)) = (Instant::now(), self.clock.advance(elapsed.as_secs_f64()));
        for ticks_left in (1..=due).rev() {
            self.tick(seconds, ticks_left)?;
            for _ in 1..if self.controls.is_held(Hotkey::FastForward) { FAST_FORWARD } else { 1 } {
                if started.elapsed() < LONGEST_RUSH {
                    self.tick(seconds, ticks_left)?;
                }
            }
            if ticks_left <= 2 {
                self.frames.push(&mut *self.game);
            }
        }
        ControlFlow::Continue(())
    }

    fn single_step(&mut self) -> ControlFlow<()> {
        if self.overlay.take_step() && self.rewind.is_none() {
            self.tick(self.clock.usual_step(), 1)?;
            self.cut_to_present();
        }
        ControlFlow::Continue(())
    }

    fn cut_to_present(&mut self) {
        self.frames = Frames::new(&mut *self.game);
    }

    fn tick(&mut self, seconds: f32, ticks_left: u32) -> ControlFlow<()> {
        let events = self.controls.deal(self.game.game(), seconds, ticks_left);
        events.into_iter().for_each(|event| self.game.input(event));
        self.game.tick(seconds)
    }

    fn sound(&mut self) {
        let Some(speakers) = &mut self.speakers else { return };
        let mut soundscape = self.frames.sound.clone();
        // Afterwards each voice comes back where the game has it.
        if self.controls.is_held(Hotkey::FastForward) {
            soundscape.voices.clear();
        }
        speakers.follow(&soundscape).iter().for_each(|problem| _ = self.game.serve(Errand::Note(problem)));
    }

    fn press(&mut self, hotkey: Hotkey, window: &Window, home: &Home) {
        // What is on screen is what the key is meant for.
        if hotkey != Hotkey::FastForward {
            self.finish_rewind();
        }
        match hotkey {
            Hotkey::QuickSave => self.run_errand(Errand::QuickSave),
            Hotkey::QuickLoad => self.run_errand(Errand::QuickLoad),
            Hotkey::Rewind => self.rewind = self.game.game().map(|_| Rewind::default()),
            Hotkey::Undo => self.run_errand(Errand::Undo),
            Hotkey::BugReport => self.run_errand(Errand::Report),
            Hotkey::Screenshot => self.take_screenshot(window, home),
            Hotkey::Console => self.toggle_console(window),
            Hotkey::FullScreen => self.wishes.push(Wish::FullScreen),
            Hotkey::Launcher => self.wishes.push(Wish::Launcher),
            Hotkey::Overlay => self.overlay.toggle(self.game.game()),
            Hotkey::FastForward => {}
        }
    }

    pub(crate) fn run_errand(&mut self, errand: Errand) {
        let jumps = |game: &mut dyn Playable| game.game().map(|game| game.jumps());
        let (before, outcome) = (jumps(&mut *self.game), self.game.serve(errand));
        if let Some(mut text) = outcome {
            if let Some(key) = self.settings.controls.keys_for("Undo").first()
                && errand != Errand::Undo
                && jumps(&mut *self.game) != before
            {
                text += &format!(". {key} undoes that");
            }
            self.tell(text);
        }
        // A quick save takes no time and changes nothing, so the picture need not skip.
        if errand != Errand::QuickSave {
            self.cut_to_present();
            self.last_frame = None;
        }
    }

    /// On a device of its own, so that the game goes on meanwhile.
    fn take_screenshot(&mut self, window: &Window, home: &Home) {
        let picture = CapturedFrame::new(self.game.frame(), self.game.particles(1.0));
        let (home, size) = (home.clone(), window.inner_size());
        let settings = self.settings.display.for_renderer();
        let take = move || {
            let mut renderer = Renderer::new()?;
            renderer.set_settings(settings);
            let image = renderer.image(&picture.frame, picture.particles(), size.width, size.height)?;
            let path = home.new_file("screenshots", "shot", "png")?;
            write_png(&image, &path)?;
            Ok::<_, Error>(format!("Saved {}", path.display()))
        };
        if self.screenshots.len() < 2 {
            self.screenshots.push(std::thread::spawn(move || {
                take().unwrap_or_else(|why| format!("No screenshot: {why}"))
            }));
        }
    }

    fn status(&self) -> Option<String> {
        if let Some(rewind) = &self.rewind {
            return Some(rewind.status());
        }
        if self.is_paused() && !self.hud.is_console_open && !self.overlay.is_paused() {
            return Some("Paused".to_owned());
        }
        self.controls.is_held(Hotkey::FastForward).then(|| "Fast-forward".to_owned())
    }

    fn pad_pointer(&self) -> Option<[f32; 2]> {
        self.controls.pad_pointer().filter(|_| self.is_in_menu)
    }

    /// Whether [`show`](Self::show) has anything to show.
    pub(crate) fn has_ui(&mut self) -> bool {
        !self.hud.is_empty()
            || self.overlay.is_open
            || self.status().is_some()
            || self.pad_pointer().is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        let was_paused = self.is_paused();
        self.overlay.show(ui);
        self.follow_pause(was_paused);
        let Some(line) = self.hud.show(ui, self.status().as_deref(), self.pad_pointer()) else { return };
        let errands = [
            ("quicksave", Errand::QuickSave),
            ("quickload", Errand::QuickLoad),
            ("bugreport", Errand::Report),
        ];
        match errands.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&line)) {
            Some((_, errand)) => self.run_errand(errand),
            None => {
                // As input, so that it is recorded and told of like any other. One tick carries it out.
                self.game.input(InputEvent::Command(line));
                if self.game.tick(self.clock.usual_step()).is_break() {
                    self.wishes.push(Wish::End);
                }
                self.cut_to_present();
            }
        }
    }
}
