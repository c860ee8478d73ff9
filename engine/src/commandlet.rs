//! Commandlets: scripts that run from the command line, with no level.

use std::sync::Arc;

use wandwork_package::Install;
use wandwork_script::{Message, Vm, call};

use crate::error::Error;

/// How a commandlet ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// What `Main` returned. It is 0 for success, and also after a script error.
    pub status: i32,
    /// What the commandlet logged, and what went wrong.
    pub messages: Vec<Message>,
}

/// Makes an object of the class `Package.Class` and calls its `Main` with these arguments. As in the
/// games, `Commandlet` may be left off the end of the name.
pub fn run_commandlet(
    install: impl Into<Arc<Install>>,
    class: &str,
    arguments: &str,
) -> Result<Outcome, Error> {
    let mut vm = Vm::new::<Vm>(install.into())?;
    if !class.contains('.') {
        return Err(Error::BadClassPath(class.to_owned()));
    }
    let found = vm
        .find_class(class)
        .or_else(|error| vm.find_class(&format!("{class}Commandlet")).map_err(|_| error))?;
    let base = vm.find_class("Core.Commandlet")?;
    if !vm.derives(found, base) {
        return Err(Error::NotACommandlet(class.to_owned()));
    }
    let (object, main, arguments) = (vm.new_object(found), vm.event("Main"), vm.string(arguments));
    let status = call(&mut vm, object, main, (arguments,)).map_or(0, |reply| vm.result(reply));
    Ok(Outcome { status, messages: vm.diagnostics.take() })
}
