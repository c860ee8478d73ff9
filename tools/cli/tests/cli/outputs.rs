//! What a command writes, when it is misdirected, interrupted or not listened to.

use std::process::{Command, Stdio};

use crate::desktop::{Running, wait_until};
use crate::support::Desk;

fn desk_with_game() -> Desk {
    let desk = Desk::new();
    desk.text("demo stress --actors 10 --rooms 1 g");
    desk.write("Mod/Classes/A.uc", "class A extends Actor;");
    desk.write("Hall.t3d", "Begin Map\nEnd Map\n");
    desk
}

const WRITERS: [&str; 11] = [
    "play g --record",
    "simulate g --seconds 0.1 --record",
    "simulate g --seconds 0.1 --sound",
    "simulate g --seconds 0.1 --screenshot",
    "profile g --seconds 0.1 --html",
    "profile g --seconds 0.1 --trace",
    "compare g --seconds 0.1 --schedulers retail --html",
    "view g --screenshot",
    "compile Mod --game g -o",
    "import Hall.t3d --game g -o",
    "inspect g/System/Engine.u Actor -o",
];

#[test]
fn no_output_replaces_a_file_of_another_kind_or_of_a_game() {
    let desk = desk_with_game();
    desk.write("HP1.iso", [vec![0; 32_768], b"\x01CD001".to_vec()].concat());
    desk.write("notes.txt", "my notes");
    desk.write("keys", "0 command SaveGame 0");
    desk.text("simulate g --input keys --seconds 0.1 --user-folder u");
    desk.text("demo export demo");
    let files = [
        "HP1.iso",
        "notes.txt",
        "u/Save/Save0.usa",
        "g/System/Engine.u",
        "g/System/Default.ini",
        "demo/Maps/Castle.unr",
    ];
    for file in files {
        let before = desk.read(file);
        for writer in WRITERS {
            let error = desk.error(&format!("{writer} {file}"), 1);
            assert!(
                error.contains(&format!("error: {file}: ")) && desk.read(file) == before,
                "{writer}: {error}"
            );
        }
    }
    assert!(desk.error("play --record HP1.iso", 1).contains("a file is there that is not a replay"));
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = desk_with_game();
    desk.write("keys", "");
    assert!(
        desk.error("simulate g --input keys --record ./keys", 1).contains("a file that this command reads")
    );
    assert!(desk.error("profile g --html out --trace g/../out", 1).contains("two outputs"));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn an_output_replaces_an_earlier_one_of_its_kind() {
    let desk = desk_with_game();
    for (number, writer) in
        WRITERS.iter().enumerate().skip(1).filter(|(_, writer)| !writer.starts_with("import"))
    {
        (0..2).for_each(|_| _ = desk.text(&format!("{writer} out{number}")));
    }
    (0..2).for_each(|_| _ = desk.text("compile Mod --game g -o g/System/Mod.u"));
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_fails_completes_a_new_sound_and_leaves_an_old_one() {
    let desk = desk_with_game();
    let interrupt = || {
        let mut command = desk.command("simulate g --seconds 80000 --sound out/s.wav");
        let mut run = Running(command.stderr(Stdio::null()).spawn().unwrap());
        let files = desk.path("out").read_dir().map_or(0, Iterator::count).min(1);
        let long = || {
            desk.path("out")
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter(|it| it.metadata().unwrap().len() > 100_000)
                .count()
        };
        wait_until("some sound", || long() > files);
        run.signal("INT");
        assert_eq!(run.0.wait().unwrap().code(), Some(1));
        desk.read("out/s.wav")
    };
    let first = interrupt();
    assert_eq!(u32::from_le_bytes(first[40..44].try_into().unwrap()) as usize, first.len() - 44);
    assert!(interrupt() == first && desk.path("out").read_dir().unwrap().count() == 1);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_old_package() {
    let desk = desk_with_game();
    let variables: String = (0..500).map(|number| format!("var int V{number};")).collect();
    desk.write("Mod/Classes/A.uc", format!("class A extends Actor; {variables}"));
    desk.text("compile Mod --game g");
    let (before, mut shell) = (desk.read("Mod.u"), Command::new("sh"));
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" compile Mod --game g",
        env!("CARGO_BIN_EXE_wandwork"),
    ]);
    let output = shell.current_dir(desk.path("")).output().unwrap();
    assert!(
        String::from_utf8(output.stderr).unwrap().starts_with("error: Mod.u: ")
            && desk.read("Mod.u") == before
    );
}

#[test]
fn a_closed_pipe_changes_no_status_and_cuts_no_file() {
    let desk = desk_with_game();
    let status = |line: &str| {
        let (_, writer) = std::io::pipe().unwrap();
        desk.command(line).stdout(writer).stderr(Stdio::null()).status().unwrap().code().unwrap()
    };
    assert_eq!(status("simulate g --seconds 3 --events Actor --record run"), 0);
    let text = String::from_utf8(desk.read("run")).unwrap();
    assert!(text.ends_with("180 end\n"));
    desk.write("edited", text.replace("120 hash", "120 now set Player.Health 1\n120 hash"));
    assert_eq!(status("simulate g --replay edited --events Actor"), 1);
    // With its output closed and no file to write, the command stops early.
    assert_eq!(status("simulate g --seconds 80000 --events Actor"), 0);
    desk.write("g/Maps/Bad.unr", "junk");
    assert_eq!(status("doctor g"), 1);
}
