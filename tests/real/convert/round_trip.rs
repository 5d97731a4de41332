//! A snippet with every input is written as ARM JSON through the property map, and converted back.

use azx::arm::{self, IdPart, PropertyMap, TypeLinker};
use azx::convert::{Use, Versions, convert};
use azx::schema::{Member, Object, Property};
use azx::sdk::Language;
use azx::snippet::value::{Node, Record, Value};
use azx::snippet::{Selection, Subject};
use azx::store::{Release, Store};
use itertools::Itertools;
use serde_json::{Value as Json, json};

const SAMPLE: usize = 120;
/// The resources that do not come back, each below the reason.
const EXCEPTIONS: &str = include_str!("exceptions.txt");
const SCOPE: &str = "/subscriptions/s/resourceGroups/g/providers/Example.Scope/things/thing";
/// The end of the ID of the resource that an extension resource extends.
const EXTENDED: &str = "/providers/Example.Scope/outers/outer/inners/inner";
const SECRET: &str = "Password=a-secret";

/// With a map, in ARM's spelling. `objects` are the catalog's for this place.
fn json_of<'a>(node: &Node<'a>, map: Option<&PropertyMap<'a>>, objects: &[Object<'a>]) -> Json {
    match &node.value {
        Value::Text(text) | Value::Asset(text) => json!(text),
        Value::Integer(integer) => json!(integer),
        Value::Number(number) => json!(number),
        Value::Boolean(boolean) => json!(boolean),
        Value::Choice(_, choice) => choice.value().to_json(),
        Value::EmptyObject => json!({}),
        Value::List(_, items) => items.iter().map(|item| json_of(item, map, objects)).collect(),
        Value::Map(_, entries) => {
            entries.iter().map(|(key, item)| (key.clone(), json_of(item, map, objects))).collect()
        }
        Value::Record(record) => object_of(record, map, Some(objects), &[]),
        Value::Code(gap) => json!(gap),
        Value::Null => Json::Null,
        _ => json!(SECRET),
    }
}

fn object_of<'a>(
    record: &Record<'a>,
    map: Option<&PropertyMap<'a>>,
    objects: Option<&[Object<'a>]>,
    skipped: &[&str],
) -> Json {
    let pairings = map.map(|map| map.inputs_of(record.object, objects)).unwrap_or_default();
    let mut object = json!({});
    for field in record.fields.iter().filter(|field| !skipped.contains(&field.name())) {
        let pairing = pairings.iter().find(|pairing| pairing.pulumi == Some(field.name()));
        let names = match pairing.and_then(|pairing| pairing.arm.as_ref()) {
            Some(path) => path.names().collect_vec(),
            None => vec![field.name()],
        };
        let value = json_of(&field.node, map, pairing.map_or(&[], |pairing| &pairing.arm_objects));
        if !value.is_null() {
            *names.into_iter().fold(&mut object, |object, name| &mut object[name]) = value;
        }
    }
    object
}

/// The first path whose value did not come back. A value may come back as a secret.
fn difference(sent: &Json, back: &Json) -> Option<String> {
    match (sent, back) {
        (Json::Object(sent), Json::Object(back)) => sent.keys().chain(back.keys()).find_map(|key| {
            let [sent, back] = [sent, back].map(|object| object.get(key).unwrap_or(&Json::Null));
            Some(format!(".{key}{}", difference(sent, back)?))
        }),
        (Json::Array(sent), Json::Array(back)) if sent.len() == back.len() => {
            sent.iter().zip(back).find_map(|(sent, back)| difference(sent, back))
        }
        _ => (sent != back && !(sent.is_string() && back == SECRET))
            .then(|| format!(": {:.40} became {:.40}", sent.to_string(), back.to_string())),
    }
}

/// What an input takes from the ID of [`EXTENDED`], where the ARM type has no segment for it.
fn part_of_extended(input: &str) -> Option<&'static str> {
    Some(match input {
        "clusterRp" | "providerName" | "parentProviderNamespace" | "resourceProviderNamespace" => "Example.Scope",
        "resourceParentType" => "outers",
        "resourceParentName" => "outer",
        "clusterResourceName" | "parentResourceType" | "resourceType" => "inners",
        _ if input.ends_with("Name") || input == "parentResource" => "inner",
        _ => return None,
    })
}

/// The only name that the catalog allows, or one of them.
fn fixed_name(store: &Store, arm_type: &str, member: Member) -> String {
    let versions = arm::catalog_versions(store.catalog().unwrap(), arm_type, member).unwrap();
    let names = arm::nearest_version(&versions, member.api_version())
        .into_iter()
        .flat_map(|(shape, _)| shape.inputs().find("name"));
    let mut fixed = names
        .flat_map(|name| name.constant().into_iter().chain(name.ty().enum_values().into_iter().map(|own| own.value())));
    fixed.next().map_or("default".to_owned(), |name| name.to_string())
}

