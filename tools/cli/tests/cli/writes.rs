//! `simulate`'s ways to find who wrote a value: `--writes`, `--until`, `--snapshot`, and `--watch` of later actors.

use serde_json::{Value, json};

use crate::support::{Desk, column, failed};

pub(crate) const MEDDLER: &str = include_str!("Meddler.uc");
pub(crate) const FLAGS: &str = "--map Castle --package Trouble.u --input spawn";

/// Five meddlers are spawned in the first tick. In its fortieth tick, the fourth sets the player's health to 14.
pub(crate) fn desk_with_meddlers() -> Desk {
    let desk = Desk::new();
    desk.write("Trouble/Classes/Meddler.uc", MEDDLER);
    desk.text("compile Trouble");
    desk.write("spawn", "0 call Player.Spawn Trouble.Meddler\n".repeat(5) + "0 set Meddler3.bGuilty True");
    desk
}

/// The number of the first line of a text that holds these words.
pub(crate) fn line_of(text: &str, words: &str) -> usize {
    1 + text.lines().position(|line| line.contains(words)).expect(words)
}

fn simulate(desk: &Desk, more: &str) -> Value {
    desk.json(&format!("simulate demo {FLAGS} {more}"))
}

#[test]
fn one_command_names_the_actor_the_function_and_the_line() {
    let desk = desk_with_meddlers();
    let report = simulate(&desk, "--seconds 2 --writes Player.Health");
    let [write] = &report["writes"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        ["tick", "old", "new", "by", "function", "line"].map(|key| write[key].clone()),
        [
            json!(40),
            json!("100"),
            json!("14"),
            json!("Meddler3"),
            json!("Trouble.Meddler.Meddle"),
            json!(line_of(MEDDLER, "Victim.Health"))
        ]
    );
    assert_eq!(report["state_hash"], simulate(&desk, "--seconds 2")["state_hash"]);
}

#[test]
fn the_engines_writes_name_their_system_and_leave_no_gap() {
    let desk = Desk::new();
    desk.write("walk", "0 press Up");
    let report = desk.json("simulate demo --map Castle --input walk --seconds 1 --writes Player.Location.X --watch Player.Location.X");
    let writes = &report["writes"];
    assert!(column(writes, "function").iter().all(|function| function == "physics"), "{writes}");
    assert!(column(writes, "line").iter().all(Value::is_null));
    let (old, new) = (column(writes, "old"), column(writes, "new"));
    assert_eq!(old[1..], new[..new.len() - 1]);
    let watched = column(&report["watch"], writes[0]["field"].as_str().unwrap());
    assert_eq!((old.first(), new.last()), (watched.first(), watched.last()));
}

#[test]
fn a_change_that_is_undone_within_its_tick_is_listed() {
    let desk = Desk::new();
    let source = "class Blink extends Actor;\nvar int N;\nevent Tick(float T) {\nN = 5;\nN = 0;\n}";
    desk.write("Trouble/Classes/Blink.uc", source);
    desk.text("compile Trouble");
    desk.write("spawn", "0 call Player.Spawn Trouble.Blink");
    let report = simulate(&desk, "--hz 10 --seconds 0.2 --writes Blink.N");
    assert_eq!(column(&report["writes"], "line"), [4, 5, 4, 5]);
    assert_eq!(column(&report["writes"], "tick"), [1, 1, 2, 2]);
}

#[test]
fn until_stops_a_run_and_its_snapshot_goes_on_the_same_way() {
    let desk = desk_with_meddlers();
    let stopped = simulate(&desk, "--until Player.Health<50&&Meddler.bGuilty --snapshot here.snapshot");
    assert_eq!(stopped["ticks"], 40);
    let resumed = desk.json(
        "simulate demo --package Trouble.u --resume here.snapshot --seconds 1 --snapshot later.snapshot",
    );
    assert_eq!(
        resumed["state_hash"],
        simulate(&desk, "--until tick==100 --snapshot here.snapshot")["state_hash"]
    );

    let (report, error) =
        failed(&desk, &format!("simulate demo {FLAGS} --seconds 1 --until Player.Health==3 --snapshot none"));
    assert!(error.contains("it did not hold in 60 ticks") && report["ticks"] == 60, "{error}");
    assert!(!desk.path("none").exists());
    assert!(desk.error(&format!("simulate demo {FLAGS} --snapshot Trouble.u"), 1).contains("Trouble.u"));
}

#[test]
fn actors_that_come_later_can_be_watched_and_misspelt_names_cannot() {
    let desk = desk_with_meddlers();
    let report = simulate(&desk, "--hz 10 --seconds 0.2 --watch Meddler.Ticks");
    assert_eq!(column(&report["watch"], "Meddler4.Ticks"), [Value::Null, json!("1"), json!("2")]);
    for (flag, error, status) in [
        ("--watch Medler.Ticks", "Medler", 1),
        ("--watch Meddler.Tocks", "Tocks", 1),
        ("--writes Medler.Ticks", "Medler", 1),
        ("--writes Meddler.Tocks", "Tocks", 1),
        ("--until Medler.Ticks>3", "Medler", 1),
        ("--until Player.Helth>3", "Player has no Helth", 1),
        ("--until Player.Health>", "expected a value", 2),
        ("--watch Spell.Location --seconds 0.1", "Spell.Location: there was no such actor", 0),
    ] {
        let errors = desk.error(&format!("simulate demo {FLAGS} {flag}"), status);
        assert!(errors.contains(error), "{flag}: {errors}");
    }
}

#[test]
fn call_and_watch_reach_the_console() {
    let desk = Desk::new();
    desk.write("type", "0.1 call Console.GotoState Typing");
    let report =
        desk.json("simulate demo --map Castle --input type --hz 10 --seconds 0.3 --writes Console.State");
    assert_eq!(column(&report["writes"], "new").last().unwrap(), "Typing", "{report}");
}

/// This is the hunt of docs/debugging.md.
#[test]
fn the_pupils_jump_in_the_first_lesson_is_traced_to_its_line() {
    let desk = Desk::new();
    desk.write(
        "stuck.txt",
        "0 teleport Pupil 2030 200 237\n0 set Pupil.Velocity (X=-256)\n0 trigger FirstLesson",
    );
    let table = desk.text("simulate demo --map Castle --input stuck.txt --until Player.Location.X==1680 --writes Player.Location.X");
    let last: Vec<_> =
        table.lines().rfind(|row| row.contains("Pupil.Location.X")).unwrap().split_whitespace().collect();
    let line =
        line_of(include_str!("../../../demo/scripts/School/Classes/Walker.uc"), "SetLocation(Mark.Location)");
    assert_eq!(last[2..5], ["Pupil", "School.Walker.CutMoving.GiveUp", &line.to_string()]);
}

#[test]
fn a_package_that_lacks_its_text_gives_the_offset() {
    let desk = desk_with_meddlers();
    // Stripping tools overwrite the text in place.
    let mut package = desk.read("Trouble.u");
    let start = package.windows(13).position(|bytes| bytes == b"class Meddler").unwrap();
    package[start..start + MEDDLER.trim_end().len()].fill(b' ');
    desk.write("Trouble.u", package);
    let write = simulate(&desk, "--seconds 1 --writes Player.Health")["writes"][0].take();
    assert!(
        write["by"] == "Meddler3" && write["line"].is_null() && write["offset"].as_u64() > Some(0),
        "{write}"
    );
}
