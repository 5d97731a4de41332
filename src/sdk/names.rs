//! The names of a member, and of the types and properties that it uses.

use std::sync::Arc;

use itertools::Itertools;

use super::case::{function_name, identifier, pascal, snake, type_name};
use super::go::GoNames;
use super::{Language, Module};
use crate::schema::text::is_same_name;
use crate::schema::{ApiVersion, Enum, Kind, Member, Object, Property, Shape, Side, Version};

/// The constructor of a Python resource has parameters of its own by these names.
const PYTHON_PARAMETERS: [&str; 2] = ["opts", "resource_name"];
/// Every Go resource has methods by these names.
const GO_METHODS: [&str; 4] = ["ElementType", "GetProvider", "ID", "URN"];
/// What Go adds to a type's name. It declares the pointer, array and map forms where they are used.
const GO_TYPE_SUFFIXES: [&str; 24] = [
    "",
    "Input",
    "Output",
    "Ptr",
    "PtrInput",
    "PtrOutput",
    "Array",
    "ArrayInput",
    "ArrayOutput",
    "Map",
    "MapInput",
    "MapOutput",
    "ArrayArray",
    "ArrayArrayInput",
    "ArrayArrayOutput",
    "ArrayMap",
    "ArrayMapInput",
    "ArrayMapOutput",
    "MapArray",
    "MapArrayInput",
    "MapArrayOutput",
    "MapMap",
    "MapMapInput",
    "MapMapOutput",
];
/// Every Java builder has methods by these names.
const JAVA_METHODS: [&str; 10] =
    ["builder", "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];

/// What one of a member's names is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A constructor or a function. Outside Go, a resource's is also its type.
    Callee,
    /// The type of its inputs.
    Arguments,
    /// The type of its outputs, or something else that gives them.
    Outputs,
    /// The file that declares it, in Python and TypeScript.
    File,
    Other,
}

/// How one language's SDK spells one member and all that it uses. A name is relative to its
/// module, so `Inputs.SkuArgs` stands after the [qualifier](Self::qualifier) or the import path.
pub struct SdkNames<'a> {
    pub language: Language,
    pub release: Version,
    pub member: Member<'a>,
    pub module: Module,
    /// That of the siblings, which may come from a release in which the member had not yet moved.
    pub(super) shape_namespace: &'a str,
    go: Arc<GoNames<'a>>,
}

impl<'a> SdkNames<'a> {
    /// `version` is that of the module, and `siblings` are [its members](Module::members_beside).
    pub fn new(
        language: Language,
        release: Version,
        member: Member<'a>,
        version: Option<ApiVersion>,
        siblings: Vec<Member<'a>>,
    ) -> Self {
        let module = Module { namespace: member.namespace().to_owned(), version };
        let shape_namespace = siblings.first().unwrap_or(&member).namespace();
        Self { language, release, member, module, shape_namespace, go: Arc::new(GoNames::new(siblings)) }
    }

    /// For another member of the module.
    pub(super) fn for_sibling(&self, member: Member<'a>) -> Self {
        Self { member, module: self.module.clone(), go: Arc::clone(&self.go), ..*self }
    }

    pub fn is_function(&self) -> bool {
        self.member.kind() == Kind::Function
    }

    /// The member's name before any prefix or suffix: its class, or the plain form of a function.
    fn stem(&self) -> String {
        let name = self.member.name();
        match (self.language, self.member.kind()) {
            (Language::Yaml, _) => name.to_owned(),
            (Language::Go, Kind::Resource) => self.go.resource(name),
            (Language::Go, Kind::Function) => self.go.function(name),
            (Language::Python, Kind::Function) => snake(name),
            (Language::TypeScript, Kind::Function) => function_name(name),
            (Language::Java, Kind::Function) => format!("{}.{}", self.java_functions(), function_name(name)),
            _ => type_name(name),
        }
    }

