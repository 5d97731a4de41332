//! The outputs that a program reads.

use std::collections::hash_map::Entry;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::fate::Owner;
use super::hints::{Doubt, sole_slip};
use super::notes::{Notes, finding};
use super::successors::{Successors, Typed};
use super::values::{input_named, item_type, without_lists};
use super::walk::spell_path;
use super::{Across, Correction, Program, Safety, SourceFinding};
use crate::check::inputs::respelled;
use crate::check::{Advice, Finding};
use crate::diff::{self, Change, Rule};
use crate::schema::text::{is_same_name, nearest};
use crate::schema::{Kind, Object, Property, PropertyPath, Shape, Side, Type};
use crate::sdk::{Language, SdkNames, is_go_conversion};
use crate::source::Word;

/// What Pulumi's outputs, futures and optionals, and the languages' own objects and lists, have. Letter case aside.
const OWN_WORDS: &str = "all any append apply applyt applytwithcontext applyvalue asplaintext assecret at catch \
                         concat configureawait constructor contains continuewith copy count elem elementtype entries \
                         equals every extend filter finally find first firstordefault flatmap foreach future get \
                         getawaiter getclass getid getprovider gettype hashcode hasownproperty ifpresent includes index \
                         isempty isknown ispresent issecret items join keys last length map mapindex orelse \
                         orelseget orelsethrow pop push reduce resources result select single size slice some sort \
                         stream then thenapply tostring value valueof values where";
/// Every resource has these.
const RESOURCE_WORDS: &str = "getresourcename getresourcetype id pulumichildresources pulumiresourcename \
                              pulumiresourcetype urn";

/// The last attribute of a chain, with the place that it is read from.
struct Attribute<'r, 'a> {
    typed: &'r Typed<'a>,
    owners: Across<&'r Owner<'a>>,
    word: &'r Word,
    /// The types that it is read from.
    types: Across<Type<'a>>,
    /// The way there in the wire's names, and as it is written.
    path: PropertyPath,
    spelling: String,
}

