//! `wandwork view`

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
