//! The code of some items, with the values in it.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::input::{Layout, Subscript};
use super::replay::Replayed;
use super::work::{ItemId, Standing};
use crate::query::member::implicit_outputs;
use crate::schema::Shape;
use crate::snippet::value::{Dynamic, Node, Part, Value};
use crate::snippet::{
    Declaration, Needs, Program, Record, Request, Selection, Setting, check_is_written, compose, path, text_outputs,
    warning,
};

/// How many names down the outputs on offer go.
const OUTPUT_DEPTH: usize = 3;

/// The engine's warning for each setting. Finding the API version that has a value is too slow to repeat.
pub(super) type KnownWarnings = HashMap<(ItemId, String, Setting), Option<String>>;

/// A written program, or one resource by itself.
pub struct Sheet<'a> {
    pub code: String,
    /// What may not be as the user meant it.
    pub warnings: Vec<String>,
    /// The item behind each of the first declarations. The engine added the others.
    pub(super) ids: Vec<ItemId>,
    pub(super) program: Program<'a>,
}

impl<'a> Sheet<'a> {
    pub(super) fn write(
        parts: &[&Replayed<'a>],
        needs: Needs,
        mut warnings: Vec<String>,
        known: &mut KnownWarnings,
    ) -> Result<Self> {
        let names = parts.iter().filter_map(|part| part.item.name.as_deref()).collect_vec();
        let mut own_warnings = parts.iter().map(|part| part.left_out.clone()).collect_vec();
        let name_of = |id: &ItemId| parts.iter().find(|part| part.item.id == *id)?.item.name.clone();
        let drafts = parts.iter().zip(&mut own_warnings).map(|(part, own)| {
            let mut draft = part.draft(&names, own);
            draft.after = part.item.after.iter().filter_map(name_of).collect();
            draft
        });
        let drafts = drafts.collect();
        let mut program = compose(drafts, needs)?;
        for ((part, declaration), mut own) in parts.iter().zip(&mut program.declarations).zip(own_warnings) {
            declaration.export.take_if(|_| part.item.standing == Standing::Needed);
            for (path, setting) in part.own_settings() {
                let key = (part.item.id, path.to_owned(), setting.clone());
                own.extend(known.entry(key).or_insert_with(|| warning_for(declaration, path, setting)).clone());
            }
            let lead = if parts.len() > 1 { format!("{}: ", declaration.name) } else { String::new() };
            warnings.extend(own.into_iter().unique().map(|warning| format!("{lead}{warning}")));
        }
        program.remarks.extend(warnings.iter().cloned());
        Ok(Self { code: program.code()?, warnings, ids: parts.iter().map(|part| part.item.id).collect(), program })
    }

    pub(super) fn declaration(&self, id: ItemId) -> Option<&Declaration<'a>> {
        self.program.declarations.get(self.ids.iter().position(|&own| own == id)?)
    }

    /// Each item with its logical name.
    pub fn names(&self) -> impl Iterator<Item = (ItemId, &str)> {
        self.ids.iter().zip(&self.program.declarations).map(|(&id, declaration)| (id, declaration.name.as_str()))
    }

    /// What an item may refer to, as `NAME.OUTPUT` with its description: all IDs, all names, then the rest.
    pub fn outputs_for(&self, id: ItemId) -> Vec<(String, Option<&'a str>)> {
        let mut outputs = Vec::new();
        for (_, declaration) in self.ids.iter().zip(&self.program.declarations).filter(|&(&other, _)| other != id) {
            let shape = declaration.subject.shape();
            let mut own = implicit_outputs(shape).map(|own| (own.name.to_owned(), Some(own.description))).collect_vec();
            own.extend(
                text_outputs(shape, OUTPUT_DEPTH).into_iter().map(|text| (text.path, text.property.description())),
            );
            let rank = |path: &str| (path != "id", path != "name", path.matches('.').count());
            let own = own.into_iter().unique_by(|(path, _)| path.clone());
            outputs.extend(own.map(|(path, about)| (rank(&path), format!("{}.{path}", declaration.name), about)));
        }
        outputs.sort_by_key(|&(rank, ..)| rank);
        outputs.into_iter().map(|(_, name, about)| (name, about)).collect()
    }

