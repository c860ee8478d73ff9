//! Localised variables of saved objects, which follow the present language unless script has changed them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wandwork_script_format::{ClassFlags, PropertyFlags};

use crate::heap::Origin;
use crate::model::{ExportKey, Property};
use crate::{ClassId, Obj, Vm};

/// An element of a `localized` variable in which a stored object differs from its class. The names of the
/// fields are a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LocalizedText {
    variable: String,
    index: u32,
    /// The text in the object's package, or `None` if that is the class's default.
    untranslated: Option<String>,
    /// The translated text that the object was loaded with.
    shown: String,
}

impl Vm {
    fn localized_elements(&self, class: ClassId) -> Vec<(Property, u32, Range<usize>)> {
        let properties = self.all_properties(class).filter(|it| it.flags.contains(PropertyFlags::LOCALIZED));
        let elements =
            properties.flat_map(|property| (0..property.length).map(move |index| (*property, index)));
        elements
            .filter_map(|(property, index)| {
                Some((property, index, self.element_range(class, &property, index)?))
            })
            .collect()
    }

    /// Translates the words of a stored object, and returns the texts that a save needs in order to translate
    /// them again.
    pub(crate) fn translate(&mut self, object: Obj, key: ExportKey, words: &mut [u32]) -> Vec<LocalizedText> {
        let (class, name) = (self.class_of(object), self.objects.get(object).name);
        if !self.classes[class].flags.contains(ClassFlags::HAS_LOCALIZED) {
            return Vec::new();
        }
        let (untranslated, usual) =
            (words.to_vec(), self.objects.get(self.classes[class].defaults).words.clone());
        let package = self.objects.get(self.linker.packages[key.package].object).name;
        self.read_localized(class, package, name, words);
        let mut texts = Vec::new();
        for (property, index, range) in self.localized_elements(class) {
            let [untranslated, shown, usual] =
                [&untranslated, &*words, &usual].map(|words| &words[range.clone()]);
            let is_own = !self.are_same(property.ty, untranslated, usual);
            if is_own || !self.are_same(property.ty, shown, usual) {
                texts.push(LocalizedText {
                    variable: self.name_text(property.name).to_owned(),
                    index,
                    untranslated: is_own.then(|| self.value_text(property.ty, untranslated, false)),
                    shown: self.value_text(property.ty, shown, false),
                });
            }
        }
        texts
    }

    /// Translates an object that was saved in another language. Texts that script has changed stay as they
    /// are.
    pub(super) fn translate_again(&mut self, object: Obj) {
        let Origin::Stored { key, .. } = self.objects.get(object).origin else { return };
        let (class, old_texts) =
            (self.class_of(object), self.config.localized_texts.remove(&key).unwrap_or_default());
        let (mut words, usual) =
            (self.objects.get(object).words.clone(), self.default_words(class, usize::MAX));
        let (mut stock, mut unchanged) = (usual.clone(), Vec::new());
        for (property, index, range) in self.localized_elements(class) {
            let name = self.name_text(property.name);
            let old =
                old_texts.iter().find(|text| text.index == index && text.variable.eq_ignore_ascii_case(name));
            let Some(value) = words.get(range.clone()) else { continue };
            let is_unchanged = match old {
                Some(old) => self.value_text(property.ty, value, false) == old.shown,
                None => self.are_same(property.ty, value, &usual[range.clone()]),
            };
            if let Some(text) = old.and_then(|old| old.untranslated.as_ref()) {
                self.parse_value(property.ty, text, &mut stock[range.clone()]);
            }
            if is_unchanged {
                unchanged.push(range);
            }
        }
        let texts = self.translate(object, key, &mut stock);
        self.config.localized_texts.insert(key, texts);
        for range in unchanged {
            words[range.clone()].copy_from_slice(&stock[range]);
        }
        if let Some(object) = self.objects.get_mut(object) {
            object.words = words;
        }
    }
}
