//! Gives the lines of an actor their meaning, by the types that its class declares.

use std::collections::BTreeMap;

use super::literal::{Literal, Setting, excerpt};
use super::text::ActorText;
use super::{Importer, LineError};
use crate::Value;
use crate::actors::{Class, Field, Type};

/// The properties that are not imported: the build computes them anew, or they only tie an object to the
/// editor.
const REBUILT: [&str; 19] = [
    "Name",
    "Class",
    "Outer",
    "Location",
    "Level",
    "XLevel",
    "Region",
    "FootRegion",
    "HeadRegion",
    "Brush",
    "Summary",
    "bSelected",
    "NavigationPointList",
    "nextNavigationPoint",
    "Paths",
    "upstreamPaths",
    "PrunedPaths",
    "PawnList",
    "nextPawn",
];
/// The limit on the elements that one line may skip in a dynamic array. The editor writes them in order.
const MAX_INDEX_GAP: usize = 16;
const MAX_NAME_LENGTH: usize = 63;

/// Why a value was not set.
enum ValueError {
    /// The text is malformed, and no game would accept it.
    Damaged(String),
    /// The value does not fit this game's class, which differs from the author's.
    Unfit(String),
    /// The value names an absent object, which has been noted already.
    Absent,
}

impl Importer<'_> {
    /// The properties to set on an actor, in the form that [`crate::Actor::set`] takes.
    pub(super) fn properties(
        &mut self,
        actor: &ActorText,
        class: &Class,
    ) -> Result<Vec<(String, Value)>, LineError> {
        let mut values = BTreeMap::<(String, usize), Value>::new();
        for (line, setting) in
            actor.settings.iter().filter(|(_, setting)| !REBUILT.iter().any(|name| setting.is(name)))
        {
            let Some(property) = class.property(setting.name) else {
                self.notes.absent_property(class.asset.name(), setting.name);
                continue;
            };
            let field = self.classes.field(property).map_err(|why| ValueError::Unfit(why.to_string()));
            let result = field.and_then(|field| {
                let element = if let Type::Array(_) = field.kind { 0 } else { setting.index };
                let key = (field.name.clone(), element);
                let default = || class.default_struct(&field, element as u32, self.install);
                let (mut value, was_set) =
                    values.remove(&key).map_or_else(|| (default(), false), |value| (value, true));
                let result = self.set_element(&field, setting, &mut value);
                if was_set || result.is_ok() {
                    values.insert(key, value);
                }
                result
            });
            match result {
                Ok(()) | Err(ValueError::Absent) => {}
                Err(ValueError::Damaged(why)) => {
                    return Err(LineError { line: *line, cause: format!("{}: {why}", setting.name) });
                }
                Err(ValueError::Unfit(why)) => {
                    self.notes.at(*line, format!("{} is left out: {why}", setting.name))
                }
            }
        }
        let place = |name, element| if element == 0 { name } else { format!("{name}[{element}]") };
        Ok(values.into_iter().map(|((name, element), value)| (place(name, element), value)).collect())
    }

    /// Applies one setting to `value`, which is the element that it names, or the whole of a dynamic array.
    fn set_element(&mut self, field: &Field, setting: &Setting, value: &mut Value) -> Result<(), ValueError> {
        match (&field.kind, value) {
            (Type::Array(kind), Value::Elements(elements)) => {
                if setting.index > elements.len() + MAX_INDEX_GAP {
                    return Err(ValueError::Unfit(format!(
                        "the elements before {} are not given",
                        setting.index
                    )));
                }
                elements.resize(elements.len().max(setting.index + 1), kind.zero());
                self.assign(kind, &setting.value, &mut elements[setting.index])
            }
            _ if setting.index >= field.length => {
                Err(ValueError::Unfit(format!("{} has only {} element(s)", field.name, field.length)))
            }
            (kind, value) => self.assign(kind, &setting.value, value),
        }
    }

    /// Parses a literal into `value`. The members of a struct that the text leaves out keep their values.
    fn assign(&mut self, kind: &Type, literal: &Literal, value: &mut Value) -> Result<(), ValueError> {
        match (kind, literal, value) {
            (Type::Struct(name, fields), Literal::Members(settings), Value::Members(members)) => {
                for setting in settings {
                    let Some(field) = fields.iter().find(|field| setting.is(&field.name)) else {
                        self.notes.absent_property(name, setting.name);
                        continue;
                    };
                    match self.set_element(field, setting, member(members, field, setting.index)) {
                        Ok(()) | Err(ValueError::Absent) => {}
                        error => return error,
                    }
                }
            }
            (_, Literal::Word(text) | Literal::Quoted(text), value) => *value = self.scalar(kind, text)?,
            _ => return Err(ValueError::Unfit(format!("a struct is not {}", kind.describe()))),
        }
        Ok(())
    }

    fn scalar(&mut self, kind: &Type, text: &str) -> Result<Value, ValueError> {
        let unfit = || ValueError::Unfit(format!("{} is not {}", excerpt(text), kind.describe()));
        let number = || super::literal::number(text).map_err(ValueError::Damaged);
        let whole = |least: f64, most: f64| {
            Some(number()?.trunc())
                .filter(|whole| (least..=most).contains(whole))
                .map(Value::Number)
                .ok_or_else(unfit)
        };
        let is_any = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match kind {
            Type::Byte(names) if text.starts_with(char::is_alphabetic) => {
                let element = names.iter().take(256).position(|name| name.eq_ignore_ascii_case(text));
                let unknown = || ValueError::Unfit(format!("the game has no {}", excerpt(text)));
                element.map(|element| (element as u8).into()).ok_or_else(unknown)
            }
            Type::Byte(_) => whole(0.0, u8::MAX.into()),
            Type::Int => whole(i32::MIN.into(), i32::MAX.into()),
            Type::Float => number().map(Value::Number),
            Type::Bool if is_any(["True", "1"]) => Ok(true.into()),
            Type::Bool if is_any(["False", "0"]) => Ok(false.into()),
            Type::Bool => Err(ValueError::Damaged(format!("{} is neither True nor False", excerpt(text)))),
            Type::Name
                if text.chars().count() <= MAX_NAME_LENGTH
                    && text.chars().all(|letter| ('\x20'..='\u{ff}').contains(&letter)) =>
            {
                Ok(text.into())
            }
            Type::String => Ok(text.into()),
            Type::Object => self.reference(text),
            Type::Name | Type::Struct(..) | Type::Array(_) => Err(unfit()),
        }
    }

    /// Resolves `None` or `Class'Package.Name'`. The class and the package may be left out.
    fn reference(&mut self, text: &str) -> Result<Value, ValueError> {
        let (kind, path) = match text.split_once('\'') {
            Some((kind, quoted)) => {
                let unclosed = || ValueError::Damaged(format!("{} lacks its closing quote", excerpt(text)));
                (Some(kind.trim()), quoted.strip_suffix('\'').ok_or_else(unclosed)?.trim_matches('"'))
            }
            None => (None, text),
        };
        if path.is_empty() || path.eq_ignore_ascii_case("None") {
            return Ok("None".into());
        }
        // Some editors call the level's own package `MyLevel`, and others give it the map's name.
        let (package, name) = path.rsplit_once('.').unwrap_or(("MyLevel", path));
        let is_own = |class: &str| {
            package.eq_ignore_ascii_case("MyLevel")
                || kind.is_some_and(|kind| kind.eq_ignore_ascii_case(class))
        };
        if let Some(actor) = self.actor_table.named(name).filter(|actor| is_own(actor.text.class_name())) {
            return actor.class.as_ref().map(|_| actor.name.as_str().into()).ok_or(ValueError::Absent);
        }
        if kind.is_some_and(|kind| kind.eq_ignore_ascii_case("LevelInfo")) {
            return Ok(self.actor_table.level_info.as_str().into());
        }
        self.asset(kind, path).map(Value::Asset).ok_or(ValueError::Absent)
    }
}

/// The value of a struct's member, or of one element if the member is a static array. A missing member is
/// added as zero.
fn member<'a>(members: &'a mut Vec<(String, Value)>, field: &Field, index: usize) -> &'a mut Value {
    let at =
        members.iter().position(|(name, _)| name.eq_ignore_ascii_case(&field.name)).unwrap_or_else(|| {
            let zero = if field.length > 1 {
                vec![field.kind.zero(); field.length].into()
            } else {
                field.kind.zero()
            };
            members.push((field.name.clone(), zero));
            members.len() - 1
        });
    match (&mut members[at].1, field.length) {
        (Value::Elements(elements), length @ 2..) => &mut elements[index.min(length - 1)],
        (value, _) => value,
    }
}
