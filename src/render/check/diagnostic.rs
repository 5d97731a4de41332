//! Each thing that a check has to say, in the one form that text, Markdown, SARIF and annotations share.

use std::fmt;

use itertools::Itertools;

use super::excerpt::{Excerpt, Masker};
use super::outline::{Outputs, sections};
use super::stack::fetch_command;
use super::summary;
use super::wording::{self, Item, Sentence};
use crate::check::program::{Correction, Fix, Safety, Subject};
use crate::diff::Rule;
use crate::query::check::{CheckedProgram, CheckedStack, Checkup, Start, Unread, UnreadCause, keeps_its_risk};
use crate::render::{Span, style};
use crate::schema::{Side, Token};
use crate::source::{Cause, FileId, Location, MAX_NESTING, Position, Unparsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// It fails the check.
    Error,
    Warning,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub level: Level,
    /// The `kind` of a finding, or the `why` of what was not checked.
    pub kind: String,
    pub message: Vec<Span<'static>>,
    pub help: Vec<Sentence>,
    /// What a fix does, as the rest of a sentence: `removes it`.
    pub fix: Option<(Safety, Vec<Span<'static>>)>,
    /// Relative to the working folder. Only a stack from standard input has none.
    pub file: Option<String>,
    pub place: Option<Place>,
    /// The call that the value reaches, if that is elsewhere.
    pub used_at: Option<Place>,
    /// `None` if it is about a whole file or project, or about a stack.
    pub about: Option<About>,
}

/// The part of a program's report that a diagnostic words.
#[derive(Clone)]
pub struct About {
    pub position: Listed,
    pub subject: Subject,
    /// Empty for the member as a whole.
    pub path: String,
    pub side: Option<Side>,
    /// The member's token in the new release, unless it is gone or unknown there.
    pub in_new: Option<Token>,
}

/// A position in one of the lists of a program's report.
#[derive(Clone, Copy)]
pub enum Listed {
    Finding(usize),
    Unchecked(usize),
}

#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub id: FileId,
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
    /// `None` where the line cannot be shown safely.
    pub excerpt: Option<Excerpt>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.start.line, self.start.column)
    }
}

impl Level {
    fn of_failure(fails: bool) -> Self {
        if fails { Self::Error } else { Self::Warning }
    }
}

impl Diagnostic {
    fn new(level: Level, kind: impl ToString, message: Vec<Span<'static>>, file: Option<&str>) -> Self {
        let (kind, file) = (kind.to_string(), file.map(str::to_owned));
        Self { level, kind, message, help: Vec::new(), fix: None, file, place: None, used_at: None, about: None }
    }

    /// The item's first sentence is the message, and the others help.
    fn of_item(item: &Item, kind: impl ToString) -> Self {
        let message = item.sentences.first().map(Sentence::spans).unwrap_or_default();
        let help = item.sentences.iter().skip(1).cloned().collect();
        Self { help, ..Self::new(Level::of_failure(item.is_breaking), kind, message, None) }
    }

    fn helping(mut self, words: impl Into<String>) -> Self {
        self.help.push(Sentence { words: vec![Span::raw(words.into())], code: None });
        self
    }

    /// Its place as `file:line:column`, or else its file.
    pub fn location(&self) -> Option<String> {
        self.place.as_ref().map(ToString::to_string).or_else(|| self.file.clone())
    }

    pub fn safety(&self) -> Option<Safety> {
        self.fix.as_ref().map(|(safety, _)| *safety)
    }

    /// Whether the two say the same of one resource, wherever its line is now.
    pub fn is_same_finding(&self, other: &Self) -> bool {
        let name = |diagnostic: &Self| diagnostic.about.as_ref().and_then(|about| about.subject.name.clone());
        (&self.file, &self.message, name(self)) == (&other.file, &other.message, name(other))
    }

    /// The help as plain text, with code in backticks.
    pub fn advice(&self) -> String {
        self.help.iter().map(|sentence| plain(&sentence.spans())).join("; ")
    }

    /// The message with its help, as plain text.
    pub fn in_full(&self) -> String {
        let used_at = self.used_at.as_ref().map(|place| format!("it is used at {place}"));
        let fix = self.fix.as_ref().map(|(safety, action)| format!("`{}` {}", fix_flags(*safety), plain(action)));
        let parts = [plain(&self.message)].into_iter().chain(used_at).chain([self.advice()]).chain(fix);
        parts.filter(|part| !part.is_empty()).join("; ")
    }
}

