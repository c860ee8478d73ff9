//! How a program gets a window: for one game, or with the launcher.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wandwork_render::{Look, Quality};
use wandwork_world::scene::LightCache;
use winit::event_loop::EventLoop;

use crate::launcher::Launcher;
use crate::playing::Playing;
use crate::window::App;
use crate::{Error, GameLibrary, Home, Playable, Settings, StartedGame, TimeStep};

/// A connection to the display. A process can make only one, on its main thread.
pub struct Desktop {
    event_loop: EventLoop<()>,
    look: Option<Look>,
    quality: Option<Quality>,
    light_cache: Option<LightCache>,
}

/// What a window starts with.
#[non_exhaustive]
pub struct LaunchOptions {
    /// Where the settings are kept.
    pub home: Home,
    /// The settings that were [loaded](Settings::load) from `home`.
    pub settings: Settings,
    /// The game to play. With none, the window starts in the launcher.
    pub game: Option<StartedGame>,
    /// Messages to show the player at the start.
    pub notices: Vec<String>,
    /// Whether a crash closes the window. Otherwise the launcher opens and reports it.
    pub is_unattended: bool,
    /// Setting this flag closes the window as its close button does.
    pub stop: Arc<AtomicBool>,
}

impl LaunchOptions {
    /// Options that open the launcher, with the settings that are kept in `home`.
    pub fn new(home: Home) -> Self {
        let (settings, notices) = Settings::load(&home);
        Self { home, settings, game: None, notices, is_unattended: false, stop: Arc::default() }
    }

    /// Makes a game the chosen one, as playing it from the launcher does. `None` is the built-in game. The choice is
    /// saved unless the window is unattended.
    pub fn choose(&mut self, path: Option<PathBuf>) {
        let old = self.settings.clone();
        self.settings.choose(path);
        if !self.is_unattended
            && self.settings != old
            && let Err(error) = self.settings.save_changes(&old, &self.home)
        {
            self.notices.push(format!("The settings are not kept: {error}"));
        }
    }
}

impl Desktop {
    /// Connects to the display. No window is opened yet, so this is a cheap way to learn whether there is a display.
    pub fn connect() -> Result<Self, Error> {
        let mut builder = EventLoop::builder();
        // Tests run on other threads.
        #[cfg(all(test, target_os = "linux"))]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        let event_loop = builder.build().map_err(Error::NoDisplay)?;
        Ok(Self { event_loop, look: None, quality: None, light_cache: None })
    }

    /// Has the window start with this look or preset in place of the settings'. The settings' file is not changed.
    pub fn start_with_look(&mut self, look: Option<Look>, quality: Option<Quality>) {
        (self.look, self.quality) = (look, quality);
    }

    /// Chooses where the window and its screenshots keep relit levels. At first they are kept nowhere.
    pub fn set_light_cache(&mut self, cache: Option<LightCache>) {
        self.light_cache = cache;
    }

    fn starting_settings(&self, mut settings: Settings) -> Settings {
        settings.display.look = self.look.unwrap_or(settings.display.look);
        settings.display.quality = self.quality.unwrap_or(settings.display.quality);
        settings
    }

    /// Plays until the game ends or the window is closed, with the usual settings and no launcher.
    ///
    /// The game has the mouse while the window has the focus. Escape frees it, and a click takes it back.
    pub fn play(self, game: &mut dyn Playable, title: &str, step: TimeStep) -> Result<(), Error> {
        let settings = self.starting_settings(Settings::default());
        let playing = Playing::new(Box::new(game), step, &settings);
        App::new(title, Home::standard(), settings, self.light_cache, Some(playing), None)
            .run(self.event_loop)
    }

    /// Shows the launcher or a game, and lets the player go from one to the other, until they quit.
    pub fn launch(self, library: Arc<dyn GameLibrary>, options: LaunchOptions) -> Result<(), Error> {
        let LaunchOptions { home, settings, game, notices, is_unattended, stop } = options;
        let settings = self.starting_settings(settings);
        let mut playing = game.map(|started| Playing::new(started.game, started.step, &settings));
        let mut launcher = Launcher::new(library, settings.clone());
        if let Some(playing) = &mut playing {
            for notice in notices.iter() {
                playing.show_notice(notice.clone());
            }
        }
        if !notices.is_empty() {
            launcher.show_notice(notices.join("\n"));
        }
        let mut app = App::new("Wandwork", home, settings, self.light_cache, playing, Some(launcher));
        app.is_unattended = is_unattended;
        app.stop = stop;
        app.run(self.event_loop)
    }
}
