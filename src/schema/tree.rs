//! A member's types seen as a tree of properties and variants, expanded one level at a time.

use crate::schema::{Object, Property, Type, TypeKey, Variant};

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
        only_object(self.ty())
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

/// Each node on a way down from the top, with its path.
pub fn paths_along<'t, 'a>(trail: &'t [Node<'a>]) -> impl Iterator<Item = (String, &'t Node<'a>)> {
    trail.iter().scan(String::new(), |path, node| {
        if let Node::Property(property) = node {
            *path = join_path(path, property.name());
        }
        Some((path.clone(), node))
    })
}

/// No real type is this deep without a cycle.
const MAX_DEPTH: usize = 64;

/// A node with as much of what lies below it as a depth allows.
pub struct Branch<'a> {
    pub node: Node<'a>,
    pub below: Below<'a>,
}

pub enum Below<'a> {
    Branches(Vec<Branch<'a>>),
    /// Its type is already open on the path.
    Cycle,
    /// The depth ends here.
    Cut,
}

impl<'a> Below<'a> {
    pub fn branches(&self) -> &[Branch<'a>] {
        match self {
            Self::Branches(branches) => branches,
            Self::Cycle | Self::Cut => &[],
        }
    }
}

/// The trees below `roots`, expanded to the same number of path segments.
pub struct Outline<'a> {
    pub roots: Vec<Vec<Branch<'a>>>,
    /// Set where the depth asked for would have passed the limit on nodes.
    pub reduced_depth: Option<usize>,
}

/// Expands to `depth`, or as far as `max_nodes` allows: paths through recursive types run to
/// billions. The first level is always listed.
pub fn outline<'a>(roots: &[Type<'a>], depth: Option<usize>, max_nodes: usize) -> Outline<'a> {
    let wanted = depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
    let attempt = |depth, budget| {
        let mut walk = Walk { open: Vec::new(), budget };
        roots.iter().map(|&root| walk.enter(root, depth)).collect::<Option<Vec<_>>>()
    };
    if let Some(roots) = attempt(wanted, max_nodes) {
        return Outline { roots, reduced_depth: None };
    }
    let deeper = (2..wanted).map_while(|depth| Some((depth, attempt(depth, max_nodes)?))).last();
    let (depth, roots) = deeper.unwrap_or_else(|| (1, attempt(1, usize::MAX).unwrap_or_default()));
    Outline { roots, reduced_depth: (depth < wanted).then_some(depth) }
}

struct Walk {
    open: Vec<TypeKey>,
    budget: usize,
}

impl Walk {
    fn enter<'a>(&mut self, ty: Type<'a>, depth: usize) -> Option<Vec<Branch<'a>>> {
        let already_open = self.open.len();
        self.open.extend(only_object(ty).map(|object| object.ty().key()));
        let nodes = children(ty);
        self.budget = self.budget.checked_sub(nodes.len())?;
        let branches = nodes.into_iter().map(|node| self.branch(node, depth)).collect();
        self.open.truncate(already_open);
        branches
    }

    fn branch<'a>(&mut self, node: Node<'a>, depth: usize) -> Option<Branch<'a>> {
        let depth = depth - usize::from(matches!(node, Node::Property(_)));
        let below = if !node.has_children() {
            Below::Branches(Vec::new())
        } else if node.enters().is_some_and(|object| self.open.contains(&object.ty().key())) {
            Below::Cycle
        } else if depth == 0 {
            Below::Cut
        } else {
            Below::Branches(self.enter(node.ty(), depth)?)
        };
        Some(Branch { node, below })
    }
}

fn only_object(ty: Type<'_>) -> Option<Object<'_>> {
    match ty.objects()[..] {
        [only] => Some(only),
        _ => None,
    }
}
