//! The console's `get` and `set` of settings, by which the games' own option pages work.

use wandwork_script::{ClassId, property_text, save_config, set_property_text};

use super::commands::Answer;
use crate::engine::Engine;
use crate::level::{LevelState, work};
use crate::state::split_word;

/// The ini section that a command names. `ini:Section.Key` stands for the section whose name is that key's value.
fn section_named(level: &mut LevelState, name: &str) -> Option<String> {
    let Some((_, path)) = name.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case("ini:"))
    else {
        return Some(name.to_owned());
    };
    let (section, key) = path.rsplit_once('.')?;
    level.setting(section, key)
}

/// The script class of a section, if it has this variable. A device's class has no script, and is only a section of
/// the ini.
fn class_with(engine: &mut Engine, section: &str, key: &str) -> Option<ClassId> {
    let path = if section.contains('.') { section.to_owned() } else { format!("Engine.{section}") };
    let class = engine.level.vm.find_class(&path).ok()?;
    let defaults = engine.level.vm.defaults(class);
    property_text(engine, defaults, key).map(|_| class)
}

/// Runs `get Section Key`. A class's default wins over the ini.
pub(super) fn get_setting(engine: &mut Engine, name: &str, key: &str) -> Answer {
    let section = section_named(&mut engine.level, name).ok_or_else(|| format!("the ini has no {name}"))?;
    let of_class = class_with(engine, &section, key).and_then(|class| {
        let defaults = engine.level.vm.defaults(class);
        property_text(engine, defaults, key)
    });
    Ok(of_class.or_else(|| engine.level.setting(&section, key)).unwrap_or_default())
}

/// Runs `set Section Key Value`. For a class, it also sets the variable in every actor of that class.
///
/// Returns `None` if the first word names no section or class, so that the caller can try it as an actor's
/// variable.
pub(super) fn set_setting(engine: &mut Engine, name: &str, line: &str) -> Option<Result<(), String>> {
    let (key, value) = split_word(line);
    let section = section_named(&mut engine.level, name)?;
    if let Some(class) = class_with(engine, &section, key) {
        let defaults = engine.level.vm.defaults(class);
        let actors =
            engine.level.search_actors(work::GLANCE).filter(|&actor| engine.level.vm.is_a(actor, class));
        let objects: Vec<_> = std::iter::once(defaults).chain(actors).collect();
        let outcome =
            objects.into_iter().try_for_each(|object| set_property_text(engine, object, key, value));
        return Some(outcome.map(|()| save_config(engine, defaults)).map_err(|error| error.to_string()));
    }
    if section == name && engine.level.vm.settings("System").section(&section).next().is_none() {
        return None;
    }
    // Menus send a byte as a float.
    let value = value.strip_suffix(".000000").unwrap_or(value);
    engine.level.vm.change_setting("System", &section, key, [value.to_owned()]);
    Some(Ok(()))
}
