//! Recording and playing replays from the command line.

use crate::support::Desk;

const INPUT: &str =
    "0 press Up\n0.5 press Space\n0.7 mouse 12.5 -3\n1 release Space\n1.8 press Space\n2 command Jump";

fn text(desk: &Desk, file: &str) -> String {
    String::from_utf8(desk.read(file)).unwrap()
}

#[test]
fn a_replay_has_its_own_settings_and_ends_on_the_same_hash() {
    let desk = Desk::new();
    desk.write("walk", INPUT);
    let mut hashes = Vec::new();
    for flags in ["", "--movement arena", "--hz variable --seed 9 --scheduler shuffled"] {
        let recorded =
            desk.json(&format!("simulate demo --map Castle --input walk --seconds 2.5 --record run {flags}"));
        let replayed = desk.json("simulate demo --replay run");
        for key in ["ticks", "state_hash", "player"] {
            assert_eq!(recorded[key], replayed[key], "{flags}");
        }
        assert!(!hashes.contains(&recorded["state_hash"]));
        hashes.push(recorded["state_hash"].clone());
    }
    assert!(
        desk.error("simulate demo --replay run --scheduler phased", 0).contains("hashes are not checked")
    );
}

#[test]
fn a_replay_tells_of_a_divergence_and_of_other_data() {
    let desk = Desk::new();
    desk.write("walk", INPUT);
    desk.text("simulate demo --map Castle --input walk --seconds 2.5 --record run");
    desk.write("edited", text(&desk, "run").replace("108 press Space", "108 press Left"));
    let error = desk.error("simulate demo --replay edited", 1);
    assert!(
        error.contains("edited: the game diverges at tick 120") && error.contains("agreed at tick 60"),
        "{error}"
    );

    desk.text("demo export game");
    desk.text("simulate game --replay run");
    desk.write("game/System/DefUser.ini", text(&desk, "game/System/DefUser.ini").replace("+300", "+200"));
    desk.write("game/Maps/Castle.unr", [desk.read("game/Maps/Castle.unr"), vec![0]].concat());
    let error = desk.error("simulate game --replay run", 1);
    assert!(error.contains("other game data: DefUser.ini differs, Castle differs"), "{error}");
}

#[test]
fn a_replay_of_version_1_is_still_read() {
    let (desk, sample) = (Desk::new(), include_str!("samples/version-1.replay"));
    desk.write("whole", sample);
    let note = desk.error("simulate demo --replay whole", 0);
    assert!(note.contains("the rules have changed") && note.contains("hashes are not checked"), "{note}");
    let report = desk.json("simulate demo --replay whole --watch Player.Velocity.X");
    // At 50 Hz, the arena's first push is a fifth of the speed of 256.
    let speed: f32 = report["watch"][11]["Pupil.Velocity.X"].as_str().unwrap().parse().unwrap();
    assert!((speed - 51.2).abs() < 0.001, "{speed}");
    assert_eq!((&report["ticks"], &report["player"]["physics"]), (&50.into(), &2.into()));
}

#[test]
fn a_replay_of_version_2_is_still_read() {
    let desk = Desk::new();
    desk.write("whole", include_str!("samples/version-2.replay"));
    let report = desk.json("simulate demo --replay whole --watch Player.Health");
    assert_eq!((&report["ticks"], &report["watch"][20]["Pupil.Health"]), (&20.into(), &"50".into()));
}

#[test]
fn a_replay_with_no_end_fails() {
    let desk = Desk::new();
    desk.text("simulate demo --seconds 2.5 --record run");
    let whole = text(&desk, "run");
    desk.write("cut", &whole[..whole.find("150 hash").unwrap() + 10]);
    assert!(
        desk.error("simulate demo --replay cut", 1)
            .contains("cut: it has no end: the recording stops short after tick 120")
    );
    // An editor may drop the last line's end.
    desk.write("edited", whole.trim_end());
    desk.text("simulate demo --replay edited");
}

#[test]
fn a_replay_holds_its_language() {
    let desk = Desk::new();
    let recorded = desk.json("simulate demo --language fre --seconds 1 --record run");
    assert_eq!(desk.json("simulate demo --replay run")["state_hash"], recorded["state_hash"]);
    assert!(
        desk.error("simulate demo --replay run --language int", 1).contains("recorded in the language fre")
    );
}
