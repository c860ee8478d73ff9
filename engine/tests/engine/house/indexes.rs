//! The iterators and the pawn list take short cuts through indexes. Here script changes the level at random, and
//! checks each of them against a plain search of its own.

use wandwork_engine::Game;

use super::{House, install, options};
use crate::support::add_scripts;

const CHECKER: &str = "class Checker extends GameInfo;
    var Actor Things[120]; var Extra Pawns[12]; var int Yields;

    function Actor Any() { return Things[Rand(120)]; }
    function vector Spot() { return vect(0, 0, 500) + VRand() * Rand(400); }
    function Stir() {
        local int i;
        i = Rand(120);
        if (Things[i] == None || Things[i].bDeleteMe) Things[i] = Spawn(class'Prop', Any(), , Spot());
        else switch (Rand(6)) {
            case 0: Things[i].Destroy(); break;
            case 1: Things[i].SetLocation(Spot()); break;
            case 2: Things[i].SetOwner(Any()); break;
            case 3: Things[i].SetOwner(Things[Rand(4)]); break;
            default: Things[i].SetBase(Things[Rand(4)]);
        }
    }
    function bool Passes(int Kind, Actor Hub, vector Centre, Actor Other) {
        local int Depth;
        if (Kind == 0) return Other.Base == Hub;
        if (Kind == 1) return VSize(Other.Location - Centre) <= 120;
        for (Other = Other.Owner; Other != None && Depth++ < 64; Other = Other.Owner)
            if (Other == Hub) return true;
        return false;
    }
    // Props are spawned in the order of their slots, and numbered in that order.
    function Expect(int Kind, Actor Hub, vector Centre, out int Last, Prop Found) {
        local Prop Other;
        foreach AllActors(class'Prop', Other)
            if (Other.Number > Last && Passes(Kind, Hub, Centre, Other)) break;
        assert(Other == Found);
        if (Found != None) { Last = Found.Number; Yields++; Stir(); }
    }
    function int Iterate() {
        local int Round, Last; local Prop Found; local Actor Hub; local vector Centre;
        for (Round = 0; Round < 1500; Round++) {
            Stir();
            Hub = Things[Rand(6)]; Centre = Spot(); Last = 0;
            if (Hub == None) continue;
            if (Round % 3 == 0) foreach Hub.BasedActors(class'Prop', Found) Expect(0, Hub, Centre, Last, Found);
            if (Round % 3 == 1)
                foreach VisibleCollidingActors(class'Prop', Found, 120, Centre) Expect(1, Hub, Centre, Last, Found);
            if (Round % 3 == 2) foreach Hub.ChildActors(class'Prop', Found) Expect(2, Hub, Centre, Last, Found);
            Expect(Round % 3, Hub, Centre, Last, None);
        }
        return Yields;
    }

    function string Listed(optional Pawn Without) {
        local Pawn Each; local string Names;
        for (Each = Level.PawnList; Each != None; Each = Each.nextPawn)
            if (Each != Without) Names = Names @ Each.Name;
        return Names;
    }
    function Shuffle() {
        local int Round, i; local string Expected; local Extra Chosen;
        for (i = 0; i < 12; i++) Pawns[i] = Spawn(class'Extra', , , vect(0, -500, 500));
        for (Round = 0; Round < 2000; Round++) {
            Chosen = Pawns[Rand(12)];
            Expected = Listed(Chosen);
            if (Expected == Listed() && Rand(4) > 0) Chosen.AddPawn();
            else if (Rand(8) == 0 && Chosen.nextPawn != None) Chosen.SkipNext();
            else { Chosen.RemovePawn(); assert(Listed() == Expected); }
        }
    }
    function Meet() {
        Pawns[0] = Spawn(class'Extra', , , vect(0, -500, 500));
        Pawns[1] = Spawn(class'Extra', , , vect(100, -500, 500));
    }
    function Reveal(bool bPlays) { Pawns[1].bIsPlayer = bPlays; }
    function bool WasSeen() { local bool bSeen; bSeen = Pawns[0].Seen == Pawns[1]; Pawns[0].Seen = None; return bSeen; }";
const CLASSES: [&str; 3] = [
    CHECKER,
    "class Prop extends Actor; var int Number; event Spawned() { Number = ++default.Number; }
    defaultproperties\n{\nbCollideActors=True\nCollisionRadius=1\nCollisionHeight=1\n}",
    "class Extra extends Pawn; var Actor Seen;
    event SeePlayer(Actor Other) { if (Extra(Other) != None) Seen = Other; }
    function SkipNext() { SetPropertyText(\"nextPawn\", string(nextPawn.nextPawn)); }
    defaultproperties\n{\nbCollideActors=False\nSightRadius=1000\nVisibility=128\n}",
];

fn checker() -> House {
    let (install, mut options) = (install(), options(None));
    add_scripts(&install, "Checks", &CLASSES);
    options.map = Some("Room_A?Game=Checks.Checker".into());
    House(Game::start(install, &options).unwrap())
}

#[test]
fn an_iterator_yields_in_slot_order_while_its_body_changes_the_level() {
    let mut house = checker();
    let yields = house.run("call Checker.Iterate");
    assert_eq!(house.0.report().script_errors, 0, "{}", house.said());
    assert!(yields.parse::<u32>().unwrap() > 3000, "{yields}");
}

#[test]
fn a_pawn_is_removed_from_a_list_that_script_has_relinked() {
    let mut house = checker();
    house.run("call Checker.Shuffle");
    assert_eq!(house.0.report().script_errors, 0, "{}", house.said());
}

#[test]
fn a_pawn_is_seen_as_a_player_just_while_script_says_that_it_is_one() {
    let mut house = checker();
    house.run("call Checker.Meet");
    for plays in ["False", "True", "False"] {
        house.run(&format!("call Checker.Reveal {plays}"));
        assert_eq!(house.ticks(32).run("call Checker.WasSeen"), plays);
    }
}
