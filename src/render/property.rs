//! A property as one row of a tree, and in full.

use itertools::Itertools;

use super::{Line, Roles, Span, layout, markdown, style};
use crate::query::member::Replaces;
use crate::schema::tree::Node;
use crate::schema::{Flags, Property, ReleaseId, Shape, Type};

/// A row of a tree, with what its place in a resource adds to it.
#[derive(Clone, Copy)]
pub struct Marked<'a> {
    pub node: Node<'a>,
    pub replaces: Replaces,
}

impl<'a> Marked<'a> {
    /// Without its resource, a property has only its own flag.
    pub fn alone(node: Node<'a>) -> Self {
        let is_flagged = matches!(node, Node::Property(property) if property.replaces() == Some(true));
        Self { node, replaces: if is_flagged { Replaces::Yes } else { Replaces::NotApplicable } }
    }
}

/// The name, with `*` if it is required. A variant shows the constant that selects it.
pub fn name(node: &Node, roles: Roles) -> Vec<Span<'static>> {
    let name = Span::styled(node.label(), roles);
    match node {
        Node::Property(property) if property.is_required() => vec![name, Span::styled(" *", style::REQUIRED)],
        Node::Property(_) => vec![name],
        Node::Variant(_) => vec![Span::faint("◇ "), name.also(style::KEYWORD)],
    }
}

/// `name`, then from `column` on the summary, then as much of the description as fits. Descriptions
/// all start in one column: a long type name is cut short for that, while a long list of values
/// takes the description's room. Without a width nothing is cut or left out.
pub fn row(mut name: Line, row: Marked, column: usize, width: Option<usize>) -> Line {
    const MIN_CELL_WIDTH: usize = 16;
    /// The least and the most that summaries get, with the gap after them.
    const SUMMARY_WIDTHS: (usize, usize) = (24, 48);
    let limit = width.unwrap_or(usize::MAX);
    name.spans.push(layout::blank(column.saturating_sub(name.width()).max(2)));
    let whole = summary(row, limit.saturating_sub(name.width()).max(MIN_CELL_WIDTH));
    let start = column + (limit.saturating_sub(column) / 5 * 2).clamp(SUMMARY_WIDTHS.0, SUMMARY_WIDTHS.1);
    let description = match row.node {
        Node::Property(property) if start + MIN_CELL_WIDTH <= limit => property.description(),
        _ => None,
    };
    let Some(description) = description else { return name.and(whole.spans) };

    let cell_width = start.saturating_sub(name.width() + 2);
    let after_type: usize = whole.spans.iter().skip(1).map(Span::width).sum();
    let cell = if whole.width() <= cell_width || width.is_none() {
        whole
    } else if cell_width >= MIN_CELL_WIDTH && after_type <= cell_width / 2 {
        summary(row, cell_width)
    } else {
        return name.and(whole.spans);
    };
    let line = name.and(cell.spans);
    let gap = layout::blank(start.saturating_sub(line.width()).max(2));
    layout::truncate(line.and([gap, Span::faint(markdown::first_line(description))]), limit)
}

/// The type, default and marks, in `width` columns: an enum lists as many values as fit.
pub fn summary(Marked { node, replaces }: Marked, width: usize) -> Line {
    let property = match node {
        Node::Property(property) => property,
        Node::Variant(variant) if node.ty().to_string() == variant.label() => return Line::default(),
        Node::Variant(_) => return layout::truncate(Span::styled(node.ty().to_string(), style::TYPE).into(), width),
    };
    let replaces = (replaces == Replaces::Yes).then(|| Span::styled("  replaces", style::CHANGED));
    if let Some(constant) = property.constant() {
        let constant = [Span::faint("always "), Span::styled(constant.to_string(), style::VALUE)];
        return layout::truncate(constant.into_iter().chain(replaces).collect(), width);
    }
    let mut tail = Line::default();
    if let Some(default) = property.default() {
        tail.spans.extend([Span::faint("  = "), Span::styled(default.to_string(), style::VALUE)]);
    }
    tail.spans.extend(replaces);
    tail.spans.extend(marks(property).map(|mark| Span::styled(format!("  {mark}"), style::CHANGED)));
    let mut line = Line::from(Span::styled(brief_type(property.ty()), style::TYPE));
    let values = property.ty().enum_values();
    if !values.is_empty() {
        let values =
            values.iter().flat_map(|value| [Span::faint(" | "), Span::styled(value.value().to_string(), style::VALUE)]);
        line.spans.extend([Span::raw("  ")].into_iter().chain(values.skip(1)));
    }
    let line = layout::truncate(line, width.saturating_sub(tail.width()).max(width / 2));
    layout::truncate(line.and(tail.spans), width)
}

