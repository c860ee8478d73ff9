//! The pages on which a game is chosen.

use std::path::{Path, PathBuf};

use super::{GameDescription, Launcher, LauncherAction, Page, Row, StartPoint, cycle, discovery};
use crate::error::with_causes;
use crate::{GameChoice, HostCommand};

const BUILT_IN_LABEL: &str = "The built-in game";
const DEFAULT_MAP_LABEL: &str = "The game's own start";
const MAX_LISTED: usize = 2000;

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

fn language_name(code: &str) -> String {
    const NAMES: [(&str, &str); 15] = [
        ("int", "English"),
        ("eng", "English"),
        ("spa", "Spanish"),
        ("fre", "French"),
        ("ger", "German"),
        ("rus", "Russian"),
        ("ita", "Italian"),
        ("por", "Portuguese"),
        ("hun", "Hungarian"),
        ("pol", "Polish"),
        ("jap", "Japanese"),
        ("kor", "Korean"),
        ("sim", "Simplified Chinese"),
        ("tra", "Traditional Chinese"),
        ("tha", "Thai"),
    ];
    match NAMES.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => format!("{name} ({code})"),
        None => code.to_owned(),
    }
}

impl Launcher {
    pub(super) fn description(&self) -> Option<&GameDescription> {
        self.chosen.as_ref()?.description.as_ref().ok()
    }

    fn choice(&mut self) -> &mut GameChoice {
        self.settings.choose(self.settings.chosen().path)
    }

    pub(super) fn home_rows(&self) -> Vec<Row> {
        let action_row =
            |label: &str, action| Row::button(label, "", move |launcher| launcher.action = Some(action));
        let choice = self.settings.chosen();
        let about = self.description().cloned().unwrap_or_default();
        let mut rows = Vec::new();
        if self.has_suspended_game {
            rows.push(action_row("Back to the game", LauncherAction::Resume));
            rows.push(action_row("Quick save", LauncherAction::Command(HostCommand::QuickSave)));
            rows.push(action_row("Quick load", LauncherAction::Command(HostCommand::QuickLoad)));
            rows.push(action_row("Undo a load or a rewind", LauncherAction::Command(HostCommand::Undo)));
            rows.push(action_row("Write a bug report", LauncherAction::Command(HostCommand::Report)));
        }
        if self.description().is_some() {
            rows.push(action_row("Play", LauncherAction::Start(StartPoint::NewGame)));
        }
        if let Some(value) = about.latest.clone() {
            rows.push(Row { value, ..action_row("Continue", LauncherAction::Start(StartPoint::Latest)) });
        }
        if !about.lines.is_empty() {
            rows.push(Row::link("Go back to a moment", "", Page::Moments(0)));
        }
        let unreadable = || choice.path.as_deref().map_or(BUILT_IN_LABEL.to_owned(), name_of);
        rows.push(Row::link(
            "Game",
            self.description().map_or_else(unreadable, |about| about.name.clone()),
            Page::Games,
        ));
        let language =
            self.description().map_or(choice.language.unwrap_or_default(), |about| about.language.clone());
        rows.push(Row::dial("Language", language_name(&language), move |launcher, by| {
            launcher.choice().language = cycle(&about.languages, &language, by);
        }));
        let mods = choice.mods.iter().map(|folder| name_of(folder)).collect::<Vec<_>>().join(", ");
        rows.push(Row::link("Mods", if mods.is_empty() { "None".to_owned() } else { mods }, Page::Mods));
        rows.push(Row::link("Start at", choice.map.as_deref().unwrap_or(DEFAULT_MAP_LABEL), Page::Maps));
        rows.push(Row::link("Display and sound", "", Page::Display));
        rows.push(Row::link("Controls", "", Page::Controls));
        rows.push(action_row("Quit", LauncherAction::Quit));
        rows
    }

    pub(super) fn game_rows(&self) -> Vec<Row> {
        let pick = |label: String, place: String, path: Option<PathBuf>| {
            Row::button(label, place, move |launcher| {
                launcher.settings.choose(path);
                launcher.pages = vec![(Page::Home, 0)];
            })
        };
        let known: Vec<_> = self.settings.games.iter().filter_map(|game| game.path.clone()).collect();
        let found = self.found.iter().filter(|(path, _)| !known.contains(path)).cloned();
        let games = known.iter().map(|path| (path.clone(), name_of(path))).chain(found);
        let mut rows = vec![Row::button("Choose a folder or disc image…", "", |launcher| {
            launcher.browse(None, false)
        })];
        rows.push(pick(BUILT_IN_LABEL.to_owned(), String::new(), None));
        rows.extend(games.map(|(path, name)| pick(name, path.display().to_string(), Some(path))));
        rows
    }

