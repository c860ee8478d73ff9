//! Output on Windows and macOS, through kira's cpal backend.

use std::time::{Duration, Instant};

use kira::DefaultBackend;

use super::mixer::Mixer;
use super::song::Pace;

/// kira moves to another device within half a second, if there is one that works.
const LOST_AFTER: Duration = Duration::from_secs(2);

pub(super) struct Output {
    pub(super) mixer: Mixer<DefaultBackend>,
    /// When the device was last seen to have asked for samples.
    last_heard: Instant,
}

impl Output {
    pub(super) fn open() -> Result<Self, String> {
        let mixer = Mixer::<DefaultBackend>::new(Default::default(), Pace::RealTime);
        Ok(Self { mixer: mixer.map_err(|error| error.to_string())?, last_heard: Instant::now() })
    }

    /// Whether the device has stopped asking for samples. kira reports no error for some of the ways in which it gives
    /// up, but it does report the cost of every block that it mixes.
    pub(super) fn is_lost(&mut self) -> bool {
        while self.mixer.backend().pop_cpu_usage().is_some() {
            self.last_heard = Instant::now();
        }
        self.last_heard.elapsed() > LOST_AFTER
    }
}
