//! From the paths that a user names to the programs there.
//!
//! Every source file is searched for the SDK's name, which is cheap. Only where a file has it is the
//! project's release looked up, and are the project's other files kept for the parser.

mod read;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use super::project::{self, Detection};
use crate::query::check::{Checkup, Program, Refused, SourceFile, Unread, UnreadCause};
use crate::sdk::Language;
use crate::source::{mentions_sdk, on_deep_stacks};
use read::Content;
use walk::{Listing, language_of};

use crate::query::Query;
use crate::store::Release;

/// In one language of one project.
const MAX_FILES: usize = 20_000;

/// What some paths hold.
#[derive(Default)]
pub struct Found {
    /// By folder. A project that has the SDK's name in none of its files is left out.
    pub projects: Vec<Sources>,
    pub unread: Vec<Unread>,
}

impl Found {
    /// Checks each program. The second result has the project of each program in the checkup.
    ///
    /// `explain` words why a program cannot be checked, or gives the error back to end the whole check.
    pub fn check<'a>(
        self,
        query: Query<'a>,
        from: Option<&'a Release>,
        to: Option<&'a Release>,
        explain: impl Fn(anyhow::Error) -> Result<String>,
    ) -> Result<(Checkup<'static>, Vec<Detection>)> {
        let mut checkup = Checkup { to: to.map(|to| to.id().clone()), unread: self.unread, ..Checkup::default() };
        let mut detections = Vec::new();
        let check = |Sources { detection, program }| {
            (detection, program.folder.clone(), query.check_program(program, from, to))
        };
        let results: Vec<_> = on_deep_stacks(|| self.projects.into_par_iter().with_max_len(1).map(check).collect());
        for (detection, folder, result) in results {
            match result {
                Ok(checked) if checked.may_use_sdk() => {
                    checkup.programs.push(checked);
                    detections.push(detection);
                }
                Ok(_) => {}
                Err(error) => checkup.refused.push(Refused { folder, message: explain(error)? }),
            }
        }
        Ok((checkup, detections))
    }
}

/// A program, and the project that it is in. The paths of its files start from that project's folder.
pub struct Sources {
    pub detection: Detection,
    pub program: Program,
}

/// Whether a path is a folder or a source file, going by its name.
pub fn is_source(path: &Path) -> bool {
    path.is_dir() || language_of(path).is_some() || walk::is_project_file(path)
}

/// `working_folder` is where `paths` start from. A file or a folder inside a project is read with all of it.
pub fn find(paths: &[PathBuf], working_folder: &Path) -> Result<Found> {
    let working_folder = dunce::canonicalize(working_folder).context("cannot open the working folder")?;
    let mut search = Search { working_folder, ..Search::default() };
    for path in paths {
        let absolute = absolute(&search.working_folder.join(path));
        search.add(absolute.with_context(|| format!("cannot open {}", path.display()))?);
    }
    search.follow_mains();
    // The check needs these threads anyway.
    Ok(on_deep_stacks(|| search.finish()))
}

/// A link to a file keeps its own place, since that says which project it is in.
fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    match (path.metadata()?.is_dir(), path.parent(), path.file_name()) {
        (false, Some(folder), Some(name)) => Ok(dunce::canonicalize(folder)?.join(name)),
        _ => dunce::canonicalize(path),
    }
}

/// A path as a report names it: from the working folder, with `/` between the names.
pub fn shown_path(path: &Path) -> String {
    match (absolute(&Path::new(".").join(path)), dunce::canonicalize(".")) {
        (Ok(path), Ok(working_folder)) => relative(&path, &working_folder),
        _ => path.display().to_string(),
    }
}

/// The way from `base` to `path`, with `/` between the names. Both are absolute.
fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // It is on another drive.
        return path.to_string_lossy().replace('\\', "/");
    }
    let ups = base.components().skip(shared).map(|_| Component::ParentDir);
    let way = ups.chain(path.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy()).join("/");
    if way.is_empty() { ".".to_owned() } else { way }
}

/// All paths in it are absolute.
#[derive(Default)]
struct Search {
    working_folder: PathBuf,
    /// The files and folders that the check is about.
    asked: BTreeSet<PathBuf>,
    /// Where files outside any project are gathered.
    loose_roots: BTreeSet<PathBuf>,
    /// The project of each folder that `main` leads to from outside.
    moved_programs: BTreeMap<PathBuf, PathBuf>,
    listing: Listing,
    unread: Vec<Unread>,
}

/// The files of one language in one project, with the content of those that may use the SDK.
type Group = Vec<(PathBuf, Option<Content>)>;

