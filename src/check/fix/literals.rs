//! Writes a constant's value in its place.

use super::draft::Draft;
use crate::check::program::Correction;
use crate::sdk::Language;
use crate::source::Reference;

pub fn write(draft: &mut Draft) {
    for correction in draft.corrections.clone() {
        let Correction::Literal(id, text) = correction else { continue };
        let reference = &draft.uses[*id];
        match literal(draft, reference, text) {
            Some(_) if draft.is_removed(reference.at) => {}
            Some(literal) => draft.displace(reference.at, literal),
            None => _ = draft.declined.insert(correction),
        }
    }
}

/// `None` where a string may not do for the constant.
fn literal(draft: &Draft, reference: &Reference, text: &str) -> Option<String> {
    let (at, page) = (reference.at, draft.page(reference.at.file));
    let name = reference.path.names.last()?.at;
    // A bare name may be a pattern, a shorthand or the label of a case.
    let is_qualified = at.contains(name) && name != reference.head;
    let needs_escapes = text.contains(|c: char| c.is_control() || "\"\\".contains(c));
    let is_used_further = page.code_after(at.end).starts_with('.') || page.is_in_string(at.start);
    if !is_qualified || needs_escapes || is_used_further || !draft.is_understood(at.file) {
        return None;
    }
    let quoted = format!("\"{text}\"");
    match draft.language {
        Language::Go => {
            let before = page.code_before(at.start);
            if ["String(", "StringPtr(", "string("].iter().any(|conversion| before.ends_with(conversion)) {
                return Some(quoted);
            }
            // A constant is an input in itself, and a string is not.
            let has_pulumi = page.mentions("pulumi").any(|word| page.text[word.end..].starts_with('.'));
            (has_pulumi && is_in_call(draft, reference) && before.ends_with(':'))
                .then(|| format!("pulumi.String({quoted})"))
        }
        // One that is kept in a variable may be asked for its `value` later.
        Language::Python if !is_in_call(draft, reference) => {
            let reads_value = draft.pages().any(|page| page.words("value").any(|word| page.is_attribute(word)));
            (!reads_value).then_some(quoted)
        }
        _ => Some(quoted),
    }
}

/// Whether it stands in a call or an object of the SDK.
fn is_in_call(draft: &Draft, reference: &Reference) -> bool {
    let calls = draft.uses.calls.iter().map(|call| call.at);
    calls.chain(draft.uses.typed_objects.iter().map(|object| object.at)).any(|at| at.contains(reference.at))
}
