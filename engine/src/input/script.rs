//! Input from a text file instead of a player.

use std::collections::VecDeque;

use wandwork_package::decode_text;
use wandwork_package::portable::Float;

use super::event::InputEvent;
use super::text::{first_word, parse_event};

/// Seconds by which an event may come early, so that a sum of rounded steps does not make it a tick late.
const TOLERANCE: f64 = 1e-5;

/// Events with their times, read from a file that has a line for each.
///
/// ```
/// use wandwork_engine::{InputEvent, InputScript};
///
/// let text = "0 press Up\n1.5 release Up\n2 mouse 30 0\n3 command Jump  # a comment";
/// let mut script = InputScript::parse("walk.txt", text.as_bytes())?;
/// assert_eq!(script.due(1.5).count(), 2);
/// assert_eq!(script.due(2.0).next(), Some(InputEvent::Mouse { dx: 30.0, dy: 0.0 }));
/// # Ok::<(), wandwork_engine::InputScriptError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputScript {
    /// The events in order of time. Events of the same time are in the file's order.
    events: VecDeque<(f64, InputEvent)>,
}

/// A line of an input file that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct InputScriptError {
    file: String,
    line: usize,
    cause: String,
}

impl InputScript {
    /// Reads UTF-8, Latin-1, or UTF-16 with a byte order mark. The lines need not be in order of time.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, InputScriptError> {
        let text = decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let lines = text.lines().map(without_comment).zip(1..);
        let parse = |(text, line)| {
            parse_line(text).map_err(|cause| InputScriptError { file: file_name.to_owned(), line, cause })
        };
        let mut events: Vec<_> =
            lines.filter(|(text, _)| !text.is_empty()).map(parse).collect::<Result<_, _>>()?;
        events.sort_by(|a, b| a.0.order(&b.0));
        Ok(Self { events: events.into() })
    }

    /// Takes out the events up to and including `time`, in seconds from the start.
    pub fn due(&mut self, time: f64) -> impl Iterator<Item = InputEvent> {
        std::iter::from_fn(move || Some(self.events.pop_front_if(|(at, _)| *at <= time + TOLERANCE)?.1))
    }

    /// Whether the script may go back in time, for which a game must [keep its history](crate::Game::keep_history).
    pub fn goes_back(&self) -> bool {
        self.events.iter().any(|(_, event)| event.goes_back())
    }

    /// The time of the last event that has not been taken out.
    pub fn end(&self) -> Option<f64> {
        self.events.back().map(|&(time, _)| time)
    }
}

/// A comment starts at a `#` that begins a word and is not between double quotes.
fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut previous) = (false, ' ');
    for (at, c) in line.char_indices() {
        is_quoted ^= c == '"';
        if c == '#' && previous.is_whitespace() && !is_quoted {
            return line[..at].trim();
        }
        previous = c;
    }
    line.trim()
}

fn parse_line(line: &str) -> Result<(f64, InputEvent), String> {
    let (time, event) = first_word(line);
    match time.parse::<f64>() {
        Ok(time) if time.is_finite() && time.is_sign_positive() => Ok((time, parse_event(event)?)),
        _ => Err(format!("a line starts with a time in seconds, 0 or more, but this has {time:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Key;

    fn events(bytes: &[u8]) -> Vec<InputEvent> {
        InputScript::parse("in.txt", bytes).unwrap().due(f64::MAX).collect()
    }

    fn command(text: &str) -> InputEvent {
        InputEvent::Command(text.into())
    }

    #[test]
    fn every_encoding_line_end_and_letter_case_is_read() {
        let text = "# walk\r\n\r\n0\tPRESS up\r\n 1 Mouse 30  -0.5 # turn\r\n2 command Say \"é #1\" a#b\r\n";
        let marked = format!("\u{feff}{text}");
        let encodings: [Vec<u8>; 6] = [
            text.into(),
            text.replace('\n', "").into(),
            marked.clone().into(),
            text.chars().map(|c| c as u8).collect(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let expected = [
            InputEvent::Press(Key::from_code(38)),
            InputEvent::Mouse { dx: 30.0, dy: -0.5 },
            command("Say \"é #1\" a#b"),
        ];
        for bytes in encodings {
            assert_eq!(events(&bytes), expected);
        }
    }

    #[test]
    fn staging_commands_stand_alone() {
        assert_eq!(
            events(b"0 Set Door.Tag Gate\n0 teleport Pawn0 1 2 3\n0 trigger Gate\n0 call Door.Open"),
            ["Set Door.Tag Gate", "teleport Pawn0 1 2 3", "trigger Gate", "call Door.Open"].map(command)
        );
    }

    #[test]
    fn events_come_once_and_in_order_of_time() {
        let mut script = InputScript::parse("in.txt", b"2 command c\n1 command a\n1 command b").unwrap();
        assert_eq!(script.end(), Some(2.0));
        assert_eq!(script.due(0.99).count(), 0);
        // A fiftieth rounds down as an `f32`, so fifty such steps fall just short of a second.
        assert_eq!(script.due(50.0 * f64::from(0.02_f32)).collect::<Vec<_>>(), ["a", "b"].map(command));
        assert_eq!(script.due(9.0).collect::<Vec<_>>(), [command("c")]);
        assert_eq!((script.due(9.0).count(), script.end()), (0, None));
    }

    #[test]
    fn errors_give_file_line_and_cause() {
        for (line, cause) in [
            ("press Up", "a line starts with a time"),
            ("-1 press Up", "a line starts with a time"),
            ("nan press Up", "a line starts with a time"),
            ("1", "expected press, release"),
            ("1 jump", "expected press, release"),
            ("1 press Upp", "no key is called \"Upp\""),
            ("1 release Up Down", "no key is called \"Up Down\""),
            ("1 mouse 3", "`mouse` takes two numbers"),
            ("1 mouse 3 inf", "`mouse` takes two numbers"),
            ("1 command", "`command` needs"),
        ] {
            let error = InputScript::parse("in.txt", format!("\n0 press W\n{line}").as_bytes()).unwrap_err();
            assert!(error.to_string().starts_with(&format!("in.txt:3: {cause}")), "{line}: {error}");
        }
    }
}
