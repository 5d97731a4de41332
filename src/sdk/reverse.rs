//! From a name in a program back to the schema.

use anyhow::Result;
use itertools::Itertools;

use super::words::noun_of;
use super::{Language, Module, SdkNames};
use crate::schema::text::{self, is_same_name};
use crate::schema::{ApiVersion, EnumValue, Token, Type};
use crate::store::Release;

/// The members that some SDK spells in this way, in any letter case and with as much of the
/// module as the text gives: `NewVault`, `storage.get_blob_container_output`,
/// `StorageFunctions.listStorageAccountKeysPlain`. A token has the API version of that module.
pub fn members_named(release: &Release, text: &str) -> Result<Vec<Token>> {
    let Some(number) = release.id().version() else { return Ok(Vec::new()) };
    let typed = parts(text);
    let version = typed.iter().find_map(|part| ApiVersion::parse(part.rsplit('_').next()?));
    let letters = text::fold_name(text);
    let mut tokens = Vec::new();
    // Every spelling holds the member's noun, so only a few members need to be spelled out.
    for name in release.names()?.filter(|name| letters.contains(&text::fold_name(noun_of(name.name)))) {
        let Some(member) = release.member(&name.token())? else { continue };
        let siblings = Module::members_beside(release, member)?;
        let is_spelled_so =
            |language| SdkNames::new(language, number, member, version, siblings.clone()).is_member(&typed);
        if Language::ALL.into_iter().filter(|language| language.is_pulumi()).any(is_spelled_so) {
            tokens.push(Token { version, ..name.token() });
        }
    }
    Ok(tokens)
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
        names.any(|(name, module)| ends_with(&format!("{module}.{name}"), typed))
    }

    /// The one value of a type's enums whose constant is `text`, such as `Kind.STORAGE_V2` or `KindStorageV2`.
    pub fn enum_value_named<'t>(&self, ty: Type<'t>, text: &str) -> Option<EnumValue<'t>> {
        let constant = text.rsplit('.').next();
        let values = ty.enums().into_iter().flat_map(|owner| owner.values().map(move |value| (owner, value)));
        let named = values.filter(|&(owner, value)| self.enum_constant(owner, value).as_deref() == constant);
        named.map(|(_, value)| value).unique_by(|value| value.value()).exactly_one().ok()
    }
}
