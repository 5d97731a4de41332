//! What the reader finds in a program, before any release is looked at.

mod csharp;
mod damage;
mod go;
mod java;
mod limits;
mod python;
mod read_back;
mod round_trip;
mod typescript;
mod yaml;

use azx::sdk::Language;
use azx::source::{self, SdkPath, SourceFile, Uses, Value, ValueKind, Word};
use itertools::Itertools;

/// What a program uses, with each part written out as text.
pub struct Reading {
    pub files: Vec<SourceFile>,
    pub uses: Uses,
}

/// An opened `storage` module declares the names that start with `Storage`, `Sku` or `Kind`.
pub fn read(language: Language, files: &[(&str, &str)]) -> Reading {
    let files = files.iter().map(|&(path, text)| SourceFile::new(path.to_owned(), text.to_owned())).collect_vec();
    let declaring = |opened: &[&SdkPath], name: &str| {
        let is_storage =
            |path: &&SdkPath| path.namespace.as_ref().is_some_and(|it| it.text.eq_ignore_ascii_case("storage"));
        opened
            .iter()
            .position(is_storage)
            .filter(|_| ["Storage", "Sku", "Kind"].iter().any(|start| name.starts_with(start)))
    };
    Reading { uses: source::on_deep_stacks(|| source::Parsed::new(language, &files).uses(&declaring)), files }
}

fn dotted<'w>(words: impl IntoIterator<Item = &'w Word>) -> String {
    words.into_iter().map(|word| &word.text).join(".")
}

/// `storage.v20230101.Inputs:SkuArgs`
pub fn spelled(path: &SdkPath) -> String {
    let module = dotted([&path.major, &path.namespace, &path.version].into_iter().flatten());
    let added = path.added_package.map(|version| format!("@{version}")).unwrap_or_default();
    let section = path.section.map(|section| format!(".{section:?}")).unwrap_or_default();
    format!("{module}{added}{section}:{}", dotted(&path.names))
}

impl Reading {
    /// `storage:StorageAccount "logs" {kind: "StorageV2", …}`, each once. `…` is a gap, `?` unknown and `_` computed.
    pub fn calls(&self) -> Vec<String> {
        let calls = self.uses.calls.iter().map(|call| {
            let name = call.name.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
            format!("{}{name} {}", spelled(&self.uses[call.callee].path), self.value(&call.inputs))
        });
        calls.unique().collect()
    }

    /// In the order of the source.
    pub fn references(&self) -> Vec<String> {
        self.uses
            .references
            .iter()
            .sorted_by_key(|reference| reference.at)
            .map(|reference| spelled(&reference.path))
            .collect()
    }

    /// `storage:StorageAccount.primaryEndpoints.web`, for the chains that no other goes on from.
    pub fn reads(&self) -> Vec<String> {
        let reads = &self.uses.reads;
        let longest =
            reads.iter().filter(|read| !reads.iter().any(|other| other != *read && other.path.starts_with(&read.path)));
        longest.map(|read| format!("{}.{}", spelled(&self.uses[read.of].path), dotted(&read.path))).collect()
    }

    pub fn text_at(&self, at: source::Location) -> &str {
        &self.files[at.file.0].text[at.range()]
    }

    pub fn value(&self, value: &Value) -> String {
        match &value.kind {
            ValueKind::Null => "null".to_owned(),
            ValueKind::Text(text) => format!("{text:?}"),
            ValueKind::Number(number) => number.to_string(),
            ValueKind::Boolean(boolean) => boolean.to_string(),
            ValueKind::Constant(reference) => spelled(&self.uses[*reference].path),
            ValueKind::List(items) => format!("[{}]", items.iter().map(|item| self.value(item)).join(", ")),
            ValueKind::OneOf(choices) => choices.iter().map(|choice| self.value(choice)).join(" | "),
            ValueKind::Computed => "_".to_owned(),
            ValueKind::Unknown => "?".to_owned(),
            ValueKind::Object(object) => {
                let ty = object.ty.map(|ty| dotted(&self.uses[ty].path.names)).unwrap_or_default();
                let fields = object.fields.iter().map(|field| {
                    assert_eq!(self.text_at(field.key.at), &*field.key.text, "a key's place holds its text");
                    format!("{}: {}", field.key.text, self.value(&field.value))
                });
                format!("{ty}{{{}}}", fields.chain(object.gap.map(|_| "…".to_owned())).join(", "))
            }
        }
    }
}
