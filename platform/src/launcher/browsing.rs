//! Adding a game or a mod: from those that were found, by the system's dialog, by browsing, by typing or by dropping.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::{Launcher, Page, Row, StartPoint, discovery, name_of};
use crate::dialogs::PathKind;
use crate::error::with_causes;

const MAX_LISTED: usize = 2000;
/// A dialog that closes with nothing sooner than this has never been shown, since the desktop has none.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Game,
    Mod,
}

pub(super) struct OpenDialog {
    wanted: Wanted,
    opened: Instant,
    answer: Receiver<Option<PathBuf>>,
}

impl Launcher {
    pub(super) fn open_add_page(&mut self, wanted: Wanted) {
        self.open_page(Page::Add(wanted, (self.system.places)()));
    }

    pub(super) fn add_rows(&self, wanted: Wanted, places: &[(String, PathBuf)]) -> Vec<Row> {
        let is_new = |path: &PathBuf| self.settings.games.iter().all(|game| game.path.as_ref() != Some(path));
        let found =
            self.games.found.iter().filter(|(path, _)| wanted == Wanted::Game && is_new(path)).cloned();
        let mut rows: Vec<Row> = found
            .map(|(path, name)| {
                Row::button(name, path.display().to_string(), move |launcher| {
                    launcher.use_path(&path, wanted)
                })
            })
            .collect();
        let file = if wanted == Wanted::Game {
            "Choose a disc image, a zip or the game's program…"
        } else {
            "Choose a zip…"
        };
        for (label, kind) in [(file, PathKind::File), ("Choose a folder…", PathKind::Folder)] {
            let row = Row::button(label, "", move |launcher| launcher.open_dialog(kind, wanted, label));
            rows.push(row.help("Opens your system's file dialog."));
        }
        rows.extend(places.iter().cloned().map(|(name, folder)| {
            Row::button(format!("Look in {name}"), folder.display().to_string(), move |launcher| {
                launcher.open(folder, wanted)
            })
        }));
        rows
    }

    fn open_dialog(&mut self, kind: PathKind, wanted: Wanted, title: &str) {
        if self.dialog.is_none() {
            let answer = (self.system.ask_for_path)(kind, title.trim_end_matches('…'));
            self.dialog = Some(OpenDialog { wanted, opened: Instant::now(), answer });
        }
    }

    /// Takes the dialog's answer, and returns whether it has come.
    pub(super) fn poll_dialog(&mut self) -> bool {
        let Some(answer) = self.dialog.as_ref().and_then(|dialog| dialog.answer.try_recv().ok()) else {
            return false;
        };
        match (answer, self.dialog.take()) {
            (Some(path), Some(dialog)) => self.use_path(&path, dialog.wanted),
            (None, Some(dialog)) if dialog.opened.elapsed() < QUICKEST_CANCEL => {
                self.show_notice(
                    "This desktop has no file dialog. Look in one of the places below.".to_owned(),
                );
            }
            _ => {}
        }
        true
    }

    /// Takes a file or a folder that was dropped on the window.
    pub(crate) fn take_dropped(&mut self, path: &Path) {
        let is_for_mod = self.pages.iter().any(|open| open.page == Page::Mods);
        self.use_path(path, if is_for_mod { Wanted::Mod } else { Wanted::Game });
    }

    fn browse(&mut self, folder: PathBuf, wanted: Wanted) {
        let is_listed = |path: &PathBuf| {
            !name_of(path).starts_with('.') && (path.is_dir() || discovery::file_kind(path).is_some())
        };
        let mut entries: Vec<PathBuf> =
            discovery::entries(&folder).filter(is_listed).take(MAX_LISTED).collect();
        entries.sort_by_key(|path| name_of(path).to_lowercase());
        self.pages.pop_if(|open| matches!(open.page, Page::Browser { .. }));
        self.open_page(Page::Browser { folder, wanted, entries });
    }

    pub(super) fn open_typed_path(&mut self) {
        let home = dirs::home_dir().unwrap_or_default();
        let (folder, wanted) = match self.page() {
            Page::Browser { folder, wanted, .. } => (folder.clone(), *wanted),
            Page::Add(wanted, _) => (home.clone(), *wanted),
            _ => return,
        };
        let typed = PathBuf::from(self.typed.trim().trim_matches(['"', '\'']));
        self.open(
            typed.strip_prefix("~").map_or_else(|_| folder.join(&typed), |rest| home.join(rest)),
            wanted,
        );
    }

    /// Goes into a folder, unless it is a game.
    fn open(&mut self, path: PathBuf, wanted: Wanted) {
        if path.is_dir() && !discovery::may_be_game(&path) {
            self.browse(path, wanted);
        } else {
            self.use_path(&path, wanted);
        }
    }

    /// Adds a game or a mod. If the game cannot be opened that way, nothing changes and the player is told why.
    pub(super) fn use_path(&mut self, path: &Path, wanted: Wanted) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let mut choice =
            if wanted == Wanted::Game { self.settings.game(&Some(path.clone())) } else { self.choice() };
        if wanted == Wanted::Mod && !choice.mods.contains(&path) {
            choice.mods.push(path);
        }
        let about = match self.library.describe(&choice) {
            Ok(about) => about,
            Err(error) => return self.show_notice(with_causes(&*error)),
        };
        self.notice = None;
        if wanted == Wanted::Mod {
            self.change_choice(|own| *own = choice);
            while self.pages.len() > 1 && *self.page() != Page::Mods {
                self.back();
            }
        } else if self.pages.first().is_some_and(|open| open.page == Page::Welcome) {
            self.set_current(about.path);
            self.play(StartPoint::NewGame);
        } else {
            self.settings.game_mut(&about.path);
            self.pages.retain(|open| open.page == Page::Pause);
            self.open_page(Page::Home);
            self.select(self.listed_games().iter().position(|game| game.path == about.path).unwrap_or(0), 0);
        }
    }
}

pub(super) fn browser_rows(folder: &Path, wanted: Wanted, entries: &[PathBuf]) -> Vec<Row> {
    let here = folder.to_owned();
    let mut rows = vec![Row::button("Use this folder", "", move |launcher| launcher.use_path(&here, wanted))];
    if let Some(above) = folder.parent().map(Path::to_owned) {
        rows.push(Row::button("Up one folder", "", move |launcher| launcher.browse(above, wanted)));
    }
    rows.extend(entries.iter().cloned().map(|path| {
        let kind = discovery::file_kind(&path).unwrap_or("folder");
        Row::button(name_of(&path), kind, move |launcher| launcher.open(path, wanted))
    }));
    rows
}
