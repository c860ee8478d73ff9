//! Watches the mods' files, and builds the mods again on another thread when they change.
//!
//! The files are polled. That needs nothing of the system, works on network drives and in virtual machines, and is
//! indifferent to the renames by which editors save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use wandwork_package::{Install, is_litter};

/// The time between two looks. A change counts once two looks in a row agree, so that a save has time to finish.
const INTERVAL: Duration = Duration::from_millis(100);
/// The watcher waits at least this many times as long as a look takes, which matters for a mod of thousands of files.
const REST_FACTOR: u32 = 20;
/// The limits on one look, which also end a loop of links.
const MAX_ENTRIES: usize = 50_000;
const MAX_DEPTH: usize = 8;
/// The compiler recurses, and needs what a main thread has.
const STACK_BYTES: usize = 16 << 20;
/// The extensions of editors' temporary files, and of notes and outputs that no game reads.
const IGNORED_EXTENSIONS: [&str; 16] = [
    "swp", "swo", "swx", "tmp", "bak", "orig", "part", "kate-swp", "txt", "md", "log", "t3d", "replay",
    "snapshot", "html", "json",
];

/// The length and the time of the last change of each file.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// The outcome of building the mods again.
pub(crate) struct Rebuilt {
    pub install: Result<Install>,
    /// Whether the player asked for it, rather than a file having changed.
    pub was_asked: bool,
}

/// The thread ends soon after this is dropped.
pub(crate) struct Watcher {
    requests: Sender<()>,
    outcomes: Receiver<Rebuilt>,
}

impl Watcher {
    /// `own_folders` are those that the game writes to as it is played, in case a mod's folder holds them.
    pub(crate) fn start(install: Arc<Install>, own_folders: &[PathBuf]) -> Result<Self> {
        let ((requests, asked), (built, outcomes)) = (channel(), channel());
        let skipped: Vec<PathBuf> =
            own_folders.iter().filter_map(|it| std::path::absolute(it).ok()).collect();
        let mut in_use = look(&install, &skipped);
        let watch = move || {
            let (mut previous, mut rest) = (in_use.clone(), INTERVAL);
            loop {
                let was_asked = match asked.recv_timeout(rest) {
                    Err(RecvTimeoutError::Disconnected) => return,
                    received => received.is_ok(),
                };
                let started = Instant::now();
                let stamps = look(&install, &skipped);
                rest = INTERVAL.max(started.elapsed() * REST_FACTOR);
                if was_asked || stamps != in_use && stamps == previous {
                    asked.try_iter().for_each(drop);
                    let rebuilt = Rebuilt { install: super::rebuild(&install), was_asked };
                    // What was built from files that changed meanwhile may be half of one save and half of the next.
                    if was_asked || look(&install, &skipped) == stamps {
                        in_use = stamps.clone();
                        _ = built.send(rebuilt);
                    }
                }
                previous = stamps;
            }
        };
        std::thread::Builder::new().name("mods".into()).stack_size(STACK_BYTES).spawn(watch)?;
        Ok(Self { requests, outcomes })
    }

    /// Has the mods built again, whether or not they have changed.
    pub(crate) fn ask(&self) {
        _ = self.requests.send(());
    }

    /// Takes the latest outcome, if there is a new one.
    pub(crate) fn take(&self) -> Option<Rebuilt> {
        self.outcomes.try_iter().last()
    }
}

fn look(install: &Install, skipped: &[PathBuf]) -> Stamps {
    let mut stamps = Stamps::new();
    let mut waiting: Vec<(PathBuf, usize)> =
        install.mods().iter().filter_map(|path| Some((std::path::absolute(path).ok()?, 0))).collect();
    for _ in 0..MAX_ENTRIES {
        let Some((path, depth)) = waiting.pop() else { break };
        match path.metadata() {
            Ok(file) if file.is_file() && (depth == 0 || may_matter(&path)) => {
                stamps.insert(path, (file.len(), file.modified().ok()));
            }
            Ok(folder) if folder.is_dir() && depth < MAX_DEPTH && !skipped.contains(&path) => {
                let entries = path.read_dir().into_iter().flatten().flatten();
                let visible = entries.filter(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
                waiting.extend(visible.take(MAX_ENTRIES).map(|entry| (entry.path(), depth + 1)));
            }
            _ => {}
        }
    }
    stamps
}

fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || is_litter(name)
}

/// Editors' other temporary files have no extension, as Vim's `4913`, or a tilde at the end, as in `Lamp.uc~`.
fn may_matter(file: &Path) -> bool {
    file.extension()
        .map(|end| end.to_string_lossy().to_lowercase())
        .is_some_and(|end| !end.ends_with(['~', '_']) && !IGNORED_EXTENSIONS.contains(&end.as_str()))
}
