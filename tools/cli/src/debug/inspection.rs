//! Answers the editor's requests that look at the game, or set it going. This runs on the game's thread.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use wandwork_engine::debug::{Breakpoints, Client, Reason, Resume, Stop, Variable};
use wandwork_engine::{Message, MessageKind};

use super::protocol::{self, Request, THREAD};
use super::requests::{SharedSetup, field_path};
use crate::{interrupt, output};

pub(super) const REQUESTS_FOR_GAME: [&str; 12] = [
    "stackTrace",
    "scopes",
    "variables",
    "evaluate",
    "dataBreakpointInfo",
    "pause",
    "continue",
    "next",
    "stepIn",
    "stepOut",
    "stepBack",
    "reverseContinue",
];
/// How often a stopped game looks whether a signal has asked it to end.
const SIGNAL_CHECK: Duration = Duration::from_millis(200);

/// Something that the editor can open to see variables.
enum Container {
    Locals(usize),
    Actors,
    Value(Variable),
}

pub(super) struct Inspector {
    setup: SharedSetup,
    requests: Receiver<Request>,
    /// What has been offered since the game stopped. The editor asks for one by its place here, counted from 1.
    containers: Vec<Container>,
}

impl Client for Inspector {
    fn poll(&mut self, stop: &mut Stop) -> bool {
        let mut pauses = false;
        while let Ok(request) = self.requests.try_recv() {
            pauses |= request.command == "pause";
            request.answer(match resume_for(&request) {
                Some(_) => Err(anyhow!("the game is running")),
                None => self.inspect(stop, &request),
            });
        }
        self.go_on(stop);
        pauses
    }

    fn stopped(&mut self, stop: &mut Stop, reason: &Reason) -> Resume {
        stop.take_messages().into_iter().for_each(show);
        wandwork_platform::free_pointer();
        announce(reason, stop.tick());
        let resume = loop {
            let request = match self.requests.recv_timeout(SIGNAL_CHECK) {
                Ok(request) => request,
                Err(RecvTimeoutError::Timeout) if !interrupt::is_requested() => continue,
                Err(_) => {
                    stop.set_breakpoints(Breakpoints::default());
                    return Resume::Continue;
                }
            };
            match resume_for(&request) {
                Some(Resume::StepBack | Resume::ReverseContinue) if stop.tick() == 0 => {
                    request.answer(Err(anyhow!("there is no going back before the first tick")));
                }
                Some(resume) => {
                    request.answer(Ok(json!({ "allThreadsContinued": true })));
                    break resume;
                }
                None => request.answer(self.inspect(stop, &request)),
            }
        };
        self.go_on(stop);
        resume
    }
}

fn resume_for(request: &Request) -> Option<Resume> {
    Some(match request.command.as_str() {
        "continue" => Resume::Continue,
        "next" => Resume::StepOver,
        "stepIn" => Resume::StepIn,
        "stepOut" => Resume::StepOut,
        "stepBack" => Resume::StepBack,
        "reverseContinue" => Resume::ReverseContinue,
        _ => return None,
    })
}

fn announce(reason: &Reason, tick: u64) {
    let (kind, detail) = match reason {
        Reason::Step => ("step", None),
        Reason::Breakpoint => ("breakpoint", None),
        Reason::BadCondition(cause) => ("breakpoint", Some(format!("the condition fails, since {cause}"))),
        Reason::Write(write) => {
            ("data breakpoint", Some(format!("{} has gone from {} to {}", write.field, write.old, write.new)))
        }
        Reason::Beginning => ("entry", Some("this is as far back as is kept".to_owned())),
        Reason::Break => ("pause", Some("the run has ended; go back, or continue to leave".to_owned())),
        _ => ("pause", None),
    };
    let description = format!("Tick {tick}: {}", detail.as_deref().unwrap_or(kind));
    if detail.is_some() {
        protocol::send_event(
            "output",
            json!({ "category": "console", "output": format!("{description}\n") }),
        );
    }
    let body =
        json!({ "reason": kind, "description": description, "threadId": THREAD, "allThreadsStopped": true });
    protocol::send_event("stopped", body);
}

/// Puts one of the game's messages in the editor's console.
pub(super) fn show(message: Message) {
    match message.kind {
        MessageKind::Log | MessageKind::Event => _ = output::print_line(&message.text),
        _ => output::note_lines(message),
    }
}

impl Inspector {
    pub(super) fn new(setup: SharedSetup, requests: Receiver<Request>) -> Self {
        Self { setup, requests, containers: Vec::new() }
    }

    pub(super) fn changed_breakpoints(&mut self) -> Option<Breakpoints> {
        self.setup.lock().changed_breakpoints()
    }

