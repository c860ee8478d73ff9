//! Where a sitting begins: where its flags say, or where its player left off.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wandwork_package::Install;

use crate::files::are_same;
use crate::flags::Flags;
use crate::session::Session;
use crate::timeline::{Head, Line, Place, Timeline};

#[derive(Clone, Copy)]
pub(crate) enum Start {
    AsFlagged,
    /// Continue, in one line or in whichever was played last.
    Latest(Option<Line>),
}

/// `notes` gains what the player is to be told.
pub(super) fn begin(
    install: &Arc<Install>,
    flags: &Flags,
    timeline: Option<&Timeline>,
    start: Start,
    notes: &mut Vec<String>,
) -> Result<Session> {
    if let (Start::Latest(line), Some(timeline)) = (start, timeline) {
        return continue_in(timeline, line, install, flags, notes);
    }
    let mut session = Session::start(install.clone(), flags)?;
    let losses = session.game.losses();
    if let Some((file, timeline)) = flags.resume.as_ref().zip(timeline) {
        let is_playable = losses.is_empty() || session.game.report().player.is_some();
        ensure!(is_playable, "{}: {}", file.display(), needs(&losses, None, install));
        if !are_same(file, &timeline.folder.join(file.file_name().unwrap_or_default())) {
            session.game.mark_as_trial();
        }
    }
    notes.extend(note_of_losses(&losses));
    Ok(session)
}

pub(super) fn note_of_losses(losses: &[String]) -> Option<String> {
    (!losses.is_empty()).then(|| {
        format!("A mod is absent or damaged ({}), so Continue will not come back here", losses.join("; "))
    })
}

fn needs(losses: &[String], head: Option<&Head>, install: &Install) -> String {
    let absent = head.map(|head| head.absent_mods(install)).unwrap_or_default();
    let cause = match absent.is_empty() {
        true => "a mod is absent or damaged".to_owned(),
        false => format!("it needs the mod {}", absent.join(", ")),
    };
    format!("{cause}, and would lose actors ({}). Nothing has been changed", losses.join("; "))
}

fn continue_in(
    timeline: &Timeline,
    line: Option<Line>,
    install: &Arc<Install>,
    flags: &Flags,
    notes: &mut Vec<String>,
) -> Result<Session> {
    let (entries, mut first_failure) = (timeline.entries(), None);
    for place in timeline.places_to_continue(&entries, line) {
        let started = match &place {
            Place::Moment(entry) if let Some(damage) = &entry.damage => Err(anyhow!("{damage}")),
            Place::Moment(entry) => {
                Session::start(install.clone(), &Flags { resume: Some(entry.file.clone()), ..flags.clone() })
            }
            Place::Slot { file, .. } => Session::start(
                install.clone(),
                &Flags { map: Some(format!("?load={}", file.slot)), ..flags.clone() },
            ),
        };
        let session = match started {
            Ok(session) => session,
            Err(error) => {
                first_failure.get_or_insert(error);
                continue;
            }
        };
        // The first release kept a quick save even of the title screen.
        if session.game.is_at_title() {
            continue;
        }
        // An earlier moment might do without the mod, but would be taken for the latest.
        if let losses @ [_, ..] = &session.game.losses()[..] {
            bail!("cannot continue from {place}: {}", needs(losses, place.head(), install));
        }
        notes.extend(first_failure.map(|why| format!("{why:#}. The last good one is taken in its place")));
        let slot =
            session.game.playthrough().slot.map(|slot| format!(", in slot {slot}")).unwrap_or_default();
        notes.push(format!("Continuing from {place}{slot}"));
        return Ok(session);
    }
    first_failure.map(Err).context("there is nothing to continue")?
}
