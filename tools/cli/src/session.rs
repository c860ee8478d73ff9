//! A running game with its clock and its scripted input.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use wandwork_engine::{Game, InputEvent, InputScript};
use wandwork_package::Install;
use wandwork_world::{Flash, Frame};

use crate::comforts::Comforts;
use crate::files::read_file;
use crate::flags::Flags;
use crate::game::add_packages;
use crate::game_profile::Workaround;
use crate::output::{self, floats};
use crate::replay::ReplayState;
use crate::timing::milliseconds;

/// Two times count as equal if they are closer than this many seconds, which allows for rounding in the sum of the
/// steps.
const TIME_EPSILON: f64 = 1e-5;
const DEFAULT_SECONDS: f64 = 10.0;

pub(crate) struct Session {
    pub game: Game,
    pub script: InputScript,
    pub replay: ReplayState,
    /// The sum of the steps, in seconds.
    pub time: f64,
    comforts: Comforts,
    workarounds: Vec<Workaround>,
    /// The map whose workarounds were run last. It is empty if those of the present map are still to be run.
    workarounds_map: String,
    /// [`Game::jumps`] before the last tick, which shows whether the game has gone to another time.
    jumps: u32,
    /// The name of the replay that is being checked, and `--seconds` if that was given.
    checked_replay: Option<(String, Option<f64>)>,
    /// A bug report's unpacked saves, which are deleted with the session.
    _saves: Option<TempDir>,
    /// The copy of the user's folder that [`start_apart`](Self::start_apart) has made.
    _user_folder: Option<TempDir>,
}

impl Session {
    pub(crate) fn start(install: impl Into<Arc<Install>>, flags: &Flags) -> Result<Self> {
        let install = install.into();
        let script = flags.input.as_deref().map(read_input).transpose()?;
        let comforts = Comforts::choose(flags.profile().comforts(), &flags.comforts)?;
        add_packages(&install, &flags.packages)?;
        let (mut game, replay, _saves) = ReplayState::start(install, flags)?;
        for actor in flags.events.iter() {
            game.trace_events(actor);
        }
        let has_workaround_that_goes_back =
            flags.profile().workarounds.iter().flat_map(Workaround::events).any(|event| event.goes_back());
        if has_workaround_that_goes_back || script.as_ref().is_some_and(InputScript::goes_back) {
            game.keep_history();
        }
        // A replay that is played back already holds the workarounds' commands.
        let workarounds = if matches!(replay, ReplayState::None | ReplayState::Recording(..)) {
            flags.profile().workarounds.clone()
        } else {
            Vec::new()
        };
        Ok(Self {
            game,
            script: script.unwrap_or_default(),
            replay,
            time: 0.0,
            comforts,
            workarounds,
            workarounds_map: String::new(),
            jumps: 0,
            checked_replay: flags.replay.as_ref().map(|file| (file.display().to_string(), flags.seconds)),
            _saves,
            _user_folder: None,
        })
    }

    /// Like [`start`](Self::start), but on a copy of the settings and saves in `--user-folder`, so that what one run
    /// writes there cannot change the next.
    pub(crate) fn start_apart(install: Arc<Install>, flags: &Flags) -> Result<Self> {
        let Some(folder) = &flags.user_folder else { return Self::start(install, flags) };
        let copy = copy_user_files(folder).with_context(|| format!("cannot copy {}", folder.display()))?;
        let session =
            Self::start(install, &Flags { user_folder: Some(copy.path().to_owned()), ..flags.clone() })?;
        Ok(Self { _user_folder: Some(copy), ..session })
    }

    /// Feeds the scripted input that is due, then ticks. A replay has steps of its own. Returns the
    /// milliseconds that the tick itself took.
    pub(crate) fn tick(&mut self, seconds: f64) -> f64 {
        let seconds = self.replay.next_step().unwrap_or(seconds);
        self.apply_workarounds();
        // A replay already holds the commands of the comforts that it was recorded with.
        if !self.is_replaying() {
            self.comforts.apply_rules(&mut self.game);
        }
        for event in self.script.due(self.time).collect::<Vec<_>>() {
            self.input(event);
        }
        let ticking = Instant::now();
        self.game.tick(seconds as f32);
        let tick_ms = milliseconds(ticking);
        self.time += seconds;
        self.replay.advance(&mut self.game);
        if !self.is_replaying() {
            self.comforts.observe(&mut self.game);
        }
        tick_ms
    }

