//! What stands in for a view while no resource is selected: a namespace's resources, and first steps.

use std::ops::Range;

use super::{Detail, Presenter, key_hint, title};
use crate::render::{Line, layout};
use crate::schema::Kind;
use crate::tui::app::App;
use crate::tui::cursor::Cursor;
use crate::tui::keys::{Action, key_for};

pub struct NamespaceView {
    name: Option<&'static str>,
    resources: Vec<&'static str>,
    functions: usize,
}

impl NamespaceView {
    pub fn new(app: &App) -> Self {
        let name = app.search.selected_namespace();
        let members = app.setup.release.names().into_iter().flatten().filter(|member| Some(member.namespace) == name);
        let (resources, functions): (Vec<_>, Vec<_>) = members.partition(|member| member.kind == Kind::Resource);
        Self { name, resources: resources.iter().map(|resource| resource.name).collect(), functions: functions.len() }
    }
}

impl Presenter for NamespaceView {
    fn title(&self) -> Line<'static> {
        let counts = [layout::count(self.resources.len(), "resource"), layout::count(self.functions, "function")];
        self.name.map(|name| title(name.to_owned(), counts)).unwrap_or_default()
    }

    fn head(&self, _: usize) -> Vec<Line<'static>> {
        Vec::new()
    }

    fn row_count(&self) -> usize {
        self.resources.len()
    }

    fn cursor(&self) -> Option<Cursor> {
        None
    }

    fn rows(&self, window: Range<usize>, _: usize) -> Vec<Line<'static>> {
        self.resources[window].iter().map(|&name| name.into()).collect()
    }

    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail {
        let steps = [
            key_hint("type", "a name, product or ARM type"),
            key_hint("enter", "opens the selected row"),
            key_hint("1-4", "then switch between the views"),
            key_hint(key_for(Action::ToggleProperties), "searches properties"),
            key_hint(key_for(Action::Help), "lists every key"),
        ];
        Detail::of(
            "First steps",
            steps.into_iter().flat_map(|step| layout::wrap(&Line::from_iter(step), width, 2)).collect(),
            scroll,
            height,
        )
    }
}
