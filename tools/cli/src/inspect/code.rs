//! Bytecode as text: a line for each statement, with every conversion and jump left in sight.

use std::collections::BTreeMap;
use std::sync::Arc;

use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_script_format::{Definition, Expr, FunctionFlags};

use super::contents::definition;
use super::exports;

/// A function that bytecode calls by its index.
pub(super) struct Native {
    pub function: Asset,
    /// An operator's symbol, or else the name.
    pub symbol: String,
    flags: FunctionFlags,
}

pub(super) struct Disassembler<'a> {
    package: &'a Package,
    pub natives: BTreeMap<u16, Native>,
}

impl<'a> Disassembler<'a> {
    /// Makes a disassembler that knows the natives of the package, and of every package that it can call into.
    pub(super) fn new(install: &Install, package: &'a Arc<Package>) -> Self {
        let imported = package.imports().iter().filter(|import| import.outer.is_none());
        let names = ["Core", "Engine"].into_iter().chain(imported.map(|import| package.text(import.name)));
        let mut packages = vec![package.clone()];
        for found in names.filter_map(|name| install.package(name).ok()) {
            if !packages.iter().any(|known| Arc::ptr_eq(known, &found)) {
                packages.push(found);
            }
        }
        let native = |function: Asset| match definition(&function)? {
            Definition::Function(declared) if declared.native_index != 0 => {
                let symbol = function.package().text(declared.body.friendly_name).to_owned();
                Some((declared.native_index, Native { function, symbol, flags: declared.flags }))
            }
            _ => None,
        };
        let functions = packages.iter().flat_map(exports).filter(|asset| asset.class_name() == "Function");
        Self { package, natives: functions.filter_map(native).collect() }
    }