impl<'p, 'a> Program<'p, 'a> {
    pub fn check_reads(&self, successors: &mut Successors<'_, 'p, 'a>, notes: &mut Notes<'a>) -> Result<()> {
        let mut by_site = HashMap::default();
        for read in &self.uses.reads {
            let typed = match by_site.entry(read.of) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(successors.types_at(&self.sites[read.of.0], notes)?),
            };
            let Some(typed) = typed else {
                // The place may read from this or from something known, as a condition decides.
                read.path.iter().for_each(|word| notes.take(word.at));
                continue;
            };
            let Some(attribute) = last_attribute(typed, &read.path) else { continue };
            let found =
                attribute.types.zip(attribute.owners).and_then(|(ty, owner)| named(&owner.sdk, ty, attribute.word));
            match (found.old, found.new, attribute.types.new) {
                (None, None, _) => notes.doubts.extend(self.unknown_output(&attribute)),
                (Some(before), None, Some(new)) => {
                    notes.take(attribute.word.at);
                    notes.findings.extend(self.lost_output(&attribute, before, new));
                }
                _ => {
                    notes.keep(attribute.word.at);
                    notes
                        .findings
                        .extend(found.both().into_iter().flat_map(|(old, new)| self.retyped(&attribute, old.1, new.1)));
                }
            }
        }
        Ok(())
    }

    fn about(&self, attribute: &Attribute, finding: Finding) -> SourceFinding {
        let subject = self.subject(attribute.word.at, &attribute.typed.fate, None);
        SourceFinding::new(subject, finding, attribute.spelling.clone() + &attribute.word.text)
    }

    /// A chain may end in something of the language, or in an attribute that the program adds.
    fn unknown_output(&self, attribute: &Attribute<'_, 'a>) -> Option<Doubt<'a>> {
        let (ty, owner) = attribute.types.zip(attribute.owners).latest()?;
        let word = &*attribute.word.text;
        let is_at_top = attribute.spelling.is_empty() && ty.objects().iter().all(|object| object.name().is_empty());
        let is_of_resource = is_at_top && owner.sdk.member.kind() == Kind::Resource;
        let is_conversion = self.language() == Language::Go && is_go_conversion(word);
        let own_words = OWN_WORDS.split(' ').chain(RESOURCE_WORDS.split(' ').filter(|_| is_of_resource));
        if attribute.typed.side == Side::Input
            || !matches!(without_lists(ty).shape(), Shape::Object(_) | Shape::Union(_))
            || ty.has_leaf(|leaf| !matches!(leaf, Shape::Object(_)))
            || word.starts_with('_')
            || is_conversion
            || own_words.into_iter().any(|own| is_same_name(own, word))
        {
            return None;
        }
        let holders = ty.objects().into_iter();
        let spellings = holders.flat_map(|holder| holder.properties().map(move |own| owner.sdk.property(holder, own)));
        let near = nearest(word, spellings.unique(), |spelling| spelling.as_str());
        let slip = sole_slip(word, &near);
        let finding = finding(Rule::UnknownOutput, Some(Side::Output), attribute.path.child(word));
        let mut found = self.about(attribute, finding.advising((!near.is_empty()).then_some(Advice::DidYouMean(near))));
        // Lists have more methods than any table, and C# and Java let a library add to anything. After a bracket,
        // the value has come through a cast, a lookup or a call, and may be something else too.
        let before = &self.files[attribute.word.at.file.0].text[..attribute.word.at.start];
        let is_indirect = before.trim_end_matches(['.', '?', '!']).ends_with([')', ']']);
        let is_open =
            matches!(ty.shape(), Shape::Array(_)) || matches!(self.language(), Language::CSharp | Language::Java);
        found.finding.change.breaking = !is_open && !is_indirect;
        found.new_spelling.clone_from(&slip);
        let corrections = Vec::from_iter(slip.map(|slip| Correction::Respell(attribute.word.at, slip)));
        let mut doubt = Doubt::new(found.fixed(Some(Safety::Unsafe), corrections), owner);
        doubt.is_refused = false;
        doubt.needs_evidence = matches!(ty.shape(), Shape::Array(_));
        doubt.may_break = owner.is_sure;
        Some(doubt)
    }

    fn lost_output(
        &self,
        attribute: &Attribute<'_, 'a>,
        (holder, before): (Object<'a>, Property<'a>),
        new: Type<'a>,
    ) -> Option<SourceFinding> {
        let (side, (old_owner, owner)) = (attribute.typed.side, attribute.owners.both()?);
        // A type that became something else is reported where it is read itself.
        let holders = Some(new.objects()).filter(|holders| !holders.is_empty())?;
        let removal = diff::properties((old_owner.sdk.member, Some(before)), (owner.sdk.member, None), side).pop()?;
        let mut change = Change { path: attribute.path.child(before.name()), ..removal };
        let after = holders.iter().find_map(|&new| Some((new, respelled(before, holder, new)?)));
        if after.is_none() {
            change.guess_successor(old_owner.sdk.member, owner.sdk.member);
        }
        let guess = change.likely_successor.clone();
        let sibling = guess.as_deref().and_then(|path| {
            let name = path.names().next_back().filter(|name| *path == attribute.path.child(name))?;
            holders.iter().find_map(|&new| Some((new, new.property(name)?)))
        });
        let word = after.or(sibling).map(|(new, after)| owner.sdk.property(new, after));
        let moved = Some(owner.sdk.member.token()).filter(|token| *token != attribute.typed.fate.token);
        let advice = word.clone().filter(|_| after.is_some()).map(Advice::Respelled);
        let mut found = self.about(attribute, Finding::new(change, moved).advising(advice));
        found.new_spelling = match &word {
            Some(word) => Some(attribute.spelling.clone() + word),
            None => guess.map(|path| spell_path(&owner.sdk, side, &path)),
        };
        let safety = if after.is_some() { Safety::Safe } else { Safety::Unsafe };
        let corrections = Vec::from_iter(word.map(|word| Correction::Respell(attribute.word.at, word)));
        Some(found.fixed(attribute.typed.fate.limit(safety), corrections))
    }

    /// An output that may now be missing, or be more, breaks only some of its uses, so that is a note.
    fn retyped(&self, attribute: &Attribute<'_, 'a>, before: Property<'a>, after: Property<'a>) -> Vec<SourceFinding> {
        let form = |property: Property| {
            let forms = std::iter::successors(Some(property.ty()), |ty| item_type(*ty));
            (property.is_required(), forms.map(|ty| <&str>::from(ty.shape())).collect_vec())
        };
        let Some((old, new)) = attribute.owners.map(|owner| owner.sdk.member).both() else { return Vec::new() };
        if attribute.typed.side == Side::Input || form(before) == form(after) {
            return Vec::new();
        }
        let changes = diff::properties((old, Some(before)), (new, Some(after)), Side::Output).into_iter();
        let own = changes.filter(|change| change.path.is_empty() && change.breaks_shape()).map(|change| {
            let breaking = change.rule == Rule::TypeReplaced;
            Change { path: attribute.path.child(before.name()), breaking, ..change }
        });
        own.map(|change| self.about(attribute, Finding::new(change, None))).collect()
    }
}

/// `None` if the chain leaves the schema before its last attribute, or ends in a map's key.
fn last_attribute<'r, 'a>(typed: &'r Typed<'a>, words: &'r [Word]) -> Option<Attribute<'r, 'a>> {
    let owners = typed.way()?.owners;
    let (word, before) = words.split_last()?;
    let types = typed.types.zip(owners).map(|(ty, _)| ty);
    let path = typed.trail.iter().map(|property| property.name()).collect();
    let mut attribute = Attribute { typed, owners, word, types, path, spelling: String::new() };
    for word in before {
        let places = attribute.types.zip(owners);
        let mut found = places.and_then(|(ty, owner)| named(&owner.sdk, ty, word));
        if let (Some((holder, old)), None, Some(new)) = (found.old, found.new, attribute.types.new) {
            found.new = new.objects().into_iter().find_map(|new| Some((new, respelled(old, holder, new)?)));
        }
        if let Some((_, property)) = found.latest() {
            attribute.path = attribute.path.child(property.name());
            attribute.spelling = format!("{}{}.", attribute.spelling, word.text);
            attribute.types = found.map(|(_, property)| property.ty());
        } else {
            let item = |ty: Type<'a>| if let Shape::Map(item) = without_lists(ty).shape() { Some(item) } else { None };
            attribute.types = attribute.types.and_then(item);
        }
    }
    attribute.types.latest().map(|_| attribute)
}

/// Python's output types are dictionaries too, with the wire's names.
fn named<'a>(sdk: &SdkNames<'a>, ty: Type<'a>, word: &Word) -> Option<(Object<'a>, Property<'a>)> {
    ty.objects().into_iter().find_map(|holder| Some((holder, input_named(sdk, holder, &word.text)?)))
}
