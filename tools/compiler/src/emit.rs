//! Writes a class and everything in it as exports.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use wandwork_package::{ObjectFlags, ObjectRef, Tag};
use wandwork_script_format::{
    self as stored, Definition, Dependency, Expr, Links, PropertyFlags, PropertyType, Script, TextBuffer,
};

use crate::code::CodeGenerator;
use crate::declare::Unit;
use crate::diagnostic::Span;
use crate::link::Linker;
use crate::symbols::{Class, Kind, SymbolId, Variable};
use crate::types::Type;

/// The code of a function, state or class.
#[derive(Default)]
struct Code {
    script: Script,
    label_table: u16,
    /// The position in the source at which the code starts.
    start: Option<Span>,
}

pub(crate) fn emit_class(linker: &mut Linker, unit: &mut Unit, defaults: Vec<Tag>) {
    let (text, mut code, mut conditions) = (unit.text, FxHashMap::default(), FxHashMap::default());
    for &(id, tree) in &unit.functions {
        let script =
            CodeGenerator::new(linker, &mut unit.problems, text, id).function(tree.body, tree.name.span);
        let start = tree.body.map_or(tree.name.span, |body| body[0].span);
        code.insert(id, Code { script, label_table: u16::MAX, start: Some(start) });
    }
    for &(id, tree) in &unit.states {
        let (script, label_table) =
            CodeGenerator::new(linker, &mut unit.problems, text, id).state(tree.code, tree.name.span);
        code.insert(id, Code { script, label_table, start: Some(tree.code[0].span) });
    }
    let symbols = linker.symbols;
    let mut generator = CodeGenerator::new(linker, &mut unit.problems, text, unit.class);
    for rule in &unit.tree.replication {
        let offset = generator.condition(rule.condition);
        let named = rule.names.iter().flat_map(|name| symbols.declared(unit.class, name.text));
        conditions.extend(named.map(|&id| (id, offset)));
    }
    code.insert(
        unit.class,
        Code { script: generator.finish(unit.tree.name.span), label_table: u16::MAX, start: None },
    );

    let source = &text[..unit.tree.defaults.map_or(text.len(), |block| block.start)];
    let line_starts = source.match_indices('\n').map(|(at, _)| at + 1).collect();
    Emitter { linker, source, line_starts, code, conditions, defaults }.emit(unit.class, None);
}

struct Emitter<'a, 'l> {
    linker: &'a mut Linker<'l>,
    /// The class's source text, without its `defaultproperties`.
    source: &'a str,
    /// The offset of the start of every line but the first.
    line_starts: Vec<usize>,
    code: FxHashMap<SymbolId, Code>,
    /// The offset of each replicated member's condition.
    conditions: FxHashMap<SymbolId, u16>,
    defaults: Vec<Tag>,
}

impl Emitter<'_, '_> {
    fn emit(&mut self, id: SymbolId, next: Option<SymbolId>) {
        let symbol = &self.linker.symbols[id];
        let this = self.linker.reference(id);
        let links = Links { parent: self.linker.optional(symbol.parent), next: self.linker.optional(next) };
        let replication_offset = self.conditions.get(&id).copied().unwrap_or_default();
        let definition = match &symbol.kind {
            Kind::Package => return,
            Kind::Const(text) => Definition::Const(stored::Const { links, text: text.clone() }),
            Kind::Enum(values) => {
                let names = values.iter().map(|value| self.linker.writer.name(value)).collect();
                Definition::Enum(stored::Enum { links, names })
            }
            Kind::Variable(variable) => {
                let property = self.property(this, &symbol.name, variable);
                Definition::Property(stored::Property { links, replication_offset, ..property })
            }
            Kind::Struct(_) => Definition::Struct(self.body(id, links).0),
            Kind::Function(function) => Definition::Function(stored::Function {
                body: self.body(id, links).0,
                native_index: function.native_index,
                precedence: function.precedence,
                flags: function.flags,
                replication_offset,
                ..stored::Function::default()
            }),
            Kind::State(state) => {
                let (body, label_table) = self.body(id, links);
                let (probe_mask, ignore_mask) = (state.probe_mask, !state.ignored);
                Definition::State(stored::State {
                    body,
                    probe_mask,
                    ignore_mask,
                    label_table,
                    flags: state.flags,
                })
            }
            Kind::Class(class) => Definition::Class(self.class(id, class, links)),
        };
        self.linker.writer.set_parent(this, links.parent);
        self.write(this, &definition);
    }

    fn write(&mut self, export: ObjectRef, definition: &Definition) {
        let mut body = self.linker.writer.body();
        if !matches!(definition, Definition::Class(_)) {
            body.tags(&[]);
        }
        definition.write(&mut body);
        self.linker.writer.set_body(export, body);
    }

    /// Adds an export that has no symbol.
    fn part(&mut self, outer: ObjectRef, class: &str, name: &str, flags: ObjectFlags) -> ObjectRef {
        let class = self.linker.writer.import_class("Core", class);
        self.linker.writer.export(class, outer, name, flags)
    }

