//! The launcher. Each page is a list of rows, so that a mouse, the arrow keys and a gamepad all work it alike.

mod discovery;
mod game_pages;
mod look;
mod moment_page;
mod setting_pages;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

pub use self::moment_page::{LineOfMoments, MomentCard};
use crate::controls::keys::{self, Button};
use crate::gamepad::PadState;
use crate::{Errand, GameChoice, PadButton, PadEvent, Playable, Settings, Step};

/// A held direction repeats after the first of these, and then at the second.
const REPEAT: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(70)];

/// What the launcher is handed: the means to look at games and to start them. Errors are for the player to read.
pub trait Library: Send + Sync {
    /// A quick look.
    fn describe(&self, game: &GameChoice) -> Result<Description, String>;

    /// What the game needs that is lacking. It may be slow, and runs on a thread of its own.
    fn examine(&self, game: &GameChoice) -> Result<String, String>;

    /// Starts it.
    fn start(&self, game: &GameChoice, beginning: &Beginning) -> Result<Started, String>;
}

/// Where a game is to start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Beginning {
    /// At its title screen, or the map that was chosen.
    Afresh,
    /// Where it was last left.
    Latest,
    /// Where the game of this save slot was last left.
    Slot(u32),
    /// At the [moment](MomentCard) in this file.
    Moment(PathBuf),
}

/// What there is to choose of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// Its title.
    pub name: String,
    /// The code of the language that it would be played in.
    pub language: String,
    /// Those of all that it has.
    pub languages: Vec<String>,
    /// Their names.
    pub maps: Vec<String>,
    /// The level and the date that it would continue from.
    pub latest: Option<String>,
    /// All that it can go back to.
    pub lines: Vec<LineOfMoments>,
}

/// A game that is ready for a window.
pub struct Started {
    pub(crate) game: Box<dyn Playable>,
    pub(crate) step: Step,
}

impl Started {
    /// It will be ticked by `step`.
    pub fn new(game: impl Playable + 'static, step: Step) -> Self {
        Self { game: Box::new(game), step }
    }
}

