//! A map of any size for benchmarks: a square grid of rooms with a crowd in them.

use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_package::Install;

use crate::art::{self, paint};
use crate::random::hash_random;
use crate::{Files, add_scripts, base};

const MIN_ROOM_SIDE: f32 = 768.0;
const WALL: f32 = 64.0;
const HEIGHT: f32 = 256.0;
/// Pillars stand this far from the walls, and walkers start further in.
const PILLARS_IN: f32 = 96.0;
const WALKERS_APART: f32 = 64.0;
const STANDING: Vec3 = vec3(0.0, 0.0, 44.5);

/// Builds an install whose one map, `Stress`, has this many actors and rooms. Returns each file with its
/// path.
///
/// A tenth of the actors walk, and a fiftieth run state code. Each room adds about 100 BSP nodes, and has a
/// light if there are enough actors.
pub fn stress(actors: u32, rooms: u32) -> Result<Vec<(String, Vec<u8>)>, wandwork_builder::Error> {
    let mut files: Files = base();
    for (_, ini) in files.iter_mut().filter(|(path, _)| path.ends_with("/Default.ini")) {
        let text = String::from_utf8_lossy(ini);
        let lines = text.lines().map(|line| match line.split_once('=') {
            Some((key @ ("Map" | "LocalMap"), _)) => format!("{key}=Stress.unr\n"),
            Some(("Class", _)) => "Class=Engine.PlayerPawn\n".to_owned(),
            Some(("Console", _)) => "Console=Engine.Console\n".to_owned(),
            Some(("DefaultGame", _)) => "DefaultGame=Engine.GameInfo\n".to_owned(),
            _ => format!("{line}\n"),
        });
        *ini = lines.collect::<String>().into();
    }
    files.push((format!("System/{}.u", art::folk::PACKAGE), art::folk::package()?));
    files.push((format!("Textures/{}.utx", art::PACKAGE), art::package()?));
    add_scripts(&mut files, "Crowd");
    let map = map(actors, rooms.max(1)).build(&Install::from_files(files.clone()))?;
    files.push(("Maps/Stress.unr".to_owned(), map));
    Ok(files)
}

fn map(actors: u32, rooms: u32) -> Map {
    let walkers = actors / 10;
    // The first spot of each room is left for the player.
    let (across, spots) = (side_for(rooms), side_for(walkers.div_ceil(rooms) + 1));
    let side = MIN_ROOM_SIDE.max(spots as f32 * WALKERS_APART + 4.0 * PILLARS_IN);
    let on_grid = |index: u32, across: u32| {
        vec3((index % across) as f32, (index / across) as f32, 0.0)
            - vec3(0.5, 0.5, 0.0) * (across - 1) as f32
    };
    let middle = |room: u32| on_grid(room % rooms, across) * (side + WALL);

    let mut map = Map::new("Stress");
    for room in 0..rooms {
        let doors =
            [(room % across + 1 < across && room + 1 < rooms, Vec3::X), (room + across < rooms, Vec3::Y)];
        build_room(&mut map, middle(room), side, doors);
    }
    let spot = |room, index| middle(room) + on_grid(index, spots) * WALKERS_APART + STANDING;
    map.place("PlayerStart", spot(rooms / 2, 0));
    for walker in 0..walkers {
        map.place("Crowd.Wanderer", spot(walker, 1 + walker / rooms));
    }
    // The `LevelInfo` and the `PlayerStart` count as two of the actors.
    for other in 0..actors.saturating_sub(walkers + 2) {
        if other < rooms {
            let light = map.place("Light", middle(other) + Vec3::Z * (HEIGHT - 48.0));
            light.set("LightBrightness", 200).set("LightRadius", (side / 25.0).min(255.0) as u8);
            continue;
        }
        let class = match other % 45 {
            0 => "Crowd.Sentinel",
            1..=9 => "Crowd.Sensor",
            _ => "Crowd.Marker",
        };
        let [x, y, room] = [0, 1, 2].map(|part| hash_random(other as i32, part));
        let within = vec3(x - 0.5, y - 0.5, 0.0) * (side - 3.0 * PILLARS_IN);
        map.place(class, middle((room * rooms as f32) as u32) + within + STANDING);
    }
    map
}

/// The side of the smallest square grid that holds `count` cells.
fn side_for(count: u32) -> u32 {
    count.saturating_sub(1).isqrt() + 1
}

fn build_room(map: &mut Map, middle: Vec3, side: f32, doors: [(bool, Vec3); 2]) {
    let [walls, floor] = ["Ashlar", "Flagstones"].map(|texture| paint(texture).lumels(32.0));
    let mut subtract = |middle: Vec3, size: Vec3| {
        let space = Brush::cuboid(middle - size.with_z(0.0) / 2.0, middle + size * vec3(0.5, 0.5, 1.0));
        map.subtract(space.painted(&walls).painted_toward(Vec3::NEG_Z, &floor));
    };
    subtract(middle, vec3(side, side, HEIGHT));
    for (_, way) in doors.into_iter().filter(|(is_there, _)| *is_there) {
        subtract(middle + way * (side + WALL) / 2.0, Vec3::splat(160.0) - way * (160.0 - WALL));
    }
    for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let foot = middle + vec3(corner[0], corner[1], 0.0) * (side / 2.0 - PILLARS_IN);
        map.add_semisolid(Brush::round(foot, [24.0; 2], HEIGHT, 8).painted(&walls));
    }
}
