//! The words for a finding, its advice, and what could not be checked.

use crate::check::program::{SourceFinding, Subject};
use crate::check::{Advice, Affected, Finding, Report, Risk, Unchecked, Why};
use crate::diff::{Change, Effect, Rule};
use crate::render::diff::phrase;
use crate::render::property::command_for_replacement_flags;
use crate::render::{Span, style};
use crate::schema::text::clean_line;
use crate::schema::{Side, Token, Version};
use crate::sdk::Language;

/// A longer list of values ends with a count.
const MOST_LISTED: usize = 8;

/// One entry below a resource.
pub struct Item {
    pub is_breaking: bool,
    pub effect: Effect,
    /// Empty for the resource as a whole.
    pub path: String,
    pub sentences: Vec<Sentence>,
    pub side: Option<Side>,
    /// The resource's token in the new release, unless it is gone or unknown there.
    pub in_new: Option<Token>,
}

/// How the front end tells its user to fetch a release.
pub type WayToFetch = fn(Version) -> Span<'static>;

#[derive(Clone)]
pub struct Sentence {
    pub words: Vec<Span<'static>>,
    /// Ends the words. It is kept apart so that wrapping never breaks it.
    pub code: Option<Span<'static>>,
}

impl Sentence {
    /// Its words and then its code.
    pub fn spans(&self) -> Vec<Span<'static>> {
        self.words.iter().chain(&self.code).cloned().collect()
    }
}

fn say(text: impl Into<String>) -> Sentence {
    Sentence { words: vec![Span::raw(text.into())], code: None }
}

impl Sentence {
    fn name(mut self, name: impl ToString, rest: &'static str) -> Self {
        self.words.push(Span::styled(name.to_string(), style::VALUE));
        self.words.extend((!rest.is_empty()).then(|| Span::raw(rest)));
        self
    }

    /// `a, b or c`
    fn listing(self, names: &[impl ToString]) -> Self {
        let shown = &names[..names.len().min(MOST_LISTED)];
        let more = names.len() - shown.len();
        let mut listed = shown.iter().enumerate().fold(self, |sentence, (position, name)| {
            let separator = match shown.len() - position {
                1 => "",
                2 if more == 0 => " or ",
                _ => ", ",
            };
            sentence.name(clean_line(&name.to_string()), separator)
        });
        listed.words.extend((more > 0).then(|| Span::raw(format!(" and {more} more"))));
        listed
    }

    fn code(self, code: &str) -> Self {
        Self { code: Some(Span::styled(clean_line(code).into_owned(), style::VALUE)), ..self }
    }

    /// Joins two sentences, unless the first ends in code.
    pub fn run_on(self, next: Self) -> Result<Self, (Self, Self)> {
        if self.code.is_some() {
            return Err((self, next));
        }
        Ok(Self { words: [self.words, vec![Span::raw("; ")], next.words].concat(), ..next })
    }
}

/// How to settle the findings that are a risk only because replacement flags are missing.
pub fn footnote(report: &Report) -> Option<Sentence> {
    let words = format!("Which inputs of {} force a replacement is not known here. To find out, run ", report.to);
    let is_needed = report.findings().any(|finding| finding.replacement_unknown);
    is_needed.then(|| say(words).code(&command_for_replacement_flags(&report.to)))
}

pub fn finding(finding: &Finding, affected: &Affected, language: Option<Language>) -> Item {
    let Finding { change, to, .. } = finding;
    let token = to.as_ref().map(|token| Span::styled(token.short(), style::TYPE));
    let is_open = affected.findings.iter().filter(|other| other.change.rule == Rule::ResourceMoved).count() > 1;
    let mut words = match change.rule {
        Rule::ResourceMoved if is_open => vec![Span::raw("may have moved to ")],
        Rule::ResourceMoved => vec![Span::raw("moved to ")],
        Rule::ResourceRemoved => vec![Span::raw("removed, and no resource takes its place")],
        _ => what_happened(change, &finding.advice),
    };
    match (token, change.rule) {
        (Some(token), Rule::ResourceMoved) => words.push(token),
        (Some(token), Rule::UnknownName | Rule::ApiVersionRemoved) => words.extend([Span::raw("; use "), token]),
        (Some(token), _) if is_open => words.extend([Span::raw(" (as "), token, Span::raw(")")]),
        _ => {}
    }
    words.extend(consequence(finding));
    let mut sentences = vec![Sentence { words, code: None }];
    sentences.extend(finding.advice.iter().map(|piece| advice(piece, language)));
    let effect = if change.rule == Rule::ApiVersionRemoved { Effect::Removed } else { change.effect() };
    let in_new =
        to.clone().or_else(|| affected.resource.token.clone()).filter(|_| change.rule != Rule::ResourceRemoved);
    Item { is_breaking: finding.fails(), effect, path: change.path.to_string(), sentences, side: change.side, in_new }
}

fn what_happened(change: &Change, advice: &[Advice]) -> Vec<Span<'static>> {
    let mut words = phrase(change);
    match change.rule {
        Rule::RequiredAdded | Rule::NowRequired if advice.is_empty() => words.push(Span::raw(", and not set")),
        Rule::OptionalAdded => words.push(Span::raw(", and filled in unless set")),
        _ => {}
    }
    words
}

