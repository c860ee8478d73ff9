//! Compile errors and their positions in the source.

use std::fmt;

/// A range of bytes in a source's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub(crate) fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end.max(self.start))
    }

    pub(crate) fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

/// An error in the file being compiled. It becomes a [`Diagnostic`] once the file's name is added.
#[derive(Debug)]
pub(crate) struct Problem {
    pub span: Span,
    pub message: String,
}

pub(crate) type Checked<T> = Result<T, Problem>;

impl Problem {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

pub(crate) fn fail<T>(span: Span, message: impl Into<String>) -> Checked<T> {
    Err(Problem::new(span, message))
}

/// One mistake in a source file. It displays as `file:line:column: message`, then the line with the
/// place underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The source's name, as it was given.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    excerpt: String,
}

impl Diagnostic {
    pub(crate) fn new(file: &str, text: &str, problem: Problem) -> Self {
        /// How many characters of the line are shown on each side of the error.
        const MARGIN: usize = 100;
        let (before, after) = text.split_at(problem.span.start);
        let line = before.matches('\n').count() + 1;
        let lead: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let rest: String = after.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(MARGIN).collect();
        let width = problem.span.of(text).chars().take(rest.chars().count()).count().max(1);
        let shown: String = lead[lead.len().saturating_sub(MARGIN)..].iter().collect();
        let printable = |text: &str| text.replace('\t', "    ").replace(char::is_control, " ");
        let (shown, rest) = (printable(&shown), printable(&rest));
        let (indent, carets) = (" ".repeat(shown.chars().count()), "^".repeat(width));
        let excerpt = format!("{line:>5} | {shown}{rest}\n      | {indent}{carets}");
        Self { file: file.to_owned(), line, column: lead.len() + 1, message: problem.message, excerpt }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}: {}\n{}", self.file, self.line, self.column, self.message, self.excerpt)
    }
}
