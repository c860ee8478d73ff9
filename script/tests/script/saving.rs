//! Writing objects to a package.

use wandwork_package::{ObjectFlags, ObjectRef, Package, PackageSize, PackageWriter};
use wandwork_script::Saver;

use crate::start;

#[test]
fn a_stored_object_beyond_the_base_gets_an_export_of_its_own() {
    let (mut vm, _) = start("");
    let mut writer = PackageWriter::new();
    let class = writer.import_class("Tests", "Test");
    let exports = ["Kept", "Added", "Gone"].map(|name| {
        let (export, mut body) =
            (writer.export(class, ObjectRef::NONE, name, ObjectFlags::LOADED), writer.body());
        body.tags(&[]);
        writer.set_body(export, body);
        export
    });
    let level = vm.install().add(Package::parse("Hall.unr", writer.finish()).unwrap());
    let [kept, added, gone] = exports.map(|export| vm.object_at(&level, export));

    let mut saver = Saver::of_level(&mut vm, &level, PackageSize { exports: 1, ..level.size() }, false);
    saver.leave_out(&vm, gone);
    let written = [kept, added].map(|object| saver.include(&vm, object));
    let addition = saver.finish(&mut vm).0.finish_addition();
    let saved = Package::parse("Save.usa", addition.after(level.bytes())).unwrap();
    assert_eq!(written.map(|export| saved.object_name(export)), ["Kept", "Added"]);
    assert_eq!(saved.exports().len(), 2);
}
