//! Pasted ARM JSON as items to edit.

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;

use super::Editor;
use super::work::{Edit, Standing, Start};
use crate::convert::{self, Conversion, Note, NoteKind, Use};
use crate::sdk::Language;
use crate::snippet::{Declaration, Selection, path, unused};
use crate::store::Release;

/// What a paste has brought.
pub struct PasteSummary {
    pub resources: usize,
    /// How many notes tell of something that the code lacks.
    pub losses: usize,
}

impl<'a> Editor<'a> {
    /// Goes to the first resource of the JSON. Several join the program. `words` are those of the last
    /// search, which is not to choose among the items again.
    pub fn paste(&mut self, json: &str, release: &'a Release, language: Language, words: &str) -> Result<PasteSummary> {
        let Conversion { program, mut notes, .. } = convert::convert(
            self.query.store(),
            release,
            json,
            Language::Yaml,
            Use::Selections,
            convert::Versions::Default,
        )?;
        let losses = notes.iter().filter(|note| matches!(note.kind, NoteKind::Gap | NoteKind::Lost)).count();
        let summary = PasteSummary { resources: program.declarations.len(), losses };
        self.switch(release, language);
        let names = self.free_names(&program.declarations);
        self.step(|editor| {
            let mut ids = Vec::new();
            for (declaration, name) in program.declarations.iter().zip(&names) {
                // The first resource also takes the notes that concern no single one.
                let is_own = |note: &mut Note| note.resource.as_ref().is_none_or(|own| *own == declaration.name);
                let item = editor.work.push(release.id(), declaration.subject.member().token(), Start::Minimal);
                item.name = Some(name.clone());
                item.edits = edits_for(&convert::selection_of(&declaration.inputs, &names));
                item.notes = notes.extract_if(.., is_own).map(|note| note.text).collect();
                item.standing = if summary.resources > 1 { Standing::Added } else { Standing::Apart };
                ids.push(item.id);
            }
            let first = editor.work.items.len() - ids.len();
            for (item, declaration) in editor.work.items[first..].iter_mut().zip(&program.declarations) {
                item.after = declaration.depends_on.iter().map(|&other| ids[other]).collect();
            }
            editor.work.current = ids[0];
            Ok(())
        })?;
        words.clone_into(&mut self.work.words);
        Ok(summary)
    }

    /// Logical names that the program does not have yet, and that can be typed in `${NAME.OUTPUT}`.
    fn free_names(&self, declarations: &[Declaration]) -> Vec<String> {
        let in_program = self.work.program().filter_map(|item| item.name.clone());
        let mut taken: HashSet<_> = in_program.chain(["config", "secret"].map(str::to_owned)).collect();
        let free_name = |declaration: &Declaration| {
            let name = unused(&declaration.name.replace('.', "-"), |name| taken.contains(name));
            taken.insert(name.clone());
            name
        };
        declarations.iter().map(free_name).collect()
    }
}

/// Each setting, after the choice of each variant on the way to it.
fn edits_for(selection: &Selection) -> Vec<Edit> {
    let places = selection.settings().flat_map(|(own, _)| path::walk(own).map(|(_, prefix)| prefix));
    let variants = [""]
        .into_iter()
        .chain(places)
        .unique()
        .filter_map(|place| Some(Edit::Variant(place.to_owned(), selection.variant(place)?.to_owned())));
    variants.chain(selection.settings().map(|(own, setting)| Edit::Set(own.to_owned(), setting.clone()))).collect()
}
