//! The releases that a project accepts, as its package manager spells them.

use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use super::Version;
use super::text::clean_line;

/// Longest first, so that none hides another.
const OPERATORS: [&str; 12] = ["===", "==", "~=", "~>", "!=", ">=", "<=", ">", "<", "=", "^", "~"];
/// Words and tags that ask for the newest release.
const NEWEST: [&str; 4] = ["latest", "latest.release", "latest.integration", "release"];

/// One release, or a range of them. It displays as it was written.
#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum Requirement {
    Exact(Version),
    Range(VersionRange),
}

/// A version is in the range if it meets every clause of some alternative.
#[derive(Clone, Debug, PartialEq)]
pub struct VersionRange {
    text: String,
    alternatives: Vec<Vec<Clause>>,
}

/// Package managers give their operators one meaning, and differ only over a missing number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissingNumber {
    /// npm's `3.2` is any 3.2.x.
    Any,
    /// Elsewhere `3.2` is 3.2.0.
    Zero,
}

type Interval = (Bound<Version>, Bound<Version>);

#[derive(Clone, Debug, PartialEq)]
enum Clause {
    Within(Interval),
    Outside(Interval),
}

impl Requirement {
    /// Reads the forms of pip and Poetry (`>=2.0,<3`, `~=3.15.0`), npm (`^2.0.0 || 3.x`, `2 - 3.1`),
    /// and NuGet, Maven and Gradle (`2.*`, `2.+`, `[2.0,3.0)`). An empty text allows any release.
    pub fn parse(text: &str, missing: MissingNumber) -> Option<Self> {
        let text = text.trim();
        let alternatives: Vec<_> = if NEWEST.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            vec![Vec::new()]
        } else if text.starts_with(['[', '(', ']']) {
            bracketed(text)?
        } else {
            text.replace("||", "|").split('|').map(|clauses| comparisons(clauses, missing)).collect::<Option<_>>()?
        };
        let pinned = |clause: &Clause| match *clause {
            Clause::Within((Included(low), Included(high))) if low == high => Some(low),
            _ => None,
        };
        let pin = alternatives.iter().flatten().find_map(pinned).filter(|_| alternatives.len() == 1);
        let range = Self::Range(VersionRange { text: text.to_owned(), alternatives });
        Some(pin.filter(|&pin| range.allows(pin)).map_or(range, Self::Exact))
    }

    /// A requirement that starts at `to`, in the style of `text`: for 3.28.0, `>=2.0,<3` becomes `>=3.28,<4`
    /// and `2.*` becomes `3.28.*`. It allows no earlier release, so a later check knows that the upgrade is done. One
    /// with no version in it stays. `spelled` is `to` as the package manager writes it.
    pub fn raised(text: &str, missing: MissingNumber, to: Version, spelled: &str) -> Option<String> {
        Self::parse(text, missing)?;
        // Of `^1 || ^2` and of `[1,2),[2.1,3)`, only the last range is kept.
        let last_bracket = text.rfind([')', ']']).and_then(|end| text[..end].rfind(['[', '(']));
        let mut rest = text[last_bracket.unwrap_or(0)..].rsplit('|').next()?.trim();
        let (is_bracketed, mut raised) = (rest.starts_with(['[', '(', ']']), String::new());
        let fewest_numbers = if to.patch > 0 { 3 } else { 1 + usize::from(to.minor > 0) };
        let mut has_lower_end = false;
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let length = rest[start..].find(|c: char| !c.is_ascii_alphanumeric() && !".-+*".contains(c));
            let (before, version) = (&rest[..start], &rest[start..length.map_or(rest.len(), |length| start + length)]);
            rest = &rest[start + version.len()..];
            let operator = before.trim_end_matches([' ', 'v']);
            let is_upper =
                operator.ends_with(['<', '-']) || operator.ends_with("<=") || (is_bracketed && operator.ends_with(','));
            let is_open = operator.ends_with('<') || (is_bracketed && !rest.trim().starts_with(']'));
            let old = Prefix::parse(version, missing)?;
            if operator.ends_with("!=") {
                raised += &format!("{before}{version}");
            } else if is_upper {
                raised += &format!("{before}{}", old.upper_end(version, to, is_open));
            } else {
                let before = if is_bracketed {
                    "[".to_owned()
                } else {
                    before.replace(">=", ">").replace('>', ">=").replace("~>=", "~>")
                };
                let is_pin = !old.is_wildcard && (operator.is_empty() || operator.ends_with("=="));
                let given = old.given.max(fewest_numbers);
                let is_whole = !to.is_stable() || given == 3 || (is_pin && given > old.given);
                let wildcards = version.split('.').skip(old.given).collect::<Vec<_>>();
                let kept = &wildcards[wildcards.len().saturating_sub(3 - given)..];
                let wildcards: String = kept.iter().map(|part| format!(".{part}")).collect();
                raised +=
                    &format!("{before}{}", if is_whole { spelled.to_owned() } else { numbers(to, given) + &wildcards });
                has_lower_end = true;
            }
        }
        if !has_lower_end && !raised.is_empty() {
            raised = match (raised.split_once(',').filter(|_| is_bracketed), missing) {
                (Some((_, upper)), _) => format!("[{spelled},{upper}"),
                (None, MissingNumber::Any) => format!(">={spelled} {raised}"),
                (None, MissingNumber::Zero) => format!(">={spelled},{raised}"),
            };
        }
        raised += rest;
        Self::parse(&raised, missing)?.allows(to).then_some(raised)
    }

    pub fn exact(&self) -> Option<Version> {
        match self {
            Self::Exact(version) => Some(*version),
            Self::Range(_) => None,
        }
    }

    pub fn allows(&self, version: Version) -> bool {
        let is_met = |clause: &Clause| match clause {
            Clause::Within(interval) => interval.contains(&version),
            Clause::Outside(interval) => !interval.contains(&version),
        };
        match self {
            Self::Exact(exact) => *exact == version,
            Self::Range(range) => range.alternatives.iter().any(|clauses| clauses.iter().all(is_met)),
        }
    }

    /// The highest version allowed, which need not exist: for `<3`, the last possible one of 2.x.
    /// A range with no upper end has none.
    pub fn ceiling(&self) -> Option<Version> {
        let Self::Range(range) = self else { return self.exact() };
        let top = |clause: &Clause| match *clause {
            Clause::Within((_, Included(high) | Excluded(high))) => Some(high),
            _ => None,
        };
        let tops = range.alternatives.iter().map(|clauses| clauses.iter().filter_map(top).min());
        tops.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// The highest of the lower ends.
    pub fn floor(&self) -> Option<Version> {
        let Self::Range(range) = self else { return self.exact() };
        let bottom = |clause: &Clause| match *clause {
            Clause::Within((Included(low) | Excluded(low), _)) => Some(low),
            _ => None,
        };
        range.alternatives.iter().flatten().filter_map(bottom).max()
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&clean_line(if self.text.is_empty() { "any release" } else { &self.text }))
    }
}

