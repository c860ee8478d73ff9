//! The built-in game, played to its ending with nothing but a gamepad's raw events.

use glam::Vec2;
use wandwork_engine::{Game, InputEvent, Options};
use wandwork_package::Install;
use wandwork_platform::{Controls, PadAxis, PadButton, PadEvent, Settings};
use wandwork_tests::{CHAPTERS, Player};

const HZ: f32 = 60.0;
/// The most mouse counts that the right stick gives in a tick, and the edge of its dead zone.
const FULL_PUSH: f32 = 900.0 / HZ;
const DEAD_ZONE: f32 = 0.15;

fn start() -> Game {
    let mut options = Options::default();
    options.strict = true;
    Game::start(Install::from_files(wandwork_demo::files()), &options).unwrap()
}

fn tick(controls: &mut Controls, game: &mut Game) {
    controls.for_tick(game, HZ.recip()).into_iter().for_each(|event| game.input(event));
}

/// Returns the gamepad input that stands for a key of the test player.
fn for_key(name: &str, is_down: bool) -> PadEvent {
    match name {
        "Up" => PadEvent::Axis(PadAxis::LeftY, -f32::from(is_down)),
        "LeftMouse" => PadEvent::Axis(PadAxis::RightTrigger, is_down.into()),
        "Enter" | "Space" => PadEvent::Button(PadButton::South, is_down),
        "Down" => PadEvent::Axis(PadAxis::HatY, is_down.into()),
        _ => panic!("no thumb stands for {name}"),
    }
}

#[test]
fn the_whole_game_is_completed() {
    let (mut game, mut controls, mut owed) = (start(), Controls::new(&Settings::default()), Vec2::ZERO);
    let thumbs = |game: &mut Game, intended: Vec<InputEvent>| {
        for event in intended {
            match event {
                InputEvent::Press(key) => controls.pad(for_key(key.name(), true)),
                InputEvent::Release(key) => controls.pad(for_key(key.name(), false)),
                InputEvent::Mouse { dx, dy } => owed = Vec2::new(dx, dy),
                other => panic!("no thumb stands for {other:?}"),
            }
        }
        let turn = owed.clamp_length_max(FULL_PUSH);
        owed -= turn;
        let push =
            turn.normalize_or_zero() * (DEAD_ZONE + (1.0 - DEAD_ZONE) * (turn.length() / FULL_PUSH).sqrt());
        controls.pad(PadEvent::Axis(PadAxis::RightX, push.x));
        controls.pad(PadEvent::Axis(PadAxis::RightY, push.y));
        tick(&mut controls, game);
    };
    Player::new(&mut game, HZ).through(thumbs).play(CHAPTERS).unwrap();
    assert_eq!(game.watch("Finale.State").unwrap()[0].1, "Over");
}

/// The stick must work as a pointer, since HP1's menus take only the mouse.
#[test]
fn in_a_menu_a_stick_points_and_south_clicks() {
    let (mut game, mut controls) = (start(), Controls::new(&Settings::default()));
    (0..10).for_each(|_| game.tick(HZ.recip()));
    controls.pad(PadEvent::Axis(PadAxis::LeftX, 1.0));
    // The pointer starts in the middle of 640 by 480, and moves 1.1 screen heights a second.
    assert_eq!(controls.for_tick(&mut game, 0.25), [InputEvent::Pointer { x: 452.0, y: 240.0 }]);
    controls.pad(PadEvent::Axis(PadAxis::LeftX, 0.0));
    let mut press = |button| {
        controls.pad(PadEvent::Button(button, true));
        let events = controls.for_tick(&mut game, 0.25);
        controls.pad(PadEvent::Button(button, false));
        controls.for_tick(&mut game, 0.25);
        events.iter().map(InputEvent::to_string).collect::<String>()
    };
    let presses = [PadButton::South, PadButton::Down, PadButton::South, PadButton::East].map(&mut press);
    assert_eq!(presses, ["press LeftMouse", "press Down", "press Enter", "press Escape"]);
}
