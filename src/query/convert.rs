//! What Pulumi code is this ARM JSON?

use anyhow::Result;
use serde_json::json;

use super::Query;
use crate::convert::{self, Conversion, Use};
pub use crate::convert::{Counts, MAX_BYTES, NoKnownType, Note, NoteKind, Versions, looks_like_arm};
use crate::sdk::Language;
use crate::store::Release;

/// A whole program, with the notes as comments above it.
pub struct Converted {
    pub code: String,
    pub notes: Vec<Note>,
    pub counts: Counts,
    pub resource_count: usize,
    /// The resources that have an ID, as `pulumi import` reads them from a file.
    pub imports: Vec<serde_json::Value>,
    pub has_catalog: bool,
}

impl<'a> Query<'a> {
    pub fn convert(
        self,
        release: &'a Release,
        json: &str,
        language: Language,
        versions: Versions,
    ) -> Result<Converted> {
        let Conversion { program, live_ids, notes, counts } =
            convert::convert(self.store, release, json, language, Use::Program, versions)?;
        let imports = program.declarations.iter().zip(live_ids).filter_map(|(declaration, id)| {
            Some(json!({"type": declaration.subject.member().token(), "name": declaration.name, "id": id?}))
        });
        Ok(Converted {
            code: program.code()?,
            notes,
            counts,
            resource_count: program.declarations.len(),
            imports: imports.collect(),
            has_catalog: crate::arm::readable_catalog(self.store).is_some(),
        })
    }
}
