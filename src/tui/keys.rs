//! The one table of keys. Dispatch, the footer, the help screen and the manual all read it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;

/// A key press, with the one modifier that matters to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Plain(KeyCode),
    /// Only for keys that type nothing: a capital letter is plain.
    Shift(KeyCode),
    Ctrl(KeyCode),
    Alt(KeyCode),
}

impl Key {
    /// Reads a key as the table and the manual spell it: `j`, `G`, `ctrl-d`, `shift-tab`.
    pub fn named(name: &str) -> Option<Self> {
        let (key, name): (fn(KeyCode) -> Self, _) = match name.split_once('-') {
            Some(("shift", name)) => (Self::Shift, name),
            Some(("ctrl", name)) => (Self::Ctrl, name),
            Some(("alt", name)) => (Self::Alt, name),
            _ => (Self::Plain, name),
        };
        Some(key(match name {
            "space" => KeyCode::Char(' '),
            "enter" => KeyCode::Enter,
            "tab" => KeyCode::Tab,
            "esc" => KeyCode::Esc,
            "backspace" => KeyCode::Backspace,
            "up" => KeyCode::Up,
            "down" => KeyCode::Down,
            "left" => KeyCode::Left,
            "right" => KeyCode::Right,
            "pgup" => KeyCode::PageUp,
            "pgdn" => KeyCode::PageDown,
            "home" => KeyCode::Home,
            "end" => KeyCode::End,
            "f1" => KeyCode::F(1),
            _ => KeyCode::Char(name.chars().exactly_one().ok()?),
        }))
    }
}

impl From<KeyEvent> for Key {
    fn from(KeyEvent { code, modifiers, .. }: KeyEvent) -> Self {
        match code {
            // Windows reports AltGr, which types characters such as `[`, as Ctrl and Alt together.
            KeyCode::Char(_) if modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) => Self::Plain(code),
            _ if modifiers.contains(KeyModifiers::CONTROL) => Self::Ctrl(code),
            _ if modifiers.contains(KeyModifiers::ALT) => Self::Alt(code),
            KeyCode::Up | KeyCode::Down if modifiers.contains(KeyModifiers::SHIFT) => Self::Shift(code),
            KeyCode::BackTab => Self::Shift(KeyCode::Tab),
            _ => Self::Plain(code),
        }
    }
}

/// Where a key applies. When two apply, the more specific one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Search,
    Views,
    Properties,
    Tree,
    Timeline,
    Diff,
    Snippet,
    Popup,
    Pager,
    Anywhere,
}

impl Scope {
    pub const ALL: [Self; 10] = {
        use Scope::*;
        [Search, Views, Properties, Tree, Timeline, Diff, Snippet, Popup, Pager, Anywhere]
    };

    pub fn title(self) -> &'static str {
        match self {
            Self::Search => "Search box",
            Self::Views => "Every view",
            Self::Properties => "Properties",
            Self::Tree => "Property tree (Properties and Snippet)",
            Self::Timeline => "Timeline",
            Self::Diff => "Diff",
            Self::Snippet => "Snippet",
            Self::Popup => "Pickers and prompts",
            Self::Pager => "Help, findings and bare text",
            Self::Anywhere => "Anywhere",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    HalfPageUp,
    HalfPageDown,
    PageUp,
    PageDown,
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The tabs of the header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Properties,
    Timeline,
    Diff,
    Snippet,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Properties, Self::Timeline, Self::Diff, Self::Snippet];

    pub fn title(self) -> &'static str {
        match self {
            Self::Properties => "Properties",
            Self::Timeline => "Timeline",
            Self::Diff => "Diff",
            Self::Snippet => "Snippet",
        }
    }

    pub fn neighbour(self, direction: Direction) -> Self {
        let distance = if direction == Direction::Forward { 1 } else { Self::ALL.len() - 1 };
        Self::ALL[(self as usize + distance) % Self::ALL.len()]
    }
}

