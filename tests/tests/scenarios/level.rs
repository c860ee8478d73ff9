//! Reads a scenario's `level.txt` into the builder.

use std::path::Path;

use anyhow::{Context, Result, bail};
use glam::Vec3;
use wandwork_builder::{Actor, Brush, Map, Value};
use wandwork_package::{Install, Rotator};
use wandwork_world::Plane;
use wandwork_world::stored::PolyFlags;

use crate::{home, lines, numbers, read};

const USUAL_ROOM: &str = "room -4096,-4096,0 4096,4096,4096";
const USUAL_HERO: &str = "place Hero Hero 0,0,44.5";
const USUAL_PUPIL: &str = "place School.Pupil Hero 0,0,44.5";

pub(crate) fn map(folder: &Path, install: &Install) -> Result<Map> {
    let file = folder.join("level.txt");
    let text = if file.exists() { read(&file)? } else { String::new() };
    let words = |line| str::split_whitespace(line).collect::<Vec<_>>();
    let mut lines: Vec<_> = lines(&text).map(|(number, line)| (number, words(line))).collect();
    if !lines.iter().any(|(_, words)| words[0] == "room") {
        lines.insert(0, (0, words(USUAL_ROOM)));
    }
    if !lines.iter().any(|(_, words)| matches!(words[..], ["place", _, "Hero", ..])) {
        lines.push((0, words(if install.package("School").is_ok() { USUAL_PUPIL } else { USUAL_HERO })));
    }
    let mut map = Map::new("Room");
    map.info().named("Level");
    for (number, words) in lines {
        follow(&mut map, &words, folder).with_context(|| format!("{}:{number}", file.display()))?;
    }
    Ok(map)
}

fn follow(map: &mut Map, words: &[&str], folder: &Path) -> Result<()> {
    match *words {
        ["room", ref shape @ ..] => _ = map.subtract(brush(shape)?),
        ["solid", ref shape @ ..] => _ = map.add(brush(shape)?),
        ["portal", ref shape @ ..] => _ = map.add_portal(brush(shape)?),
        ["link", ref points @ ..] => points.windows(2).for_each(|pair| _ = map.link(pair[0], pair[1])),
        ["info", ref properties @ ..] => describe(map.info(), properties)?,
        ["place", class, name, location, ref properties @ ..] => {
            let homes = [("Scenario", folder.to_owned()), ("Stage", home().join("stage"))];
            let found = homes.iter().find(|(_, folder)| folder.join(format!("{class}.uc")).exists());
            let class = found.map_or_else(|| class.to_owned(), |(package, _)| format!("{package}.{class}"));
            describe(map.place(&class, vector(location)?).named(name), properties)?;
        }
        _ => bail!("expected room, solid, portal, link, info or place"),
    }
    Ok(())
}

fn vector(text: &str) -> Result<Vec3> {
    numbers(text).map(Vec3::from_array).with_context(|| format!("`{text}` is not X,Y,Z"))
}

fn brush(words: &[&str]) -> Result<Brush> {
    Ok(match *words {
        [ref shape @ .., "invisible"] => brush(shape)?.flagged(PolyFlags::INVISIBLE),
        [ref shape @ .., "ledge"] => brush(shape)?.flagged(PolyFlags::HIGH_LEDGE),
        ["ramp", a, b, uphill] => Brush::ramp(vector(a)?, vector(b)?, vector(uphill)?),
        ["behind", normal, distance] => {
            Brush::behind([Plane { normal: vector(normal)?, w: distance.parse()? }])
        }
        [a, b] => Brush::cuboid(vector(a)?, vector(b)?),
        _ => bail!("expected two corners, `ramp` or `behind`"),
    })
}

fn describe(actor: &mut Actor, words: &[&str]) -> Result<()> {
    for (index, word) in words.iter().enumerate() {
        if *word == "brush" {
            actor.add(brush(&words[index + 1..])?);
            break;
        }
        let (name, text) = word.split_once('=').with_context(|| format!("`{word}` is not Name=Value"))?;
        match numbers(text).filter(|_| name.contains("Rot")) {
            Some(turns) => {
                let rotator = Rotator::from_array(turns.map(|turn| turn as i32));
                if name == "Rotation" { actor.turned(rotator) } else { actor.set(name, rotator) }
            }
            None => match name.split_once('.') {
                Some((name, member)) => actor.set(name, Value::members([(member, value(text))])),
                None => actor.set(name, value(text)),
            },
        };
    }
    Ok(())
}

fn value(text: &str) -> Value {
    let number = text.parse().ok().map(Value::Number);
    let switch = || text.to_lowercase().parse().ok().map(Value::Bool);
    number.or_else(switch).or_else(|| numbers::<3>(text).map(Value::from)).unwrap_or_else(|| text.into())
}
