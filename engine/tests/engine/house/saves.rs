//! Saved games and their files.

use std::path::Path;

use wandwork_engine::{Game, Summary};
use wandwork_package::Install;

use super::{House, STEP, files, install, options};

/// The length of the mark and the checksum that end a save.
const SEAL: usize = 12;

/// Makes a save look like a retail save, by hiding the export and the seal that only our saves have.
fn as_retail(mut save: Vec<u8>) -> Vec<u8> {
    let at = save.windows(13).position(|word| word == b"WandworkState").unwrap();
    save[at] = b'X';
    save.truncate(save.len() - SEAL);
    save
}

impl House {
    pub(super) fn load(&mut self, slot: u32) -> &mut Self {
        self.call(&format!("Run open save{slot}.usa"));
        self.ticks(1)
    }

    /// Starts a game and plays until it is one second into `Sleep(3)`, and the player is a quarter of the way up on the
    /// lift.
    fn riding(folder: &Path) -> Self {
        let mut house = Self::with(&options(Some(folder)));
        house.ticks(63).run("call Dozer.GotoState Dozing");
        house.run("trigger Lift");
        house.ticks(1).call("Breed");
        house.run("set Player.Beans 7");
        house.ticks(64);
        house
    }

    /// Checks that the game goes on as the one from [`riding`](Self::riding) would have.
    #[track_caller]
    fn assert_rides_on(&mut self) {
        assert_eq!(
            self.show("Dozer.Latent Dozer.LatentFloat Player.Base Player.Beans"),
            "Sleep 2 Mover'Room_A.Lift' 7"
        );
        let height = |house: &mut Self| house.0.report().player.unwrap().location.z;
        let start = height(self);
        assert_eq!(self.ticks(127).show("Dozer.Stage"), "1");
        assert_eq!(self.ticks(1).show("Dozer.Stage"), "2");
        assert!((height(self) - start - 128.0).abs() < 0.1, "the lift rises 64 a second");
    }
}

#[test]
fn a_save_is_written_at_once_in_mid_script() {
    let mut house = House::new();
    house.run("trigger Book");
    assert_eq!(house.show("Level.Pauser Level.LevelAction"), "Menu LEVACT_None");
    assert_eq!(house.load(2).show("Level.Pauser Level.LevelAction"), " LEVACT_None");
    assert!(house.0.watch("Book.Name").is_err(), "it had destroyed itself");
}

#[test]
fn state_code_that_saves_goes_on_after_the_call_and_does_not_save_again() {
    let mut house = House::new();
    house.run("call Scribe.GotoState Writing");
    assert_eq!(house.ticks(1).load(3).show("Scribe.Before Scribe.After"), "1 0");
    assert_eq!(house.ticks(1).show("Scribe.Before Scribe.After"), "1 1");
}

#[test]
fn a_load_possesses_the_saved_pawn_and_runs_no_start_up_event() {
    let mut house = House::new();
    house.call("Tell bLesson True");
    house.call("Leave ?Restart False");
    assert_eq!(house.ticks(1 + 48 + 64).show("Player.bSawLesson"), "True");
    for line in
        ["Tell bLesson False", "Breed", "Scribble", "Run set Dozer.Scratch 5", "Run SaveGame 0", "Breed"]
    {
        house.call(line);
    }
    // The three sleepers are the map's, the HUD's, and one that was spawned before the save.
    assert_eq!(house.ticks(30).load(0).show("Sleeper.Starts Dozer.Scratch Level.TimeSeconds"), "1 1 1 0 1");
    assert_eq!(house.show("Guest.Possessions Rules.Logins Rules.PostLogins Board.Draws"), "2 2 2 64");
    assert_eq!(house.call("Notes"), "True False", "only what lies in the level is saved");
    house.call("Breed");
    assert_eq!(house.show("Sleeper.Name"), "Dozer Sleeper0 Sleeper1 Sleeper2");
}

#[test]
fn latent_waits_and_lift_rides_go_on_from_our_saves_and_from_retail_s_form() {
    let [ours, retail, fresh] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    House::riding(ours.path()).run("SaveGame 1");
    House::with(&options(Some(ours.path()))).load(1).assert_rides_on();

    let (file, original) = (
        retail.path().join("SAVE1.USA"),
        as_retail(std::fs::read(ours.path().join("Save/Save1.usa")).unwrap()),
    );
    std::fs::write(&file, &original).unwrap();
    let mut options = options(Some(fresh.path()));
    options.retail_saves.push(retail.path().to_owned());
    let mut house = House::with(&options);
    house.load(1).run("SaveGame 1");
    house.assert_rides_on();
    house.load(1).assert_rides_on();
    assert_eq!(std::fs::read(file).unwrap(), original, "retail's save is never written");
}

