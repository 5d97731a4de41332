//! Everything that a member holds, as text to compare.

// Each suite uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeSet;
use std::fmt::Write;

use azx::schema::{Flags, Member, Side, Type};
use azx::store::Release;
use itertools::Itertools;

/// A line for each property, down to `depth` path segments.
pub fn shape(member: Member, depth: usize) -> String {
    let mut text = String::new();
    for side in Side::BOTH {
        properties(member.side(side), &format!("{side} "), depth, &mut text);
    }
    text
}

fn properties(ty: Type, prefix: &str, depth: usize, text: &mut String) {
    let objects = ty.objects();
    for object in objects.iter().filter(|_| depth > 0) {
        let variant = if objects.len() > 1 { format!("<{}>", object.name()) } else { String::new() };
        for property in object.properties() {
            let path = format!("{prefix}{variant}{}", property.name());
            write!(text, "{path}{}: {}", if property.is_required() { "*" } else { "" }, property.ty()).unwrap();
            let values = property.ty().enum_values().iter().map(|value| value.value().to_string()).join(" ");
            let shown = Flags::REPLACES | Flags::SECRET | Flags::READ_ONLY | Flags::WRITE_ONLY;
            let details = [
                (!values.is_empty()).then(|| format!("({values})")),
                property.default().map(|value| format!("= {value}")),
                property.constant().map(|value| format!("== {value}")),
                Some((property.flags() & shown).iter_names().map(|(name, _)| name).join(" ")),
                Some(property.extras().constraints.to_string()),
                property.description().map(|description| format!("# {description:?}")),
            ];
            text.extend(details.into_iter().flatten().filter(|it| !it.is_empty()).map(|it| format!(" {it}")));
            text.push('\n');
            properties(property.ty(), &format!("{path}."), depth - 1, text);
        }
    }
}

pub fn members<'a>(members: impl IntoIterator<Item = Member<'a>>) -> String {
    let describe = |member: Member| {
        let facts = (member.kind(), member.api_version(), member.api_versions(), member.aliases(), member.extras());
        let prose = (member.description(), member.examples());
        format!("{} {facts:?} {prose:?}\n{}", member.token(), shape(member, 4))
    };
    members.into_iter().map(describe).sorted().collect()
}

pub fn release(release: &Release) -> String {
    let namespaces = release.namespaces().unwrap().into_iter();
    members(
        namespaces.flat_map(|name| [release.members(name).unwrap(), release.explicit_members(name).unwrap()].concat()),
    )
}

/// What a user could lose, one fact to a line: members, properties down to `depth`, and whether
/// each has a description or a replacement flag.
pub fn facts<'a>(members: impl IntoIterator<Item = Member<'a>>, depth: usize) -> BTreeSet<String> {
    fn add(ty: Type, path: &str, depth: usize, facts: &mut BTreeSet<String>) {
        for property in ty.objects().into_iter().filter(|_| depth > 0).flat_map(|object| object.properties()) {
            let path = format!("{path}.{}", property.name());
            facts.extend(property.description().map(|_| format!("{path} is described")));
            facts.extend(property.replaces().map(|replaces| format!("{path} replaces: {replaces}")));
            add(property.ty(), &path, depth - 1, facts);
            facts.insert(path);
        }
    }
    let mut facts = BTreeSet::new();
    for member in members {
        // Catalogs differ in the letter case of a name.
        let token = member.token().to_string().to_lowercase();
        facts.extend(member.description().map(|_| format!("{token} is described")));
        facts.extend(member.examples().map(|_| format!("{token} has examples")));
        facts.extend(member.api_versions().iter().map(|version| format!("{token} offers {version}")));
        // A catalog type's default is one of its explicit versions, and a newer one can take its place.
        if !member.token().is_arm() || member.explicit_version().is_some() {
            Side::BOTH
                .into_iter()
                .for_each(|side| add(member.side(side), &format!("{token} {side}"), depth, &mut facts));
        }
        facts.insert(token);
    }
    facts
}
