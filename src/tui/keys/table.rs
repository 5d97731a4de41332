//! The one table of keys. Dispatch, the footer, the help screen and the manual all read it.

use crossterm::event::KeyCode::*;

use super::Action::*;
use super::Direction::*;
use super::Key::*;
use super::{Action, Binding, Key, Keys, Motion, Scope, View};

const fn key(letter: char) -> Key {
    Plain(Char(letter))
}

const fn ctrl(letter: char) -> Key {
    Ctrl(Char(letter))
}

const fn bind(keys: &'static [Key], action: Action, help: &'static str) -> Binding {
    Binding { keys: Keys(keys), action, help, hint: None }
}

#[rustfmt::skip]
impl Scope {
    /// In the order of the help screen and the manual.
    pub const ALL: [Self; 12] = [
        Self::SEARCH, Self::VIEWS, Self::PROPERTIES, Self::TREE, Self::TIMELINE, Self::DIFF, Self::SNIPPET,
        Self::PROJECT, Self::FINDINGS, Self::POPUP, Self::PAGER, Self::ANYWHERE,
    ];

    pub const SEARCH: Self = Self { title: "Search box", bindings: &[
        bind(&[Plain(Enter)], Accept, "Open the selected resource, property or namespace").hint("open"),
        bind(&[ctrl('t')], ToggleProperties, "Search properties instead of names, and back").hint("properties"),
        bind(&[Plain(Down), ctrl('n'), ctrl('j')], Move(Motion::Down), "Next result"),
        bind(&[Plain(Up), ctrl('p'), ctrl('k')], Move(Motion::Up), "Previous result"),
        bind(&[Plain(PageDown)], Move(Motion::PageDown), "Page down"),
        bind(&[Plain(PageUp)], Move(Motion::PageUp), "Page up"),
        bind(&[Plain(Right)], Unfold, "Enter the namespace, or move in the query"),
        bind(&[Plain(Left)], Fold, "Leave the namespace, or move in the query"),
        bind(&[ctrl('g')], GoElsewhere, "Go to the match that another release has"),
        bind(&[Plain(Tab), Shift(Tab)], SwitchPane, "Go to the view"),
        bind(&[ctrl('r')], PickRelease, "Choose or fetch a release").hint("release"),
        bind(&[ctrl('s')], CheckProject, "Check the project's source"),
        bind(&[ctrl('y')], CopyToken, "Copy the token"),
        bind(&[Plain(Esc)], Back, "Clear the query, leave the namespace, or quit").hint("back"),
        bind(&[key('?'), Plain(F(1))], Help, "Show the keys").hint("help"),
    ]};

