//! Parses a class's declarations, leaving its code as tokens.

use super::cursor::Cursor;
use super::lexer::Kind;
use super::literals::require_literal;
use super::tree::{Class, Function, Item, Modifier, Replication, State, Tokens, Type, Variable, Word};
use crate::diagnostic::{Checked, Problem, Span, fail};

const FUNCTION_KINDS: &[&str] = &["function", "event", "operator", "preoperator", "postoperator"];
const FUNCTION_MODIFIERS: &[&str] = &[
    "native",
    "intrinsic",
    "static",
    "final",
    "simulated",
    "singular",
    "latent",
    "iterator",
    "exec",
    "noexport",
    "invariant",
    "private",
    "protected",
    "auto",
];
const VARIABLE_MODIFIERS: &[&str] = &[
    "const",
    "config",
    "globalconfig",
    "localized",
    "private",
    "protected",
    "editconst",
    "input",
    "export",
    "travel",
    "transient",
    "native",
    "intrinsic",
    "out",
    "optional",
    "coerce",
    "skip",
];

/// Parses a class. Returns `None` if the file has no usable `class` line, which is a problem unless the file holds
/// `#exec` lines and nothing else.
pub(crate) fn parse_class<'s>(
    text: &'s str,
    tokens: Tokens<'s>,
    problems: &mut Vec<Problem>,
) -> Option<Class<'s>> {
    let mut cursor = Cursor::new(text, tokens);
    while cursor.kind() == Kind::Directive {
        cursor.advance();
        if cursor.kind() == Kind::End {
            return None;
        }
    }
    let mut class = header(&mut cursor).map_err(|problem| problems.push(problem)).ok()?;
    while cursor.kind() != Kind::End {
        let start = cursor.at;
        if let Err(problem) = class_item(&mut cursor, &mut class, problems) {
            problems.push(problem);
            cursor.depth = 0;
            cursor.deepest = 0;
            cursor.recover(start);
        }
    }
    Some(class)
}

fn header<'s>(cursor: &mut Cursor<'s>) -> Checked<Class<'s>> {
    cursor.expect("class")?;
    let name = cursor.word("the class's name")?;
    let parent = parent(cursor)?;
    let mut modifiers = Vec::new();
    while !cursor.eat(";") {
        let within = cursor.sees("within");
        let mut next = modifier(cursor, "a class modifier or `;`")?;
        if within {
            next.arguments.push(cursor.path("a class")?);
        }
        modifiers.push(next);
    }
    Ok(Class { name, parent, modifiers, items: vec![], replication: vec![], defaults: None })
}

fn parent<'s>(cursor: &mut Cursor<'s>) -> Checked<Option<Word<'s>>> {
    (cursor.eat("extends") || cursor.eat("expands")).then(|| cursor.path("a name")).transpose()
}

fn modifier<'s>(cursor: &mut Cursor<'s>, what: &str) -> Checked<Modifier<'s>> {
    let word = cursor.word(what)?;
    let mut arguments = Vec::new();
    if cursor.eat("(") {
        while !cursor.eat(")") {
            match cursor.kind() {
                Kind::Word | Kind::Number => arguments.push(cursor.advance()),
                _ => return cursor.expected("a word, a number or `)`"),
            }
            cursor.eat(",");
        }
    }
    Ok(Modifier { word, arguments })
}

fn class_item<'s>(
    cursor: &mut Cursor<'s>,
    class: &mut Class<'s>,
    problems: &mut Vec<Problem>,
) -> Checked<()> {
    if cursor.kind() == Kind::Directive {
        cursor.advance();
    } else if cursor.kind() == Kind::Defaults {
        class.defaults = Some(cursor.advance().span);
    } else if cursor.eat("replication") {
        replication(cursor, &mut class.replication)?;
    } else if !data_item(cursor, &mut class.items)? {
        let modifiers = function_modifiers(cursor)?;
        class.items.push(if cursor.eat("state") {
            Item::State(state(cursor, modifiers, problems)?)
        } else {
            Item::Function(function(cursor, modifiers)?)
        });
    }
    Ok(())
}

