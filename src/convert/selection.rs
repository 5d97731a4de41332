//! A tree of values as a [`Selection`], which can be edited and written in any language.

use serde_json::Value as Json;

use crate::schema::Shape;
use crate::snippet::template::{OutputName, Owner, Piece, Template};
use crate::snippet::value::{Dynamic, Node, Part, Record, Value};
use crate::snippet::{Selection, Setting, path};

/// The tree has no constants or defaults. A reference goes by its declaration's logical name among `names`.
pub fn selection_of(inputs: &Record, names: &[String]) -> Selection {
    let mut selection = Selection::default();
    add_record(&mut selection, names, inputs, "");
    selection
}

fn add_record(selection: &mut Selection, names: &[String], record: &Record, at: &str) {
    for field in &record.fields {
        add(selection, names, &field.node, &path::child(at, field.name()));
    }
}

fn add(selection: &mut Selection, names: &[String], node: &Node, at: &str) {
    let text = |text: &str| Setting::Text(text.to_owned());
    let setting = match &node.value {
        Value::Record(record) => {
            let variants = node.declared.variants();
            let own = variants.iter().find(|variant| variant.object == record.object);
            if let Some(variant) = own.filter(|_| matches!(node.declared.shape(), Shape::Union(_))) {
                selection.choose_variant(at, &variant.label());
            }
            if !record.fields.is_empty() {
                return add_record(selection, names, record, at);
            }
            text("{}")
        }
        Value::List(_, items) if items.is_empty() => text("[]"),
        Value::Map(_, entries) if entries.is_empty() => text("{}"),
        Value::List(_, items) => {
            return items
                .iter()
                .enumerate()
                .for_each(|(index, item)| add(selection, names, item, &path::item(at, index)));
        }
        Value::Map(_, entries) => {
            return entries.iter().for_each(|(key, item)| add(selection, names, item, &path::entry(at, key)));
        }
        // Under a key of a free-form value a setting is read as JSON, so text that is JSON needs quotes.
        Value::Text(own)
            if matches!(node.declared.shape(), Shape::Any) && at.contains("[\"") && own.parse::<Json>().is_ok() =>
        {
            text(&Json::from(own.as_str()).to_string())
        }
        Value::Code(code) => Setting::Code(code.clone()),
        Value::Dynamic(dynamic) => Setting::Template(Template(vec![piece(dynamic, names)])),
        Value::Template(parts) => {
            let pieces = parts.iter().map(|part| match part {
                Part::Text(text) => Piece::Text(text.clone()),
                Part::Dynamic(dynamic) => piece(dynamic, names),
            });
            Setting::Template(Template(pieces.collect()))
        }
        scalar => Setting::Text(scalar.typed().unwrap_or_default()),
    };
    selection.set(at, setting);
}

fn piece(dynamic: &Dynamic, names: &[String]) -> Piece {
    match dynamic {
        Dynamic::Config(key) | Dynamic::Constant(key) => Piece::Config(key.clone()),
        Dynamic::Secret(key) => Piece::Secret(key.clone()),
        Dynamic::Output(reference) => {
            let owner = Owner::Named(names[reference.declaration].clone());
            Piece::Output(OutputName { owner, path: reference.path() })
        }
    }
}
