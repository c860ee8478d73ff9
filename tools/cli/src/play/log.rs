//! `wandwork.log`: the messages of a game in a window. The previous run's log is kept beside it.
//!
//! A second copy that runs meanwhile has `wandwork-2.log`, and so on.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wandwork_platform::Home;

use crate::output::printable;

/// The file stops growing at this many bytes. Later lines still reach a bug report.
const MAX_FILE_BYTES: usize = 32 << 20;
/// This many of the latest lines are kept in memory for a bug report.
const MAX_RECENT_LINES: usize = 20_000;
const MAX_LINE_BYTES: usize = 2000;

struct Log {
    file: Option<File>,
    /// A lock that is held while the process lives, so that no other process takes this log's name.
    _lock: Option<File>,
    written: usize,
    recent: VecDeque<String>,
}

/// The process's one log. It is global because a panic must reach it from anywhere.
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

/// Opens the log, and makes panics write to it. Errors are ignored, since a folder that cannot be written is no reason
/// not to play.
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
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        write(&format!("{panic}\n{}", std::backtrace::Backtrace::force_capture()));
        previous_hook(panic);
    }));
}

pub(super) fn write(text: &str) {
    let mut log = log();
    for line in text.lines() {
        let line = printable(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]) + "\n";
        log.written += line.len();
        if log.written <= MAX_FILE_BYTES
            && let Some(file) = &mut log.file
        {
            _ = file.write_all(line.as_bytes());
        }
        log.recent.push_back(line);
        if log.recent.len() > MAX_RECENT_LINES {
            log.recent.pop_front();
        }
    }
}

pub(super) fn recent() -> String {
    log().recent.iter().map(String::as_str).collect()
}
