//! Times each iterator and query at a size and at ten times that. Ten times the work should take about ten times as
//! long, or somewhat more once it misses the cache. A quadratic cost shows as a ratio near 100.

use std::sync::Arc;

use glam::vec3;
use wandwork_builder::{Brush, Map};
use wandwork_engine::{Game, Options};
use wandwork_package::Install;

use crate::{STEP, seconds_of, support};

const RUNS: usize = 3;
/// A ratio above this is marked.
const SUSPECT_RATIO: f64 = 35.0;
const CLASSES: [&str; 4] = [
    include_str!("scripts/Growth.uc"),
    "class Link extends Object; var Link Next; var string Label;",
    "class Prop extends Actor;
    defaultproperties {\n bCollideActors=True\n bProjTarget=True\n CollisionRadius=8\n CollisionHeight=8\n }",
    "class Extra extends Pawn; var int Heard, Seen;
    event HearNoise(float Loudness, Actor NoiseMaker) { Heard++; }
    event SeePlayer(Actor Player) { Seen++; }
    defaultproperties {\n bProjTarget=True\n CollisionRadius=8\n CollisionHeight=8\n }",
];

/// What is timed.
#[derive(Clone, Copy)]
enum Work {
    /// A function of `Growth.uc`.
    Call(&'static str),
    Ticks(u32),
}

use Work::{Call, Ticks};

/// Each case's name, its smaller size, the function that sets it up, and its work.
const CASES: &[(&str, u32, &str, Work)] = &[
    ("AllActors", 2000, "Scatter", Call("All")),
    ("ZoneActors", 2000, "Scatter", Call("InZone")),
    ("RadiusActors", 2000, "Scatter", Call("InRadius")),
    ("VisibleActors", 2000, "Scatter", Call("Visible")),
    ("VisibleCollidingActors", 1000, "Scatter", Call("VisibleColliding")),
    ("VisibleCollidingActors, round each", 2000, "Scatter", Call("EachVisibleColliding")),
    ("ChildActors", 2000, "Family", Call("Children")),
    ("ChildActors, of each", 400, "Pairs", Call("EachChildren")),
    ("BasedActors", 2000, "Family", Call("Riders")),
    ("BasedActors, of each", 400, "Pairs", Call("EachRiders")),
    ("Move and TouchingActors, of each", 400, "Scatter", Call("EachTouching")),
    ("TraceActors", 200, "Row", Call("Along")),
    ("Trace, at each", 2000, "Scatter", Call("EachTrace")),
    ("FastTrace, at each", 2000, "Scatter", Call("EachFastTrace")),
    ("FindPathTo", 400, PATHFINDER, Call("Route")),
    ("FindRandomDest", 400, PATHFINDER, Call("Wander")),
    ("PickTarget", 1000, "Crowd", Call("Pick")),
    ("PickAnyTarget", 2000, "Scatter", Call("PickAny")),
    ("MakeNoise", 1000, "Crowd", Call("Shout")),
    ("Sight, of each pawn", 500, "Crowd", Ticks(20)),
    ("Spawn", 2000, "Nothing", Call("Scatter")),
    ("Spawn, of pawns", 1000, "Nothing", Call("Crowd")),
    ("Destroy", 2000, "Scatter", Call("DestroyAll")),
    ("Destroy, of pawns", 1000, "Crowd", Call("DestroyAll")),
    ("SetOwner and SetBase, to one actor", 2000, "Scatter", Call("Adopt")),
    ("Move, of that base", 2000, "Family", Call("Carry")),
    ("Destroy, of that owner and base", 2000, "Family", Call("DestroyHub")),
    ("Collecting destroyed actors", 2000, "Ruins", Ticks(1)),
    ("Making objects and strings", 20_000, "Nothing", Call("Allocate")),
    ("Collecting objects", 20_000, "Allocate", Ticks(1)),
    ("Filling a dynamic array", 50_000, "Nothing", Call("Fill")),
    ("Appending to a string", 5000, "Nothing", Call("Append")),
    ("Appending to two by turns", 4000, "Nothing", Call("AppendByTurns")),
    ("Taking a string apart", 5000, "LongText", Call("Consume")),
];
/// The cases that this function sets up get a map with as many path nodes as their size.
const PATHFINDER: &str = "Pathfinder";

pub(crate) fn run() {
    println!("Growth at ten times the size, by the best of {RUNS} runs");
    let empty = hall(0);
    for &(name, size, set_up, work) in CASES {
        let [small, large] = [size, 10 * size].map(|size| {
            let install = if set_up == PATHFINDER { hall(size) } else { empty.clone() };
            (0..RUNS).map(|_| time(&install, size, set_up, work)).fold(f64::INFINITY, f64::min) * 1e3
        });
        let ratio = large / small;
        let remark = if ratio > SUSPECT_RATIO { "  grows faster than its work" } else { "" };
        println!("{name:<44} {ratio:7.1}×  ({large:.3} ms against {small:.3} for {size}){remark}");
    }
}

/// One large room, with a square net of path nodes where `Growth.Spot` puts them.
fn hall(nodes: u32) -> Arc<Install> {
    let mut files = wandwork_demo::stress(2, 1).unwrap();
    let mut map = Map::new("Hall");
    map.subtract(Brush::cuboid([-8192.0, -8192.0, 0.0], [8192.0, 8192.0, 1024.0]));
    map.place("PlayerStart", [8000.0, 8000.0, 64.0]);
    let (side, name) = (nodes.isqrt() + 1, |node: u32| format!("Node{node}"));
    for node in 0..nodes {
        let [x, y] = [node % side, node / side].map(|place| place as f32 - (side / 2) as f32);
        map.place("PathNode", vec3(x, y, 1.0) * 64.0).named(&name(node));
        for other in [node.checked_sub(side), (node % side > 0).then(|| node - 1)].into_iter().flatten() {
            map.link(&name(node), &name(other)).link(&name(other), &name(node));
        }
    }
    let built = map.build(&Install::from_files(files.clone())).unwrap();
    files.push(("Maps/Hall.unr".to_owned(), built));
    let install = Install::from_files(files);
    support::add_scripts(&install, "Bench", &CLASSES);
    install.into()
}

fn time(install: &Arc<Install>, size: u32, set_up: &str, work: Work) -> f64 {
    let mut options = Options::default();
    options.map = Some("Hall?Game=Bench.Growth".into());
    let mut game = Game::start(install.clone(), &options).unwrap();
    game.tick(STEP);
    // The functions are `exec`, since the command `call` would spend longer on finding the actor than some cases take.
    let call = |game: &mut Game, function: &str| {
        let seconds = seconds_of(|| _ = game.command(&format!("{function} {size}")).unwrap());
        assert_eq!(game.watch("Growth.Result").unwrap()[0].1, size.to_string(), "{function}");
        seconds
    };
    call(&mut game, set_up);
    let seconds = match work {
        Call(function) => call(&mut game, function),
        Ticks(ticks) => seconds_of(|| (0..ticks).for_each(|_| game.tick(STEP))),
    };
    assert_eq!(game.report().script_errors, 0, "{:?}", game.take_messages());
    seconds
}
