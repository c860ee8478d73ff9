//! The test player, which steers by watching the game and acts only through input events.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use glam::{Vec2, Vec3};
use wandwork_engine::{Game, InputEvent, Key};
use wandwork_package::Rotator;

/// Rotator units for a count of the mouse, at the shipped sensitivity.
const TURN_PER_COUNT: f32 = 18.0;
/// The fastest that the player moves the mouse, in counts a second.
const FASTEST_HAND: f32 = 2400.0;
/// Seconds after which the player gives up waiting for any one thing.
const PATIENCE: f32 = 40.0;

/// Plays a game, and records what it did as an input file.
pub struct Player<'a> {
    game: &'a mut Game,
    hz: f32,
    ticks: u32,
    held: Vec<&'static str>,
    recording: String,
    /// The function given to [`Player::through`], and the events that are queued for it.
    hands: Option<(Box<Hands<'a>>, Vec<InputEvent>)>,
}

type Hands<'a> = dyn FnMut(&mut Game, Vec<InputEvent>) + 'a;

impl<'a> Player<'a> {
    /// Makes a player that ticks the game `hz` times a second.
    pub fn new(game: &'a mut Game, hz: f32) -> Self {
        Self { game, hz, ticks: 0, held: Vec::new(), recording: String::new(), hands: None }
    }

    /// Before each tick, `hands` is told what the player means to do, and gives the game its input in some other way.
    pub fn through(self, hands: impl FnMut(&mut Game, Vec<InputEvent>) + 'a) -> Self {
        Self { hands: Some((Box::new(hands), Vec::new())), ..self }
    }

    /// Plays these chapters in turn, and returns the input that was given, as an input file.
    pub fn play(mut self, chapters: &[crate::Chapter]) -> Result<String> {
        for (title, play) in chapters {
            writeln!(self.recording, "\n# {title}")?;
            play(&mut self).with_context(|| {
                format!("in `{title}`, after {} ticks, as {:?}", self.ticks, self.game.report().player)
            })?;
        }
        Ok(self.recording)
    }

    fn send(&mut self, event: InputEvent, text: std::fmt::Arguments) {
        // The time is rounded down, so that the event is due at this tick and no later.
        let time = (f64::from(self.ticks) / f64::from(self.hz) * 1000.0 - 0.5).max(0.0).floor() / 1000.0;
        self.recording += &format!("{time} {text}\n");
        match &mut self.hands {
            Some((_, intended)) => intended.push(event),
            None => self.game.input(event),
        }
    }

    pub(crate) fn hold(&mut self, name: &'static str, is_down: bool) {
        let key = Key::from_name(name).expect("the route names real keys");
        match (self.held.contains(&name), is_down) {
            (false, true) => {
                self.held.push(name);
                self.send(InputEvent::Press(key), format_args!("press {name}"));
            }
            (true, false) => {
                self.held.retain(|held| *held != name);
                self.send(InputEvent::Release(key), format_args!("release {name}"));
            }
            _ => {}
        }
    }

    pub(crate) fn tap(&mut self, name: &'static str) -> Result<()> {
        self.hold(name, true);
        self.wait(0.1)?;
        self.hold(name, false);
        self.wait(0.2)
    }

    /// Moves the mouse to the right and down, in whole counts and no faster than a hand could.
    pub(crate) fn move_mouse(&mut self, counts: Vec2) {
        let [dx, dy] =
            counts.clamp_length_max(FASTEST_HAND / self.hz).round().to_array().map(|part| part + 0.0);
        if dx != 0.0 || dy != 0.0 {
            self.send(InputEvent::Mouse { dx, dy }, format_args!("mouse {dx} {dy}"));
        }
    }

    fn tick(&mut self) -> Result<()> {
        if let Some((hands, intended)) = &mut self.hands {
            hands(self.game, std::mem::take(intended));
        }
        self.game.tick(self.hz.recip());
        self.ticks += 1;
        self.game.failure().map_or(Ok(()), |failure| Err(failure.into()))
    }

    pub(crate) fn wait(&mut self, seconds: f32) -> Result<()> {
        (0..(seconds * self.hz).ceil() as u32).try_for_each(|_| self.tick())
    }

    /// Lets `act` give input before each tick, until it says that it is done.
    pub(crate) fn until(&mut self, what: &str, mut act: impl FnMut(&mut Self) -> Result<bool>) -> Result<()> {
        for _ in 0..(PATIENCE * self.hz) as u32 {
            if act(self)? {
                return Ok(());
            }
            self.tick()?;
        }
        bail!("it gave up waiting for {what}")
    }

    pub(crate) fn await_value(&mut self, field: &str, value: &str) -> Result<()> {
        self.until(&format!("{field} to be {value}"), |player| Ok(player.sees(field, value)))
    }

