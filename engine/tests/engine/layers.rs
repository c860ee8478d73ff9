//! The shape of `engine/src`: imports run one way, and a signature says whether a call may run script.

use std::path::Path;

/// Every folder and file at the top of `engine/src`, lowest first. Each may name only those before it.
const LAYERS: &[&str] = &[
    "error",
    "hasher",
    "ini",
    "math",
    "arena",
    "options",
    "input",
    "components",
    "level",
    "state",
    "engine",
    "profiler",
    "actions",
    "canvas",
    "systems",
    "scheduler",
    "extract",
    "scenery",
    "debug",
    "persistence",
    "console",
    "natives",
    "host",
    "history",
    "game",
    "game_settings",
    "replay",
    "viewer",
    "doctor",
    "commandlet",
];

const MOST_FILES_WITH_IMPL_ENGINE: usize = 3;

/// The layers that may not name `Engine`, and so cannot run script.
const WITHOUT_ENGINE: [&str; 3] = ["components", "level", "state"];

/// The paths of the files that make a frame start with one of these. Such a file may change only the render cache.
const FRAME_MAKERS: [&str; 2] = ["extract/", "state/render_cache.rs"];

/// The types that hold the simulation, which a frame may only read.
const SIMULATION: [&str; 3] = ["Engine", "LevelState", "Vm"];

/// The VM's functions that run script. A bare `Vm` is a host too, so the compiler would let `level.vm` be given to them.
const SCRIPT_RUNNERS: [&str; 4] = ["call", "call_with_text", "goto_state", "run_state_code"];

/// A commandlet has no level, and so runs on a bare `Vm`.
const RUNS_ON_A_BARE_VM: &str = "commandlet";

/// A file's path below `engine/src`, with `/` between its parts, and its text.
type Source = (String, String);

/// Splits Rust into words and single marks. Comments, strings and characters are left out.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let through = |start: usize, end: &str| {
            text[start..].find(end).map_or(text.len(), |found| start + found + end.len())
        };
        let length = if text.starts_with("//") {
            through(2, "\n")
        } else if text.starts_with("r#\"") {
            through(3, "\"#")
        } else if text.starts_with("r\"") {
            through(2, "\"")
        } else if first == '"' {
            string_length(text)
        } else if text.starts_with("'\\") {
            through(3, "'")
        } else if text.starts_with("'\"'") {
            3
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            let word = text.find(|character| !is_in_word(character)).unwrap_or(text.len());
            let length = if text.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
            tokens.push(&text[..length]);
            length
        };
        text = &text[length..];
    }
    tokens
}

/// The length of the string literal with which `text` starts.
fn string_length(text: &str) -> usize {
    let mut end = 1;
    while text.as_bytes()[end] != b'"' {
        end += if text.as_bytes()[end] == b'\\' { 2 } else { 1 };
    }
    end + 1
}

/// The first name of each path that starts here: `a` for `a::b`, and both `a` and `c` for `{a::b, c}`.
fn first_names<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    if tokens[0] != "{" {
        return vec![tokens[0]];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for pair in tokens.windows(2) {
        match pair[0] {
            "{" => depth += 1,
            "}" if depth == 1 => break,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(pair[0], "{" | ",") && pair[1] != "}" {
            names.push(pair[1]);
        }
    }
    names
}

/// What a file names at the crate's root, by `crate::` or by enough of `super::`.
fn names_at_root<'a>(path: &str, tokens: &[&'a str]) -> Vec<&'a str> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let up_to_root = ["super", "::"].repeat(depth);
    // Within an inline module of tests, `super` is the file itself.
    let tests = tokens.windows(3).position(|three| three == ["mod", "tests", "{"]).unwrap_or(tokens.len());
    let mut names = Vec::new();
    for start in 0..tokens.len() {
        if let Some(rest) = tokens[start..].strip_prefix(&["crate", "::"]) {
            names.extend(first_names(rest));
        } else if start < tests
            && let Some(rest) = tokens[start..].strip_prefix(&up_to_root[..])
        {
            names.extend(first_names(rest));
        }
    }
    names
}

