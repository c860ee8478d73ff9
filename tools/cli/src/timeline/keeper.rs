//! Writing moments and drawing their pictures on threads of their own, so that no frame waits for the disk.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use wandwork_engine::{Moment, Snapshot};
use wandwork_render::{Renderer, write_png};
use wandwork_world::CapturedFrame;

use super::{Head, Kind, Timeline, picture_of};

const PICTURE: [u32; 2] = [224, 126];
/// With more moments than this waiting, the game waits too. With more pictures, one is left out.
const MOST_WAITING: usize = 16;

/// A recent moment, to be written if the process exits from under the game.
struct LastResort(Option<(Timeline, Head, Snapshot)>);

thread_local! {
    /// When the display goes away at a logout, Xlib calls `exit` from within the window's loop. That returns to none of
    /// our code, but it does drop this.
    static LAST_RESORT: RefCell<LastResort> = const { RefCell::new(LastResort(None)) };
}

impl Drop for LastResort {
    fn drop(&mut self) {
        if let Some((timeline, head, snapshot)) = self.0.take() {
            _ = timeline.add(head, &snapshot);
        }
    }
}

/// Dropping it waits for all that it was given.
pub(crate) struct Keeper {
    pub timeline: Timeline,
    moments: Option<SyncSender<(Head, Moment)>>,
    outcomes: Receiver<(Kind, Result<PathBuf>)>,
    /// Moments whose outcome has not been taken.
    pending: usize,
    threads: Vec<JoinHandle<()>>,
}

impl Keeper {
    pub(crate) fn start(timeline: Timeline, draws_pictures: bool) -> Self {
        let (moments, to_write) = mpsc::sync_channel::<(Head, Moment)>(MOST_WAITING);
        let (pictures, to_draw) = mpsc::sync_channel(MOST_WAITING);
        let ((written, outcomes), own) = (mpsc::channel(), timeline.clone());
        let mut threads = vec![std::thread::spawn(move || {
            for (head, moment) in to_write {
                let (kind, outcome) = (head.kind, own.add(head, &moment.snapshot));
                if let Ok(file) = &outcome {
                    _ = pictures.try_send((file.clone(), moment.picture));
                }
                _ = written.send((kind, outcome));
            }
        })];
        threads.extend(draws_pictures.then(|| std::thread::spawn(|| draw_pictures(to_draw))));
        Self { timeline, moments: Some(moments), outcomes, pending: 0, threads }
    }

    /// It is written only if the process exits before anything else is kept.
    pub(crate) fn keep_as_last_resort(&mut self, head: Head, moment: Moment) {
        LAST_RESORT.with_borrow_mut(|last| last.0 = Some((self.timeline.clone(), head, moment.snapshot)));
    }

    pub(crate) fn keep(&mut self, head: Head, moment: Moment) -> Result<()> {
        LAST_RESORT.with_borrow_mut(|last| last.0 = None);
        let sent = self.moments.as_ref().and_then(|moments| moments.send((head, moment)).ok());
        sent.ok_or_else(|| anyhow!("the thread that writes moments has crashed"))?;
        self.pending += 1;
        Ok(())
    }

    /// How the writing of each has gone since the last call. If it `waits`, that is of all that were given.
    pub(crate) fn take_outcomes(&mut self, waits: bool) -> Vec<(Kind, Result<PathBuf>)> {
        let outcomes: Vec<_> = match waits {
            true => self.outcomes.iter().take(self.pending).collect(),
            false => self.outcomes.try_iter().collect(),
        };
        self.pending -= outcomes.len();
        outcomes
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        LAST_RESORT.with_borrow_mut(|last| last.0 = None);
        self.moments = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// A moment is whole without its picture, so a failure here is passed over.
fn draw_pictures(pictures: Receiver<(PathBuf, CapturedFrame)>) {
    let mut renderer = None;
    for (moment, picture) in pictures {
        if let Ok(renderer) = renderer.get_or_insert_with(Renderer::new)
            && let Ok(image) = renderer.image(&picture.frame, picture.particles(), PICTURE[0], PICTURE[1])
            && moment.exists()
        {
            _ = write_png(&image, &picture_of(&moment));
        }
    }
}
