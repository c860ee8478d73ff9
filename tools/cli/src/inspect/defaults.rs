//! Tagged properties as the text of `defaultproperties`, which compiles back to the same values.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use wandwork_package::{Asset, Install, ObjectRef, Package, Reader, Tag, TagValue};
use wandwork_script_format::{Definition, Property, PropertyType};

use super::contents::definition;
use super::declarations::{lineage, properties, property};
use super::extract::source;

/// The compiler takes no value that is nested more deeply than this.
const MAX_DEPTH: usize = 30;
/// The limit on the values in one tag. Empty structs take no bytes, so the payload's length does not bound them.
const MAX_VALUES: usize = 1 << 20;

type Field = (Asset, Property);

/// A class's stored text, followed by its `defaultproperties`.
pub(crate) struct ClassSource {
    pub text: String,
    /// Each default that could not be written, with the cause. The text has a comment in its place.
    pub lost: Vec<String>,
}

impl ClassSource {
    pub(super) fn require_whole(&self, object: &Asset) -> Result<()> {
        let (file, name) = (object.package().file(), object.name());
        let causes = self.lost.join("; ");
        ensure!(
            causes.is_empty(),
            "{file}: {name}: defaults are missing: {causes}; --game may supply what is absent"
        );
        Ok(())
    }
}

/// The variables of a class or a struct, with those that it inherits first.
struct Fields {
    list: Vec<Field>,
    /// Whether every ancestor was found.
    is_whole: bool,
}

pub(crate) struct PropertyText<'a> {
    install: &'a Install,
    fields: RefCell<HashMap<Asset, Rc<Fields>>>,
}

impl<'a> PropertyText<'a> {
    pub(crate) fn new(install: &'a Install) -> Self {
        Self { install, fields: RefCell::default() }
    }

    /// The source of the class that the object is or belongs to.
    pub(crate) fn class_source(&self, object: &Asset) -> Result<ClassSource> {
        let (package, mut text, mut lost) = (object.package(), source(object)?, Vec::new());
        let scopes =
            package.enclosing(object.reference()).filter_map(|scope| Asset::new(package, scope.export()?));
        let class = scopes.filter(|scope| scope.export().is_class()).last();
        let Some(Definition::Class(stored)) = class.as_ref().and_then(definition) else {
            return Ok(ClassSource { text, lost });
        };
        if !stored.defaults.is_empty() {
            text += if text.ends_with('\n') { "" } else { "\r\n" };
            text += "defaultproperties\r\n{\r\n";
            for tag in &stored.defaults {
                let line = match self.setting(package, class.as_ref(), tag) {
                    Ok(Some(line)) => line,
                    Ok(None) => {
                        format!(
                            "// {:?} is stored, but the class has no variable that takes it.",
                            package.text(tag.name)
                        )
                    }
                    Err(cause) => {
                        lost.push(format!("{cause:#}"));
                        format!("// NOT WRITTEN: {}", crate::output::printable(&format!("{cause:#}")))
                    }
                };
                text += &format!("\t{line}\r\n");
            }
            text += "}\r\n";
        }
        Ok(ClassSource { text, lost })
    }

    /// `Name=value` for a tag of an object of `class`. Returns `None` if the class is known to have no such
    /// variable, or the variable is a native address. The engine passes over such a tag too.
    pub(crate) fn setting(
        &self,
        package: &Package,
        class: Option<&Asset>,
        tag: &Tag,
    ) -> Result<Option<String>> {
        let (name, fields) = (package.text(tag.name), class.map(|class| self.fields(class)));
        let mut list = fields.iter().flat_map(|fields| &fields.list);
        let field = list.rfind(|(asset, _)| asset.name().eq_ignore_ascii_case(name));
        let is_address = field.is_some_and(|(_, property)| property.kind == PropertyType::Pointer);
        if is_address || field.is_none() && fields.as_ref().is_some_and(|fields| fields.is_whole) {
            return Ok(None);
        }
        let is_element = tag.index > 0 || field.is_some_and(|(_, property)| property.length > 1);
        let label = if is_element { format!("{name}({})", tag.index) } else { name.to_owned() };
        let value = self.tag_value(package, &tag.value, field).context(label.clone())?;
        Ok(Some(format!("{label}={value}")))
    }

    fn fields(&self, scope: &Asset) -> Rc<Fields> {
        let find = || {
            let lineage = lineage(self.install, scope);
            let is_whole = lineage.last().is_some_and(|root| root.export().parent.is_none());
            Rc::new(Fields { list: lineage.iter().rev().flat_map(properties).collect(), is_whole })
        };
        self.fields.borrow_mut().entry(scope.clone()).or_insert_with(find).clone()
    }

