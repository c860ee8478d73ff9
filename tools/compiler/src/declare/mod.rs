//! Makes symbols of the sources' declarations. Every name is added before any is looked up, so the
//! order of files and of declarations does not matter.

mod inheritance;
mod modifiers;

use wandwork_script_format::{FunctionFlags, PropertyFlags};

use crate::diagnostic::{Checked, Problem, fail};
use crate::intrinsic::add_intrinsic_classes;
use crate::symbols::{Kind, SymbolId, Symbols, Variable};
use crate::syntax::parse_literal;
use crate::syntax::tree::{self, Item, Literal, Word};
use crate::types::Type;

/// The limit on a static array's length. The original compiler stops at 2,048, but later ones do not, and
/// real packages hold arrays of 4,096.
const MAX_ARRAY_LENGTH: i32 = 65_536;

/// One source file, and the symbols made of it.
pub(crate) struct Unit<'s> {
    /// The file's index in the list of sources.
    pub file: usize,
    pub text: &'s str,
    pub tree: &'s tree::Class<'s>,
    pub class: SymbolId,
    pub functions: Vec<(SymbolId, &'s tree::Function<'s>)>,
    pub states: Vec<(SymbolId, &'s tree::State<'s>)>,
    variables: Vec<(SymbolId, &'s tree::Variable<'s>)>,
    /// Each struct with its name and the name of its parent.
    structs: Vec<(SymbolId, Word<'s>, Option<Word<'s>>)>,
    pub problems: Vec<Problem>,
}

/// Declares the symbols of all the classes. Returns a unit for each, parents before their children.
pub(crate) fn declare<'s>(
    symbols: &mut Symbols,
    package: SymbolId,
    trees: impl Iterator<Item = (usize, &'s str, &'s tree::Class<'s>)>,
) -> Vec<Unit<'s>> {
    let mut units: Vec<Unit> =
        trees.map(|(file, text, tree)| Unit::new(symbols, package, file, text, tree)).collect();
    add_intrinsic_classes(symbols);
    for unit in &mut units {
        unit.link_class(symbols);
    }
    // If a class's parent is missing, nearly every line of it would be one more error, so the pass ends here.
    if units.iter().any(|unit| !unit.problems.is_empty()) {
        return units;
    }
    units.sort_by_key(|unit| symbols.lineage(unit.class).count());
    for unit in &mut units {
        unit.add_items(symbols, unit.class, &unit.tree.items);
    }
    for unit in &mut units {
        unit.resolve_types(symbols);
    }
    symbols.lay_out_structs();
    for unit in &mut units {
        unit.inherit(symbols);
    }
    units
}

impl<'s> Unit<'s> {
    fn new(
        symbols: &mut Symbols,
        package: SymbolId,
        file: usize,
        text: &'s str,
        tree: &'s tree::Class<'s>,
    ) -> Self {
        let (functions, states, variables, structs, problems) = Default::default();
        let mut unit =
            Self { file, text, tree, class: package, functions, states, variables, structs, problems };
        unit.class = unit.add(symbols, package, tree.name, Kind::Class(Box::default()));
        unit
    }

    /// Returns a result's value, or records its problem.
    pub(crate) fn note<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn add(&mut self, symbols: &mut Symbols, scope: SymbolId, name: Word, kind: Kind) -> SymbolId {
        let is_operator =
            |kind: &Kind| matches!(kind, Kind::Function(f) if f.flags.contains(FunctionFlags::OPERATOR));
        let clashes = |&other: &SymbolId| !(is_operator(&kind) && is_operator(&symbols[other].kind));
        if symbols.declared(scope, name.text).iter().any(clashes) {
            let message = format!("`{}` is declared twice in {}", name.text, symbols[scope].name);
            self.problems.push(Problem::new(name.span, message));
        }
        if name.is("None") {
            self.problems.push(Problem::new(name.span, "nothing may be named `None`"));
        }
        symbols.add(scope, name.text, true, kind)
    }

