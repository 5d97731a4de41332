//! The order and the words of a report, which text and Markdown share.

use foldhash::HashMap;
use itertools::Itertools;

use crate::check::{Advice, Affected, Finding, Report, Resource, Unchecked, Why};
use crate::diff::{Effect, Rule};
use crate::render::diff::phrase;
use crate::render::layout::{count, thousands};
use crate::render::{Span, style};
use crate::schema::PACKAGE;

pub struct Section<'r> {
    pub title: &'static str,
    pub is_breaking: bool,
    pub groups: Vec<Group<'r>>,
}

/// Resources of one type about which there is the same to say.
pub struct Group<'r> {
    pub resources: Vec<&'r Resource>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub is_breaking: bool,
    pub effect: Effect,
    /// Empty for the resource as a whole.
    pub path: String,
    pub words: Vec<Span<'static>>,
    /// Ends the words. It is kept apart so that wrapping never breaks it.
    pub command: Option<Span<'static>>,
}

impl Group<'_> {
    pub fn type_name(&self) -> &str {
        let token = &self.resources[0].type_token;
        token.strip_prefix(PACKAGE).and_then(|rest| rest.strip_prefix(':')).unwrap_or(token)
    }
}

pub fn title(report: &Report) -> String {
    format!("{} → {}", report.from.iter().join(", "), report.to)
}

fn skipped(report: &Report) -> Option<String> {
    (report.skipped > 0).then(|| format!("{} of other providers skipped", count(report.skipped, "resource")))
}

/// The whole report, for a stack that needs nothing.
pub fn all_clear(report: &Report) -> Option<String> {
    let aside = skipped(report).map_or(String::new(), |skipped| format!(" ({skipped})"));
    let resources = count(report.checked, &format!("{PACKAGE} resource"));
    report.affected.is_empty().then(|| match report.checked {
        0 => format!("This stack has no {PACKAGE} resources{aside}."),
        _ => format!(
            "Going from {} to {} changes nothing for this stack's {resources}{aside}.",
            report.from.iter().join(" and "),
            report.to
        ),
    })
}

pub fn verdict(report: &Report) -> String {
    let findings = report.affected.iter().flat_map(|affected| &affected.findings);
    let breaking = findings.filter(|finding| finding.change.breaking).count();
    let broken = report.affected.iter().filter(|affected| affected.is_breaking()).count();
    let resources = count(report.checked, "resource");
    let verdict = match breaking {
        0 => format!("No breaking findings in {resources}"),
        _ => format!("{} in {} of {resources}", count(breaking, "breaking finding"), thousands(broken)),
    };
    [verdict].into_iter().chain(skipped(report)).join("; ") + "."
}

/// Those that are not empty.
pub fn sections<'r>(report: &'r Report) -> Vec<Section<'r>> {
    let findings = |is_breaking| {
        move |affected: &'r Affected| if affected.is_breaking() == is_breaking { &affected.findings[..] } else { &[] }
    };
    let sections = [
        ("Breaking", true, group(report, findings(true), finding)),
        ("Worth a look", false, group(report, findings(false), finding)),
        ("Not checked", false, group(report, |affected| &affected.unchecked, unchecked)),
        ("Outputs that are gone, in case the program reads them", false, group(report, |it| &it.gone_outputs, finding)),
    ];
    let sections = sections.into_iter().map(|(title, is_breaking, groups)| Section { title, is_breaking, groups });
    sections.filter(|section| !section.groups.is_empty()).collect()
}

fn group<'r, T: Eq + std::hash::Hash + 'r>(
    report: &'r Report,
    select: impl Fn(&'r Affected) -> &'r [T],
    word: impl Fn(&T, &Affected) -> Item,
) -> Vec<Group<'r>> {
    let (mut groups, mut known) = (Vec::<Group>::new(), HashMap::default());
    for affected in report.affected.iter().filter(|affected| !select(affected).is_empty()) {
        let position = *known.entry((&affected.resource.type_token, select(affected))).or_insert_with(|| {
            let items = select(affected).iter().map(|item| word(item, affected)).collect();
            groups.push(Group { resources: Vec::new(), items });
            groups.len() - 1
        });
        groups[position].resources.push(affected.resource);
    }
    groups
}

fn finding(Finding { change, to, advice }: &Finding, affected: &Affected) -> Item {
    let token = to.as_ref().map(|token| Span::styled(token.short(), style::TYPE));
    let is_move = |finding: &&Finding| finding.change.rule == Rule::ResourceMoved;
    let is_open = affected.findings.iter().filter(is_move).count() > 1;
    let mut words = match change.rule {
        Rule::ResourceMoved if is_open => vec![Span::raw("may have moved to ")],
        Rule::ResourceMoved => vec![Span::raw("moved to ")],
        Rule::ResourceRemoved => vec![Span::raw("removed, and no resource takes its place")],
        Rule::RequiredAdded | Rule::NowRequired => [phrase(change), vec![Span::raw(", and not set")]].concat(),
        _ => phrase(change),
    };
    match token {
        Some(token) if change.rule == Rule::ResourceMoved => words.push(token),
        Some(token) if is_open => words.extend([Span::raw(" (as "), token, Span::raw(")")]),
        _ => {}
    }
    if let Some(advice) = advice {
        // Its odd parts stood between backticks.
        let text = format!("; {advice}");
        let parts = text.split('`').zip([style::PLAIN, style::VALUE].into_iter().cycle());
        words.extend(
            parts.filter(|(part, _)| !part.is_empty()).map(|(part, style)| Span::styled(part.to_owned(), style)),
        );
    }
    let effect = if change.rule == Rule::ApiVersionRemoved { Effect::Removed } else { change.effect() };
    let command = words.pop_if(|_| matches!(advice, Some(Advice::AddPackage(..))));
    Item { is_breaking: change.breaking, effect, path: change.path.clone(), words, command }
}

fn unchecked(Unchecked { path, why }: &Unchecked, _: &Affected) -> Item {
    let words = match why {
        Why::HiddenValue => "its value is secret or unknown, and its type has breaking changes",
        Why::UnknownShape => "its inputs are not compared, since its current release has no shape for this type",
    };
    Item { is_breaking: false, effect: Effect::Aside, path: path.clone(), words: vec![Span::raw(words)], command: None }
}