/// What is for the window to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Start(Beginning),
    Resume,
    /// For the game that is waiting, which then goes on.
    Errand(Errand<'static>),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Page {
    Home,
    Games,
    /// Those of the line at this place in the game's list.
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
    /// Waits for the key that is to do this.
    KeyFor(&'static str),
    Pad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
}

struct Row {
    label: String,
    value: String,
    /// Left and right work it too.
    is_dial: bool,
    /// For a tall row, with a picture if this names one.
    card: Option<Option<PathBuf>>,
    act: Action,
}

/// It is given -1 for left, and 1 for right or a press.
type Action = Box<dyn FnOnce(&mut Launcher, i32)>;

impl Row {
    fn button(
        label: impl Into<String>,
        value: impl Into<String>,
        act: impl FnOnce(&mut Launcher) + 'static,
    ) -> Self {
        Self { is_dial: false, ..Self::dial(label, value, |launcher, _| act(launcher)) }
    }

    fn dial(
        label: impl Into<String>,
        value: impl Into<String>,
        act: impl FnOnce(&mut Launcher, i32) + 'static,
    ) -> Self {
        Self { label: label.into(), value: value.into(), is_dial: true, card: None, act: Box::new(act) }
    }

    fn link(label: &str, value: impl Into<String>, page: Page) -> Self {
        Self::button(label, value, |launcher| launcher.go(page))
    }
}

/// What is known of the chosen game.
struct Chosen {
    choice: GameChoice,
    description: Result<Description, String>,
    findings: Option<String>,
    examination: Option<Receiver<Result<String, String>>>,
}

pub(crate) struct Launcher {
    library: Arc<dyn Library>,
    settings: Settings,
    /// The open pages, each with its selected row.
    pages: Vec<(Page, usize)>,
    chosen: Option<Chosen>,
    /// The games that the search has found, with their names.
    found: Vec<(PathBuf, String)>,
    search: Option<Receiver<(PathBuf, String)>>,
    has_waiting_game: bool,
    notice: Option<String>,
    /// What is being typed in the browser.
    typed_path: String,
    order: Option<Order>,
    pad: PadState,
    repeating: Option<(PadButton, Move, Instant)>,
    /// The selection has moved, and must be brought into view.
    has_moved: bool,
    /// Those of the moments that have been in view. `None` for one that cannot be read.
    pictures: HashMap<PathBuf, Option<egui::TextureHandle>>,
}

impl Launcher {
    pub(crate) fn new(library: Arc<dyn Library>, settings: Settings) -> Self {
        Self {
            library,
            settings,
            pages: vec![(Page::Home, 0)],
            chosen: None,
            found: Vec::new(),
            search: None,
            has_waiting_game: false,
            notice: None,
            typed_path: String::new(),
            order: None,
            pad: PadState::default(),
            repeating: None,
            has_moved: false,
            pictures: HashMap::new(),
        }
    }

    pub(crate) fn enter(&mut self, settings: Settings, has_waiting_game: bool) {
        (self.settings, self.has_waiting_game, self.pages) =
            (settings, has_waiting_game, vec![(Page::Home, 0)]);
        (self.pad, self.repeating, self.pictures) = Default::default();
        let known = self.chosen.take().filter(|known| known.choice == self.settings.chosen());
        // There may be a save by now.
        self.chosen =
            known.map(|known| Chosen { description: self.library.describe(&known.choice), ..known });
        self.follow_choice();
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn tell(&mut self, notice: String) {
        self.notice = Some(notice);
    }

    pub(crate) fn take_order(&mut self) -> Option<Order> {
        self.order.take()
    }

    pub(crate) fn start(&mut self, beginning: &Beginning) -> Option<Started> {
        self.library.start(&self.settings.chosen(), beginning).map_err(|why| self.tell(why)).ok()
    }

    /// A folder or an image was dropped on the window.
    pub(crate) fn take_dropped(&mut self, path: &Path) {
        let is_for_mod = matches!(self.page(), Page::Mods | Page::Browser { is_for_mod: true, .. });
        self.adopt(path, is_for_mod);
        self.follow_choice();
    }

    fn follow_choice(&mut self) {
        let choice = self.settings.chosen();
        if self.chosen.as_ref().is_none_or(|chosen| chosen.choice != choice) {
            let description = self.library.describe(&choice);
            // The start map makes no difference to the findings.
            let is_same =
                |old: &Chosen| GameChoice { map: choice.map.clone(), ..old.choice.clone() } == choice;
            let (findings, examination) = match self.chosen.take().filter(is_same) {
                Some(old) => (old.findings, old.examination),
                None => (None, description.is_ok().then(|| self.examine(choice.clone()))),
            };
            self.chosen = Some(Chosen { choice, description, findings, examination });
        }
    }

    fn examine(&self, choice: GameChoice) -> Receiver<Result<String, String>> {
        let ((sender, receiver), library) = (mpsc::channel(), self.library.clone());
        std::thread::spawn(move || sender.send(library.examine(&choice)));
        receiver
    }

    fn search_for_games(&mut self) {
        let ((sender, receiver), library) = (mpsc::channel(), self.library.clone());
        std::thread::spawn(move || {
            discovery::candidates().into_iter().try_for_each(|path| {
                let choice = GameChoice { path: Some(path.clone()), ..GameChoice::default() };
                library.describe(&choice).map_or(Ok(()), |found| sender.send((path, found.name)))
            })
        });
        self.search = Some(receiver);
    }

    /// Collects what the threads have found, and repeats a held direction.
    fn catch_up(&mut self) {
        let news = self.search.iter().flat_map(Receiver::try_iter).collect::<Vec<_>>();
        for game in news {
            self.found.extend((!self.found.contains(&game)).then_some(game));
        }
        if let Some(chosen) = &mut self.chosen
            && let Some(Ok(outcome)) = chosen.examination.as_ref().map(Receiver::try_recv)
        {
            chosen.findings = Some(outcome.unwrap_or_else(|why| why));
        }
        self.repeating = self.repeating.filter(|(button, ..)| self.pad.is_down(*button));
        if let Some((button, way, _)) = self.repeating.filter(|(.., due)| Instant::now() >= *due) {
            self.repeating = Some((button, way, Instant::now() + REPEAT[1]));
            self.make(way);
        }
    }

    fn page(&self) -> &Page {
        self.pages.last().map_or(&Page::Home, |(page, _)| page)
    }

    fn selected(&self) -> usize {
        self.pages.last().map_or(0, |(_, row)| *row)
    }

    fn select(&mut self, row: usize) {
        self.pages.last_mut().into_iter().for_each(|(_, selected)| *selected = row);
    }

    fn go(&mut self, page: Page) {
        if page == Page::Games {
            self.search_for_games();
        }
        self.pages.push((page, 0));
    }

    fn back(&mut self) {
        match self.pages.len() {
            1 => self.order = self.has_waiting_game.then_some(Order::Resume),
            _ => _ = self.pages.pop(),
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

    fn make(&mut self, way: Move) {
        let (mut rows, selected) = (self.rows(), self.selected());
        let (count, selected) = (rows.len(), selected.min(rows.len() - 1));
        let row = rows.swap_remove(selected);
        self.has_moved = true;
        if matches!(way, Move::Confirm | Move::Back) {
            self.notice = None;
        }
        match way {
            Move::Up => self.select((selected + count - 1) % count),
            Move::Down => self.select((selected + 1) % count),
            Move::Left | Move::Right if row.is_dial => {
                (row.act)(self, if way == Move::Left { -1 } else { 1 })
            }
            Move::Left => self.select(selected.saturating_sub(10)),
            Move::Right => self.select((selected + 10).min(count - 1)),
            Move::Confirm => (row.act)(self, 1),
            Move::Back => self.back(),
        }
        self.follow_choice();
    }

    pub(crate) fn pad(&mut self, event: PadEvent) {
        for (button, _) in self.pad.follow(event).into_iter().filter(|(_, is_down)| *is_down) {
            let way = match button {
                PadButton::Up | PadButton::StickUp => Move::Up,
                PadButton::Down | PadButton::StickDown => Move::Down,
                PadButton::Left | PadButton::StickLeft => Move::Left,
                PadButton::Right | PadButton::StickRight => Move::Right,
                PadButton::South | PadButton::Start => Move::Confirm,
                PadButton::East | PadButton::Select => Move::Back,
                _ => continue,
            };
            let repeats = !matches!(way, Move::Confirm | Move::Back);
            self.repeating = repeats.then(|| (button, way, Instant::now() + REPEAT[0]));
            self.make(way);
        }
    }

    /// Returns whether it is for egui.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                if let (PhysicalKey::Code(code), true) =
                    (event.physical_key, event.state.is_pressed() && !is_synthetic)
                {
                    self.key(code, event.text.as_deref().unwrap_or_default(), event.repeat);
                }
                false
            }
            WindowEvent::MouseInput { state, button, .. }
                if state.is_pressed() && matches!(self.page(), Page::KeyFor(_)) =>
            {
                keys::key(Button::Mouse(button)).into_iter().for_each(|key| self.bind_key(key));
                false
            }
            _ => true,
        }
    }

    fn key(&mut self, code: KeyCode, text: &str, is_repeat: bool) {
        let (browses, is_typing) = (matches!(self.page(), Page::Browser { .. }), !self.typed_path.is_empty());
        match code {
            KeyCode::Escape | KeyCode::Enter | KeyCode::NumpadEnter if is_repeat => {}
            KeyCode::Escape if is_typing => self.typed_path.clear(),
            KeyCode::Escape => self.make(Move::Back),
            _ if matches!(self.page(), Page::KeyFor(_)) => {
                keys::key(Button::Key(code)).into_iter().for_each(|key| self.bind_key(key));
            }
            KeyCode::Enter | KeyCode::NumpadEnter if browses && is_typing => {
                self.follow_typed_path();
                self.follow_choice();
            }
            KeyCode::Enter | KeyCode::NumpadEnter => self.make(Move::Confirm),
            KeyCode::ArrowUp => self.make(Move::Up),
            KeyCode::ArrowDown | KeyCode::Tab => self.make(Move::Down),
            KeyCode::ArrowLeft => self.make(Move::Left),
            KeyCode::ArrowRight => self.make(Move::Right),
            KeyCode::Backspace => _ = self.typed_path.pop(),
            _ if browses => self.typed_path.extend(text.chars().filter(|character| !character.is_control())),
            _ => {}
        }
    }
}

/// The item so many places on from `current`, going round.
fn turned<T: PartialEq + Clone>(items: &[T], current: &T, by: i32) -> Option<T> {
    let place = items.iter().position(|item| item == current).map_or(0, |place| place as i32 + by);
    items.get(place.checked_rem_euclid(items.len() as i32)? as usize).cloned()
}
