//! One row of a snippet's tree: its value, and the edits that change it.

use anyhow::{Result, bail, ensure};
use foldhash::HashMap;
use itertools::Itertools;

use super::Sheet;
use super::sheet::is_placeholder;
use super::work::Edit;
use crate::schema::{Property, Shape, Type, Variant, tree};
use crate::snippet::value::{Node, Value};
use crate::snippet::{Declaration, Record, Request, Selection, Setting, path};

/// A list's item or a map's entry.
#[derive(Clone, PartialEq, derive_more::Display)]
pub enum Subscript {
    #[display("[{_0}]")]
    Index(usize),
    Key(String),
}

impl Subscript {
    pub(super) fn below(&self, collection: &str) -> String {
        match self {
            Self::Index(index) => path::item(collection, *index),
            Self::Key(key) => path::entry(collection, key),
        }
    }
}

/// A row on the way down a tree. An item or an entry has the node of its collection.
#[derive(Clone)]
pub struct TreeStep<'a> {
    pub node: tree::Node<'a>,
    pub subscript: Option<Subscript>,
}

impl TreeStep<'_> {
    /// Its path, given that of the row above.
    pub fn path(&self, parent: &str) -> String {
        match (&self.subscript, self.node) {
            (Some(subscript), _) => subscript.below(parent),
            (None, tree::Node::Property(property)) => path::child(parent, property.name()),
            (None, tree::Node::Variant(_)) => parent.to_owned(),
        }
    }

    pub fn label(&self) -> String {
        self.subscript.as_ref().map_or_else(|| self.node.label(), Subscript::to_string)
    }
}

/// What a snippet adds to the tree of its shape.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    pub(super) subscripts: HashMap<String, Vec<Subscript>>,
    pub(super) starter: Selection,
}

impl Layout {
    /// The items or entries of the collection at a path.
    pub fn subscripts(&self, path: &str) -> &[Subscript] {
        self.subscripts.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn is_in_starter(&self, path: &str) -> bool {
        self.starter.item_count(path) > 0
    }
}

/// How a row gets its value.
pub enum Entry<'a> {
    /// Text to begin from, in which `${…}` refers to something.
    Text(String),
    Code(String),
    /// There is only one thing to do, such as to flip a switch.
    Direct(Vec<Edit>),
    Choice {
        offers: Vec<Offer<'a>>,
        chosen: String,
        is_open: bool,
    },
    FirstItem,
    FirstKey,
    /// Its values are in the rows below it.
    Below,
}

/// An enum's value or a variant.
pub struct Offer<'a> {
    pub name: String,
    pub description: Option<&'a str>,
    pub edits: Vec<Edit>,
}

/// A property, a variant, an item or an entry, whether or not the snippet has it.
pub struct Input<'e, 'a> {
    pub path: String,
    pub is_included: bool,
    pub value: Option<&'e Node<'a>>,
    ty: Type<'a>,
    /// `None` at the top.
    step: Option<TreeStep<'a>>,
    /// The object whose properties are the rows below.
    record: Option<&'e Record<'a>>,
    /// What has to be done before the row can be set, such as to choose its variant.
    reach: Vec<Edit>,
    sheet: &'e Sheet<'a>,
    selection: &'e Selection,
}

impl<'e, 'a> Input<'e, 'a> {
    pub(super) fn top(sheet: &'e Sheet<'a>, declaration: &'e Declaration<'a>, selection: &'e Selection) -> Self {
        Self {
            path: String::new(),
            is_included: true,
            value: None,
            ty: declaration.subject.shape().inputs(),
            step: None,
            record: Some(&declaration.inputs),
            reach: Vec::new(),
            sheet,
            selection,
        }
    }

    pub(super) fn enter(mut self, step: &TreeStep<'a>) -> Self {
        self.reach = self.opened();
        let value = match (&step.subscript, step.node, self.value.map(|node| &node.value)) {
            (Some(Subscript::Index(index)), _, Some(Value::List(_, items))) => items.get(*index),
            (Some(Subscript::Key(key)), _, Some(Value::Map(_, entries))) => {
                entries.iter().find(|(own, _)| own == key).map(|(_, item)| item)
            }
            (Some(_), ..) => None,
            (None, tree::Node::Property(property), _) => {
                let mut fields = self.record.into_iter().flat_map(|record| &record.fields);
                fields.find(|field| field.name() == property.name()).map(|field| &field.node)
            }
            (None, tree::Node::Variant(variant), _) => {
                let reach = self.choosing(variant);
                let record = self.record.filter(|record| record.object == variant.object);
                let step = Some(step.clone());
                return Self { is_included: record.is_some(), value: None, record, reach, step, ..self };
            }
        };
        Self {
            path: step.path(&self.path),
            is_included: value.is_some(),
            value,
            ty: value.map_or(step.node.ty(), |node| node.declared),
            step: Some(step.clone()),
            record: value.and_then(|node| node.records().first().copied()),
            ..self
        }
    }

