//! A member's property tree, or one property with what lies below it, as `azx show` prints them.

use itertools::Itertools;

use super::property::{self, Marked, command_for_replacement_flags};
use super::{Line, Span, layout, member, style, timeline};
use crate::query::member::{Description, ImplicitOutput, MemberTree, PropertyTree, Replaces, implicit_outputs};
use crate::schema::Side;
use crate::schema::tree::{Below, Branch, Node, Outline};

/// Longer names push their own row's type to the right, rather than every row's.
const MAX_NAME_WIDTH: usize = 44;
const PIPED_PROSE_WIDTH: usize = 100;

/// Rows are cut to `width`, if there is one.
pub fn member(MemberTree { description, link, outline }: &MemberTree, width: Option<usize>) -> Vec<Line> {
    let mut page = Printout::new(description, width);
    page.lines.extend(member::overview(description.member, link.as_ref(), width.unwrap_or(PIPED_PROSE_WIDTH)));
    for (side, branches) in Side::BOTH.into_iter().zip(&outline.roots) {
        let title = member::side_title(description.member.kind(), side);
        page.lines.extend([Line::default(), Line::styled(title, style::STRONG)]);
        let implicit = implicit_outputs(description.member).filter(|_| side == Side::Output).collect_vec();
        if branches.is_empty() && implicit.is_empty() {
            page.lines.push(Line::styled("  none", style::FAINT));
        }
        page.tree(side, Vec::new(), &implicit, branches);
    }
    page.finish(outline)
}

pub fn property(tree: &PropertyTree, width: Option<usize>) -> Vec<Line> {
    let PropertyTree { description, side, trail, outline, .. } = tree;
    let prose_width = width.unwrap_or(PIPED_PROSE_WIDTH);
    let mut page = Printout::new(description, width);
    let marked = page.mark(*side, trail, Node::Property(tree.property));
    let mut title = vec![Span::styled(tree.path.to_string(), style::STRONG), Span::raw(side.to_string())];
    title.extend(timeline::since(&tree.first_seen).map(Span::raw));
    page.lines.push(Line::default());
    page.lines.extend(layout::wrap_all([layout::separated(title), property::facts(marked)], prose_width, 2));
    page.lines.extend(property::explanation(&marked.node, prose_width));
    if !outline.roots[0].is_empty() {
        page.lines.push(Line::default());
        page.tree(*side, trail.clone(), &[], &outline.roots[0]);
    }
    page.finish(outline)
}

struct Printout<'d, 'a> {
    description: &'d Description<'a>,
    width: Option<usize>,
    lines: Vec<Line>,
    /// What the rows so far say of replacement, each answer once.
    answers: Vec<Replaces>,
    has_rows: bool,
}

impl<'d, 'a> Printout<'d, 'a> {
    fn new(description: &'d Description<'a>, width: Option<usize>) -> Self {
        let Description { release, member, shape, shape_note, .. } = description;
        let mut heading =
            vec![Span::styled(member.token().to_string(), style::HEADING), Span::raw(format!("release {release}"))];
        heading.extend(shape.api_version().map(|version| Span::raw(format!("API {version}"))));
        let mut lines = vec![layout::separated(heading)];
        lines.extend(shape_note.iter().map(|note| Line::styled(note, style::CHANGED)));
        Self { description, width, lines, answers: Vec::new(), has_rows: false }
    }

    fn mark(&mut self, side: Side, trail: &[Node], node: Node<'a>) -> Marked<'a> {
        let replaces = self.description.replaces(side, trail);
        if !self.answers.contains(&replaces) {
            self.answers.push(replaces);
        }
        Marked { node, replaces }
    }

    /// `trail` leads down to the parent of the branches.
    fn tree(&mut self, side: Side, mut trail: Vec<Node<'a>>, implicit: &[ImplicitOutput], branches: &[Branch<'a>]) {
        let top = trail.len();
        let mut rows = Vec::new();
        let mut pending: Vec<_> = branches.iter().rev().map(|branch| (0, branch)).collect();
        while let Some((depth, Branch { node, below })) = pending.pop() {
            trail.truncate(top + depth);
            trail.push(*node);
            let more = match below {
                Below::Branches(_) => "",
                Below::Cycle => " ↻",
                Below::Cut => " ▸",
            };
            let mut name = Line::from(layout::blank(2 * (depth + 1)));
            name.spans.extend(property::name(node, style::PLAIN).into_iter().chain([Span::faint(more)]));
            rows.push((name, self.mark(side, &trail, *node)));
            pending.extend(below.branches().iter().rev().map(|branch| (depth + 1, branch)));
        }
        let name_width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
        self.lines.extend(implicit.iter().map(|output| {
            let name = format!("{:name_width$}  ", format!("  {}", output.name));
            Line::from(vec![Span::raw(name), Span::styled("string", style::TYPE)])
        }));
        self.lines
            .extend(rows.into_iter().map(|(name, marked)| property::row(name, marked, name_width + 2, self.width)));
        self.has_rows = true;
    }

    fn finish(mut self, outline: &Outline) -> Vec<Line> {
        let source = self.description.shape_release;
        let mut legend = Vec::from_iter(self.has_rows.then(|| "* required".to_owned()));
        legend.extend(
            outline.reduced_depth.map(|depth| format!("▸ has more below depth {depth}: try --depth {}", depth + 1)),
        );
        legend.extend((!source.has_descriptions()).then(|| format!("`azx fetch {source}` adds descriptions")));
        let mut remarks = Vec::from_iter((!legend.is_empty()).then(|| legend.join(" · ")));
        if self.answers.contains(&Replaces::Unknown) {
            let inputs = if self.has_rows { "an unmarked input" } else { "it" };
            remarks.push(format!("Whether changing {inputs} replaces the resource is unknown until you run"));
            remarks.push(format!("  {}", command_for_replacement_flags(source.id())));
        } else if self.has_rows && self.answers.contains(&Replaces::No) {
            remarks.push("Changing an unmarked input does not replace the resource.".to_owned());
        }
        self.lines.extend((!remarks.is_empty()).then(Line::default));
        self.lines.extend(remarks.into_iter().map(|remark| Line::styled(remark, style::FAINT)));
        self.lines
    }
}