    fn add_items(&mut self, symbols: &mut Symbols, scope: SymbolId, items: &'s [Item<'s>]) {
        for item in items {
            match item {
                Item::Const { name, value } => {
                    self.add(symbols, scope, *name, Kind::Const(value.of(self.text).to_owned()));
                }
                Item::Enum { name, values } => {
                    self.note(check_enum(*name, values));
                    let values = values.iter().map(|value| value.text.to_owned()).collect();
                    self.add(symbols, scope, *name, Kind::Enum(values));
                }
                Item::Struct { name, parent, items } => {
                    let id = self.add(symbols, scope, *name, Kind::Struct(None));
                    self.structs.push((id, *name, *parent));
                    self.add_items(symbols, id, items);
                }
                Item::Variable(variable) => {
                    self.add_variable(symbols, scope, variable, PropertyFlags::empty())
                }
                Item::Function(function) => self.add_function(symbols, scope, function),
                Item::State(state) => {
                    let declared = self.note(modifiers::state(state)).unwrap_or_default();
                    let id = self.add(symbols, scope, state.name, Kind::State(declared));
                    self.states.push((id, state));
                    for function in &state.functions {
                        self.add_function(symbols, id, function);
                    }
                }
            }
        }
    }

    fn add_variable(
        &mut self,
        symbols: &mut Symbols,
        scope: SymbolId,
        tree: &'s tree::Variable<'s>,
        role: PropertyFlags,
    ) {
        let flags = self.note(modifiers::variable(tree, role)).unwrap_or(role);
        let category =
            tree.category.map(|text| if text.is_empty() { &symbols[scope].name } else { text }.to_owned());
        let id = self.add(
            symbols,
            scope,
            tree.name,
            Kind::Variable(Variable { flags, category, ..Variable::default() }),
        );
        self.variables.push((id, tree));
    }

    fn add_function(&mut self, symbols: &mut Symbols, scope: SymbolId, tree: &'s tree::Function<'s>) {
        let declared = self.note(modifiers::function(tree)).unwrap_or_default();
        let id = self.add(symbols, scope, tree.name, Kind::Function(declared));
        self.functions.push((id, tree));
        let parameter = PropertyFlags::PARAMETER;
        let result = parameter | PropertyFlags::OUT | PropertyFlags::RETURN_VALUE;
        for variable in &tree.parameters {
            self.add_variable(symbols, id, variable, parameter);
        }
        if let Some(variable) = &tree.result {
            self.add_variable(symbols, id, variable, result);
        }
        for variable in &tree.locals {
            self.add_variable(symbols, id, variable, PropertyFlags::empty());
        }
        self.add_items(symbols, self.class, &tree.constants);
    }

    fn resolve_types(&mut self, symbols: &mut Symbols) {
        for (id, _, parent) in self.structs.clone() {
            let Some(parent) = parent else { continue };
            let found = symbols.find_type(self.class, parent.text, |kind| matches!(kind, Kind::Struct(_)));
            self.note(inheritance::set_parent(symbols, id, found, parent, "struct"));
        }
        for (id, tree) in self.variables.clone() {
            let ty = self.note(resolve_type(symbols, id, &tree.ty)).unwrap_or(Type::Pointer);
            let length = self.note(array_length(symbols, id, tree, &ty)).unwrap_or(1);
            if let Kind::Variable(variable) = &mut symbols[id].kind {
                variable.ty = ty;
                variable.length = length;
            }
        }
        for (id, tree) in self.functions.clone() {
            self.note(name_operator(symbols, id, tree.name));
        }
    }
}

fn check_enum(name: Word, values: &[Word]) -> Checked<()> {
    if values.is_empty() || values.len() > 256 {
        return fail(name.span, "an enum has from 1 to 256 values");
    }
    match values.iter().enumerate().find(|(at, value)| values[..*at].iter().any(|other| other.is(value.text)))
    {
        Some((_, value)) => fail(value.span, format!("`{}` is declared twice in {}", value.text, name.text)),
        None => Ok(()),
    }
}

/// The type that a keyword names.
fn primitive_type(name: &str) -> Option<Type> {
    Some(match name.to_ascii_lowercase().as_str() {
        "byte" => Type::Byte(None),
        "int" => Type::Int,
        "bool" => Type::Bool,
        "float" => Type::Float,
        "name" => Type::Name,
        "string" => Type::String,
        "pointer" => Type::Pointer,
        _ => return None,
    })
}