    fn go_on(&mut self, stop: &mut Stop) {
        self.containers.clear();
        if let Some(breakpoints) = self.changed_breakpoints() {
            stop.set_breakpoints(breakpoints);
        }
    }

    fn inspect(&mut self, stop: &mut Stop, request: &Request) -> Result<Value> {
        // Frames are numbered from 1, since some editors take 0 for none.
        let frame = request.number("frameId").and_then(|id| id.checked_sub(1));
        let text =
            |name: &str| request.arguments[name].as_str().with_context(|| format!("`{name}` is missing"));
        Ok(match request.command.as_str() {
            "stackTrace" => self.stack_trace(stop, request),
            "scopes" => self.scopes(stop, frame.context("`frameId` is missing")?),
            "variables" => {
                let variables = self.open(stop, request)?.into_iter().map(|variable| {
                    json!({ "name": variable.name, "value": variable.text, "variablesReference": self.offer_value(&variable) })
                });
                json!({ "variables": variables.collect::<Vec<_>>() })
            }
            "evaluate" => {
                let value = stop.evaluate(text("expression")?, frame).map_err(|cause| anyhow!(cause))?;
                json!({ "result": value.text, "variablesReference": self.offer_value(&value) })
            }
            "dataBreakpointInfo" => match self.field_named(stop, request, text("name")?) {
                Ok(field) => {
                    json!({ "dataId": field, "description": field, "accessTypes": ["write"], "canPersist": true })
                }
                Err(error) => json!({ "dataId": null, "description": format!("{error:#}") }),
            },
            "pause" => json!({}),
            other => bail!("`{other}` is not supported"),
        })
    }

    fn stack_trace(&mut self, stop: &Stop, request: &Request) -> Value {
        let (stack, sources) = (stop.stack(), &mut self.setup.lock().sources);
        let levels = request.number("levels").filter(|&levels| levels > 0).unwrap_or(usize::MAX);
        let wanted = stack.iter().zip(1..).skip(request.number("startFrame").unwrap_or(0)).take(levels);
        let frames = wanted.map(|(frame, id)| {
            let mut described = json!({ "id": id, "line": 0, "column": 0 });
            let mut name = frame.name.clone();
            let place = frame.source.as_ref();
            match place.and_then(|([package, class], line)| Some((sources.describe(package, class)?, *line)))
            {
                Some((source, line)) => {
                    described = json!({ "id": id, "source": source, "line": line, "column": 1 })
                }
                None => name.extend(frame.offset.map(|offset| format!(" at {offset:#06x}"))),
            }
            name.extend(frame.actor.iter().map(|actor| format!(", on {actor}")));
            described["name"] = name.into();
            described
        });
        json!({ "stackFrames": frames.collect::<Vec<_>>(), "totalFrames": stack.len() })
    }

    fn scopes(&mut self, stop: &mut Stop, frame: usize) -> Value {
        let this = stop.this(frame).map(|this| ("self", Container::Value(this)));
        let scopes = [("Locals", Container::Locals(frame))]
            .into_iter()
            .chain(this)
            .chain([("Actors", Container::Actors)]);
        let scopes = scopes.map(|(name, container)| {
            json!({ "name": name, "expensive": matches!(container, Container::Actors), "variablesReference": self.offer(container) })
        });
        json!({ "scopes": scopes.collect::<Vec<_>>() })
    }

    /// The `Actor.Field` of a variable in a container, or of an expression that is such a path.
    fn field_named(&self, stop: &mut Stop, request: &Request, name: &str) -> Result<String> {
        if request.number("variablesReference").unwrap_or(0) == 0 {
            stop.evaluate(name, None).map_err(|cause| anyhow!(cause))?;
            return field_path(name);
        }
        let variable = self.open(stop, request)?.into_iter().find(|variable| variable.name == name);
        variable.and_then(|variable| variable.field).context("only an actor's fields can have a breakpoint")
    }

    fn open(&self, stop: &mut Stop, request: &Request) -> Result<Vec<Variable>> {
        let index = request.number("variablesReference").unwrap_or(0).wrapping_sub(1);
        ensure!(index < self.containers.len(), "the game has gone on since that value was shown");
        Ok(match &self.containers[index] {
            Container::Locals(frame) => stop.locals(*frame),
            Container::Actors => stop.actors(),
            Container::Value(value) => stop.children(value),
        })
    }

    fn offer(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    /// Returns 0 for a value that has nothing inside.
    fn offer_value(&mut self, value: &Variable) -> usize {
        if value.is_compound() { self.offer(Container::Value(value.clone())) } else { 0 }
    }
}