impl Search {
    fn add(&mut self, mut path: PathBuf) {
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) }.to_owned();
        // In any runtime but `yaml`, the project file stands for its project.
        let is_yaml =
            || project::detect_in_shell(&folder).is_some_and(|found| found.project.language == Some(Language::Yaml));
        if walk::is_project_file(&path) && !is_yaml() {
            path = folder.clone();
        }
        let project = project::locate(&folder);
        project.iter().for_each(|project| self.listing.walk(project, None));
        if path == folder {
            self.listing.walk(&folder, None);
        } else {
            // Outside a project, only a file's neighbours are read with it: its folder may be the user's home.
            if project.is_none() {
                self.listing.walk(&folder, Some(1));
            }
            self.listing.files.insert(path.clone());
        }
        self.loose_roots.insert(folder);
        self.asked.insert(path);
    }

    /// Adds the source that a project keeps outside its own folder.
    fn follow_mains(&mut self) {
        for folder in self.listing.pulumi_folders.clone() {
            if self.is_asked(&folder)
                && let Some(program) = project::program_of(&folder).filter(|program| !program.starts_with(&folder))
            {
                self.listing.walk(&program, None);
                self.asked.insert(program.clone());
                self.moved_programs.entry(program).or_insert(folder);
            }
        }
    }

    fn is_asked(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.asked.contains(above))
    }

    fn finish(mut self) -> Found {
        for (path, reason) in std::mem::take(&mut self.listing.unreadable) {
            if self.is_asked(&path) {
                self.leave_unread(&path, UnreadCause::Unreadable(reason));
            }
        }
        let files = std::mem::take(&mut self.listing.files).into_iter().collect_vec();
        let scanned: Group = files.into_par_iter().map(|file| (file.clone(), content_if_user(&file))).collect();
        let groups = self.group(scanned).into_iter();
        let projects = groups.filter_map(|((folder, language), files)| self.load(&folder, language, files)).collect();
        Found { projects, unread: self.unread }
    }

    /// Gives each file to its nearest project.
    fn group(&self, files: Group) -> BTreeMap<(PathBuf, Language), Group> {
        let users = files.iter().filter(|(_, content)| content.is_some()).filter_map(|(file, _)| file.parent());
        let libraries = users.unique().filter_map(project::locate);
        let projects: BTreeSet<_> = libraries.chain(self.listing.pulumi_folders.iter().cloned()).collect();
        let mut groups = BTreeMap::<_, Group>::new();
        for (file, content) in files {
            let project = file.ancestors().find_map(|above| self.moved_programs.get(above).or(projects.get(above)));
            let outermost_root = || file.ancestors().filter_map(|above| self.loose_roots.get(above)).last();
            if let Some(key) = project.or_else(outermost_root).cloned().zip(language_of(&file)) {
                groups.entry(key).or_default().push((file, content));
            }
        }
        groups
    }

    fn load(&mut self, folder: &Path, language: Language, mut files: Group) -> Option<Sources> {
        if files.iter().all(|(_, content)| content.is_none()) || !files.iter().any(|(file, _)| self.is_asked(file)) {
            return None;
        }
        let detection = match project::detect_in_shell(folder) {
            Some(own) if own.project.folder == folder && own.project.language == Some(language) => own,
            // Such a `Pulumi.yaml` has the SDK's name in its configuration, and holds no program.
            Some(other)
                if language == Language::Yaml
                    && other.project.language.is_some()
                    && files.iter().all(|(file, _)| walk::is_project_file(file)) =>
            {
                return None;
            }
            _ => project::detect_for(language, folder),
        };
        if files.len() > MAX_FILES {
            files.sort_by_key(|(_, content)| content.is_none());
            self.leave_out(folder, files.split_off(MAX_FILES));
        }
        let mut program = Program {
            folder: relative(folder, &self.working_folder),
            language,
            files: Vec::new(),
            shown_paths: Vec::new(),
            asked: Vec::new(),
            requirement: detection.required.as_ref().map(|required| required.version.clone()),
            evidence: detection.required.as_ref().map(ToString::to_string).unwrap_or_default(),
        };
        for (file, content) in files {
            let (path, is_asked) = (relative(&file, &self.working_folder), self.is_asked(&file));
            match content.unwrap_or_else(|| read::read(&file)) {
                Content::Text(text) => {
                    program.files.push(SourceFile::new(relative(&file, folder), text));
                    program.shown_paths.push(path);
                    program.asked.push(is_asked);
                }
                Content::Unread { cause, may_use_sdk } if is_asked => {
                    self.unread.push(Unread { path, cause, may_use_sdk })
                }
                Content::Unread { .. } | Content::Generated => {}
            }
        }
        let has_user = program.files.iter().any(|file| mentions_sdk(&file.text));
        has_user.then_some(Sources { detection, program })
    }

    /// Names the files past the limit that may use the SDK. Their folder stands for the others.
    fn leave_out(&mut self, folder: &Path, files: Group) {
        let cause = UnreadCause::TooManyFiles { most: MAX_FILES };
        for (file, _) in files.iter().filter(|(_, content)| content.is_some()) {
            self.leave_unread(file, cause.clone());
        }
        self.unread.push(Unread { path: relative(folder, &self.working_folder), cause, may_use_sdk: false });
    }

    fn leave_unread(&mut self, path: &Path, cause: UnreadCause) {
        self.unread.push(Unread { path: relative(path, &self.working_folder), cause, may_use_sdk: true });
    }
}

/// The content of a file that may use the SDK. Keeping all others would hold a whole repository in memory.
fn content_if_user(file: &Path) -> Option<Content> {
    Some(read::read(file)).filter(|content| match content {
        Content::Text(text) => mentions_sdk(text),
        Content::Generated => false,
        Content::Unread { may_use_sdk, .. } => *may_use_sdk,
    })
}
