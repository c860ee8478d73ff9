//! Copies a class and its parts as bytecode. Mods merge a class that cannot be compiled with the rest, such as one
//! that was built against an `Engine` with fewer `const` variables.

use wandwork_package::{NameIndex, ObjectRef};
use wandwork_script_format::{
    Definition, DefinitionKind, Expr, Links, PropertyType, Script, Struct, TextBuffer,
};

use super::Copier;
use crate::exec::Outcome;
use crate::symbols::SymbolId;

impl Copier<'_, '_> {
    /// `class` is the symbol of the export's name, which matters only if the export is a class.
    pub(super) fn copy_definition(
        &mut self,
        index: usize,
        kind: DefinitionKind,
        class: Option<SymbolId>,
    ) -> Outcome<()> {
        let (source, copy) = (&self.merge.source, self.merge.copies[index]);
        let export = source.exports()[index];
        let mut definition = match kind {
            DefinitionKind::TextBuffer if export.size == 0 => Definition::TextBuffer(TextBuffer::default()),
            _ => source.decode(index, |reader| Definition::read_export(kind, export.flags, reader))?,
        };
        self.definition(&mut definition, class)?;
        let (parent, mut body) = (self.reference(export.parent), self.linker.writer.body());
        if kind != DefinitionKind::Class {
            body.tags(&[]);
        }
        definition.write(&mut body);
        self.linker.writer.set_parent(copy, parent);
        self.linker.writer.set_body(copy, body);
        Ok(())
    }

    fn names<'n>(&mut self, names: impl IntoIterator<Item = &'n mut NameIndex>) {
        names.into_iter().for_each(|name| *name = self.name(*name));
    }

    fn references<'r>(&mut self, objects: impl IntoIterator<Item = &'r mut ObjectRef>) {
        objects.into_iter().for_each(|object| *object = self.reference(*object));
    }

    fn links(&mut self, links: &mut Links) {
        self.references([&mut links.parent, &mut links.next]);
    }

    fn definition(&mut self, definition: &mut Definition, symbol: Option<SymbolId>) -> Outcome<()> {
        match definition {
            Definition::TextBuffer(_) => {}
            Definition::Const(constant) => self.links(&mut constant.links),
            Definition::Enum(values) => {
                self.links(&mut values.links);
                self.names(&mut values.names);
            }
            Definition::Property(property) => {
                use PropertyType::*;
                self.links(&mut property.links);
                self.names([&mut property.category]);
                match &mut property.kind {
                    Byte(only) | Object(only) | Struct(only) | Array(only) | FixedArray(only, _) => {
                        self.references([only]);
                    }
                    Class(first, second) | Map(first, second) => self.references([first, second]),
                    Int | Bool | Float | Name | String | FixedString(_) | Pointer => {}
                }
            }
            Definition::Struct(body) => self.body(body),
            Definition::Function(function) => self.body(&mut function.body),
            Definition::State(state) => self.body(&mut state.body),
            Definition::Class(class) => {
                self.body(&mut class.state.body);
                self.references(class.dependencies.iter_mut().map(|used| &mut used.class));
                self.references([&mut class.within]);
                self.names(class.packages.iter_mut().chain(&mut class.config_name));
                let defaults = class.defaults.drain(..).map(|tag| self.tag(symbol, tag));
                class.defaults = defaults.collect::<Outcome<_>>()?;
            }
        }
        Ok(())
    }

    fn body(&mut self, body: &mut Struct) {
        self.links(&mut body.links);
        self.references([&mut body.source, &mut body.children]);
        self.names([&mut body.friendly_name]);
        let mut statements: Vec<Expr> = body.script.statements().iter().map(|old| old.expr.clone()).collect();
        self.all(&mut statements);
        body.script = Script::new(statements);
    }

    fn all<'e>(&mut self, list: impl IntoIterator<Item = &'e mut Expr>) {
        list.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &mut Expr) {
        use Expr::*;
        match expr {
            Local(object) | Instance(object) | Default(object) | Object(object) | NativeParm(object) => {
                self.references([object]);
            }
            MetaCast(object, _) | DynamicCast(object, _) | StructMember(object, _) | FinalCall(object, _) => {
                self.references([object]);
            }
            StructEqual(object, ..) | StructNotEqual(object, ..) => self.references([object]),
            Name(name) | VirtualCall(name, _) | GlobalCall(name, _) => self.names([name]),
            LabelTable(labels) => self.names(labels.iter_mut().map(|label| &mut label.name)),
            _ => {}
        }
        match expr {
            Return(only) | Switch(_, only) | JumpIfNot(_, only) | Assert(_, only) | Case(_, only) => {
                self.expr(only)
            }
            GotoLabel(only) | EatString(only) | MetaCast(_, only) | Skip(_, only) => self.expr(only),
            ResizeString(_, only) | BoolVariable(only) | DynamicCast(_, only) | Iterator(only, _) => {
                self.expr(only)
            }
            StructMember(_, only) | DynArrayLength(only) | Convert(_, only) => self.expr(only),
            Let(a, b) | LetBool(a, b) | DynArrayElement(a, b) | ArrayElement(a, b) => self.all([&mut **a, b]),
            StructEqual(_, a, b) | StructNotEqual(_, a, b) => self.all([&mut **a, b]),
            Context(context) | ClassContext(context) => self.all([&mut context.object, &mut context.member]),
            New(parts) => self.all(parts.iter_mut()),
            VirtualCall(_, list) | FinalCall(_, list) | GlobalCall(_, list) | NativeCall(_, list) => {
                self.all(list)
            }
            _ => {}
        }
    }
}
