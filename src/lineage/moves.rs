//! Follows a resource or function from one release to another.
//!
//! Only the later release's aliases count, and only for a token that is gone from it. Going back
//! in time asks the same question from the other end, so the two directions agree.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use crate::schema::{ApiVersion, Kind, Member, Token};
use crate::store::{Name, Release};

/// What `member` of `from` is in `to`: itself if its token is still there, nothing if it is gone,
/// and several members where the aliases leave it open.
pub fn counterparts<'a>(member: Member, from: &Release, to: &'a Release) -> Result<Vec<Member<'a>>> {
    let tokens = Moves::new(from, to).destinations(member)?;
    tokens.iter().filter_map(|token| to.member(token).transpose()).collect()
}

/// The names that list a namespace and name among their aliases.
type AliasIndex<'a> = HashMap<(&'a str, &'a str), Vec<Name<'a>>>;

/// Answers [`counterparts`] for many members of one pair of releases.
pub struct Moves<'a> {
    from: &'a Release,
    to: &'a Release,
    is_forward: bool,
    /// Of the later release, built when a token is first found gone.
    index: Arc<OnceLock<AliasIndex<'a>>>,
}

impl<'a> Moves<'a> {
    pub fn new(from: &'a Release, to: &'a Release) -> Self {
        Self { from, to, is_forward: from.id().version() <= to.id().version(), index: Arc::default() }
    }

    pub fn counterparts(&self, member: Member) -> Result<Vec<Member<'a>>> {
        self.destinations(member)?.iter().filter_map(|token| self.to.member(token).transpose()).collect()
    }

    /// The default-version resources of the later release that take over this token of the earlier.
    pub fn heirs(&self, token: &Token, api_version: Option<ApiVersion>) -> Result<Vec<Member<'a>>> {
        let later = if self.is_forward { self.to } else { self.from };
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let built = alias_index(later)?;
                self.index.get_or_init(|| built)
            }
        };
        let renamed = index.get(&(token.namespace.as_str(), token.name.as_str())).into_iter().flatten();
        let mut claimants = Vec::new();
        for candidate in renamed.map(Name::token).chain([token.unversioned()]) {
            claimants.extend(later.member(&candidate)?.filter(|member| member.aliases().contains(token)));
        }
        // Aliases are generous. The API versions on offer tell claimants apart better than names do.
        prefer(&mut claimants, |member| api_version.is_some_and(|version| member.api_versions().contains(&version)));
        prefer(&mut claimants, |member| member.name().eq_ignore_ascii_case(&token.name));
        Ok(claimants)
    }

    fn destinations(&self, member: Member) -> Result<Vec<Token>> {
        let token = member.token();
        if let Some(same) = self.to.member(&token)? {
            return Ok(vec![same.token()]);
        }
        match member.kind() {
            Kind::Function if self.is_forward => self.follow_function(member),
            Kind::Function => self.former_functions(member),
            Kind::Resource if self.is_forward => {
                Ok(self.heirs(&token, member.api_version())?.into_iter().map(Member::token).collect())
            }
            Kind::Resource => self.ancestors(member),
        }
    }

    fn ancestors(&self, member: Member) -> Result<Vec<Token>> {
        let mut ancestors = Vec::new();
        for (namespace, name) in member.other_names() {
            let token = Token::new(namespace, name, None);
            if let Some(earlier) = self.to.member(&token)?
                && self.from.member(&token)?.is_none()
                && self.heirs(&token, earlier.api_version())?.iter().any(|heir| heir.token() == member.token())
            {
                ancestors.push(earlier);
            }
        }
        // Several resources can merge into one.
        prefer(&mut ancestors, |earlier| earlier.name().eq_ignore_ascii_case(member.name()));
        Ok(ancestors.into_iter().map(Member::token).collect())
    }

    /// Those of the candidates that lead to this function when followed forward.
    fn former_functions(&self, function: Member) -> Result<Vec<Token>> {
        let forward = Self { from: self.to, to: self.from, is_forward: true, index: Arc::clone(&self.index) };
        let mut former = Vec::new();
        for token in self.follow_function(function)? {
            if let Some(candidate) = self.to.member(&token)?
                && forward.destinations(candidate)?.contains(&function.token())
            {
                former.push(token);
            }
        }
        Ok(former)
    }

    /// A function has no aliases. It follows the resource that it is named after or, failing
    /// that, keeps its name and goes where its module's resources went.
    fn follow_function(&self, function: Member) -> Result<Vec<Token>> {
        let (name, version) = (function.name(), function.explicit_version());
        let mut resources = match version {
            Some(_) => self.from.explicit_members(function.namespace())?,
            None => self.from.members(function.namespace())?,
        };
        resources.retain(|member| member.kind() == Kind::Resource && member.explicit_version() == version);
        let subject = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let verb = &name[..name.len() - subject.len()];
        let owners = resources.iter().filter(|resource| subject.starts_with(resource.name()));
        for &owner in owners.sorted_by_key(|owner| owner.name().len()).rev() {
            let mut candidates = Vec::new();
            let rest = &subject[owner.name().len()..];
            for heir in self.destinations(owner)? {
                candidates.push(Token::new(&heir.namespace, &format!("{verb}{}{rest}", heir.name), heir.version));
                candidates.extend((!rest.is_empty()).then(|| Token::new(&heir.namespace, name, heir.version)));
            }
            let found = self.existing(candidates)?;
            if !found.is_empty() || rest.is_empty() {
                return Ok(found);
            }
        }
        let mut candidates = Vec::new();
        for resource in resources {
            let heirs = self.destinations(resource)?;
            candidates.extend(heirs.iter().map(|heir| Token::new(&heir.namespace, name, heir.version)));
        }
        let mut arrivals = Vec::new();
        for token in self.existing(candidates)? {
            if version.is_some() || self.from.member(&token)?.is_none() {
                arrivals.push(token);
            }
        }
        Ok(arrivals)
    }

    fn existing(&self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        tokens.iter().unique().filter_map(|token| self.to.member(token).transpose()).map_ok(Member::token).collect()
    }
}

fn alias_index(release: &Release) -> Result<AliasIndex<'_>> {
    let mut index = AliasIndex::default();
    for name in release.names()?.filter(|name| name.explicit_version().is_none()) {
        name.other_names().for_each(|other| index.entry(other).or_default().push(name));
    }
    Ok(index)
}

/// Keeps those that pass the test, unless none does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&test) {
        items.retain(test);
    }
}
