//! Finds the source line of each statement of bytecode.
//!
//! A package stores no table of lines, only where each function's code starts in its class's text. But every statement
//! of source compiles to a fixed run of statements of bytecode. So the text is skimmed for that run, with no names or
//! types resolved, and is laid beside the bytecode. Text that does not fit, being stale or stripped, gives no lines.

use wandwork_package::{ObjectRef, Package};

use crate::{Definition, DefinitionKind, Expr, Struct};

/// Source that nests statements deeper than this gives no lines.
const MAX_NESTING: usize = 200;

/// Where a statement of bytecode comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The statement's offset in the bytecode.
    pub offset: u32,
    /// The line of the class's text, counted from 1.
    pub number: u32,
    /// Whether the statement was written, and is not one that the compiler adds, such as the jump that closes a loop.
    pub is_written: bool,
}

fn definition(package: &Package, reference: ObjectRef) -> Option<Definition> {
    let (export, kind) = (reference.export()?, DefinitionKind::of(package.class_name(reference))?);
    let flags = package.exports().get(export)?.flags;
    package.decode(export, |reader| Definition::read_export(kind, flags, reader)).ok()
}

/// The class that a function or a state belongs to. A class belongs to itself.
pub fn class_of(package: &Package, scope: ObjectRef) -> Option<ObjectRef> {
    let is_class =
        |object: &ObjectRef| DefinitionKind::of(package.class_name(*object)) == Some(DefinitionKind::Class);
    std::iter::once(scope).chain(package.enclosing(scope)).find(is_class)
}

/// The stored source text of the class that a definition belongs to.
pub fn source_text(package: &Package, scope: ObjectRef) -> Option<String> {
    let buffer = definition(package, class_of(package, scope)?)?.body()?.source;
    if let Definition::TextBuffer(buffer) = definition(package, buffer)? { Some(buffer.text) } else { None }
}

/// The line of each statement of a function or of a state's code, given its class's text.
pub fn lines_of(package: &Package, scope: ObjectRef, text: &str) -> Option<Vec<Line>> {
    let definition = definition(package, scope)?;
    let body = definition.body()?;
    // The original compiler counts characters, and ours counts bytes.
    let position = usize::try_from(body.text_position).ok()?;
    let starts = [text.char_indices().nth(position).map(|(at, _)| at), Some(position)];
    starts.into_iter().flatten().find_map(|start| align(body, text, start))
}

fn align(body: &Struct, text: &str, start: usize) -> Option<Vec<Line>> {
    let line = 1 + text.get(..start)?.matches('\n').count() as u32;
    if i64::from(line) != i64::from(body.line) {
        return None;
    }
    let mut skimmer = Skimmer { tokens: Tokens { rest: &text[start..], line }, found: Vec::new() };
    let closing_line = skimmer.block(0)?;
    let (mut expected, mut number) = (skimmer.found.into_iter().peekable(), line);
    let mut lines = Vec::new();
    for statement in body.script.statements() {
        let mut is_written = false;
        match (Kind::of(&statement.expr), expected.peek().copied()) {
            (None, _) => {}
            (Some(Kind::Return | Kind::Stop), None) => number = closing_line,
            (Some(kind), Some((wanted, line))) if kind == wanted => {
                expected.next();
                is_written = line.is_some();
                number = line.unwrap_or(number);
            }
            _ => return None,
        }
        lines.push(Line { offset: statement.offset, number, is_written });
    }
    expected.next().is_none().then_some(lines)
}

/// The kinds of statement that can be told apart both in text and in bytecode.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Branch,
    Jump,
    Switch,
    Case,
    Iterator,
    Return,
    Stop,
    Assert,
    Effect,
}

impl Kind {
    /// Returns `None` for the bookkeeping that compilers add in slightly different places.
    fn of(expr: &Expr) -> Option<Self> {
        Some(match expr {
            Expr::JumpIfNot(..) => Self::Branch,
            Expr::Jump(_) | Expr::GotoLabel(_) => Self::Jump,
            Expr::Switch(..) => Self::Switch,
            Expr::Case(..) => Self::Case,
            Expr::Iterator(..) => Self::Iterator,
            Expr::Return(_) | Expr::BareReturn => Self::Return,
            Expr::Stop => Self::Stop,
            Expr::Assert(..) => Self::Assert,
            Expr::DefaultCase | Expr::IteratorNext | Expr::IteratorPop | Expr::Nothing => return None,
            Expr::LabelTable(_) | Expr::Prologue(_) | Expr::OldEnd => return None,
            _ => Self::Effect,
        })
    }
}

/// Splits source into words, quoted literals and single marks, each with its line.
#[derive(Clone, Copy)]
struct Tokens<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (&'a str, u32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (rest, first) = (self.rest, self.rest.chars().next()?);
            let (length, is_token) = match first {
                '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
                '/' if rest.starts_with("/*") => (comment_length(rest), false),
                '"' | '\'' => (quoted_length(rest, first), true),
                _ if first.is_whitespace() => (first.len_utf8(), false),
                _ => {
                    let word = rest.find(|next: char| !next.is_alphanumeric() && next != '_');
                    (word.unwrap_or(rest.len()).max(first.len_utf8()), true)
                }
            };
            let (token, line) = (&rest[..length], self.line);
            self.line += token.matches('\n').count() as u32;
            self.rest = &rest[length..];
            if is_token {
                return Some((token, line));
            }
        }
    }
}

