//! A template's parameters as config, and as secrets where their declarations say so.

use anyhow::Result;
use heck::ToUpperCamelCase;
use serde_json::Value as Json;

use super::data::{Data, Piece, Text};
use super::document::{field, text_field};
use super::evaluate::Evaluator;
use super::{Note, NoteKind};
use crate::snippet::secret::{describes_password, is_secret_name};

/// How many `$ref`s are followed from one to the next. They may form a cycle.
const MAX_REFERENCES: usize = 16;

impl<'j> Evaluator<'j> {
    /// A fragment may use a parameter that it does not declare, which is then taken for text.
    pub(super) fn parameter(&mut self, name: &str, declared: &'j Json) -> Result<Data> {
        let ty = text_field(self.definition(declared), "type").unwrap_or("string").to_ascii_lowercase();
        let given = self.frame.arguments.as_ref().and_then(|arguments| arguments.get(name)).cloned();
        let default = match given {
            Some(given) => Some(given),
            None => field(declared, "defaultValue").map(|default| self.value(default)).transpose()?,
        };
        let description = field(declared, "metadata").and_then(|metadata| text_field(metadata, "description"));
        let is_free_text = ty == "string" && field(declared, "allowedValues").is_none();
        let is_called_so = is_secret_name(name) || description.is_some_and(describes_password);
        let is_secret = ty.starts_with("secure") || (is_free_text && is_called_so);
        if let Some(default) = &default {
            self.secrets.search(default, is_secret);
        }
        if self.frame.arguments.is_some() {
            return Ok(match default {
                Some(value) if is_secret => self.conceal(value, name),
                Some(value) => self.conceal_secure(value, declared, name),
                None if field(declared, "nullable") == Some(&Json::Bool(true)) => Data::Null,
                None => {
                    self.new_gap(&format!("the parameter {name} of a nested template, which is given no value")).into()
                }
            });
        }
        let key = self.keys.of(&format!("parameters {}", name.to_lowercase()), name);
        if is_secret {
            let note = format!("The parameter {name} is a secret, so its default is left out.");
            self.notes.extend(default.map(|_| Note::general(NoteKind::Secret, note)));
            return Ok(Piece::Secret(key).into());
        }
        if let "object" | "array" = &*ty {
            return Ok(match default {
                Some(default) if is_secret_name(name) => self.conceal(default, name),
                Some(default) => {
                    let default = self.conceal_secure(default, declared, name);
                    let configured = self.configured(key, default);
                    self.secrets.search(&configured, false);
                    configured
                }
                None => {
                    let gap = self.new_gap(&format!("the parameter {name}, an {ty} without a default"));
                    Data::Structure { key, parts: Box::new(gap.into()) }
                }
            });
        }
        let literal = match &default {
            Some(Data::Text(text)) if ty == "bool" => text.fixed().map(|text| text.to_ascii_lowercase()),
            Some(Data::Text(text)) => text.fixed(),
            Some(Data::Number(number)) => Some(number.to_string()),
            Some(Data::Boolean(boolean)) => Some(boolean.to_string()),
            _ => None,
        };
        if default.is_some() && literal.is_none() {
            let note = format!("The default of the parameter {name} is an expression, so the config value has none.");
            self.notes.push(Note::general(NoteKind::Lost, note));
        }
        Ok(match &*ty {
            "int" | "bool" => Data::Scalar { key, default: literal, is_boolean: ty == "bool" },
            _ => Piece::Config { key, default: literal }.into(),
        })
    }

