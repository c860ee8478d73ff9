//! Pictures of small scenes and of real maps, in one executable.

mod actors;
mod canvas;
#[path = "../../../world/tests/common/mod.rs"]
mod common;
mod corpus;
mod damaged_assets;
mod enhanced;
mod game;
mod lights;
mod measuring;
mod openings;
mod particles;
mod pixels;
mod stage;
mod textures;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use wandwork_render::Renderer;

/// Returns the renderer that all tests share, since compiling its shaders takes longer than most tests do.
fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
    let mut renderer = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
    renderer.set_culling(wandwork_world::scene::Culling::On);
    renderer.set_settings(Default::default());
    renderer
}

/// Leaves a picture to be looked at, in Cargo's scratch folder.
fn keep(image: &wandwork_world::stored::Image, name: &str) {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    wandwork_render::write_png(image, &file).unwrap();
}

#[test]
fn a_png_that_cannot_be_saved_names_its_file() {
    let image = wandwork_world::stored::Image { width: 1, height: 1, pixels: vec![[0; 4]] };
    // A missing folder would be created, so a file stands where the folder should be.
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().join("shot.png");
    let error = wandwork_render::write_png(&image, &path).unwrap_err().to_string();
    assert!(error.starts_with(&format!("{}: ", path.display())), "{error}");
}
