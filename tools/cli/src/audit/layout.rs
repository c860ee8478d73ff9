//! Checks a profile's facts about how packages are laid out. They show that we read a copy of the game as other tools
//! have.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use wandwork_package::{Asset, Install, ObjectRef, Package, TagValue};
use wandwork_script_format::{Definition, DefinitionKind};
use wandwork_world::stored::Model;

use super::{Check, Verdict};
use crate::inspect::level_of;

/// A key of a profile's `audit.layout` table, which `docs/doctor.md` describes.
pub(super) enum Question<'a> {
    /// The export index of each object whose path ends with this text.
    Export(&'a str),
    Offset(&'a str),
    Slot(&'a str),
    Native(&'a str),
    /// The stored value of an object's property, or of a class's default: the object's path, and the property's name.
    Stored(&'a str, &'a str),
    Class(usize),
    Node(usize, &'a str),
    Surface(usize, &'a str),
    RootOutside,
}

impl<'a> Question<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let number = |word: &str| word.parse().with_context(|| format!("the profile's question `{text}`"));
        Ok(match text.split(' ').collect::<Vec<_>>()[..] {
            ["export", path] => Self::Export(path),
            ["offset", path] => Self::Offset(path),
            ["slot", path] => Self::Slot(path),
            ["native", path] => Self::Native(path),
            ["stored", path, name] => Self::Stored(path, name),
            ["class", index] => Self::Class(number(index)?),
            ["node", index, part @ ("vertices" | "flags" | "surface" | "coplanar" | "flat")] => {
                Self::Node(number(index)?, part)
            }
            ["surface", index, part @ ("flags" | "brush")] => Self::Surface(number(index)?, part),
            ["root_outside"] => Self::RootOutside,
            _ => bail!("the profile asks `{text}`, which is no question"),
        })
    }

    /// Answers the question, once for each object that its path may mean.
    fn ask(&self, package: &Arc<Package>) -> Result<Vec<String>> {
        let level = || anyhow::Ok(level_of(package).context("it is no map")??);
        let model = || anyhow::Ok(Model::load(package, level()?.model)?);
        let each = |path, answer: &dyn Fn(&Asset) -> Result<String>| {
            objects(package, path)?.iter().map(answer).collect()
        };
        let definition = |asset: &Asset, kind| {
            asset.decode(|reader| {
                if kind != DefinitionKind::Class {
                    reader.object_header(asset.export().flags)?;
                }
                Definition::read(kind, reader)
            })
        };
        let one = match *self {
            Self::Export(path) => return each(path, &|asset| Ok(asset.index().to_string())),
            Self::Offset(path) => return each(path, &|asset| Ok(asset.export().offset.to_string())),
            Self::Slot(path) => {
                let actors = level()?.actors;
                let slot = |asset: &Asset| actors.iter().position(|&actor| actor == asset.reference());
                return each(path, &|asset| Ok(slot(asset).map_or("none".into(), |slot| slot.to_string())));
            }
            Self::Native(path) => {
                return each(path, &|asset| match definition(asset, DefinitionKind::Function)? {
                    Definition::Function(function) => Ok(function.native_index.to_string()),
                    _ => bail!("it is no function"),
                });
            }
            Self::Stored(path, name) => {
                return each(path, &|asset| {
                    let tags =
                        match asset.export().is_class().then(|| definition(asset, DefinitionKind::Class)) {
                            Some(Ok(Definition::Class(class))) => class.defaults,
                            _ => asset.object_header()?.tags,
                        };
                    let tag = tags.iter().find(|tag| package.text(tag.name).eq_ignore_ascii_case(name));
                    Ok(tag.map_or("not stored".into(), |tag| value_text(package, &tag.value)))
                });
            }
            Self::Class(index) => Asset::new(package, index).map(|asset| asset.class_name().to_owned()),
            Self::Node(index, part) => model()?.nodes.get(index).map(|node| match part {
                "vertices" => node.vertex_count.to_string(),
                "flags" => node.flags.bits().to_string(),
                "surface" => node.surface.to_string(),
                "flat" => (node.plane.normal.z.abs() > 0.9999).to_string(),
                _ => node.coplanar.to_string(),
            }),
            Self::Surface(index, part) => model()?.surfaces.get(index).map(|surface| match part {
                "flags" => surface.flags.bits().to_string(),
                _ => package.object_name(surface.brush).to_owned(),
            }),
            Self::RootOutside => Some(model()?.root_outside.to_string()),
        };
        Ok(vec![one.unwrap_or_else(|| "none".into())])
    }
}

fn value_text(package: &Package, value: &TagValue) -> String {
    match *value {
        TagValue::Byte(number) => number.to_string(),
        TagValue::Int(number) => number.to_string(),
        TagValue::Float(number) => number.to_string(),
        TagValue::Bool(truth) => truth.to_string(),
        TagValue::Object(object) => package.object_name(object).to_owned(),
        TagValue::Name(name) => package.text(name).to_owned(),
        TagValue::String(ref text) => text.clone(),
        TagValue::Vector(vector) => format!("{},{},{}", vector.x, vector.y, vector.z),
        _ => "a compound value".to_owned(),
    }
}

/// The objects whose paths end with `path`. A path of the form `#N` is export number N.
fn objects(package: &Arc<Package>, path: &str) -> Result<Vec<Asset>> {
    let numbered = path.strip_prefix('#').and_then(|number| number.parse().ok());
    let named =
        package.exports_named(path.rsplit('.').next().unwrap_or(path)).iter().copied().filter(|&index| {
            let mut outers =
                package.enclosing(ObjectRef::from_export(index)).map(|part| package.object_name(part));
            path.rsplit('.').all(|wanted| outers.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted)))
        });
    let found: Vec<_> = named.chain(numbered).filter_map(|index| Asset::new(package, index)).collect();
    ensure!(!found.is_empty(), "{path} is absent");
    Ok(found)
}

/// Checks the facts about one package. An object that is absent or unreadable fails. A different answer is only noted,
/// since builds of a game differ.
pub(super) fn check(install: &Install, package: &str, facts: &BTreeMap<String, toml::Value>) -> Vec<Check> {
    let opened = match install.package(package) {
        Ok(opened) => opened,
        Err(error) => return vec![Check::new(format!("{package} can be read"), false, error)],
    };
    let checks = facts.iter().map(|(question, wanted)| {
        let wanted = wanted.as_str().map_or_else(|| wanted.to_string(), str::to_owned);
        let check = format!("{package}: {question} is {wanted}");
        match Question::parse(question).and_then(|question| question.ask(&opened)) {
            Ok(found) if found.iter().any(|it| it.eq_ignore_ascii_case(&wanted)) => {
                Check::new(check, true, wanted)
            }
            Ok(found) => Check { result: Verdict::Differs, check, found: found.join(" ") },
            Err(error) => Check::new(check, false, error),
        }
    });
    checks.collect()
}
