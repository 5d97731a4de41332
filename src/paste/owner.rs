//! Whose property a message is about.

use anyhow::Result;
use itertools::Itertools;

use super::forms::Form;
use super::inquiry::{Inquiry, rarity};
use super::reference::Reference;
use super::types::{Place, places_of_type};
use super::{Finding, Subject, Verdict};
use crate::lineage::prefer;
use crate::schema::text::{self, fold_name};
use crate::schema::{ENVELOPE, Member, Shape, Side, Token};
use crate::search::{self, Hit, Mode, Searcher};

/// How many matches of a property's words are looked through for its whole name.
const MOST_SEARCHED: usize = 500;

impl<'a> Inquiry<'a> {
    /// `SubnetArgs` may be a resource's inputs or a nested type, and in any namespace.
    pub fn owners(self, owner: &Reference, form: Form) -> Result<Vec<Place<'a>>> {
        let mut places = Vec::new();
        for member in self.members_named(owner)? {
            let explicit = self.release.member(&Token { version: owner.version, ..member.token() })?;
            places.push(Place::whole(explicit.unwrap_or(member), side_of(owner, form)));
        }
        if places.is_empty() || is_arguments(owner) {
            places.extend(places_of_type(self.release, owner)?);
        }
        let name = owner.name.as_deref().unwrap_or_default();
        prefer(&mut places, |place| self.is_hinted_at(place.member.namespace(), name));
        prefer(&mut places, |place| self.is_built(place.member));
        places.sort_by_cached_key(|place| rarity(self.release, place.member));
        Ok(places)
    }

    /// The places of an owner that goes by another name in this release, given the findings about its name.
    pub fn successors(self, findings: &[Finding], owner: &Reference, form: Form) -> Result<Vec<Place<'a>>> {
        let is_renamed = |finding: &&Finding| {
            use Verdict::{Counterpart, LaterName, Moved, Spelled};
            matches!(finding.verdict, Moved { .. } | LaterName { .. } | Spelled { .. } | Counterpart)
        };
        let mut places = Vec::new();
        for hit in findings.iter().filter(is_renamed).flat_map(|finding| &finding.hits) {
            let Some(member) = self.release.member(&hit.token)? else { continue };
            let Some(property) = &hit.property else {
                places.push(Place::whole(member, side_of(owner, form)));
                continue;
            };
            let found = member.side(property.side).resolve(&property.path)?;
            let ty = found.properties[0].ty();
            let shapes = ty.objects().into_iter().map(Shape::Object).chain(ty.enums().into_iter().map(Shape::Enum));
            if let Ok(shape) = shapes.exactly_one() {
                places.push(Place { member, side: property.side, path: found.path, shape: Some(shape) });
            }
        }
        Ok(places)
    }

    /// Every member that has a property of this name, the commonest first.
    pub fn without_owner(self, typed: &str, form: Form) -> Result<Finding> {
        // Azure's paths have a `properties` at each level, and Pulumi's only at some.
        let names = |path: &str| path.split('.').filter(|name| *name != ENVELOPE).map(fold_name).collect_vec();
        let names_of = |hit: &Hit| hit.property.as_ref().map(|own| names(&own.path)).unwrap_or_default();
        let wanted = names(typed);
        let searcher = Searcher::new(self.store, self.release);
        let mut hits = searcher.search(&wanted.join(" "), Mode::Properties, MOST_SEARCHED)?.hits;
        hits.retain(|hit| names_of(hit).ends_with(&wanted));
        if typed.contains('.') {
            prefer(&mut hits, |hit| names_of(hit) == wanted);
        }
        if form != Form::NoPart {
            prefer(&mut hits, |hit| hit.property.as_ref().is_some_and(|own| own.side == Side::Input));
        }
        if form == Form::MissingInput {
            prefer(&mut hits, |hit| self.is_required_input(hit));
        }
        prefer(&mut hits, |hit| self.is_hinted_at(&hit.token.namespace, &hit.token.name));
        prefer(&mut hits, |hit| self.has_type_in_text(hit));
        hits.sort_by_cached_key(|hit| search::rarity(self.release, hit));
        let candidates = hits.iter().map(|hit| &hit.token).unique().count();
        Ok(Finding { hits, ..Finding::new(Subject::Package, Verdict::NoOwner { candidates }) })
    }

    fn is_required_input(self, hit: &Hit) -> bool {
        let (Ok(Some(member)), Some(own)) = (self.release.member(&hit.token), &hit.property) else { return false };
        member.inputs().find(&own.path).iter().any(|property| property.is_required())
    }

    /// Whether the text names the object type of a hit's property, as pyright does beside a parameter.
    fn has_type_in_text(self, hit: &Hit) -> bool {
        let (Ok(Some(member)), Some(own)) = (self.release.member(&hit.token), &hit.property) else { return false };
        let mut objects = member.side(own.side).find(&own.path).into_iter().flat_map(|found| found.ty().objects());
        objects.any(|object| self.reading.text.contains(&format!("[{}Args", object.name())))
    }

    /// Whether a quoted line of Java makes this member's arguments.
    fn is_built(self, member: Member) -> bool {
        let mut names = self.reading.mentions.iter().filter_map(|mention| mention.name.as_deref());
        names.any(|name| name.strip_suffix("Args") == Some(member.name()))
    }

    /// Whether a file's path or a quoted line of code names the namespace.
    fn is_hinted_at(self, namespace: &str, name: &str) -> bool {
        let mut mentioned = self.reading.mentions.iter().filter_map(|mention| mention.namespace.as_deref());
        mentioned.any(|other| other.eq_ignore_ascii_case(namespace))
            || text::holds(&self.reading.text, &format!("{namespace}.{name}"))
    }
}

fn is_arguments(owner: &Reference) -> bool {
    owner.name.as_ref().is_some_and(|name| name.ends_with("Args") || name.ends_with("Dict"))
}

fn side_of(owner: &Reference, form: Form) -> Side {
    if is_arguments(owner) || !matches!(form, Form::NoPart | Form::BadOutput) { Side::Input } else { Side::Output }
}
