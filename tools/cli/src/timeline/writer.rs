//! Writes moments and draws their pictures on threads of their own, so that no frame waits for the disk.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use wandwork_engine::{Moment, Snapshot};
use wandwork_render::{Renderer, write_png};
use wandwork_world::CapturedFrame;

use super::{MomentHeader, MomentKind, Timeline, picture_of};

const PICTURE_SIZE: [u32; 2] = [224, 126];
/// The length of both queues. When that of moments is full the game waits, and when that of pictures is full a picture
/// is left out.
const MAX_QUEUED: usize = 16;

/// A recent moment that is written when this is dropped, in case the process exits while the game is running.
struct Fallback(Option<(Timeline, MomentHeader, Snapshot)>);

thread_local! {
    /// When the display goes away at a logout, Xlib calls `exit` from within the window's loop. That returns to none of
    /// our code, but it does drop thread-local values.
    static FALLBACK: RefCell<Fallback> = const { RefCell::new(Fallback(None)) };
}

impl Drop for Fallback {
    fn drop(&mut self) {
        if let Some((timeline, header, snapshot)) = self.0.take() {
            _ = timeline.add(header, &snapshot);
        }
    }
}

/// Whether to wait until every queued moment has been written.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Yes,
    No,
}

/// Writes a timeline's moments in the background. Dropping it waits until every queued moment is written.
pub(crate) struct MomentWriter {
    pub timeline: Timeline,
    moments: Option<SyncSender<(MomentHeader, Moment)>>,
    outcomes: Receiver<(MomentKind, Result<PathBuf>)>,
    /// How many moments have been queued whose outcome has not been taken.
    pending: usize,
    threads: Vec<JoinHandle<()>>,
}

impl MomentWriter {
    pub(crate) fn start(timeline: Timeline, draws_pictures: bool) -> Self {
        let (moments, to_write) = mpsc::sync_channel::<(MomentHeader, Moment)>(MAX_QUEUED);
        let (pictures, to_draw) = mpsc::sync_channel(MAX_QUEUED);
        let (written, outcomes) = mpsc::channel();
        let own_timeline = timeline.clone();
        let mut threads = vec![std::thread::spawn(move || {
            for (header, moment) in to_write {
                let kind = header.kind;
                let outcome = own_timeline.add(header, &moment.snapshot);
                if let Ok(file) = &outcome {
                    _ = pictures.try_send((file.clone(), moment.picture));
                }
                _ = written.send((kind, outcome));
            }
        })];
        if draws_pictures {
            threads.push(std::thread::spawn(|| draw_pictures(to_draw)));
        }
        Self { timeline, moments: Some(moments), outcomes, pending: 0, threads }
    }

    /// Holds a moment in memory. It is written only if the process exits before another moment is kept or this writer
    /// is dropped.
    pub(crate) fn hold_as_fallback(&mut self, header: MomentHeader, moment: Moment) {
        FALLBACK.with_borrow_mut(|last| last.0 = Some((self.timeline.clone(), header, moment.snapshot)));
    }

    /// Queues a moment for writing.
    pub(crate) fn keep(&mut self, header: MomentHeader, moment: Moment) -> Result<()> {
        FALLBACK.with_borrow_mut(|last| last.0 = None);
        let sent = self.moments.as_ref().and_then(|moments| moments.send((header, moment)).ok());
        sent.ok_or_else(|| anyhow!("the thread that writes moments has crashed"))?;
        self.pending += 1;
        Ok(())
    }

    /// Takes the kind and the file, or the error, of each moment whose writing has finished since the last call.
    pub(crate) fn take_outcomes(&mut self, wait: Wait) -> Vec<(MomentKind, Result<PathBuf>)> {
        let outcomes: Vec<_> = match wait {
            Wait::Yes => self.outcomes.iter().take(self.pending).collect(),
            Wait::No => self.outcomes.try_iter().collect(),
        };
        self.pending -= outcomes.len();
        outcomes
    }
}

impl Drop for MomentWriter {
    fn drop(&mut self) {
        FALLBACK.with_borrow_mut(|last| last.0 = None);
        // Closing the queue lets the threads end.
        self.moments = None;
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

/// Draws each moment's picture. Failures are ignored, since a moment can be resumed without its picture.
fn draw_pictures(pictures: Receiver<(PathBuf, CapturedFrame)>) {
    let mut renderer = None;
    for (moment, picture) in pictures {
        if let Ok(renderer) = renderer.get_or_insert_with(Renderer::new)
            && let Ok(image) =
                renderer.image(&picture.frame, picture.particles(), PICTURE_SIZE[0], PICTURE_SIZE[1])
            && moment.exists()
        {
            _ = write_png(&image, &picture_of(&moment));
        }
    }
}
