//! `wandwork.log`: the messages of a game in a window. The previous run's log is kept beside it.
//!
//! A second copy that runs meanwhile has `wandwork-2.log`, and so on.

use std::collections::{BTreeSet, VecDeque};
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
/// The libraries may log this many different warnings.
const MAX_WARNINGS: usize = 200;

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

/// Opens the log, and makes panics and the libraries' warnings write to it. Errors are ignored, since a folder that cannot be written is no reason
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
    static LIBRARIES: Libraries = Libraries::new();
    // A program that embeds this one may have a logger of its own.
    if ::log::set_logger(&LIBRARIES).is_ok() {
        ::log::set_max_level(::log::LevelFilter::Warn);
    }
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

/// Takes the warnings and errors of wgpu, winit, kira and the other libraries.
struct Libraries {
    /// The warnings that have been logged, without their digits. A warning that comes in every frame often differs in
    /// a count or an address.
    seen: Mutex<BTreeSet<String>>,
}

impl Libraries {
    const fn new() -> Self {
        Self { seen: Mutex::new(BTreeSet::new()) }
    }

    /// The text to log for a record, unless it is a repeat or there have been too many.
    fn text_for(&self, record: &::log::Record) -> Option<String> {
        let mut text = format!("{} from {}: {}", record.level(), record.target(), record.args());
        text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.len() == MAX_WARNINGS || !seen.insert(text.replace(|it: char| it.is_ascii_digit(), "")) {
            return None;
        }
        if seen.len() == MAX_WARNINGS {
            text += "\nFurther warnings of the libraries are left out";
        }
        Some(text)
    }
}

impl ::log::Log for Libraries {
    fn enabled(&self, metadata: &::log::Metadata) -> bool {
        metadata.level() <= ::log::Level::Warn
    }

    fn log(&self, record: &::log::Record) {
        if self.enabled(record.metadata())
            && let Some(text) = self.text_for(record)
        {
            write(&text);
        }
    }

    fn flush(&self) {}
}

#[test]
fn a_librarys_warnings_are_logged_once_each_up_to_a_limit() {
    use ::log::{Level, Log, Record};

    let libraries = Libraries::new();
    let say = |level, text: &str| {
        libraries
            .log(&Record::builder().level(level).target("a_library").args(format_args!("{text}")).build());
    };
    say(Level::Info, "all is well");
    for frame in 0..50 {
        say(Level::Warn, &format!("frame {frame} is late"));
    }
    let logged =
        || recent().lines().filter(|line| line.contains("a_library")).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(logged(), ["WARN from a_library: frame 0 is late"]);
    for length in 0..2 * MAX_WARNINGS {
        say(Level::Error, &"x".repeat(length));
    }
    assert_eq!(logged().len(), MAX_WARNINGS);
    assert!(recent().contains("Further warnings of the libraries are left out"));
}
