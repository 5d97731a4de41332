//! Works out every file's new text, for the programs of one check.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use itertools::Itertools;

use super::Change;
use crate::host::project::{self, GoImports, Project, Refresh, Unraised};
use crate::host::sources;
use crate::query::Query;
use crate::query::check::{CheckedProgram, Choice, Fixed, Safety, Start};
use crate::schema::Version;
use crate::sdk::Language;
use crate::store::Release;

/// The edits of one fix, which this module only works out.
#[derive(Default)]
pub struct Plan {
    /// Source first: if the writing is cut short, the manifests still name the old release.
    pub changes: Vec<Change>,
    /// One for each program.
    pub fixes: Vec<Fixed>,
    /// One for each program, once the manifests are [raised](Self::raise_manifests).
    pub upgrades: Vec<Upgrade>,
    /// Once the changes are written, the folder with copies of the files that are in no repository.
    pub backup: Option<PathBuf>,
}

/// What becomes of the version in one program's manifest.
#[derive(Clone, Debug, PartialEq)]
pub enum Upgrade {
    Unchanged,
    Raised(Option<Refresh>),
    Left(Unraised),
}

impl Plan {
    /// The edits of the source. Each program comes with its project.
    pub fn new(query: Query, programs: &[(&CheckedProgram, &Project)], choice: Choice) -> Result<Self> {
        let mut plan = Self::default();
        for &(checked, project) in programs {
            let fixed = query.fix_program(checked, choice)?;
            for file in fixed.edits.iter().map(|edit| edit.at.file.0).dedup() {
                let (before, after) = (&checked.program.files[file], &fixed.files[file]);
                let shown = &checked.program.shown_paths[file];
                let path = dunce::canonicalize(project.folder.join(&before.path));
                let path = path.with_context(|| format!("cannot open {shown}"))?;
                match plan.changes.iter().find(|known| known.path == path) {
                    Some(known) => ensure!(
                        known.after == after.text,
                        "two projects link to {shown}, and need different edits; fix one at a time"
                    ),
                    None => plan.changes.push(Change { path, before: before.text.clone(), after: after.text.clone() }),
                }
            }
            plan.fixes.push(fixed);
        }
        Ok(plan)
    }

    /// Adds the edits that take each project to `to`. `from` overrides the projects' own releases.
    pub fn raise_manifests(
        &mut self,
        query: Query,
        programs: &[(&CheckedProgram, &Project)],
        from: Option<&Release>,
        to: &Release,
    ) -> Result<()> {
        let version = to.id().version().context("only a release of the provider can be upgraded to")?;
        let manifests = programs.iter().map(|(_, project)| project::manifests(project)).collect_vec();
        let named = programs.iter().flat_map(|(checked, _)| {
            checked.program.shown_paths.iter().zip(&checked.program.asked).filter(|(_, is_asked)| **is_asked)
        });
        let named: HashSet<&str> = named.map(|(path, _)| path.as_str()).collect();
        let mut raised = HashSet::default();
        for (&(checked, project), own) in programs.iter().zip(&manifests) {
            let mut imports = GoImports::default();
            for position in (0..programs.len())
                .filter(|&other| checked.program.language == Language::Go && manifests[other] == *own)
            {
                let files = programs[position].0.program.files.iter().zip(&self.fixes[position].files);
                files.for_each(|(before, after)| imports.add(&before.text, &after.text));
            }
            let sharers = Sharers { query, named: &named, from, to };
            let upgrade = match self.raised(project, &imports, version, &sharers)? {
                // A new version would hide that nobody knows what the upgrade does.
                _ if checked.start.is_unreliable() => Upgrade::Unchanged,
                Err(why) => Upgrade::Left(why),
                Ok(changes) => {
                    raised.extend(changes.iter().map(|change| change.path.clone()));
                    changes.into_iter().for_each(|change| self.add(change));
                    let is_raised = own.iter().any(|path| raised.contains(path));
                    if is_raised {
                        Upgrade::Raised(project::refresh(project))
                    } else if checked.start == Start::ByNames {
                        Upgrade::Left(Unraised::Unpinned)
                    } else {
                        Upgrade::Unchanged
                    }
                }
            };
            self.upgrades.push(upgrade);
        }
        Ok(())
    }

    fn raised(
        &self,
        project: &Project,
        imports: &GoImports,
        to: Version,
        sharers: &Sharers,
    ) -> Result<Result<Vec<Change>, Unraised>> {
        let drafts = self.changes.iter().map(|change| (&*change.path, &*change.after)).collect_vec();
        let changes = match project::raise(project, &drafts, imports, to) {
            Ok(changes) => {
                changes.into_iter().map(|(path, before, after)| Change { path, before, after }).collect_vec()
            }
            Err(why) => return Ok(Err(why)),
        };
        let broken: Vec<_> = changes.iter().map(|change| sharers.broken_by(&change.path)).flatten_ok().try_collect()?;
        Ok(if broken.is_empty() {
            Ok(changes)
        } else {
            Err(Unraised::SharedManifest(broken.into_iter().unique().collect()))
        })
    }

    /// A YAML program is its own manifest, so its file may have edits already.
    fn add(&mut self, change: Change) {
        match self.changes.iter_mut().find(|known| known.path == change.path) {
            Some(known) => known.after = change.after,
            None => self.changes.push(change),
        }
    }
}

/// Looks at the source that a manifest serves, and that the check was not about.
struct Sharers<'a> {
    query: Query<'a>,
    /// The files of the check, as it shows them.
    named: &'a HashSet<&'a str>,
    from: Option<&'a Release>,
    to: &'a Release,
}

impl Sharers<'_> {
    /// The folders of the projects that are not ready for the new release.
    fn broken_by(&self, manifest: &Path) -> Result<Vec<String>> {
        let mut folder = manifest.parent().unwrap_or(manifest);
        // Gradle's catalog and a folder of requirements serve the folder above theirs.
        if folder.ends_with("gradle") || folder.ends_with("requirements") {
            folder = folder.parent().unwrap_or(folder);
        }
        let mut broken = Vec::new();
        for sources::Sources { detection, mut program } in
            sources::find(&[PathBuf::from(folder)], Path::new("."))?.projects
        {
            program.asked = program.shown_paths.iter().map(|path| !self.named.contains(path.as_str())).collect();
            if !program.asked.contains(&true)
                || !project::manifests(&detection.project).iter().any(|own| own == manifest)
            {
                continue;
            }
            let folder = program.folder.clone();
            let is_ready = self.query.check_program(program, self.from, Some(self.to)).and_then(|checked| {
                Ok(!checked.fails() && self.query.fix_program(&checked, Choice::UpTo(Safety::Safe))?.edits.is_empty())
            });
            broken.extend((!is_ready.unwrap_or(false)).then_some(folder));
        }
        Ok(broken)
    }
}
