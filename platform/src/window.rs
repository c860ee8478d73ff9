//! The window and its loop. It shows the launcher or a game.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wandwork_engine::InputEvent;
use wandwork_render::Screen;
use wandwork_world::NO_PARTICLES;
use wandwork_world::scene::LightCache;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::window::{Fullscreen, Window, WindowId};

use crate::capture::MouseCapture;
use crate::error::with_causes;
use crate::gamepad::Gamepads;
use crate::launcher::{Launcher, LauncherAction};
use crate::placement::Placement;
use crate::playing::{Playing, WindowAction};
use crate::settings::Display;
use crate::ui::Ui;
use crate::{Error, Home, HostCommand, Settings, theme};

/// The shortest time between frames, which keeps the loop from spinning when nothing waits for the display.
const MIN_FRAME_TIME: Duration = Duration::from_millis(2);
/// The time between frames for a hidden window and for the launcher, which at rest only reads the gamepads so often.
const IDLE_FRAME_TIME: Duration = Duration::from_millis(20);

struct OpenWindow {
    screen: Screen,
    ui: Ui,
    window: Arc<Window>,
    /// Whether the compositor has asked for a frame. Wayland blocks a program that presents one sooner, for as long as
    /// the window is hidden.
    wants_frame: bool,
}

pub(crate) struct App<'a> {
    title: &'a str,
    home: Home,
    /// The settings that are in force, and that have been saved.
    settings: Settings,
    light_cache: Option<LightCache>,
    display: Option<OpenWindow>,
    /// The game, which is suspended while the launcher is shown.
    playing: Option<Playing<'a>>,
    launcher: Option<Launcher>,
    shows_launcher: bool,
    has_warned_of_software: bool,
    /// Whether a crash closes the window, in place of opening the launcher.
    pub(crate) is_unattended: bool,
    pub(crate) stop: Arc<AtomicBool>,
    gamepads: Gamepads,
    modifiers: ModifiersState,
    /// Where the window is. It is saved when the window closes.
    placement: Placement,
    /// The next frame is made when the window asks for one, but no sooner than this.
    earliest_frame: Instant,
    /// When the next frame is due.
    next_frame: Instant,
    failure: Option<Error>,
}

impl<'a> App<'a> {
    pub(crate) fn new(
        title: &'a str,
        home: Home,
        settings: Settings,
        light_cache: Option<LightCache>,
        playing: Option<Playing<'a>>,
        launcher: Option<Launcher>,
    ) -> Self {
        Self {
            title,
            home,
            placement: settings.window.clone(),
            modifiers: ModifiersState::empty(),
            settings,
            light_cache,
            display: None,
            shows_launcher: playing.is_none(),
            has_warned_of_software: false,
            is_unattended: launcher.is_none(),
            stop: Arc::default(),
            playing,
            launcher,
            gamepads: Gamepads::open(),
            earliest_frame: Instant::now(),
            next_frame: Instant::now(),
            failure: None,
        }
    }

