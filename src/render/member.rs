//! What there is to say about a resource or function as a whole.

use itertools::Itertools;

use super::{Line, Span, layout, markdown, style};
use crate::arm::Link;
use crate::schema::{Kind, Member, Side};

/// A function's inputs are its arguments, and its outputs its result.
pub fn side_title(kind: Kind, side: Side) -> &'static str {
    match (kind, side) {
        (Kind::Resource, Side::Input) => "Inputs",
        (Kind::Resource, Side::Output) => "Outputs",
        (Kind::Function, Side::Input) => "Arguments",
        (Kind::Function, Side::Output) => "Result",
    }
}

/// The description, then a labelled line for each fact that is known.
pub fn overview(member: Member, link: Option<&Link>, width: usize) -> Vec<Line> {
    const LABEL_WIDTH: usize = "API versions  ".len();
    let mut lines = member.description().map(|description| markdown::lines(description, width)).unwrap_or_default();
    let mut fact = |label: &str, value: Line| {
        let label = Span::faint(format!("{label:LABEL_WIDTH$}"));
        lines.extend(layout::wrap(&value.after(label), width, LABEL_WIDTH));
    };
    let extras = member.extras();
    if let Some(message) = extras.deprecated {
        let message = if message.is_empty() { "yes".to_owned() } else { message };
        fact("Deprecated", Span::styled(message, style::CHANGED).into());
    }
    if let versions @ [first, .., last] = &member.api_versions()[..] {
        fact("API versions", format!("{}, from {first} to {last}", versions.len()).into());
    }
    if let Some(link) = link.filter(|_| !member.token().is_arm()) {
        let how = if link.is_inferred { " (matched by its names)" } else { "" };
        fact("ARM type", vec![Span::raw(link.arm_type.clone()), Span::faint(how)].into());
    }
    let other_names = member.other_names().map(|(namespace, name)| format!("{namespace}:{name}")).join(", ");
    if !other_names.is_empty() {
        fact("Aliases", other_names.into());
    }
    if let Some(command) = crate::snippet::import_line(member) {
        fact("Import", command.into());
    }
    lines
}
