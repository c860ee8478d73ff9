//! Travel from one level to the next.

use wandwork_engine::{InputEvent, Key};

use super::{House, STEP, options};

#[test]
fn a_requested_map_loads_after_the_tick_and_can_restart() {
    let mut house = House::new();
    house.run("set Player.Beans 7");
    house.call("Leave ROOM_b.unr True");
    assert_eq!(house.map(), "Room_A");
    assert_eq!([house.ticks(1).map(), house.show("Player.Beans Level.TimeSeconds")], ["Room_B", "7 0"]);
    assert_eq!([house.show("Level.LevelEnterText"), house.desk("Title")], ["ROOM_b.unr"; 2]);
    house.ticks(10).run("set Player.Beans 9");
    house.call("Leave ?Restart False");
    assert_eq!([house.ticks(1).map(), house.show("Player.Beans Level.TimeSeconds")], ["Room_B", "7 0"]);
    assert_eq!([house.call("Address"), house.desk("LevelChanges")], ["ROOM_b.unr?Name=Guest", "2"]);
}

#[test]
fn the_countdown_runs_in_real_time_and_in_a_pause() {
    let mut house = House::new();
    house.call("Leave Room_B?Mood=Good False");
    for line in ["set Level.NextSwitchCountdown 0.25", "set Level.TimeDilation 0.1", "set Level.Pauser Menu"]
    {
        house.run(line);
    }
    assert_eq!([house.ticks(15).map(), house.ticks(1).map()], ["Room_A", "Room_B"]);
    house.call("ClientTravel Room_A/Gate TRAVEL_Relative False");
    assert_eq!(house.ticks(1).call("Address"), "Room_A?Name=Guest?Mood=Good#Gate");
    house.call("ClientTravel Room_B TRAVEL_Absolute False");
    assert_eq!(house.ticks(1).call("Address"), "Room_B?Name=Guest");
}

#[test]
fn the_console_and_what_it_holds_outlive_levels_and_collections() {
    let mut house = House::new();
    for line in ["Scribble", "Mask True", "SetDefault 4", "Run Sulk", "Leave Room_B False"] {
        house.call(line);
    }
    house.ticks(1).call("Churn");
    house.ticks(1).call("Leave Room_A False");
    assert_eq!([house.ticks(2).call("DeskNote"), house.desk("Held")], ["loose True Second", "Guest'Guest0'"]);
    assert!(house.desk("Order").starts_with("Sulk "), "it keeps its state");
    house.call("Tile 8 8");
    assert!(house.tiles()[0].masked);
    assert_eq!([house.show("Dozer.Scratch"), house.call("Entry")], ["4", "Entry"]);
}

#[test]
fn travel_variables_and_items_reach_a_pawn_that_the_map_holds() {
    let mut house = House::new();
    for line in
        ["set Player.Cards[2] (Id=5,bHas=True,Names[1]=\"Owl\")", "set Player.Stay 1", "call Player.Pack"]
    {
        house.run(line);
    }
    house.call("Leave Room_B True");
    assert_eq!(house.ticks(1).show("Guest.Name Player.Stay"), "Visitor0 0");
    assert_eq!(house.show("Player.Cards[2].Id Player.Cards[2].bHas Player.Cards[2].Names[1]"), "5 True Owl");
    // The items are spawned in the order of the inventory chain, which starts with the item that was given last.
    assert_eq!(house.show("Stick.Charge Stick.Dents Stick.State"), "2 1 0 0 Carried Carried");
    let [first, second] = ["Stick'Room_B.Stick0'", "Stick'Room_B.Stick1'"];
    assert_eq!(house.show("Player.Inventory Stick.Twin"), format!("{first} {second} None"));
}

#[test]
fn the_picture_fades_with_no_level_tick_and_then_a_loading_screen_stays_up() {
    let mut house = House::new();
    for line in ["Tell FadeoutTime 0.5", "Tell bLesson True", "Leave Room_B False"] {
        house.call(line);
    }
    house.run("set Player.FlashFog.W 1");
    assert_eq!(
        [house.ticks(16).show("Dozer.Ticks Player.FlashFog.W"), house.desk("Ticks")],
        ["2 0.500000", "17"]
    );
    assert_eq!([house.ticks(15).map(), house.ticks(1).map()], ["Room_A", "Room_B"]);
    // The loading screen stays for 0.75 s, which is 48 ticks.
    assert!(house.ticks(48).0.frame().hides_world && house.tiles().len() == 1);
    assert_eq!(house.desk("Ticks"), "33");
    assert!(!house.ticks(1).0.frame().hides_world);
}

