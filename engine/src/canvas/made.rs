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
use crate::state::{AssetRecipe, Font, Typeface};

/// Made assets are kept for the whole run, so we limit their number. HP1 makes a few dozen slot pictures and four
/// fonts.
const MAX_MADE_ASSETS: usize = 256;
/// Our limit on a BMP's width and height, in pixels.
const MAX_BITMAP_SIDE: u32 = 1024;
const MASK_COLOUR: [u8; 3] = [255, 0, 255];

/// Makes a font or a texture, or returns the object that the same recipe made before. Returns `None` for a file
/// that is absent or is not a BMP.
pub(crate) fn make_asset(engine: &mut Engine, recipe: AssetRecipe) -> Option<Obj> {
    if let Some(known) = engine.canvas.made.recipes.iter().find(|known| known.1 == recipe) {
        return Some(known.0);
    }
    let class = if matches!(recipe, AssetRecipe::Bitmap(_)) { "Engine.Texture" } else { "Engine.Font" };
    let class = engine.level.vm.find_class(class).ok()?;
    let object = engine.level.vm.new_object(class);
    follow_recipe(engine, object, recipe).map(|()| object)
}

/// Gives an existing object the glyphs or pixels of a recipe, and records the recipe. Returns `None` if it cannot.
pub(crate) fn follow_recipe(engine: &mut Engine, object: Obj, recipe: AssetRecipe) -> Option<()> {
    if engine.canvas.made.recipes.len() >= MAX_MADE_ASSETS || object.is_none() {
        return None;
    }
    match &recipe {
        AssetRecipe::Font { face, height, is_bold, is_italic } => {
            let font = Font::of(Typeface::new(face, *height, *is_bold, *is_italic));
            engine.canvas.made.fonts.insert(object, Some(Rc::new(font)));
        }
        AssetRecipe::Bitmap(path) => {
            let bytes =
                engine.level.vm.install().read(path)?.map_err(|error| engine.level.vm.report(&error)).ok()?;
            let image =
                decode_bmp(&bytes).map_err(|cause| engine.level.notice(format!("{path}: {cause}"))).ok()?;
            let sides = [[bitmap::U_SIZE, bitmap::U_CLAMP], [bitmap::V_SIZE, bitmap::V_CLAMP]];
            for (variables, side) in sides.into_iter().zip([image.width, image.height]) {
                for variable in variables {
                    engine.level.write(object, variable, side as i32);
                }
            }
            engine.level.assets.add_texture(object, Arc::new(Texture::from_image(image)));
        }
    }
    engine.canvas.made.recipes.push((object, recipe));
    Some(())
}

/// Decodes a BMP. Its magenta pixels are transparent only if magenta is the first colour of its palette.
fn decode_bmp(bytes: &[u8]) -> Result<Image, Box<dyn std::error::Error>> {
    let decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    let has_holes = decoder.get_palette().and_then(<[_]>::first) == Some(&MASK_COLOUR);
    if width.max(height) > MAX_BITMAP_SIDE {
        return Err(format!("a picture may be at most {MAX_BITMAP_SIDE} pixels a side").into());
    }
    let colours = DynamicImage::from_decoder(decoder)?.into_rgb8();
    let pixel = |&[red, green, blue]: &[u8; 3]| {
        if has_holes && [red, green, blue] == MASK_COLOUR { [0; 4] } else { [red, green, blue, 255] }
    };
    Ok(Image { width, height, pixels: colours.as_raw().as_chunks().0.iter().map(pixel).collect() })
}
