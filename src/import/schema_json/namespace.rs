//! Turns one namespace's members, and the types that they reach, into a graph.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde_json::Value as Json;

use super::document::Unparsed;
use super::spec::{Alias, Declaration, Head, Primitive, Property};
use crate::import::json::{Entries, Text};
use crate::import::{description, sections};
use crate::schema::{
    EnumValueSpec, Flags, Graph, GraphBuilder, Kind, MemberExtras, MemberSpec, Naming, PropertyExtras, PropertyId,
    PropertySpec, Token, TypeId,
};

/// What every namespace draws on.
pub struct Shared<'j> {
    pub types: HashMap<&'j str, &'j Unparsed>,
    /// By module.
    pub csharp_namespaces: &'j Json,
    /// Early releases mark no input as forcing a replacement, which does not mean that none does.
    pub marks_replacements: bool,
    /// How many more bytes may be parsed. A type is parsed once for each namespace that uses it.
    pub allowance: AtomicUsize,
}

pub struct Declared<'j> {
    pub token: Token,
    /// As the schema spells it, which for a one-module package differs from the token's.
    pub module: &'j str,
    pub kind: Kind,
    pub json: &'j Unparsed,
}

/// Where a type is used. Only among a resource's inputs does the replacement flag mean anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use<'j> {
    module: &'j str,
    can_replace: bool,
}

struct NamespaceReader<'j> {
    shared: &'j Shared<'j>,
    builder: GraphBuilder,
    named: HashMap<(&'j str, Use<'j>), TypeId>,
    /// Objects that are referred to and still need their properties, each with its text.
    undefined: Vec<(TypeId, &'j Unparsed, Use<'j>, Cow<'j, [u8]>)>,
    /// The number of required arguments of each `get` function.
    lookups: HashMap<Token, usize>,
}

pub fn read<'j>(shared: &'j Shared<'j>, name: &str, members: &[Declared<'j>]) -> Result<Graph> {
    let mut reader = NamespaceReader {
        shared,
        builder: GraphBuilder::new(name),
        named: HashMap::default(),
        undefined: Vec::new(),
        lookups: HashMap::default(),
    };
    for member in members.iter().sorted_by_key(|member| member.kind == Kind::Resource) {
        reader.member(member).with_context(|| member.token.to_string())?;
    }
    reader.builder.finish().with_context(|| format!("module {name}"))
}

