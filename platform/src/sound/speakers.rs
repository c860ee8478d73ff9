//! The system's default audio output, which may come and go while a game runs.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};
use std::time::Duration;

use wandwork_world::sound::Soundscape;

#[cfg(not(target_os = "linux"))]
use super::cpal::Output;
#[cfg(target_os = "linux")]
use super::pulse::Output;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

type Opener = dyn Fn() -> Result<Output, String> + Send + Sync;

/// Plays sound whenever there is a device, and keeps looking for one while there is none.
pub(crate) struct Speakers {
    state: State,
    /// The thread that looks for a device ends when this is dropped.
    opener: Arc<Opener>,
    has_changed: bool,
    volume: f32,
    is_paused: bool,
}

enum State {
    Open(Box<Output>),
    Absent { cause: String, found: Receiver<Output> },
}

impl State {
    /// Starts to look for a device. That takes a thread, since an attempt may wait for seconds.
    fn absent(cause: String, opener: Weak<Opener>) -> Self {
        let (sender, found) = mpsc::channel();
        let attempts = std::iter::from_fn(move || {
            std::thread::sleep(RETRY_INTERVAL);
            opener.upgrade().map(|open| open())
        });
        _ = std::thread::Builder::new().name("sound search".into()).spawn(move || {
            if let Some(output) = attempts.flatten().next() {
                _ = sender.send(output);
            }
        });
        Self::Absent { cause, found }
    }
}

impl Speakers {
    pub(crate) fn open() -> Self {
        Self::opened_by(Arc::new(Output::open))
    }

    pub(super) fn opened_by(opener: Arc<Opener>) -> Self {
        let state = match opener() {
            Ok(output) => State::Open(Box::new(output)),
            Err(cause) => State::absent(cause, Arc::downgrade(&opener)),
        };
        let has_changed = matches!(state, State::Absent { .. });
        Self { state, opener, has_changed, volume: 1.0, is_paused: false }
    }

    /// Why there is no device, or `None` if there is one.
    pub(crate) fn absence(&self) -> Option<&str> {
        match &self.state {
            State::Open(_) => None,
            State::Absent { cause, .. } => Some(cause),
        }
    }

    /// Whether the device has gone or come back since the last call. To have none from the start counts too.
    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Starts, changes and stops sounds to match `soundscape`. Returns a message for each sound that cannot be played,
    /// the first time that it is met. On a new device, each sound starts at the position that the game has reached.
    pub(crate) fn sync(&mut self, soundscape: &Soundscape) -> Vec<String> {
        self.follow_device();
        self.output().map(|output| output.mixer.sync(soundscape)).unwrap_or_default()
    }

    /// Sets a gain from 0 to 1, which applies on top of the game's own volume settings.
    pub(crate) fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
        if let Some(output) = self.output() {
            output.mixer.set_volume(volume);
        }
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        if let Some(output) = self.output() {
            output.mixer.set_paused(is_paused);
        }
    }

    fn output(&mut self) -> Option<&mut Output> {
        match &mut self.state {
            State::Open(output) => Some(output),
            State::Absent { .. } => None,
        }
    }

    fn follow_device(&mut self) {
        let next = match &mut self.state {
            State::Open(output) => output
                .is_lost()
                .then(|| State::absent("the sound device was lost".into(), Arc::downgrade(&self.opener))),
            State::Absent { found, .. } => found.try_recv().ok().map(|output| State::Open(Box::new(output))),
        };
        if let Some(next) = next {
            (self.state, self.has_changed) = (next, true);
            self.set_volume(self.volume);
            self.set_paused(self.is_paused);
        }
    }
}