/// What a key means. The first group means something in several scopes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    ScrollDetail(Motion),
    Accept,
    Back,
    Fold,
    Unfold,
    Toggle,
    Seek(Direction),
    Filter,

    Show(View),
    CycleView(Direction),
    FocusSearch,
    SwitchPane,
    Zoom,
    Travel(Direction),
    PickRelease,
    PickRelated,
    CompareReleases,
    Stack,
    CloseStack,
    Help,

    ToggleProperties,
    GoElsewhere,
    UnfoldAll,
    FoldAll,
    RequiredOnly,
    SwitchAxis,
    AskPath,
    OpenVersion,
    BreakingOnly,
    WithDescriptions,
    FoldUnchanged,
    SwapSides,
    PickOld,
    Widen,
    NextLanguage,
    TickAll,
    UntickAll,
    Examples,

    Copy,
    CopyToken,
    CopyProperty,
    CopyPackageAdd,
    ViewBare,
    Save,
    QuitAndPrint,
    Fetch,
    ImportInstalled,
    CancelFetch,
    ToggleMouse,
    Redraw,
    Suspend,
    Quit,
    Interrupt,
}

/// One row of the table.
pub struct Binding {
    pub scope: Scope,
    /// As [`Key::named`] reads them, separated by spaces. The footer shows the first.
    pub keys: &'static str,
    pub action: Action,
    /// The footer's word for it. Keys without one are only in the help.
    pub hint: &'static str,
    pub help: &'static str,
}

const fn key(scope: Scope, keys: &'static str, action: Action, hint: &'static str, help: &'static str) -> Binding {
    Binding { scope, keys, action, hint, help }
}