#[test]
fn the_far_elements_of_a_large_static_array_are_saved() {
    let install = Install::from_files(files(|text| {
        text.replace("var transient int Scratch;", "var transient int Scratch; var string Titles[65536];")
    }));
    let mut house = House(Game::start(install, &options(None)).unwrap());
    // A tag's index takes one, two or four bytes.
    for (index, title) in [(127, "A"), (4095, "B"), (65535, "C")] {
        house.run(&format!("set Dozer.Titles[{index}] {title}"));
    }
    house.run("SaveGame 0");
    house.run("set Dozer.Titles[4095] Later");
    assert_eq!(house.load(0).show("Dozer.Titles[127] Dozer.Titles[4095] Dozer.Titles[65535]"), "A B C");
}

#[test]
fn saving_changes_nothing_and_saves_do_not_grow_with_each_load() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::riding(folder.path());
    let hash = house.0.state_hash();
    house.run("SaveGame 0");
    assert_eq!(house.0.state_hash(), hash);
    let sizes = [(); 3].map(|()| {
        house.load(0).run("SaveGame 0");
        folder.path().join("Save/Save0.usa").metadata().unwrap().len()
    });
    assert_eq!(sizes, [sizes[0]; 3]);
}

#[test]
fn a_missing_empty_or_cut_off_save_leaves_the_level_playing() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with(&options(Some(folder.path())));
    house.call("Tell FadeoutTime 0.1");
    house.run("SaveGame 0");
    let whole = std::fs::read(folder.path().join("Save/Save0.usa")).unwrap();
    let map = super::map("Room_A").build(&install()).unwrap();
    let cases = [
        (None, "no saved game in slot 1"),
        (Some(&[][..]), "Save1.usa: "),
        (Some(&whole[..whole.len() - 9]), "Save1.usa: "),
        (Some(&map), "not a saved game"),
    ];
    for (bytes, complaint) in cases {
        bytes.iter().for_each(|bytes| std::fs::write(folder.path().join("Save/Save1.usa"), bytes).unwrap());
        house.run("set Player.Stay 1");
        house.run("set Player.FlashFog.W 1");
        assert_eq!(house.load(1).ticks(6).show("Player.Stay Player.FlashFog.W"), "1 1");
        assert!(house.desk("Said").contains(complaint), "{}", house.desk("Said"));
    }
}

#[test]
fn a_damaged_save_gives_way_to_the_one_before_and_never_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let (mut house, file) =
        (House::with(&options(Some(folder.path()))), folder.path().join("Save/Save0.usa"));
    for beans in 1..=3 {
        house.run(&format!("set Player.Beans {beans}"));
        house.run("SaveGame 0");
        if beans > 1 {
            std::fs::write(&file, b"").unwrap();
        }
    }
    assert_eq!(house.load(0).show("Player.Beans"), "1");
    assert!(house.said().contains("Save0.previous.usa is loaded in its place"));
}

#[test]
fn a_save_whose_state_fails_its_checksum_never_replaces_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    let [file, previous] =
        ["Save0.usa", "Save0.previous.usa"].map(|name| folder.path().join("Save").join(name));
    let mut house = House::with(&options(Some(folder.path())));
    (0..2).for_each(|_| _ = house.run("SaveGame 0"));
    let (mut save, whole) = (std::fs::read(&file).unwrap(), std::fs::read(&previous).unwrap());
    // The damage goes into one of the keys of the state's CBOR.
    let at = save.windows(13).position(|word| word == b"absent_actors").unwrap();
    save[at] = b'X';
    std::fs::write(&file, save).unwrap();
    house.run("SaveGame 0");
    assert!(std::fs::read(&previous).unwrap() == whole);
}

#[test]
fn a_save_that_says_its_map_has_no_exports_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (mut house, file) =
        (House::with(&options(Some(folder.path()))), folder.path().join("Save/Save0.usa"));
    house.run("SaveGame 0");
    let mut save = std::fs::read(&file).unwrap();
    // The state is a CBOR map whose first key is `map`, and it follows its checksum.
    let start = save.windows(10).position(|key| key == b"\x63map\x66Room_").unwrap() - 1;
    let mut rest = &save[start..];
    let mut state: ciborium::Value = ciborium::from_reader(&mut rest).unwrap();
    let end = save.len() - rest.len();
    let base = state.as_map_mut().unwrap().iter_mut().find(|(key, _)| key.as_text() == Some("base"));
    base.unwrap().1.as_array_mut().unwrap()[3] = 0.into();
    ciborium::into_writer(&state, &mut save[start..end]).unwrap();
    let sum = crc32fast::hash(&save[start..end]);
    save[start - 4..start].copy_from_slice(&sum.to_le_bytes());
    let (sealed, sum) = save.split_last_chunk_mut().unwrap();
    *sum = crc32fast::hash(sealed).to_le_bytes();
    std::fs::write(&file, save).unwrap();

    house.run("set Player.Stay 1");
    assert_eq!(house.load(0).show("Player.Stay"), "1");
    assert!(house.desk("Said").contains("its map has no level"), "{}", house.desk("Said"));
}

