//! Go has one name space per module, so its SDK renames what would collide.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use crate::schema::{Kind, Member, Shape, Side};
use crate::snippet::names::type_name;

pub struct GoNames<'a> {
    members: &'a [Member<'a>],
    /// In lower case.
    resources: HashSet<String>,
    /// Every name that the resources declare.
    declared: HashSet<String>,
    renamed_resources: HashSet<&'a str>,
    /// Whether each is an object rather than an enum.
    types: OnceCell<HashMap<&'a str, bool>>,
}

impl<'a> GoNames<'a> {
    /// `members` are those of the module, sorted by name.
    pub fn new(members: &'a [Member<'a>]) -> Self {
        let declarations = |name: &str| {
            let affixes =
                [("", ""), ("", "Input"), ("", "Output"), ("", "Args"), ("", "State"), ("New", ""), ("Get", "")];
            affixes.map(|(before, after)| [before, name, after].concat())
        };
        let (mut resources, mut declared, mut renamed_resources) =
            (HashSet::default(), HashSet::default(), HashSet::default());
        for member in members.iter().filter(|member| member.kind() == Kind::Resource) {
            let name = type_name(member.name());
            let mut names = declarations(&name);
            if names.iter().any(|name| declared.contains(name)) {
                renamed_resources.insert(member.name());
                names = declarations(&format!("{name}Resource"));
            }
            declared.extend(names);
            resources.insert(name.to_lowercase());
        }
        Self { members, resources, declared, renamed_resources, types: OnceCell::new() }
    }

    pub fn resource(&self, name: &str) -> String {
        type_name(name) + if self.renamed_resources.contains(name) { "Resource" } else { "" }
    }

    pub fn function(&self, name: &str) -> String {
        let name = type_name(name);
        let result = format!("{name}Result");
        let collides =
            self.declared.contains(&name) || self.types().contains_key(&*name) || self.types().contains_key(&*result);
        match name.strip_prefix("Get") {
            Some(noun) if collides => format!("Lookup{noun}"),
            _ => name,
        }
    }

    pub fn object(&self, name: &str) -> String {
        let name = type_name(name);
        let collides = self.resources.contains(&name.to_lowercase()) || self.collides(&name);
        name + if collides { "Type" } else { "" }
    }

    pub fn enumeration(&self, name: &str) -> String {
        let name = type_name(name);
        let collides = self.collides(&name);
        name + if collides { "Enum" } else { "" }
    }

    /// A type `X` also declares `XInput` and `XOutput`, unless it is renamed itself, to `XType`.
    fn collides(&self, name: &str) -> bool {
        let is_renamed_to_it = |stem| self.types().get(stem) == Some(&true) && self.object(stem) == name;
        let stem = name.strip_suffix("Input").or_else(|| name.strip_suffix("Output")).filter(|stem| !stem.is_empty());
        ["", "Input", "Output"].iter().any(|suffix| self.declared.contains(&format!("{name}{suffix}")))
            || stem.is_some_and(|stem| self.types().contains_key(stem) && self.object(stem) == stem)
            || name.strip_suffix("Type").is_some_and(is_renamed_to_it)
    }

    fn types(&self) -> &HashMap<&'a str, bool> {
        self.types.get_or_init(|| {
            let (mut names, mut seen) = (HashMap::default(), HashSet::default());
            let mut pending: Vec<_> = self.members.iter().flat_map(|it| Side::BOTH.map(|side| it.side(side))).collect();
            while let Some(ty) = pending.pop() {
                ty.for_each_leaf(&mut |leaf| match leaf {
                    Shape::Object(object) if object.foreign_module().is_none() && seen.insert(object.ty().key()) => {
                        names.insert(object.name(), true);
                        pending.extend(object.properties().map(|property| property.ty()));
                    }
                    Shape::Enum(enumeration) if enumeration.foreign_module().is_none() => {
                        names.insert(enumeration.name(), false);
                    }
                    _ => {}
                });
            }
            names
        })
    }
}