    fn is_replaying(&self) -> bool {
        !matches!(self.replay, ReplayState::None | ReplayState::Recording(..))
    }

    /// Queues something that the player did for the next tick, unless it asks to skip a cutscene.
    pub(crate) fn input(&mut self, event: InputEvent) {
        if self.is_replaying() || !self.comforts.takes(&event, &mut self.game) {
            self.game.input(event);
        }
    }

    /// Whether a cutscene is being skipped. The caller then runs the same ticks as ever, but as fast as it can.
    pub(crate) fn is_skipping(&self) -> bool {
        !self.is_replaying() && self.comforts.is_skipping()
    }

    /// Whether a press of Jump would start to skip a cutscene.
    pub(crate) fn can_skip(&self) -> bool {
        !self.is_replaying() && self.comforts.can_skip()
    }

    /// The game's frame as the player is to see it.
    pub(crate) fn frame(&self) -> Frame {
        let mut frame = self.game.frame();
        if self.comforts.hides_flashes() {
            frame.flash = Flash::default();
        }
        frame
    }

    /// Runs the profile's workarounds, once in each level.
    fn apply_workarounds(&mut self) {
        if self.jumps != self.game.jumps() {
            self.jumps = self.game.jumps();
            // The workarounds have already run at the time that the game has gone to, unless that is the very start of
            // a level.
            self.workarounds_map =
                if self.game.ticks_in_level() > 1 { self.game.map().to_owned() } else { String::new() };
        }
        if self.workarounds_map == self.game.map() {
            return;
        }
        let map = self.game.map().to_owned();
        let workarounds = self
            .workarounds
            .iter()
            .filter(|workaround| workaround.map.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&map)));
        for event in workarounds.flat_map(Workaround::events) {
            self.game.input(event);
        }
        self.workarounds_map = map;
    }

    pub(crate) fn is_over(&self, seconds: f64) -> bool {
        self.game.wants_exit() || self.replay.is_over() || self.time + TIME_EPSILON >= seconds
    }

    /// How many seconds a run without a window lasts.
    pub(crate) fn length(&self, flags: &Flags) -> f64 {
        let after_input = self.script.end().map_or(0.0, |end| end + 1.0);
        let default =
            if self.replay.next_step().is_some() { f64::INFINITY } else { DEFAULT_SECONDS.max(after_input) };
        flags.seconds.unwrap_or(default)
    }

    /// Excuses a replay from being played out, since the user has asked for the run to end here.
    pub(crate) fn stop_early(&mut self) {
        self.checked_replay = None;
    }

    /// Closes a recording, and fails if a replay has diverged or was not played out, or if `--strict` is not met.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let unfinished = self.checked_replay.take().filter(|_| self.replay.is_checking());
        self.replay.finish(&mut self.game)?;
        self.require_faultless()?;
        if let Some((file, seconds)) = unfinished {
            let tick = self.game.report().ticks;
            let was_asked = seconds.is_some_and(|seconds| self.time + TIME_EPSILON >= seconds);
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

    /// Adds the scheduler's own counters to a report, if it has any.
    pub(crate) fn add_counters(&self, report: &mut Value) {
        for (name, sum) in self.game.scheduler_counters() {
            report["counters"][name] = sum.into();
        }
    }

    /// Fails if the run has had a fault that `--strict` forbids.
    pub(crate) fn require_faultless(&self) -> Result<()> {
        self.game.failure().map_or(Ok(()), |failure| Err(failure.into()))
    }
}

fn read_input(file: &Path) -> Result<InputScript> {
    Ok(InputScript::parse(&file.display().to_string(), &read_file(file)?)?)
}

fn copy_user_files(folder: &Path) -> std::io::Result<TempDir> {
    let copy = tempfile::tempdir()?;
    std::fs::create_dir(copy.path().join("Save"))?;
    let saves = folder.join("Save").read_dir().into_iter().flatten().flatten();
    let names = saves.map(|save| Path::new("Save").join(save.file_name())).chain(["Game.ini".into()]);
    for name in names.filter(|name| folder.join(name).is_file()) {
        std::fs::copy(folder.join(&name), copy.path().join(&name))?;
    }
    Ok(copy)
}

/// Tells that a name of `--events` has matched nothing.
pub(crate) fn note_untraced(name: &str) {
    output::note(format!("note: --events {name}: no actor of that name or class had an event"));
}
