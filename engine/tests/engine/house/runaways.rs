//! Hostile scripts, which never end or which reach for files outside the game.

use wandwork_engine::{Game, MessageKind};

use super::{House, STEP, install, options};
use crate::support::add_scripts;

const ROGUE: &str = "class Rogue extends GameInfo;
    var string Text; var array<int> Heap;
    function Spin() { while (true) Heap[0]++; }
    function Dive() { Dive(); }
    function Flood() { while (true) Spawn(class'Drop'); }
    function Nest() { Spawn(class'Nester'); }
    function Chain() { Spawn(class'Chainer'); }
    function Swell() { Text = \"x\"; while (true) Text = Text $ Text; }
    exec function Echo() { ConsoleCommand(\"Echo\"); }
    function string Reach(string Name) { return DynamicLoadObject(Name, class'Object', true) @ Left(Localize(\"A\", \"B\", Name), 2); }
    function Stall() { GotoState('Stalling'); }
    state Stalling { Begin: goto 'Begin'; }";
const CLASSES: [&str; 5] = [
    ROGUE,
    "class Drop extends Info;",
    "class Nester extends Info; event PostBeginPlay() { Spawn(Class); }",
    "class Chainer extends Info; event Tick(float DeltaTime) { Spawn(Class); Destroy(); }",
    "class Thief extends Info config(Outside); var config int Loot; function Keep() { Loot++; SaveConfig(); }",
];

#[test]
fn a_script_without_end_is_stopped_with_its_call_stack_and_the_game_goes_on() {
    let (install, mut options) = (install(), options(None));
    add_scripts(&install, "Rogues", &CLASSES);
    (options.strict, options.map) = (false, Some("Room_A?Game=Rogues.Rogue".into()));
    let cases = [
        ("Spin", "10000000", "Rogue.Spin"),
        ("Stall", "10000000", "Rogue.Stalling"),
        ("Dive", "250", "Rogue.Dive"),
        ("Echo", "250", "Rogue.Echo"),
        ("Nest", "250", "Nester.PostBeginPlay"),
        ("Flood", "250000 actors", "Rogue.Flood"),
        ("Chain", "250000 actors", "Chainer.Tick"),
        ("Swell", "1048576", "Rogue.Swell"),
    ];
    for (function, limit, place) in cases {
        let mut house = House(Game::start(install.clone(), &options).unwrap());
        house.run(&format!("call Rogue.{function}"));
        (0..3).for_each(|_| house.0.tick(STEP));
        let errors: Vec<_> = house
            .0
            .take_messages()
            .into_iter()
            .filter(|message| message.kind == MessageKind::Error)
            .collect();
        assert!(
            errors.first().is_some_and(|error| error.text.contains(limit) && error.text.contains(place)),
            "{function}: {errors:?}"
        );
        assert_eq!(house.show("Dozer.Ticks"), "3", "{function}");
    }
}

#[test]
fn no_config_or_package_name_leaves_the_install_and_the_user_s_folder() {
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, bytes: &[u8]| {
        std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(path), bytes).unwrap();
    };
    let compiling = install();
    add_scripts(&compiling, "Rogues", &CLASSES);
    // No compiler accepts such a name, so it is patched into the compiled package.
    let mut rogues = compiling.package("Rogues").unwrap().bytes().to_vec();
    while let Some(at) = rogues.windows(7).position(|word| word == b"Outside") {
        rogues[at..at + 7].copy_from_slice(b"../../x");
    }
    write("Game/System/Rogues.u", &rogues);
    super::FILES.iter().for_each(|(path, bytes)| write(&format!("Game/{path}"), bytes));
    let outside =
        [("x.ini", &b"[Rogues.Thief]\nLoot=40"[..]), ("x.int", b"[A]\nB=Secret"), ("x.u", &super::art())];
    outside.iter().for_each(|(path, bytes)| write(path, bytes));

    let mut options = options(Some(&root.path().join("User/Game")));
    (options.strict, options.map) = (false, Some("Room_A?Game=Rogues.Rogue".into()));
    let mut house = House(
        Game::start(wandwork_package::Install::open(&root.path().join("Game")).unwrap(), &options).unwrap(),
    );
    house.run("call Rogue.Spawn Rogues.Thief");
    house.run("call Thief.Keep");
    assert_eq!(house.show("Thief.Loot"), "1");
    for name in ["../../x", r"..\..\x", "../../x.Slate", root.path().join("x").to_str().unwrap()] {
        assert_eq!(house.run(&format!("call Rogue.Reach {name}")), "None <?");
    }
    outside
        .iter()
        .for_each(|(path, bytes)| assert_eq!(std::fs::read(root.path().join(path)).unwrap(), *bytes));
    assert_eq!(
        [".", "User", "User/Game"].map(|folder| root.path().join(folder).read_dir().unwrap().count()),
        [5, 1, 2],
        "the user's folder has the settings and its lock"
    );
}

/// Starts a level with 2,000 props, 200 pawns and 100 path nodes, and a `Hog` that has these further members.
fn crowded(members: &str) -> House {
    let hog = format!(
        "class Hog extends GameInfo;
        var int Rounds, Idle; var Actor A, B; var Pawn Seeker; var vector V; var float F; var string S, T;
        function Fill() {{
            local int i;
            for (i = 0; i < 2000; i++) Spawn(class'Prop', self, , vect(0, 500, 500));
            for (i = 0; i < 200; i++) Seeker = Spawn(class'Extra', , , vect(0, -500, 500));
            for (i = 0; i < 100; i++) Spawn(class'Crumb', , , vect(500, 0, 500));
            for (S = \"x\"; Len(S) < 60000; S = S $ S);
            T = Caps(S);
        }}
        {members}"
    );
    let classes = [
        &hog,
        "class Prop extends Actor;\ndefaultproperties\n{\nbCollideActors=True\nbProjTarget=True\n}",
        "class Extra extends Pawn;\ndefaultproperties\n{\nbCollideActors=False\n}",
        "class Crumb extends NavigationPoint;\ndefaultproperties\n{\nbStatic=False\nbCollideWhenPlacing=False\n}",
    ];
    let (install, mut options) = (install(), options(None));
    add_scripts(&install, "Hogs", &classes);
    (options.strict, options.map) = (false, Some("Room_A?Game=Hogs.Hog".into()));
    let mut house = House(Game::start(install, &options).unwrap());
    house.run("call Hog.Fill");
    house
}

/// Calls a function that must use up the allowance of work, and returns the rounds that it counted.
#[track_caller]
fn rounds_until_stopped(house: &mut House, function: &str) -> u64 {
    house.run("set Hog.Rounds 0");
    house.run(&format!("call Hog.{function}"));
    let said = house.said();
    assert!(said.contains("runaway loop: more than 3000000000 units of work"), "{function}: {said}");
    assert!(said.contains(&format!("in Hogs.Hog.{function} at")), "{said}");
    house.show("Hog.Rounds").parse().unwrap()
}

#[test]
fn an_endless_loop_round_all_actors_is_stopped_and_a_nested_one_is_not() {
    let mut house = crowded(
        "function Endless() { while (true) { Rounds++; foreach AllActors(class'Actor', A, 'NoSuchTag') {} } }
        function int Nested() {
            local int Pairs;
            foreach AllActors(class'Prop', A) foreach AllActors(class'Prop', B) Pairs++;
            return Pairs;
        }",
    );
    // The limit leaves room for a thousand passes over 100,000 actors, and for no more than five times that.
    let actors_seen = rounds_until_stopped(&mut house, "Endless") * house.0.report().actors as u64;
    assert!((100_000_000..500_000_000).contains(&actors_seen), "{actors_seen}");
    assert_eq!(house.run("call Hog.Nested"), "4000000");
}

#[test]
fn every_kind_of_costly_native_counts_toward_the_limit() {
    // Each statement, with the fewest nanoseconds that it could take: a few for each actor, point or character.
    let cases = [
        ("foreach ChildActors(class'Pawn', A) {}", 10_000),
        ("foreach Level.BasedActors(class'Actor', A) {}", 10_000),
        ("foreach RadiusActors(class'Actor', A, 1) {}", 20_000),
        ("foreach VisibleActors(class'Actor', A, 1) {}", 20_000),
        ("foreach VisibleCollidingActors(class'Pawn', A, 900) {}", 10_000),
        ("foreach TraceActors(class'Actor', A, V, V, vect(0, 500, 0), vect(0, 500, 900)) break;", 20_000),
        ("Trace(V, V, vect(0, 500, 0), vect(0, 500, 900), true);", 20_000),
        ("FastTrace(vect(0, 0, 100), vect(0, 500, 900));", 200),
        ("Seeker.Move(vect(0, 0, 1) * (Rounds % 2 - 0.5));", 500),
        ("Seeker.FindPathTo(vect(500, 0, 500));", 2000),
        ("Seeker.PickTarget(F, F, vect(1, 0, 0), V);", 2000),
        ("Seeker.PickAnyTarget(F, F, vect(0, 0, 0), V);", 20_000),
        ("Spawn(class'Prop').Destroy();", 1000),
        ("ConsoleCommand(\"trigger Dozer\");", 100_000),
        ("ConsoleCommand(\"set input F5 jump\");", 200_000),
        ("DynamicLoadObject(\"Art.Absent\", class'Object', true);", 1000),
        ("Log(S);", 60_000),
        ("if (S ~= T) F = 0;", 30_000),
        ("if (S > S) F = 0;", 30_000),
        ("SetPropertyText(\"T\", S);", 60_000),
        ("SaveConfig();", 2000),
    ];
    // To keep the test short, each case first spends all but a hundredth of the allowance on a native that is charged
    // for reading a file, and here finds none.
    const WORK_LEFT: u64 = 30_000_000;
    let functions = cases.iter().enumerate().map(|(index, (statement, _))| {
        format!("function Case{index}() {{ Spend(); while (true) {{ Rounds++; {statement} }} }}\n")
    });
    let mut house = crowded(&format!(
        "function Measure() {{ while (true) {{ Rounds++; SaveGameExists(); }} }}
        function Spend() {{ local int i; for (i = 0; i < Idle; i++) SaveGameExists(); }}
        {}",
        functions.collect::<String>()
    ));
    let whole = rounds_until_stopped(&mut house, "Measure");
    house.run(&format!("set Hog.Idle {}", whole - whole / 100));
    for (index, (statement, nanoseconds)) in cases.into_iter().enumerate() {
        let rounds = rounds_until_stopped(&mut house, &format!("Case{index}"));
        assert!((2..=WORK_LEFT / nanoseconds).contains(&rounds), "{statement} ran {rounds} times");
    }
}
