//! The expressions of `--until`, of breakpoints' conditions and of a debugger's watches. See docs/debugging.md.
//!
//! They only read variables and compare them, so that working one out runs no script.

use std::cmp::Ordering;
use std::str::FromStr;

use wandwork_script::{Peek, ScriptCall};

use super::watch::{actors_named, state_text};
use crate::engine::Engine;

/// An expression may have this many tokens, which also bounds how deep it nests.
const MAX_TOKENS: usize = 256;
const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// A test of the game's state, such as `Player.Health < 50 && map == Castle`.
#[derive(Clone, Debug)]
pub struct Condition(Node);

#[derive(Clone, Debug)]
enum Node {
    Literal(String),
    /// A first name, and the members and elements that follow it.
    Path(String, Vec<String>),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
    Compare(Box<[Node; 2]>, &'static [Ordering]),
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Script(Peek),
    Text(String),
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut tokens = tokens(text)?;
        tokens.reverse();
        let node = joined(&mut tokens, "||")?;
        tokens.pop().map_or(Ok(Self(node)), |token| Err(format!("did not expect `{token}`")))
    }
}

fn tokens(mut text: &str) -> Result<Vec<&str>, String> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return Ok(tokens) };
        let is_in_word = |it: char| it.is_alphanumeric() || "_.[]-".contains(it);
        let length = match first {
            '"' | '\'' => 2 + text[1..].find(first).ok_or("a quote is not closed")?,
            _ if is_in_word(first) => text.find(|it| !is_in_word(it)).unwrap_or(text.len()),
            _ if ["&&", "||", "==", "!=", "<=", ">="].iter().any(|pair| text.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
        if tokens.len() > MAX_TOKENS {
            return Err("it is too long".to_owned());
        }
    }
}

/// Parses operands with `||` or with `&&` between them. The tokens are in reverse order.
fn joined(tokens: &mut Vec<&str>, mark: &str) -> Result<Node, String> {
    let mut operands = Vec::new();
    while operands.is_empty() || tokens.pop_if(|token| *token == mark).is_some() {
        operands.push(if mark == "||" { joined(tokens, "&&")? } else { comparison(tokens)? });
    }
    Ok(match operands.len() {
        1 => operands.remove(0),
        _ if mark == "||" => Node::Any(operands),
        _ => Node::All(operands),
    })
}

fn comparison(tokens: &mut Vec<&str>) -> Result<Node, String> {
    let left = operand(tokens)?;
    let mark = tokens.last().map(|&mark| if mark == "=" { "==" } else { mark });
    let Some((_, orders)) = COMPARISONS.iter().find(|(known, _)| Some(*known) == mark) else {
        return Ok(left);
    };
    tokens.pop();
    Ok(Node::Compare(Box::new([left, operand(tokens)?]), orders))
}

fn operand(tokens: &mut Vec<&str>) -> Result<Node, String> {
    match tokens.pop().ok_or("expected a value at the end")? {
        "!" => Ok(Node::Not(operand(tokens)?.into())),
        "(" => {
            let inner = joined(tokens, "||")?;
            tokens.pop_if(|token| *token == ")").map(|_| inner).ok_or("expected `)`".to_owned())
        }
        quoted if quoted.starts_with(['"', '\'']) => {
            Ok(Node::Literal(quoted[1..quoted.len() - 1].to_owned()))
        }
        number if number.parse::<f64>().is_ok_and(f64::is_finite) => Ok(Node::Literal(number.to_owned())),
        path if path.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
            let mut parts: Vec<_> = path.replace('[', ".[").split('.').map(str::to_owned).collect();
            Ok(Node::Path(parts.remove(0), parts))
        }
        other => Err(format!("expected a value, and found `{other}`")),
    }
}

impl Condition {
    /// Whether the condition holds. Within a call, it can name the call's variables and those of its object.
    pub(crate) fn holds(
        &self,
        engine: &mut Engine,
        call: Option<ScriptCall>,
        tick: u64,
    ) -> Result<bool, String> {
        Scope { engine, call, tick }.is_true(&self.0)
    }

    /// The expression's value. A class stands for all its actors, so there may be several values or none.
    pub(super) fn values(
        &self,
        engine: &mut Engine,
        call: Option<ScriptCall>,
        tick: u64,
    ) -> Result<Vec<Value>, String> {
        Scope { engine, call, tick }.values(&self.0)
    }

    /// The first name of each path that has a member, which outside a call must be an actor or a class.
    pub fn actors(&self) -> Vec<&str> {
        let (mut names, mut nodes) = (Vec::new(), vec![&self.0]);
        while let Some(node) = nodes.pop() {
            match node {
                Node::Path(first, parts) if !parts.is_empty() => names.push(first.as_str()),
                Node::Not(inner) => nodes.push(inner),
                Node::All(inner) | Node::Any(inner) => nodes.extend(inner),
                Node::Compare(sides, _) => nodes.extend(&**sides),
                Node::Path(..) | Node::Literal(_) => {}
            }
        }
        names
    }
}

