//! Crowds that need no script under `batched`, by turns with bare `hecs` queries that do only their arithmetic.

use std::hint::black_box;

use glam::{IVec3, Vec3};
use wandwork_package::Install;

use crate::{RUNS, STEP, mean_tick, median, seconds_of, settled, show};

const ACTORS: u32 = 100_000;
const ROOMS: u32 = 100;
const TICKS: u32 = 60;
const CROWDS: [&str; 5] = ["spinners,projectiles,props,timers", "spinners", "projectiles", "props", "timers"];

struct Rotation(IVec3);
struct RotationRate(IVec3);
struct Location(Vec3);
struct OldLocation(Vec3);
struct Velocity(Vec3);
struct Acceleration(Vec3);
struct MaxSpeed(f32);
struct LifeSpan(f32);

struct Animation {
    frame: f32,
    rate: f32,
}

struct Timer {
    rate: f32,
    counter: f32,
}

/// The same crowd with nothing but what its arithmetic needs. It has no events, zones or notifies.
fn bare_world(crowd: &str) -> hecs::World {
    let mut world = hecs::World::new();
    for (index, kind) in (0..ACTORS).zip(crowd.split(',').cycle()) {
        let varied = 1.0 + (index % 97) as f32 / 97.0;
        let timer = Timer { rate: 5.0 * varied, counter: 0.0 };
        match kind {
            "spinners" => world.spawn((Rotation(IVec3::ZERO), RotationRate(IVec3::splat(index as i32)))),
            "projectiles" => {
                let motion = (Velocity(Vec3::splat(varied)), Acceleration(Vec3::ZERO), MaxSpeed(2000.0));
                world.spawn((
                    Location(Vec3::ZERO),
                    OldLocation(Vec3::ZERO),
                    motion.0,
                    motion.1,
                    motion.2,
                    timer,
                ))
            }
            "props" => world.spawn((Animation { frame: 0.0, rate: 0.3 * varied },)),
            _ => world.spawn((timer, LifeSpan(3600.0))),
        };
    }
    world
}

fn bare_tick(world: &mut hecs::World, delta_time: f32, drag: f32) {
    for animation in world.query_mut::<&mut Animation>() {
        let target = animation.frame + animation.rate * delta_time;
        animation.frame = if target < 1.0 { target } else { 0.0 };
    }
    for timer in world.query_mut::<&mut Timer>() {
        timer.counter += delta_time;
        if timer.counter >= timer.rate {
            timer.counter = libm::remainderf(timer.counter, timer.rate);
        }
    }
    for LifeSpan(left) in world.query_mut::<&mut LifeSpan>() {
        *left -= delta_time;
    }
    for (Rotation(rotation), RotationRate(rate)) in world.query_mut::<(&mut Rotation, &RotationRate)>() {
        *rotation = (*rotation + (rate.as_vec3() * delta_time).as_ivec3()) & 0xffff;
    }
    type Flier<'a> =
        (&'a mut Location, &'a mut OldLocation, &'a mut Velocity, &'a Acceleration, &'a MaxSpeed);
    for (location, old, velocity, acceleration, max_speed) in world.query_mut::<Flier>() {
        old.0 = location.0;
        velocity.0 = (velocity.0 * (1.0 - drag) + acceleration.0 * delta_time).clamp_length_max(max_speed.0);
        location.0 += velocity.0 * delta_time;
    }
}

pub(crate) fn run() {
    for crowd in CROWDS {
        let files = wandwork_demo::stress_with(ACTORS, ROOMS, &crowd.parse().unwrap()).unwrap();
        let mut games =
            ["batched", "retail"].map(|name| settled(Install::from_files(files.clone()), "Stress", name));
        let mut world = bare_world(crowd);
        let round = |_| {
            let bare = seconds_of(|| {
                for _ in 0..TICKS {
                    bare_tick(black_box(&mut world), black_box(STEP), black_box(0.0));
                }
            });
            let [batched, retail] = games.each_mut().map(|game| mean_tick(game, TICKS));
            [batched, retail, bare / f64::from(TICKS)]
        };
        let runs: Vec<_> = (0..RUNS).map(round).collect();
        assert_eq!(games[0].state_hash(), games[1].state_hash(), "{crowd}");
        let remark = format!(
            "({:.1}× a bare query's time, {:.1}× retail's speed)",
            median(runs.iter().map(|[batched, _, bare]| batched / bare)),
            median(runs.iter().map(|[batched, retail, _]| retail / batched)),
        );
        show(&format!("W14 {crowd}"), runs.iter().map(|run| run[0]).collect(), &remark);
    }
}
