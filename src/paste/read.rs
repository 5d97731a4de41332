//! From a pasted text to the questions in it. Nothing here looks at a release.

use itertools::Itertools;

use super::TextKind;
use super::forms::{FORMS, Form};
use super::reference::{Origin, Reference};
use super::words::{self, Captures};
use crate::schema::{ApiVersion, without_subscripts};
use crate::sdk::Language;
use crate::sdk::case::is_identifier;

/// Types of the languages and of Pulumi's core, some of which are also names in the schema.
const BUILT_IN_TYPES: [&str; 12] =
    ["Output", "Input", "Module", "NoneType", "str", "string", "number", "boolean", "dict", "list", "object", "never"];
/// A text that names a resource is a message rather than a search from this many words on.
const FEWEST_WORDS_OF_PROSE: usize = 6;
/// Pulumi writes `error` at most this many words after the resource that failed.
const MOST_WORDS_TO_ERROR: usize = 5;
/// What Pulumi writes after a resource that it is about to change.
const CHANGES: [&str; 4] = ["create", "update", "replace", "delete"];
/// What Azure writes beside a property's name.
const LABELS: [&str; 3] = ["property", "parameter", "field"];
const MOST_SUSPECTS: usize = 12;
/// How the SDKs' names for types end.
const TYPE_ENDINGS: [&str; 6] = ["Response", "Args", "ArgsDict", "PtrInput", "ArrayInput", "MapInput"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// Where is this module, member or type?
    Name(Reference),
    /// What about this property or enum value? The message may not say whose it is.
    Part { owner: Option<Reference>, part: String, form: Form },
    /// What does the input take that has the first of these types to be the provider's?
    Mismatch(Vec<Reference>),
    /// What does the schema say of the inputs that an unknown message about this resource seems to name?
    Failure { resource: Reference, suspects: Vec<String> },
    /// Which API version does Azure take instead? `arm_type` may lack its provider.
    Version { resource: Option<Reference>, arm_type: Option<String>, refused: ApiVersion, supported: Vec<ApiVersion> },
}

/// What a text asks.
pub(super) struct Reading {
    pub kind: TextKind,
    pub language: Option<Language>,
    pub questions: Vec<Question>,
    /// What is left to ask if the questions turn out not to be about the schema.
    pub fallback: Vec<Question>,
    /// Every name that is surely the provider's, which tells whose `SkuArgs` is meant.
    pub mentions: Vec<Reference>,
    /// Normalized.
    pub text: String,
}

/// `None` for an ordinary query.
pub(super) fn read(pasted: &str) -> Option<Reading> {
    let text = words::normalize(pasted);
    let words = words::split(&text);
    let mentions = words.iter().enumerate().filter_map(|(at, word)| Some((at, mention(word)?))).collect_vec();
    let mut errors = Vec::new();
    let mut imports = Vec::new();
    let mut position = 0;
    while position < words.len() {
        let Some((language, form, captures, length)) = form_at(&words[position..]) else {
            position += 1;
            continue;
        };
        // Pulumi and tracebacks name the resource before they say what is wrong with it.
        let resource = resource_near(&mentions, position);
        let asked = questions(form, &captures, resource).unwrap_or_default();
        let list = if form == Form::Import { &mut imports } else { &mut errors };
        list.extend(asked.into_iter().map(|question| (language, question)));
        position += length;
    }
    // A sentence that names the input says more than the lines on its type that follow.
    if errors.iter().any(|(_, question)| matches!(question, Question::Part { form: Form::BadInput, .. })) {
        errors.retain(|(_, question)| !matches!(question, Question::Mismatch(_)));
    }
    let fallback = about_names(&words, &mentions);
    let mentions = mentions.into_iter().map(|(_, mention)| mention).unique().collect_vec();
    let is_prose = words.len() >= FEWEST_WORDS_OF_PROSE;
    let is_go_import = |mention: &Reference| mention.language == Some(Language::Go) && mention.name.is_none();
    let (kind, asked) = if !errors.is_empty() {
        (TextKind::Error, errors.iter().flat_map(|error| narrowed(error, &imports)).collect_vec())
    } else if !imports.is_empty() && !text.to_ascii_lowercase().contains("error") {
        // Go lists its imports without a keyword each.
        let listed = mentions.iter().filter(|mention| is_go_import(mention));
        imports.extend(listed.map(|mention| (None, Question::Name(mention.clone()))));
        (TextKind::Code, imports)
    } else if is_prose || text.contains("urn:pulumi:") || mentions.iter().any(is_go_import) {
        let is_code = !is_prose || (!mentions.is_empty() && mentions.iter().all(is_go_import));
        let asked = fallback.iter().map(|question| (None, question.clone())).collect();
        (if is_code { TextKind::Code } else { TextKind::Other }, asked)
    } else {
        return None;
    };
    let by_names = mentions.iter().find_map(|mention| mention.language);
    let is_template = mentions.iter().any(|mention| mention.origin == Origin::Template);
    let by_form = asked.iter().find_map(|(language, _)| *language).filter(|_| kind != TextKind::Code || !is_template);
    let questions = asked.into_iter().map(|(_, question)| question).unique().collect_vec();
    let language = by_names.or(by_form);
    (!questions.is_empty()).then_some(Reading { kind, language, questions, fallback, mentions, text })
}

