//! What a player has chosen, kept in `settings.toml`. A game's own options are kept apart, with its saves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wandwork_engine::Key;

use crate::{Error, Home, PadButton, replace_file};

const FILE: &str = "settings.toml";
const VERSION: u32 = 1;
const LARGEST: u64 = 1 << 20;

/// The launcher's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    version: u32,
    #[serde(default)]
    pub(crate) display: Display,
    #[serde(default)]
    pub(crate) sound: Sound,
    #[serde(default)]
    pub(crate) controls: ControlSettings,
    /// The one chosen last comes first.
    #[serde(default)]
    pub(crate) games: Vec<GameChoice>,
}

/// A game, and how it is to be played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GameChoice {
    /// A folder or a disc image. `None` is the built-in game.
    pub path: Option<PathBuf>,
    /// By default the installed one.
    pub language: Option<String>,
    /// Each hides files of those before it.
    pub mods: Vec<PathBuf>,
    /// By default the game's first.
    pub map: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Display {
    pub(crate) full_screen: bool,
    pub(crate) vsync: bool,
    pub(crate) field_of_view: f64,
    /// The game's own, if absent.
    pub(crate) brightness: Option<f64>,
    pub(crate) anisotropy: u16,
    pub(crate) msaa: bool,
    pub(crate) render_scale: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sound {
    pub(crate) volume: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ControlSettings {
    pub(crate) mouse_speed: f64,
    pub(crate) stick_speed: f64,
    pub(crate) invert_stick: bool,
    pub(crate) pause_without_focus: bool,
    /// What keys do, where that differs from the usual. A value is a hotkey, one of the game's aliases, or a key.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) pad: BTreeMap<PadButton, String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (display, sound, controls, games) = Default::default();
        Self { version: VERSION, display, sound, controls, games }
    }
}

impl Default for Display {
    fn default() -> Self {
        let usual = wandwork_render::Settings::default();
        Self {
            full_screen: false,
            vsync: usual.vsync,
            field_of_view: usual.field_of_view.into(),
            brightness: None,
            anisotropy: usual.anisotropy,
            msaa: usual.msaa,
            render_scale: usual.render_scale.into(),
        }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self { volume: 1.0 }
    }
}

impl Default for ControlSettings {
    fn default() -> Self {
        let (keys, pad) = Default::default();
        Self { mouse_speed: 1.0, stick_speed: 1.0, invert_stick: false, pause_without_focus: true, keys, pad }
    }
}

impl Display {
    pub(crate) fn for_renderer(&self) -> wandwork_render::Settings {
        let mut settings = wandwork_render::Settings::default();
        (settings.vsync, settings.anisotropy, settings.msaa) = (self.vsync, self.anisotropy, self.msaa);
        (settings.field_of_view, settings.render_scale) =
            (self.field_of_view as f32, self.render_scale as f32);
        settings.brightness = self.brightness.map(|brightness| brightness as f32);
        settings
    }
}

impl Settings {
    /// Never fails. A file that cannot be used is set aside, and the text says so.
    pub fn load(home: &Home) -> (Self, Option<String>) {
        let path = home.join(FILE);
        let cause = match Self::read(&path) {
            Ok(settings) => return (settings, None),
            Err(cause) => cause,
        };
        let moved = home.new_file("", "settings-set-aside", "toml").ok().filter(|aside| {
            std::fs::rename(&path, aside).inspect_err(|_| _ = std::fs::remove_file(aside)).is_ok()
        });
        let fate =
            moved.map(|aside| format!("It is kept as {}, and t", aside.display())).unwrap_or("T".into());
        (Self::default(), Some(format!("{}: {cause}. {fate}he usual settings are used", path.display())))
    }

    fn read(path: &Path) -> Result<Self, String> {
        match path.metadata() {
            Err(_) => Ok(Self::default()),
            Ok(file) if !file.is_file() || file.len() > LARGEST => Err("not a file of at most 1 MiB".into()),
            Ok(_) => Self::parse(&std::fs::read_to_string(path).map_err(|cause| cause.to_string())?),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let settings: Self = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
            format!("line {line}: {}", error.message())
        })?;
        if settings.version != VERSION {
            return Err(format!("it is of version {}, and this program reads {VERSION}", settings.version));
        }
        let Self { display, sound, controls, .. } = &settings;
        // The renderer bounds these, but NaN differs from itself and would be saved anew in every frame.
        let of_display = [
            ("field_of_view", display.field_of_view),
            ("brightness", display.brightness.unwrap_or_default()),
            ("render_scale", display.render_scale),
        ];
        if let Some((name, _)) = of_display.iter().find(|(_, value)| value.is_nan()) {
            return Err(format!("{name} must be a number"));
        }
        let numbers = [
            ("volume", sound.volume, 1.0),
            ("mouse_speed", controls.mouse_speed, 10.0),
            ("stick_speed", controls.stick_speed, 10.0),
        ];
        if let Some((name, _, most)) = numbers.iter().find(|(_, value, most)| !(0.0..=*most).contains(value))
        {
            return Err(format!("{name} must be from 0 to {most}"));
        }
        if let Some(name) = controls.keys.keys().find(|name| Key::from_name(name).is_none()) {
            return Err(format!("there is no key {name}"));
        }
        Ok(settings)
    }

    pub(crate) fn save(&self, home: &Home) -> Result<(), Error> {
        let path = home.join(FILE);
        let text =
            toml::to_string(self).map_err(|cause| Error::File(format!("{}: {cause}", path.display())))?;
        replace_file(&path, text.as_bytes())
    }

    /// The game that was chosen last: at first the built-in one.
    pub fn chosen(&self) -> GameChoice {
        self.games.first().cloned().unwrap_or_default()
    }

    /// Makes a game the chosen one, with what was chosen for it before.
    pub(crate) fn choose(&mut self, path: Option<PathBuf>) -> &mut GameChoice {
        let known =
            self.games.iter().position(|game| game.path == path).map(|index| self.games.remove(index));
        self.games.insert_mut(0, known.unwrap_or(GameChoice { path, ..GameChoice::default() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_sample_of_version_1_loads_and_comes_back_the_same() {
        let settings = Settings::parse(include_str!("../samples/settings-1.toml")).unwrap();
        let game = settings.chosen();
        assert_eq!(
            (game.path.unwrap(), game.language.unwrap()),
            ("D:\\Spiele\\Zauberstäbe".into(), "ger".into())
        );
        assert_eq!(
            (game.mods, game.map.unwrap(), &settings.games[1].path),
            (vec!["/mods/a".into()], "Hall".into(), &None)
        );
        let (display, controls) = (settings.display.for_renderer(), &settings.controls);
        assert_eq!((display.field_of_view, display.brightness, display.vsync), (100.0, Some(0.6), false));
        assert_eq!((settings.sound.volume, controls.mouse_speed, controls.invert_stick), (0.5, 1.5, true));
        assert_eq!([&controls.keys["W"], &controls.pad[&PadButton::North]], ["MoveForward", "QuickLoad"]);

        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(&folder.path().join("new"));
        assert_eq!(Settings::load(&home), (Settings::default(), None));
        settings.save(&home).unwrap();
        assert_eq!(Settings::load(&home), (settings, None));
    }

    #[test]
    fn a_bad_file_is_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let cases: [(&[u8], &str); 7] = [
            (b"version = 1\n[sound]\nvolume = 'loud'", "line 3: invalid type"),
            (b"version = 2", "it is of version 2"),
            (b"version = 1\nsound.volume = nan", "volume must be from 0 to 1"),
            (b"version = 1\ndisplay.field_of_view = nan", "field_of_view must be a number"),
            (b"version = 1\ncontrols.keys.Wobble = 'Jump'", "there is no key Wobble"),
            (b"\xff\xfe", "UTF-8"),
            (b"", "missing field `version`"),
        ];
        for ((bytes, cause), number) in cases.into_iter().zip(1..) {
            std::fs::write(home.join(FILE), bytes).unwrap();
            let (settings, message) = Settings::load(&home);
            let (message, aside) = (message.unwrap(), format!("settings-set-aside-{number:04}.toml"));
            assert!(
                settings == Settings::default() && message.contains(cause) && message.contains(&aside),
                "{message}"
            );
            assert_eq!(
                (std::fs::read(home.join(aside)).unwrap(), home.join(FILE).exists()),
                (bytes.to_vec(), false)
            );
        }
    }
}
