//! Where a play session starts: where its flags say, or where its player left off.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use wandwork_package::Install;

use crate::files::are_same;
use crate::flags::Flags;
use crate::session::Session;
use crate::timeline::{Entry, Line, MomentHeader, ResumePoint, Timeline};

#[derive(Clone, Copy)]
pub(crate) enum StartMode {
    /// At the map, the moment or the replay that the flags name, or else at the title screen.
    FromFlags,
    /// Continue in this line, or with `None` in whichever line was played last.
    Latest(Option<Line>),
}

/// Starts the game, and appends to `notes` what the player should be told.
pub(super) fn start_session(
    install: &Arc<Install>,
    flags: &Flags,
    timeline: Option<&Timeline>,
    start: StartMode,
    notes: &mut Vec<String>,
) -> Result<Session> {
    if let (StartMode::Latest(line), Some(timeline)) = (start, timeline) {
        return continue_in(timeline, line, install, flags, notes);
    }
    let mut session = Session::start(install.clone(), flags)?;
    let losses = session.game.losses();
    if let Some((file, timeline)) = flags.resume.as_ref().zip(timeline) {
        let is_playable = losses.is_empty() || session.game.report().player.is_some();
        ensure!(is_playable, "{}: {}", file.display(), describe_losses(&losses, None, install));
        // A snapshot from outside the timeline may be someone else's, so it does not count as progress.
        if !are_same(file, &timeline.folder.join(file.file_name().unwrap_or_default())) {
            session.game.mark_as_trial();
        }
    }
    notes.extend(note_on_losses(&losses));
    Ok(session)
}

pub(super) fn note_on_losses(losses: &[String]) -> Option<String> {
    (!losses.is_empty()).then(|| {
        format!("A mod is absent or damaged ({}), so Continue will not come back here", losses.join("; "))
    })
}

/// Says why a game cannot go on. `losses` are what it lacks because of an absent or damaged mod.
fn describe_losses(losses: &[String], header: Option<&MomentHeader>, install: &Install) -> String {
    let absent = header.map(|header| header.absent_mods(install)).unwrap_or_default();
    let cause = if absent.is_empty() {
        "a mod is absent or damaged".to_owned()
    } else {
        format!("it needs the mod {}", absent.join(", "))
    };
    format!("{cause}, and would lose actors ({}). Nothing has been changed", losses.join("; "))
}

/// Starts at the first point that works, of those that Continue tries.
fn continue_in(
    timeline: &Timeline,
    line: Option<Line>,
    install: &Arc<Install>,
    flags: &Flags,
    notes: &mut Vec<String>,
) -> Result<Session> {
    let entries = timeline.entries();
    let mut first_failure = None;
    for point in timeline.resume_points(&entries, line) {
        let started = match &point {
            ResumePoint::Moment(Entry { damage: Some(damage), .. }) => Err(anyhow!("{damage}")),
            ResumePoint::Moment(entry) => {
                Session::start(install.clone(), &Flags { resume: Some(entry.file.clone()), ..flags.clone() })
            }
            ResumePoint::Slot { file, .. } => Session::start(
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
        // The first release could quick save on the title screen, which is no place to continue from.
        if session.game.is_at_title() {
            continue;
        }
        // An earlier moment might work without the mod. But playing it would make it the latest, and hide this
        // progress.
        let losses = session.game.losses();
        if !losses.is_empty() {
            bail!("cannot continue from {point}: {}", describe_losses(&losses, point.header(), install));
        }
        if let Some(why) = first_failure {
            notes.push(format!("{why:#}. The last good one is taken in its place"));
        }
        let slot =
            session.game.playthrough().slot.map(|slot| format!(", in slot {slot}")).unwrap_or_default();
        notes.push(format!("Continuing from {point}{slot}"));
        return Ok(session);
    }
    Err(first_failure.unwrap_or_else(|| anyhow!("there is nothing to continue")))
}
