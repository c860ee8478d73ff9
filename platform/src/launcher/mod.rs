//! The launcher. Each page is a list of rows, so that a mouse, the arrow keys and a gamepad all work it alike.

mod browsing;
mod discovery;
mod draw;
mod game_pages;
mod games;
mod home_pages;
mod input;
mod key_pages;
mod library;
mod moment_page;
mod paint;
mod pause_pages;
mod row;
mod setting_pages;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use wandwork_engine::{GameSetting, Key};

use self::browsing::{OpenDialog, Wanted};
use self::games::Games;
use self::input::Repeat;
pub use self::library::{Comfort, GameDescription, GameLibrary, Health, StartPoint, StartedGame};
pub use self::moment_page::{MomentCard, MomentLine};
use self::row::Row;
use crate::dialogs::{self, PathKind};
use crate::error::with_causes;
use crate::gamepad::{PadFamily, PadState};
use crate::{GameChoice, HostCommand, Settings};

/// egui lays a change out over this many frames.
const FRAMES_TO_SETTLE: u8 = 3;

/// What the launcher asks the window to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LauncherAction {
    Start(StartPoint),
    Resume,
    /// Go to photo mode in the suspended game.
    PhotoMode,
    /// Run a command in the suspended game, and then resume that game.
    Command(HostCommand),
    /// Write a bug report about the suspended game, and then [show it](Launcher::show_report).
    Report,
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Page {
    /// The one question of the first start.
    Welcome,
    Home,
    Pause,
    Report(PathBuf),
    /// Where a game or a mod can be added from, with the places that can be browsed.
    Add(Wanted, Vec<(String, PathBuf)>),
    Browser {
        folder: PathBuf,
        wanted: Wanted,
        entries: Vec<PathBuf>,
    },
    /// The options of the current game.
    Game,
    /// The moments of the line with this index in the game's description.
    Moments(usize),
    Maps,
    Mods,
    Comforts,
    Health,
    Settings,
    Picture,
    Sound,
    Controls,
    Keys,
    /// Waits for the key to bind to this target.
    KeyFor(&'static str),
    /// Asks whether a key that is in use is to go to this target.
    Clash(&'static str, Key),
    Pad,
}

struct OpenPage {
    page: Page,
    row: usize,
    /// The selected control of that row.
    column: usize,
}

/// What the launcher takes from the desktop, for which a test has stand-ins.
struct System {
    candidates: Arc<dyn Fn() -> Vec<PathBuf> + Send + Sync>,
    places: Box<dyn Fn() -> Vec<(String, PathBuf)>>,
    ask_for_path: Box<AskForPath>,
}

type AskForPath = dyn Fn(PathKind, &str) -> Receiver<Option<PathBuf>>;

pub(crate) struct Launcher {
    library: Arc<dyn GameLibrary>,
    system: System,
    pub(crate) settings: Settings,
    pages: Vec<OpenPage>,
    games: Games,
    /// The game that the pages are about. `None` is the built-in game.
    current: Option<PathBuf>,
    /// Whether the chosen game is waiting behind the launcher.
    has_suspended_game: bool,
    /// Changes of the current game's own settings, which are written when their page is left.
    unwritten: Vec<(GameSetting, String)>,
    /// Console lines that make the same changes in the suspended game.
    commands: Vec<String>,
    /// The last bug report that was written, and the player's note in it.
    report: Option<(PathBuf, String)>,
    notice: Option<String>,
    /// The path or the note that is being typed.
    typed: String,
    dialog: Option<OpenDialog>,
    action: Option<LauncherAction>,
    pad: PadState,
    pad_family: Option<PadFamily>,
    repeating: Option<Repeat>,
    /// Whether the selection has moved, and must be scrolled into view.
    selection_moved: bool,
    /// Whether the pointer has been seen since the launcher opened. Until then, where it lies is no choice.
    has_seen_pointer: bool,
    /// How many more frames must be drawn before the picture is at rest.
    frames_due: u8,
    /// The pictures of the moments that have been in view. `None` marks a file that cannot be read.
    pictures: HashMap<PathBuf, Option<egui::TextureHandle>>,
}

impl Launcher {
    pub(crate) fn new(library: Arc<dyn GameLibrary>, settings: Settings) -> Self {
        Self {
            games: Games::new(library.clone()),
            library,
            system: System {
                candidates: Arc::new(discovery::candidates),
                places: Box::new(discovery::places),
                ask_for_path: Box::new(dialogs::ask_for_path),
            },
            settings,
            pages: Vec::new(),
            current: None,
            has_suspended_game: false,
            unwritten: Vec::new(),
            commands: Vec::new(),
            report: None,
            notice: None,
            typed: String::new(),
            dialog: None,
            action: None,
            pad: PadState::default(),
            pad_family: None,
            repeating: None,
            selection_moved: false,
            has_seen_pointer: false,
            frames_due: 0,
            pictures: HashMap::new(),
        }
    }

    /// Opens the first page, each time that the launcher is shown.
    pub(crate) fn enter(&mut self, settings: Settings, has_suspended_game: bool) {
        self.settings = settings;
        self.has_suspended_game = has_suspended_game;
        self.pad = PadState::default();
        self.repeating = None;
        self.has_seen_pointer = false;
        self.pictures.clear();
        self.pages.clear();
        self.games.forget_descriptions();
        self.open_page(match () {
            _ if has_suspended_game => Page::Pause,
            _ if self.settings.is_first_start() => Page::Welcome,
            _ => Page::Home,
        });
    }

    pub(crate) fn show_notice(&mut self, notice: String) {
        self.notice = Some(notice);
        self.wake();
    }

    pub(crate) fn set_pad_family(&mut self, family: Option<PadFamily>) {
        if std::mem::replace(&mut self.pad_family, family) != family {
            self.wake();
        }
    }

    /// Has the launcher drawn again, since something has changed.
    pub(crate) fn wake(&mut self) {
        self.frames_due = FRAMES_TO_SETTLE;
    }

    pub(crate) fn frame_was_shown(&mut self) {
        self.frames_due = self.frames_due.saturating_sub(1);
    }

    /// Does what needs no drawing, and returns whether a frame must be drawn.
    pub(crate) fn update(&mut self) -> bool {
        if self.games.poll() | self.poll_dialog() {
            self.wake();
        }
        self.repeat_held_direction();
        self.frames_due > 0
    }

    pub(crate) fn take_action(&mut self) -> Option<LauncherAction> {
        let action = self.action.take()?;
        self.finish_edits();
        Some(action)
    }

    /// Removes and returns the console lines for the suspended game.
    pub(crate) fn take_commands(&mut self) -> Vec<String> {
        std::mem::take(&mut self.commands)
    }

    pub(crate) fn start(&mut self, start_point: &StartPoint) -> Option<StartedGame> {
        self.library
            .start(&self.settings.chosen(), start_point)
            .inspect_err(|error| self.show_notice(with_causes(&**error)))
            .ok()
    }

    /// Makes the current game the chosen one, and has the window start it.
    fn play(&mut self, start_point: StartPoint) {
        self.settings.choose(self.current.clone());
        self.action = Some(LauncherAction::Start(start_point));
    }

    fn choice(&self) -> GameChoice {
        self.settings.game(&self.current)
    }

    /// Changes how the current game is to be played.
    fn change_choice(&mut self, change: impl FnOnce(&mut GameChoice)) {
        change(self.settings.game_mut(&self.current));
        self.games.describe(&self.choice());
    }

    fn set_current(&mut self, path: Option<PathBuf>) {
        self.finish_edits();
        self.current = path;
        self.games.describe(&self.choice());
    }

    fn description(&self) -> Option<&GameDescription> {
        self.games.get(&self.current)?.description.as_ref()?.as_ref().ok()
    }

    /// Writes out what has been changed or typed on the open page.
    pub(crate) fn finish_edits(&mut self) {
        self.write_game_settings();
        self.write_note();
    }

    fn page(&self) -> &Page {
        self.pages.last().map_or(&Page::Home, |open| &open.page)
    }

    fn selected(&self) -> (usize, usize) {
        self.pages.last().map_or((0, 0), |open| (open.row, open.column))
    }

    fn select(&mut self, row: usize, column: usize) {
        if let Some(open) = self.pages.last_mut() {
            (open.row, open.column) = (row, column);
        }
    }

    fn open_page(&mut self, page: Page) {
        self.finish_edits();
        self.typed.clear();
        self.pages.push(OpenPage { page, row: 0, column: 0 });
        self.prepare_page();
    }

    fn back(&mut self) {
        self.finish_edits();
        if self.pages.len() == 1 {
            self.action = self.has_suspended_game.then_some(LauncherAction::Resume);
        } else {
            self.typed.clear();
            self.pages.pop();
            self.prepare_page();
        }
    }

    /// Gets what the page that has come to the top will show.
    fn prepare_page(&mut self) {
        self.selection_moved = true;
        self.wake();
        match self.page() {
            Page::Welcome | Page::Add(Wanted::Game, _) => self.games.search(self.system.candidates.clone()),
            Page::Pause => self.set_current(self.settings.chosen().path),
            Page::Home => {
                self.set_current(self.settings.chosen().path);
                for game in self.listed_games() {
                    self.games.describe_later(&game);
                }
            }
            _ => {}
        }
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = match self.page() {
            Page::Welcome => self.welcome_rows(),
            Page::Home => self.home_rows(),
            Page::Pause => self.pause_rows(),
            Page::Report(report) => pause_pages::report_rows(report),
            Page::Add(wanted, places) => self.add_rows(*wanted, places),
            Page::Browser { folder, wanted, entries } => browsing::browser_rows(folder, *wanted, entries),
            Page::Game => self.game_rows(),
            Page::Moments(line) => self.moment_rows(*line),
            Page::Maps => self.map_rows(),
            Page::Mods => self.mod_rows(),
            Page::Comforts => self.comfort_rows(),
            Page::Health => self.health_rows(),
            Page::Settings => self.setting_rows(),
            Page::Picture => self.picture_rows(),
            Page::Sound => self.sound_rows(),
            Page::Controls => self.control_rows(),
            Page::Keys => self.key_rows(),
            Page::KeyFor(target) => self.key_for_rows(target),
            Page::Clash(target, key) => self.clash_rows(target, *key),
            Page::Pad => self.pad_rows(),
        };
        if self.pages.len() > 1 {
            rows.push(Row::button("Back", "", Self::back));
        }
        rows
    }
}

fn name_of(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// The item `by` places after `current`, wrapping round. It is the first item if `current` is not listed.
fn cycle<T: PartialEq + Clone>(items: &[T], current: &T, by: i32) -> Option<T> {
    let place = items.iter().position(|item| item == current).map_or(0, |place| place as i32 + by);
    items.get(place.checked_rem_euclid(items.len() as i32)? as usize).cloned()
}

/// Adds an item to a list, or removes it if it is there.
fn toggle<T: PartialEq>(items: &mut Vec<T>, item: T) {
    match items.iter().position(|other| *other == item) {
        Some(index) => _ = items.remove(index),
        None => items.push(item),
    }
}