    pub const VIEWS: Self = Self { title: "Every view", bindings: &[
        bind(&[key('j'), Plain(Down), ctrl('n')], Move(Motion::Down), "Down"),
        bind(&[key('k'), Plain(Up), ctrl('p')], Move(Motion::Up), "Up"),
        bind(&[ctrl('d')], Move(Motion::HalfPageDown), "Half a page down"),
        bind(&[ctrl('u')], Move(Motion::HalfPageUp), "Half a page up"),
        bind(&[Plain(PageDown), ctrl('f')], Move(Motion::PageDown), "Page down"),
        bind(&[Plain(PageUp), ctrl('b')], Move(Motion::PageUp), "Page up"),
        bind(&[key('g'), Plain(Home)], Move(Motion::First), "First row"),
        bind(&[key('G'), Plain(End)], Move(Motion::Last), "Last row"),
        bind(&[key('J'), Shift(Down)], ScrollDetail(Motion::Down), "Scroll the details or the code down"),
        bind(&[key('K'), Shift(Up)], ScrollDetail(Motion::Up), "Scroll the details or the code up"),
        bind(&[key('1')], Show(View::Properties), "Properties"),
        bind(&[key('2')], Show(View::Timeline), "Timeline"),
        bind(&[key('3')], Show(View::Diff), "Diff"),
        bind(&[key('4')], Show(View::Snippet), "Snippet"),
        bind(&[key(']')], CycleView(Forward), "Next view"),
        bind(&[key('[')], CycleView(Backward), "Previous view"),
        bind(&[key('/')], FocusSearch, "Start a new search").hint("search"),
        bind(&[Plain(Tab), Shift(Tab)], SwitchPane, "Go to the search results"),
        bind(&[Plain(Esc)], Back, "Clear the filter or mark, or go back one level"),
        bind(&[key('r'), ctrl('r')], PickRelease, "Choose or fetch a release").hint("release"),
        bind(&[key('D')], CompareReleases, "Diff two whole releases"),
        bind(&[key('!'), ctrl('s')], CheckProject, "Check the project's source; in a diff of releases, for that upgrade"),
        bind(&[key('S')], Stack, "Open a stack export at its findings, or go back to them"),
        bind(&[key('W')], CloseStack, "Close the stack, to diff everything again or to open another"),
        bind(&[key('x')], PickRelated, "Jump between a resource and its get and list functions"),
        bind(&[key('<'), ctrl('o'), Plain(Backspace), Alt(Left)], Travel(Backward), "Back to the previous resource"),
        bind(&[key('>'), Alt(Right)], Travel(Forward), "Forward again"),
        bind(&[key('Y')], CopyToken, "Copy the token"),
        bind(&[key('P')], CopyPackageAdd, "Copy the `pulumi package add` line for the API version in sight"),
        bind(&[key('R')], CopyRegistryLink, "Copy the link to the page in Pulumi's registry"),
        bind(&[key('M')], CopyReferenceLink, "Copy the link to Microsoft's reference, at the API version in sight"),
        bind(&[key('v')], ViewBare, "Show what y would copy as bare text, to select with the mouse"),
        bind(&[key('w')], Save, "Write what y would copy to a file"),
        bind(&[key('Q')], QuitAndPrint, "Quit and print what y would copy"),
        bind(&[key('F')], Fetch, "Fetch descriptions, replacement flags and Azure's catalog, whichever are lacking"),
        bind(&[key('I')], ImportInstalled, "Import the SDK from the project's virtual environment"),
        bind(&[key('+')], Zoom, "Hide or show the search pane"),
        bind(&[key('m')], ToggleMouse, "Turn mouse capture off or on"),
        bind(&[key('?'), Plain(F(1))], Help, "Show the keys").hint("help"),
        bind(&[key('q')], Quit, "Quit").hint("quit"),
    ]};

    pub const PROPERTIES: Self = Self { title: "Properties", bindings: &[
        bind(&[key(' '), Plain(Enter)], Toggle, "Fold or unfold").hint("fold"),
        bind(&[key('y'), ctrl('y')], Copy, "Copy the property's path, or the token").hint("copy path"),
    ]};

    pub const TREE: Self = Self { title: "Property tree (Properties and Snippet)", bindings: &[
        bind(&[key('l'), Plain(Right)], Unfold, "Unfold, or go to the first child"),
        bind(&[key('h'), Plain(Left)], Fold, "Fold, or go to the parent"),
        bind(&[key('f')], Filter, "Filter by name, at any depth").hint("filter"),
        bind(&[key('*')], RequiredOnly, "Required properties only").hint("required"),
        bind(&[key('e'), key('E')], UnfoldAll, "Unfold all"),
        bind(&[key('c'), key('C')], FoldAll, "Fold all"),
        bind(&[key('n')], Seek(Forward), "Next match of the filter"),
        bind(&[key('N')], Seek(Backward), "Previous match of the filter"),
    ]};

