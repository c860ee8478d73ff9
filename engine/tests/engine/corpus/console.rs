//! Help and completion in Unreal Tournament's own console.

use wandwork_engine::InputEvent;

use super::{assert_clean, press, release, run, start_in, text};
use crate::support::corpus;

#[test]
#[ignore = "needs the corpus"]
fn the_real_console_has_help_and_completes_what_is_typed() {
    let mut game = start_in(corpus(), "Kadams_Cave", "retail");
    run(&mut game, 0.5);
    let help = game.command("help").unwrap();
    assert!(help.contains("\n  KillAll <class<Actor> aClass>\n"), "{help}");

    game.command("Type").unwrap();
    for (word, key) in [("set Player.GroundSp", "Tab"), ("123", "Enter")] {
        word.chars().for_each(|character| game.input(InputEvent::Typed(character)));
        game.input(press(key));
        game.input(release(key));
        run(&mut game, 0.1);
    }
    assert_eq!(text(&mut game, "Player.GroundSpeed"), "123.000000");
    assert_clean(&mut game);
}
