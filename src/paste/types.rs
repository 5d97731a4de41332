//! What became of an object type or an enum, which is known by its place in a member.

use anyhow::Result;
use itertools::Itertools;

use super::forms::Form;
use super::inquiry::{Inquiry, Transition, namespace_in, rarity};
use super::name::{MOST_CANDIDATES, ambiguity, renaming};
use super::part::takes;
use super::reference::{Origin, Reference};
use super::{Finding, Subject, TextKind, Verdict};
use crate::schema::text::{self, fold_name};
use crate::schema::{Member, PropertyPath, Shape, Side, Token, tree};
use crate::sdk::words::noun_of;
use crate::sdk::{self, Language};
use crate::search::Searcher;
use crate::store::Release;

/// A place in a member: one of its sides, or a property that has some type.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub member: Member<'a>,
    pub side: Side,
    pub path: PropertyPath,
    /// The object or enum at a path that is not empty.
    pub shape: Option<Shape<'a>>,
}

impl<'a> Inquiry<'a> {
    /// A type that this release has at these places.
    pub fn present_type(self, reference: &Reference, places: &[Place<'a>]) -> Result<Vec<Finding>> {
        let mut findings = Vec::from_iter(ambiguity(places.len()));
        for place in places.iter().take(MOST_CANDIDATES) {
            let Place { member, side, ref path, .. } = *place;
            let in_error = self.reading.kind == TextKind::Error;
            let import = self.type_import(place).filter(|_| in_error && reference.version.is_none());
            let finding = match member.side(side).resolve(path) {
                // A compiler names an input's type where the value has another.
                Ok(found) if self.reading.kind == TextKind::Other && side == Side::Input => {
                    Finding::new(place.about(side, path), takes(&found))
                }
                _ => Finding::new(place.subject(), Verdict::Exists { since: None }).writing(import),
            };
            findings.push(finding.leading_to_path(member, side, path));
            findings.extend(reference.version.map(|version| self.at_version(member, version)).transpose()?);
        }
        Ok(findings)
    }

    /// A value of the wrong type. `types` are the one that was expected and the one that was given.
    pub fn mismatch(self, types: &[Reference]) -> Result<Vec<Finding>> {
        for reference in types {
            let mut places = self.owners(reference, Form::WrongType)?;
            places.retain(|place| place.shape.is_some());
            if places.is_empty() {
                continue;
            }
            let mut findings = Vec::from_iter(ambiguity(places.len()));
            for place @ &Place { member, ref path, .. } in places.iter().take(MOST_CANDIDATES) {
                let found = member.side(place.side).resolve(path)?;
                let finding = Finding::new(place.about(place.side, path), takes(&found));
                findings.push(finding.setting(member, place.side, path));
            }
            return Ok(findings);
        }
        self.name(&types[0])
    }

    /// TypeScript, C# and Java keep types apart from the module's resources.
    fn type_import(self, place: &Place<'a>) -> Option<String> {
        let sdk = self.sdk(place.member, None)?;
        let (path, alias) = (sdk.import_path(&sdk.module), sdk.alias(&sdk.module));
        let is_enum = matches!(place.shape, Some(Shape::Enum(_)));
        let side = place.side;
        Some(match sdk.language {
            Language::Java if is_enum => format!("import {path}.enums.*;"),
            Language::Java => format!("import {path}.{side}s.*;"),
            Language::CSharp if !is_enum && side == Side::Input => format!("using {path}.Inputs;"),
            Language::CSharp if !is_enum => format!("using {path}.Outputs;"),
            Language::TypeScript if !is_enum => {
                format!("import type {{ {alias} as {alias}Types }} from \"@pulumi/azure-native/types/{side}\";")
            }
            _ => return self.import(place.member, None),
        })
    }

    /// What the text's language calls the type at a place.
    fn sdk_type_name(self, member: Member<'a>, side: Side, shape: Shape<'a>) -> String {
        match (self.sdk(member, None), shape) {
            (Some(sdk), Shape::Enum(enumeration)) => sdk.enum_type(enumeration),
            (Some(sdk), Shape::Object(object)) if side == Side::Input && sdk.language == Language::Go => {
                sdk.input_type(object) + "Args"
            }
            (Some(sdk), Shape::Object(object)) if side == Side::Input => sdk.input_type(object),
            _ => type_name(shape).to_owned(),
        }
    }

    /// Pulumi's own examples long wrote an input's type with its output's name, as in `SkuResponseArgs`.
    fn input_for_response(self, reference: &Reference) -> Result<Option<Finding>> {
        let Some(stem) = reference.name.as_ref().and_then(|name| name.strip_suffix("ResponseArgs")) else {
            return Ok(None);
        };
        let input = Reference { name: Some(format!("{stem}Args")), ..reference.clone() };
        let places = places_of_type(self.release, &input)?;
        let Some(place @ &Place { member, side, shape: Some(shape), .. }) = places.first() else { return Ok(None) };
        let verdict = Verdict::Spelled { spelling: self.sdk_type_name(member, side, shape) };
        Ok(Some(Finding::new(place.subject(), verdict).leading_to_path(member, side, &place.path)))
    }

    /// A name that is no member or type here: one of another release, a Go constant, or a mistake.
    pub fn absent_name(self, reference: &Reference, nearest: &[Token]) -> Result<Vec<Finding>> {
        if let Some(finding) = self.input_for_response(reference)? {
            return Ok(vec![finding]);
        }
        let constant = self.go_constant(reference)?;
        let is_known = |found: &Vec<Finding>| !matches!(found[0].verdict, Verdict::UnknownValue { .. });
        if let Some(found) = constant.clone().filter(is_known) {
            return Ok(found);
        }
        if let Some(found) = self.in_other_release(reference)? {
            return Ok(found);
        }
        if let Some(found) = constant {
            return Ok(found);
        }
        let namespace = reference.namespace.as_deref().and_then(|typed| self.known_namespace(typed));
        if let Some(gone) = namespace.filter(|namespace| namespace_in(self.release, namespace).is_none()) {
            return self.module(&reference.module(), gone);
        }
        let about = namespace.map_or(Subject::Package, |name| Subject::Module { name: name.to_owned() });
        // The name may be right, and only its module wrong.
        if reference.origin != Origin::Bare || namespace.is_some() {
            let bare = Reference { namespace: None, ..reference.clone() };
            let members = self.members_named(&bare)?;
            if !members.is_empty() {
                return Ok(self.in_other_module(about, members));
            }
        }
        let nearest = &nearest[..nearest.len().min(MOST_CANDIDATES)];
        let members: Vec<_> = nearest.iter().filter_map(|token| self.release.member(token).ok()?).collect();
        let verdict = Verdict::Unknown { nearest: nearest.iter().map(Token::short).collect() };
        Ok(vec![Finding::new(about, verdict).leading_to(members)])
    }

    /// An SDK's name for a member or a type of another release. Most releases are ruled out by its letters alone.
    fn in_other_release(self, reference: &Reference) -> Result<Option<Vec<Finding>>> {
        let (Some(namespace), Some(name)) = (&reference.namespace, &reference.name) else { return Ok(None) };
        let letters = fold_name(name);
        let mut graphs_without = Vec::new();
        for holder in self.releases_to_try(namespace) {
            let members = holder.members(namespace)?;
            if members.iter().any(|member| text::holds(&letters, noun_of(member.name())))
                && !Searcher::new(self.store, holder).members_named(&reference.spelling())?.is_empty()
            {
                return self.absent_member(reference, holder).map(Some);
            }
            let graph = members.first().map(|member| std::ptr::from_ref(member.graph()));
            // The releases of one graph share their names, except that the newest has fewer. So two settle it.
            if graphs_without.iter().filter(|&&other| other == graph).count() == 2 {
                continue;
            }
            if !sdk::may_declare(holder, namespace, name)? {
                graphs_without.push(graph);
            } else if let Some(place) = places_of_type(holder, reference)?.first() {
                return Ok(Some(vec![self.absent_type(reference, holder, place)?]));
            }
        }
        Ok(None)
    }

    /// The other releases in which the name's namespace differs. The last of each major version is first,
    /// since most names that fail are from there. Without a namespace, a look into each would take seconds.
    fn releases_to_try(self, namespace: &str) -> Vec<&'a Release> {
        let majors = self.store.releases().chunk_by(|a, b| a.major() == b.major()).rev().filter_map(<[_]>::last);
        let (earlier, later) = self.around();
        let all = [self.release].into_iter().chain(majors).chain(later).chain(earlier.iter().rev());
        let distinct = all.unique_by(|release| release.members(namespace).unwrap_or_default()).skip(1);
        distinct.filter(|release| namespace_in(release, namespace).is_some()).collect()
    }