    /// `reach`, and the removal of a value that would hide anything set below it, such as an expression.
    fn opened(&self) -> Vec<Edit> {
        let hides = self.value.is_some_and(|node| match &node.value {
            Value::List(..) | Value::Map(..) => node.items().is_empty(),
            other => matches!(other, Value::Code(_)),
        });
        self.reach.iter().cloned().chain(hides.then(|| Edit::Remove(self.path.clone()))).collect()
    }

    /// What only the former variant has is removed, or a list would keep it in a second item.
    fn choosing(&self, variant: Variant) -> Vec<Edit> {
        let former = self.record.filter(|record| record.object != variant.object);
        let lost = former
            .into_iter()
            .flat_map(|record| &record.fields)
            .filter(|field| field.property.constant().is_some() || variant.object.property(field.name()).is_none());
        let removals = lost.map(|field| Edit::Remove(path::child(&self.path, field.name())));
        self.opened().into_iter().chain(removals).chain([Edit::Variant(self.path.clone(), variant.label())]).collect()
    }

    fn property(&self) -> Option<Property<'a>> {
        match self.step {
            Some(TreeStep { node: tree::Node::Property(property), subscript: None }) => Some(property),
            _ => None,
        }
    }

    fn is_variant(&self) -> bool {
        matches!(self.step, Some(TreeStep { node: tree::Node::Variant(_), .. }))
    }

    fn then(&self, edit: Edit) -> Vec<Edit> {
        self.reach.iter().cloned().chain([edit]).collect()
    }

    fn check_is_free(&self) -> Result<()> {
        let Some(property) = self.property() else { return Ok(()) };
        ensure!(!property.is_read_only(), "{} is read-only", property.name());
        match property.constant() {
            Some(constant) if self.is_included => bail!("{} is always {constant} here", property.name()),
            _ => Ok(()),
        }
    }

    pub fn tick(&self) -> Result<Vec<Edit>> {
        self.check_is_free()?;
        Ok(if self.is_variant() { self.reach.clone() } else { self.then(Edit::Tick(self.path.clone())) })
    }

    pub fn remove(&self) -> Result<Vec<Edit>> {
        ensure!(self.is_included, "{} is not in the snippet", self.path);
        ensure!(!self.path.is_empty(), "one of the variants has to stay");
        self.check_is_free()?;
        Ok(vec![Edit::Remove(self.path.clone())])
    }

    /// Removing such a row only takes its value away.
    pub fn is_required(&self) -> bool {
        self.property().is_some_and(Property::is_required)
    }

    pub fn entry(&self) -> Result<Entry<'a>> {
        self.check_is_free()?;
        let value = self.value.map(|node| &node.value);
        let has_items = self.value.is_some_and(|node| !node.items().is_empty());
        Ok(match (self.ty.shape(), value) {
            _ if self.is_variant() && self.is_included => Entry::Below,
            _ if self.is_variant() => Entry::Direct(self.reach.clone()),
            (_, Some(Value::Code(code))) => Entry::Code(code.clone()),
            (Shape::Array(_), _) if !has_items => Entry::FirstItem,
            (Shape::Map(_), _) if self.selection.keys(&self.path).is_empty() => Entry::FirstKey,
            (Shape::Array(_) | Shape::Map(_) | Shape::Object(_), _) => Entry::Below,
            (Shape::Any, _) if has_items && self.selection.setting(&self.path).is_none() => Entry::Below,
            (Shape::Boolean, _) => {
                let flipped = !matches!(value, Some(Value::Boolean(true)));
                Entry::Direct(self.then(Edit::Set(self.path.clone(), Setting::Text(flipped.to_string()))))
            }
            _ => self.choice().unwrap_or_else(|| Entry::Text(self.text())),
        })
    }

    fn choice(&self) -> Option<Entry<'a>> {
        let values = self.ty.enum_values().into_iter().map(|value| {
            let name = value.value().to_string();
            let edits = self.then(Edit::Set(self.path.clone(), Setting::Text(name.clone())));
            Offer { name, description: value.description(), edits }
        });
        let variants = self.ty.variants();
        let is_chosen = |variant: &&Variant| self.record.is_some_and(|own| own.object == variant.object);
        let chosen = variants.iter().find(is_chosen).map_or_else(|| self.text(), Variant::label);
        let variants = variants.into_iter().map(|variant| Offer {
            name: variant.label(),
            description: variant.object.description(),
            edits: self.choosing(variant),
        });
        let offers = values.chain(variants).collect_vec();
        let is_open = self.ty.enums().iter().any(|enumeration| enumeration.is_open())
            || self.ty.has_leaf(|leaf| matches!(leaf, Shape::String));
        (!offers.is_empty()).then_some(Entry::Choice { offers, chosen, is_open })
    }

    /// The value as it would be typed. A placeholder has none.
    fn text(&self) -> String {
        let Some(node) = self.value.filter(|node| !is_placeholder(node)) else { return String::new() };
        match (&node.value, self.selection.value(&self.path)) {
            (Value::Dynamic(_) | Value::Template(_), _) => self.sheet.summary(node, usize::MAX),
            (Value::List(..) | Value::Map(..), Some(json)) => json.replace("${", "$${"),
            _ => self.sheet.summary(node, usize::MAX).replace("${", "$${"),
        }
    }

    /// The expression to begin from.
    pub fn code(&self) -> Result<String> {
        ensure!(!self.path.is_empty(), "select a property first");
        self.check_is_free()?;
        Ok(if let Some(Value::Code(code)) = self.value.map(|node| &node.value) { code.clone() } else { String::new() })
    }

    /// Sets text that may have `${…}` parts. On an object that stands for a resource, it is the ID.
    pub fn set_text(&self, typed: &str) -> Result<Vec<Edit>> {
        let setting = setting_of("@=", typed)?;
        let has_id = matches!(self.ty.objects()[..], [object] if object.property("id").is_some());
        if has_id && matches!(setting, Setting::Template(_)) {
            let id = Edit::Set(path::child(&self.path, "id"), setting);
            return Ok(self.opened().into_iter().chain([id]).collect());
        }
        Ok(self.then(Edit::Set(self.path.clone(), setting)))
    }

    /// No code at all takes the expression away.
    pub fn set_code(&self, typed: &str) -> Result<Vec<Edit>> {
        if typed.trim().is_empty() {
            return Ok(if self.code()?.is_empty() { Vec::new() } else { self.opened() });
        }
        Ok(self.then(Edit::Set(self.path.clone(), setting_of(":=", typed)?)))
    }

    pub fn is_list(&self) -> bool {
        let has_items = matches!(self.value.map(|node| &node.value), Some(Value::List(..)));
        !self.is_variant() && (has_items || matches!(self.ty.shape(), Shape::Array(_))) && !self.is_json()
    }

    pub fn is_map(&self) -> bool {
        !self.is_variant()
            && matches!(self.ty.shape(), Shape::Map(_) | Shape::Any)
            && !self.is_list()
            && !self.is_json()
    }

    fn is_json(&self) -> bool {
        matches!(self.ty.shape(), Shape::Any) && self.selection.setting(&self.path).is_some()
    }

    /// Adds an item at the end of a list.
    pub fn add_item(&self) -> Result<(Vec<Edit>, Subscript)> {
        self.check_is_free()?;
        let count = self.value.map_or(0, |node| node.items().len());
        // The first item may be there only because the list is.
        let ticks = [0, count].into_iter().dedup().map(|index| Edit::Tick(path::item(&self.path, index)));
        Ok((self.opened().into_iter().chain(ticks).collect(), Subscript::Index(count)))
    }

    pub fn add_key(&self, key: &str) -> Result<(Vec<Edit>, Subscript)> {
        self.check_is_free()?;
        ensure!(!key.is_empty(), "a key cannot be empty");
        let tick = Edit::Tick(path::entry(&self.path, key));
        Ok((self.opened().into_iter().chain([tick]).collect(), Subscript::Key(key.to_owned())))
    }
}

/// As a request reads what follows this operator.
fn setting_of(operator: &str, typed: &str) -> Result<Setting> {
    let setting = Request::parse(&format!("value{operator}{typed}"))?.setting;
    Ok(setting.expect("a request with an operator has a setting"))
}
