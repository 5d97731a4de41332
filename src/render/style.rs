//! Styles by role. They use the terminal's own palette, and only those colours of it that read
//! well on both light and dark backgrounds. No meaning rests on colour alone.

use ratatui::style::{Color, Modifier, Style};

const fn colored(color: Color) -> Style {
    Style::new().fg(color)
}

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub const ACCENT: Style = colored(Color::Cyan);
pub const HEADING: Style = ACCENT.add_modifier(Modifier::BOLD);
pub const SELECTED: Style = Style::new().add_modifier(Modifier::REVERSED);
pub const MATCH: Style = colored(Color::Magenta).add_modifier(Modifier::BOLD).add_modifier(Modifier::UNDERLINED);

pub const TYPE: Style = colored(Color::Cyan);
pub const VALUE: Style = colored(Color::Green);
pub const KEYWORD: Style = colored(Color::Magenta);
pub const REQUIRED: Style = colored(Color::Red);
pub const PREVIEW: Style = colored(Color::Magenta);

pub const ADDED: Style = colored(Color::Green);
pub const REMOVED: Style = colored(Color::Red);
pub const CHANGED: Style = colored(Color::Yellow);
pub const BREAKING: Style = colored(Color::Red).add_modifier(Modifier::BOLD);
/// Added to a colour, for the words that differ within a changed line.
pub const EMPHASIS: Modifier = Modifier::BOLD.union(Modifier::UNDERLINED);

pub const WARNING: Style = colored(Color::Yellow).add_modifier(Modifier::BOLD);
pub const ERROR: Style = BREAKING;
