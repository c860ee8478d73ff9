//! A game's own settings, changed while it runs and while it does not.

use std::sync::Arc;

use wandwork_engine::{Game, GameSetting, GameSettings, Key, Options};
use wandwork_package::Install;

#[test]
fn a_setting_is_the_same_whether_the_game_or_the_launcher_changes_it() {
    let install = Arc::new(Install::from_files(wandwork_demo::files()));
    let changes = [
        (GameSetting::Brightness, "0.55", "get ini:Engine.Engine.ViewportManager Brightness"),
        (GameSetting::MusicVolume, "17", "get ini:Engine.Engine.AudioDevice MusicVolume"),
        (GameSetting::SoundVolume, "34", "get ini:Engine.Engine.AudioDevice SoundVolume"),
        (GameSetting::MouseSensitivity, "6.500000", "get Engine.PlayerPawn MouseSensitivity"),
        (GameSetting::InvertMouse, "True", "get Engine.PlayerPawn bInvertMouse"),
        (GameSetting::Binding(Key::from_name("J").unwrap()), "Jump", "keybinding J"),
    ];
    let [outside, inside] = [0; 2].map(|_| tempfile::tempdir().unwrap());
    let start = |folder: &tempfile::TempDir| {
        let mut options = Options::default();
        options.user_folder = Some(folder.path().to_owned());
        Game::start(install.clone(), &options).unwrap()
    };
    let open = |folder: &tempfile::TempDir| GameSettings::open(install.clone(), Some(folder.path())).unwrap();
    assert!(!open(&outside).is_changed(GameSetting::Brightness));
    open(&outside).change(&changes.map(|(setting, value, _)| (setting, value.to_owned()))).unwrap();
    let (mut later, mut running) = (start(&outside), start(&inside));
    for (setting, value, question) in changes {
        assert_eq!(later.command(question).unwrap(), value);
        running.command(&setting.command(value)).unwrap();
        assert_eq!((open(&inside).get(setting), open(&inside).is_changed(setting)), (value.to_owned(), true));
    }
    for game in [&mut later, &mut running] {
        assert_eq!(game.watch("Player.MouseSensitivity").unwrap()[0].1, "6.500000");
        assert_eq!(game.frame().brightness, 0.55);
    }
}