    /// The class that has a module's functions in Java.
    pub(super) fn java_functions(&self) -> String {
        type_name(&self.module.namespace) + "Functions"
    }

    /// What a program calls. For a function, that is the form that takes and gives outputs.
    pub fn callee(&self) -> String {
        let stem = self.stem();
        match (self.language, self.member.kind()) {
            (Language::Go, Kind::Resource) => format!("New{stem}"),
            (Language::Python, Kind::Function) => stem + "_output",
            (Language::TypeScript | Language::Go, Kind::Function) => stem + "Output",
            (Language::CSharp, Kind::Function) => stem + ".Invoke",
            _ => stem,
        }
    }

    /// The type of the arguments of [`Self::callee`], in a language that has one.
    pub fn arguments(&self) -> String {
        match (self.language, self.member.kind()) {
            (Language::TypeScript | Language::Go, Kind::Function) => type_name(&self.callee()) + "Args",
            (Language::CSharp, Kind::Function) => self.stem() + "InvokeArgs",
            (Language::Java, Kind::Function) => format!("inputs.{}Args", type_name(self.member.name())),
            _ => self.stem() + "Args",
        }
    }

    /// The names by which programs know the member. A function also has a plain form and a result.
    pub(super) fn all_of_member(&self) -> Vec<(Role, String)> {
        use Role::{Arguments, Callee, Outputs};
        let stem = self.stem();
        let class = if self.language == Language::Go { stem.clone() } else { type_name(self.member.name()) };
        let arguments = (Arguments, self.arguments());
        let others = match self.language {
            Language::Yaml => Vec::new(),
            // It is `InitArgs` where an input type has the resource's name, which is too slow to find out here.
            Language::Python if !self.is_function() => vec![arguments, (Arguments, class + "InitArgs")],
            _ if !self.is_function() => vec![arguments],
            Language::Python => vec![(Outputs, format!("{class}Result"))],
            Language::TypeScript | Language::Go => {
                vec![arguments, (Arguments, format!("{class}Args")), (Outputs, class + "Result")]
            }
            Language::CSharp => vec![
                arguments,
                (Callee, format!("{class}.InvokeAsync")),
                (Arguments, format!("{class}Args")),
                (Outputs, class + "Result"),
            ],
            _ => vec![
                arguments,
                (Callee, format!("{stem}Plain")),
                (Arguments, format!("inputs.{class}PlainArgs")),
                (Outputs, format!("outputs.{class}Result")),
            ],
        };
        let stem_role = match (self.language, self.member.kind()) {
            (Language::Go, Kind::Resource) => Outputs,
            (Language::CSharp, Kind::Function) => Role::Other,
            _ => Callee,
        };
        [(Callee, self.callee()), (stem_role, stem)].into_iter().chain(others).collect()
    }

    /// Every name that the SDK declares for the member. Members of one kind have theirs in one order.
    pub(super) fn declarations(&self) -> Vec<(Role, String)> {
        use Role::{File, Other, Outputs};
        let name = self.member.name();
        let lesser = match (self.language, self.member.kind()) {
            (Language::Python, Kind::Resource) => vec![(File, snake(name))],
            (Language::Python, Kind::Function) => {
                vec![(File, snake(name)), (Outputs, format!("Awaitable{}Result", type_name(name)))]
            }
            (Language::TypeScript, _) => vec![(File, function_name(name))],
            (Language::Go, Kind::Function) => vec![(Outputs, self.stem() + "ResultOutput")],
            (Language::Go, Kind::Resource) => {
                let stem = self.stem();
                let ending = |role, end| (role, format!("{stem}{end}"));
                vec![
                    (Outputs, format!("Get{stem}")),
                    ending(Outputs, "Output"),
                    ending(Other, "Input"),
                    ending(Other, "State"),
                ]
            }
            _ => Vec::new(),
        };
        [self.all_of_member(), lesser].concat()
    }

