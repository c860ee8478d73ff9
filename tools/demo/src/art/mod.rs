//! The game's textures and characters, all made by code.

mod canvas;
mod elements;
pub(crate) mod folk;
pub(crate) mod lettering;
mod materials;
pub(crate) mod menu_art;
mod ornaments;
pub(crate) mod props;
mod sky;

use wandwork_builder::{Assets, Error, Paint};

pub(crate) use self::elements::{HEARTH_TEXELS, TORCH_TEXELS};
pub(crate) use self::sky::{DUSK, Hour, MOON_TEXELS, NIGHT, SKY_SIDES, SKY_TEXELS};

pub(crate) const PACKAGE: &str = "CastleArt";

/// The bytes of the package.
pub(crate) fn package() -> Result<Vec<u8>, Error> {
    let pictures = [
        ("Ashlar", materials::ashlar()),
        ("Flagstones", materials::flagstones()),
        ("DressedStone", materials::dressed_stone()),
        ("Plaster", materials::plaster()),
        ("Swell", materials::swell()),
        ("Planks", materials::planks()),
        ("Oak", materials::oak()),
        ("Iron", materials::iron()),
        ("Parchment", materials::parchment()),
        ("Door", materials::door()),
        ("Books", materials::books()),
        ("Lancet", ornaments::lancet()),
        ("Rose", ornaments::rose()),
        ("Lattice", ornaments::lattice()),
        ("TealBanner", ornaments::banner(0x1c6670)),
        ("PlumBanner", ornaments::banner(0x66285c)),
        ("Carpet", ornaments::carpet()),
        ("Slate", ornaments::slate()),
        ("Flame", ornaments::flame()),
        ("Ivy", ornaments::ivy()),
        ("Gilt", ornaments::gilt()),
        ("LampGlass", ornaments::lamp_glass()),
    ];
    let mut assets = Assets::new(PACKAGE);
    for (name, picture) in pictures {
        assets.texture(name, &picture)?;
    }
    sky::add(&mut assets)?;
    elements::add(&mut assets)?;
    Ok(assets.finish())
}

/// One of the package's textures, at two texels to a unit.
pub(crate) fn paint(texture: &str) -> Paint {
    Paint::new(&format!("{PACKAGE}.{texture}")).scaled(0.5).lumels(16.0)
}
