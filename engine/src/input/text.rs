//! An event as a line of text, in input files and in replays alike.

use super::event::{InputEvent, Key};

/// Console commands that set up a situation, and need no `command` before them.
const STAGING_COMMANDS: [&str; 7] = ["set", "teleport", "trigger", "call", "summon", "rewind", "undo"];

/// Splits off the first word. Space at the end of the rest is kept, so that a replay gives back a command's exact text.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Prints the event as an input file or a replay has it. Parsing that text must give back the very same event.
impl std::fmt::Display for InputEvent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Press(key) => write!(formatter, "press {}", key.name()),
            Self::Release(key) => write!(formatter, "release {}", key.name()),
            Self::Mouse { dx, dy } => write!(formatter, "mouse {dx} {dy}"),
            Self::Typed(character) => write!(formatter, "type U+{:X}", u32::from(*character)),
            Self::Pointer { x, y } => write!(formatter, "pointer {x} {y}"),
            Self::NoPointer => write!(formatter, "pointer none"),
            Self::Screen { width, height } => write!(formatter, "screen {width} {height}"),
            Self::Command(line) => write!(formatter, "command {line}"),
        }
    }
}

pub(super) fn parse_event(text: &str) -> Result<InputEvent, String> {
    let (verb, rest) = first_word(text);
    let key = || {
        Key::from_name(rest).ok_or_else(|| {
            format!("no key is called {rest:?}; keys have the ini files' names, such as Up, W or LeftMouse")
        })
    };
    let pair = |wanted: &str| {
        let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
        let (x, y) = first_word(rest);
        number(x).zip(number(y)).ok_or_else(|| format!("`{}` takes {wanted}", verb.to_ascii_lowercase()))
    };
    match verb.to_ascii_lowercase().as_str() {
        "press" => key().map(InputEvent::Press),
        "release" => key().map(InputEvent::Release),
        "mouse" => pair("two numbers: right and down").map(|(dx, dy)| InputEvent::Mouse { dx, dy }),
        "pointer" if rest.eq_ignore_ascii_case("none") => Ok(InputEvent::NoPointer),
        "pointer" => pair("two numbers: pixels from the left and the top, or `none`")
            .map(|(x, y)| InputEvent::Pointer { x, y }),
        "screen" => pair("two numbers: width and height")
            .map(|(x, y)| InputEvent::Screen { width: x as u32, height: y as u32 }),
        "type" => {
            let code = rest
                .strip_prefix("U+")
                .and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
            let typed = code.or_else(|| rest.parse().ok());
            typed
                .map(InputEvent::Typed)
                .ok_or_else(|| "`type` takes one character, or its code such as U+20".into())
        }
        "command" if rest.is_empty() => Err("`command` needs a console command after it".into()),
        "command" => Ok(InputEvent::Command(rest.to_owned())),
        verb if STAGING_COMMANDS.contains(&verb) => Ok(InputEvent::Command(text.to_owned())),
        _ => Err(format!(
            "expected press, release, mouse, pointer, screen, type, command, {} after the time, but found {verb:?}",
            STAGING_COMMANDS.join(", ")
        )),
    }
}
