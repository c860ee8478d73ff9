//! Traces a level's light in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use super::{LightCache, TracedLight};
use crate::scene::Scene;

/// The tracing of one scene. Dropping this cancels it.
pub struct Tracing {
    thread: Option<JoinHandle<Option<TracedLight>>>,
    cancelled: Arc<AtomicBool>,
}

impl Tracing {
    /// Starts [`TracedLight::new`] on a rayon pool of its own, so that the next level's loading need not wait for it.
    /// With `spares_a_core`, one core is left to the game.
    pub fn start(
        scene: Arc<Scene>,
        scripted: Vec<usize>,
        cache: Option<LightCache>,
        spares_a_core: bool,
    ) -> Self {
        let cancelled = Arc::new(AtomicBool::new(false));
        let (flag, threads) =
            (cancelled.clone(), (rayon::current_num_threads() - usize::from(spares_a_core)).max(1));
        let thread = std::thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
            pool.install(|| TracedLight::new(&scene, &scripted, cache.as_ref(), &flag))
        });
        Self { thread: Some(thread), cancelled }
    }

    /// Whether [`finish`](Self::finish) would return at once.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the light. There is none if the system would not start the pool's threads.
    pub fn finish(mut self) -> Option<TracedLight> {
        self.thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Tracing {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
