//! `wandwork debug`, driven through its protocol as an editor would.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::desktop::{Display, Running};
use crate::support::{Desk, column, row};
use crate::writes::{FLAGS, MEDDLER, desk_with_meddlers, line_of};

struct Editor {
    adapter: Running,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    events: VecDeque<Value>,
    /// The text of all `output` events so far.
    console: String,
    sent: u64,
}

impl Editor {
    fn new(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut editor = Self {
            adapter: Running(child),
            input,
            output,
            events: VecDeque::new(),
            console: String::new(),
            sent: 0,
        };
        assert_eq!(editor.ask("initialize", json!({ "adapterID": "wandwork" }))["supportsStepBack"], true);
        editor
    }

    fn launch(command: Command, flags: &str, mut configuration: Value) -> Self {
        let mut editor = Self::new(command);
        configuration["game"] = "demo".into();
        configuration["args"] = flags.split(' ').collect();
        editor.ask("launch", configuration);
        editor.event("initialized");
        editor
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "it has ended: {}", self.console);
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["event"] == "output" {
            self.console += message["body"]["output"].as_str().unwrap();
        } else if message["type"] == "event" {
            self.events.push_back(message.clone());
        }
        message
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.sent += 1;
        let text = json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments })
            .to_string();
        write!(self.input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
        let sent = self.sent;
        std::iter::repeat_with(|| self.receive()).find(|message| message["request_seq"] == sent).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        while self.events.is_empty() {
            self.receive();
        }
        let mut event = self.events.pop_front().unwrap();
        assert_eq!(event["event"], name, "{event}: {}", self.console);
        event["body"].take()
    }

    fn break_at(&mut self, desk: &Desk, breakpoints: Value) -> Value {
        let source = json!({ "path": desk.path("Trouble/Classes/Meddler.uc") });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"]
            .take()
    }

    fn stack(&mut self) -> Value {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].take()
    }

    /// Sends a request that sets the game going, and checks why and on which line of the meddler it stops.
    #[track_caller]
    fn expect(&mut self, command: &str, reason: &str, words: &str) {
        self.ask(command, json!({ "threadId": 1 }));
        let stop = self.event("stopped");
        let top = self.stack()[0].take();
        assert_eq!(
            (&stop["reason"], &top["line"]),
            (&json!(reason), &json!(line_of(MEDDLER, words))),
            "{top}"
        );
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> Value {
        self.ask("evaluate", json!({ "expression": expression, "frameId": 1 }))["result"].take()
    }

    fn open(&mut self, container: &Value) -> Value {
        self.ask("variables", json!({ "variablesReference": container["variablesReference"] }))["variables"]
            .take()
    }

    fn run_to_end(&mut self) {
        self.ask("continue", json!({}));
        assert!(self.event("stopped")["description"].as_str().unwrap().contains("the run has ended"));
    }

    #[track_caller]
    fn leave(mut self) -> String {
        self.ask("continue", json!({}));
        assert_eq!(self.event("exited")["exitCode"], 0, "{}", self.console);
        self.event("terminated");
        self.ask("disconnect", json!({}));
        assert!(self.adapter.0.wait().unwrap().success());
        self.console
    }
}

#[test]
fn an_editor_stops_inspects_steps_and_goes_back_and_the_hash_is_unchanged() {
    let desk = desk_with_meddlers();
    let flags = format!("{FLAGS} --seconds 8");
    let mut editor = Editor::launch(desk.command("debug"), &flags, json!({}));
    let placed =
        editor.break_at(&desk, json!([{ "line": line_of(MEDDLER, "// A comment") }, { "line": 999 }]));
    assert_eq!(column(&placed, "verified"), [true, false]);
    editor.expect("configurationDone", "breakpoint", "Left = Twice");

    let stack = editor.stack();
    let names = [
        "Trouble.Meddler.Meddle, on Meddler3",
        "Trouble.Meddler.Tick, on Meddler3",
        "tick_events, on Meddler3",
    ];
    assert_eq!(column(&stack, "name"), names);
    assert_eq!(stack[1]["line"], line_of(MEDDLER, "Meddle(Hero"));
    assert!(stack[0]["source"]["path"].as_str().unwrap().ends_with("Meddler.uc"));
    let scopes = editor.ask("scopes", json!({ "frameId": 1 }))["scopes"].take();
    let [locals, fields, actors] = ["Locals", "self", "Actors"].map(|name| editor.open(row(&scopes, name)));
    assert_eq!([&row(&locals, "Amount")["value"], &row(&locals, "Left")["value"]], ["7", "0"]);
    assert_eq!([&row(&fields, "Ticks")["value"], &row(&fields, "State")["value"]], ["40", "Lurking"]);
    assert_eq!(row(&editor.open(row(&actors, "Meddler1")), "bGuilty")["value"], "False");
    let victim = row(&locals, "Victim");
    let arguments = json!({ "variablesReference": victim["variablesReference"], "name": "Health" });
    let health = editor.ask("dataBreakpointInfo", arguments)["dataId"].take();

    editor.break_at(&desk, json!([]));
    editor.expect("stepIn", "step", "return 2 * N");
    editor.expect("stepOut", "step", "Victim.Health");
    assert_eq!([editor.value("Left"), editor.value("Victim.Health")], ["14", "100"]);
    editor.expect("next", "step", "Log(");
    assert_eq!(editor.value("Victim.Health"), "14");
    editor.expect("stepBack", "step", "Victim.Health");
    assert_eq!(editor.value("Victim.Health"), "100");
    editor.expect("stepBack", "step", "Left = Twice");

    editor.ask("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": health }] }));
    editor.expect("continue", "data breakpoint", "Victim.Health");
    editor.run_to_end();
    editor.expect("reverseContinue", "data breakpoint", "Victim.Health");
    assert_eq!([editor.value("tick"), editor.value("self == Meddler3")], ["40", "True"]);
    editor.run_to_end();

    let console = editor.leave();
    let hash = desk.json(&format!("simulate demo {flags}"))["state_hash"].take();
    assert!(console.contains(&format!("state_hash {}", hash.as_str().unwrap())), "{console}");
    assert_eq!(console.matches("meddled").count(), 1, "{console}");
}

