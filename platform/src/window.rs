//! The window and its loop. It shows the launcher or a game.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wandwork_render::Screen;
use wandwork_world::NO_PARTICLES;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use crate::gamepad::Gamepads;
use crate::launcher::{Launcher, Order};
use crate::playing::{Playing, Wish};
use crate::ui::Ui;
use crate::{Errand, Error, Home, Settings};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 768);
/// Keeps the loop from spinning where nothing waits for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);
/// For a hidden window, and for the launcher.
const IDLE_FRAME: Duration = Duration::from_millis(20);

/// winit starts its messages with a place in its own source.
pub(crate) fn cause(error: &dyn std::error::Error) -> String {
    let text = error.to_string();
    let plain = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    plain.map_or(&*text, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

struct Display {
    screen: Screen,
    ui: Ui,
    window: Arc<Window>,
    /// Wayland says when it wants the next frame, and blocks whoever shows one sooner, for as long as the window is hidden.
    wants_frame: bool,
}

pub(crate) struct App<'a> {
    title: &'a str,
    home: Home,
    /// As they are in force, and kept.
    settings: Settings,
    display: Option<Display>,
    /// It waits while the launcher is shown.
    playing: Option<Playing<'a>>,
    launcher: Option<Launcher>,
    shows_launcher: bool,
    /// A crash closes the window.
    pub(crate) is_unattended: bool,
    pub(crate) stop: Arc<AtomicBool>,
    gamepads: Gamepads,
    /// The next comes when the window wants it, between these two.
    earliest_frame: Instant,
    next_frame: Instant,
    failure: Option<Error>,
}

impl<'a> App<'a> {
    pub(crate) fn new(
        title: &'a str,
        home: Home,
        settings: Settings,
        playing: Option<Playing<'a>>,
        launcher: Option<Launcher>,
    ) -> Self {
        Self {
            title,
            home,
            settings,
            display: None,
            shows_launcher: playing.is_none(),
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
        let ended = event_loop.run_app(&mut self).map_err(|error| Error::Window(cause(&error)));
        self.leave_game();
        self.failure.map_or(ended, Err)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes().with_title(self.title).with_inner_size(FIRST_SIZE);
        let attributes = attributes
            .with_fullscreen(self.settings.display.full_screen.then_some(Fullscreen::Borderless(None)));
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| Error::Window(cause(&error)))?);
        let size = window.inner_size();
        let mut screen = Screen::new(window.clone(), size.width, size.height)?;
        screen.set_settings(self.settings.display.for_renderer());
        self.display = Some(Display { screen, ui: Ui::new(&window), window, wants_frame: true });
        self.show_launcher(self.shows_launcher);
        Ok(())
    }

    fn show_launcher(&mut self, is_wanted: bool) {
        let Some(Display { window, screen, .. }) = &self.display else { return };
        self.shows_launcher = is_wanted && self.launcher.is_some();
        match (&mut self.playing, self.shows_launcher) {
            (Some(playing), true) => playing.suspend(window),
            (Some(playing), false) => {
                playing.game.serve(Errand::Note(&format!("drawing with {}", screen.adapter())));
                playing.resume(window, &self.settings);
            }
            (None, _) => {}
        }
        if let Some(launcher) = self.launcher.as_mut().filter(|_| is_wanted) {
            launcher.enter(self.settings.clone(), self.playing.is_some());
        }
    }

    fn leave_game(&mut self) {
        if let Some(Err(failure)) = self.playing.take().map(Playing::leave) {
            self.failure.get_or_insert(failure);
        }
    }

    fn change_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if let Some(Display { screen, window, .. }) = &mut self.display {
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
            launcher.tell(format!("The settings are not kept: {error}"));
        }
    }

    fn advance(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let Some(Display { screen, ui, window, wants_frame }) = &mut self.display else { return Ok(()) };
        let (now, pad) = (Instant::now(), self.gamepads.poll());
        let (frame, wishes) = match (&mut self.launcher, &mut self.playing) {
            (Some(launcher), _) if self.shows_launcher => {
                pad.into_iter().for_each(|event| launcher.pad(event));
                ui.run(window, |ui| launcher.show(ui));
                Default::default()
            }
            (_, Some(playing)) => {
                pad.into_iter().for_each(|event| playing.pad(event));
                let advanced = playing.advance(window, &self.home);
                if playing.has_ui() {
                    ui.run(window, |ui| playing.show(ui))
                } else {
                    ui.skip()
                }
                advanced
            }
            _ => Default::default(),
        };
        let mut on_top = |target: wandwork_render::Target| {
            ui.paint(window, target);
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
        if is_shown {
            *wants_frame = false;
            window.request_redraw();
            self.playing.iter_mut().for_each(Playing::frame_was_shown);
        }
        self.earliest_frame = now + if self.shows_launcher { IDLE_FRAME } else { SHORTEST_FRAME };
        self.next_frame = now + IDLE_FRAME;
        for wish in wishes {
            match wish {
                Wish::End => event_loop.exit(),
                Wish::Launcher if self.launcher.is_none() => {}
                Wish::Launcher => self.show_launcher(true),
                Wish::FullScreen => {
                    let mut settings = self.settings.clone();
                    settings.display.full_screen ^= true;
                    self.change_settings(settings);
                }
            }
        }
        self.obey_launcher(event_loop);
        Ok(())
    }

    fn obey_launcher(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launcher) = self.launcher.as_mut().filter(|_| self.shows_launcher) else { return };
        let (order, settings) = (launcher.take_order(), launcher.settings().clone());
        if settings != self.settings {
            self.change_settings(settings);
        }
        match order {
            Some(Order::Quit) => event_loop.exit(),
            Some(Order::Resume) => self.show_launcher(false),
            Some(Order::Errand(errand)) => {
                self.playing.iter_mut().for_each(|playing| playing.run_errand(errand));
                self.show_launcher(false);
            }
            Some(Order::Start(beginning)) => {
                // Two games must not share one folder of saves, and this one keeps its place as it is left.
                self.leave_game();
                let started = self.launcher.as_mut().and_then(|launcher| launcher.start(&beginning));
                self.playing =
                    started.map(|started| Playing::new(started.game, started.step, &self.settings));
                self.show_launcher(self.playing.is_none());
            }
            None => {}
        }
    }

    /// A panic in a game leaves a report, and the launcher to tell of it.
    fn guarded(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Self) -> Result<(), Error>) {
        let failure = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error,
            Err(panic) => {
                let text = panic
                    .downcast_ref::<&str>()
                    .copied()
                    .or(panic.downcast_ref::<String>().map(String::as_str));
                let text = text.unwrap_or("a panic");
                let (was_playing, mut playing) = (!self.shows_launcher, self.playing.take());
                let report = playing.as_mut().and_then(|playing| playing.game.serve(Errand::Crash(text)));
                let message = format!("Wandwork crashed: {text}. {}", report.unwrap_or_default());
                if let (Some(launcher), Some(display), true) =
                    (&mut self.launcher, &self.display, was_playing)
                    && !self.is_unattended
                {
                    crate::capture::Capture::default().release(&display.window);
                    launcher.tell(message.clone());
                    self.failure = Some(Error::Game(message));
                    return self.show_launcher(true);
                }
                Error::Game(message)
            }
        };
        self.failure = Some(failure);
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            self.guarded(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Display { screen, ui, window, wants_frame }) = &mut self.display else { return };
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
            WindowEvent::RedrawRequested => (*wants_frame, self.next_frame) = (true, self.earliest_frame),
            WindowEvent::Resized(size) => screen.resize(size.width, size.height),
            WindowEvent::DroppedFile(path) if self.launcher.is_some() => {
                if !self.shows_launcher {
                    self.show_launcher(true);
                }
                self.launcher.iter_mut().for_each(|launcher| launcher.take_dropped(&path));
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
            self.guarded(event_loop, |app| app.advance(event_loop));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    /// The surface must go while the connection to the display is still open. On macOS, Quit ends the process
    /// straight after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.leave_game();
        self.display = None;
    }
}