/// A version that may stop early: `3`, `3.2`, `3.2.*`.
struct Prefix {
    /// With zeros for the numbers that are not given.
    lowest: Version,
    given: usize,
    is_wildcard: bool,
}

impl Prefix {
    fn parse(text: &str, missing: MissingNumber) -> Option<Self> {
        // NuGet's `3.*-*` and `3.2.0-alpha.*` also take pre-releases.
        let text = text.split_once('-').filter(|_| text.ends_with('*')).map_or(text, |(numbers, _)| numbers);
        let parts: Vec<_> = text.trim_start_matches(['v', 'V']).split('.').collect();
        let given = parts.iter().take_while(|part| !["*", "x", "X", "+"].contains(part)).count();
        let lowest = match given {
            0 => Version::new(0, 0, 0),
            1 => Version::new(parts[0].parse().ok()?, 0, 0),
            _ => Version::parse(&parts[..given].join("."))?,
        };
        let is_wildcard = given < parts.len() || (given < 3 && missing == MissingNumber::Any);
        Some(Self { lowest, given: given.min(3), is_wildcard })
    }

    /// The upper end of the versions that share the first `kept` numbers.
    fn end_of(&self, kept: usize) -> Bound<Version> {
        let Version { major, minor, patch, .. } = self.lowest;
        Included(match kept {
            0 => return Unbounded,
            1 => Version::new(major, u32::MAX, u32::MAX),
            2 => Version::new(major, minor, u32::MAX),
            _ => Version::new(major, minor, patch),
        })
    }

