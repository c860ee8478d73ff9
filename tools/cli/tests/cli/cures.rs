//! The cures of the shipped game profiles.

use crate::support::Desk;

/// Only its names are HP1's, since the cure goes by those.
const CAT: &str = "class SneakNorris extends Actor;
event HitWall(vector HitNormal, Actor Wall) { Log(\"elsewhere\" @ int(HitNormal.Z)); }
state stateJump { event HitWall(vector HitNormal, Actor Wall) { Log(\"leaping\" @ int(HitNormal.Z)); } }
function Strike() { MoveSmooth(vect(0, 9000, 0)); MoveSmooth(vect(0, 0, -9000)); }
defaultproperties { bCollideWorld=True }";
const RULES: &str = "class Rules extends GameInfo;
event PostLogin(PlayerPawn Arrival) { Spawn(class'SneakNorris', , , Arrival.Location); }";

#[test]
fn k06_hp1s_profile_keeps_walls_but_not_floors_from_the_leaping_cat() {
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
