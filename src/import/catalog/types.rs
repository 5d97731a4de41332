//! Turns the nodes of one file into one side's types.

use anyhow::Result;
use foldhash::HashMap;

use super::nodes::{Field, Node, NodeKind, READ_ONLY, REQUIRED, Reference, WRITE_ONLY};
use crate::import::limits::{MAX_CATALOG_PROPERTIES, check_count};
use crate::schema::validate::MAX_TYPE_NESTING;
use crate::schema::{
    Constraints, EnumValueSpec, Flags, GraphBuilder, Naming, PropertyExtras, PropertyId, PropertySpec, Side, TypeId,
};

/// Every resource body repeats its own type and API version under these names.
const SYNTHETIC: [&str; 2] = ["type", "apiVersion"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    ResourceBody,
    FunctionBody,
    Nested,
}

/// The nodes that an object gets its properties from.
struct Object<'n> {
    role: Role,
    base: &'n Node<'n>,
    /// The tag's value, and the node that adds to `base` under it.
    variant: Option<(&'n str, Option<&'n Node<'n>>)>,
}

/// Follows the references among one file's nodes. Inputs and outputs each have a reader, because
/// they leave out different fields.
pub struct TypeReader<'n> {
    nodes: &'n [Node<'n>],
    side: Side,
    read: HashMap<(Reference, Role), TypeId>,
    /// The objects that are declared and wait for their properties.
    pending: Vec<(TypeId, Object<'n>)>,
}