    pub(super) fn text(&self, expr: &Expr) -> String {
        let package = self.package;
        let name = |object: &ObjectRef| package.object_name(*object);
        let text = |expr| self.text(expr);
        let operand = |expr| self.operand(expr);
        match expr {
            Expr::Local(variable) | Expr::Instance(variable) => name(variable).into(),
            Expr::Default(variable) => format!("default.{}", name(variable)),
            Expr::NativeParm(variable) => format!("native parameter {}", name(variable)),
            Expr::Return(value) if **value != Expr::Nothing => format!("return {}", text(value)),
            Expr::Return(_) | Expr::BareReturn => "return".into(),
            Expr::Switch(_, value) => format!("switch ({})", text(value)),
            Expr::Case(next, value) => format!("case {}: else jump {next:#06x}", text(value)),
            Expr::DefaultCase => "default:".into(),
            Expr::Jump(target) => format!("jump {target:#06x}"),
            Expr::JumpIfNot(target, condition) => format!("jump {target:#06x} unless {}", text(condition)),
            Expr::Stop => "stop".into(),
            Expr::Assert(line, condition) => format!("assert({}) // line {line}", text(condition)),
            Expr::Nothing => "nothing".into(),
            Expr::LabelTable(labels) => {
                let named = labels.iter().take(labels.len().saturating_sub(1));
                let named = named.map(|label| format!("{} {:#06x}", package.text(label.name), label.offset));
                format!("labels {}", named.collect::<Vec<_>>().join(", "))
            }
            Expr::GotoLabel(label) => format!("goto {}", text(label)),
            Expr::Prologue(_) => "prologue".into(),
            Expr::OldEnd => "end".into(),
            Expr::Iterator(call, end) => format!("foreach {} until {end:#06x}", text(call)),
            Expr::IteratorNext => "foreach next".into(),
            Expr::IteratorPop => "foreach end".into(),
            Expr::Let(place, value) | Expr::LetBool(place, value) => {
                format!("{} = {}", text(place), text(value))
            }
            Expr::EatString(inner)
            | Expr::Skip(_, inner)
            | Expr::ResizeString(_, inner)
            | Expr::BoolVariable(inner) => text(inner),
            Expr::ArrayElement(index, array) | Expr::DynArrayElement(index, array) => {
                format!("{}[{}]", operand(array), text(index))
            }
            Expr::DynArrayLength(array) => format!("{}.Length", operand(array)),
            Expr::StructMember(member, value) => format!("{}.{}", operand(value), name(member)),
            Expr::Context(context) | Expr::ClassContext(context) => {
                format!("{}.{}", operand(&context.object), text(&context.member))
            }
            Expr::New(parts) => format!("new({}) {}", self.arguments(&parts[..3]), text(&parts[3])),
            Expr::MetaCast(class, value) => format!("class<{}>({})", name(class), text(value)),
            Expr::DynamicCast(class, value) => format!("{}({})", name(class), text(value)),
            Expr::Convert(conversion, value) => {
                format!("{}({})", format!("{:?}", conversion.to()).to_lowercase(), text(value))
            }
            Expr::StructEqual(_, a, b) => format!("{} == {}", operand(a), operand(b)),
            Expr::StructNotEqual(_, a, b) => format!("{} != {}", operand(a), operand(b)),
            Expr::VirtualCall(function, list) => {
                format!("{}({})", package.text(*function), self.arguments(list))
            }
            Expr::GlobalCall(function, list) => {
                format!("global.{}({})", package.text(*function), self.arguments(list))
            }
            Expr::FinalCall(function, list) => {
                format!("{}::{}({})", name(&package.outer(*function)), name(function), self.arguments(list))
            }
            Expr::NativeCall(index, list) => self.native_call(*index, list),
            Expr::This => "self".into(),
            Expr::NoObject => "None".into(),
            Expr::True => "true".into(),
            Expr::False => "false".into(),
            Expr::IntZero => "0".into(),
            Expr::IntOne => "1".into(),
            Expr::Int(value) => value.to_string(),
            Expr::Byte(value) | Expr::IntByte(value) => value.to_string(),
            Expr::Float(value) => format!("{value:?}"),
            Expr::String(value) | Expr::UnicodeString(value) => format!("{value:?}"),
            Expr::Name(value) => format!("'{}'", package.text(*value)),
            Expr::Object(object) => format!("{}'{}'", package.class_name(*object), package.path(*object)),
            Expr::Vector(v) => format!("vect({}, {}, {})", v.x, v.y, v.z),
            Expr::Rotator(r) => format!("rot({}, {}, {})", r.pitch, r.yaw, r.roll),
        }
    }

    fn operator(&self, index: u16) -> Option<&Native> {
        self.natives.get(&index).filter(|native| native.flags.contains(FunctionFlags::OPERATOR))
    }

    /// Brackets an operation inside another, so that the tree can be read without knowing precedence.
    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::Skip(_, inner) => self.operand(inner),
            Expr::StructEqual(..) | Expr::StructNotEqual(..) => format!("({})", self.text(expr)),
            Expr::NativeCall(index, list) if list.len() == 2 && self.operator(*index).is_some() => {
                format!("({})", self.text(expr))
            }
            _ => self.text(expr),
        }
    }

    /// An omitted argument is left blank.
    fn arguments(&self, list: &[Expr]) -> String {
        let argument = |expr: &Expr| if *expr == Expr::Nothing { String::new() } else { self.text(expr) };
        list.iter().map(argument).collect::<Vec<_>>().join(", ")
    }

    fn native_call(&self, index: u16, list: &[Expr]) -> String {
        match (self.operator(index), list) {
            (Some(native), [a, b]) => format!("{} {} {}", self.operand(a), native.symbol, self.operand(b)),
            (Some(native), [a]) if native.flags.contains(FunctionFlags::PREFIX_OPERATOR) => {
                format!("{}{}", native.symbol, self.operand(a))
            }
            (Some(native), [a]) => format!("{}{}", self.operand(a), native.symbol),
            _ => {
                let name = self.natives.get(&index).map_or("native", |native| native.function.name());
                format!("{name}#{index}({})", self.arguments(list))
            }
        }
    }
}
