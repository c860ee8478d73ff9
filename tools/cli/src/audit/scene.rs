//! Plays a profile's scenes. A scene is a list of steps: console commands, input, waits, and conditions that must hold.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::Vec3;
use wandwork_engine::{Game, InputEvent, InputScript};
use wandwork_package::Install;

use super::{Check, Facing};
use crate::flags::Flags;
use crate::game_profile::Scene;
use crate::session::Session;

/// How long an `until` waits, in seconds.
const UNTIL_TIMEOUT: f64 = 120.0;

pub(super) enum Step {
    Wait(f64),
    Until(Condition),
    Expect(Condition),
    /// A condition that must hold after every tick, from here to the scene's end.
    Keep(Condition),
    /// From here on, the player must move no more than this many units in a tick.
    Smooth(f32),
    Input(InputEvent),
}

pub(super) struct Condition {
    field: String,
    value: String,
    tolerance: f64,
}

impl Condition {
    /// Parses `Actor.Field VALUE [~TOLERANCE]`.
    fn parse(words: &[&str]) -> Result<Self> {
        let (field, value, tolerance) = match *words {
            [field, value] => (field, value, 0.01),
            [field, value, tolerance] => (
                field,
                value,
                tolerance.strip_prefix('~').and_then(|it| it.parse().ok()).context("expected ~NUMBER")?,
            ),
            _ => bail!("expected Actor.Field VALUE [~TOLERANCE]"),
        };
        Ok(Self { field: field.to_owned(), value: value.to_owned(), tolerance })
    }

    /// Returns whether the condition holds, and the value that was found.
    fn test(&self, game: &mut Game) -> (bool, String) {
        match read(game, &self.field) {
            Ok(found) => (self.matches(&found), found),
            Err(error) => (false, error.to_string()),
        }
    }

    fn matches(&self, found: &str) -> bool {
        // A struct's members are matched by position, and an object by its name without its package. `*` matches
        // anything, and `@` marks an angle, which wraps round.
        let members = found.trim_matches(['(', ')']).split(',').map(|it| it.rsplit('=').next().unwrap_or(it));
        let (members, wanted): (Vec<_>, Vec<_>) = (members.collect(), self.value.split(',').collect());
        let is_match = |(found, wanted): (&&str, &&str)| match (
            found.parse::<f64>(),
            wanted.trim_start_matches('@').parse::<f64>(),
        ) {
            _ if *wanted == "*" => true,
            (Ok(found), Ok(angle)) if wanted.starts_with('@') => {
                ((found - angle + 32768.0).rem_euclid(65536.0) - 32768.0).abs() <= self.tolerance
            }
            (Ok(found), Ok(number)) => (found - number).abs() <= self.tolerance,
            _ => found
                .trim_end_matches('\'')
                .rsplit(['.', '\''])
                .next()
                .is_some_and(|it| it.eq_ignore_ascii_case(wanted)),
        };
        members.len() == wanted.len() && members.iter().zip(&wanted).all(is_match)
    }
}

/// Reads `Actor.Field` from the first actor of that name or class.
pub(super) fn read(game: &mut Game, field: &str) -> Result<String, wandwork_engine::Error> {
    let values = game.watch(field)?;
    Ok(values.into_iter().next().unwrap_or_default().1)
}

/// Parses a scene's steps, and returns each with its line of text.
pub(super) fn steps(scene: &Scene) -> Result<Vec<(&str, Step)>> {
    let lines = scene.steps.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let parsed = lines.filter(|line| !line.is_empty()).map(|line| {
        Ok((line, parse(line).with_context(|| format!("the profile's scene `{}`: `{line}`", scene.name))?))
    });
    parsed.collect()
}

fn parse(line: &str) -> Result<Step> {
    let number =
        |text: &str| text.parse().ok().filter(|it| (0.0..=3600.0).contains(it)).context("expected 0 to 3600");
    Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["wait", seconds] => Step::Wait(number(seconds)?),
        ["smooth", units] => Step::Smooth(number(units)? as f32),
        ["until", ref rest @ ..] => Step::Until(Condition::parse(rest)?),
        ["expect", ref rest @ ..] => Step::Expect(Condition::parse(rest)?),
        ["keep", ref rest @ ..] => Step::Keep(Condition::parse(rest)?),
        _ => {
            let mut script = InputScript::parse("input", format!("0 {line}").as_bytes())?;
            Step::Input(script.due(0.0).next().context("expected an event")?)
        }
    })
}

struct SceneRun<'a> {
    session: Session,
    flags: &'a Flags,
    hz: Option<f64>,
    ticks: usize,
    facing: Facing,
    kept: Vec<KeptCondition<'a>>,
    smooth: Option<MoveLimit<'a>>,
}

