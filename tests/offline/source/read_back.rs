//! Reads a printed snippet as a program, and compares that with what was printed.

use azx::check::program::{self};
use azx::sdk::{Language, SdkNames, text_of};
use azx::snippet::value::{Dynamic, Node, Record, Value as Printed};
use azx::snippet::{Declaration, Program};
use azx::source::{SourceFile, Uses, Value, ValueKind};
use azx::store::{Release, Store};
use itertools::Itertools;

/// The first thing that is found in the snippet, or that does not read back as it was printed.
pub fn read_back(store: &Store, release: &Release, language: Language, snippet: &Program) -> Result<(), String> {
    let code = snippet.code().unwrap();
    let files = [SourceFile::new(format!("main.{}", language.extension()), code)];
    let report = program::run(store, language, &files, release, None).unwrap();
    let (uses, code) = (&report.uses, &files[0].text);
    if let Some(unparsed) = uses.unparsed.first() {
        return Err(format!("{:?} at {:.80}", unparsed.cause, &code[unparsed.at.start..]));
    }
    if let Some(found) = report.findings.first() {
        return Err(format!("{:?} at {:.80}", found.finding.change.rule, &code[found.subject.at.range()]));
    }
    let coverage = report.coverage;
    if (coverage.calls, coverage.calls_understood) != (snippet.declarations.len(), snippet.declarations.len()) {
        return Err(format!("{coverage:?}"));
    }
    snippet.declarations.iter().try_for_each(|declaration| {
        Comparison { uses, snippet, names: declaration.subject.names().unwrap() }.declaration(declaration)
    })
}

struct Comparison<'c, 'a> {
    uses: &'c Uses,
    snippet: &'c Program<'a>,
    names: &'c SdkNames<'a>,
}

impl<'a> Comparison<'_, 'a> {
    fn declaration(&self, declaration: &Declaration<'a>) -> Result<(), String> {
        let name = Some(&*declaration.name).filter(|_| !self.names.is_function());
        let callee = self.names.callee();
        let calls = self.uses.calls.iter().filter(|call| {
            let words = self.uses[call.callee].path.names.iter().map(|word| &word.text).join(".");
            call.name.as_deref() == name && words == callee
        });
        let outcomes = calls.map(|call| self.record(&declaration.inputs, &call.inputs));
        outcomes.find_or_last(Result::is_ok).unwrap_or(Err(format!("no call of {callee} named {name:?}")))
    }

    fn record(&self, record: &Record<'a>, read: &Value) -> Result<(), String> {
        let ValueKind::Object(object) = &read.kind else { return Err(format!("{:?} is no object", read.kind)) };
        if object.gap.is_some() || object.fields.len() != record.fields.len() {
            return Err(format!("{} fields of {}, gap {:?}", object.fields.len(), record.fields.len(), object.gap));
        }
        record.fields.iter().try_for_each(|field| {
            let key = self.names.property(record.object, field.property);
            let found = object.fields.iter().find(|own| *own.key.text == key).ok_or(format!("no {key}"))?;
            self.node(&field.node, &found.value).map_err(|fault| format!("{key}: {fault}"))
        })
    }

    fn node(&self, node: &Node<'a>, read: &Value) -> Result<(), String> {
        let language = self.uses.language;
        let is_same = match (&node.value, &read.kind) {
            (Printed::Record(record), _) => return self.record(record, read),
            (Printed::List(_, items), ValueKind::List(read)) if items.len() == read.len() => {
                return items.iter().zip(&**read).try_for_each(|(item, read)| self.node(item, read));
            }
            // A builder takes one item without a list.
            (Printed::List(_, items), _) if language == Language::Java && items.len() == 1 => {
                return self.node(&items[0], read);
            }
            (Printed::Map(_, entries), ValueKind::Object(read)) if entries.len() == read.fields.len() => {
                return entries.iter().zip(&read.fields).try_for_each(|((key, item), field)| {
                    if **key == *field.key.text { self.node(item, &field.value) } else { Err(format!("no key {key}")) }
                });
            }
            // C#'s `= { }` does not say what it adds nothing to.
            (Printed::Map(_, entries), ValueKind::List(read)) => entries.is_empty() && read.is_empty(),
            (Printed::EmptyObject, ValueKind::Object(read)) => read.fields.is_empty(),
            (Printed::Text(text), _) => is_text(text, read),
            (Printed::Dynamic(Dynamic::Constant(name)), _) => is_text(&self.snippet.constants[name], read),
            (&Printed::Integer(integer), &ValueKind::Number(read)) => integer as f64 == read,
            (Printed::Number(number), ValueKind::Number(read)) => number == read,
            (Printed::Boolean(boolean), ValueKind::Boolean(read)) => boolean == read,
            (&Printed::Choice(enumeration, value), &ValueKind::Constant(reference)) => {
                let constant = self.uses[reference].path.names.last().map(|word| &*word.text);
                self.names.enum_constant(enumeration, value).as_deref() == constant
            }
            (Printed::Choice(_, value), ValueKind::Number(read)) => text_of(value.value()).parse() == Ok(*read),
            (Printed::Choice(_, value), _) => is_text(&text_of(value.value()), read),
            (Printed::Null, ValueKind::Null) => true,
            // These are known only when the program runs.
            (Printed::Dynamic(_) | Printed::TypedConfig { .. } | Printed::Template(_) | Printed::Asset(_), read) => {
                matches!(read, ValueKind::Unknown | ValueKind::Computed | ValueKind::OneOf(_))
            }
            _ => false,
        };
        if is_same { Ok(()) } else { Err(format!("read as {:.200}", format!("{:?}", read.kind))) }
    }
}

/// A text that needs an escape is only known to be a text.
fn is_text(text: &str, read: &Value) -> bool {
    match &read.kind {
        ValueKind::Text(read) => **read == *text,
        ValueKind::Computed => text.contains(|c| matches!(c, '"' | '\\') || !matches!(c, ' '..='~')),
        _ => false,
    }
}
