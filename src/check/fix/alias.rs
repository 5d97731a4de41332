//! Adds a former token to the `aliases` among a resource's options.

use super::draft::Draft;
use super::page::{Page, is_word_character};
use crate::check::program::Correction;
use crate::sdk::Language;
use crate::source::{Call, Location};

/// Texts to insert, each at its offset.
type Insertions = Vec<(usize, String)>;

pub fn write(draft: &mut Draft) {
    let aliases = draft.corrections.iter().filter_map(|&correction| match correction {
        Correction::AddAlias(call, token) => Some((correction, &draft.uses.calls[*call], token)),
        _ => None,
    });
    let aliases: Vec<_> = aliases.collect();
    for &(correction, call, token) in &aliases {
        let page = draft.page(call.at.file);
        // A helper that makes several kinds of resource has one place for the options of all.
        let is_shared = aliases.iter().any(|(_, other, other_token)| other.at == call.at && *other_token != token);
        let is_plain = token.chars().all(|c| c.is_ascii_alphanumeric() || ":/-_".contains(c));
        let is_writable = is_plain && !is_shared && draft.is_understood(page.file);
        // What follows an entry that is removed would go with it.
        let follows_removal = |&(offset, _): &(usize, String)| {
            let end = page.code_before(offset).trim_end_matches(',').len();
            end > 0 && draft.is_removed(page.at(end - 1, end))
        };
        match insertions(draft.language, page, call, token)
            .filter(|all| is_writable && !all.iter().any(follows_removal))
        {
            Some(insertions) => insertions.into_iter().for_each(|(offset, text)| draft.insert(page.file, offset, text)),
            None => drop(draft.declined.insert(correction)),
        }
    }
}

fn insertions(language: Language, page: Page, call: &Call, token: &str) -> Option<Insertions> {
    let options = call.options.at;
    if language == Language::Go {
        return Site { page, call: call.at, options }.go(token);
    }
    // Options may hide in a spread. They and the inputs may also be written elsewhere.
    let has_inputs = call.at.contains(call.inputs.at) && call.inputs.at != call.at;
    if options.is_some_and(|at| !call.at.contains(at)) || (options.is_none() && call.options.is_incomplete) {
        return None;
    }
    let site = Site { page, call: call.at, options };
    match language {
        Language::Python => site.python(token),
        Language::Yaml => site.yaml(token),
        _ if options.is_none() && !has_inputs && !page.slice(call.at).contains(',') => None,
        Language::TypeScript => site.typescript(token),
        Language::CSharp => site.csharp(token),
        _ => site.java(token),
    }
}

/// A constructor's call, and the argument that has its options.
struct Site<'p> {
    page: Page<'p>,
    call: Location,
    options: Option<Location>,
}

