//! Each thing that a check has to say, in the one form that text, Markdown, SARIF and annotations share.

use itertools::Itertools;

use super::excerpt::{Excerpt, Masker};
use super::outline::{Outputs, kind_of, sections};
use super::stack::fetch_command;
use super::summary;
use super::wording::{self, Item, Sentence};
use crate::check::Unchecked;
use crate::check::program::{Correction, Fix, Safety, SourceFinding, Subject};
use crate::query::check::{CheckedProgram, CheckedStack, Checkup, Start, Unread, UnreadCause};
use crate::render::{Span, style};
use crate::source::{Cause, Location, MAX_NESTING, Position, Unparsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// It fails the check.
    Error,
    Warning,
}

#[derive(Clone)]
pub struct Diagnostic<'c> {
    pub level: Level,
    /// The `kind` of a finding, or the `why` of what was not checked.
    pub kind: String,
    pub message: Vec<Span<'static>>,
    pub help: Vec<Sentence>,
    /// Relative to the working folder. Only a stack from standard input has none.
    pub file: Option<&'c str>,
    pub place: Option<Place<'c>>,
    /// The call that the value reaches, if that is elsewhere.
    pub used_at: Option<Place<'c>>,
    pub origin: Origin<'c>,
}

/// What a diagnostic words.
#[derive(Clone, Copy)]
pub enum Origin<'c> {
    Finding(&'c SourceFinding),
    Unchecked(&'c Subject, &'c Unchecked),
    /// A file, a project or a stack's resource.
    Other,
}

#[derive(Clone)]
pub struct Place<'c> {
    pub file: &'c str,
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
    /// `None` where the line cannot be shown safely.
    pub excerpt: Option<Excerpt>,
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.start.line, self.start.column)
    }
}

impl Level {
    fn of_failure(fails: bool) -> Self {
        if fails { Self::Error } else { Self::Warning }
    }
}

impl<'c> Diagnostic<'c> {
    fn new(level: Level, kind: impl ToString, message: Vec<Span<'static>>, file: Option<&'c str>) -> Self {
        let kind = kind.to_string();
        Self { level, kind, message, help: Vec::new(), file, place: None, used_at: None, origin: Origin::Other }
    }

    /// The item's first sentence is the message, and the others help.
    fn of_item(item: &Item, kind: impl ToString) -> Self {
        let first = item.sentences.iter().take(1);
        let message = first.flat_map(|first| first.words.iter().chain(&first.code)).cloned().collect();
        let help = item.sentences.iter().skip(1).cloned().collect();
        Self { help, ..Self::new(Level::of_failure(item.is_breaking), kind, message, None) }
    }

    fn helping(mut self, words: impl Into<String>) -> Self {
        self.help.push(Sentence { words: vec![Span::raw(words.into())], code: None });
        self
    }

    pub fn subject(&self) -> Option<&'c Subject> {
        match self.origin {
            Origin::Finding(found) => Some(&found.subject),
            Origin::Unchecked(subject, _) => Some(subject),
            Origin::Other => None,
        }
    }

    pub fn fix(&self) -> Option<&'c Fix> {
        if let Origin::Finding(found) = self.origin { found.fix.as_ref() } else { None }
    }

    /// The help as plain text, with code in backticks.
    pub fn advice(&self) -> String {
        self.help.iter().map(|sentence| plain(&sentence.words) + &plain(sentence.code.as_slice())).join("; ")
    }

    /// The message with its help, as plain text.
    pub fn in_full(&self) -> String {
        let used_at = self.used_at.as_ref().map(|place| format!("it is used at {place}"));
        let fix = self.fix().map(|fix| format!("`{}` {}", fix_flags(fix.safety), plain(&fix_action(fix))));
        let parts = [plain(&self.message)].into_iter().chain(used_at).chain([self.advice()]).chain(fix);
        parts.filter(|part| !part.is_empty()).join("; ")
    }
}

/// Spans as plain text, with code in backticks.
pub fn plain(spans: &[Span]) -> String {
    let is_code = |span: &Span| span.roles.has_any(style::VALUE | style::TYPE);
    spans
        .iter()
        .map(|span| if is_code(span) { format!("`{}`", span.content) } else { span.content.to_string() })
        .collect()
}

pub fn fix_flags(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "--fix",
        Safety::Unsafe => "--fix --unsafe-fixes",
    }
}

/// What a fix does, as the rest of a sentence: `writes cosmosdb.DatabaseAccount and adds the alias`.
pub fn fix_action(fix: &Fix) -> Vec<Span<'static>> {
    let code = |text: String| Span::styled(text, style::VALUE);
    let actions = fix.corrections.iter().map(|correction| match correction {
        Correction::Reference(_, target) | Correction::UnusedImport(_, Some(target)) => {
            let version = target.version.map(|version| version.module());
            let names = [target.namespace.clone()].into_iter().chain(version).chain(target.names.clone());
            vec![Span::raw("changes it to "), code(names.filter(|name| !name.is_empty()).join("."))]
        }
        Correction::UnusedImport(_, None) => vec![Span::raw("removes the import")],
        Correction::Respell(_, text) => vec![Span::raw("writes "), code(text.clone())],
        Correction::RemoveEntry(_) => vec![Span::raw("removes it")],
        Correction::AddAlias(..) => vec![Span::raw("adds the alias")],
    });
    let actions = actions.unique_by(|action| plain(action));
    Itertools::intersperse(actions, vec![Span::raw(" and ")]).flatten().collect()
}

