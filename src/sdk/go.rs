//! Go has one name space per module, so its SDK renames what would collide.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::case::type_name;
use crate::schema::{Kind, Member, tree};

/// Whether a method only gives its value as another kind of output, as `ToStringPtrOutputWithContext` does.
pub fn is_go_conversion(method: &str) -> bool {
    method.starts_with("To") && method.contains("Output")
}

/// The names of one module. Each part is worked out when it is first needed.
pub(super) struct GoNames<'a> {
    /// Sorted by name.
    members: Vec<Member<'a>>,
    resources: OnceLock<Resources>,
    types: OnceLock<HashMap<String, TypeKind>>,
}

#[derive(Default)]
struct Resources {
    lower_case_names: HashSet<String>,
    /// Every name that they declare, such as `NewVault` and `VaultArgs`.
    declared: HashSet<String>,
    /// Those that would declare a name which an earlier one has taken.
    renamed: HashSet<String>,
}

#[derive(PartialEq)]
enum TypeKind {
    Object,
    Enum,
}

impl<'a> GoNames<'a> {
    pub fn new(members: Vec<Member<'a>>) -> Self {
        Self { members, resources: OnceLock::new(), types: OnceLock::new() }
    }

    pub fn resource(&self, name: &str) -> String {
        type_name(name) + if self.resources().renamed.contains(name) { "Resource" } else { "" }
    }

    pub fn function(&self, name: &str) -> String {
        let name = type_name(name);
        let is_type = |name: &str| self.types().contains_key(name);
        let collides = self.resources().declared.contains(&name) || is_type(&name) || is_type(&format!("{name}Result"));
        match name.strip_prefix("Get") {
            Some(noun) if collides => format!("Lookup{noun}"),
            _ => name,
        }
    }

    pub fn object(&self, name: &str) -> String {
        let name = type_name(name);
        let collides = self.resources().lower_case_names.contains(&name.to_lowercase()) || self.collides(&name);
        name + if collides { "Type" } else { "" }
    }

    pub fn enumeration(&self, name: &str) -> String {
        format!("{name}{}", if self.collides(name) { "Enum" } else { "" })
    }

    /// A type `X` also declares `XInput` and `XOutput`, unless it is renamed itself, to `XType`.
    fn collides(&self, name: &str) -> bool {
        let is_renamed_to_it = |stem| self.types().get(stem) == Some(&TypeKind::Object) && self.object(stem) == name;
        let stem = name.strip_suffix("Input").or_else(|| name.strip_suffix("Output")).filter(|stem| !stem.is_empty());
        ["", "Input", "Output"].iter().any(|suffix| self.resources().declared.contains(&format!("{name}{suffix}")))
            || stem.is_some_and(|stem| self.types().contains_key(stem) && self.object(stem) == stem)
            || name.strip_suffix("Type").is_some_and(is_renamed_to_it)
    }

    fn resources(&self) -> &Resources {
        const AFFIXES: [(&str, &str); 7] =
            [("", ""), ("", "Input"), ("", "Output"), ("", "Args"), ("", "State"), ("New", ""), ("Get", "")];
        let declarations = |name: &str| AFFIXES.map(|(before, after)| [before, name, after].concat());
        self.resources.get_or_init(|| {
            let mut resources = Resources::default();
            for member in self.members.iter().filter(|member| member.kind() == Kind::Resource) {
                let name = type_name(member.name());
                let mut names = declarations(&name);
                if names.iter().any(|name| resources.declared.contains(name)) {
                    resources.renamed.insert(member.name().to_owned());
                    names = declarations(&format!("{name}Resource"));
                }
                resources.declared.extend(names);
                resources.lower_case_names.insert(name.to_lowercase());
            }
            resources
        })
    }

    fn types(&self) -> &HashMap<String, TypeKind> {
        self.types.get_or_init(|| {
            let roots = self.members.iter().flat_map(|member| member.sides()).collect_vec();
            let mut types = HashMap::default();
            let objects = tree::reachable(&roots, 1).into_iter().map(|(_, object)| object);
            for object in objects.filter(|object| object.foreign_module().is_none()) {
                let enums = object.properties().flat_map(|property| property.ty().enums());
                let own_enums = enums.filter(|enumeration| enumeration.foreign_module().is_none());
                types.extend(own_enums.map(|enumeration| (enumeration.name().to_owned(), TypeKind::Enum)));
                types.insert(object.name().to_owned(), TypeKind::Object);
            }
            types
        })
    }
}
