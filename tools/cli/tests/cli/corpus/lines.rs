//! Source lines in packages that the original compiler made.

use serde_json::json;
use wandwork_package::{ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind, Expr, FunctionFlags, lines_of, source_text};

use crate::support::{self, Desk};
use crate::writes::line_of;

fn open(name: &str) -> Package {
    Package::open(&super::folder().join("System").join(name)).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn a_write_in_unreal_tournaments_engine_is_traced_to_its_line() {
    let desk = Desk::new();
    desk.write("input", "0.5 call Player.AddVelocity 0,0,77");
    let mut command = desk.command("simulate");
    command
        .arg(super::folder())
        .args("--map SCR-CityStreet --input input --seconds 1 --writes Player.Velocity.Z".split(' '));
    let report = support::json(&mut command);
    let is_ours = |write: &&serde_json::Value| write["function"] == "Engine.Pawn.AddVelocity";
    let write = report["writes"].as_array().unwrap().iter().find(is_ours).unwrap();

    let engine = open("Engine.u");
    let text =
        source_text(&engine, ObjectRef::from_export(engine.find(&["Pawn"], |_| true).unwrap())).unwrap();
    assert_eq!(
        (&write["tick"], &write["line"]),
        (&json!(31), &json!(line_of(&text, "Velocity += NewVelocity")))
    );
}

/// The check is on statements that start with a word of their own, since those are plain to see in the text.
#[test]
#[ignore = "needs the corpus"]
fn every_statement_of_the_real_packages_gets_a_line_that_fits_it() {
    let (mut with_code, mut with_lines, mut checked) = (0, 0, 0);
    for package in ["Core.u", "Engine.u", "UWindow.u", "Hub2.u", "Hub3.u"].map(open) {
        for (index, export) in package.exports().iter().enumerate() {
            let scope = ObjectRef::from_export(index);
            let Some(kind) = DefinitionKind::of(package.class_name(scope)) else { continue };
            let definition =
                package.decode(index, |reader| Definition::read_export(kind, export.flags, reader)).unwrap();
            if matches!(&definition, Definition::Function(function) if function.flags.contains(FunctionFlags::NATIVE))
            {
                continue;
            }
            let Some(body) = definition.body().filter(|body| body.script.statements().len() > 1) else {
                continue;
            };
            let Some(text) = source_text(&package, scope).filter(|text| text.contains('{')) else { continue };
            with_code += 1;
            let Some(lines) = lines_of(&package, scope, &text) else {
                println!("no lines for {}", package.path(scope));
                continue;
            };
            with_lines += 1;
            for (statement, line) in
                body.script.statements().iter().zip(lines).filter(|(_, line)| line.is_written)
            {
                let word = match statement.expr {
                    Expr::Return(_) => "return",
                    Expr::Switch(..) => "switch",
                    Expr::Iterator(..) => "foreach",
                    Expr::Assert(..) => "assert",
                    _ => continue,
                };
                let found = text.lines().nth(line.number as usize - 1).unwrap().to_lowercase();
                assert!(found.contains(word), "{}: line {} is `{found}`", package.path(scope), line.number);
                checked += 1;
            }
        }
    }
    println!("{with_lines} of {with_code} bodies have lines; {checked} statements are checked");
    assert!(with_lines == with_code && checked > 500);
}
