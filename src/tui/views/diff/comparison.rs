//! One open diff: drilling from its namespaces down to one member's aligned trees.

use std::sync::Arc;

use anyhow::Context as _;

use crate::query::diff::{Diff, DiffFilters, Entry, ModuleDiff, NamespaceDiff, Options, Scope as DiffScope};
use crate::query::pair::{MemberDiff, Pair, token_in_new};
use crate::render;
use crate::render::diff::{FoldedTrees, Offers};
use crate::schema::text::holds;
use crate::schema::{ApiVersion, Side, Token};
use crate::tui::prelude::*;

/// How far the user has drilled down.
#[derive(Clone, Default, PartialEq)]
pub enum Level {
    #[default]
    Namespaces,
    Namespace(String),
    Module(String, ApiVersion),
    /// `in_new` is its token in the new release, unless it was removed.
    Member {
        listed_as: Token,
        in_new: Option<Token>,
    },
}

impl Level {
    /// By its token in the new release or, failing that, in the old one.
    pub fn member(token: Token) -> Self {
        Self::Member { listed_as: token.clone(), in_new: Some(token) }
    }
}

/// Where the user is in a diff, and how it is shown. Everything else follows from this and the pair.
#[derive(Clone, Default)]
pub struct DiffState {
    pub level: Level,
    /// The level that was left by going up, until its row has been selected.
    came_from: Option<Level>,
    pub options: Options,
    pub filters: DiffFilters,
    lists_unchanged: bool,
    pub cursor: Cursor,
    /// Whether going back leads to the stack's findings.
    pub is_of_finding: bool,
    /// The row to select once the member is compared.
    wanted_row: Option<(Side, String)>,
}

impl DiffState {
    pub fn of_finding(level: Level, wanted_row: Option<(Side, String)>) -> Self {
        Self { level, is_of_finding: true, wanted_row, ..Self::default() }
    }
}

impl From<Level> for DiffState {
    fn from(level: Level) -> Self {
        Self { level, ..Self::default() }
    }
}

/// What the levels above a member show.
pub struct Overview<'a> {
    whole: Arc<Diff<'a>>,
    filters: DiffFilters,
    /// What `filters` leave of `whole`.
    pub shown: Arc<Diff<'a>>,
    /// It counts every change, which is too slow for each frame.
    pub summary: Vec<Line>,
}

impl<'a> Overview<'a> {
    fn new(whole: Arc<Diff<'a>>, filters: DiffFilters) -> Self {
        let keeps_all = filters.filter.is_empty() && !filters.breaking_only;
        let shown = if keeps_all { Arc::clone(&whole) } else { Arc::new(whole.narrowed(&filters)) };
        Self { summary: render::diff::summary(&shown), whole, filters, shown }
    }
}

/// What the level of a member shows.
pub struct OpenMember<'a> {
    pub diff: Diff<'a>,
    pub trees: FoldedTrees<'a>,
}

/// A row of a level above the member.
#[derive(Clone, Copy)]
pub enum DiffRow<'d, 'a> {
    Namespace(&'d NamespaceDiff<'a>),
    Module(&'d NamespaceDiff<'a>, &'d ModuleDiff<'a>),
    Entry(&'d Entry<'a>),
}

impl DiffRow<'_, '_> {
    /// The level that it opens.
    fn level(self) -> Level {
        match self {
            Self::Namespace(namespace) => Level::Namespace(namespace.name.clone()),
            Self::Module(namespace, module) => Level::Module(namespace.name.clone(), module.version),
            Self::Entry(entry) => Level::Member { listed_as: entry.token.clone(), in_new: token_in_new(entry) },
        }
    }
}

