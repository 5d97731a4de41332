//! Keys, what they can mean, and looking either up in the `table`.

mod table;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use derive_more::Display;
use itertools::Itertools;
use strum::VariantArray;

/// A key press, with the one modifier that matters to it. It prints as `j`, `G`, `ctrl-d` or `shift-tab`.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Hash)]
pub enum Key {
    #[display("{}", name(*_0))]
    Plain(KeyCode),
    /// Only for keys that type nothing: a capital letter is plain.
    #[display("shift-{}", name(*_0))]
    Shift(KeyCode),
    #[display("ctrl-{}", name(*_0))]
    Ctrl(KeyCode),
    #[display("alt-{}", name(*_0))]
    Alt(KeyCode),
}

fn name(code: KeyCode) -> String {
    match code {
        KeyCode::Char(letter) if letter != ' ' => letter.to_string(),
        KeyCode::PageUp => "pgup".to_owned(),
        KeyCode::PageDown => "pgdn".to_owned(),
        // On macOS, crossterm calls these two Return and Delete.
        KeyCode::Enter => "enter".to_owned(),
        KeyCode::Backspace => "backspace".to_owned(),
        _ => code.to_string().to_lowercase(),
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
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, VariantArray)]
pub enum View {
    #[default]
    Properties,
    Timeline,
    Diff,
    Snippet,
}

impl View {
    /// Whose keys apply in it, the most specific first.
    pub fn scopes(self) -> &'static [Scope] {
        match self {
            Self::Properties => &[Scope::PROPERTIES, Scope::TREE, Scope::VIEWS, Scope::ANYWHERE],
            Self::Timeline => &[Scope::TIMELINE, Scope::VIEWS, Scope::ANYWHERE],
            Self::Diff => &[Scope::DIFF, Scope::VIEWS, Scope::ANYWHERE],
            Self::Snippet => &[Scope::SNIPPET, Scope::TREE, Scope::VIEWS, Scope::ANYWHERE],
        }
    }

    pub fn neighbour(self, direction: Direction) -> Self {
        let distance = if direction == Direction::Forward { 1 } else { Self::VARIANTS.len() - 1 };
        Self::VARIANTS[(self as usize + distance) % Self::VARIANTS.len()]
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
    CheckProject,
    Help,

    ToggleProperties,
    GoElsewhere,
    UnfoldAll,
    FoldAll,
    RequiredOnly,
    SwitchAxis,
    AskPath,
    PickValue,
    StableOnly,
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
    AddItem,
    Remove,
    Expression,
    PickReference,
    PickStarter,
    JoinProgram,
    AddNeeds,
    LeaveProgram,
    PickResource,
    CycleResource(Direction),
    Undo,
    Fix,
    FixAll,
    OpenEditor,
    PickUpgrade,

    Copy,
    CopyToken,
    CopyProperty,
    CopyPackageAdd,
    CopyRegistryLink,
    CopyReferenceLink,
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

/// The keys that share a meaning. Footers and messages name the first.
#[derive(Clone, Copy)]
pub struct Keys(pub &'static [Key]);

impl From<Keys> for String {
    fn from(keys: Keys) -> Self {
        keys.0.iter().join(" ")
    }
}

/// One row of the table.
pub struct Binding {
    pub keys: Keys,
    pub action: Action,
    pub help: &'static str,
    /// The footer's word for it. Keys without one are only in the help.
    pub hint: Option<&'static str>,
}

impl Binding {
    const fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn first_key(&self) -> String {
        self.keys.0[0].to_string()
    }
}

/// The keys of one place in the explorer.
#[derive(Clone, Copy)]
pub struct Scope {
    title: &'static str,
    bindings: &'static [Binding],
}

impl Scope {
    /// Whose keys apply in a stack's findings, the most specific first.
    pub const OF_FINDINGS: &[Self] = &[Self::FINDINGS, Self::VIEWS, Self::ANYWHERE];

    /// Likewise in a project's.
    pub const OF_PROJECT: &[Self] = &[Self::PROJECT, Self::VIEWS, Self::ANYWHERE];

    pub fn title(self) -> &'static str {
        self.title
    }

    /// The key to name for an action: this scope's, or else that of the first scope that has one.
    pub fn key_for(self, action: Action) -> String {
        let mut bindings = self.bindings.iter().chain(bindings(&Self::ALL));
        bindings.find(|binding| binding.action == action).map(Binding::first_key).unwrap_or_default()
    }
}

/// The key to name in a message, as it is outside the search box if it is bound there.
pub fn key_for(action: Action) -> String {
    Scope::VIEWS.key_for(action)
}

/// The bindings of `scopes`, in that order.
pub fn bindings(scopes: &[Scope]) -> impl Iterator<Item = &'static Binding> {
    scopes.iter().flat_map(|scope| scope.bindings)
}

/// What a key means in the first of `scopes` that binds it.
pub fn action(scopes: &[Scope], key: Key) -> Option<Action> {
    bindings(scopes).find(|binding| binding.keys.0.contains(&key)).map(|binding| binding.action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_place() {
        let others = [Scope::SEARCH, Scope::POPUP, Scope::PAGER].map(|scope| [scope, Scope::ANYWHERE]);
        for scopes in others
            .iter()
            .map(|scopes| &scopes[..])
            .chain([Scope::OF_FINDINGS, Scope::OF_PROJECT])
            .chain(View::VARIANTS.iter().map(|view| view.scopes()))
        {
            let repeated = bindings(scopes).flat_map(|binding| binding.keys.0).duplicates().collect_vec();
            assert!(repeated.is_empty(), "{repeated:?} in {}", scopes[0].title);
        }
    }

    #[test]
    fn letters_are_text_where_the_user_types() {
        let keys = bindings(&[Scope::SEARCH, Scope::POPUP, Scope::ANYWHERE]).flat_map(|binding| binding.keys.0);
        let letters = keys.filter(|key| matches!(key, Key::Plain(KeyCode::Char(_)))).collect_vec();
        assert_eq!(letters, [&Key::Plain(KeyCode::Char('?'))]);
    }
}
