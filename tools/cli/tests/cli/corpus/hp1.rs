//! Files made with HP1's own tools, against our `Core` and `Engine`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind, Expr, Property, PropertyFlags, PropertyType};

use crate::support::Desk;

#[test]
#[ignore = "needs the corpus"]
fn whatever_hp1_packages_import_from_core_and_engine_is_there() {
    let desk = Desk::new();
    for file in ["System/Hub2.u", "System/Hub3.u", "Maps/Early_Potions.unr"] {
        let report = super::inspect(&desk, file, "--imports --game demo");
        let is_ours = |name: &str| name.starts_with("Core.") || name.starts_with("Engine.");
        let imports = report["objects"].as_array().unwrap().iter();
        let imports: Vec<_> = imports.filter(|import| is_ours(import["name"].as_str().unwrap())).collect();
        let absent: Vec<_> = imports.iter().filter(|import| import["status"] == "absent").collect();
        println!("{file}: {} imports", imports.len());
        assert!(imports.len() > 10 && absent.is_empty(), "{file}: {absent:?}");
    }
}

fn definition(asset: &Asset) -> Option<Definition> {
    let kind = DefinitionKind::of(asset.class_name())?;
    let read = asset.decode(|reader| {
        if kind != DefinitionKind::Class {
            reader.object_header(asset.export().flags)?;
        }
        Definition::read(kind, reader)
    });
    Some(read.unwrap())
}

fn definitions(package: &Arc<Package>) -> impl Iterator<Item = (Asset, Definition)> {
    let assets = (0..package.exports().len()).filter_map(|index| Asset::new(package, index));
    assets.filter_map(|asset| definition(&asset).map(|definition| (asset, definition)))
}

/// Tells apart the types that bytecode cannot mix.
fn type_name(package: &Package, property: &Property) -> String {
    match property.kind {
        PropertyType::Struct(declared) => package.object_name(declared).to_lowercase(),
        PropertyType::Class(..) => "object".into(),
        PropertyType::String => "string".into(),
        kind => kind.class_name().trim_end_matches("Property").to_lowercase(),
    }
}

/// Each native's parameters and then its result, by its index.
type Natives = BTreeMap<u16, Vec<(String, PropertyFlags)>>;

fn natives(install: &Install) -> Natives {
    let mut natives = Natives::new();
    for package in ["Core", "Engine"].map(|name| install.package(name).unwrap()) {
        for (_, found) in definitions(&package) {
            let Definition::Function(function) = found else { continue };
            let property = |object: ObjectRef| match definition(&Asset::new(&package, object.export()?)?)? {
                Definition::Property(property) => Some(property),
                _ => None,
            };
            let variables =
                std::iter::successors(property(function.body.children), |p| property(p.links.next));
            let parameters = variables.filter(|p| p.flags.contains(PropertyFlags::PARAMETER));
            natives.insert(
                function.native_index,
                parameters.map(|p| (type_name(&package, &p), p.flags)).collect(),
            );
        }
    }
    natives.remove(&0);
    natives
}

/// Returns an expression's type, or `None` where that depends on a package that we lack or on a call by name.
fn type_of(install: &Install, package: &Arc<Package>, natives: &Natives, expr: &Expr) -> Option<String> {
    let inner = |expr| type_of(install, package, natives, expr);
    let name = match expr {
        Expr::Local(field) | Expr::Instance(field) | Expr::Default(field) | Expr::StructMember(field, _) => {
            let field = install.resolve(package, *field).ok()?;
            let Definition::Property(property) = definition(&field)? else { return None };
            return Some(type_name(field.package(), &property));
        }
        Expr::Context(context) | Expr::ClassContext(context) => return inner(&context.member),
        Expr::Skip(_, value) | Expr::ArrayElement(_, value) => return inner(value),
        Expr::Convert(conversion, _) => return Some(format!("{:?}", conversion.to()).to_lowercase()),
        Expr::NativeCall(index, _) => {
            let result = natives[index].iter().find(|(_, flags)| flags.contains(PropertyFlags::RETURN_VALUE));
            result.map_or("nothing", |(name, _)| name)
        }
        Expr::Int(_) | Expr::IntByte(_) | Expr::IntZero | Expr::IntOne => "int",
        Expr::True | Expr::False | Expr::BoolVariable(_) => "bool",
        Expr::Object(_) | Expr::NoObject | Expr::This | Expr::DynamicCast(..) => "object",
        Expr::Byte(_) => "byte",
        Expr::Float(_) => "float",
        Expr::String(_) => "string",
        Expr::Name(_) => "name",
        Expr::Vector(_) => "vector",
        Expr::Rotator(_) => "rotator",
        _ => return None,
    };
    Some(name.to_owned())
}

#[test]
#[ignore = "needs the corpus"]
fn every_native_that_hp1_packages_call_is_declared_with_fitting_parameters() {
    let install = Install::from_files(wandwork_demo::base());
    let natives = natives(&install);
    let (mut called, mut checked) = (BTreeSet::new(), 0);
    for file in ["System/Hub2.u", "System/Hub3.u"] {
        let package = install.add(Package::open(&super::folder().join(file)).unwrap());
        for (asset, definition) in definitions(&package) {
            let mut check = |expr: &Expr| {
                let Expr::NativeCall(index, arguments) = expr else { return false };
                let place = format!("native {index} in {}", asset.path());
                let declared = natives.get(index).expect(&place).iter();
                let parameters: Vec<_> =
                    declared.filter(|p| !p.1.contains(PropertyFlags::RETURN_VALUE)).collect();
                assert!(arguments.len() <= parameters.len(), "{place}");
                for (at, (wanted, flags)) in parameters.into_iter().enumerate() {
                    match arguments.get(at).filter(|&argument| *argument != Expr::Nothing) {
                        None => assert!(flags.contains(PropertyFlags::OPTIONAL), "{place}, argument {at}"),
                        Some(argument) => {
                            let Some(given) = type_of(&install, &package, &natives, argument) else {
                                continue;
                            };
                            assert_eq!(&given, wanted, "{place}, argument {at}");
                            checked += 1;
                        }
                    }
                }
                called.insert(*index);
                false
            };
            let statements = definition.body().into_iter().flat_map(|body| body.script.statements());
            statements.for_each(|statement| _ = statement.expr.any(&mut check));
        }
    }
    println!("{} natives, {checked} arguments", called.len());
    assert!(called.len() > 50 && checked > 1000);
}