/// A name with the position of its word.
type Mention = (usize, Reference);

/// The resource that the sentence at `position` is about. A token goes before an Azure ID, which may be
/// that of a parent or of anything that the resource refers to.
fn resource_near(mentions: &[Mention], position: usize) -> Option<&Reference> {
    let named = mentions.iter().filter(|(_, mention)| mention.name.is_some());
    let nearest =
        named.min_by_key(|(at, mention)| (mention.origin == Origin::Template, *at > position, at.abs_diff(position)));
    nearest.map(|(_, mention)| mention)
}

/// The questions in a text whose sentences are unknown. The first kind of clue that it has counts:
/// resources that failed, those that change, any other names, the SDKs' types, and last properties.
fn about_names(words: &[&str], mentions: &[Mention]) -> Vec<Question> {
    let named = mentions.iter().filter(|(_, mention)| mention.namespace.is_some() || mention.name.is_some());
    let tokens = named.clone().filter(|(_, mention)| mention.origin != Origin::Template && mention.name.is_some());
    let ends = tokens.clone().skip(1).map(|(at, _)| *at).chain([words.len()]);
    let failures = tokens.clone().zip(ends).filter_map(|((at, resource), end)| {
        let start = words[*at..end].iter().take(MOST_WORDS_TO_ERROR + 1).position(|word| is_error(word))?;
        Some(Question::Failure { resource: resource.clone(), suspects: suspects(&words[at + start..end]) })
    });
    let is_changed = |(at, _): &&Mention| words.get(at + 1).is_some_and(|step| CHANGES.contains(step));
    let about = |(_, mention): &Mention| Question::Name(mention.clone());
    let mut clues =
        vec![failures.collect_vec(), tokens.filter(is_changed).map(about).collect(), named.map(about).collect()];
    if words.iter().any(|word| is_error(word) || ["cannot", "implement"].contains(word) || word.starts_with("Code=")) {
        // mypy does not say which argument of a resource it refuses.
        let called = words.windows(4).filter(|phrase| phrase[..3] == ["overload", "variant", "of"]);
        clues.push(called.filter_map(|phrase| Reference::any(phrase[3])).map(Question::Name).collect());
        let is_type = |name: &String| TYPE_ENDINGS.iter().any(|ending| name.ends_with(ending) && name != ending);
        let types = words.iter().filter_map(|word| Reference::any(word));
        let types = types.filter(|found| found.name.as_ref().is_some_and(is_type));
        // Compilers name the type that they expect last.
        clues.push(types.rev().map(Question::Name).collect());
        // Without a resource to check it against, only a word that is both code and labelled will do.
        let parts = (0..words.len()).filter(|&at| is_labelled(words, at)).filter_map(|at| as_path(words[at]));
        let parts = parts.filter(|path| is_code(path)).take(1);
        clues.push(parts.map(|part| Question::Part { owner: None, part, form: Form::BadInput }).collect());
    }
    clues.into_iter().find(|questions| !questions.is_empty()).unwrap_or_default().into_iter().unique().collect()
}

fn is_error(word: &str) -> bool {
    word.eq_ignore_ascii_case("error")
}

/// The words of a message that may be properties. Each service has its own sentences, so these are
/// whatever is spelled as code, or stands beside a word such as `property`.
fn suspects(words: &[&str]) -> Vec<String> {
    let suspect = |at: usize| as_path(words[at]).filter(|path| is_code(path) || is_labelled(words, at));
    (0..words.len()).filter_map(suspect).unique().take(MOST_SUSPECTS).collect()
}

fn is_code(path: &str) -> bool {
    path.contains('.') || path.chars().skip(1).any(char::is_uppercase)
}

fn is_labelled(words: &[&str], at: usize) -> bool {
    let around = &words[at.saturating_sub(1)..words.len().min(at + 2)];
    let is_label = |word: &&str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(word));
    words[at].starts_with("Target=") || (!words[at].starts_with("Code=") && around.iter().any(is_label))
}

/// `None` for what cannot be a property, or is far more often a word of the sentence.
fn as_path(word: &str) -> Option<String> {
    let path = property_path(word.rsplit('=').next()?);
    let is_prose = LABELS.iter().chain(&["name", "type", "value", "id"]).any(|own| own.eq_ignore_ascii_case(&path));
    (path.split('.').all(is_identifier) && !is_prose).then_some(path)
}

/// `rules[0].name` is the path `rules.name`, and `kind(String)` the method `kind`.
fn property_path(word: &str) -> String {
    without_subscripts(word.split('(').next().unwrap_or(word))
}

fn mention(word: &str) -> Option<Reference> {
    // javac calls every builder `Builder`, but prints the line that made it.
    let builder = || Reference::any(word.split_once(".builder")?.0.rsplit('(').next()?);
    Reference::qualified(word).or_else(builder)
}

