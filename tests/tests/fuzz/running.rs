//! A running game: with damaged bytecode, with wild values in its variables and calls, and from damaged saves.

use std::sync::{Arc, LazyLock};

use wandwork_builder::{Brush, Map};
use wandwork_engine::{Game, InputEvent, Key, Options};
use wandwork_package::{Install, ObjectRef, Package};

use crate::dice::Dice;
use crate::{FILES, PACKAGES, fuzz, install, package};

const WILD: [&str; 24] = [
    "0",
    "1",
    "-1",
    "2",
    "5",
    "8",
    "11",
    "255",
    "0.0001",
    "65536",
    "2147483647",
    "-2147483648",
    "1e9",
    "1e38",
    "-1e38",
    "1e39",
    "True",
    "None",
    "Walk",
    "Move",
    "1e39,-1e39,1e39",
    "1e30,1e30,-1e30",
    "0,0,0",
    "30000,-30000,1e-40",
];

/// Each class of actor that can be placed, as `Package.Class`.
static CLASSES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let install = install();
    let paths = PACKAGES.iter().flat_map(|package| {
        let classes = (0..package.exports().len()).filter(|&index| package.exports()[index].is_class());
        classes.map(|index| package.path(ObjectRef::from_export(index)))
    });
    let is_placed = |path: &String| {
        let ancestry =
            install.find(path, |asset| asset.export().is_class()).map(|class| class_chain(&install, class));
        ancestry.is_ok_and(|chain| {
            chain.iter().any(|name| name == "Actor")
                && !chain.iter().any(|name| name == "ZoneInfo" || name == "GameInfo")
        })
    };
    paths.filter(is_placed).collect()
});

/// An unlit room with one actor of each of those classes.
static ZOO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut map = Map::new("Zoo");
    map.subtract(Brush::cuboid([-200.0, -1000.0, 0.0], [2000.0, 1000.0, 500.0]));
    map.add(Brush::ramp([300.0, -100.0, 0.0], [600.0, 100.0, 100.0], glam::Vec3::X));
    map.place("ZoneInfo", [0.0, 0.0, 300.0]);
    for (class, index) in CLASSES.iter().zip(0..) {
        let actor = map
            .place(class, [(index / 12 * 100) as f32, (index % 12 * 100 - 600) as f32, 60.0])
            .set("LightType", 0);
        if class.ends_with("Mover") {
            actor.add(Brush::cuboid([-20.0; 3], [20.0; 3]));
        }
    }
    map.build(&install()).unwrap()
});

fn class_chain(install: &Install, class: wandwork_package::Asset) -> Vec<String> {
    let parent =
        |class: &wandwork_package::Asset| install.resolve(class.package(), class.export().parent).ok();
    std::iter::successors(Some(class), parent).map(|class| class.name().to_owned()).collect()
}

fn zoo_install() -> Arc<Install> {
    let install = Install::from_files(FILES.iter().filter(|(path, _)| !path.ends_with(".unr")).cloned());
    install.add(Package::parse("Zoo.unr", ZOO.clone()).unwrap());
    install.into()
}

fn options() -> Options {
    let mut options = Options::default();
    options.map = Some("Zoo".into());
    options
}

fn play(game: &mut Game, ticks: usize) {
    game.input(InputEvent::Press(Key::from_name("Up").unwrap()));
    for _ in 0..ticks {
        game.tick(0.03);
        game.capture_frame();
    }
    game.state_hash();
}

/// Calls an export that is a function, or enters one that is a state, on the actors of its class.
fn reach(game: &mut Game, package: &Package, export: usize, dice: &mut Dice, actors: &[String]) -> bool {
    let path = package.path(ObjectRef::from_export(export));
    let mut parts = path.split('.').skip(1).map(|part| if part == "Object" { "Actor" } else { part });
    let class = parts.next().unwrap();
    let names: Vec<_> =
        game.watch(&format!("{class}.Name")).unwrap_or_default().into_iter().map(|(_, name)| name).collect();
    let actor = if names.is_empty() { class } else { dice.pick::<String>(&names) };
    parts.any(|name| {
        let arguments: Vec<&str> = (0..7).map(|_| wild(dice, actors)).collect();
        let is_called = game.command(&format!("call {actor}.{name} {}", arguments.join(" "))).is_ok();
        is_called || game.command(&format!("call {actor}.GotoState {name}")).is_err()
    })
}

fn wild<'a>(dice: &mut Dice, actors: &'a [String]) -> &'a str {
    let assets = ["Folk.Apprentice", "Engine.ParticleFX", "Engine.Mover", "Engine.Actor"];
    match dice.below(8) {
        0 if !actors.is_empty() => dice.pick::<String>(actors),
        1 => dice.pick::<&str>(&assets),
        _ => dice.pick::<&str>(&WILD),
    }
}

