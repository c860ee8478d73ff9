//! Path searches that meet a destroyed navigation point.

use wandwork_engine::Game;

use super::{House, install, options};
use crate::support::add_scripts;

#[test]
fn a_point_that_was_destroyed_at_start_up_is_no_goal() {
    let (install, mut options) = (install(), options(None));
    let maze = "class Maze extends GameInfo;
        var Actor Last;
        event InitGame(string Options, out string Error) {
            local int i;
            for (i = 0; i < 40; i++) { Last = Spawn(class'Crumb'); Last.Destroy(); }
        }
        function string Seek() { return Last.bDeleteMe @ (Level.PawnList.FindPathToward(Last) == None); }";
    let crumb = "class Crumb extends NavigationPoint;\ndefaultproperties\n{\nbStatic=False\nbCollideWhenPlacing=False\n}";
    add_scripts(&install, "Mazes", &[maze, crumb]);
    (options.strict, options.map) = (false, Some("Room_A?Game=Mazes.Maze".into()));
    assert_eq!(House(Game::start(install, &options).unwrap()).run("call Maze.Seek"), "True True");
}
