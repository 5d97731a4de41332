//! The prose and the `:param` lines of a docstring.

use std::borrow::Cow;

use super::literal;

const PARAMETER_LEAD: &str = ":param ";

/// A docstring's text without indentation or escapes.
pub fn text(raw: &str) -> Cow<'_, str> {
    let trimmed = raw.trim_ascii();
    if memchr::memchr2(b'\n', b'\\', trimmed.as_bytes()).is_none() {
        return trimmed.into();
    }
    // The closing quotes stand on a line of their own, at the docstring's indentation.
    let indent = raw.len() - raw.trim_end_matches(' ').len();
    literal::unescape(&dedent(trimmed, indent)).into()
}

fn dedent(text: &str, indent: usize) -> String {
    let strip = |line: &'_ str| line.bytes().take(indent).take_while(|&byte| byte == b' ').count();
    text.split_inclusive('\n').map(|line| &line[strip(line)..]).collect()
}

/// What comes before the first parameter.
pub fn summary(raw: &str) -> Cow<'_, str> {
    text(&raw[..parameter_starts(raw).next().unwrap_or(raw.len())])
}

/// What the generator writes for a member that has no description.
pub fn is_placeholder(summary: &str) -> bool {
    summary == "Use this data source to access information about an existing resource."
        || (summary.starts_with("Create a ")
            && summary.ends_with(" resource with the given unique name, props, and options."))
}

pub struct Parameter<'s> {
    pub name: &'s str,
    pub annotation: &'s str,
    raw: &'s str,
}

impl<'s> Parameter<'s> {
    pub fn description(&self) -> Cow<'s, str> {
        let trimmed = self.raw.trim_ascii();
        match memchr::memchr2(b'\n', b'\\', trimmed.as_bytes()) {
            None => trimmed.into(),
            Some(_) => literal::unescape(&dedent(trimmed, 4 + PARAMETER_LEAD.len())).into(),
        }
    }
}

pub fn parameters(raw: &str) -> Vec<Parameter<'_>> {
    let bounds: Vec<usize> = parameter_starts(raw).chain([raw.len()]).collect();
    let parameter = |bounds: &[usize]| {
        let (head, raw) = raw[bounds[0] + PARAMETER_LEAD.len()..bounds[1]].split_once(':')?;
        let (annotation, name) = head.rsplit_once(' ')?;
        Some(Parameter { name, annotation, raw })
    };
    bounds.windows(2).filter_map(parameter).collect()
}

fn parameter_starts(raw: &str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(raw.as_bytes(), PARAMETER_LEAD)
        .filter(|&start| raw[..start].trim_end_matches(' ').ends_with('\n'))
}
