//! Packages are read, written from their decoded objects, and read again.

use wandwork_package::{Asset, Export, Install, ObjectHeader, ObjectRef, Package, PackageWriter};
use wandwork_script_format::{Definition, DefinitionKind};
use wandwork_world::stored::NativeData;

type Object = (Option<ObjectHeader>, Option<Definition>, Option<NativeData>);

fn decode(package: &Package, index: usize, ancestry: &[String]) -> Object {
    let (export, kind) = (package.exports()[index], DefinitionKind::of(&ancestry[0]));
    let decoded = package.decode(index, |reader| {
        let header = (!export.is_class()).then(|| reader.object_header(export.flags)).transpose()?;
        let definition = kind.map(|kind| Definition::read(kind, reader)).transpose()?;
        let data = NativeData::read(ancestry, header.as_ref().map_or(&[], |header| &header.tags), reader)?;
        reader.expect_end().map(|()| (header, definition, data))
    });
    decoded.unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn every_package_survives_rewriting_object_for_object() {
    let install = Install::open(&super::folder()).unwrap();
    let (files, mut count) = (super::packages(), 0);
    for file in &files {
        let original = std::sync::Arc::new(Package::open(file).unwrap());
        let mut writer = PackageWriter::like(&original);
        let mut objects = Vec::new();
        for index in (0..original.exports().len()).filter(|&index| !original.exports()[index].is_vacant()) {
            let ancestry = install.ancestry(&Asset::new(&original, index).unwrap());
            let (object, mut body) = (decode(&original, index, &ancestry), writer.body());
            object.0.iter().for_each(|header| body.object_header(header));
            object.1.iter().for_each(|definition| definition.write(&mut body));
            object.2.iter().for_each(|data| data.write(&mut body));
            writer.set_body(ObjectRef::from_export(index), body);
            objects.push((index, ancestry, object));
        }

        let copy = Package::parse(original.file(), writer.finish()).unwrap();
        let tables = |package: &Package| {
            let unplaced = package.exports().iter().map(|&export| Export { size: 0, offset: 0, ..export });
            (
                package.version(),
                package.names().to_vec(),
                package.imports().to_vec(),
                unplaced.collect::<Vec<_>>(),
            )
        };
        assert!(tables(&copy) == tables(&original), "{file:?}");
        count += objects.len();
        for (index, ancestry, object) in objects {
            let again = decode(&copy, index, &ancestry);
            // Files hold NaNs, which never compare equal, so the debug texts are compared too.
            assert!(
                again == object || format!("{again:?}") == format!("{object:?}"),
                "{file:?}, export {index}"
            );
        }
    }
    println!("{count} objects in {} packages", files.len());
}