    /// What a `$ref` leads to, in language version 2.0.
    fn definition(&self, declared: &'j Json) -> &'j Json {
        let follow = |own: &&'j Json| self.frame.template?.pointer(text_field(own, "$ref")?.strip_prefix('#')?);
        std::iter::successors(Some(declared), follow).take(MAX_REFERENCES).last().unwrap_or(declared)
    }

    /// A default, with config in place of each literal.
    ///
    /// Under the key `net`, `{"name": "hub", "prefixes": ["10.0.0.0/16"]}` reads `netName`, and either `netPrefixes`
    /// as a whole list or `netPrefixes0`.
    fn configured(&mut self, key: String, default: Data) -> Data {
        let mut part = |step: &str, value| {
            let key = self.key_of_part(&key, step);
            self.configured(key, value)
        };
        let parts = match default {
            Data::Text(text) => match text.fixed() {
                None => return Data::Text(text),
                default => return Piece::Config { key, default }.into(),
            },
            Data::Number(number) => return Data::Scalar { key, default: Some(number.to_string()), is_boolean: false },
            Data::Boolean(value) => return Data::Scalar { key, default: Some(value.to_string()), is_boolean: true },
            Data::List(items) => {
                Data::List(items.into_iter().enumerate().map(|(index, item)| part(&index.to_string(), item)).collect())
            }
            Data::Object(entries) => {
                let entry = |(name, value): (Text, Data)| {
                    let value = part(&name.fixed().unwrap_or_default(), value);
                    (name, value)
                };
                Data::Object(entries.into_iter().map(entry).collect())
            }
            other => return other,
        };
        Data::Structure { key, parts: Box::new(parts) }
    }

    /// A step that holds a secret stays out of the key.
    fn key_of_part(&mut self, whole: &str, step: &str) -> String {
        let word = if self.secrets.is_in(step) { "Entry".to_owned() } else { step.to_upper_camel_case() };
        self.keys.of(&format!("part {whole} {}", step.to_lowercase()), &format!("{whole}{word}"))
    }

    /// `parameters('net').name`, where `net` has no default, is the config value `netName`.
    pub(super) fn part_without_default(&mut self, whole: &str, step: &Data) -> Option<Data> {
        let step = if let Data::Number(index) = step { index.to_string() } else { step.text()?.fixed()? };
        let key = self.key_of_part(whole, &step);
        if is_secret_name(&step) {
            return Some(Piece::Secret(key).into());
        }
        Some(Data::Structure { key: key.clone(), parts: Box::new(Piece::Config { key, default: None }.into()) })
    }

    /// Conceals the parts of a value that its declared type marks as secure.
    fn conceal_secure(&mut self, data: Data, declared: &'j Json, name: &str) -> Data {
        let declared = self.definition(declared);
        if text_field(declared, "type").is_some_and(|ty| ty.to_ascii_lowercase().starts_with("secure")) {
            return self.conceal(data, name);
        }
        if let Some(variant) =
            variant_of(declared, &data).filter(|own| variant_of(self.definition(own), &data).is_none())
        {
            return self.conceal_secure(data, variant, name);
        }
        let mut part = |value, declared: Option<&'j Json>, name: &str| match declared {
            Some(declared) => self.conceal_secure(value, declared, name),
            None => value,
        };
        match data {
            Data::Structure { key, parts } => {
                Data::Structure { key, parts: Box::new(part(*parts, Some(declared), name)) }
            }
            Data::List(items) => {
                Data::List(items.into_iter().map(|item| part(item, field(declared, "items"), name)).collect())
            }
            Data::Object(entries) => {
                let entry = |(key, value): (Text, Data)| {
                    let name = key.fixed().unwrap_or_default();
                    let property = field(declared, "properties").and_then(|properties| field(properties, &name));
                    (key, part(value, property.or(field(declared, "additionalProperties")), &name))
                };
                Data::Object(entries.into_iter().map(entry).collect())
            }
            other => other,
        }
    }

    /// Puts a secret of its own in place of each text that the data spells out.
    pub(super) fn conceal(&mut self, data: Data, name: &str) -> Data {
        match data.into_parts() {
            Data::Text(text) => {
                self.secrets.learn(&text);
                if text.pieces().iter().all(|piece| piece.fixed().is_none()) {
                    return Data::Text(text);
                }
                let key = self.keys.of(&format!("concealed {name} {text:?}"), name);
                let note = format!("{name} is a secret, so its value is left out and the code reads {key}.");
                self.notes.push(Note::general(NoteKind::Secret, note));
                Piece::Secret(key).into()
            }
            Data::List(items) => Data::List(items.into_iter().map(|item| self.conceal(item, name)).collect()),
            Data::Object(entries) => {
                Data::Object(entries.into_iter().map(|(key, value)| (key, self.conceal(value, name))).collect())
            }
            other => other,
        }
    }
}

/// The choice of a discriminated type that a value's tag selects.
fn variant_of<'j>(declared: &'j Json, data: &Data) -> Option<&'j Json> {
    let discriminator = field(declared, "discriminator")?;
    let tag = data.get(text_field(discriminator, "propertyName")?)?.text()?.usual()?;
    field(field(discriminator, "mapping")?, &tag)
}