/// Spans as plain text, with code in backticks.
pub fn plain(spans: &[Span]) -> String {
    spans
        .iter()
        .map(|span| if span.is_code() { format!("`{}`", span.content) } else { span.content.to_string() })
        .collect()
}

pub fn fix_flags(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "--fix",
        Safety::Unsafe => "--fix --unsafe-fixes",
    }
}

/// `changes it to cosmosdb.DatabaseAccount and adds the alias`
fn fix_action(fix: &Fix, rule: Rule) -> Vec<Span<'static>> {
    let code = |text: String| Span::styled(text, style::VALUE);
    let actions = fix.corrections.iter().map(|correction| match correction {
        Correction::Reference(..) if rule == Rule::ModuleRemoved => vec![Span::raw("moves each of its uses")],
        Correction::Reference(_, target) | Correction::UnusedImport(_, Some(target)) => {
            let version = target.version.map(|version| version.module());
            let names = [target.namespace.clone()].into_iter().chain(version).chain(target.names.clone());
            vec![Span::raw("changes it to "), code(names.filter(|name| !name.is_empty()).join("."))]
        }
        Correction::UnusedImport(_, None) => vec![Span::raw("removes the import")],
        Correction::Respell(_, text) => vec![Span::raw("writes "), code(text.clone())],
        Correction::Literal(..) => vec![Span::raw("writes its value")],
        Correction::RemoveEntry(_) => vec![Span::raw("removes it")],
        Correction::AddAlias(..) => vec![Span::raw("adds the alias")],
    });
    let actions = actions.unique_by(|action| plain(action));
    Itertools::intersperse(actions, vec![Span::raw(" and ")]).flatten().collect()
}

/// Those of the source, then those of the stacks.
pub fn all(checkup: &Checkup, outputs: Outputs) -> Vec<Diagnostic> {
    let programs = checkup.programs.iter().flat_map(of_program);
    let stacks = checkup.stacks.iter().flat_map(|stack| of_stack(stack, outputs));
    programs.chain(checkup.unread.iter().map(of_unread)).chain(stacks).collect()
}

/// The findings in the order of the source, then what could not be checked.
pub fn of_program(checked: &CheckedProgram) -> Vec<Diagnostic> {
    let placer = Placer { checked, masker: Masker::new(checked) };
    let report = &checked.report;
    let findings = report.findings.iter().enumerate().map(|(position, found)| {
        let item = wording::source_item(found, checked.program.language);
        let fix = found.fix.as_ref().map(|fix| (fix.safety, fix_action(fix, found.finding.change.rule)));
        Diagnostic { fix, ..placer.about(Listed::Finding(position), &found.subject, item, found.finding.change.kind) }
    });
    let unchecked = report.unchecked.iter().enumerate().map(|(position, (subject, unchecked))| {
        let item = wording::source_unchecked(subject, unchecked);
        placer.about(Listed::Unchecked(position), subject, item, unchecked.why.to_string())
    });
    let unparsed = report.uses.unparsed.iter().map(|unparsed| {
        let place = placer.place(unparsed.at, "");
        Diagnostic { file: Some(place.file.clone()), place: Some(place), ..of_unparsed(unparsed) }
    });
    findings.chain(unchecked).chain(unparsed).chain(of_start(checked)).collect()
}

/// What may replace a resource, or hide that, after the findings at the positions `fixed` are fixed. None offers a fix.
pub fn risks(checked: &CheckedProgram, fixed: &[usize]) -> Vec<Diagnostic> {
    let is_risk = |about: &About| match about.position {
        Listed::Finding(position) => {
            let found = &checked.report.findings[position];
            if fixed.contains(&position) { keeps_its_risk(found) } else { found.finding.risk.is_some() }
        }
        Listed::Unchecked(_) => true,
    };
    let risks = of_program(checked).into_iter().filter(|diagnostic| diagnostic.about.as_ref().is_some_and(is_risk));
    risks.map(|risk| Diagnostic { fix: None, ..risk }).collect()
}

struct Placer<'c> {
    checked: &'c CheckedProgram,
    masker: Masker<'c>,
}

impl Placer<'_> {
    fn about(&self, position: Listed, subject: &Subject, item: Item, kind: impl ToString) -> Diagnostic {
        let worded = Diagnostic::of_item(&item, kind);
        let Item { path, side, in_new, .. } = item;
        let place = self.place(subject.at, &path);
        let used_at = subject.used_at.map(|at| self.place(at, ""));
        let about = Some(About { position, subject: subject.clone(), path, side, in_new });
        Diagnostic { file: Some(place.file.clone()), place: Some(place), used_at, about, ..worded }
    }

    fn place(&self, at: Location, path: &str) -> Place {
        let program = &self.checked.program;
        let source = &program.files[at.file.0];
        let (start, end) = (source.position(at.start), source.position(at.end));
        let file = program.shown_path(at.file).to_owned();
        Place { file, id: at.file, start, end, excerpt: self.masker.excerpt(at, path) }
    }
}

