//! Finding misspelt settings, which would otherwise be ignored in silence.

use super::{Changes, setting_text, shipped_file};
use crate::text::{Reading, name_and_index};
use crate::{ClassId, Vm};

/// The largest edit distance at which a word still counts as a misspelling of a name.
const MAX_EDIT_DISTANCE: usize = 2;

/// Returns `; did you mean X?` if one of the names is close to the word.
pub fn did_you_mean<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let distance = |name: &str| strsim::damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase());
    let close = names.into_iter().filter(|name| name.len().abs_diff(word.len()) <= MAX_EDIT_DISTANCE);
    let (distance, name) = close.map(|name| (distance(name), name)).min()?;
    (distance <= MAX_EDIT_DISTANCE.min(word.len() / 3)).then(|| format!("; did you mean {name}?"))
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f32>().is_ok()
}

fn is_bool(text: &str) -> bool {
    ["True", "False"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

impl Vm {
    /// Returns a note for each setting that the game does not know or cannot parse. This links the classes
    /// that the settings name, so it must not be called on a running game's VM.
    pub fn misspelt_settings(&mut self, changes: &Changes) -> Vec<String> {
        let notes = changes.entries().filter_map(|([file, section, key], values)| {
            let fault = self.check_setting(file, section, key, values).err()?;
            Some(format!("{file}|{section}|{key}: {fault}"))
        });
        notes.collect()
    }

    fn check_setting(
        &mut self,
        file: &str,
        section: &str,
        key: &str,
        values: &[String],
    ) -> Result<(), String> {
        let shipped = self.install.ini(file).unwrap_or_default();
        let shipped_value = shipped.get(section, key);
        if let Ok(class) = self.find_class(section)
            && (shipped_value.is_none() || !self.config_properties(class, name_and_index(key).0).is_empty())
        {
            return self.check_variable(class, file, key, values);
        }
        if let Some(usual) = shipped_value {
            let fits = |value: &&String| is_number(value) || is_bool(value) && is_bool(usual);
            let misfit =
                values.iter().find(|value| !fits(value)).filter(|_| is_number(usual) || is_bool(usual));
            return misfit.map_or(Ok(()), |value| Err(format!("it cannot be {value}; the game has {usual}")));
        }
        // Any other setting may belong to a device, or to an object with a section of its own. So only a near
        // miss is reported.
        let files = ["System", "User"].map(shipped_file);
        let has_section =
            |name: &&String| self.install.ini(name).is_ok_and(|ini| ini.section(section).count() > 0);
        let fault = if shipped.section(section).count() > 0 {
            let hint = did_you_mean(key, shipped.section(section).map(|(key, _)| key));
            // Any input key can be bound, and their names are so alike that a near miss means nothing.
            hint.filter(|_| !section.eq_ignore_ascii_case("Engine.Input"))
                .map(|hint| format!("there is no such key{hint}"))
        } else if let Some(other) = files.iter().find(has_section) {
            Some(format!("that section is in {other}"))
        } else if let Some(hint) = did_you_mean(section, shipped.section_names()) {
            Some(format!("there is no such section{hint}"))
        } else {
            let is_absent = !self.install.has_file(&format!("System/{file}"));
            did_you_mean(file, files.iter().map(String::as_str))
                .filter(|_| is_absent && !files.iter().any(|name| name.eq_ignore_ascii_case(file)))
                .map(|hint| format!("there is no such file{hint}"))
        };
        fault.map_or(Ok(()), Err)
    }

    fn check_variable(
        &mut self,
        class: ClassId,
        file: &str,
        key: &str,
        values: &[String],
    ) -> Result<(), String> {
        let name = name_and_index(key).0;
        let Some(&property) = self.config_properties(class, name).last().filter(|_| !name.is_empty()) else {
            let all = self.config_properties(class, "");
            let hint = did_you_mean(name, all.iter().map(|property| self.name_text(property.name)));
            return Err(format!("the class has no such setting{}", hint.unwrap_or_default()));
        };
        let own_file = shipped_file(&self.config_section(class, None, &property).file);
        if !own_file.eq_ignore_ascii_case(file) {
            return Err(format!("that setting is in {own_file}"));
        }
        let ty = match property.ty {
            crate::model::Type::Array(id) => self.array_types[id].element,
            ty => ty,
        };
        let mut words = vec![0; self.words_of(ty) as usize];
        let misfit = values
            .iter()
            .find(|value| self.parse_value(ty, setting_text(ty, value), &mut words) == Reading::Refused);
        misfit.map_or(Ok(()), |value| Err(format!("it cannot be {value}")))
    }
}
