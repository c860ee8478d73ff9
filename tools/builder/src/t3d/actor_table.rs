//! Decides which of a text's actors the map gets, and under what names.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::notes::Notes;
use super::text::ActorText;
use crate::actors::{Class, Classes};
use crate::error::check_name;

/// The names of the objects that every map has beside its actors.
const RESERVED: [&str; 4] = ["none", "mylevel", "levelmodel", "levelpolys"];

pub(super) struct Entry<'a> {
    pub text: &'a ActorText<'a>,
    /// The actor's class, or `None` if the actor is left out of the map.
    pub class: Option<Rc<Class>>,
    /// The actor's name in the map.
    pub name: String,
}

pub(super) struct ActorTable<'a> {
    /// The actors in the file's order. An actor that is listed twice is here once.
    pub entries: Vec<Entry<'a>>,
    /// The name of the actor in slot 0, which the text may lack.
    pub level_info: String,
    /// The index of each entry, by the lower-case name that the file uses.
    numbers: FxHashMap<String, usize>,
    taken: FxHashSet<String>,
}

impl ActorText<'_> {
    /// Whether this is a brush that only shapes the level, and is not an actor during play.
    pub(super) fn is_static_brush(&self) -> bool {
        self.class_name().eq_ignore_ascii_case("Brush")
    }

    fn repeats(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|actor| actor.settings.iter().map(|(_, setting)| setting));
        self.class == other.class && own.eq(others) && self.polygons == other.polygons
    }
}

impl<'a> ActorTable<'a> {
    pub(super) fn new(
        texts: &'a [ActorText<'a>],
        catalogue: &Catalogue,
        classes: &mut Classes,
        notes: &mut Notes,
    ) -> Self {
        let taken = RESERVED.into_iter().map(str::to_owned).collect();
        let mut actor_table =
            Self { entries: Vec::new(), level_info: String::new(), numbers: FxHashMap::default(), taken };
        let mut has_level_info = false;
        for text in texts {
            if actor_table.named(text.name).is_some_and(|first| text.repeats(first.text)) {
                continue;
            }
            let mut class = class_of(text, catalogue, classes, notes);
            if class.as_ref().is_some_and(|class| class.is("LevelInfo")) {
                if has_level_info {
                    notes.at(text.line, "a second LevelInfo is left out".into());
                    class = None;
                }
                has_level_info = true;
            }
            if !text.name.is_empty() {
                actor_table
                    .numbers
                    .entry(text.name.to_ascii_lowercase())
                    .or_insert(actor_table.entries.len());
            }
            actor_table.entries.push(Entry { text, class, name: String::new() });
        }
        actor_table.name_all(notes);
        actor_table
    }

    pub(super) fn named(&self, name: &str) -> Option<&Entry<'a>> {
        self.numbers.get(&name.to_ascii_lowercase()).map(|&number| &self.entries[number])
    }

    /// Names the actors. They keep their names where they can, since scripts look some up by name.
    fn name_all(&mut self, notes: &mut Notes) {
        let mut entries = std::mem::take(&mut self.entries);
        for entry in entries.iter_mut().filter(|entry| entry.class.is_some()) {
            if self.claim(entry.text.name, !entry.text.polygons.is_empty()) {
                entry.text.name.clone_into(&mut entry.name);
            }
        }
        let mut counts = FxHashMap::<String, usize>::default();
        for Entry { text, class, name } in entries.iter_mut().filter(|entry| entry.name.is_empty()) {
            let Some(class) = class else { continue };
            let count = counts.entry(class.asset.name().to_owned()).or_default();
            *name = self.fresh_name(class.asset.name(), count);
            if !text.name.is_empty() {
                notes.at(text.line, format!("{} is renamed {name}", super::literal::excerpt(text.name)));
            }
        }
        let given =
            entries.iter().find(|entry| entry.class.as_ref().is_some_and(|class| class.is("LevelInfo")));
        self.level_info =
            given.map_or_else(|| self.fresh_name("LevelInfo", &mut 0), |entry| entry.name.clone());
        self.entries = entries;
    }

    fn fresh_name(&mut self, class: &str, count: &mut usize) -> String {
        let stem: String = class.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        loop {
            let name = format!("{stem}{count}");
            *count += 1;
            if self.claim(&name, true) {
                return name;
            }
        }
    }

    /// Reserves a name if it is valid and free. An actor with a brush also needs the names of its `Model` and
    /// `Polys`.
    fn claim(&mut self, name: &str, has_brush: bool) -> bool {
        let endings = if has_brush { &["", "model", "polys"][..] } else { &[""] };
        let names: Vec<_> = endings.iter().map(|ending| name.to_ascii_lowercase() + ending).collect();
        let is_free = names.iter().all(|name| check_name(name).is_ok() && !self.taken.contains(name));
        if is_free {
            self.taken.extend(names);
        }
        is_free
    }
}

fn class_of(
    text: &ActorText,
    catalogue: &Catalogue,
    classes: &mut Classes,
    notes: &mut Notes,
) -> Option<Rc<Class>> {
    // A camera is one of the editor's viewports, which `Login` would possess.
    if text.is_static_brush() || text.class_name().eq_ignore_ascii_case("Camera") {
        return None;
    }
    let class = catalogue.class(text.class).or_else(|| catalogue.class(text.class_name()));
    // A class whose parent is absent is as good as absent.
    let class = class.and_then(|class| classes.named(&class.path()).ok()).filter(|class| class.is("Actor"));
    if class.is_none() {
        notes.absent_class(text.class);
    }
    class
}
