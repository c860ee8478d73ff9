//! Tests on real files, from the folder named by `WANDWORK_CORPUS`.

mod hp1;
mod lines;
#[cfg(target_os = "linux")]
mod mutations;
mod rewrite;
#[cfg(target_os = "linux")]
mod window;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{self, Desk, column, row};

pub(crate) fn folder() -> PathBuf {
    let usual = || std::env::home_dir().unwrap().join(".cache/wandwork-corpus");
    std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, PathBuf::from)
}

fn packages() -> Vec<PathBuf> {
    let entries =
        |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_package = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["u", "unr", "utx", "uax", "umx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let files: Vec<_> = entries(folder()).flat_map(entries).filter(is_package).collect();
    assert!(!files.is_empty());
    files
}

fn inspect(desk: &Desk, file: &str, rest: &str) -> Value {
    support::json(desk.command("inspect").arg(folder().join(file)).args(rest.split_whitespace()))
}

#[test]
#[ignore = "needs the corpus"]
fn every_export_decodes_to_its_last_byte() {
    let desk = Desk::new();
    for file in packages() {
        assert_eq!(support::json(desk.command("inspect").arg(&file))["undecoded"], json!([]), "{file:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_map_s_actor_shows_its_slot_and_properties() {
    let (desk, map) = (Desk::new(), "Maps/Early_Potions.unr");
    let actors = inspect(&desk, map, "MyLevel")["data"]["actors"].take();
    assert_eq!((&actors[0]["slot"], &actors[0]["class"]), (&json!(0), &json!("LevelInfo")));
    let listed = row(&actors, "Mover3");
    let mover = inspect(&desk, map, "Mover3");
    assert_eq!((&mover["slot"], &mover["export"]), (&listed["slot"], &listed["export"]));
    assert_eq!(
        row(&mover["properties"], "Level")["value"],
        format!("Early_Potions.{}", actors[0]["name"].as_str().unwrap())
    );
    assert!(row(&mover["properties"], "Region")["value"]["ZoneNumber"].is_u64());
}

#[test]
#[ignore = "needs the corpus"]
fn textures_and_sounds_are_saved_as_ordinary_files() {
    let desk = Desk::new();
    let sounds = column(&inspect(&desk, "System/SiegeIV_0031.u", "--list Sound")["objects"], "export");
    inspect(&desk, "System/SiegeIV_0031.u", &format!("{} -o a.wav", sounds[0]));
    assert!(desk.read("a.wav").starts_with(b"RIFF"));
    let width = row(&inspect(&desk, "System/Engine.u", "S_Actor")["properties"], "USize")["value"].clone();
    inspect(&desk, "System/Engine.u", "S_Actor -o a.png");
    // A PNG's width follows its signature and the head of its first chunk.
    assert_eq!(width, u32::from_be_bytes(desk.read("a.png")[16..20].try_into().unwrap()));
}
