//! Gathers what the devices did between ticks, and deals it out so that none of it is lost.

mod bindings;
pub(crate) mod keys;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use wandwork_engine::{Game, InputEvent, Key};

pub(crate) use self::bindings::{Hotkey, USUAL_PAD, WASD, offered};
use self::keys::Button;
use crate::gamepad::PadState;
use crate::settings::ControlSettings;
use crate::{PadButton, PadEvent, Settings};

/// Mouse counts a second, with the right stick pushed all the way.
const STICK_COUNTS: f32 = 900.0;
/// Screen heights a second, for a stick that moves a menu's pointer.
const STICK_POINTING: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Desk(Button),
    Pad(PadButton),
}

/// What a source means depends on the game, so that is decided when its tick comes.
enum Pending {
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
    /// As the devices have reported them.
    down: Vec<Source>,
    /// As the game has been told. Several sources may be one key, as both shifts are.
    held: Vec<(Source, Key)>,
    hotkeys: Vec<Hotkey>,
    /// In counts, right and down.
    motion: [f64; 2],
    /// In notches, upwards. A touchpad sends fractions.
    scroll: f64,
    pad: PadState,
    /// In pixels, as is the pointer.
    screen: [f32; 2],
    pointer: Option<[f32; 2]>,
    /// A stick moved the pointer last, so the system's does not show where it is.
    pad_points: bool,
    has_system_pointer: bool,
}

impl Controls {
    /// With nothing held, for a screen of 640 by 480.
    pub fn new(settings: &Settings) -> Self {
        let (queue, down, held, hotkeys, motion, scroll, pad, pointer, pad_points) = Default::default();
        let (settings, screen) = (settings.controls.clone(), [640.0, 480.0]);
        Self {
            settings,
            queue,
            down,
            held,
            hotkeys,
            motion,
            scroll,
            pad,
            screen,
            pointer,
            pad_points,
            has_system_pointer: true,
        }
    }

    /// Without the system's pointer, a game's menus get the motion of the mouse and of the sticks, and draw a cursor
    /// of their own. Retail does so on a full screen.
    pub(crate) fn use_system_pointer(&mut self, is_used: bool) {
        if std::mem::replace(&mut self.has_system_pointer, is_used) && !is_used {
            self.pointer = None;
            self.queue.push_back(Pending::Event(InputEvent::NoPointer));
        }
    }

    pub(crate) fn set_settings(&mut self, settings: &Settings) {
        self.settings = settings.controls.clone();
    }

    /// Takes what a gamepad did.
    pub fn pad(&mut self, event: PadEvent) {
        self.pad
            .follow(event)
            .into_iter()
            .for_each(|(button, is_down)| self.edge(Source::Pad(button), is_down));
    }

    /// A second press is a repeat. The release of a button whose press was never seen is dropped.
    pub(crate) fn button(&mut self, button: Button, is_down: bool) {
        self.edge(Source::Desk(button), is_down);
    }