/// A pair, the place in it, and as much of its diff as has been worked out.
pub struct Comparison<'a> {
    pub pair: Pair<'a>,
    pub state: DiffState,
    /// Not started until the user is above a member, since it compares whole releases.
    pub(super) overview: Load<Overview<'a>>,
    /// The overview for newer filters. The old one stays in sight meanwhile.
    refiltered: Pending<Overview<'a>>,
    pub(super) member: Load<OpenMember<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(pair: Pair<'a>, state: DiffState) -> Self {
        Self { pair, state, overview: Load::NotStarted, refiltered: Pending::default(), member: Load::NotStarted }
    }

    /// Drops every result, after a change to what is compared or how.
    fn start_again(&mut self) {
        *self = Self::new(self.pair.clone(), self.state.clone());
    }

    /// Widens the diff from a stack's resources to everything.
    pub fn leave_stack(&mut self) {
        self.state.is_of_finding = false;
        self.start_again();
    }

    pub fn is_busy(&self) -> bool {
        self.overview.is_running() || self.refiltered.is_running() || self.member.is_running()
    }

    pub fn is_at_member(&self) -> bool {
        matches!(self.state.level, Level::Member { .. })
    }

    pub(super) fn items(&self) -> Vec<DiffRow<'_, 'a>> {
        let namespaces = self.overview.ready().map_or(&[][..], |overview| &overview.shown.namespaces);
        let named = |name: &str| namespaces.iter().find(|namespace| namespace.name == name);
        match &self.state.level {
            Level::Namespaces => namespaces.iter().map(DiffRow::Namespace).collect(),
            Level::Namespace(name) => named(name).map_or(Vec::new(), |namespace| {
                let modules = namespace.modules.iter().map(|module| DiffRow::Module(namespace, module));
                namespace.entries.iter().map(DiffRow::Entry).chain(modules).collect()
            }),
            Level::Module(name, version) => {
                let modules = named(name).into_iter().flat_map(|namespace| &namespace.modules);
                let modules = modules.filter(|module| module.version == *version);
                modules.flat_map(|module| &module.entries).map(DiffRow::Entry).collect()
            }
            Level::Member { .. } => Vec::new(),
        }
    }

    pub(super) fn row_count(&self) -> usize {
        self.member.ready().map_or_else(|| self.items().len(), |member| member.trees.positions().len())
    }

    /// A filter that found the member by its name must not then hide its rows.
    fn member_filters(&self) -> DiffFilters {
        let mut filters = self.state.filters.clone();
        if let (Level::Member { listed_as, .. }, Load::Ready(_)) = (&self.state.level, &self.overview)
            && holds(&listed_as.short(), &filters.filter)
        {
            filters.filter.clear();
        }
        filters
    }

    pub fn change_filters(&mut self, change: impl FnOnce(&mut DiffFilters)) {
        change(&mut self.state.filters);
        let filters = self.member_filters();
        if let Load::Ready(member) = &mut self.member {
            self.state.cursor.row = member.trees.set_filters(filters, self.state.cursor.row);
        }
    }

    pub fn act(&mut self, action: Action, page: Option<&Page<'a>>, cx: &mut Context<'a>) {
        let DiffState { level, cursor, filters, lists_unchanged, is_of_finding, .. } = &mut self.state;
        match action {
            Action::PickOld => super::pick_old(self, page, cx),
            Action::Filter => cx.overlay = Some(Overlay::Filter(Field::new(&filters.filter))),
            Action::BreakingOnly if !self.pair.can_tell_what_breaks() => {
                cx.say("Azure's catalog cannot tell what breaks a Pulumi program.")
            }
            Action::BreakingOnly => self.change_filters(|filters| filters.breaking_only ^= true),
            Action::FoldUnchanged => {
                *lists_unchanged ^= true;
                if let Load::Ready(member) = &mut self.member {
                    cursor.row = member.trees.toggle_unchanged(cursor.row);
                }
            }
            Action::WithDescriptions => self.toggle_descriptions(cx),
            Action::SwapSides => {
                self.pair = self.pair.swapped();
                if let Some(entry) = self.member.ready().and_then(|member| member.diff.entries().next()) {
                    let listed_as = token_in_new(entry).unwrap_or(entry.token.clone());
                    *level = Level::Member { listed_as, in_new: entry.old.map(|_| entry.token.clone()) };
                }
                self.start_again();
            }
            Action::Back if !filters.filter.is_empty() => self.change_filters(|filters| filters.filter.clear()),
            Action::Back if *is_of_finding || (*level == Level::Namespaces && cx.ui.stack_scope.is_some()) => {
                cx.send(Command::ListFindings)
            }
            // There is no level to go back to.
            Action::Back if self.overview.ready().is_none() || *level == Level::Namespaces => match page {
                Some(_) => cx.ui.show(View::Properties),
                None => cx.ui.focus = Focus::Search,
            },
            Action::Back | Action::Widen => self.go_up(cx),
            _ if matches!(level, Level::Member { .. }) => self.act_on_aligned_trees(action, cx),
            Action::Accept | Action::Unfold => self.go_down(cx),
            Action::Fold => self.go_up(cx),
            Action::Seek(direction) => cursor.row = cursor.seek(direction, |_| true).unwrap_or(0),
            _ => {}
        }
    }

    fn act_on_aligned_trees(&mut self, action: Action, cx: &mut Context) {
        let Load::Ready(OpenMember { trees, .. }) = &mut self.member else { return };
        let row = &mut self.state.cursor.row;
        let is_open = trees.is_open(*row);
        match action {
            Action::Unfold if is_open => *row += 1,
            Action::Accept | Action::Unfold => trees.toggle(*row),
            Action::Fold => match trees.parent(*row) {
                None if self.overview.ready().is_some() => self.go_up(cx),
                _ if is_open => trees.toggle(*row),
                parent => *row = parent.unwrap_or(*row),
            },
            Action::Seek(direction) => {
                let (found, side) = match direction {
                    Direction::Forward => (trees.positions().find(|&at| at > *row && trees.has_change(at)), "below"),
                    Direction::Backward => ((0..*row).rfind(|&at| trees.has_change(at)), "above"),
                };
                match found {
                    Some(found) => *row = found,
                    None => cx.say(format!("No more changes {side}.")),
                }
            }
            _ => {}
        }
    }

    fn toggle_descriptions(&mut self, cx: &mut Context) {
        let undescribed = self.pair.sources().into_iter().find(|release| !release.has_descriptions());
        if let Some(release) = undescribed.filter(|_| !self.state.options.docs) {
            let key = key_for(Action::Fetch);
            return cx.say(format!("Release {release} has no descriptions yet; {key} fetches them."));
        }
        self.state.options.docs ^= true;
        self.start_again();
    }

    fn go_to(&mut self, level: Level) {
        self.state.level = level;
        self.state.is_of_finding = false;
        self.state.cursor = Cursor::default();
        self.member = Load::NotStarted;
    }

    fn go_down(&mut self, cx: &mut Context<'a>) {
        let Some(&item) = self.items().get(self.state.cursor.row) else { return };
        if let DiffRow::Entry(entry) = item {
            cx.send(Command::Accompany(cx.query.entry_in(entry, self.pair.sources(), cx.release)));
        }
        self.go_to(item.level());
    }

    fn go_up(&mut self, cx: &mut Context) {
        if let Pair::Shapes(_) = self.pair {
            let key = key_for(Action::CompareReleases);
            return cx.say(format!("API versions belong to one resource; {key} compares whole releases."));
        }
        // A member that moved is listed under its old token, whichever one it was opened by.
        let listed = self.member.ready().and_then(|member| member.diff.entries().next());
        let left = listed.map_or(self.state.level.clone(), |entry| DiffRow::Entry(entry).level());
        self.go_to(match &left {
            Level::Member { listed_as: Token { namespace, version: Some(version), .. }, .. }
                if cx.ui.stack_scope.is_none() =>
            {
                Level::Module(namespace.clone(), *version)
            }
            Level::Member { listed_as: Token { namespace, .. }, .. } | Level::Module(namespace, _) => {
                Level::Namespace(namespace.clone())
            }
            Level::Namespace(_) => Level::Namespaces,
            Level::Namespaces => return,
        });
        self.state.came_from = Some(left);
    }

    pub(super) fn settle(&mut self, cx: &mut Context<'a>) {
        self.overview.poll();
        if let Some(overview) = self.refiltered.poll() {
            self.overview = Load::Ready(overview);
        }
        if self.member.poll().is_some()
            && let Load::Ready(OpenMember { trees, diff }) = &mut self.member
        {
            self.state.cursor = Cursor::at(match self.state.wanted_row.take() {
                Some((side, path)) => trees.reveal(side, &path),
                None => (1..trees.positions().end).find(|&at| trees.has_change(at)).unwrap_or(0),
            });
            if self.state.is_of_finding {
                let at =
                    diff.entries().next().and_then(|entry| cx.query.entry_in(entry, self.pair.sources(), cx.release));
                cx.send(Command::Accompany(at));
            }
        }
        let DiffState { level, options, filters, lists_unchanged, .. } = self.state.clone();
        match (level, &self.overview) {
            (Level::Member { listed_as, in_new }, _) if matches!(self.member, Load::NotStarted) => {
                let pair = self.pair.clone();
                let filters = self.member_filters();
                let compare = move |query: Query<'a>| {
                    let MemberDiff { diff, alignment } = query.member_diff(&pair, listed_as, in_new, options)?;
                    let mut trees = FoldedTrees::new(alignment);
                    trees.set_filters(filters, 0);
                    if lists_unchanged {
                        trees.toggle_unchanged(0);
                    }
                    Ok(OpenMember { diff, trees })
                };
                self.member = Load::Running(cx.ask(Lane::Diff, compare));
            }
            (Level::Member { .. }, _) => {}
            (_, Load::NotStarted) => {
                let [old, new] = self.pair.sources();
                let scope = cx.ui.stack_scope.clone().unwrap_or(DiffScope::All);
                self.overview = Load::Running(cx.ask(Lane::Diff, move |query| {
                    Ok(Overview::new(Arc::new(query.diff_overview(old, new, &scope, options)?), filters))
                }));
            }
            _ if self.is_busy() => {}
            (_, Load::Ready(overview)) if overview.filters != filters => {
                let whole = Arc::clone(&overview.whole);
                self.refiltered = cx.ask(Lane::Diff, move |_| Overview::new(whole, filters));
            }
            _ => {
                if let Some(left) = self.state.came_from.take() {
                    self.state.cursor.row = self.items().iter().position(|item| item.level() == left).unwrap_or(0);
                }
            }
        }
    }

    /// The part of the diff that the level and the filters show, as Markdown.
    pub fn export(&self) -> Result<Export> {
        let diff = match self.member.ready() {
            Some(member) => member.diff.narrowed(&self.member_filters()),
            None => self.overview.ready().context("the diff is not ready yet")?.shown.filtered(|token, _| match &self
                .state
                .level
            {
                Level::Namespace(name) => token.namespace == *name,
                Level::Module(name, version) => token.namespace == *name && token.version == Some(*version),
                Level::Namespaces | Level::Member { .. } => true,
            }),
        };
        let diff = diff.with_guesses();
        let [old, new] = self.pair.labels();
        let markdown = render::diff::markdown(&diff, self.pair.note(), Offers::suiting(&diff));
        Ok(Export::document(markdown, "Markdown", format!("diff-{old}-{new}.md")))
    }
}
