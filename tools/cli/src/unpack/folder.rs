//! The files of a source folder, under names that every system takes.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

/// The names that Windows keeps for devices, whatever the extension.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

#[derive(Default)]
pub(super) struct Folder {
    files: Vec<(String, Vec<u8>)>,
    /// The paths in use, in lower case.
    taken: HashSet<String>,
}

impl Folder {
    /// Adds a file that is named after an object, and returns its path. A package can give an object any name, so
    /// only the name's plain characters are kept, and a number tells like names apart.
    pub(super) fn add(&mut self, folder: &str, name: &str, ending: &str, bytes: Vec<u8>) -> String {
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let stem: String = name.chars().take(100).map(plain).collect();
        let is_reserved = stem.is_empty() || DEVICES.iter().any(|device| stem.eq_ignore_ascii_case(device));
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let stems = (!is_reserved).then(|| stem.clone()).into_iter().chain(numbered);
        let mut paths = stems.map(|stem| format!("{folder}/{stem}{ending}"));
        let path =
            paths.find(|path| !self.taken.contains(&path.to_ascii_lowercase())).expect("numbers go on");
        self.put(path.clone(), bytes);
        path
    }

    pub(super) fn put(&mut self, path: String, bytes: Vec<u8>) {
        self.taken.insert(path.to_ascii_lowercase());
        self.files.push((path, bytes));
    }

    pub(super) fn write(&self, root: &Path) -> Result<()> {
        for (path, bytes) in &self.files {
            wandwork_package::write_file(&root.join(path), bytes)?;
        }
        Ok(())
    }
}

#[test]
fn a_name_cannot_leave_its_folder_or_take_another_s_file() {
    let mut folder = Folder::default();
    let paths = ["../Up", "Bell", "BELL", "Aux"].map(|name| folder.add("Sounds", name, ".wav", Vec::new()));
    assert_eq!(paths, ["Sounds/___Up.wav", "Sounds/Bell.wav", "Sounds/BELL_2.wav", "Sounds/Aux_2.wav"]);
}
