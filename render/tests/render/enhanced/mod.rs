//! The enhanced look, in rooms whose light can be reasoned out from their shape.

mod cache;
mod moving;
mod picture;
mod relighting;

use std::sync::LazyLock;

use glam::{Vec3, vec3};
use wandwork_builder::{Actor, Assets, Brush, Map, Paint};
use wandwork_engine::Viewer;
use wandwork_package::{Install, Rotator};
use wandwork_render::{Look, Quality, Settings};
use wandwork_world::stored::Image;
use wandwork_world::{Camera, EmitterSource, Frame, NO_PARTICLES};

const SIZE: [u32; 2] = [240, 180];

static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut art = Assets::new("Art");
    for (name, [r, g, b]) in
        [("Pale", [160; 3]), ("Red", [240, 0, 0]), ("White", [255; 3]), ("Black", [0; 3])]
    {
        art.texture(name, &Image { width: 8, height: 8, pixels: vec![[r, g, b, 255]; 64] }).unwrap();
    }
    let half = (0..64).map(|at| [255, 255, 255, if at % 8 < 4 { 255 } else { 0 }]).collect();
    art.texture("Half", &Image { width: 8, height: 8, pixels: half }).unwrap();
    wandwork_demo::base().into_iter().chain([("Textures/Art.utx".to_owned(), art.finish())]).collect()
});

fn paint(name: &str) -> Paint {
    Paint::new(&format!("Art.{name}"))
}

/// A pale room, 1,024 wide and 512 high, with the origin in the middle of its floor.
fn hall() -> Brush {
    Brush::cuboid([-512.0, -512.0, 0.0], [512.0, 512.0, 512.0]).painted(&paint("Pale"))
}

fn map_of(room: Brush) -> Map {
    let mut map = Map::new("Room");
    map.subtract(room);
    // A map with no light at all is built fully bright.
    lamp(&mut map, [0.0, 0.0, 500.0]).set("LightBrightness", 0).set("LightRadius", 1);
    map
}

/// Places a white light that reaches 1,625 units.
fn lamp(map: &mut Map, location: impl Into<Vec3>) -> &mut Actor {
    map.place("Light", location)
        .set("LightBrightness", 160)
        .set("LightSaturation", 255)
        .set("LightRadius", 64)
}

fn frame_of(map: &Map, camera: Camera) -> Frame {
    let built = map.build(&Install::from_files(FILES.clone())).unwrap();
    let files = FILES.iter().cloned().chain([("Maps/Room.unr".to_owned(), built)]);
    Frame { camera, ..Viewer::open(Install::from_files(files), Some("Room")).unwrap().frame() }
}

fn looking_down(location: Vec3) -> Camera {
    Camera { location, rotation: Rotator::new(-16384, 0, 0), ..Camera::default() }
}

/// A picture, which can be read at points of the world.
struct Picture(Image, Camera);

fn draw_in(look: Look, quality: Quality, frame: &Frame, particles: impl EmitterSource) -> Picture {
    let (mut renderer, mut settings) = (crate::renderer(), Settings::default());
    (settings.look, settings.quality) = (look, quality);
    renderer.set_settings(settings);
    let image = renderer.image(frame, particles, SIZE[0], SIZE[1]).unwrap();
    // Each test's last picture in each look is left to be looked at.
    let test = std::thread::current().name().unwrap_or_default().replace("::", " ");
    crate::keep(&image, &format!("{test} {look:?}"));
    Picture(image, frame.camera)
}

fn enhanced(frame: &Frame) -> Picture {
    draw_in(Look::Enhanced, Quality::Medium, frame, NO_PARTICLES)
}

fn original(frame: &Frame) -> Picture {
    draw_in(Look::Original, Quality::Medium, frame, NO_PARTICLES)
}

impl Picture {
    #[track_caller]
    fn colour(&self, point: impl Into<Vec3>) -> Vec3 {
        let place = self.1.view(4.0 / 3.0).project(point.into()).unwrap();
        assert!(place.min_element() >= 0.0 && place.max_element() < 1.0, "the point is out of sight");
        let [x, y] = (place * glam::UVec2::from(SIZE).as_vec2()).as_uvec2().into();
        let [r, g, b, _] = self.0.pixels[(y * SIZE[0] + x) as usize].map(f32::from);
        vec3(r, g, b)
    }

    #[track_caller]
    fn grey(&self, point: impl Into<Vec3>) -> f32 {
        self.colour(point).element_sum() / 3.0
    }
}
