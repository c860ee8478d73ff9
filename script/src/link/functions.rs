//! Linking functions: their frames, and the natives behind them.

use wandwork_package::{Asset, ObjectRef};
use wandwork_script_format::{Definition, DefinitionKind, Expr, FunctionFlags, PropertyFlags, Script};

use super::Linked;
use crate::lower::Intrinsic;
use crate::model::{
    Body, ExportKey, FrameLayout, Function, FunctionId, MAX_PARAMETERS, PackageId, Property, Storage,
};
use crate::run::MAX_FRAME_WORDS;
use crate::{Name, Vm};

impl Vm {
    pub(crate) fn link_function(&mut self, key: ExportKey) -> Option<FunctionId> {
        let linked = self.link_once(key, |vm| {
            let function = vm.read_function(key)?;
            Some(Linked::Function(vm.functions.add(function)))
        });
        if let Linked::Function(id) = linked { Some(id) } else { None }
    }

    /// Whether a native function has an implementation.
    pub fn has_native(&mut self, function: &Asset) -> bool {
        let key = self.key_of(function);
        self.link_function(key).is_some_and(|id| !matches!(self.functions[id].body, Body::Missing))
    }

    fn read_function(&mut self, key: ExportKey) -> Option<Function> {
        let Definition::Function(stored) = self.definition(key)? else { return None };
        let (mut result, mut parameters, mut locals) = (None, Vec::new(), Vec::new());
        for (child, kind) in self.children(key, stored.body.children) {
            if let DefinitionKind::Property(_) = kind {
                match self.read_property(child)? {
                    found if found.flags.contains(PropertyFlags::RETURN_VALUE) => {
                        result = Some((child, found))
                    }
                    found if found.flags.contains(PropertyFlags::PARAMETER) => {
                        parameters.push((child, found))
                    }
                    found => locals.push((child, found)),
                }
            }
        }
        let words =
            result.iter().chain(&parameters).chain(&locals).map(|(_, found)| found.total_words() as usize);
        if parameters.len() > MAX_PARAMETERS || words.sum::<usize>() > MAX_FRAME_WORDS / 2 {
            self.refuse(key, "has too many parameters or locals");
            return None;
        }

        let mut layout = FrameLayout { count: parameters.len() as u8, ..FrameLayout::default() };
        let place = |vm: &mut Self, (key, mut property): (ExportKey, Property), end: &mut u16| {
            property.storage = Storage::Inline((*end).into());
            *end += property.total_words() as u16;
            vm.add_property(key, property)
        };
        let mut end = FrameLayout::RESULT;
        let result = result.map(|result| place(self, result, &mut end));
        end = end.max(FrameLayout::RESULT + 1);
        layout.result_end = end;
        let mut placed = Vec::new();
        for (parameter, offset) in parameters.into_iter().zip(&mut layout.parameters) {
            *offset = end;
            placed.push(place(self, parameter, &mut end));
        }
        layout.parameters_end = end;
        let locals = locals.into_iter().map(|local| place(self, local, &mut end)).collect();
        layout.locals_end = end;

        let name = self.link_name(key.package, self.export(key).name);
        let is_native = stored.flags.contains(FunctionFlags::NATIVE);
        let body = if is_native {
            self.native_body(key, name, placed.len())
        } else {
            script_body(stored.body.script)
        };
        let probe = self.linker.probe(name);
        Some(Function {
            source: key,
            flags: stored.flags,
            parameters: placed,
            result,
            locals,
            layout,
            probe,
            body,
        })
    }

    fn native_body(&mut self, key: ExportKey, name: Name, parameters: usize) -> Body {
        let Some(scope) = self.scope_of(key) else { return Body::Missing };
        let class = self.link_name(key.package, self.export(scope).name);
        if self.names.text(class).eq_ignore_ascii_case("Object")
            && let Some(intrinsic) = Intrinsic::named(self.names.text(name), parameters)
        {
            return Body::Intrinsic(intrinsic);
        }
        self.linker.natives.get(&[class, name]).map_or(Body::Missing, |&native| Body::Native(native))
    }

    /// The function that bytecode calls by this native index. The indices differ between games, so they are
    /// read from the packages in use, `Core` first.
    pub(crate) fn native_by_index(&mut self, index: u16) -> Option<FunctionId> {
        loop {
            if let Some(&key) = self.linker.native_indices.get(&index) {
                return self.link_function(key);
            }
            if self.linker.packages.0.iter().all(|package| package.indexed) {
                let engine = self.install.package("Engine").ok()?;
                self.package_id(&engine);
            }
            let next = self.linker.packages.0.iter().position(|package| !package.indexed)?;
            self.index_natives(PackageId(next as u32));
        }
    }

    fn index_natives(&mut self, id: PackageId) {
        self.linker.packages[id].indexed = true;
        let package = self.package(id).clone();
        for export in 0..package.exports().len() {
            let is_function =
                package.class_name(ObjectRef::from_export(export)).eq_ignore_ascii_case("Function");
            if is_function && package.decode(export, |reader| Ok(may_be_native(reader.rest()))) == Ok(true) {
                let key = ExportKey { package: id, export: export as u32 };
                if let Some(Definition::Function(function)) = self.definition(key)
                    && function.native_index != 0
                {
                    self.linker.native_indices.entry(function.native_index).or_insert(key);
                }
            }
        }
    }
}

/// Whether an export's body may be that of a native function. A function's flags are the last bytes of its
/// body, or come two bytes earlier if it is replicated. Looking there avoids decoding every script function.
fn may_be_native(body: &[u8]) -> bool {
    [0, 2].into_iter().any(|after| {
        let flags = body[..body.len().saturating_sub(after)].last_chunk().copied().map(u32::from_le_bytes);
        flags.is_some_and(|flags| FunctionFlags::from_bits_retain(flags).contains(FunctionFlags::NATIVE))
    })
}

fn script_body(script: Script) -> Body {
    match script.statements().first().map(|statement| &statement.expr) {
        None => Body::Empty,
        Some(Expr::Return(value)) if **value == Expr::Nothing => Body::Empty,
        Some(_) => Body::Stored(Box::new(script)),
    }
}
