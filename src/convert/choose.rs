//! Picks the Pulumi resource for an ARM resource.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;
use heck::ToSnakeCase;
use itertools::Itertools;

use super::data::{Data, Text};
use super::id::GROUP_TYPE;
use super::resources::ArmResource;
use crate::arm::{self, IdPart, TypeLinker};
use crate::schema::text::is_same_name;
use crate::schema::{ApiVersion, ENVELOPE, Member, Object, Property};
use crate::sdk::{Language, text_of};
use crate::search::table;
use crate::snippet::{Subject, generic_resource};
use crate::store::{Release, Store};

/// What Azure calls a resource of which its parent has only one.
const SINGLETON_NAMES: [&str; 2] = ["default", "current"];

/// A Pulumi resource that an ARM type may be.
#[derive(Clone)]
pub struct Target<'a> {
    pub member: Member<'a>,
    /// The API version that it is written at, if that is not the member's own.
    pub version: Option<ApiVersion>,
    /// The member whose inputs are filled, and the one whose outputs are read.
    pub shape: Member<'a>,
    pub referent: Member<'a>,
    pub url: Vec<(Property<'a>, IdPart)>,
    /// The catalog's shape of its API version, or else of the nearest.
    pub catalog: Option<Member<'a>>,
    /// Whether only its name speaks for it.
    pub is_guess: bool,
    /// Whether it is `resources:Resource`, which takes any type. The catalog's shape is then of the stated version.
    pub is_generic: bool,
    /// Whether the ARM type is other resources too.
    is_one_of_several: bool,
}

pub struct Choice<'a> {
    pub target: Target<'a>,
    /// Another that fits just as well.
    pub rival: Option<Member<'a>>,
}

pub struct Chooser<'a> {
    pub store: &'a Store,
    pub release: &'a Release,
    linker: TypeLinker<'a>,
    /// By lower-case ARM type, and the word that they were guessed from, if they were.
    targets: HashMap<(String, Option<String>), Vec<Target<'a>>>,
}

impl<'a> Chooser<'a> {
    pub fn new(store: &'a Store, release: &'a Release) -> Self {
        Self { store, release, linker: TypeLinker::new(store, release), targets: HashMap::default() }
    }