    fn tag_value(&self, package: &Package, value: &TagValue, field: Option<&Field>) -> Result<String> {
        let decode = |bytes: &[u8], read: &dyn Fn(&mut Payload) -> Result<String>| {
            let mut payload =
                Payload { text: self, package, reader: package.reader_over(bytes), budget: MAX_VALUES };
            let value = read(&mut payload)?;
            payload.reader.expect_end()?;
            Ok(value)
        };
        match (value, field) {
            (TagValue::Byte(byte), Some((asset, declared)))
                if matches!(declared.kind, PropertyType::Byte(_)) =>
            {
                decode(&[*byte], &|payload| payload.value(asset, declared.kind, 0))
            }
            (TagValue::Byte(value), _) => Ok(value.to_string()),
            (TagValue::Int(value), _) => Ok(value.to_string()),
            (TagValue::Bool(value), _) => Ok(boolean(*value)),
            (TagValue::Float(value), _) => Ok(format!("{value:?}")),
            (TagValue::Object(object), _) => literal(package, *object),
            (TagValue::Name(name), _) => quoted(package.text(*name)),
            (TagValue::String(text), _) => quoted(text),
            (TagValue::Vector(v), _) => Ok(format!("(X={:?},Y={:?},Z={:?})", v.x, v.y, v.z)),
            (TagValue::Rotator(r), _) => Ok(format!("(Pitch={},Yaw={},Roll={})", r.pitch, r.yaw, r.roll)),
            (TagValue::Struct(_, bytes) | TagValue::Array(bytes), Some((asset, declared))) => {
                decode(bytes, &|payload| payload.value(asset, declared.kind, 0))
            }
            (TagValue::Struct(name, bytes), None) => {
                let is_struct = |asset: &Asset| asset.class_name() == "Struct";
                let find =
                    |home| self.install.find(&format!("{home}.{}", package.text(*name)), is_struct).ok();
                let declared = ["Core", "Engine"].into_iter().find_map(find).context(UNDECLARED)?;
                decode(bytes, &|payload| payload.members(&declared, 0))
            }
            (TagValue::Array(_), None) => bail!(UNDECLARED),
            (TagValue::Other(kind, _), _) => bail!("values of type {kind} have no text"),
        }
    }
}

const UNDECLARED: &str = "it is declared in a package that is absent";

/// The untagged values inside a struct's or an array's tag.
struct Payload<'a> {
    text: &'a PropertyText<'a>,
    package: &'a Package,
    reader: Reader<'a>,
    budget: usize,
}

impl Payload<'_> {
    /// `field` is the declaration, in whose package the operands of `kind` are references.
    fn value(&mut self, field: &Asset, kind: PropertyType, depth: usize) -> Result<String> {
        let budget = self.budget.checked_sub(1).filter(|_| depth < MAX_DEPTH);
        self.budget = budget.context("it is too large, or is nested too deeply")?;
        let resolve = |object| self.text.install.resolve(field.package(), object);
        Ok(match kind {
            PropertyType::Byte(values) => {
                let number: u8 = self.reader.read()?;
                resolve(values)
                    .ok()
                    .and_then(|values| enum_name(&values, number))
                    .unwrap_or(number.to_string())
            }
            PropertyType::Int => self.reader.read::<i32>()?.to_string(),
            PropertyType::Bool => boolean(self.reader.read::<u8>()? != 0),
            PropertyType::Float => format!("{:?}", self.reader.read::<f32>()?),
            PropertyType::Object(_) | PropertyType::Class(..) => literal(self.package, self.reader.read()?)?,
            PropertyType::Name => quoted(self.package.text(self.reader.read()?))?,
            PropertyType::String => quoted(&self.reader.read::<String>()?)?,
            PropertyType::Struct(declared) => self.members(&resolve(declared)?, depth)?,
            PropertyType::Array(element) => {
                let (_, element) = property(field, element).context("its declaration is damaged")?;
                let items = (0..self.reader.count()?).map(|_| self.value(field, element.kind, depth + 1));
                format!("({})", items.collect::<Result<Vec<_>>>()?.join(","))
            }
            other => bail!("a {} has no text", other.class_name()),
        })
    }

    /// Writes every member, since one that a line leaves out keeps the parent class's value.
    fn members(&mut self, declared: &Asset, depth: usize) -> Result<String> {
        let mut members = Vec::new();
        for (member, property) in &self.text.fields(declared).list {
            for index in 0..property.length {
                let index = if property.length == 1 { String::new() } else { format!("({index})") };
                members.push(format!(
                    "{}{index}={}",
                    member.name(),
                    self.value(member, property.kind, depth + 1)?
                ));
            }
        }
        Ok(format!("({})", members.join(",")))
    }
}

fn boolean(value: bool) -> String {
    if value { "True" } else { "False" }.to_owned()
}

fn quoted(text: &str) -> Result<String> {
    ensure!(!text.contains(['\r', '\n', '\0']), "source cannot hold a line break or a NUL in a string");
    Ok(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

fn literal(package: &Package, object: ObjectRef) -> Result<String> {
    if object.is_none() {
        return Ok("None".to_owned());
    }
    let path = package.path(object);
    ensure!(
        !path.contains(|letter: char| letter == '\'' || letter.is_control()),
        "source cannot name {path:?}"
    );
    Ok(format!("{}'{path}'", package.class_name(object)))
}

fn enum_name(values: &Asset, number: u8) -> Option<String> {
    let Definition::Enum(declared) = definition(values)? else { return None };
    Some(values.package().text(*declared.names.get(usize::from(number))?).to_owned())
}
