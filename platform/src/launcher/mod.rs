//! The launcher. Each page is a list of rows, so that a mouse, the arrow keys and a gamepad all work it alike.

mod discovery;
mod draw;
mod game_pages;
mod input;
mod library;
mod moment_page;
mod row;
mod setting_pages;
#[cfg(test)]
mod tests;

use self::input::Repeat;
pub use self::library::{GameDescription, GameLibrary, StartPoint, StartedGame};
pub use self::moment_page::{MomentCard, MomentLine};
use self::row::Row;
use crate::error::with_causes;
use crate::gamepad::PadState;
use crate::{Cause, GameChoice, HostCommand, Settings};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// What the launcher asks the window to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LauncherAction {
    Start(StartPoint),
    Resume,
    /// Run a command in the suspended game, and then resume that game.
    Command(HostCommand),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Page {
    Home,
    Games,
    /// The moments of the line with this index in the game's description.
    Moments(usize),
    Maps,
    Mods,
    Browser {
        folder: PathBuf,
        is_for_mod: bool,
        entries: Vec<PathBuf>,
    },
    Display,
    Controls,
    Keys,
    /// Waits for the key to bind to this target.
    KeyFor(&'static str),
    Pad,
}

/// What the launcher knows about the chosen game.
struct ChosenGame {
    choice: GameChoice,
    description: Result<GameDescription, Cause>,
    /// The result of [`GameLibrary::examine`], once `examination` has delivered it.
    findings: Option<String>,
    examination: Option<Receiver<Result<String, Cause>>>,
}

pub(crate) struct Launcher {
    library: Arc<dyn GameLibrary>,
    settings: Settings,
    /// The open pages, each with its selected row.
    pages: Vec<(Page, usize)>,
    chosen: Option<ChosenGame>,
    /// The games that the search has found, with their names.
    found: Vec<(PathBuf, String)>,
    search: Option<Receiver<(PathBuf, String)>>,
    has_suspended_game: bool,
    notice: Option<String>,
    /// What is being typed in the browser.
    typed_path: String,
    action: Option<LauncherAction>,
    pad: PadState,
    repeating: Option<Repeat>,
    /// Whether the selection has moved, and must be scrolled into view.
    selection_moved: bool,
    /// The pictures of the moments that have been in view. `None` marks a file that cannot be read.
    pictures: HashMap<PathBuf, Option<egui::TextureHandle>>,
}

impl Launcher {
    pub(crate) fn new(library: Arc<dyn GameLibrary>, settings: Settings) -> Self {
        Self {
            library,
            settings,
            pages: vec![(Page::Home, 0)],
            chosen: None,
            found: Vec::new(),
            search: None,
            has_suspended_game: false,
            notice: None,
            typed_path: String::new(),
            action: None,
            pad: PadState::default(),
            repeating: None,
            selection_moved: false,
            pictures: HashMap::new(),
        }
    }

    /// Opens the home page, each time that the launcher is shown.
    pub(crate) fn enter(&mut self, settings: Settings, has_suspended_game: bool) {
        self.settings = settings;
        self.has_suspended_game = has_suspended_game;
        self.pages = vec![(Page::Home, 0)];
        self.pad = PadState::default();
        self.repeating = None;
        self.pictures.clear();
        let known = self.chosen.take().filter(|known| known.choice == self.settings.chosen());
        // The game is described again, because playing may have added moments.
        self.chosen =
            known.map(|known| ChosenGame { description: self.library.describe(&known.choice), ..known });
        self.refresh_chosen_game();
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn show_notice(&mut self, notice: String) {
        self.notice = Some(notice);
    }

    pub(crate) fn take_action(&mut self) -> Option<LauncherAction> {
        self.action.take()
    }

    pub(crate) fn start(&mut self, start_point: &StartPoint) -> Option<StartedGame> {
        self.library
            .start(&self.settings.chosen(), start_point)
            .inspect_err(|error| self.show_notice(with_causes(&**error)))
            .ok()
    }

    /// Takes a folder or a disc image that was dropped on the window.
    pub(crate) fn take_dropped(&mut self, path: &Path) {
        let is_for_mod = matches!(self.page(), Page::Mods | Page::Browser { is_for_mod: true, .. });
        self.use_path(path, is_for_mod);
        self.refresh_chosen_game();
    }

    /// Describes and examines the chosen game, if the choice has changed.
    fn refresh_chosen_game(&mut self) {
        let choice = self.settings.chosen();
        if self.chosen.as_ref().is_none_or(|chosen| chosen.choice != choice) {
            let description = self.library.describe(&choice);
            // The start map makes no difference to the findings.
            let is_same =
                |old: &ChosenGame| GameChoice { map: choice.map.clone(), ..old.choice.clone() } == choice;
            let (findings, examination) = match self.chosen.take().filter(is_same) {
                Some(old) => (old.findings, old.examination),
                None => (None, description.is_ok().then(|| self.examine(choice.clone()))),
            };
            self.chosen = Some(ChosenGame { choice, description, findings, examination });
        }
    }

    fn examine(&self, choice: GameChoice) -> Receiver<Result<String, Cause>> {
        let (sender, receiver) = mpsc::channel();
        let library = self.library.clone();
        std::thread::spawn(move || sender.send(library.examine(&choice)));
        receiver
    }

    fn search_for_games(&mut self) {
        let (sender, receiver) = mpsc::channel();
        let library = self.library.clone();
        std::thread::spawn(move || {
            for path in discovery::candidates() {
                let choice = GameChoice { path: Some(path.clone()), ..GameChoice::default() };
                let Ok(found) = library.describe(&choice) else { continue };
                if sender.send((path, found.name)).is_err() {
                    break;
                }
            }
        });
        self.search = Some(receiver);
    }

    /// Collects what the background threads have found.
    fn poll_threads(&mut self) {
        if let Some(search) = &self.search {
            for game in search.try_iter() {
                if !self.found.contains(&game) {
                    self.found.push(game);
                }
            }
        }
        if let Some(chosen) = &mut self.chosen
            && let Some(Ok(outcome)) = chosen.examination.as_ref().map(Receiver::try_recv)
        {
            chosen.findings = Some(outcome.unwrap_or_else(|error| with_causes(&*error)));
        }
    }

    fn page(&self) -> &Page {
        self.pages.last().map_or(&Page::Home, |(page, _)| page)
    }

    fn selected(&self) -> usize {
        self.pages.last().map_or(0, |(_, row)| *row)
    }

    fn select(&mut self, row: usize) {
        if let Some((_, selected)) = self.pages.last_mut() {
            *selected = row;
        }
    }

    fn open_page(&mut self, page: Page) {
        if page == Page::Games {
            self.search_for_games();
        }
        self.pages.push((page, 0));
    }

    fn back(&mut self) {
        if self.pages.len() == 1 {
            self.action = self.has_suspended_game.then_some(LauncherAction::Resume);
        } else {
            self.pages.pop();
        }
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = match self.page() {
            Page::Home => return self.home_rows(),
            Page::Games => self.game_rows(),
            Page::Moments(line) => self.moment_rows(*line),
            Page::Maps => self.map_rows(),
            Page::Mods => self.mod_rows(),
            Page::Browser { folder, is_for_mod, entries } => {
                game_pages::browser_rows(folder, *is_for_mod, entries)
            }
            Page::Display => self.display_rows(),
            Page::Controls => self.control_rows(),
            Page::Keys => self.key_rows(),
            Page::KeyFor(_) => Vec::new(),
            Page::Pad => self.pad_rows(),
        };
        rows.push(Row::button("Back", "", Self::back));
        rows
    }
}

/// The item `by` places after `current`, wrapping round. It is the first item if `current` is not listed.
fn cycle<T: PartialEq + Clone>(items: &[T], current: &T, by: i32) -> Option<T> {
    let place = items.iter().position(|item| item == current).map_or(0, |place| place as i32 + by);
    items.get(place.checked_rem_euclid(items.len() as i32)? as usize).cloned()
}