#[test]
fn conditions_and_state_code_work_on_a_replay_whose_hashes_are_checked() {
    let desk = desk_with_meddlers();
    desk.text(&format!("simulate demo {FLAGS} --seconds 2 --record run.replay"));
    let mut editor =
        Editor::launch(desk.command("debug"), "--package Trouble.u --replay run.replay", json!({}));
    let breakpoints = json!([
        { "line": line_of(MEDDLER, "Ticks++"), "condition": "Ticks == 9 && Name == Meddler2" },
        { "line": line_of(MEDDLER, "Twice(1)"), "condition": "bGuilty" },
        { "line": line_of(MEDDLER, "Log("), "condition": "Ticks ==" },
    ]);
    assert_eq!(column(&editor.break_at(&desk, breakpoints), "verified"), [true, true, false]);
    editor.expect("configurationDone", "breakpoint", "Ticks++");
    assert_eq!([editor.value("tick"), editor.value("Name")], ["10", "Meddler2"]);
    editor.expect("continue", "breakpoint", "Twice(1)");
    assert_eq!(editor.stack()[0]["name"], "Trouble.Meddler.Lurking, on Meddler3");
    editor.expect("reverseContinue", "breakpoint", "Ticks++");
    editor.break_at(&desk, json!([]));
    editor.run_to_end();
    assert!(!editor.leave().contains("not checked"));
}

#[test]
fn a_class_with_no_true_file_is_shown_from_its_package() {
    let desk = desk_with_meddlers();
    desk.write("Trouble/Classes/Meddler.uc", format!("// One more line.\n{MEDDLER}"));
    let configuration = json!({ "writes": ["Player.Health"] });
    let mut editor = Editor::launch(desk.command("debug"), &format!("{FLAGS} --seconds 1"), configuration);
    let refused = editor.break_at(&desk, json!([{ "line": 9 }]));
    assert!(refused[0]["message"].as_str().unwrap().contains("compile it again"), "{refused}");
    editor.expect("configurationDone", "data breakpoint", "Victim.Health");
    let source = editor.stack()[0]["source"].take();
    let text =
        editor.ask("source", json!({ "sourceReference": source["sourceReference"] }))["content"].take();
    assert!(text.as_str().unwrap().lines().eq(MEDDLER.lines()));
    editor.ask(
        "setBreakpoints",
        json!({ "source": source, "breakpoints": [{ "line": line_of(MEDDLER, "Log(") }] }),
    );
    editor.expect("continue", "breakpoint", "Log(");
    editor.ask("disconnect", json!({}));
    assert!(editor.adapter.0.wait().unwrap().success());
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let desk = Desk::new();
    let mut editor = Editor::new(desk.command("debug"));
    for (command, arguments, cause) in [
        ("stackTrace", json!({}), "no game"),
        ("launch", json!({}), "missing field `game`"),
        ("launch", json!({ "game": "nowhere" }), "nowhere"),
        ("launch", json!({ "game": "demo", "args": ["--mop"] }), "--mop"),
        ("attach", json!({}), "not supported"),
    ] {
        let response = editor.request(command, arguments);
        assert!(response["message"].as_str().is_some_and(|message| message.contains(cause)), "{response}");
    }
    writeln!(editor.input, "hello").unwrap();
    assert_eq!(editor.adapter.0.wait().unwrap().code(), Some(1));
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_game_in_a_window_can_be_paused_and_taken_back() {
    let (desk, display) = (desk_with_meddlers(), Display::start());
    let mut command = desk.command("debug");
    command.env("DISPLAY", &display.name);
    let mut editor = Editor::launch(command, FLAGS, json!({ "window": true, "writes": ["Player.Health"] }));
    editor.expect("configurationDone", "data breakpoint", "Victim.Health");
    editor.ask("continue", json!({}));
    editor.ask("pause", json!({}));
    assert_eq!(editor.event("stopped")["reason"], "pause");
    editor.expect("reverseContinue", "data breakpoint", "Victim.Health");
    editor.ask("disconnect", json!({}));
    assert!(editor.adapter.0.wait().unwrap().success());
}