#[test]
fn a_save_that_cannot_be_written_is_reported_and_loses_no_older_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with(&options(Some(folder.path())));
    for beans in 1..=2 {
        house.run(&format!("set Player.Beans {beans}"));
        house.run("SaveGame 0");
        assert_eq!(
            house.call(&format!("Describe GameSaveInfo0 {beans} Room_A")),
            if beans == 1 { "True" } else { "False" }
        );
        let file = folder.path().join("Save/Save0.usa");
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(file, permissions).unwrap();
    }
    assert!(house.desk("Said").contains("Save0.usa: it is read-only"), "{}", house.desk("Said"));
    assert_eq!(
        [house.load(0).show("Player.Beans"), house.call("Slot GameSaveInfo0")],
        ["1", "1 2 3 -1 Room_A"]
    );
}

#[test]
fn a_process_killed_while_saving_loses_no_save() {
    if let Some(folder) = std::env::var_os("WANDWORK_TEST_SAVES_TO") {
        let mut house = House::with(&options(Some(Path::new(&folder))));
        house.run("set Player.Beans 7");
        // The loop is bounded, in case the parent process has gone.
        (0..100_000).for_each(|_| _ = house.run("SaveGame 0"));
        return;
    }
    for _ in 0..6 {
        let folder = tempfile::tempdir().unwrap();
        let mut child =
            crate::resuming::this_test_again().env("WANDWORK_TEST_SAVES_TO", folder.path()).spawn().unwrap();
        // The child is killed once there is a save, while it is writing one of the slot's two files.
        let saves = folder.path().join("Save");
        let is_writing =
            || saves.read_dir().unwrap().flatten().any(|entry| entry.path().extension().unwrap() == "part");
        while !(saves.join("Save0.previous.usa").exists() && is_writing()) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        let mut house = House::with(&options(Some(folder.path())));
        assert_eq!([house.load(0).show("Player.Beans"), house.said()], ["7", ""]);
    }
}

#[test]
fn a_slot_s_description_has_retail_s_layout() {
    let folder = tempfile::tempdir().unwrap();
    let (mut house, file) =
        (House::with(&options(Some(folder.path()))), folder.path().join("Save/GameSaveInfo4"));
    assert_eq!(
        [house.call("Slot GameSaveInfo4"), house.call("Describe GameSaveInfo4 1 Lev2_fire2")],
        ["Empty", "True"]
    );
    let bytes = b"\x01\0\0\0\x02\0\0\0\x03\0\0\0\xff\xff\xff\xff\x0bLev2_fire2\0";
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
    assert_eq!(house.call("Slot gamesaveinfo4"), "1 2 3 -1 Lev2_fire2");
    std::fs::write(&file, &bytes[..9]).unwrap();
    assert_eq!(house.call("Slot GameSaveInfo4"), "1 2 0 0 Unread");
    assert_eq!(house.call("SaveGameExists"), "False");
    house.run("SaveGame 9");
    assert_eq!(house.call("SaveGameExists"), "True");
}

#[test]
fn no_name_that_script_gives_reaches_another_file() {
    let root = tempfile::tempdir().unwrap();
    let mut house = House::with(&options(Some(&root.path().join("a/b"))));
    std::fs::write(root.path().join("x"), [1; 40]).unwrap();
    for name in
        ["../../../x", r"..\..\..\x", "GameSaveInfo0/../../../../x", root.path().join("x").to_str().unwrap()]
    {
        assert_eq!(
            [house.call(&format!("Describe {name} 1 A")), house.call(&format!("Slot {name}"))],
            ["False", "Empty"]
        );
        assert_eq!(house.call(&format!("Knows SaveGame {name}")), "False");
    }
    assert_eq!(std::fs::read(root.path().join("x")).unwrap(), [1; 40]);
    assert_eq!(root.path().read_dir().unwrap().count(), 1);
}

#[test]
fn state_code_that_has_been_compiled_differently_goes_on_from_its_last_label() {
    let folder = tempfile::tempdir().unwrap();
    House::riding(folder.path()).run("SaveGame 0");
    let changed = Install::from_files(files(|text| text.replace("Stage = 1;", "Stage = 10; Stage += 1;")));
    let mut options = options(Some(folder.path()));
    options.map = Some("?load=0".into());
    let mut house = House(Game::start(changed, &options).unwrap());
    assert_eq!(house.ticks(1).show("Dozer.Stage Dozer.LatentFloat"), "1 3");
}