/// Parses a variable, type or constant, which both classes and structs may hold. Returns whether one came
/// next.
fn data_item<'s>(cursor: &mut Cursor<'s>, items: &mut Vec<Item<'s>>) -> Checked<bool> {
    if cursor.eat("var") {
        let mut category = None;
        if cursor.eat("(") {
            category = Some(if cursor.kind() == Kind::Word { cursor.advance().text } else { "" });
            cursor.expect(")")?;
        }
        let modifiers = variable_modifiers(cursor);
        let ty = if cursor.sees_any(&["enum", "struct"]) {
            Type::Named(type_declaration(cursor, items)?)
        } else {
            type_name(cursor)?
        };
        let declared = variable_list(cursor, &modifiers, &ty)?;
        items.extend(declared.into_iter().map(|variable| Item::Variable(Variable { category, ..variable })));
    } else if cursor.sees_any(&["enum", "struct"]) {
        type_declaration(cursor, items)?;
        cursor.expect(";")?;
    } else if cursor.eat("const") {
        let name = cursor.word("the constant's name")?;
        cursor.expect("=")?;
        let start = cursor.since(name.span).end;
        require_literal(cursor)?;
        items.push(Item::Const { name, value: Span::new(start, cursor.since(name.span).end) });
        cursor.expect(";")?;
    } else {
        return Ok(cursor.eat(";"));
    }
    Ok(true)
}

/// Parses an `enum` or a `struct`, and returns its name.
fn type_declaration<'s>(cursor: &mut Cursor<'s>, scope: &mut Vec<Item<'s>>) -> Checked<Word<'s>> {
    let is_enum = cursor.advance().is("enum");
    let name = cursor.word("the type's name")?;
    if is_enum {
        cursor.expect("{")?;
        let mut values = Vec::new();
        while !cursor.eat("}") {
            values.push(cursor.word("an enum value")?);
            if !cursor.sees("}") {
                cursor.expect(",")?;
            }
        }
        scope.push(Item::Enum { name, values });
        return Ok(name);
    }
    let parent = parent(cursor)?;
    cursor.expect("{")?;
    cursor.descend()?;
    let mut items = Vec::new();
    while !cursor.eat("}") {
        if !data_item(cursor, &mut items)? {
            return cursor.expected("`var` or `}`");
        }
    }
    cursor.depth -= 1;
    scope.push(Item::Struct { name, parent, items });
    Ok(name)
}

fn variable_modifiers<'s>(cursor: &mut Cursor<'s>) -> Vec<Word<'s>> {
    std::iter::from_fn(|| cursor.sees_any(VARIABLE_MODIFIERS).then(|| cursor.advance())).collect()
}

fn type_name<'s>(cursor: &mut Cursor<'s>) -> Checked<Type<'s>> {
    if !(cursor.sees("array") && cursor.sees_ahead(1, "<")) {
        return element_type(cursor, ">");
    }
    cursor.at += 2;
    // In `array<class<Actor>>` the two closing brackets are one token.
    let fused = cursor.sees_ahead(3, ">>") || cursor.sees_ahead(5, ">>");
    let element = element_type(cursor, if fused { ">>" } else { ">" })?;
    if !fused {
        cursor.expect(">")?;
    }
    Ok(Type::Array(Box::new(element)))
}

fn element_type<'s>(cursor: &mut Cursor<'s>, close: &str) -> Checked<Type<'s>> {
    let name = cursor.path("a type")?;
    if name.is("class") && cursor.eat("<") {
        let ancestor = cursor.path("a class")?;
        cursor.expect(close)?;
        return Ok(Type::Class(ancestor));
    }
    if name.is("array") && cursor.sees("<") {
        return fail(name.span, "an array cannot hold arrays: wrap the inner one in a struct");
    }
    // Old scripts give a string a capacity, as in `string[32]`. It is ignored.
    if name.is("string") && cursor.eat("[") {
        cursor.advance();
        cursor.expect("]")?;
    }
    Ok(Type::Named(name))
}

fn variable<'s>(cursor: &mut Cursor<'s>, modifiers: Vec<Word<'s>>, ty: Type<'s>) -> Checked<Variable<'s>> {
    let name = cursor.word("a variable's name")?;
    let mut length = None;
    // A released mod declares a parameter as `int Digits[]`. That it means a dynamic array is a guess.
    if cursor.sees("[") && cursor.sees_ahead(1, "]") && !matches!(ty, Type::Array(_)) {
        cursor.at += 2;
        return Ok(Variable { name, ty: Type::Array(Box::new(ty)), length, modifiers, category: None });
    }
    if cursor.eat("[") {
        length = Some(cursor.advance());
        cursor.expect("]")?;
    }
    Ok(Variable { name, ty, length, modifiers, category: None })
}

fn variable_list<'s>(
    cursor: &mut Cursor<'s>,
    flags: &[Word<'s>],
    ty: &Type<'s>,
) -> Checked<Vec<Variable<'s>>> {
    let mut variables = vec![variable(cursor, flags.to_vec(), ty.clone())?];
    while cursor.eat(",") {
        variables.push(variable(cursor, flags.to_vec(), ty.clone())?);
    }
    cursor.expect(";")?;
    Ok(variables)
}

