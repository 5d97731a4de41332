//! Pulumi schemas to generate SDKs from, and those SDKs.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};

use azx::schema::{Enum, Kind, Member, Object, PACKAGE, Shape, Type, Version};
use azx::store::{Release, Store};
use serde_json::{Map, Value, json};

use super::batch::tool;
use super::{cases, starters};
use crate::inputs;

/// A schema, and what azx holds of the same release.
pub struct Pair {
    pub store: Store,
    pub schema: Value,
    release: Version,
}

impl Pair {
    pub fn release(&self) -> &Release {
        self.store.get(&azx::schema::ReleaseId::Provider(self.release)).unwrap()
    }

    pub fn write(&self, folder: &Path) -> PathBuf {
        let file = folder.join("schema.json");
        std::fs::write(&file, self.schema.to_string()).unwrap();
        file
    }

    /// The SDK's source, as Pulumi's own generator writes it.
    pub fn generate(&self, language: &str, folder: &Path) -> PathBuf {
        inputs::run(
            Command::new(tool("conda/bin/pulumi"))
                .args(["package", "gen-sdk", "--language", language, "--out"])
                .args([folder, &self.write(folder)])
                .env("PULUMI_HOME", folder)
                .env("PULUMI_SKIP_UPDATE_CHECK", "true")
                .env("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true"),
        );
        folder.join(language)
    }
}

/// The .NET generator downloads the logo.
fn logo_url() -> &'static str {
    static URL: OnceLock<String> = OnceLock::new();
    URL.get_or_init(|| {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}/logo.png", server.server_addr());
        std::thread::spawn(move || {
            server.incoming_requests().for_each(|it| drop(it.respond(tiny_http::Response::from_string("logo"))));
        });
        url
    })
}

/// The default modules of the real schema.json of 2023.
pub fn upstream() -> &'static Pair {
    static PAIR: OnceLock<Pair> = OnceLock::new();
    PAIR.get_or_init(|| {
        let mut text = String::new();
        let file = File::open(inputs::data("azure-native-2.0.0-dev.schema.json.xz")).unwrap();
        liblzma::read::XzDecoder::new(file).read_to_string(&mut text).unwrap();
        let release = Version::new(2, 0, 0);
        let store = Store::of(&[azx::import::read_stream(text.as_bytes(), Some(release)).unwrap()]).unwrap();
        let namespaces = cases::namespaces(&store.releases()[0]);
        let mut sections: HashMap<&str, &serde_json::value::RawValue> = serde_json::from_str(&text).unwrap();
        let mut schema = json!({"name": PACKAGE, "version": "2.0.0", "logoUrl": logo_url()});
        schema["language"] = serde_json::from_str(sections["language"].get()).unwrap();
        for section in ["resources", "functions", "types"] {
            let entries: HashMap<&str, &serde_json::value::RawValue> =
                serde_json::from_str(sections.remove(section).unwrap().get()).unwrap();
            for (token, entry) in entries {
                if namespaces.contains(&token.split(':').nth(1).unwrap()) {
                    schema[section][token] = serde_json::from_str(entry.get()).unwrap();
                    schema[section][token]["description"] = "".into();
                }
            }
        }
        Pair { store, schema, release }
    })
}

/// A folder in which `@pulumi/azure-native` is this release.
pub fn node_project(release: &str) -> PathBuf {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let folder = tool(&format!("node-{release}"));
    let _one_at_a_time = INSTALLING.lock();
    if !folder.join("node_modules/.package-lock.json").exists() {
        let install = ["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix"];
        let packages = [&format!("@pulumi/azure-native@{release}"), "@pulumi/pulumi@3.248.0"];
        inputs::run(Command::new("npm").args(install).arg(&folder).args(packages));
    }
    folder
}

/// Some members of a built-in release, with npm's names for enum values. No registry has its schema.json.
pub fn rebuilt(release: &str, members: fn(&Release) -> Vec<Member<'_>>) -> Pair {
    let script = "console.log(JSON.stringify(require('@pulumi/azure-native/types/enums')))";
    let names = inputs::run(Command::new("node").args(["-e", script]).current_dir(node_project(release)));
    let mut pair = Pair { store: Store::built_in(), schema: Value::Null, release: Version::parse(release).unwrap() };
    let mut writer = Writer { names: serde_json::from_str(&names).unwrap(), types: Map::new() };
    let mut schema = json!({"name": PACKAGE, "version": release, "logoUrl": logo_url()});
    for member in members(pair.release()) {
        let (token, inputs) = (member.token().to_string(), member.inputs().objects()[0]);
        let (properties, required) = writer.properties(member.namespace(), inputs);
        let mut outputs = writer.outputs(member);
        match member.kind() {
            Kind::Resource => {
                outputs["inputProperties"] = properties.into();
                outputs["requiredInputs"] = required.into();
                schema["resources"][token] = outputs;
            }
            Kind::Function => {
                schema["functions"][&token]["outputs"] = outputs;
                if !properties.is_empty() {
                    schema["functions"][token]["inputs"] = json!({"properties": properties, "required": required});
                }
            }
        }
    }
    schema["types"] = writer.types.into();
    schema["language"]["csharp"]["namespaces"][PACKAGE] = "AzureNative".into();
    for name in include_str!("../../../assets/sdk-csharp-namespaces.txt").lines() {
        schema["language"]["csharp"]["namespaces"][name.to_lowercase()] = name.into();
    }
    pair.schema = schema;
    pair
}

