//! Raises `RenderTexture`, in which an actor paints a scripted texture.

use wandwork_script::Obj;
use wandwork_world::scene::ScriptedTextureDraws;

use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::scripted_texture;

/// Raises `RenderTexture` on the `NotifyActor` of each scripted texture. Retail does so only for a texture that is
/// seen. Here the event is always raised, so that a run does not depend on a screen.
pub(super) fn paint_textures(engine: &mut Engine) {
    let class = engine.level.variables.scripted_texture.class;
    let second = engine.level.clock.seconds as u64;
    let paintings = &mut engine.level.drawing.paintings;
    paintings.done.clear();
    // The search goes through every object, so it is repeated only once a second.
    if paintings.found_in != Some(second) {
        paintings.found_in = Some(second);
        paintings.textures = engine.level.vm.stored_objects_of(class).collect();
    }
    for texture in paintings.textures.clone() {
        let painter = engine.level.read(texture, scripted_texture::NOTIFY_ACTOR);
        if engine.level.is_alive(painter)
            && let Some(asset) = engine.level.vm.asset(texture)
        {
            let paintings = &mut engine.level.drawing.paintings;
            paintings.done.push(ScriptedTextureDraws { texture: asset.path(), tiles: Vec::new() });
            paintings.current = texture;
            engine.call_event(painter, events::RENDER_TEXTURE, (texture,));
            engine.level.drawing.paintings.current = Obj::NONE;
        }
    }
}
