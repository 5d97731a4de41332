//! `PATH` and `PATH=VALUE` as typed by a user, checked against the shape.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::{Selection, Subject, placeholder};
use crate::schema::tree::join_path;
use crate::schema::{Flags, Object, Property, Type};
use crate::timeline;

const MOST_LISTED: usize = 12;

impl Subject<'_> {
    /// A selection with all of `requests`, or an error that says why one cannot be in the snippet.
    ///
    /// A value is an enum's value, a variant's label, or plain text, a number or a boolean.
    pub fn select(&self, requests: &[String], all: bool) -> Result<Selection> {
        let mut selection = if all { Selection::all() } else { Selection::default() };
        let mut paths = Vec::new();
        for request in requests {
            let (typed, value) = split(request);
            let (path, properties) = self.input(typed)?;
            selection.tick(&path);
            if let Some(value) = value {
                choose(&mut selection, &path, &properties, value)?;
            }
            paths.push(path);
        }
        let draft = self.draft(&selection)?;
        for path in paths {
            let constant = draft.tree.root.find(&path).map(|(_, field)| field.property.constant());
            let agrees = match constant.flatten().zip(selection.value(&path)) {
                Some((constant, chosen)) => constant.to_string().eq_ignore_ascii_case(chosen),
                None => constant.is_some(),
            };
            ensure!(
                agrees,
                "{path} belongs to another variant of a union than the rest; ask for one variant at a time"
            );
        }
        Ok(selection)
    }

    /// The schema's spelling of a request's path.
    pub fn path_of(&self, request: &str) -> Result<String> {
        Ok(self.input(split(request).0)?.0)
    }

    /// A path of Azure's catalog may be typed as Pulumi spells it, or without its `properties`.
    fn input(&self, typed: &str) -> Result<(String, Vec<Property<'_>>)> {
        self.input_as_typed(typed).or_else(|error| {
            let respelled = timeline::respell(typed, self.named, self.shape()).filter(|_| !self.language.is_pulumi());
            self.input_as_typed(&respelled.ok_or(error)?)
        })
    }

    /// The schema's spelling of a path typed in any letter case, snake case included, and the properties there.
    fn input_as_typed(&self, typed: &str) -> Result<(String, Vec<Property<'_>>)> {
        let shape = self.shape();
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let (mut path, mut rest, mut types) = (String::new(), typed, vec![shape.inputs()]);
        loop {
            let objects = types.iter().flat_map(|ty| ty.objects()).unique_by(|object| object.ty().key());
            let mut here = objects.flat_map(Object::properties).collect_vec();
            here.retain(|property| !property.flags().contains(Flags::READ_ONLY));
            let head = |name: &str| rest.split('.').take(name.split('.').count()).join(".");
            let names = here.iter().map(|property| property.name()).unique();
            let matching = names.clone().filter(|name| plain(name) == plain(&head(name)));
            let Some(name) = matching.max_by_key(|name| (name.len(), **name == head(name))) else {
                let member = shape.token().short();
                ensure!(shape.outputs().find(typed).is_empty(), "{typed} is an output of {member}, not an input");
                let wanted = plain(rest.split('.').next().unwrap_or_default());
                let closeness = |name: &&str| (strsim::jaro_winkler(&plain(name), &wanted) * -1e6) as i64;
                let nearest =
                    names.sorted_by_cached_key(closeness).take(3).map(|name| join_path(&path, name)).join(", ");
                let hint = if nearest.is_empty() {
                    format!("{path} has no properties")
                } else {
                    format!("nearest: {nearest}")
                };
                let remarks = self.remarks.iter().map(|remark| format!("\n{remark}")).join("");
                bail!("{member} has no input {typed:?}; {hint}{remarks}");
            };
            path = join_path(&path, name);
            let taken = head(name).len();
            here.retain(|property| property.name() == name);
            match rest.get(taken + 1..) {
                Some(deeper) => (rest, types) = (deeper, here.iter().map(|property| property.ty()).collect()),
                None => return Ok((path, here)),
            }
        }
    }
}

fn split(request: &str) -> (&str, Option<&str>) {
    request.split_once('=').map_or((request, None), |(path, value)| (path, Some(value)))
}

fn choose(selection: &mut Selection, path: &str, properties: &[Property], value: &str) -> Result<()> {
    let variants = properties.iter().flat_map(|property| property.ty().variants()).collect_vec();
    let is_named = |name: &str| name.eq_ignore_ascii_case(value);
    if let Some(variant) = variants.iter().find(|it| is_named(&it.label()) || is_named(it.object.name())) {
        selection.choose_variant(path, &variant.label());
        return Ok(());
    }
    let takes_value = |property: &Property| match property.constant() {
        Some(constant) => is_named(&constant.to_string()),
        None => accepts(property.ty(), value),
    };
    if properties.iter().any(takes_value) {
        selection.choose_value(path, value);
        return Ok(());
    }
    let values = properties.iter().flat_map(|property| match property.constant() {
        Some(constant) => vec![constant.to_string()],
        None => property.ty().enum_values().iter().map(|it| it.value().to_string()).collect(),
    });
    let labels = variants.iter().filter(|_| variants.len() > 1).map(|variant| variant.label());
    let mut choices = values.chain(labels).unique().collect_vec();
    ensure!(!choices.is_empty(), "{path} is of type {}, so it cannot be {value:?}", properties[0].ty());
    let others = choices.len().saturating_sub(MOST_LISTED);
    if others > 0 {
        choices.sort_by_cached_key(|choice| strsim::levenshtein(&choice.to_lowercase(), &value.to_lowercase()));
        choices.splice(MOST_LISTED.., [format!("and {others} more that `azx show` lists")]);
    }
    bail!("{path} cannot be {value:?}; choose from {}", choices.join(", "))
}

fn accepts(ty: Type, value: &str) -> bool {
    let mut accepts = false;
    ty.for_each_leaf(&mut |leaf| accepts |= placeholder::parse(leaf, value).is_some());
    accepts
}
