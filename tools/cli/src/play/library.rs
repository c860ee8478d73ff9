//! The games, as the launcher sees them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use wandwork_engine::{GameSetting, GameSettings};
use wandwork_package::Install;
use wandwork_platform::{
    Cause, Comfort, GameChoice, GameDescription, GameLibrary, Health, Home, MomentCard, MomentLine,
    StartPoint, StartedGame,
};

use super::log;
use super::session::{self, StartMode};
use crate::bug_report::BugReport;
use crate::flags::Flags;
use crate::game_profile::GameProfile;
use crate::output::{self, Progress};
use crate::timeline::{Entry, Line, ResumePoint, Timeline};
use crate::user_folder::UserFolder;
use crate::{doctor, game};

/// Opens games on this computer, and finds their saves in the user's folder.
pub(super) struct InstalledGames {
    pub home: Home,
    /// See [`Settings::first_brightness`](wandwork_platform::Settings::first_brightness).
    pub first_brightness: Option<f64>,
}

/// The path of the launcher's choice, as a GAME argument.
pub(super) fn path_of(choice: &GameChoice) -> PathBuf {
    choice.path.clone().unwrap_or(game::DEMO.into())
}

/// Opens the launcher's choice, and fills in from it the flags that were not given.
pub(super) fn open_choice(flags: &mut Flags, choice: &GameChoice) -> Result<Install> {
    flags.choice.mods.splice(..0, choice.active_mods().cloned());
    if flags.replay.is_none() {
        flags.choice.language = flags.choice.language.take().or(choice.language.clone());
        flags.map = flags.map.take().or(choice.map.clone());
    }
    let install = flags.open(&path_of(choice))?;
    // A comfort that the game no longer offers is no reason not to play.
    let offered = flags.profile().comforts().iter().map(|comfort| comfort.name.clone());
    let chosen: Vec<String> = offered.filter(|name| choice.comforts.contains(name)).collect();
    flags.comforts.extend(chosen);
    Ok(install)
}

/// Opens the chosen game, and runs `work` on its install, its path and its flags.
fn with_game<T>(
    choice: &GameChoice,
    work: impl FnOnce(Install, PathBuf, Flags) -> Result<T>,
) -> Result<T, Cause> {
    let mut flags = Flags::default();
    let install = open_choice(&mut flags, choice)?;
    Ok(work(install, path_of(choice), flags)?)
}

impl GameLibrary for InstalledGames {
    fn wanted_game(&self) -> String {
        GameProfile::wanted_name()
    }

    fn describe(&self, choice: &GameChoice) -> Result<GameDescription, Cause> {
        with_game(choice, |install, game, flags| {
            let mut about = GameDescription::default();
            let file_name = || game.file_name().unwrap_or(game.as_os_str()).display().to_string();
            about.name = flags.profile().name.clone().unwrap_or_else(file_name);
            about.language = install.language().to_owned();
            about.languages = install.languages();
            about.maps = game::maps(&install);
            about.path = game::located(&game)?;
            about.comforts = flags
                .profile()
                .comforts()
                .iter()
                .map(|comfort| Comfort {
                    name: comfort.name.clone(),
                    label: comfort.label.clone(),
                    description: comfort.description.clone(),
                })
                .collect();
            about.user_folder = UserFolder::find(&self.home, &game, flags.profile())?.path;
            let install = Arc::new(install);
            let read =
                |settings: &mut GameSettings| GameSetting::all().map(|it| (it, settings.get(it))).collect();
            let mut own = GameSettings::open(install.clone(), Some(&about.user_folder))?;
            (about.settings, about.shipped_settings) =
                (read(&mut own), read(&mut GameSettings::open(install, None)?));
            if let Some(brightness) =
                self.first_brightness.filter(|_| !own.is_changed(GameSetting::Brightness))
            {
                about.settings.insert(GameSetting::Brightness, brightness.to_string());
            }
            let timeline = Timeline::new(about.user_folder.clone());
            let entries = timeline.entries();
            let is_intact =
                |point: &ResumePoint| !matches!(point, ResumePoint::Moment(Entry { damage: Some(_), .. }));
            let latest = timeline.resume_points(&entries, None).find(is_intact);
            about.latest = latest.as_ref().map(ResumePoint::to_string);
            about.picture = match latest {
                Some(ResumePoint::Moment(entry)) => entry.picture(),
                _ => None,
            };
            // The very last moment's picture may not have been drawn before the program ended.
            about.picture = about.picture.or_else(|| entries.iter().rev().find_map(Entry::picture));
            about.lines = lines(&entries);
            Ok(about)
        })
    }

