//! Copies of a game and of mods, as people have them.

use std::io::{Cursor, Write};

use crate::support::Desk;

fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Every file of the exported game, with its path on the desk.
fn exported(desk: &Desk, folder: &str) -> Vec<(String, Vec<u8>)> {
    if desk.path(folder).is_file() {
        return vec![(folder.to_owned(), desk.read(folder))];
    }
    let names = desk.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.flat_map(|name| exported(desk, &format!("{folder}/{}", name.display()))).collect()
}

#[test]
fn a_zipped_game_plays_as_its_folder_does_and_a_zipped_mod_lies_over_it() {
    let desk = Desk::new();
    desk.text("demo export game");
    desk.write("game.zip", zipped(exported(&desk, "game")));
    let hash = |game: &str| {
        desk.json(&format!("simulate {game} --map Castle --seconds 0.5 --strict"))["state_hash"].take()
    };
    assert_eq!(hash("game.zip"), hash("game"));

    desk.write("mod.zip", zipped([("My mod/Maps/Extra.unr".to_owned(), desk.read("game/Maps/Entry.unr"))]));
    desk.text("simulate game.zip --mod mod.zip --map Extra --seconds 0.1");
}

#[test]
fn litter_fails_neither_doctor_nor_the_compiler() {
    let desk = Desk::new();
    desk.text("demo export game");
    desk.write("game/System/._Core.u", b"\0\x05\x16\x07");
    desk.text("doctor game");
    desk.write("Mine/Classes/A.uc", "class A extends Actor;");
    desk.write("Mine/Classes/._A.uc", b"\0\x05\x16\x07");
    desk.text("compile Mine");
}

#[test]
#[cfg(unix)]
fn a_tilde_is_the_home_folder() {
    let desk = Desk::new();
    desk.text("demo export me/Games/One");
    for game in ["~", "~/Games/One/Maps"] {
        let report = crate::support::json(
            desk.command(&format!("simulate {game} --seconds 0")).env("HOME", desk.path("me")),
        );
        assert!(report["actors"].as_u64() > Some(0), "{report}");
    }
}