/// Those of the source, then those of the stacks.
pub fn all<'c>(checkup: &'c Checkup, outputs: Outputs) -> Vec<Diagnostic<'c>> {
    let programs = checkup.programs.iter().flat_map(of_program);
    let stacks = checkup.stacks.iter().flat_map(|stack| of_stack(stack, outputs));
    programs.chain(checkup.unread.iter().map(of_unread)).chain(stacks).collect()
}

/// The findings in the order of the source, then what could not be checked.
pub fn of_program(checked: &CheckedProgram) -> Vec<Diagnostic<'_>> {
    let placer = Placer { checked, masker: Masker::new(checked) };
    let report = &checked.report;
    let findings = report.findings.iter().map(|found| {
        let item = wording::source_item(found, checked.program.language);
        let worded = Diagnostic::of_item(&item, found.finding.change.kind);
        placer.about(&found.subject, &item.path, Diagnostic { origin: Origin::Finding(found), ..worded })
    });
    let unchecked = report.unchecked.iter().map(|(subject, unchecked)| {
        let worded = Diagnostic::of_item(&wording::source_unchecked(subject, unchecked), kind_of(unchecked));
        placer.about(subject, &unchecked.path, Diagnostic { origin: Origin::Unchecked(subject, unchecked), ..worded })
    });
    let unparsed = report.uses.unparsed.iter().map(|unparsed| {
        let place = placer.place(unparsed.at, "");
        Diagnostic { file: Some(place.file), place: Some(place), ..of_unparsed(unparsed) }
    });
    findings.chain(unchecked).chain(unparsed).chain(of_start(checked)).collect()
}

struct Placer<'c> {
    checked: &'c CheckedProgram,
    masker: Masker<'c>,
}

impl<'c> Placer<'c> {
    fn about(&self, subject: &Subject, path: &str, diagnostic: Diagnostic<'c>) -> Diagnostic<'c> {
        let place = self.place(subject.at, path);
        let used_at = subject.used_at.map(|at| self.place(at, ""));
        Diagnostic { file: Some(place.file), place: Some(place), used_at, ..diagnostic }
    }

    fn place(&self, at: Location, path: &str) -> Place<'c> {
        let program = &self.checked.program;
        let source = &program.files[at.file.0];
        let (start, end) = (source.position(at.start), source.position(at.end));
        Place { file: program.shown_path(at.file), start, end, excerpt: self.masker.excerpt(at, path) }
    }
}

fn of_unparsed(unparsed: &Unparsed) -> Diagnostic<'static> {
    let (kind, message) = match unparsed.cause {
        Cause::Syntax => ("syntax-error", "this does not parse, so part of the file is not checked".to_owned()),
        Cause::TooDeep => {
            ("too-deep", format!("this is nested more than {MAX_NESTING} deep, so the file is not checked"))
        }
        Cause::TooComplex => {
            ("too-complex", "this takes too many steps to read, so it is not checked in full".to_owned())
        }
    };
    Diagnostic::new(Level::Error, kind, vec![Span::raw(message)], None)
}

/// It is put on the first file that uses the SDK, since a code scanner shows nothing that has no file.
fn of_start(checked: &CheckedProgram) -> Option<Diagnostic<'_>> {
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

pub fn of_unread(Unread { path, cause, may_use_sdk }: &Unread) -> Diagnostic<'_> {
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
fn of_stack<'c>(CheckedStack { file, report }: &'c CheckedStack, outputs: Outputs) -> Vec<Diagnostic<'c>> {
    let groups = sections(report, outputs, fetch_command).flat_map(|(.., groups)| groups);
    let mut diagnostics = Vec::new();
    for group in groups {
        for (name, (item, kind)) in group.names.iter().cartesian_product(group.items.iter().zip(&group.kinds)) {
            let path = (!item.path.is_empty()).then(|| [Span::raw(" "), Span::styled(item.path.clone(), style::VALUE)]);
            let resource = Span::raw(format!("{name} ({})", group.type_name));
            let mut diagnostic = Diagnostic { file: file.as_deref(), ..Diagnostic::of_item(item, kind) };
            diagnostic
                .message
                .splice(..0, [resource].into_iter().chain(path.into_iter().flatten()).chain([Span::raw(": ")]));
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

/// Puts the findings of one move together, where the first of them is.
pub fn folded(diagnostics: Vec<Diagnostic>) -> Vec<Vec<Diagnostic>> {
    let mut entries: Vec<Vec<Diagnostic>> = Vec::new();
    let mut moves = foldhash::HashMap::default();
    for diagnostic in diagnostics {
        let position = if diagnostic.kind.ends_with("-moved") || diagnostic.kind.ends_with("-renamed") {
            let safety = diagnostic.fix().map(|fix| fix.safety);
            let words = (diagnostic.level, plain(&diagnostic.message), diagnostic.advice(), safety);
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
