//! A profile's scenes: staging and input, with what must come of it.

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
const PATIENCE: f64 = 120.0;

pub(super) enum Step {
    Wait(f64),
    Until(Condition),
    Expect(Condition),
    /// From here to the scene's end.
    Keep(Condition),
    /// From here on, the player moves no further than this in a tick.
    Smooth(f32),
    Input(InputEvent),
}

pub(super) struct Condition {
    field: String,
    value: String,
    tolerance: f64,
}

impl Condition {
    /// `Actor.Field VALUE [~TOLERANCE]`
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

    /// Whether it holds, and what was found.
    fn test(&self, game: &mut Game) -> (bool, String) {
        read(game, &self.field).map_or_else(|why| (false, why), |found| (self.matches(&found), found))
    }

    fn matches(&self, found: &str) -> bool {
        // A struct's members go by their order, and an object by its own name.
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

/// The field of the first actor so named.
pub(super) fn read(game: &mut Game, field: &str) -> Result<String, String> {
    let values = game.watch(field).map_err(|error| error.to_string())?;
    Ok(values.into_iter().next().unwrap_or_default().1)
}

/// Each with its line.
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

struct Stage<'a> {
    session: Session,
    flags: &'a Flags,
    hz: Option<f64>,
    ticks: usize,
    facing: Facing,
    /// Each with its line, and the first value that broke it.
    kept: Vec<(&'a str, Condition, Option<String>)>,
    /// The line, its limit, and the longest move so far.
    smooth: Option<(&'a str, f32, f32)>,
}

impl Stage<'_> {
    fn place(&self) -> Option<Vec3> {
        self.smooth.and_then(|_| self.session.game.report().player).map(|player| player.location)
    }

    /// Ticks for so long, or until `is_done`.
    fn run(&mut self, seconds: f64, mut is_done: impl FnMut(&mut Game) -> bool) {
        let end = self.session.time + seconds;
        while !is_done(&mut self.session.game) && !self.session.is_over(end) {
            let (seconds, before) =
                (self.hz.map_or_else(|| self.flags.step(self.ticks), f64::recip), self.place());
            self.session.tick(seconds);
            self.ticks += 1;
            if let (Some(before), Some(after), Some((_, _, longest))) =
                (before, self.place(), &mut self.smooth)
            {
                *longest = longest.max(before.distance(after));
            }
            let game = &mut self.session.game;
            game.take_messages();
            self.facing.sample(game, &self.flags.profile().audit, seconds);
            for (_, condition, breach) in self.kept.iter_mut().filter(|kept| kept.2.is_none()) {
                let (holds, found) = condition.test(game);
                *breach = (!holds).then_some(found);
            }
        }
    }
}

/// It ends at an `until` that never comes true, since all that follows counts on that.
pub(super) fn play(install: &Arc<Install>, scene: &Scene, flags: &Flags) -> Vec<Check> {
    let check =
        |line: &str, holds, found: String| Check::new(format!("{}: {line}", scene.name), holds, found);
    let (steps, session) =
        match steps(scene).and_then(|steps| Ok((steps, super::start(install, &scene.map, flags)?))) {
            Ok(both) => both,
            Err(error) => return vec![check("it starts", false, format!("{error:#}"))],
        };
    let (facing, kept, smooth, mut checks): (_, _, _, Vec<_>) = Default::default();
    let mut stage = Stage { session, flags, hz: scene.hz, ticks: 0, facing, kept, smooth };
    for (line, step) in steps {
        match step {
            Step::Wait(seconds) => stage.run(seconds, |_| false),
            Step::Input(InputEvent::Command(command)) => {
                checks.extend(
                    stage.session.game.command(&command).err().map(|why| check(line, false, why.to_string())),
                );
            }
            Step::Input(event) => stage.session.game.input(event),
            Step::Keep(condition) => stage.kept.push((line, condition, None)),
            Step::Smooth(most) => stage.smooth = Some((line, most, 0.0)),
            Step::Expect(condition) => {
                let (holds, found) = condition.test(&mut stage.session.game);
                checks.push(check(line, holds, found));
            }
            Step::Until(condition) => {
                stage.run(PATIENCE, |game| condition.test(game).0);
                let (holds, found) = condition.test(&mut stage.session.game);
                checks.push(check(line, holds, found));
                if !holds {
                    break;
                }
            }
        }
    }
    checks.extend(
        stage
            .kept
            .into_iter()
            .map(|(line, _, breach)| check(line, breach.is_none(), breach.unwrap_or_default())),
    );
    checks
        .extend(stage.smooth.map(|(line, most, longest)| check(line, longest <= most, longest.to_string())));
    let most_astray = flags.profile().audit.most_seconds_astray;
    checks.extend(most_astray.map(|most| Facing::check(&scene.name, stage.facing.longest, most)));
    let errors = stage.session.game.report().script_errors;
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
