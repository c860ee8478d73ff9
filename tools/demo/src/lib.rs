//! The built-in game. Its sources are inside the executable, and are compiled when they are needed.
//!
//! ```
//! use wandwork_package::{Dialect, Install};
//!
//! let install = Install::from_files(wandwork_demo::base());
//! assert_eq!(Dialect::of(&install), Dialect::HP1);
//! ```

mod art;
mod audio;
mod cache;
mod castle;
mod crowd;
mod random;
mod scripts;
mod stress;

use std::path::Path;

use wandwork_package::Install;

pub use self::crowd::{Crowd, CrowdError};
pub use self::stress::{stress, stress_with};

/// An input file that plays the game from its title to its ending, at 60 ticks a second and with no saves present.
pub const PLAYTHROUGH: &str = include_str!("../playthrough.txt");

type Files = Vec<(String, Vec<u8>)>;

/// The lines of [`base`]'s ini that the game replaces, each with its replacement.
const OWN_SETTINGS: [(&str, &str); 2] = [
    ("LocalMap=Castle.unr", "LocalMap=Startup.unr"),
    ("Console=Engine.Console", "Console=Menus.MenuConsole"),
];

/// Builds the whole game, and returns each file with its path in an install.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = base();
    files.extend(assets().expect("the built-in assets are fixed and tested"));
    files.extend(scripts::translations());
    for (_, ini) in files.iter_mut().filter(|(path, _)| path.ends_with("/Default.ini")) {
        let text = String::from_utf8_lossy(ini).into_owned();
        *ini = OWN_SETTINGS.iter().fold(text, |text, (plain, own)| text.replace(plain, own)).into();
    }
    for package in ["School", "Menus"] {
        add_scripts(&mut files, package);
    }
    files.extend(castle::files(&Install::from_files(files.clone())));
    files
}

/// Like [`files`], but cached in `folder` between runs. The game is built again only if its sources or the
/// tools that build it have changed, if the folder is damaged, or if the folder cannot be written.
pub fn cached_files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    cache::load_or_build(folder, env!("SOURCES_DIGEST"), files)
}

/// What any game builds on: `Core.u`, `Engine.u`, `Fire.u` and the ini files, each with its path in an install.
///
/// `Core.u` and `Engine.u` declare the natives, fields and enums that HP1's do. The packages are compiled on
/// each call.
pub fn base() -> Vec<(String, Vec<u8>)> {
    let mut files: Vec<_> =
        scripts::files_in("System").map(|(name, bytes)| (format!("System/{name}"), bytes.to_vec())).collect();
    for package in ["Core", "Engine", "Fire"] {
        add_scripts(&mut files, package);
    }
    files
}

/// Builds the assets that the game's scripts refer to.
fn assets() -> Result<Files, wandwork_builder::Error> {
    use art::{folk, lettering, menu_art, props};
    let mut files = vec![
        (format!("System/{}.u", folk::PACKAGE), folk::package()?),
        (format!("System/{}.u", props::PACKAGE), props::package()?),
        (format!("Textures/{}.utx", lettering::PACKAGE), lettering::package()?),
        (format!("Textures/{}.utx", menu_art::PACKAGE), menu_art::package()?),
    ];
    files.extend(menu_art::slot_pictures());
    files.extend(audio::files()?);
    Ok(files)
}

/// Compiles a package against the files so far.
fn add_scripts(files: &mut Files, package: &str) {
    let install = Install::from_files(files.clone());
    let bytes = scripts::compile(package, &install);
    files.push((format!("System/{package}.u"), bytes));
}