/// What a change to an input does to its resource, if anything.
fn consequence(finding: &Finding) -> impl Iterator<Item = Span<'static>> {
    let words = finding.risk.filter(|_| finding.change.side.is_some()).map(|risk| match risk {
        _ if finding.replacement_unknown => "unknown whether this forces a replacement",
        Risk::MayReplace => "this may force a replacement",
        Risk::Replace => "this forces a replacement",
    });
    words.into_iter().flat_map(|words| [Span::raw("; "), Span::styled(words, style::BREAKING)])
}

/// A finding in a program's source. The first sentence is its message, which needs no context, and the others help.
pub fn source_item(found: &SourceFinding, language: Language) -> Item {
    let SourceFinding { subject, finding, .. } = found;
    let change = &finding.change;
    let words = source_message(found).into_iter().chain(consequence(finding)).collect();
    let mut sentences = vec![Sentence { words, code: None }];
    if change.rule == Rule::UnknownValue && !change.values.is_empty() {
        sentences.push(say("it takes ").listing(&change.values));
    }
    if let Some(guess) = found.new_spelling.as_ref().filter(|_| change.likely_successor.is_some()) {
        sentences.push(say("probably now ").name(guess, " (a guess)"));
    }
    sentences.extend(finding.advice.iter().map(|piece| advice(piece, Some(language))));
    let is_gone = matches!(change.rule, Rule::ResourceRemoved | Rule::FunctionRemoved | Rule::UndeclaredName);
    let in_new = finding.to.clone().or_else(|| subject.token.clone()).filter(|_| !is_gone);
    let (effect, path) = (change.effect(), change.path.to_string());
    Item { is_breaking: finding.fails(), effect, path, sentences, side: change.side, in_new }
}

fn source_message(found: &SourceFinding) -> Vec<Span<'static>> {
    let SourceFinding { subject, finding: Finding { change, advice, .. }, spelling, new_spelling, .. } = found;
    let code = |text: &str| Span::styled(clean_line(text).into_owned(), style::VALUE);
    let (text, old, new) = (Span::raw, code(spelling), code(new_spelling.as_deref().unwrap_or_default()));
    let owner = owner(subject);
    match change.rule {
        Rule::UndeclaredName if change.breaking => vec![text("the SDK has no "), old],
        Rule::UndeclaredName => vec![text("the SDK may have no "), old],
        Rule::UnknownInput => vec![owner, text(" has no input "), old],
        Rule::UnknownOutput => vec![owner, text(" has no output "), old],
        Rule::UnknownPath => vec![text("the path "), old, text(" leads to no input of "), owner],
        Rule::MissingInput => vec![owner, text(" needs the input "), old],
        Rule::UnknownValue => match &change.old {
            Some(value) => vec![old, text(" of "), owner, text(" has no value "), code(value.as_str())],
            None => vec![old, text(" of "), owner, text(" has no such value")],
        },
        Rule::ResourceMoved | Rule::FunctionMoved | Rule::TypeMoved
            if advice.contains(&Advice::OneOfSeveral) || advice.contains(&Advice::Unseen) =>
        {
            vec![old, text(" may have moved to "), new]
        }
        Rule::ResourceMoved | Rule::FunctionMoved | Rule::TypeMoved => vec![old, text(" moved to "), new],
        Rule::TypeRenamed | Rule::EnumConstantRenamed => vec![old, text(" is now "), new],
        Rule::ResourceRemoved | Rule::FunctionRemoved | Rule::TypeRemoved => {
            vec![old, text(" is gone, and nothing takes its place")]
        }
        Rule::PropertyRemoved if new_spelling.is_some() && advice.is_empty() && change.likely_successor.is_none() => {
            vec![text("input "), new, text(" of "), owner, text(" goes to the provider under a new name")]
        }
        Rule::ModuleRemoved => vec![text("the module "), old, text(" is gone")],
        _ => {
            let lead = match change.side {
                Some(side) => vec![Span::raw(format!("{side} ")), old, text(" of "), owner, text(": ")],
                None => vec![old, text(": ")],
            };
            [lead, what_happened(&Change { likely_successor: None, ..change.clone() }, advice)].concat()
        }
    }
}

fn owner(subject: &Subject) -> Span<'static> {
    subject.token.as_ref().map_or(Span::raw("this type"), |token| Span::styled(token.short(), style::TYPE))
}

/// As [`source_item`], for what the source cannot tell.
pub fn source_unchecked(subject: &Subject, Unchecked { path, why }: &Unchecked) -> Item {
    let (lead, rest) = match why {
        Why::HiddenValue if path.is_empty() => {
            (say("some inputs of "), " could not be followed, and it has changes that may break or replace it")
        }
        Why::HiddenValue => (
            say("input ").name(path, " of "),
            " could not be followed, and its type has changes that may break or replace it",
        ),
        Why::UnknownShape | Why::WrongRelease => {
            (say("no release held has the shape of "), " here, so the upgrade may break or replace it")
        }
    };
    let words = [lead.words, vec![owner(subject), Span::raw(rest)]].concat();
    unchecked_item(path, Sentence { words, code: None }, subject.token.clone())
}