    /// A type has no aliases, so it is followed by its place in a member.
    fn absent_type(self, reference: &Reference, holder: &'a Release, place: &Place<'a>) -> Result<Finding> {
        let lacks = |release: &Release| places_of_type(release, reference).is_ok_and(|places| places.is_empty());
        let (earlier, later) = self.around();
        // Between the holder and this release, bisection finds the transition.
        let transition = match earlier.iter().position(|release| release == holder) {
            Some(start) => {
                let end = start + earlier[start..].partition_point(|release| !lacks(release));
                Transition::Gone { last: holder, first_without: earlier.get(end).unwrap_or(self.release) }
            }
            None => {
                let up_to_holder = &later[..later.iter().position(|release| release == holder).unwrap_or(0)];
                Transition::Comes(later.get(up_to_holder.partition_point(lacks)).unwrap_or(holder))
            }
        };
        let user = self.counterparts(holder, &[place.member])?.first().copied();
        let properties = user.map(|user| user.side(place.side).find(&place.path)).unwrap_or_default();
        let shapes = properties.iter().flat_map(|property| match place.shape {
            Some(Shape::Enum(_)) => property.ty().enums().into_iter().map(Shape::Enum).collect_vec(),
            _ => property.ty().objects().into_iter().map(Shape::Object).collect(),
        });
        // Of a union's variants, only one of the same name is surely this type.
        let mut shapes = shapes.unique_by(|&shape| type_name(shape)).collect_vec();
        if shapes.len() > 1 {
            shapes.retain(|&shape| Some(type_name(shape)) == place.shape.map(type_name));
        }
        let (Some(user), Some(&shape)) = (user, shapes.first()) else {
            return Ok(Finding::new(place.subject(), renaming(transition, Vec::new())));
        };
        let name = self.sdk_type_name(user, place.side, shape);
        let finding = Finding::new(place.subject(), renaming(transition, vec![format!("{}.{name}", user.namespace())]));
        let import = self.import(user, None).filter(|_| user.namespace() != place.member.namespace());
        Ok(finding.writing(import).leading_to_path(user, place.side, &place.path))
    }
}

