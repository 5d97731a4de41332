//! What a member is in another release, going by those two releases and any major version between them.
//!
//! Only the later release's aliases count. Going back asks the same question from the other end,
//! so the two directions agree.

use std::cell::RefCell;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::arm;
use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Token, TypeKey};
use crate::sdk::{Module, words};
use crate::store::Release;

/// The default-version resources that have an alias with the token's namespace and name, at any API version.
fn renamed_from<'a>(release: &'a Release, token: &Token) -> Result<Vec<Member<'a>>> {
    let claimants = release.claimants_of(&token.namespace, &token.name)?;
    claimants.filter_map(|name| release.default_member(name.namespace, name.name).transpose()).collect()
}

/// Whether it is known by now that no alias claims the resource, or one that the function is named
/// after. That spares a whole diff most of its work, but one question would not repay the index.
fn rules_out_claims(release: &Release, member: Member) -> bool {
    let claims = |alias: &str| alias == member.name() || words::is_named_after(member.name(), alias);
    release.has_indexed_aliases() && release.aliases_in(member.namespace()).is_ok_and(|mut all| !all.any(claims))
}

/// Those of the tokens that the release has.
fn members(release: &Release, tokens: impl IntoIterator<Item = Token>) -> Result<Vec<Member<'_>>> {
    tokens.into_iter().unique().filter_map(|token| release.member(&token).transpose()).collect()
}

/// The members that turned out not to become a resource of a later release. Thirty variants of one ARM
/// type list each other, and most earlier releases have them unchanged.
#[derive(Default)]
pub(super) struct RuledOut<'a>(RefCell<HashMap<Question<'a>, HashSet<Traits<'a>>>>);

/// The later release and its resource, the earlier release's major version, and whether that has the token too.
type Question<'a> = (&'a ReleaseId, Token, Option<u32>, bool);
/// All that decides where a resource goes: its name, its API version, and the inputs that make its URL.
type Traits<'a> = (&'a str, Option<ApiVersion>, TypeKey);

/// An earlier release and a later one.
#[derive(Clone, Copy)]
pub(super) struct Upgrade<'a> {
    pub old: &'a Release,
    pub new: &'a Release,
    /// The first release of a major version that lies between theirs.
    pub skipped: Option<&'a Release>,
}

