//! Rewinding and undoing, in a game small enough that the exact results can be stated.

use wandwork_engine::{Game, InputEvent, Key, Occasion, Replay};

use super::{House, STEP, install, options};

impl House {
    fn with_history(folder: Option<&std::path::Path>) -> Self {
        let mut house = Self::with(&options(folder));
        house.0.watch_for_moments();
        house
    }

    fn beans(&mut self, count: u32) -> &mut Self {
        self.run(&format!("set Player.Beans {count}"));
        self
    }

    /// Plays a recording to its end, in a game with no files.
    fn replayed(mut replay: Replay, snapshot: Option<Vec<u8>>) -> u64 {
        let mut game = snapshot
            .map_or_else(|| replay.start(install()), |snapshot| replay.resume(install(), snapshot))
            .unwrap();
        while let Some(seconds) = replay.feed(&mut game).unwrap() {
            game.tick(seconds);
        }
        game.state_hash()
    }
}

#[test]
fn five_minutes_are_kept_and_not_much_more() {
    let mut house = House::with_history(None);
    house.ticks(64 * 320).run("rewind 300");
    assert_eq!(house.show("Level.TimeSeconds"), format!("{:.6}", 20.0 + STEP));
    house.run("rewind 1e9");
    let left: f32 = house.show("Level.TimeSeconds").parse().unwrap();
    assert!((18.0..20.1).contains(&left), "{left}");
}

#[test]
fn a_rewind_and_a_quick_load_are_undone_in_turn() {
    let mut house = House::with_history(None);
    let snapshot = house.beans(1).ticks(64).0.snapshot().unwrap();
    let before_load = house.beans(2).ticks(64).0.state_hash();
    house.0.restore("Quick", snapshot).unwrap();
    let before_rewind = house.ticks(32).beans(3).ticks(32).0.state_hash();
    house.run("rewind 1.5");
    assert_eq!(house.show("Player.Beans"), "2", "it goes back through the load");
    for hash in [before_rewind, before_load] {
        house.ticks(5).run("undo");
        assert_eq!(house.0.state_hash(), hash);
    }
    house.said();
    house.run("undo");
    assert_eq!(house.said(), "note: there is nothing to undo\n");
}

#[test]
fn keys_and_settings_stay_as_they_are_now() {
    let (folder, shift) = (tempfile::tempdir().unwrap(), Key::from_name("Shift").unwrap());
    let mut house = House::with_history(Some(folder.path()));
    house.0.input(InputEvent::Press(shift));
    house.ticks(64).0.input(InputEvent::Release(shift));
    house.run("set Input Q Jump");
    house.ticks(32).0.rewind(64).unwrap();
    assert_eq!(
        [house.show("Player.bRun"), house.ticks(1).show("Player.bRun"), house.run("keybinding Q")],
        ["1", "0", "Jump"]
    );

    house.ticks(10).0.input(InputEvent::Press(shift));
    house.ticks(1).0.rewind(5).unwrap();
    assert_eq!(house.ticks(1).show("Player.bRun"), "1");
}

#[test]
fn a_rewound_game_finds_its_slots_as_they_were_and_their_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with_history(Some(folder.path()));
    for beans in 1..=3 {
        house.beans(beans).run("SaveGame 0");
        house.ticks(100);
    }
    house.0.rewind(250).unwrap();
    assert_eq!(house.beans(9).load(0).show("Player.Beans"), "1");
    assert_eq!(House::with(&options(Some(folder.path()))).load(0).show("Player.Beans"), "3");
    house.0.undo().unwrap();
    assert_eq!(house.beans(9).load(0).show("Player.Beans"), "3");
}

#[test]
fn a_recording_with_rewinds_plays_exactly() {
    let mut house = House(Game::start(install(), &options(None)).unwrap());
    house.0.keep_history();
    house.0.start_recording().unwrap();
    house.ticks(70).call("Breed");
    house.ticks(70).0.input(InputEvent::Command("rewind 1.5".into()));
    house.ticks(70).call("Leave Room_B True");
    house.ticks(70).0.rewind(75).unwrap();
    house.ticks(70).0.undo().unwrap();
    assert_eq!(house.ticks(9).map(), "Room_B");
    let replay = Replay::parse("run", house.0.finish_recording().as_bytes()).unwrap();
    assert_eq!(House::replayed(replay, None), house.0.state_hash());
}

#[test]
fn recent_play_needs_no_file_even_if_its_slot_was_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    House::with(&options(Some(folder.path()))).beans(4).run("SaveGame 0");
    let mut house = House::with_history(Some(folder.path()));
    house.ticks(70).load(0).ticks(70).call("Breed");
    house.ticks(70).0.rewind(100).unwrap();
    house.run("set Player.Stay 9");
    house.run("SaveGame 0");
    let (snapshot, text) = house.ticks(70).0.recent_play().unwrap();
    assert!(text.matches(" hash ").count() > 2, "{text}");
    let replay = Replay::parse("report", text.as_bytes()).unwrap();
    assert_eq!(House::replayed(replay, Some(snapshot.to_bytes())), house.0.state_hash());
}

#[test]
fn looking_back_gives_each_earlier_frame_and_changes_nothing() {
    let mut house = House::with_history(None);
    let hash = house.ticks(200).0.state_hash();
    let (mut times, mut ticks_ago) = (Vec::new(), 0);
    while let glimpses @ [oldest, ..] = &house.0.look_back(ticks_ago, 1).unwrap()[..] {
        times.extend(
            glimpses.iter().rev().map(|glimpse| glimpse.picture.frame.time + glimpse.seconds_ago as f32),
        );
        ticks_ago = oldest.ticks_ago;
    }
    // There is a frame for every tick except the present one and the four keyframes.
    assert_eq!((times, house.0.state_hash()), (vec![201.0 * STEP; 196], hash));
}

#[test]
fn the_moment_of_leaving_a_level_stays_in_it() {
    let mut house = House::with_history(None);
    house.ticks(10).0.take_moments();
    house.call("Tell FadeoutTime 0.5");
    house.run("set Player.FlashFog.W 1");
    house.beans(5).ticks(1).call("Leave Room_B True");
    let in_fade = house.ticks(10).0.moment().unwrap();
    let taken = house.ticks(100).0.take_moments();
    let kinds: Vec<_> = taken.iter().map(|(occasion, moment)| (*occasion, &*moment.map)).collect();
    assert_eq!(kinds, [(Occasion::Leaving, "Room_A"), (Occasion::Entered, "Room_B")]);
    for moment in [&in_fade, &taken[0].1] {
        let mut resumed =
            House(Game::resume(install(), &options(None), "it", moment.snapshot.to_bytes()).unwrap());
        assert_eq!([resumed.ticks(100).map(), resumed.show("Player.Beans")], ["Room_A", "5"]);
    }
}

#[test]
fn an_undo_leaves_in_a_slot_whichever_save_has_more_play() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with_history(Some(folder.path()));
    house.ticks(100).beans(5).run("SaveGame 0");
    for (ticks, beans, kept) in [(1, 0, "5"), (200, 8, "8")] {
        house.ticks(1).0.rewind(90).unwrap();
        house.ticks(ticks).beans(beans).run("SaveGame 0");
        house.0.undo().unwrap();
        assert_eq!(House::with(&options(Some(folder.path()))).load(0).show("Player.Beans"), kept);
    }
}

#[test]
fn after_five_minutes_there_is_nothing_to_undo() {
    let mut house = House::with_history(None);
    house.ticks(10).0.rewind(5).unwrap();
    assert_eq!(house.ticks(64 * 300).0.undo().unwrap_err().to_string(), "there is nothing to undo");
}
