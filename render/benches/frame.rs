//! Times a frame of 200 animated characters and 10,000 particles, from the end of a tick to submitting it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3, vec3};
use wandwork_package::{Install, Package, PackageWriter};
use wandwork_render::Renderer;
use wandwork_world::mesh::{Playback, Poser, Stance};
use wandwork_world::scene::{Light, Scene, SceneSource, Texture};
use wandwork_world::stored::Model;
use wandwork_world::{
    Bsp, Emitter, Frame, Library, MeshInstance, MeshLook, Particle, ParticleShape, Solid, Style,
};

const CHARACTERS: usize = 200;
const EMITTERS: u32 = 100;
const PARTICLES_EACH: u32 = 100;
const FRAMES: usize = 41;
/// Small, since a software driver's filling is not what is timed.
const SIZE: (u32, u32) = (320, 180);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut renderer = match Renderer::new() {
        Ok(renderer) => renderer,
        Err(error) => {
            println!("skipped: {error}");
            return Ok(());
        }
    };
    let (install, mut library) = (Install::from_files(wandwork_demo::files()), Library::default());
    let mesh = library.mesh(&install, &install.find("Folk.Apprentice", |_| true)?)?;
    let spark = library.texture(&install, &install.find("Folk.Spark", |_| true)?);
    let mut posers = vec![Poser::new(mesh); CHARACTERS];
    let mut previous = Frame { scene: Some(Arc::new(yard(&install)?)), ..Frame::default() };

    let (mut times, mut uploaded) = (Vec::new(), 0);
    for tick in 0..FRAMES {
        let (time, scene) = (tick as f32 / 60.0, previous.scene.clone());
        let emitters = (0..EMITTERS).map(|id| emitter(id, &spark, time)).collect();
        let start = Instant::now();
        let meshes = posers.iter_mut().zip(0..).map(|(poser, id)| character(poser, id, time)).collect();
        let next = Frame { scene, time, meshes, emitters, ..Frame::default() };
        let posed = start.elapsed();
        let frame = Frame::blend(&previous, &next, 0.5);
        let (blended, before) = (start.elapsed(), renderer.uploaded_bytes());
        renderer.image(&frame, SIZE.0, SIZE.1)?;
        times.push([posed, blended - posed, renderer.cpu_time(), blended + renderer.cpu_time()]);
        (previous, uploaded) = (next, renderer.uploaded_bytes() - before);
    }
    println!("{}; the median of {FRAMES} frames", renderer.adapter());
    for (column, name) in ["posing", "blending", "recording and submitting", "all"].into_iter().enumerate() {
        let mut column: Vec<Duration> = times.iter().map(|row| row[column]).collect();
        column.sort();
        println!("{name}: {:.2?}", column[FRAMES / 2]);
    }
    renderer.image(&previous, SIZE.0, SIZE.1)?;
    let before = renderer.uploaded_bytes();
    renderer.image(&previous, SIZE.0, SIZE.1)?;
    println!(
        "uploaded: {uploaded} bytes while all moves, {} while still",
        renderer.uploaded_bytes() - before
    );
    Ok(())
}

fn yard(install: &Install) -> Result<Scene, Box<dyn std::error::Error>> {
    let map = Arc::new(Package::parse("Yard.unr", PackageWriter::new().finish())?);
    let floor = Solid::cuboid(vec3(0.0, -2000.0, -200.0), vec3(4000.0, 2000.0, -144.0));
    let mut source = SceneSource::new(map, Arc::new(Bsp::new(Model::from_solids(&[floor]))?));
    let light =
        |place: u32| Light { location: spot(25 * place).with_z(200.0), dynamic: true, ..Light::default() };
    source.lights = (0..8).map(light).collect();
    Ok(Scene::build(&source, install))
}

/// In rows of 20, all in view.
fn spot(place: u32) -> Vec3 {
    vec3(600.0 + 80.0 * (place / 20) as f32, 50.0 * (place % 20) as f32 - 475.0, -100.0)
}

fn character(poser: &mut Poser, id: u32, time: f32) -> MeshInstance {
    let (mesh, location) = (poser.mesh().clone(), spot(id) + Vec3::X * 200.0 * time);
    let (sequence, frame) = (mesh.find_sequence(None, "run"), (time * 1.7 + id as f32 / 7.0).fract());
    let pose = poser.update(&Playback { sequence, frame, ..Playback::default() }, []).clone();
    let to_world = mesh.to_world(&Stance { location, ..Stance::default() });
    MeshInstance { id, mesh, pose, to_world, location, look: MeshLook::default() }
}

fn emitter(id: u32, texture: &Arc<Texture>, time: f32) -> Emitter {
    let particle = |serial: u32| {
        let location = spot(2 * id) + Vec3::Z * (serial as f32 + 50.0 * time);
        Particle {
            serial,
            location,
            size: Vec2::splat(8.0),
            colour: Vec3::ONE,
            alpha: 1.0,
            ..Particle::default()
        }
    };
    let particles = (0..PARTICLES_EACH).map(particle).collect();
    Emitter {
        id,
        texture: texture.clone(),
        style: Style::Translucent,
        shape: ParticleShape::Billboard,
        particles,
    }
}
