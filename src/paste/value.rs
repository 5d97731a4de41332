//! What became of an enum's value.

use anyhow::Result;
use itertools::Itertools;

use super::inquiry::Inquiry;
use super::name::renaming;
use super::reference::Reference;
use super::types::{Place, places_of_type};
use super::{Finding, Subject, Verdict};
use crate::schema::text::fold_name;
use crate::schema::{Enum, EnumValue, Member, PathSearch, Shape, Spelling};
use crate::sdk::{Language, text_of};
use crate::store::Release;
use crate::timeline::Timeline;

impl<'a> Inquiry<'a> {
    /// `typed` is the value itself, or some SDK's constant for it.
    pub fn value(self, place: &Place<'a>, enumeration: Enum<'a>, typed: &str) -> Result<Vec<Finding>> {
        let Place { member, side, ref path, .. } = *place;
        let letters = fold_name(typed);
        // A constant starts with its enum's name in Go, and wherever the value starts with a digit.
        let spellings = [&*letters, letters.strip_prefix(&fold_name(enumeration.name())).unwrap_or(&letters)];
        let is_meant = |value: &EnumValue| {
            let text = text_of(value.value());
            let mut names = [Some(&*text), value.name(), value.python_name()].into_iter().flatten();
            names.any(|name| spellings.contains(&&*fold_name(name)))
        };
        let in_shape = |shape: Member<'a>| {
            let found = PathSearch::new(&[shape.side(side)], path, Spelling::Any).found()?;
            found.properties.iter().flat_map(|property| property.ty().enum_values()).find(is_meant)
        };
        let about = |value: EnumValue| Subject::Value {
            token: member.token(),
            path: path.to_string(),
            value: value.value().to_string(),
        };
        let timeline = Timeline::new(self.store, self.release, member)?;
        let in_release =
            |release: &Release| in_shape(timeline.releases.iter().find(|point| point.release == release)?.member?);
        let has = |release| in_release(release).is_some();
        if let Some(value) = enumeration.values().find(is_meant) {
            let constant = self.sdk(member, None).and_then(|sdk| sdk.enum_constant(enumeration, value));
            let verdict = match constant.filter(|constant| constant != typed) {
                Some(spelling) => Verdict::Spelled { spelling },
                None => Verdict::Exists { since: self.since(has) },
            };
            let mut finding = Finding::new(about(value), verdict).setting(member, side, path);
            finding.input_to_write.iter_mut().for_each(|(_, input)| *input += &format!("={}", text_of(value.value())));
            return Ok(vec![finding.of_value(value, enumeration)]);
        }
        let transition =
            self.transition(has).and_then(|transition| Some((transition, in_release(transition.holder())?)));
        let mut findings = Vec::from_iter(
            transition.map(|(transition, value)| Finding::new(about(value), renaming(transition, Vec::new()))),
        );
        let at_version = |at: usize| in_shape(timeline.versions[at].shape.ok()?.member);
        let in_other_version = (0..timeline.versions.len()).find_map(at_version);
        if let Some(value) = in_other_version {
            findings.extend(self.needed_version(&timeline, about(value), |at| at_version(at).is_some())?);
        }
        if findings.is_empty() {
            let values = enumeration.values().map(|value| value.value().to_string()).collect();
            let verdict = Verdict::UnknownValue { values, is_open: enumeration.is_open() };
            findings.push(Finding::new(place.subject(), verdict));
        }
        let findings = findings.into_iter().map(|finding| finding.leading_to_path(member, side, path));
        Ok(match transition.map(|(_, value)| value).or(in_other_version) {
            Some(value) => findings.map(|finding| finding.of_value(value, enumeration)).collect(),
            None => findings.collect(),
        })
    }

    /// Go joins an enum's name and its value's, as in `storage.SkuName_Premium_LRS`. The longest enum counts.
    pub fn go_constant(self, reference: &Reference) -> Result<Option<Vec<Finding>>> {
        let is_go = self.reading.language == Some(Language::Go) && reference.namespace.is_some();
        let Some(constant) = reference.name.as_deref().filter(|_| is_go) else { return Ok(None) };
        let ends = constant.rmatch_indices(|letter: char| !letter.is_lowercase()).map(|(end, _)| end).collect_vec();
        for end in ends.into_iter().filter(|&end| end > 0) {
            let start = Reference { name: Some(constant[..end].to_owned()), ..reference.clone() };
            if let Some(place) = places_of_type(self.release, &start)?.first()
                && let Some(Shape::Enum(enumeration)) = place.shape
            {
                return self.value(place, enumeration, constant).map(Some);
            }
        }
        Ok(None)
    }
}
