//! A resource's whole description: a summary, then examples, then how to import it.

use crate::schema::Token;

const EXAMPLE_LEADS: [&str; 2] = ["{{% examples %}}", "## Example Usage"];
const IMPORT_LEAD: &str = "## Import";
const IMPORT_COMMAND: &str = "$ pulumi import ";

#[derive(Debug, Default, PartialEq)]
pub struct Sections<'d> {
    pub summary: &'d str,
    /// A `###` title, then a fenced block per language, for each example.
    pub examples: String,
    pub import_id: Option<&'d str>,
}

pub fn split(description: &str) -> Sections<'_> {
    let heading = |text: &str, lead: &str| {
        memchr::memmem::find_iter(text.as_bytes(), lead).find(|&at| {
            let is_whole_line = text[at + lead.len()..].chars().next().is_none_or(|next| matches!(next, '\r' | '\n'));
            is_whole_line && (at == 0 || text[..at].ends_with('\n'))
        })
    };
    let (rest, import) = description.split_at(heading(description, IMPORT_LEAD).unwrap_or(description.len()));
    let examples_start = EXAMPLE_LEADS.iter().filter_map(|lead| heading(rest, lead)).min();
    let (summary, examples) = rest.split_at(examples_start.unwrap_or(rest.len()));
    let is_markup = |line: &str| {
        (line.starts_with("{{% ") && line.ends_with(" %}}"))
            || (line.starts_with("<!--") && line.ends_with("PulumiCodeChooser -->"))
            || line == EXAMPLE_LEADS[1]
    };
    let import_id = import.lines().find_map(|line| {
        let arguments = line.trim().strip_prefix(IMPORT_COMMAND)?;
        // Both the name and the ID can hold blanks, and a few IDs start with no slash.
        Some(&arguments[arguments.find(" /").or_else(|| arguments.rfind(' '))? + 1..])
    });
    let examples = examples.split_inclusive('\n').filter(|line| !is_markup(line.trim_end())).collect();
    Sections { summary, examples, import_id }
}

/// The ARM type that a resource ID is of.
///
/// Until 2023 the ID was an example's, and often its parent's. So it counts only if it has room
/// for the `arguments` that it takes to look the resource up.
pub fn arm_type(id: &str, arguments: usize) -> Option<String> {
    let segments: Vec<&str> = id.split('/').filter(|segment| !segment.is_empty()).collect();
    let is = |segment: &str, word| segment.eq_ignore_ascii_case(word);
    let is_provider = |pair: &[&str]| is(pair[0], "providers") && pair[1].contains('.');
    let Some(last) = segments.windows(2).rposition(is_provider) else {
        let is_group = matches!(segments[..], [_, _, groups, _] if is(groups, "resourceGroups")) && arguments <= 1;
        return is_group.then(|| "Microsoft.Resources/resourceGroups".to_owned());
    };
    let (scope, provider, path) = (&segments[..last], segments[last + 1], &segments[last + 2..]);
    // A scope is at least one argument, and the subscription is none.
    let scope_room = match scope {
        [subscriptions, _, rest @ ..] if is(subscriptions, "subscriptions") && !rest.is_empty() => rest.len() - 1,
        _ => scope.len().max(1),
    };
    let is_template = path.last().is_some_and(|name| name.starts_with('{'));
    let fits = path.len() % 2 == 0 && (is_template || arguments <= scope_room + path.len() / 2);
    let arm_type = path.iter().step_by(2).fold(provider.to_owned(), |text, segment| text + "/" + segment);
    (fits && Token::parse(&arm_type).is_some()).then_some(arm_type)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_follows_the_last_provider() {
        let group = "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}";
        for (rest, arguments, expected) in [
            ("/providers/Example.Kitchen/kettles/{name}/lids/default", 2, Some("Example.Kitchen/kettles/lids")),
            ("/providers/Example.Kitchen/kettles/a/providers/Example.Audit/locks/b", 5, Some("Example.Audit/locks")),
            ("/providers/Example.Hub/providers/mine", 2, Some("Example.Hub/providers")),
            ("", 1, Some("Microsoft.Resources/resourceGroups")),
            ("/providers/Example.Kitchen/kettles/the-parent", 3, None),
            ("/providers/Example.Kitchen/kettles/a/lids", 2, None),
            ("/providers/Example.Dns/zones/{zone}/{recordType}/{name}", 4, None),
        ] {
            assert_eq!(arm_type(&format!("{group}{rest}"), arguments).as_deref(), expected, "{rest}");
        }
    }
}