/// A type without the names of its enums and variants, which a row shows better by their values.
pub fn brief_type(ty: Type) -> String {
    match ty.shape() {
        Shape::Enum(enumeration) if enumeration.is_open() => "open enum".to_owned(),
        Shape::Enum(_) => "enum".to_owned(),
        Shape::Union(union) if ty.is_union_of_objects() => format!("one of {}", union.choices().len()),
        Shape::Union(union) => union.choices().map(brief_type).unique().join(" | "),
        Shape::Array(item) if matches!(item.shape(), Shape::Union(_)) => format!("({})[]", brief_type(item)),
        Shape::Array(item) => format!("{}[]", brief_type(item)),
        Shape::Map(item) => format!("map<{}>", brief_type(item)),
        _ => ty.to_string(),
    }
}

fn marks(property: Property) -> impl Iterator<Item = &'static str> {
    let flags = [(Flags::SECRET, "secret"), (Flags::READ_ONLY, "read-only"), (Flags::WRITE_ONLY, "write-only")];
    let flags = flags.into_iter().filter(move |&(flag, _)| property.flags().contains(flag)).map(|(_, mark)| mark);
    let is_deprecated = !property.extras_json().is_empty() && property.extras().deprecated.is_some();
    flags.chain(is_deprecated.then_some("deprecated"))
}

/// The whole type, requiredness, default and marks, on one line.
pub fn facts(Marked { node, replaces }: Marked) -> Line {
    let ty = node.ty();
    let whole_type = if ty.objects().len() > 3 { brief_type(ty) } else { ty.to_string() };
    let mut facts = vec![Span::styled(whole_type, style::TYPE)];
    match node {
        Node::Variant(variant) => {
            let tag = variant.tag.map(|tag| format!("chosen by {} = {}", tag.name(), variant.label()));
            facts.extend(tag.map(Span::raw));
        }
        Node::Property(property) => {
            facts.push(if property.is_required() {
                Span::styled("required", style::REQUIRED)
            } else if property.flags().contains(Flags::REQUIRED_UNKNOWN) {
                Span::raw("may be required")
            } else {
                Span::raw("optional")
            });
            let lead = if property.constant().is_some() { "always" } else { "default" };
            facts.extend(property.value().map(|value| Span::styled(format!("{lead} {value}"), style::VALUE)));
            facts.extend(match replaces {
                Replaces::Yes => Some(Span::styled("a change forces a replacement", style::CHANGED)),
                Replaces::No => Some(Span::raw("a change forces no replacement")),
                Replaces::Unknown => Some(Span::raw("unknown whether a change forces a replacement")),
                Replaces::NotApplicable => None,
            });
            facts.extend(marks(property).map(|mark| Span::styled(mark, style::CHANGED)));
            let constraints = property.extras().constraints;
            facts.extend((!constraints.is_empty()).then(|| Span::raw(constraints.to_string())));
        }
    }
    layout::separated(facts)
}

/// The deprecation message, the description, and the enum's values with their meanings.
pub fn explanation(node: &Node, width: usize) -> Vec<Line> {
    let (deprecation, own_description) = match node {
        Node::Property(property) => (property.extras().deprecated, property.description()),
        Node::Variant(_) => (None, None),
    };
    let deprecation = deprecation.filter(|message| !message.is_empty());
    let mut lines = layout::wrap_all(deprecation.map(|message| Line::styled(message, style::CHANGED)), width, 0);
    if let Some(description) = own_description.or_else(|| node.enters()?.description()) {
        lines.extend(markdown::lines(description, width));
    }
    let values = node.ty().enum_values();
    let is_open = node.ty().enums().iter().any(|enumeration| enumeration.is_open());
    let other = is_open.then(|| Span::faint("or any other string"));
    if values.iter().any(|value| value.description().is_some()) {
        for value in values {
            let meaning = value.description().map(|text| Span::raw(format!("  {}", markdown::first_line(text))));
            let line = Line::from(Span::styled(value.value().to_string(), style::VALUE)).and(meaning);
            lines.extend(layout::wrap(&line, width, 2));
        }
        lines.extend(other.map(Line::from));
    } else if !values.is_empty() {
        let values = values.iter().map(|value| Span::styled(value.value().to_string(), style::VALUE));
        lines.extend(layout::wrap(&layout::separated(values.chain(other)), width, 0));
    }
    lines
}

/// Only a release's schema.json says which inputs force a replacement.
pub fn command_for_replacement_flags(release: &ReleaseId) -> String {
    let release = release.version().map_or_else(|| release.to_string(), |version| version.to_string());
    format!("azx fetch {release} --source schema")
}
