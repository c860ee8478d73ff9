use super::*;
use crate::Home;

const SAMPLE: &str = include_str!("../../samples/settings-1.toml");

fn home_with(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(FILE), bytes).unwrap();
    let home = Home::at(folder.path());
    (folder, home)
}

fn change(home: &Home, old: &Settings, change: impl FnOnce(&mut Settings)) {
    let mut new = old.clone();
    change(&mut new);
    new.save_changes(old, home).unwrap();
}

fn text(home: &Home) -> String {
    std::fs::read_to_string(home.join(FILE)).unwrap()
}

#[test]
fn the_kept_sample_of_version_1_loads_and_comes_back_the_same() {
    let (settings, notes) = Settings::parse(SAMPLE).unwrap();
    let game = settings.chosen();
    assert_eq!(notes, [""; 0]);
    assert_eq!(
        (game.path.unwrap(), game.language.unwrap()),
        ("D:\\Spiele\\Zauberstäbe".into(), "ger".into())
    );
    assert_eq!(
        (game.mods, game.map.unwrap(), &settings.games[1].path),
        (vec!["/mods/a".into()], "Hall".into(), &None)
    );
    let display = settings.display.for_renderer();
    let controls = &settings.controls;
    assert_eq!((display.look, display.quality), (Look::Original, Quality::Medium));
    assert_eq!(
        (display.field_of_view, settings.first_brightness(), display.vsync),
        (100.0, Some(0.6), false)
    );
    assert_eq!((settings.sound.volume, controls.mouse_speed, controls.invert_stick), (0.5, 1.5, true));
    assert_eq!([&controls.keys["W"], &controls.pad[&PadButton::North]], ["MoveForward", "QuickLoad"]);

    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(&folder.path().join("new"));
    assert_eq!(Settings::load(&home), (Settings::default(), vec![]));
    settings.save_changes(&Settings::default(), &home).unwrap();
    assert_eq!(Settings::load(&home), (settings, vec![]));
}

#[test]
fn the_sample_with_every_key_comes_back_the_same() {
    let (settings, notes) = Settings::parse(include_str!("../../samples/settings.toml")).unwrap();
    let game = settings.chosen();
    assert_eq!(
        (game.active_mods().collect(), game.comforts.len(), notes),
        (vec![&PathBuf::from("/mods/b")], 1, vec![])
    );
    let display = settings.display.for_renderer();
    assert_eq!((display.look, display.quality), (Look::Enhanced, Quality::High));
    assert_eq!((settings.window.size, settings.window.position), (Some([1280, 800]), Some([-1200, 40])));
    let (_folder, home) = home_with("");
    settings.save_changes(&Settings::default(), &home).unwrap();
    assert_eq!(Settings::load(&home), (settings, vec![]));
}

