//! What to do about a finding.

use crate::diff::Detail;
use crate::lineage::AddedPackage;
use crate::schema::{ApiVersion, PropertyPath, ReleaseId, Side, Token};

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
    /// The nearest names or values, as the program's language spells them.
    DidYouMean(Vec<String>),
    /// The first later release that has the name or the value.
    ComesIn(ReleaseId),
    /// The last earlier release that has it.
    LastIn(ReleaseId),
    /// Another API version has it: the package or the explicit-version resource that leads there.
    InPackage(AddedPackage),
    InModule(Token),
    /// The member has the name on this side alone.
    OnlyOn(Side),
    /// The member has a property of that name at this path.
    AtPath(PropertyPath),
    /// The key is in an object that may be meant for more than this call, and the SDK drops it.
    Dropped,
    /// The enum takes any text, and the value goes to Azure as it is.
    OpenEnum,
    /// Several resources claim the old token, and this is one of them.
    OneOfSeveral,
    /// The program lists the alias that carries the state over.
    AliasListed,
    /// No constant stands for this value any more.
    WriteValue(Detail),
    /// A path of an option names an input that the upgrade removes.
    Stale,
    /// No input or output has the type, so no release tells what became of it.
    Unseen,
    /// The place serves several resources, which need different edits.
    Shared,
}
