//! The pages for keys and the gamepad's buttons.
//!
//! A key for one of the game's actions goes into the game's own bindings. Only Wandwork's hotkeys go into its settings.

use wandwork_engine::{GameSetting, Key};

use super::{Launcher, Page, Row, cycle};
use crate::controls::{DEFAULT_PAD_BINDINGS, Hotkey, bindable_targets, has_alias, key_label, target_label};

const ACTIONS: [&str; 10] = [
    "MoveForward",
    "MoveBackward",
    "TurnLeft",
    "TurnRight",
    "StrafeLeft",
    "StrafeRight",
    "Jump",
    "AltFire",
    "Fire",
    "Walking",
];
const WASD: [(&str, &str); 4] =
    [("W", "MoveForward"), ("S", "MoveBackward"), ("A", "StrafeLeft"), ("D", "StrafeRight")];
/// With W, A, S and D for moving, what the game had on the first key of each pair goes to the second.
const DISPLACED: [(&str, &str); 2] = [("A", "E"), ("Z", "Q")];
/// The hotkey that leads here. It must keep a key and a button, or a mistake could never be undone.
const WAY_BACK: &str = "Launcher";
/// Menus cannot be worked without these, so no hotkey may take them.
const MENU_KEYS: [&str; 7] = ["LeftMouse", "Enter", "Escape", "Up", "Down", "Left", "Right"];

fn all_keys() -> impl Iterator<Item = Key> {
    (0..=u8::MAX).map(Key::from_code)
}

impl Launcher {
    /// What a key does in play: a hotkey's name, or the game's commands.
    fn commands_of(&self, key: Key) -> &str {
        let target = self.settings.controls.key_target(key);
        Key::from_name(target)
            .map_or(target, |sent| self.game_setting(GameSetting::Binding(sent)).unwrap_or_default())
    }

    fn keys_of(&self, target: &str) -> Vec<Key> {
        all_keys().filter(|&key| has_alias(self.commands_of(key), target)).collect()
    }

    /// What a key does, in a player's words.
    pub(super) fn use_of(&self, key: Key) -> String {
        let commands = self.commands_of(key);
        let known = ACTIONS.into_iter().chain(Hotkey::names()).find(|target| has_alias(commands, target));
        known.map_or(commands.to_owned(), target_label)
    }

