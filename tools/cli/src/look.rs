//! The flags that choose how a command's frames look.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wandwork_platform::Desktop;
use wandwork_render::{Look, Quality, Renderer};
use wandwork_world::scene::LightCache;

use crate::game;

/// The folder of relit levels, within the program's cache folder.
const LIGHT_FOLDER: &str = "light";

#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct LookFlags {
    /// As the game was made, or relit from its own lights [default: original, or in `play` the player's setting]
    #[arg(long, value_parser = one_of(&Look::ALL, Look::name))]
    look: Option<Look>,
    /// The enhanced look's preset [default: medium, or in `play` the player's setting]
    #[arg(long, value_parser = one_of(&Quality::ALL, Quality::name))]
    quality: Option<Quality>,
}

/// Parses the name of one of `values`, and lists the names in the help and in completions.
fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().copied().map(name))
        .try_map(move |text| values.iter().copied().find(|&value| name(value) == text).ok_or("no such value"))
}

impl LookFlags {
    /// Opens a renderer that draws as the flags say.
    pub(crate) fn renderer(self) -> Result<Renderer, wandwork_render::Error> {
        let mut renderer = Renderer::new()?;
        let mut settings = renderer.settings();
        settings.look = self.look.unwrap_or_default();
        settings.quality = self.quality.unwrap_or_default();
        renderer.set_settings(settings);
        renderer.set_light_cache(light_cache());
        Ok(renderer)
    }

    /// Connects to the display, for a window that starts as the flags say.
    pub(crate) fn desktop(self) -> Result<Desktop, wandwork_platform::Error> {
        let mut desktop = Desktop::connect()?;
        desktop.start_with_look(self.look, self.quality);
        desktop.set_light_cache(light_cache());
        Ok(desktop)
    }
}

fn light_cache() -> Option<LightCache> {
    game::cache_folder().map(|cache| LightCache::new(cache.join(LIGHT_FOLDER)))
}
