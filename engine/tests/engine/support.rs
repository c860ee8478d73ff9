//! Opens the corpus, and compiles our own scripts on top of an install. The benchmarks use this too.

use std::path::PathBuf;

use wandwork_compiler::{Compiler, Source};
use wandwork_package::{Install, Package};

pub(crate) fn corpus_folder() -> PathBuf {
    let cached = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from)
}

pub(crate) fn corpus() -> Install {
    Install::open(&corpus_folder()).unwrap()
}

pub(crate) fn add_scripts(install: &Install, package: &str, classes: &[&str]) {
    let sources: Vec<_> = classes.iter().map(|text| Source::new(package, text.as_bytes())).collect();
    let compiled =
        Compiler::new(package, install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    install.add(Package::parse(&format!("{package}.u"), compiled.finish()).unwrap());
}
