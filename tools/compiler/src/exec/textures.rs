//! `#exec TEXTURE IMPORT` and `#exec PALETTE IMPORT`.

use wandwork_builder::Picture;
use wandwork_package::{ObjectFlags, ObjectRef, Tag, TagValue};
use wandwork_world::stored::{NativeData, Palette, PolyFlags, Spark, TEXTURE_FLAGS, Texture};

use super::line::{Line, checked_name};
use super::objects::Data;
use super::picture::Sheet;
use super::{Importer, Outcome, SHARED, class_option, name_or_stem};

const PALETTE: (&str, &str) = ("Engine", "Palette");
const TEXTURE: (&str, &str) = ("Engine", "Texture");

pub(super) fn import(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let file = line.file("FILE")?;
    let name = name_or_stem(line, &file)?;
    let flags = PolyFlags::from_bits_retain(line.whole("FLAGS")?.unwrap_or(0));
    let (hole, keeps_alpha) = (masked_colour(line)?, keeps_alpha(line)?);
    let (mut picture, colours) = importer.read(&file, |_, bytes| {
        let sheet = Sheet::decode(&bytes)?;
        let sheet = if let Some(hole) = hole { sheet.without_colour(hole) } else { sheet };
        sheet.into_picture(flags.contains(PolyFlags::MASKED), keeps_alpha)
    })?;
    let has_texels = line.switch("TEXELS")?.unwrap_or(true);
    if !(line.switch("MIPS")?.unwrap_or(true) && has_texels) {
        picture = picture.without_mips();
    }
    let group = importer.group(line.option("GROUP"))?;
    let palette = match shared_palette(importer, line, group, &colours)? {
        Some(palette) => palette,
        None => add_palette(importer, group, &format!("{name}Palette"), colours),
    };
    let (mut tags, mut texture) = picture.into_texture(importer.writer, palette);
    // The picture writes its own tag for masking.
    let bits = (flags - PolyFlags::MASKED).bits();
    let set = TEXTURE_FLAGS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0);
    tags.extend(set.map(|(_, name)| Tag::new(importer.writer.name(name), TagValue::Bool(true))));
    if !has_texels {
        texture.mips[0].data.clear();
    }
    let (class, data) = class_and_data(line, texture)?;
    let index = importer.add_asset(line, class, name, data)?;
    importer.imported.objects[index].tags = tags;
    Ok(())
}

fn class_and_data(line: &Line, texture: Texture) -> Outcome<((&str, &str), Data)> {
    let bytes: Vec<u8> = line.list("SPARKS")?;
    let (sparks, []) = bytes.as_chunks() else { return Err("`SPARKS` takes eight numbers for each".into()) };
    let spark = |&[kind, heat, x, y, a, b, c, d]: &[u8; 8]| Spark {
        kind,
        heat,
        position: [x, y],
        parameters: [a, b, c, d],
    };
    Ok(match class_option(line)? {
        None if sparks.is_empty() => (TEXTURE, Data::Native(NativeData::Texture(texture))),
        class => (class.unwrap_or(TEXTURE), Data::Subclassed(texture, sparks.iter().map(spark).collect())),
    })
}

pub(super) fn import_palette(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let (file, keeps_alpha) = (line.file("FILE")?, keeps_alpha(line)?);
    let (_, colours) =
        importer.read(&file, |_, bytes| Sheet::decode(&bytes)?.into_picture(false, keeps_alpha))?;
    let data = Data::Native(NativeData::Palette(colours));
    importer.add_asset(line, PALETTE, name_or_stem(line, &file)?, data).map(drop)
}

pub(super) fn keeps_alpha(line: &Line) -> Outcome<bool> {
    Ok(line.switch("PALETTEALPHA")?.unwrap_or(false))
}

/// The colour of `MASKEDOVERRIDE=(R=0,G=0,B=0,A=255)`.
fn masked_colour(line: &Line) -> Outcome<Option<[u8; 3]>> {
    let Some(text) = line.option("MASKEDOVERRIDE") else { return Ok(None) };
    let channel = |name: &str| {
        let mut members =
            text.trim_matches(['(', ')']).split(',').filter_map(|member| member.split_once('='));
        let value = members.find(|(key, _)| key.eq_ignore_ascii_case(name))?.1;
        value.parse().ok()
    };
    let [Some(red), Some(green), Some(blue)] = ["R", "G", "B"].map(channel) else {
        return Err("`MASKEDOVERRIDE` takes a colour, such as (R=255,G=0,B=255)".into());
    };
    Ok(Some([red, green, blue]))
}

/// The palette that the line's `PALETTE` names, which is added if it is new. Returns `None` if the line names none,
/// or one with other colours.
fn shared_palette(
    importer: &mut Importer,
    line: &Line,
    group: ObjectRef,
    colours: &Palette,
) -> Outcome<Option<ObjectRef>> {
    let Some(path) = line.option("PALETTE") else { return Ok(None) };
    let (group, name) = match path.rsplit_once('.') {
        Some((groups, name)) => (importer.group(Some(groups))?, name),
        None => (group, path),
    };
    let Some(index) = importer.find(PALETTE.1, group, checked_name(name)?) else {
        return Ok(Some(add_palette(importer, group, name, colours.clone())));
    };
    let earlier = &importer.imported.objects[index];
    let is_same = matches!(&earlier.data, Data::Native(NativeData::Palette(known)) if known == colours);
    Ok(is_same.then_some(earlier.export))
}

fn add_palette(importer: &mut Importer, outer: ObjectRef, name: &str, colours: Palette) -> ObjectRef {
    importer.add(PALETTE, outer, name, SHARED, Data::Native(NativeData::Palette(colours))).export
}

/// Adds a page of a font, which no other package can refer to.
pub(super) fn add_page(
    importer: &mut Importer,
    font: ObjectRef,
    number: usize,
    (picture, colours): (Picture, Palette),
) -> ObjectRef {
    let palette = add_palette(importer, font, &format!("Page{number}Palette"), colours);
    let (tags, texture) = picture.without_mips().into_texture(importer.writer, palette);
    let data = Data::Native(NativeData::Texture(texture));
    let page = importer.add(TEXTURE, font, &format!("Page{number}"), ObjectFlags::LOADED, data);
    page.tags = tags;
    page.export
}
