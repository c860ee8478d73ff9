//! Parses the blocks of a T3D file into actors and their polygons.

use glam::DVec3;

use super::LineError;
use super::literal::{Literal, Setting, excerpt, number};

/// The limit on a polygon's corners. A node stores their count in a byte, and cutting adds some.
const MAX_CORNERS: usize = 128;
/// The limit on a coordinate, thirty times the world's reach. It keeps every product of coordinates finite
/// and exact enough.
const MAX_COORDINATE: f64 = 1e6;

pub(super) struct ActorText<'a> {
    pub line: usize,
    pub class: &'a str,
    /// The actor's name, which is empty if the file gives none.
    pub name: &'a str,
    /// The `Name=Value` lines, each with its line number.
    pub settings: Vec<(usize, Setting<'a>)>,
    /// The polygons of the actor's brush, in the brush's own space.
    pub polygons: Vec<PolygonText<'a>>,
}

#[derive(Default, PartialEq)]
pub(super) struct PolygonText<'a> {
    pub texture: Option<&'a str>,
    pub flags: u32,
    /// The number of the polygon whose surface this one shares.
    pub link: Option<usize>,
    pub light_map_scale: Option<f64>,
    pub origin: Option<DVec3>,
    pub texture_axes: [DVec3; 2],
    pub pan: [i16; 2],
    pub corners: Vec<DVec3>,
}

impl<'a> ActorText<'a> {
    /// The last value given to an element of a property, and its line.
    pub(super) fn get(&self, name: &str, index: usize) -> Option<(usize, &Literal<'a>)> {
        let found = self.settings.iter().rfind(|(_, setting)| setting.is(name) && setting.index == index);
        found.map(|(line, setting)| (*line, &setting.value))
    }

    /// The name of the actor's class, without any package.
    pub(super) fn class_name(&self) -> &'a str {
        self.class.rsplit('.').next().unwrap_or(self.class)
    }
}

/// Parses the actors of a whole file. `Begin Map` and `End Map` may both be left out.
pub(super) fn parse(text: &str) -> Result<Vec<ActorText<'_>>, LineError> {
    let mut lines = Lines { rest: text, number: 0 };
    let mut actors = Vec::new();
    while let Some(line) = lines.next() {
        match Block::begun_by(line, lines.number) {
            Some(map) if map.is("Map") => {
                while let Some(line) = lines.next_in(&map)? {
                    match Block::begun_by(line, lines.number) {
                        Some(actor) if actor.is("Actor") => actors.push(lines.actor(&actor)?),
                        Some(other) => lines.skip(&other)?,
                        None => return Err(lines.unexpected("Begin Actor", line)),
                    }
                }
            }
            Some(actor) if actor.is("Actor") => actors.push(lines.actor(&actor)?),
            Some(brush) if brush.is("PolyList") || brush.is("Brush") => {
                return Err(
                    lines.fault("this is a lone brush, not a level; export the map, or copy its actors")
                );
            }
            _ => return Err(lines.unexpected("Begin Map or Begin Actor", line)),
        }
    }
    if actors.is_empty() { Err(lines.fault("the file holds no actors")) } else { Ok(actors) }
}

/// A `Begin` line.
struct Block<'a> {
    line: usize,
    kind: &'a str,
    attributes: &'a str,
}

impl<'a> Block<'a> {
    fn begun_by(text: &'a str, line: usize) -> Option<Self> {
        let (kind, attributes) = first_word(after_keyword(text, "Begin")?);
        Some(Self { line, kind, attributes })
    }

    fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = first_word(text);
    (word.eq_ignore_ascii_case(keyword) && !rest.starts_with('=')).then_some(rest)
}

/// The value of `Key=Value` or `Key="Some value"`, among others on a line.
fn attribute<'a>(mut text: &'a str, key: &str) -> Option<&'a str> {
    loop {
        let (before, after) = text.split_once('=')?;
        let after = after.trim_start();
        let (value, rest) = after
            .strip_prefix('"')
            .and_then(|quoted| quoted.split_once('"'))
            .unwrap_or_else(|| first_word(after));
        if before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case(key)) {
            return Some(value);
        }
        text = rest;
    }
}

/// Parses a set of flags, which some editors print as signed and others as unsigned.
pub(super) fn flags(text: &str) -> Result<u32, String> {
    let bits = text.parse::<u32>().or_else(|_| text.parse().map(i32::cast_unsigned));
    bits.map_err(|_| format!("{} is not a set of flags", excerpt(text)))
}

/// Checks that a coordinate or a scale is within the limit.
pub(super) fn coordinate(number: f64) -> Result<f64, String> {
    if number.abs() <= MAX_COORDINATE {
        Ok(number)
    } else {
        Err(format!("{number:e} is far outside the world"))
    }
}

fn vector(text: &str) -> Result<DVec3, String> {
    match text.splitn(4, ',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(DVec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err(format!("expected three numbers with commas between them, but found {}", excerpt(text))),
    }
}

struct Lines<'a> {
    rest: &'a str,
    /// The number of the last line taken.
    number: usize,
}