    fn property(&mut self, this: ObjectRef, name: &str, variable: &Variable) -> stored::Property {
        let symbols = self.linker.symbols;
        let mut kind = symbols.property_type(&variable.ty, |id| self.linker.reference(id));
        if let Type::Array(element) = &variable.ty {
            let element = Variable { ty: (**element).clone(), length: 1, ..Variable::default() };
            let element = self.property(this, name, &element);
            let export = self.part(this, element.kind.class_name(), name, ObjectFlags::LOADED);
            self.write(export, &Definition::Property(element));
            kind = PropertyType::Array(export);
        }
        let mut flags = variable.flags;
        if symbols.layout(&variable.ty).is_some_and(|layout| layout.has_heap_data)
            && !flags.contains(PropertyFlags::NATIVE)
        {
            flags |= PropertyFlags::HEAP_DATA;
        }
        let category = self.linker.writer.name(variable.category.as_deref().unwrap_or("None"));
        let (links, length) = (Links::default(), variable.length as i32);
        stored::Property { links, length, flags, category, replication_offset: 0, kind }
    }

    /// Emits a definition's children, and returns its `UStruct` part with the offset of its label table.
    fn body(&mut self, id: SymbolId, links: Links) -> (stored::Struct, u16) {
        let symbols = self.linker.symbols;
        let chain = self.chain(id);
        for (index, &child) in chain.iter().enumerate() {
            self.emit(child, chain.get(index + 1).copied());
        }

        let mut code = self.code.remove(&id).unwrap_or_default();
        // Only a function made by `ignores` has no code at this point.
        if symbols.function(id).is_some() && code.script.size() == 0 {
            code.script.push(Expr::Return(Expr::Nothing.into()));
        }
        let line = code.start.map(|start| self.line_starts.partition_point(|&line| line <= start.start) + 1);
        let body = stored::Struct {
            links,
            source: ObjectRef::NONE,
            children: self.linker.optional(chain.first().copied()),
            friendly_name: self
                .linker
                .writer
                .name(symbols[id].operator.as_deref().unwrap_or(&symbols[id].name)),
            line: line.map_or(-1, |line| line as i32),
            text_position: code.start.map_or(-1, |start| start.start as i32),
            script: code.script,
        };
        (body, code.label_table)
    }

    /// A scope's children in the order in which the original compiler links them: a variable goes after the
    /// previous variable, and anything else goes to the front.
    fn chain(&self, scope: SymbolId) -> Vec<SymbolId> {
        let symbols = self.linker.symbols;
        let (mut chain, mut after_variables) = (VecDeque::new(), None);
        for &child in &symbols[scope].children {
            if symbols.variable(child).is_some() {
                let at = after_variables.unwrap_or(0);
                chain.insert(at, child);
                after_variables = Some(at + 1);
            } else {
                chain.push_front(child);
                after_variables = after_variables.map(|at| at + 1);
            }
        }
        chain.into()
    }

    fn class(&mut self, id: SymbolId, class: &Class, links: Links) -> stored::Class {
        let (symbols, this) = (self.linker.symbols, self.linker.reference(id));
        let (mut body, label_table) = self.body(id, links);
        let editor_only = ObjectFlags::FOR_EDITOR | ObjectFlags::NOT_FOR_CLIENT | ObjectFlags::NOT_FOR_SERVER;
        body.source = self.part(this, "TextBuffer", "ScriptText", editor_only);
        self.write(
            body.source,
            &Definition::TextBuffer(TextBuffer { view: [0; 2], text: self.source.to_owned() }),
        );

        let mut packages: Vec<SymbolId> =
            symbols.lineage(id).map(|class| symbols.package_of(class)).collect();
        packages.dedup();
        let (probe_mask, ignore_mask) = (class.probe_mask, !0);
        stored::Class {
            state: stored::State { body, probe_mask, ignore_mask, label_table, ..stored::State::default() },
            old_record_size: 0,
            flags: class.flags,
            guid: class.guid,
            dependencies: vec![Dependency { class: this, deep: 1, source_crc: source_checksum(self.source) }],
            packages: packages
                .iter()
                .map(|&package| self.linker.writer.name(&symbols[package].name))
                .collect(),
            within: self.linker.optional(class.within.or(symbols.core_class("Object"))),
            config_name: Some(self.linker.writer.name(class.config_name.as_deref().unwrap_or("System"))),
            defaults: std::mem::take(&mut self.defaults),
        }
    }
}

/// CRC-32/BZIP2 of the text as UTF-16.
fn source_checksum(text: &str) -> u32 {
    let shift = |crc: u32, _| if crc >> 31 == 1 { crc << 1 ^ 0x04c1_1db7 } else { crc << 1 };
    let bytes = text.encode_utf16().flat_map(u16::to_le_bytes);
    !bytes.fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte) << 24, shift))
}
