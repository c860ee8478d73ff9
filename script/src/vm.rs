//! The one value that holds all script state.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Dialect, Error, Install};

use crate::config::Config;
use crate::dispatch::Selectors;
use crate::heap::{Arrays, Names, Objects, Strings};
use crate::link::Linker;
use crate::model::{ArrayType, Class, Function, Property, State, StructType, Table};
use crate::run::{Code, Thread};
use crate::watch::Watches;
use crate::{Diagnostics, Host, Name, Obj, Random, Str};

/// The work of converting one character of a script string to Rust's, and of what a native then does with it.
const WORK_PER_CHARACTER: usize = 4;

/// The classes, objects and running code of one game.
///
/// Definitions and objects are linked from the install when they are first needed. What is absent or
/// damaged is reported once in [`diagnostics`](Self::diagnostics), and then reads as zero.
pub struct Vm {
    /// The log, and the totals of errors and missing things.
    pub diagnostics: Diagnostics,
    /// The generator behind `Rand`, `FRand` and the other random natives.
    pub random: Random,
    pub(crate) install: Arc<Install>,
    pub(crate) dialect: Dialect,
    pub(crate) config: Config,
    pub(crate) linker: Linker,
    pub(crate) selectors: Selectors,
    pub(crate) thread: Thread,
    /// The host's [`ANNOUNCED`](Host::ANNOUNCED).
    pub(crate) announced: &'static [&'static str],
    pub(crate) watches: Watches,

    pub(crate) names: Names,
    pub(crate) strings: Strings,
    pub(crate) arrays: Arrays,
    pub(crate) objects: Objects,

    pub(crate) classes: Table<Class>,
    pub(crate) states: Table<State>,
    pub(crate) functions: Table<Function>,
    pub(crate) properties: Table<Property>,
    pub(crate) structs: Table<StructType>,
    pub(crate) array_types: Table<ArrayType>,
    pub(crate) codes: Vec<Rc<Code>>,
    /// The fingerprints of the objects that the last save found to be the same as in their packages.
    pub(crate) unchanged: FxHashMap<Obj, u64>,
}

impl Vm {
    /// Creates a VM for the host `H`. Fails if the install has no usable `Core.Object`.
    pub fn new<H: Host>(install: Arc<Install>) -> Result<Self, Error> {
        let mut names = Names::new();
        let mut vm = Self {
            diagnostics: Diagnostics::default(),
            random: Random::default(),
            dialect: Dialect::of(&install),
            config: Config::new(&install),
            linker: Linker::new::<H>(&mut names),
            selectors: Selectors::new(&mut names),
            thread: Thread::new(),
            announced: H::ANNOUNCED,
            watches: Watches::default(),
            install,
            names,
            strings: Strings::new(),
            arrays: Arrays::new(),
            objects: Objects::new(),
            classes: Table::default(),
            states: Table::default(),
            functions: Table::default(),
            properties: Table::default(),
            structs: Table::default(),
            array_types: Table::default(),
            codes: Vec::new(),
            unchanged: FxHashMap::default(),
        };
        vm.link_root_classes()?;
        Ok(vm)
    }

    /// The game's files.
    pub fn install(&self) -> &Arc<Install> {
        &self.install
    }

    /// Which engine the game was made for.
    #[inline]
    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    /// Interns a name. The empty text gives the name `None`.
    pub fn name(&mut self, text: &str) -> Name {
        let known = self.names.count();
        let name = self.names.intern(text);
        if name.index() == known {
            // The text is stored twice: as it is spelled, and in lower case.
            self.count_permanent_bytes(2 * text.len());
        }
        name
    }

    /// Finds a name without interning it, so that its first spelling is not decided here.
    pub fn known_name(&self, text: &str) -> Option<Name> {
        self.names.find(text)
    }

    /// A name's text, as it was first spelled.
    pub fn name_text(&self, name: Name) -> &str {
        self.names.text(name)
    }

    /// A script string with this text.
    pub fn string(&mut self, text: &str) -> Str {
        self.strings.add(text.encode_utf16())
    }

    /// A script string's text.
    pub fn text(&self, string: Str) -> String {
        self.charge_for_text(string, WORK_PER_CHARACTER);
        String::from_utf16_lossy(self.strings.get(string))
    }
}
