//! Gathers what the devices did between ticks, and deals it out so that none of it is lost.

use std::collections::VecDeque;

use wandwork_engine::{InputEvent, Key};

use crate::keys::{self, Button};

#[derive(Default)]
pub(crate) struct Input {
    /// Several buttons may be one key, as both shifts are.
    held: Vec<(Button, Key)>,
    queue: VecDeque<InputEvent>,
    /// In counts, right and down.
    motion: [f64; 2],
    /// In notches, upwards. A touchpad sends fractions.
    scroll: f64,
}

impl Input {
    /// Repeats are dropped, and so is the release of a button whose press the game never saw.
    pub(crate) fn button(&mut self, button: Button, is_down: bool) {
        let Some(key) = keys::key(button) else { return };
        let is_held = |held: &[(Button, Key)]| held.iter().any(|&(_, other)| other == key);
        let was_down = is_held(&self.held);
        self.held.retain(|&(other, _)| other != button);
        self.held.extend(is_down.then_some((button, key)));
        match (was_down, is_held(&self.held)) {
            (false, true) => self.queue.push_back(InputEvent::Press(key)),
            (true, false) => self.queue.push_back(InputEvent::Release(key)),
            _ => {}
        }
    }

    /// For when the window loses the focus, and will not hear of releases.
    pub(crate) fn release_all(&mut self) {
        while let Some(&(button, _)) = self.held.first() {
            self.button(button, false);
        }
    }

    pub(crate) fn move_mouse(&mut self, (dx, dy): (f64, f64)) {
        self.motion = [self.motion[0] + dx, self.motion[1] + dy];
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

    /// The events for the next of `ticks_left` ticks that are run together.
    pub(crate) fn for_tick(&mut self, ticks_left: u32) -> Vec<InputEvent> {
        let mut events = Vec::new();
        // A tap shorter than a tick stays down for one, or a game that polls its keys would miss it.
        let ends_tap = |event: &InputEvent, events: &[InputEvent]| matches!(*event, InputEvent::Release(key) if events.contains(&InputEvent::Press(key)));
        while let Some(event) = self.queue.pop_front_if(|event| !ends_tap(event, &events)) {
            events.push(event);
        }
        // Scripts limit and smooth the turn of each tick, so a slow frame's motion is shared out.
        let [dx, dy] = self.motion.map(|counts| counts / f64::from(ticks_left));
        if [dx, dy] != [0.0; 2] {
            self.move_mouse((-dx, -dy));
            events.push(InputEvent::Mouse { dx: dx as f32, dy: dy as f32 });
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use InputEvent::{Mouse, Press, Release};
    use winit::keyboard::KeyCode;

    use super::*;

    fn key(name: &str) -> Key {
        Key::from_name(name).unwrap()
    }

    #[test]
    fn a_tap_lasts_a_tick() {
        let mut input = Input::default();
        [true, true, false].into_iter().for_each(|is_down| input.button(Button::Key(KeyCode::KeyW), is_down));
        assert_eq!(
            [(); 3].map(|()| input.for_tick(1)),
            [vec![Press(key("W"))], vec![Release(key("W"))], vec![]]
        );
    }

    #[test]
    fn shift_is_down_while_either_shift_is() {
        let mut input = Input::default();
        input.button(Button::Key(KeyCode::ShiftLeft), true);
        input.button(Button::Key(KeyCode::ShiftRight), true);
        input.button(Button::Key(KeyCode::ShiftLeft), false);
        assert_eq!([(); 2].map(|()| input.for_tick(1)), [vec![Press(key("Shift"))], vec![]]);
        input.release_all();
        input.button(Button::Key(KeyCode::ShiftRight), false);
        assert_eq!(input.for_tick(1), [Release(key("Shift"))]);
    }

    #[test]
    fn fractions_of_motion_add_up_and_are_shared_between_ticks() {
        let mut input = Input::default();
        (0..6).for_each(|_| input.move_mouse((0.25, -0.125)));
        for ticks_left in [3, 2, 1] {
            assert_eq!(input.for_tick(ticks_left), [Mouse { dx: 0.5, dy: -0.25 }]);
        }
        assert_eq!(input.for_tick(1), []);
        input.scroll(-0.5);
        assert_eq!(input.for_tick(1), []);
        input.scroll(-0.5);
        assert_eq!(input.for_tick(1), [Press(key("MouseWheelDown"))]);
    }
}
