//! Game profiles: how a game is recognised, and the `cures` that work around faults in its own scripts.

use crate::audit::checks;
use crate::support::{Desk, failed};

/// A stand-in for Mrs Norris. Only the names of its class and state are HP1's, since the cure matches on those.
const CAT: &str = "class SneakNorris extends Actor;
event HitWall(vector HitNormal, Actor Wall) { Log(\"elsewhere\" @ int(HitNormal.Z)); }
state stateJump { event HitWall(vector HitNormal, Actor Wall) { Log(\"leaping\" @ int(HitNormal.Z)); } }
function Strike() { MoveSmooth(vect(0, 9000, 0)); MoveSmooth(vect(0, 0, -9000)); }
defaultproperties { bCollideWorld=True }";
const RULES: &str = "class Rules extends GameInfo;
event PostLogin(PlayerPawn Arrival) { Spawn(class'SneakNorris', , , Arrival.Location); }";

#[test]
fn hp1s_profile_keeps_walls_but_not_floors_from_the_leaping_cat() {
    let desk = Desk::new();
    desk.text("demo export game");
    desk.write("game/Maps/Lev4_Sneak2.unr", desk.read("game/Maps/Entry.unr"));
    desk.write("Cat/Classes/SneakNorris.uc", CAT);
    desk.write("Cat/Classes/Rules.uc", RULES);
    desk.text("compile Cat -o game/System/Cat.u");
    desk.write("hp1.toml", include_str!("../../profiles/hp1.toml"));
    desk.write(
        "leap",
        "0.1 call SneakNorris.Strike\n0.2 call SneakNorris.GotoState stateJump\n0.2 call SneakNorris.Strike",
    );
    let walls = |map: &str| {
        let flags = "--game-profile hp1.toml --input leap --seconds 0.5 --log";
        desk.json(&format!("simulate game --map {map}?Game=Cat.Rules {flags}"))["log"].to_string()
    };
    assert_eq!(walls("Entry"), r#"["elsewhere 0","elsewhere 1","leaping 0","leaping 1"]"#);
    assert_eq!(walls("Lev4_Sneak2"), r#"["elsewhere 0","elsewhere 1","leaping 1"]"#);
}

#[test]
fn a_cure_runs_only_on_its_own_map() {
    let desk = Desk::new();
    let cure = |map, health| format!("[[cures]]\nmap = '{map}'\ncommands = ['set Player.Health {health}']\n");
    desk.write("mine.toml", cure("castle", 77) + &cure("Elsewhere", 5));
    let watched = desk.text(
        "simulate demo --map Castle --game-profile mine.toml --seconds 0.1 --watch Player.Health --csv",
    );
    assert!(watched.ends_with(",77\n"), "{watched}");
}

#[test]
fn games_are_recognised_by_their_files() {
    let desk = Desk::new();
    desk.write("sequel/system/hgame.u", "");
    let errors = desk.error("simulate sequel", 1);
    assert!(errors.contains("Chamber of Secrets") && errors.contains("HPBase.u"), "{errors}");
    desk.write("husk/System/Menu.u", "");
    assert!(
        desk.error("doctor husk", 1)
            .contains("husk: not a whole game: it has Menu, and a game has System/Core.u")
    );

    desk.text("demo export game");
    for name in ["HPBase", "HarryPotter", "HPMenu"] {
        desk.write(&format!("game/System/{name}.u"), wandwork_package::PackageWriter::new().finish());
    }
    // HP1's profile sets 62 ticks a second, since collected beans fly off at a multiple of 4.
    assert_eq!(desk.json("simulate game --seconds 1")["ticks"], 62);
    assert_eq!(desk.json("simulate game --seconds 1 --hz 30")["ticks"], 30);
    assert!(checks(&failed(&desk, "audit game --seconds 0").0, "failed").contains(&"there are 41 maps"));
}
