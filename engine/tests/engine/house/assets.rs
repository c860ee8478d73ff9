//! Objects, pictures and maps that script finds by name.

use wandwork_engine::Game;

use super::{House, options};

#[test]
fn an_object_is_loaded_with_or_without_a_group_and_a_miss_is_none() {
    let mut house = House::new();
    let loaded =
        ["art.slate", "Art.Group.Slate", "Absent.Slate"].map(|path| house.call(&format!("Load {path}")));
    assert_eq!(loaded, ["Art.Slate", "Art.Slate", "None"]);
    house.ticks(1);
}

#[test]
fn a_slot_s_picture_comes_from_the_install_and_nowhere_else() {
    let mut house = House::new();
    assert_eq!(house.call(r"Picture ..\Save\sgs room.bmp"), "2 1");
    assert_eq!(house.tiles()[0].texture.decode(false)[0].pixels, [[0; 4], [0, 0, 255, 255]]);
    for path in [r"..\Save\Absent.bmp", r"..\..\Save\sgs room.bmp", "Core.u"] {
        assert_eq!(house.call(&format!("Picture {path}")), "None", "{path}");
    }
}

#[test]
fn maps_are_listed_by_the_ini_s_extension() {
    let mut files = super::FILES.clone();
    for (path, bytes) in &mut files {
        if path == "System/Default.ini" {
            bytes.extend(b"[URL]\nMapExt=room\n");
        }
    }
    files.extend(["Maps/Attic.room", "Maps/Attic2.room"].map(|path| (path.to_owned(), Vec::new())));
    let mut options = options(None);
    options.map = Some("Room_A".into());
    let mut house = House(Game::start(wandwork_package::Install::from_files(files), &options).unwrap());
    assert_eq!(house.call("GetMapName Attic Attic 1"), "Attic2.room");
}
