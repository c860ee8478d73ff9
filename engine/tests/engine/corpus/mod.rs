//! The engine on real maps, run by their game's own scripts.

mod arena;
mod console;
mod every_map;
mod movers;
mod walking;
mod windows;

use std::sync::Arc;

use glam::Vec3;
use wandwork_engine::{Game, InputEvent, Key, MessageKind, Movement, Options, run_commandlet};
use wandwork_package::Install;

use crate::support::corpus;

const STEP: f32 = 1.0 / 60.0;

fn start_in(install: impl Into<Arc<Install>>, map: &str, scheduler: &str) -> Game {
    let mut options = Options::default();
    (options.map, options.scheduler) = (Some(map.to_owned()), scheduler.to_owned());
    Game::start(install, &options).unwrap_or_else(|error| panic!("{map}: {error}"))
}

fn start_moving(install: impl Into<Arc<Install>>, map: &str, movement: Movement) -> Game {
    let mut options = Options::default();
    (options.map, options.movement) = (Some(map.to_owned()), movement);
    Game::start(install, &options).unwrap_or_else(|error| panic!("{map}: {error}"))
}

fn run(game: &mut Game, seconds: f32) {
    (0..(seconds / STEP).round() as u32).for_each(|_| game.tick(STEP));
}

fn press(name: &str) -> InputEvent {
    InputEvent::Press(Key::from_name(name).unwrap())
}

fn release(name: &str) -> InputEvent {
    InputEvent::Release(Key::from_name(name).unwrap())
}

#[track_caller]
fn text(game: &mut Game, field: &str) -> String {
    game.watch(field).unwrap().remove(0).1
}

#[track_caller]
fn vector(game: &mut Game, field: &str) -> Vec3 {
    Vec3::from_array(["X", "Y", "Z"].map(|axis| text(game, &format!("{field}.{axis}")).parse().unwrap()))
}

#[track_caller]
fn assert_clean(game: &mut Game) {
    let report = game.report();
    let errors: Vec<_> =
        game.take_messages().into_iter().filter(|message| message.kind == MessageKind::Error).collect();
    assert!(report.script_errors == 0 && report.missing_natives.is_empty(), "{report:?} {errors:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_real_commandlet_greets_the_world() {
    let outcome = run_commandlet(corpus(), "Core.HelloWorldCommandlet", "").unwrap();
    assert_eq!(outcome.messages.iter().map(ToString::to_string).collect::<Vec<_>>(), ["Hello, world!"]);
}

#[test]
#[ignore = "needs the corpus"]
fn each_stand_in_class_is_reported_once() {
    let mut game = start_in(corpus(), "1HH-TestBox", "retail");
    run(&mut game, 2.0);
    let said: Vec<String> = game.take_messages().iter().map(ToString::to_string).collect();
    for own in ["Engine.GameInfo", "Engine.Console", "Engine.PlayerPawn"] {
        let told =
            said.iter().filter(|line| line.ends_with(&format!("is absent, so {own} stands in for it")));
        assert_eq!(told.count(), 1, "{own}: {said:?}");
    }
}
