//! Play sessions without a window, in a game of bare rooms whose progress is one number.

mod model;
mod progress;
mod reloading;
mod reports;

use std::sync::LazyLock;

use wandwork_builder::{Brush, Map};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::Key;
use wandwork_package::{Choices, write_file};

use super::*;
use crate::timeline::{Entry, Line, MomentHeader, MomentKind};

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

/// A player's computer: a user folder, and a mod called `pets` that can be turned on.
struct Computer {
    folder: tempfile::TempDir,
    has_mod: bool,
}

impl Computer {
    fn new() -> Self {
        static PETS: LazyLock<Vec<u8>> =
            LazyLock::new(|| compiled("Pets", &[("Pet", "class Pet extends Actor;")], &FILES));
        let computer = Self { folder: tempfile::tempdir().unwrap(), has_mod: false };
        write_file(&computer.path("pets/Pets.u"), &PETS).unwrap();
        computer
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn install(&self) -> Arc<Install> {
        let mut choices = Choices::default();
        if self.has_mod {
            choices.mods.push(self.path("pets"));
        }
        crate::mods::prepare(Install::from_files_with(FILES.clone(), &choices).unwrap()).unwrap().into()
    }

    fn start(&self, flags: Flags, start: StartMode) -> Result<PlaySession> {
        let flags = Flags { user_folder: Some(self.path("game")), ..flags };
        PlaySession::start(
            self.install(),
            Path::new("rooms"),
            flags,
            &Home::at(self.folder.path()),
            start,
            false,
        )
    }

    fn title(&self) -> PlaySession {
        self.start(Flags::default(), StartMode::FromFlags).unwrap()
    }

    /// Starts a new game, in a room that makes no save.
    fn play(&self) -> PlaySession {
        let mut play = self.title();
        play.enter("open Barn");
        play
    }

    fn trial(&self, map: &str) -> PlaySession {
        self.start(Flags { map: Some(map.into()), ..Flags::default() }, StartMode::FromFlags).unwrap()
    }

    fn continue_game(&self) -> Result<PlaySession> {
        self.start(Flags::default(), StartMode::Latest(None))
    }

    fn resume(&self, file: &Path) -> Result<PlaySession> {
        self.start(Flags { resume: Some(file.to_owned()), ..Flags::default() }, StartMode::FromFlags)
    }

    fn timeline(&self) -> Timeline {
        Timeline::new(self.path("game"))
    }

    fn headers(&self) -> Vec<MomentHeader> {
        self.timeline().entries().into_iter().map(|entry| entry.header.unwrap()).collect()
    }

    /// Opens a game without a play session, which would add moments.
    fn open_game(&self, flags: Flags) -> Game {
        Session::start(self.install(), &Flags { user_folder: Some(self.path("game")), ..flags }).unwrap().game
    }

    fn points_in_slot(&self, slot: u32) -> i32 {
        points(&mut self.open_game(Flags { map: Some(format!("?load={slot}")), ..Flags::default() }))
    }

    fn points_in(&self, entry: &Entry) -> i32 {
        points(&mut self.open_game(Flags { resume: Some(entry.file.clone()), ..Flags::default() }))
    }
}

fn points(game: &mut Game) -> i32 {
    game.watch("Player.Points").unwrap()[0].1.parse().unwrap()
}

impl PlaySession {
    fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            _ = self.tick(STEP);
        }
        self
    }

    /// Enters a console line. If the line opens a level, this ticks until that level has begun.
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
        self.leave().unwrap();
    }

    /// Carries out a command, and returns its message or its error as the player would read it.
    fn command(&mut self, command: HostCommand) -> Option<String> {
        self.execute(command).unwrap_or_else(|error| Some(format!("{:#}", anyhow::Error::from_boxed(error))))
    }

    /// Waits until every moment is written, and takes all that the player has been told.
    fn notices(&mut self) -> String {
        self.report_written_moments(Wait::Yes);
        self.take_notices().join("\n")
    }
}
