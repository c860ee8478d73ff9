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