/// Resolves a type that is written as one word or path.
pub(crate) fn named_type(symbols: &Symbols, scope: SymbolId, name: Word) -> Option<Type> {
    if name.is("class") {
        return symbols.core_class("Object").map(Type::Class);
    }
    let is_type = |kind: &Kind| matches!(kind, Kind::Class(_) | Kind::Struct(_) | Kind::Enum(_));
    primitive_type(name.text).or_else(|| {
        let id = symbols.find_type(scope, name.text, is_type)?;
        Some(match symbols[id].kind {
            Kind::Enum(_) => Type::Byte(Some(id)),
            Kind::Struct(_) => Type::Struct(id),
            _ => Type::Object(id),
        })
    })
}

pub(crate) fn require_class(symbols: &Symbols, scope: SymbolId, name: Word) -> Checked<SymbolId> {
    symbols
        .find_class(scope, name.text)
        .map_or_else(|| fail(name.span, symbols.no_such("class", name.text)), Ok)
}

fn resolve_type(symbols: &Symbols, scope: SymbolId, tree: &tree::Type) -> Checked<Type> {
    match tree {
        tree::Type::Named(name) => named_type(symbols, scope, *name)
            .map_or_else(|| fail(name.span, symbols.no_such("type", name.text)), Ok),
        tree::Type::Class(ancestor) => require_class(symbols, scope, *ancestor).map(Type::Class),
        tree::Type::Array(element) => Ok(Type::Array(Box::new(resolve_type(symbols, scope, element)?))),
    }
}

fn array_length(symbols: &Symbols, scope: SymbolId, tree: &tree::Variable, ty: &Type) -> Checked<usize> {
    if *ty == Type::Array(Box::new(Type::Bool)) || *ty == Type::Bool && tree.length.is_some() {
        return fail(tree.name.span, "there are no arrays of bools: use bytes");
    }
    let Some(length) = tree.length else { return Ok(1) };
    let constant = symbols.visible(scope, length.text).find_map(|id| match &symbols[id].kind {
        Kind::Const(text) => Some(text.as_str()),
        _ => None,
    });
    match parse_literal(constant.unwrap_or(length.text)) {
        Some(Literal::Int(count @ 2..=MAX_ARRAY_LENGTH)) => Ok(count as usize),
        _ => {
            fail(length.span, format!("an array's size is a number or constant from 2 to {MAX_ARRAY_LENGTH}"))
        }
    }
}

/// Names an operator's export after its sign and operands, as in `AddEqual_IntInt`.
fn name_operator(symbols: &mut Symbols, id: SymbolId, symbol: Word) -> Checked<()> {
    #[rustfmt::skip]
    const SIGNS: &[(char, &str)] = &[
        ('+', "Add"), ('-', "Subtract"), ('*', "Multiply"), ('/', "Divide"), ('%', "Percent"), ('!', "Not"),
        ('=', "Equal"), ('<', "Less"), ('>', "Greater"), ('&', "And"), ('|', "Or"), ('^', "Xor"),
        ('~', "Complement"), ('$', "Concat"), ('@', "At"), ('?', "Question"), ('\\', "Backslash"),
    ];
    let flags = symbols.function(id).unwrap_or_default().flags;
    if !flags.contains(FunctionFlags::OPERATOR) {
        return Ok(());
    }
    let mut name = String::new();
    for letter in symbol.text.chars() {
        match SIGNS.iter().find(|(sign, _)| *sign == letter) {
            Some((_, word)) => name += word,
            None if letter.is_ascii_alphanumeric() || letter == '_' => name.push(letter),
            None => return fail(symbol.span, format!("`{letter}` cannot be an operator")),
        }
    }
    name += if flags.contains(FunctionFlags::PREFIX_OPERATOR) { "_Pre" } else { "_" };
    for (parameter, variable) in symbols.parameters(id) {
        name += match variable.ty {
            Type::Struct(named) | Type::Object(named) => &symbols[named].name,
            _ => symbols.class_name(parameter).trim_end_matches("Property"),
        };
    }
    let overloads = symbols[id].outer.map_or(&[][..], |scope| symbols.declared(scope, symbol.text));
    if overloads.iter().any(|&other| symbols[other].name.eq_ignore_ascii_case(&name)) {
        return fail(symbol.span, format!("`{}` is declared twice for these operands", symbol.text));
    }
    symbols[id].name = name;
    symbols[id].operator = Some(symbol.text.to_owned());
    Ok(())
}
