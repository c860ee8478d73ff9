//! Unreal Tournament's own window system, on our canvas.

use wandwork_engine::{Game, InputEvent, Options};
use wandwork_world::{CanvasItem, Rect};

use super::{assert_clean, press, release, run};
use crate::support::{add_scripts, corpus};

const SETTINGS: &str = "[Settings]\ndefault.ini|Engine.Engine|Console=UWindow.WindowConsole\n\
    default.ini|UWindow.UWindowRootWindow|LookAndFeelClass=UWindow.UWindowWin95LookAndFeel\n";
const LOBBY: &str = "class Lobby extends GameInfo;
    var UWindowFramedWindow Shown;
    function WindowConsole Console() { return WindowConsole(PlayerPawn(Level.PawnList).Player.Console); }
    function Launch() { Console().LaunchUWindow(); }
    function Show()
    {
        Shown = UWindowFramedWindow(Console().Root.CreateWindow(class'UWindowFramedWindow', 100, 100, 300, 200));
        Shown.WindowTitle = \"Wandwork\";
    }
    function bool IsOpen() { return Shown.bWindowVisible; }";

#[test]
#[ignore = "needs the corpus"]
fn a_real_window_has_a_title_and_its_close_box_closes_it() {
    let (install, folder, mut options) = (corpus(), tempfile::tempdir().unwrap(), Options::default());
    add_scripts(&install, "Menus", &[LOBBY]);
    std::fs::write(folder.path().join("Game.ini"), SETTINGS).unwrap();
    (options.map, options.user_folder) =
        (Some("Kadams_Cave?Game=Menus.Lobby".into()), Some(folder.path().into()));
    let mut game = Game::start(install, &options).unwrap();
    // The screen is given the resolution that the corpus's ini names.
    game.input(InputEvent::Screen { width: 1024, height: 768 });
    for line in ["call Lobby.Launch", "call Lobby.Show"] {
        game.command(line).unwrap();
        run(&mut game, 0.1);
    }
    assert!(game.shows_pointer());
    let title_bar = Rect::new(100.0, 100.0, 200.0, 24.0);
    let glyphs_in_title = |game: &mut Game| {
        let items = game.frame().canvas.over_flash.into_iter();
        // Only glyphs are both masked and tinted inside the bar: the frame's parts reach its edges.
        let is_glyph = |rect: Rect| {
            rect.intersection(title_bar) == Some(rect) && rect.min.x > 101.0 && rect.size().x < 16.0
        };
        items
            .filter(|item| matches!(item, CanvasItem::Tile(tile) if tile.masked && is_glyph(tile.rect)))
            .count()
    };
    assert_eq!(glyphs_in_title(&mut game), "Wandwork".len());
    // The first click is in the middle of the window, and the second on the close box in its top right corner.
    for (x, y, is_open) in [(250.0, 200.0, "True"), (389.0, 111.0, "False")] {
        for event in [InputEvent::Pointer { x, y }, press("LeftMouse"), release("LeftMouse")] {
            game.input(event);
            run(&mut game, 0.05);
        }
        assert_eq!(game.command("call Lobby.IsOpen").unwrap(), is_open);
    }
    assert_eq!(glyphs_in_title(&mut game), 0);
    assert_clean(&mut game);
}
