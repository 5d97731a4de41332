//! How may this word go on?

use anyhow::Result;
use itertools::Itertools;

use super::Query;
use crate::schema::{
    ApiVersion, Member, PACKAGE, PathSearch, Property, Shape, Spelling, Type, join_path, without_subscripts,
};
use crate::sdk::text_of;
use crate::store::Release;

impl<'a> Query<'a> {
    /// First the namespaces, as `storage:`, and then the members of one. What starts no namespace may
    /// start a member's name alone, where no other member has that name.
    pub fn complete_member(self, release: &Release, typed: &str) -> Result<Vec<String>> {
        if let Some(short) = typed.strip_prefix(&format!("{PACKAGE}:")) {
            let tokens = self.complete_member(release, short)?.into_iter().filter(|name| name.contains(':'));
            return Ok(tokens.map(|name| format!("{PACKAGE}:{name}")).collect());
        }
        let separator = if release.is_catalog() { '/' } else { ':' };
        let tokens = release.names()?.map(|name| format!("{}{separator}{}", name.namespace, name.name));
        let mut found = starting_with(typed, tokens);
        if !typed.contains(separator) {
            found.iter_mut().for_each(|token| token.truncate(token.find(separator).unwrap_or_default() + 1));
            found.dedup();
        }
        if found.is_empty() {
            let names = starting_with(typed, release.names()?.map(|name| name.name.to_owned())).into_iter().sorted();
            found.extend(names.dedup_with_count().filter(|(count, _)| *count == 1).map(|(_, name)| name));
        }
        Ok(found)
    }

    /// Newest first, each with whether it is the default and whether the release offers it.
    pub fn api_versions(self, release: &'a Release, member: Member<'a>) -> Result<Vec<(ApiVersion, Offer)>> {
        let timeline = self.timeline(release, member)?;
        let points = timeline.versions.iter().rev().map(|point| match (point.is_default, point.is_offered) {
            (true, _) => (point.version, Offer::Default),
            (_, true) => (point.version, Offer::Offered),
            _ => (point.version, Offer::NotOffered),
        });
        Ok(points.collect())
    }
}

/// What a release makes of an API version.
#[derive(Clone, Copy, PartialEq, derive_more::Display)]
pub enum Offer {
    #[display("the default")]
    Default,
    #[display("on offer")]
    Offered,
    #[display("not in this release")]
    NotOffered,
}

/// The paths that finish the last name of `typed`, with their types. Where only one does, the paths
/// just below it follow, so that a shell stops at its end instead of going on to the next word.
pub fn complete_path(roots: &[Type], typed: &str) -> Vec<(String, String)> {
    let (parent, start) = typed.rsplit_once('.').unwrap_or(("", typed));
    let below = |parent: &str, holders: &[Type], start: &str| {
        let properties =
            holders.iter().flat_map(|ty| ty.properties()).filter(|property| begins(property.name(), start));
        let paths = properties.map(|property| (join_path(parent, property.name()), property.ty().to_string()));
        paths.unique_by(|(path, _)| path.clone()).collect_vec()
    };
    let mut found = below(parent, &types_at(roots, parent), start);
    if let [(only, _)] = &found.clone()[..] {
        found.extend(below(only, &types_at(roots, only), ""));
    }
    found
}

/// What may follow `PATH=`: an enum's values, a union's variants, or a boolean.
pub fn complete_value(roots: &[Type], path: &str, typed: &str) -> Vec<String> {
    let values = types_at(roots, path).into_iter().flat_map(|ty| match ty.shape() {
        Shape::Boolean => vec![true.to_string(), false.to_string()],
        _ if ty.objects().len() > 1 => ty.variants().iter().map(|variant| variant.label()).collect(),
        _ => ty.enum_values().iter().map(|value| text_of(value.value())).collect(),
    });
    starting_with(typed, values.unique())
}

/// The path may be in any spelling, and may number the items of a list.
fn types_at<'a>(roots: &[Type<'a>], path: &str) -> Vec<Type<'a>> {
    if path.is_empty() {
        return roots.to_vec();
    }
    let found = PathSearch::new(roots, &without_subscripts(path), Spelling::Any).found();
    found.into_iter().flat_map(|found| found.properties).map(Property::ty).collect()
}

/// Letter case does not count.
pub fn begins(word: &str, typed: &str) -> bool {
    word.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
}

fn starting_with(typed: &str, words: impl Iterator<Item = String>) -> Vec<String> {
    words.filter(|word| begins(word, typed)).collect()
}