    pub(crate) fn await_map(&mut self, map: &str) -> Result<()> {
        self.until(map, |player| Ok(player.game.report().map == map))?;
        self.await_daylight()
    }

    /// Waits until the picture has faded in.
    pub(crate) fn await_daylight(&mut self) -> Result<()> {
        self.await_value("Player.FlashFog.W", "1.000000")
    }

    /// Reads `Actor.Field` as text. Returns `None` if there is no such actor.
    pub(crate) fn read(&mut self, field: &str) -> Option<String> {
        let (_, text) = self.game.watch(field).ok()?.into_iter().next()?;
        // An object is written as `Class'Map.Name'`.
        Some(
            text.strip_suffix('\'')
                .and_then(|path| path.rsplit(['.', '\'']).next())
                .unwrap_or(&text)
                .to_owned(),
        )
    }

    pub(crate) fn sees(&mut self, field: &str, value: &str) -> bool {
        self.read(field).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    pub(crate) fn number(&mut self, field: &str) -> Result<f32> {
        Ok(self.read(field).with_context(|| format!("there is no {field}"))?.parse()?)
    }

    pub(crate) fn place(&mut self, actor: &str) -> Result<Vec3> {
        let [x, y, z] = ["X", "Y", "Z"].map(|axis| self.number(&format!("{actor}.Location.{axis}")));
        Ok(Vec3::new(x?, y?, z?))
    }

    /// Returns how far a point lies to the right of the player's view and below `pitch`, in counts of the mouse.
    pub(crate) fn error_to(&mut self, point: Vec3, pitch: &str) -> Result<Vec2> {
        let view =
            Rotator::new(self.number(pitch)? as i32, self.number("Player.ViewRotation.Yaw")? as i32, 0);
        let off = (Rotator::facing(point - self.place("Player")?) - view).normalized();
        Ok(Vec2::new(off.yaw as f32, -off.pitch as f32) / TURN_PER_COUNT)
    }

    /// Turns toward a point for one tick. Returns how many counts of the mouse were left before that turn.
    fn turn_toward(&mut self, point: Vec3) -> Result<f32> {
        let error = self.error_to(point, "Player.ViewRotation.Pitch")?.x;
        if error.abs() > 8.0 {
            self.move_mouse(Vec2::X * error);
        }
        Ok(error.abs())
    }

    /// Runs toward a point until `is_done`, and keeps running.
    pub(crate) fn run_toward(
        &mut self,
        point: Vec3,
        mut is_done: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        self.until(&format!("the run toward {point} to end"), |player| {
            if is_done(player)? {
                return Ok(true);
            }
            let error = player.turn_toward(point)?;
            player.hold("Up", error < 400.0);
            Ok(false)
        })
    }

    pub(crate) fn run_to(&mut self, point: Vec3) -> Result<()> {
        self.run_toward(point, |player| Ok((player.place("Player")? - point).truncate().length() < 24.0))
    }

    /// Runs into a pickup, until the pickup is gone.
    pub(crate) fn take(&mut self, actor: &str) -> Result<()> {
        let (place, field) = (self.place(actor)?, format!("{actor}.Name"));
        self.run_toward(place, |player| Ok(player.read(&field).is_none()))
    }

    pub(crate) fn stop(&mut self) -> Result<()> {
        self.hold("Up", false);
        self.wait(0.3)
    }

    /// Aims until the reticle is on the actor, casts, and waits for the spell to end.
    pub(crate) fn cast_at(&mut self, actor: &str) -> Result<()> {
        self.hold("Up", false);
        let mut steady = 0.0;
        self.until(&format!("a lock on {actor}"), |player| {
            let (place, is_aiming) = (player.place(actor)?, player.sees("Player.State", "Aiming"));
            if is_aiming && player.sees("Reticle.Victim", actor) {
                steady += player.hz.recip();
            } else if is_aiming {
                let error = player.error_to(place, "Player.AimPitch")?;
                player.move_mouse(error / 4.0);
            } else {
                // A press that was refused must be made again.
                let presses = player.turn_toward(place)? < 60.0 && !player.held.contains(&"LeftMouse");
                let is_barred = player.sees("Player.bCastingBarred", "True");
                player.hold("LeftMouse", presses && !is_barred);
            }
            Ok(steady > 0.7)
        })?;
        self.let_fly()
    }

    pub(crate) fn let_fly(&mut self) -> Result<()> {
        self.hold("LeftMouse", false);
        self.await_value("Player.State", "PlayerWalking")?;
        self.until("the spell to end", |player| Ok(player.read("Spell.Name").is_none()))
    }
}
