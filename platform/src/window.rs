//! The window and its loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wandwork_render::Screen;
use wandwork_world::Frame;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::capture::Capture;
use crate::clock::Clock;
use crate::input::Input;
use crate::keys::Button;
use crate::sound::Speakers;
use crate::{Error, Playable, Step};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 768);
/// Keeps the loop from spinning where nothing waits for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);
const HIDDEN_FRAME: Duration = Duration::from_millis(20);
const PIXELS_TO_A_NOTCH: f64 = 40.0;

/// A connection to the display. A process can make only one, on its main thread.
pub struct Desktop(EventLoop<()>);

impl Desktop {
    /// Opens no window yet, so it is a cheap way to learn whether there is a display.
    pub fn connect() -> Result<Self, Error> {
        let mut builder = EventLoop::builder();
        // Tests run on other threads.
        #[cfg(all(test, target_os = "linux"))]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        builder.build().map(Self).map_err(|error| Error::NoDisplay(cause(&error)))
    }

    /// Plays until the game ends or the window is closed.
    ///
    /// The game has the mouse while the window has the focus. Escape frees it, and a click takes it back.
    pub fn play(self, game: &mut dyn Playable, title: &str, step: Step) -> Result<(), Error> {
        let frame = game.frame();
        let mut player = Player {
            game,
            title,
            display: None,
            clock: Clock::new(step),
            last_frame: Instant::now(),
            next_frame: Instant::now(),
            frames: [frame.clone(), frame],
            input: Input::default(),
            capture: Capture::default(),
            speakers: Speakers::open().ok(),
            failure: None,
        };
        let ended = self.0.run_app(&mut player).map_err(|error| Error::Window(cause(&error)));
        player.failure.map_or(ended, Err)
    }
}

/// winit starts its messages with a place in its own source.
fn cause(error: &dyn std::error::Error) -> String {
    let text = error.to_string();
    let plain = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    plain.map_or(&*text, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

struct Player<'a> {
    game: &'a mut dyn Playable,
    title: &'a str,
    display: Option<(Screen, Arc<Window>)>,
    clock: Clock,
    last_frame: Instant,
    next_frame: Instant,
    /// Of the last two ticks.
    frames: [Frame; 2],
    input: Input,
    capture: Capture,
    speakers: Option<Speakers>,
    failure: Option<Error>,
}

impl Player<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes().with_title(self.title).with_inner_size(FIRST_SIZE);
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| Error::Window(cause(&error)))?);
        let size = window.inner_size();
        let mut screen = Screen::new(window.clone(), size.width, size.height)?;
        // The first frame uploads the level, and that time is not the game's.
        screen.present(&self.frames[1])?;
        self.display = Some((screen, window));
        self.last_frame = Instant::now();
        Ok(())
    }

    /// Runs the ticks that are due, then draws.
    fn advance(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let Some((screen, window)) = &mut self.display else { return Ok(()) };
        self.capture.grab_if_wanted(window);
        let now = Instant::now();
        let (ticks, seconds) = self.clock.advance((now - self.last_frame).as_secs_f64());
        self.last_frame = now;
        for ticks_left in (1..=ticks).rev() {
            self.input.for_tick(ticks_left).into_iter().for_each(|event| self.game.input(event));
            if self.game.tick(seconds).is_break() {
                event_loop.exit();
                return Ok(());
            }
            if ticks_left <= 2 {
                self.frames = [std::mem::take(&mut self.frames[1]), self.game.frame()];
            }
        }
        if let Some(speakers) = &mut self.speakers {
            speakers.follow(&self.frames[1].sound);
        }
        let shown = screen.present(&Frame::blend(&self.frames[0], &self.frames[1], self.clock.blend()))?;
        self.next_frame = now + if shown { SHORTEST_FRAME } else { HIDDEN_FRAME };
        Ok(())
    }

    fn end_on_failure(&mut self, event_loop: &ActiveEventLoop, result: Result<(), Error>) {
        if let Err(error) = result {
            self.failure = Some(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            let opened = self.open(event_loop);
            self.end_on_failure(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, window)) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => screen.resize(size.width, size.height),
            WindowEvent::Focused(true) => {
                self.capture.want();
                self.capture.grab_if_wanted(window);
            }
            WindowEvent::Focused(false) => {
                self.capture.release(window);
                self.input.release_all();
            }
            // Keys that were down as the focus came, such as the Tab of Alt+Tab, were not meant for the game.
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                if code == KeyCode::Escape && state.is_pressed() {
                    self.capture.release(window);
                }
                self.input.button(Button::Key(code), state.is_pressed());
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() && self.capture.is_free() => {
                self.capture.want();
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.input.button(Button::Mouse(button), state.is_pressed());
            }
            WindowEvent::MouseWheel { delta, .. } => self.input.scroll(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_TO_A_NOTCH,
            }),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && self.capture.accepts(delta)
        {
            self.input.move_mouse(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() && Instant::now() >= self.next_frame {
            let advanced = self.advance(event_loop);
            self.end_on_failure(event_loop, advanced);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.display = None;
    }
}