struct Writer {
    /// By module, enum and name: the value.
    names: Value,
    types: Map<String, Value>,
}

impl Writer {
    /// Only the outputs that starters may refer to, since the others would double the time to generate an SDK.
    fn outputs(&mut self, member: Member) -> Value {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for property in member.outputs().properties().filter(|property| starters::may_read(member, property.name())) {
            properties.insert(property.name().to_owned(), self.spec(member.namespace(), property.ty()));
            required.extend(property.is_required().then_some(property.name()));
        }
        if properties.is_empty() && member.kind() == Kind::Function {
            properties.insert("result".to_owned(), json!({"type": "string"}));
        }
        json!({"properties": properties, "required": required})
    }

    fn properties<'a>(&mut self, module: &str, object: Object<'a>) -> (Map<String, Value>, Vec<&'a str>) {
        let mut properties = Map::new();
        for property in object.properties() {
            let mut spec = self.spec(module, property.ty());
            if let Some(constant) = property.constant() {
                spec["const"] = constant.to_json();
            }
            properties.insert(property.name().to_owned(), spec);
        }
        (properties, object.properties().filter(|it| it.is_required()).map(|it| it.name()).collect())
    }

    fn spec(&mut self, module: &str, ty: Type) -> Value {
        match ty.shape() {
            Shape::Any | Shape::Unknown => json!({"$ref": "pulumi.json#/Any"}),
            Shape::Asset => json!({"$ref": "pulumi.json#/Asset"}),
            Shape::Array(item) => json!({"type": "array", "items": self.spec(module, item)}),
            Shape::Map(item) => json!({"type": "object", "additionalProperties": self.spec(module, item)}),
            Shape::Union(union) => {
                let choices = union.choices().map(|choice| self.spec(module, choice));
                let flat = choices.flat_map(|it| it["oneOf"].as_array().cloned().unwrap_or(vec![it]));
                json!({"oneOf": flat.collect::<Vec<_>>()})
            }
            Shape::Enum(enumeration) => {
                let reference = self.enumeration(enumeration.foreign_module().unwrap_or(module), enumeration);
                if enumeration.is_open() { json!({"oneOf": [{"type": "string"}, reference]}) } else { reference }
            }
            Shape::Object(object) => {
                let token = format!("{PACKAGE}:{}:{}", object.foreign_module().unwrap_or(module), object.name());
                if !self.types.contains_key(&token) {
                    self.types.insert(token.clone(), Value::Null);
                    let (properties, required) = self.properties(module, object);
                    self.types[&token] = json!({"type": "object", "properties": properties, "required": required});
                }
                json!({"$ref": format!("#/types/{token}")})
            }
            _ => json!({"type": ty.to_string()}),
        }
    }

    fn enumeration(&mut self, module: &str, enumeration: Enum) -> Value {
        let names = self.names[module][enumeration.name()].as_object().unwrap();
        let letters = |text: &str| {
            text.replace(|c: char| !c.is_alphanumeric(), " ").split_whitespace().collect::<Vec<_>>().join("_")
        };
        let values = names.iter().map(|(name, value)| {
            // TypeScript capitalizes a value, or prefixes the enum's name, when the schema has no name for it.
            let plain = letters(value.as_str().unwrap());
            let own = letters(name.strip_prefix(&format!("{}_", enumeration.name())).unwrap_or(name));
            let is_unnamed = own.eq_ignore_ascii_case(&plain) && own.get(1..) == plain.get(1..);
            if is_unnamed { json!({"value": value}) } else { json!({"name": name, "value": value}) }
        });
        let token = format!("{PACKAGE}:{module}:{}", enumeration.name());
        self.types.insert(token.clone(), json!({"type": "string", "enum": values.collect::<Vec<_>>()}));
        json!({"$ref": format!("#/types/{token}")})
    }
}
