//! The `wandwork` executable with one more scheduler, which ticks islands of actors that can touch each other.
//!
//! Within an island the order is retail's. Islands cannot reach each other in one tick, so a whole island can wait
//! without any of its actors meeting another that is ahead of it in time.
//!
//! ```sh
//! cargo run --release --example islands -- compare demo --schedulers retail,islands,islands:far=1500
//! ```

use std::collections::HashSet;
use std::process::ExitCode;

use wandwork_engine::components::{Collision, Velocity};
use wandwork_engine::{Actor, Level, Parameters, Scheduler, Systems, register_scheduler};

struct Islands {
    /// Actors are on one island if their bounds come within this many units, beyond what they move in a tick.
    margin: f32,
    /// An island that lies wholly beyond this distance from the camera ticks only in every second tick.
    far: f32,
}

impl Islands {
    /// Groups the actors that have work. Each island is in slot order, and so are their first actors.
    fn find(&self, level: &Level, delta_time: f32) -> Vec<Vec<Actor>> {
        let awake = level.gather(Systems::all());
        let fastest = awake.iter().map(|&actor| level.get::<Velocity>(actor).0.length()).fold(0.0, f32::max);
        let reach = self.margin + 2.0 * fastest * delta_time;
        let mut sets = DisjointSets((0..awake.len()).collect());
        let index_of =
            |actor| awake.binary_search_by_key(&level.slot(actor), |&other| level.slot(other)).ok();
        for (index, &actor) in awake.iter().enumerate() {
            let collides = level.get::<Collision>(actor).collide_actors;
            let near = if collides { level.neighbours(actor, reach) } else { Vec::new() };
            for other in
                near.into_iter().chain(level.owner(actor)).chain(level.base(actor)).filter_map(index_of)
            {
                sets.join(index, other);
            }
        }
        let mut islands = vec![Vec::new(); awake.len()];
        for (index, &actor) in awake.iter().enumerate() {
            islands[sets.first_of(index)].push(actor);
        }
        islands.retain(|island| !island.is_empty());
        islands
    }

    fn is_far(&self, level: &Level, actor: Actor) -> bool {
        level.has_place(actor)
            && !level.is_player(actor)
            && level.location(actor).distance(level.viewer()) > self.far
    }
}

impl Scheduler for Islands {
    fn configure(&mut self, parameters: &mut Parameters) -> Result<(), String> {
        self.margin = parameters.within("margin", 0.0..=4096.0)?.unwrap_or(self.margin);
        self.far = parameters.within("far", 0.0..=f32::INFINITY)?.unwrap_or(self.far);
        Ok(())
    }

    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let islands = self.find(level, delta_time);
        let mut waiting = HashSet::new();
        for island in &islands {
            if level.tick().is_multiple_of(2) && island.iter().all(|&actor| self.is_far(level, actor)) {
                waiting.extend(island.iter().copied());
            }
        }
        level.count("islands", islands.len() as u64);
        level.count(
            "actors_with_company",
            islands.iter().map(Vec::len).filter(|&size| size > 1).sum::<usize>() as u64,
        );
        level.count("turns_postponed", waiting.len() as u64);
        level.visit(islands.concat(), |level, actor| {
            let owed = level.take_postponed(actor) + delta_time;
            if waiting.contains(&actor) {
                level.postpone(actor, owed);
            } else {
                level.run(actor, Systems::all(), owed);
            }
        });
    }
}

/// Sets of numbers that can be joined. Each number points toward the lowest of its set.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn first_of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of(one), self.first_of(other));
        self.0[one.max(other)] = one.min(other);
    }
}

fn register() {
    register_scheduler("islands", || Box::new(Islands { margin: 16.0, far: f32::INFINITY }));
}

fn main() -> ExitCode {
    register();
    wandwork::run(std::env::args_os())
}

#[test]
fn islands_follow_the_margin_and_far_ones_wait() {
    use wandwork_engine::{Game, Options};

    register();
    // Twenty walkers start 64 apart in two rooms. One of the rooms has the player too.
    let files = wandwork_demo::stress_with(22, 2, &"walkers".parse().unwrap()).unwrap();
    let install = std::sync::Arc::new(wandwork_package::Install::from_files(files));
    let counters = |scheduler: &str, ticks| {
        let mut options = Options::default();
        options.scheduler = scheduler.to_owned();
        let mut game = Game::start(install.clone(), &options).unwrap();
        for _ in 0..ticks {
            game.tick(1.0 / 60.0);
        }
        let actors = game.watch("Pawn.Name").unwrap().len() as u64;
        (actors, game.scheduler_counters().into_iter().map(|(_, sum)| sum).collect::<Vec<_>>())
    };
    let (pawns, apart) = counters("islands:margin=0", 1);
    assert_eq!(apart, [pawns, 0, 0]);
    assert_eq!(counters("islands:margin=100", 1).1, [2, pawns, 0]);
    assert_eq!(counters("islands:margin=4096", 1).1, [1, pawns, 0]);
    // The island with the player never waits, and the other does in the second tick.
    let waited = counters("islands:margin=100:far=0", 2).1[2];
    assert!(waited > 0 && waited < pawns, "{waited} of {pawns} waited");
}