impl Place<'_> {
    pub fn subject(&self) -> Subject {
        let name = self.shape.map(type_name).unwrap_or_default().to_owned();
        Subject::Type { namespace: self.member.namespace().to_owned(), name }
    }
}

fn type_name(shape: Shape<'_>) -> &str {
    match shape {
        Shape::Enum(enumeration) => enumeration.name(),
        Shape::Object(object) => object.name(),
        _ => "",
    }
}

/// In each namespace that has a type of this name, its place in its commonest user.
pub(super) fn places_of_type<'r>(release: &'r Release, reference: &Reference) -> Result<Vec<Place<'r>>> {
    if reference.namespace.as_ref().is_some_and(|namespace| namespace_in(release, namespace).is_none()) {
        return Ok(Vec::new());
    }
    let uses = sdk::types_named(release, &reference.spelling())?.into_iter();
    let lacks_version = |member: &Member| reference.version.is_some_and(|own| !member.offers(own));
    let uses = uses.sorted_by_cached_key(|(member, _)| (lacks_version(member), rarity(release, *member)));
    let uses = uses.unique_by(|(member, _)| member.namespace());
    let place = |(member, shape): (Member<'r>, Shape<'r>)| {
        let is_wanted = |leaf| match (leaf, shape) {
            (Shape::Object(a), Shape::Object(b)) => a == b,
            (Shape::Enum(a), Shape::Enum(b)) => a.name() == b.name(),
            _ => false,
        };
        Side::BOTH.into_iter().find_map(|side| {
            let path = tree::reachable(&[member.side(side)], 1).into_iter().find_map(|(path, object)| {
                Some(path.child(object.properties().find(|property| property.ty().has_leaf(is_wanted))?.name()))
            })?;
            Some(Place { member, side, path, shape: Some(shape) })
        })
    };
    Ok(uses.filter_map(place).collect())
}
