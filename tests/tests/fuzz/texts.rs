//! What people type: scripts, levels, ini files, input files and replays.

use std::path::Path;

use wandwork_compiler::{Compiler, Source};
use wandwork_engine::{Game, InputScript, Replay};
use wandwork_package::{Install, Package};

use crate::dice::Dice;
use crate::running::small_game;
use crate::{FILES, fuzz};

const INPUT: &str = "0 press Up\n0 screen 1920 1080\n0 mouse 30 -5\n0 pointer 3 4\n0 type U+20\n0.03 command SetRes 800x600\n\
    0.03 set Player.Velocity 1,2,3\n0.06 teleport Player 1 2 60\n0.06 trigger Mover\n0.06 call Player.Jump 1\n0.09 release Up\n\
    0.09 command get ini:Engine.Engine.AudioDevice MusicVolume\n0.09 command set Input W Axis aBaseY Speed=300 | Jump\n";
const WORDS: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "\"",
    "'",
    "=",
    ".",
    "-",
    "\n",
    "\0",
    "é",
    "\u{1f989}",
    "/*",
    "99999999999999999999",
    "1e999",
    "0",
    "nan",
    "None",
    "|",
];

impl Dice {
    /// Cuts, copies, repeats or replaces a few words.
    fn garble(&mut self, text: &[u8]) -> Vec<u8> {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut words: Vec<Vec<u8>> =
            text.chunk_by(|a, b| is_letter(a) && is_letter(b)).map(<[u8]>::to_vec).collect();
        for _ in 0..1 << self.below(3) {
            let (at, from) = (self.below(words.len()), self.below(words.len()));
            let run = words[from..].iter().take(1 + self.below(12)).flatten().copied().collect::<Vec<u8>>();
            words[at] = match self.below(12) {
                0..2 => Vec::new(),
                2..5 => self.pick(&WORDS).as_bytes().to_vec(),
                5..7 => [&run[..], &words[at]].concat(),
                // The run is cut short, since it may already hold an earlier repetition.
                7 => run[..run.len().min(256)].repeat(3000),
                _ => words[from].clone(),
            };
        }
        words.concat()
    }
}

#[test]
fn scripts() {
    let install = Install::from_files(wandwork_demo::base());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/demo/scripts/Engine/Classes");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let texts: Vec<Vec<u8>> = paths.iter().map(|path| std::fs::read(path).unwrap()).collect();
    fuzz("scripts", 400, |dice| {
        let text = dice.pick(&texts);
        let compiled =
            Compiler::new("Fuzzed", &install).compile(&[Source::new("Fuzzed.uc", &dice.garble(text))]);
        compiled
            .map(|compiled| compiled.finish())
            .map_err(|errors| assert!(!errors.to_string().is_empty()))
            .is_ok()
    });
}

#[test]
fn t3d_files() {
    let install = Install::from_files(wandwork_demo::base());
    let text = include_str!("../../../tools/builder/tests/builder/import/yard.t3d");
    let numbers = ["0", "-1", "0.0001", "63.9", "-500", "32768", "999999", "1e30", "1.#QNAN0"];
    fuzz("t3d_files", 200, |dice| {
        // Most garbled words stop the parser, so numbers are swapped too: those get through, and warp the brushes.
        let rarity = 4 << dice.below(8);
        let parts = text.split_inclusive([',', ' ', '=', ')', '\n']).map(|part| {
            let (word, end) = part.split_at(part.len() - 1);
            let is_changed = word.parse::<f32>().is_ok() && dice.below(rarity) == 0;
            let choices = if dice.below(16) == 0 { &numbers[..] } else { &numbers[..7] };
            [if is_changed { dice.pick(choices) } else { word }, end].concat()
        });
        let warped = parts.collect::<String>().into_bytes();
        let damaged = if dice.below(2) == 0 { dice.garble(&warped) } else { warped };
        wandwork_builder::import("Fuzzed.t3d", &damaged, "Fuzzed", &install, &|_| {})
            .map(|map| Package::parse("Fuzzed.unr", map.bytes).unwrap())
            .map_err(|error| assert!(error.part.starts_with("line "), "{error}"))
            .is_ok()
    });
}

fn play_input(game: &mut Game, mut script: InputScript) {
    for tick in 0..4 {
        script.due(0.03 * f64::from(tick)).take(100).for_each(|event| game.input(event));
        game.tick(0.03);
    }
    game.capture_frame();
}

#[test]
fn ini_files() {
    let texts: Vec<_> =
        FILES.iter().filter(|(path, _)| path.ends_with(".ini") || path.ends_with(".int")).collect();
    fuzz("ini_files", 40, |dice| {
        let garbled: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), dice.garble(text))).collect();
        let (install, options) = small_game(&garbled);
        Game::start(install, &options)
            .map(|mut game| play_input(&mut game, InputScript::parse("", INPUT.as_bytes()).unwrap()))
            .is_ok()
    });
}

#[test]
fn input_files() {
    let (install, options) = small_game(&[]);
    fuzz("input_files", 100, |dice| {
        let Ok(script) = InputScript::parse("Fuzzed.txt", &dice.garble(INPUT.as_bytes())) else {
            return false;
        };
        play_input(&mut Game::start(install.clone(), &options).unwrap(), script);
        true
    });
}

#[test]
fn replays() {
    let (install, options) = small_game(&[]);
    let mut game = Game::start(install.clone(), &options).unwrap();
    game.start_recording().unwrap();
    play_input(&mut game, InputScript::parse("", INPUT.as_bytes()).unwrap());
    let text = game.finish_recording();
    fuzz("replays", 100, |dice| {
        let Ok(mut replay) = Replay::parse("Fuzzed.txt", &dice.garble(text.as_bytes())) else { return false };
        let Ok(mut game) = replay.start(install.clone()) else { return false };
        for _ in 0..8 {
            let Ok(Some(seconds)) = replay.feed(&mut game) else { break };
            game.tick(seconds);
        }
        true
    });
}
