//! MSBuild, Maven and Gradle let one file name the SDK, another give its version, and a third
//! define a variable that the version refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::Required;
use super::files::{Files, ProblemKind};
use crate::schema::MissingNumber;

/// Also ends variables that refer to each other.
const MOST_EXPANSIONS: usize = 8;

/// What the files of one build say, the nearest file first.
#[derive(Default)]
pub struct Build {
    /// Each file that names the SDK, with the version as it is written there.
    dependencies: Vec<(PathBuf, Option<String>)>,
    /// By name in lower case, since MSBuild ignores case.
    variables: HashMap<String, String>,
}

impl Build {
    pub fn depend(&mut self, file: &Path, version: Option<&str>) {
        self.dependencies.push((file.to_owned(), version.map(str::to_owned)));
    }

    /// The first definition of a name counts.
    pub fn define(&mut self, name: &str, value: &str) {
        self.variables.entry(name.to_ascii_lowercase()).or_insert_with(|| value.trim().to_owned());
    }

    /// Defines the children of each element named `group`. Within a file the last definition counts.
    pub fn define_children_of(&mut self, document: &Document, group: &str) {
        let groups = document.descendants().filter(|node| node.tag_name().name() == group);
        for variable in groups.flat_map(|group| group.children()).filter(Node::is_element).rev() {
            self.define(variable.tag_name().name(), variable.text().unwrap_or_default());
        }
    }

    pub fn declared(&self, files: &Files) -> Option<Required> {
        let Some((file, version)) =
            self.dependencies.iter().find_map(|(file, version)| Some((file, version.as_ref()?)))
        else {
            files.report(&self.dependencies.first()?.0, ProblemKind::UnknownVersion(String::new()));
            return None;
        };
        let beside = self.dependencies.iter().filter(|(own, _)| own == file).filter_map(|(_, other)| other.as_ref());
        beside.skip(1).for_each(|other| files.note(&self.expanded(files, other)));
        files.declared(file, &self.expanded(files, version), MissingNumber::Zero)
    }

    fn expanded(&self, files: &Files, version: &str) -> String {
        let expansions = std::iter::successors(Some(version.to_owned()), |version| self.expand_first(files, version));
        let expanded = expansions.take(MOST_EXPANSIONS).last().filter(|expanded| !expanded.is_empty());
        // `!!` is Gradle's mark for a strict version.
        expanded.as_deref().unwrap_or(version).split("!!").next().unwrap_or_default().to_owned()
    }

    /// Replaces the first `$(name)`, `${name}` or `$name`. Gradle's `${project.name}` is `name` too.
    fn expand_first(&self, files: &Files, text: &str) -> Option<String> {
        let (before, rest) = text.split_once('$')?;
        let (name, after) = match rest.strip_prefix(['(', '{']) {
            Some(enclosed) => enclosed.split_once([')', '}'])?,
            None => (rest, ""),
        };
        let name = name.to_ascii_lowercase();
        let value = self.variables.get(&name).or_else(|| self.variables.get(name.rsplit('.').next()?))?;
        files.variables.borrow_mut().push(name);
        Some(format!("{before}{value}{after}"))
    }
}

/// The text of the child element with this name.
pub fn child_text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.tag_name().name() == name)?.text().map(str::trim)
}