    /// What takes the place of this upper end, written as `text`, so that `to` is below it.
    fn upper_end(&self, text: &str, to: Version, is_open: bool) -> String {
        let Version { minor, patch, .. } = self.lowest;
        let end = match (minor, patch) {
            _ if self.lowest > to || (self.lowest == to && !is_open) => return text.to_owned(),
            // Maven's `(2.0,3.0]` is meant as all of 2.x.
            (0, 0) => Version::new(to.major + 1, 0, 0),
            _ if !is_open => return numbers(to, 3),
            (_, 0) => Version::new(to.major, to.minor + 1, 0),
            _ => Version::new(to.major, to.minor, to.patch + 1),
        };
        numbers(end, self.given)
    }

    fn clause(&self, operator: &str) -> Clause {
        let low = Included(self.lowest);
        let high = if self.is_wildcard { self.end_of(self.given) } else { low };
        Clause::Within(match operator {
            "!=" => return Clause::Outside((low, high)),
            ">=" => (low, Unbounded),
            ">" => (if let Included(last) = high { Excluded(last) } else { Unbounded }, Unbounded),
            "<=" => (Unbounded, high),
            // `<3.0.0` also rules out the pre-releases of 3.0.0.
            "<" if self.lowest.is_stable() => (Unbounded, Included(self.lowest.last_before())),
            "<" => (Unbounded, Excluded(self.lowest)),
            "^" => (low, self.end_of(self.given.min(1))),
            "~" | "~>" => (low, self.end_of(self.given.min(2))),
            "~=" => (low, self.end_of(self.given.saturating_sub(1))),
            _ => (low, high),
        })
    }
}

/// The first numbers of a version: `3.28`.
fn numbers(version: Version, count: usize) -> String {
    [version.major, version.minor, version.patch].map(|number| number.to_string())[..count].join(".")
}

/// Reads `>= 2.0, <3` as two clauses. Commas and blanks both separate them.
fn comparisons(text: &str, missing: MissingNumber) -> Option<Vec<Clause>> {
    let clause = |operator, version: &str| Some(Prefix::parse(version.trim(), missing)?.clause(operator));
    if let Some((low, high)) = text.split_once(" - ") {
        return Some(vec![clause(">=", low)?, clause("<=", high)?]);
    }
    let mut words = text.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    let mut clauses = Vec::new();
    while let Some(word) = words.next() {
        let operator = OPERATORS.into_iter().find(|operator| word.starts_with(operator)).unwrap_or_default();
        clauses.push(clause(operator, if word == operator { words.next()? } else { &word[operator.len()..] })?);
    }
    Some(clauses)
}

/// Reads `[2.0,3.0)`, `[3.2.0]`, `(,2.0],[3.0,)` and Gradle's `]2.0,3.0[`.
fn bracketed(mut text: &str) -> Option<Vec<Vec<Clause>>> {
    let mut alternatives = Vec::new();
    while !text.is_empty() {
        let inner = text.strip_prefix(['[', '(', ']'])?;
        let (ends, rest) = inner.split_at(inner.find([']', ')', '['])?);
        let (low, high) = ends.split_once(',').unwrap_or((ends, ends));
        let above = if text.starts_with('[') { ">=" } else { ">" };
        let below = if rest.starts_with(']') { "<=" } else { "<" };
        let ends = if low == high { vec![("=", low)] } else { vec![(above, low), (below, high)] };
        let given = ends.into_iter().filter(|(_, version)| !version.trim().is_empty());
        let clauses =
            given.map(|(operator, version)| Some(Prefix::parse(version.trim(), MissingNumber::Zero)?.clause(operator)));
        alternatives.push(clauses.collect::<Option<_>>()?);
        text = rest[1..].trim_start_matches([',', ' ']);
    }
    Some(alternatives)
}
