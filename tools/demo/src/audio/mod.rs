//! The game's sounds, voices and music, all made by code.

mod effects;
mod music;
mod speech;
mod synth;

use wandwork_builder::Error;

use crate::Files;

/// The packages, each with its path in an install.
pub(crate) fn files() -> Result<Files, Error> {
    Ok(vec![
        ("Sounds/Noises.uax".to_owned(), effects::package()?),
        ("Sounds/Speech.uax".to_owned(), speech::package()?),
        ("Music/Tunes.umx".to_owned(), music::package()?),
    ])
}
