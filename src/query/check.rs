//! What does an upgrade do to this stack?

use anyhow::Result;

use super::Query;
use crate::check;
pub use crate::check::{Report, Stack};
use crate::snippet::Language;
use crate::store::Release;

impl Query<'_> {
    /// `from` overrides the release that the state gives for each resource. Advice is written in `language`.
    pub fn check<'s>(
        self,
        stack: &'s Stack,
        from: Option<&Release>,
        to: &Release,
        language: Option<Language>,
    ) -> Result<Report<'s>> {
        Ok(Report { language, ..check::run(self.store, stack, from, to)? })
    }
}