    /// An object type as an input. In Go, `Args`, `Array` or `Map` follows this name.
    pub fn input_type(&self, object: Object) -> String {
        let name = type_name(object.name());
        match self.language {
            Language::Go if object.foreign_module().is_none() => self.go.object(&name),
            Language::Go => name,
            Language::Python if self.is_function() => name,
            Language::CSharp => format!("Inputs.{name}Args"),
            Language::Java => format!("inputs.{name}Args"),
            _ => name + "Args",
        }
    }

    pub fn enum_type(&self, enumeration: Enum) -> String {
        let name = type_name(enumeration.name());
        match self.language {
            Language::Go if enumeration.foreign_module().is_none() => self.go.enumeration(&name),
            Language::Java => format!("enums.{name}"),
            _ => name,
        }
    }

    /// Every name that the SDK gives an enum, or an object on that side. An input's plain form, without
    /// `Args`, is for functions.
    pub(super) fn all_of_type(&self, shape: Shape, side: Side) -> Vec<String> {
        let in_go = |stem: &str| GO_TYPE_SUFFIXES.map(|suffix| format!("{stem}{suffix}")).to_vec();
        let object = match shape {
            Shape::Enum(enumeration) if self.language == Language::Go => return in_go(&self.enum_type(enumeration)),
            Shape::Enum(enumeration) => return vec![self.enum_type(enumeration)],
            Shape::Object(object) => object,
            _ => return Vec::new(),
        };
        let name = type_name(object.name());
        match (self.language, side) {
            (Language::Go, Side::Input) => {
                let stem = self.input_type(object);
                [in_go(&stem), vec![stem + "Args"]].concat()
            }
            (Language::Go, Side::Output) => in_go(&self.input_type(object)),
            (Language::Python, Side::Input) => ["Args", "ArgsDict", "", "Dict"].map(|end| name.clone() + end).to_vec(),
            (_, Side::Input) => vec![format!("{name}Args"), name],
            (_, Side::Output) => vec![name],
        }
    }

    /// An input of `holder`. A name that the SDK needs for itself gets a `_`.
    pub fn property(&self, holder: Object, property: Property) -> String {
        let wire = property.name();
        let is_resource_input = holder.name().is_empty() && !self.is_function();
        let (name, reserved): (String, &[&str]) = match self.language {
            Language::Python => (snake(wire), if is_resource_input { &PYTHON_PARAMETERS } else { &[] }),
            Language::Go => (pascal(wire), &GO_METHODS),
            Language::CSharp => return pascal(property.csharp_name().as_deref().unwrap_or(wire)),
            Language::Java => (wire.replace('-', "").split('$').map(identifier).join("$"), &JAVA_METHODS),
            _ => return wire.to_owned(),
        };
        if reserved.contains(&name.as_str()) || self.language.is_keyword(&name) { name + "_" } else { name }
    }

    /// The input or output of `holder` that [`Self::property`] spells so.
    pub fn property_named(&self, holder: Object<'a>, word: &str) -> Option<Property<'a>> {
        if matches!(self.language, Language::TypeScript | Language::Yaml) {
            return holder.property(word);
        }
        let is_spelled_so = |property: &Property| self.property(holder, *property) == word;
        // Only C# ever changes a name's letters, and comparing those spares spelling the others.
        let found = holder.properties().filter(|property| is_same_name(property.name(), word)).find(is_spelled_so);
        found.or_else(|| {
            let class = if holder.name().is_empty() { self.member.name() } else { holder.name() };
            // A Python SDK does not tell of the escape for a property that is named like its class.
            let is_escaped = |own: &Property| pascal(own.name()) == class && word.strip_suffix("Value") == Some(class);
            let mut properties = holder.properties().filter(|_| self.language == Language::CSharp);
            properties.find(|own| is_escaped(own) || own.csharp_name().is_some_and(|_| is_spelled_so(own)))
        })
    }
}