    pub(crate) fn run(mut self, event_loop: EventLoop<()>) -> Result<(), Error> {
        let ended = event_loop.run_app(&mut self).map_err(Error::Window);
        self.leave_game();
        self.failure.map_or(ended, Err)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = self.placement.attributes(event_loop).with_title(self.title);
        let attributes = attributes
            .with_fullscreen(self.settings.display.full_screen.then_some(Fullscreen::Borderless(None)));
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| Error::Window(error.into()))?);
        crate::capture::set_window(&window);
        let size = window.inner_size();
        let mut screen = Screen::new(window.clone(), size.width, size.height)?;
        screen.set_settings(self.settings.display.for_renderer());
        screen.set_light_cache(self.light_cache.clone());
        self.display = Some(OpenWindow { screen, ui: Ui::new(&window), window, wants_frame: true });
        self.show_launcher(self.shows_launcher);
        Ok(())
    }

    fn show_launcher(&mut self, is_wanted: bool) {
        let Some(OpenWindow { window, screen, .. }) = &self.display else { return };
        self.shows_launcher = is_wanted && self.launcher.is_some();
        match (&mut self.playing, self.shows_launcher) {
            (Some(playing), true) => playing.suspend(window),
            (Some(playing), false) => {
                playing.game.log(&format!("drawing with {}", screen.adapter()));
                playing.light_cache.clone_from(&self.light_cache);
                playing.resume(window, &self.settings);
                if screen.is_software() && !std::mem::replace(&mut self.has_warned_of_software, true) {
                    playing.show_notice("No graphics card could be used, so the game may be slow.".into());
                }
            }
            (None, _) => {}
        }
        if let Some(launcher) = self.launcher.as_mut().filter(|_| is_wanted) {
            launcher.enter(self.settings.clone(), self.playing.is_some());
            if let Some(report) = self.playing.as_ref().and_then(|playing| playing.game.last_report()) {
                launcher.remember_report(report);
            }
        }
    }

    fn leave_game(&mut self) {
        if let Some(Err(failure)) = self.playing.take().map(Playing::leave) {
            self.failure.get_or_insert(failure);
        }
    }

    fn change_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if let Some(OpenWindow { screen, window, .. }) = &mut self.display {
            screen.set_settings(self.settings.display.for_renderer());
            if old.display.full_screen != self.settings.display.full_screen {
                window.set_fullscreen(
                    self.settings.display.full_screen.then_some(Fullscreen::Borderless(None)),
                );
            }
        }
        if let Some(launcher) = &mut self.launcher
            && let Err(error) = self.settings.save_changes(&old, &self.home)
        {
            launcher.show_notice(format!("The settings are not kept: {error}"));
        }
    }

    fn toggle_full_screen(&mut self) {
        self.change_display(|display| display.full_screen ^= true);
    }

    /// Makes a hotkey's change to the settings, and to the launcher's copy of them.
    fn change_display(&mut self, change: impl FnOnce(&mut Display)) {
        let mut settings = self.settings.clone();
        change(&mut settings.display);
        if let Some(launcher) = &mut self.launcher {
            launcher.settings.display = settings.display.clone();
        }
        self.change_settings(settings);
    }

    /// Handles the keys that switch to full screen wherever the player is, and returns whether this was one.
    fn takes_key(&mut self, event: &WindowEvent) -> bool {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return false };
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        let is_alt_enter = self.modifiers.alt_key() && matches!(code, KeyCode::Enter | KeyCode::NumpadEnter);
        let is_hotkey = self.shows_launcher
            && self.launcher.as_ref().is_some_and(|launcher| launcher.is_full_screen_key(code));
        let takes = event.state.is_pressed() && (is_alt_enter || is_hotkey);
        if takes && !event.repeat {
            self.toggle_full_screen();
        }
        takes
    }

    /// Runs one frame of the launcher or of the game.
    fn advance(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let Some(OpenWindow { screen, ui, window, wants_frame }) = &mut self.display else { return Ok(()) };
        let now = Instant::now();
        let pad = self.gamepads.poll();
        let mut ui_time = Duration::ZERO;
        let (frame, actions) = match (&mut self.launcher, &mut self.playing) {
            (Some(launcher), _) if self.shows_launcher => {
                for event in pad {
                    launcher.pad(event);
                }
                launcher.set_pad_family(self.gamepads.family());
                if !launcher.update() {
                    self.next_frame = now + IDLE_FRAME_TIME;
                    self.handle_launcher_action(event_loop);
                    return Ok(());
                }
                ui.set_scale(window, theme::launcher_scale(window.inner_size().into()));
                ui.run(window, |ui| launcher.show(ui));
                Default::default()
            }
            (_, Some(playing)) => {
                for event in pad {
                    playing.pad(event);
                }
                playing.pad_family = self.gamepads.family();
                let advanced = playing.advance(window, &self.home);
                if playing.has_ui() {
                    let laying_out = Instant::now();
                    ui.set_scale(
                        window,
                        theme::game_scale(window.inner_size().into(), window.scale_factor()),
                    );
                    ui.run(window, |ui| playing.show(ui));
                    ui_time += laying_out.elapsed();
                } else {
                    ui.skip()
                }
                advanced
            }
            _ => Default::default(),
        };
        let mut on_top = |target: wandwork_render::Target| {
            let painting = Instant::now();
            ui.paint(target);
            ui_time += painting.elapsed();
            if self.settings.display.vsync {
                window.pre_present_notify();
            }
        };
        let is_playing = !(self.shows_launcher && self.launcher.is_some());
        let is_shown = *wants_frame
            && match self.playing.as_mut().filter(|_| is_playing) {
                Some(playing) => screen.present(&frame, playing.particles(), &mut on_top)?,
                None => screen.present(&frame, NO_PARTICLES, &mut on_top)?,
            };
        if !screen.has_device() {
            ui.forget_device();
        }
        if is_shown {
            *wants_frame = false;
            window.request_redraw();
            if let Some(playing) = self.playing.as_mut().filter(|_| is_playing) {
                playing.frame_was_shown(screen, ui_time);
            } else if let Some(launcher) = &mut self.launcher {
                launcher.frame_was_shown();
            }
        }
        self.earliest_frame = now + if self.shows_launcher { IDLE_FRAME_TIME } else { MIN_FRAME_TIME };
        self.next_frame = now + IDLE_FRAME_TIME;
        for action in actions {
            match action {
                WindowAction::Close => event_loop.exit(),
                WindowAction::ShowLauncher | WindowAction::ShowGames if self.launcher.is_none() => {}
                WindowAction::ShowGames => {
                    self.show_launcher(true);
                    self.launcher.iter_mut().for_each(Launcher::show_games);
                }
                WindowAction::ShowLauncher => self.show_launcher(true),
                WindowAction::ToggleFullScreen => self.toggle_full_screen(),
                WindowAction::SetLook(look) => self.change_display(|display| display.look = look),
            }
        }
        self.handle_launcher_action(event_loop);
        Ok(())
    }

    fn handle_launcher_action(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launcher) = self.launcher.as_mut().filter(|_| self.shows_launcher) else { return };
        let action = launcher.take_action();
        for line in launcher.take_commands() {
            if let Some(playing) = &mut self.playing {
                playing.game.input(InputEvent::Command(line));
            }
        }
        if launcher.settings != self.settings {
            let settings = launcher.settings.clone();
            self.change_settings(settings);
        }
        match action {
            Some(LauncherAction::Quit) => event_loop.exit(),
            Some(LauncherAction::Resume) => self.show_launcher(false),
            Some(LauncherAction::PhotoMode) => {
                self.show_launcher(false);
                if let Some((playing, display)) = self.playing.as_mut().zip(self.display.as_ref()) {
                    playing.enter_photo_mode(&display.window);
                }
            }
            Some(LauncherAction::Command(command)) => {
                if let Some(playing) = &mut self.playing {
                    playing.run_command(command);
                }
                self.show_launcher(false);
            }
            Some(LauncherAction::Report) => self.write_report(),
            Some(LauncherAction::Start(start_point)) => {
                // The old game is left first, since two games must not share a folder of saves, and leaving saves the
                // old game's last moment.
                self.leave_game();
                let started = self.launcher.as_mut().and_then(|launcher| launcher.start(&start_point));
                self.playing =
                    started.map(|started| Playing::new(started.game, started.step, &self.settings));
                self.show_launcher(self.playing.is_none());
            }
            None => {}
        }
    }

    /// Has the suspended game write a bug report, and shows that in the launcher.
    fn write_report(&mut self) {
        let (Some(playing), Some(launcher)) = (&mut self.playing, &mut self.launcher) else { return };
        match playing.game.execute(HostCommand::Report).map(|_| playing.game.last_report()) {
            Ok(Some(report)) => {
                playing.game.log(&format!("A bug report is in {}", report.display()));
                launcher.show_report(report);
            }
            Ok(None) => {}
            Err(error) => launcher.show_notice(with_causes(&*error)),
        }
    }

    /// Runs `work`, and closes the window if it fails. A panic in a game writes a bug report and opens the launcher to
    /// say so, unless nobody is there to read it.
    fn catch_failure(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) {
        let failure = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error,
            Err(panic) => {
                let was_playing = !self.shows_launcher;
                let mut playing = self.playing.take();
                let crash = report_crash(playing.as_mut(), &*panic);
                if was_playing
                    && !self.is_unattended
                    && let Some(launcher) = &mut self.launcher
                    && let Some(display) = &self.display
                {
                    MouseCapture::default().release(&display.window);
                    launcher.show_notice(crash.to_string());
                    self.failure = Some(crash);
                    self.show_launcher(true);
                    let report = playing.and_then(|playing| playing.game.last_report());
                    if let Some((launcher, report)) = self.launcher.as_mut().zip(report) {
                        launcher.show_report(report);
                    }
                    return;
                }
                crash
            }
        };
        self.failure = Some(failure);
        event_loop.exit();
    }
}

