//! Screenshots. Each is drawn on a thread and a GPU device of its own, so that the game goes on meanwhile.

use std::path::PathBuf;
use std::thread::JoinHandle;

use wandwork_render::{Renderer, write_png};
use wandwork_world::CapturedFrame;
use winit::window::Window;

use super::Playing;
use crate::{Error, Home};

/// A screenshot is skipped while this many are still being drawn.
const MAX_PENDING: usize = 2;

/// The thread of a screenshot, which returns the file that it wrote.
pub(super) type Screenshot = JoinHandle<Result<PathBuf, Error>>;

impl Playing<'_> {
    pub(super) fn take_screenshot(&mut self, window: &Window, home: &Home) {
        let picture = CapturedFrame::new(self.game.frame(), self.game.particles(1.0));
        let home = home.clone();
        let size = window.inner_size();
        let settings = self.settings.display.for_renderer();
        if self.screenshots.len() >= MAX_PENDING {
            return;
        }
        self.screenshots.push(std::thread::spawn(move || {
            let mut renderer = Renderer::new()?;
            renderer.set_settings(settings);
            let image = renderer.image(&picture.frame, picture.particles(), size.width, size.height)?;
            let path = home.new_file("screenshots", "shot", "png")?;
            write_png(&image, &path)?;
            Ok(path)
        }));
    }

    pub(super) fn report_finished_screenshots(&mut self) {
        let finished: Vec<_> = self.screenshots.extract_if(.., |thread| thread.is_finished()).collect();
        for screenshot in finished {
            self.report_screenshot(screenshot);
        }
    }

    pub(super) fn wait_for_screenshots(&mut self) {
        for screenshot in std::mem::take(&mut self.screenshots) {
            self.report_screenshot(screenshot);
        }
    }

    fn report_screenshot(&mut self, screenshot: Screenshot) {
        // A thread that panicked has been reported by the panic hook.
        let Ok(outcome) = screenshot.join() else { return };
        self.notify(match outcome {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!("No screenshot: {error}"),
        });
    }
}