#[test]
fn a_snapshot_holds_what_a_save_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::riding(folder.path());
    for line in [
        "Scribble",
        "SetDefault 4",
        "Run set Dozer.Scratch 5",
        "Run trigger Book",
        "Run set Level.Pauser",
        "Run Sulk",
    ] {
        house.call(line);
    }
    let snapshot = house.0.snapshot().unwrap();
    let mut resumed = House(Game::resume(install(), &options(None), "Quick", snapshot.clone()).unwrap());
    assert_eq!(
        [resumed.call("Notes"), resumed.call("DeskNote"), resumed.show("Dozer.Scratch")],
        ["True True", "loose True Second", "5"]
    );
    let [first, second] = [&mut house, &mut resumed].map(|house| {
        house.call("Breed");
        house.assert_rides_on();
        (house.0.state_hash(), house.0.report().ticks, house.desk("Order"))
    });
    assert_eq!(first, second);
    house.0.restore("Quick", snapshot).unwrap();
    house.assert_rides_on();
    assert!(house.0.restore("Quick", Vec::new()).unwrap_err().to_string().starts_with("Quick: "));
}

#[test]
fn a_snapshot_in_mid_travel_arrives() {
    let mut house = House::new();
    for line in
        ["Tell FadeoutTime 0.5", "Run set Player.FlashFog.W 1", "Run set Player.Beans 7", "Leave Room_B True"]
    {
        house.call(line);
    }
    let snapshot = house.ticks(10).0.snapshot().unwrap();
    let mut resumed = House(Game::resume(install(), &options(None), "Quick", snapshot).unwrap());
    assert_eq!([resumed.ticks(30).map(), resumed.show("Player.Beans")], ["Room_B", "7"]);
    assert_eq!(resumed.0.state_hash(), house.ticks(30).0.state_hash());
}

/// These files were written from [`House::riding`], by the first release that had each format. They must open in every
/// later one.
#[test]
fn every_format_opens() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/house/samples");
    for format in 1..=2 {
        let folder = tempfile::tempdir().unwrap();
        let mut options = options(Some(folder.path()));
        options.map = samples.join(format!("save-{format}.usa")).to_str().map(str::to_owned);
        House(Game::start(install(), &options).unwrap()).assert_rides_on();
        let snapshot = std::fs::read(samples.join(format!("snapshot-{format}.usa"))).unwrap();
        let mut house = House(Game::resume(install(), &options, "the sample", snapshot).unwrap());
        assert_eq!(
            [house.desk("Ticks"), house.show("Level.TimeSeconds")],
            ["129".to_owned(), format!("{:.6}", 129.0 * STEP)]
        );
        house.assert_rides_on();
    }
}

#[test]
fn no_byte_of_a_save_or_a_snapshot_changes_unnoticed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut house, file) = (House::riding(folder.path()), folder.path().join("Save/Save0.usa"));
    house.run("SaveGame 0");
    let snapshot = house.0.snapshot().unwrap();
    for at in 0..snapshot.len() {
        let mut damaged = snapshot.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(Summary::of_snapshot("Quick", damaged).is_err(), "byte {at}");
        assert!(Summary::of_snapshot("Quick", snapshot[..at].to_vec()).is_err(), "cut at {at}");
    }

    // The damage goes into the map's own bytes, where only the seal can detect it.
    house.run("set Player.Beans 8");
    house.run("SaveGame 0");
    let mut save = std::fs::read(&file).unwrap();
    save[50] ^= 1;
    std::fs::write(&file, save).unwrap();
    assert_eq!(house.load(0).show("Player.Beans"), "7");
    assert!(house.said().contains("Save0.usa: it is damaged: its checksum is wrong; "));
    let mut options = options(None);
    options.map = file.to_str().map(str::to_owned);
    assert!(Game::start(install(), &options).unwrap_err().to_string().ends_with("its checksum is wrong"));
}

#[test]
fn two_games_on_one_folder_lose_no_save_and_no_setting() {
    let folder = tempfile::tempdir().unwrap();
    let both_have_started = std::sync::Barrier::new(2);
    std::thread::scope(|scope| {
        for key in ["E", "Q"] {
            let (folder, both_have_started) = (folder.path(), &both_have_started);
            scope.spawn(move || {
                let mut house = House::with(&options(Some(folder)));
                both_have_started.wait();
                house.run(&format!("set Input {key} Jump"));
                (0..40).for_each(|_| _ = house.run("SaveGame 0"));
                assert_eq!(house.said(), "");
            });
        }
    });
    let mut house = House::with(&options(Some(folder.path())));
    assert_eq!(
        [house.run("keybinding E"), house.run("keybinding Q"), house.load(0).said()],
        ["Jump", "Jump", ""]
    );
}