pub fn unchecked(
    Unchecked { path, why }: &Unchecked,
    Affected { resource, from, .. }: &Affected,
    way_to_fetch: WayToFetch,
) -> Item {
    let misfit = format!("its type or inputs do not fit release {from}");
    let sentence = match (why, resource.release.filter(|&own| Some(own) != from.version())) {
        (Why::HiddenValue, _) => {
            say("its value is secret or unknown, and its type has changes that may break or replace it")
        }
        (Why::UnknownShape, _) => say("no release held has its shape, so the upgrade may break or replace it"),
        (Why::WrongRelease, None) => say(misfit),
        (Why::WrongRelease, Some(own)) => {
            Sentence { code: Some(way_to_fetch(own)), ..say(misfit + "; check from its own release, after ") }
        }
    };
    unchecked_item(path, sentence, resource.token.clone())
}

fn unchecked_item(path: &str, sentence: Sentence, in_new: Option<Token>) -> Item {
    let side = (!path.is_empty()).then_some(Side::Input);
    Item {
        is_breaking: true,
        effect: Effect::Informational,
        path: path.to_owned(),
        sentences: vec![sentence],
        side,
        in_new,
    }
}

/// Code is written in `language`, or else in TypeScript.
pub fn advice(advice: &Advice, language: Option<Language>) -> Sentence {
    use Advice::*;
    match advice {
        CodeOnly => say("a change of code only: the state carries over"),
        AddAlias(type_token) => say("no alias covers this, so to keep the resource, give it the option ")
            .code(&aliases_option(type_token, language)),
        TokenReused => say("the old name now means another Azure resource, so do not keep it"),
        MayBeAnother => say(
            "the new resource has no trace of the old API version, so it may be another Azure resource: compare their resource IDs",
        ),
        Retain => say("to keep it in Azure, deploy it with the option ").name("retainOnDelete", " before the upgrade"),
        IsDefault(version) => say(format!("its default API version is {version}, the one in use")),
        AddPackage(package) => {
            say(format!("to stay on {}, in a package that needs an alias to leave again, run ", package.version))
                .code(&package.to_string())
        }
        UseModule(token) => say("to stay on its API version, use ").name(token.short(), ""),
        NoLongerOffered(version) => say(format!("API version {version} is no longer offered")),
        AtDefault => say("it is at its old default, which the SDK may have filled in"),
        KeepValue(value) => say("to keep the resource, have the program set it to ").name(value, ""),
        IgnoreChanges => say("to keep the resource, list it under ").name("ignoreChanges", ""),
        StillFits => say("the value in use still fits"),
        Respelled(new) => say("it is now spelled ").name(new, ""),
        SetUrlParameter(new) => {
            say("this URL parameter is now ").name(new, ": set that to the resource's present name")
        }
        ImportAgain(new) => say("this URL parameter is now ")
            .name(new, ": to keep the resource, take it out of the state and import it again"),
        DidYouMean(names) => {
            let mut question = say("did you mean ").listing(names);
            question.words.push(Span::raw("?"));
            question
        }
        ComesIn(release) => say(format!("it arrives in release {release}")),
        LastIn(release) => say(format!("the last release that has it is {release}")),
        InPackage(package) => {
            say(format!("API version {} has it; to use that, run ", package.version)).code(&package.to_string())
        }
        InModule(token) => say("another API version has it: use ").name(token.short(), ""),
        OnlyOn(side) => say(format!("it is only an {side}")),
        AtPath(path) => say("there is one of that name at ").name(path, ""),
        Dropped => say("no compiler sees this, and it is dropped without a word"),
        OpenEnum => say("the SDK takes any text here, so it is Azure that may refuse it"),
        OneOfSeveral => say("several resources may take its place: compare their resource IDs"),
        AliasListed => say("the program lists the alias that carries the state over"),
        WriteValue(value) => say("write its value instead: ").name(value, ""),
        Stale => say("the upgrade removes that input"),
        Unseen => say("no input or output has this type, so that is a guess from where its module went"),
        Shared => say("this place serves several resources, which need different edits"),
    }
}

/// The resource option that carries over the state of a resource of this type.
fn aliases_option(type_token: &str, language: Option<Language>) -> String {
    // A JSON string is a string literal in each of these languages.
    let quoted = serde_json::Value::from(type_token);
    match language {
        Some(Language::Python) => format!("aliases=[pulumi.Alias(type_={quoted})]"),
        Some(Language::Go) => format!("pulumi.Aliases([]pulumi.Alias{{{{Type: pulumi.String({quoted})}}}})"),
        Some(Language::CSharp) => format!("Aliases = {{ new Alias {{ Type = {quoted} }} }}"),
        Some(Language::Java) => format!(".aliases(Alias.builder().type({quoted}).build())"),
        _ => format!("aliases: [{{ type: {quoted} }}]"),
    }
}