struct Scope<'a> {
    engine: &'a mut Engine,
    call: Option<ScriptCall>,
    tick: u64,
}

impl Scope<'_> {
    fn is_true(&mut self, node: &Node) -> Result<bool, String> {
        match node {
            Node::Not(inner) => Ok(!self.is_true(inner)?),
            Node::All(inner) => inner.iter().try_fold(true, |all, node| Ok(all && self.is_true(node)?)),
            Node::Any(inner) => inner.iter().try_fold(false, |any, node| Ok(any || self.is_true(node)?)),
            Node::Compare(sides, orders) => {
                let (left, right) = (self.side(&sides[0])?, self.side(&sides[1])?);
                Ok(left.iter().any(|left| right.iter().any(|right| orders.contains(&compare(left, right)))))
            }
            Node::Literal(_) | Node::Path(..) => {
                let is_nothing =
                    |text: &String| ["", "0", "False", "None"].iter().any(|it| compare(text, it).is_eq());
                let values = self.values(node)?;
                Ok(!self.texts(values).iter().all(is_nothing))
            }
        }
    }

    /// One side of a comparison. There, a single word that is no variable stands for itself, as `PHYS_Falling` does.
    fn side(&mut self, node: &Node) -> Result<Vec<String>, String> {
        let values = match node {
            Node::Path(word, parts) if parts.is_empty() => {
                vec![self.variable(word).unwrap_or(Value::Text(word.clone()))]
            }
            _ => self.values(node)?,
        };
        Ok(self.texts(values))
    }

    /// Values as they are compared, in which an object goes by its own name.
    fn texts(&mut self, values: Vec<Value>) -> Vec<String> {
        let vm = &mut self.engine.level.vm;
        let text = |value| match value {
            Value::Text(text) => text,
            Value::Script(peek) => match peek.object().filter(|object| !object.is_none()) {
                Some(object) => vm.object_name(object),
                None => peek.text(vm),
            },
        };
        values.into_iter().map(text).collect()
    }

    fn values(&mut self, node: &Node) -> Result<Vec<Value>, String> {
        let (first, parts) = match node {
            Node::Literal(text) => return Ok(vec![Value::Text(text.clone())]),
            Node::Path(first, parts) => (first, parts),
            test => {
                return Ok(vec![Value::Text(if self.is_true(test)? { "True" } else { "False" }.to_owned())]);
            }
        };
        let mut values = match self.variable(first) {
            Some(value) => vec![value],
            None => {
                let actors = actors_named(self.engine, first).unwrap_or_default();
                actors.into_iter().map(|actor| Value::Script(Peek::of_object(actor))).collect()
            }
        };
        let mut path = first.clone();
        for part in parts {
            // As in script, a path through None leads nowhere, and is no error.
            values.retain(
                |value| !matches!(value, Value::Script(peek) if peek.object().is_some_and(|it| it.is_none())),
            );
            let members = values.iter().map(|value| self.member(value, part));
            values = members.collect::<Option<_>>().ok_or_else(|| format!("{path} has no {part}"))?;
            path += &format!("{}{part}", if part.starts_with('[') { "" } else { "." });
        }
        Ok(values)
    }

    fn member(&mut self, value: &Value, name: &str) -> Option<Value> {
        let Value::Script(peek) = value else { return None };
        let child = peek.child(self.engine, name).map(Value::Script);
        child.or_else(|| state_text(&self.engine.level.vm, peek.object()?, name).map(Value::Text))
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        let object = |object| Value::Script(Peek::of_object(object));
        // The player's pawn has a variable `Player` too, which is reached as `self.Player`.
        if name.eq_ignore_ascii_case("Player") && self.local(name).is_none() {
            return Some(object(self.engine.player.pawn));
        }
        let this = self.call.map(|call| object(call.this));
        let own = self.local(name).or_else(|| self.member(this.as_ref()?, name));
        own.or_else(|| match name.to_ascii_lowercase().as_str() {
            "self" => this,
            "tick" => Some(Value::Text(self.tick.to_string())),
            "map" => Some(Value::Text(self.engine.level.map.package.name().to_owned())),
            _ => None,
        })
    }

    fn local(&self, name: &str) -> Option<Value> {
        let locals = Peek::locals(&self.engine.level.vm, self.call.as_ref()?);
        locals
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, peek)| Value::Script(peek))
    }
}

/// Compares two values as numbers if both are, and otherwise as text of any case.
fn compare(left: &str, right: &str) -> Ordering {
    let numbers = left.parse::<f64>().ok().zip(right.parse::<f64>().ok());
    numbers
        .and_then(|(left, right)| left.partial_cmp(&right))
        .unwrap_or_else(|| left.to_lowercase().cmp(&right.to_lowercase()))
}
