//! `#exec` lines.

use std::sync::Arc;

use wandwork_package::{Install, Package, PackageWriter};

use crate::ReadFile;
use crate::declare::Unit;
use crate::diagnostic::Problem;

pub(crate) fn run(
    units: &mut [Unit],
    _: &mut PackageWriter,
    _: &mut Vec<Arc<Package>>,
    _: &Install,
    _: &ReadFile,
) {
    for unit in units {
        let lines = unit.tree.directives.iter();
        unit.problems.extend(lines.map(|&line| Problem::new(line, "this `#exec` command is not supported")));
    }
}
