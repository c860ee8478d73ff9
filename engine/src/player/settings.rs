//! The console's `get` and `set` of settings, by which the games' own option pages work.

use wandwork_script::{ClassId, property_text, save_config, set_property_text};

use super::bindings::split_word;
use super::commands::Answer;
use crate::engine::Engine;

impl Engine {
    /// `ini:Section.Key` stands for the class that is named there.
    fn section_named(&mut self, name: &str) -> Option<String> {
        let Some((_, path)) =
            name.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case("ini:"))
        else {
            return Some(name.to_owned());
        };
        let (section, key) = path.rsplit_once('.')?;
        self.setting(section, key)
    }

    /// A script class that has this variable. Those of devices have no script, and are only sections.
    fn class_with(&mut self, section: &str, key: &str) -> Option<ClassId> {
        let path = if section.contains('.') { section.to_owned() } else { format!("Engine.{section}") };
        let class = self.vm.find_class(&path).ok()?;
        let defaults = self.vm.defaults(class);
        property_text(self, defaults, key).map(|_| class)
    }

    /// `get Section Key`.
    pub(super) fn get_setting(&mut self, name: &str, key: &str) -> Answer {
        let section = self.section_named(name).ok_or_else(|| format!("the ini has no {name}"))?;
        let of_class = self.class_with(&section, key).and_then(|class| {
            let defaults = self.vm.defaults(class);
            property_text(self, defaults, key)
        });
        Ok(of_class.or_else(|| self.setting(&section, key)).unwrap_or_default())
    }

    /// `set Section Key Value`. `None` if the first word names no section or class, so that it may be an actor's field.
    pub(super) fn set_setting(&mut self, name: &str, line: &str) -> Option<Result<(), String>> {
        let ((key, value), section) = (split_word(line), self.section_named(name)?);
        if let Some(class) = self.class_with(&section, key) {
            let defaults = self.vm.defaults(class);
            let actors = self.actors.all().filter(|&actor| self.vm.is_a(actor, class));
            let objects: Vec<_> = std::iter::once(defaults).chain(actors).collect();
            let outcome =
                objects.into_iter().try_for_each(|object| set_property_text(self, object, key, value));
            return Some(outcome.map(|()| save_config(self, defaults)));
        }
        if section == name && self.vm.settings("System").section(&section).next().is_none() {
            return None;
        }
        // Menus send a byte as a float.
        let value = value.strip_suffix(".000000").unwrap_or(value);
        self.vm.change_setting("System", &section, key, [value.to_owned()]);
        Some(Ok(()))
    }
}
