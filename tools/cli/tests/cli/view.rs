//! `wandwork view`

use crate::frames::{desk_with_hall, pixels};
use crate::support::Desk;

#[test]
fn a_missing_display_or_player_start_is_an_error() {
    let desk = Desk::new();
    assert!(desk.error("view demo --map Castle", 1).contains("--screenshot needs none"));
    assert!(desk.error("view demo --map Castle --start 99", 1).contains("there is no start 99"));
    assert!(desk.error("view demo --camera 1,2", 2).contains("five numbers"));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mod_s_png_replaces_a_texture_and_a_damaged_one_is_named() {
    let desk = Desk::new();
    // The camera looks straight down at the hall's carpet.
    let picture = |more: &str| {
        let line = format!(
            "view demo --map Castle --camera 0,0,30,-16384,0 --size 32x24 --screenshot shot.png {more}"
        );
        (desk.error(&line, 0), desk.read("shot.png"))
    };
    let (_, plain) = picture("");
    desk.write("mod/CastleArt.Carpet.png", "no picture");
    let (said, kept) = picture("--mod mod");
    assert!(said.contains("Textures/CastleArt.Carpet.png: ") && kept == plain, "{said}");
    std::fs::remove_file(desk.path("mod/CastleArt.Carpet.png")).unwrap();
    desk.text("inspect CastleArt Planks --game demo -o mod/CastleArt.Carpet.png");
    assert!(picture("--mod mod").1 != plain);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_map_with_no_player_start_is_seen_from_inside_and_a_note_says_from_where() {
    let desk = desk_with_hall(false);
    let picture = |more: &str| {
        let said =
            desk.error(&format!("view demo --map Hall.unr --size 64x48 --screenshot shot.png {more}"), 0);
        (said, pixels(&desk.read("shot.png")))
    };
    let (said, chosen) = picture("");
    let lit = chosen.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
    assert!(lit > 64 * 48 / 2, "{lit} pixels are not black");
    let (_, flag) = said.split_once("note: the map has no player start, so the view is from ").expect(&said);
    let (said, again) = picture(flag.lines().next().unwrap());
    assert!(again == chosen && !said.contains("note:"), "{said}");
    assert!(picture("--camera 0,0,0,0,0").0.contains("note: the camera is in solid space"));
}
