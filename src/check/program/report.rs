//! What a check found in a program's source.

use serde::Serialize;

use crate::check::{Finding, Unchecked};
use crate::schema::{ApiVersion, ReleaseId, Token};
use crate::source::{ImportId, Location, ReferenceId, Uses};

pub struct ProgramReport {
    pub from: ReleaseId,
    /// `None` if the program is checked against its own release.
    pub to: Option<ReleaseId>,
    pub uses: Uses,
    /// In the order of the source.
    pub findings: Vec<SourceFinding>,
    /// What a breaking change may touch, though the source cannot tell. It makes a check fail.
    pub unchecked: Vec<(Subject, Unchecked)>,
    /// The number of findings that a comment silences.
    pub silenced: usize,
    pub coverage: Coverage,
}

/// The place that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    /// What to underline.
    pub at: Location,
    /// The resource or function at `from`. For a type or an enum, one that uses it. Where the name is
    /// unknown, the token that it would have.
    pub token: Option<Token>,
    /// The resource's name in Pulumi, if it is known.
    pub name: Option<String>,
    /// The callee that the value reaches, if that is in another statement.
    pub used_at: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceFinding {
    pub subject: Subject,
    pub finding: Finding,
    /// The name or the path that it is about, as the program's language spells it: `network.Zone`, `site_config.ftps`.
    pub spelling: String,
    /// What takes its place, spelled likewise. For a removed property that may be a guess.
    pub new_spelling: Option<String>,
    pub fix: Option<Fix>,
}

/// What to write in place of what is there. Either all of its corrections are made, or none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub safety: Safety,
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Safety {
    /// The program deploys the same as before.
    Safe,
    Unsafe,
}

/// One change to a program, in terms that leave its layout and its imports to the editor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Correction {
    /// The reference has to lead here.
    Reference(ReferenceId, Target),
    /// The reference, a constant, has to give way to a string with this text.
    Literal(ReferenceId, String),
    /// No reference uses this import, which has to lead here. Without a target it has to go.
    UnusedImport(ImportId, Option<Target>),
    /// A key, an attribute or the inside of a string has to read so.
    Respell(Location, String),
    /// This [entry](crate::source::Field::entry) has to go.
    RemoveEntry(Location),
    /// The call at this position of [`Uses::calls`] needs its former token among its aliases.
    AddAlias(usize, String),
}

/// A place in the SDK, spelled as the program's language does. Its section stays as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// `cosmosdb`, or `CosmosDB` in C#.
    pub namespace: String,
    pub version: Option<ApiVersion>,
    /// One for each of the old path's [names](crate::source::SdkPath::names).
    pub names: Vec<String>,
}

/// How much of a program was understood. Each place in the source counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// The files that use the SDK.
    pub files: usize,
    /// Calls of resources and functions.
    pub calls: usize,
    /// Those of which it is known, for every way that they are reached, which inputs they set.
    pub calls_understood: usize,
    /// The inputs that are set, at any depth. A spread that was not followed counts as one.
    pub inputs: usize,
    /// Those that are no such spread, nor an object whose value was not followed.
    pub inputs_understood: usize,
}

impl ProgramReport {
    /// The verdict of a gate. A file that could not be read may hide anything, so it fails too.
    pub fn fails(&self) -> bool {
        self.findings.iter().any(|found| found.finding.fails())
            || !self.unchecked.is_empty()
            || !self.uses.unparsed.is_empty()
    }
}