impl<'a> Upgrade<'a> {
    /// What a member of the old release has become: nothing if it is gone, and several members
    /// where the aliases leave it open.
    pub fn successors(self, member: Member) -> Result<Vec<Member<'a>>> {
        let mut found = self.direct_successors(member)?;
        // 2.0.0 shows which tokens of 1.x went to other Azure resources, and 3.x no longer does.
        let Some(skipped) = self.skipped else { return Ok(found) };
        let Some(namesake) = skipped.namesake_of(member)? else { return Ok(found) };
        let first_leg = Self { new: skipped, skipped: None, ..self };
        let second_leg = Self { old: skipped, skipped: None, ..self };
        let Some(moved) = first_leg.displaced_by(member, namesake)? else { return Ok(found) };
        let of_namesake = second_leg.successors(namesake)?;
        let is_own = |successor: &Member| !of_namesake.contains(successor) || offers(*successor, member.api_version());
        found.retain(is_own);
        if found.is_empty() {
            found = moved.into_iter().map(|moved| second_leg.successors(moved)).flatten_ok().try_collect()?;
            found.retain(is_own);
        }
        Ok(found)
    }

    fn direct_successors(self, member: Member) -> Result<Vec<Member<'a>>> {
        if let Some(same_token) = self.new.namesake_of(member)? {
            return Ok(self.displaced_by(member, same_token)?.unwrap_or_else(|| vec![same_token]));
        }
        match member.kind() {
            Kind::Function => self.function_successors(member),
            Kind::Resource => self.token_successors(&member.token(), Some(member)),
        }
    }

    /// What a member of the new release was: the members whose successor it is.
    pub fn predecessors(self, member: Member, ruled_out: &RuledOut<'a>) -> Result<Vec<Member<'a>>> {
        let token = member.token();
        let leads_here =
            |candidate| anyhow::Ok(self.successors(candidate)?.iter().any(|successor| successor.token() == token));
        let namesake = self.old.namesake_of(member)?;
        if let Some(namesake) = namesake
            && leads_here(namesake)?
        {
            return Ok(vec![namesake]);
        }
        let mut found = Vec::new();
        if member.kind() == Kind::Function {
            for candidate in follow_function(member, self.new, self.old, |owner| self.predecessors(owner, ruled_out))? {
                found.extend(leads_here(candidate)?.then_some(candidate));
            }
        } else {
            let mut ruled_out = ruled_out.0.borrow_mut();
            let question = (self.new.id(), token.clone(), self.old.major(), namesake.is_some());
            let ruled_out = ruled_out.entry(question).or_default();
            for (namespace, name) in member.other_names() {
                let Some(candidate) = self.old.default_member(namespace, name)? else { continue };
                let traits = (candidate.name(), candidate.api_version(), candidate.inputs().key());
                if !ruled_out.contains(&traits) && leads_here(candidate)? {
                    found.push(candidate);
                } else {
                    ruled_out.insert(traits);
                }
            }
        }
        // Several resources can merge into one.
        prefer(&mut found, |earlier| earlier.name().eq_ignore_ascii_case(member.name()));
        Ok(found)
    }

    /// The resources that take over a token which the new release lacks. `member` is its resource
    /// in the old release, if that has it.
    pub fn token_successors(self, token: &Token, member: Option<Member>) -> Result<Vec<Member<'a>>> {
        let mut claimants = renamed_from(self.new, token)?;
        claimants.extend(self.new.member(&token.unversioned())?);
        let version = member.and_then(Member::api_version).or(token.version);
        let explicit = Token { version, ..token.clone() };
        if claimants.iter().any(|claimant| claimant.has_alias(token)) {
            // The token may have named another resource in between, whose alias that is.
            claimants.retain(|claimant| claimant.has_alias(token) || claimant.has_alias(&explicit));
            prefer(&mut claimants, |claimant| claimant.has_alias(&explicit));
        } else {
            claimants.clear();
        }
        if claimants.is_empty() && token.version.is_some() {
            // Nothing lists the explicit version, so its state does not carry over. Its code still
            // goes where the default version went.
            return match self.old.member(&token.unversioned())? {
                Some(default) => self.successors(default),
                None => members(self.new, [token.unversioned()]),
            };
        }
        // Aliases are generous. API versions and URLs tell claimants apart better than names do.
        prefer(&mut claimants, |&claimant| offers(claimant, version));
        if let Some(member) = member.filter(|_| claimants.len() > 1) {
            let url = url_of(self.old, member)?;
            prefer(&mut claimants, |&claimant| url_of(self.new, claimant).is_ok_and(|other| other == url));
        }
        prefer(&mut claimants, |claimant| claimant.name().eq_ignore_ascii_case(&token.name));
        Ok(claimants)
    }

    /// Where a member went, which may be nowhere, if its token now names another Azure resource.
    fn displaced_by(self, member: Member, same_token: Member) -> Result<Option<Vec<Member<'a>>>> {
        // Only an alias or an explicit-version module can show that.
        let has_modules = self.new.has_explicit_modules();
        if member == same_token
            || member.explicit_version().is_some()
            || (!has_modules && rules_out_claims(self.new, member))
        {
            return Ok(None);
        }
        let url = url_of(self.old, member)?;
        let has_other_url = url.is_some() && url != url_of(self.new, same_token)?;
        let version = member.api_version();
        if !has_other_url && version == same_token.api_version() {
            return Ok(None);
        }
        if member.kind() == Kind::Function {
            let Some(owner) = owners(member, self.old)?.into_iter().next() else { return Ok(None) };
            let Some(namesake) = self.new.namesake_of(owner)? else { return Ok(None) };
            return self.displaced_by(owner, namesake)?.map(|_| self.function_successors(member)).transpose();
        }
        // Before 3.0.0, the modules of one Azure resource all list each other.
        let unlisted_module = |release: &'a Release, default: Member, version: Option<ApiVersion>| {
            let explicit = release.member(&Token { version, ..default.token() })?.filter(|_| version.is_some());
            anyhow::Ok(explicit.filter(|explicit| !default.answers_to(*explicit)))
        };
        if has_modules && let Some(explicit) = unlisted_module(self.new, same_token, version)? {
            return Ok(Some(vec![explicit]));
        }
        let found = self.claimants_in_place_of(member, same_token, url.filter(|_| has_other_url))?;
        let is_another = !found.is_empty()
            || (has_modules && unlisted_module(self.old, member, same_token.api_version())?.is_some());
        Ok(is_another.then_some(found))
    }

    /// The resources with a member's alias that fit it better than the one with its token does.
    ///
    /// `netapp:Backup` of 2.x lies below a volume. In 3.x that token has other URL parameters, and
    /// `netapp:CapacityPoolBackup` has the `lost_url`. `dbforpostgresql:Server` of 1.x kept its URL
    /// parameters, but only the new `SingleServer` offers its API version.
    fn claimants_in_place_of(
        self,
        member: Member,
        same_token: Member,
        lost_url: Option<Vec<&str>>,
    ) -> Result<Vec<Member<'a>>> {
        let version = member.api_version();
        let lost_version = version.filter(|_| !offers(same_token, version));
        let mut found = Vec::new();
        if lost_url.is_none() && lost_version.is_none() {
            return Ok(found);
        }
        let tokens = [member.token(), Token { version, ..member.token() }];
        for claimant in renamed_from(self.new, &member.token())? {
            // Variants of one ARM type list each other. One that was there before is such a sibling.
            let is_new = || self.old.namesake_of(claimant).map(|namesake| namesake.is_none());
            let fits = (lost_url.is_some() && url_of(self.new, claimant)? == lost_url)
                || (offers(claimant, lost_version) && is_new()?);
            if fits && tokens.iter().any(|token| claimant.has_alias(token)) {
                found.push(claimant);
            }
        }
        Ok(found)
    }

    fn function_successors(self, function: Member) -> Result<Vec<Member<'a>>> {
        follow_function(function, self.old, self.new, |owner| self.successors(owner))
    }
}

