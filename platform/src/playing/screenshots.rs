//! Screenshots. Each is drawn on a thread and a GPU device of its own, so that the game goes on meanwhile.

use std::path::PathBuf;
use std::thread::JoinHandle;

use wandwork_render::{Renderer, Settings, write_png};
use wandwork_world::CapturedFrame;
use wandwork_world::scene::LightCache;
use winit::window::Window;

use super::Playing;
use crate::{Error, Home};

/// A screenshot is refused while this many have not been saved yet.
const MAX_PENDING: usize = 2;

/// The thread of a screenshot, which returns the file that it wrote.
type Drawing = JoinHandle<Result<PathBuf, Error>>;

/// All that a screenshot is drawn from.
pub(super) struct Shot {
    pub(super) picture: CapturedFrame,
    pub(super) settings: Settings,
    pub(super) size: [u32; 2],
    /// What the file's name starts with.
    pub(super) stem: &'static str,
    pub(super) home: Home,
}

#[derive(Default)]
pub(super) struct Screenshots {
    /// These wait while the screen relights the level. They then find its light in the cache, and need not trace it too.
    waiting: Vec<Shot>,
    drawing: Vec<Drawing>,
}

impl Shot {
    fn save(self, light_cache: Option<LightCache>) -> Result<PathBuf, Error> {
        let Self { picture, settings, size: [width, height], stem, home } = self;
        let mut renderer = Renderer::new()?;
        renderer.set_settings(settings);
        renderer.set_light_cache(light_cache);
        let image = renderer.image(&picture.frame, picture.particles(), width, height)?;
        let path = home.new_file("screenshots", stem, "png")?;
        write_png(&image, &path)?;
        Ok(path)
    }
}

impl Playing<'_> {
    pub(super) fn take_screenshot(&mut self, window: &Window, home: &Home) {
        let shot = Shot {
            picture: CapturedFrame::new(self.game.frame(), self.game.particles(1.0)),
            settings: self.settings.display.for_renderer(),
            size: window.inner_size().into(),
            stem: "shot",
            home: home.clone(),
        };
        self.queue_screenshot(shot);
    }

    /// Has a picture drawn and saved. Returns false if it was refused, which the player is told.
    pub(super) fn queue_screenshot(&mut self, shot: Shot) -> bool {
        if self.screenshots.waiting.len() + self.screenshots.drawing.len() >= MAX_PENDING {
            self.show_notice("Not taken: the last pictures are still being saved".into());
            return false;
        }
        if self.relighting_since.is_some() {
            self.show_notice("The picture will be saved once the level is relit".into());
        }
        self.screenshots.waiting.push(shot);
        true
    }

    /// Starts the screenshots that need wait no longer, and reports those that are finished.
    pub(super) fn update_screenshots(&mut self) {
        if self.relighting_since.is_none() {
            self.start_screenshots();
        }
        let finished: Vec<_> =
            self.screenshots.drawing.extract_if(.., |thread| thread.is_finished()).collect();
        for screenshot in finished {
            self.report_screenshot(screenshot);
        }
    }

    pub(super) fn start_screenshots(&mut self) {
        for shot in self.screenshots.waiting.drain(..) {
            let light_cache = self.light_cache.clone();
            self.screenshots.drawing.push(std::thread::spawn(move || shot.save(light_cache)));
        }
    }

    pub(super) fn wait_for_screenshots(&mut self) {
        self.start_screenshots();
        for screenshot in std::mem::take(&mut self.screenshots.drawing) {
            self.report_screenshot(screenshot);
        }
    }

    fn report_screenshot(&mut self, screenshot: Drawing) {
        // A thread that panicked has been reported by the panic hook.
        let Ok(outcome) = screenshot.join() else { return };
        self.notify(match outcome {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!("No screenshot: {error}"),
        });
    }
}
