//! The built-in game, laid out as on a retail disc.

use std::path::{Path, PathBuf};

use crate::support::Desk;

const DISC: &str = "Disque_à_côté/日本";

fn files_under(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let each = |path: PathBuf| {
        if path.is_dir() { files_under(&path) } else { vec![(path.clone(), std::fs::read(path).unwrap())] }
    };
    let mut files: Vec<_> = paths.flat_map(each).collect();
    files.sort();
    files
}

fn protect(path: &Path, is_read_only: bool) {
    path.read_dir().into_iter().flatten().for_each(|entry| protect(&entry.unwrap().path(), is_read_only));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(is_read_only);
    std::fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn a_lower_case_read_only_disc_under_a_foreign_path_plays_in_either_language() {
    let desk = Desk::new();
    desk.text("demo export game");
    for (path, bytes) in files_under(&desk.path("game")) {
        let name =
            path.strip_prefix(desk.path("game")).unwrap().to_str().unwrap().replace('\\', "/").to_lowercase();
        if name == "system/default.ini" {
            let french = String::from_utf8(bytes.clone()).unwrap().replace("Language=int", "Language=fre");
            desk.write(&format!("{DISC}/system/0/default.ini"), bytes);
            desk.write(&format!("{DISC}/system/1/default.ini"), french);
        } else if name.ends_with(".fre") {
            desk.write(&format!("{DISC}/{}", name.replace("system/", "system/1/")), bytes);
        } else {
            desk.write(&format!("{DISC}/{name}"), bytes);
        }
    }
    let before = files_under(&desk.path(DISC));
    protect(&desk.path(DISC), true);

    let end = wandwork_demo::PLAYTHROUGH.lines().last().unwrap().split(' ').next().unwrap();
    let questions =
        format!("{end} call Player.Localize Levels Castle Words\n{end} call Finale.IsInState Over\n");
    desk.write("play", format!("{}{questions}", wandwork_demo::PLAYTHROUGH));
    for (flags, castle) in
        [("--user-folder english", "The Castle"), ("--user-folder french --language fre", "Le château")]
    {
        let output =
            desk.command(&format!("simulate {DISC} --strict --input play {flags}")).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && notes.ends_with(&format!("note: {castle}\nnote: True\n")),
            "{notes}"
        );
    }
    assert_eq!(desk.json(&format!("doctor {DISC}/system"))["languages"], "fre int");
    assert!(desk.path("french/Save").is_dir());
    // The files are compared too, since permissions do not stop the superuser.
    assert!(files_under(&desk.path(DISC)) == before);
    protect(&desk.path(DISC), false);
}
