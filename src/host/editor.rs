//! Opens a file at a line in the user's editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The program and its own arguments, from `VISUAL` or else `EDITOR`.
pub struct Editor {
    program: String,
    arguments: Vec<String>,
}

impl Editor {
    pub fn from_env() -> Result<Self> {
        let setting = super::variable("VISUAL").or_else(|| super::variable("EDITOR"));
        let setting = setting.context("no editor is set; name one in the variable VISUAL or EDITOR")?;
        Self::parse(&setting).with_context(|| format!("the editor {setting:?} is no command"))
    }

    /// Words are split as a shell splits them, but for the path of a program, which may have blanks or backslashes.
    fn parse(setting: &str) -> Option<Self> {
        if Path::new(setting).is_file() {
            return Some(Self { program: setting.to_owned(), arguments: Vec::new() });
        }
        let mut words =
            shlex::split(&if cfg!(windows) { setting.replace('\\', "/") } else { setting.into() })?.into_iter();
        Some(Self { program: words.next()?, arguments: words.collect() })
    }

    /// Returns when the editor has ended. No shell is involved, and `file` is absolute, so no name reads as an option.
    pub fn open(&self, file: &Path, line: usize, column: usize) -> Result<()> {
        let status = Command::new(&self.program).args(&self.arguments).args(self.way_to(file, line, column)).status();
        let status = status.with_context(|| format!("cannot start the editor {}", self.program))?;
        ensure!(status.success(), "the editor {} ended with {status}", self.program);
        Ok(())
    }

    fn way_to(&self, file: &Path, line: usize, column: usize) -> Vec<OsString> {
        let mut place = file.as_os_str().to_owned();
        place.push(format!(":{line}:{column}"));
        match Path::new(&self.program).file_stem().and_then(|name| name.to_str()).unwrap_or_default() {
            "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), place],
            "subl" | "zed" | "hx" | "helix" => vec![place],
            "idea" | "pycharm" | "webstorm" | "goland" | "rider" | "kate" | "mate" => {
                vec!["--line".into(), line.to_string().into(), file.into()]
            }
            "notepad" | "open" | "xdg-open" => vec![file.into()],
            _ => vec![format!("+{line}").into(), file.into()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_form() {
        for (setting, expected) in [
            ("vim", ["+3", "/a b.py"].as_slice()),
            ("'/opt/my tools/code' --wait", &["--goto", "/a b.py:3:7"]),
            ("hx", &["/a b.py:3:7"]),
        ] {
            assert_eq!(Editor::parse(setting).unwrap().way_to(Path::new("/a b.py"), 3, 7), expected);
        }
    }
}
