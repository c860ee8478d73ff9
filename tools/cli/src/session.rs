//! A running game with its clock and its scripted input.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use wandwork_engine::{Game, InputScript};
use wandwork_package::Install;

use crate::files::read_file;
use crate::flags::Flags;
use crate::game::add_packages;
use crate::game_profile::Cure;
use crate::output::{self, floats};
use crate::tape::Tape;
use crate::timing::milliseconds;

/// Times closer than this many seconds are the same moment.
const INSTANT: f64 = 1e-5;
const USUAL_SECONDS: f64 = 10.0;

pub(crate) struct Session {
    pub game: Game,
    pub script: InputScript,
    pub tape: Tape,
    /// The sum of the steps, in seconds.
    pub time: f64,
    cures: Vec<Cure>,
    /// The map that they were last given to.
    cured: String,
    /// The game's count of them, before the last tick.
    jumps: u32,
    /// The replay that is being checked, and the time at which it was asked to stop.
    check: Option<(String, Option<f64>)>,
    /// A bug report's saves, which are deleted with this.
    _saves: Option<TempDir>,
}

impl Session {
    pub(crate) fn start(install: impl Into<Arc<Install>>, flags: &Flags) -> Result<Self> {
        let (install, script) = (install.into(), flags.input.as_deref().map(read_input).transpose()?);
        add_packages(&install, &flags.packages)?;
        let (mut game, tape, _saves) = Tape::start(install, flags)?;
        flags.events.iter().for_each(|actor| game.trace_events(actor));
        let has_cure_that_goes_back =
            flags.profile().cures.iter().flat_map(Cure::events).any(|event| event.goes_back());
        if has_cure_that_goes_back || script.as_ref().is_some_and(InputScript::goes_back) {
            game.keep_history();
        }
        // A replay holds their commands already.
        let cures = if matches!(tape, Tape::None | Tape::Recording(..)) {
            flags.profile().cures.clone()
        } else {
            Vec::new()
        };
        Ok(Self {
            game,
            script: script.unwrap_or_default(),
            tape,
            time: 0.0,
            cures,
            cured: String::new(),
            jumps: 0,
            check: flags.replay.as_ref().map(|file| (file.display().to_string(), flags.seconds)),
            _saves,
        })
    }

    /// Feeds the scripted input that is due, then ticks. A replay has steps of its own. Returns the
    /// milliseconds that the tick itself took.
    pub(crate) fn tick(&mut self, seconds: f64) -> f64 {
        let seconds = self.tape.next_step().unwrap_or(seconds);
        self.cure();
        self.script.due(self.time).for_each(|event| self.game.input(event));
        let ticking = Instant::now();
        self.game.tick(seconds as f32);
        let tick_ms = milliseconds(ticking);
        self.time += seconds;
        self.tape.advance(&mut self.game);
        tick_ms
    }

    fn cure(&mut self) {
        if std::mem::replace(&mut self.jumps, self.game.jumps()) != self.jumps {
            // The time that the game has gone to has had its cures, unless it is a level's very start.
            self.cured =
                if self.game.ticks_in_level() > 1 { self.game.map().to_owned() } else { String::new() };
        }
        if self.cured == self.game.map() {
            return;
        }
        let map = self.game.map().to_owned();
        let cures =
            self.cures.iter().filter(|cure| cure.map.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&map)));
        cures.flat_map(Cure::events).for_each(|event| self.game.input(event));
        self.cured = map;
    }

    pub(crate) fn is_over(&self, seconds: f64) -> bool {
        self.game.wants_exit() || self.tape.is_over() || self.time + INSTANT >= seconds
    }

    /// How long a run without a window lasts.
    pub(crate) fn length(&self, flags: &Flags) -> f64 {
        let after_input = self.script.end().map_or(0.0, |end| end + 1.0);
        let usual =
            if self.tape.next_step().is_some() { f64::INFINITY } else { USUAL_SECONDS.max(after_input) };
        flags.seconds.unwrap_or(usual)
    }

    /// Closes a recording, and fails if a replay has diverged or was not played out, or if `--strict` is not met.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let unfinished = self.check.take().filter(|_| self.tape.is_checking());
        self.tape.finish(&mut self.game)?;
        self.require_faultless()?;
        if let Some((file, seconds)) = unfinished {
            let tick = self.game.report().ticks;
            let was_asked = seconds.is_some_and(|seconds| self.time + INSTANT >= seconds);
            ensure!(
                was_asked,
                "{file}: the run ended at tick {tick}, before the replay did, so the rest is not checked"
            );
            output::note(format!("note: {file} is checked only as far as --seconds, which is tick {tick}"));
        }
        Ok(())
    }

    /// The player's place, facing and physics, or null if there is no player.
    pub(crate) fn player(&self) -> Value {
        self.game.report().player.map_or(Value::Null, |player| {
            json!({
                "location": floats(player.location),
                "rotation": player.rotation.to_array(),
                "physics": player.physics,
            })
        })
    }

    /// What `--strict` asks for.
    pub(crate) fn require_faultless(&self) -> Result<()> {
        self.game.failure().map_or(Ok(()), |failure| Err(failure.into()))
    }
}

fn read_input(file: &Path) -> Result<InputScript> {
    Ok(InputScript::parse(&file.display().to_string(), &read_file(file)?)?)
}
