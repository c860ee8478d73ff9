//! What a scheduler can read, be given and report.

use std::sync::Mutex;

use glam::{Vec3, vec3};
use wandwork_engine::components::{Collision, Physics, Timer, Velocity};
use wandwork_engine::{Game, Level, Parameters, Scheduler, Systems, register_scheduler};

use super::{ROOMS, counter, options, populated, run, total};

static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Describes the actor that its parameter names, and runs nothing.
struct Spy(String);

impl Scheduler for Spy {
    fn configure(&mut self, parameters: &mut Parameters) -> Result<(), String> {
        self.0 = parameters.get("on")?.ok_or("say whom to spy on")?;
        Ok(())
    }

    fn tick(&mut self, level: &mut Level, _: f32) {
        let actor = level.actors().into_iter().find(|&actor| level.name(actor) == self.0).unwrap();
        let name = |actor: Option<_>| actor.map_or("nobody".to_owned(), |actor| level.name(actor));
        let near = |distance| level.neighbours(actor, distance).contains(&level.owner(actor).unwrap());
        let bounds = level.bounds(actor);
        *SEEN.lock().unwrap() = vec![
            format!(
                "a {}, a pawn: {}, a light: {}",
                level.class(actor),
                level.is_a(actor, "pawn"),
                level.is_a(actor, "Light")
            ),
            format!("owned by {}, on {}", name(level.owner(actor)), name(level.base(actor))),
            format!("from {} to {} in zone {}", bounds.min, bounds.max, level.zone(actor)),
            format!("owner within 60: {}, within 80: {}", near(60.0), near(80.0)),
            format!("{} {}", level.get::<Velocity>(actor).0, level.get::<Collision>(actor).radius),
            format!(
                "{} {}",
                level.get::<Physics>(actor) == Physics::WALKING,
                level.get::<Timer>(actor).loops
            ),
        ];
        level.count("glances", 2);
    }
}

#[test]
fn a_scheduler_sees_an_actors_facts() {
    register_scheduler("spy", || Box::new(Spy(String::new())));
    let mut game = populated(&ROOMS, "Stress", "spy:on=Wanderer0", &[]);
    let place = |game: &mut Game, actor, at: Vec3| {
        game.command(&format!("teleport {actor} {} {} {}", at.x, at.y, at.z))
    };
    place(&mut game, "Wanderer0", vec3(0.0, 0.0, 150.0)).unwrap();
    place(&mut game, "Wanderer1", vec3(100.0, 0.0, 150.0)).unwrap();
    for line in [
        "call Wanderer0.SetOwner Wanderer1",
        "call Wanderer0.SetBase Wanderer2",
        "set Wanderer0.Velocity 1,2,3",
    ] {
        game.command(line).unwrap();
    }
    run(&mut game, 3);
    let expected = [
        "a Wanderer, a pawn: true, a light: false",
        "owned by Wanderer1, on Wanderer2",
        "from [-15, -15, 108] to [15, 15, 192] in zone 1",
        "owner within 60: false, within 80: true",
        "[1, 2, 3] 15",
        "true true",
    ];
    assert_eq!(*SEEN.lock().unwrap(), expected);
    assert_eq!(counter(&game, "glances"), 6);
}

/// Runs only animation over columns, and the rest backward.
struct HalfBatched;

impl Scheduler for HalfBatched {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        level.run_in_columns(Systems::ANIMATION, delta_time);
        for actor in level.gather(Systems::all()) {
            level.run(actor, Systems::all(), delta_time);
        }
    }
}

#[test]
fn a_system_that_has_run_over_columns_does_not_run_again() {
    register_scheduler("half-batched", || Box::new(HalfBatched));
    let [half, whole] =
        ["half-batched", "retail"].map(|name| run(&mut populated(&ROOMS, "Stress", name, &[]), 100));
    assert_eq!(half, whole);
}

#[test]
fn bad_parameters_are_named() {
    for (text, cause) in [
        ("retail:fast=1", "the scheduler retail: it takes no parameters, and was given `fast`"),
        ("budgeted:nearr=1", "it has no parameter `nearr`; it has near, far"),
        ("budgeted:near=close", "near cannot be `close`"),
        ("budgeted:near", "near cannot be ``"),
        ("budgeted:far=NaN", "far must be from 0 to 131072, and is NaN"),
        ("budgeted:near=1:NEAR=2", "NEAR is given twice"),
        ("fast:near=1", "there is no scheduler fast;"),
    ] {
        let error = Game::start(ROOMS.clone(), &options("Stress", text)).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn budgeted_throttles_only_actors_whose_place_means_something() {
    let mut game = populated(&ROOMS, "Stress", "budgeted:near=0:far=0", &[]);
    run(&mut game, 100);
    assert_eq!(total(&mut game, "Throng.Ticks"), 100);
    // Each of the 30 walkers has one turn in four.
    assert_eq!(counter(&game, "turns_postponed"), 30 * 75);

    let hash = |name| run(&mut populated(&ROOMS, "Stress", name, &[]), 100);
    assert_eq!(hash("budgeted:near=100000:far=100000"), hash("retail"));
}