/// The first form that matches here, with the number of words that it takes.
fn form_at<'t>(words: &[&'t str]) -> Option<(Option<Language>, Form, Captures<'t>, usize)> {
    let mut forms = FORMS.iter().flat_map(|(language, patterns)| patterns.iter().map(move |form| (*language, form)));
    forms.find_map(|(language, &(form, pattern))| {
        let mut captures = Captures::default();
        let rest = words::match_start(pattern, words, fits, &mut captures)?;
        Some((language, form, captures, words.len() - rest.len()))
    })
}

fn fits(hole: &str, word: &str) -> bool {
    match hole {
        "module" => module(word).is_some(),
        "version" | "versions" => words::api_version(word).is_some(),
        "names" | "parts" => is_identifier(word) && !["from", "import", "and"].contains(&word),
        "class" => word.starts_with(char::is_uppercase),
        "qualified" | "field" => word.contains('.'),
        _ => true,
    }
}

/// pyright may write a module as `..web`.
fn module(word: &str) -> Option<Reference> {
    let relative = word.strip_prefix('.').map(|name| name.trim_start_matches('.')).filter(|name| is_identifier(name));
    let relative = relative.map(|name| Reference { namespace: Some(name.to_owned()), ..Reference::default() });
    Reference::qualified(word).or(relative)
}

/// `None` where the sentence is about something that is not the provider's.
fn questions(form: Form, captures: &Captures, resource: Option<&Reference>) -> Option<Vec<Question>> {
    let module = captures.get("module").and_then(module);
    match form {
        Form::Import | Form::NoName => {
            let names = ["name", "names", "class", "qualified"].into_iter().flat_map(|hole| captures.all(hole));
            let within = |name| module.as_ref().map_or_else(|| Reference::any(name), |module| Some(module.child(name)));
            let named = names.filter_map(within).collect_vec();
            Some(if named.is_empty() { vec![module?] } else { named }.into_iter().map(Question::Name).collect())
        }
        Form::RefusedVersion => Some(vec![Question::Version {
            resource: resource.cloned(),
            arm_type: captures.get("type").map(|name| captures.all("provider").chain([name]).join("/")),
            refused: words::api_version(captures.get("version")?)?,
            supported: captures.all("versions").filter_map(words::api_version).collect(),
        }]),
        Form::WrongType => {
            let types = captures.all("expected").chain(captures.all("given")).filter_map(Reference::any);
            let types = types.filter(|found| found.name.as_deref().is_some_and(may_be_declared)).collect_vec();
            (!types.is_empty()).then(|| vec![Question::Mismatch(types)])
        }
        Form::NoPart | Form::NoInput | Form::NoValue | Form::MissingInput | Form::BadInput | Form::BadOutput => {
            // .NET writes a nested output as `SkuResponse(name)`.
            let (holder, field) = captures.get("field").and_then(|field| field.rsplit_once(['.', '('])).unzip();
            let owner = match captures.get("owner").or(holder) {
                Some(owner) if BUILT_IN_TYPES.contains(&owner) => return None,
                Some(owner) => Some(Reference::any(owner)?),
                None => module,
            };
            let owner = owner.filter(|owner| owner.name.is_some()).or_else(|| resource.cloned());
            let parts = captures.all("part").chain(captures.all("parts")).chain(field);
            Some(parts.filter_map(|part| about_part(owner.clone(), part, form)).collect())
        }
    }
}

/// Whether a type's name may be one that an SDK declares, rather than one of its language.
fn may_be_declared(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !BUILT_IN_TYPES.iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn about_part(owner: Option<Reference>, word: &str, form: Form) -> Option<Question> {
    let part = property_path(word);
    // tsc calls a list's index a property.
    if form != Form::NoValue && !part.starts_with(char::is_alphabetic) {
        return None;
    }
    let class = owner.as_ref().and_then(|owner| owner.name.as_deref()).unwrap_or_default();
    // tsc has one sentence for a value that an enum lacks, and for one of another type altogether.
    if form == Form::NoValue && (class.is_empty() || class.ends_with("Args") || BUILT_IN_TYPES.contains(&&*part)) {
        return may_be_declared(class).then(|| Question::Mismatch(Vec::from_iter(owner)));
    }
    // Java keeps a namespace's functions in one class.
    if let Some(namespace) = class.strip_suffix("Functions") {
        let module = Reference { namespace: Some(namespace.to_owned()), ..Reference::default() };
        return Some(Question::Name(module.child(&part)));
    }
    Some(Question::Part { owner, part, form })
}

type Asked = (Option<Language>, Question);

/// An error about a module, or else what the quoted line imports from that module.
fn narrowed(error: &Asked, imports: &[Asked]) -> Vec<Asked> {
    let is_inside = |(_, import): &&Asked| match (&error.1, import) {
        (Question::Name(module), Question::Name(name)) => *module == name.module(),
        _ => false,
    };
    let inside = imports.iter().filter(is_inside).cloned().collect_vec();
    if inside.is_empty() { vec![error.clone()] } else { inside }
}
