//! What the keywords on a declaration mean.

use wandwork_script_format::{ClassFlags, FunctionFlags, PropertyFlags, StateFlags, probe_bit};

use super::require_class;
use crate::diagnostic::{Checked, fail};
use crate::symbols::{Class, Function, State, SymbolId, Symbols};
use crate::syntax::parse_literal;
use crate::syntax::tree::{self, Literal, Modifier, Word};

const MAX_NATIVE_INDEX: i32 = 4095;
/// Lower numbers are the bytecode tokens of the language itself.
const MIN_NATIVE_INDEX: i32 = 0x70;

fn misplaced<T>(word: Word, what: &str) -> Checked<T> {
    fail(word.span, format!("`{}` does not apply to {what}", word.text))
}

fn number(modifier: &Modifier, range: std::ops::RangeInclusive<i32>) -> Checked<i32> {
    match modifier.arguments.first().and_then(|argument| parse_literal(argument.text)) {
        Some(Literal::Int(number)) if range.contains(&number) => Ok(number),
        _ => {
            let (word, low, high) = (modifier.word, range.start(), range.end());
            fail(word.span, format!("`{}` takes a number from {low} to {high} in parentheses", word.text))
        }
    }
}

/// Applies a class's modifiers, starting from what it inherits from its parent.
pub(super) fn class(symbols: &Symbols, id: SymbolId, tree: &tree::Class) -> Checked<Class> {
    let inherited = ClassFlags::HAS_CONFIG
        | ClassFlags::TRANSIENT
        | ClassFlags::HAS_LOCALIZED
        | ClassFlags::SAFE_REPLACE
        | ClassFlags::RUNTIME_STATIC
        | ClassFlags::PER_OBJECT_CONFIG;
    let mut class = Class { flags: ClassFlags::COMPILED | ClassFlags::PARSED, ..Class::default() };
    if let Some(parent) = symbols[id].parent.and_then(|parent| symbols.class(parent)) {
        class.flags |= parent.flags & inherited;
        class.config_name = parent.config_name.clone();
        class.within = parent.within;
    }
    for Modifier { word, arguments } in &tree.modifiers {
        match (word.text.to_ascii_lowercase().as_str(), &arguments[..]) {
            ("abstract", []) => class.flags |= ClassFlags::ABSTRACT,
            ("transient", []) => class.flags |= ClassFlags::TRANSIENT,
            ("safereplace", []) => class.flags |= ClassFlags::SAFE_REPLACE,
            ("runtimestatic", []) => class.flags |= ClassFlags::RUNTIME_STATIC,
            ("noexport", []) => class.flags |= ClassFlags::NO_EXPORT,
            ("nousercreate", []) => class.flags |= ClassFlags::NO_USER_CREATE,
            ("perobjectconfig", []) => class.flags |= ClassFlags::PER_OBJECT_CONFIG,
            ("nativereplication", []) => class.flags |= ClassFlags::NATIVE_REPLICATION,
            ("native" | "intrinsic", []) => class.is_native = true,
            ("localized", []) => {}
            ("config", []) => class.config_name = Some("System".to_owned()),
            ("config", [file]) => class.config_name = Some(file.text.to_owned()),
            ("within", [outer]) => class.within = Some(require_class(symbols, id, *outer)?),
            ("guid", parts @ [_, _, _, _]) => {
                for (bytes, part) in class.guid.chunks_mut(4).zip(parts) {
                    let Some(Literal::Int(value)) = parse_literal(part.text) else {
                        return fail(part.span, "expected a whole number");
                    };
                    bytes.copy_from_slice(&value.to_le_bytes());
                }
            }
            _ => return misplaced(*word, "a class, or not in this form"),
        }
    }
    Ok(class)
}

pub(super) fn state(tree: &tree::State) -> Checked<State> {
    let mut flags = if tree.editable { StateFlags::EDITABLE } else { StateFlags::empty() };
    for Modifier { word, .. } in &tree.modifiers {
        flags |= match word.text.to_ascii_lowercase().as_str() {
            "auto" => StateFlags::AUTO,
            "simulated" => StateFlags::SIMULATED,
            _ => return misplaced(*word, "a state"),
        };
    }
    let ignored = tree.ignores.iter().fold(0, |mask, name| mask | probe_bit(name.text));
    Ok(State { flags, probe_mask: 0, ignored })
}

