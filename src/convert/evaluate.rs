//! Translates the few expressions that nearly all templates use. Any other becomes a gap.

use anyhow::{Result, ensure};
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::Value as Json;

use super::data::{Data, Piece, Text};
use super::document::{field, keys_of, text_field};
use super::expression::Expression;
use super::id::{ResourceId, absolute, path_segments};
use super::names::Names;
use super::secrets::Secrets;
use super::{Note, NoteKind};
use crate::snippet::secret::is_secret_name;

/// Of values inside each other, counting those that variables bring in.
const MAX_DEPTH: usize = 100;
/// Variables that each use the one before twice would fill any memory.
const MAX_EXPANDED_BYTES: usize = 256 << 20;

/// What one template's expressions can see.
#[derive(Default)]
pub struct Frame<'j> {
    /// `None` for Azure's answers, whose square brackets are only text.
    pub template: Option<&'j Json>,
    /// Tells it from the other templates of the input.
    number: usize,
    /// The values of a nested template's parameters. The outermost one's come from config.
    pub arguments: Option<Data>,
    /// The ID that it is deployed to, in segments.
    pub scope: Vec<Text>,
    /// Where resources go instead, inside a nested template whose expressions are still this one's.
    pub target: Option<Vec<Text>>,
    /// Parameters and variables by section and lower-case name. One that is being worked out has no value yet.
    known: HashMap<(&'static str, String), Option<Data>>,
}

#[derive(Default)]
pub struct Evaluator<'j> {
    pub frame: Frame<'j>,
    pub keys: Names,
    pub secrets: Secrets,
    pub notes: Vec<Note>,
    frame_count: usize,
    gaps: HashMap<String, usize>,
    depth: usize,
    expanded_bytes: usize,
}

