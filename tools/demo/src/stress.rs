//! A map of any size for benchmarks: a square grid of rooms with a crowd in them.

use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_package::{Install, Rotator};

use crate::art::{self, paint};
use crate::crowd::{Crowd, Kind};
use crate::random::hash_random;
use crate::{Files, add_scripts, base};

const MIN_ROOM_SIDE: f32 = 768.0;
const WALL: f32 = 64.0;
const HEIGHT: f32 = 256.0;
/// Pillars stand this far from the walls, and walkers start further in.
const PILLARS_IN: f32 = 96.0;
const WALKERS_APART: f32 = 64.0;
const STANDING: Vec3 = vec3(0.0, 0.0, 44.5);
/// Beside a named crowd, at most one actor in this many is a light.
const ACTORS_PER_LIGHT: u32 = 50;

/// Builds an install whose one map, `Stress`, has this many actors and rooms. Returns each file with its
/// path.
///
/// A tenth of the actors walk, and a fiftieth run state code. Each room adds about 100 BSP nodes, and has a
/// light if there are enough actors.
pub fn stress(actors: u32, rooms: u32) -> Result<Vec<(String, Vec<u8>)>, wandwork_builder::Error> {
    with_map(packages()?, &usual_map(actors, rooms))
}

/// Like [`stress`], but every actor is of `crowd`, apart from the `LevelInfo`, the `PlayerStart` and a few lights.
///
/// Spinners, projectiles, props and timers touch nothing and take no random numbers, so the order in which they
/// are ticked does not change the state.
pub fn stress_with(
    actors: u32,
    rooms: u32,
    crowd: &Crowd,
) -> Result<Vec<(String, Vec<u8>)>, wandwork_builder::Error> {
    let mut files = packages()?;
    files.push((format!("System/{}.u", art::props::PACKAGE), art::props::package()?));
    add_scripts(&mut files, "Swarm");
    with_map(files, &crowded_map(actors, rooms, crowd))
}

/// The files that every stress map needs.
fn packages() -> Result<Files, wandwork_builder::Error> {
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
    Ok(files)
}

fn with_map(mut files: Files, map: &Map) -> Result<Files, wandwork_builder::Error> {
    let map = map.build(&Install::from_files(files.clone()))?;
    files.push(("Maps/Stress.unr".to_owned(), map));
    Ok(files)
}

fn usual_map(actors: u32, rooms: u32) -> Map {
    let walkers = actors / 10;
    let layout = Layout::new(rooms, walkers);
    let mut map = layout.empty_map();
    for walker in 0..walkers {
        layout.place_walker(&mut map, walker);
    }
    // The `LevelInfo` and the `PlayerStart` count as two of the actors.
    for other in 0..actors.saturating_sub(walkers + 2) {
        if other < layout.rooms {
            layout.place_light(&mut map, other);
            continue;
        }
        let class = match other % 45 {
            0 => "Crowd.Sentinel",
            1..=9 => "Crowd.Sensor",
            _ => "Crowd.Marker",
        };
        map.place(class, layout.scattered([0, 1, 2].map(|part| hash_random(other as i32, part))));
    }
    map
}

fn crowded_map(actors: u32, rooms: u32, crowd: &Crowd) -> Map {
    let lights = rooms.min(actors / ACTORS_PER_LIGHT);
    let kinds = crowd.kinds(actors.saturating_sub(lights + 2));
    let layout = Layout::new(rooms, kinds.iter().filter(|&&kind| kind == Kind::Walkers).count() as u32);
    let mut map = layout.empty_map();
    for room in 0..lights {
        layout.place_light(&mut map, room);
    }
    let mut walkers = 0;
    for (index, kind) in kinds.into_iter().enumerate() {
        let [x, y, room, first, second, third] =
            [0, 1, 2, 3, 4, 5].map(|part| hash_random(index as i32, part));
        let spot = layout.scattered([x, y, room]);
        match kind {
            Kind::Walkers => {
                layout.place_walker(&mut map, walkers);
                walkers += 1;
            }
            Kind::Spinners => {
                let yaw = (8192.0 + first * 32_768.0).copysign(second - 0.5);
                let rate = Rotator::new((third * 4096.0) as i32, yaw as i32, 0);
                map.place("Swarm.Spinner", spot).set("RotationRate", rate);
            }
            Kind::Projectiles => {
                // The goal is in the same room, because a projectile that enters a wall is destroyed.
                let goal = layout.scattered([first, second, room]) + Vec3::Z * third * HEIGHT / 2.0;
                map.place("Swarm.Shuttle", spot).set("Goal", goal).set("FlightTime", 6.0 + 8.0 * third);
            }
            Kind::Props => _ = map.place("Swarm.Puppet", spot).set("Pace", 0.5 + first),
            Kind::Timers => {
                let timer = map.place("Swarm.Metronome", spot);
                timer.set("Period", 2.0 + 8.0 * first).set("LifeSpan", 1800.0 + 1800.0 * second);
            }
        }
    }
    map
}

/// Where the rooms are, and the walkers' spots within each.
struct Layout {
    rooms: u32,
    rooms_across: u32,
    spots_across: u32,
    /// The length of a room's side.
    side: f32,
}

impl Layout {
    fn new(rooms: u32, walkers: u32) -> Self {
        let rooms = rooms.max(1);
        // The first spot of each room is left for the player.
        let spots_across = side_for(walkers.div_ceil(rooms) + 1);
        let side = MIN_ROOM_SIDE.max(spots_across as f32 * WALKERS_APART + 4.0 * PILLARS_IN);
        Self { rooms, rooms_across: side_for(rooms), spots_across, side }
    }

    fn middle(&self, room: u32) -> Vec3 {
        on_grid(room % self.rooms, self.rooms_across) * (self.side + WALL)
    }

    fn spot(&self, room: u32, index: u32) -> Vec3 {
        self.middle(room) + on_grid(index, self.spots_across) * WALKERS_APART + STANDING
    }

    /// A place between a room's pillars, from three fractions. The last picks the room.
    fn scattered(&self, [x, y, room]: [f32; 3]) -> Vec3 {
        let within = vec3(x - 0.5, y - 0.5, 0.0) * (self.side - 3.0 * PILLARS_IN);
        self.middle((room * self.rooms as f32) as u32) + within + STANDING
    }

    /// The rooms and the `PlayerStart`.
    fn empty_map(&self) -> Map {
        let (rooms, across) = (self.rooms, self.rooms_across);
        let mut map = Map::new("Stress");
        for room in 0..rooms {
            let doors =
                [(room % across + 1 < across && room + 1 < rooms, Vec3::X), (room + across < rooms, Vec3::Y)];
            build_room(&mut map, self.middle(room), self.side, doors);
        }
        map.place("PlayerStart", self.spot(rooms / 2, 0));
        map
    }

    fn place_walker(&self, map: &mut Map, walker: u32) {
        map.place("Crowd.Wanderer", self.spot(walker, 1 + walker / self.rooms));
    }

    fn place_light(&self, map: &mut Map, room: u32) {
        let light = map.place("Light", self.middle(room) + Vec3::Z * (HEIGHT - 48.0));
        light.set("LightBrightness", 200).set("LightRadius", (self.side / 25.0).min(255.0) as u8);
    }
}

/// A cell of a square grid whose middle is the origin, in cells.
fn on_grid(index: u32, across: u32) -> Vec3 {
    vec3((index % across) as f32, (index / across) as f32, 0.0) - vec3(0.5, 0.5, 0.0) * (across - 1) as f32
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
