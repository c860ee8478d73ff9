//! `--stale`: the calls that a function's stored source makes and its bytecode does not.
//!
//! The source is scanned, not parsed, since it may not be what was compiled, or compile at all.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_script_format::Expr;

use super::code::Disassembler;
use super::contents::definition;
use super::{exports, extract, inner_path};

/// Words that a bracket can follow in code without making a call.
const NOT_CALLS: &str = "if else for while until switch case return assert goto new super do dot cross clockwisefrom \
    vect rot arraycount enumcount byte int bool float string name vector rotator class object";

/// Lists the stale calls of the functions within `scope`, or else of all the package's functions.
pub(crate) fn find(install: &Install, package: &Arc<Package>, scope: Option<&Asset>) -> Result<Value> {
    let code = Disassembler::new(install, package);
    ensure!(
        !code.natives.is_empty(),
        "{}: natives cannot be named without Core and Engine; try --game",
        package.file()
    );
    let not_calls = words_that_are_not_calls(install, package);
    let mut rows = Vec::new();
    for class in exports(package).filter(|asset| asset.export().class.is_none()) {
        let Ok(source) = extract::source(&class) else { continue };
        let tokens = tokens(&source);
        for (path, body) in functions(&tokens) {
            let path: Vec<&str> = std::iter::once(class.name()).chain(path).collect();
            let function = package.find(&path, |_| true).and_then(|index| Asset::new(package, index));
            let in_scope = |function: &Asset| {
                scope.is_none_or(|scope| {
                    package.enclosing(function.reference()).any(|outer| outer == scope.reference())
                })
            };
            let Some(function) = function.filter(in_scope) else { continue };
            let mut compiled = compiled_calls(&code, &function);
            for pair in body.windows(2).filter(|pair| pair[1].1 == "(" && is_word(pair[0].1)) {
                let (line, call) = pair[0];
                let key = pair[0].1.to_ascii_lowercase();
                let left = compiled.entry(key.clone()).or_default();
                *left -= 1;
                if *left < 0 && !not_calls.contains(&key) {
                    rows.push(json!({ "name": inner_path(package, function.reference()), "line": line, "call": call }));
                }
            }
        }
    }
    Ok(json!({ "stale_calls": rows }))
}

/// The keywords and the types that code can cast to, in lower case.
fn words_that_are_not_calls(install: &Install, package: &Arc<Package>) -> HashSet<String> {
    let mut words: HashSet<String> = NOT_CALLS.split_whitespace().map(str::to_owned).collect();
    let base = ["Core", "Engine"].into_iter().filter_map(|name| install.package(name).ok());
    for package in base.chain([package.clone()]) {
        let imports = (0..package.imports().len()).map(ObjectRef::from_import);
        let objects = imports.chain(exports(&package).map(|asset| asset.reference()));
        let types =
            objects.filter(|&object| matches!(package.class_name(object), "Class" | "Enum" | "Struct"));
        words.extend(types.map(|object| package.object_name(object).to_ascii_lowercase()));
    }
    words
}

/// How often a function's bytecode calls each name, with the names in lower case.
fn compiled_calls(code: &Disassembler, function: &Asset) -> HashMap<String, i32> {
    let package = function.package();
    let definition = definition(function);
    let mut calls = HashMap::new();
    let mut count = |expr: &Expr| {
        let name = match *expr {
            Expr::VirtualCall(name, _) | Expr::GlobalCall(name, _) => Some(package.text(name)),
            Expr::FinalCall(function, _) => Some(package.object_name(function)),
            Expr::NativeCall(index, _) => code.natives.get(&index).map(|native| native.function.name()),
            _ => None,
        };
        if let Some(name) = name {
            *calls.entry(name.to_ascii_lowercase()).or_default() += 1;
        }
        false
    };
    for statement in definition.iter().flat_map(|d| d.body()).flat_map(|body| body.script.statements()) {
        statement.expr.any(&mut count);
    }
    calls
}

/// A line number, and a word or one other character.
type Token<'a> = (usize, &'a str);

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// Splits source into tokens, leaving out comments, directives, strings and name literals.
fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut line = 1;
    while let Some(first) = text.chars().next() {
        let through =
            |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
        let mut is_escaped = true;
        let closes = |character: char| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = character == '\\' && !was_escaped;
            character == '\n' || character == first && !was_escaped
        };
        let length = match first {
            '/' if text.starts_with("/*") => through(2, "*/"),
            _ if first == '#' || text.starts_with("//") => through(1, "\n"),
            '"' | '\'' => text.find(closes).map_or(text.len(), |at| at + 1),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let word = text.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
                let length = word.unwrap_or(text.len()).max(first.len_utf8());
                tokens.push((line, &text[..length]));
                length
            }
        };
        line += text[..length].matches('\n').count();
        text = &text[length..];
    }
    tokens
}

/// Finds each function that has a body. Returns its path, which is its state's name if it has one and then its own, and
/// the body's tokens.
fn functions<'a>(tokens: &'a [Token<'a>]) -> Vec<(Vec<&'a str>, &'a [Token<'a>])> {
    let mut found = Vec::new();
    let mut state = None;
    let mut start = 0;
    let mut at = 0;
    while let Some(&(_, token)) = tokens.get(at) {
        let header = &tokens[start..at];
        at += 1;
        match token {
            "{" => {
                let after = |words: &[&str]| {
                    let keyword = header
                        .iter()
                        .position(|token| words.iter().any(|word| token.1.eq_ignore_ascii_case(word)))?;
                    Some(header[keyword + 1..].iter().map(|token| token.1))
                };
                if let Some(mut rest) = after(&["state"]).filter(|_| after(&["function", "event"]).is_none())
                {
                    state = rest.find(|word| is_word(word));
                } else {
                    let mut depth = 1;
                    let is_inside = |token: &&Token| {
                        depth += i32::from(token.1 == "{") - i32::from(token.1 == "}");
                        depth > 0
                    };
                    let body = &tokens[at..][..tokens[at..].iter().take_while(is_inside).count()];
                    let name = after(&["function", "event"])
                        .and_then(|rest| rest.take_while(|word| *word != "(").last());
                    if let Some(name) = name {
                        found.push((state.into_iter().chain([name]).collect(), body));
                    }
                    at += body.len() + 1;
                }
            }
            "}" => state = None,
            ";" => {}
            _ => continue,
        }
        start = at;
    }
    found
}

#[test]
fn comments_strings_and_state_code_are_not_part_of_a_function() {
    let source = "#exec A(\nnative(3) function F(int X) { G(\"H(\\\"}\"); /* I( */ }\nstate() S extends T { event int J() { if (K) { L('}'); } } // M(\nBegin: if (N()) { O(); } }\nfunction P() {}";
    let tokens = tokens(source);
    let text = |(path, body): &(Vec<&str>, &[Token])| {
        format!("{} {}", path.join("."), body.iter().map(|token| token.1).collect::<String>())
    };
    assert_eq!(functions(&tokens).iter().map(text).collect::<Vec<_>>(), ["F G();", "S.J if(K){L();}", "P "]);
}
