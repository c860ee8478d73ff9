//! How a program gets a window: for one game, or with the launcher.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wandwork_engine::{Game, InputEvent};
use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame};
use winit::event_loop::EventLoop;

use crate::launcher::Launcher;
use crate::playing::Playing;
use crate::window::{App, cause};
use crate::{Errand, Error, Home, Library, Playable, Settings, Started, Step};

/// A connection to the display. A process can make only one, on its main thread.
pub struct Desktop(EventLoop<()>);

/// What a window starts with.
#[non_exhaustive]
pub struct Opening {
    /// Where the settings are kept.
    pub home: Home,
    /// Those that were [loaded](Settings::load) from there.
    pub settings: Settings,
    /// With none, it starts in the launcher.
    pub game: Option<Started>,
    /// What the player is to be told.
    pub notices: Vec<String>,
    /// A crash closes the window, where otherwise the launcher would tell of it.
    pub is_unattended: bool,
    /// Raising it closes the window as its button does.
    pub stop: Arc<AtomicBool>,
}

impl Opening {
    /// The launcher, with the settings that are kept in `home`.
    pub fn new(home: Home) -> Self {
        let (settings, notices) = Settings::load(&home);
        Self { home, settings, game: None, notices, is_unattended: false, stop: Arc::default() }
    }
}

impl Desktop {
    /// Opens no window yet, so it is a cheap way to learn whether there is a display.
    pub fn connect() -> Result<Self, Error> {
        let mut builder = EventLoop::builder();
        // Tests run on other threads.
        #[cfg(all(test, target_os = "linux"))]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        builder.build().map(Self).map_err(|error| Error::NoDisplay(cause(&error)))
    }

    /// Plays until the game ends or the window is closed, with the usual settings and no launcher.
    ///
    /// The game has the mouse while the window has the focus. Escape frees it, and a click takes it back.
    pub fn play(self, game: &mut dyn Playable, title: &str, step: Step) -> Result<(), Error> {
        let settings = Settings::default();
        let playing = Playing::new(Box::new(Borrowed(game)), step, &settings);
        App::new(title, Home::usual(), settings, Some(playing), None).run(self.0)
    }

    /// Shows the launcher or a game, and lets the player go from one to the other, until they quit.
    pub fn launch(self, library: Arc<dyn Library>, opening: Opening) -> Result<(), Error> {
        let Opening { home, settings, game, notices, is_unattended, stop } = opening;
        let mut playing = game.map(|started| Playing::new(started.game, started.step, &settings));
        let mut launcher = Launcher::new(library, settings.clone());
        if let Some(playing) = &mut playing {
            notices.iter().for_each(|notice| playing.show_notice(notice.clone()));
        }
        if !notices.is_empty() {
            launcher.tell(notices.join("\n"));
        }
        let mut app = App::new("Wandwork", home, settings, playing, Some(launcher));
        (app.is_unattended, app.stop) = (is_unattended, stop);
        app.run(self.0)
    }
}

struct Borrowed<'a>(&'a mut dyn Playable);

impl Playable for Borrowed<'_> {
    fn input(&mut self, event: InputEvent) {
        self.0.input(event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        self.0.tick(seconds)
    }

    fn frame(&mut self) -> Frame {
        self.0.frame()
    }

    fn particles(&mut self, alpha: f32) -> Box<dyn EmitterSource + '_> {
        self.0.particles(alpha)
    }

    fn sound(&self) -> Soundscape {
        self.0.sound()
    }

    fn game(&mut self) -> Option<&mut Game> {
        self.0.game()
    }

    fn serve(&mut self, errand: Errand) -> Option<String> {
        self.0.serve(errand)
    }

    fn take_log(&mut self) -> Vec<String> {
        self.0.take_log()
    }

    fn take_notices(&mut self) -> Vec<String> {
        self.0.take_notices()
    }
}