/// The flags of a variable. `role` has the flags that make it a parameter or a result, if it is one.
pub(super) fn variable(tree: &tree::Variable, role: PropertyFlags) -> Checked<PropertyFlags> {
    let mut flags = if tree.category.is_some() { PropertyFlags::EDITABLE } else { role };
    for word in &tree.modifiers {
        flags |= match (word.text.to_ascii_lowercase().as_str(), role.contains(PropertyFlags::PARAMETER)) {
            ("const", _) => PropertyFlags::CONST,
            ("out", true) => PropertyFlags::OUT,
            ("optional", true) => PropertyFlags::OPTIONAL,
            ("coerce", true) => PropertyFlags::COERCE,
            ("skip", true) => PropertyFlags::SKIP,
            ("config", false) => PropertyFlags::CONFIG,
            ("globalconfig", false) => PropertyFlags::CONFIG | PropertyFlags::GLOBAL_CONFIG,
            ("localized", false) => PropertyFlags::LOCALIZED,
            ("editconst", false) => PropertyFlags::EDIT_CONST,
            ("input", false) => PropertyFlags::INPUT,
            ("export", false) => PropertyFlags::EXPORT,
            ("travel", false) => PropertyFlags::TRAVEL,
            ("transient", false) => PropertyFlags::TRANSIENT,
            ("native" | "intrinsic", false) => PropertyFlags::NATIVE,
            ("private" | "protected", false) => PropertyFlags::empty(),
            (_, true) => return misplaced(*word, "a parameter"),
            (_, false) => return misplaced(*word, "a variable"),
        };
    }
    Ok(flags)
}

pub(super) fn function(tree: &tree::Function) -> Checked<Function> {
    let mut function = Function::default();
    let mut operands = None;
    for modifier @ Modifier { word, arguments } in &tree.modifiers {
        let keyword = word.text.to_ascii_lowercase();
        function.flags |= match keyword.as_str() {
            "function" | "private" | "protected" => FunctionFlags::empty(),
            "event" => FunctionFlags::EVENT,
            "static" => FunctionFlags::STATIC,
            "final" => FunctionFlags::FINAL,
            "simulated" => FunctionFlags::SIMULATED,
            "singular" => FunctionFlags::SINGULAR,
            "latent" => FunctionFlags::LATENT,
            "iterator" => FunctionFlags::ITERATOR,
            "exec" => FunctionFlags::EXEC,
            "noexport" => FunctionFlags::NO_EXPORT,
            "invariant" => FunctionFlags::INVARIANT,
            "const" => FunctionFlags::CONST,
            "native" | "intrinsic" => FunctionFlags::NATIVE,
            "operator" | "postoperator" => FunctionFlags::OPERATOR,
            "preoperator" => FunctionFlags::OPERATOR | FunctionFlags::PREFIX_OPERATOR,
            _ => return misplaced(*word, "a function"),
        };
        match keyword.as_str() {
            "native" | "intrinsic" if !arguments.is_empty() && number(modifier, 0..=0).is_err() => {
                function.native_index = number(modifier, MIN_NATIVE_INDEX..=MAX_NATIVE_INDEX)? as u16;
            }
            "operator" => {
                function.precedence = number(modifier, 0..=255)? as u8;
                operands = Some(2);
            }
            "preoperator" | "postoperator" => operands = Some(1),
            _ => {}
        }
    }
    let is_native = function.flags.contains(FunctionFlags::NATIVE);
    function.flags.set(FunctionFlags::HAS_BODY, tree.body.is_some());
    let mistake = match operands {
        Some(2) if tree.parameters.len() != 2 => "an operator has two parameters",
        Some(1) if tree.parameters.len() != 1 => "a prefix or postfix operator has one parameter",
        Some(_) if tree.result.is_none() => "an operator has a result",
        Some(_) if !function.flags.contains(FunctionFlags::FINAL) => "an operator must be `final`",
        _ if tree.parameters.len() > 16 => "a function has at most 16 parameters",
        _ if is_native && tree.body.is_some() => "a native function has no body",
        _ if !is_native && function.flags.intersects(FunctionFlags::LATENT | FunctionFlags::ITERATOR) => {
            "only a native function can be latent or an iterator"
        }
        _ => return Ok(function),
    };
    fail(tree.name.span, mistake)
}