fn of_unparsed(unparsed: &Unparsed) -> Diagnostic {
    let (kind, message) = match unparsed.cause {
        Cause::Syntax => ("syntax-error", "this does not parse, so part of the file is not checked".to_owned()),
        Cause::TooDeep => {
            ("too-deep", format!("code is nested more than {MAX_NESTING} deep, so the file is not checked"))
        }
        Cause::TooComplex => {
            ("too-complex", "this takes too many steps to read, so it is not checked in full".to_owned())
        }
    };
    Diagnostic::new(Level::of_failure(unparsed.may_use_sdk), kind, vec![Span::raw(message)], None)
}

/// It is put on the first file that uses the SDK, since a code scanner shows nothing that has no file.
fn of_start(checked: &CheckedProgram) -> Option<Diagnostic> {
    let (kind, help) = match checked.start {
        Start::Unknown => ("unknown-release", "name the release that is deployed with --from, or pin it"),
        Start::OtherMajor => ("wrong-release", "get the project's release with `azx fetch`"),
        _ => return None,
    };
    let (program, uses) = (&checked.program, &checked.report.uses);
    let places = uses.imports.iter().map(|import| import.item).chain(uses.references.iter().map(|named| named.at));
    let file = places.map(|at| at.file).min_by_key(|&file| (!program.is_asked(file), file));
    let file = file.map_or(&*program.folder, |file| program.shown_path(file));
    Some(Diagnostic::new(Level::Error, kind, vec![Span::raw(summary::stand_in(checked)?)], Some(file)).helping(help))
}

pub fn of_unread(Unread { path, cause, may_use_sdk }: &Unread) -> Diagnostic {
    let kind = match cause {
        UnreadCause::Unreadable(_) | UnreadCause::NotText => "unreadable",
        UnreadCause::TooLarge { .. } => "too-large",
        UnreadCause::TooManyFiles { .. } => "too-many-files",
    };
    let message =
        if *may_use_sdk { "this may use the SDK, and is not checked" } else { "values from here are not followed" };
    let diagnostic = Diagnostic::new(
        Level::of_failure(*may_use_sdk),
        kind,
        vec![Span::raw(format!("{message}: {cause}"))],
        Some(path),
    );
    diagnostic.helping("if it is no part of the program, list it in .gitignore")
}

/// One for each finding of each resource. State has no lines to point at.
fn of_stack(CheckedStack { file, report }: &CheckedStack, outputs: Outputs) -> Vec<Diagnostic> {
    let groups = sections(report, outputs, fetch_command).flat_map(|(.., groups)| groups);
    let mut diagnostics = Vec::new();
    for group in groups {
        for (name, (item, kind)) in group.names.iter().cartesian_product(group.items.iter().zip(&group.kinds)) {
            let path = (!item.path.is_empty()).then(|| [Span::raw(" "), Span::styled(item.path.clone(), style::VALUE)]);
            let resource = Span::raw(format!("{name} ({})", group.type_name));
            let mut diagnostic = Diagnostic { file: file.clone(), ..Diagnostic::of_item(item, kind) };
            diagnostic
                .message
                .splice(..0, [resource].into_iter().chain(path.into_iter().flatten()).chain([Span::raw(": ")]));
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

/// Puts the findings of one move, to another name or API version, together, where the first of them is.
pub fn folded(diagnostics: Vec<Diagnostic>) -> Vec<Vec<Diagnostic>> {
    let mut entries: Vec<Vec<Diagnostic>> = Vec::new();
    let mut moves = foldhash::HashMap::default();
    for diagnostic in diagnostics {
        let is_move = ["-moved", "-renamed", "api-version-changed"].iter().any(|kind| diagnostic.kind.ends_with(kind));
        let position = if is_move {
            let words = (diagnostic.level, plain(&diagnostic.message), diagnostic.advice(), diagnostic.safety());
            *moves.entry(words).or_insert(entries.len())
        } else {
            entries.len()
        };
        match entries.get_mut(position) {
            Some(entry) => entry.push(diagnostic),
            None => entries.push(vec![diagnostic]),
        }
    }
    entries
}
