//! `wandwork.log`: what a game in a window has said. That of the run before is kept beside it.

use std::collections::VecDeque;
use std::fs::File;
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
    written: usize,
    recent: VecDeque<String>,
}

/// There is one for the process, since a panic must reach it from anywhere.
fn log() -> MutexGuard<'static, Log> {
    static LOG: Mutex<Log> = Mutex::new(Log { file: None, written: 0, recent: VecDeque::new() });
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that cannot be written is no reason not to play.
pub(super) fn start(home: &Home) {
    _ = std::fs::create_dir_all(home.join(""));
    _ = std::fs::rename(home.join("wandwork.log"), home.join("wandwork.previous.log"));
    log().file = File::create(home.join("wandwork.log")).ok();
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