#[test]
fn bytecode() {
    let install = zoo_install();
    fuzz("bytecode", 60, |dice| {
        let original = package(["Engine", "School"][dice.below(2)]);
        let kinds: &[&str] = if dice.below(4) == 0 { &[] } else { &["Function", "State"] };
        let (bytes, export) = dice.damage_export(original, kinds);
        install.add(Package::parse(original.file(), bytes).unwrap());
        let game = Game::start(install.clone(), &options()).map(|mut game| {
            reach(&mut game, original, export, dice, &[]);
            play(&mut game, 3);
            _ = game.snapshot();
        });
        install.add(Package::parse(original.file(), original.bytes().to_vec()).unwrap());
        game.is_ok()
    });
}

#[test]
fn values() {
    let install = zoo_install();
    let functions = ["Core", "Engine"].map(package).map(|package| {
        let all = 0..package.exports().len();
        (
            package,
            all.filter(|&index| package.class_name(ObjectRef::from_export(index)) == "Function")
                .collect::<Vec<_>>(),
        )
    });
    fuzz("values", 40, |dice| {
        let mut game = Game::start(install.clone(), &options()).unwrap();
        let names = |game: &mut Game, class: &str| {
            game.watch(&format!("{class}.Name"))
                .unwrap_or_default()
                .into_iter()
                .map(|(_, name)| name)
                .collect::<Vec<_>>()
        };
        let actors = names(&mut game, "Actor");
        let busy: Vec<String> = ["Pawn", "Mover", "ParticleFX", "Wind", "ZoneInfo", "Decoration"]
            .iter()
            .flat_map(|class| names(&mut game, class))
            .collect();
        for _ in 0..4 {
            for _ in 0..6 {
                let actor = if dice.below(3) == 0 { dice.pick(&actors) } else { dice.pick(&busy) };
                let Ok(inspection) = game.inspect(actor) else { continue };
                for _ in 0..12 {
                    _ = game.command(&format!(
                        "set {actor}.{} {}",
                        dice.pick(&inspection.fields).0,
                        wild(dice, &actors)
                    ));
                }
                _ = game.command(&format!("call {actor}.SetPhysics {}", dice.below(13)));
            }
            for _ in 0..12 {
                let (package, exports) = &functions[dice.below(5).min(1)];
                let export = *dice.pick(exports);
                reach(&mut game, package, export, dice, &actors);
            }
            play(&mut game, 2);
        }
        game.snapshot().and_then(|snapshot| game.restore("Snapshot", snapshot)).is_ok()
    });
}

#[test]
fn saves() {
    let (install, folder, mut options) = (zoo_install(), tempfile::tempdir().unwrap(), options());
    options.user_folder = Some(folder.path().to_owned());
    let mut game = Game::start(install.clone(), &options).unwrap();
    play(&mut game, 20);
    game.command("SaveGame 0").unwrap();
    let file = folder.path().join("Save/Save0.usa");
    let originals = [std::fs::read(&file).unwrap(), game.snapshot().unwrap()]
        .map(|bytes| Package::parse("Save0.usa", bytes).unwrap());
    options.map = file.to_str().map(str::to_owned);
    fuzz("saves", 60, |dice| {
        let original = dice.pick(&originals);
        let mut bytes = if dice.below(3) == 0 {
            with_damaged_state(original, dice)
        } else {
            dice.damage_package(original)
        };
        // The file is sealed again, or no damage would get past the checksum of the whole file.
        bytes.extend(b"WANDSEAL");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        std::fs::write(&file, bytes).unwrap();
        let Ok(mut game) = Game::start(install.clone(), &options) else { return false };
        play(&mut game, 3);
        game.snapshot().is_ok()
    });
}

/// Damages a save's state and mends its checksum, as someone who meant harm would.
fn with_damaged_state(save: &Package, dice: &mut Dice) -> Vec<u8> {
    let (mut bytes, export) = (save.bytes().to_vec(), save.exports()[save.exports_named("WandworkState")[0]]);
    // The state is the last tag's payload, after its checksum. A name of up to two bytes closes the tags.
    let ends = [1, 2].map(|closing| export.offset + export.size - closing);
    let spans =
        ends.into_iter().flat_map(|end| (export.offset + 4..export.offset + 32).map(move |start| start..end));
    let mut spans = spans.filter(|span| {
        bytes[span.start - 4..span.start] == crc32fast::hash(&bytes[span.clone()]).to_le_bytes()
    });
    let state = spans.next().unwrap();
    dice.damage(&mut bytes, state.clone());
    let sum = crc32fast::hash(&bytes[state.clone()]);
    bytes[state.start - 4..state.start].copy_from_slice(&sum.to_le_bytes());
    bytes
}

/// Builds a small game, for the targets whose input is text.
pub(crate) fn small_game(files: &[(&str, Vec<u8>)]) -> (Arc<Install>, Options) {
    let kept =
        FILES.iter().filter(|(path, _)| !path.ends_with(".unr") && files.iter().all(|file| file.0 != path));
    let install = Install::from_files(
        kept.cloned().chain(files.iter().map(|(path, bytes)| ((*path).to_owned(), bytes.clone()))),
    );
    install.add(Package::parse("Zoo.unr", ZOO.clone()).unwrap());
    (install.into(), options())
}
