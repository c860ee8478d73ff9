//! A tiny game of two rooms, for all that lies outside a level: its console, canvas, settings, travel and saves.

mod assets;
mod canvas;
mod changed_game;
mod console;
mod help;
mod history;
mod indexes;
mod navigation;
mod render_events;
mod runaways;
mod saves;
mod settings;
mod stored_names;
mod travel;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::vec3;
use wandwork_builder::{Assets, Brush, Map};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::{Game, Options};
use wandwork_package::Install;
use wandwork_world::stored::Image;

const STEP: f32 = 1.0 / 64.0;
const INI: &str = "[URL]\nLocalMap=Room_A.unr\nClass=House.Guest\n[Core.System]\nSavePath=../Save\n\
    [Engine.Engine]\nDefaultGame=House.Rules\nConsole=House.Desk\nLanguage=int\n\
    ViewportManager=WinDrv.WindowsClient\nAudioDevice=Galaxy.GalaxyAudioSubsystem\n\
    [Galaxy.GalaxyAudioSubsystem]\nMusicVolume=128\n[WinDrv.WindowsClient]\nBrightness=0.4\n";
const USER_INI: &str = "[DefaultPlayer]\nName=Guest\n[Engine.Input]\nEscape=quit\nShift=Button bRun\n";
/// An 8-bit picture of two pixels: magenta, which is its first colour, and then blue.
const BMP: &[u8] =
    b"BM\x42\0\0\0\0\0\0\0\x3e\0\0\0\x28\0\0\0\x02\0\0\0\x01\0\0\0\x01\0\x08\0\0\0\0\0\x04\0\0\0\
    \0\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0\xff\0\xff\0\xff\0\0\0\0\x01\0\0";

type Files = Vec<(String, Vec<u8>)>;

static FILES: LazyLock<Files> = LazyLock::new(|| files(|text| text));

/// Builds the game's files. `edit` may change the text of each script first.
fn files(edit: impl Fn(String) -> String) -> Files {
    let mut files = wandwork_demo::base();
    files.retain(|(path, _)| path.ends_with(".u"));
    let texts = [
        ("System/Default.ini", INI),
        ("System/DefUser.ini", USER_INI),
        ("System/House.int", "[Words]\nHello=Good day"),
    ];
    files.extend(texts.map(|(path, text)| (path.to_owned(), text.into())));
    files.extend([("Textures/Art.utx".to_owned(), art()), ("save/SGS Room.BMP".to_owned(), BMP.to_vec())]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/house/scripts");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let source = |path: &Path| {
        Source::new(path.display().to_string(), edit(std::fs::read_to_string(path).unwrap()).as_bytes())
    };
    let (sources, install): (Vec<_>, _) =
        (paths.iter().map(|path| source(path)).collect(), Install::from_files(files.clone()));
    let house =
        Compiler::new("House", &install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    files.push(("System/House.u".to_owned(), house.finish()));
    let install = Install::from_files(files.clone());
    for name in ["Room_A", "Room_B", "Entry"] {
        files.push((format!("Maps/{name}.unr"), map(name).build(&install).unwrap()));
    }
    files
}

/// Builds a texture and a font. Every glyph is 10 wide and 12 high, but `é` is 7 by 14. There are no other small
/// letters.
fn art() -> Vec<u8> {
    let white = |width, height| Image { width, height, pixels: vec![[255; 4]; (width * height) as usize] };
    let mut glyphs: Vec<_> =
        ('A'..='Z').chain([' ', '_', '&']).map(|letter| (letter, white(10, 12))).collect();
    glyphs.push(('é', white(7, 14)));
    let mut art = Assets::new("Art");
    art.texture("Slate", &white(16, 16)).unwrap().font("Block", &glyphs).unwrap();
    art.finish()
}

fn map(name: &str) -> Map {
    let mut map = Map::new(name);
    map.info().named("Level").set("Title", name);
    map.subtract(Brush::cuboid([-1024.0, -1024.0, 0.0], [1024.0; 3]));
    map.place("PlayerStart", [0.0, 0.0, 80.0]);
    match name {
        "Room_A" => {
            map.place("House.Sleeper", [0.0, 200.0, 50.0]).named("Dozer");
            map.place("House.Book", [0.0, 300.0, 50.0]);
            map.place("House.Scribe", [0.0, 400.0, 50.0]);
            let lift = map.place("Mover", [0.0, 0.0, 8.0]).named("Lift").set("InitialState", "TriggerToggle");
            lift.set("KeyPos[1]", vec3(0.0, 0.0, 256.0)).set("MoveTime", 4.0).set("MoverGlideType", 0);
            lift.add(Brush::cuboid([-64.0, -64.0, -8.0], [64.0, 64.0, 8.0]));
        }
        _ => _ = map.place("House.Visitor", [500.0, 0.0, 50.0]),
    }
    map
}

fn install() -> Arc<Install> {
    Install::from_files(FILES.clone()).into()
}

fn options(folder: Option<&Path>) -> Options {
    let mut options = Options::default();
    (options.strict, options.long_first_ticks, options.user_folder) =
        (true, false, folder.map(Path::to_owned));
    options
}

struct House(Game);

impl House {
    /// Starts the game and runs its first tick.
    fn new() -> Self {
        Self::with(&options(None))
    }

    fn with(options: &Options) -> Self {
        let mut house = Self(Game::start(install(), options).unwrap());
        house.ticks(1);
        house
    }

    #[track_caller]
    fn ticks(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.0.tick(STEP));
        assert_eq!(self.0.failure(), None);
        self
    }

    #[track_caller]
    fn run(&mut self, line: &str) -> String {
        self.0.command(line).unwrap()
    }

    /// Calls a function of the player's.
    #[track_caller]
    fn call(&mut self, line: &str) -> String {
        self.run(&format!("call Player.{line}"))
    }

    /// Reads a variable of the console, whose class is `Desk`.
    #[track_caller]
    fn desk(&mut self, field: &str) -> String {
        self.call(&format!("Ask {field}"))
    }

    /// Reads these fields, of all the actors that they name.
    #[track_caller]
    fn show(&mut self, fields: &str) -> String {
        let values = fields.split(' ').flat_map(|field| self.0.watch(field).unwrap());
        values.map(|(_, value)| value.trim_end_matches(".000000").to_owned()).collect::<Vec<_>>().join(" ")
    }

    fn map(&self) -> String {
        self.0.report().map
    }

    fn said(&mut self) -> String {
        self.0.take_messages().iter().map(|message| format!("{message}\n")).collect()
    }
}
