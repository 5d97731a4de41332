//! The answer to a pasted line: a sentence per finding, and below it the code to write.

use super::layout::count;
use super::{Line, style};
use crate::paste::{Diagnosis, Finding, Subject, Successor, TextKind, Verdict, Way};
use crate::schema::Side;
use crate::schema::text::some_of;

/// How many of a module's resources are named.
const MOST_RESOURCES: usize = 4;
const MOST_VALUES: usize = 12;

/// The lines are not wrapped.
pub fn lines(diagnosis: &Diagnosis) -> Vec<Line> {
    let mut lines = Vec::new();
    if diagnosis.text == TextKind::Other {
        lines.push(Line::styled(
            "azx cannot tell the cause of this message, only what the schema says of its names.",
            style::FAINT,
        ));
    }
    for finding in &diagnosis.findings {
        lines.push(sentence(diagnosis, finding).into());
        if let Verdict::Split { successors, removed, .. } = &finding.verdict {
            let taken = successors.iter().map(|Successor { module, resources }| (module.as_str(), resources));
            let rows = taken.chain([("removed", removed)]).filter(|(_, resources)| !resources.is_empty());
            lines.extend(
                rows.map(|(place, resources)| format!("  {place}: {}", some_of(resources, MOST_RESOURCES)).into()),
            );
        }
        let command = match &finding.verdict {
            Verdict::ApiVersion { way: Way::Package { command }, .. }
            | Verdict::NeedsApiVersion { way: Way::Package { command }, .. } => Some(command),
            _ => None,
        };
        let code = command.into_iter().chain(&finding.write);
        lines.extend(code.map(|code| Line::styled(format!("    {code}"), style::VALUE)));
    }
    if diagnosis.unanswered > 0 {
        let rest = count(diagnosis.unanswered, "more name");
        lines.push(Line::styled(format!("The text has {rest}; paste the rest on its own."), style::FAINT));
    }
    lines
}

