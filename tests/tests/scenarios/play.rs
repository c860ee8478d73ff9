//! Carries out a scenario's `play.txt`: its input, with the expected log in between.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use wandwork_engine::{Game, InputScript, MessageKind, Movement, Options};
use wandwork_package::Install;

use crate::pattern::{matches, plain};
use crate::stage::Setting;
use crate::{lines, numbers, read, senses};

const USUAL_RATE: f32 = 64.0;
/// Ticks after which `until` gives up.
const PATIENCE: u32 = 10_000;

pub(crate) struct Play {
    pub(crate) settings: Vec<Setting>,
    pub(crate) rates: Vec<f32>,
    pub(crate) schedulers: Vec<String>,
    file: PathBuf,
    movement: Movement,
    long_first_ticks: bool,
    steps: Vec<(usize, String)>,
}

impl Play {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let file = folder.join("play.txt");
        let (mut settings, mut rates) = (vec![Setting::Hp1], vec![USUAL_RATE]);
        let (mut long_first_ticks, mut steps) = (false, Vec::new());
        let (mut schedulers, mut movement) = (vec!["retail".to_owned()], Movement::Retail);
        for (number, line) in lines(&read(&file)?) {
            let bad = || format!("{}:{number}: cannot read `{line}`", file.display());
            let mut words = line.split_whitespace();
            match words.next() {
                Some("on") => {
                    settings = words.map(Setting::named).collect::<Option<_>>().with_context(bad)?
                }
                Some("hz") => rates = words.map(str::parse).collect::<Result<_, _>>().with_context(bad)?,
                Some("schedulers") => schedulers = words.map(str::to_owned).collect(),
                Some("arena") => movement = Movement::Arena,
                Some("long-first-ticks") => long_first_ticks = true,
                _ => steps.push((number, line.to_owned())),
            }
        }
        let is_empty = settings.is_empty() || rates.is_empty() || schedulers.is_empty();
        ensure!(
            !is_empty && steps.iter().any(|step| step.1.contains("> ")),
            "{}: it checks nothing",
            file.display()
        );
        Ok(Self { settings, rates, schedulers, file, movement, long_first_ticks, steps })
    }

    /// Returns all that was logged, with the hash of each game's last state.
    pub(crate) fn run(
        &self,
        install: &Arc<Install>,
        setting: Setting,
        rate: f32,
        scheduler: &str,
    ) -> Result<Vec<String>> {
        let mut options = Options::default();
        (options.map, options.scheduler) = (setting.url(), scheduler.to_owned());
        (options.strict, options.long_first_ticks) = (true, self.long_first_ticks);
        options.movement = self.movement;
        let start = || Game::start(install.clone(), &options);
        let mut run = Run { game: start()?, step: rate.recip(), unread: VecDeque::new(), record: Vec::new() };
        run.listen("")?;
        let mut faults = Vec::new();
        for (number, line) in &self.steps {
            let place = format!("{}:{number}", self.file.display());
            let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
            if let Some(only) = verb.strip_suffix('>') {
                let is_meant = match self.schedulers.iter().any(|listed| listed == only) {
                    true => only == scheduler.replace("exhaustive", "retail"),
                    false => only.is_empty() || Setting::named(only).context(place.clone())? == setting,
                };
                if is_meant {
                    let found = run.unread.pop_front().unwrap_or_else(|| "(nothing)".to_owned());
                    faults.extend(
                        (!matches(rest, &found))
                            .then(|| format!("{place}: expected `{rest}`, got `{found}`")),
                    );
                }
                continue;
            }
            faults.extend(
                run.unread.drain(..).map(|found| format!("{place}: unexpected before this: `{found}`")),
            );
            if verb == "restart" {
                run.record.push(std::mem::replace(&mut run.game, start()?).state_hash().to_string());
            } else if let Err(error) = run.follow(verb, rest) {
                faults.push(format!("{place}: {error:#}"));
                break;
            }
            run.listen("").context(place)?;
        }
        faults.extend(run.unread.iter().map(|found| format!("unexpected at the end: `{found}`")));
        ensure!(faults.is_empty(), "{} faults\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
        run.record.push(run.game.state_hash().to_string());
        Ok(run.record)
    }
}

/// Returns a value as the log shows it. An empty string needs a stand-in, or there would be no word to match.
fn shown(value: &str) -> String {
    if value.is_empty() { "\"\"".to_owned() } else { plain(value) }
}

