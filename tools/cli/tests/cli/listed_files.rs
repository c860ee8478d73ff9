//! `wandwork corpus`, tried on a repository that the test makes.
//!
//! This module is not named after the command, since `tests/run` may skip every test with `corpus` in its path.

use std::io::{Cursor, Write};
use std::process::Command;

use crate::support::{Desk, succeeded};

/// The SHA-256 of `abc`, from the standard's own example.
const SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// Makes a git repository, and returns its commit.
fn make_clone(desk: &Desk) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"abc").unwrap();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("in/a.u", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"abc").unwrap();
    desk.write("clones/mods/a.u", "abc");
    desk.write("clones/mods/a.u.gz", gzip.finish().unwrap());
    desk.write("clones/mods/a.zip", zip.finish().unwrap().into_inner());
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]);
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        succeeded(git.args(line.split(' ')).current_dir(desk.path("clones/mods")).output().unwrap())
    };
    ["init", "add --force .", "commit -m files", "rev-parse HEAD"].map(git)[3].trim().to_owned()
}

#[test]
fn files_are_unpacked_checked_and_repaired() {
    let desk = Desk::new();
    let commit = make_clone(&desk);
    let line =
        |path: &str, destination: &str| format!("ann/mods\t{commit}\t{path}\t{SHA256}\t{destination}\n");
    desk.write(
        "list",
        format!("heading\n{}{}{}", line("a.u", "S/1"), line("a.u.gz", "S/2"), line("a.zip!in/a.u", "3")),
    );
    let output = desk.command("corpus --list list --to out").output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8(output.stdout).unwrap().contains("no clone of ann/mods")
    );

    desk.write("out/S/1", "damaged");
    assert_eq!(desk.json("corpus clones --list list --to out")["verified"], 3);
    assert_eq!(["out/S/1", "out/S/2", "out/3"].map(|path| desk.read(path)), [b"abc"; 3]);
    assert_eq!(desk.json("corpus --list list --to out")["verified"], 3);

    desk.write("list", format!("heading\n{}", line("a.zip", "4")));
    desk.error("corpus clones --list list --to out", 1);
    assert!(!desk.path("out/4").exists());
    desk.write("list", format!("heading\n{}", line("a.u", "../5")));
    assert_eq!(
        desk.error("corpus clones --list list --to out", 1),
        "error: list:2: ../5 leads out of the folder\n"
    );
}