impl<'j> NamespaceReader<'j> {
    fn text(&self, json: &'j Unparsed) -> Result<Cow<'j, [u8]>> {
        let spend = |left: usize| left.checked_sub(json.length);
        let is_allowed = self.shared.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok();
        ensure!(is_allowed, "the modules repeat one another's types past the limit");
        json.held.bytes()
    }

    fn member(&mut self, &Declared { ref token, module, kind, json }: &Declared<'j>) -> Result<()> {
        let text = self.text(json)?;
        let mut declared: Declaration = json.parse(&text)?;
        let plain = Use { module, can_replace: false };
        let (inputs, outputs) = match kind {
            Kind::Resource => {
                let as_input = Use { module, can_replace: self.shared.marks_replacements };
                (
                    self.properties(&declared.input_properties, &declared.required_inputs, as_input)?,
                    self.properties(&declared.properties, &declared.required, plain)?,
                )
            }
            Kind::Function => {
                let [inputs, outputs] =
                    [declared.inputs.take(), declared.outputs.take()].map(Option::unwrap_or_default);
                if let Some(resource) = token.name.strip_prefix("get") {
                    self.lookups.insert(Token::new(&token.namespace, resource, token.version), inputs.required.0.len());
                }
                (
                    self.properties(&inputs.properties, &inputs.required, plain)?,
                    self.properties(&outputs.properties, &outputs.required, plain)?,
                )
            }
        };
        while let Some((id, json, used, text)) = self.undefined.pop() {
            let object: Declaration = json.parse(&text).with_context(|| format!("type {}", json.token))?;
            let properties = self.properties(&object.properties, &object.required, used)?;
            self.builder.define_object(id, naming(&json.token, used, &object), &properties);
        }
        let sections = sections::split(declared.description.as_deref().unwrap_or_default());
        let description = description::parse(sections.summary);
        let arguments = self.lookups.get(token).copied().unwrap_or_default();
        let aliases = declared.aliases.0.iter().filter_map(|(_, alias)| match alias {
            Alias::Bare(token) => Token::parse(token),
            Alias::Object { token } => Token::parse(token.as_ref()?),
        });
        let spec = MemberSpec {
            kind,
            name: &token.name,
            is_explicit: token.version.is_some(),
            api_version: token.version.or(description.api_version),
            api_versions: description.other_versions,
            aliases: aliases.collect(),
            inputs: self.builder.object(Naming::default(), &inputs),
            outputs: self.builder.object(Naming::default(), &outputs),
            description: &description.prose,
            examples: &sections.examples,
            extras: MemberExtras {
                arm_type: sections.import_id.and_then(|id| sections::arm_type(id, arguments)),
                import_id: sections.import_id.map(str::to_owned),
                deprecated: declared.deprecation_message,
                csharp_namespace: self.shared.csharp_namespaces[&token.namespace].as_str().map(str::to_owned),
                ..MemberExtras::default()
            },
            sets_message_aside: false,
        };
        self.builder.member(&spec);
        Ok(())
    }

    fn properties(
        &mut self,
        properties: &Entries<Property>,
        required: &Entries<Text>,
        used: Use<'j>,
    ) -> Result<Vec<PropertyId>> {
        let required: HashSet<&str> = required.0.iter().map(|(_, name)| &**name).collect();
        let read = |(name, property): &(Text, Property)| {
            let mut flags = Flags::empty();
            flags.set(Flags::REQUIRED, required.contains(&**name));
            flags.set(Flags::CONSTANT, property.constant.is_some());
            flags.set(Flags::SECRET, property.secret);
            if used.can_replace {
                flags |= Flags::REPLACEMENT_KNOWN;
                flags.set(Flags::REPLACES, property.will_replace_on_changes || property.replace_on_changes);
            }
            let csharp_name = property.language.as_ref().and_then(|language| language["csharp"]["name"].as_str());
            let spec = PropertySpec {
                name,
                ty: self.ty(property, used)?,
                flags,
                value: property.constant.as_deref().or(property.default.as_deref()).cloned(),
                description: property.description.as_deref().unwrap_or_default(),
                extras: PropertyExtras {
                    deprecated: property.deprecation_message.clone(),
                    csharp_name: csharp_name.map(str::to_owned),
                    ..PropertyExtras::default()
                },
            };
            Ok(self.builder.property(&spec))
        };
        properties.0.iter().map(read).collect()
    }

    fn ty(&mut self, spec: &Property, used: Use<'j>) -> Result<TypeId> {
        if let Some(reference) = &spec.reference {
            return self.reference(reference, used);
        }
        if !spec.one_of.0.is_empty() {
            let choices: Vec<_> = spec.one_of.0.iter().map(|(_, choice)| self.ty(choice, used)).try_collect()?;
            return Ok(self.builder.union(&choices));
        }
        Ok(match spec.primitive {
            Some(Primitive::Array) => {
                let item = spec.items.as_ref().map_or(Ok(TypeId::UNKNOWN), |item| self.ty(item, used))?;
                self.builder.array(item)
            }
            // Pulumi takes an object without `additionalProperties` for a map of strings.
            Some(Primitive::Object) => {
                let value = spec.additional_properties.as_ref();
                let value = value.map_or(Ok(TypeId::STRING), |value| self.ty(value, used))?;
                self.builder.map(value)
            }
            primitive => scalar(primitive),
        })
    }

    fn reference(&mut self, reference: &str, used: Use<'j>) -> Result<TypeId> {
        let Some(token) = reference.strip_prefix("#/types/") else {
            return Ok(match reference.strip_prefix("pulumi.json#/") {
                Some("Any" | "Json") => TypeId::ANY,
                Some("Asset" | "Archive") => TypeId::ASSET,
                _ => TypeId::UNKNOWN,
            });
        };
        let types = &self.shared.types;
        let unescaped = || types.get_key_value(&*percent_encoding::percent_decode_str(token).decode_utf8_lossy());
        let Some((&token, &json)) = types.get_key_value(token).or_else(unescaped) else { return Ok(TypeId::UNKNOWN) };
        if let Some(&id) = self.named.get(&(token, used)) {
            return Ok(id);
        }
        let text = self.text(json)?;
        let in_type = || format!("type {token}");
        let head: Head = json.parse(&text).with_context(in_type)?;
        let id = if head.values.is_some_and(|values| !values.is_empty()) {
            let declared: Declaration = json.parse(&text).with_context(in_type)?;
            let values = declared.values.0.iter().map(|(_, value)| EnumValueSpec {
                value: value.value.clone(),
                name: value.name.as_deref().unwrap_or_default(),
                python_name: "",
                description: value.description.as_deref().unwrap_or_default(),
            });
            self.builder.enumeration(naming(token, used, &declared), false, &values.collect_vec())
        } else if matches!(head.primitive, None | Some(Primitive::Object)) {
            let id = self.builder.declare_object();
            self.undefined.push((id, json, used, text));
            id
        } else {
            scalar(head.primitive)
        };
        self.named.insert((token, used), id);
        Ok(id)
    }
}

fn scalar(primitive: Option<Primitive>) -> TypeId {
    match primitive {
        Some(Primitive::String) => TypeId::STRING,
        Some(Primitive::Integer) => TypeId::INTEGER,
        Some(Primitive::Number) => TypeId::NUMBER,
        Some(Primitive::Boolean) => TypeId::BOOLEAN,
        _ => TypeId::UNKNOWN,
    }
}

fn naming<'a>(token: &'a str, used: Use<'a>, declared: &'a Declaration) -> Naming<'a> {
    let (module, name) = super::module_and_name(token).unwrap_or((used.module, token));
    Naming {
        name,
        foreign_module: if module == used.module { "" } else { module },
        description: declared.description.as_deref().unwrap_or_default(),
    }
}
