//! Java.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Scope, by_type, default_literal, is_collection};
use crate::schema::Shape;
use crate::sdk::Language::Java as JAVA;
use crate::snippet::code::{FOUR_SPACES, format_arguments, indent, literal, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Record, Reference, Value};

/// A lambda's parameter may not hide a variable.
pub const TAKEN: [&str; 8] = ["args", "com", "config", "ctx", "encoded", "java", "value", "values"];
/// `Map.of` takes no more entries.
const MOST_PAIRS: usize = 10;

pub struct Java<'a> {
    scope: Scope<'a>,
    /// The outputs inside the collection that is being written, where that must be an output as a whole.
    lifted: Option<Vec<String>>,
    /// The package of each class that goes by its simple name. It is empty where no import is needed.
    classes: BTreeMap<String, String>,
}

impl<'a> Java<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        let classes = [("App", ""), ("String", ""), ("Pulumi", "com.pulumi")];
        Self {
            scope,
            lifted: None,
            classes: classes.map(|(class, package)| (class.to_owned(), package.to_owned())).into(),
        }
    }

    fn statement(&mut self, position: usize) -> String {
        let (declaration, variable) = self.scope.enter(position);
        let (names, inputs) = (self.scope.names, &declaration.inputs);
        let callee = names.callee();
        let (class, method) = callee.split_once('.').unwrap_or((&callee, ""));
        let class = self.sdk_class(None, class);
        let arguments = if names.is_function() && inputs.object.properties().len() == 0 {
            String::new()
        } else {
            let ty = self.sdk_class(None, &names.arguments());
            self.builder(&ty, inputs)
        };
        let call = if names.is_function() {
            format!("{class}.{method}({arguments})")
        } else {
            let options = self.scope.awaited(declaration).map(|awaited| {
                let options = self.class("com.pulumi.resources", "CustomResourceOptions");
                format!(", {options}.builder().dependsOn({awaited}).build()")
            });
            let arguments = arguments + &options.unwrap_or_default();
            format!("new {class}({}, {arguments})", quote(&declaration.name, JAVA))
        };
        format!("var {variable} = {call};\n")
    }

    pub fn program(&mut self, order: &[usize]) -> String {
        let mut statements =
            self.scope.preamble("var config = ctx.config();", |name, text| format!("var {name} = {text};"));
        statements.extend(order.iter().map(|&position| self.statement(position)));
        for (name, export) in self.scope.exports() {
            let mut value = self.output(&export.value);
            if export.is_base64 {
                let (base64, charsets) =
                    (self.class("java.util", "Base64"), self.class("java.nio.charset", "StandardCharsets"));
                value += &format!(
                    "\n{FOUR_SPACES}.applyValue(encoded -> new String({base64}.getDecoder().decode(encoded), {charsets}.UTF_8))\n{FOUR_SPACES}"
                );
            }
            statements.push(format!("ctx.export(\"{name}\", {value}.asSecret());\n"));
        }
        let imported = self.classes.iter().filter(|(_, package)| !package.is_empty());
        let imports = imported.map(|(class, package)| format!("import {package}.{class};\n")).sorted().join("");
        format!(
            "package myproject;\n\n{imports}\npublic class App {{\n    public static void main(String[] args) {{\n        \
             Pulumi.run(ctx -> {{\n{}        }});\n    }}\n}}\n",
            indent(&statements.join("\n"), &FOUR_SPACES.repeat(3))
        )
    }

    /// The simple name, unless another class has taken it.
    fn class(&mut self, package: &str, name: &str) -> String {
        let owner = self.classes.entry(name.to_owned()).or_insert_with(|| package.to_owned());
        if owner == package { name.to_owned() } else { format!("{package}.{name}") }
    }

    fn sdk_class(&mut self, foreign: Option<&str>, name: &str) -> String {
        let whole = format!("{}.{name}", self.scope.names.import_path(&self.scope.names.module_of(foreign)));
        let (package, class) = whole.rsplit_once('.').unwrap_or_default();
        self.class(package, class)
    }

    pub fn property(&mut self, holder: &Record, field: &Field) -> String {
        let node = &field.node;
        let is_lifted = !matches!(node.declared.shape(), Shape::Any) && node.items().into_iter().any(holds_output);
        let outer = std::mem::replace(&mut self.lifted, is_lifted.then(Vec::new));
        let mut argument = match &node.value {
            // A builder takes a list's items one by one, where that cannot mean something else.
            Value::List(item, nodes)
                if !nodes.is_empty() && !is_lifted && is_plain(item.shape()) && !nodes.iter().any(is_code) =>
            {
                self.items(nodes)
            }
            Value::Dynamic(_) | Value::Template(_) if holds_output(node) => match either_side(node, "") {
                Some(side) => {
                    format!("{}.applyValue({}::of{side})", self.value(node), self.class("com.pulumi.core", "Either"))
                }
                None => self.value(node),
            },
            _ => self.value(node),
        };
        if let Some(outputs) = std::mem::replace(&mut self.lifted, outer) {
            let is_plain_list = matches!(node.value, Value::List(item, ref nodes) if matches!(item.shape(), Shape::String) && nodes.len() == outputs.len());
            let all = format!("{}.all({})", self.class("com.pulumi.core", "Output"), outputs.join(", "));
            argument = if is_plain_list { all } else { format!("{all}.applyValue(values -> {argument})") };
        }
        format!(".{}({argument})", self.scope.names.property(holder.object, field.property))
    }

    fn builder(&mut self, class: &str, record: &Record) -> String {
        if record.fields.is_empty() {
            return format!("{class}.builder().build()");
        }
        let calls = record.fields.iter().map(|field| self.property(record, field)).join("\n");
        format!("{class}.builder()\n{}", indent(&format!("{calls}\n.build()"), FOUR_SPACES))
    }

    fn items(&mut self, nodes: &[Node]) -> String {
        let items = nodes.iter().map(|node| self.item(node)).join(",\n");
        if nodes.len() > 1 { format!("\n{}", indent(&items, FOUR_SPACES)) } else { items }
    }

    /// Inside a collection, a value of one of two types must say which it is.
    fn item(&mut self, node: &Node) -> String {
        let value = self.value(node);
        match either_side(node, &value) {
            Some(side) => format!("{}.of{side}({value})", self.class("com.pulumi.core", "Either")),
            None => value,
        }
    }

    fn map(&mut self, entries: &[(String, Node)]) -> String {
        let map = self.class("java.util", "Map");
        let mut pairs =
            entries.iter().map(|(key, item)| format!("{}, {}", quote(key, JAVA), self.item(item))).collect_vec();
        if let [] | [_] = pairs[..] {
            return format!("{map}.of({})", pairs.concat());
        }
        let method = if pairs.len() > MOST_PAIRS { "ofEntries" } else { "of" };
        if pairs.len() > MOST_PAIRS {
            pairs = pairs.iter().map(|pair| format!("{map}.entry({pair})")).collect();
        }
        format!("{map}.{method}(\n{})", indent(&pairs.join(",\n"), FOUR_SPACES))
    }

    /// No builder takes a collection of outputs, so inside one an output stands for its value.
    fn lift(&mut self, output: String) -> String {
        let Some(lifted) = &mut self.lifted else { return output };
        lifted.push(output);
        format!("values.get({})", lifted.len() - 1)
    }

    fn dynamic(&self, dynamic: &Dynamic) -> String {
        match dynamic {
            Dynamic::Config(key) => match self.scope.default_of(key) {
                Some(default) => format!("config.get(\"{key}\").orElse({default})"),
                None => format!("config.require(\"{key}\")"),
            },
            Dynamic::Constant(name) => self.scope.constants[&**name].clone(),
            Dynamic::Secret(key) => format!("config.requireSecret(\"{key}\")"),
            Dynamic::Output(reference) => self.output(reference),
        }
    }

    fn output(&self, reference: &Reference) -> String {
        let (variable, names) = self.scope.source(reference);
        let mut steps = reference.accesses.iter().enumerate().map(|(position, access)| match access {
            Access::Id => (".id()".to_owned(), ""),
            Access::Urn => (".urn()".to_owned(), ""),
            &Access::Property(holder, property) => {
                // Only a resource wraps a collection in `Optional`. Elsewhere one that is missing is empty.
                let is_collection = is_collection(property.ty().shape());
                let is_wrapped = access.is_optional() && (!is_collection || (position == 0 && !names.is_function()));
                (format!(".{}()", names.property(holder, property)), if is_wrapped { ".orElseThrow()" } else { "" })
            }
            Access::Index(index) => (format!(".get({index})"), ""),
            Access::Key(key) => (format!(".get({})", quote(key, JAVA)), ""),
        });
        let (field, unwrapping) =
            if names.is_function() { Default::default() } else { steps.next().unwrap_or_default() };
        match unwrapping.to_owned() + &steps.map(|(step, unwrapping)| step + unwrapping).join("") {
            inside if inside.is_empty() => format!("{variable}{field}"),
            inside => format!("{variable}{field}.applyValue(value -> value{inside})"),
        }
    }

    fn collection_config(&mut self, shape: Shape, key: &str, default: Option<&str>) -> String {
        let is_list = matches!(shape, Shape::Array(_));
        let ty = if is_list { "list(String.class)" } else { "map(String.class, String.class)" };
        let arguments = format!("\"{key}\", {}.{ty}", self.class("com.pulumi.core", "TypeShape"));
        let Some(default) = default else { return format!("config.requireObject({arguments})") };
        let class = self.class("java.util", if is_list { "List" } else { "Map" });
        let entry = |key, value| format!("{class}.entry({key}, {value})");
        let default = default_literal(default, JAVA, [["of(", ")"], ["ofEntries(", ")"]], entry);
        format!("config.getObject({arguments}).orElse({class}.{default})")
    }

    fn value(&mut self, node: &Node) -> String {
        match &node.value {
            &Value::Choice(enumeration, value) => match self.scope.enum_constant(enumeration, value) {
                Some(constant) => {
                    let class = self.sdk_class(enumeration.foreign_module(), &self.scope.names.enum_type(enumeration));
                    format!("{class}.{constant}")
                }
                None => literal(&node.value, JAVA),
            },
            &Value::Integer(integer) if i32::try_from(integer).is_err() => format!("{integer}L"),
            Value::Number(number) => format!("{number:?}"),
            Value::Asset(_) => {
                format!("new {}({})", self.class("com.pulumi.asset", "FileAsset"), literal(&node.value, JAVA))
            }
            Value::EmptyObject => self.map(&[]),
            Value::Map(_, entries) => self.map(entries),
            Value::Dynamic(own @ (Dynamic::Config(_) | Dynamic::Constant(_))) => self.dynamic(own),
            Value::TypedConfig { key, default } if is_collection(node.declared.shape()) => {
                self.collection_config(node.declared.shape(), key, default.as_deref())
            }
            Value::TypedConfig { key, default } => {
                let ty = by_type(node.declared.shape(), ["Integer", "Double", "Boolean", "", ""]);
                match default {
                    Some(default) if ty == "Double" => format!("config.get{ty}(\"{key}\").orElse({default}d)"),
                    Some(default) => format!("config.get{ty}(\"{key}\").orElse({default})"),
                    None => format!("config.require{ty}(\"{key}\")"),
                }
            }
            Value::Dynamic(own) => self.lift(self.dynamic(own)),
            Value::Template(parts) => {
                let arguments = format_arguments(parts, "%s", JAVA, |own| self.dynamic(own));
                let output = format!("{}.format({arguments})", self.class("com.pulumi.core", "Output"));
                self.lift(output)
            }
            Value::List(_, nodes) => format!("{}.of({})", self.class("java.util", "List"), self.items(nodes)),
            Value::Record(record) => {
                let class = self.sdk_class(record.object.foreign_module(), &self.scope.names.input_type(record.object));
                self.builder(&class, record)
            }
            scalar => literal(scalar, JAVA),
        }
    }
}