/// The ID that the values of the URL's inputs make.
fn id_of(store: &Store, member: Member, arm_type: &str, parts: &[(Property, IdPart)], values: &Json) -> String {
    let value = |is_wanted: &dyn Fn(IdPart) -> bool| {
        let value = &values[parts.iter().find(|(_, part)| is_wanted(*part))?.0.name()];
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let of = |wanted| value(&|part| part == wanted);
    let mut id = format!("/subscriptions/{}", of(IdPart::Subscription).unwrap_or("s".to_owned()));
    id.extend(of(IdPart::ResourceGroup).map(|group| format!("/resourceGroups/{group}")));
    id = of(IdPart::ManagementGroup)
        .map_or(id, |group| format!("/providers/Microsoft.Management/managementGroups/{group}"));
    id.extend(of(IdPart::Unknown).map(|_| EXTENDED));
    id = of(IdPart::Scope).unwrap_or(id);
    let segments = arm_type.split('/').collect_vec();
    if arm_type != "Microsoft.Resources/resourceGroups" {
        id += &format!("/providers/{}", segments[0]);
    }
    for (position, segment) in segments[1..].iter().enumerate() {
        let name = value(&|part| [IdPart::Name(position), IdPart::GuessedName(position)].contains(&part));
        let name = name.unwrap_or_else(|| fixed_name(store, &segments[..position + 2].join("/"), member));
        id += &format!("/{segment}/{name}");
    }
    id
}

fn round_trip<'a>(store: &'a Store, release: &'a Release, member: Member<'a>, arm_type: &str) -> Result<(), String> {
    let versions = arm::catalog_versions(store.catalog().unwrap(), arm_type, member).unwrap();
    let shape = arm::nearest_version(&versions, member.api_version());
    let map = shape.map(|(shape, _)| PropertyMap::new(release, member, shape).unwrap());
    let parts = arm::id_parts(release, member, arm_type).unwrap();
    let mut selection = Selection::all();
    for (input, part) in &parts {
        let value = match part {
            IdPart::Scope => Some(SCOPE),
            IdPart::LastType => arm_type.rsplit('/').next(),
            IdPart::Unknown => part_of_extended(input.name()),
            _ => None,
        };
        value.into_iter().for_each(|value| selection.choose_value(input.name(), value));
    }
    let (_, inputs) = Subject::new(store, release, member, None, Language::Yaml).unwrap().program(&selection).unwrap();
    let in_url = parts.iter().map(|(input, _)| input.name()).collect_vec();
    let mut resource = object_of(&inputs, map.as_ref(), None, &in_url);
    // Some bodies repeat what the ID says. In ARM's JSON those keys are the resource's own, and no settings.
    let repeated =
        ["id", "name", "type"].into_iter().filter(|key| resource.get(key).is_some() && !in_url.contains(key));
    let repeated = repeated.collect_vec();
    let sent = object_of(&inputs, None, None, &repeated);
    resource["id"] = json!(id_of(store, member, arm_type, &parts, &sent));
    let conversion = convert(store, release, &resource.to_string(), Language::Yaml, Use::Program, Versions::Default)
        .map_err(|error| format!(": {error}"))?;
    let declaration = &conversion.program.declarations[0];
    if declaration.subject.member() != member {
        return Err(format!(": became {} from {}", declaration.subject.member().token().short(), resource["id"]));
    }
    let failure = difference(&sent, &object_of(&declaration.inputs, None, None, &repeated));
    failure.map_or(Ok(()), |failure| Err(format!(": {failure} in {}", resource["id"])))
}

/// The first that the built-in table has, for a resource that is several types.
fn listed_type(member: Member) -> Option<String> {
    let mut sections = azx::search::table::sections().iter().filter(|section| section.namespace == member.namespace());
    sections.find_map(|section| {
        let entry = section.entries.iter().find(|entry| entry.name == member.name())?;
        Some(format!("{}/{}", section.provider, entry.arm_types.first()?))
    })
}

#[test]
fn every_input_comes_back() {
    let sandbox = crate::arm::with_catalog();
    let store = sandbox.store();
    let release = store.get(&"3.29.0".parse().unwrap()).unwrap();
    let mut members = crate::arm::resources(release);
    match std::env::var("AZX_CONVERT").as_deref() {
        Ok("all") => {}
        Ok(tokens) => members.retain(|member| tokens.split_whitespace().contains(&*member.token().short())),
        Err(_) => {
            fastrand::Rng::with_seed(7).shuffle(&mut members);
            members.truncate(SAMPLE);
        }
    }
    let exceptions =
        EXCEPTIONS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect_vec();
    let mut linker = TypeLinker::new(&store, release);
    let mut surprises = Vec::new();
    let mut equal = 0;
    for &member in &members {
        let token = member.token().short();
        let arm_type = linker.link(member).unwrap().map(|link| link.arm_type).or_else(|| listed_type(member));
        let arm_type = arm_type.ok_or(": has no ARM type".to_owned());
        let outcome = arm_type.and_then(|arm_type| round_trip(&store, release, member, &arm_type));
        equal += usize::from(outcome.is_ok());
        if outcome.is_ok() == exceptions.contains(&&*token) {
            surprises.push(token + &outcome.err().unwrap_or(": comes back, so it is no exception".to_owned()));
        }
    }
    println!("{equal} of {} come back", members.len());
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
