//! A scratch folder in which to run the executable.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub(crate) struct Desk(tempfile::TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    pub(crate) fn unzip(&self, archive: &[u8], folder: &str) {
        zip::ZipArchive::new(std::io::Cursor::new(archive)).unwrap().extract(self.path(folder)).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap()
    }

    /// Returns a command that has no display, and shares one cache with the other tests. `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wandwork"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env("WANDWORK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("PULSE_SERVER", format!("unix:{}", self.path("no-sound").display()));
        command.env("WANDWORK_HOME", self.path("home"));
        command
    }

    /// Returns the standard output of a run that must succeed.
    #[track_caller]
    pub(crate) fn text(&self, line: &str) -> String {
        succeeded(self.command(line).output().unwrap())
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        json(&mut self.command(line))
    }

    /// Returns the standard error of a run that must end with this status.
    #[track_caller]
    pub(crate) fn error(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {errors}");
        errors
    }
}

#[track_caller]
pub(crate) fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub(crate) fn json(command: &mut Command) -> Value {
    serde_json::from_str(&succeeded(command.arg("--json").output().unwrap())).unwrap()
}

/// Returns the value of one key from each row of a table.
pub(crate) fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// The row of a table that has this name.
#[track_caller]
pub(crate) fn row<'a>(rows: &'a Value, name: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row["name"] == name).expect(name)
}

/// Runs a check that must fail. Returns its report, and the error line that says why.
#[track_caller]
pub(crate) fn failed(desk: &Desk, line: &str) -> (Value, String) {
    let output = desk.command(line).arg("--json").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{errors}");
    (serde_json::from_slice(&output.stdout).expect(&errors), errors)
}
