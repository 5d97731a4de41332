//! Upstream's examples, which a schema.json carries as Markdown.

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Language;
use super::code::comment;
use crate::schema::Member;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub title: String,
    pub code: String,
}

/// The examples that have code in this language, in upstream's order.
pub fn examples(member: Member, language: Language) -> Vec<Example> {
    let mut examples = Vec::new();
    let (mut title, mut text) = (String::new(), String::new());
    let mut is_wanted = false;
    for event in Parser::new(member.examples().unwrap_or_default()) {
        match event {
            Event::Start(tag @ (Tag::Heading { .. } | Tag::CodeBlock(_))) => {
                text.clear();
                is_wanted =
                    matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(name)) if name.parse().ok() == Some(language));
            }
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::End(TagEnd::Heading(_)) => title.clone_from(&text),
            Event::End(TagEnd::CodeBlock) if is_wanted => {
                examples.push(Example { title: title.clone(), code: format!("{}\n", text.trim_end()) });
            }
            _ => {}
        }
    }
    examples
}

/// The examples one after another, each below its title as a comment.
pub fn examples_code(member: Member, language: Language) -> Option<String> {
    let titled = |Example { title, code }| format!("{}{code}", comment(&title, language));
    Some(examples(member, language).into_iter().map(titled).join("\n")).filter(|code| !code.is_empty())
}
