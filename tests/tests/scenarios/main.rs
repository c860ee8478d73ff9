//! Runs each folder under `scenarios` as a test called `topic/name`. `docs/testing.md` describes the folders.

mod level;
mod pattern;
mod pins;
mod play;
mod playthrough;
mod rig;
mod senses;
mod stage;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};

use crate::play::Play;
use crate::stage::Setting;

fn main() -> Result<std::process::ExitCode> {
    let mut trials = vec![Trial::test("the_comparison_tells_lines_apart", || Ok(pattern::check_itself()?))];
    for (name, test) in playthrough::TESTS.into_iter().chain(pins::TESTS) {
        trials.push(Trial::test(name, move || test().map_err(|error| format!("{error:#}").into())));
    }
    for (name, folder) in scenarios_in(&home().join("scenarios"))? {
        for setting in Play::read(&folder)?.settings {
            let (folder, needs_corpus) = (folder.clone(), setting == Setting::Ut);
            let name = if needs_corpus { format!("{name}_on_corpus") } else { name.clone() };
            let run = move || check(&folder, setting).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(name, run).with_ignored_flag(needs_corpus));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// Finds the scenarios at any depth below a folder. Each comes with its name, which is its path from that folder.
///
/// A folder with a `play.txt` is a scenario, and any other is a topic. Only a scenario may hold files, and only a topic
/// may hold folders, so a misplaced or misspelt file is an error and never a test that is silently skipped.
fn scenarios_in(topic: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut scenarios = Vec::new();
    for path in files_in(topic)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // File managers and editors leave hidden files behind.
        if name.starts_with('.') {
            continue;
        }
        ensure!(path.is_dir(), "{} holds {name} but no play.txt", topic.display());
        if path.join("play.txt").is_file() {
            let is_flat = files_in(&path)?.iter().all(|file| !file.is_dir());
            ensure!(is_flat, "{} holds both a play.txt and a folder", path.display());
            scenarios.push((name, path));
        } else {
            for (inner_name, folder) in scenarios_in(&path)? {
                scenarios.push((format!("{name}/{inner_name}"), folder));
            }
        }
    }
    Ok(scenarios)
}

/// Plays a scenario on one game, at each of its rates and under each of its schedulers.
fn check(folder: &Path, setting: Setting) -> Result<()> {
    let (play, install) = (Play::read(folder)?, setting.install(folder)?);
    for &rate in &play.rates {
        let run = |scheduler: &str| {
            let record = play.run(&install, setting, rate, scheduler);
            record.with_context(|| format!("at {rate} Hz, under the scheduler {scheduler}"))
        };
        for scheduler in &play.schedulers {
            let record = run(scheduler)?;
            ensure!(
                scheduler != "retail" || record == run("exhaustive")?,
                "sleeping changes the log or hash"
            );
            let key = format!("{setting:?} {rate} {scheduler}").to_lowercase();
            pins::check(&folder.join("end.hash"), &key, record.last().context("no hash")?.parse()?)?;
        }
    }
    Ok(())
}

fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Lists a folder's files and folders in order of name.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| folder.display().to_string())?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn read(file: &Path) -> Result<String> {
    std::fs::read_to_string(file).with_context(|| file.display().to_string())
}

/// Returns the lines that are not blank, without their comments, each with its line number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

/// Reads `1,2.5,-3`.
fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    text.split(',').map(|number| number.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
