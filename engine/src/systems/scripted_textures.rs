//! Raises `RenderTexture`, in which an actor paints a scripted texture.

use wandwork_script::Obj;
use wandwork_world::scene::ScriptedTextureDraws;

use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::scripted_texture;

/// Retail raises the event when the texture is seen. Here it is always raised, so that no screen changes a run.
pub(super) fn paint_textures(engine: &mut Engine) {
    let (class, second) = (engine.level.variables.scripted_texture.class, engine.level.clock.seconds as u64);
    let paintings = &mut engine.level.drawing.paintings;
    paintings.done.clear();
    if paintings.found_in.replace(second) != Some(second) {
        paintings.textures = engine.level.vm.stored_objects_of(class).collect();
    }
    for texture in paintings.textures.clone() {
        let painter = engine.level.read(texture, scripted_texture::PAINTER);
        if let Some(asset) = engine.level.is_alive(painter).then(|| engine.level.vm.asset(texture)).flatten()
        {
            let paintings = &mut engine.level.drawing.paintings;
            paintings.done.push(ScriptedTextureDraws { texture: asset.path(), tiles: Vec::new() });
            paintings.current = texture;
            engine.call_event(painter, events::RENDER_TEXTURE, (texture,));
            engine.level.drawing.paintings.current = Obj::NONE;
        }
    }
}