fn function_modifiers<'s>(cursor: &mut Cursor<'s>) -> Checked<Vec<Modifier<'s>>> {
    let mut modifiers = Vec::new();
    while cursor.sees_any(FUNCTION_KINDS) || cursor.sees_any(FUNCTION_MODIFIERS) {
        modifiers.push(modifier(cursor, "a modifier")?);
    }
    Ok(modifiers)
}

fn function<'s>(cursor: &mut Cursor<'s>, modifiers: Vec<Modifier<'s>>) -> Checked<Function<'s>> {
    if !modifiers.iter().any(|modifier| FUNCTION_KINDS.iter().any(|kind| modifier.word.is(kind))) {
        return cursor.expected("a declaration");
    }
    let mut result = None;
    if !cursor.sees_ahead(1, "(") {
        let name = Word { text: "ReturnValue", span: cursor.peek().span };
        let modifiers = variable_modifiers(cursor);
        result = Some(Variable { name, ty: type_name(cursor)?, length: None, modifiers, category: None });
    }
    let is_operator =
        modifiers.iter().any(|modifier| FUNCTION_KINDS[2..].iter().any(|k| modifier.word.is(k)));
    let name = match cursor.kind() {
        Kind::Symbol if is_operator => cursor.advance(),
        _ => cursor.word("the function's name")?,
    };
    cursor.expect("(")?;
    let mut parameters = Vec::new();
    while !cursor.eat(")") {
        if !parameters.is_empty() && !cursor.eat(",") {
            return cursor.expected("`,` or `)`");
        }
        let (modifiers, ty) = (variable_modifiers(cursor), type_name(cursor)?);
        parameters.push(variable(cursor, modifiers, ty)?);
    }
    let mut function =
        Function { name, modifiers, result, parameters, locals: vec![], constants: vec![], body: None };
    if cursor.sees("const") {
        function.modifiers.push(Modifier { word: cursor.advance(), arguments: vec![] });
    }
    if cursor.eat(";") {
        return Ok(function);
    }
    if !cursor.eat("{") {
        return cursor.expected("`{` or `;`");
    }
    while cursor.sees_any(&["local", "const", ";"]) {
        if cursor.sees("const") {
            data_item(cursor, &mut function.constants)?;
        } else if cursor.advance().is("local") {
            let (modifiers, ty) = (variable_modifiers(cursor), type_name(cursor)?);
            function.locals.extend(variable_list(cursor, &modifiers, &ty)?);
        }
    }
    function.body = Some(cursor.rest_of_group("{", "}")?);
    Ok(function)
}

fn state<'s>(
    cursor: &mut Cursor<'s>,
    modifiers: Vec<Modifier<'s>>,
    problems: &mut Vec<Problem>,
) -> Checked<State<'s>> {
    let editable = cursor.eat("(");
    if editable {
        cursor.expect(")")?;
    }
    let (name, parent) = (cursor.word("the state's name")?, parent(cursor)?);
    cursor.expect("{")?;
    let (mut ignores, mut functions) = (Vec::new(), Vec::new());
    loop {
        let start = cursor.at;
        let is_label = cursor.sees_ahead(1, ":");
        let parsed = if cursor.eat("ignores") {
            cursor.words("a function's name").map(|names| ignores.extend(names))
        } else if !is_label && (cursor.sees_any(FUNCTION_KINDS) || cursor.sees_any(FUNCTION_MODIFIERS)) {
            function_modifiers(cursor).and_then(|found| function(cursor, found)).map(|f| functions.push(f))
        } else if cursor.eat(";") {
            Ok(())
        } else {
            break;
        };
        if let Err(problem) = parsed {
            problems.push(problem);
            cursor.recover(start);
        }
    }
    let code = cursor.rest_of_group("{", "}")?;
    Ok(State { name, modifiers, editable, parent, ignores, functions, code })
}

fn replication<'s>(cursor: &mut Cursor<'s>, rules: &mut Vec<Replication<'s>>) -> Checked<()> {
    cursor.expect("{")?;
    while !cursor.eat("}") {
        if !cursor.sees_any(&["reliable", "unreliable"]) {
            return cursor.expected("`reliable` or `unreliable`");
        }
        let reliable = cursor.advance().is("reliable");
        cursor.expect("if")?;
        cursor.expect("(")?;
        let condition = cursor.rest_of_group("(", ")")?;
        rules.push(Replication { reliable, condition, names: cursor.words("a variable or function")? });
        cursor.expect(";")?;
    }
    Ok(())
}
