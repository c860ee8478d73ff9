//! What a scenario can read of the frame and of the sounds.

use anyhow::{Context, Result};
use glam::Vec3;
use serde_json::{Value, json};
use wandwork_engine::Game;
use wandwork_world::{CapturedFrame, Emitter, MeshInstance, Particle};

fn mesh(instance: &MeshInstance) -> Value {
    let placed = |point: Vec3| instance.to_world.transform_point3(point).to_array();
    let mut points = Vec::new();
    instance.mesh.points(&instance.pose, &mut points);
    json!({
        "points": points.into_iter().map(placed).collect::<Vec<_>>(),
        "bones": instance.pose.bones().iter().map(|bone| placed(bone.translation.into())).collect::<Vec<_>>(),
        "origin": placed(Vec3::ZERO),
    })
}

fn emitter(emitter: &Emitter) -> Value {
    let particle = |particle: &Particle| {
        json!({
            "location": particle.location.to_array(),
            "velocity": particle.velocity.to_array(),
            "speed": particle.velocity.length(),
            "size": particle.size.to_array(),
            "spin": particle.spin,
            "colour": particle.colour.to_array(),
            "alpha": particle.alpha,
            "serial": particle.serial,
        })
    };
    json!({
        "shape": format!("{:?}", emitter.shape),
        "style": format!("{:?}", emitter.style),
        "particles": emitter.particles.iter().map(particle).collect::<Vec<_>>(),
    })
}

fn describe(CapturedFrame { frame, emitters }: &CapturedFrame) -> Value {
    let decals = frame.decals.iter().map(|decal| {
        json!({ "location": decal.location.to_array(), "normal": decal.normal.to_array(), "size": decal.size })
    });
    let sprites = frame.sprites.iter().map(|sprite| json!({ "location": sprite.location.to_array() }));
    json!({
        "camera": { "location": frame.camera.location.to_array(), "rotation": frame.camera.rotation.to_array() },
        "meshes": frame.meshes.iter().map(mesh).collect::<Vec<_>>(),
        "emitters": emitters.iter().map(emitter).collect::<Vec<_>>(),
        "decals": decals.collect::<Vec<_>>(),
        "sprites": sprites.collect::<Vec<_>>(),
    })
}

/// Returns the better of two values. Vectors are compared component by component.
fn pick(a: Value, b: Value, better: fn(f64, f64) -> f64) -> Value {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.into_iter().zip(b).map(|(a, b)| pick(a, b, better)).collect(),
        (a, b) => a.as_f64().zip(b.as_f64()).map(|(a, b)| better(a, b)).into(),
    }
}

fn find(value: &Value, path: &[&str]) -> Option<Value> {
    let [step, rest @ ..] = path else { return Some(value.clone()) };
    let Value::Array(items) = value else { return find(value.get(step)?, rest) };
    let extreme = |better| items.iter().filter_map(|item| find(item, rest)).reduce(|a, b| pick(a, b, better));
    match *step {
        "count" => Some(items.len().into()),
        "last" => find(items.last()?, rest),
        "least" => extreme(f64::min),
        "most" => extreme(f64::max),
        index => find(items.get(index.parse::<usize>().ok()?)?, rest),
    }
}

/// Reads part of the frame by a path such as `emitters.0.particles.most.alpha`.
pub(crate) fn drawn(game: &mut Game, path: &str) -> Result<String> {
    let found = find(&describe(&game.capture_frame()), &path.split('.').collect::<Vec<_>>());
    Ok(found.with_context(|| format!("the frame has no {path}"))?.to_string().replace(['"', '[', ']'], ""))
}

/// Returns the names of the sounds that are playing, in alphabetical order.
pub(crate) fn heard(game: &Game) -> String {
    let sound = game.sound();
    let mut names: Vec<_> =
        sound.voices.iter().filter(|voice| !voice.has_ended).map(|voice| voice.sound.name()).collect();
    names.sort_unstable();
    if names.is_empty() { "silence".to_owned() } else { names.join(" ") }
}
