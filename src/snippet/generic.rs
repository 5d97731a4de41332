//! `resources:Resource`, which creates any ARM type at any API version.
//!
//! The provider sends its inputs to
//! `/subscriptions/…/resourcegroups/{resourceGroupName}/providers/{resourceProviderNamespace}/{parentResourcePath}/{resourceType}/{resourceName}`.
//! `properties` goes as it is, in ARM's spelling, and the rest of the body has a fixed shape. A snippet
//! is built on the catalog's shape, so that paths and values are checked, and is recast when it is printed.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::arm::{Ancestor, ArmType};
use super::parents::GROUP_NAME;
use super::placeholder;
use super::value::{Field, Node, Record, Value};
use crate::schema::text::is_same_name;
use crate::schema::{Member, Object, Property, Scope, Shape, Type, Version, join_path};
use crate::sdk::text_of;
use crate::store::Release;

pub const PARENT_PATH: &str = "parentResourcePath";
const PROVIDER: &str = "resourceProviderNamespace";
/// The inputs that say where the resource goes, and that the catalog's shape lacks.
const PLACING: [&str; 3] = [GROUP_NAME, PROVIDER, PARENT_PATH];
/// Until then, the provider read a new resource back at the API version of `resources:Resource` itself.
const READS_BACK_SINCE: Version = Version::new(3, 18, 0);

/// Early releases have one that takes no API version, which is of no use.
pub fn generic_resource(release: &Release) -> Result<Option<Member<'_>>> {
    let member = release.default_member("resources", "Resource")?;
    Ok(member.filter(|member| !member.inputs().find("apiVersion").is_empty()))
}

/// An ARM type at one API version, and the generic resource of one release.
pub struct Generic<'a> {
    pub arm_type: ArmType<'a>,
    pub member: Member<'a>,
    inputs: Object<'a>,
}

impl<'a> Generic<'a> {
    /// The error says why the generic resource cannot create the type.
    pub fn new(release: &'a Release, arm_type: ArmType<'a>, remarks: &mut Vec<String>) -> Result<Self> {
        let name = arm_type.versioned_name();
        let member = generic_resource(release)?
            .with_context(|| format!("release {release} has no resources:Resource that takes an API version"))?;
        ensure!(!arm_type.is_read_only, "{name} is read-only; bicep and azapi can look it up");
        ensure!(
            crate::arm::fits_generic_resource(arm_type.shape),
            "resources:Resource creates only what lies in a resource group, and {name} does not; bicep and azapi can"
        );
        remarks.push(format!("The generic resource creates {name}. Its properties are in ARM's spelling."));
        if release.id().version().is_some_and(|version| version < READS_BACK_SINCE) {
            remarks
                .push(format!("Before {READS_BACK_SINCE}, the provider may fail to read it back after creating it."));
        }
        Ok(Self { arm_type, member, inputs: member.inputs().objects()[0] })
    }

    /// The generic resource's own inputs that a selection may set beside the catalog's.
    pub fn placing_inputs(&self) -> impl Iterator<Item = Property<'a>> {
        PLACING.into_iter().filter_map(|name| self.inputs.property(name))
    }

    /// The ancestors' part of the URL, as texts and the ancestors whose names follow them.
    ///
    /// An extension resource follows the one that it extends, whose provider is then the URL's.
    pub fn parent_path(&self) -> impl Iterator<Item = (String, Option<&Ancestor>)> {
        let provider = self.arm_type.shape.namespace();
        let extended =
            self.is_extension().then(|| (format!("<extended-type>/<extended-name>/providers/{provider}"), None));
        let ancestors =
            self.arm_type.ancestors.iter().map(|ancestor| (format!("{}/", ancestor.segment()), Some(ancestor)));
        let parts = extended.into_iter().chain(ancestors).enumerate();
        parts.map(|(position, (text, ancestor))| (if position > 0 { format!("/{text}") } else { text }, ancestor))
    }

    fn is_extension(&self) -> bool {
        self.arm_type.scope == Scope::Extension
    }

    /// What one of the inputs that make the URL is, unless it is set.
    pub fn usual_text(&self, input: &str) -> Option<String> {
        let shape = self.arm_type.shape;
        Some(match input {
            GROUP_NAME => "<resource-group-name>".to_owned(),
            PROVIDER if self.is_extension() => "<extended-provider>".to_owned(),
            PROVIDER => shape.namespace().to_owned(),
            PARENT_PATH => {
                self.parent_path().map(|(text, ancestor)| text + ancestor.map_or("", |own| &own.name)).collect()
            }
            "resourceType" => shape.name().rsplit('/').next()?.to_owned(),
            "apiVersion" => self.arm_type.version.to_string(),
            _ => return None,
        })
    }

    /// The inputs of the generic resource for a body in the catalog's shape, and the paths that it cannot carry.
    pub fn recast(&self, body: &Record<'a>) -> (Record<'a>, Vec<String>) {
        let mut lost = Vec::new();
        let mut fields = Vec::new();
        for name in PLACING.into_iter().chain(["resourceType", "apiVersion"]) {
            let given = body.fields.iter().find(|field| Some(field.property) == self.inputs.property(name));
            let usual = self.inputs.property(name).zip(self.usual_text(name));
            let usual = usual.map(|(property, text)| Field {
                property,
                node: Node { declared: property.ty(), value: Value::Text(text) },
            });
            fields.extend(given.cloned().or(usual));
        }
        for field in body.fields.iter().filter(|field| !self.placing_inputs().contains(&field.property)) {
            let property = self.inputs.property(input_for(field.name()));
            fields.extend(recast_field(field, property, "", &mut lost));
        }
        (Record { object: self.inputs, fields }, lost)
    }
}

