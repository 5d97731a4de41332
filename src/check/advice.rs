//! What to do about a finding.

use crate::diff::Detail;
use crate::lineage::AddedPackage;
use crate::schema::{ApiVersion, Token};
use crate::sdk::Language;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Advice {
    /// The new resource lists the old token as an alias.
    CodeOnly,
    /// Nothing lists this type as an alias, so the program has to.
    AddAlias(String),
    /// The old token is still there, but names another Azure resource.
    TokenReused,
    /// Nothing shows that the token names the same Azure resource in both releases.
    MayBeAnother,
    /// The resource has to leave the program, which would delete it.
    Retain,
    /// The resource's explicit API version is the default of the new release.
    IsDefault(ApiVersion),
    /// The package that keeps the API version in use.
    AddPackage(AddedPackage),
    /// The explicit-version resource that keeps the API version in use.
    UseModule(Token),
    NoLongerOffered(ApiVersion),
    /// The state has the old default, which SDKs fill in, so the program may not set the input.
    AtDefault,
    /// As [`Self::AtDefault`], where another value would replace the resource.
    KeepValue(Detail),
    /// The SDK or the provider now fills in this input, which may replace the resource.
    IgnoreChanges,
    /// The type has narrowed, but not past the value in use.
    StillFits,
    /// The new release has the input under this name, which differs only in letter case.
    Respelled(String),
    /// A URL parameter has this name now, and an output of that name already has its value.
    SetUrlParameter(String),
    /// A URL parameter has this name now, and no change to the program keeps the resource.
    ImportAgain(String),
}

/// A piece of advice in words.
pub enum Phrase {
    Text(String),
    Name(String),
    /// To copy, so it must not be wrapped. It ends its advice.
    Code(String),
}

impl Advice {
    /// Code is written in `language`, or else in TypeScript.
    pub fn phrases(&self, language: Option<Language>) -> Vec<Phrase> {
        let text = |words: &str| Phrase::Text(words.to_owned());
        let name = |name: &dyn ToString| Phrase::Name(name.to_string());
        match self {
            Self::CodeOnly => vec![text("a change of code only: the state carries over")],
            Self::AddAlias(type_token) => vec![
                text("no alias covers this, so to keep the resource, give it the option "),
                Phrase::Code(aliases_option(type_token, language)),
            ],
            Self::TokenReused => vec![text("the old name now means another Azure resource, so do not keep it")],
            Self::MayBeAnother => vec![text(
                "the new resource has no trace of the old API version, so it may be another Azure resource: compare their resource IDs",
            )],
            Self::Retain => vec![
                text("to keep it in Azure, deploy it with the option "),
                name(&"retainOnDelete"),
                text(" before the upgrade"),
            ],
            Self::IsDefault(version) => vec![text(&format!("its default API version is {version}, the one in use"))],
            Self::AddPackage(package) => vec![
                text(&format!("to stay on {}, in a package that needs an alias to leave again, run ", package.version)),
                Phrase::Code(package.to_string()),
            ],
            Self::UseModule(token) => vec![text("to stay on its API version, use "), name(&token.short())],
            Self::NoLongerOffered(version) => vec![text(&format!("API version {version} is no longer offered"))],
            Self::AtDefault => vec![text("it is at its old default, which the SDK may have filled in")],
            Self::KeepValue(value) => vec![text("to keep the resource, have the program set it to "), name(value)],
            Self::IgnoreChanges => vec![text("to keep the resource, list it under "), name(&"ignoreChanges")],
            Self::StillFits => vec![text("the value in use still fits")],
            Self::Respelled(new) => vec![text("it is now spelled "), name(new)],
            Self::SetUrlParameter(new) => {
                vec![text("this URL parameter is now "), name(new), text(": set that to the resource's present name")]
            }
            Self::ImportAgain(new) => vec![
                text("this URL parameter is now "),
                name(new),
                text(": to keep the resource, take it out of the state and import it again"),
            ],
        }
    }
}

/// The resource option that carries over the state of a resource of this type.
fn aliases_option(type_token: &str, language: Option<Language>) -> String {
    // A JSON string is a string literal in each of these languages.
    let quoted = serde_json::Value::from(type_token);
    match language {
        Some(Language::Python) => format!("aliases=[pulumi.Alias(type_={quoted})]"),
        Some(Language::Go) => format!("pulumi.Aliases([]pulumi.Alias{{{{Type: pulumi.String({quoted})}}}})"),
        Some(Language::CSharp) => format!("Aliases = {{ new Alias {{ Type = {quoted} }} }}"),
        Some(Language::Java) => format!(".aliases(Alias.builder().type({quoted}).build())"),
        _ => format!("aliases: [{{ type: {quoted} }}]"),
    }
}