/// The length of the block comment that starts a text. Such comments nest.
fn comment_length(text: &str) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 2, 1);
    while depth > 0 && at < bytes.len() {
        let (change, length) = match bytes[at..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        depth += change;
        at += length;
    }
    at
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = true;
    let closes = |character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        character == '\n' || character == quote && !was_escaped
    };
    text.find(closes).map_or(text.len(), |at| at + 1)
}

/// Lists the statements of bytecode that a body of source compiles to. Each method returns `None` if the text is not code.
struct Skimmer<'a> {
    tokens: Tokens<'a>,
    /// Each statement's kind, and its line unless the compiler adds it.
    found: Vec<(Kind, Option<u32>)>,
}

impl Skimmer<'_> {
    /// Takes the next token if it is this one, and returns its line.
    fn take(&mut self, wanted: &str) -> Option<u32> {
        let mut ahead = self.tokens;
        let (_, line) = ahead.next().filter(|(token, _)| token.eq_ignore_ascii_case(wanted))?;
        self.tokens = ahead;
        Some(line)
    }

    /// Skips up to and over a mark that is outside any brackets. Returns the line of the first token that is skipped.
    fn skip_through(&mut self, end: &str) -> Option<u32> {
        let (mut depth, first) = (0, self.tokens.clone().next()?.1);
        loop {
            match self.tokens.next()?.0 {
                token if token == end && depth == 0 => return Some(first),
                "(" => depth += 1,
                ")" => depth -= 1,
                "{" | "}" => return None,
                _ => {}
            }
        }
    }

    fn condition(&mut self, kind: Kind, line: u32) -> Option<()> {
        self.found.push((kind, Some(line)));
        self.take("(")?;
        self.skip_through(")").map(drop)
    }

    /// Skims statements up to a closing brace, and returns that brace's line.
    fn block(&mut self, depth: usize) -> Option<u32> {
        loop {
            if let Some(line) = self.take("}") {
                return Some(line);
            }
            self.statement(depth)?;
        }
    }

    fn statement(&mut self, depth: usize) -> Option<()> {
        let (before, inner) = (self.tokens, Some(depth + 1).filter(|&inner| inner < MAX_NESTING)?);
        let (word, line) = self.tokens.next()?;
        let kind = match word.to_ascii_lowercase().as_str() {
            ";" => return Some(()),
            "{" => return self.block(inner).map(drop),
            _ if self.take(":").is_some() => return Some(()),
            "local" => return self.skip_through(";").map(drop),
            "if" => return self.branches(line, inner),
            "for" => return self.for_loop(inner),
            "while" => {
                self.condition(Kind::Branch, line)?;
                self.statement(inner)?;
                self.found.push((Kind::Jump, None));
                return Some(());
            }
            "do" => {
                self.statement(inner)?;
                let line = self.take("until")?;
                return self.condition(Kind::Branch, line);
            }
            "switch" => {
                self.condition(Kind::Switch, line)?;
                return self.statement(inner);
            }
            "foreach" => return self.for_each(line, inner),
            "case" => {
                self.found.push((Kind::Case, None));
                return self.skip_through(":").map(drop);
            }
            "break" | "continue" | "goto" => Kind::Jump,
            "return" => Kind::Return,
            "assert" => Kind::Assert,
            "stop" if self.tokens.clone().next()?.0 == ";" => Kind::Stop,
            _ => Kind::Effect,
        };
        self.found.push((kind, Some(line)));
        self.tokens = before;
        self.skip_through(";").map(drop)
    }

    fn branches(&mut self, mut line: u32, depth: usize) -> Option<()> {
        loop {
            self.condition(Kind::Branch, line)?;
            self.statement(depth)?;
            if self.take("else").is_none() {
                return Some(());
            }
            self.found.push((Kind::Jump, None));
            let Some(next) = self.take("if") else { return self.statement(depth) };
            line = next;
        }
    }

    fn for_loop(&mut self, depth: usize) -> Option<()> {
        self.take("(")?;
        let (first, test, step) = (self.skip_through(";")?, self.skip_through(";")?, self.skip_through(")")?);
        self.found.extend([(Kind::Effect, Some(first)), (Kind::Branch, Some(test))]);
        self.statement(depth)?;
        self.found.extend([(Kind::Effect, Some(step)), (Kind::Jump, None)]);
        Some(())
    }

    fn for_each(&mut self, line: u32, depth: usize) -> Option<()> {
        self.found.push((Kind::Iterator, Some(line)));
        loop {
            self.skip_through("(")?;
            self.skip_through(")")?;
            if self.take(".").is_none() {
                return self.statement(depth);
            }
        }
    }
}
