//! Compares two types down to their objects and enums, but not into them.

use super::Rule;
use crate::schema::{Flags, Property, Shape, Type, Variant};

/// A type, and whether its source may have written a union in it as `any` or an enum as `string`.
#[derive(Clone, Copy)]
struct DeclaredType<'a> {
    ty: Type<'a>,
    is_loose: bool,
}

impl<'a> DeclaredType<'a> {
    fn of(property: Property<'a>) -> Self {
        Self { ty: property.ty(), is_loose: property.flags().contains(Flags::LOOSE_TYPE) }
    }

    fn inner(self, ty: Type<'a>) -> Self {
        Self { ty, ..self }
    }

    /// Whether the source could have written `other` as this type, so that the two may be the same.
    fn may_stand_for(self, other: Self) -> bool {
        match (self.ty.shape(), other.ty.shape()) {
            (Shape::Unknown, _) => true,
            (Shape::Any, Shape::Union(_)) | (Shape::String, Shape::Enum(_)) => self.is_loose,
            (Shape::Any, Shape::Enum(enumeration)) => self.is_loose && enumeration.is_open(),
            (Shape::String, Shape::Union(union)) => {
                self.is_loose && union.choices().all(|choice| matches!(choice.shape(), Shape::Enum(_)))
            }
            _ => false,
        }
    }

    /// Whether every value of `other` is one of this type. Strictly, each must be declared alike.
    fn accepts(self, other: Self, strictly: bool) -> bool {
        if self.may_stand_for(other) || other.may_stand_for(self) {
            return true;
        }
        match (self.ty.shape(), other.ty.shape()) {
            // Any object accepts any other here, and the largest unions have a hundred of them.
            (Shape::Union(_), Shape::Union(_)) if self.ty.is_union_of_objects() && other.ty.is_union_of_objects() => {
                true
            }
            (_, Shape::Union(union)) => union.choices().all(|choice| self.accepts(other.inner(choice), strictly)),
            (Shape::Union(union), _) => union.choices().any(|choice| self.inner(choice).accepts(other, strictly)),
            (Shape::Array(item), Shape::Array(others)) | (Shape::Map(item), Shape::Map(others)) => {
                self.inner(item).accepts(other.inner(others), strictly)
            }
            (Shape::Enum(this), Shape::Enum(that)) => this.is_open() == that.is_open() || (this.is_open() && !strictly),
            (this, that) if std::mem::discriminant(&this) == std::mem::discriminant(&that) => true,
            (Shape::Enum(enumeration), Shape::String) => enumeration.is_open() && !strictly,
            (Shape::Any, _) | (Shape::Number, Shape::Integer) | (Shape::String, Shape::Enum(_)) => !strictly,
            _ => false,
        }
    }
}

/// How a property's type changed, if it did.
pub(super) fn type_change(old: Property, new: Property) -> Option<Rule> {
    // Most properties are a scalar or an object on both sides, or an array of them.
    let shapes = match (old.ty().shape(), new.ty().shape()) {
        (Shape::Array(old), Shape::Array(new)) => (old.shape(), new.shape()),
        shapes => shapes,
    };
    if let (Shape::String, Shape::String) | (Shape::Boolean, Shape::Boolean) | (Shape::Object(_), Shape::Object(_)) =
        shapes
    {
        return None;
    }
    let (old, new) = (DeclaredType::of(old), DeclaredType::of(new));
    if old.accepts(new, true) && new.accepts(old, true) {
        return None;
    }
    Some(match (new.accepts(old, false), old.accepts(new, false)) {
        (true, true) => Rule::TypeRestated,
        (true, false) => Rule::TypeWidened,
        (false, true) => Rule::TypeNarrowed,
        (false, false) => Rule::TypeReplaced,
    })
}

pub(crate) type VariantPair<'a> = (Option<Variant<'a>>, Option<Variant<'a>>);

/// Matches the objects of two types by their tags and names, never by a likeness of shape.
pub(crate) fn pair_variants<'a>(old: Type<'a>, new: Type<'a>) -> Vec<VariantPair<'a>> {
    fn has_tag_of(this: &Variant, that: &Variant) -> bool {
        let Some(tag) = that.tag else { return false };
        let own_tag = this.tag.filter(|own| own.compare_names(tag).is_eq());
        own_tag.or_else(|| this.object.property(tag.name())).and_then(Property::constant) == tag.constant()
    }
    fn same_tag(old: &Variant, new: &Variant) -> bool {
        has_tag_of(old, new) || has_tag_of(new, old)
    }
    fn same_name(old: &Variant, new: &Variant) -> bool {
        old.object.name() == new.object.name() && !old.object.name().is_empty()
    }
    let mut pairs: Vec<VariantPair> = old.variants().into_iter().map(|variant| (Some(variant), None)).collect();
    let mut unmatched = new.variants();
    let tests: [fn(&Variant, &Variant) -> bool; 3] =
        [|old, new| same_name(old, new) && same_tag(old, new), same_tag, same_name];
    // Taking from the end is cheap, and both lists are mostly in one order.
    for test in tests {
        for (old, new) in pairs.iter_mut().rev().filter(|(_, new)| new.is_none()) {
            let position = old.and_then(|old| unmatched.iter().rposition(|new| test(&old, new)));
            *new = position.map(|position| unmatched.remove(position));
        }
    }
    let are_single = pairs.len() == 1 && pairs[0].1.is_none();
    let mut left: Vec<_> = pairs.iter_mut().filter(|(_, new)| new.is_none()).collect();
    if let ([(Some(old), new)], [only]) = (&mut left[..], &unmatched[..])
        && (are_single || (old.tag.is_none() && only.tag.is_none()))
    {
        *new = unmatched.pop();
    }
    pairs.extend(unmatched.into_iter().map(|variant| (None, Some(variant))));
    pairs
}
