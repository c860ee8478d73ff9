//! The `#exec ANIM` lines.

use super::line::Line;
use super::objects::Data;
use super::{FAILED, Importer, Outcome, imported};
use crate::formats::{Omitted, Psa, PsaSequence};

pub(super) fn import(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let name = line.name("ANIM")?;
    importer.animations.insert(name.to_ascii_lowercase(), FAILED);
    let keeps_sequences = line.switch("IMPORTSEQS")?.unwrap_or(false);
    let psa = importer.read(&line.file("ANIMFILE")?, |_, bytes| {
        let mut psa = Psa::read(&bytes)?;
        psa.sequences.retain(|_| keeps_sequences);
        psa.sequences.iter().try_for_each(|sequence| psa.check(sequence))?;
        Ok(psa)
    })?;
    let index = importer.add_asset(line, ("Engine", "Animation"), name, Data::Animation(psa))?;
    importer.animations.insert(name.to_ascii_lowercase(), index);
    Ok(())
}

fn animation<'i>(importer: &'i mut Importer, line: &Line) -> Outcome<&'i mut Psa> {
    let index = imported(&importer.animations, line, "ANIM", "animation")?;
    match &mut importer.imported.objects[index].data {
        Data::Animation(psa) => Ok(psa),
        _ => Err("a merged package has replaced this animation".into()),
    }
}

fn sequence<'i>(importer: &'i mut Importer, line: &Line) -> Outcome<&'i mut PsaSequence> {
    let (sequences, name) = (&mut animation(importer, line)?.sequences, line.required("SEQ")?);
    let found = sequences.iter_mut().find(|sequence| sequence.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("the animation has no sequence `{name:.70}`").into())
}

/// The sequence that a `MESH SEQUENCE` or `ANIM SEQUENCE` line describes.
pub(super) fn described_sequence(line: &Line) -> Outcome<PsaSequence> {
    let count =
        |key| -> Outcome<usize> { Ok(line.whole::<u16>(key)?.ok_or(format!("expected `{key}=`"))?.into()) };
    Ok(PsaSequence {
        name: line.required("SEQ")?.to_owned(),
        group: line.option("GROUP").unwrap_or("None").to_owned(),
        first_frame: count("STARTFRAME")?,
        frames: count("NUMFRAMES")?,
        rate: line.number("RATE")?.unwrap_or(30.0),
        ..PsaSequence::default()
    })
}

/// The time and the function of a `MESH NOTIFY` or `ANIM NOTIFY` line.
pub(super) fn described_notify(line: &Line) -> Outcome<(f32, &str)> {
    Ok((line.number("TIME")?.ok_or("expected `TIME=`")?, line.required("FUNCTION")?))
}

pub(super) fn add_sequence(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let (psa, new) = (animation(importer, line)?, described_sequence(line)?);
    psa.check(&new)?;
    match psa.sequences.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&new.name)) {
        Some(known) => *known = new,
        None => psa.sequences.push(new),
    }
    Ok(())
}

pub(super) fn add_notify(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let (time, function) = described_notify(line)?;
    sequence(importer, line)?.notifies.push((time, function.to_owned()));
    Ok(())
}

pub(super) fn omit(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let (tracks, rotations, positions) =
        (line.list("TRACKS")?, line.list("ROTATIONS")?, line.list("POSITIONS")?);
    sequence(importer, line)?.omitted = Omitted { tracks, rotations, positions };
    Ok(())
}

/// Only checks the name. Every animation is packed after the last line, with or without this one.
pub(super) fn digest(importer: &mut Importer, line: &Line) -> Outcome<()> {
    animation(importer, line).map(drop)
}