struct Run {
    game: Game,
    step: f32,
    /// The lines that no expectation has met yet.
    unread: VecDeque<String>,
    record: Vec<String>,
}

impl Run {
    fn follow(&mut self, verb: &str, rest: &str) -> Result<()> {
        let (first, others) = rest.split_once(' ').unwrap_or((rest, ""));
        match verb {
            "tick" => self.ticks(if rest.is_empty() { 1 } else { rest.parse()? })?,
            "wait" => self.ticks((rest.parse::<f32>()? / self.step).round() as u32)?,
            "frame" => self.tick(rest.parse()?)?,
            "until" => self.until(first, others)?,
            "track" => self.track(first.parse()?, others)?,
            "show" => self.values(rest).map(|line| self.say(line))?,
            "events" => self.game.trace_events(rest),
            "tap" => {
                for key in rest.split_whitespace() {
                    self.follow("press", key)?;
                    self.ticks(1)?;
                    self.follow("release", key)?;
                }
            }
            "press" | "release" | "mouse" | "pointer" | "screen" => {
                let mut script = InputScript::parse("the input", format!("0 {verb} {rest}").as_bytes())?;
                script.due(0.0).for_each(|event| self.game.input(event));
            }
            _ => {
                let spell_out = |word: &str| match numbers(word) {
                    Some([x, y, z]) => format!("(X={x},Y={y},Z={z})"),
                    None => word.to_owned(),
                };
                let arguments = rest.split_whitespace().map(spell_out).collect::<Vec<_>>().join(" ");
                let printed = self.game.command(&format!("{verb} {arguments}"))?;
                self.listen("")?;
                if !printed.is_empty() {
                    self.say(plain(&printed));
                }
            }
        }
        Ok(())
    }

    fn ticks(&mut self, count: u32) -> Result<()> {
        (0..count).try_for_each(|_| self.tick(self.step))
    }

    fn tick(&mut self, seconds: f32) -> Result<()> {
        self.game.tick(seconds);
        self.listen(&format!("{}: ", self.game.report().ticks))
    }

    fn until(&mut self, field: &str, pattern: &str) -> Result<()> {
        for _ in 0..PATIENCE {
            if matches(pattern, &self.values(field)?) {
                return Ok(());
            }
            self.ticks(1)?;
        }
        bail!("{field} is still {}", self.values(field)?)
    }

    /// Logs the fields after the first tick, and after each that changes them.
    fn track(&mut self, count: u32, fields: &str) -> Result<()> {
        let mut last = String::new();
        for _ in 0..count {
            self.ticks(1)?;
            let now = self.values(fields)?;
            if !matches(&last, &now) {
                self.say(format!("{}: {now}", self.game.report().ticks));
                last = now;
            }
        }
        Ok(())
    }

    fn values(&mut self, fields: &str) -> Result<String> {
        let mut values = Vec::new();
        for field in fields.split_whitespace() {
            match field {
                "tick" => values.push(self.game.report().ticks.to_string()),
                "map" => values.push(self.game.report().map),
                "exit" => values.push(self.game.wants_exit().to_string()),
                "requests" => {
                    values.extend(self.game.take_requests().iter().map(|request| format!("{request:?}")))
                }
                "heard" => values.push(senses::heard(&self.game)),
                _ => match field.split_once('.') {
                    Some(("drawn", path)) => values.push(senses::drawn(&mut self.game, path)?),
                    Some(("count", class)) => {
                        let found = self.game.watch(&format!("{class}.Name")).unwrap_or_default();
                        values.push(found.len().to_string());
                    }
                    _ => values.extend(self.game.watch(field)?.iter().map(|(_, value)| shown(value))),
                },
            }
        }
        Ok(values.join(" "))
    }

    /// Warnings and notices are lines of the log too, so none goes unnoticed.
    fn listen(&mut self, stamp: &str) -> Result<()> {
        for message in self.game.take_messages() {
            self.say(match message.kind {
                MessageKind::Log => format!("{stamp}{message}"),
                MessageKind::Event => message.text.trim_start_matches("tick ").to_owned(),
                _ => message.to_string(),
            });
        }
        self.game.failure().map_or(Ok(()), |failure| Err(failure.into()))
    }

    fn say(&mut self, line: String) {
        self.record.push(line.clone());
        self.unread.push_back(line);
    }
}