/// Lets the game, if there is one, write a bug report about a panic.
fn report_crash(playing: Option<&mut Playing>, payload: &(dyn Any + Send)) -> Error {
    let message =
        payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let panic = message.unwrap_or("a panic").to_owned();
    let report = match playing.map(|playing| playing.game.report_crash(&panic)) {
        Some(Ok(Some(report))) => report,
        Some(Err(error)) => with_causes(&*error),
        Some(Ok(None)) | None => String::new(),
    };
    Error::Crashed { panic, report }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            self.catch_failure(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.takes_key(&event) {
            return;
        }
        let Some(OpenWindow { screen, ui, window, wants_frame }) = &mut self.display else { return };
        let is_for_ui = match (&mut self.launcher, &mut self.playing) {
            (Some(launcher), _) if self.shows_launcher => launcher.window_event(&event),
            (_, Some(playing)) => playing.window_event(window, &event),
            _ => false,
        };
        if is_for_ui {
            ui.event(window, &event);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                // One request answers each frame. Any other comes from the system, which has lost the picture.
                if std::mem::replace(wants_frame, true)
                    && let Some(launcher) = &mut self.launcher
                {
                    launcher.wake();
                }
                self.next_frame = self.earliest_frame;
            }
            WindowEvent::Resized(size) => {
                screen.resize(size.width, size.height);
                self.placement.follow(window);
            }
            WindowEvent::Moved(_) => self.placement.follow(window),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) if self.launcher.is_some() => {
                if !self.shows_launcher {
                    self.show_launcher(true);
                }
                if let Some(launcher) = &mut self.launcher {
                    launcher.take_dropped(&path);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(playing)) = (event, &mut self.playing) {
            playing.move_mouse(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.stop.load(Ordering::Relaxed) {
            event_loop.exit();
        }
        if !event_loop.exiting() && Instant::now() >= self.next_frame {
            self.catch_failure(event_loop, |app| app.advance(event_loop));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    /// The surface must go while the connection to the display is still open. On macOS, Quit ends the process
    /// straight after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(launcher) = &mut self.launcher {
            launcher.finish_edits();
        }
        self.leave_game();
        if self.placement != self.settings.window && !self.is_unattended {
            let mut settings = self.settings.clone();
            settings.window = self.placement.clone();
            self.change_settings(settings);
        }
        self.display = None;
    }
}
