//! Reads an editor's requests, and answers those that need no game.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use wandwork_engine::debug::{Breakpoints, Condition, LineBreakpoint};

use super::inspection::{Inspector, REQUESTS_FOR_GAME};
use super::launch::{Configuration, Launch};
use super::protocol::{self, Request, THREAD};
use super::sources::{Source, Sources};
use crate::interrupt;

/// What the reader of requests and the game's thread both use.
pub(super) struct Setup {
    pub sources: Sources,
    /// Each class's breakpoints, by its name in lower case.
    lines: BTreeMap<String, Vec<LineBreakpoint>>,
    fields: Vec<(String, Option<Condition>)>,
    /// The fields that the launch configuration names, which the editor's own data breakpoints do not replace.
    configured_fields: Vec<String>,
    is_changed: bool,
}

#[derive(Clone)]
pub(super) struct SharedSetup(Arc<Mutex<Setup>>);

impl SharedSetup {
    pub(super) fn lock(&self) -> MutexGuard<'_, Setup> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Deserialize)]
struct SetBreakpoints {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<AtLine>,
}

#[derive(Deserialize)]
struct AtLine {
    line: u32,
    condition: Option<String>,
}

#[derive(Deserialize)]
struct SetDataBreakpoints {
    breakpoints: Vec<AtField>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AtField {
    data_id: String,
    condition: Option<String>,
}

impl Setup {
    /// All the breakpoints, if they have changed since the last call.
    pub(super) fn changed_breakpoints(&mut self) -> Option<Breakpoints> {
        std::mem::take(&mut self.is_changed).then(|| {
            let configured = self.configured_fields.iter().map(|field| (field.clone(), None));
            let fields = self.fields.iter().cloned().chain(configured).collect();
            Breakpoints { lines: self.lines.values().flatten().cloned().collect(), fields }
        })
    }

    /// Replaces one text's breakpoints. Each moves down to the next line that has a statement.
    fn set_lines(&mut self, SetBreakpoints { source, breakpoints }: SetBreakpoints) -> Result<Value> {
        let (class, lines) = (self.sources.class_name(&source)?, self.sources.lines(&source));
        let place = |wanted: AtLine| -> Result<LineBreakpoint> {
            let lines = lines.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let line =
                *lines.iter().find(|&&line| line >= wanted.line).context("no statement is here or below")?;
            Ok(LineBreakpoint { class: class.clone(), line, condition: parse_condition(wanted.condition)? })
        };
        let placed: Vec<_> = breakpoints.into_iter().map(place).collect();
        let answer = verdicts(&placed, |breakpoint| json!({ "verified": true, "line": breakpoint.line }));
        self.lines.insert(class.to_lowercase(), placed.into_iter().flatten().collect());
        self.is_changed = true;
        Ok(answer)
    }

