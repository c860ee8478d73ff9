//! Queues what the input devices do between ticks, and hands it to the game tick by tick so that none is lost.

mod bindings;
pub(crate) mod keys;
mod labels;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use wandwork_engine::{Game, InputEvent, Key};

pub(crate) use self::bindings::{DEFAULT_PAD_BINDINGS, Hotkey, bindable_targets, has_alias};
use self::keys::Button;
pub(crate) use self::labels::{hotkey_reminders, key_label, target_label};
use crate::gamepad::PadState;
use crate::settings::ControlSettings;
use crate::{PadButton, PadEvent, Settings};

/// Mouse counts a second, with the right stick pushed all the way.
const STICK_COUNTS_PER_SECOND: f32 = 900.0;
/// Screen heights a second, for a stick that moves a menu's pointer.
const STICK_POINTER_SPEED: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    KeyboardOrMouse(Button),
    Pad(PadButton),
}

/// Input that waits for its tick. A source becomes a key only then, because the key depends on the game's bindings and
/// on whether a menu is open.
enum Pending {
    /// A source went down (`true`) or up.
    Edge(Source, bool),
    Repeat(Source),
    Event(InputEvent),
}

/// Turns what keys, mouse and gamepads do into a game's input, as the player's settings say.
///
/// In play a gamepad's buttons are keys and its right stick is the mouse. In a menu its sticks move the pointer, and
/// its direction pad is the arrow keys.
pub struct Controls {
    settings: ControlSettings,
    queue: VecDeque<Pending>,
    /// The sources that the devices report as down.
    down: Vec<Source>,
    /// The keys that the game believes are down, each with its source. Several sources may give one key, as both shifts
    /// do.
    held: Vec<(Source, Key)>,
    hotkeys: Vec<Hotkey>,
    /// Mouse motion that the game has not had yet, in counts to the right and down.
    motion: [f64; 2],
    /// Wheel motion short of a whole notch, positive upwards. A touchpad sends fractions.
    scroll: f64,
    pad: PadState,
    /// The window's size in pixels, which is also the unit of `pointer`.
    screen: [f32; 2],
    pointer: Option<[f32; 2]>,
    /// Whether a stick moved the pointer last. The system's cursor is then elsewhere, so the HUD draws one.
    stick_moved_pointer: bool,
    has_system_pointer: bool,
}