/// Whether it is an output, or a collection with one inside. A record takes its own.
fn holds_output(node: &Node) -> bool {
    matches!(node.value, Value::Dynamic(Dynamic::Output(_) | Dynamic::Secret(_)) | Value::Template(_))
        || node.items().into_iter().any(holds_output)
}

fn is_code(node: &Node) -> bool {
    matches!(node.value, Value::Code(_))
}

/// `Left` or `Right`, if the place is of one of two types. `code` is the value as written.
fn either_side(node: &Node, code: &str) -> Option<&'static str> {
    let is_left = match (node.declared.shape(), &node.value) {
        (_, Value::Code(_)) => return None,
        (Shape::Enum(declared), own) if declared.is_open() => code.starts_with('"') || is_of(own, Shape::String),
        (Shape::Union(union), own) if union.choices().len() == 2 && node.declared.enums().is_empty() => {
            union.choices().next().is_some_and(|first| is_of(own, first.shape()))
        }
        _ => return None,
    };
    Some(if is_left { "Left" } else { "Right" })
}

/// Whether Java has one class for values of this shape.
fn is_plain(shape: Shape) -> bool {
    match shape {
        Shape::Enum(enumeration) => !enumeration.is_open(),
        other => matches!(other, Shape::String | Shape::Integer | Shape::Number | Shape::Boolean | Shape::Object(_)),
    }
}

fn is_of(value: &Value, shape: Shape) -> bool {
    match (value, shape) {
        (Value::Record(record), Shape::Object(object)) => record.object == object,
        (Value::Text(_) | Value::Dynamic(_) | Value::Template(_), Shape::String)
        | (Value::Integer(_), Shape::Integer)
        | (Value::Number(_), Shape::Number)
        | (Value::Boolean(_), Shape::Boolean)
        | (Value::List(..), Shape::Array(_))
        | (Value::Map(..), Shape::Map(_)) => true,
        _ => false,
    }
}