    pub(super) fn map_rows(&self) -> Vec<Row> {
        let maps = self.description().into_iter().flat_map(|about| about.maps.iter().cloned().map(Some));
        let rows = std::iter::once(None).chain(maps).map(|map| {
            Row::button(map.clone().unwrap_or(DEFAULT_MAP_LABEL.to_owned()), "", move |launcher| {
                launcher.choice().map = map;
                launcher.back();
            })
        });
        rows.collect()
    }

    pub(super) fn mod_rows(&self) -> Vec<Row> {
        let mods = self.settings.chosen().mods.into_iter().enumerate().map(|(index, folder)| {
            let label = format!("Remove {}", name_of(&folder));
            Row::button(label, folder.display().to_string(), move |launcher| {
                _ = launcher.choice().mods.remove(index)
            })
        });
        std::iter::once(Row::button("Add a mod's folder…", "", |launcher| launcher.browse(None, true)))
            .chain(mods)
            .collect()
    }

    /// Opens the file browser at `folder`, or else at the user's home. An empty path lists the drives.
    fn browse(&mut self, folder: Option<PathBuf>, is_for_mod: bool) {
        let folder = folder.or_else(dirs::home_dir).unwrap_or_default();
        let is_listed = |path: &PathBuf| {
            !name_of(path).starts_with('.')
                && (path.is_dir() || !is_for_mod && discovery::is_disc_image(path))
        };
        let mut entries: Vec<PathBuf> = if !folder.as_os_str().is_empty() {
            discovery::entries(&folder).filter(is_listed).take(MAX_LISTED).collect()
        } else if cfg!(windows) {
            ('A'..='Z').map(|letter| format!("{letter}:\\").into()).filter(is_listed).collect()
        } else {
            vec!["/".into()]
        };
        entries.sort_by_key(|path| name_of(path).to_lowercase());
        self.pages.pop_if(|(page, _)| matches!(page, Page::Browser { .. }));
        self.typed_path.clear();
        self.open_page(Page::Browser { folder, is_for_mod, entries });
    }

    pub(super) fn open_typed_path(&mut self) {
        if let Page::Browser { folder, is_for_mod, .. } = self.page().clone() {
            let path = folder.join(std::mem::take(&mut self.typed_path).trim().trim_matches('"'));
            self.open(path, is_for_mod);
        }
    }

    /// Goes into a folder, unless it is a game.
    fn open(&mut self, path: PathBuf, is_for_mod: bool) {
        if path.is_dir() && !discovery::may_be_game(&path) {
            self.browse(Some(path), is_for_mod);
        } else {
            self.use_path(&path, is_for_mod);
        }
    }

    /// Makes `path` the chosen game, or adds it as a mod. If the game then cannot be opened, the change is undone and
    /// the player is told why.
    pub(super) fn use_path(&mut self, path: &Path, is_for_mod: bool) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let before = self.settings.clone();
        if is_for_mod {
            self.choice().mods.push(path);
        } else {
            self.settings.choose(Some(path));
        }
        match self.library.describe(&self.settings.chosen()) {
            Ok(_) => {
                self.notice = None;
                self.pages = vec![(Page::Home, 0)];
            }
            Err(error) => {
                self.notice = Some(with_causes(&*error));
                self.settings = before;
            }
        }
    }
}

pub(super) fn browser_rows(folder: &Path, is_for_mod: bool, entries: &[PathBuf]) -> Vec<Row> {
    let here = folder.to_owned();
    let above = folder.parent().unwrap_or(Path::new("")).to_owned();
    let mut rows = vec![
        Row::button("Use this folder", "", move |launcher| launcher.use_path(&here, is_for_mod)),
        Row::button("Up one folder", "", move |launcher| launcher.browse(Some(above), is_for_mod)),
    ];
    rows.extend(entries.iter().cloned().map(|path| {
        let kind = if discovery::is_disc_image(&path) { "disc image" } else { "folder" };
        Row::button(name_of(&path), kind, move |launcher| launcher.open(path, is_for_mod))
    }));
    rows
}