/// A `keep` step that is in force.
struct KeptCondition<'a> {
    line: &'a str,
    condition: Condition,
    /// The first value that broke the condition.
    breach: Option<String>,
}

/// A `smooth` step that is in force.
#[derive(Clone, Copy)]
struct MoveLimit<'a> {
    line: &'a str,
    limit: f32,
    /// The longest move in one tick so far.
    longest: f32,
}

impl SceneRun<'_> {
    /// The player's location, which is read only while a `smooth` step is in force.
    fn player_location(&self) -> Option<Vec3> {
        self.smooth.and_then(|_| self.session.game.report().player).map(|player| player.location)
    }

    /// Ticks for `seconds`, or until `is_done` returns true.
    fn run(&mut self, seconds: f64, mut is_done: impl FnMut(&mut Game) -> bool) {
        let end = self.session.time + seconds;
        while !is_done(&mut self.session.game) && !self.session.is_over(end) {
            let seconds = self.hz.map_or_else(|| self.flags.step(self.ticks), f64::recip);
            let before = self.player_location();
            self.session.tick(seconds);
            self.ticks += 1;
            if let (Some(before), Some(after), Some(MoveLimit { longest, .. })) =
                (before, self.player_location(), &mut self.smooth)
            {
                *longest = longest.max(before.distance(after));
            }
            let game = &mut self.session.game;
            game.take_messages();
            self.facing.sample(game, &self.flags.profile().audit, seconds);
            for KeptCondition { condition, breach, .. } in
                self.kept.iter_mut().filter(|kept| kept.breach.is_none())
            {
                let (holds, found) = condition.test(game);
                *breach = (!holds).then_some(found);
            }
        }
    }
}

/// Plays a scene and returns its checks. An `until` that never comes true ends the scene, since every later step
/// depends on it.
pub(super) fn play(install: &Arc<Install>, scene: &Scene, flags: &Flags) -> Vec<Check> {
    let check =
        |line: &str, holds, found: String| Check::new(format!("{}: {line}", scene.name), holds, found);
    let (steps, session) =
        match steps(scene).and_then(|steps| Ok((steps, super::start(install, &scene.map, flags)?))) {
            Ok(both) => both,
            Err(error) => return vec![check("it starts", false, format!("{error:#}"))],
        };
    let mut checks = Vec::new();
    let mut run = SceneRun {
        session,
        flags,
        hz: scene.hz,
        ticks: 0,
        facing: Facing::default(),
        kept: Vec::new(),
        smooth: None,
    };
    for (line, step) in steps {
        match step {
            Step::Wait(seconds) => run.run(seconds, |_| false),
            Step::Input(InputEvent::Command(command)) => {
                if let Err(error) = run.session.game.command(&command) {
                    checks.push(check(line, false, error.to_string()));
                }
            }
            Step::Input(event) => run.session.game.input(event),
            Step::Keep(condition) => run.kept.push(KeptCondition { line, condition, breach: None }),
            Step::Smooth(limit) => run.smooth = Some(MoveLimit { line, limit, longest: 0.0 }),
            Step::Expect(condition) => {
                let (holds, found) = condition.test(&mut run.session.game);
                checks.push(check(line, holds, found));
            }
            Step::Until(condition) => {
                run.run(UNTIL_TIMEOUT, |game| condition.test(game).0);
                let (holds, found) = condition.test(&mut run.session.game);
                checks.push(check(line, holds, found));
                if !holds {
                    break;
                }
            }
        }
    }
    for KeptCondition { line, breach, .. } in run.kept {
        checks.push(check(line, breach.is_none(), breach.unwrap_or_default()));
    }
    if let Some(MoveLimit { line, limit, longest }) = run.smooth {
        checks.push(check(line, longest <= limit, longest.to_string()));
    }
    if let Some(limit) = flags.profile().audit.most_seconds_astray {
        checks.push(Facing::check(&scene.name, run.facing.longest, limit));
    }
    let errors = run.session.game.report().script_errors;
    checks.push(check("no script errors", errors == 0, errors.to_string()));
    checks
}

#[test]
fn values_match_by_number_angle_member_and_name() {
    let matches =
        |line: &str, found| Condition::parse(&line.split(' ').collect::<Vec<_>>()).unwrap().matches(found);
    assert!(matches("A.B 1,*,3 ~0.5", "(X=1.4,Y=9,Z=3)") && !matches("A.B 1,*,3 ~0.5", "(X=1.6,Y=9,Z=3)"));
    assert!(matches("A.B @35606 ~2", "-29931") && !matches("A.B @35606 ~2", "29930"));
    assert!(matches("A.B mark3", "CutMark'Map.Mark3'") && !matches("A.B Mark3", "Mark33"));
    assert!(!matches("A.B 1", "(X=1,Y=1)"));
}
