//! What the terminal can show.

use std::env;

/// Each symbol that azx draws, after the ASCII character that stands in for it.
const STAND_INS: [(char, &str); 21] = [
    ('-', "─━╌┄–—−·"),
    ('|', "│┃┆┊"),
    ('+', "╭╮╰╯┌┐└┘├┤┬┴┼"),
    ('>', "▸▶→›▌»"),
    ('<', "◂◀←‹«"),
    ('v', "▾▼↓"),
    ('^', "▴▲↑"),
    ('*', "●•★"),
    ('o', "○◦"),
    ('@', "◆◉↻"),
    ('%', "◇◈"),
    ('#', "█■▐"),
    (':', "░▒□"),
    ('x', "✓"),
    ('X', "✗×"),
    ('~', "…⋯"),
    ('f', "ƒ"),
    ('!', "⚠"),
    ('=', "⇄↔"),
    ('\'', "‘’"),
    ('"', "“”"),
];

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub color: bool,
    pub unicode: bool,
}

impl Look {
    /// Follows `NO_COLOR`, `AZX_ASCII` and the locale.
    pub fn from_env() -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let is_utf8 =
            locale.map_or(cfg!(windows), |locale| locale.to_ascii_lowercase().replace('-', "").contains("utf8"));
        Self {
            color: variable("NO_COLOR").is_none(),
            unicode: variable("AZX_ASCII").map_or(is_utf8, |value| value == "0"),
        }
    }

    /// What an ASCII-only terminal shows for a character.
    pub fn stand_in(c: char) -> char {
        if c.is_ascii() {
            c
        } else {
            STAND_INS.iter().find(|(_, symbols)| symbols.contains(c)).map_or('?', |&(ascii, _)| ascii)
        }
    }
}