impl Site<'_> {
    fn python(&self, token: &str) -> Option<Insertions> {
        let page = self.page;
        let has_package = page.text.lines().any(|line| line.trim_end() == "import pulumi");
        let alias = format!("pulumi.Alias(type_=\"{token}\")");
        let own = format!("pulumi.ResourceOptions(aliases=[{alias}])");
        let mut insertions = match self.options.map(|at| self.value_of(at, "opts", '=')) {
            None => self.append(self.call, &format!("opts={own}"))?,
            Some(at) if self.is_literal(at, "ResourceOptions(", "**") && self.key(at, "aliases").is_none() => {
                self.append(at, &format!("aliases=[{alias}]"))?
            }
            Some(at) => self
                .add_to_list(at, "aliases", &alias)
                .unwrap_or_else(|| merged(at, "pulumi.ResourceOptions.merge", &own)),
        };
        if !has_package {
            let is_import =
                |at: &Location| page.column(at.start) == 0 && !page.text[at.start..].starts_with("from __future__");
            let first = page.mentions("import").chain(page.mentions("from")).filter(is_import).min()?;
            insertions.push((first.start, format!("import pulumi{}", page.line_break(first.start))));
        }
        Some(insertions)
    }

    fn typescript(&self, token: &str) -> Option<Insertions> {
        let quote = if self.page.text.matches('\'').count() > self.page.text.matches('"').count() { '\'' } else { '"' };
        let alias = format!("{{ type: {quote}{token}{quote} }}");
        let own = format!("{{ aliases: [{alias}] }}");
        let Some(at) = self.options else { return self.append(self.call, &own) };
        let is_literal = self.page.slice(at).starts_with('{') && self.is_literal(at, "{", "...");
        if is_literal && self.key(at, "aliases").is_none() {
            return self.append(at, &format!("aliases: [{alias}]"));
        }
        let has_package =
            ["* as pulumi from", "pulumi = require("].iter().any(|import| self.page.text.contains(import));
        let in_list = self.add_to_list(at, "aliases", &alias).filter(|_| is_literal);
        in_list.or_else(|| has_package.then(|| merged(at, "pulumi.mergeOptions", &own)))
    }

    fn go(&self, token: &str) -> Option<Insertions> {
        self.page.mentions("pulumi").next()?;
        let option = format!("pulumi.Aliases([]pulumi.Alias{{{{Type: pulumi.String(\"{token}\")}}}})");
        let arguments = self.page.code_before(self.call.end - 1).trim_end_matches(',');
        match arguments.strip_suffix("...") {
            Some(list) => {
                let others = list.trim_end_matches(|c| is_word_character(c) || c == '.');
                let variable = self.page.at(others.len(), list.len());
                others.trim_end().ends_with(',').then(|| merged(variable, "append", &option))
            }
            None => self.append(self.call, &option),
        }
    }

    fn csharp(&self, token: &str) -> Option<Insertions> {
        let package = if self.page.text.contains("using Pulumi;") { "" } else { "Pulumi." };
        let alias = format!("new {package}Alias {{ Type = \"{token}\" }}");
        let own = format!("new {package}CustomResourceOptions {{ Aliases = {{ {alias} }} }}");
        let Some(at) = self.options.map(|at| self.value_of(at, "options", ':')) else {
            let has_named_argument = self.key(self.call, "args").is_some() || self.key(self.call, "name").is_some();
            return self.append(self.call, &format!("{}{own}", if has_named_argument { "options: " } else { "" }));
        };
        let is_literal = self.page.slice(at).starts_with("new") && self.page.slice(at).ends_with('}');
        if is_literal && self.key(at, "Aliases").is_none() {
            return self.append(at, &format!("Aliases = {{ {alias} }}"));
        }
        Some(merged(at, &format!("{package}CustomResourceOptions.Merge"), &own))
    }

    fn java(&self, token: &str) -> Option<Insertions> {
        let class = |package: &str, name: &str| {
            let is_imported =
                [name, "*"].iter().any(|item| self.page.text.contains(&format!("import {package}.{item};")));
            if is_imported { name.to_owned() } else { format!("{package}.{name}") }
        };
        let options = class("com.pulumi.resources", "CustomResourceOptions");
        let aliases = format!(".aliases({}.builder().type(\"{token}\").build())", class("com.pulumi.core", "Alias"));
        let own = format!("{options}.builder(){aliases}.build()");
        let Some(at) = self.options else { return self.append(self.call, &own) };
        let text = self.page.slice(at);
        Some(
            match text
                .split_once(".builder()")
                .filter(|(class, _)| options.ends_with(class) && !text.contains(".aliases("))
            {
                Some((_, rest)) => vec![(at.end - rest.len(), aliases)],
                None => merged(at, &format!("{options}.merge"), &own),
            },
        )
    }

    /// Only a resource that is laid out by indentation, with its options too.
    fn yaml(&self, token: &str) -> Option<Insertions> {
        let page = self.page;
        let keys = |name| page.mentions(name).filter(|&at| self.call.contains(at) && page.starts_line(at.start));
        let kind = keys("type").min_by_key(|at| page.column(at.start))?;
        let indent = page.indent(kind.start);
        let above =
            page.text[..page.line_start(kind.start)].lines().rev().map(|line| line.len() - line.trim_start().len());
        let step =
            " ".repeat(indent.len() - above.into_iter().find(|&width| 0 < width && width < indent.len()).unwrap_or(0));
        let line = |indent: &str, text: &str| format!("{}{indent}{text}", page.line_break(kind.start));
        let aliases = |indent: &str| line(indent, "aliases:") + &line(indent, &format!("{step}- type: {token}"));
        let Some(options) = keys("options").find(|at| page.indent(at.start) == indent) else {
            return Some(vec![(
                page.line_end(kind.start),
                line(indent, "options:") + &aliases(&format!("{indent}{step}")),
            )]);
        };
        let first_below =
            |key: Location| Some(page.next_code(key.end + 1)).filter(|&next| next > page.line_end(key.end));
        let inner = page.indent(first_below(options)?);
        let Some(list) = keys("aliases").find(|at| self.options.is_some_and(|options| options.contains(*at))) else {
            return (inner.len() > indent.len()).then(|| vec![(page.line_end(options.end), aliases(inner))]);
        };
        let first = first_below(list).filter(|&first| page.text[first..].starts_with('-'))?;
        Some(vec![(page.line_end(list.end), line(page.indent(first), &format!("- type: {token}")))])
    }

    /// An argument without its name.
    fn value_of(&self, argument: Location, name: &str, mark: char) -> Location {
        let value = self.page.slice(argument).strip_prefix(name).and_then(|rest| rest.trim_start().strip_prefix(mark));
        value.map_or(argument, |value| self.page.at(argument.end - value.trim_start().len(), argument.end))
    }

    /// Whether the value is one bracketed list that `opening` starts, with no `spread` in it.
    fn is_literal(&self, value: Location, opening: &str, spread: &str) -> bool {
        let text = self.page.slice(value);
        let Some(first) = text.find(['(', '{']).filter(|&first| text[..=first].ends_with(opening)) else {
            return false;
        };
        let mut depth = 0;
        let closes = |&(offset, c): &(usize, char)| {
            if !self.page.is_in_string(value.start + offset) {
                depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            }
            offset >= first && depth == 0
        };
        !text[..first].contains(' ')
            && !text.contains(spread)
            && text.char_indices().find(closes).is_some_and(|(end, _)| end + 1 == text.len())
    }

    fn key(&self, within: Location, name: &str) -> Option<Location> {
        self.page.words(name).find(|&at| within.contains(at) && !self.page.is_attribute(at))
    }

    /// Puts an item first in the list under `key`, if that list is written out.
    fn add_to_list(&self, options: Location, key: &str, item: &str) -> Option<Insertions> {
        let page = self.page;
        let value = page.code_after(self.key(options, key)?.end).strip_prefix([':', '='])?;
        let list = value
            .trim_start()
            .strip_prefix('[')
            .filter(|list| !list.split(']').next().unwrap_or_default().contains(" for "))?;
        let first = page.next_code(page.text.len() - list.len());
        let comma = if page.text[first..].starts_with(']') { String::new() } else { page.comma(first) };
        Some(vec![(first, format!("{item}{comma}"))])
    }

    /// Puts an item last between the brackets that end `list`.
    fn append(&self, list: Location, item: &str) -> Option<Insertions> {
        let page = self.page;
        let close = list.end - 1;
        let before = page.slice(list).ends_with([')', '}']).then(|| page.code_before(close))?;
        let end = before.len();
        let new_line = format!("{}{}", page.line_break(end), page.indent(end));
        let is_spread_out = page.starts_line(close);
        Some(match before.chars().next_back()? {
            '(' | '{' => vec![(end, item.to_owned())],
            ',' if is_spread_out => vec![(page.line_end(end), format!("{new_line}{item},"))],
            ',' => vec![(end, format!(" {item}"))],
            _ if is_spread_out && page.line_end(end) > end => {
                vec![(end, ",".to_owned()), (page.line_end(end), new_line + item)]
            }
            _ if is_spread_out => vec![(end, format!(",{new_line}{item}"))],
            _ => vec![(end, format!(", {item}"))],
        })
    }
}

/// `function(value, other)`
fn merged(value: Location, function: &str, other: &str) -> Insertions {
    vec![(value.start, format!("{function}(")), (value.end, format!(", {other})"))]
}