    pub const TIMELINE: Self = Self { title: "Timeline", bindings: &[
        bind(&[key(' ')], Toggle, "Mark this point; a second mark diffs the two").hint("mark"),
        bind(&[Plain(Enter), key('d')], Accept, "Diff against the mark, or against the point before").hint("diff"),
        bind(&[key('a')], SwitchAxis, "Switch between API versions and releases").hint("axis"),
        bind(&[key('p'), key('f')], AskPath, "Follow a property path, even one that this release lacks")
            .hint("property"),
        bind(&[key('e')], PickValue, "Follow one value of the property's enum").hint("value"),
        bind(&[key('s')], StableOnly, "Hide or show preview API versions").hint("stable"),
        bind(&[key('z')], FoldUnchanged, "Show or fold the runs without change"),
        bind(&[key('o')], OpenVersion, "Open the property tree at this point").hint("open"),
        bind(&[key('y'), ctrl('y')], Copy, "Copy the `pulumi package add` line for this version").hint("package add"),
        bind(&[key('l'), Plain(Right)], Move(Motion::Down), "Later"),
        bind(&[key('h'), Plain(Left)], Move(Motion::Up), "Earlier"),
        bind(&[key('n')], Seek(Forward), "Next point with a change"),
        bind(&[key('N')], Seek(Backward), "Previous point with a change"),
    ]};

    pub const DIFF: Self = Self { title: "Diff", bindings: &[
        bind(&[key('n')], Seek(Forward), "Next change").hint("next"),
        bind(&[key('N')], Seek(Backward), "Previous change"),
        bind(&[Plain(Enter), key(' ')], Accept, "Open the namespace or resource; fold or unfold"),
        bind(&[key('l'), Plain(Right)], Unfold, "Open or unfold"),
        bind(&[key('h'), Plain(Left)], Fold, "Fold, or go up a level"),
        bind(&[key('b')], BreakingOnly, "Breaking changes only").hint("breaking"),
        bind(&[key('o')], PickOld, "Choose what to compare with").hint("compare with"),
        bind(&[key('u')], Widen, "Up to the namespace, then to the whole release").hint("up"),
        bind(&[key('y'), ctrl('y')], Copy, "Copy as Markdown").hint("copy"),
        bind(&[key('f')], Filter, "Filter by name or path").hint("filter"),
        bind(&[key('s')], SwapSides, "Swap old and new").hint("swap"),
        bind(&[key('z')], FoldUnchanged, "Show or fold unchanged properties").hint("unchanged"),
        bind(&[key('d')], WithDescriptions, "Include changes to descriptions").hint("docs"),
    ]};

    pub const SNIPPET: Self = Self { title: "Snippet", bindings: &[
        bind(&[key('y'), ctrl('y')], Copy, "Copy the snippet, or the whole program").hint("copy"),
        bind(&[Plain(Enter)], Accept, "Type or choose a value, or flip a switch; on the top row, rename").hint("edit"),
        bind(&[key(' ')], Toggle, "Add the property to the snippet, or take it out").hint("tick"),
        bind(&[key('s')], PickStarter, "Begin from another starter, or from the required inputs").hint("starter"),
        bind(&[key('B')], AddNeeds, "Add the resource to the program, with all that it needs").hint("needs"),
        bind(&[key('L')], NextLanguage, "Next language").hint("language"),
        bind(&[key('A')], JoinProgram, "Add the resource to the program, or another like it").hint("add"),
        bind(&[key('o')], PickResource, "List the program's resources, and others that you changed").hint("program"),
        bind(&[key('.')], CycleResource(Forward), "Next resource of the program"),
        bind(&[key(',')], CycleResource(Backward), "Previous resource of the program"),
        bind(&[key('-')], LeaveProgram, "Take the resource out of the program"),
        bind(&[key('i')], AddItem, "Add an item to the list, or a key to the map").hint("item"),
        bind(&[key('d'), Plain(Delete)], Remove, "Remove the item, key or property"),
        bind(&[key('@')], PickReference, "Take the value from another resource of the program, or from config")
            .hint("refer"),
        bind(&[key('=')], Expression, "Type an expression of the language as the value"),
        bind(&[key('U')], Undo, "Undo").hint("undo"),
        bind(&[key('p')], CopyProperty, "Copy only the selected property, to paste into existing code"),
        bind(&[key('a')], TickAll, "Everything, or only what is required and ticked"),
        bind(&[key('u')], UntickAll, "Untick everything, the starter too"),
        bind(&[key('X')], Examples, "Upstream's examples instead of the snippet (needs a schema.json)"),
    ]};

