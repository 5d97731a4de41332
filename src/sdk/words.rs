//! The words that names are made of: where they start, their plurals, and a function's verb and resource.

use crate::schema::Member;

/// Whether a word starts at `index`, as at each capital of `PublicIPAddress` but the second of `IP`.
pub fn starts_word(text: &[u8], index: usize) -> bool {
    let Some(previous) = index.checked_sub(1).map(|previous| text[previous]) else { return true };
    let is_before_lowercase = || text.get(index + 1).is_some_and(u8::is_ascii_lowercase);
    !previous.is_ascii_alphanumeric()
        || (text[index].is_ascii_uppercase() && (previous.is_ascii_lowercase() || is_before_lowercase()))
}

/// The endings of a plural, longest first, each with the ending of its singular.
pub const PLURAL_ENDINGS: [(&str, &str); 3] = [("ies", "y"), ("es", ""), ("s", "")];

/// Whether one word may be the plural of the other. Both are in lower case.
pub fn is_plural(plural: &[u8], singular: &[u8]) -> bool {
    PLURAL_ENDINGS.iter().any(|(many, one)| {
        plural.strip_suffix(many.as_bytes()).is_some_and(|stem| singular.strip_suffix(one.as_bytes()) == Some(stem))
    })
}

/// The likeliest singular of one of Azure's type names, which are mostly plural.
pub fn singular(plural: &str) -> String {
    let lower = plural.to_ascii_lowercase();
    let ends_with_any = |endings: &[&str]| endings.iter().any(|end| lower.len() > end.len() && lower.ends_with(end));
    if ends_with_any(&["properties", "ss", "us", "is"]) {
        return plural.to_owned();
    }
    // The `e` goes from `addresses` and `indexes`, but not from `databases`.
    let drops_e = ends_with_any(&["sses", "uses", "iases", "xes"]);
    match PLURAL_ENDINGS.iter().find(|&&(many, _)| ends_with_any(&[many]) && (many != "es" || drops_e)) {
        Some((many, one)) => format!("{}{one}", &plural[..plural.len() - many.len()]),
        None => plural.to_owned(),
    }
}

/// A function's name without its verb: `StorageAccountKeys` for `listStorageAccountKeys`.
pub fn noun_of(function: &str) -> &str {
    function.trim_start_matches(|c: char| c.is_ascii_lowercase())
}

/// The name of the resource that a function would read whole: `Vault` for `getVault`.
pub fn resource_read_by(function: &str) -> Option<&str> {
    function.strip_prefix("get")
}

/// Whether a function is named after a resource, as `listVaultKeys` and `listVaults` are after `Vault`.
pub fn is_named_after(function: &str, resource: &str) -> bool {
    let rest = noun_of(function).strip_prefix(resource);
    rest.is_some_and(|rest| rest == "s" || !rest.starts_with(|c: char| c.is_ascii_lowercase()))
}

/// The resource that a function belongs to: of those that it is named after, the one with the longest name.
pub fn owner_of<'a>(function: Member, resources: &[Member<'a>]) -> Option<Member<'a>> {
    let owners = resources.iter().filter(|resource| is_named_after(function.name(), resource.name()));
    owners.max_by_key(|resource| resource.name().len()).copied()
}