    pub fn choose(&mut self, resource: &ArmResource) -> Result<Option<Choice<'a>>> {
        let arm_type = &resource.id.arm_type;
        let mut targets = self.targets(arm_type, None)?;
        // Of a type that is several resources, each may stand for one name: `sites/config` has `logs`.
        let is_several = targets.iter().any(|target| target.is_one_of_several);
        let word = if is_several {
            resource.id.names.last().and_then(Text::usual)
        } else {
            arm_type.rsplit('/').next().map(str::to_owned)
        };
        targets.retain(|target| !is_several || target.takes_own_name(resource));
        if targets.is_empty() && word.is_some() {
            targets = self.targets(arm_type, word)?;
            targets.retain(|target| {
                target.url.iter().all(|(_, part)| *part != IdPart::Unknown) && target.takes_own_name(resource)
            });
        }
        let body_fit =
            |target: &Target| target.member.inputs().objects().into_iter().map(|body| fit(body, &resource.body)).max();
        let best = targets.into_iter().min_set_by_key(|target| {
            let has_scope = target.url.iter().any(|(_, part)| *part == IdPart::Scope);
            let has_version = resource.version.is_some_and(|version| target.member.offers(version));
            (
                target.misfits(resource),
                Reverse(body_fit(target)),
                !has_version,
                !has_scope,
                Reverse(target.hints(resource)),
            )
        });
        let rival = best.get(1).map(|rival| rival.member);
        let target = match best.into_iter().next() {
            None => self.generic(resource)?,
            found => found,
        };
        Ok(target.map(|target| Choice { target, rival }))
    }

    /// The generic resource needs an API version, and creates only what lies in a resource group.
    fn generic(&self, resource: &ArmResource) -> Result<Option<Target<'a>>> {
        let is_in_group = resource.id.scope.get(2).is_some_and(|segment| segment.is("resourceGroups"));
        let Some(member) = generic_resource(self.release)?.filter(|_| is_in_group && resource.version.is_some()) else {
            return Ok(None);
        };
        let catalog = self.catalog_shape(&resource.id.arm_type, member, resource.version)?;
        Ok(Some(Target { catalog, is_generic: true, ..Target::new(member) }))
    }

    /// What to try where `target` cannot hold all of a resource: its class at the resource's own API version,
    /// and failing that the generic resource.
    pub fn at_own_version(
        &self,
        target: &Target<'a>,
        resource: &ArmResource,
        language: Language,
    ) -> Result<Option<Target<'a>>> {
        if target.is_generic {
            return Ok(None);
        }
        let Target { member, .. } = *target;
        let version = resource.version.filter(|&own| Some(own) != target.version.or(member.api_version()));
        let subject = version.and_then(|own| Subject::new(self.store, self.release, member, Some(own), language).ok());
        let Some(subject) = subject.filter(|subject| !subject.is_generic() && subject.shape().api_version() == version)
        else {
            return self.generic(resource);
        };
        let (shape, referent) = (subject.shape(), subject.referent());
        let namesake = |&(input, part): &(Property, _)| Some((*shape.inputs().find(input.name()).first()?, part));
        let Some(url) = target.url.iter().map(namesake).collect() else { return self.generic(resource) };
        let catalog = self.catalog_shape(&resource.id.arm_type, member, version)?;
        Ok(Some(Target { version, shape, referent, url, catalog, ..*target }))
    }

    fn catalog_shape(&self, arm_type: &str, member: Member, version: Option<ApiVersion>) -> Result<Option<Member<'a>>> {
        let Some(catalog) = arm::readable_catalog(self.store) else { return Ok(None) };
        Ok(arm::nearest_version(&arm::catalog_versions(catalog, arm_type, member)?, version).map(|(shape, _)| shape))
    }

    fn targets(&mut self, arm_type: &str, guessed_from: Option<String>) -> Result<Vec<Target<'a>>> {
        let key = (arm_type.to_ascii_lowercase(), guessed_from);
        if let Some(targets) = self.targets.get(&key) {
            return Ok(targets.clone());
        }
        let (mut members, mut is_several) = match &key.1 {
            Some(word) => (self.linker.named_like(arm_type, word)?, !arm_type.ends_with(word)),
            None => self.listed(arm_type)?,
        };
        members.retain(|&member| key.1.is_none() || !is_listed(member));
        if key.1.is_none() && (members.is_empty() || is_several) {
            members.extend(arm::resources_of(self.store, self.release, arm_type)?);
            members.extend(self.other_kinds(&members)?);
            members = members.into_iter().unique().collect();
            is_several |= members.len() > 1;
        }
        let mut targets = Vec::new();
        for member in members {
            let url = arm::id_parts(self.release, member, arm_type)?;
            targets.push(Target {
                url,
                catalog: self.catalog_shape(arm_type, member, member.api_version())?,
                is_guess: key.1.is_some(),
                is_one_of_several: is_several,
                ..Target::new(member)
            });
        }
        self.targets.insert(key, targets.clone());
        Ok(targets)
    }

    /// Without the catalog, the resources that have the URL of one of these and differ by a constant, such as `kind`.
    fn other_kinds(&self, members: &[Member<'a>]) -> Result<Vec<Member<'a>>> {
        let signature = |member: Member<'a>| -> Result<_> {
            let tags = member.inputs().properties().filter(|input| input.constant().is_some());
            let url = arm::url_parameters(self.release, member)?.into_iter().flatten();
            Ok((tags.map(Property::name).collect_vec(), url.map(Property::name).collect_vec()))
        };
        let mut kinds = Vec::new();
        for &member in members.iter().filter(|_| arm::readable_catalog(self.store).is_none()) {
            let own = signature(member)?;
            for other in self.release.members(member.namespace())? {
                if !own.0.is_empty() && other.kind() == member.kind() && signature(other)? == own {
                    kinds.push(other);
                }
            }
        }
        Ok(kinds)
    }

    /// What the built-in table has for a type, and whether the type is other resources too.
    fn listed(&self, arm_type: &str) -> Result<(Vec<Member<'a>>, bool)> {
        let mut members = Vec::new();
        let mut is_several = false;
        for (section, entry) in table::by_arm_type(arm_type) {
            let spellings = [section.namespace, section.former_namespace]
                .into_iter()
                .cartesian_product([entry.name, entry.former_name]);
            let mut found =
                spellings.filter_map(|(namespace, name)| self.release.default_member(namespace, name).transpose());
            members.extend(found.next().transpose()?);
            is_several |= entry.shares_arm_type;
        }
        Ok((members, is_several))
    }
}

impl<'a> Target<'a> {
    fn new(member: Member<'a>) -> Self {
        let (version, url, catalog, is_guess, is_generic, is_one_of_several) = Default::default();
        Self { member, version, shape: member, referent: member, url, catalog, is_guess, is_generic, is_one_of_several }
    }

