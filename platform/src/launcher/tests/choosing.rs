//! From the first start to a game, and a game's options.

use winit::keyboard::KeyCode;

use super::*;

#[track_caller]
fn assert_starts_the_copy(harness: &mut Harness, most_choices: usize) {
    harness.read();
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::NewGame)));
    assert_eq!(harness.launcher.settings.chosen().path, Some(harness.path("Wizards")));
    assert!(harness.choices <= most_choices);
}

#[test]
fn a_copy_that_is_found_is_one_choice_away() {
    for device in [Device::Mouse, Device::Pad] {
        let mut harness = Harness::first_start(device);
        while harness.launcher.games.is_searching {
            harness.read();
        }
        let candidates = ["Extras", "Wizards", "Wizards/System"].map(|name| harness.path(name));
        harness.launcher.system.candidates = Arc::new(move || candidates.to_vec());
        harness.launcher.enter(Settings::default(), false);
        harness.expect("Wandwork plays Wizard School from your own copy");
        harness.expect("Play Wizard School");
        harness.press("Play Wizard School");
        assert_starts_the_copy(&mut harness, 1);
    }
}

#[test]
fn any_other_copy_is_three_choices_away() {
    for device in [Device::Mouse, Device::Pad] {
        let mut harness = Harness::first_start(device);
        harness.press_all(&["Play your own copy", "Look in Downloads", "Wizards"]);
        assert_starts_the_copy(&mut harness, 3);
    }
    // Here the third choice is the one in the system's dialog.
    let mut harness = Harness::first_start(Device::Mouse);
    harness.press_all(&["Play your own copy", "Choose a disc image, a zip or the game's program…"]);
    assert_starts_the_copy(&mut harness, 2);
}

#[test]
fn a_dropped_or_typed_path_is_played_if_it_is_a_game() {
    let mut harness = Harness::first_start(Device::Pad);
    harness.launcher.take_dropped(&harness.path("Extras"));
    harness.expect("That is no game");
    assert_eq!(harness.launcher.settings, Settings::default());
    harness.launcher.take_dropped(&harness.path("Wizards/System"));
    assert_starts_the_copy(&mut harness, 0);

    let mut harness = Harness::first_start(Device::Pad);
    harness.press("Play your own copy");
    harness.launcher.key(KeyCode::KeyA, &format!(" \"{}\" ", harness.path("Wizards").display()), false);
    harness.launcher.key(KeyCode::Enter, "", false);
    assert_starts_the_copy(&mut harness, 1);
}

#[test]
fn the_question_is_asked_once_and_then_each_game_has_a_card() {
    let mut harness = Harness::first_start(Device::Mouse);
    harness.press("Play the built-in game");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::NewGame)));
    assert!(harness.launcher.start(&StartPoint::NewGame).is_none());
    harness.launcher.enter(harness.launcher.settings.clone(), false);
    for text in ["It would not start", "Continues in The Hall, today", "Examined with 0 mods"] {
        harness.expect(text);
    }
    assert!(!harness.shows("objects 4106"));
    harness.press("Continue");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::Latest)));
    harness.press_all(&["Options", "Its files"]);
    harness.expect("objects 4106");
}

#[test]
fn a_game_that_has_gone_says_so_and_can_be_forgotten() {
    let mut harness = Harness::later(Device::Pad, false);
    harness.press_all(&["Add a game", "Look in Downloads", "Wizards"]);
    harness.expect("Wizard School");
    std::fs::rename(harness.path("Wizards"), harness.path("Moved")).unwrap();
    harness.launcher.enter(harness.launcher.settings.clone(), false);
    harness.expect("It is no longer where it was");
    harness.tap(PadButton::Down);
    harness.press_all(&["Options", "Forget this game"]);
    assert_eq!(harness.launcher.settings.games, [GameChoice::default()]);
}

#[test]
fn a_gamepad_alone_sets_a_games_options() {
    let mut harness = Harness::later(Device::Pad, false);
    harness.press_all(&["Options", "Language", "Comforts", "Fewer flashes", "Back", "Mods"]);
    for name in ["Extras", "More"] {
        harness.press_all(&["Add a mod…", "Look in Downloads", name, "Use this folder"]);
    }
    harness.find("More");
    harness.press_all(&["Up", "On", "Back"]);
    harness.expect("Examined with 1 mods");
    harness.press_all(&["Try a level", "Map37"]);
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::Map("Map37".into()))));
    let expected = GameChoice {
        path: None,
        language: Some("ger".into()),
        mods: vec![harness.path("More"), harness.path("Extras")],
        mods_off: vec![harness.path("More")],
        comforts: vec!["calm".into()],
        map: None,
    };
    assert_eq!(harness.launcher.settings.chosen(), expected);
}

#[test]
fn a_gamepad_picks_any_moment_of_any_line() {
    let mut harness = Harness::later(Device::Pad, false);
    harness.press_all(&["Options", "Go back to a moment"]);
    harness.expect("Level 0 of slot 2");
    harness.tap(PadButton::Right);
    harness.press("Continue this slot");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::Slot(1))));
    harness.press("Level 27 of slot 1");
    assert_eq!(
        harness.launcher.take_action(),
        Some(LauncherAction::Start(StartPoint::Moment("1-27".into())))
    );
}
