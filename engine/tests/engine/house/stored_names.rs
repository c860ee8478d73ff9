//! The names in a save's state. Serde skips a name that it does not know, so a rename would lose data without an error.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ciborium::Value;
use wandwork_engine::{Game, InputScript, Movement, Options};
use wandwork_package::Install;

use super::{House, install, options};

/// Paths such as `extras.swarm.motes.age`. An array adds nothing to a path.
type Names = BTreeSet<String>;

/// The keys whose values are `wandwork_script`'s formats, which are not listed here.
const FORMATS_OF_SCRIPT: [&str; 3] = ["manifest", "entered_with_manifest", "settings"];
/// The key of a song's last moments. It has the same type as `song`, and lasts too briefly to be caught every time.
const SONG_TAIL: &str = "tail";

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/house/samples").join(name)
}

fn add_names(value: &Value, prefix: &str, names: &mut Names) {
    for item in value.as_array().into_iter().flatten() {
        add_names(item, prefix, names);
    }
    for (key, value) in value.as_map().into_iter().flatten() {
        let Some(key) = key.as_text() else { continue };
        names.insert(format!("{prefix}{key}"));
        if !FORMATS_OF_SCRIPT.contains(&key) && key != SONG_TAIL {
            add_names(value, &format!("{prefix}{key}."), names);
        }
    }
}

/// Returns the path of every key in the state of a save or a snapshot.
fn names_in(file: &[u8]) -> Names {
    // The state is a CBOR map whose first key is `map`, and it follows its checksum.
    let starts = (4..file.len()).filter(|&start| file[start + 1..].starts_with(b"\x63map"));
    let mut states = starts.filter_map(|start| {
        let mut rest = &file[start..];
        let state: Value = ciborium::from_reader(&mut rest).ok()?;
        let sum = crc32fast::hash(&file[start..file.len() - rest.len()]);
        (file[start - 4..start] == sum.to_le_bytes()).then_some(state)
    });
    let mut names = Names::new();
    add_names(&states.next().expect("the file has a state"), "", &mut names);
    names
}

#[track_caller]
fn assert_names_survive(stored: &Names, loaded: &mut Game) {
    let again = names_in(&loaded.snapshot().unwrap());
    assert_eq!(stored.difference(&again).collect::<Vec<_>>(), [""; 0], "these names were dropped");
}

/// Adds the names of a snapshot to `seen`. If any is new, it also checks that they all survive a load.
#[track_caller]
fn gather(game: &mut Game, install: &Arc<Install>, options: &Options, seen: &mut Names) {
    let snapshot = game.snapshot().unwrap();
    let names = names_in(&snapshot);
    if !names.is_subset(seen) {
        assert_names_survive(&names, &mut Game::resume(install.clone(), options, "it", snapshot).unwrap());
        seen.extend(names);
    }
}

#[test]
fn every_name_in_a_kept_sample_survives_a_load() {
    for name in ["save-1.usa", "save-2.usa", "snapshot-1.usa", "snapshot-2.usa"] {
        let mut options = options(None);
        options.map = sample(name).to_str().map(str::to_owned);
        let stored = names_in(&std::fs::read(sample(name)).unwrap());
        assert_names_survive(&stored, &mut Game::start(install(), &options).unwrap());
    }
}

/// `names.txt` lists what released versions have written. A name may be added to it, but never changed or removed.
#[test]
fn snapshots_have_the_listed_names_and_keep_them_through_a_load() {
    let mut seen = Names::new();

    // The house gives made assets and each stage of travel.
    let (install, options) = (install(), options(None));
    let mut house = House::new();
    for line in [
        "UseNative 12",
        r"Picture ..\Save\sgs room.bmp",
        "Tell FadeoutTime 0.1",
        "Run set Player.FlashFog.W 1",
        "Run open Room_B",
    ] {
        house.call(line);
    }
    for _ in 0..20 {
        gather(&mut house.0, &install, &options, &mut seen);
        house.ticks(1);
    }

    // The built-in game gives particles, decals, root motion, sound and music.
    let install = Arc::new(Install::from_files(wandwork_demo::files()));
    let mut options = Options::default();
    let mut game = Game::start(install.clone(), &options).unwrap();
    let mut input = InputScript::parse("the playthrough", wandwork_demo::PLAYTHROUGH.as_bytes()).unwrap();
    for tick in 0..(input.end().unwrap() * 60.0) as u32 {
        for event in input.due(f64::from(tick) / 60.0) {
            game.input(event);
        }
        game.tick(1.0 / 60.0);
        if tick % 30 == 0 {
            gather(&mut game, &install, &options, &mut seen);
        }
    }

    // Asking where a bone is makes the pose a part of the game's state.
    (options.map, options.movement) = (Some("Castle".to_owned()), Movement::Arena);
    let mut game = Game::start(install.clone(), &options).unwrap();
    game.tick(1.0 / 60.0);
    game.command("call Player.BonePos Head").unwrap();
    game.tick(1.0 / 60.0);
    gather(&mut game, &install, &options, &mut seen);

    let listed: Names =
        std::fs::read_to_string(sample("names.txt")).unwrap().lines().map(str::to_owned).collect();
    assert_eq!(listed.difference(&seen).collect::<Vec<_>>(), [""; 0], "these names are no longer stored");
    assert_eq!(seen.difference(&listed).collect::<Vec<_>>(), [""; 0], "these names are not in names.txt");
}