impl<'j> Evaluator<'j> {
    /// Turns to another template, and gives the frame to come back to.
    pub fn enter(&mut self, template: Option<&'j Json>, arguments: Option<Data>) -> Frame<'j> {
        self.frame_count += 1;
        // Parameters get their own names before any key is made up.
        for name in template.into_iter().flat_map(|own| keys_of(own, "parameters")).filter(|_| arguments.is_none()) {
            self.keys.of(&format!("parameters {}", name.to_lowercase()), name);
        }
        let frame = Frame { template, number: self.frame_count, arguments, ..Frame::default() };
        std::mem::replace(&mut self.frame, frame)
    }

    /// Says which parameters and variables nothing has used, and looks through all of them for secrets.
    pub fn leave(&mut self, outer: Frame<'j>) -> Result<()> {
        for section in ["parameters", "variables"] {
            let names = self.frame.template.into_iter().flat_map(|template| keys_of(template, section)).collect_vec();
            let mut unused =
                names.iter().filter(|name| !self.frame.known.contains_key(&(section, name.to_lowercase())));
            let unused = unused.join(", ");
            if !unused.is_empty() {
                let text = format!("These {section} are left out, as only gaps or nothing use them: {unused}.");
                self.notes.push(Note::general(NoteKind::Lost, text));
            }
        }
        let note_count = self.notes.len();
        for section in ["parameters", "variables"] {
            for name in self.frame.template.into_iter().flat_map(|template| keys_of(template, section)) {
                self.named(section, name)?;
            }
        }
        self.notes.truncate(note_count);
        self.frame = outer;
        Ok(())
    }

    pub fn is_version_2(&self) -> bool {
        self.frame.template.is_some_and(|template| field(template, "languageVersion").is_some())
    }

    /// Something that the deployment supplies, as config.
    pub fn supplied(&mut self, words: &str) -> Text {
        Text::from_iter([Piece::Config { key: self.keys.of(words, words), default: None }])
    }

    /// `source` tells it from other gaps, and is never shown.
    pub fn gap(&mut self, source: &str, cause: String) -> Piece {
        let next = self.gaps.len();
        Piece::Gap { id: *self.gaps.entry(format!("{} {source}", self.frame.number)).or_insert(next), cause }
    }

    /// A gap that is like no other.
    pub fn new_gap(&mut self, cause: &str) -> Piece {
        self.gap(&self.gaps.len().to_string(), cause.to_owned())
    }

    pub fn value(&mut self, json: &Json) -> Result<Data> {
        self.deeper(|own| {
            Ok(match json {
                Json::Null => Data::Null,
                Json::Bool(boolean) => Data::Boolean(*boolean),
                Json::Number(number) => Data::Number(number.clone()),
                Json::String(text) => own.string(text)?,
                Json::Array(items) => Data::List(items.iter().map(|item| own.value(item)).try_collect()?),
                Json::Object(entries) => own.object(entries)?,
            })
        })
    }

    fn deeper(&mut self, evaluate: impl FnOnce(&mut Self) -> Result<Data>) -> Result<Data> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, too_deep());
        let data = evaluate(self);
        self.depth -= 1;
        data
    }

    pub fn object<'e>(&mut self, entries: impl IntoIterator<Item = (&'e String, &'e Json)>) -> Result<Data> {
        let mut object = Vec::new();
        for (key, value) in entries {
            let loops = value.as_array().filter(|_| key == "copy" && self.frame.template.is_some());
            match loops.and_then(|loops| loops.iter().map(looped_name).collect::<Option<Vec<_>>>()) {
                Some(names) => {
                    object.extend(names.into_iter().map(|name| (name.into(), self.new_gap("a copy loop").into())))
                }
                None => {
                    let key = self.string(key)?;
                    object.push((self.as_text(key), self.value(value)?));
                }
            }
        }
        Ok(Data::Object(object))
    }

    fn string(&mut self, text: &str) -> Result<Data> {
        let source = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        match source.filter(|_| self.frame.template.is_some()) {
            None => Ok(Data::Text(text.into())),
            Some(source) if source.starts_with('[') => Ok(Data::Text(text[1..].into())),
            Some(source) => match Expression::parse(source) {
                Some(expression) => self.expression(&expression),
                None => Ok(self.gap(source, "an expression that cannot be read".to_owned()).into()),
            },
        }
    }

    fn expression(&mut self, expression: &Expression) -> Result<Data> {
        self.deeper(|own| {
            let (translated, cause) = match expression {
                Expression::Text(text) => return Ok(Data::Text(text.as_str().into())),
                Expression::Integer(integer) => return Ok(Data::Number((*integer).into())),
                Expression::Call(name, arguments) => (own.call(name, arguments)?, format!("a call of {name}()")),
                Expression::Access(holder, key) => {
                    let (holder, key) = (own.expression(holder)?, own.expression(key)?);
                    let cause = match holder.text().map(Text::pieces) {
                        Some([Piece::Gap { cause, .. }]) => cause.clone(),
                        _ => "a part of a value that is not known here".to_owned(),
                    };
                    (own.access(&holder, &key), cause)
                }
            };
            Ok(translated.unwrap_or_else(|| own.gap(&format!("{expression:?}"), cause).into()))
        })
    }

    fn access(&mut self, holder: &Data, key: &Data) -> Option<Data> {
        if let (Data::Structure { key: whole, .. }, Some(_)) = (holder, holder.text()) {
            return self.part_without_default(whole, key);
        }
        if let (Data::List(items), Data::Number(index)) = (holder.parts(), key) {
            return items.get(usize::try_from(index.as_u64()?).ok()?).cloned();
        }
        let name = key.text()?.fixed()?;
        if let Some([Piece::Secret(key)]) = holder.text().map(Text::pieces) {
            let words = format!("{key}_{name}");
            return Some(Piece::Secret(self.keys.of(&words, &words)).into());
        }
        let value = holder.get(&name)?.clone();
        Some(if is_secret_name(&name) { self.conceal(value, &name) } else { value })
    }

    fn call(&mut self, name: &str, arguments: &[Expression]) -> Result<Option<Data>> {
        type Function = fn(&mut Evaluator, Vec<Data>) -> Option<Data>;
        let function: Function = match &*name.to_ascii_lowercase() {
            section @ ("parameters" | "variables") => {
                let section = if section == "parameters" { "parameters" } else { "variables" };
                let [argument] = arguments else { return Ok(None) };
                let name = self.expression(argument)?.text().and_then(Text::fixed);
                return name.map(|name| self.named(section, &name)).transpose();
            }
            "concat" => |own, arguments| own.concat(arguments),
            "format" => |own, arguments| own.format(arguments),
            "resourceid" => |own, arguments| own.resource_id(arguments, 4),
            "subscriptionresourceid" => |own, arguments| own.resource_id(arguments, 2),
            "resourcegroup" => |own, _| own.deployed_to(4, "name"),
            "subscription" => |own, _| own.deployed_to(2, "subscriptionId"),
            "true" => |_, _| Some(Data::Boolean(true)),
            "false" => |_, _| Some(Data::Boolean(false)),
            "null" => |_, _| Some(Data::Null),
            _ => return Ok(None),
        };
        let arguments = arguments.iter().map(|argument| self.expression(argument)).try_collect()?;
        Ok(function(self, arguments))
    }

    /// A parameter or a variable, which is worked out once.
    fn named(&mut self, section: &'static str, name: &str) -> Result<Data> {
        let entry = (section, name.to_lowercase());
        let data = match self.frame.known.get(&entry) {
            Some(Some(data)) => data.clone(),
            Some(None) => self.new_gap(&format!("{name}, which is defined by itself")).into(),
            None => {
                self.frame.known.insert(entry.clone(), None);
                let declared = self.frame.template.and_then(|template| field(field(template, section)?, name));
                let data = match section {
                    "parameters" => self.parameter(name, declared.unwrap_or(&Json::Null))?,
                    _ => self.variable(name, declared)?,
                };
                self.frame.known.insert(entry, Some(data.clone()));
                data
            }
        };
        self.charge(data.size());
        ensure!(
            self.expanded_bytes <= MAX_EXPANDED_BYTES,
            "its variables expand past the limit of {} MB",
            MAX_EXPANDED_BYTES >> 20
        );
        ensure!(data.depth() <= MAX_DEPTH, too_deep());
        Ok(data)
    }

    fn charge(&mut self, bytes: usize) -> bool {
        self.expanded_bytes += bytes;
        self.expanded_bytes <= MAX_EXPANDED_BYTES
    }

    fn variable(&mut self, name: &str, declared: Option<&Json>) -> Result<Data> {
        let Some(declared) = declared else {
            return Ok(self.new_gap(&format!("the variable {name}, which is a loop or is not declared")).into());
        };
        let data = self.value(declared)?;
        self.secrets.search(&data, is_secret_name(name));
        Ok(match data.text().map(Text::pieces) {
            _ if is_secret_name(name) => self.conceal(data, name),
            Some([Piece::Literal(text)]) => {
                let name = self.keys.of(&format!("variables {} {name}", self.frame.number), name);
                Piece::Constant { name, text: text.clone() }.into()
            }
            _ => data,
        })
    }

    pub fn as_text(&mut self, data: Data) -> Text {
        match data.into_parts() {
            Data::Text(text) => text,
            Data::Number(number) => number.to_string().as_str().into(),
            Data::Scalar { key, default, is_boolean: false } => Text::from_iter([Piece::Config { key, default }]),
            _ => Text::from_iter([self.new_gap("a value that is turned into text")]),
        }
    }

    fn concat(&mut self, arguments: Vec<Data>) -> Option<Data> {
        if arguments.iter().any(|argument| matches!(argument.parts(), Data::List(_))) {
            let arguments = arguments.into_iter().map(Data::into_parts);
            let lists = arguments.map(|list| if let Data::List(items) = list { Some(items) } else { None });
            return Some(Data::List(lists.collect::<Option<Vec<_>>>()?.concat()));
        }
        let texts = arguments.into_iter().map(|argument| self.as_text(argument)).collect_vec();
        Some(Data::Text(texts.iter().flat_map(Text::pieces).cloned().collect()))
    }

    /// `{0}` is the first argument and `{{` a brace. A format such as `{0:N2}` is not translated.
    fn format(&mut self, arguments: Vec<Data>) -> Option<Data> {
        let texts = arguments.into_iter().map(|argument| self.as_text(argument)).collect_vec();
        let (format, texts) = texts.split_first()?;
        let format = format.fixed()?;
        let mut rest = format.as_str();
        let mut pieces = Vec::new();
        while let Some(brace) = rest.find(['{', '}']) {
            if rest[brace..].starts_with("{{") || rest[brace..].starts_with("}}") {
                pieces.push(Piece::Literal(rest[..=brace].to_owned()));
                rest = &rest[brace + 2..];
                continue;
            }
            let (index, after) = rest[brace..].strip_prefix('{')?.split_once('}')?;
            let text = texts.get(index.parse::<usize>().ok()?)?;
            if !self.charge(Data::Text(text.clone()).size()) {
                return None;
            }
            pieces.push(Piece::Literal(rest[..brace].to_owned()));
            pieces.extend_from_slice(text.pieces());
            rest = after;
        }
        pieces.push(Piece::Literal(rest.to_owned()));
        Some(Data::Text(pieces.into_iter().collect()))
    }

    /// The arguments before the type replace the last names of the scope, which has `length` segments.
    fn resource_id(&mut self, arguments: Vec<Data>, length: usize) -> Option<Data> {
        let texts = arguments.into_iter().map(|argument| self.as_text(argument)).collect_vec();
        let is_type = |text: &Text| text.fixed().is_some_and(|text| text.contains('/'));
        let (before, rest) = texts.split_at(texts.iter().position(is_type).filter(|&count| count * 2 <= length)?);
        let mut scope = self.frame.scope.iter().take(length).cloned().collect_vec();
        if !before.is_empty() {
            let subscription = scope.get(1).filter(|_| scope[0].is("subscriptions") && before.len() * 2 < length);
            let names = subscription.into_iter().chain(before).cloned().collect_vec();
            let kinds = ["subscriptions", "resourceGroups"].into_iter().take(names.len()).map(Text::from);
            scope = kinds.interleave(names).collect();
        }
        let names = rest[1..].iter().flat_map(path_segments).collect_vec();
        let id = ResourceId::new(&scope, rest[0].fixed()?.trim_matches('/'), &names)?;
        Some(Data::Text(absolute(&id.segments())))
    }

    /// The resource group or the subscription, whose ID has `length` segments and ends in the field `name`.
    fn deployed_to(&mut self, length: usize, name: &str) -> Option<Data> {
        let scope = self.frame.scope.get(..length).filter(|scope| scope[0].is("subscriptions"))?.to_vec();
        let supplied = match length {
            2 => ("tenantId", self.supplied("tenantId")),
            _ => {
                let key = self.keys.of(&format!("location {}", scope[3].identity()), "resourceGroupLocation");
                ("location", Text::from_iter([Piece::Config { key, default: None }]))
            }
        };
        let fields = [("id", absolute(&scope)), (name, scope[length - 1].clone()), supplied];
        Some(Data::Object(fields.map(|(key, text)| (key.into(), Data::Text(text))).into()))
    }
}

/// The property that an item of `copy` fills.
fn looped_name(item: &Json) -> Option<&str> {
    field(item, "input").and(text_field(item, "name"))
}

fn too_deep() -> String {
    format!("its values or variables lie more than {MAX_DEPTH} levels inside each other")
}
