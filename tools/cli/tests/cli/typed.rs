//! Files as people type and save them.

use crate::support::Desk;

const SHOW: &str = "class Show extends Commandlet config(T);
var localized string Hello;
var config string Who;
var config float Speed;
var\u{a0}config bool bOn;
event int Main(string P) { Log(\"Déclic\"); Log(Hello); Log(Who); Log(Speed); Log(bOn); return 0; }
";

/// A copy of the built-in game in `g`, with a commandlet that prints its texts and settings.
fn desk_with(encode: fn(&str) -> Vec<u8>, ini: &str) -> Desk {
    let desk = Desk::new();
    desk.text("demo export g");
    desk.write("T/Classes/Show.uc", encode(SHOW));
    desk.text("compile T -o g/System/T.u");
    desk.write("g/System/T.int", encode("[Show]\nHello=Ça va ; très bien\n"));
    desk.write("g/System/T.ini", encode(ini));
    desk
}

#[test]
fn every_way_of_saving_and_of_commenting_gives_the_same_values() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        |text| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
    ];
    let typed =
        "; mine\n\n[T.Show] ; this one\n  Who= Zoë  ; me\n;Who=Nobody\nSpeed = 2.5; fast\nbOn=True // yes\n";
    for encode in encodings {
        let printed = desk_with(encode, typed).text("call g T.Show");
        assert_eq!(
            printed.lines().collect::<Vec<_>>(),
            ["Déclic", "Ça va ; très bien", "Zoë", "2.500000", "True"]
        );
    }
}

#[test]
fn the_player_s_own_settings_keep_their_letters_when_they_are_written_again() {
    let desk = Desk::new();
    desk.write("u/Game.ini", "[Settings]\ndefuser.ini|DefaultPlayer|Name=Zoë\n");
    desk.write("keys", "0 command set Input Q Jump");
    desk.text("simulate demo --input keys --seconds 0.1 --user-folder u");
    let written = String::from_utf8(desk.read("u/Game.ini")).unwrap();
    assert!(written.contains("Name=Zoë") && written.contains("Q=Jump"), "{written}");
}

#[test]
fn a_number_that_is_not_read_whole_gets_a_note_and_fails_a_strict_run() {
    let desk = Desk::new();
    let run = "simulate demo --map Beacon --input keys --seconds 0.02";
    for (command, note) in [
        ("set Player.GroundSpeed 2,5", "GroundSpeed: `2,5` cannot be read whole, and counts as 2.000000"),
        ("set Player.Embers 1,200", "Embers: `1,200` cannot be read whole, and counts as 1"),
        ("set Player.Embers 1.5", "counts as 1"),
        ("set Player.Embers 4294967297", "counts as 1"),
        ("set Player.AmbientGlow 300", "AmbientGlow: `300` cannot be read whole, and counts as 44"),
        ("set Player.Velocity (X=1,Y=2m)", "counts as (X=1.000000,Y=2.000000"),
        ("call Player.SetTimer 0,5 False", "`0,5` cannot be read whole"),
        ("command set Input Q Axis aBaseY Speed=1,5", "[Engine.Input] Q: `1,5` cannot be read whole"),
        ("set Nobody.X 1", "Nobody"),
    ] {
        desk.write("keys", format!("0 {command}"));
        assert!(desk.error(run, 0).contains(note), "{command}");
        assert!(
            desk.error(&format!("{run} --strict"), 1).contains("not allowed in strict mode"),
            "{command}"
        );
    }
    desk.write(
        "keys",
        "0 set Player.Embers +3.000000\n0 set Player.GroundSpeed 2.5e2f\n0 set Player.AmbientGlow 255",
    );
    assert_eq!(desk.error(&format!("{run} --strict"), 0), "");

    let notes = desk_with(|text| text.into(), "[T.Show]\nSpeed=2,5\nbOn=maybe").error("call g T.Show", 0);
    assert!(
        notes.contains("t.ini, [T.Show] Speed: `2,5` cannot") && notes.contains("bOn: `maybe` cannot"),
        "{notes}"
    );
}