#[rustfmt::skip]
pub static BINDINGS: &[Binding] = {
    use Action::*;
    use Direction::*;
    use Motion::*;
    use Scope::*;
    &[
        key(Search, "enter", Accept, "open", "Open the selected resource, property or namespace"),
        key(Search, "ctrl-t", ToggleProperties, "properties", "Search properties instead of names, and back"),
        key(Search, "down ctrl-n ctrl-j", Move(Down), "", "Next result"),
        key(Search, "up ctrl-p ctrl-k", Move(Up), "", "Previous result"),
        key(Search, "pgdn", Move(PageDown), "", "Page down"),
        key(Search, "pgup", Move(PageUp), "", "Page up"),
        key(Search, "right", Unfold, "", "Enter the namespace, or move in the query"),
        key(Search, "left", Fold, "", "Leave the namespace, or move in the query"),
        key(Search, "ctrl-g", GoElsewhere, "", "Go to the match that another release has"),
        key(Search, "tab shift-tab", SwitchPane, "", "Go to the view"),
        key(Search, "ctrl-r", PickRelease, "release", "Choose or fetch a release"),
        key(Search, "ctrl-y", CopyToken, "", "Copy the token"),
        key(Search, "esc", Back, "back", "Clear the query, leave the namespace, or quit"),
        key(Search, "? f1", Help, "help", "Show the keys"),

        key(Properties, "space enter", Toggle, "fold", "Fold or unfold"),
        key(Properties, "y ctrl-y", Copy, "copy path", "Copy the property's path, or the token"),

        key(Snippet, "y ctrl-y", Copy, "copy", "Copy the snippet"),
        key(Snippet, "space", Toggle, "tick", "Add the property to the snippet, or take it out"),
        key(Snippet, "enter", Accept, "value", "Choose an enum value or a variant"),
        key(Snippet, "L", NextLanguage, "language", "Next language"),
        key(Snippet, "p", CopyProperty, "copy one", "Copy only the selected property, to paste into existing code"),
        key(Snippet, "a", TickAll, "all", "Everything, or only what is required and ticked"),
        key(Snippet, "u", UntickAll, "", "Untick everything"),
        key(Snippet, "X", Examples, "", "Upstream's examples instead of the snippet (needs a schema.json)"),

        key(Tree, "l right", Unfold, "", "Unfold, or go to the first child"),
        key(Tree, "h left", Fold, "", "Fold, or go to the parent"),
        key(Tree, "f", Filter, "filter", "Filter by name, at any depth"),
        key(Tree, "*", RequiredOnly, "required", "Required properties only"),
        key(Tree, "e E", UnfoldAll, "", "Unfold all"),
        key(Tree, "c C", FoldAll, "", "Fold all"),
        key(Tree, "n", Seek(Forward), "", "Next match of the filter"),
        key(Tree, "N", Seek(Backward), "", "Previous match of the filter"),

        key(Timeline, "space", Toggle, "mark", "Mark this point; a second mark diffs the two"),
        key(Timeline, "enter d", Accept, "diff", "Diff against the mark, or against the point before"),
        key(Timeline, "a", SwitchAxis, "axis", "Switch between API versions and releases"),
        key(Timeline, "p f", AskPath, "property", "Follow a property path, even one that this release lacks"),
        key(Timeline, "o", OpenVersion, "open", "Open the property tree at this point"),
        key(Timeline, "y ctrl-y", Copy, "package add", "Copy the `pulumi package add` line for this version"),
        key(Timeline, "l right", Move(Down), "", "Later"),
        key(Timeline, "h left", Move(Up), "", "Earlier"),
        key(Timeline, "n", Seek(Forward), "", "Next point with a change"),
        key(Timeline, "N", Seek(Backward), "", "Previous point with a change"),

        key(Diff, "n", Seek(Forward), "next", "Next change"),
        key(Diff, "N", Seek(Backward), "", "Previous change"),
        key(Diff, "enter space", Accept, "", "Open the namespace or resource; fold or unfold"),
        key(Diff, "l right", Unfold, "", "Open or unfold"),
        key(Diff, "h left", Fold, "", "Fold, or go up a level"),
        key(Diff, "b", BreakingOnly, "breaking", "Breaking changes only"),
        key(Diff, "o", PickOld, "compare with", "Choose what to compare with"),
        key(Diff, "u", Widen, "up", "Up to the namespace, then to the whole release"),
        key(Diff, "y ctrl-y", Copy, "copy", "Copy as Markdown"),
        key(Diff, "f", Filter, "filter", "Filter by name or path"),
        key(Diff, "s", SwapSides, "swap", "Swap old and new"),
        key(Diff, "z", FoldUnchanged, "unchanged", "Show or fold unchanged properties"),
        key(Diff, "d", WithDescriptions, "docs", "Include changes to descriptions"),

        key(Views, "j down ctrl-n", Move(Down), "", "Down"),
        key(Views, "k up ctrl-p", Move(Up), "", "Up"),
        key(Views, "ctrl-d", Move(HalfPageDown), "", "Half a page down"),
        key(Views, "ctrl-u", Move(HalfPageUp), "", "Half a page up"),
        key(Views, "pgdn ctrl-f", Move(PageDown), "", "Page down"),
        key(Views, "pgup ctrl-b", Move(PageUp), "", "Page up"),
        key(Views, "g home", Move(First), "", "First row"),
        key(Views, "G end", Move(Last), "", "Last row"),
        key(Views, "J shift-down", ScrollDetail(Down), "", "Scroll the details or the code down"),
        key(Views, "K shift-up", ScrollDetail(Up), "", "Scroll the details or the code up"),
        key(Views, "1", Show(View::Properties), "", "Properties"),
        key(Views, "2", Show(View::Timeline), "", "Timeline"),
        key(Views, "3", Show(View::Diff), "", "Diff"),
        key(Views, "4", Show(View::Snippet), "", "Snippet"),
        key(Views, "]", CycleView(Forward), "", "Next view"),
        key(Views, "[", CycleView(Backward), "", "Previous view"),
        key(Views, "/", FocusSearch, "search", "Start a new search"),
        key(Views, "tab shift-tab", SwitchPane, "", "Go to the search results"),
        key(Views, "esc", Back, "", "Clear the filter or mark, or go back one level"),
        key(Views, "r ctrl-r", PickRelease, "release", "Choose or fetch a release"),
        key(Views, "D", CompareReleases, "", "Diff two whole releases"),
        key(Views, "S", Stack, "", "Open a stack export and narrow the diff to it; then, list what breaks for it"),
        key(Views, "W", CloseStack, "", "Close the stack, to diff everything again or to open another"),
        key(Views, "x", PickRelated, "", "Jump between a resource and its get and list functions"),
        key(Views, "< ctrl-o backspace alt-left", Travel(Backward), "", "Back to the previous resource"),
        key(Views, "> alt-right", Travel(Forward), "", "Forward again"),
        key(Views, "Y", CopyToken, "", "Copy the token"),
        key(Views, "P", CopyPackageAdd, "", "Copy the `pulumi package add` line for the API version in sight"),
        key(Views, "v", ViewBare, "", "Show what y would copy as bare text, to select with the mouse"),
        key(Views, "w", Save, "", "Write what y would copy to a file"),
        key(Views, "Q", QuitAndPrint, "", "Quit and print what y would copy"),
        key(Views, "F", Fetch, "", "Fetch what the view lacks: descriptions, then replacement flags; or Azure's catalog"),
        key(Views, "I", ImportInstalled, "", "Import the SDK from the project's virtual environment"),
        key(Views, "+", Zoom, "", "Hide or show the search pane"),
        key(Views, "m", ToggleMouse, "", "Turn mouse capture off or on"),
        key(Views, "? f1", Help, "help", "Show the keys"),
        key(Views, "q", Quit, "quit", "Quit"),

        key(Popup, "enter", Accept, "choose", "Choose"),
        key(Popup, "down ctrl-n ctrl-j tab", Move(Down), "", "Down"),
        key(Popup, "up ctrl-p ctrl-k shift-tab", Move(Up), "", "Up"),
        key(Popup, "pgdn", Move(PageDown), "", "Page down"),
        key(Popup, "pgup", Move(PageUp), "", "Page up"),
        key(Popup, "esc", Back, "cancel", "Cancel"),

        key(Pager, "j down", Move(Down), "down", "Down"),
        key(Pager, "k up", Move(Up), "up", "Up"),
        key(Pager, "space pgdn ctrl-f ctrl-d", Move(PageDown), "page", "Page down"),
        key(Pager, "b pgup ctrl-b ctrl-u", Move(PageUp), "", "Page up"),
        key(Pager, "g home", Move(First), "", "Top"),
        key(Pager, "G end", Move(Last), "", "Bottom"),
        key(Pager, "esc q enter ? v f1", Back, "close", "Close"),

        key(Anywhere, "ctrl-x", CancelFetch, "", "Cancel a fetch"),
        key(Anywhere, "ctrl-l", Redraw, "", "Redraw the screen"),
        key(Anywhere, "ctrl-z", Suspend, "", "Suspend; `fg` resumes"),
        key(Anywhere, "ctrl-c", Interrupt, "", "Quit"),
    ]
};

