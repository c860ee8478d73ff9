//! The table of interned names.

use rustc_hash::FxHashMap;

use crate::Name;

/// Unreal's name table. A name keeps the spelling that it was first interned with. Letter case is folded here
/// and nowhere else.
pub(crate) struct Names {
    texts: Vec<Box<str>>,
    by_folded_text: FxHashMap<Box<str>, Name>,
    scratch: String,
}

impl Names {
    pub(crate) fn new() -> Self {
        let by_folded_text = ["", "none"].into_iter().map(|text| (text.into(), Name::NONE)).collect();
        Self { texts: vec!["None".into()], by_folded_text, scratch: String::new() }
    }

    pub(crate) fn intern(&mut self, text: &str) -> Name {
        text.clone_into(&mut self.scratch);
        self.scratch.make_ascii_lowercase();
        if let Some(&name) = self.by_folded_text.get(self.scratch.as_str()) {
            return name;
        }
        let name = Name(self.texts.len() as u32);
        self.texts.push(text.into());
        self.by_folded_text.insert(self.scratch.as_str().into(), name);
        name
    }

    pub(crate) fn count(&self) -> usize {
        self.texts.len()
    }

    /// Finds a name without adding it.
    pub(crate) fn find(&self, text: &str) -> Option<Name> {
        self.by_folded_text.get(text.to_ascii_lowercase().as_str()).copied()
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        self.texts.get(name.index()).map_or("None", |text| text)
    }
}