    fn set_fields(&mut self, SetDataBreakpoints { breakpoints }: SetDataBreakpoints) -> Value {
        let place = |wanted: AtField| Ok((field_path(&wanted.data_id)?, parse_condition(wanted.condition)?));
        let placed: Vec<_> = breakpoints.into_iter().map(place).collect();
        let answer = verdicts(&placed, |_| json!({ "verified": true }));
        self.fields = placed.into_iter().flatten().collect();
        self.is_changed = true;
        answer
    }
}

fn verdicts<T>(placed: &[Result<T>], describe: impl Fn(&T) -> Value) -> Value {
    let refusal = |error: &anyhow::Error| json!({ "verified": false, "message": format!("{error:#}") });
    json!({ "breakpoints": placed.iter().map(|it| it.as_ref().map_or_else(refusal, &describe)).collect::<Vec<_>>() })
}

fn parse_condition(text: Option<String>) -> Result<Option<Condition>> {
    let parse = |text: String| text.parse().map_err(|cause| anyhow!("the condition: {cause}"));
    text.filter(|text| !text.trim().is_empty()).map(parse).transpose()
}

pub(super) fn field_path(text: &str) -> Result<String> {
    ensure!(text.contains('.'), "expected ACTOR.FIELD, and found `{text}`");
    Ok(text.trim().to_owned())
}

/// Serves the editor until it disconnects, and then has the game stop. The game is sent to `start` once it is set up.
pub(super) fn serve(start: Sender<(Launch, Inspector)>) -> Result<()> {
    let mut server = Server { start, launch: None, setup: None, game: None };
    let outcome = server.read_requests();
    if server.game.is_some() {
        interrupt::flag().store(true, Ordering::Relaxed);
    }
    outcome.context("standard input does not follow the Debug Adapter Protocol")
}

struct Server {
    start: Sender<(Launch, Inspector)>,
    /// The game, until it is started.
    launch: Option<Launch>,
    setup: Option<SharedSetup>,
    /// Takes requests to the game, once it is started.
    game: Option<Sender<Request>>,
}

impl Server {
    fn read_requests(&mut self) -> Result<()> {
        let mut input = std::io::stdin().lock();
        while let Some(request) = Request::read(&mut input)? {
            if REQUESTS_FOR_GAME.contains(&request.command.as_str()) {
                self.pass_on(request);
                continue;
            }
            request.answer(self.handle(&request));
            match request.command.as_str() {
                // Breakpoints are asked for only now, since placing them needs the game's packages.
                "launch" if self.launch.is_some() => protocol::send_event("initialized", json!({})),
                "configurationDone" => self.start_game(),
                "disconnect" => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn pass_on(&self, request: Request) {
        let unsent = match &self.game {
            Some(game) => game.send(request).err().map(|error| error.0),
            None => Some(request),
        };
        if let Some(request) = unsent {
            request.answer(Err(anyhow!("no game is being debugged")));
        }
    }

    fn start_game(&mut self) {
        if let Some((launch, setup)) = self.launch.take().zip(self.setup.clone()) {
            let (game, requests) = mpsc::channel();
            self.game = Some(game);
            _ = self.start.send((launch, Inspector::new(setup, requests)));
        }
    }

    fn setup(&self) -> Result<MutexGuard<'_, Setup>> {
        Ok(self.setup.as_ref().context("no game has been launched")?.lock())
    }

    fn handle(&mut self, request: &Request) -> Result<Value> {
        Ok(match request.command.as_str() {
            "initialize" => {
                ensure!(request.arguments["linesStartAt1"] != false, "lines must be counted from 1");
                json!({
                    "supportsConfigurationDoneRequest": true,
                    "supportsConditionalBreakpoints": true,
                    "supportsDataBreakpoints": true,
                    "supportsEvaluateForHovers": true,
                    "supportsStepBack": true,
                })
            }
            "launch" => {
                ensure!(self.setup.is_none(), "a game has been launched already");
                let configuration: Configuration = request.parse()?;
                let configured_fields =
                    configuration.writes.iter().map(|it| field_path(it)).collect::<Result<_>>()?;
                let (launch, sources) = configuration.open()?;
                let setup = Setup {
                    sources,
                    lines: BTreeMap::new(),
                    fields: Vec::new(),
                    configured_fields,
                    is_changed: true,
                };
                (self.launch, self.setup) = (Some(launch), Some(SharedSetup(Arc::new(Mutex::new(setup)))));
                json!({})
            }
            "setBreakpoints" => self.setup()?.set_lines(request.parse()?)?,
            "setDataBreakpoints" => self.setup()?.set_fields(request.parse()?),
            "source" => {
                let reference = request.number("sourceReference").unwrap_or(0);
                json!({ "content": self.setup()?.sources.text(reference)? })
            }
            "threads" => json!({ "threads": [{ "id": THREAD, "name": "Game" }] }),
            "setExceptionBreakpoints" | "configurationDone" | "disconnect" => json!({}),
            other => bail!("`{other}` is not supported"),
        })
    }
}