    fn edge(&mut self, source: Source, is_down: bool) {
        let was_down = self.down.contains(&source);
        self.down.retain(|&other| other != source);
        self.down.extend(is_down.then_some(source));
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
            Source::Desk(button) => keys::key(button).map_or("", |key| self.settings.of_key(key)),
            Source::Pad(button) => self.settings.of_pad(button),
        }
    }

    pub(crate) fn hotkey_of(&self, button: Button) -> Option<Hotkey> {
        Hotkey::named(self.target(Source::Desk(button)))
    }

    pub(crate) fn take_hotkeys(&mut self) -> Vec<Hotkey> {
        std::mem::take(&mut self.hotkeys)
    }

    pub(crate) fn is_held(&self, hotkey: Hotkey) -> bool {
        self.down.iter().any(|&source| Hotkey::named(self.target(source)) == Some(hotkey))
    }

    /// For when the game will not hear of releases. Returns them, and drops what the game has not been told yet.
    pub(crate) fn release_all(&mut self) -> Vec<InputEvent> {
        self.queue.retain(|pending| {
            matches!(pending, Pending::Event(InputEvent::Screen { .. } | InputEvent::NoPointer))
        });
        (self.down, self.motion, self.pad) = Default::default();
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

    /// The system's pointer has moved.
    pub(crate) fn point(&mut self, [x, y]: [f32; 2]) {
        if !self.has_system_pointer {
            return;
        }
        (self.pointer, self.pad_points) = (Some([x, y]), false);
        self.queue.pop_back_if(|last| matches!(last, Pending::Event(InputEvent::Pointer { .. })));
        self.queue.push_back(Pending::Event(InputEvent::Pointer { x, y }));
    }

    /// Where a stick has put the pointer.
    pub(crate) fn pad_pointer(&self) -> Option<[f32; 2]> {
        self.pointer.filter(|_| self.pad_points)
    }

    pub(crate) fn move_mouse(&mut self, (dx, dy): (f64, f64)) {
        let speed = self.settings.mouse_speed;
        self.motion = [self.motion[0] + dx * speed, self.motion[1] + dy * speed];
    }

    pub(crate) fn scroll(&mut self, notches: f64) {
        /// Each notch takes a tick, so a spun wheel must not hold up the keys behind it.
        const MOST_AT_ONCE: f64 = 4.0;
        self.scroll += notches;
        let button = if self.scroll > 0.0 { Button::WheelUp } else { Button::WheelDown };
        for _ in 0..self.scroll.abs().min(MOST_AT_ONCE) as u32 {
            self.button(button, true);
            self.button(button, false);
        }
        self.scroll = self.scroll.fract();
    }

    /// The events for a game's next tick, of this many seconds.
    pub fn for_tick(&mut self, game: &mut Game, seconds: f32) -> Vec<InputEvent> {
        self.deal(Some(game), seconds, 1)
    }

    /// The events for the next of `ticks_left` ticks that are run together.
    pub(crate) fn deal(
        &mut self,
        mut game: Option<&mut Game>,
        seconds: f32,
        ticks_left: u32,
    ) -> Vec<InputEvent> {
        let (is_in_menu, mut events) = (game.as_ref().is_some_and(|game| game.shows_pointer()), Vec::new());
        while let Some(pending) = self.queue.pop_front() {
            let key_of = |source| self.held.iter().find(|held| held.0 == source).map(|held| held.1);
            match pending {
                Pending::Event(event) => events.push(event),
                Pending::Repeat(source) => {
                    events.extend(key_of(source).filter(|_| is_in_menu).map(InputEvent::Press))
                }
                Pending::Edge(source, true) => {
                    let key = match is_in_menu {
                        true => self.menu_key(source),
                        false => bindings::key_for(self.target(source), game.as_deref_mut()),
                    };
                    events.extend(key.filter(|&key| !self.holds(key)).map(InputEvent::Press));
                    self.held.extend(key.map(|key| (source, key)));
                }
                Pending::Edge(source, false) => {
                    let Some(key) = key_of(source) else { continue };
                    // A tap shorter than a tick stays down for one, or a game that polls its keys would miss it.
                    if events.contains(&InputEvent::Press(key)) {
                        self.queue.push_front(pending);
                        break;
                    }
                    self.held.retain(|held| held.0 != source);
                    events.extend((!self.holds(key)).then_some(InputEvent::Release(key)));
                }
            }
        }
        if is_in_menu {
            events.extend(self.point_by_stick(seconds));
        }
        // Scripts limit and smooth the turn of each tick, so a slow frame's motion is shared out.
        let share = self.motion.map(|counts| counts / f64::from(ticks_left));
        self.motion = [self.motion[0] - share[0], self.motion[1] - share[1]];
        let [x, y] = if is_in_menu { [0.0; 2] } else { self.pad.right_stick() };
        let counts = STICK_COUNTS * self.settings.stick_speed as f32 * seconds;
        let y = if self.settings.invert_stick { -y } else { y };
        let (dx, dy) = (share[0] as f32 + x * counts, share[1] as f32 + y * counts);
        events.extend(([dx, dy] != [0.0; 2]).then_some(InputEvent::Mouse { dx, dy }));
        events
    }

    fn holds(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.1 == key)
    }

    /// In a menu every key is itself, so that it can be typed, or bound by the game's own page for that.
    fn menu_key(&mut self, source: Source) -> Option<Key> {
        let button = match source {
            Source::Desk(button) => return keys::key(button),
            Source::Pad(button) => button,
        };
        let name = match button {
            PadButton::South if self.pad_points => "LeftMouse",
            PadButton::RightTrigger | PadButton::West => "LeftMouse",
            PadButton::South | PadButton::North => "Enter",
            PadButton::East | PadButton::Start => "Escape",
            PadButton::Up => "Up",
            PadButton::Down => "Down",
            PadButton::Left => "Left",
            PadButton::Right => "Right",
            _ => return None,
        };
        self.pad_points &= !matches!(name, "Up" | "Down" | "Left" | "Right");
        Key::from_name(name)
    }

    fn point_by_stick(&mut self, seconds: f32) -> Option<InputEvent> {
        let push =
            [self.pad.left_stick(), self.pad.right_stick()].into_iter().find(|&push| push != [0.0; 2])?;
        if !self.has_system_pointer {
            /// Such a menu counts in the pixels of its own canvas.
            const CANVAS_HEIGHT: f32 = 480.0;
            let [dx, dy] = push.map(|part| part * STICK_POINTING * CANVAS_HEIGHT * seconds);
            self.pad_points = true;
            return Some(InputEvent::Mouse { dx, dy });
        }
        let (from, reach) =
            (self.pointer.unwrap_or(self.screen.map(|side| side / 2.0)), STICK_POINTING * self.screen[1]);
        let [x, y] =
            [0, 1].map(|axis| (from[axis] + push[axis] * reach * seconds).clamp(0.0, self.screen[axis]));
        (self.pointer, self.pad_points) = (Some([x, y]), true);
        Some(InputEvent::Pointer { x, y })
    }
}
