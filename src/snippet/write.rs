//! From requests, as a command line has them, to code.

use std::collections::VecDeque;

use anyhow::{Context, Result, anyhow, bail, ensure};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::compose::MAX_DECLARATIONS;
use super::path::{self, Step};
use super::request::{Change, Request};
use super::starter::member_in;
use super::subject::Source;
use super::template::{Owner, Template};
use super::value::{Dynamic, Node};
use super::{Declaration, Draft, Needs, Selection, Setting, SnippetError, Starter, Subject, compose, reference};
use crate::arm::{self, PropertyMap};
use crate::lineage::Shapes;
use crate::schema::{ApiVersion, Dialect, Flags, Member, PathSearch, Shape, Side, Spelling};
use crate::store::Release;

/// What one resource or function of a snippet is to have.
#[derive(Clone, Debug, Default)]
pub struct SnippetRequest {
    /// A starter's name or search words, in place of the default one.
    pub starter: Option<String>,
    /// Whether to begin from the required inputs rather than from a starter.
    pub minimal: bool,
    /// The logical name.
    pub name: Option<String>,
    /// Paths to take out of the starter.
    pub without: Vec<String>,
    /// Each is `PATH`, `PATH=VALUE`, `PATH:=CODE` or `PATH@=TEMPLATE`.
    pub with: Vec<String>,
    /// Whether to add every input.
    pub all: bool,
    /// One property to write instead of a program.
    pub only: Option<String>,
}

pub struct Written {
    /// It ends in a line feed.
    pub code: String,
    /// What may not be as the user meant it.
    pub warnings: Vec<String>,
}

/// One program for all the subjects, or an error that says why a request cannot be in it.
pub fn write(requests: &[(Subject, &SnippetRequest)], needs: Needs) -> Result<Written> {
    ensure!(requests.len() <= MAX_DECLARATIONS, "a program has at most {MAX_DECLARATIONS} resources and functions");
    let mut drafts = Vec::new();
    let mut changes = Vec::new();
    for ((subject, request), starter) in requests.iter().zip(starters(requests, needs)?) {
        let mut draft =
            if request.minimal { Draft::minimal(subject.clone()) } else { Draft::new(subject.clone(), starter) };
        draft.name.clone_from(&request.name);
        changes.push(apply(request, subject, &mut draft.selection)?);
        drafts.push(draft);
    }
    let selection = drafts.first().context("a snippet needs a resource or a function")?.selection.clone();
    let mut program = compose(drafts, needs)?;
    let mut warnings = Vec::new();
    for (declaration, changes) in program.declarations.iter().zip(&changes) {
        for change in changes {
            check_is_written(change, declaration)?;
            warnings.extend(warning(change, declaration));
        }
    }
    program.remarks.extend(warnings.iter().cloned());
    let code = match (requests, changes[0].last()) {
        _ if requests.iter().all(|(_, request)| request.only.is_none()) => program.code()?,
        ([(subject, _)], Some(only)) => subject.property(&selection, &only.place.path)?,
        _ => bail!("a single property can be written for one resource at a time"),
    };
    Ok(Written { code, warnings })
}

/// Each subject's starter. Where none was chosen, the one that another's starter refers to goes before
/// the default, so a subnet that is named beside a cluster becomes the cluster's subnet.
fn starters(requests: &[(Subject, &SnippetRequest)], needs: Needs) -> Result<Vec<Option<Starter>>> {
    let chosen = requests.iter().map(|(subject, request)| match &request.starter {
        _ if request.minimal => Ok(None),
        Some(name) => subject.starter_named(name).map(Some),
        None => subject.starter_for(""),
    });
    let mut starters: Vec<_> = chosen.try_collect()?;
    let [(first, _), _, ..] = requests else { return Ok(starters) };
    let mut is_open = requests.iter().map(|(_, request)| request.starter.is_none() && !request.minimal).collect_vec();
    let mut pending = starters.iter().flatten().cloned().collect::<VecDeque<_>>();
    let mut seen = HashSet::default();
    while let Some(referrer) = pending.pop_front() {
        let owners = referrer.selection.templates().flat_map(Template::outputs).map(|output| &output.owner);
        for owner in owners.chain(&referrer.companions).chain(&referrer.awaited) {
            let Owner::Member { token, starter: name } = owner else { continue };
            let member = member_in(first.store, first.release, token)?;
            let Some(member) = member.filter(|_| seen.insert(owner.clone())) else { continue };
            let same = requests.iter().positions(|(subject, _)| subject.named == member).collect_vec();
            let has_it = |own: &usize| starters[*own].as_ref().map(|starter| starter.name) == name.as_deref();
            let taker = same.iter().copied().find(has_it).or(same.iter().copied().find(|&own| is_open[own]));
            match (taker, name) {
                (Some(own), Some(name)) => {
                    if let Ok(starter) = requests[own].0.starter_named(name) {
                        pending.push_back(starter.clone());
                        (starters[own], is_open[own]) = (Some(starter), false);
                    }
                }
                (None, _) if needs == Needs::Added => {
                    pending.extend(first.beside(member)?.starter_for(name.as_deref().unwrap_or_default())?)
                }
                _ => {}
            }
        }
    }
    Ok(starters)
}