fn sentence(
    Diagnosis { text, release: here, language, .. }: &Diagnosis,
    Finding { about, verdict, .. }: &Finding,
) -> String {
    let subject = subject(about);
    match verdict {
        Verdict::Exists { since } if *text == TextKind::Error => {
            let since = since.as_ref().map(|since| format!(", and has since {since}")).unwrap_or_default();
            format!(
                "{subject} exists in release {here}{since}. Check that it is imported, and which release is installed."
            )
        }
        Verdict::Exists { .. } => format!("{subject} exists in release {here}."),
        Verdict::Spelled { spelling } => {
            let language = language.map(|language| format!(" in {}", language.title())).unwrap_or_default();
            format!("{subject} is spelled {spelling}{language}.")
        }
        Verdict::Moved { release, to } => format!("{subject} became {} in release {release}.", to.join(" or ")),
        Verdict::LaterName { release, here: names } => {
            format!("{subject} has that name from release {release} on. In {here}, use {}.", names.join(" or "))
        }
        Verdict::Split { release, remains: true, .. } => format!("Some of its resources moved in release {release}:"),
        Verdict::Split { release, successors, .. } => match &successors[..] {
            [only] => format!("{subject} became {} in release {release}:", only.module),
            _ => format!("{subject} was split in release {release}:"),
        },
        Verdict::Removed { release, likely_successor: Some(path) } => {
            format!("{subject} was removed in release {release}. Its successor is probably {path}, which is a guess.")
        }
        Verdict::Removed { release, .. } if matches!(about, Subject::Module { name } if name.contains('/')) => {
            format!("{subject} was removed in release {release}.")
        }
        Verdict::Removed { release, .. } => {
            format!("{subject} was removed in release {release}, and azx knows no successor.")
        }
        Verdict::Added { release, name: Some(name) } => {
            format!("{subject} is missing from release {here}, and returns in {release} as {name}.")
        }
        Verdict::Added { release, .. } => format!("{subject} is not in release {here}; it comes with {release}."),
        Verdict::ApiVersion { version, way: Way::NotOffered { nearest } } => {
            let nearest = nearest.map(|nearest| format!("; the nearest is {nearest}")).unwrap_or_default();
            format!("Release {here} does not offer API version {version} of {subject}{nearest}.")
        }
        Verdict::ApiVersion { version, way } => format!("API version {version} of {subject} {}", way_to(way)),
        Verdict::NeedsApiVersion { version, way } => {
            format!("{subject} needs another API version here, such as {version}, which {}", way_to(way))
        }
        Verdict::Refused { version, instead: Some(instead) } => {
            format!("Azure refuses API version {version} of {subject}, and takes {instead}.")
        }
        Verdict::Refused { version, instead: None } => format!(
            "Azure refuses API version {version} of {subject}, and release {here} offers none that the message lists."
        ),
        Verdict::NotInLocation { version } => {
            format!("Azure lists API version {version} as supported, so try one of the locations in the message.")
        }
        Verdict::Misaddressed => {
            "These API versions seem to be Resource Manager's own, so the request missed the resource. \
            Look for a name that is empty, or is given as an ID."
                .into()
        }
        Verdict::Takes { r#type, values, limits } => {
            let values = if values.is_empty() { String::new() } else { format!(": {}", some_of(values, MOST_VALUES)) };
            let limits = limits.as_ref().map(|limits| format!(" ({limits})")).unwrap_or_default();
            format!("{subject} takes {type}{limits}{values}.")
        }
        Verdict::Mistyped { r#type, changed_in } => {
            let advice = match changed_in {
                Some(release) => format!("Release {release} changed that type."),
                None => "azx knows no release that changes that type; try another API version.".to_owned(),
            };
            format!(
                "Azure sent {subject} in another type than the SDK expects. Release {here} has it as {type}. {advice}"
            )
        }
        Verdict::Required => format!("{subject} is required."),
        Verdict::Optional => format!("{subject} has to be set, though release {here} does not mark it as required."),
        Verdict::WrongSide if matches!(about, Subject::Property { side: Side::Output, .. }) => {
            format!("{subject} cannot be set: it is only an output in release {here}.")
        }
        Verdict::WrongSide => format!("{subject} cannot be read back: it is only an input in release {here}."),
        Verdict::WrongVariant => format!("{subject} belongs to another variant than the type in the message."),
        Verdict::Elsewhere { paths } => format!("{}, but there is {}.", lacks(about), paths.join(" and ")),
        Verdict::Counterpart => format!("In Pulumi this is {subject}."),
        Verdict::NoCounterpart { needs_catalog: true } => {
            "azx knows no Pulumi resource for this type. Without Azure's catalog it knows only the common ones.".into()
        }
        Verdict::NoCounterpart { .. } => format!("azx knows no resource of release {here} for this type."),
        Verdict::NotInstalled => "The azure-native SDK itself is not found; `pulumi install` installs it.".into(),
        Verdict::Ambiguous { candidates } => {
            format!("The name fits {candidates} resources or types, and the text does not say which. The likeliest:")
        }
        Verdict::NoOwner { candidates: 1 } => {
            "The message names no resource or type. azx finds one that fits it:".into()
        }
        Verdict::NoOwner { candidates: 2.. } => {
            "The message names no resource or type. These fit it, the commonest first:".into()
        }
        Verdict::NoOwner { .. } => {
            "The message does not say which resource or type it is about. Paste it with the line that names it.".into()
        }
        Verdict::Unknown { nearest } if nearest.is_empty() => format!("{} in release {here}.", lacks(about)),
        Verdict::Unknown { nearest } => {
            format!("{} in release {here}. Did you mean {}?", lacks(about), nearest.join(" or "))
        }
        Verdict::UnknownValue { values, is_open } => {
            let open = if *is_open { " Any other string can be written too." } else { "" };
            format!("{subject} has no such value in release {here}, only {}.{open}", some_of(values, MOST_VALUES))
        }
    }
}

fn subject(about: &Subject) -> String {
    match about {
        Subject::Package => "azure-native".into(),
        Subject::Module { name } => format!("The module {name}"),
        Subject::Member { token } => token.short(),
        Subject::Type { namespace, name } => format!("The type {namespace}.{name}"),
        Subject::Property { token, path, .. } if path.is_empty() => token.short(),
        Subject::Property { token, path, .. } => format!("{path} of {}", token.short()),
        Subject::Value { token, path, value } => format!("The value {value} for {path} of {}", token.short()),
    }
}

/// It does not repeat the name, which is not the schema's and so may be a secret.
fn lacks(about: &Subject) -> String {
    let noun = if let Subject::Property { side, .. } = about { side.to_string() } else { "name".into() };
    match about {
        Subject::Package => "azx finds no such module or name".into(),
        _ => format!("{} has no such {noun}", subject(about)),
    }
}

fn way_to(way: &Way) -> String {
    match way {
        Way::Default => "is the default.".into(),
        Way::Module { name } => format!("is in the module {name}."),
        Way::Package { .. } => "comes as a package of its own:".into(),
        Way::NotOffered { .. } => "this release does not offer.".into(),
    }
}