#[test]
fn every_encoding_and_line_end_gives_the_same_settings() {
    let clean = Settings::parse(SAMPLE).unwrap();
    let marked = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let files: [Vec<u8>; 4] = [
        SAMPLE.replace('\n', "\r").into(),
        SAMPLE.chars().map(|character| character as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ];
    for bytes in files {
        assert_eq!(Settings::load(&home_with(bytes).1), clean);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_set_aside_whole() {
    for (typed, cause) in [("version = 1\n[sound\n", "line 2: "), ("version = 2", "it is of version 2")] {
        let (_folder, home) = home_with(typed);
        let (settings, notes) = Settings::load(&home);
        assert!(settings == Settings::default() && notes[0].contains(cause), "{notes:?}");
        let aside = std::fs::read_to_string(home.join("settings-set-aside-0001.toml")).unwrap();
        assert_eq!((&*aside, home.join(FILE).exists()), (typed, false));
    }
}

#[test]
fn a_wrong_line_gets_a_note_and_the_others_apply() {
    for (line, note) in [
        (
            "display.fullscreen = true",
            "display.fullscreen does nothing: unknown field `fullscreen`, expected one of `full_screen`",
        ),
        ("sound.Volume = 0.1", "sound.Volume does nothing: unknown field"),
        ("sound.volume = 'loud'", "sound.volume does nothing: invalid type"),
        ("sound.volume = nan", "sound.volume does nothing: it must be from 0 to 1"),
        ("display.field_of_view = nan", "display.field_of_view does nothing: it must be a number"),
        ("display.look = 'new'", "display.look does nothing: unknown variant `new`, expected `original` or"),
        ("dispaly.vsync = false", "dispaly does nothing: unknown field"),
        ("controls.keys.Spcae = 'Jump'", "there is no key Spcae; did you mean Space?"),
        ("controls.keys.K = 'QuikSave'", "unless the game has an alias QuikSave; did you mean QuickSave?"),
        ("controls.pad.Nroth = 'Jump'", "controls.pad.Nroth does nothing: unknown variant"),
        ("[[games]]\npath = 'a'\nlangauge = 'ger'", "games.langauge does nothing"),
    ] {
        let (settings, notes) = Settings::parse(&format!("controls.mouse_speed = 2\n{line}")).unwrap();
        assert!(notes.len() == 1 && notes[0].contains(note), "{notes:?}");
        assert_eq!((settings.controls.mouse_speed, settings.sound.volume), (2.0, 1.0));
    }
}

#[test]
fn a_write_keeps_comments_and_misspelt_lines() {
    let typed = "# mine\r\nversion = 1\r\n[display]\r\nfov = 110\r\n# slow\r\nvsync = true # tears\r\n\r\n\
        # first\r\n[[games]]\r\npath = 'a' # disc\r\n\r\n# second\r\n[[games]]\r\npath = 'b'\r\n";
    let (_folder, home) = home_with(typed);
    change(&home, &Settings::load(&home).0, |settings| settings.display.vsync = false);
    assert_eq!(text(&home), typed.replace("vsync = true", "vsync = false"));

    change(&home, &Settings::load(&home).0, |settings| {
        settings.choose(Some("b".into())).map = Some("Hall".into())
    });
    let games = "\r\n# second\r\n[[games]]\r\npath = 'b'\r\nmap = \"Hall\"\r\n\r\n# first\r\n[[games]]\r\npath = 'a' # disc\r\n";
    assert!(text(&home).ends_with(games), "{}", text(&home));
}

#[test]
fn two_copies_keep_each_other_s_changes() {
    let (_folder, home) = home_with("# none yet\ngames = []\n");
    let at_start = Settings::load(&home).0;
    change(&home, &at_start, |first| {
        first.sound.volume = 0.25;
        first.controls.keys.insert("K".into(), "Jump".into());
        first.choose(Some("a".into()));
    });
    change(&home, &at_start, |second| {
        second.display.msaa ^= true;
        second.controls.keys.insert("L".into(), "Fire".into());
        second.choose(Some("b".into()));
    });
    let (both, notes) = Settings::load(&home);
    assert_eq!((both.sound.volume, both.display.msaa, notes), (0.25, !at_start.display.msaa, vec![]));
    assert_eq!(both.controls.keys.keys().collect::<Vec<_>>(), ["K", "L"]);
    assert!(text(&home).contains("# none yet\n[[games]]"), "{}", text(&home));
    assert_eq!(
        both.games.iter().flat_map(|game| game.path.as_ref()?.to_str()).collect::<Vec<_>>(),
        ["b", "a"]
    );
}

#[test]
fn a_file_that_is_broken_while_the_program_runs_is_not_written_over() {
    let (_folder, home) = home_with("[sound");
    let loud = Settings { sound: Sound { volume: 0.5 }, ..Settings::default() };
    assert!(loud.save_changes(&Settings::default(), &home).unwrap_err().to_string().contains("line 1"));
    assert_eq!(text(&home), "[sound");
}