    pub fn has_parameter_for(&self, position: usize) -> bool {
        self.url.iter().any(|(_, part)| [IdPart::Name(position), IdPart::GuessedName(position)].contains(part))
    }

    /// Whether the resource's own name goes into a parameter, or is the one that this target always has.
    pub fn takes_own_name(&self, resource: &ArmResource) -> bool {
        let names = &resource.id.names;
        if self.has_parameter_for(names.len() - 1) {
            return true;
        }
        let Some(name) = names.last().and_then(Text::usual) else { return false };
        let properties = self.catalog.iter().flat_map(|shape| shape.inputs().find("name"));
        let listed = |own: Property| own.listed_values().map(text_of).collect_vec();
        match &properties.flat_map(listed).collect_vec()[..] {
            [only] => only.eq_ignore_ascii_case(&name),
            _ => is_singleton_name(&name) || arm::is_named_for(self.member, &name),
        }
    }

    /// Whether its URL can put a resource where this one is.
    pub fn reaches(&self, resource: &ArmResource) -> bool {
        let has = |wanted| self.url.iter().any(|(_, part)| *part == wanted);
        has(IdPart::Scope) || has(IdPart::Unknown) || !resource.id.is_extension()
    }

    /// How many of its words point to the parts of the ID that tell siblings apart: `vmssName` to a scope in
    /// `virtualMachineScaleSets`, and `DatabaseAccountSqlDatabase` to the fixed name in `apis/sql`.
    fn hints(&self, resource: &ArmResource) -> usize {
        let words = resource.id.extended().map(|extended| extended.noun().to_snake_case()).unwrap_or_default();
        let initials: String = words.split('_').filter_map(|word| word.chars().next()).collect();
        let is_hint = |stem: &str| is_same_name(stem, &words) || stem == initials;
        let by_scope = self.url.iter().filter(|(input, _)| input.name().strip_suffix("Name").is_some_and(is_hint));
        let fixed = resource.id.names.iter().enumerate().filter(|&(position, _)| !self.has_parameter_for(position));
        let by_name = fixed.filter_map(|(_, name)| name.usual()).filter(|name| arm::is_named_for(self.member, name));
        by_scope.count() + by_name.count()
    }

    /// The parameters that the ID cannot fill, and the parts of the ID that no parameter takes.
    fn misfits(&self, resource: &ArmResource) -> usize {
        let has = |wanted| self.url.iter().any(|(_, part)| *part == wanted);
        let scopes = [(IdPart::ResourceGroup, "resourceGroups"), (IdPart::ManagementGroup, "managementGroups")];
        let is_in =
            |kind| resource.id.arm_type != GROUP_TYPE && resource.id.scope.iter().any(|segment| segment.is(kind));
        let wrong_scopes = scopes.into_iter().filter(|&(part, kind)| !has(IdPart::Scope) && has(part) != is_in(kind));
        let unknown = self.url.iter().filter(|(_, part)| *part == IdPart::Unknown);
        let unknown = unknown.filter(|(input, _)| resource.id.part_of_scope(input.name()).is_none());
        unknown.count() + wrong_scopes.count() + usize::from(!self.reaches(resource))
    }
}

/// Whether the built-in table gives a resource an ARM type, so that it is no guess for another.
fn is_listed(member: Member) -> bool {
    let sections = table::sections().iter().filter(|section| section.namespace == member.namespace());
    sections
        .flat_map(|section| &section.entries)
        .any(|entry| entry.name == member.name() && !entry.arm_types.is_empty())
}

pub fn is_singleton_name(name: &str) -> bool {
    SINGLETON_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// How well an object suits some data. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The constants that the data agrees with, less those that it contradicts.
    pub tags: isize,
    keys: usize,
}

pub fn fit(object: Object, data: &Data) -> Fit {
    let entries = data.entries().iter().chain(data.get(ENVELOPE).into_iter().flat_map(Data::entries));
    let entries = entries.filter_map(|(key, value)| Some((key.fixed()?, value))).collect_vec();
    let mut fit = Fit { tags: 0, keys: 0 };
    for property in object.flattened() {
        let Some((_, value)) = entries.iter().find(|(key, _)| is_same_name(key, property.name())) else { continue };
        fit.keys += 1;
        if let Some((constant, stated)) = property.constant().zip(value.text().and_then(Text::usual)) {
            fit.tags += if text_of(constant).eq_ignore_ascii_case(&stated) { 1 } else { -1 };
        }
    }
    fit
}