fn apply<'a>(request: &SnippetRequest, subject: &Subject<'a>, selection: &mut Selection) -> Result<Vec<Change<'a>>> {
    selection.set_all(request.all);
    let removed: Vec<_> = request.without.iter().map(|typed| subject.place(typed)).try_collect()?;
    // Later items go first, so that each index means the item that the starter has there.
    let indexes = |path: &str| {
        path::walk(path)
            .filter_map(|(step, _)| if let Step::Index(index) = step { Some(index) } else { None })
            .collect_vec()
    };
    for place in removed
        .iter()
        .unique_by(|place| &place.path)
        .sorted_by_key(|place| (path::plain(&place.path).len(), indexes(&place.path)))
        .rev()
    {
        selection.untick(&place.path);
    }
    let mut changes = Vec::new();
    let mut earlier = HashMap::default();
    for text in request.with.iter().chain(&request.only) {
        let request = Request::parse(text)?;
        let change = subject.checked_change(&request)?;
        if let Some(setting) = &change.setting {
            let path = &change.place.path;
            let differs =
                earlier.insert(path::base(path).to_owned(), setting.clone()).is_some_and(|before| before != *setting);
            if let Some(list) = change.place.unindexed_list.as_ref().filter(|_| differs) {
                bail!(
                    "{path} is given two values; for a second item write {}{}",
                    path::item(list, 1),
                    &path[list.len()..]
                );
            }
        }
        change.apply(selection);
        changes.push(change);
    }
    Ok(changes)
}

impl<'a> Subject<'a> {
    /// What a user's request changes, or an error that says why it cannot be in the snippet.
    pub fn checked_change(&self, request: &Request) -> Result<Change<'a>> {
        let mut change = self.change(request).map_err(|error| with_version_that_has_it(error, self))?;
        if let Some(setting) = &change.setting {
            check_outputs(setting, self)?;
            // Only plain text can be a secret, and asking means reading the catalog.
            let is_text =
                change.place.types.iter().any(|ty| ty.has_leaf(|leaf| matches!(leaf, Shape::String | Shape::Any)));
            change.is_sensitive = is_text && self.is_sensitive(&change.place.path)?;
        }
        Ok(change)
    }

    /// Whether Azure's catalog, if it is held, marks one of Pulumi's inputs as a secret. A likely match is enough.
    pub fn is_sensitive(&self, path: &str) -> Result<bool> {
        let shape = self.shape();
        let catalog = arm::readable_catalog(self.store)
            .filter(|_| self.language.is_pulumi() && matches!(self.source, Source::Held));
        let Some(catalog) = catalog else { return Ok(false) };
        // An editor applies all its edits again at each key.
        let key = format!(
            "sensitive {} in {} of {} at {:?}",
            path::plain(path),
            self.named.token(),
            self.release,
            shape.api_version()
        );
        self.store.memo.get(key, || self.is_marked_in(catalog, path)).copied()
    }

    fn is_marked_in(&self, catalog: &'a Release, path: &str) -> Result<bool> {
        let shape = self.shape();
        let Some(link) = arm::arm_type(self.store, self.release, self.named)? else { return Ok(false) };
        let versions = arm::catalog_versions(catalog, &link.arm_type, self.named)?;
        let Some((in_arm, _)) = arm::nearest_version(&versions, shape.api_version()) else { return Ok(false) };
        let mapping =
            PropertyMap::new(self.release, shape, in_arm)?.get(Side::Input, Dialect::Pulumi, &path::plain(path));
        let properties = mapping.and_then(|mapping| mapping.arm).map(|path| in_arm.inputs().find(&path));
        Ok(properties.into_iter().flatten().any(|property| property.flags().contains(Flags::SECRET)))
    }
}

