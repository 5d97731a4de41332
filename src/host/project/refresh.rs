//! The command that brings a project's lock file and installed packages up to its manifest.

use std::path::PathBuf;

use super::{Project, within_repository};
use crate::sdk::Language;

/// A command for the user to run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Refresh {
    pub folder: PathBuf,
    pub command: &'static str,
}

/// For each language, files and the command that goes with each. The first in the nearest folder counts.
fn commands(language: Language) -> &'static [(&'static str, &'static str)] {
    match language {
        Language::Python => &[
            ("uv.lock", "uv sync"),
            ("poetry.lock", "poetry update pulumi-azure-native"),
            ("pdm.lock", "pdm update pulumi-azure-native"),
            ("Pipfile", "pipenv update"),
            ("requirements.in", "pip-compile requirements.in && pip install -r requirements.txt"),
            ("requirements.txt", "pip install -r requirements.txt"),
        ],
        Language::TypeScript => &[
            ("pnpm-lock.yaml", "pnpm install"),
            ("yarn.lock", "yarn install"),
            ("bun.lock", "bun install"),
            ("bun.lockb", "bun install"),
            ("package-lock.json", "npm install"),
        ],
        Language::Go => &[("go.mod", "go mod tidy")],
        Language::CSharp => &[("packages.lock.json", "dotnet restore --force-evaluate")],
        Language::Java => {
            &[("gradle.lockfile", "gradle dependencies --write-locks"), ("pom.xml", "mvn dependency:resolve")]
        }
        _ => &[],
    }
}

pub fn refresh(project: &Project) -> Option<Refresh> {
    let language = project.language?;
    let by_file = within_repository(&project.program).into_iter().find_map(|folder| {
        let &(_, command) = commands(language).iter().find(|(file, _)| folder.join(file).exists())?;
        Some(Refresh { folder: folder.to_owned(), command })
    });
    let otherwise = match language {
        Language::Python => "pip install -e .",
        Language::TypeScript => "npm install",
        Language::CSharp => "dotnet restore",
        Language::Java => "gradle dependencies",
        _ => "pulumi install",
    };
    by_file.or_else(|| Some(Refresh { folder: project.program.clone(), command: otherwise }))
}
