//! The messages of the Debug Adapter Protocol: JSON, each after a header that gives its length.

use std::io::{BufRead, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const MAX_MESSAGE_BYTES: u64 = 16 << 20;
const MAX_HEADER_BYTES: u64 = 1024;
/// A game is one thread, which has this number.
pub(super) const THREAD: u64 = 1;

#[derive(Deserialize)]
pub(super) struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl Request {
    /// Reads the next request, or `None` at the end of the input.
    pub(super) fn read(input: &mut impl BufRead) -> Result<Option<Self>> {
        let mut length = None;
        loop {
            let mut line = String::new();
            if input.take(MAX_HEADER_BYTES).read_line(&mut line)? == 0 {
                return Ok(None);
            }
            match line.trim().split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                    length = Some(value.trim().parse::<u64>().context("Content-Length is no number")?);
                }
                Some(_) => {}
                None if line.trim().is_empty() && length.is_some() => break,
                None => ensure!(line.trim().is_empty(), "expected a header, and found `{}`", line.trim()),
            }
        }
        let length = length.filter(|&length| length <= MAX_MESSAGE_BYTES).context("a message is too long")?;
        let mut body = Vec::new();
        input.take(length).read_to_end(&mut body)?;
        Ok(Some(serde_json::from_slice(&body).context("a message is no request")?))
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.arguments).with_context(|| format!("the arguments of `{}`", self.command))
    }

    pub(super) fn number(&self, name: &str) -> Option<usize> {
        self.arguments[name].as_u64().map(|number| number as usize)
    }

    pub(super) fn answer(&self, body: Result<Value>) {
        let mut response = json!({ "type": "response", "request_seq": self.seq, "command": self.command, "success": body.is_ok() });
        match body {
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = format!("{error:#}").into(),
        }
        send(response);
    }
}

pub(super) fn send_event(event: &str, body: Value) {
    send(json!({ "type": "event", "event": event, "body": body }));
}

/// An editor that has gone is noticed by the end of the input, so a failure to write is ignored.
fn send(mut message: Value) {
    static SENT: AtomicU64 = AtomicU64::new(0);
    let mut out = std::io::stdout().lock();
    message["seq"] = (SENT.fetch_add(1, Ordering::Relaxed) + 1).into();
    let text = message.to_string();
    _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}