    pub(super) fn key_rows(&self) -> Vec<Row> {
        let row = |target: &'static str| {
            let keys: Vec<String> = self.keys_of(target).iter().map(|key| key_label(key.name())).collect();
            Row::link(
                &target_label(target),
                if keys.is_empty() { "No key".to_owned() } else { keys.join(", ") },
                Page::KeyFor(target),
            )
        };
        let mut rows = Vec::new();
        if self.description().is_some() {
            if !WASD.iter().all(|&(name, action)| self.keys_of(action).iter().any(|key| key.name() == name)) {
                let preset = Row::button("Move with W, A, S and D", "", Self::use_wasd);
                rows.push(preset.help("What the game has on A goes to E, and what it has on Z goes to Q."));
            }
            rows.extend(
                ACTIONS
                    .map(|action| row(action).help("These are the game's own keys, as in its options menu.")),
            );
        }
        rows.extend(
            Hotkey::names().map(|hotkey| row(hotkey).help("This is Wandwork's own key, in every game.")),
        );
        rows.push(Row::button("Reset all keys", "", |launcher| {
            launcher.settings.controls.keys.clear();
            launcher.reset_game_settings(|setting| matches!(setting, GameSetting::Binding(_)));
        }));
        rows
    }

    fn use_wasd(&mut self) {
        for (from, to) in
            DISPLACED.into_iter().filter_map(|(from, to)| Key::from_name(from).zip(Key::from_name(to)))
        {
            let commands = self.game_setting(GameSetting::Binding(from)).unwrap_or_default().to_owned();
            if !commands.is_empty() && !WASD.iter().any(|(_, action)| has_alias(&commands, action)) {
                self.set_game_setting(GameSetting::Binding(to), commands);
            }
        }
        for (key, action) in
            WASD.into_iter().filter_map(|(name, action)| Some((Key::from_name(name)?, action)))
        {
            if !self.is_only_way_back(key) {
                self.assign(key, action);
            }
        }
    }

    pub(super) fn key_for_rows(&self, target: &'static str) -> Vec<Row> {
        let keys = self.keys_of(target);
        let mut rows = Vec::new();
        // A click is how the rows are worked, so that button has a row and is never taken as it is pressed.
        if let Some(key) =
            Key::from_name("LeftMouse").filter(|key| Hotkey::named(target).is_none() && !keys.contains(key))
        {
            rows.push(Row::button("Use the left mouse button", "", move |launcher| launcher.offer_key(key)));
        }
        for key in keys.into_iter().filter(|&key| !self.is_only_way_back(key)) {
            rows.push(Row::button(format!("Take {} off it", key_label(key.name())), "", move |launcher| {
                launcher.unbind(key);
                launcher.back();
            }));
        }
        rows
    }

    fn is_only_way_back(&self, key: Key) -> bool {
        self.keys_of(WAY_BACK) == [key]
    }

    /// Takes the key that was pressed for the target that the page waits for.
    pub(super) fn offer_key(&mut self, key: Key) {
        let Page::KeyFor(target) = *self.page() else { return };
        let (label, commands) = (key_label(key.name()), self.commands_of(key));
        if has_alias(commands, target) {
            self.back();
        } else if Hotkey::named(target).is_some() && MENU_KEYS.contains(&key.name()) {
            self.show_notice(format!("Menus need {label}. Press another key."));
        } else if self.is_only_way_back(key) {
            self.show_notice(format!(
                "{label} opens this menu, which must keep a key. Give it another one first."
            ));
        } else if commands.is_empty() {
            self.assign(key, target);
            self.back();
        } else {
            self.pages.pop();
            self.open_page(Page::Clash(target, key));
        }
    }

    pub(super) fn clash_rows(&self, target: &'static str, key: Key) -> Vec<Row> {
        vec![
            Row::button(format!("Leave it for {}", self.use_of(key)), "", Self::back),
            Row::button(format!("Use it for {} instead", target_label(target)), "", move |launcher| {
                launcher.assign(key, target);
                launcher.back();
            }),
        ]
    }

    /// Gives a key to a target. A hotkey has one key, and one of the game's actions may have several.
    fn assign(&mut self, key: Key, target: &str) {
        if Hotkey::named(target).is_some() {
            for old in self.keys_of(target) {
                self.set_key_target(old, old.name());
            }
            return self.set_key_target(key, target);
        }
        // A game may put more on a key than the action, such as steering a broom. The new key gets all of that.
        let mut bindings = all_keys().filter_map(|key| self.game_setting(GameSetting::Binding(key)));
        let commands = bindings.find(|commands| has_alias(commands, target)).unwrap_or(target).to_owned();
        self.set_key_target(key, key.name());
        self.set_game_setting(GameSetting::Binding(key), commands);
    }

    fn unbind(&mut self, key: Key) {
        if self.settings.controls.key_target(key) == key.name() {
            self.set_game_setting(GameSetting::Binding(key), String::new());
        } else {
            self.set_key_target(key, key.name());
        }
    }

    /// Sets a key's target in Wandwork's settings, which list only those that differ from the default.
    fn set_key_target(&mut self, key: Key, target: &str) {
        let controls = &mut self.settings.controls;
        controls.keys.retain(|name, _| !name.eq_ignore_ascii_case(key.name()));
        if controls.key_target(key) != target {
            controls.keys.insert(key.name().to_owned(), target.to_owned());
        }
    }

    pub(super) fn pad_rows(&self) -> Vec<Row> {
        let rows = DEFAULT_PAD_BINDINGS.map(|(button, default)| {
            let target = self.settings.controls.pad_target(button).to_owned();
            let label = button.label(self.pad_family.unwrap_or_default());
            Row::dial(label, target_label(&target), move |launcher, by| {
                if launcher.settings.controls.buttons_for(WAY_BACK) == [button] {
                    return launcher.show_notice(format!(
                        "{label} opens this menu, which must keep a button. Give it another one first."
                    ));
                }
                let mut targets: Vec<_> = bindable_targets().chain([""]).map(str::to_owned).collect();
                if !targets.iter().any(|target| target == default) {
                    targets.push(default.to_owned());
                }
                if let Some(new) = cycle(&targets, &target, by) {
                    launcher.settings.controls.pad.insert(button, new);
                }
            })
        });
        let reset = Row::button("Reset all buttons", "", |launcher| launcher.settings.controls.pad.clear());
        rows.into_iter().chain([reset]).collect()
    }
}