impl Binding {
    pub fn typed_keys(&self) -> impl Iterator<Item = Key> {
        self.keys.split(' ').map(|name| Key::named(name).expect("a test reads every key of the table"))
    }

    pub fn first_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }
}

/// The bindings of `scopes`, in that order.
pub fn bindings(scopes: &[Scope]) -> impl Iterator<Item = &'static Binding> {
    scopes.iter().flat_map(|&scope| BINDINGS.iter().filter(move |binding| binding.scope == scope))
}

/// What a key means in the first of `scopes` that binds it.
pub fn action(scopes: &[Scope], key: Key) -> Option<Action> {
    static ACTIONS: LazyLock<HashMap<(Scope, Key), Action>> = LazyLock::new(|| {
        let entries =
            |binding: &'static Binding| binding.typed_keys().map(|key| ((binding.scope, key), binding.action));
        BINDINGS.iter().flat_map(entries).collect()
    });
    scopes.iter().find_map(|&scope| ACTIONS.get(&(scope, key)).copied())
}

/// The key to name in a message, as it is outside the search box if it is bound there.
pub fn key_for(action: Action) -> &'static str {
    let bound = BINDINGS.iter().filter(|binding| binding.action == action);
    bound.min_by_key(|binding| binding.scope == Scope::Search).map_or("", Binding::first_key)
}

/// The key of an action whose keys differ from scope to scope.
pub fn key_in(scope: Scope, action: Action) -> &'static str {
    bindings(&[scope]).find(|binding| binding.action == action).map_or("", Binding::first_key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_place() {
        use Scope::*;
        for scopes in [
            &[Search][..],
            &[Properties, Tree, Views],
            &[Snippet, Tree, Views],
            &[Timeline, Views],
            &[Diff, Views],
            &[Popup],
            &[Pager],
        ] {
            let scopes = [scopes, &[Anywhere]].concat();
            let repeated = bindings(&scopes).flat_map(Binding::typed_keys).duplicates().collect_vec();
            assert!(repeated.is_empty(), "{repeated:?} in {scopes:?}");
        }
    }

    #[test]
    fn letters_are_text_where_the_user_types() {
        let keys = bindings(&[Scope::Search, Scope::Popup, Scope::Anywhere]).flat_map(Binding::typed_keys);
        let letters = keys.filter(|key| matches!(key, Key::Plain(KeyCode::Char(_)))).collect_vec();
        assert_eq!(letters, [Key::Plain(KeyCode::Char('?'))]);
    }
}
