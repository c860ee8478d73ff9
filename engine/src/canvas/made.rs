//! Textures and fonts that script makes while it runs.

use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use image::codecs::bmp::BmpDecoder;
use image::{DynamicImage, ImageDecoder};
use wandwork_script::Obj;
use wandwork_world::scene::Texture;
use wandwork_world::stored::Image;

use crate::engine::Engine;
use crate::level::variables::bitmap;
use crate::state::{Font, Recipe, Typeface};

/// They are kept for the whole run. HP1 has a few dozen slot pictures and four fonts.
const MOST_MADE: usize = 256;
const LARGEST_SIDE: u32 = 1024;
const HOLE: [u8; 3] = [255, 0, 255];

/// The same recipe gives the same object. A file that is absent or is no BMP gives None.
pub(crate) fn make_asset(engine: &mut Engine, recipe: Recipe) -> Option<Obj> {
    if let Some(known) = engine.canvas.made.recipes.iter().find(|known| known.1 == recipe) {
        return Some(known.0);
    }
    let class = if matches!(recipe, Recipe::Bitmap(_)) { "Engine.Texture" } else { "Engine.Font" };
    let class = engine.level.vm.find_class(class).ok()?;
    let object = engine.level.vm.new_object(class);
    follow_recipe(engine, object, recipe).map(|()| object)
}

pub(crate) fn follow_recipe(engine: &mut Engine, object: Obj, recipe: Recipe) -> Option<()> {
    if engine.canvas.made.recipes.len() >= MOST_MADE || object.is_none() {
        return None;
    }
    match &recipe {
        Recipe::Font { face, height, is_bold, is_italic } => {
            let font = Font::of(Typeface::new(face, *height, *is_bold, *is_italic));
            engine.canvas.made.fonts.insert(object, Some(Rc::new(font)));
        }
        Recipe::Bitmap(path) => {
            let bytes =
                engine.level.vm.install().read(path)?.map_err(|error| engine.level.vm.report(&error)).ok()?;
            let image =
                decode(&bytes).map_err(|cause| engine.level.notice(format!("{path}: {cause}"))).ok()?;
            let sides = [[bitmap::WIDTH, bitmap::CLAMPED_WIDTH], [bitmap::HEIGHT, bitmap::CLAMPED_HEIGHT]];
            for (variables, side) in sides.into_iter().zip([image.width, image.height]) {
                variables.into_iter().for_each(|variable| engine.level.write(object, variable, side as i32));
            }
            engine.level.assets.add_texture(object, Arc::new(Texture::from_image(image)));
        }
    }
    engine.canvas.made.recipes.push((object, recipe));
    Some(())
}

/// It has holes only if its first colour is magenta.
fn decode(bytes: &[u8]) -> Result<Image, Box<dyn std::error::Error>> {
    let decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let ((width, height), has_holes) =
        (decoder.dimensions(), decoder.get_palette().and_then(<[_]>::first) == Some(&HOLE));
    if width.max(height) > LARGEST_SIDE {
        return Err(format!("a picture may be at most {LARGEST_SIDE} pixels a side").into());
    }
    let colours = DynamicImage::from_decoder(decoder)?.into_rgb8();
    let pixel = |&[red, green, blue]: &[u8; 3]| {
        if has_holes && [red, green, blue] == HOLE { [0; 4] } else { [red, green, blue, 255] }
    };
    Ok(Image { width, height, pixels: colours.as_raw().as_chunks().0.iter().map(pixel).collect() })
}