impl Controls {
    /// Makes controls with nothing held, for a screen of 640 by 480.
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.controls.clone(),
            queue: VecDeque::new(),
            down: Vec::new(),
            held: Vec::new(),
            hotkeys: Vec::new(),
            motion: [0.0; 2],
            scroll: 0.0,
            pad: PadState::default(),
            screen: [640.0, 480.0],
            pointer: None,
            stick_moved_pointer: false,
            has_system_pointer: true,
        }
    }

    /// Without the system's pointer, a game's menus get the motion of the mouse and of the sticks, and draw a cursor
    /// of their own. Retail does so on a full screen.
    pub(crate) fn use_system_pointer(&mut self, is_used: bool) {
        if self.has_system_pointer && !is_used {
            self.pointer = None;
            self.queue.push_back(Pending::Event(InputEvent::NoPointer));
        }
        self.has_system_pointer = is_used;
    }

    pub(crate) fn set_settings(&mut self, settings: &Settings) {
        self.settings = settings.controls.clone();
    }

    /// Queues a gamepad's event.
    pub fn pad(&mut self, event: PadEvent) {
        for (button, is_down) in self.pad.apply(event) {
            self.edge(Source::Pad(button), is_down);
        }
    }

    /// Queues a press or a release. A second press counts as a repeat, and a release whose press was never seen is
    /// dropped.
    pub(crate) fn button(&mut self, button: Button, is_down: bool) {
        self.edge(Source::KeyboardOrMouse(button), is_down);
    }

    fn edge(&mut self, source: Source, is_down: bool) {
        let was_down = self.down.contains(&source);
        self.down.retain(|&other| other != source);
        if is_down {
            self.down.push(source);
        }
        match (Hotkey::named(self.target(source)), was_down, is_down) {
            (_, true, false) => self.queue.push_back(Pending::Edge(source, false)),
            (Some(hotkey), false, true) => self.hotkeys.push(hotkey),
            (None, false, true) => self.queue.push_back(Pending::Edge(source, true)),
            (None, true, true) => self.queue.push_back(Pending::Repeat(source)),
            _ => {}
        }
    }

    fn target(&self, source: Source) -> &str {
        match source {
            Source::KeyboardOrMouse(button) => {
                keys::key(button).map_or("", |key| self.settings.key_target(key))
            }
            Source::Pad(button) => self.settings.pad_target(button),
        }
    }

    pub(crate) fn hotkey_of(&self, button: Button) -> Option<Hotkey> {
        Hotkey::named(self.target(Source::KeyboardOrMouse(button)))
    }

    pub(crate) fn take_hotkeys(&mut self) -> Vec<Hotkey> {
        std::mem::take(&mut self.hotkeys)
    }

    pub(crate) fn is_held(&self, hotkey: Hotkey) -> bool {
        self.down.iter().any(|&source| Hotkey::named(self.target(source)) == Some(hotkey))
    }

    /// Returns a release for every held key, and drops the input that is still queued. This is needed when the real
    /// releases will not reach the game, as on a loss of focus.
    pub(crate) fn release_all(&mut self) -> Vec<InputEvent> {
        self.queue.retain(|pending| {
            matches!(pending, Pending::Event(InputEvent::Screen { .. } | InputEvent::NoPointer))
        });
        self.down.clear();
        self.motion = [0.0; 2];
        self.pad = PadState::default();
        let mut keys: Vec<Key> = self.held.drain(..).map(|(_, key)| key).collect();
        keys.sort();
        keys.dedup();
        keys.into_iter().map(InputEvent::Release).collect()
    }

    pub(crate) fn typed(&mut self, text: &str) {
        self.queue.extend(text.chars().map(|character| Pending::Event(InputEvent::Typed(character))));
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        self.screen = [width as f32, height as f32];
        self.queue.push_back(Pending::Event(InputEvent::Screen { width, height }));
    }

    /// Queues a move of the system's pointer, in pixels. Of several moves in a row, only the last is kept.
    pub(crate) fn move_pointer(&mut self, [x, y]: [f32; 2]) {
        if !self.has_system_pointer {
            return;
        }
        self.pointer = Some([x, y]);
        self.stick_moved_pointer = false;
        self.queue.pop_back_if(|last| matches!(last, Pending::Event(InputEvent::Pointer { .. })));
        self.queue.push_back(Pending::Event(InputEvent::Pointer { x, y }));
    }

    /// The pointer's position in pixels, if a stick moved it last.
    pub(crate) fn pad_pointer(&self) -> Option<[f32; 2]> {
        self.pointer.filter(|_| self.stick_moved_pointer)
    }

    pub(crate) fn move_mouse(&mut self, (dx, dy): (f64, f64)) {
        let speed = self.settings.mouse_speed;
        self.motion = [self.motion[0] + dx * speed, self.motion[1] + dy * speed];
    }

    pub(crate) fn scroll(&mut self, notches: f64) {
        /// Each notch takes a tick, so a spun wheel must not hold up the keys behind it.
        const MAX_NOTCHES_AT_ONCE: f64 = 4.0;
        self.scroll += notches;
        let button = if self.scroll > 0.0 { Button::WheelUp } else { Button::WheelDown };
        for _ in 0..self.scroll.abs().min(MAX_NOTCHES_AT_ONCE) as u32 {
            self.button(button, true);
            self.button(button, false);
        }
        self.scroll = self.scroll.fract();
    }

    /// Takes the events for a game's next tick, which lasts `seconds`.
    pub fn for_tick(&mut self, game: &mut Game, seconds: f32) -> Vec<InputEvent> {
        self.events_for_tick(Some(game), seconds, 1)
    }

    /// Takes the events for the next tick. `ticks_left` counts the ticks that remain in this frame, including that one.
    pub(crate) fn events_for_tick(
        &mut self,
        mut game: Option<&mut Game>,
        seconds: f32,
        ticks_left: u32,
    ) -> Vec<InputEvent> {
        let is_in_menu = game.as_ref().is_some_and(|game| game.shows_pointer());
        let mut events = Vec::new();
        while let Some(pending) = self.queue.pop_front() {
            let key_of = |source| self.held.iter().find(|held| held.0 == source).map(|held| held.1);
            match pending {
                Pending::Event(event) => events.push(event),
                Pending::Repeat(source) => {
                    if is_in_menu && let Some(key) = key_of(source) {
                        events.push(InputEvent::Press(key));
                    }
                }
                Pending::Edge(source, true) => {
                    let key = if is_in_menu {
                        self.menu_key(source)
                    } else {
                        bindings::key_for(self.target(source), game.as_deref_mut())
                    };
                    let Some(key) = key else { continue };
                    if !self.is_key_held(key) {
                        events.push(InputEvent::Press(key));
                    }
                    self.held.push((source, key));
                }
                Pending::Edge(source, false) => {
                    let Some(key) = key_of(source) else { continue };
                    // A tap shorter than a tick stays down for one, or a game that polls its keys would miss it.
                    if events.contains(&InputEvent::Press(key)) {
                        self.queue.push_front(pending);
                        break;
                    }
                    self.held.retain(|held| held.0 != source);
                    if !self.is_key_held(key) {
                        events.push(InputEvent::Release(key));
                    }
                }
            }
        }
        if is_in_menu {
            events.extend(self.move_pointer_by_stick(seconds));
        }
        events.extend(self.take_mouse_motion(is_in_menu, seconds, ticks_left));
        events
    }

    /// This tick's motion of the mouse and the right stick. Scripts limit and smooth the turn of each tick, so a slow
    /// frame's motion is shared out among its ticks.
    fn take_mouse_motion(&mut self, is_in_menu: bool, seconds: f32, ticks_left: u32) -> Option<InputEvent> {
        let share = self.motion.map(|counts| counts / f64::from(ticks_left));
        self.motion = [self.motion[0] - share[0], self.motion[1] - share[1]];
        let [x, y] = if is_in_menu { [0.0; 2] } else { self.pad.right_stick() };
        let counts = STICK_COUNTS_PER_SECOND * self.settings.stick_speed as f32 * seconds;
        let y = if self.settings.invert_stick { -y } else { y };
        let dx = share[0] as f32 + x * counts;
        let dy = share[1] as f32 + y * counts;
        ([dx, dy] != [0.0; 2]).then_some(InputEvent::Mouse { dx, dy })
    }

    fn is_key_held(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.1 == key)
    }

    /// The key that a source gives in a menu. Keys are not remapped there, so that they can be typed, or bound on the
    /// game's own controls page.
    fn menu_key(&mut self, source: Source) -> Option<Key> {
        let button = match source {
            Source::KeyboardOrMouse(button) => return keys::key(button),
            Source::Pad(button) => button,
        };
        let name = match button {
            PadButton::South if self.stick_moved_pointer => "LeftMouse",
            PadButton::RightTrigger | PadButton::West => "LeftMouse",
            PadButton::South | PadButton::North => "Enter",
            PadButton::East | PadButton::Start => "Escape",
            PadButton::Up => "Up",
            PadButton::Down => "Down",
            PadButton::Left => "Left",
            PadButton::Right => "Right",
            _ => return None,
        };
        if matches!(name, "Up" | "Down" | "Left" | "Right") {
            self.stick_moved_pointer = false;
        }
        Key::from_name(name)
    }

    fn move_pointer_by_stick(&mut self, seconds: f32) -> Option<InputEvent> {
        let deflection = [self.pad.left_stick(), self.pad.right_stick()]
            .into_iter()
            .find(|&deflection| deflection != [0.0; 2])?;
        if !self.has_system_pointer {
            /// A menu that draws its own cursor counts motion in the pixels of its own canvas.
            const CANVAS_HEIGHT: f32 = 480.0;
            let [dx, dy] = deflection.map(|part| part * STICK_POINTER_SPEED * CANVAS_HEIGHT * seconds);
            self.stick_moved_pointer = true;
            return Some(InputEvent::Mouse { dx, dy });
        }
        let from = self.pointer.unwrap_or(self.screen.map(|side| side / 2.0));
        let speed = STICK_POINTER_SPEED * self.screen[1];
        let [x, y] = [0, 1]
            .map(|axis| (from[axis] + deflection[axis] * speed * seconds).clamp(0.0, self.screen[axis]));
        self.pointer = Some([x, y]);
        self.stick_moved_pointer = true;
        Some(InputEvent::Pointer { x, y })
    }
}
