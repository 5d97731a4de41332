//! A check as SARIF 2.1.0, for code scanning.

use foldhash::HashMap;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::diagnostic::{self, Diagnostic, Place, plain};
use super::outline::Outputs;
use crate::query::check::Checkup;
use crate::schema::Token;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn sarif(checkup: &Checkup, outputs: Outputs) -> Value {
    let diagnostics = diagnostic::all(checkup, outputs);
    let kinds = diagnostics.iter().map(|diagnostic| diagnostic.kind.as_str()).unique().sorted().collect_vec();
    let mut occurrences = HashMap::default();
    let results = diagnostics.iter().map(|diagnostic| {
        let identity = identity(diagnostic);
        let occurrence = occurrences.entry(identity).and_modify(|seen| *seen += 1).or_insert(1);
        let mut result = json!({
            "ruleId": diagnostic.kind,
            "ruleIndex": kinds.partition_point(|&kind| kind < diagnostic.kind.as_str()),
            "level": diagnostic.level.to_string(),
            "message": message(&diagnostic.in_full()),
            "locations": diagnostic.file.iter().map(|file| location(file, diagnostic.place.as_ref())).collect_vec(),
            "partialFingerprints": {"azx/v1": format!("{identity:016x}:{occurrence}")},
        });
        if let Some(place) = &diagnostic.used_at {
            let mut related = location(&place.file, Some(place));
            related["message"] = message("used here");
            result["relatedLocations"] = json!([related]);
        }
        result
    });
    let failures = checkup.refused.iter().map(|refused| {
        json!({"level": "error", "message": message(&refused.message), "locations": [location(&refused.folder, None)]})
    });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "azx",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": kinds.iter().map(|kind| rule(kind)).collect_vec(),
            }},
            "invocations": [{
                "executionSuccessful": checkup.refused.is_empty(),
                "toolExecutionNotifications": failures.collect_vec(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results.collect_vec(),
        }],
    })
}

fn rule(kind: &str) -> Value {
    let title = format!("azure-native: {}", kind.replace('-', " "));
    json!({
        "id": kind,
        "shortDescription": {"text": title},
        "fullDescription": {"text": title},
        "help": {"text": "`azx check` shows each finding with its line of source, and `azx check --fix` mends those that it can."},
    })
}

/// A viewer takes `[text](0)` for a link, so brackets are escaped.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]")})
}

fn location(file: &str, place: Option<&Place>) -> Value {
    let mut physical = json!({"artifactLocation": {"uri": utf8_percent_encode(file, ESCAPED_IN_URI).to_string()}});
    if let Some(Place { start, end, .. }) = place {
        physical["region"] =
            json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
    }
    json!({"physicalLocation": physical})
}

/// The same for a finding whose line has moved, or that is met on the way to another release. It is
/// made of nothing that a report hides, since a short secret can be found from its hash.
fn identity(diagnostic: &Diagnostic) -> u64 {
    let subject = diagnostic.about.as_ref().map(|about| &about.subject);
    let path = diagnostic.about.as_ref().map_or_else(|| plain(&diagnostic.message), |about| about.path.clone());
    let token = subject.and_then(|subject| subject.token.as_ref()).map(Token::short).unwrap_or_default();
    let name = subject.and_then(|subject| subject.name.as_deref()).unwrap_or_default();
    let marked = diagnostic.place.as_ref().and_then(|place| place.excerpt.as_ref()).map_or("", |line| &line.marked);
    xxh3_64(
        [diagnostic.file.as_deref().unwrap_or_default(), &diagnostic.kind, &token, name, &path, marked]
            .join("\0")
            .as_bytes(),
    )
}