impl<'n> TypeReader<'n> {
    pub fn new(nodes: &'n [Node<'n>], side: Side) -> Self {
        Self { nodes, side, read: HashMap::default(), pending: Vec::new() }
    }

    /// `properties` counts what the whole catalog has read so far.
    pub fn body(
        &mut self,
        builder: &mut GraphBuilder,
        body: Option<Reference>,
        role: Role,
        properties: &mut usize,
    ) -> Result<TypeId> {
        // A member costs as much memory as this many properties.
        *properties += 8;
        let Some(body) = body else { return Ok(builder.object(Naming::default(), &[])) };
        let id = self.ty(builder, body, role, 0);
        while let Some((id, object)) = self.pending.pop() {
            *properties += 1 + self.define(builder, id, object);
            check_count("properties, with those of the files before it", *properties, MAX_CATALOG_PROPERTIES)?;
        }
        Ok(id)
    }

    fn node(&self, reference: Reference) -> Option<&'n Node<'n>> {
        self.nodes.get(reference.index as usize)
    }

    fn ty(&mut self, builder: &mut GraphBuilder, reference: Reference, role: Role, depth: u32) -> TypeId {
        let Some(node) = self.node(reference).filter(|_| depth < MAX_TYPE_NESTING) else { return TypeId::UNKNOWN };
        match node.kind {
            NodeKind::StringType => return TypeId::STRING,
            NodeKind::IntegerType => return TypeId::INTEGER,
            NodeKind::BooleanType => return TypeId::BOOLEAN,
            NodeKind::AnyType => return TypeId::ANY,
            _ => {}
        }
        if let Some(&id) = self.read.get(&(reference, role)) {
            return id;
        }
        // Only objects can form a cycle in the model, so an array or a map that holds itself ends here.
        self.read.insert((reference, role), TypeId::ANY);
        let mut inner = |inner| self.ty(builder, inner, Role::Nested, depth + 1);
        let id = match (node.kind, node.inner) {
            (NodeKind::ArrayType, Some(item)) => {
                let item = inner(item);
                builder.array(item)
            }
            (NodeKind::ObjectType, Some(value)) if node.properties.0.is_empty() && role == Role::Nested => {
                let value = inner(value);
                builder.map(value)
            }
            (NodeKind::DiscriminatedObjectType, _) if !node.elements.0.is_empty() => {
                let mut variants = Vec::new();
                for (tag, element) in &node.elements.0 {
                    let variant = Some((&**tag, self.node(*element)));
                    variants.push(self.declare(builder, Object { role, base: node, variant }));
                }
                builder.union(&variants)
            }
            (NodeKind::ObjectType | NodeKind::DiscriminatedObjectType, _) => {
                self.declare(builder, Object { role, base: node, variant: None })
            }
            (NodeKind::StringLiteralType, _) => self.choices(builder, vec![reference], depth),
            (NodeKind::UnionType, _) => {
                self.choices(builder, node.elements.0.iter().map(|(_, element)| *element).collect(), depth)
            }
            _ => TypeId::UNKNOWN,
        };
        self.read.insert((reference, role), id);
        id
    }

    /// The literals among `references` become one enum.
    fn choices(&mut self, builder: &mut GraphBuilder, references: Vec<Reference>, depth: u32) -> TypeId {
        let (mut values, mut choices) = (Vec::new(), Vec::new());
        for reference in references {
            match self.node(reference).filter(|node| node.kind == NodeKind::StringLiteralType) {
                Some(literal) => values.push(EnumValueSpec { value: (*literal.name).into(), ..Default::default() }),
                None => choices.push(self.ty(builder, reference, Role::Nested, depth + 1)),
            }
        }
        if !values.is_empty() {
            choices.push(builder.enumeration(Naming::default(), false, &values));
        }
        builder.union(&choices)
    }

    fn declare(&mut self, builder: &mut GraphBuilder, object: Object<'n>) -> TypeId {
        let id = builder.declare_object();
        self.pending.push((id, object));
        id
    }

    /// Returns the number of fields that it looked at.
    fn define(&mut self, builder: &mut GraphBuilder, id: TypeId, Object { role, base, variant }: Object<'n>) -> usize {
        let own = variant.and_then(|(_, node)| node);
        let fields = base.properties.0.iter().chain(own.iter().flat_map(|node| &node.properties.0));
        let hidden = if self.side == Side::Input { READ_ONLY } else { WRITE_ONLY };
        let mut properties = Vec::new();
        for (name, field) in fields.clone() {
            if field.flags & hidden == 0 && !(role == Role::ResourceBody && SYNTHETIC.contains(&&**name)) {
                properties.push(self.property(builder, name, field));
            }
        }
        if let (Some((value, _)), Some(name)) = (variant, base.discriminator.as_deref()) {
            let declared = fields.clone().rfind(|(field, _)| **field == *name);
            properties.push(builder.property(&PropertySpec {
                name,
                ty: TypeId::STRING,
                flags: Flags::REQUIRED | Flags::CONSTANT,
                value: Some(value.into()),
                description: declared.and_then(|(_, field)| field.description.as_deref()).unwrap_or_default(),
                ..PropertySpec::default()
            }));
        }
        let name = match own {
            Some(own) => &*own.name,
            None if role == Role::Nested => &base.name,
            None => "",
        };
        builder.define_object(id, Naming { name, ..Naming::default() }, &properties);
        fields.count()
    }

    fn property(&mut self, builder: &mut GraphBuilder, name: &str, field: &Field) -> PropertyId {
        let node = self.node(field.ty);
        let item = node.and_then(|node| self.node(node.inner?));
        let mut flags = Flags::DEFAULT_UNKNOWN;
        flags.set(Flags::REQUIRED, field.flags & REQUIRED != 0);
        flags.set(Flags::READ_ONLY, field.flags & READ_ONLY != 0);
        flags.set(Flags::WRITE_ONLY, field.flags & WRITE_ONLY != 0);
        flags.set(Flags::SECRET, node.iter().chain(&item).any(|node| node.sensitive));
        let constraints = node.map(|node| Constraints {
            min_length: node.min_length,
            max_length: node.max_length,
            min_value: node.min_value,
            max_value: node.max_value,
            pattern: node.pattern.clone(),
        });
        let ty = self.ty(builder, field.ty, Role::Nested, 0);
        builder.property(&PropertySpec {
            name,
            ty,
            flags,
            value: None,
            description: field.description.as_deref().unwrap_or_default(),
            extras: PropertyExtras { constraints: constraints.unwrap_or_default(), ..PropertyExtras::default() },
        })
    }
}
