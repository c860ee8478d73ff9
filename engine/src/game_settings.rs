//! The settings on a game's own options pages, read and changed while the game is not running.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use wandwork_package::Install;
use wandwork_script::Vm;

use crate::engine::Engine;
use crate::error::Error;
use crate::input::Key;
use crate::state::SettingsFile;

/// A setting that every game of this engine keeps in the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum GameSetting {
    /// From 0.1 to 1. Colours are unchanged at 0.4.
    Brightness,
    /// From 0 to 255.
    MusicVolume,
    /// From 0 to 255.
    SoundVolume,
    /// A factor, which is usually 3.
    MouseSensitivity,
    /// `True` or `False`.
    InvertMouse,
    /// A key's commands, with `|` between them.
    Binding(Key),
}

impl GameSetting {
    /// Every setting, with the binding of every key.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Brightness, Self::MusicVolume, Self::SoundVolume, Self::MouseSensitivity, Self::InvertMouse]
            .into_iter()
            .chain(Key::all().map(Self::Binding))
    }

    /// The console command that gives the setting a value in a running game.
    pub fn command(self, value: impl fmt::Display) -> String {
        match self.place() {
            (Section::Device(device), key) => format!("set ini:Engine.Engine.{device} {key} {value}"),
            (Section::Pawn, key) => format!("set {PAWN} {key} {value}"),
            (Section::Input, key) => format!("set Input {key} {value}"),
        }
    }

    fn place(self) -> (Section, &'static str) {
        match self {
            Self::Brightness => (Section::Device("ViewportManager"), "Brightness"),
            Self::MusicVolume => (Section::Device("AudioDevice"), "MusicVolume"),
            Self::SoundVolume => (Section::Device("AudioDevice"), "SoundVolume"),
            Self::MouseSensitivity => (Section::Pawn, "MouseSensitivity"),
            Self::InvertMouse => (Section::Pawn, "bInvertMouse"),
            Self::Binding(key) => (Section::Input, key.name()),
        }
    }

    /// What applies when no ini has the key.
    fn fallback(self) -> &'static str {
        match self {
            Self::Brightness => "0.4",
            Self::MusicVolume => "160",
            Self::SoundVolume => "200",
            Self::MouseSensitivity => "3",
            Self::InvertMouse => "False",
            Self::Binding(_) => "",
        }
    }
}

const PAWN: &str = "Engine.PlayerPawn";

enum Section {
    /// The section that this key of `Engine.Engine` names.
    Device(&'static str),
    Pawn,
    Input,
}

/// A game's ini files, with a player's changes from `Game.ini`.
pub struct GameSettings {
    vm: Vm,
    file: SettingsFile,
}

impl GameSettings {
    /// Reads the settings. With no `user_folder` they are those that the game ships with.
    pub fn open(install: Arc<Install>, user_folder: Option<&Path>) -> Result<Self, Error> {
        let (file, changes, _) = SettingsFile::read(user_folder.map(Path::to_owned).as_ref(), &install);
        let mut vm = Vm::new::<Engine>(install)?;
        vm.adopt_setting_changes(changes);
        Ok(Self { vm, file })
    }

    /// The setting's value, as an ini file has it.
    pub fn get(&mut self, setting: GameSetting) -> String {
        let (file, section, key) = self.locate(setting);
        self.vm.settings(file).get(&section, key).map_or(setting.fallback(), str::trim).to_owned()
    }

    /// Whether the player has ever changed the setting.
    pub fn is_changed(&mut self, setting: GameSetting) -> bool {
        let (_, section, key) = self.locate(setting);
        let mut changed = self.vm.setting_changes().0.entries();
        changed.any(|([_, other_section, other_key], _)| {
            other_section.eq_ignore_ascii_case(&section) && other_key.eq_ignore_ascii_case(key)
        })
    }

    /// Changes some settings, and writes `Game.ini`.
    pub fn change(&mut self, changes: &[(GameSetting, String)]) -> Result<(), Error> {
        for (setting, value) in changes {
            let (file, section, key) = self.locate(*setting);
            self.vm.change_setting(file, &section, key, [value.clone()]);
        }
        Ok(self.file.write(self.vm.setting_changes().0)?)
    }

    /// A setting's file, section and key.
    fn locate(&mut self, setting: GameSetting) -> (&'static str, String, &'static str) {
        match setting.place() {
            (Section::Device(device), key) => {
                let section = self.vm.settings("System").get("Engine.Engine", device).unwrap_or_default();
                ("System", section.trim().to_owned(), key)
            }
            (Section::Pawn, key) => ("User", PAWN.to_owned(), key),
            (Section::Input, key) => ("User", "Engine.Input".to_owned(), key),
        }
    }
}
