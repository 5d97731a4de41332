//! Which line of a snippet sets a property.
//!
//! It goes by indentation and by each line's first word, which all the printers have in common.

use itertools::Itertools;

use crate::query::editor::{Subscript, TreeStep};
use crate::schema::text::is_same_name;
use crate::schema::tree::Node;
use crate::sdk::Language;

/// The line that sets a row of the declaration with this logical name, or else the nearest row above it.
///
/// For `subnets[1].name` it takes the declaration's `subnets`, the second line one level in, and that line's `name`.
pub fn line_of(code: &str, language: Language, name: &str, steps: &[TreeStep]) -> Option<usize> {
    let code = Code { lines: code.lines().collect(), language };
    let mut found = code.declaration(name)?;
    if language == Language::Yaml && !steps.is_empty() {
        let holds_inputs = |line| matches!(code.text(line), "properties:" | "arguments:");
        found = code.nearest_below(found, holds_inputs).next().unwrap_or(found);
    }
    for step in steps {
        found = match (&step.subscript, step.node) {
            // Java begins an only item on its list's line.
            (Some(Subscript::Index(_)), _) if code.text(found).ends_with(".builder()") => found,
            // TypeScript writes a list of objects as `[{`, `}, {` and `}]`.
            (Some(Subscript::Index(index)), _) if code.text(found).ends_with("[{") => {
                let is_next = |&line: &usize| code.depth(line) == code.depth(found) && code.text(line) == "}, {";
                [found].into_iter().chain((found..code.lines.len()).filter(is_next)).nth(*index).unwrap_or(found)
            }
            (Some(Subscript::Index(index)), _) => {
                let item = code.nearest_below(found, |line| code.opens_item(line)).nth(*index);
                // A short list is on one line.
                item.unwrap_or(found)
            }
            (None, Node::Variant(_)) => found,
            // YAML has an item's first property on the item's own line.
            (None, node) if code.text(found).starts_with("- ") && code.first_word(found) == node.label() => found,
            _ => {
                let label = step.label();
                let Some(line) = code.nearest_below(found, |line| is_same_name(code.first_word(line), &label)).next()
                else {
                    break;
                };
                line
            }
        };
    }
    Some(found)
}

struct Code<'c> {
    lines: Vec<&'c str>,
    language: Language,
}

impl<'c> Code<'c> {
    fn text(&self, line: usize) -> &'c str {
        self.lines.get(line).map_or("", |line| line.trim_start())
    }

    fn depth(&self, line: usize) -> usize {
        self.lines[line].len() - self.text(line).len()
    }

    fn first_word(&self, line: usize) -> &'c str {
        let word = self.text(line).trim_start_matches(['"', '\'', '.', '[', '@', '-', ' ']);
        word.split(['"', '\'', ':', '=', '(', ' ']).next().unwrap_or_default()
    }

    fn declaration(&self, name: &str) -> Option<usize> {
        let quoted = format!("\"{name}\"");
        let declares = |&line: &usize| match (self.language, self.text(line).split_once('(')) {
            (Language::Yaml, _) => {
                // A resource's key is its variable, and a `name` follows its type where that differs.
                let stated =
                    self.text(line + 2).strip_prefix("name: ").filter(|_| self.text(line + 1).starts_with("type: "));
                self.depth(line) == 2 && stated.map_or(self.first_word(line), |own| own.trim_matches('"')) == name
            }
            (Language::Bicep | Language::AzApi, _) => {
                self.first_word(line) == "resource" && !self.text(line).contains(" existing ")
            }
            (Language::Python, Some((_, ""))) => self.depth(line) == 0 && self.text(line + 1).starts_with(&quoted),
            (_, Some((call, arguments))) => {
                call.contains(' ')
                    && !call.contains("config.")
                    && arguments.trim_start_matches("ctx, ").starts_with(&quoted)
            }
            (_, None) => false,
        };
        // A function's call has no logical name, but its variable is named after it.
        let assigns = |&line: &usize| {
            let variable = self.text(line).split_once('=').map(|(left, _)| left.split([' ', ',']).collect_vec());
            variable.is_some_and(|words| words.iter().any(|word| is_same_name(word, name)))
        };
        let mut lines =
            (0..self.lines.len()).filter(|&line| !self.text(line).starts_with(self.language.comment_marker()));
        lines.clone().find(declares).or_else(|| lines.find(assigns))
    }

    /// C# puts a brace on a line of its own, below what it belongs to.
    fn is_hanging_brace(&self, line: usize) -> bool {
        self.language == Language::CSharp && self.text(line) == "{"
    }

    fn opens_item(&self, line: usize) -> bool {
        !self.is_hanging_brace(line) && !self.text(line).starts_with(['}', ')', ']'])
    }

    /// The least indented of the wanted lines in the block that `parent` opens.
    fn nearest_below(&self, parent: usize, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        let is_inside = |&line: &usize| self.depth(line) > self.depth(parent) || self.is_hanging_brace(line);
        let wanted = (parent + 1..self.lines.len()).take_while(is_inside).filter(|&line| is_wanted(line));
        wanted.min_set_by_key(|&line| self.depth(line)).into_iter()
    }
}
