//! Sittings without a window, in a game of bare rooms whose progress is one number.

mod model;
mod progress;
mod reports;

use std::sync::LazyLock;

use wandwork_builder::{Brush, Map};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::Key;
use wandwork_package::{Choices, write_file};

use super::*;
use crate::timeline::{Entry, Head, Kind, Line};

const STEP: f32 = 1.0 / 60.0;
const INI: &str = "[URL]\nLocalMap=Title.unr\nClass=Rooms.Hero\n[Engine.Engine]\nLanguage=int\n";
const HERO: &str = "class Hero extends PlayerPawn; var travel int Points;
    event PlayerInput(float DeltaTime) { if (bRun != 0) SetLocation(Location + vect(4,0,0)); }";
/// As the games' levels do, the hall saves the game as it is entered.
const PORTER: &str =
    "class Porter extends Actor; auto state Greeting { Begin: ConsoleCommand(\"SaveGame 0\"); }";

fn compiled(name: &str, classes: &[(&str, &str)], files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let sources: Vec<_> =
        classes.iter().map(|(class, text)| Source::new(format!("{class}.uc"), text.as_bytes())).collect();
    let install = Install::from_files(files.to_vec());
    Compiler::new(name, &install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}")).finish()
}

static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = wandwork_demo::base();
    files.retain(|(path, _)| path.ends_with(".u"));
    files.push(("System/Default.ini".into(), INI.into()));
    files.push(("System/DefUser.ini".into(), "[Engine.Input]\nUp=Button bRun\n".into()));
    files.push(("System/Rooms.u".into(), compiled("Rooms", &[("Hero", HERO), ("Porter", PORTER)], &files)));
    let install = Install::from_files(files.clone());
    for name in ["Title", "Hall", "Barn"] {
        let mut map = Map::new(name);
        map.subtract(Brush::cuboid([-4096.0, -256.0, 0.0], [4096.0, 256.0, 256.0]));
        map.place("PlayerStart", [0.0, 0.0, 80.0]);
        if name == "Hall" {
            map.place("Rooms.Porter", [0.0, 100.0, 80.0]);
        }
        files.push((format!("Maps/{name}.unr"), map.build(&install).unwrap()));
    }
    files
});

/// A computer, with a mod called `pets` on its disk.
struct Seat {
    folder: tempfile::TempDir,
    has_mod: bool,
}

impl Seat {
    fn new() -> Self {
        static PETS: LazyLock<Vec<u8>> =
            LazyLock::new(|| compiled("Pets", &[("Pet", "class Pet extends Actor;")], &FILES));
        let seat = Self { folder: tempfile::tempdir().unwrap(), has_mod: false };
        write_file(&seat.path("pets/Pets.u"), &PETS).unwrap();
        seat
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn install(&self) -> Arc<Install> {
        let mut choices = Choices::default();
        choices.mods.extend(self.has_mod.then(|| self.path("pets")));
        Install::from_files_with(FILES.clone(), &choices).unwrap().into()
    }

    fn start(&self, flags: Flags, start: Start) -> Result<Sitting> {
        let flags = Flags { user_folder: Some(self.path("game")), ..flags };
        Sitting::start(self.install(), Path::new("rooms"), flags, &Home::at(self.folder.path()), start, false)
    }

    fn title(&self) -> Sitting {
        self.start(Flags::default(), Start::AsFlagged).unwrap()
    }

    /// A new game, in a room that makes no save.
    fn play(&self) -> Sitting {
        let mut sitting = self.title();
        sitting.enter("open Barn");
        sitting
    }

    fn trial(&self, map: &str) -> Sitting {
        self.start(Flags { map: Some(map.into()), ..Flags::default() }, Start::AsFlagged).unwrap()
    }

    fn go_on(&self) -> Result<Sitting> {
        self.start(Flags::default(), Start::Latest(None))
    }

    fn resume(&self, file: &Path) -> Result<Sitting> {
        self.start(Flags { resume: Some(file.to_owned()), ..Flags::default() }, Start::AsFlagged)
    }

    fn timeline(&self) -> Timeline {
        Timeline::new(self.path("game"))
    }

    fn heads(&self) -> Vec<Head> {
        self.timeline().entries().into_iter().map(|entry| entry.head.unwrap()).collect()
    }

    /// Without a sitting, which would take moments.
    fn look_at(&self, flags: Flags) -> Game {
        Session::start(self.install(), &Flags { user_folder: Some(self.path("game")), ..flags }).unwrap().game
    }

    fn points_in_slot(&self, slot: u32) -> i32 {
        points(&mut self.look_at(Flags { map: Some(format!("?load={slot}")), ..Flags::default() }))
    }

    fn points_in(&self, entry: &Entry) -> i32 {
        points(&mut self.look_at(Flags { resume: Some(entry.file.clone()), ..Flags::default() }))
    }
}

fn points(game: &mut Game) -> i32 {
    game.watch("Player.Points").unwrap()[0].1.parse().unwrap()
}

impl Sitting {
    fn ticks(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| _ = self.tick(STEP));
        self
    }

    /// A line of the console, and the ticks until a level that it opens has begun.
    fn enter(&mut self, line: &str) -> &mut Self {
        self.input(InputEvent::Command(line.to_owned()));
        self.ticks(1);
        if line.starts_with("open") {
            assert!(
                (0..100).any(|_| self.session.game.ticks_in_level() == 0 || self.tick(STEP).is_break()),
                "{line}"
            );
            self.ticks(6);
        }
        self
    }

    fn score(&mut self, points: i32) -> &mut Self {
        self.enter(&format!("set Player.Points {points}"))
    }

    fn points(&mut self) -> i32 {
        points(&mut self.session.game)
    }

    fn walk(&mut self, ticks: usize) -> u64 {
        let key = Key::from_name("Up").unwrap();
        self.input(InputEvent::Press(key));
        self.ticks(ticks).input(InputEvent::Release(key));
        self.ticks(1).session.game.state_hash()
    }

    #[track_caller]
    fn quit(&mut self) {
        assert_eq!(self.serve(Errand::Leave), None);
    }

    /// All that the player has been told, once every moment is written.
    fn told(&mut self) -> String {
        self.tell_of_moments(true);
        self.take_notices().join("\n")
    }
}