/// The layer that a name at the root stands for. The root's `pub use` lines say where its other names are from.
fn layer_of<'a>(name: &'a str, root: &[&'a str]) -> &'a str {
    let exports = root.split(|&token| token == ";").filter_map(|line| line.strip_prefix(&["pub", "use"]));
    let mut exporters = exports.filter(|export| export.contains(&name));
    exporters.next().map_or(name, |export| export[0])
}

fn has_impl_engine(tokens: &[&str]) -> bool {
    let headers = tokens.split(|&token| token == "{");
    headers
        .filter(|header| header.contains(&"impl"))
        .any(|header| matches!(header, [.., "impl" | "for" | ">" | "::", "Engine"]))
}

/// Every way in which these files break the rules.
fn faults(sources: &[Source]) -> Vec<String> {
    let rank = |layer: &str| LAYERS.iter().position(|&known| known == layer);
    let root = tokens(&sources.iter().find(|(path, _)| path == "lib.rs").unwrap().1);
    let (mut faults, mut with_impl) = (Vec::new(), Vec::new());
    for (path, text) in sources.iter().filter(|(path, _)| path != "lib.rs") {
        let layer = path.split(['/', '.']).next().unwrap();
        let tokens = tokens(text);
        if rank(layer).is_none() {
            faults.push(format!("{path} is in no layer"));
            continue;
        }
        for name in names_at_root(path, &tokens) {
            let named = layer_of(name, &root);
            if name == "*" || rank(named) > rank(layer) {
                faults.push(format!("{path} names {named}, which is above it"));
            }
        }
        if WITHOUT_ENGINE.contains(&layer) && tokens.contains(&"Engine") {
            faults.push(format!("{path} names Engine"));
        }
        if FRAME_MAKERS.iter().any(|start| path.starts_with(start)) {
            for name in SIMULATION {
                if tokens.windows(2).any(|pair| pair == ["mut", name]) {
                    faults.push(format!("{path} makes frames and names &mut {name}"));
                }
            }
        }
        for window in tokens.windows(5) {
            if let [before, function, "(", host, after] = *window
                && SCRIPT_RUNNERS.contains(&function)
                && !matches!(before, "." | "fn")
                && layer != RUNS_ON_A_BARE_VM
                && !matches!((layer, host, after), (_, "engine", ",") | ("engine", "self", ","))
            {
                faults.push(format!("{path} gives {function} a host that is not the engine"));
            }
        }
        if has_impl_engine(&tokens) {
            with_impl.push(path.as_str());
        }
    }
    if with_impl.len() > MOST_FILES_WITH_IMPL_ENGINE {
        faults.push(format!("impl Engine stands in {}", with_impl.join(", ")));
    }
    faults
}

fn read_sources(folder: &Path, prefix: &str, sources: &mut Vec<Source>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}{}", path.file_name().unwrap().to_string_lossy());
        if path.is_dir() {
            read_sources(&path, &format!("{name}/"), sources);
        } else if name.ends_with(".rs") {
            sources.push((name, std::fs::read_to_string(&path).unwrap()));
        }
    }
}

#[test]
fn the_engine_keeps_to_its_layers() {
    let mut sources = Vec::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut sources);
    assert_eq!(faults(&sources), [""; 0]);
    for layer in LAYERS {
        let is_there = sources.iter().any(|(path, _)| path.split(['/', '.']).next() == Some(layer));
        assert!(is_there, "the layer {layer} has no file");
    }
}

#[test]
fn each_breach_of_the_layers_is_found() {
    let sample = [
        ("lib.rs", "mod game; pub use game::{Game, Report};"),
        ("game.rs", "use crate::{engine::Engine, level}; impl Engine {}"),
        ("engine.rs", "impl Engine { fn run(&mut self) { call(self, a, b, ()); } }"),
        ("host.rs", "impl Host for Engine {}"),
        ("components/quiet.rs", "// crate::game\nconst A: &str = \"\\\" Engine\"; use super::other;"),
        ("level/mod.rs", "use super::systems; fn f(engine: &Engine) {}"),
        ("actions/spawn.rs", "use crate::{level::{a, b}, Report}; impl Engine {}"),
        ("systems/timers.rs", "fn f() { crate::natives::g(); call(&mut level.vm, a, b, ()); }"),
        ("extract/lights.rs", "struct A<'a>(&'a mut Engine); fn f(a: &mut LevelState, b: &Vm) {}"),
        ("stray.rs", ""),
    ];
    assert_eq!(
        faults(&sample.map(|(path, text)| (path.to_owned(), text.to_owned()))),
        [
            "level/mod.rs names systems, which is above it",
            "level/mod.rs names Engine",
            "actions/spawn.rs names game, which is above it",
            "systems/timers.rs names natives, which is above it",
            "systems/timers.rs gives call a host that is not the engine",
            "extract/lights.rs makes frames and names &mut Engine",
            "extract/lights.rs makes frames and names &mut LevelState",
            "stray.rs is in no layer",
            "impl Engine stands in game.rs, engine.rs, host.rs, actions/spawn.rs",
        ]
    );
}
