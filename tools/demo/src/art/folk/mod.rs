//! The game's characters, and the glows, shadows and shapes of its spells.

mod body;
mod glows;
mod moves;
mod people;
mod skeleton;
mod skins;

use wandwork_builder::{Assets, Error, Rig};

use self::skeleton::Joint;

pub(crate) const PACKAGE: &str = "Folk";

/// The bytes of the package.
pub(crate) fn package() -> Result<Vec<u8>, Error> {
    let mut assets = Assets::new(PACKAGE);
    glows::add(&mut assets)?;
    for person in people::ALL {
        let name = person.name;
        let [clothes, face, moves] = ["Clothes", "Face", "Moves"].map(|part| format!("{name}{part}"));
        let (mut shape, weights) = person.body().finish(person.scale);
        let bones = skeleton::bones(person.scale);
        assets
            .texture(&clothes, &skins::clothes(&person.colours))?
            .texture(&face, &skins::face(&person.colours, person.is_old))?;
        assets.animation(&moves, &bones, &(person.moves)())?;
        shape.textures = vec![clothes, face];
        let rig = Rig { bones, weights, weapon_bone: Some(Joint::Wand as usize), animation: Some(moves) };
        assets.skeletal_mesh(name, &shape, &rig)?;
    }
    Ok(assets.finish())
}