    fn examine(&self, choice: &GameChoice) -> Result<Health, Cause> {
        with_game(choice, |install, _, flags| {
            let mut report = doctor::report(&install.into(), flags.profile(), &Progress::hidden())?;
            let faults = doctor::faults(&report);
            let verdict = if faults.is_empty() {
                "All its files are there.".to_owned()
            } else {
                "Some of what it needs is missing, so it may not play to its end.".to_owned()
            };
            let is_shown = |key: &str, value: &serde_json::Value| {
                ["packages", "objects"].contains(&key)
                    || doctor::FAULTS.contains(&key) && *value != serde_json::json!([])
            };
            if let Some(keys) = report.as_object_mut() {
                keys.retain(|key, value| is_shown(key, value));
            }
            Ok(Health { is_sound: faults.is_empty(), verdict, details: output::to_text(&report) })
        })
    }

    fn change_settings(&self, choice: &GameChoice, changes: &[(GameSetting, String)]) -> Result<(), Cause> {
        with_game(choice, |install, game, flags| {
            let folder = UserFolder::find(&self.home, &game, flags.profile())?;
            GameSettings::open(install.into(), Some(&folder.path))?.change(changes)?;
            folder.remember()
        })
    }

    fn write_note(&self, report: &Path, note: &str) -> Result<(), Cause> {
        Ok(BugReport::write_note(report, note)?)
    }

    fn start(&self, choice: &GameChoice, start_point: &StartPoint) -> Result<StartedGame, Cause> {
        let started = with_game(choice, |install, game, mut flags| {
            let start = match start_point {
                StartPoint::Latest => StartMode::Latest(None),
                StartPoint::Slot(slot) => StartMode::Latest(Some(Line::Slot(Some(*slot)))),
                StartPoint::Moment(file) => {
                    flags.resume = Some(file.clone());
                    StartMode::FromFlags
                }
                StartPoint::Map(map) => {
                    flags.map = Some(map.clone());
                    StartMode::FromFlags
                }
                _ => StartMode::FromFlags,
            };
            session::start(install, &game, flags, &self.home, start, self.first_brightness)
        });
        started.inspect_err(|error| log::write(&format!("error: {error:#}")))
    }
}

/// Groups the moments by line. The line that was played last comes first, and trials come last.
fn lines(entries: &[Entry]) -> Vec<MomentLine> {
    let mut lines: Vec<(Line, MomentLine)> = Vec::new();
    for (entry, header) in entries.iter().rev().filter_map(|entry| Some((entry, entry.intact_header()?))) {
        let index = lines.iter().position(|(line, _)| *line == header.line()).unwrap_or_else(|| {
            let slot = header.slot.filter(|_| !header.is_trial);
            lines.push((
                header.line(),
                MomentLine { name: header.line().to_string(), slot, moments: Vec::new() },
            ));
            lines.len() - 1
        });
        let mods = header.mods.iter().filter_map(|folder| Path::new(folder).file_name());
        let mut remarks = vec![header.kind.label().to_owned()];
        remarks.extend(mods.map(|name| format!("with {}", name.display())));
        if !header.losses.is_empty() {
            remarks.push("a mod was missing".to_owned());
        }
        lines[index].1.moments.push(MomentCard {
            file: entry.file.clone(),
            level: header.level.clone(),
            details: format!(
                "{}\n{}, after {} of play",
                remarks.join(", "),
                header.formatted_date(),
                header.time_played()
            ),
            picture: entry.picture(),
        });
    }
    lines.sort_by_key(|(line, _)| *line == Line::Trials);
    lines.into_iter().map(|(_, line)| line).collect()
}