/// Whether nothing shows that a resource and its successor, each with its release, are one Azure resource.
///
/// A major release can give a token to another Azure resource, and drop every trace of the old one.
/// Where it is one resource, the new one still offers the old API version or has an alias for it.
pub fn may_be_another((from, old): (&Release, Member), (to, new): (&Release, Member)) -> bool {
    let version = old.api_version();
    from.major() < to.major()
        && old.kind() == Kind::Resource
        && version.and(new.api_version()).is_some()
        && !offers(new, version)
        && new.aliases().iter().all(|alias| alias.version != version)
}

/// A function has no aliases. It follows the resource that it is named after, as `listPanLids`
/// becomes `listWokLids` when `Pan` becomes `Wok`. Failing that, it keeps its name and goes where its
/// module's resources went.
fn follow_function<'a>(
    function: Member,
    from: &'a Release,
    to: &'a Release,
    follow: impl Fn(Member<'a>) -> Result<Vec<Member<'a>>>,
) -> Result<Vec<Member<'a>>> {
    let name = function.name();
    let beside = |resource: Member, name: &str| Token { name: name.to_owned(), ..resource.token() };
    for owner in owners(function, from)? {
        let is_named_after_it_alone = words::noun_of(name) == owner.name();
        let mut candidates = Vec::new();
        for resource in follow(owner)? {
            candidates.push(beside(resource, &name.replacen(owner.name(), resource.name(), 1)));
            candidates.extend((!is_named_after_it_alone).then(|| beside(resource, name)));
        }
        let found = members(to, candidates)?;
        if !found.is_empty() || is_named_after_it_alone {
            return Ok(found);
        }
    }
    let mut arrivals = Vec::new();
    for resource in resources_beside(function, from)? {
        for token in follow(resource)?.into_iter().map(|resource| beside(resource, name)) {
            if function.explicit_version().is_some() || from.member(&token)?.is_none() {
                arrivals.push(token);
            }
        }
    }
    members(to, arrivals)
}

/// The resources whose moves decide where a member goes.
pub(super) fn resources_followed<'a>(member: Member<'a>, release: &'a Release) -> Result<Vec<Member<'a>>> {
    let found = if member.kind() == Kind::Resource { vec![member] } else { owners(member, release)? };
    if found.is_empty() { resources_beside(member, release) } else { Ok(found) }
}

/// A member's own namespace and name, and those of its aliases.
pub(super) fn names(member: Member<'_>) -> impl Iterator<Item = (&str, &str)> {
    [(member.namespace(), member.name())].into_iter().chain(member.other_names())
}

/// The resources that a function may be named after, the longest name first.
pub(super) fn owners<'a>(function: Member, release: &'a Release) -> Result<Vec<Member<'a>>> {
    let mut resources = resources_beside(function, release)?;
    resources.retain(|resource| words::is_named_after(function.name(), resource.name()));
    resources.reverse();
    Ok(resources)
}

/// The resources of a member's module, by name.
fn resources_beside<'a>(member: Member, release: &'a Release) -> Result<Vec<Member<'a>>> {
    let mut beside = Module::members_beside(release, member)?;
    beside.retain(|other| other.kind() == Kind::Resource);
    Ok(beside)
}

/// The names of a resource's URL parameters, or of a function's required arguments.
fn url_of<'a>(release: &Release, member: Member<'a>) -> Result<Option<Vec<&'a str>>> {
    let parameters = match member.kind() {
        Kind::Resource => arm::url_parameters(release, member)?,
        Kind::Function => {
            let arguments = member.inputs().properties();
            Some(arguments.filter(|argument| argument.is_required()).collect())
        }
    };
    Ok(parameters.map(|parameters| parameters.into_iter().map(|parameter| parameter.name()).collect()))
}

fn offers(member: Member, version: Option<ApiVersion>) -> bool {
    version.is_some_and(|version| member.offers(version))
}

/// Keeps those that pass the test, unless none does.
pub(crate) fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&test) {
        items.retain(test);
    }
}
