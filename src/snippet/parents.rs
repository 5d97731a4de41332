//! The resources that a resource lies inside, or that a function is called on.

use anyhow::Result;
use heck::ToSnakeCase;
use itertools::Itertools;

use crate::arm::{TypeLinker, url_parameters};
use crate::schema::{Kind, Member, Property, Shape, Token, text};
use crate::sdk::words;
use crate::store::{Release, Store};

pub const GROUP_NAME: &str = "resourceGroupName";
/// A slot's `name` output is `app/slot`, which is not what its children take.
const NOT_WIRED: [&str; 2] = [GROUP_NAME, "slot"];
/// Members and their parents, where names point to the wrong one.
const KNOWN: [(&str, &str); 1] = [("cdn:Route", "AFDEndpoint")];

/// An input that takes the name of another resource.
pub struct Parent {
    pub input: String,
    /// The likeliest resources: several where nothing tells them apart.
    pub candidates: Vec<Token>,
    /// Whether the ARM types confirm it, or it has the URL and either no rival or the start of the member's name.
    pub is_certain: bool,
}

/// They are found once, since an editor composes its program again at each key.
pub fn parents<'a>(store: &'a Store, release: &Release, member: Member) -> Result<&'a [Parent]> {
    Ok(store.memo.get(format!("{} of {release}", member.token()), || find_parents(store, release, member))?)
}

/// A candidate is a resource of the same module whose URL is the start of the member's.
///
/// A `BlobContainer` requires `resourceGroupName` and `accountName`. A `StorageAccount` requires only
/// the first, and is itself named by the second, so it is the parent. Where ARM types are known they
/// decide instead, and they also find a parent that has another word for its own name.
fn find_parents(store: &Store, release: &Release, member: Member) -> Result<Vec<Parent>> {
    let required = required_parameters(release, member)?;
    let mut linker = TypeLinker::new(store, release);
    let mut arm_type_of =
        |member| anyhow::Ok(linker.link(member)?.map(|link| link.arm_type.to_ascii_lowercase() + "/"));
    let arm_type = arm_type_of(member)?;
    let members = release.members(member.namespace())?;
    let mut resources = members.clone();
    resources.retain(|other| other.kind() == Kind::Resource && other.name() != member.name());
    resources.retain(|other| !other.outputs().find("name").is_empty());
    let inputs = required.iter().copied().filter(|input| !NOT_WIRED.contains(input)).collect_vec();
    let mut parents = Vec::new();
    for &input in &inputs {
        let mut candidates = Vec::new();
        for &resource in &resources {
            let Some(mut evidence) = evidence(release, member, &required, input, resource)? else { continue };
            evidence.functions = members
                .iter()
                .filter(|other| other.kind() == Kind::Function && words::is_named_after(other.name(), resource.name()))
                .count();
            if let Some(child) =
                arm_type.as_ref().filter(|_| evidence.has_parameter || evidence.is_called_so || inputs.len() == 1)
                && let Some(own) = arm_type_of(resource)?
            {
                if !child.starts_with(&own) {
                    continue;
                }
                evidence.is_ancestor_in_arm = true;
            }
            candidates.push((resource, evidence));
        }
        // Redis is named by `name`, and its children call that `cacheName`.
        let is_only_choice = inputs.len() == 1 && input.ends_with("Name") && candidates.len() == 1;
        candidates.retain(|(_, evidence)| {
            evidence.has_parameter
                || evidence.is_called_so
                || is_only_choice
                || (inputs.len() == 1 && evidence.is_ancestor_in_arm)
        });
        let best = candidates.iter().max_set_by_key(|(_, evidence)| evidence);
        let Some((_, evidence)) = best.first() else { continue };
        let is_certain = evidence.is_ancestor_in_arm
            || (evidence.has_parameter && (candidates.len() == 1 || evidence.shared_letters > 0));
        let candidates = best.iter().map(|(resource, _)| resource.token()).collect();
        parents.push(Parent { input: input.to_owned(), candidates, is_certain });
    }
    Ok(parents)
}

/// Why a resource may be a parent, the strongest reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    is_ancestor_in_arm: bool,
    /// The input is its own name too.
    has_parameter: bool,
    /// The length of its name, if the member's starts with that.
    shared_letters: usize,
    has_same_version: bool,
    /// It is `Server`, and the input is `serverName`.
    is_called_so: bool,
    /// How many words its name and the member's start with alike.
    shared_words: usize,
    /// How many functions are named after it. A module's main resource has most.
    functions: usize,
}

/// `required` are the member's URL parameters, and `input` is one of them.
fn evidence(
    release: &Release,
    member: Member,
    required: &[&str],
    input: &str,
    resource: Member,
) -> Result<Option<Evidence>> {
    let is_called_so = text::is_same_name(resource.name(), input.strip_suffix("Name").unwrap_or(input));
    let is_optional = |own: &Property| own.name() == input && !own.is_required();
    let has_parameter = resource.inputs().find(input).iter().any(is_optional)
        && url_parameters(release, resource)?.is_some_and(|url| url.iter().any(is_optional));
    let is_above = |own: &&str| *own != input && required.contains(own);
    if !required_parameters(release, resource)?.iter().all(is_above) {
        return Ok(None);
    }
    let shared_letters = if words::is_named_after(member.name(), resource.name()) { resource.name().len() } else { 0 };
    let has_same_version = resource.api_version() == member.api_version();
    let [own_words, other_words] = [member, resource].map(|member| words::noun_of(member.name()).to_snake_case());
    Ok(Some(Evidence {
        is_ancestor_in_arm: has_parameter && KNOWN.contains(&(&member.token().unversioned().short(), resource.name())),
        has_parameter,
        shared_letters,
        has_same_version,
        is_called_so,
        shared_words: own_words.split('_').zip(other_words.split('_')).take_while(|(own, other)| own == other).count(),
        functions: 0,
    }))
}

fn required_parameters<'a>(release: &Release, member: Member<'a>) -> Result<Vec<&'a str>> {
    let known = if member.kind() == Kind::Resource { url_parameters(release, member)? } else { None };
    let looks_like_one = |input: &Property| {
        member.kind() == Kind::Function || ["name", "Name", "Id"].iter().any(|end| input.name().ends_with(end))
    };
    let parameters = known.unwrap_or_else(|| member.inputs().properties().filter(looks_like_one).collect());
    let required =
        parameters.into_iter().filter(|input| input.is_required() && matches!(input.ty().shape(), Shape::String));
    Ok(required.map(Property::name).collect())
}
