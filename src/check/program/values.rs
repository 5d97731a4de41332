//! What a value of the source may be, and how well it fits a type.

use itertools::Itertools;

use super::Program;
use crate::check::value::RedactedValue;
use crate::schema::{self, Flags, Property, Shape, Type, Variant};
use crate::sdk::{Language, Meaning, SdkNames};
use crate::source::{Object, Value, ValueKind};

/// Python's constructors and functions have these parameters besides the inputs.
pub const PYTHON_OWN_KEYWORDS: [&str; 4] = ["__props__", "args", "opts", "resource_name"];

/// The variant of a union that an object is.
pub enum Choice<'a> {
    /// Its type or its tag says so.
    Stated(Variant<'a>),
    /// The only one.
    Sole(Variant<'a>),
    /// It has the most of the object's keys.
    Likeliest(Variant<'a>),
    /// The tag has this value, which no variant has.
    UnknownTag(Property<'a>, Value),
}

/// Each thing that a value may be, `Null` aside.
pub fn choices(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    let all = if let ValueKind::OneOf(choices) = &value.kind { choices } else { std::slice::from_ref(value) };
    all.iter().filter(|choice| !matches!(choice.kind, ValueKind::Null))
}

pub fn objects_among(value: &Value) -> impl Iterator<Item = &Object> + Clone {
    choices(value)
        .filter_map(|choice| if let ValueKind::Object(object) = &choice.kind { Some(&**object) } else { None })
}

/// A Python dictionary may have the wire's names too.
pub fn input_named<'a>(sdk: &SdkNames<'a>, holder: schema::Object<'a>, key: &str) -> Option<Property<'a>> {
    let is_dictionary = sdk.language == Language::Python && !holder.name().is_empty();
    sdk.property_named(holder, key).or_else(|| holder.property(key).filter(|_| is_dictionary))
}

/// Whether it is up to the program to set it.
pub fn must_be_set(input: Property) -> bool {
    let is_known = !input.flags().intersects(Flags::DEFAULT_UNKNOWN | Flags::REQUIRED_UNKNOWN);
    input.is_required() && input.value().is_none() && is_known
}

/// How many of a call's inputs a member lacks, and how many that it needs are not set.
pub fn misfit(inputs: &Value, sdk: &SdkNames) -> usize {
    let pairs = objects_among(inputs).cartesian_product(sdk.member.inputs().objects());
    pairs.map(|(object, ty)| misfit_of(object, ty, sdk)).sum()
}

fn misfit_of<'a>(object: &Object, ty: schema::Object<'a>, sdk: &SdkNames<'a>) -> usize {
    let known = object.fields.iter().filter_map(|field| input_named(sdk, ty, &field.key.text)).collect_vec();
    let missing =
        ty.properties().filter(|&input| object.gap.is_none() && must_be_set(input) && !known.contains(&input));
    object.fields.len() - known.len() + missing.count()
}

/// The type of a list's items. Java and C# also take an item for a list of one.
pub fn item_type(ty: Type) -> Option<Type> {
    match ty.shape() {
        Shape::Array(item) => Some(item),
        Shape::Union(union) => union.choices().find_map(item_type),
        _ => None,
    }
}

pub fn without_lists(mut ty: Type) -> Type {
    while let Shape::Array(item) = ty.shape() {
        ty = item;
    }
    ty
}

/// Whether an object's keys are up to the program.
pub fn has_free_keys(ty: Type) -> bool {
    match ty.shape() {
        Shape::Object(_) => false,
        Shape::Union(union) => {
            union.choices().map(Type::shape).any(|choice| matches!(choice, Shape::Any | Shape::Map(_)))
        }
        _ => true,
    }
}

impl<'a> Program<'_, 'a> {
    /// The text, number or boolean that a value is known to be.
    pub fn literal(&self, value: &Value) -> Option<serde_json::Value> {
        Some(match &value.kind {
            ValueKind::Text(text) => (**text).into(),
            &ValueKind::Number(number) => number.into(),
            &ValueKind::Boolean(flag) => flag.into(),
            ValueKind::Constant(id) => match self.sites[id.0].bound()?.meaning() {
                Meaning::Constant(_, value) => value.value().to_json(),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// As much of a value as the rules for a change of type look at. An object is only an object.
    pub fn redact(&self, value: &Value) -> RedactedValue {
        let item = |value: &Value| match value.kind {
            ValueKind::Object(_) => RedactedValue::Fields(Vec::new()),
            _ => self.literal(value).map_or(RedactedValue::Hidden, |literal| RedactedValue::of_literal(&literal)),
        };
        match &value.kind {
            ValueKind::List(items) => RedactedValue::List(items.iter().flat_map(choices).map(item).collect()),
            _ => item(value),
        }
    }

    /// Whether a value is known to be of a type's kind: a list, an object, a text, a number or a boolean.
    pub fn has_form(&self, value: &Value, ty: Type) -> bool {
        match (ty.shape(), &value.kind) {
            (Shape::Union(union), _) => union.choices().any(|choice| self.has_form(value, choice)),
            (Shape::Array(item), ValueKind::List(items)) => {
                let mut known = items.iter().flat_map(choices).filter(|one| !matches!(one.kind, ValueKind::Unknown));
                known.next().is_none_or(|first| self.has_form(first, item))
            }
            (Shape::Array(item), _) => {
                matches!(self.language(), Language::Java | Language::CSharp) && self.has_form(value, item)
            }
            (Shape::Object(_), ValueKind::Object(_)) => true,
            (Shape::Map(_), ValueKind::Object(object)) => {
                let mut names = object.ty.iter().filter_map(|id| self.sites[id.0].bound());
                self.language() == Language::Go || names.next().is_none()
            }
            (Shape::String | Shape::Enum(_), ValueKind::Text(_) | ValueKind::Constant(_)) => true,
            (Shape::Integer | Shape::Number, ValueKind::Number(_)) | (Shape::Boolean, ValueKind::Boolean(_)) => true,
            (shape, _) => matches!(shape, Shape::Any),
        }
    }

    /// `declared` is the schema's name for the type that the program gives the object.
    pub fn choose(&self, object: &Object, declared: &[&str], ty: Type<'a>, sdk: &SdkNames<'a>) -> Option<Choice<'a>> {
        if let Shape::Object(sole) = ty.shape() {
            return Some(Choice::Sole(Variant { object: sole, tag: None }));
        }
        let variants = ty.variants();
        if let Some(&named) = variants.iter().find(|variant| declared.contains(&variant.object.name())) {
            return Some(Choice::Stated(named));
        }
        let stated_tag = |variant: &Variant<'a>| {
            let is_tag = |key| input_named(sdk, variant.object, key).is_some_and(|input| Some(input) == variant.tag);
            let field = object.fields.iter().find(|field| is_tag(&field.key.text))?;
            let value = choices(&field.value).exactly_one().ok()?;
            Some((variant.tag?, value, self.literal(value)?))
        };
        let is_tagged = |variant: &&Variant<'a>| {
            stated_tag(variant)
                .is_some_and(|(tag, _, stated)| tag.constant().is_some_and(|own| own.to_json() == stated))
        };
        if let Ok(&tagged) = variants.iter().filter(is_tagged).exactly_one() {
            return Some(Choice::Stated(tagged));
        }
        let is_untagged = variants.iter().all(|variant| variant.tag.is_some() && !is_tagged(&variant));
        Some(match (&variants[..], variants.first().and_then(stated_tag)) {
            (&[sole], _) => Choice::Sole(sole),
            (_, Some((tag, value, _))) if is_untagged => Choice::UnknownTag(tag, value.clone()),
            _ => Choice::Likeliest(variants.into_iter().min_by_key(|variant| misfit_of(object, variant.object, sdk))?),
        })
    }
}

impl<'a> Choice<'a> {
    pub fn variant(&self) -> Option<Variant<'a>> {
        match *self {
            Self::Stated(variant) | Self::Sole(variant) | Self::Likeliest(variant) => Some(variant),
            Self::UnknownTag(..) => None,
        }
    }
}
