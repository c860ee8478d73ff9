//! The mods of an install: listing one, stacking them anew, and telling which would do nothing.

use std::path::PathBuf;

use super::file::InstallFile;
use super::listing::{self, Listing};
use super::{Install, SourceFolder, advice, locate};
use crate::Error;

/// One mod, as it was when it was listed.
#[derive(Clone, Debug)]
pub(super) struct Mod {
    pub(super) path: PathBuf,
    pub(super) files: Listing,
    sources: Vec<SourceFolder>,
}

impl Mod {
    pub(super) fn list(path: PathBuf, layer: usize) -> Result<Self, Error> {
        let root = locate::mod_root(&path)?;
        let (mut files, sources) = (files_of(&root)?, SourceFolder::find(&root, layer)?);
        // A package's folder may hold its texts and maps too, as it would if it were the whole mod.
        for source in sources.iter().filter(|source| source.label() != root.label) {
            for (path, file) in files_of(source.folder())? {
                files.entry(path).or_insert(file);
            }
        }
        let is_of_game =
            |path: &String| path.split('/').next().is_some_and(|it| locate::GAME_FOLDERS.contains(&it));
        if sources.is_empty() && !files.keys().any(is_of_game) {
            let found = advice::on_contents(&root.entries()?);
            let cause = format!("not a mod; {found}, and a mod's some of those, or Package/Classes");
            return Err(Error::file(path.display(), cause));
        }
        for file in files.values_mut() {
            file.layer = layer;
        }
        Ok(Self { path, files, sources })
    }
}

/// Lists a mod's folder. A loose file is listed under the folder that its extension belongs in.
fn files_of(root: &InstallFile) -> Result<Listing, Error> {
    let mut files = listing::flatten(listing::list(root)?, None);
    for (name, source) in root.entries()?.into_iter().filter(|(_, source)| !source.is_folder()) {
        source.check_packing()?;
        let subfolder = match name.rsplit(['.', '_']).next() {
            Some("unr") => "maps",
            Some("utx" | "png") => "textures",
            Some("uax") => "sounds",
            Some("umx") => "music",
            _ => "system",
        };
        files.entry(format!("{subfolder}/{name}")).or_insert(source);
    }
    Ok(files)
}

impl Install {
    /// The mods' folders of sources, from the lowest mod up. They have no effect until a package is
    /// [supplied](Self::supply) for each.
    pub fn source_folders(&self) -> Vec<SourceFolder> {
        self.layers.iter().flat_map(|layer| layer.sources.clone()).collect()
    }

    /// The install that a folder's sources build on: this one without the mods that come after the folder's.
    pub fn up_to(&self, folder: &SourceFolder) -> Result<Self, Error> {
        self.restack(self.layers.iter().take(folder.layer).cloned().collect())
    }

    /// This install with the package that was compiled from a folder, as one of the files of the folder's mod.
    pub fn supply(&self, folder: &SourceFolder, package: Vec<u8>) -> Result<Self, Error> {
        let mut file = InstallFile::in_memory(format!("{}/{}.u", folder.label(), folder.name()), package);
        file.layer = folder.layer;
        let mut layers = self.layers.clone();
        if let Some(layer) = layers.get_mut(folder.mod_index()) {
            layer.files.insert(format!("system/{}.u", folder.name().to_lowercase()), file);
        }
        self.restack(layers)
    }

    /// The same game and language, with the mods' files as they are now. The two installs share the game's packages.
    pub fn with_mods_listed_again(&self) -> Result<Self, Error> {
        let mods = self.mods.iter().zip(1..).map(|(path, layer)| Mod::list(path.clone(), layer));
        self.restack(mods.collect::<Result<_, _>>()?)
    }

    fn restack(&self, layers: Vec<Mod>) -> Result<Self, Error> {
        let mut install = Self::stack(&self.game, layers)?;
        install.folder_languages = self.folder_languages.clone();
        install.defaults.set("Engine.Engine", "Language", [self.language().to_owned()]);
        *install.added.get_mut() = self.added.lock().clone();
        let mut packages = self.packages.lock().clone();
        packages.retain(|name, _| install.added.get_mut().contains(name));
        *install.packages.get_mut() = packages;
        Ok(install)
    }

    /// A note for each mod that would change nothing, with the reason.
    pub fn idle_mods(&self) -> Vec<String> {
        let note = |(index, layer): (usize, &Mod)| {
            Some(format!("the mod {} does nothing: {}", layer.path.display(), self.why_idle(index)?))
        };
        self.layers.iter().enumerate().filter_map(note).collect()
    }

    fn why_idle(&self, index: usize) -> Option<String> {
        let layer = &self.layers[index];
        if layer.sources.iter().any(|folder| folder.class_files().is_ok_and(|files| !files.is_empty())) {
            return None;
        }
        let empty =
            layer.sources.iter().map(|folder| format!("{} has no .uc file in Classes", folder.name()));
        let mut reasons: Vec<String> = empty.collect();
        let (mut others, languages) = (Vec::new(), self.languages());
        for (path, file) in &layer.files {
            let (name, extension) = (file.name(), file.extension());
            let (folder, lower_name) = path.split_once('/').unwrap_or_default();
            let kind = extension.rsplit('_').next().unwrap_or_default();
            let is_text = extension == "ini" || extension == "int" || languages.contains(&extension);
            let is_used = self.paths.contains(&format!("{folder}/*.{kind}"))
                || self.game.files.contains_key(path)
                || folder == "save"
                || folder == "textures" && extension == "png" && file.stem().contains('.');
            if folder == "system" && is_text {
                let merged =
                    [index, index + 1].map(|count| self.ini_under(path, count).map(|ini| ini.checksum()));
                if merged[0] == merged[1] {
                    reasons.push(format!("{name} changes no key of any [Section]"));
                } else if extension == "ini"
                    && !self.game.files.contains_key(path)
                    && !self.is_config_name(&file.stem())
                {
                    reasons.push(format!(
                        "nothing reads {name}, as the game's settings are in Default.ini and DefUser.ini"
                    ));
                } else {
                    return None;
                }
            } else if is_used && self.files.get(path).is_some_and(|top| top.layer == file.layer) {
                return None;
            } else if is_used {
                reasons.push(format!("a later mod hides {name}"));
            } else if lower_name.ends_with(".uc") {
                reasons.push(format!("{name} belongs in Package/Classes"));
            } else {
                others.push(name);
            }
        }
        if reasons.is_empty() {
            reasons.push(format!("a game has no use for {}", advice::list(others.into_iter())));
        }
        Some(advice::list(reasons.into_iter()))
    }

    /// Whether some class may keep its settings in the ini of this name. `System` and `User` stand for other files.
    fn is_config_name(&self, stem: &str) -> bool {
        let has_name = |package: &String| {
            self.package(package)
                .is_ok_and(|it| it.names().iter().any(|name| name.eq_ignore_ascii_case(stem)))
        };
        match stem.to_lowercase().as_str() {
            "default" | "defuser" => true,
            "system" | "user" => false,
            _ => self.names_with_extension("u").iter().any(has_name),
        }
    }
}
