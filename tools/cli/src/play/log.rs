//! `wandwork.log`: what a game in a window has said. That of the run before is kept beside it.
//!
//! A second copy that runs meanwhile has `wandwork-2.log`, and so on.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wandwork_platform::Home;

use crate::output::printable;

/// Past this many bytes, only a bug report has the further lines.
const LARGEST_FILE: usize = 32 << 20;
const MOST_RECENT: usize = 20_000;
const LONGEST_LINE: usize = 2000;

struct Log {
    file: Option<File>,
    /// Held while the process lives, so that no other takes its log's name.
    _lock: Option<File>,
    written: usize,
    recent: VecDeque<String>,
}

/// There is one for the process, since a panic must reach it from anywhere.
fn log() -> MutexGuard<'static, Log> {
    static LOG: Mutex<Log> = Mutex::new(Log { file: None, _lock: None, written: 0, recent: VecDeque::new() });
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first name that no running process has, with its lock if the folder can have one.
fn free_name(home: &Home) -> (String, Option<File>) {
    let mut number = 0;
    loop {
        number += 1;
        let name = if number == 1 { "wandwork".to_owned() } else { format!("wandwork-{number}") };
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(home.join(format!(".{name}.lock")))
            .ok();
        if !matches!(lock.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock))) {
            return (name, lock);
        }
    }
}

/// A folder that cannot be written is no reason not to play.
pub(super) fn start(home: &Home) {
    _ = std::fs::create_dir_all(home.join(""));
    let (name, lock) = free_name(home);
    let path = home.join(format!("{name}.log"));
    _ = std::fs::rename(&path, home.join(format!("{name}.previous.log")));
    *log() = Log { file: File::create(path).ok(), _lock: lock, written: 0, recent: VecDeque::new() };
    write(&format!(
        "Wandwork {} on {} {}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    ));
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        write(&format!("{panic}\n{}", std::backtrace::Backtrace::force_capture()));
        usual(panic);
    }));
}

pub(super) fn write(text: &str) {
    let mut log = log();
    for line in text.lines() {
        let line = printable(&line[..line.floor_char_boundary(LONGEST_LINE)]) + "\n";
        log.written += line.len();
        if log.written <= LARGEST_FILE {
            log.file.iter().for_each(|mut file| _ = file.write_all(line.as_bytes()));
        }
        log.recent.push_back(line);
        if log.recent.len() > MOST_RECENT {
            log.recent.pop_front();
        }
    }
}

pub(super) fn recent() -> String {
    log().recent.iter().map(String::as_str).collect()
}