/// A reference that stays a placeholder is never followed, so a slip in it would go unnoticed.
fn check_outputs(setting: &Setting, subject: &Subject) -> Result<()> {
    let Setting::Template(template) = setting else { return Ok(()) };
    for output in template.outputs() {
        if let Owner::Member { token, .. } = &output.owner {
            let member = member_in(subject.store, subject.release, token)?;
            let member = member.with_context(|| format!("release {} has no {}", subject.release, token.short()))?;
            reference::accesses(member, &output.path)?;
        }
    }
    Ok(())
}

/// It is an error if the code would lack the change: when another variant of a union was taken, or when the
/// generic resource has no input for it.
pub fn check_is_written(change: &Change, Declaration { subject, inputs, .. }: &Declaration) -> Result<()> {
    let path = &change.place.path;
    let lost = subject.generic().map(|generic| generic.recast(inputs).1).unwrap_or_default();
    if let Some(path) = lost.into_iter().find(|lost| path::below(&path::plain(path), lost).is_some()) {
        bail!("resources:Resource has no input for {path}; bicep and azapi can set it, as can a version with a class");
    }
    let agrees = match (inputs.find(path).map(|(_, field)| field.property.constant()), &change.setting) {
        (Some(Some(constant)), Some(Setting::Text(chosen))) => constant.to_string().eq_ignore_ascii_case(chosen),
        (found, _) => found.is_some(),
    };
    ensure!(agrees, SnippetError::OtherVariant { path: path.clone() });
    Ok(())
}

/// How the built inputs may differ from what the change meant.
pub fn warning(change: &Change, Declaration { subject, inputs, .. }: &Declaration) -> Option<String> {
    let path = &change.place.path;
    let is_asked_for = |key: &String| match &change.setting {
        Some(Setting::Template(template)) => template.config_keys().contains(key.as_str()),
        setting => setting.is_none(),
    };
    let dynamics = inputs.node(path).filter(|node| node.records().is_empty()).map(Node::dynamics).unwrap_or_default();
    let keys = dynamics.into_iter().filter_map(|own| if let Dynamic::Secret(key) = own { Some(key) } else { None });
    let keys = keys.filter(|key| !is_asked_for(key)).join(", ");
    if !keys.is_empty() {
        return Some(format!("{path} holds a secret, so the code reads {keys} from config, and not the value given."));
    }
    let value = change.unlisted_value()?;
    Some(match version_with(subject, path, value) {
        Some(version) => format!("{path}={value} needs API version {version}: this one does not list the value."),
        None => format!("{path}={value} is not among the listed values, in any API version that is known here."),
    })
}

fn with_version_that_has_it(error: anyhow::Error, subject: &Subject) -> anyhow::Error {
    let Some(SnippetError::NoSuchValue { path, value, .. }) = error.downcast_ref() else { return error };
    match version_with(subject, path, value) {
        Some(version) => {
            anyhow!("{path}={value} needs API version {version}: this one does not have the value")
        }
        None => error,
    }
}

/// The API version to use for an enum's value: a stable one if any has it, and the first later one.
fn version_with(subject: &Subject, path: &str, value: &str) -> Option<ApiVersion> {
    let holder = if Dialect::of(subject.named) == Dialect::Arm { subject.store.catalog()? } else { subject.release };
    let shapes = Shapes::gather(subject.store, holder, subject.named).ok()?;
    let plain = path::plain(path);
    let own = subject.shape().api_version();
    let lists_it = |member: Member| {
        let found = PathSearch::new(&[member.inputs()], &plain, Spelling::Any).found();
        let mut values =
            found.into_iter().flat_map(|found| found.properties).flat_map(|property| property.ty().enum_values());
        values.any(|listed| listed.value().to_string().eq_ignore_ascii_case(value))
    };
    let having = shapes.pulumi.iter().chain(&shapes.catalog).filter(|(_, known)| lists_it(known.member));
    let versions = having.map(|&(version, _)| version).filter(|&version| Some(version) != own);
    versions.min_by_key(|&version| (!version.is_stable(), Some(version) < own, version))
}
