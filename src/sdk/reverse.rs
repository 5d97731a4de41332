//! From a name in a program back to the schema.

use std::iter::successors;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::case::type_name;
use super::words::noun_of;
use super::{Declarations, Language, Module, SdkNames, type_stem};
use crate::schema::text::{self, is_same_name};
use crate::schema::{ApiVersion, EnumValue, Member, Shape, Side, Token, Type, tree};
use crate::store::{Modules, Name, Release};

/// The members that some SDK spells in this way, in any letter case and with as much of the
/// module as the text gives: `NewVault`, `storage.get_blob_container_output`,
/// `StorageFunctions.listStorageAccountKeysPlain`. A token has the API version of that module.
pub fn members_named(release: &Release, text: &str) -> Result<Vec<Token>> {
    let Some(number) = release.id().version() else { return Ok(Vec::new()) };
    let typed = parts(text);
    let version = typed.iter().find_map(|part| ApiVersion::parse(part.rsplit('_').next()?));
    let letters = text::fold_name(text);
    let stems = member_stems(&letters);
    let namespaces = namespaces_among(release, &typed[..typed.len() - 1])?;
    let may_be_meant = |name: &Name| {
        let noun = noun_of(name.name).as_bytes();
        let ends_stem = |stem: &&str| {
            let start = stem.len().checked_sub(noun.len());
            start.is_some_and(|start| stem.as_bytes()[start..].eq_ignore_ascii_case(noun))
        };
        (stems.iter().any(ends_stem) || name.name.contains('_')) && namespaces.contains(&name.namespace)
    };
    let mut tokens = Vec::new();
    // Every spelling holds the member's noun, so only a few members need to be spelled out.
    for name in release.names()?.filter(may_be_meant) {
        let Some(member) = release.member(&name.token())? else { continue };
        let siblings = Module::members_beside(release, member)?;
        let is_spelled_so =
            |language| SdkNames::new(language, number, member, version, siblings.clone()).is_member(&typed);
        if Language::PULUMI.into_iter().any(is_spelled_so) {
            tokens.push(Token { version, ..name.token() });
        }
    }
    Ok(tokens)
}

/// The objects and enums that some SDK calls exactly this, each with every default-version member that uses it:
/// `SiteConfigArgsDict`, `Web.Inputs.SiteConfigArgs`, `storage.SkuPtr`, `SkuName`. Only a namespace counts
/// among the parts before the name, since programs import types under names of their own.
pub fn types_named<'a>(release: &'a Release, text: &str) -> Result<Vec<(Member<'a>, Shape<'a>)>> {
    let typed = parts(text);
    let (Some(number), Some((name, qualifiers))) = (release.id().version(), typed.split_last()) else {
        return Ok(Vec::new());
    };
    let namespaces = namespaces_among(release, qualifiers)?;
    let in_namespace = |namespace: &&str| -> Result<Vec<_>> {
        if !may_declare(release, namespace, name)? {
            return Ok(Vec::new());
        }
        let members = release.members(namespace)?;
        let declarations = Declarations::new(number, members.clone());
        let named_in = |users: &[Member<'a>], side| {
            // Every spelling starts with the type's own name, so only a few types need to be spelled out.
            let begun = types_of(users, side).filter(|(own, _)| name.starts_with(&type_name(own)));
            let is_named = |&shape: &Shape| declarations.of_type(shape, side).iter().any(|own| own == name);
            begun.map(|(_, shape)| shape).find(is_named)
        };
        let sides = Side::BOTH.into_iter().filter(|&side| named_in(&members, side).is_some());
        let uses = sides.cartesian_product(&members);
        Ok(uses.filter_map(|(side, &member)| Some((member, named_in(&[member], side)?))).collect())
    };
    Ok(namespaces.par_iter().map(in_namespace).collect::<Result<Vec<_>>>()?.concat())
}

/// Whether some SDK's name for a type may be in a namespace.
pub fn may_declare(release: &Release, namespace: &str, name: &str) -> Result<bool> {
    let name = text::fold_name(name);
    let letters = release.letters(namespace, Modules::Default)?;
    Ok(letters.is_some_and(|letters| letters.may_hold(type_stem(&name).as_bytes())))
}

/// The objects and enums at any depth of one side of these members, with their names in the schema.
fn types_of<'a>(members: &[Member<'a>], side: Side) -> impl Iterator<Item = (&'a str, Shape<'a>)> + use<'a> {
    let roots = members.iter().map(|member| member.side(side)).collect_vec();
    let types = tree::reachable(&roots, 1).into_iter().flat_map(|(_, object)| {
        let enums = object.properties().flat_map(|property| property.ty().enums());
        enums.map(|own| (own.name(), Shape::Enum(own))).chain([(object.name(), Shape::Object(object))])
    });
    // A member's own inputs and outputs have no name.
    types.filter(|(name, _)| !name.is_empty())
}

/// The namespaces that are among the parts before a name or, if none is, all of them.
fn namespaces_among<'a>(release: &'a Release, qualifiers: &[&str]) -> Result<Vec<&'a str>> {
    let mut namespaces = release.namespaces()?;
    let is_given = |namespace: &&str| qualifiers.iter().any(|part| is_same_name(part, namespace));
    if namespaces.iter().any(is_given) {
        namespaces.retain(is_given);
    }
    Ok(namespaces)
}

/// The lower-case letters of a name, and what is left of them as each suffix of some SDK is taken off.
fn member_stems(letters: &str) -> Vec<&str> {
    const SUFFIXES: [&str; 8] = ["args", "init", "invoke", "async", "output", "plain", "result", "resource"];
    successors(Some(letters), |stem| SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix))).collect()
}

fn parts(qualified: &str) -> Vec<&str> {
    qualified.trim().split(['.', '/', ':']).collect()
}

/// Whether `typed` is all of a qualified name, or its last parts.
fn ends_with(qualified: &str, typed: &[&str]) -> bool {
    let whole = parts(qualified);
    whole.len() >= typed.len() && whole.iter().rev().zip(typed.iter().rev()).all(|(a, b)| is_same_name(a, b))
}

impl SdkNames<'_> {
    fn is_member(&self, typed: &[&str]) -> bool {
        let modules = [self.import_path(&self.module), self.qualifier(&self.module)];
        let mut names = self.all_of_member().into_iter().cartesian_product(&modules);
        names.any(|((_, name), module)| ends_with(&format!("{module}.{name}"), typed))
    }

    /// The one value of a type's enums whose constant is `text`, such as `Kind.STORAGE_V2` or `KindStorageV2`.
    pub fn enum_value_named<'t>(&self, ty: Type<'t>, text: &str) -> Option<EnumValue<'t>> {
        let constant = text.rsplit('.').next();
        let values = ty.enums().into_iter().flat_map(|owner| owner.values().map(move |value| (owner, value)));
        let named = values.filter(|&(owner, value)| self.enum_constant(owner, value).as_deref() == constant);
        named.map(|(_, value)| value).unique_by(|value| value.value()).exactly_one().ok()
    }
}