/// The generic resource's name for a property at the top of the catalog's shape.
pub fn input_for(name: &str) -> &str {
    if name == "name" { "resourceName" } else { name }
}

fn recast_field<'a>(
    field: &Field<'a>,
    to: Option<Property<'a>>,
    parent: &str,
    lost: &mut Vec<String>,
) -> Option<Field<'a>> {
    let path = join_path(parent, field.name());
    let recast =
        to.and_then(|property| Some(Field { property, node: recast(&field.node, property.ty(), &path, lost)? }));
    lost.extend(recast.is_none().then_some(path));
    recast
}

/// The same value as one of the type `to`, if it can be.
fn recast<'a>(node: &Node<'a>, to: Type<'a>, path: &str, lost: &mut Vec<String>) -> Option<Node<'a>> {
    let mut entry = |key: &str, item: &Node<'a>, ty| Some((key.to_owned(), recast(item, ty, path, lost)?));
    let value = match (&node.value, to.shape()) {
        (Value::Null, _) => return None,
        (Value::TypedConfig { .. }, _) => return Some(node.clone()),
        (Value::Code(_), _) => node.value.clone(),
        (Value::Record(record), Shape::Object(object)) => {
            let fields =
                record.fields.iter().filter_map(|field| recast_field(field, object.property(field.name()), path, lost));
            Value::Record(Record { object, fields: fields.collect() })
        }
        (Value::Record(record), Shape::Any) => {
            Value::Map(to, record.fields.iter().filter_map(|field| entry(field.name(), &field.node, to)).collect())
        }
        (Value::Map(_, entries), Shape::Any) => {
            Value::Map(to, entries.iter().filter_map(|(key, item)| entry(key, item, to)).collect())
        }
        (Value::Map(_, entries), Shape::Map(ty)) => {
            Value::Map(ty, entries.iter().filter_map(|(key, item)| entry(key, item, ty)).collect())
        }
        (Value::EmptyObject, Shape::Map(ty)) => Value::Map(ty, Vec::new()),
        // The provider takes `userAssignedIdentities` as a list of the map's keys.
        (Value::Map(_, entries), Shape::Array(ty)) => Value::List(
            ty,
            entries.iter().map(|(key, _)| Node { declared: ty, value: Value::Text(key.clone()) }).collect(),
        ),
        (Value::List(_, items), Shape::Any) => {
            Value::List(to, items.iter().filter_map(|item| recast(item, to, path, lost)).collect())
        }
        (Value::Choice(_, choice), Shape::Any) if choice.value().as_str().is_none() => {
            Value::Integer(choice.value().to_json().as_i64()?)
        }
        (Value::Choice(_, choice), shape) => scalar(&text_of(choice.value()), shape)?,
        (Value::Text(text), shape) => scalar(text, shape)?,
        (_, Shape::Any) | (Value::Integer(_), Shape::Integer) => node.value.clone(),
        (Value::Dynamic(_) | Value::Template(_), shape) if placeholder::takes_any_text(shape) => node.value.clone(),
        _ => return None,
    };
    Some(Node { declared: to, value })
}

/// Services differ in the blank of `SystemAssigned, UserAssigned`.
fn scalar<'a>(text: &str, shape: Shape<'a>) -> Option<Value<'a>> {
    placeholder::parse(shape, text).or_else(|| {
        let Shape::Enum(enumeration) = shape else { return None };
        Some(Value::Choice(
            enumeration,
            enumeration.values().find(|value| is_same_name(&text_of(value.value()), text))?,
        ))
    })
}
