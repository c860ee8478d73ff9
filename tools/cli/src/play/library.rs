//! The games, as the launcher sees them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wandwork_package::Install;
use wandwork_platform::{
    Cause, GameChoice, GameDescription, GameLibrary, Home, MomentCard, MomentLine, StartPoint, StartedGame,
};

use super::session::{self, StartMode};
use crate::flags::Flags;
use crate::output::{self, Progress};
use crate::timeline::{Entry, Line, ResumePoint, Timeline};
use crate::user_folder::UserFolder;
use crate::{doctor, game};

/// Opens games on this computer, and finds their saves in the user's folder.
pub(super) struct InstalledGames(pub Home);

/// Fills in the flags that were not given from the launcher's choice, and returns the game's path.
pub(super) fn apply_choice(flags: &mut Flags, choice: &GameChoice) -> PathBuf {
    flags.choice.mods.splice(..0, choice.mods.iter().cloned());
    if flags.replay.is_none() {
        flags.choice.language = flags.choice.language.take().or(choice.language.clone());
        flags.map = flags.map.take().or(choice.map.clone());
    }
    choice.path.clone().unwrap_or(game::DEMO.into())
}

/// Opens the chosen game, and runs `work` on its install, its path and its flags.
fn with_game<T>(
    choice: &GameChoice,
    work: impl FnOnce(Install, PathBuf, Flags) -> Result<T>,
) -> Result<T, Cause> {
    let mut flags = Flags::default();
    let game = apply_choice(&mut flags, choice);
    let install = flags.open(&game)?;
    Ok(work(install, game, flags)?)
}

impl GameLibrary for InstalledGames {
    fn describe(&self, choice: &GameChoice) -> Result<GameDescription, Cause> {
        with_game(choice, |install, game, flags| {
            let mut about = GameDescription::default();
            let file_name = || game.file_name().unwrap_or(game.as_os_str()).display().to_string();
            about.name = flags.profile().name.clone().unwrap_or_else(file_name);
            about.language = install.language().to_owned();
            about.languages = install.languages();
            about.maps = game::maps(&install);
            let timeline = Timeline::new(UserFolder::find(&self.0, &game, flags.profile())?.path);
            let entries = timeline.entries();
            let is_intact =
                |point: &ResumePoint| !matches!(point, ResumePoint::Moment(Entry { damage: Some(_), .. }));
            about.latest =
                timeline.resume_points(&entries, None).find(is_intact).map(|point| point.to_string());
            about.lines = lines(&entries);
            Ok(about)
        })
    }

    fn examine(&self, choice: &GameChoice) -> Result<String, Cause> {
        with_game(choice, |install, _, flags| {
            let mut report = doctor::report(&install.into(), flags.profile(), &Progress::hidden())?;
            let faults = doctor::faults(&report);
            let verdict = if faults.is_empty() {
                "Nothing that it needs is missing.".to_owned()
            } else {
                format!("It may not play to its end: {}.", faults.join(", "))
            };
            let is_shown = |key: &str, value: &serde_json::Value| {
                ["packages", "objects"].contains(&key)
                    || doctor::FAULTS.contains(&key) && *value != serde_json::json!([])
            };
            if let Some(keys) = report.as_object_mut() {
                keys.retain(|key, value| is_shown(key, value));
            }
            Ok(format!("{verdict}\n\n{}", output::to_text(&report)))
        })
    }

    fn start(&self, choice: &GameChoice, start_point: &StartPoint) -> Result<StartedGame, Cause> {
        with_game(choice, |install, game, mut flags| {
            let start = match start_point {
                StartPoint::Latest => StartMode::Latest(None),
                StartPoint::Slot(slot) => StartMode::Latest(Some(Line::Slot(Some(*slot)))),
                StartPoint::Moment(file) => {
                    flags.resume = Some(file.clone());
                    StartMode::FromFlags
                }
                _ => StartMode::FromFlags,
            };
            session::start(install, &game, flags, &self.0, start)
        })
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
