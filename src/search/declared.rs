//! A query as the name of a type, an enum or an enum value, in any SDK's spelling.

use anyhow::Result;
use itertools::Itertools;

use super::member_name::is_package_part;
use super::terms::TermSet;
use super::{Cost, Reason};
use crate::schema::text::{fold_name, is_same_name};
use crate::schema::{ApiVersion, Enum, EnumValue, Property, Shape, Side, Type, Value, without_microsoft};
use crate::sdk::words::starts_word;
use crate::sdk::{self, Declarations};
use crate::store::{Modules, Release};

/// More than a path and the rarity of its member can cost, so that these only order hits of one [`Fit`].
const RANK: Cost = 1000;
/// Puts a hit after those of the same fit in the namespace that the query gives.
pub(super) const ANOTHER_NAMESPACE: Cost = RANK / 2;
/// Fewer letters are the beginning of too many names.
const SHORTEST_BEGINNING: usize = 4;
/// What stands between a module and a type in some SDK.
const FOLDERS: [&str; 8] = ["types", "input", "inputs", "output", "outputs", "enums", "v2", "v3"];

/// How well a name fits, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Letter for letter what an SDK calls a type or an enum.
    Type,
    /// Likewise a value, or the constant for it.
    Value,
    /// The same but for letter case and punctuation.
    Respelled,
    Beginning,
}

/// Whether a hit at this cost fits letter for letter. The nearest rank below tells, since a rarity can be negative.
pub(super) fn is_exact(cost: Cost) -> bool {
    (cost + RANK / 4) / RANK <= Fit::Value as Cost
}

/// The readings that a property's type fits, and how it fits the best of them.
#[derive(Clone)]
pub(super) struct TypeMatch {
    pub terms: TermSet,
    pub cost: Cost,
    pub reason: Reason,
}

/// Some text of the query, taken as one qualified name.
///
/// `azure_native.storage.SkuName.STANDARD_LRS` has the namespace `storage`, the qualifier `SkuName` and
/// the name `STANDARD_LRS`.
pub(super) struct Reading {
    pub namespace: Option<String>,
    /// The part just before the name, unless it belongs to a module: an enum, or a program's name for an import.
    pub qualifier: Option<String>,
    name: String,
    /// The name in lower case, without punctuation.
    letters: String,
    /// All of the text, which a value such as `1.2` or `Microsoft.Sql` needs.
    whole: String,
    /// A namespace can fit only if its names hold both halves of one of these. The second may be empty.
    clues: Vec<[String; 2]>,
}

impl Reading {
    /// `is_namespace` tells a module from any other qualifier.
    pub fn new(text: &str, is_namespace: impl Fn(&str) -> bool) -> Option<Self> {
        let whole = text.trim_matches(|c: char| !c.is_alphanumeric());
        let whole = whole.strip_suffix(".builder").unwrap_or(whole);
        let parts = whole.split(['.', '/', ':']).filter(|part| !part.is_empty()).collect_vec();
        let (&name, qualifiers) = parts.split_last()?;
        let is_of_module = |part: &str| {
            is_package_part(part)
                || ApiVersion::parse(part).is_some()
                || FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(part))
        };
        let qualifiers = qualifiers.iter().copied().filter(|part| !is_of_module(part)).collect_vec();
        // In `storage.Storage.X` only the first is a namespace.
        let at = qualifiers.iter().position(|part| is_namespace(part));
        let namespace = at.map(|at| qualifiers[at].to_ascii_lowercase());
        let qualifier = qualifiers[at.map_or(0, |at| at + 1)..].last().map(|&part| part.to_owned());
        let letters = fold_name(name);
        let mut clues = vec![[sdk::type_stem(&letters).to_owned(), String::new()]];
        if name.starts_with(char::is_uppercase) && !name.ends_with("Args") {
            // One of Go's constants is an enum's name and then a value's.
            let is_cut = |&at: &usize| starts_word(name.as_bytes(), at) || name.as_bytes()[at].is_ascii_digit();
            let cuts = name.char_indices().map(|(at, _)| at).skip(1).filter(is_cut);
            clues.extend(cuts.map(|at| [name[..at].trim_end_matches("Enum"), &name[at..]].map(fold_name)));
        }
        let [name, whole] = [name, whole].map(str::to_owned);
        (letters.is_ascii() && !letters.is_empty()).then_some(Self {
            namespace,
            qualifier,
            name,
            letters,
            whole,
            clues,
        })
    }

    /// Whether the name starts with that of a type, as each SDK's names for it and Go's constants do.
    fn starts_with(&self, own: &str) -> bool {
        let mut typed = self.letters.bytes();
        let mut letters = own.bytes().filter(u8::is_ascii_alphanumeric);
        !own.is_empty() && letters.all(|letter| typed.next() == Some(letter.to_ascii_lowercase()))
    }

    fn begins(&self, own: &str) -> bool {
        self.letters.len() >= SHORTEST_BEGINNING && fold_name(own).starts_with(&self.letters)
    }

    fn fit_type(&self, own: &str, shape: Shape, declarations: &Declarations) -> Option<Fit> {
        if !self.starts_with(own) {
            return None;
        }
        let names = Side::BOTH.into_iter().flat_map(|side| declarations.of_type(shape, side)).collect_vec();
        if names.contains(&self.name) {
            return Some(Fit::Type);
        }
        // `identity.type` is a path, and no respelling of a type.
        let is_respelled = self.qualifier.is_none() && names.iter().any(|name| is_same_name(name, &self.name));
        is_respelled.then_some(Fit::Respelled)
    }

    fn fit_literal(&self, value: Value) -> Option<Fit> {
        let typed = if self.namespace.is_some() && self.qualifier.is_none() { &self.name } else { &self.whole };
        is_same_name(value.as_json(), typed)
            .then(|| if sdk::text_of(value) == *typed { Fit::Value } else { Fit::Respelled })
    }

    fn fit_value(&self, enumeration: Enum, value: EnumValue, declarations: &Declarations) -> Option<Fit> {
        let is_called = |typed: &str| {
            let names = [Some(value.value().as_json()), value.name(), value.python_name()];
            names.into_iter().flatten().any(|name| is_same_name(name, typed))
        };
        let is_constant = || declarations.of_value(enumeration, value).contains(&self.name);
        let is_of_enum = self.qualifier.as_ref().is_none_or(|own| is_same_name(own, enumeration.name()));
        if is_of_enum && is_called(&self.name) {
            let is_exact = match &self.qualifier {
                Some(qualifier) => qualifier == enumeration.name(),
                None => sdk::text_of(value.value()) == self.name || is_constant(),
            };
            return Some(if is_exact { Fit::Value } else { Fit::Respelled });
        }
        // A wheel does not always give Go's constant away, but it is the enum's name and one of the value's.
        if self.starts_with(enumeration.name())
            && let Some(prefix) = declarations.go_prefix(enumeration)
            && self.starts_with(&prefix)
            && (is_called(&self.letters[fold_name(&prefix).len()..]) || is_constant())
        {
            return Some(if self.name.starts_with(&prefix) { Fit::Value } else { Fit::Respelled });
        }
        self.fit_literal(value.value())
    }
}