#[test]
fn each_level_starts_with_long_ticks_and_draws_nothing_before_them() {
    let mut options = options(None);
    options.long_first_ticks = true;
    let mut house = House::with(&options);
    house.ticks(9).call("Leave Room_B False");
    assert_eq!([house.ticks(1).desk("Ticks"), house.show("Player.myHUD")], ["11", "None"]);
    let seconds = |house: &mut House| house.show("Level.TimeSeconds").parse::<f32>().unwrap();
    assert!((seconds(house.ticks(3)) - 0.3).abs() < 1e-4);
    assert!((seconds(house.ticks(4)) - (0.3 + 4.0 * STEP)).abs() < 1e-4);
}

#[test]
fn a_key_that_is_down_stays_down_in_the_next_level() {
    let mut house = House::new();
    house.0.input(InputEvent::Press(Key::from_name("Shift").unwrap()));
    house.call("Leave Room_B False");
    assert_eq!(house.ticks(2).show("Player.bRun"), "1");
    house.0.input(InputEvent::Release(Key::from_name("Shift").unwrap()));
    assert_eq!(house.ticks(1).show("Player.bRun"), "0");
}

#[test]
fn a_map_that_is_absent_or_outside_the_install_leaves_the_level_playing() {
    let outside = tempfile::tempdir().unwrap();
    let file = outside.path().join("Elsewhere.unr");
    std::fs::write(&file, super::map("Elsewhere").build(&super::install()).unwrap()).unwrap();
    let mut house = House::new();
    for url in ["Cellar", "../../Cellar", file.to_str().unwrap()] {
        house.run(&format!("set Level.NextURL {url}"));
        house.ticks(2);
        assert_eq!([house.show("Level.NextURL"), house.map()], ["", "Room_A"], "{url}");
        assert!(house.said().contains("the game has no map"), "{url}");
    }
    assert_eq!(house.show("Dozer.Ticks"), "7");
}

#[test]
fn actors_that_the_console_reaches_outlive_their_level() {
    let mut house = House::new();
    house.call("HireNarrator");
    house.call("Leave Room_B False");
    // Garbage collection must not free an object that only a carried actor's `Owner` refers to.
    house.ticks(1).call("Churn");
    house.ticks(1).call("Churn");
    house.ticks(1).run("SaveGame 1");
    house.run("open save1.usa");
    assert_eq!(house.ticks(2).call("Story"), "Once upon a time 70");
    assert!(house.0.watch("Narrator.Line").is_err(), "they are in no level");

    let snapshot = house.0.snapshot().unwrap();
    house.0.restore("snapshot", snapshot).unwrap();
    assert_eq!(house.ticks(1).call("Story"), "Once upon a time 70");
}

#[test]
fn a_restart_brings_back_what_the_level_was_entered_with_even_from_a_save() {
    let mut house = House::new();
    for line in ["set Player.Beans 7", "call Player.Pack", "call Player.Leave Room_B True"] {
        house.run(line);
    }
    for line in ["set Player.Beans 9", "set Stick.Charge 0", "SaveGame 1", "open save1.usa"] {
        house.ticks(1).run(line);
    }
    for _ in 0..2 {
        house.ticks(2).call("ClientTravel ?restart TRAVEL_Relative False");
        assert_eq!(house.ticks(1).show("Player.Beans Stick.Charge"), "7 2 1");
    }
    house.call("Leave Room_B False");
    assert_eq!(house.ticks(1).show("Player.Beans"), "0");
}

#[test]
fn no_script_hears_of_input_during_a_load() {
    let mut house = House::new();
    for line in ["Tell FadeoutTime 0.5", "Tell bLesson True", "Leave Room_B False"] {
        house.call(line);
    }
    house.run("set Player.FlashFog.W 1");
    let press = |house: &mut House, key| house.0.input(InputEvent::Press(Key::from_name(key).unwrap()));
    press(house.ticks(5), "Enter");
    press(house.ticks(40), "Shift");
    assert_eq!([house.ticks(1).map(), house.desk("Presses")], ["Room_B", "0"]);
    // A key that went down during the load counts once the level plays.
    assert_eq!(house.ticks(48).show("Player.bRun"), "1");
    press(&mut house, "Space");
    assert_eq!(house.ticks(1).desk("Presses"), "1");
}

#[test]
fn the_next_level_fades_in_over_the_consoles_time() {
    let mut house = House::new();
    house.call("Tell FadeinTime 2");
    house.call("Leave Room_B False");
    // Script's own fade is over after a quarter of a second.
    let brightness = [1, 64, 64].map(|ticks| house.ticks(ticks).0.frame().flash.scale);
    assert_eq!(brightness, [0.0, 0.5, 1.0]);
}

#[test]
fn entrys_clock_runs_through_pauses_and_levels() {
    let mut house = House::new();
    house.run("set Level.Pauser Menu");
    assert_eq!(house.ticks(9).call("EntryTime"), "10");
    house.call("Leave Room_B False");
    assert_eq!(house.ticks(6).call("EntryTime"), "16");
}