impl<'a> Lines<'a> {
    /// The next line that is neither blank nor a comment, trimmed.
    fn next(&mut self) -> Option<&'a str> {
        while !self.rest.is_empty() {
            let (line, rest) = self.rest.split_at(self.rest.find(['\r', '\n']).unwrap_or(self.rest.len()));
            self.rest =
                ["\r\r\n", "\r\n", "\r", "\n"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest);
            self.number += 1;
            // The clipboard ends its text with a NUL, and DOS with a Ctrl-Z.
            let line = line.trim_matches(|letter: char| letter.is_whitespace() || "\0\x1a".contains(letter));
            if !(line.is_empty() || line.starts_with("//") || line.starts_with(';')) {
                return Some(line);
            }
        }
        None
    }

    /// The next line of a block, or `None` at its `End`.
    fn next_in(&mut self, block: &Block) -> Result<Option<&'a str>, LineError> {
        let open = || format!("the {} that begins on line {}", excerpt(block.kind), block.line);
        let line = self.next().ok_or_else(|| self.fault(format!("the file ends within {}", open())))?;
        match after_keyword(line, "End") {
            Some(kind) if block.is(first_word(kind).0) => Ok(None),
            Some(_) => Err(self.unexpected(&format!("the end of {}", open()), line)),
            None => Ok(Some(line)),
        }
    }

    fn fault(&self, cause: impl Into<String>) -> LineError {
        LineError { line: self.number.max(1), cause: cause.into() }
    }

    fn unexpected(&self, wanted: &str, line: &str) -> LineError {
        self.fault(format!("expected {wanted}, but found {}", excerpt(line)))
    }

    /// Passes over a block that a level does not need, such as the clipboard's `Surface`.
    fn skip(&mut self, block: &Block) -> Result<(), LineError> {
        if ["Map", "Actor", "Brush", "PolyList", "Polygon"].iter().any(|kind| block.is(kind)) {
            return Err(
                self.fault(format!("Begin {} is out of place; a line before it is missing", block.kind))
            );
        }
        while self.next_in(block)?.is_some() {}
        Ok(())
    }

    fn actor(&mut self, block: &Block<'a>) -> Result<ActorText<'a>, LineError> {
        let class =
            attribute(block.attributes, "Class").filter(|class| !class.is_empty() && !class.contains('='));
        let mut actor = ActorText {
            line: block.line,
            class: class.ok_or_else(|| self.fault("the actor has no Class"))?,
            name: attribute(block.attributes, "Name").unwrap_or_default(),
            settings: Vec::new(),
            polygons: Vec::new(),
        };
        while let Some(line) = self.next_in(block)? {
            match Block::begun_by(line, self.number) {
                Some(brush) if brush.is("Brush") => actor.polygons = self.brush(&brush)?,
                Some(other) => self.skip(&other)?,
                None => {
                    actor.settings.push((self.number, Setting::parse(line).map_err(|why| self.fault(why))?))
                }
            }
        }
        if actor.name.is_empty() {
            actor.name = actor.get("Name", 0).and_then(|(_, name)| name.text()).unwrap_or_default();
        }
        Ok(actor)
    }

    fn brush(&mut self, block: &Block) -> Result<Vec<PolygonText<'a>>, LineError> {
        let mut polygons = Vec::new();
        while let Some(line) = self.next_in(block)? {
            let list = Block::begun_by(line, self.number).filter(|list| list.is("PolyList"));
            let list = list.ok_or_else(|| self.unexpected("Begin PolyList", line))?;
            while let Some(line) = self.next_in(&list)? {
                let polygon = Block::begun_by(line, self.number).filter(|polygon| polygon.is("Polygon"));
                polygons.push(self.polygon(&polygon.ok_or_else(|| self.unexpected("Begin Polygon", line))?)?);
            }
        }
        Ok(polygons)
    }

    fn polygon(&mut self, block: &Block<'a>) -> Result<PolygonText<'a>, LineError> {
        let mut polygon = PolygonText::new(block.attributes).map_err(|why| self.fault(why))?;
        while let Some(line) = self.next_in(block)? {
            polygon.take(line).map_err(|why| self.fault(why))?;
        }
        match polygon.corners.len() {
            3..=MAX_CORNERS => Ok(polygon),
            count => {
                let cause = format!("the polygon has {count} vertices, but needs 3 to {MAX_CORNERS}");
                Err(LineError { line: block.line, cause })
            }
        }
    }
}

impl<'a> PolygonText<'a> {
    fn new(attributes: &'a str) -> Result<Self, String> {
        Ok(Self {
            texture: attribute(attributes, "Texture").filter(|name| !name.eq_ignore_ascii_case("None")),
            flags: attribute(attributes, "Flags").map_or(Ok(0), flags)?,
            link: attribute(attributes, "Link").and_then(|link| link.parse().ok()),
            light_map_scale: attribute(attributes, "LightMapScale").map(number).transpose()?,
            ..Self::default()
        })
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        let (keyword, rest) = first_word(line);
        match keyword.to_ascii_lowercase().as_str() {
            "vertex" => {
                let corner = vector(rest)?;
                for part in corner.to_array() {
                    coordinate(part)?;
                }
                self.corners.push(corner);
            }
            "origin" => self.origin = Some(vector(rest)?),
            // The normal is checked but not used. As in the editor, the order of the vertices says which way
            // a polygon faces.
            "normal" => {
                vector(rest)?;
            }
            "textureu" => self.texture_axes[0] = vector(rest)?,
            "texturev" => self.texture_axes[1] = vector(rest)?,
            "pan" => {
                let pan = |key| attribute(rest, key).map_or(Ok(0.0), number).map(|pan| pan as i32 as i16);
                self.pan = [pan("U")?, pan("V")?];
            }
            _ => return Err(format!("expected a line of a polygon, but found {}", excerpt(line))),
        }
        Ok(())
    }
}