    /// A value on one line, such as `{name: system, count: 2}`. It ends soon after `room` bytes.
    pub fn summary(&self, node: &Node, room: usize) -> String {
        let joined = |entries: &mut dyn Iterator<Item = (String, &Node)>| {
            entries.fold(String::new(), |text, (lead, item)| match room.checked_sub(text.len()) {
                None => text,
                Some(left) => {
                    format!("{text}{}{lead}{}", if text.is_empty() { "" } else { ", " }, self.summary(item, left))
                }
            })
        };
        match &node.value {
            Value::List(_, items) => format!("[{}]", joined(&mut items.iter().map(|item| (String::new(), item)))),
            Value::Map(_, entries) => {
                format!("{{{}}}", joined(&mut entries.iter().map(|(key, item)| (format!("{key}: "), item))))
            }
            Value::Record(record) => {
                let mut fields = record.fields.iter().map(|field| (format!("{}: ", field.name()), &field.node));
                format!("{{{}}}", joined(&mut fields))
            }
            Value::TypedConfig { key, .. } => format!("${{config.{key}}}"),
            Value::Dynamic(dynamic) => self.spelled(dynamic),
            Value::Template(parts) => {
                let spelled = |part: &Part| match part {
                    Part::Text(text) => text.replace("${", "$${"),
                    Part::Dynamic(dynamic) => self.spelled(dynamic),
                };
                parts.iter().map(spelled).collect()
            }
            scalar => scalar.typed().unwrap_or_default(),
        }
    }

    /// As the user would type it.
    fn spelled(&self, dynamic: &Dynamic) -> String {
        let inside = match dynamic {
            Dynamic::Config(key) => format!("config.{key}"),
            Dynamic::Constant(key) => key.clone(),
            Dynamic::Secret(key) => format!("secret.{key}"),
            Dynamic::Output(reference) => {
                let owner = &self.program.declarations[reference.declaration];
                // What the engine added by itself has no name that the user could rely on.
                let is_item = reference.declaration < self.ids.len();
                let owner = if is_item { owner.name.clone() } else { owner.subject.member().token().short() };
                format!("{owner}.{}", reference.path())
            }
        };
        format!("${{{inside}}}")
    }

    /// How many values the user has yet to fill in.
    pub fn placeholders(&self) -> usize {
        self.program
            .declarations
            .iter()
            .flat_map(|own| own.inputs.descendants())
            .filter(|node| is_placeholder(node))
            .count()
    }
}

/// Whether it is text like `<account-name>`.
pub fn is_placeholder(node: &Node) -> bool {
    let Value::Text(text) = &node.value else { return false };
    text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).is_some_and(|words| !words.contains(['<', '>']))
}

fn warning_for(declaration: &Declaration, path: &str, setting: &Setting) -> Option<String> {
    let change = declaration.subject.checked_change(&Request { path, setting: Some(setting.clone()) }).ok()?;
    let unwritten = check_is_written(&change, declaration).err().map(|error| error.to_string());
    unwritten.or_else(|| warning(&change, declaration))
}

impl Layout {
    pub(super) fn new(inputs: &Record, replayed: &Replayed) -> Self {
        let starter = replayed.starter.as_ref().map(|starter| starter.selection.clone()).unwrap_or_default();
        let mut layout = Self { starter, subscripts: HashMap::default() };
        for field in &inputs.fields {
            layout.add(&field.node, field.name(), &replayed.selection);
        }
        layout
    }

    fn add(&mut self, node: &Node, path: &str, selection: &Selection) {
        let items = match &node.value {
            // JSON is one value, and edited as text.
            _ if matches!(node.declared.shape(), Shape::Any) && selection.setting(path).is_some() => return,
            Value::Record(record) => {
                let fields = record.fields.iter();
                return fields.for_each(|field| self.add(&field.node, &path::child(path, field.name()), selection));
            }
            Value::List(_, items) => {
                items.iter().enumerate().map(|(index, item)| (Subscript::Index(index), item)).collect_vec()
            }
            Value::Map(_, entries) => {
                let keys = selection.keys(path);
                let given = entries.iter().filter(|(key, _)| keys.contains(key));
                given.map(|(key, item)| (Subscript::Key(key.clone()), item)).collect_vec()
            }
            _ => return,
        };
        for (subscript, item) in items {
            self.add(item, &subscript.below(path), selection);
            self.subscripts.entry(path.to_owned()).or_default().push(subscript);
        }
    }
}