    pub const PROJECT: Self = Self { title: "A project's findings", bindings: &[
        bind(&[key('f')], Fix, "Fix the finding; asks first if that changes what is deployed").hint("fix"),
        bind(&[key('a')], FixAll, "Make every safe fix, and raise the release in the manifest").hint("fix all"),
        bind(&[key('e')], OpenEditor, "Open `$VISUAL` or `$EDITOR` at the line, then check again").hint("edit"),
        bind(&[key('o')], PickUpgrade, "Choose the release to upgrade to").hint("upgrade"),
        bind(&[Plain(Enter), key('l'), Plain(Right)], Accept, "Open the finding's diff, or else its resource").hint("open"),
        bind(&[key('n')], Seek(Forward), "Next finding").hint("next"),
        bind(&[key('N')], Seek(Backward), "Previous finding"),
        bind(&[key('y'), ctrl('y')], Copy, "Copy as Markdown").hint("copy"),
    ]};

    pub const FINDINGS: Self = Self { title: "A stack's findings", bindings: &[
        bind(&[Plain(Enter), key('l'), Plain(Right)], Accept, "Open the finding's diff; `esc` comes back").hint("diff"),
        bind(&[key('n')], Seek(Forward), "Next finding").hint("next"),
        bind(&[key('N')], Seek(Backward), "Previous finding"),
        bind(&[key('u')], Widen, "Every change to the stack's resource types, used or not").hint("all changes"),
        bind(&[key('z')], FoldUnchanged, "List or count the outputs that are gone"),
        bind(&[key('y'), ctrl('y')], Copy, "Copy as Markdown").hint("copy"),
    ]};

    pub const POPUP: Self = Self { title: "Pickers and prompts", bindings: &[
        bind(&[Plain(Enter)], Accept, "Choose").hint("choose"),
        bind(&[Plain(Down), ctrl('n'), ctrl('j'), Plain(Tab)], Move(Motion::Down), "Down"),
        bind(&[Plain(Up), ctrl('p'), ctrl('k'), Shift(Tab)], Move(Motion::Up), "Up"),
        bind(&[Plain(PageDown)], Move(Motion::PageDown), "Page down"),
        bind(&[Plain(PageUp)], Move(Motion::PageUp), "Page up"),
        bind(&[Plain(Esc)], Back, "Cancel").hint("cancel"),
    ]};

    pub const PAGER: Self = Self { title: "Help and bare text", bindings: &[
        bind(&[key('j'), Plain(Down)], Move(Motion::Down), "Down").hint("down"),
        bind(&[key('k'), Plain(Up)], Move(Motion::Up), "Up").hint("up"),
        bind(&[key(' '), Plain(PageDown), ctrl('f'), ctrl('d')], Move(Motion::PageDown), "Page down").hint("page"),
        bind(&[key('b'), Plain(PageUp), ctrl('b'), ctrl('u')], Move(Motion::PageUp), "Page up"),
        bind(&[key('g'), Plain(Home)], Move(Motion::First), "Top"),
        bind(&[key('G'), Plain(End)], Move(Motion::Last), "Bottom"),
        bind(&[Plain(Esc), key('q'), Plain(Enter), key('?'), key('v'), Plain(F(1))], Back, "Close").hint("close"),
    ]};

    pub const ANYWHERE: Self = Self { title: "Anywhere", bindings: &[
        bind(&[ctrl('x')], CancelFetch, "Cancel a fetch"),
        bind(&[ctrl('l')], Redraw, "Redraw the screen"),
        bind(&[ctrl('z')], Suspend, "Suspend; `fg` resumes"),
        bind(&[ctrl('c')], Interrupt, "Quit"),
    ]};
}
