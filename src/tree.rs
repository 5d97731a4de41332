//! A member's types seen as a tree of properties and variants, expanded one level at a time.

use crate::schema::{Object, Property, Type, Variant};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Property(Property<'a>),
    /// One of several objects that a property may be. It adds no segment to the path.
    Variant(Variant<'a>),
}

impl<'a> Node<'a> {
    pub fn label(&self) -> String {
        match self {
            Self::Property(property) => property.name().to_owned(),
            Self::Variant(variant) => variant.label(),
        }
    }

    pub fn ty(&self) -> Type<'a> {
        match self {
            Self::Property(property) => property.ty(),
            Self::Variant(variant) => variant.object.ty(),
        }
    }

    pub fn children(&self) -> Vec<Self> {
        children(self.ty())
    }

    pub fn has_children(&self) -> bool {
        match self.ty().objects()[..] {
            [] => false,
            [only] => only.properties().len() > 0,
            _ => true,
        }
    }

    /// The object whose properties are this node's children. A walk is in a cycle when it meets
    /// one that it has already entered.
    pub fn enters(&self) -> Option<Object<'a>> {
        match self.ty().objects()[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// The properties of the one object inside `ty`, required ones first, or else its variants.
pub fn children(ty: Type<'_>) -> Vec<Node<'_>> {
    match ty.objects()[..] {
        [] => Vec::new(),
        [only] => {
            let (required, optional): (Vec<_>, Vec<_>) = only.properties().partition(|property| property.is_required());
            required.into_iter().chain(optional).map(Node::Property).collect()
        }
        _ => ty.variants().into_iter().map(Node::Variant).collect(),
    }
}

/// The path of a property below `parent`, which is empty at the top.
pub fn join_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}