/// Finds the readings of a query in the types of properties. Each reading is one term, and the first
/// is of the whole query.
pub(super) struct NameFinder {
    readings: Vec<Reading>,
    /// The namespaces to look in, or none for all of them.
    namespaces: Vec<String>,
    accepts_beginnings: bool,
}

impl NameFinder {
    pub fn new(readings: Vec<Reading>, namespaces: Vec<String>) -> Self {
        Self { readings, namespaces, accepts_beginnings: false }
    }

    /// From now on a name may be unfinished. Returns whether some reading is long enough for that.
    pub fn accept_beginnings(&mut self) -> bool {
        self.accepts_beginnings = true;
        self.readings.iter().any(|reading| reading.letters.len() >= SHORTEST_BEGINNING)
    }

    fn terms(&self) -> impl Iterator<Item = (TermSet, &Reading)> {
        (0..).map(|position| 1 << position).zip(&self.readings)
    }

    /// As [`TermFinder::mentioned_in`](super::terms::TermFinder::mentioned_in).
    pub fn mentioned_in(&self, release: &Release, namespace: &str, modules: Modules) -> Result<Option<TermSet>> {
        let is_wanted = |own: &String| own.eq_ignore_ascii_case(without_microsoft(namespace));
        if !self.namespaces.is_empty() && !self.namespaces.iter().any(is_wanted) {
            return Ok(Some(0));
        }
        Ok(release.letters(namespace, modules)?.map(|letters| {
            let holds = |half: &String| letters.may_hold(half.as_bytes());
            let found = self.terms().filter(|(_, reading)| reading.clues.iter().any(|clue| clue.iter().all(holds)));
            found.map(|(term, _)| term).sum()
        }))
    }

    /// How the objects and enums inside a type, and the values of those enums, fit.
    pub fn in_type(&self, ty: Type, declarations: &Declarations) -> Option<TypeMatch> {
        let mut best = BestMatch::default();
        let (objects, enums) = (ty.objects(), ty.enums());
        for (term, reading) in self.terms() {
            let begun = |own: &str| (self.accepts_beginnings && reading.begins(own)).then_some(Fit::Beginning);
            for &object in &objects {
                let own = object.name();
                let fit = reading.fit_type(own, Shape::Object(object), declarations);
                let fit = fit.or_else(|| begun(own).filter(|_| reading.qualifier.is_none()));
                best.offer(term, fit, || Reason::Type(own.to_owned()));
            }
            for &enumeration in &enums {
                let own = enumeration.name();
                let fit = reading.fit_type(own, Shape::Enum(enumeration), declarations);
                let fit = fit.or_else(|| begun(own).filter(|_| reading.qualifier.is_none()));
                best.offer(term, fit, || Reason::Enum(own.to_owned()));
                let is_of_enum = reading.qualifier.as_ref().is_none_or(|qualifier| is_same_name(qualifier, own));
                for value in enumeration.values() {
                    let fit = reading.fit_value(enumeration, value, declarations);
                    let fit = fit.or_else(|| begun(value.value().as_json()).filter(|_| is_of_enum));
                    best.offer(term, fit, || Reason::of_value(value.value(), own));
                }
            }
        }
        best.0
    }

    /// How the constant that selects a variant of a union fits, since it is a value too.
    pub fn in_constant(&self, property: Property) -> Option<TypeMatch> {
        let constant = property.constant()?;
        let mut best = BestMatch::default();
        for (term, reading) in self.terms() {
            best.offer(term, reading.fit_literal(constant), || Reason::of_value(constant, ""));
        }
        best.0
    }
}

#[derive(Default)]
struct BestMatch(Option<TypeMatch>);

impl BestMatch {
    fn offer(&mut self, term: TermSet, fit: Option<Fit>, reason: impl FnOnce() -> Reason) {
        let Some(cost) = fit.map(|fit| fit as Cost * RANK) else { return };
        let terms = self.0.as_ref().map_or(0, |best| best.terms) | term;
        match &mut self.0 {
            Some(best) if best.cost <= cost => best.terms = terms,
            best => *best = Some(TypeMatch { terms, cost, reason: reason() }),
        }
    }
}
